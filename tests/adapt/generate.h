/* Seeded schemas, and values that are likely to pass a schema. */
#ifndef TESTS_ADAPT_GENERATE_H
#define TESTS_ADAPT_GENERATE_H

#include "support/support.h"

/* Over a few names and values, so that its alternatives overlap and collide with the adapter's own
 * names. If `explicit`, it leaves no type and no extra property to be inferred. */
void generate_schema(ff_buffer *out, uint64_t *seed, bool explicit);

/* Follows one branch of each union, and local references. */
void generate_value(ff_buffer *out, uint64_t *seed, const ff_value *root);

#endif
