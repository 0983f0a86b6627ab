/* What extraction keeps in the context between calls. */
#ifndef FF_EXTRACT_SCRATCH_H
#define FF_EXTRACT_SCRATCH_H

#include "extract/choose/sentences.h"
#include "extract/find/find.h"
#include "extract/fit/fitter.h"

typedef struct ff_extract_scratch {
    ff_fitter fitter;
    ff_finder finder;
    ff_document document;
    ff_document other_document;
    ff_buffer text;
    ff_buffer attempt;           /* The value of the latest candidate, */
    ff_buffer answer;            /* and of the one that passed, */
    ff_document answer_document; /* which this holds too, unless a judge wrote it */
    ff_buffer failure;           /* The JSON of the candidate whose errors would be reported */
    size_t judged;               /* The candidates of this reply that went to the judge */
    formfit_context *spare;      /* That a finished stream has left for the next one, or NULL */
    ff_cue_index cues;
} ff_extract_scratch;

FF_INLINE void ff_swap_buffers(ff_buffer *a, ff_buffer *b) {
    ff_buffer held = *a;
    *a = *b;
    *b = held;
}

/* NULL when memory runs out. */
ff_extract_scratch *ff_extract_scratch_of(formfit_context *context);

/* The kinds that an answer can have: those that the schema speaks of, if it allows any. */
ff_kinds ff_wanted_kinds(ff_fitter *fitter);

#endif
