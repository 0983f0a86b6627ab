/* Makes a tool list: names the tools, compiles them, and adapts them within a request's budgets. */
#include "adapt/tools/definitions.h"
#include "adapt/tools/entries.h"
#include "schema/compile.h"
#include "json/pointer.h"
#include "json/syntax_error.h"
#include "json/writer.h"

static formfit_status add_tool(ff_tool_listing *l, ff_tool_entry *entry, ff_text name) {
    formfit_tools *tools = l->tools;
    if (ff_map_get(&tools->by_name, name)) {
        return ff_fail_for(
            l->context, FORMFIT_BAD_SCHEMA, FF_CAUSE("repeated_tool", NULL),
            "two tools are named \"%.*s\", so their calls could not be told apart; rename one",
            FF_SHOW(ff_utf8_prefix(name, l->context->limits.quoted_chars)));
    }
    entry->listed = &tools->items[tools->count++];
    formfit_tool *tool = &entry->listed->tool;
    tool->name = ff_arena_copy(&tools->arena, name);
    tool->passed_on = entry->is_providers_own;
    if (!l->target || tool->passed_on ||
        ff_name_is_legal(ff_tool_name_rule(l->options.tool_form), name)) {
        tool->adapted_name = tool->name;
    }
    bool is_listed =
        tool->name.data && ff_map_set(&tools->by_name, tool->name, tool) &&
        (!tool->adapted_name.data || ff_map_set(&tools->by_adapted_name, tool->name, tool));
    return is_listed ? FORMFIT_VALID : FORMFIT_NO_MEMORY;
}

static void rename_tool(ff_tool_listing *l, ff_listed_tool *listed) {
    formfit_tool *tool = &listed->tool;
    ff_text name = ff_claim_name(&l->tools->by_adapted_name,
                                 ff_tool_name_rule(l->options.tool_form), tool->name, tool);
    tool->adapted_name = ff_arena_copy(&l->tools->arena, name);
    ff_buffer_clear(&l->text);
    l->text.failed = !tool->adapted_name.data;
    ff_put(&l->text, "the provider does not take this name, so it becomes ");
    ff_write_string(&l->text, tool->adapted_name);
    ff_note_tool(l, listed, "tool_renamed", FF_TEXT(""), ff_buffer_text(&l->text));
}

/* Names that are legal stay as they are, and the others take what is left. */
static formfit_status name_tools(ff_tool_listing *l) {
    formfit_tools *tools = l->tools;
    tools->items = FF_NEW_ARRAY(&tools->arena, ff_listed_tool, l->entry_count + 1);
    formfit_status status = tools->items ? FORMFIT_VALID : FORMFIT_NO_MEMORY;
    for (size_t i = 0; i < l->entry_count && status == FORMFIT_VALID; i++) {
        const ff_value *name = ff_get(l->entries[i].body, "name");
        if (ff_is(name, FF_STRINGS)) {
            status = add_tool(l, &l->entries[i], ff_value_text(name));
        }
    }
    for (size_t i = 0; i < tools->count && status == FORMFIT_VALID; i++) {
        if (!tools->items[i].tool.adapted_name.data) {
            rename_tool(l, &tools->items[i]);
        }
    }
    return status;
}

/* Turns the latest errors into one note, so that the list can go on without them. */
static void note_failure(ff_tool_listing *l, ff_listed_tool *listed, const char *kind,
                         const char *outcome, size_t first_error) {
    formfit_context *context = l->context;
    ff_buffer *message = &context->buffer;
    const formfit_error *error =
        first_error < context->result.error_count ? &context->errors[first_error] : NULL;
    ff_buffer_clear(message);
    ff_put(message, outcome);
    ff_put(message, error ? ": " : "");
    ff_put_text(message, error ? error->message : FF_NO_TEXT);
    ff_note_tool(l, listed, kind,
                 error && error->keyword_location.data ? error->keyword_location : FF_TEXT(""),
                 ff_buffer_text(message));
    context->result.error_count = first_error;
    context->result.more_errors &= first_error > 0;
}

/* Such as `{"city":{"type":"string"}}`, which would pass for a tool with no arguments. A type
 * that reads its own input has its keywords in the schema that it shows. */
static bool lacks_keywords(const ff_value *schema) {
    bool has_objects = false;
    if (ff_is(schema, FF_OBJECTS) && !ff_get(schema, "x-formfit-shown")) {
        FF_EACH_MEMBER(key, schema) {
            ff_keyword keyword = ff_keyword_of(key);
            if (keyword != FF_KEYWORD_UNKNOWN && keyword != FF_KEYWORD_LEGACY_ID &&
                ff_keywords[keyword].vocabulary != FF_VOCABULARY_META_DATA) {
                return false;
            }
            has_objects |= ff_is(key + 1, FF_OBJECTS);
        }
    }
    return has_objects;
}

