/* The steps of the finder. Each gives FF_FOUND_NOTHING to go on, and changes nothing that matters
 * if it starves the source. */
#ifndef FF_EXTRACT_FIND_STEPS_H
#define FF_EXTRACT_FIND_STEPS_H

#include "extract/find/find.h"

/* Whether only space lies between `offset` and the finder's place. */
FF_INLINE bool ff_is_first_after(const ff_find_state *state, size_t offset) {
    return state->previous <= offset;
}

/* Whether the finder's place is the first in the reply, after reasoning, or in a fence or a tag. */
FF_INLINE bool ff_opens_section(const ff_find_state *state) {
    return ff_is_first_after(state, state->section) ||
           (state->fence.length && ff_is_first_after(state, state->fence.body)) ||
           (state->answer_start && ff_is_first_after(state, state->answer_start));
}

/* Moves on to `end`, over text that is not a candidate. */
FF_INLINE void ff_pass_over(ff_find_state *state, size_t end) {
    state->at = state->previous = end;
}

/* In candidates.c */

/* Describes the candidate that starts at the finder's place. */
void ff_place_candidate(ff_finder *finder, const ff_source *source);
ff_finding ff_take_opener(ff_finder *finder, ff_source *source, int opener);
ff_finding ff_continue_mending(ff_finder *finder, ff_source *source);
ff_finding ff_continue_escaped(ff_finder *finder, ff_source *source);
ff_finding ff_continue_skipping(ff_finder *finder, ff_source *source);

/* Offers the candidate, which ends at `end`. */
ff_finding ff_offer(ff_finder *finder, size_t end, formfit_status status, const char *fault,
                    size_t fault_offset);

/* Offers, as one broken value that ends at `end`, the candidates that the aftermath watches. */
ff_finding ff_offer_pieces(ff_finder *finder, size_t end);

/* In scalars.c: looks for a scalar in the rest of the line. */
ff_finding ff_take_scalar(ff_finder *finder, ff_source *source);

#endif
