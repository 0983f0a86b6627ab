/* A result as a JSON record. */
#ifndef FF_JSON_RECORD_H
#define FF_JSON_RECORD_H

#include "base/buffer.h"

/* Appends a record's members for repairs, notes and errors, each after a comma. */
void ff_write_findings(ff_buffer *out, const formfit_result *result);

#endif