static formfit_status compile_tool(ff_tool_listing *l, const ff_tool_entry *entry) {
    formfit_context *context = l->context;
    formfit_tool *tool = &entry->listed->tool;
    formfit_schema_options options = ff_options_for_source(l->schema_options, entry->schema);
    ff_buffer_clear(&l->text);
    if (entry->schema) {
        ff_write_value(&l->text, entry->schema);
    } else {
        options = (formfit_schema_options){0};
        ff_put(&l->text, tool->passed_on ? "{\"type\":\"object\",\"additionalProperties\":true}"
                                         : "{\"type\":\"object\"}");
    }
    ff_text source = ff_buffer_text(&l->text);
    size_t first_error = context->result.error_count;
    formfit_schema *schema = NULL;
    formfit_status status = FORMFIT_NO_MEMORY;
    if (lacks_keywords(entry->schema)) {
        status = ff_fail(context, FORMFIT_BAD_SCHEMA,
                         "it has no keyword of JSON Schema; list the arguments under `properties`");
    } else if (source.data) {
        status = ff_compile(context, &schema, source, &options, FF_COMPILE_REACHED);
    }
    if (status != FORMFIT_VALID && status != FORMFIT_NO_MEMORY) {
        note_failure(l, entry->listed, "unusable_schema",
                     "the tool's schema is unusable, so its calls are checked only in part",
                     first_error);
        tool->has_stand_in = true;
        status = ff_compile_stand_in(context, &schema, source, &options, true);
    }
    tool->schema = schema;
    return status;
}

/* Makes the errors from `first` on say which tool they are about. */
static void locate_errors(ff_tool_listing *l, const formfit_tool *tool, size_t first) {
    formfit_context *context = l->context;
    for (size_t i = first; i < context->result.error_count; i++) {
        formfit_error *error = &context->errors[i];
        ff_buffer_clear(&l->text);
        ff_put_pointer_name(&l->text, tool->name);
        ff_put_text(&l->text, error->keyword_location);
        error->keyword_location = ff_arena_copy(&context->arena, ff_buffer_text(&l->text));
        context->out_of_memory |= !error->keyword_location.data;
    }
}

static formfit_status adapt_tool(ff_tool_listing *l, ff_listed_tool *listed,
                                 const ff_target *target) {
    formfit_context *context = l->context;
    formfit_tool *tool = &listed->tool;
    size_t first_error = context->result.error_count;
    formfit_adapter *adapter;
    formfit_adapter_free((formfit_adapter *)tool->adapter);
    formfit_status status =
        ff_adapt_to(context, &adapter, tool->schema, target, &l->options, &l->spare_work);
    tool->adapter = adapter;
    if (status == FORMFIT_BAD_SCHEMA && target->unenforced) {
        /* It gets another try as a tool that is not strict. */
        context->result.error_count = first_error;
        return FORMFIT_VALID;
    }
    if (status == FORMFIT_BAD_SCHEMA && !l->options.same_shape) {
        note_failure(l, listed, "not_adapted",
                     "the tool's schema cannot be adapted, and is sent as it is", first_error);
        return FORMFIT_VALID;
    }
    locate_errors(l, tool, first_error);
    return status;
}

/* In the list's order, which is the caller's way to say what matters most. A tool that would have
 * to be reshaped to fit the budgets goes unenforced instead, and one with no arguments comes last.
 */
static void choose_strict(ff_tool_listing *l) {
    const ff_target *target = l->target;
    uint32_t tools = target->strict_tools;
    uint32_t optionals = target->optionals;
    uint32_t unions = target->unions;
    for (int last = 0; last <= 1; last++) {
        for (size_t i = 0; i < l->tools->count; i++) {
            formfit_tool *tool = &l->tools->items[i].tool;
            const formfit_adapter *adapter = tool->adapter;
            if (!adapter || ff_takes_no_arguments(adapter) != last) {
                continue;
            }
            if (!target->unenforced) {
                tool->strict = target->marks_strict;
            } else if (tools > 0 && !adapter->is_over_budget && adapter->optionals <= optionals &&
                       adapter->unions <= unions) {
                tool->strict = true;
                tools--;
                optionals -= adapter->optionals;
                unions -= adapter->unions;
            }
        }
    }
}

/* Adapts each function that is not strict yet. It goes on after a refusal, to report them all. */
static formfit_status adapt_tools(ff_tool_listing *l, const ff_target *target) {
    formfit_status worst = FORMFIT_VALID;
    for (size_t i = 0; i < l->tools->count && worst <= FORMFIT_BAD_SCHEMA; i++) {
        ff_listed_tool *listed = &l->tools->items[i];
        if (listed->tool.strict || listed->tool.passed_on) {
            continue;
        }
        if (target == l->target->unenforced) {
            ff_note_tool(l, listed, "not_strict", FF_TEXT(""),
                         FF_TEXT("it does not fit the budgets for strict tools, so only restoring "
                                 "enforces its schema"));
        }
        formfit_status status = adapt_tool(l, listed, target);
        worst = FF_MAX(worst, status);
    }
    return worst;
}

