/* The options that commands share, and their values in one call. */
#include "frame/command.h"

const cli_option cli_json_option[] = {
    {"json", CLI_FLAG, .help = "Print one result record for each input, in place of text"},
    {0},
};

const cli_option cli_lines_options[] = {
    {"lines", CLI_FLAG, .help = "Take one input from each line; implied by .jsonl and .ndjson"},
    {"jobs", CLI_POSITIVE, "N",
     .help = "Work on N inputs at once; results keep the input's order (default: 1)"},
    {0},
};

const char *cli_dialect_at(size_t index) {
    return formfit_dialect_name((formfit_dialect)index);
}

const char *cli_target_at(size_t index) {
    return formfit_target_name((formfit_target)index);
}

const cli_option cli_role_option[] = {
    {"role", CLI_CHOICE, "ROLE", .help = "Word errors as about a tool's arguments or its result",
     .choices = "input output"},
    {0},
};

const cli_option cli_schema_options[] = {
    {"dialect", CLI_CHOICE, "DIALECT",
     .help = "How to read a schema without $schema (default: 2020-12)", .choice = cli_dialect_at},
    {"formats", CLI_CHOICE, "MODE",
     .help = "Whether a wrong format is an error (default: validate asserts up to draft 7 and "
             "annotates after it; the other commands assert)",
     .choices = "assert annotate"},
    {"resource", CLI_TEXT, "URI=PATH",
     .help = "Serve references to URI from a file, or those below URI from a folder",
     .repeatable = true},
    {0},
};

const cli_option cli_limit_options[] = {
    {"timeout", CLI_SECONDS, "SECONDS", .help = "A deadline for each input (default: none)"},
    {"work", CLI_POSITIVE, "N", .help = "Multiply the work budget by N (default: 1)"},
    {"max-depth", CLI_POSITIVE, "N",
     .help = "Nesting of a document or a schema (default: 512; at most 10000)"},
    {"max-document-bytes", CLI_BYTES, "SIZE",
     .help = "One document or line (default: 1G; at most 2G)"},
    {"max-schema-bytes", CLI_BYTES, "SIZE",
     .help = "One schema, with all that it refers to (default: 64M)"},
    {"max-subschemas", CLI_POSITIVE, "N", .help = "Subschemas of one schema (default: 1000000)"},
    {"max-pattern-bytes", CLI_BYTES, "SIZE", .help = "One pattern (default: 64K)"},
    {"max-reply-bytes", CLI_BYTES, "SIZE", .help = "One model reply or MCP message (default: 64M)"},
    {"max-errors", CLI_POSITIVE, "N", .help = "Errors kept for each input (default: 100)"},
    {"max-repairs", CLI_POSITIVE, "N",
     .help = "Repairs or notes listed for each input; the rest are counted (default: 1000)"},
    {"max-quoted-chars", CLI_POSITIVE, "N",
     .help = "Characters of a value that a message quotes (default: 80)"},
    {0},
};

const cli_option cli_help_option[] = {
    {"help", CLI_FLAG, .help = "Print this help"},
    {0},
};

static const cli_option *take_option(const cli_option *table, size_t *index) {
    for (; table && table->name; table++) {
        if ((*index)-- == 0) {
            return table;
        }
    }
    return NULL;
}

const cli_option *cli_option_at(const cli_command *command, size_t index) {
    const cli_option *option =
        command->library_options ? take_option(command->library_options(), &index) : NULL;
    for (size_t i = 0; i < CLI_MAX_TABLES && !option; i++) {
        option = take_option(command->options[i], &index);
    }
    option = option ? option : take_option(cli_help_option, &index);
    return option || command->without_limits ? option : take_option(cli_limit_options, &index);
}

const cli_option *cli_find_option(const cli_command *command, ff_text name) {
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)) != NULL; i++) {
        if (ff_text_is(name, option->name)) {
            break;
        }
    }
    return option;
}

ff_text cli_choice_at(const cli_option *option, size_t index) {
    if (option->choice) {
        return option->choice(index) ? ff_text_of(option->choice(index)) : FF_NO_TEXT;
    }
    ff_text rest = ff_text_of(option->choices ? option->choices : "");
    for (ff_text choice; ff_split(&rest, ' ', &choice);) {
        if (index-- == 0) {
            return choice;
        }
    }
    return FF_NO_TEXT;
}

int cli_find_choice(const cli_option *option, const char *value) {
    for (size_t place = 0; cli_choice_at(option, place).data; place++) {
        if (ff_text_is(cli_choice_at(option, place), value)) {
            return (int)place;
        }
    }
    return -1;
}

static const cli_setting *last_setting(const cli_call *call, const char *name) {
    for (size_t i = call->setting_count; i-- > 0;) {
        if (strcmp(call->settings[i].option->name, name) == 0) {
            return &call->settings[i];
        }
    }
    return NULL;
}

bool cli_has(const cli_call *call, const char *name) {
    return last_setting(call, name) != NULL;
}

const char *cli_value(const cli_call *call, const char *name) {
    const cli_setting *setting = last_setting(call, name);
    return setting ? setting->value : NULL;
}

const char *cli_next_value(const cli_call *call, const char *name, size_t *cursor) {
    while (*cursor < call->setting_count) {
        const cli_setting *setting = &call->settings[(*cursor)++];
        if (strcmp(setting->option->name, name) == 0) {
            return setting->value;
        }
    }
    return NULL;
}

size_t cli_count(const cli_call *call, const char *name, size_t otherwise) {
    const cli_setting *setting = last_setting(call, name);
    if (!setting) {
        return otherwise;
    }
    return setting->number < (double)SIZE_MAX ? (size_t)setting->number : SIZE_MAX;
}

double cli_seconds(const cli_call *call, const char *name, double otherwise) {
    const cli_setting *setting = last_setting(call, name);
    return setting ? setting->number : otherwise;
}

int cli_choice(const cli_call *call, const char *name, int otherwise) {
    const cli_setting *setting = last_setting(call, name);
    return setting ? (int)setting->number : otherwise;
}

const char *cli_operand(const cli_call *call, size_t index) {
    return index < call->operand_count ? call->operands[index] : "-";
}
