/* The markers that models put around their reasoning. Every function here works on a stream: if it
 * starves the source, its answer means nothing and it must be asked again with more text. */
#ifndef FF_EXTRACT_REASONING_H
#define FF_EXTRACT_REASONING_H

#include "extract/mend/source.h"

typedef struct ff_reasoning_marker {
    size_t length;  /* 0 if there is none */
    unsigned style; /* Never 0. Reasoning ends at a closer of its opener's style. */
    bool closes;
} ff_reasoning_marker;

/* False for a byte that no marker starts with. */
FF_INLINE bool ff_could_start_reasoning_marker(int c) {
    return c == '<' || c == '[' || c == 0xE2 || c == 't';
}

/* The marker at `at`, which is outside reasoning. A closer there means that the prompt held the
 * opener, so all the text before it was reasoning. */
ff_reasoning_marker ff_reasoning_marker_at(ff_source *source, size_t at);

/* Inside reasoning of `style`, moves `*at` to its closer and returns the closer's length. Returns 0
 * if the text runs out first: all before `*at` is then reasoning, and a later call goes on there.
 */
size_t ff_find_reasoning_end(ff_source *source, unsigned style, size_t *at);

/* Whether a fence with this name holds reasoning. */
bool ff_names_reasoning(ff_text name);

#endif
