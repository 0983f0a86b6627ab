#include "replies.h"

#include "json/equality.h"

typedef struct recorder {
    formfit_context *context;
    streamed *result;
} recorder;

bool same_json(ff_text a, ff_text b) {
    ff_document left = parse(a);
    ff_document right = parse(b);
    bool is_same = ff_compare(left.root, right.root, &ff_system_allocator) == FF_SAME;
    ff_document_free(&left);
    ff_document_free(&right);
    return is_same;
}

static void record_completed(void *user, formfit_text location, formfit_text json) {
    ff_buffer *events = &((recorder *)user)->result->events;
    ff_put_format(events, "%.*s = %.*s\n", FF_SHOW(location), FF_SHOW(json));
}

static void record_doomed(void *user, size_t offset) {
    recorder *own = user;
    const formfit_result *result = formfit_last_result(own->context);
    assert_true(result->error_count > 0);
    own->result->first_doom = FF_MIN(own->result->first_doom, offset);
    own->result->doom_count++;
    ff_put_format(&own->result->events, "doomed at %zu: %s\n", offset,
                  formfit_feedback(own->context).data);
}

/* `last` holds the partial value before this one. */
static void assert_partial_is_json(formfit_context *context, formfit_stream *stream,
                                   ff_buffer *last) {
    ff_text partial = formfit_stream_partial(stream);
    size_t kept = formfit_stream_partial_kept(stream);
    assert_true(kept <= partial.length && kept <= last->length);
    assert_true(kept == 0 ||
                (partial.data && last->data && memcmp(partial.data, last->data, kept) == 0));
    last->length = 0;
    ff_put_text(last, partial);
    ff_document document = {.allocator = &ff_system_allocator};
    ff_syntax syntax = partial.data ? ff_read(&document, partial, &context->limits) : FF_SYNTAX_OK;
    ff_document_free(&document);
    if (syntax != FF_SYNTAX_OK && syntax != FF_SYNTAX_REPEATED_KEY) {
        fail_msg("the partial value is not JSON: %s", partial.data);
    }
}

streamed stream_reply(formfit_context *context, const formfit_schema *schema, ff_text reply,
                      size_t most, uint64_t *seed, bool peeks) {
    streamed result = {.events.allocator = &ff_system_allocator,
                       .record.allocator = &ff_system_allocator,
                       .first_doom = SIZE_MAX};
    recorder own = {context, &result};
    formfit_stream_listener listener = {
        .completed = record_completed, .doomed = record_doomed, .user = &own};
    formfit_stream *stream = formfit_stream_new(context, schema, &listener);
    assert_non_null(stream);
    ff_buffer partial = {.allocator = &ff_system_allocator};
    while (reply.length > 0) {
        size_t size = seed ? 1 + random_below(seed, (uint32_t)most) : most;
        size = FF_MIN(size, reply.length);
        formfit_status status = formfit_stream_feed(context, stream, reply.data, size);
        assert_int_equal(status, formfit_stream_doomed(stream) ? FORMFIT_INVALID : FORMFIT_VALID);
        reply = ff_text_from(reply, size);
        if (peeks) {
            assert_partial_is_json(context, stream, &partial);
        }
    }
    result.status = formfit_stream_finish(context, stream);
    ff_put_text(&result.record, formfit_record(context, ""));
    formfit_stream_free(stream);
    ff_buffer_free(&partial);
    return result;
}

void streamed_free(streamed *result) {
    ff_buffer_free(&result->events);
    ff_buffer_free(&result->record);
}

/* Without a listener a stream puts work off, and it builds each partial value on the one before. */
static void assert_same_without_listener(formfit_context *context, const formfit_schema *schema,
                                         ff_text reply, const char *record) {
    formfit_stream *stream = formfit_stream_new(context, schema, NULL);
    for (size_t at = 0; at < reply.length; at++) {
        formfit_stream_feed(context, stream, reply.data + at, 1);
        ff_text partial = at % 3 == 0 ? formfit_stream_partial(stream) : FF_NO_TEXT;
        if (at % 9 == 0 && reply.length < 250) {
            formfit_stream *fresh =
                formfit_stream_new(context, schema, &(formfit_stream_listener){0});
            formfit_status status = formfit_stream_feed(context, fresh, reply.data, at + 1);
            if (!ff_text_equal(formfit_stream_partial(fresh), partial)) {
                fail_msg("%.*s\nshows %s", (int)at + 1, reply.data, partial.data);
            }
            /* Showing the value reads what was put off, which must not have hidden a doom. */
            assert_int_equal(formfit_stream_doomed(fresh), status == FORMFIT_INVALID);
            formfit_stream_free(fresh);
        }
    }
    formfit_stream_finish(context, stream);
    assert_string_equal(formfit_record(context, "").data, record);
    formfit_stream_free(stream);
}

void assert_streams_alike(formfit_context *context, const formfit_schema *schema, ff_text reply,
                          uint64_t *seed) {
    streamed whole = stream_reply(context, schema, reply, SIZE_MAX, NULL, false);
    formfit_extract(context, schema, reply.data, reply.length);
    assert_string_equal(ff_buffer_text(&whole.record).data, formfit_record(context, "").data);
    assert_same_without_listener(context, schema, reply, whole.record.data);
    static const size_t sizes[] = {1, 12};
    for (size_t i = 0; i < FF_COUNT(sizes); i++) {
        streamed parts = stream_reply(context, schema, reply, sizes[i], seed, reply.length < 400);
        if (!ff_text_equal(ff_buffer_text(&parts.events), ff_buffer_text(&whole.events))) {
            fail_msg("%.*s\nwhole:\n%s\nin chunks:\n%s", FF_SHOW(reply), whole.events.data,
                     parts.events.data);
        }
        assert_string_equal(ff_buffer_text(&parts.record).data, whole.record.data);
        streamed_free(&parts);
    }
    streamed_free(&whole);
}
