/* The part of the evaluator's template that spares most values the tracking for `unevaluated*`.
 * Some subschemas must pass if their node is to pass. Where those declare every member or item,
 * none is left unevaluated, whatever the other subschemas do. */
#ifndef FF_VALIDATE_DECLARED_TEMPLATE_H
#define FF_VALIDATE_DECLARED_TEMPLATE_H

#include "validate/children.h"
#include "validate/marks_template.h"
#include "validate/steps_template.h"

enum {
    MOST_DEMANDED = 12,
    /* For the stack, judging an `if` from here counts as so many nested steps. */
    STEPS_FOR_A_TEST = 4
};

/* Some of the nodes that must pass, the node itself first. */
typedef struct demanded {
    const ff_node *nodes[MOST_DEMANDED];
    size_t count;
    size_t opened; /* The steps of so many have been read. */
} demanded;

FF_INLINE void demand(demanded *all, const ff_node *node) {
    if (node && all->count < MOST_DEMANDED) {
        all->nodes[all->count++] = node->shortcut;
    }
}

/* An `if` is judged here, and again with its step. */
FF_INLINE void demand_outcome(ff_evaluator *evaluator, demanded *all, const ff_step *step,
                              const ff_value *value) {
    const ff_node *test = step->branches[0];
    evaluator->nested_steps += STEPS_FOR_A_TEST;
    ff_verdict verdict = judge(evaluator, test, value);
    evaluator->nested_steps -= STEPS_FOR_A_TEST;
    if (verdict != FF_UNDECIDED) {
        demand(all, verdict == FF_PASSES ? test : NULL);
        demand(all, step->branches[verdict == FF_PASSES ? 1 : 2]);
    }
}

FF_NOINLINE static void open_next(ff_evaluator *evaluator, demanded *all, const ff_value *value) {
    const ff_node *node = all->nodes[all->opened++];
    evaluator->steps--;
    /* The branches of such a node would have to be judged in its scope. */
    for (const ff_step *step = node->enters_scope ? NULL : node->steps; step; step = step->next) {
        if (ff_demands_all(step)) {
            for (uint32_t i = 0; i < FF_MIN(step->count, MOST_DEMANDED); i++) {
                demand(all, step->branches[i]);
            }
        } else if (ff_is_union(step)) {
            ff_branches left = branches_left(evaluator, step, value);
            demand(all, left.count == 1 ? left.first[0] : NULL);
        } else if (step->operation == FF_IF) {
            demand_outcome(evaluator, all, step, value);
        }
    }
}

/* `key` is NULL for an item. */
FF_INLINE bool declares(ff_evaluator *evaluator, const ff_node *node, const ff_value *key,
                        size_t position) {
    evaluator->steps--;
    if (!key) {
        return ff_item_schema(node, position) != NULL;
    }
    const ff_object_rules *rules = node->object;
    return rules && (rules->additional || evaluates_key(evaluator, rules, key) == FF_PASSES);
}

/* It looks at a node's steps only once a child is not declared without them. */
FF_NOINLINE static bool declares_all(ff_evaluator *evaluator, const ff_node *node,
                                     const ff_value *container) {
    demanded all;
    all.nodes[0] = node;
    all.count = 1;
    all.opened = 0;
    size_t has_keys = ff_kind_of(container) == FF_OBJECT;
    size_t position = 0;
    for (const ff_value *child = container + 1; child < ff_after(container);
         child = ff_after(child + has_keys), position++) {
        for (size_t i = 0; !declares(evaluator, all.nodes[i], has_keys ? child : NULL, position);) {
            for (i++; i == all.count && all.opened < all.count;) {
                open_next(evaluator, &all, container);
            }
            if (i == all.count || evaluator->steps < evaluator->checkpoint) {
                return false;
            }
        }
    }
    return true;
}

static ff_verdict check_declared(ff_evaluator *evaluator, const void *operand,
                                 const ff_value *value) {
    return evaluator->nested_steps < MOST_NESTED_STEPS && declares_all(evaluator, operand, value)
               ? check_steps(evaluator, operand, value)
               : check_with_care(evaluator, operand, value);
}

#endif
