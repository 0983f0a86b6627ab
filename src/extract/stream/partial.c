/* The value so far, for display. The work of each call is in proportion to the new text. */
#include "extract/mend/escapes.h"
#include "extract/stream/stream.h"

/* Without a character, or a surrogate pair, that is not yet whole. */
static ff_text whole_characters(ff_text text) {
    text.length = ff_utf8_valid_prefix(text);
    const size_t escape = sizeof "\\ud83d" - 1;
    if (text.length >= escape) {
        ff_text last = ff_text_from(text, text.length - escape);
        if (ff_text_starts(last, "\\u") && ff_lower(last.data[2]) == 'd' &&
            ff_is_among(ff_lower(last.data[3]), "89ab")) {
            text.length -= escape;
        }
    }
    return text;
}

/* The mender's JSON without a key or a comma that no value follows yet. */
static ff_text shown_json(const ff_mender *mender, bool in_string) {
    ff_text json = {mender->json.length > 0 ? mender->json.data : "", mender->json.length};
    if (!in_string && mender->state.depth > 0 && json.length > 0) {
        if (mender->state.expects == FF_EXPECT_COLON || json.data[json.length - 1] == ':') {
            json.length = mender->frames[mender->state.depth - 1].key_start;
        }
        json.length -= json.data[json.length - 1] == ',';
    }
    return json;
}

static void copy_json(ff_partial *partial, ff_text json) {
    partial->kept = partial->json.length = FF_MIN(partial->settled, json.length);
    ff_text added = ff_text_from(json, partial->kept);
    partial->is_spoiled |= ff_utf8_valid_prefix(added) < added.length;
    ff_put_text(&partial->json, added);
    /* A mended bracket may yet replace the last byte, which is never part of a wide character. */
    partial->settled = json.length - (json.length > 0);
}

void ff_write_partial(ff_partial *partial, const ff_mender *mender, const ff_source *source) {
    const ff_mend_state *state = &mender->state;
    const ff_quoted *string = &mender->string;
    if (partial->candidate != state->start + 1 || partial->has_lines != state->has_lines ||
        partial->has_ended || partial->json.failed) {
        *partial = (ff_partial){
            .json = partial->json, .candidate = state->start + 1, .has_lines = state->has_lines};
        ff_buffer_clear(&partial->json);
    }
    bool in_string = state->expects == FF_EXPECT_STRING_END && string->place != FF_AS_KEY;
    bool is_literal = string->illegal_escape != 0;
    if (in_string && partial->string == string->start && partial->string_read <= string->at &&
        partial->has_literal_backslashes == is_literal) {
        partial->kept = partial->json.length = partial->string_shown;
    } else {
        copy_json(partial, shown_json(mender, in_string));
        ff_put(&partial->json, in_string ? "\"" : "");
        partial->string = partial->string_read = in_string ? string->start : 0;
        partial->has_literal_backslashes = is_literal;
    }
    if (in_string) {
        ff_text text = whole_characters(
            ff_slice(source, partial->string_read, FF_MIN(string->at, source->length)));
        ff_write_mended_characters(&partial->json, text, string->opening.family,
                                   is_literal ? FF_BACKSLASHES_LITERAL : FF_BACKSLASHES_ESCAPE);
        partial->string_read += text.length;
        partial->string_shown = partial->json.length;
        ff_put_char(&partial->json, '"');
    }
    for (size_t depth = state->depth; depth > 0; depth--) {
        ff_put_char(&partial->json, mender->frames[depth - 1].closer == '}' ? '}' : ']');
    }
}

static void show_latest(ff_partial *partial, ff_text latest, size_t candidate) {
    bool is_same = partial->candidate == candidate && !partial->json.failed;
    if (is_same && partial->has_ended) {
        partial->kept = partial->json.length;
        return;
    }
    size_t kept = 0;
    while (is_same && kept < FF_MIN(latest.length, partial->json.length) &&
           latest.data[kept] == partial->json.data[kept]) {
        kept++;
    }
    *partial = (ff_partial){.json = partial->json,
                            .candidate = candidate,
                            .kept = kept,
                            .has_ended = true,
                            .is_spoiled = ff_utf8_valid_prefix(latest) < latest.length};
    ff_buffer_clear(&partial->json);
    ff_put_text(&partial->json, latest);
}

formfit_text formfit_stream_partial(formfit_stream *stream) {
    stream->is_shown = true;
    if (stream->read_length < stream->text.length && stream->text.length >= stream->retry_at &&
        !stream->is_finished && stream->failure == FORMFIT_VALID) {
        ff_stream_read_on(stream, true);
    }
    const ff_finder *finder = stream->scratch ? &stream->scratch->finder : NULL;
    ff_partial *partial = &stream->partial;
    if (stream->failure == FORMFIT_VALID && finder && finder->state.activity == FF_MENDING &&
        ff_stream_is_promising(stream)) {
        ff_source source = {.data = stream->text.data, .length = stream->text.length};
        ff_write_partial(partial, &finder->mender, &source);
    } else {
        show_latest(partial, (ff_text){stream->latest.data, stream->latest.length},
                    stream->latest_candidate);
    }
    ff_text text = ff_buffer_text(&partial->json);
    if (text.length == 0 || partial->is_spoiled) {
        partial->kept = 0;
        return FF_NO_TEXT;
    }
    return text;
}

size_t formfit_stream_partial_kept(const formfit_stream *stream) {
    return stream->partial.kept;
}
