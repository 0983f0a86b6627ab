/* Answers that are neither objects nor lists. Nothing marks where they start, so one counts only if
 * it fills the reply, a fence, a tag or a \boxed{}, or follows an answer label. */
#include "extract/find/steps.h"
#include "extract/mend/tags.h"
#include "extract/mend/words.h"

/* How DeepSeek's special tokens start */
#define WIDE_TOKEN "<\xEF\xBD\x9C"

enum {
    LONGEST_WORD = 24,
    LONGEST_BOX = 256
};

static const char answer_labels[] =
    "answer result output response solution final verdict decision label class classification "
    "category sentiment intent prediction conclusion rating score grade priority";

/* The words that may stand before a label. "Initial answer:" and "Food rating:" are not it. */
static const char label_leads[] = "the my our final correct overall predicted";

static const char answer_tags[] =
    "final_answer final-answer json json_output tool_call tool_calls toolcall tool_input tool_use "
    "function_call function_calls function arguments parameters message python_tag "
    "begin_of_solution begin_of_box start_response content content_text";

bool ff_names_answer(ff_text name) {
    return ff_is_listed(name, answer_labels) || ff_is_listed(name, answer_tags);
}

bool ff_ends_section(const ff_find_state *state, ff_source *source, size_t at) {
    at = ff_skip_space(source, at);
    int c = ff_peek(source, at);
    return c == FF_END || ff_looking_at(source, at, "</") || ff_looking_at(source, at, "<|") ||
           ff_looking_at(source, at, WIDE_TOKEN) || (state->fence.length && (c == '`' || c == '~'));
}

/* The line ends early at a fence or a tag. */
static size_t statement_end(ff_source *source, size_t at) {
    for (;; at++) {
        int c = ff_peek(source, at);
        if (c == FF_END || c == '\n' || (c == '`' && ff_looking_at(source, at, "```")) ||
            (c == '<' && (ff_tag_at(source, at).length || ff_looking_at(source, at, WIDE_TOKEN)))) {
            return at;
        }
    }
}

/* Takes off emphasis, and the full stop of a sentence. */
static ff_text undecorated(ff_text text) {
    text = ff_text_trimmed(text);
    text.length -=
        text.length > 1 && text.data[text.length - 1] == '.' && text.data[text.length - 2] != '.';
    while (text.length > 2 && ff_is_among(text.data[0], "*`$") &&
           text.data[text.length - 1] == text.data[0]) {
        text = (ff_text){text.data + 1, text.length - 2};
    }
    if (text.length == 3 && text.data[0] == '(' && ff_is_letter(text.data[1]) &&
        text.data[2] == ')') {
        return (ff_text){text.data + 1, 1}; /* One of several lettered choices */
    }
    return text;
}

/* The word that ends at `end`, or before emphasis or a space there. It may be empty. */
static ff_text word_before(ff_text line, size_t end) {
    for (size_t marks = 0; end > 0 && marks < 3 && ff_is_among(line.data[end - 1], "* _");
         marks++) {
        end--;
    }
    size_t start = end;
    while (start > 0 && end - start < LONGEST_WORD && ff_is_letter(line.data[start - 1])) {
        start--;
    }
    return (ff_text){line.data + start, end - start};
}

static bool ends_label(ff_text line, size_t end) {
    ff_text label = word_before(line, end);
    ff_text lead = word_before(line, (size_t)(label.data - line.data));
    return ff_is_listed(label, answer_labels) &&
           (lead.length == 0 || ff_is_listed(lead, label_leads));
}

static ff_text first_sentence(ff_text text) {
    size_t end = ff_text_starts(text, "\"") ? SIZE_MAX : ff_text_find(text, FF_TEXT(". "));
    text.length = FF_MIN(text.length, end);
    return text;
}

/* What follows "Answer:", "the result is" or the heading "## Answer". Absent if no label does. */
static ff_text after_label(ff_text line) {
    for (size_t at = 1; at < line.length; at++) {
        ff_text rest = ff_text_from(line, at);
        size_t link = rest.data[0] == ':'                                            ? 1
                      : ff_text_starts(rest, " is ") || ff_text_starts(rest, " is:") ? 4
                                                                                     : 0;
        if (link && ends_label(line, at)) {
            link += ff_text_starts(ff_text_from(rest, link - 1), ":**") ? 2 : 0;
            return undecorated(first_sentence(ff_text_trimmed(ff_text_from(rest, link))));
        }
    }
    /* Models that learnt arithmetic from GSM8K end with "#### 18". */
    if (ff_text_starts(line, "#### ") && line.length > 5 &&
        (ff_is_digit(line.data[5]) || line.data[5] == '-')) {
        return ff_text_from(line, 5);
    }
    bool is_heading = ff_text_starts(line, "#") && ends_label(line, line.length);
    return is_heading ? ff_text_from(line, line.length) : FF_NO_TEXT;
}

