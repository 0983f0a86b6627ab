/* Any bytes as a reply, after one that picks the schema. What comes out passes the schema and comes
 * out unchanged a second time; a stream gives the same, and does not doom what is accepted. Time
 * and memory are linear. */
#include <formfit/formfit.h>

#include "extract/mend/controls.h"
#include "fuzz.h"
#include "json/reader.h"
#include "json/writer.h"

static const char *const schemas[] = {
    "{\"type\":\"object\",\"additionalProperties\":false,\"properties\":{\"a\":{\"type\":"
    "\"string\"},"
    "\"n\":{\"type\":\"number\",\"maximum\":9},\"on\":{\"type\":\"boolean\"},\"size\":{\"enum\":["
    "\"small\",1]},\"list\":{\"type\":\"array\",\"maxItems\":3,\"items\":{\"type\":\"string\"}},"
    "\"sub\":{\"$ref\":\"#\"},\"subs\":{\"type\":\"array\",\"items\":{\"$ref\":\"#\"}}}}",
    "{\"type\":\"array\",\"items\":{\"anyOf\":[{\"type\":\"integer\"},{\"$ref\":\"#\"},{\"type\":"
    "\"object\",\"required\":[\"a\"],\"properties\":{\"a\":{\"const\":\"x\"}}}]}}",
    "{\"properties\":{\"a\":{\"enum\":[\"x\",\"y\"]}},\"required\":[\"a\"],\"if\":{\"properties\":{"
    "\"a\":{\"const\":\"x\"}}},\"then\":{\"properties\":{\"n\":{\"type\":\"integer\"}}},\"else\":{"
    "\"properties\":{\"n\":{\"type\":\"string\"}}},\"unevaluatedProperties\":false}",
    "{\"oneOf\":[{\"type\":\"object\",\"additionalProperties\":{\"type\":\"integer\"}},{\"type\":"
    "\"array\",\"prefixItems\":[{\"type\":\"string\"},{\"$ref\":\"#\"}],\"items\":false}]}",
    "{\"properties\":{\"a\":{\"type\":\"string\"},\"on_off\":{\"type\":\"boolean\"},\"sub\":{"
    "\"anyOf\":["
    "{\"$ref\":\"#\"},{\"type\":\"object\",\"x-formfit-drop-extra\":true,\"properties\":{\"n\":{"
    "\"type\":\"number\"}}}]}},\"type\":\"object\"}",
    "{\"type\":\"array\",\"minItems\":2,\"items\":{\"type\":\"object\",\"properties\":{\"a\":{\"$"
    "ref\":\"#\"}}}}",
    "{\"enum\":[\"yes\",\"no\",7,true]}",
    "{\"type\":\"string\"}",
    "{}",
};

typedef struct watch {
    formfit_stream *stream;
    size_t hopeful; /* Candidates that were not doomed before they ended */
} watch;

static void count_hopeful(void *user, formfit_text location, formfit_text json) {
    watch *own = user;
    demand(json.data[json.length] == 0, "a completed value does not end with NUL");
    demand(json.length > 0, "a completed value is empty");
    own->hopeful += location.length == 0 && !formfit_stream_doomed(own->stream);
}

static bool is_json(formfit_context *context, ff_text text) {
    ff_syntax syntax = ff_read(ff_context_document(context), text, &context->limits);
    return syntax == FF_SYNTAX_OK || syntax == FF_SYNTAX_REPEATED_KEY;
}

static void demand_same_from_stream(formfit_context *context, const formfit_schema *schema,
                                    ff_text reply, ff_text record) {
    watch own = {0};
    own.stream = formfit_stream_new(
        context, schema, &(formfit_stream_listener){.completed = count_hopeful, .user = &own});
    size_t size = 1 + reply.length % 7;
    for (size_t at = 0; at < reply.length; at += size) {
        formfit_stream_feed(context, own.stream, reply.data + at, FF_MIN(size, reply.length - at));
        ff_text partial = at % 16 == 0 ? formfit_stream_partial(own.stream) : FF_NO_TEXT;
        demand(!partial.data || is_json(context, partial), "a partial value is not JSON");
    }
    bool is_valid = formfit_stream_finish(context, own.stream) == FORMFIT_VALID;
    demand(!is_valid || own.hopeful > 0 || !formfit_stream_doomed(own.stream),
           "a doomed candidate is accepted");
    demand(ff_text_equal(formfit_record(context, ""), record), "a stream gives another result");
    formfit_stream_free(own.stream);
}

/* The result's tape is left from the extraction, and must be that of its text. */
static void demand_same_tape(formfit_context *context, ff_text value) {
    ff_text written = formfit_json_write(context, formfit_result_json(context), false);
    ff_document document = {.allocator = &ff_system_allocator};
    ff_buffer expected = {.allocator = &ff_system_allocator};
    demand(ff_read(&document, value, &context->limits) == FF_SYNTAX_OK, "the value is not JSON");
    ff_write_value(&expected, document.root);
    demand(ff_text_equal(written, ff_buffer_text(&expected)), "the tape is not that of the value");
    ff_buffer_free(&expected);
    ff_document_free(&document);
}

static void demand_settled(formfit_context *context, const formfit_schema *schema, ff_text value,
                           bool has_dropped) {
    demand(formfit_verdict(context, schema, value.data, value.length) == FORMFIT_VALID,
           "the value does not pass the schema");
    /* Without a null, another key may come to stand for its property, or stand alone. */
    if (has_dropped) {
        return;
    }
    formfit_status again = formfit_extract(context, schema, value.data, value.length);
    /* A control character that the reply spelt in another way may now look like LaTeX. */
    bool may_be_refused = again == FORMFIT_NO_JSON || ff_find_doubtful_escape(value) != SIZE_MAX;
    demand(may_be_refused || (again == FORMFIT_VALID &&
                              ff_text_equal(formfit_last_result(context)->value, value)),
           "a valid value is changed");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    ff_text reply = {(const char *)data + 1, size - 1};
    const char *source = schemas[data[0] % FF_COUNT(schemas)];
    static formfit_schema *compiled[FF_COUNT(schemas)];
    formfit_schema **slot = &compiled[data[0] % FF_COUNT(schemas)];
    if (!*slot) {
        formfit_context *unmetered = formfit_context_new(NULL);
        formfit_schema_compile(unmetered, slot, source, strlen(source), NULL);
        formfit_context_free(unmetered);
    }
    cost_meter meter;
    formfit_context *context = metered_context(&meter);
    const formfit_schema *schema = *slot;
    formfit_status status = formfit_extract(context, schema, reply.data, reply.length);
    demand_linear_cost(&meter, size, 1);
    demand(status != FORMFIT_NO_MEMORY, "memory is said to have run out");
    demand(status == FORMFIT_VALID || formfit_feedback(context).length > 0,
           "a failure has no message");
    ff_buffer value = {.allocator = &ff_system_allocator};
    ff_buffer record = {.allocator = &ff_system_allocator};
    ff_put_text(&value, formfit_last_result(context)->value);
    ff_put_text(&record, formfit_record(context, ""));
    if (status == FORMFIT_VALID) {
        demand_same_tape(context, ff_buffer_text(&value));
        demand_settled(context, schema, ff_buffer_text(&value),
                       ff_text_find(ff_buffer_text(&record), FF_TEXT("null_dropped")) != SIZE_MAX);
    }
    demand_same_from_stream(context, schema, reply, ff_buffer_text(&record));
    demand_linear_cost(&meter, size, 3);
    ff_buffer_free(&value);
    ff_buffer_free(&record);
    formfit_context_free(context);
    return 0;
}
