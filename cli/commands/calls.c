#include "base/quote.h"
#include "batch/batch.h"
#include "commands/commands.h"
#include "inputs/adapting.h"
#include "inputs/stream.h"
#include "output/terminal.h"

typedef struct parsing {
    const cli_call *call;
    const formfit_tools *tools;
    unsigned flags;
    formfit_call_stream *stream;
    cli_output output; /* Of that stream */
    ff_buffer location;
    bool line_is_open; /* On standard error */
} parsing;

/* A record has a value only if every call is valid. Otherwise it shows which of them are. */
static ff_text parts_of_bad_reply(formfit_context *context) {
    const formfit_calls *reply = formfit_last_calls(context);
    bool is_bad = formfit_last_result(context)->status != FORMFIT_VALID && reply->count > 0;
    return is_bad ? (ff_text){reply->json.data + 1, reply->json.length - 2} : FF_NO_TEXT;
}

static formfit_status parse(formfit_context *context, const ff_input *input, void *user) {
    const parsing *p = user;
    return formfit_tools_parse(context, p->tools, input->text.data, input->text.length, p->flags);
}

static void record(void *user, const char *status, ff_text location, const char *member,
                   ff_text text) {
    parsing *p = user;
    ff_write_text_member(cli_start_interim(&p->output, status, location), member, text);
    cli_end_interim(&p->output);
}

static void record_content(void *user, formfit_text text) {
    record(user, "partial", FF_TEXT("/content"), "append", text);
}

static void record_reasoning(void *user, formfit_text text) {
    record(user, "partial", FF_TEXT("/reasoning"), "append", text);
}

static void record_restart(void *user) {
    record(user, "withdrawn", FF_TEXT("/content"), NULL, FF_NO_TEXT);
}

static ff_text location_of(parsing *p, size_t index, const char *rest) {
    ff_buffer_clear(&p->location);
    ff_put_format(&p->location, "/calls/%zu%s", index, rest);
    return cli_text(&p->location);
}

static void record_call(void *user, size_t index, formfit_text name) {
    record(user, "partial", location_of(user, index, "/name"), "value", name);
}

static void record_withdrawn(void *user, size_t index) {
    record(user, "withdrawn", location_of(user, index, ""), NULL, FF_NO_TEXT);
}

static void record_argument(void *user, size_t index, formfit_text key, formfit_text json) {
    parsing *p = user;
    location_of(p, index, "/arguments");
    ff_put_pointer_name(&p->location, key);
    ff_buffer *members = cli_start_interim(&p->output, "partial", cli_text(&p->location));
    ff_write_key(members, FF_TEXT("value"));
    ff_write_compacted(members, json);
    cli_end_interim(&p->output);
}

static void show_content(void *user, formfit_text text) {
    parsing *p = user;
    for (const char *end; (end = memchr(text.data, '\n', text.length));) {
        size_t length = (size_t)(end - text.data);
        cli_put_escaped(&p->output.err, (ff_text){text.data, length - (length && end[-1] == '\r')});
        ff_put_char(&p->output.err, '\n');
        text = ff_text_from(text, length + 1);
    }
    cli_put_escaped(&p->output.err, text);
    p->line_is_open = text.length > 0;
}

static void close_line(parsing *p) {
    ff_put(&p->output.err, p->line_is_open ? "\n" : "");
    p->line_is_open = false;
}

static void show_call(void *user, size_t index, formfit_text name) {
    parsing *p = user;
    close_line(p);
    ff_put_format(&p->output.err, "call %zu: ", index);
    cli_put_escaped(&p->output.err, name);
    ff_put_char(&p->output.err, '\n');
}

static void show_restart(void *user) {
    parsing *p = user;
    close_line(p);
    ff_put(&p->output.err, "(all of that was reasoning)\n");
}

static bool feed(void *user, ff_text chunk) {
    parsing *p = user;
    formfit_status status =
        formfit_call_stream_feed(p->call->context, p->stream, chunk.data, chunk.length);
    cli_output_flush(&p->output);
    return status == FORMFIT_VALID;
}