/* Has the mender hold `text`, as JSON if it is some, and otherwise as a bare string. */
static bool hold(ff_finder *finder, const ff_source *source, ff_text text) {
    size_t start = (size_t)(text.data - source->data);
    ff_source line = {.data = source->data, .length = start + text.length};
    ff_mender *mender = &finder->mender;
    ff_mender_begin(mender, start);
    if (text.length == 0 || ff_is_among(text.data[0], "{[(")) {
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
    finder->candidate.start = start;
    finder->candidate.opener = '"';
    finder->candidate.is_bare = mender->state.has_bare_words;
    return true;
}

ff_finding ff_take_scalar(ff_finder *finder, ff_source *source) {
    ff_find_state *state = &finder->state;
    bool is_first = ff_opens_section(state);
    bool is_string = is_first && ff_peek(source, state->at) == '"';
    size_t end = is_string ? state->at : statement_end(source, state->at);
    bool fills_section = is_first && !is_string && ff_ends_section(state, source, end);
    if (source->starved) {
        return FF_FOUND_NOTHING;
    }
    state->line_read = true;
    ff_place_candidate(finder, source);
    ff_candidate *candidate = &finder->candidate;
    if (is_string) {
        ff_mender_begin(&finder->mender, state->at);
        state->activity = FF_MENDING;
        return FF_FOUND_NOTHING;
    }
    ff_text text = undecorated(ff_slice(source, state->at, end));
    ff_text labelled = ff_is_in_code(state) ? FF_NO_TEXT : after_label(text);
    candidate->is_labelled =
        labelled.data || (state->label_end && ff_is_first_after(state, state->label_end));
    state->label_end = labelled.data && labelled.length == 0 ? end : 0;
    text = labelled.data ? labelled : text;
    /* Models that judge others write "Rating: [[3]]". */
    if (labelled.length > 4 && !(finder->wanted & FF_CONTAINERS) && ff_text_starts(text, "[[") &&
        ff_text_is(ff_text_from(text, text.length - 2), "]]")) {
        text = (ff_text){text.data + 2, text.length - 4};
    }
    if (!(fills_section || candidate->is_labelled) || !hold(finder, source, text)) {
        return FF_FOUND_NOTHING;
    }
    size_t text_end = candidate->start + text.length;
    /* Nothing but the end of its fence or tag shows that a number or a word is whole. */
    bool is_cut_off = candidate->is_fenced && text_end == source->length &&
                      (candidate->is_bare || ff_is_digit(text.data[text.length - 1]));
    ff_offer(finder, text_end, is_cut_off ? FORMFIT_TRUNCATED : FORMFIT_VALID,
             "before its value is closed", end);
    state->line_read =
        ff_skip_indent(&(ff_source){.data = source->data, .length = end}, text_end) == end;
    return FF_FOUND_CANDIDATE;
}

static ff_text without_text_command(ff_text text) {
    size_t brace = ff_text_find(text, FF_TEXT("{"));
    bool is_command = ff_text_starts(text, "\\") && brace != SIZE_MAX &&
                      ff_is_listed((ff_text){text.data + 1, brace - 1}, "text textbf mathrm") &&
                      text.data[text.length - 1] == '}';
    return is_command ? (ff_text){text.data + brace + 1, text.length - brace - 2} : text;
}

ff_finding ff_take_box(ff_finder *finder, ff_source *source, size_t start) {
    ff_find_state *state = &finder->state;
    size_t end = start;
    size_t depth = 1;
    for (int c; end - start < LONGEST_BOX && (c = ff_peek(source, end)) != FF_END; end++) {
        depth += c == '{';
        if (c == '}' && --depth == 0) {
            break;
        }
    }
    if (source->starved) {
        return FF_FOUND_NOTHING;
    }
    ff_candidate *candidate = &finder->candidate;
    *candidate = (ff_candidate){.start = start,
                                .lead = state->lead,
                                .framing = "boxed",
                                .framing_offset = state->at,
                                .opener = '"',
                                .is_fenced = true};
    if (depth > 0) {
        return ff_offer(finder, end, FORMFIT_TRUNCATED, "before its box is closed", end);
    }
    ff_text text = without_text_command(ff_text_trimmed(ff_slice(source, start, end)));
    bool is_held = hold(finder, source, ff_text_trimmed(text));
    return ff_offer(finder, end + 1, is_held ? FORMFIT_VALID : FORMFIT_MALFORMED,
                    "this is not a JSON value", start);
}
