/* From an opening bracket in a reply to a candidate, a failure, or a return to prose. */
#include "extract/find/steps.h"
#include "extract/mend/escapes.h"
#include "extract/reasoning.h"

/* Prose that only looked like JSON is read again, up to this many times over. */
enum {
    MOST_REREADINGS = 4,
    FREE_REREADING = 4096,
    /* The brackets and space before the first quote of escaped JSON */
    LONGEST_OPENING = 24,
    MOST_OPENING_BRACKETS = 3,
    LONGEST_KEYWORD = 40,
    /* Below this, trying the strict reader costs a messy reply more than it saves a clean one. */
    SHORTEST_STRICT = 128
};

static int character_before(const ff_find_state *state, const ff_source *source, size_t back) {
    return state->previous >= back ? (unsigned char)source->data[state->previous - back] : 0;
}

/* Whether a colon leads up to the finder's place, perhaps through emphasis or a quote. */
static bool is_introduced(const ff_find_state *state, const ff_source *source) {
    size_t back = 1;
    while (back < 5 && ff_is_among(character_before(state, source, back), "*`\"' ")) {
        back++;
    }
    int c = character_before(state, source, back);
    return ff_is_first_after(state, state->line + back - 1) || c == ':' ||
           (c == 0x9A && character_before(state, source, back + 1) == 0xBC);
}

void ff_place_candidate(ff_finder *finder, const ff_source *source) {
    const ff_find_state *state = &finder->state;
    const ff_fence *fence = &state->fence;
    bool is_tagged = ff_opens_tag(state);
    bool is_fenced =
        is_tagged || (fence->length && (fence->is_json || fence->is_code || fence->has_candidate ||
                                        ff_is_first_after(state, fence->body)));
    /* A value that directly follows another is set apart from the prose if that one is. */
    bool follows_value = state->lead > state->section && state->lead == finder->candidate.end &&
                         ff_is_first_after(state, state->lead + (source->data[state->lead] == ','));
    bool is_set_apart =
        is_introduced(state, source) || (follows_value && !finder->candidate.is_inline);
    finder->candidate = (ff_candidate){
        .start = state->at,
        .lead = state->lead,
        .framing = fence->length ? "fence"
                   : is_tagged   ? "tag"
                                 : NULL,
        .framing_offset = fence->length ? fence->offset : state->tag,
        .opener = (char)(source->data[state->at] == '(' ? '[' : source->data[state->at]),
        .is_fenced = is_fenced,
        .is_inline = !is_fenced && !is_set_apart,
    };
}

ff_finding ff_offer(ff_finder *finder, size_t end, formfit_status status, const char *fault,
                    size_t fault_offset) {
    ff_find_state *state = &finder->state;
    ff_candidate *candidate = &finder->candidate;
    candidate->end = end;
    candidate->status = status;
    candidate->fault = fault;
    candidate->fault_offset = fault_offset;
    state->fence.has_candidate |= candidate->is_fenced;
    state->activity = FF_READING_PROSE;
    state->lead = end;
    state->line_read = true;
    ff_pass_over(state, end);
    if (!state->pieces.has_any && (candidate->opener == '{' || candidate->opener == '[')) {
        state->pieces = (ff_pieces){
            .start = candidate->start, .is_fenced = candidate->is_fenced, .has_any = true};
    }
    state->pieces.is_broken |= status == FORMFIT_MALFORMED || status == FORMFIT_AMBIGUOUS;
    return FF_FOUND_CANDIDATE;
}

ff_finding ff_offer_pieces(ff_finder *finder, size_t end) {
    const ff_pieces *pieces = &finder->state.pieces;
    finder->candidate = (ff_candidate){.start = pieces->start,
                                       .lead = pieces->start,
                                       .is_fenced = pieces->is_fenced,
                                       .opener = '{'};
    ff_offer(finder, end, FORMFIT_MALFORMED,
             "this bracket closes nothing; a bracket or a quote before it is out of place",
             end - 1);
    return FF_FOUND_PIECES;
}

/* An index, a check box, or a bracket that the prose speaks of. */
static bool is_punctuation(const ff_find_state *state, ff_source *source, int opener) {
    size_t at = state->at;
    int before = at > state->line ? source->data[at - 1] : 0;
    if (ff_is_among(before, "\"'`") && ff_peek(source, at + 1) == before) {
        int next = ff_peek(source, at + 2);
        return ff_is_space(next) || ff_is_among(next, ",.)");
    }
    if (opener == '{') {
        return before == '$';
    }
    return ((ff_is_alphanumeric(before) || before == '_') && ff_peek(source, at + 1) != '{') ||
           (ff_looking_at(source, at, "[ ] ") && !ff_is_first_after(state, state->line));
}

