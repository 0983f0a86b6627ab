/* One schema as one target takes it: its shapes, and the text that is sent. */
#ifndef FF_ADAPT_ADAPTER_H
#define FF_ADAPT_ADAPTER_H

#include <stdatomic.h>

#include "adapt/adapt.h"
#include "adapt/shape.h"

/* The schemas that the shapes can be written as. */
typedef enum ff_edition {
    /* For judging replies: standard JSON Schema with no descriptions, in which a property that is
     * required only for the target's sake is optional. */
    FF_REPLY_SCHEMA,
    FF_REPLY_STRUCTURE, /* The same without bounds, patterns and formats */
    FF_ADAPTED_SCHEMA
} ff_edition;

struct formfit_adapter {
    const formfit_schema *schema; /* It has the last word on a value. */
    const formfit_schema *shown;  /* The shapes are this one's. Most often it is `schema`. */
    const ff_target *target;
    ff_slot root;
    ff_shape *shapes; /* Each that has parts */
    ff_terms dropped_branches;
    ff_text text;
    bool reshapes;
    bool is_reduced; /* To keep it small, its shapes are not those that `spell_out` gives. */
    bool as_tool;
    bool has_absent_nulls; /* Somewhere null means "left out", and would not otherwise. */
    bool is_over_budget;   /* The budgets changed it. */
    uint32_t optionals;    /* What it takes from a request's budgets */
    uint32_t unions;
    _Atomic(formfit_schema *) compiled[FF_ADAPTED_SCHEMA]; /* Each on first use */
    formfit_allocator allocator;
    ff_arena arena;
};

/* Steps of work beyond what a schema's size pays for. The schemas of one tool list draw on one such
 * store, so that a list of many small, hard schemas takes no longer than one large one. */
#define FF_SPARE_WORK ((int64_t)8000000)

/* As formfit_adapt(), for any row and within a call that has begun. It takes what it needs from
 * `*spare_work`, and without that spells out less. */
formfit_status ff_adapt_to(formfit_context *context, formfit_adapter **adapter,
                           const formfit_schema *schema, const ff_target *target,
                           const formfit_adapt_options *options, int64_t *spare_work);

/* NULL, with an error, if the options name no target. */
const ff_target *ff_target_in(formfit_context *context, const formfit_adapt_options *options);

formfit_status ff_compiled_edition(formfit_context *context, const formfit_adapter *adapter,
                                   ff_edition edition, const formfit_schema **schema);

#endif
