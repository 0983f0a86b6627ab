/* Values that can pass a schema, and yet only stand in for an answer. */
#ifndef FF_EXTRACT_CHOOSE_STAND_INS_H
#define FF_EXTRACT_CHOOSE_STAND_INS_H

#include "extract/fit/fitter.h"

typedef struct ff_stand_in {
    formfit_status status; /* FORMFIT_MALFORMED for placeholders */
    const char *fault;     /* NULL for real data */
} ff_stand_in;

/* `spelling` is the value as the reply has it. */
ff_stand_in ff_find_stand_in(ff_fitter *fitter, const ff_value *value, ff_text spelling,
                             bool opens_reply);

#endif
