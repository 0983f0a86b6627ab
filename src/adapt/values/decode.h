/* What a reply in the adapted shape means in the original one. */
#ifndef FF_ADAPT_VALUES_DECODE_H
#define FF_ADAPT_VALUES_DECODE_H

#include "adapt/values/walk.h"

/* Where a value of the decoded text came from. */
typedef struct ff_origin {
    size_t offset;
    const ff_value *value;
    bool is_text; /* It was JSON text in a string. */
} ff_origin;

typedef struct ff_origins {
    ff_origin *items; /* In order of offset. The caller releases them. */
    size_t count;
    size_t capacity;
} ff_origins;

/* Appends what the walk's root means. That root has passed one of the adapter's reply editions,
 * unless it is partial: then what has no meaning yet, such as a pair without its value, is left
 * out. With `repairs`, it also takes what has just one reading, and says so. `origins` may be NULL.
 */
formfit_status ff_decode(ff_walk *walk, bool repairs, ff_origins *origins);

#endif
