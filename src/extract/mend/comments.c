/* Comments inside a value. Most can be dropped, but some stand for data or change its meaning. */
#include "extract/mend/steps.h"
#include "extract/mend/words.h"

static const char units[] = "mg mcg g kg lb lbs ml mm cm m km c f ms sec seconds minutes hours "
                            "cents usd eur gbp pct percent";

static bool starts_line(const ff_source *source, size_t at) {
    while (at > 0 && ff_is_among(source->data[at - 1], " \t")) {
        at--;
    }
    return at > 0 && source->data[at - 1] == '\n';
}

/* Whether the key of the latest member ends in a unit, as dose_mg does. */
static bool has_unit(const ff_mender *mender) {
    const ff_mend_frame *frame = ff_top_frame(mender);
    size_t end = frame->key_end - 1;
    size_t start = end;
    while (end - start < sizeof "seconds" && ff_is_lower(mender->json.data[start - 1])) {
        start--;
    }
    return mender->json.data[start - 1] == '_' &&
           ff_is_listed((ff_text){mender->json.data + start, end - start}, units);
}

void ff_check_comment(ff_mender *mender, ff_source *source, size_t end) {
    const ff_mend_state *state = &mender->state;
    size_t at = state->at;
    if (state->depth == 0 || state->gap_fault) {
        return;
    }
    bool is_last = ff_is_closer(ff_peek(source, ff_skip_space(source, end)));
    int first = ff_peek(source, ff_skip_indent(source, at + 2));
    if (source->starved) {
        return;
    }
    ff_text comment = ff_slice(source, at, end);
    bool in_list = ff_top_frame(mender)->closer != '}';
    bool is_block = ff_text_starts(comment, "/*");
    bool is_alone = starts_line(source, at) || ff_top_frame(mender)->count == 0;
    /* Where an entry could stand, it may stand for entries in any language. One with a colon or a
     * quote is a note, or an entry that was struck out. */
    bool is_note =
        memchr(comment.data, ':', comment.length) || memchr(comment.data, '"', comment.length);
    bool is_in_place_of_entries =
        is_last && is_alone ? in_list || !is_note
                            : in_list && is_block && !is_note && (is_last || state->comma);
    bool follows_number = ff_is_digit(mender->json.data[mender->json.length - 1]) && !is_alone;
    if (is_in_place_of_entries ||
        ff_marks_omission(comment, in_list || is_alone || is_block || first == '.')) {
        ff_note_gap(mender, at, FORMFIT_TRUNCATED, "where a comment stands for data");
    } else if (follows_number && !state->comma && ff_text_starts(comment, "//") &&
               (ff_is_digit(first) || first == '(')) {
        ff_note_gap(mender, at, FORMFIT_AMBIGUOUS,
                    "this may be a comment or a division; write the number alone");
    } else if (follows_number && !in_list && has_unit(mender)) {
        ff_note_gap(mender, at, FORMFIT_AMBIGUOUS,
                    "this comment may change the unit; write the number alone, in its key's unit");
    }
}
