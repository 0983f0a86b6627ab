#include "frame/arguments.h"

#include <math.h>
#include <stdlib.h>

#include "base/nearest.h"
#include "frame/help.h"
#include "output/report.h"
#include "output/terminal.h"

int cli_usage_error(const cli_call *call, const char *format, ...) {
    ff_buffer message = {.allocator = &ff_system_allocator};
    va_list arguments;
    va_start(arguments, format);
    ff_put_format_list(&message, format, arguments);
    va_end(arguments);
    const char *text = cli_text(&message).data;
    if (call->json) {
        formfit_context *context = cli_allocated(formfit_context_new(NULL));
        ff_fail_call(context, FORMFIT_UNREADABLE, "%s", text);
        cli_report(call, context, NULL);
        formfit_context_free(context);
    }
    cli_say("%s", text);
    cli_say("see `formfit %s --help`", call->command->name);
    ff_buffer_free(&message);
    return CLI_EXIT_USAGE;
}

static int unknown_option(const cli_call *call, const char *word, ff_text name) {
    ff_nearest nearest = {.wanted = name};
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(call->command, i)) != NULL; i++) {
        ff_nearest_offer(&nearest, ff_text_of(option->name));
    }
    /* Not what follows an equals sign, which may be a secret. */
    ff_text shown = {word, strcspn(word, "=")};
    return nearest.best.data ? cli_usage_error(call, "unknown option %.*s; did you mean --%.*s?",
                                               FF_SHOW(shown), FF_SHOW(nearest.best))
                             : cli_usage_error(call, "unknown option %.*s", FF_SHOW(shown));
}

/* The bytes in a unit such as "K", "MB" or "GiB", or 0. */
static double unit_size(const char *unit) {
    static const char letters[] = "kmg";
    const char *letter = strchr(letters, ff_lower(unit[0]));
    ff_text rest = ff_text_of(unit + 1);
    bool known = letter && (rest.length == 0 || ff_text_equal_folded(rest, FF_TEXT("b")) ||
                            ff_text_equal_folded(rest, FF_TEXT("ib")));
    return known ? (double)(1UL << 10 * (letter - letters + 1)) : 0;
}

/* Below 0 if the text is not a number of that kind. */
static double read_number(cli_kind kind, const char *text) {
    size_t digits = strspn(text, kind == CLI_SECONDS ? "0123456789.eE-" : "0123456789");
    char *end;
    double number = strtod(text, &end);
    if (digits == 0 || end != text + digits || !isfinite(number)) {
        return -1;
    }
    if (*end) {
        number *= kind == CLI_BYTES ? unit_size(end) : 0;
        return number > 0 ? number : -1;
    }
    return number > 0 || kind == CLI_COUNT ? number : -1;
}

static int bad_choice(const cli_call *call, const cli_setting *setting) {
    ff_buffer choices = {.allocator = &ff_system_allocator};
    cli_put_choices(&choices, setting->option);
    int exit_status = cli_usage_error(call, "--%s must be %s, got \"%s\"", setting->option->name,
                                      cli_text(&choices).data, setting->value);
    ff_buffer_free(&choices);
    return exit_status;
}

static int check_value(const cli_call *call, cli_setting *setting) {
    static const char *const wanted[] = {
        [CLI_COUNT] = "a whole number",
        [CLI_POSITIVE] = "a whole number from 1",
        [CLI_BYTES] = "a size such as 4096, 64K, 16M or 1G",
        [CLI_SECONDS] = "a number of seconds above 0",
    };
    const cli_option *option = setting->option;
    if (option->kind == CLI_CHOICE) {
        setting->number = cli_find_choice(option, setting->value);
        return setting->number < 0 ? bad_choice(call, setting) : 0;
    }
    if (!wanted[option->kind]) {
        return 0;
    }
    setting->number = read_number(option->kind, setting->value);
    return setting->number < 0 ? cli_usage_error(call, "--%s must be %s, got \"%s\"", option->name,
                                                 wanted[option->kind], setting->value)
                               : 0;
}

