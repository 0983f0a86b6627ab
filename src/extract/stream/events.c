/* Follows the finder through a reply as it arrives, and tells the listener how things stand. */
#include "extract/mend/escapes.h"
#include "extract/stream/stream.h"
#include "json/pointer.h"

enum {
    LONGEST_INDENT = 256,
    /* A step that has starved on more text than this waits for a share more, so that retrying it
     * with every chunk cannot take quadratic time. */
    SHORT_STEP = 256,
    PATIENCE = 8,
    FIRST_BUDGET = 16 * 1024,
    /* Each value repeats all that it holds, and each location all the keys above it. So values that
     * lie deeper, or have longer locations, are told of only within a multiple of the reply. */
    SHALLOW_DEPTH = 4,
    SHORT_LOCATION = 128,
    TOLD_PER_BYTE = 16,
    TOLD_FREELY = 1 << 20
};

static ff_text text_of(const ff_buffer *buffer) {
    return (ff_text){buffer->length > 0 ? buffer->data : "", buffer->length};
}

/* Each new budget is a smaller share, so that all of them together stay linear in the reply. */
static size_t share_budget(formfit_stream *stream) {
    stream->budgets++;
    stream->own->budget_shares = 2 * stream->budgets * stream->budgets;
    stream->budgeted = FF_MAX(2 * stream->text.length, FIRST_BUDGET);
    return stream->budgeted / (4 * FF_MAX(stream->restarts, 1));
}

void ff_stream_restart_fitter(formfit_stream *stream) {
    stream->restarts++;
    if (!ff_fitter_start(&stream->scratch->fitter, stream->own, stream->extraction.schema,
                         share_budget(stream))) {
        stream->failure = FORMFIT_NO_MEMORY;
    }
}

/* After many candidates have failed, the rest are left to the verdict on the whole reply. */
static bool is_judging(const formfit_stream *stream) {
    return stream->restarts <= FF_MOST_RESTARTS;
}

static void put_token(formfit_stream *stream, const ff_mender *mender, const ff_mend_frame *frame) {
    ff_stream_place *place = &stream->place;
    if (frame->closer != '}') {
        ff_put_pointer_index(&place->pointer, frame->count - 1);
        return;
    }
    ff_text key = {mender->json.data + frame->key_start, frame->key_end - frame->key_start};
    ff_text name = {key.data + 1, key.length - 2};
    if (!ff_is_plain_ascii(name)) {
        ff_syntax syntax = ff_read(&place->key, key, &stream->own->limits);
        place->pointer.failed |= syntax == FF_SYNTAX_NO_MEMORY;
        name = syntax == FF_SYNTAX_OK ? ff_value_text(place->key.root) : FF_TEXT("\xEF\xBF\xBD");
    }
    ff_put_pointer_name(&place->pointer, name);
}

static bool is_token_of(const struct ff_stream_token *token, const ff_mend_frame *frame) {
    return token->container == frame->offset && token->count == frame->count;
}

/* The place of the latest entry of the first `depth` open containers. */
static ff_text locate(formfit_stream *stream, const ff_mender *mender, size_t depth) {
    ff_stream_place *place = &stream->place;
    size_t known = FF_MIN(place->count, depth);
    while (known > 0 && !is_token_of(&place->tokens[known - 1], &mender->frames[known - 1])) {
        known--;
    }
    place->pointer.length = known > 0 ? place->tokens[known - 1].end : 0;
    place->pointer.failed |=
        !FF_RESERVE(&stream->own->allocator, place->tokens, place->capacity, depth);
    for (place->count = known; place->count < depth && !place->pointer.failed; place->count++) {
        const ff_mend_frame *frame = &mender->frames[place->count];
        put_token(stream, mender, frame);
        place->tokens[place->count] =
            (struct ff_stream_token){frame->offset, frame->count, place->pointer.length};
    }
    ff_text location = ff_buffer_text(&place->pointer);
    stream->failure = location.data ? stream->failure : FORMFIT_NO_MEMORY;
    return location;
}

bool ff_stream_is_promising(const formfit_stream *stream) {
    const ff_finder *finder = &stream->scratch->finder;
    const ff_mend_state *mended = &finder->mender.state;
    return mended->is_evident || (!mended->has_bare_words && !finder->candidate.is_inline &&
                                  (finder->candidate.opener == '{' ||
                                   ff_kinds_opened_by(finder->candidate.opener) & stream->wanted));
}

static void show_candidate(formfit_stream *stream) {
    size_t mark = stream->scratch->finder.candidate.start + 1;
    if (stream->shown != mark) {
        stream->shown = mark;
        stream->is_doomed = false;
    }
}

