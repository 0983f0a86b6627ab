/* The evaluator's state, for its own files and for each instance of its template. */
#ifndef FF_VALIDATE_EVALUATOR_H
#define FF_VALIDATE_EVALUATOR_H

#include "validate/evaluate.h"
#include "validate/memo.h"

/* A step is about 5 ns of work. */
enum {
    FF_BASE_STEPS = 1 << 24,
    /* With the second pass and the search for errors, this comes to about 1 µs. */
    FF_STEPS_PER_BYTE = 64,
    /* Work beyond this is suspicious, and results are remembered from then on. */
    FF_CAREFREE_STEPS = 1 << 13,
    FF_CAREFREE_STEPS_PER_BYTE = 8,
    FF_BYTES_PER_STEP = 64
};

/* The resources with dynamic anchors that have been entered. Equal scopes have one address. */
struct ff_scope {
    const ff_resource *resource;
    const ff_scope *outer;
    uint32_t depth;
    uint32_t serial;
};

struct ff_evaluator {
    int64_t steps;      /* Those left */
    int64_t checkpoint; /* Below this, each subschema goes through ff_take_care(). */
    int64_t floor;      /* The steps that the subschema under way may not touch */
    const ff_scope *scope;
    const formfit_schema *schema;
    size_t instance_bytes;
    uint32_t nested_steps; /* The depth of steps that are applied by plain recursion */
    bool produces;         /* The purpose is FF_TO_PRODUCE, so `format` is asserted. */
    /* Whether the rest of this group has left its first state. Most calls never touch it. */
    bool is_careful;
    bool is_remembering;
    bool is_rationing;
    bool may_try_again;
    bool has_stopped; /* The time or the memory has run out. */
    ff_obstacle obstacle;
    int64_t remember_below;
    int64_t next_clock;
    int64_t runaway_steps; /* What is left for single checks that never finish */

    formfit_context *context;
    void *instance_data; /* For the accessors of an instance of the template */
    ff_buffer frames;
    /* A stack of sets, each a word that is nonzero if the set is unsure, and then a bit for each
     * member or item. Sets go by their place, since the stack moves; place 0 is none. */
    uint64_t *marks;
    size_t mark_count;
    size_t mark_capacity;
    ff_buffer table; /* For one keyword that applies no subschema */
    ff_arena arena;  /* Scopes and remembered marks */
    ff_map scopes;
    ff_memo memo;
    ff_matcher matcher;
};

/* Makes the context's evaluator, or returns a careful one to its first state. */
ff_evaluator *ff_evaluator_prepare(formfit_context *context);

/* Moves from the steps that need no care to the whole budget. */
void ff_become_careful(ff_evaluator *evaluator);

FF_INLINE int64_t ff_carefree_steps(size_t instance_bytes) {
    return FF_CAREFREE_STEPS + FF_CAREFREE_STEPS_PER_BYTE * (int64_t)instance_bytes;
}

FF_INLINE void ff_evaluator_aim(ff_evaluator *evaluator, const formfit_schema *schema,
                                size_t instance_bytes, ff_purpose purpose) {
    evaluator->steps = ff_carefree_steps(instance_bytes);
    evaluator->schema = schema;
    evaluator->instance_bytes = instance_bytes;
    evaluator->produces = purpose == FF_TO_PRODUCE && schema->formats != FORMFIT_FORMATS_ANNOTATE;
}

/* ff_evaluator_start(), with its usual case inlined. */
FF_INLINE ff_evaluator *ff_evaluator_open(formfit_context *context, const formfit_schema *schema,
                                          size_t instance_bytes, ff_purpose purpose) {
    ff_evaluator *evaluator = context->scratch[FF_SCRATCH_EVALUATOR];
    if (FF_UNLIKELY(!evaluator || evaluator->is_careful || context->deadline > 0)) {
        return ff_evaluator_start(context, schema, instance_bytes, purpose);
    }
    ff_evaluator_aim(evaluator, schema, instance_bytes, purpose);
    return evaluator;
}

/* The two halves of ff_evaluate() at the root, for callers to whom a stack frame matters. The
 * second is only for a value that the first left undecided. */
ff_verdict ff_evaluate_root(ff_evaluator *evaluator, const ff_value *value);
ff_verdict ff_evaluate_root_again(ff_evaluator *evaluator, const ff_value *value);

/* Watches the budget and the clock. False if the subschema at hand must stay undecided. */
bool ff_take_care(ff_evaluator *evaluator);

/* Whether no subschema may start. Many frames can be waiting by then, each with many branches or
 * members to go, so none of them may go on to its end. */
FF_INLINE bool ff_is_spent(const ff_evaluator *evaluator) {
    return (evaluator->steps < evaluator->floor && evaluator->is_careful) || evaluator->has_stopped;
}

/* Records why a check cannot finish, and returns FF_UNDECIDED. */
ff_verdict ff_give_up(ff_evaluator *evaluator, ff_obstacle obstacle);

/* After an undecided verdict: true, once, if a runaway subschema may have starved one that would
 * settle it. The caller then asks again, and each subschema gets half of what is left. */
bool ff_start_rationing(ff_evaluator *evaluator);

/* Whether a stack of the evaluator's may grow to `bytes`. If not, the obstacle is recorded. */
bool ff_may_hold(ff_evaluator *evaluator, size_t bytes);

/* Pushes an empty set of `words` words, and returns its place, or 0. */
size_t ff_push_marks(ff_evaluator *evaluator, size_t words);

FF_INLINE void ff_mark(ff_evaluator *evaluator, size_t set, size_t position) {
    evaluator->marks[set + 1 + position / 64] |= 1ULL << position % 64;
}

FF_INLINE bool ff_is_marked(const ff_evaluator *evaluator, size_t set, size_t position) {
    return evaluator->marks[set + 1 + position / 64] >> position % 64 & 1;
}

/* The evaluator's table, with `bytes` zeroed bytes. NULL when memory runs out. */
void *ff_zeroed_table(ff_evaluator *evaluator, size_t bytes);

/* `dependentRequired`, and the lists under `dependencies`. */
ff_verdict ff_check_dependencies(ff_evaluator *evaluator, const ff_object_rules *rules,
                                 const ff_value *object);

/* Both must pass. */
FF_INLINE ff_verdict ff_both(ff_verdict a, ff_verdict b) {
    return a == FF_FAILS || b == FF_PASSES ? a : b;
}

#endif