/* Reads the option at `words[*at]`, and steps to its value if that is the next word. */
static int read_option(cli_call *call, char **words, size_t count, size_t *at) {
    const char *word = strcmp(words[*at], "-h") == 0 ? "--help" : words[*at];
    bool is_long = word[1] == '-';
    ff_text name = {word + 1 + is_long, strcspn(word + 1 + is_long, "=")};
    const cli_option *option = is_long ? cli_find_option(call->command, name) : NULL;
    if (!option) {
        return unknown_option(call, word, name);
    }
    const char *value = name.data[name.length] == '=' ? name.data + name.length + 1 : NULL;
    if (option->kind == CLI_FLAG && value) {
        return cli_usage_error(call, "--%s takes no value", option->name);
    }
    if (option->kind != CLI_FLAG && !value && *at + 1 == count) {
        return cli_usage_error(call, "--%s needs a value: %s", option->name, option->value);
    }
    if (!value) {
        value = option->kind == CLI_FLAG ? "" : words[++*at];
    }
    cli_setting *setting = &call->settings[call->setting_count++];
    *setting = (cli_setting){.option = option, .value = value};
    return check_value(call, setting);
}

static int check_completeness(const cli_call *call) {
    const cli_command *command = call->command;
    if (call->operand_count < command->min_operands) {
        return cli_usage_error(call, "too few operands: formfit %s %.*s", command->name,
                               (int)strcspn(command->usage, "\n"), command->usage);
    }
    if (call->operand_count > command->max_operands) {
        return cli_usage_error(call, "too many operands, from \"%s\" on",
                               call->operands[command->max_operands]);
    }
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)) != NULL; i++) {
        if (option->required && !cli_has(call, option->name)) {
            return cli_usage_error(call, "--%s %s is required", option->name, option->value);
        }
    }
    return 0;
}

static formfit_options options_of(const cli_call *call) {
    static const formfit_role roles[] = {FORMFIT_ROLE_NONE, FORMFIT_ROLE_INPUT,
                                         FORMFIT_ROLE_OUTPUT};
    return (formfit_options){
        .role = roles[cli_choice(call, "role", -1) + 1],
        .remedies = cli_remedies_for(call->command),
        .limits.depth = cli_count(call, "max-depth", 0),
        .limits.document_bytes = cli_count(call, "max-document-bytes", 0),
        .limits.schema_bytes = cli_count(call, "max-schema-bytes", 0),
        .limits.subschemas = cli_count(call, "max-subschemas", 0),
        .limits.pattern_bytes = cli_count(call, "max-pattern-bytes", 0),
        .limits.reply_bytes = cli_count(call, "max-reply-bytes", 0),
        .limits.repairs = cli_count(call, "max-repairs", 0),
        .limits.errors = cli_count(call, "max-errors", 0),
        .limits.quoted_chars = cli_count(call, "max-quoted-chars", 0),
        .limits.work = cli_count(call, "work", 0),
        .limits.seconds = cli_seconds(call, "timeout", 0),
    };
}

/* A fault is reported as a record even when --json stands after it. */
static bool asks_for_records(const cli_command *command, char **words, size_t count) {
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--json") == 0) {
            return cli_find_option(command, FF_TEXT("json")) != NULL;
        }
    }
    return false;
}

int cli_parse_arguments(cli_call *call, char **words, size_t count) {
    call->operands = cli_allocated(calloc(count + 1, sizeof *call->operands));
    call->settings = cli_allocated(calloc(count + 1, sizeof *call->settings));
    call->json = asks_for_records(call->command, words, count);
    bool options_ended = false;
    for (size_t at = 0; at < count; at++) {
        char *word = words[at];
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            call->operands[call->operand_count++] = word;
            options_ended |= call->command->runs_program;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (read_option(call, words, count, &at) != 0) {
            return CLI_EXIT_USAGE;
        }
    }
    call->json = cli_has(call, "json");
    call->options = options_of(call);
    if (call->options.limits.depth > FORMFIT_MOST_DEPTH) {
        return cli_usage_error(call, "--max-depth must be at most %d", FORMFIT_MOST_DEPTH);
    }
    return cli_has(call, "help") ? 0 : check_completeness(call);
}