void ff_stream_copy_errors(formfit_stream *stream) {
    const formfit_result *kept = &stream->own->result;
    stream->caller->result.error_count = 0;
    for (size_t i = 0; i < kept->error_count; i++) {
        ff_add_error(stream->caller, kept->errors[i]);
    }
    stream->caller->result.more_errors = kept->more_errors;
}

/* A reply that opens with a quote may turn out to be one string, with the value encoded in it. */
static bool may_be_encoded(const formfit_stream *stream) {
    ff_text start = {stream->text.data, FF_MIN(stream->text.length, LONGEST_INDENT)};
    start = ff_text_trimmed(ff_skip_mark(start));
    return start.length == 0 || start.data[0] == '"';
}

/* The stream's own context holds the errors. */
static void announce_doom(formfit_stream *stream, size_t offset) {
    if (may_be_encoded(stream)) {
        return;
    }
    stream->is_doomed = true;
    if (stream->listener.doomed && !stream->own->out_of_memory) {
        ff_stream_copy_errors(stream);
        if (ff_finish(stream->caller, FORMFIT_INVALID) == FORMFIT_INVALID) {
            stream->listener.doomed(stream->listener.user, offset);
        }
        stream->caller->result.error_count = 0;
        stream->caller->result.more_errors = false;
    }
}

static void forget_errors(formfit_stream *stream) {
    stream->failure = stream->own->out_of_memory ? FORMFIT_NO_MEMORY : stream->failure;
    ff_begin(stream->own);
}

static void check_doom(formfit_stream *stream, const ff_mender *mender, size_t depth) {
    ff_fitter *fitter = &stream->scratch->fitter;
    stream->failure = fitter->halt == FORMFIT_NO_MEMORY ? FORMFIT_NO_MEMORY : stream->failure;
    if (!stream->doom.is_doomed || stream->doom.is_off || stream->failure != FORMFIT_VALID) {
        return;
    }
    stream->doom.is_off = true;
    ff_text location = ff_stream_is_promising(stream) ? locate(stream, mender, depth) : FF_NO_TEXT;
    if (location.data) {
        forget_errors(stream);
        ff_doom_explain(&stream->doom.cause, fitter, location);
        ff_stream_restart_fitter(stream);
        announce_doom(stream, mender->state.at);
    }
}

void ff_stream_opened(void *user, const ff_mender *mender) {
    formfit_stream *stream = user;
    stream->place.count = FF_MIN(stream->place.count, mender->state.depth - 1);
    if (ff_stream_is_promising(stream)) {
        show_candidate(stream);
    }
    /* Trying an earlier candidate may have switched some fits off. */
    stream->scratch->fitter.fits = stream->extraction.fits;
    if (is_judging(stream)) {
        ff_doom_follow(&stream->doom, &stream->scratch->fitter, mender, FF_OPENED, &stream->source);
    } else {
        stream->doom.is_off = true;
    }
    check_doom(stream, mender, mender->state.depth - 1);
}

static void tell_completed(formfit_stream *stream, const ff_mender *mender, ff_text json) {
    size_t depth = mender->state.depth;
    ff_text location = locate(stream, mender, depth);
    if (depth > SHALLOW_DEPTH || location.length > SHORT_LOCATION) {
        size_t told = stream->told_bytes + location.length + json.length;
        if (told > TOLD_FREELY && (told - TOLD_FREELY) / TOLD_PER_BYTE > mender->state.at) {
            return;
        }
        stream->told_bytes = told;
    }
    if (location.data && ff_utf8_valid_prefix(json) == json.length) {
        stream->listener.completed(stream->listener.user, location, json);
    }
}

void ff_stream_completed(void *user, const ff_mender *mender, size_t json_start) {
    formfit_stream *stream = user;
    /* A whole root may yet turn out to be prose. */
    if (mender->state.depth > 0 && (mender->state.is_evident || ff_stream_is_promising(stream))) {
        show_candidate(stream);
        if (stream->listener.completed) {
            tell_completed(stream, mender, ff_text_from(text_of(&mender->json), json_start));
        }
    }
    ff_doom_follow(&stream->doom, &stream->scratch->fitter, mender, json_start, &stream->source);
    check_doom(stream, mender, mender->state.depth);
}

/* Whether a trial of the candidate could tell the caller nothing that is worth reading it again. */
static bool needs_no_trial(const formfit_stream *stream) {
    const ff_finder *finder = &stream->scratch->finder;
    const ff_mend_state *mended = &finder->mender.state;
    return !stream->is_eager && finder->candidate.status == FORMFIT_VALID &&
           stream->doom.is_whole && mended->is_evident && mended->is_done &&
           finder->candidate.opener != '"' && !mended->gap_fault && !mended->guess;
}

