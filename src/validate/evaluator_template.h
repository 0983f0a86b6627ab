/* The evaluator, written once for a tape that is whole and for one that is filled in on demand.
 * Include it after tape_instance.h, and call judge_instance().
 *
 * References and branches can nest very deeply on one value, so a node that waits for a branch does
 * so on a stack of the evaluator's own. */
#ifndef FF_VALIDATE_EVALUATOR_TEMPLATE_H
#define FF_VALIDATE_EVALUATOR_TEMPLATE_H

#include "validate/care_template.h"

/* Checks the node's own keywords. False if that leaves it no step to start. */
FF_INLINE bool enter(ff_evaluator *evaluator, progress *p, const ff_node *node,
                     const ff_value *value) {
    ff_kind kind = ff_kind_of(value);
    p->verdict =
        node->checked >> kind & 1 ? follow(evaluator, ff_own_route(node, kind), value) : FF_PASSES;
    p->step = node->steps;
    return p->verdict != FF_FAILS;
}

/* Applies the step until a branch has steps of its own, and returns that; or NULL at its end. */
FF_INLINE const ff_node *apply_branches(ff_evaluator *evaluator, progress *p,
                                        const ff_value *value) {
    for (;; follow_condition(p)) {
        while (goes_on(p)) {
            const ff_node *branch = take_branch(p);
            ff_route route = route_of(branch, ff_kind_of(value));
            evaluator->steps--;
            if (route.method <= FF_REJECT) {
                add_to_tally(p, route.method == FF_ACCEPT ? FF_PASSES : FF_FAILS);
            } else if (FF_UNLIKELY(evaluator->steps < evaluator->checkpoint)) {
                add_to_tally(p, check_with_care(evaluator, branch, value));
                if (goes_on(p) && ff_is_spent(evaluator)) {
                    abandon_branches(evaluator, p);
                }
            } else if (route.method != FF_IN_FRAMES) {
                add_to_tally(p, follow(evaluator, route, value));
            } else {
                return route.operand;
            }
        }
        if (p->combination != CONDITION) {
            return NULL;
        }
    }
}

/* Whether the branch just taken may run: the node waits for it, unless it has no more to do. */
FF_INLINE bool make_way(ff_evaluator *evaluator, progress *p) {
    if (is_last_word(p)) {
        return true;
    }
    progress *place = push_frame(evaluator, sizeof *p);
    if (FF_LIKELY(place != NULL)) {
        *place = *p;
    } else {
        add_to_tally(p, FF_UNDECIDED);
    }
    return place != NULL;
}

static ff_verdict check_in_frames(ff_evaluator *evaluator, const void *operand,
                                  const ff_value *value) {
    const size_t base = evaluator->frames.length;
    progress p;
    for (bool has_step = enter(evaluator, &p, operand, value);;) {
        if (has_step) {
            start_step(evaluator, &p, value, false, SOME_FAILED);
        } else if (evaluator->frames.length == base) {
            return p.verdict;
        } else {
            ff_verdict verdict = p.verdict;
            p = *(const progress *)pop_frame(evaluator, sizeof p);
            add_to_tally(&p, verdict);
        }
        const ff_node *branch;
        do {
            branch = apply_branches(evaluator, &p, value);
        } while (branch && !make_way(evaluator, &p));
        has_step = branch ? enter(evaluator, &p, branch, value) : end_step(&p);
    }
}

FF_NOINLINE static ff_verdict judge_again(ff_evaluator *evaluator, const ff_node *node,
                                          const ff_value *value) {
    ff_verdict verdict =
        ff_start_rationing(evaluator) ? judge(evaluator, node, value) : FF_UNDECIDED;
    evaluator->is_rationing = false;
    return verdict;
}

/* `scope` is the one in which `node` is applied. */
FF_INLINE ff_verdict judge_instance(ff_evaluator *evaluator, const ff_node *node,
                                    const ff_value *value, const ff_scope *scope) {
    evaluator->scope = scope;
    ff_verdict verdict = judge(evaluator, node, value);
    return FF_UNLIKELY(verdict == FF_UNDECIDED) ? judge_again(evaluator, node, value) : verdict;
}

#endif
