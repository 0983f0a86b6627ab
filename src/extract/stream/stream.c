/* A reply as it arrives. The finder runs ahead only to tell the caller how things stand: the result
 * comes from the whole text, so it cannot depend on how that was divided. */
#include "extract/stream/stream.h"

/* A word is a chunk of about one token. Most are only appended, and are read with a later one. */
enum {
    LONGEST_WORD = 16
};

ff_text ff_stream_text(const formfit_stream *stream) {
    return (ff_text){stream->text.length > 0 ? stream->text.data : "", stream->text.length};
}

static bool have_same_allocator(const formfit_context *a, const formfit_context *b) {
    return memcmp(&a->allocator, &b->allocator, sizeof a->allocator) == 0;
}

/* Scratch in fresh memory would cost a stream up to a quarter of its time, so each takes over the
 * context of the one before. */
static formfit_context *take_context(formfit_context *context) {
    formfit_options options = ff_options_of(context);
    options.limits.seconds = 0; /* A deadline is for one call, and this context spans many. */
    ff_extract_scratch *scratch = context->scratch[FF_SCRATCH_EXTRACT];
    formfit_context *own = scratch ? scratch->spare : NULL;
    if (!own) {
        return formfit_context_new(&options);
    }
    scratch->spare = NULL;
    own->limits = options.limits;
    own->role = options.role;
    own->remedies = options.remedies;
    ff_begin(own);
    return own;
}

static void leave_context(formfit_context *context, formfit_stream *stream) {
    ff_extract_scratch *scratch = context->scratch[FF_SCRATCH_EXTRACT];
    if (stream->own && scratch && !scratch->spare && have_same_allocator(context, stream->own)) {
        scratch->spare = stream->own;
    } else {
        formfit_context_free(stream->own);
    }
    stream->own = NULL;
    stream->scratch = NULL;
}

formfit_stream *ff_stream_new(formfit_context *context, const formfit_schema *schema, unsigned fits,
                              const formfit_stream_listener *listener) {
    formfit_context *own = take_context(context);
    formfit_stream *stream = own ? ff_allocate(&own->allocator, sizeof *stream) : NULL;
    if (!stream) {
        formfit_context_free(own);
        return NULL;
    }
    const formfit_allocator *allocator = &stream->allocator;
    *stream =
        (formfit_stream){.allocator = own->allocator,
                         .own = own,
                         .awaited = FF_AWAITS_VALUE_END,
                         .listener = listener ? *listener : (formfit_stream_listener){0},
                         .observer = {ff_stream_opened, ff_stream_completed, stream},
                         .extraction = {.schema = schema, .fits = fits},
                         .scratch = ff_extract_scratch_of(own),
                         .text.allocator = allocator,
                         .latest.allocator = allocator,
                         .partial.json.allocator = allocator,
                         .place = {.pointer.allocator = allocator, .key.allocator = allocator}};
    stream->is_eager = stream->listener.completed || stream->listener.doomed;
    ff_doom_init(&stream->doom, allocator);
    if (stream->scratch) {
        ff_stream_restart_fitter(stream);
    }
    if (!stream->scratch || stream->failure != FORMFIT_VALID) {
        formfit_stream_free(stream);
        return NULL;
    }
    stream->wanted = ff_wanted_kinds(&stream->scratch->fitter);
    ff_finder_begin(&stream->scratch->finder, stream->wanted);
    stream->scratch->finder.mender.observer = &stream->observer;
    stream->scratch->finder.mender.most_depth = own->limits.depth;
    return stream;
}

formfit_stream *formfit_stream_new(formfit_context *context, const formfit_schema *schema,
                                   const formfit_stream_listener *listener) {
    return ff_stream_new(context, schema, FF_FITS_STANDARD, listener);
}

void formfit_stream_free(formfit_stream *stream) {
    if (!stream) {
        return;
    }
    formfit_allocator allocator = stream->allocator;
    formfit_context_free(stream->own);
    ff_doom_free(&stream->doom);
    ff_buffer_free(&stream->text);
    ff_buffer_free(&stream->latest);
    ff_buffer_free(&stream->partial.json);
    ff_buffer_free(&stream->place.pointer);
    ff_document_free(&stream->place.key);
    ff_release(&allocator, stream->place.tokens);
    ff_release(&allocator, stream);
}

static formfit_status report_failure(formfit_context *context, const formfit_stream *stream) {
    return stream->failure == FORMFIT_UNDECIDED
               ? ff_check_reply_size(context, SIZE_MAX, stream->own->limits.reply_bytes)
               : ff_no_memory(context);
}

