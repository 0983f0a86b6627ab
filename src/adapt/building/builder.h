/* The state of one attempt to build the shapes. A shape may admit more than its subschemas do,
 * since restoring validates against the original; it admits less only where a note says so.
 *
 * A term is *demanded* if it surely applies to a value, and a *hint* if it applies only under some
 * condition, as `then` does. A hint asserts nothing, but its properties need a place. A union is
 * *spread* into one case for each branch, or else *folded*: its branches become hints, and a
 * sentence in the description says that one must hold. */
#ifndef FF_ADAPT_BUILDING_BUILDER_H
#define FF_ADAPT_BUILDING_BUILDER_H

#include "adapt/scratch.h"

#define FF_NO_BUDGET (-1)

/* How much one attempt may spell out. Each is lowered until the result fits the target. */
typedef struct ff_allowance {
    uint32_t depth;
    uint32_t unrolling;  /* Copies of a recursive part, for a target without recursion */
    size_t width;        /* Properties of one object */
    size_t enum_members; /* Of one enum */
    /* Providers cannot count levels through the references of a recursive schema, so each of its
     * definitions may count from 1 again. */
    bool restarts_depth;
    bool tried_restarting;
    /* A union beside listed properties becomes one object, not a copy of them for each branch. */
    bool folds_beside_properties;
    bool is_reduced; /* The shapes are not those that `spell_out` gives. */
    bool is_brief;   /* A description that was given once is not given again. */
    int64_t budgets[FF_BUDGET_COUNT];
} ff_allowance;

typedef struct ff_builder {
    formfit_context *context;
    ff_adapt_scratch *scratch;
    const formfit_schema *schema;
    const ff_target *target;
    const formfit_adapt_options *options;
    const ff_allowance *allowance;
    ff_arena *arena;
    ff_evaluator *evaluator; /* Started with the views when first needed, for all the attempts */
    ff_map containers;
    ff_map enums;
    int64_t work; /* Steps left. Below 0, the attempt has failed and functions return early. */
    size_t most_memory; /* For the arena. Past it, the attempt fails too. */
    bool has_raw_slots; /* A typed binding wrote the schema. */
    bool hurried;       /* The attempts so far have taken long, so give up more at a time. */
    int64_t left[FF_BUDGET_COUNT]; /* Of each budget, or FF_NO_BUDGET */
    /* Where the builder stands */
    uint32_t depth;
    uint32_t properties_above;
    uint32_t turns;          /* Of a cycle that is being unrolled */
    uint32_t levels_outside; /* Those that `depth` has stopped counting */
    /* What the attempt met, which tells the next one what to lower */
    size_t cuts;
    bool unrolled;
    bool unrolled_union;
    size_t properties;
    size_t copied_properties; /* Those that stand beside a union, for each branch after its first */
    bool cyclic;
    uint32_t tallest; /* Of the root and the definitions that stand alone */
    uint32_t deepest;
    size_t widest;
    size_t longest_enum;
    const ff_node *contradiction; /* The latest required property that can have no value */
    ff_map documents;             /* Those that references led to, beside the root's */
    size_t document_bytes;
    int64_t document_work;
} ff_builder;

/* Returns `allocated`, and ends the attempt if it is false. */
FF_INLINE bool ff_builder_check(ff_builder *b, bool allocated) {
    if (FF_UNLIKELY(!allocated)) {
        b->context->out_of_memory = true;
        b->work = -1;
    }
    return allocated;
}

/* Zeroed, or NULL. */
FF_INLINE void *ff_builder_allocate(ff_builder *b, size_t size) {
    void *block = ff_arena_zeroed(b->arena, size);
    ff_builder_check(b, block != NULL);
    return block;
}

FF_INLINE void ff_push_term(ff_builder *b, ff_term_list *list, const ff_node *node,
                            const ff_scope *scope) {
    if (node && ff_builder_check(b, FF_RESERVE(&b->context->allocator, list->items, list->capacity,
                                               list->count + 1))) {
        list->items[list->count++] = (ff_term){.node = node, .scope = scope};
    }
}

/* For a subschema of `parent`. What lies within a condition is a condition too. */
FF_INLINE void ff_push_below(ff_builder *b, ff_term_list *list, const ff_node *node,
                             const ff_term *parent) {
    size_t before = list->count;
    ff_push_term(b, list, node, parent->scope);
    if (list->count > before) {
        list->items[before].is_condition = parent->is_condition;
    }
}

/* The length of a value's compact JSON, near enough, and the same however it was laid out. */
size_t ff_compact_size(const ff_value *value);

/* Counts a referenced document as part of the original, and adds its share of work. */
void ff_count_document(ff_builder *b, const ff_value *document);

/* The steps and the bytes that an attempt may take on account of one document. */
int64_t ff_work_for(const ff_value *document);
size_t ff_memory_for(const ff_value *document);

/* The steps that it may take to read a subschema's own keywords. */
uint32_t ff_node_weight(const ff_node *node);

/* The first use of a subschema is free. Each later one costs steps in proportion to its size. */
FF_INLINE void ff_charge_for_node(ff_builder *b, const ff_node *node) {
    struct ff_node_mark *mark = &b->scratch->marks[node->index];
    if (mark->seen_in != b->scratch->attempts) {
        mark->seen_in = b->scratch->attempts;
        mark->weight = 0;
        return;
    }
    mark->weight = mark->weight ? mark->weight : ff_node_weight(node);
    b->work -= mark->weight;
}

/* Each gives NULL when the evaluator cannot be started for lack of memory. */
ff_evaluator *ff_builder_evaluator(ff_builder *b);
const ff_view *ff_builder_view(ff_builder *b, const ff_node *node, const ff_scope *scope);

/* False, with nothing taken, if there is not so much left. */
bool ff_spend(ff_builder *b, ff_budget budget, int64_t amount);

#endif
