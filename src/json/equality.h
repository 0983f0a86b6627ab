/* Equality as JSON Schema has it: numbers by value, and objects in any order. */
#ifndef FF_JSON_EQUALITY_H
#define FF_JSON_EQUALITY_H

#include "base/memory.h"
#include "json/value.h"

typedef enum ff_sameness {
    FF_DIFFERENT,
    FF_SAME,
    FF_SAMENESS_NO_MEMORY /* Large objects in different orders are sorted to be compared. */
} ff_sameness;

ff_sameness ff_compare(const ff_value *a, const ff_value *b, const formfit_allocator *allocator);

/* Equal for equal values. */
uint64_t ff_value_hash(const ff_value *value);

/* Finds two keys of `object` with the same name, and sets `*later` to the second. */
ff_sameness ff_find_repeated_key(const ff_value *object, const formfit_allocator *allocator,
                                 const ff_value **later);

#endif
