/* Exact arithmetic on JSON numbers, straight from their digits. */
#ifndef FF_JSON_NUMBER_H
#define FF_JSON_NUMBER_H

#include "base/memory.h"
#include "json/value.h"

/* The value of an FF_INTEGER. */
FF_INLINE int64_t ff_small_integer(const ff_value *value) {
    bool negative = value->text[0] == '-';
    int64_t magnitude = 0;
    for (uint32_t i = negative; i < value->length; i++) {
        magnitude = magnitude * 10 + (value->text[i] - '0');
    }
    return negative ? -magnitude : magnitude;
}

/* The length of the JSON number that `text` starts with, or 0. */
size_t ff_number_length(ff_text text);

/* The rest take the text of well-formed numbers. */
ff_kind ff_number_kind(ff_text number);

/* Below, at or above 0, as `a` is below, at or above `b`. */
int ff_number_compare(ff_text a, ff_text b);

/* False unless the number is whole and in range. */
bool ff_number_to_int64(ff_text number, int64_t *out);
bool ff_number_to_uint64(ff_text number, uint64_t *out);

#define FF_BEYOND_SMALL_INTEGERS INT64_C(1000000000000000000)

/* Without its fraction, and no further from 0 than FF_BEYOND_SMALL_INTEGERS. */
int64_t ff_number_truncate(ff_text number);

/* Equal for equal numbers, however they are spelt. */
uint64_t ff_number_hash(ff_text number);

typedef enum ff_division {
    FF_NOT_MULTIPLE,
    FF_MULTIPLE,
    FF_DIVISION_TOO_COSTLY,
    FF_DIVISION_NO_MEMORY
} ff_division;

/* `divisor` is above 0. The work is taken from `*steps`. */
ff_division ff_number_divides(ff_text divisor, ff_text number, const formfit_allocator *allocator,
                              int64_t *steps);

#endif