static int parse_streaming(parsing *p, const char *path) {
    const formfit_call_listener for_programs = {.content = record_content,
                                                .reasoning = record_reasoning,
                                                .call = record_call,
                                                .argument = record_argument,
                                                .withdrawn = record_withdrawn,
                                                .restarted = record_restart,
                                                .user = p};
    const formfit_call_listener for_people = {
        .content = show_content, .call = show_call, .restarted = show_restart, .user = p};
    formfit_context *context = p->call->context;
    p->stream = cli_allocated(formfit_call_stream_new(context, p->tools, p->flags,
                                                      p->call->json ? &for_programs : &for_people));
    ff_buffer reply = {.allocator = &ff_system_allocator};
    p->location.allocator = &ff_system_allocator;
    p->output = cli_output_new();
    if (cli_read_stream(context, path, &reply, feed, p)) {
        formfit_call_stream_finish(context, p->stream);
    }
    close_line(p);
    cli_output_flush(&p->output);
    p->output.members = parts_of_bad_reply(context);
    cli_put_result(&p->output, p->call, context,
                   &(ff_input){.name = path, .text = cli_text(&reply)});
    cli_output_flush(&p->output);
    cli_output_free(&p->output);
    ff_buffer_free(&p->location);
    ff_buffer_free(&reply);
    formfit_call_stream_free(p->stream);
    return cli_exit_status(formfit_last_result(context)->status);
}

static int run(cli_call *call) {
    const char *path = cli_operand(call, 0);
    int exit_status = cli_check_stream(call, 0);
    if (exit_status != 0) {
        return exit_status;
    }
    if (!cli_has(call, "for") && (cli_has(call, "same-shape") || cli_has(call, "spell-out"))) {
        return cli_usage_error(call, "--same-shape and --spell-out need --for");
    }
    cli_adapted adapted;
    exit_status = cli_adapted_open(call, &adapted, false);
    parsing p = {.call = call,
                 .tools = adapted.tools,
                 .flags = cli_has(call, "in-reasoning") ? FORMFIT_CALLS_IN_REASONING : 0};
    if (exit_status == 0 && cli_has(call, "stream")) {
        exit_status = parse_streaming(&p, path);
    } else if (exit_status == 0) {
        cli_job job = {.run = parse,
                       .members = parts_of_bad_reply,
                       .user = &p,
                       .content = FF_CONTENT_REPLY,
                       .unquotes_lines = true};
        exit_status = cli_run_batch(call, call->operands, call->operand_count, &job);
    }
    cli_adapted_close(&adapted);
    return exit_status;
}

static const cli_option options[] = {
    {"tools", CLI_PATH, "FILE", .help = "The tool list, in MCP's or a provider's form",
     .required = true},
    {"stream", CLI_FLAG,
     .help = "Read the reply as it arrives, and show its content and each call's name at once; "
             "with --json, print each part as it completes"},
    {"in-reasoning", CLI_FLAG,
     .help = "The prompt ended with the marker that opens reasoning, such as <think>"},
    {"for", CLI_CHOICE, "TARGET",
     .help = "The model saw the list as `formfit adapt` gives it for this target",
     .choice = cli_target_at},
    {"same-shape", CLI_FLAG, .help = "With --for, as it was given to `formfit adapt`"},
    {"spell-out", CLI_FLAG, .help = "With --for, as it was given to `formfit adapt`"},
    {0},
};

const cli_command cli_calls = {
    .name = "calls",
    .summary = "Print the tool calls in a model's raw reply, each checked against its tool",
    .usage = "--tools FILE [FILE...] [--lines] [--for TARGET]\n"
             "--tools FILE [FILE] --stream [--for TARGET]",
    .description =
        "Takes a reply in FILE, or in standard input, apart into calls, content and reasoning. It "
        "reads the syntax of any open model, and need not be told which. Each call is mended, "
        "fitted and judged by its own tool's schema.\n"
        "A call that is cut off, that names no listed tool or that could mean two things fails. "
        "With --json the record then shows which calls are good, and has feedback for the others.",
    .examples = "formfit calls --tools tools.json reply.txt\n"
                "llm 'Weather in Oslo?' | formfit calls --tools tools.json --stream --json",
    .options = {options, cli_json_option, cli_lines_options, cli_schema_options},
    .max_operands = SIZE_MAX,
    .run = run,
};