static formfit_status compile_tools(ff_tool_listing *l) {
    formfit_status status = FORMFIT_VALID;
    for (size_t i = 0; i < l->entry_count && status == FORMFIT_VALID; i++) {
        const ff_tool_entry *entry = &l->entries[i];
        status = entry->listed ? compile_tool(l, entry) : FORMFIT_VALID;
        if (entry->listed && entry->is_providers_own) {
            ff_note_tool(l, entry->listed, "passed_on", FF_TEXT(""),
                         FF_TEXT("the provider defines this tool, so it is sent as it is and its "
                                 "arguments are not checked"));
        }
    }
    return status;
}

static formfit_status fill_list(ff_tool_listing *l, const ff_value *root) {
    const ff_value *array = ff_find_tool_array(root);
    if (!array) {
        return ff_fail_for(l->context, FORMFIT_BAD_SCHEMA, FF_CAUSE("not_a_tool_list", NULL),
                           "this is not a tool list: expected an array of tools, or an object that "
                           "has one under \"tools\"");
    }
    formfit_status status = ff_read_tool_entries(l, array);
    status = status == FORMFIT_VALID ? name_tools(l) : status;
    status = status == FORMFIT_VALID ? compile_tools(l) : status;
    if (status == FORMFIT_VALID && l->target) {
        status = adapt_tools(l, l->target);
        choose_strict(l);
    }
    if (status == FORMFIT_VALID && l->target && l->target->unenforced) {
        status = adapt_tools(l, l->target->unenforced);
    }
    if (status != FORMFIT_VALID) {
        return status;
    }
    ff_buffer_clear(&l->text);
    if (l->target) {
        ff_write_definitions(l);
    } else {
        ff_write_shown(&l->text, array);
    }
    l->tools->definitions = ff_arena_copy(&l->tools->arena, ff_buffer_text(&l->text));
    return l->tools->definitions.data ? FORMFIT_VALID : FORMFIT_NO_MEMORY;
}

static formfit_status make_list(ff_tool_listing *l, formfit_tools **out, ff_text text) {
    formfit_context *context = l->context;
    formfit_tools *tools = ff_allocate_zeroed(&context->allocator, sizeof *tools);
    if (!tools) {
        return ff_finish(context, FORMFIT_NO_MEMORY);
    }
    tools->allocator = context->allocator;
    tools->arena.allocator = &tools->allocator;
    tools->by_name.arena = &tools->arena;
    tools->by_adapted_name.arena = &tools->arena;
    l->tools = tools;
    l->spare_work = FF_SPARE_WORK;
    l->text.allocator = &context->allocator;
    ff_document document = {.allocator = &context->allocator};
    formfit_status status = ff_read_or_report(context, &document, text);
    status = status == FORMFIT_VALID ? fill_list(l, document.root) : status;
    ff_document_free(&document);
    ff_buffer_free(&l->text);
    ff_release(&context->allocator, l->entries);
    status = ff_finish(context, status == FORMFIT_MALFORMED ? FORMFIT_BAD_SCHEMA : status);
    if (status == FORMFIT_VALID) {
        *out = tools;
    } else {
        formfit_tools_free(tools);
    }
    return status;
}

formfit_status formfit_tools_read(formfit_context *context, formfit_tools **tools, const char *text,
                                  size_t length, const formfit_schema_options *schema_options) {
    ff_begin(context);
    *tools = NULL;
    ff_tool_listing l = {.context = context, .schema_options = schema_options};
    return make_list(&l, tools, (ff_text){text, length});
}

formfit_status formfit_tools_adapt(formfit_context *context, formfit_tools **tools,
                                   const char *text, size_t length,
                                   const formfit_schema_options *schema_options,
                                   const formfit_adapt_options *options) {
    ff_begin(context);
    *tools = NULL;
    ff_tool_listing l = {.context = context, .schema_options = schema_options};
    l.options = options ? *options : l.options;
    l.options.as_tool = true;
    l.target = ff_target_in(context, &l.options);
    if (!l.target) {
        return ff_finish(context, FORMFIT_UNREADABLE);
    }
    l.options.tool_form = l.options.tool_form ? l.options.tool_form : l.target->tool_form;
    if (!formfit_tool_form_name(l.options.tool_form) ||
        (l.target->genai && l.options.tool_form != FORMFIT_TOOL_FORM_GEMINI)) {
        return ff_finish(
            context, ff_fail_for(context, FORMFIT_UNREADABLE, FF_CAUSE("tool_form", "tool_form"),
                                 "tools for %s cannot be written in this form", l.target->name));
    }
    return make_list(&l, tools, (ff_text){text, length});
}
