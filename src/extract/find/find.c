/* The prose of a reply: its lines, tags and reasoning. */
#include "extract/find/steps.h"
#include "extract/mend/tags.h"
#include "extract/reasoning.h"

void ff_finder_begin(ff_finder *finder, ff_kinds wanted) {
    finder->state = (ff_find_state){0};
    finder->wanted = wanted;
    ff_mender_begin(&finder->mender, 0);
}

size_t ff_finder_position(const ff_finder *finder) {
    const ff_mender *mender = &finder->mender;
    if (finder->state.activity != FF_MENDING) {
        return finder->state.at;
    }
    return mender->state.expects == FF_EXPECT_STRING_END ? mender->string.at : mender->state.at;
}

void ff_start_afresh(ff_find_state *state, size_t at) {
    ff_pass_over(state, at);
    state->line = at;
    state->line_read = false;
    state->open_brackets = 0;
    state->pieces = (ff_pieces){0};
}

static void end_reasoning(ff_find_state *state, size_t end) {
    ff_start_afresh(state, end);
    state->section = state->lead = end;
    state->activity = FF_READING_PROSE;
}

void ff_begin_reasoning(ff_find_state *state, size_t marker_length, unsigned style) {
    state->reasoning = state->reasoning ? state->reasoning : state->at + 1;
    state->open_reasoning = state->at;
    state->reasoning_style = style;
    state->activity = FF_READING_REASONING;
    state->at += marker_length;
}

ff_finding ff_offer_absence(ff_finder *finder, size_t start, size_t end, formfit_status status,
                            const char *fault) {
    finder->candidate =
        (ff_candidate){.start = start, .lead = finder->state.lead, .is_fenced = true};
    return ff_offer(finder, end, status, fault, status == FORMFIT_TRUNCATED ? end : start);
}

static ff_finding continue_reasoning(ff_finder *finder, ff_source *source) {
    ff_find_state *state = &finder->state;
    size_t closer = state->reasoning_style
                        ? ff_find_reasoning_end(source, state->reasoning_style, &state->at)
                        : ff_find_closing_fence(source, &state->at);
    if (closer) {
        end_reasoning(state, state->at + closer);
    }
    if (closer || source->starved) {
        return FF_FOUND_NOTHING;
    }
    state->fence.length = 0;
    return ff_offer_absence(finder, state->open_reasoning, state->at, FORMFIT_TRUNCATED,
                            "inside its reasoning");
}

/* Whether the prose speaks of the tag at `at` and does not use it. */
static bool is_spoken_of(const ff_find_state *state, ff_source *source, size_t length) {
    size_t end = state->at + length;
    int before = state->at > state->line ? source->data[state->at - 1] : 0;
    return (ff_is_among(before, "`\"'") && ff_peek(source, end) == before) ||
           (before == ' ' &&
            (ff_looking_at(source, end, " tag") || ff_looking_at(source, end, " block")));
}

static ff_finding take_reasoning_marker(ff_find_state *state, ff_reasoning_marker marker) {
    if (!marker.closes) {
        ff_begin_reasoning(state, marker.length, marker.style);
        return FF_FOUND_NOTHING;
    }
    *state = (ff_find_state){.reasoning = 1, .at = state->at};
    end_reasoning(state, state->at + marker.length);
    return FF_FOUND_DRAFTS;
}

/* A tag in the middle of a line may be HTML in a broken string, unless it is one for an answer. */
static void take_tag(ff_find_state *state, const ff_source *source, ff_tag tag) {
    size_t end = state->at + tag.length;
    if (ff_is_first_after(state, state->line) ||
        ff_names_answer(ff_slice(source, tag.name, tag.name_end))) {
        state->tag = state->at;
        state->tag_end = tag.closes ? 0 : end;
        ff_start_afresh(state, end);
    } else {
        ff_pass_over(state, end);
    }
}

/* The heading of a field, as DSPy writes it: [[ ## answer ## ]]. */
static size_t field_heading_length(ff_source *source, size_t at) {
    size_t end = at + ff_looking_at(source, at, "[[ ## ");
    while (end > at && (ff_is_alphanumeric(ff_peek(source, end)) || ff_peek(source, end) == '_')) {
        end++;
    }
    size_t tail = end > at ? ff_looking_at(source, end, " ## ]]") : 0;
    return tail ? end + tail - at : 0;
}

