/* Tool lists, and the calls in a reply. */
#include "base/quote.h"
#include "glue.h"

/* An empty `target` leaves the list as it is. NULL on failure. */
formfit_tools *FFJS_EXPORT(tools_new)(const ffjs_setup *setup, const char *target, const char *form,
                                      const char *text, size_t length) {
    formfit_tools *tools = NULL;
    formfit_adapt_options options = {0};
    if (!*target) {
        formfit_tools_read(setup->context, &tools, text, length, &setup->options);
    } else if (ffjs_read_target(setup->context, target, &options.target) &&
               ffjs_read_form(setup->context, form, &options.tool_form)) {
        formfit_tools_adapt(setup->context, &tools, text, length, &setup->options, &options);
    }
    return tools;
}

formfit_status FFJS_EXPORT(tools_notes)(const ffjs_setup *setup, const formfit_tools *tools) {
    return formfit_tools_notes(setup->context, tools);
}

void FFJS_EXPORT(tools_definitions)(const formfit_tools *tools) {
    ffjs_output(formfit_tools_definitions(tools));
}

/* [[name, adapted name], ...] */
void FFJS_EXPORT(tools_names)(const formfit_tools *tools) {
    ff_buffer *out = &ffjs_scratch;
    ff_buffer_clear(out);
    ff_put_char(out, '[');
    const formfit_tool *tool;
    for (size_t i = 0; (tool = formfit_tools_at(tools, i)); i++) {
        ff_put(out, i > 0 ? ",[" : "[");
        ff_write_string(out, tool->name);
        ff_put_char(out, ',');
        ff_write_string(out, tool->adapted_name);
        ff_put_char(out, ']');
    }
    ff_put_char(out, ']');
    ffjs_output(ff_buffer_text(out));
}

formfit_status FFJS_EXPORT(tools_encode)(const ffjs_setup *setup, const formfit_tools *tools,
                                         const char *name, size_t name_length, const char *text,
                                         size_t length) {
    return formfit_tools_encode(setup->context, tools, (ff_text){name, name_length}, text, length);
}

formfit_status FFJS_EXPORT(tools_restore)(const ffjs_setup *setup, const formfit_tools *tools,
                                          const char *name, size_t name_length, const char *text,
                                          size_t length) {
    return formfit_tools_restore(setup->context, tools, (ff_text){name, name_length}, text, length,
                                 0);
}

formfit_status FFJS_EXPORT(tools_parse)(const ffjs_setup *setup, const formfit_tools *tools,
                                        const char *text, size_t length, bool in_reasoning) {
    return formfit_tools_parse(setup->context, tools, text, length,
                               in_reasoning ? FORMFIT_CALLS_IN_REASONING : 0);
}

/* The parts of the reply. Each call's arguments stay text, so that they keep their digits. */
void FFJS_EXPORT(last_calls)(const ffjs_setup *setup) {
    const formfit_calls *reply = formfit_last_calls(setup->context);
    ff_buffer *out = &ffjs_scratch;
    ff_buffer_clear(out);
    ff_put(out, "{\"calls\":[");
    for (size_t i = 0; i < reply->count; i++) {
        const formfit_call *call = &reply->calls[i];
        ff_put(out, i > 0 ? ",{" : "{");
        ff_write_text_member(out, "status", ff_text_of(formfit_status_name(call->status)));
        ff_write_text_member(out, "name", call->name);
        ff_write_text_member(out, "id", call->id);
        ff_write_text_member(out, "json", call->arguments);
        ff_write_text_member(out, "feedback", call->feedback);
        ff_put_char(out, '}');
    }
    ff_put_char(out, ']');
    ff_write_text_member(out, "content", reply->content);
    ff_write_text_member(out, "reasoning", reply->reasoning);
    ff_put_char(out, '}');
    ffjs_output(ff_buffer_text(out));
}

/* Each event is [listener's name, index, text, text], with empty texts where it has none. */
static void tell(const char *event, size_t index, ff_text first, ff_text second) {
    ff_write_comma(&ffjs_events);
    ff_put_format(&ffjs_events, "[\"%s\",%zu,", event, index);
    ff_write_string(&ffjs_events, first);
    ff_put_char(&ffjs_events, ',');
    ff_write_string(&ffjs_events, second);
    ff_put_char(&ffjs_events, ']');
}

static void tell_content(void *user, formfit_text text) {
    (void)user;
    tell("content", 0, text, FF_NO_TEXT);
}

static void tell_reasoning(void *user, formfit_text text) {
    (void)user;
    tell("reasoning", 0, text, FF_NO_TEXT);
}

static void tell_call(void *user, size_t index, formfit_text name) {
    (void)user;
    tell("call", index, name, FF_NO_TEXT);
}

static void tell_argument(void *user, size_t index, formfit_text key, formfit_text json) {
    (void)user;
    tell("argument", index, key, json);
}

static void tell_withdrawn(void *user, size_t index) {
    (void)user;
    tell("withdrawn", index, FF_NO_TEXT, FF_NO_TEXT);
}

static void tell_restarted(void *user) {
    (void)user;
    tell("restarted", 0, FF_NO_TEXT, FF_NO_TEXT);
}

formfit_call_stream *FFJS_EXPORT(call_stream_new)(const ffjs_setup *setup,
                                                  const formfit_tools *tools, bool in_reasoning) {
    formfit_call_listener listener = {.content = tell_content,
                                      .reasoning = tell_reasoning,
                                      .call = tell_call,
                                      .argument = tell_argument,
                                      .withdrawn = tell_withdrawn,
                                      .restarted = tell_restarted};
    return ffjs_needed(formfit_call_stream_new(
        setup->context, tools, in_reasoning ? FORMFIT_CALLS_IN_REASONING : 0, &listener));
}

formfit_status FFJS_EXPORT(call_stream_feed)(const ffjs_setup *setup, formfit_call_stream *stream,
                                             const char *chunk, size_t length) {
    return formfit_call_stream_feed(setup->context, stream, chunk, length);
}

formfit_status FFJS_EXPORT(call_stream_finish)(const ffjs_setup *setup,
                                               formfit_call_stream *stream) {
    return formfit_call_stream_finish(setup->context, stream);
}

void FFJS_EXPORT(call_stream_free)(formfit_call_stream *stream) {
    formfit_call_stream_free(stream);
}
