/* Memory that a context keeps between calls, so that adapting seldom allocates. */
#ifndef FF_ADAPT_SCRATCH_H
#define FF_ADAPT_SCRATCH_H

#include "adapt/shape.h"
#include "validate/view.h"
#include "json/reader.h"

typedef struct ff_term_list {
    ff_term *items;
    size_t count;
    size_t capacity;
} ff_term_list;

typedef struct ff_adapt_scratch {
    ff_term_list demanded; /* What the next slot must satisfy */
    ff_term_list hinted;   /* What may apply to it, and so declares properties for it */
    ff_term_list path;     /* What applies on the way through the unions at hand */
    ff_views views;
    ff_term_list branches; /* Of the unions that have been spread */
    struct ff_node_mark {
        uint32_t position;  /* Where on `path` it was last put */
        uint32_t expansion; /* The latest in which it was a branch */
        uint32_t seen_in;   /* The latest attempt that met it */
        uint32_t weight;    /* Or 0 until that attempt meets it again */
        uint32_t kept_in;   /* The latest attempt that gave it a place */
    } * marks;              /* By node */
    size_t mark_capacity;
    uint32_t expansions;
    uint32_t attempts;
    ff_buffer text;
    ff_buffer words;
    ff_document restored;
    ff_document pieces[2];
} ff_adapt_scratch;

/* NULL when memory runs out. */
ff_adapt_scratch *ff_adapt_scratch_of(formfit_context *context);

#endif
