/* Any bytes as a reply with tool calls, after one that picks the list and the flags. Each valid
 * call passes its tool's schema, and a stream tells and gives what the whole text does. */
#include <formfit/formfit.h>

#include "fuzz.h"

#define TEXT "{\"type\":\"string\"}"

static const char tool_list[] =
    "[{\"name\":\"get_time\",\"inputSchema\":{\"type\":\"object\"}},"
    "{\"name\":\"run\",\"inputSchema\":{\"type\":\"object\",\"required\":[\"id\"],\"properties\":{"
    "\"id\":{\"type\":\"integer\"},\"note\":" TEXT ",\"name\":{\"type\":[\"string\",\"null\"]},"
    "\"item\":{\"type\":\"array\",\"items\":{\"$ref\":\"#\"}},\"type\":{\"enum\":[\"7\",true]}}}},"
    "{\"name\":\"fs.read-file\",\"inputSchema\":{\"type\":\"object\",\"additionalProperties\":"
    "false,\"properties\":{\"note\":" TEXT ",\"item\":{\"anyOf\":[{\"type\":\"null\"},{\"type\":"
    "\"object\",\"additionalProperties\":" TEXT "}]}}}},"
    "{\"name\":\"search\",\"inputSchema\":{\"oneOf\":[{\"properties\":{\"type\":{\"const\":\"a\"},"
    "\"id\":" TEXT "}},{\"properties\":{\"type\":{\"const\":1},\"id\":{\"type\":\"number\"}}}]}}]";

/* What a listener has been told. */
typedef struct heard {
    ff_buffer content;
    ff_buffer reasoning;
    size_t calls;
} heard;

static void hear_content(void *user, formfit_text text) {
    demand(text.length > 0 && text.data[text.length] == '\0', "a piece does not end with NUL");
    ff_put_text(&((heard *)user)->content, text);
}

static void hear_reasoning(void *user, formfit_text text) {
    ff_put_text(&((heard *)user)->reasoning, text);
}

static void hear_call(void *user, size_t index, formfit_text name) {
    demand(index == ((heard *)user)->calls++ && name.data, "calls are told out of order");
}

static void hear_argument(void *user, size_t index, formfit_text key, formfit_text json) {
    demand(index + 1 == ((heard *)user)->calls && key.data && json.length > 0,
           "an argument is told apart from its call");
}

static void hear_withdrawn(void *user, size_t index) {
    demand(index < ((heard *)user)->calls, "a call is withdrawn that was never told");
    ((heard *)user)->calls = index;
}

static void hear_restart(void *user) {
    ((heard *)user)->content.length = 0;
}

static void demand_same_from_stream(formfit_context *context, const formfit_tools *tools,
                                    ff_text reply, unsigned flags, ff_text record) {
    heard own = {.content.allocator = &ff_system_allocator,
                 .reasoning.allocator = &ff_system_allocator};
    formfit_call_listener listener = {.content = hear_content,
                                      .reasoning = hear_reasoning,
                                      .call = hear_call,
                                      .argument = hear_argument,
                                      .withdrawn = hear_withdrawn,
                                      .restarted = hear_restart,
                                      .user = &own};
    formfit_call_stream *stream = formfit_call_stream_new(context, tools, flags, &listener);
    size_t size = 1 + reply.length % 7;
    for (size_t at = 0; at < reply.length; at += size) {
        formfit_call_stream_feed(context, stream, reply.data + at, FF_MIN(size, reply.length - at));
    }
    formfit_call_stream_finish(context, stream);
    const formfit_calls *whole = formfit_last_calls(context);
    if (ff_utf8_valid_prefix(reply) == reply.length && !ff_looks_like_utf16(reply)) {
        demand(ff_text_equal(ff_buffer_text(&own.content), whole->content) &&
                   ff_text_equal(ff_buffer_text(&own.reasoning), whole->reasoning),
               "a stream tells another text");
        demand(own.calls == whole->count, "a stream tells other calls");
    }
    demand(ff_text_equal(formfit_record(context, ""), record), "a stream gives another result");
    formfit_call_stream_free(stream);
    ff_buffer_free(&own.content);
    ff_buffer_free(&own.reasoning);
}

static void demand_sound(const formfit_calls *reply, formfit_status status) {
    formfit_context *judge = formfit_context_new(NULL);
    formfit_document *document;
    formfit_status syntax =
        formfit_document_parse(judge, &document, reply->json.data, reply->json.length);
    demand(syntax == FORMFIT_VALID || syntax == FORMFIT_UNDECIDED, "the result is not JSON");
    formfit_document_free(document);
    for (const formfit_call *call = reply->calls; call && call < reply->calls + reply->count;
         call++) {
        if (call->status == FORMFIT_VALID) {
            demand(formfit_verdict(judge, call->tool->schema, call->arguments.data,
                                   call->arguments.length) == FORMFIT_VALID,
                   "valid arguments do not pass their schema");
        } else {
            demand(status != FORMFIT_VALID && call->feedback.length > 0 && !call->arguments.data,
                   "a bad call goes unreported");
        }
    }
    formfit_context_free(judge);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    static formfit_tools *lists[2];
    if (!lists[0]) {
        formfit_context *context = formfit_context_new(NULL);
        formfit_tools_read(context, &lists[0], tool_list, sizeof tool_list - 1, NULL);
        formfit_tools_adapt(context, &lists[1], tool_list, sizeof tool_list - 1, NULL,
                            &(formfit_adapt_options){.target = FORMFIT_TARGET_OPENAI});
        demand(lists[0] && lists[1], "the tools are refused");
        formfit_context_free(context);
    }
    cost_meter meter;
    formfit_context *context = metered_context(&meter);
    const formfit_tools *tools = lists[data[0] & 1];
    unsigned flags = (data[0] & 14) == 14 ? FORMFIT_CALLS_IN_REASONING : 0;
    ff_text reply = {(const char *)data + 1, size - 1};
    formfit_status status = formfit_tools_parse(context, tools, reply.data, reply.length, flags);
    demand(status != FORMFIT_NO_MEMORY, "memory is said to have run out");
    demand(status == FORMFIT_VALID || formfit_feedback(context).length > 0,
           "a failure has no message");
    demand_sound(formfit_last_calls(context), status);
    ff_buffer record = {.allocator = &ff_system_allocator};
    ff_put_text(&record, formfit_record(context, ""));
    demand_same_from_stream(context, tools, reply, flags, ff_buffer_text(&record));
    ff_buffer_free(&record);
    const formfit_schema *schema = formfit_tools_at(lists[0], 1)->schema;
    demand(formfit_extract(context, schema, reply.data, reply.length) != FORMFIT_NO_MEMORY,
           "memory is said to have run out");
    demand_linear_cost(&meter, size, 4);
    formfit_context_free(context);
    return 0;
}
