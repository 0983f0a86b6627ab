#include <poll.h>
#include <sys/stat.h>

#include "ask/interrupt.h"
#include "ask/options.h"
#include "ask/prompts.h"
#include "commands/commands.h"
#include "inputs/schema.h"
#include "output/report.h"
#include "output/terminal.h"

static bool is_file(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

/* A sentence that ends in a file's name is still a prompt. */
static bool takes_lines(const cli_call *call) {
    const char *prompt = cli_operand(call, 1);
    return cli_has(call, "lines") ||
           (cli_names_lines(prompt) && (!strpbrk(prompt, " \n") || is_file(prompt)));
}

static const char *first_given(const cli_call *call, const char *const *names) {
    while (*names && !cli_has(call, *names)) {
        names++;
    }
    return *names;
}

static int check_options(const cli_call *call) {
    static const char *const for_providers[] = {"base-url", "header",     "extra-body",
                                                "for",      "max-tokens", NULL};
    static const char *const for_one_prompt[] = {"reply", "partial", NULL};
    bool provided = cli_has(call, "provider");
    if (provided && cli_has(call, "command")) {
        return cli_usage_error(call, "give --provider or --command, not both");
    }
    if (!provided && first_given(call, for_providers)) {
        return cli_usage_error(call, "--%s needs --provider", first_given(call, for_providers));
    }
    if (!provided && !cli_has(call, "command") && !cli_has(call, "reply")) {
        return cli_usage_error(call, "say whom to ask, with --provider and --model or --command");
    }
    if (takes_lines(call) && first_given(call, for_one_prompt)) {
        return cli_usage_error(call, "--%s is for one prompt, not for --lines",
                               first_given(call, for_one_prompt));
    }
    if (!takes_lines(call) && cli_has(call, "resume")) {
        return cli_usage_error(call, "--resume needs --lines");
    }
    return 0;
}

static void print_partial(void *user, ff_text json) {
    (void)user;
    cli_output output = cli_output_new();
    if (json.data) {
        cli_put_partial(&output, FF_TEXT(""), json);
    } else {
        cli_start_interim(&output, "reset", FF_NO_TEXT);
        cli_end_interim(&output);
    }
    cli_output_flush(&output);
    cli_output_free(&output);
}

/* A terminal or /dev/null holds nothing that was meant for us. */
static bool is_piped(void) {
    struct stat about;
    return fstat(STDIN_FILENO, &about) == 0 && !S_ISCHR(about.st_mode);
}

/* A pipe that was only inherited may stay open for ever, but a slow writer's input must be sent. */
static void explain_wait(void) {
    const int patience_milliseconds = 2000;
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, patience_milliseconds) == 0) {
        cli_say("waiting for standard input, to send it with the prompt; if there is none, add "
                "< /dev/null");
    }
}

static formfit_status read_prompt(ask_session *session) {
    const cli_call *call = session->call;
    formfit_ask_options *options = &session->options;
    const char *prompt = cli_operand(call, 1);
    if (cli_has(call, "reply")) {
        formfit_status status =
            ask_session_read(session, cli_value(call, "reply"), &options->reply);
        if (status != FORMFIT_VALID) {
            return status;
        }
    }
    bool has_other = options->messages.data || options->reply.data;
    if (cli_is_standard_input(prompt) && (call->operand_count > 1 || !has_other)) {
        return ask_session_read(session, prompt, &options->prompt);
    }
    if (call->operand_count > 1) {
        if (is_file(prompt)) {
            cli_say("the prompt is the text \"%s\"; to send that file, use < %s", prompt, prompt);
        }
        options->prompt = ff_text_of(prompt);
    }
    if (!is_piped() || (!options->provider && !cli_has(call, "command"))) {
        return FORMFIT_VALID;
    }
    explain_wait();
    return ask_session_attach_input(session);
}

