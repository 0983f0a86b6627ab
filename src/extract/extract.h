/* Extraction, for the layers that build on it. */
#ifndef FF_EXTRACT_EXTRACT_H
#define FF_EXTRACT_EXTRACT_H

#include <formfit/extract.h>

#include "extract/fit.h"

/* Has the last word on a candidate that passes the schema. To accept it, append the JSON that
 * stands for it to `out` and return FORMFIT_VALID; repairs added follow the candidate's own. To
 * reject it, add errors and return their status. It may restart the evaluator and use the context's
 * document, and may be called more than once for a candidate. What it adds for one that is not
 * chosen is taken back. Two candidates are the same answer if what it writes for them is equal. */
typedef formfit_status ff_judge(void *user, const ff_document *document, ff_buffer *out);

typedef struct ff_extraction {
    const formfit_schema *schema;
    unsigned fits;   /* Such as FF_FITS_STANDARD | FF_FIT_OMITTED_NULL */
    ff_judge *judge; /* Or NULL */
    void *user;
    const struct ff_mender *mended; /* One that has read this reply as a stream, or NULL */
    /* If not 0, a number that the caller has never given to another schema. What one reply has
     * shown of the schema is then kept for the next. An address would not do, since those are
     * reused. */
    uint64_t schema_serial;
    /* The result's value may then lie in the reply or in the scratch, and have no NUL after it. */
    bool borrows_value;
    bool is_from_call; /* The text is the arguments of a call in the reply. */
} ff_extraction;

/* As formfit_extract(), within a call that has begun: it sets the result's value. */
formfit_status ff_extract(formfit_context *context, const ff_extraction *extraction, ff_text reply);

/* Sets the result's value to `json`, which is in the reply or the scratch, and which `tape` holds
 * unless that is NULL. */
void ff_give_value(formfit_context *context, const ff_extraction *extraction, ff_text json,
                   const ff_value *tape);

/* FORMFIT_UNDECIDED, with its error, if a reply of `length` bytes is past `limit`. */
formfit_status ff_check_reply_size(formfit_context *context, size_t length, size_t limit);

/* As formfit_stream_new(), for a reply that will go to ff_extract() with these `fits`. */
formfit_stream *ff_stream_new(formfit_context *context, const formfit_schema *schema, unsigned fits,
                              const formfit_stream_listener *listener);

/* As formfit_stream_feed(), within a call that has begun. */
formfit_status ff_stream_feed(formfit_context *context, formfit_stream *stream, ff_text chunk);

/* All that has been fed. */
ff_text ff_stream_text(const formfit_stream *stream);

#endif