/* Takes the marker, the call or the tag at the finder's place, if there is one. */
static bool take_markup(ff_finder *finder, ff_source *source, ff_finding *finding) {
    ff_find_state *state = &finder->state;
    ff_reasoning_marker marker = ff_reasoning_marker_at(source, state->at);
    ff_tag tag = ff_tag_at(source, state->at);
    size_t heading = field_heading_length(source, state->at);
    size_t length = marker.length ? marker.length : tag.length;
    bool is_idle = length && is_spoken_of(state, source, length);
    bool is_call = !marker.length && !is_idle && ff_is_at_call(state, source);
    if (source->starved) {
        return true;
    }
    if (is_idle) {
        ff_pass_over(state, state->at + length);
    } else if (marker.length) {
        *finding = take_reasoning_marker(state, marker);
    } else if (is_call && state->fence.length && !state->fence.is_json && !tag.length) {
        state->activity = FF_SKIPPING_PROGRAM;
    } else if (is_call) {
        state->call = state->at + 1;
        state->activity = FF_SKIPPING_CALL;
    } else if (tag.length) {
        take_tag(state, source, tag);
    } else if (heading) {
        ff_start_afresh(state, state->at + heading);
    }
    return length || is_call || heading;
}

static ff_finding continue_call(ff_find_state *state, ff_source *source) {
    for (int c; (c = ff_peek(source, state->at)) != FF_END; state->at++) {
        ff_reasoning_marker marker = {0};
        if (ff_could_start_reasoning_marker(c)) {
            marker = ff_reasoning_marker_at(source, state->at);
        }
        if (source->starved) {
            break;
        }
        if (marker.length && marker.closes && !state->reasoning) {
            return take_reasoning_marker(state, marker);
        }
    }
    return source->starved ? FF_FOUND_NOTHING : FF_FOUND_END;
}

/* A closing bracket that nothing opened shows that a candidate before it ended too soon. A square
 * one may also end an interval or a smile, so it needs more evidence. */
static ff_finding take_closer(ff_finder *finder, ff_source *source, int closer) {
    ff_find_state *state = &finder->state;
    const ff_pieces *pieces = &state->pieces;
    int before = state->previous > 0 ? source->data[state->previous - 1] : 0;
    int next = ff_peek(source, state->at + 1);
    if (source->starved) {
        return FF_FOUND_NOTHING;
    }
    bool is_quoted = ff_is_among(before, "\"'`") && next == before && state->previous == state->at;
    bool ends_value = ff_is_among(before, "\"'}]") || (ff_is_digit(before) && pieces->goes_on);
    bool is_late = state->open_brackets == 0 && pieces->has_any && !is_quoted &&
                   (closer == '}' || ends_value || (pieces->goes_on && before != ':'));
    bool is_stray = before == ',' && state->previous == state->lead + 1;
    state->open_brackets -= state->open_brackets > 0;
    ff_pass_over(state, state->at + 1);
    return is_late && !is_stray ? ff_offer_pieces(finder, state->at) : FF_FOUND_NOTHING;
}

static void take_newline(ff_find_state *state) {
    if (ff_is_first_after(state, state->line) && !state->fence.length) {
        state->open_brackets = 0;
    }
    state->line = ++state->at;
    state->line_read = false;
}

/* A comment in a fence may show an example. */
static bool take_comment(ff_find_state *state, ff_source *source) {
    size_t end = state->fence.length && ff_is_first_after(state, state->line)
                     ? ff_comment_end(source, state->at, SIZE_MAX)
                     : state->at;
    if (source->starved || end == state->at) {
        return source->starved;
    }
    state->fence.body = ff_is_first_after(state, state->fence.body) ? end : state->fence.body;
    ff_pass_over(state, end);
    return true;
}

/* It stops short of the "to" of `to=self`, which opens reasoning. */
static void take_words(ff_find_state *state, ff_source *source) {
    size_t at = state->at + 1;
    for (state->previous = at; at < source->length; at++) {
        char c = source->data[at];
        if (c == 't' && source->data[at - 1] == ' ' &&
            (at + 2 >= source->length || source->data[at + 2] == '=')) {
            break;
        }
        if (ff_is_letter(c)) {
            state->previous = at + 1;
        } else if (c != ' ') {
            break;
        }
    }
    state->at = at;
}

