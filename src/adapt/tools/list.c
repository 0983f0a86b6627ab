#include "adapt/tools/list.h"

#include "adapt/emitting/notes.h"
#include "extract/fit.h"
#include "validate/explain/phrases.h"
#include "json/pointer.h"

void ff_note_tool(ff_tool_listing *l, ff_listed_tool *listed, const char *kind, ff_text location,
                  ff_text message) {
    ff_arena *arena = &l->tools->arena;
    ff_tool_note *note = FF_NEW(arena, ff_tool_note);
    location = ff_arena_copy(arena, location);
    message = ff_arena_copy(arena, message);
    if (!note || !location.data || !message.data) {
        ff_no_memory(l->context);
        return;
    }
    *note = (ff_tool_note){kind, location, message, NULL};
    *(listed->notes ? &listed->last_note->next : &listed->notes) = note;
    listed->last_note = note;
}

void formfit_tools_free(formfit_tools *tools) {
    if (!tools) {
        return;
    }
    for (size_t i = 0; i < tools->count; i++) {
        formfit_adapter_free((formfit_adapter *)tools->items[i].tool.adapter);
        formfit_schema_free((formfit_schema *)tools->items[i].tool.schema);
    }
    formfit_allocator allocator = tools->allocator;
    ff_arena_free(&tools->arena);
    ff_release(&allocator, tools);
}

formfit_text formfit_tools_definitions(const formfit_tools *tools) {
    return tools->definitions;
}

static void add_notes(formfit_context *context, const ff_listed_tool *listed) {
    ff_buffer *location = &context->buffer;
    for (const ff_tool_note *note = listed->notes; note; note = note->next) {
        if (ff_wants_note(context)) {
            ff_buffer_clear(location);
            ff_put_pointer_name(location, listed->tool.name);
            ff_put_text(location, note->location);
            context->out_of_memory |= location->failed;
            ff_add_note(context, (formfit_note){.kind = note->kind,
                                                .keyword_location = ff_buffer_text(location),
                                                .message = note->message,
                                                .offset = FORMFIT_NO_OFFSET});
        }
    }
}

formfit_status formfit_tools_notes(formfit_context *context, const formfit_tools *tools) {
    ff_begin(context);
    /* What befell a whole tool comes first, so that the limit on notes does not hide it. */
    for (size_t i = 0; i < tools->count; i++) {
        add_notes(context, &tools->items[i]);
    }
    for (size_t i = 0; i < tools->count; i++) {
        const formfit_tool *tool = &tools->items[i].tool;
        if (tool->adapter) {
            ff_note_changes(context, tool->adapter, tool->name);
        }
    }
    ff_set_value(context, tools->definitions);
    return ff_finish(context, FORMFIT_VALID);
}

const formfit_tool *formfit_tools_at(const formfit_tools *tools, size_t index) {
    return index < tools->count ? &tools->items[index].tool : NULL;
}

const formfit_tool *formfit_tools_find(const formfit_tools *tools, formfit_text name) {
    const formfit_tool *tool = ff_map_get(&tools->by_adapted_name, name);
    return tool ? tool : ff_map_get(&tools->by_name, name);
}

formfit_status ff_refuse_tool_name(formfit_context *context, const formfit_tools *tools,
                                   ff_text name) {
    ff_nearest nearest = {.wanted = name};
    for (size_t i = 0; i < tools->count; i++) {
        ff_nearest_offer(&nearest, tools->items[i].tool.adapted_name);
    }
    ff_phrasing phrasing = ff_phrasing_start(context);
    ff_buffer_clear(phrasing.out);
    ff_put(phrasing.out, "there is no tool named ");
    ff_put_quoted_text(&phrasing, (ff_text){name.data, ff_utf8_valid_prefix(name)});
    ff_put_suggestion(&phrasing, &nearest);
    ff_add_error(context, (formfit_error){.message = ff_buffer_text(phrasing.out),
                                          .code = "unknown_tool",
                                          .offset = FORMFIT_NO_OFFSET});
    return FORMFIT_INVALID;
}

static ff_text arguments_in(const char *text, size_t length) {
    return ff_is_blank((ff_text){text, length}) ? FF_TEXT("{}") : (ff_text){text, length};
}

formfit_status formfit_tools_encode(formfit_context *context, const formfit_tools *tools,
                                    formfit_text name, const char *text, size_t length) {
    ff_begin(context);
    const formfit_tool *tool = formfit_tools_find(tools, name);
    if (!tool) {
        return ff_finish(context, ff_refuse_tool_name(context, tools, name));
    }
    const formfit_adapter unchanged = {.schema = tool->schema};
    ff_text arguments = arguments_in(text, length);
    return formfit_encode(context, tool->adapter ? tool->adapter : &unchanged, arguments.data,
                          arguments.length);
}

formfit_status formfit_tools_restore(formfit_context *context, const formfit_tools *tools,
                                     formfit_text name, const char *text, size_t length,
                                     unsigned flags) {
    ff_begin(context);
    const formfit_tool *tool = formfit_tools_find(tools, name);
    if (!tool) {
        return ff_finish(context, ff_refuse_tool_name(context, tools, name));
    }
    const formfit_adapter unchanged = {.schema = tool->schema};
    if (!ff_fit_for_tool(context, tool->adapted_name)) {
        return ff_finish(context, ff_no_memory(context));
    }
    formfit_status status = ff_restore(context, tool->adapter ? tool->adapter : &unchanged,
                                       arguments_in(text, length), flags);
    ff_fit_for_tool(context, FF_NO_TEXT);
    return ff_finish(context, status);
}
