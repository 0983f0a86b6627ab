/* Values that can pass a schema, and yet only stand in for an answer. */
#ifndef FF_EXTRACT_CHOOSE_STAND_INS_H
#define FF_EXTRACT_CHOOSE_STAND_INS_H

#include "extract/fit/fitter.h"

typedef enum ff_stand_in {
    FF_REAL_DATA,
    FF_PLACEHOLDER,   /* {"name": "<full name>"} */
    FF_ELIDED_ITEMS,  /* ["a", "...", "z"] */
    FF_SPLIT_NUMBERS, /* [1,5, 2,25] */
    FF_UNRELATED      /* {"error": "..."}, which an open object lets pass */
} ff_stand_in;

ff_stand_in ff_find_stand_in(ff_fitter *fitter, const ff_value *value, ff_text spelling,
                             bool opens_reply);

#endif