static void keep_latest(formfit_stream *stream, const ff_trial *trial, const ff_source *source) {
    const ff_finder *finder = &stream->scratch->finder;
    stream->latest.length = 0;
    stream->latest_candidate = finder->candidate.start + 1;
    if (finder->candidate.status == FORMFIT_VALID) {
        ff_put_text(&stream->latest,
                    trial->json.data ? trial->json : text_of(&finder->mender.json));
    } else if (!finder->candidate.is_escaped) {
        ff_partial partial = {.json = stream->latest};
        ff_write_partial(&partial, &finder->mender, source);
        stream->latest = partial.json;
    }
}

static void end_candidate(formfit_stream *stream, const ff_source *source) {
    const ff_finder *finder = &stream->scratch->finder;
    const ff_candidate *candidate = &finder->candidate;
    ff_job job = {.context = stream->own,
                  .extraction = &stream->extraction,
                  .scratch = stream->scratch,
                  .reply = {source->data, FF_MIN(candidate->end, source->length)},
                  .wanted = stream->wanted,
                  .omits_lines = true};
    bool was_doomed = stream->is_doomed && stream->shown == candidate->start + 1;
    ff_trial trial = {.status = was_doomed ? FORMFIT_INVALID : FORMFIT_VALID};
    size_t error_count = stream->own->result.error_count;
    if (!was_doomed && is_judging(stream) && !needs_no_trial(stream)) {
        ff_try_candidate(&job, &trial);
        stream->own->result.error_count = error_count;
        ff_take_back_repairs(stream->own, (ff_repair_mark){0});
    }
    bool is_failure = trial.status == FORMFIT_INVALID || trial.status == FORMFIT_MALFORMED ||
                      trial.status == FORMFIT_AMBIGUOUS;
    stream->failure = trial.status == FORMFIT_NO_MEMORY ? trial.status : stream->failure;
    if (trial.status == FORMFIT_NO_JSON || candidate->opener == 0) {
        return;
    }
    show_candidate(stream);
    keep_latest(stream, &trial, source);
    if (candidate->status == FORMFIT_VALID && stream->listener.completed &&
        ff_buffer_text(&stream->latest).data) {
        tell_completed(stream, &finder->mender, ff_buffer_text(&stream->latest));
    }
    if (is_failure && !was_doomed) {
        forget_errors(stream);
        ff_keep_trial(&job, &trial);
        ff_explain_trial(&job, &trial);
        announce_doom(stream, candidate->end);
    }
    if ((is_failure || trial.status == FORMFIT_UNDECIDED) && !was_doomed) {
        ff_stream_restart_fitter(stream);
    }
}

void ff_stream_read_on(formfit_stream *stream, bool growing) {
    ff_finder *finder = &stream->scratch->finder;
    ff_source *source = &stream->source;
    *source =
        (ff_source){.data = stream->text.data, .length = stream->text.length, .growing = growing};
    finder->mender.is_patient = growing && !stream->is_shown;
    finder->mender.awaited = FF_AWAITS_UNKNOWN;
    stream->read_length = stream->is_shown ? source->length : 0;
    if (stream->text.length > stream->budgeted) {
        ff_fitter_renew(&stream->scratch->fitter, share_budget(stream));
    }
    ff_finding finding = FF_FOUND_CANDIDATE;
    while (finding != FF_FOUND_NOTHING && finding != FF_FOUND_END &&
           stream->failure == FORMFIT_VALID) {
        finding = ff_find_next(finder, source);
        if (finding == FF_FOUND_CANDIDATE) {
            end_candidate(stream, source);
        } else if (finding == FF_FOUND_DRAFTS) {
            stream->latest.length = stream->latest_candidate = stream->shown = 0;
            stream->is_doomed = false;
        } else if (finding == FF_FOUND_NO_MEMORY) {
            stream->failure = FORMFIT_NO_MEMORY;
        }
    }
    stream->is_doomed &= !finder->state.call; /* A tool call is the next candidate. */
    if (stream->own->out_of_memory || stream->latest.failed) {
        stream->failure = FORMFIT_NO_MEMORY;
    }
    size_t pending = source->length - FF_MIN(ff_finder_position(finder), source->length);
    stream->awaited = finder->mender.awaited ? finder->mender.awaited
                      : pending > 0          ? FF_AWAITS_ENTRY
                                             : FF_AWAITS_VALUE_END;
    stream->retry_at = pending > SHORT_STEP ? source->length + pending / PATIENCE : 0;
}
