/* What the tests of extraction share. */
#ifndef TESTS_EXTRACT_REPLIES_H
#define TESTS_EXTRACT_REPLIES_H

#include "support/support.h"

/* Whether two JSON texts are equal values. */
bool same_json(ff_text a, ff_text b);

/* What a stream made known. The caller frees the buffers. */
typedef struct streamed {
    formfit_status status;
    ff_buffer events; /* A line for each call of the listener */
    ff_buffer record;
    size_t first_doom; /* Its offset, or SIZE_MAX */
    size_t doom_count;
} streamed;

/* Feeds `reply` in chunks of at most `most` bytes, of random sizes if there is a seed. With
 * `peeks`, each partial value must be JSON. */
streamed stream_reply(formfit_context *context, const formfit_schema *schema, ff_text reply,
                      size_t most, uint64_t *seed, bool peeks);
void streamed_free(streamed *result);

/* Fails unless the reply gives the same events and result however it is divided. */
void assert_streams_alike(formfit_context *context, const formfit_schema *schema, ff_text reply,
                          uint64_t *seed);

#endif