/* Appends the chunk, for which there is room, and returns whether a value could end with it. */
FF_INLINE bool append_word(formfit_stream *stream, ff_text chunk) {
    enum {
        STARTS = 1 << FF_AWAITS_ENTRY,
        COLON = STARTS | 1 << FF_AWAITS_COLON,
        COMMA = STARTS | 1 << FF_AWAITS_VALUE_END,
        ENDS = COLON | COMMA
    };
    /* For each byte, the waits that it ends, as a set of ff_awaited. */
    static const uint8_t answers[256] = {
        [','] = COMMA, [';'] = ENDS,   ['\n'] = ENDS,   ['['] = ENDS,  [']'] = ENDS, ['{'] = ENDS,
        ['}'] = ENDS,  ['('] = ENDS,   [')'] = ENDS,    ['`'] = ENDS,  ['>'] = ENDS, [0xEF] = ENDS,
        [':'] = COLON, ['"'] = STARTS, ['\''] = STARTS, [' '] = STARTS};
    char *out = stream->text.data + stream->text.length;
    unsigned found = 0;
    stream->text.length += chunk.length;
    size_t at = 0;
    for (; at + 4 <= chunk.length; at += 4) {
        const uint8_t *bytes = (const uint8_t *)chunk.data + at;
        found |= answers[bytes[0]] | answers[bytes[1]] | answers[bytes[2]] | answers[bytes[3]];
        memcpy(out + at, bytes, 4);
    }
    for (; at < chunk.length; at++) {
        found |= answers[(uint8_t)(out[at] = chunk.data[at])];
    }
    return found >> stream->awaited & 1;
}

/* The short way to read on, for a mender that was left waiting among plain entries. False if the
 * rest must still be read. */
FF_INLINE bool read_entries(formfit_stream *stream) {
    ff_mender *mender = &stream->scratch->finder.mender;
    if (!mender->awaited || stream->is_shown || stream->text.length > stream->budgeted) {
        return false;
    }
    stream->source =
        (ff_source){.data = stream->text.data, .length = stream->text.length, .growing = true};
    mender->awaited = FF_AWAITS_UNKNOWN;
    ff_take_plain_entries(mender, &stream->source);
    stream->awaited = mender->awaited;
    return mender->awaited && !mender->json.failed && !stream->own->out_of_memory;
}

FF_INLINE formfit_status read_chunk(formfit_context *context, formfit_stream *stream) {
    stream->caller = context;
    if (stream->failure == FORMFIT_VALID && stream->text.length >= stream->retry_at &&
        !read_entries(stream)) {
        ff_stream_read_on(stream, true);
    }
    if (stream->failure != FORMFIT_VALID) {
        return report_failure(context, stream);
    }
    if (stream->is_doomed) {
        ff_stream_copy_errors(stream);
    }
    return stream->is_doomed ? FORMFIT_INVALID : FORMFIT_VALID;
}

FF_NOINLINE static formfit_status feed_slowly(formfit_context *context, formfit_stream *stream,
                                              ff_text chunk) {
    if (stream->is_finished) {
        return ff_fail(context, FORMFIT_UNREADABLE, "the stream has been finished");
    }
    size_t limit = stream->own->limits.reply_bytes;
    if (stream->failure == FORMFIT_VALID && chunk.length > limit - stream->text.length) {
        stream->failure = FORMFIT_UNDECIDED;
    }
    if (stream->failure == FORMFIT_VALID) {
        ff_put_text(&stream->text, chunk);
        stream->failure = stream->text.failed ? FORMFIT_NO_MEMORY : FORMFIT_VALID;
    }
    stream->room = stream->is_eager ? 0 : FF_MIN(limit, stream->text.capacity);
    return read_chunk(context, stream);
}

FF_INLINE bool is_word(const formfit_stream *stream, ff_text chunk) {
    return chunk.length <= LONGEST_WORD && stream->text.length + chunk.length < stream->room &&
           !stream->is_doomed && stream->failure == FORMFIT_VALID;
}

formfit_status ff_stream_feed(formfit_context *context, formfit_stream *stream, ff_text chunk) {
    if (!is_word(stream, chunk)) {
        return feed_slowly(context, stream, chunk);
    }
    return append_word(stream, chunk) ? read_chunk(context, stream) : FORMFIT_VALID;
}

FF_NOINLINE static formfit_status begin_and_feed(formfit_context *context, formfit_stream *stream,
                                                 ff_text chunk) {
    ff_begin(context);
    return ff_finish(context, ff_stream_feed(context, stream, chunk));
}

FF_NOINLINE static formfit_status read_and_finish(formfit_context *context,
                                                  formfit_stream *stream) {
    return ff_finish(context, read_chunk(context, stream));
}

/* All other work is in tail calls, so that appending a word needs no stack frame. */
formfit_status formfit_stream_feed(formfit_context *context, formfit_stream *stream,
                                   const char *chunk, size_t length) {
    ff_text text = {chunk, length};
    if (!ff_is_fresh(context) || !is_word(stream, text)) {
        return begin_and_feed(context, stream, text);
    }
    return append_word(stream, text) ? read_and_finish(context, stream)
                                     : (context->result.status = FORMFIT_VALID);
}

bool formfit_stream_doomed(const formfit_stream *stream) {
    return stream->is_doomed;
}

formfit_status formfit_stream_finish(formfit_context *context, formfit_stream *stream) {
    ff_begin(context);
    stream->caller = context;
    if (stream->failure == FORMFIT_VALID && !stream->is_finished) {
        ff_stream_read_on(stream, false);
    }
    stream->is_finished = true;
    stream->room = 0;
    if (stream->failure != FORMFIT_VALID) {
        return ff_finish(context, report_failure(context, stream));
    }
    stream->extraction.mended = stream->scratch ? &stream->scratch->finder.mender : NULL;
    formfit_status status = ff_extract(context, &stream->extraction, ff_stream_text(stream));
    leave_context(context, stream);
    return ff_finish(context, status);
}
