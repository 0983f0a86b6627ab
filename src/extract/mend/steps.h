/* The steps of the mender. Each gives FF_MEND_GOING unless the value has ended one way or another,
 * and changes nothing if it starves the source. */
#ifndef FF_EXTRACT_MEND_STEPS_H
#define FF_EXTRACT_MEND_STEPS_H

#include "extract/mend/mend.h"

#define FF_AT_ELLIPSIS "where an ellipsis stands for data"

FF_INLINE ff_mend_frame *ff_top_frame(const ff_mender *mender) {
    return &mender->frames[mender->state.depth - 1];
}

FF_INLINE ff_mend_end ff_mend_fault(ff_mender *mender, ff_mend_end end, size_t at,
                                    const char *fault) {
    mender->state.at = at;
    mender->state.fault = fault;
    return end;
}

void ff_note_gap(ff_mender *mender, size_t at, formfit_status status, const char *fault);

/* Whether there is an observer to call. If so, readies the JSON for it. */
FF_INLINE bool ff_is_observed(ff_mender *mender) {
    if (!mender->observer || !ff_buffer_reserve(&mender->json, FF_PADDING) || mender->json.failed) {
        return false;
    }
    memset(mender->json.data + mender->json.length, 0, FF_PADDING);
    return true;
}

/* The JSON from `json_start` is a whole value. */
FF_INLINE void ff_complete_value(ff_mender *mender, size_t json_start) {
    ff_mend_state *state = &mender->state;
    state->expects = state->depth == 0                       ? FF_EXPECT_NOTHING
                     : state->depth == 1 && state->has_lines ? FF_EXPECT_LINE
                                                             : FF_EXPECT_ENTRY;
    if (state->depth > 0 && ff_is_observed(mender)) {
        mender->observer->completed(mender->observer->user, mender, json_start);
    }
}

/* Another entry of the last frame begins: writes the comma before it. */
FF_INLINE void ff_count_entry(ff_mender *mender, ff_mend_frame *frame) {
    ff_mend_state *state = &mender->state;
    if (frame->count++ > 0) {
        state->has_resumed |= mender->json.data[mender->json.length - 1] == '}';
        ff_put_char(&mender->json, ',');
    }
    state->went_on |= state->closed_early != 0;
    state->comma = state->extra_comma = 0;
}

/* In brackets.c */
ff_mend_end ff_open_container(ff_mender *mender, ff_source *source, int opener);
ff_mend_end ff_take_closer(ff_mender *mender, ff_source *source, int closer);
ff_mend_end ff_finish_root(ff_mender *mender, ff_source *source);

/* Closes the last frame, whose closing bracket the reply left out. */
void ff_supply_closer(ff_mender *mender);

/* In comments.c: notes a gap if the comment from the mender's place to `end` casts doubt on the
 * data around it. */
void ff_check_comment(ff_mender *mender, ff_source *source, size_t end);

/* In lines.c */

/* If another object follows the whole one on the next line, makes them the items of a list. */
bool ff_begin_lines(ff_mender *mender, ff_source *source);
ff_mend_end ff_take_line(ff_mender *mender, ff_source *source);

/* In scalars.c */
ff_mend_end ff_begin_string(ff_mender *mender, ff_source *source, size_t at, bool is_key);
ff_mend_end ff_continue_string(ff_mender *mender, ff_source *source);
ff_mend_end ff_take_word(ff_mender *mender, ff_source *source);

#endif
