#include "mcp/tools/schemas.h"

#include "adapt/adapt.h"
#include "mcp/events.h"
#include "mcp/messages/messages.h"
#include "schema/compile.h"

/* With no resources and no loader, a reference can reach nothing outside its schema. */
static formfit_schema_options schema_options(const formfit_guard *guard) {
    return (formfit_schema_options){.dialect = guard->options.dialect,
                                    .dialect_chosen = guard->options.dialect_chosen,
                                    .formats = guard->options.formats};
}

static formfit_status compile(formfit_guard *guard, formfit_schema **schema, ff_text source) {
    formfit_schema_options options = schema_options(guard);
    ff_guard_begin(guard);
    return formfit_schema_compile(guard->context, schema, source.data, source.length, &options);
}

static void report_schema(formfit_guard *guard, const ff_tool *tool, formfit_status status,
                          const char *decision, const char *summary) {
    ff_report_decision(guard, (ff_decision){"schema", decision, summary, .tool = tool->name,
                                            .status = status, .quotes_no_value = true});
}

/* A provider refuses a whole request for one bad schema, so a stand-in that is to be adapted and
 * listed also declares what it can. */
static void compile_stand_in(formfit_guard *guard, ff_tool *tool) {
    formfit_schema_options options = schema_options(guard);
    tool->has_stand_in = true;
    guard->failed |= ff_compile_stand_in(guard->context, &tool->input, tool->input_source, &options,
                                         guard->options.adapt) == FORMFIT_NO_MEMORY;
}

static void compile_input(formfit_guard *guard, ff_tool *tool) {
    formfit_status status = compile(guard, &tool->input, tool->input_source);
    if (status != FORMFIT_VALID) {
        report_schema(guard, tool, status, "unusable_input",
                      "its inputSchema is unusable, so calls are checked only in part");
        compile_stand_in(guard, tool);
    }
}

static void compile_output(formfit_guard *guard, ff_tool *tool) {
    formfit_status status = compile(guard, &tool->output, tool->output_source);
    if (status != FORMFIT_VALID) {
        report_schema(guard, tool, status, "unusable_output",
                      "its outputSchema is unusable, so results are not checked");
    }
}

void ff_compile_tool(formfit_guard *guard, ff_tool *tool) {
    if (tool->is_compiled) {
        return;
    }
    tool->is_compiled = true;
    if (tool->input_source.length > 0) {
        compile_input(guard, tool);
    }
    if (tool->output_source.length > 0) {
        compile_output(guard, tool);
    }
    ff_guard_begin(guard);
}

static void report_not_adapted(formfit_guard *guard, const ff_tool *tool, formfit_status status) {
    report_schema(guard, tool, status, "not_adapted",
                  "its inputSchema cannot be adapted, and is listed as it is");
}

void ff_prepare_tool(formfit_guard *guard, ff_tool *tool) {
    /* Such a tool is compiled at its first call. */
    if (ff_line_is_spent(guard)) {
        if (guard->options.adapt) {
            ff_guard_begin(guard);
            report_not_adapted(guard, tool, ff_report_spent_line(guard, ""));
        }
        return;
    }
    ff_compile_tool(guard, tool);
    if (tool->input && guard->options.adapt) {
        formfit_adapt_options options = {.target = guard->options.target, .as_tool = true};
        formfit_status status =
            formfit_adapt(guard->context, &tool->adapter, tool->input, &options);
        if (status != FORMFIT_VALID) {
            report_not_adapted(guard, tool, status);
        }
    }
}

/* `text` is a copy of what `document` was read from. */
static void lower_types(char *text, const ff_document *document, const ff_value *schema) {
    const ff_value *type = ff_get(schema, "type");
    const ff_value *items = ff_get(schema, "items");
    const ff_value *properties = ff_get(schema, "properties");
    const ff_value *branches = ff_get(schema, "anyOf");
    for (size_t i = 0; ff_is(type, FF_STRINGS) && i < type->length; i++) {
        text[ff_offset_of(document, type) + 1 + i] = ff_lower(type->text[i]);
    }
    if (items) {
        lower_types(text, document, items);
    }
    if (ff_is(properties, FF_OBJECTS)) {
        FF_EACH_MEMBER(key, properties) {
            lower_types(text, document, key + 1);
        }
    }
    if (ff_is(branches, FF_ARRAYS)) {
        FF_EACH_ITEM(branch, branches) {
            lower_types(text, document, branch);
        }
    }
}

void ff_put_adapted_schema(formfit_guard *guard, ff_buffer *out, const ff_tool *tool) {
    ff_text schema = formfit_adapter_schema(tool->adapter);
    size_t start = out->length;
    ff_put_text(out, schema);
    /* Google takes types in either case, and MCP clients refuse a list that says "OBJECT". */
    if (guard->options.target == FORMFIT_TARGET_GOOGLE && !out->failed &&
        ff_read_part(guard, schema)) {
        lower_types(out->data + start, &guard->part, guard->part.root);
    }
}
