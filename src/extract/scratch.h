/* What extraction keeps in the context between calls. */
#ifndef FF_EXTRACT_SCRATCH_H
#define FF_EXTRACT_SCRATCH_H

#include "extract/find/find.h"
#include "extract/fit/fitter.h"

typedef struct ff_extract_scratch {
    ff_fitter fitter;
    ff_finder finder;
    ff_document document;
    ff_document other_document;
    ff_buffer text;
    ff_buffer attempt; /* The value of the latest candidate, */
    ff_buffer best;    /* and of the best so far */
    ff_buffer failure; /* The JSON of the candidate whose errors would be reported */
} ff_extract_scratch;

/* NULL when memory runs out. */
ff_extract_scratch *ff_extract_scratch_of(formfit_context *context);

/* The kinds that an answer can have: those that the schema speaks of, if it allows any. */
ff_kinds ff_wanted_kinds(ff_fitter *fitter);

#endif