static bool is_escaped(ff_source *source, size_t at) {
    for (size_t end = at + LONGEST_OPENING, brackets = 0;
         at < end && brackets <= MOST_OPENING_BRACKETS;) {
        int c = ff_peek(source, at);
        brackets += c == '{' || c == '[';
        int escaped = c == '\\' ? ff_peek(source, at + 1) : 0;
        if (c != '{' && c != '[' && !ff_is_space(c) && escaped != 'n' && escaped != 't') {
            return escaped == '"';
        }
        at += escaped ? 2 : 1;
    }
    return false;
}

/* Most replies hold strict JSON that runs to the last bracket of a fence or of the text, and the
 * strict reader is many times quicker than the mender. No text is offered to it twice. */
static void try_strict_reader(ff_finder *finder, ff_source *source) {
    ff_find_state *state = &finder->state;
    if (source->growing || finder->mender.observer || state->at < state->strict_tried) {
        return;
    }
    ff_text text = ff_slice(source, state->at, source->length);
    text.length = FF_MIN(text.length, ff_text_find(text, FF_TEXT("```")));
    state->strict_tried = state->at + text.length;
    while (text.length > 0 && !ff_is_closer(text.data[text.length - 1])) {
        text.length--;
    }
    /* Anything else after it may show that it closed too soon. */
    size_t after = ff_skip_space(source, state->at + text.length);
    int next = ff_peek(source, after);
    if ((text.length < SHORTEST_STRICT && !finder->candidate.is_fenced) ||
        !(after == state->strict_tried || next == '<' || ff_is_letter(next)) ||
        ff_read(finder->strict, text, finder->limits) != FF_SYNTAX_OK) {
        return;
    }
    const ff_value *first = finder->strict->root;
    while (ff_is(first, FF_ARRAYS) && !ff_is_empty(first)) {
        first++;
    }
    /* Elsewhere, numbers in brackets may be prose, which the mender tells. */
    if (finder->candidate.is_fenced || (ff_is(first, FF_OBJECTS) && !ff_is_empty(first))) {
        ff_mender_take_strict(&finder->mender, text);
        finder->candidate.is_read = true;
    }
}

ff_finding ff_take_opener(ff_finder *finder, ff_source *source, int opener) {
    ff_find_state *state = &finder->state;
    bool is_idle = is_punctuation(state, source, opener);
    bool escaped = !is_idle && is_escaped(source, state->at);
    if (source->starved) {
        return FF_FOUND_NOTHING;
    }
    if (is_idle) {
        state->open_brackets++;
        ff_pass_over(state, state->at + 1);
        return FF_FOUND_NOTHING;
    }
    ff_place_candidate(finder, source);
    ff_mender_begin(&finder->mender, state->at);
    finder->mender.joins_lines =
        (finder->wanted & FF_CONTAINERS) == FF_ARRAYS && !finder->candidate.is_inline;
    if (escaped || !ff_mender_take_earlier(&finder->mender)) {
        try_strict_reader(finder, source);
    }
    finder->candidate.is_escaped = escaped;
    state->activity = escaped ? FF_READING_ESCAPED : FF_MENDING;
    state->depth = 0;
    state->in_string = false;
    return FF_FOUND_NOTHING;
}

/* What looked like a value is prose, and may hold a real one. */
static ff_finding return_to_prose(ff_finder *finder) {
    ff_find_state *state = &finder->state;
    const ff_mender *mender = &finder->mender;
    size_t reached = FF_MAX(mender->state.at, ff_finder_position(finder));
    size_t depth = mender->state.depth;
    size_t resume = (depth > 0 ? mender->frames[depth - 1].offset : state->at) + 1;
    state->reread += reached - state->at;
    if (state->reread > MOST_REREADINGS * state->at + FREE_REREADING) {
        resume = FF_MAX(resume, reached);
    }
    state->open_brackets += FF_MAX(depth, 1);
    state->activity = FF_READING_PROSE;
    state->line_read = true;
    ff_pass_over(state, resume);
    return FF_FOUND_NOTHING;
}

/* Whether a value that stops short of showing itself to be JSON was meant as JSON all the same. */
static bool was_meant(const ff_finder *finder, ff_mend_end end) {
    const ff_candidate *candidate = &finder->candidate;
    const ff_mend_state *mended = &finder->mender.state;
    bool in_string = mended->expects == FF_EXPECT_STRING_END;
    if (mended->is_evident || candidate->is_fenced) {
        return mended->is_evident || finder->state.fence.is_json || end == FF_MEND_CUT_OFF;
    }
    if (end != FF_MEND_CUT_OFF) {
        return !candidate->is_inline && !mended->has_bare_words &&
               (mended->has_quotes || in_string ||
                (mended->depth > 0 && finder->mender.frames[0].count > 1));
    }
    if (candidate->opener != '[') {
        return !candidate->is_inline || in_string || mended->has_quotes ||
               mended->expects == FF_EXPECT_ENTRY;
    }
    return in_string || mended->depth > 1 ||
           (!mended->has_bare_words && (!candidate->is_inline || finder->wanted & FF_ARRAYS));
}

