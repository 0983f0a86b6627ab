/* The valid value that a model's raw reply means, from the whole text or as it streams in. */
#ifndef FORMFIT_EXTRACT_H
#define FORMFIT_EXTRACT_H

#include <formfit/validate.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Finds the value in `text`, mends its syntax and fits it to the schema, where exactly one reading
 * is reasonable and nothing is lost. On FORMFIT_VALID the result holds the value and its repairs.
 * Otherwise the status is FORMFIT_INVALID, FORMFIT_MALFORMED, FORMFIT_TRUNCATED, FORMFIT_NO_JSON,
 * FORMFIT_AMBIGUOUS, FORMFIT_UNDECIDED or FORMFIT_NO_MEMORY, and the result holds the errors of the
 * best candidate. */
FORMFIT_API formfit_status formfit_extract(formfit_context *context, const formfit_schema *schema,
                                           const char *text, size_t length);

/* One reply on its way in. One thread uses it at a time, but each call may come from another thread
 * and with another context. */
typedef struct formfit_stream formfit_stream;

/* Called from within formfit_stream_feed() and formfit_stream_finish(). Either may be NULL. Neither
 * may pass the stream or the context to a call that returns a formfit_status. */
typedef struct formfit_stream_listener {
    /* A value of the candidate under way is complete: mended, but not yet fitted or judged. The
     * texts last until the function returns. A value more than 4 levels down, or with a location
     * of more than 128 bytes, is passed over once such values come to 16 times the reply. */
    void (*completed)(void *user, formfit_text instance_location, formfit_text json);
    /* The candidate under way can no longer become valid, as the first `offset` bytes show. The
     * context's result holds the errors. */
    void (*doomed)(void *user, size_t offset);
    void *user;
    FORMFIT_ROOM(4);
} formfit_stream_listener;

/* The stream takes its allocator and limits from `context`, and may outlive it. `schema` must
 * outlive the stream. `listener` may be NULL, and is copied. Returns NULL when memory runs out. */
FORMFIT_API formfit_stream *formfit_stream_new(formfit_context *context,
                                               const formfit_schema *schema,
                                               const formfit_stream_listener *listener);
FORMFIT_API void formfit_stream_free(formfit_stream *stream);

/* Takes the next chunk, which may end anywhere, even inside a character. Returns FORMFIT_VALID, or
 * FORMFIT_INVALID with the errors while the candidate under way is doomed: you may feed on, since a
 * later candidate can still be valid. FORMFIT_UNDECIDED (the reply is too large) and
 * FORMFIT_NO_MEMORY are final. */
FORMFIT_API formfit_status formfit_stream_feed(formfit_context *context, formfit_stream *stream,
                                               const char *chunk, size_t length);

/* Whether the latest candidate can no longer become valid. The next candidate resets it. */
FORMFIT_API bool formfit_stream_doomed(const formfit_stream *stream);

/* The latest candidate so far, as JSON with its open strings and containers closed. It is for
 * display: nothing in it has been judged. Absent before the first candidate, and when memory runs
 * out. The text lasts until the next call that takes the stream. */
FORMFIT_API formfit_text formfit_stream_partial(formfit_stream *stream);

/* How many bytes at the start of the latest formfit_stream_partial() are as they were in the one
 * before, so that a caller need read only the rest. It may understate, and is 0 for a new
 * candidate. */
FORMFIT_API size_t formfit_stream_partial_kept(const formfit_stream *stream);

/* Ends the reply. The status and the result are those of formfit_extract() for the whole text. */
FORMFIT_API formfit_status formfit_stream_finish(formfit_context *context, formfit_stream *stream);

#ifdef __cplusplus
}
#endif

#endif
