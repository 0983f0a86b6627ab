/* Writes a value with the faults that models make. */
#ifndef TESTS_EXTRACT_DAMAGE_H
#define TESTS_EXTRACT_DAMAGE_H

#include "support/support.h"

/* With random faults of syntax, amid random prose, fences and reasoning. */
void write_messy_reply(ff_buffer *out, const ff_value *value, uint64_t *seed);

/* As strict JSON, with `target`, a value or a key in it, in a shape that a fit undoes. */
void write_misfit(ff_buffer *out, const ff_value *value, const ff_value *target, uint64_t *seed);

#endif
