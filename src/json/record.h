/* A result as a JSON record, and as lines of feedback. */
#ifndef FF_JSON_RECORD_H
#define FF_JSON_RECORD_H

#include "base/buffer.h"

/* Appends a record's members for repairs, notes and errors, each after a comma. */
void ff_write_findings(ff_buffer *out, const formfit_result *result);

/* One error on each line, as formfit_feedback() gives them. */
void ff_put_feedback(ff_buffer *out, const formfit_error *errors, size_t count, formfit_role role);

#endif