/* Takes what is neither markup nor the start of a container. */
static ff_finding take_text(ff_finder *finder, ff_source *source, int c) {
    ff_find_state *state = &finder->state;
    bool wants_scalar = finder->wanted & ~FF_CONTAINERS;
    size_t box = wants_scalar && c == '\\' ? ff_looking_at(source, state->at, "\\boxed{") : 0;
    box = box && !ff_is_among(ff_peek(source, state->at + box), "{[") ? box : 0;
    if (source->starved) {
        return FF_FOUND_NOTHING;
    }
    if (!state->line_read && wants_scalar) {
        return ff_take_scalar(finder, source);
    }
    if (ff_is_in_code(state)) {
        return ff_take_code(finder, source);
    }
    if (box) {
        return ff_take_box(finder, source, state->at + box);
    }
    if (ff_is_closer(c)) {
        return take_closer(finder, source, c);
    }
    take_words(state, source);
    return FF_FOUND_NOTHING;
}

/* No marker or call has these after its bracket, so a list of them is spared the search for one. */
static bool opens_data(ff_source *source, size_t at) {
    return ff_is_among(ff_peek(source, ff_skip_space(source, at)), "{\"'");
}

static ff_finding read_prose(ff_finder *finder, ff_source *source) {
    ff_find_state *state = &finder->state;
    int c = ff_peek(source, state->at);
    size_t space = ff_is_space(c) ? 1 : ff_odd_space_length(source, state->at);
    ff_finding finding = FF_FOUND_NOTHING;
    if (source->starved) {
        return finding;
    }
    if (c == FF_END) {
        return state->fence.length ? ff_close_fence(finder, state->at, true) : FF_FOUND_END;
    }
    if (c == '\n') {
        take_newline(state);
        return finding;
    }
    if (space) {
        state->at += space;
        return finding;
    }
    state->pieces.goes_on |=
        state->pieces.has_any && ff_is_first_after(state, state->lead) && ff_is_among(c, ",\"'");
    bool could_be_markup = c == 't' ? state->at > 0 && source->data[state->at - 1] == ' ' &&
                                          ff_looking_at(source, state->at, "to=") > 0
                                    : ff_could_start_reasoning_marker(c);
    could_be_markup &= !(c == '[' && opens_data(source, state->at + 1));
    could_be_markup |= ff_is_letter(c) && ff_is_first_after(state, state->line);
    could_be_markup |= c == ']' && ff_peek(source, state->at + 1) == '<'; /* MiniMax M3 */
    if (source->starved || (could_be_markup && take_markup(finder, source, &finding)) ||
        ((c == '/' || c == '#') && take_comment(state, source))) {
        return finding;
    }
    if (c == '{' || c == '[' ||
        (c == '(' && finder->wanted & FF_ARRAYS && ff_opens_section(state))) {
        return ff_take_opener(finder, source, c);
    }
    if (c == '~' || (c == '`' && ff_peek(source, state->at + 1) == '`')) {
        return ff_take_fence(finder, source, c);
    }
    return take_text(finder, source, c);
}

ff_finding ff_find_next(ff_finder *finder, ff_source *source) {
    ff_finding finding = FF_FOUND_NOTHING;
    while (finding == FF_FOUND_NOTHING && !source->starved) {
        switch (finder->state.activity) {
        case FF_READING_PROSE:
            finding = read_prose(finder, source);
            break;
        case FF_READING_REASONING:
            finding = continue_reasoning(finder, source);
            break;
        case FF_MENDING:
            finding = ff_continue_mending(finder, source);
            break;
        case FF_READING_ESCAPED:
            finding = ff_continue_escaped(finder, source);
            break;
        case FF_SKIPPING_VALUE:
            finding = ff_continue_skipping(finder, source);
            break;
        case FF_SKIPPING_PROGRAM:
            finding = ff_continue_program(finder, source);
            break;
        case FF_SKIPPING_CALL:
            finding = continue_call(&finder->state, source);
            break;
        }
    }
    return finder->mender.json.failed ? FF_FOUND_NO_MEMORY : finding;
}