/* A list of words without quotes is an answer only where the reply presents it as one. */
static bool is_bracketed_prose(const ff_finder *finder) {
    const ff_candidate *candidate = &finder->candidate;
    const ff_mender *mender = &finder->mender;
    if (mender->state.has_bare_words && candidate->opener == '[' &&
        mender->frames[0].closer == ')') {
        return !mender->state.is_evident;
    }
    return mender->state.has_bare_words && !mender->state.is_evident &&
           !(finder->state.fence.length && finder->state.fence.is_json) &&
           (candidate->is_inline || mender->frames[0].count < 2);
}

/* Whether the text on both sides shows the value to be an entry of something larger. */
static bool is_entry(const ff_finder *finder, ff_source *source) {
    const ff_find_state *state = &finder->state;
    int before = character_before(state, source, 1);
    bool has_key = before == ':' && ff_is_among(character_before(state, source, 2), "\"'");
    bool has_lost_start = !state->pieces.has_any && state->open_brackets == 0 && before == ',' &&
                          character_before(state, source, 2) == '}';
    if (has_lost_start || (state->pieces.is_broken && (has_key || ff_is_among(before, ",[")))) {
        return true;
    }
    if (!has_key && !(state->open_brackets > 0 && ff_is_among(before, ",["))) {
        return false;
    }
    size_t end = finder->mender.state.at;
    int next = ff_peek(source, ff_skip_space(source, end));
    return finder->mender.state.overran || ff_is_closer(next) || next == ',' || next == FF_END ||
           next == '`';
}

/* As in order(basket={"rye": 2}). */
static bool is_keyword_argument(const ff_find_state *state, const ff_source *source) {
    size_t back = 2;
    while (back < LONGEST_KEYWORD && (ff_is_alphanumeric(character_before(state, source, back)) ||
                                      ff_is_among(character_before(state, source, back), "_ "))) {
        back++;
    }
    return character_before(state, source, 1) == '=' && state->previous == state->at &&
           ff_is_among(character_before(state, source, back), "(,");
}

/* As in ["pad"] * n and {"a": 1}.get("a"). */
static bool is_operand(ff_source *source, size_t end) {
    size_t next = ff_skip_indent(source, end);
    if (ff_peek(source, next) != '.' || next > end) {
        return next > end && ff_is_among(ff_peek(source, next), "+*%") &&
               ff_peek(source, next + 1) == ' ';
    }
    do {
        next++;
    } while (next - end < LONGEST_KEYWORD && ff_is_letter(ff_peek(source, next)));
    return ff_peek(source, next) == '(';
}

static ff_finding skip_program(ff_find_state *state, size_t from) {
    state->activity = FF_SKIPPING_PROGRAM;
    state->at = from;
    return FF_FOUND_NOTHING;
}

static ff_finding take_value(ff_finder *finder, ff_source *source) {
    ff_find_state *state = &finder->state;
    size_t end = finder->mender.state.at;
    bool is_container = ff_kinds_opened_by(finder->candidate.opener) & FF_CONTAINERS;
    bool is_link = ff_peek(source, end) == '(' && !finder->mender.state.is_evident;
    bool is_quotation = !is_container && !ff_ends_section(state, source, end);
    bool is_piece =
        is_entry(finder, source) || (finder->mender.state.is_evident && is_operand(source, end));
    bool is_program = ff_is_in_code(state) && !ff_ends_code(source, end);
    if (source->starved) {
        return FF_FOUND_NOTHING;
    }
    if (is_program) {
        return skip_program(state, end);
    }
    if (is_link || is_quotation || is_bracketed_prose(finder) ||
        is_keyword_argument(state, source)) {
        state->activity = FF_READING_PROSE;
        state->line_read = true;
        ff_pass_over(state, end);
        return FF_FOUND_NOTHING;
    }
    if (state->pieces.goes_on && character_before(state, source, 1) == ',' &&
        finder->mender.state.overran) {
        return ff_offer_pieces(finder, end);
    }
    if (is_piece) {
        return ff_offer(finder, end, FORMFIT_MALFORMED,
                        "this is part of a larger value that is not JSON", finder->candidate.start);
    }
    return ff_offer(finder, end, FORMFIT_VALID, NULL, 0);
}