static int ask_once(ask_session *session) {
    const cli_call *call = session->call;
    session->narrates = cli_stderr.terminal && !call->json;
    if (read_prompt(session) != FORMFIT_VALID) {
        return cli_report(call, call->context, NULL);
    }
    formfit_ask_options options = session->options;
    options.listener.partial = cli_has(call, "partial") ? print_partial : NULL;
    ask_catch_signals();
    formfit_outcome outcome;
    formfit_status status = ask_session_ask(session, call->context, options, &outcome);
    cli_output output = cli_output_new();
    output.members = ff_text_of(outcome.members);
    cli_put_result(&output, call, call->context, NULL);
    cli_output_flush(&output);
    cli_output_free(&output);
    return cli_exit_status(status);
}

static int ask(const cli_call *call, const formfit_schema *schema) {
    ask_session session;
    int exit_status = ask_session_open(&session, call, schema);
    if (exit_status == 0 && takes_lines(call)) {
        ask_catch_signals();
        exit_status = ask_run_lines(&session, cli_operand(call, 1));
    } else if (exit_status == 0) {
        exit_status = ask_once(&session);
    }
    return ask_session_close(&session) ? exit_status : FF_MAX(exit_status, CLI_EXIT_USAGE);
}

static int run(cli_call *call) {
    call->json |= cli_has(call, "partial");
    int exit_status = check_options(call);
    if (exit_status != 0) {
        return exit_status;
    }
    cli_schema schema;
    exit_status = cli_schema_compile(call, &schema, call->operands[0]);
    if (exit_status == 0) {
        exit_status = ask(call, schema.compiled);
    }
    cli_schema_close(&schema);
    ask_pass_on_signal();
    return exit_status;
}

static const cli_option own_options[] = {
    {"command", CLI_TEXT, "COMMAND",
     .help = "In place of a provider: a shell command that reads the prompt and writes the reply"},
    {"messages", CLI_PATH, "FILE", .help = "A JSON list of messages, to come before the prompt"},
    {"attach", CLI_PATH, "FILE", .help = "Send a text file, an image or a PDF with the prompt",
     .repeatable = true},
    {"reply", CLI_PATH, "FILE", .help = "Start from a reply that you already have"},
    {"header", CLI_TEXT, "TEXT", .help = "Send \"Name: value\", or with @FILE each line of FILE",
     .repeatable = true},
    {"partial", CLI_FLAG,
     .help = "Print records of the value so far as it arrives; implies --json"},
    {"events", CLI_PATH, "FILE", .help = "Write a line for each attempt; - is standard error"},
    {"resume", CLI_PATH, "FILE",
     .help = "With --lines: append each record to FILE, and skip the prompts that are done there"},
    {0},
};

const cli_command cli_ask = {
    .name = "ask",
    .summary = "Call a model until it gives a valid value",
    .usage = "SCHEMA [PROMPT] --provider PROVIDER --model MODEL\n"
             "SCHEMA [PROMPT] --command COMMAND\n"
             "SCHEMA [FILE] --lines --provider PROVIDER --model MODEL",
    .description =
        "Has the provider enforce the schema where it can, extracts and checks the reply, asks "
        "again with the errors, and last makes one repair call. PROMPT is text, and what is "
        "piped in is sent before it. Under --lines each line of FILE is a JSON string or an "
        "object with \"id\" and \"prompt\", and each gets a record.\n"
        "The key comes from the provider's usual variable, such as OPENAI_API_KEY. Without it, the "
        "error names the variable.",
    .examples = "formfit ask schema.json \"Name a port.\" --provider anthropic --model MODEL\n"
                "formfit ask schema.json \"Find the total.\" --provider ollama --model MODEL "
                "< invoice.txt\n"
                "formfit ask schema.json prompts.jsonl --provider openai --model MODEL --jobs 8 "
                "--resume done.jsonl",
    .library_options = ask_library_options,
    .options = {own_options, cli_json_option, cli_lines_options, cli_role_option,
                cli_schema_options},
    .min_operands = 1,
    .max_operands = 2,
    .run = run,
};
