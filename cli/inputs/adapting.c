#include "inputs/adapting.h"

#include "output/report.h"
#include "output/terminal.h"

const cli_option cli_adapt_options[] = {
    {"for", CLI_CHOICE, "TARGET", .help = "The provider's subset", .choice = cli_target_at,
     .required = true},
    {"same-shape", CLI_FLAG, .help = "Keep replies in the original shape, or refuse the schema"},
    {"spell-out", CLI_FLAG,
     .help = "Spell out unions and recursion, however large the schema grows"},
    {"tools", CLI_PATH, "FILE",
     .help = "A tool list, in MCP's or a provider's form, in place of SCHEMA"},
    {0},
};

static const char *tool_form_at(size_t index) {
    return formfit_tool_form_name((formfit_tool_form)index);
}

const cli_option cli_tool_form_option[] = {
    {"tool-form", CLI_CHOICE, "FORM", .help = "With --tools, the API that the list is for",
     .choice = tool_form_at},
    {0},
};

const cli_option cli_tool_option[] = {
    {"tool", CLI_TEXT, "NAME", .help = "With --tools, the tool whose arguments these are"},
    {0},
};

formfit_target cli_target(const cli_call *call) {
    return (formfit_target)cli_choice(call, "for", FORMFIT_TARGET_PORTABLE);
}

/* A file of JSON Lines has one tool on each line. The lines keep their numbers. */
static ff_text join_lines(ff_buffer *list, ff_text text) {
    ff_put_char(list, '[');
    bool has_tool = false;
    text = ff_skip_mark(text);
    for (ff_text line; ff_split(&text, '\n', &line);) {
        bool is_tool = memchr(line.data, '{', line.length) != NULL;
        ff_put(list, has_tool && is_tool ? "," : "");
        ff_put_text(list, line);
        ff_put_char(list, '\n');
        has_tool |= is_tool;
    }
    ff_put_char(list, ']');
    return cli_text(list);
}

static int open_tools(const cli_call *call, cli_adapted *adapted,
                      const formfit_adapt_options *options) {
    const char *path = cli_value(call, "tools");
    int exit_status = cli_schema_open(call, &adapted->schema, path);
    if (exit_status != 0) {
        return exit_status;
    }
    ff_input input = adapted->schema.file.input;
    ff_buffer list = {.allocator = &ff_system_allocator};
    if (cli_names_lines(path)) {
        input.text = join_lines(&list, input.text);
    }
    formfit_status status =
        cli_has(call, "for")
            ? formfit_tools_adapt(call->context, &adapted->tools, input.text.data,
                                  input.text.length, &adapted->schema.options, options)
            : formfit_tools_read(call->context, &adapted->tools, input.text.data, input.text.length,
                                 &adapted->schema.options);
    if (status != FORMFIT_VALID) {
        exit_status = cli_report_schema(call, &input);
    }
    ff_buffer_free(&list);
    return exit_status;
}

int cli_adapted_open(const cli_call *call, cli_adapted *adapted, bool needs_tool) {
    formfit_adapt_options options = {.target = cli_target(call),
                                     .same_shape = cli_has(call, "same-shape"),
                                     .spell_out = cli_has(call, "spell-out"),
                                     .tool_form =
                                         (formfit_tool_form)cli_choice(call, "tool-form", 0)};
    bool has_tools = cli_has(call, "tools");
    *adapted = (cli_adapted){.tool = needs_tool ? cli_value(call, "tool") : NULL,
                             .operands_used = !has_tools};
    if (needs_tool && has_tools != (adapted->tool != NULL)) {
        return cli_usage_error(call, "--tools and --tool go together");
    }
    if (has_tools) {
        return open_tools(call, adapted, &options);
    }
    if (call->operand_count == 0) {
        return cli_usage_error(call, "SCHEMA is missing");
    }
    int exit_status = cli_schema_compile(call, &adapted->schema, call->operands[0]);
    if (exit_status == 0 && formfit_adapt(call->context, &adapted->adapter,
                                          adapted->schema.compiled, &options) != FORMFIT_VALID) {
        exit_status = cli_report_schema(call, &adapted->schema.file.input);
    }
    return exit_status;
}

void cli_adapted_close(cli_adapted *adapted) {
    formfit_tools_free(adapted->tools);
    formfit_adapter_free(adapted->adapter);
    cli_schema_close(&adapted->schema);
}