ff_finding ff_continue_mending(ff_finder *finder, ff_source *source) {
    ff_find_state *state = &finder->state;
    const ff_mend_state *mended = &finder->mender.state;
    ff_mend_end end = mended->is_done ? FF_MEND_DONE : ff_mender_run(&finder->mender, source);
    switch (end) {
    case FF_MEND_GOING:
        return FF_FOUND_NOTHING;
    case FF_MEND_NO_MEMORY:
        return FF_FOUND_NO_MEMORY;
    case FF_MEND_DONE:
        return take_value(finder, source);
    case FF_MEND_TOO_DEEP:
        return ff_offer(finder, mended->at, FORMFIT_UNDECIDED, NULL, mended->at);
    case FF_MEND_ABANDONED:
        state->activity = FF_READING_PROSE;
        state->line = mended->at;
        ff_pass_over(state, mended->at);
        return FF_FOUND_NOTHING;
    default:
        break;
    }
    if (ff_is_in_code(state) &&
        !(mended->is_evident && ff_is_first_after(state, state->fence.body))) {
        return skip_program(state, finder->candidate.start);
    }
    if (!was_meant(finder, end)) {
        return return_to_prose(finder);
    }
    if (end == FF_MEND_CUT_OFF) {
        return ff_offer(finder, mended->at, FORMFIT_TRUNCATED,
                        mended->fault ? mended->fault : "before its value is closed", mended->at);
    }
    ff_offer(finder, mended->at, end == FF_MEND_UNCLEAR ? FORMFIT_AMBIGUOUS : FORMFIT_MALFORMED,
             mended->fault, mended->at);
    state->activity = FF_SKIPPING_VALUE;
    state->at = finder->candidate.start;
    state->depth = 0;
    state->in_string = false;
    return FF_FOUND_CANDIDATE;
}

/* Whether the text at `at` belongs to the prose around a value that never closed. */
static bool ends_broken_value(const ff_find_state *state, ff_source *source, int c) {
    size_t at = state->at;
    if (c == '<') {
        return ff_reasoning_marker_at(source, at).closes &&
               ff_reasoning_marker_at(source, at).length > 0 && !state->in_string;
    }
    if (c != '\n') {
        return c == '`' && !state->in_string && ff_looking_at(source, at, "```");
    }
    size_t next = ff_skip_indent(source, at + 1);
    return ff_looking_at(source, next, "```") ||
           (ff_peek(source, next) == '\n' && !state->fence.length &&
            ff_is_letter(ff_peek(source, next + 1)));
}

/* Brackets are counted only roughly, since the quotes of a broken value cannot be trusted. If this
 * stops too soon, the bracket that is left over gives away the pieces before it. */
ff_finding ff_continue_skipping(ff_finder *finder, ff_source *source) {
    ff_find_state *state = &finder->state;
    for (;; state->at++) {
        int c = ff_peek(source, state->at);
        bool is_past_fault = state->at >= finder->candidate.fault_offset;
        bool is_over = c == FF_END || (is_past_fault &&
                                       (state->depth == 0 || ends_broken_value(state, source, c)));
        int next = c == '\\' ? ff_peek(source, state->at + 1) : 0;
        if (source->starved) {
            return FF_FOUND_NOTHING;
        }
        if (is_over) {
            break;
        }
        state->at += next == '"' || next == '\\';
        state->in_string = c != '\n' && state->in_string != (c == '"');
        if (!state->in_string) {
            state->depth += c == '{' || c == '[';
            state->depth -= ff_is_closer(c) && state->depth > 0;
        }
    }
    state->activity = FF_READING_PROSE;
    state->lead = state->at;
    ff_pass_over(state, FF_MAX(state->at, finder->candidate.start + 1));
    return FF_FOUND_NOTHING;
}

/* JSON that was escaped for a string, whose own quotes may have been left out. */
ff_finding ff_continue_escaped(ff_finder *finder, ff_source *source) {
    ff_find_state *state = &finder->state;
    do {
        int c = ff_peek(source, state->at);
        size_t length = 1;
        if (c == '\\') {
            /* An escaped backslash escapes in turn what follows it. */
            bool is_double = ff_peek(source, state->at + 1) == '\\';
            length = is_double && ff_peek(source, state->at + 2) == '\\' ? 4 : 2;
            ff_peek(source, state->at + length - 1);
        }
        if (source->starved) {
            return FF_FOUND_NOTHING;
        }
        if (state->at + length > source->length) {
            return ff_offer(finder, source->length, FORMFIT_TRUNCATED, "before its value is closed",
                            source->length);
        }
        state->in_string ^= length == 2 && source->data[state->at + 1] == '"';
        if (!state->in_string) {
            state->depth += c == '{' || c == '[';
            state->depth -= ff_is_closer(c);
        }
        state->at += length;
    } while (state->depth > 0);
    ff_write_mended_string(&finder->mender.json,
                           ff_slice(source, finder->candidate.start, state->at), '"',
                           FF_BACKSLASHES_ESCAPE);
    return ff_offer(finder, state->at, FORMFIT_VALID, NULL, 0);
}
