/* Answers that are neither objects nor lists. Nothing marks where they start, so they count only
 * when they fill a line, or end one that announces them. */
#include "extract/find/steps.h"
#include "extract/mend/tags.h"
#include "extract/mend/words.h"

enum {
    LONGEST_ANNOUNCEMENT = 24
};

/* The line ends early at a fence or a tag. */
static size_t statement_end(ff_source *source, size_t at) {
    for (;; at++) {
        int c = ff_peek(source, at);
        if (c == FF_END || c == '\n' || (c == '`' && ff_looking_at(source, at, "```")) ||
            (c == '<' && ff_tag_at(source, at).length)) {
            return at;
        }
    }
}

/* Takes off emphasis, and the full stop of a sentence. */
static ff_text undecorated(ff_text text) {
    text = ff_text_trimmed(text);
    text.length -=
        text.length > 1 && text.data[text.length - 1] == '.' && text.data[text.length - 2] != '.';
    while (text.length > 2 && ff_is_among(text.data[0], "*`") &&
           text.data[text.length - 1] == text.data[0]) {
        text = (ff_text){text.data + 1, text.length - 2};
    }
    return text;
}

/* What follows `Answer:` or `the result is`. Failing that, `*is_labelled` is false, and it is what
 * follows the last colon, or the last "is" if that is in quotes. */
static ff_text announced_value(ff_text line, bool *is_labelled) {
    ff_text last = FF_NO_TEXT;
    for (size_t at = 1; at + 1 < line.length; at++) {
        ff_text rest = ff_text_from(line, at);
        size_t link = rest.data[0] == ':' ? 1 : ff_text_starts(rest, " is ") ? 4 : 0;
        link += link == 1 && ff_text_starts(rest, ":**") ? 2 : 0;
        if (link == 0) {
            continue;
        }
        size_t start = at;
        while (start > 0 && at - start < LONGEST_ANNOUNCEMENT &&
               ff_is_letter(line.data[start - 1])) {
            start--;
        }
        ff_text value = undecorated(ff_text_from(rest, link));
        *is_labelled =
            ff_is_listed((ff_text){line.data + start, at - start}, "answer result output");
        if (*is_labelled) {
            return value;
        }
        bool is_set_off =
            ff_text_starts(value, "\"") || (value.length > 0 && ff_is_among(value.data[-1], "*`"));
        last = is_set_off || (link != 4 && ff_text_starts(ff_text_from(rest, link), " ")) ? value
                                                                                          : last;
    }
    return last;
}

/* Has the mender hold `text`, as JSON if it is some, and otherwise as a bare string. */
static bool hold(ff_finder *finder, const ff_source *source, ff_text text) {
    size_t start = (size_t)(text.data - source->data);
    ff_source line = {.data = source->data, .length = start + text.length};
    ff_mender *mender = &finder->mender;
    ff_mender_begin(mender, start);
    if (ff_is_among(text.data[0], "{[(")) {
        return false;
    }
    const ff_mend_observer *observer = mender->observer;
    mender->observer = NULL;
    bool is_whole = ff_mender_run(mender, &line) == FF_MEND_DONE && mender->state.at == line.length;
    mender->observer = observer;
    if (mender->json.failed) {
        return false;
    }
    if (!is_whole) {
        if (memchr(text.data, '{', text.length) || memchr(text.data, '[', text.length)) {
            return false;
        }
        ff_mender_begin(mender, start);
        ff_add_mend(mender, "bare_word", start);
        ff_write_word(&mender->json, text, FF_WORD_TEXT);
        mender->state.has_bare_words = true;
    }
    return true;
}

static bool ends_section(const ff_find_state *state, ff_source *source, size_t at) {
    return ff_peek(source, at) == FF_END || ff_looking_at(source, at, "</") ||
           ff_looking_at(source, at, "<|") || (state->fence.length && ff_peek(source, at) == '`');
}

ff_finding ff_take_scalar(ff_finder *finder, ff_source *source) {
    ff_find_state *state = &finder->state;
    bool is_first = ff_opens_section(state);
    bool is_string = is_first && ff_peek(source, state->at) == '"';
    size_t end = is_string ? state->at : statement_end(source, state->at);
    bool is_last =
        is_first && !is_string && ends_section(state, source, ff_skip_space(source, end));
    if (source->starved) {
        return FF_FOUND_NOTHING;
    }
    state->line_read = true;
    ff_place_candidate(finder, source);
    if (is_string) {
        ff_mender_begin(&finder->mender, state->at);
        state->activity = FF_MENDING;
        return FF_FOUND_NOTHING;
    }
    ff_text line = undecorated(ff_slice(source, state->at, end));
    bool is_labelled = false;
    ff_text announced = announced_value(line, &is_labelled);
    ff_text text = announced.length > 0 ? announced : line;
    if (text.length == 0 || !hold(finder, source, text)) {
        return FF_FOUND_NOTHING;
    }
    ff_candidate *candidate = &finder->candidate;
    candidate->start = (size_t)(text.data - source->data);
    candidate->opener = '"';
    bool is_loose = announced.length > 0 && !is_labelled;
    candidate->is_bare = finder->mender.state.has_bare_words || is_loose;
    if ((!is_last || is_loose) &&
        !(state->fence.is_json && state->fence.length && !candidate->is_bare)) {
        candidate->standing = FF_MENTIONED;
    }
    /* Nothing but the end of its fence or tag shows that a number or a word is whole. */
    bool is_cut_off = candidate->standing == FF_FENCED &&
                      candidate->start + text.length == source->length &&
                      (candidate->is_bare || ff_is_digit(text.data[text.length - 1]));
    ff_offer(finder, candidate->start + text.length, is_cut_off ? FORMFIT_TRUNCATED : FORMFIT_VALID,
             "before its value is closed", end);
    ff_pass_over(state, end);
    return FF_FOUND_CANDIDATE;
}
