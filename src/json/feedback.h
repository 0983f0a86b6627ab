/* A result's errors as lines of text, for a person or a model. */
#ifndef FF_JSON_FEEDBACK_H
#define FF_JSON_FEEDBACK_H

#include "base/buffer.h"

/* One error on each line, as formfit_feedback() gives them. */
void ff_put_feedback(ff_buffer *out, const formfit_error *errors, size_t count, formfit_role role);

#endif
