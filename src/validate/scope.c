/* The dynamic scope, which `$dynamicRef` and `$recursiveRef` read. */
#include "validate/evaluator.h"

enum {
    MOST_SCOPES = 1 << 18,
    STEPS_PER_SCOPE = 16
};

static const ff_scope *intern(ff_evaluator *evaluator, const ff_scope *outer,
                              const ff_resource *resource) {
    ff_scope wanted = {resource, outer, outer ? outer->depth + 1 : 1,
                       (uint32_t)evaluator->scopes.count + 1};
    const size_t key_size = offsetof(ff_scope, depth);
    ff_scope *scope = ff_map_get(&evaluator->scopes, (ff_text){(const char *)&wanted, key_size});
    if (scope) {
        return scope;
    }
    if (wanted.serial > MOST_SCOPES) {
        ff_give_up(evaluator, FF_OBSTACLE_WORK);
        /* No later check may run in the wrong scope. */
        evaluator->has_stopped = true;
        evaluator->checkpoint = INT64_MAX;
        return outer;
    }
    scope = FF_NEW(&evaluator->arena, ff_scope);
    void **slot = NULL;
    if (scope) {
        *scope = wanted;
        slot = ff_map_slot(&evaluator->scopes, (ff_text){(const char *)scope, key_size});
    }
    if (!slot) {
        ff_give_up(evaluator, FF_OBSTACLE_MEMORY);
        return outer;
    }
    return *slot = scope;
}

const ff_scope *ff_scope_enter(ff_evaluator *evaluator, const ff_scope *scope,
                               const ff_node *node) {
    if (!node->enters_scope) {
        return scope;
    }
    for (const ff_scope *at = scope; at; at = at->outer) {
        evaluator->steps--;
        if (at->resource == node->resource) {
            return scope;
        }
    }
    ff_become_careful(evaluator);
    evaluator->steps -= STEPS_PER_SCOPE;
    return intern(evaluator, scope, node->resource);
}

const ff_node *ff_step_target(const ff_step *step, const ff_scope *scope) {
    const ff_node *target = step->branches[0];
    for (; scope && step->operation == FF_DYNAMIC_REF; scope = scope->outer) {
        const ff_node *outer = ff_map_get(&scope->resource->dynamic_targets, step->anchor);
        target = outer ? outer : target;
    }
    return target;
}
