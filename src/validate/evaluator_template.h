/* The evaluator, written once for a tape that is whole and for one that is filled in on demand.
 * Include it after tape_instance.h, and call judge_instance().
 *
 * Steps are applied by plain recursion. References and branches can nest very deeply on one value,
 * so past a fixed depth the careful loop takes over, which has a stack of its own. */
#ifndef FF_VALIDATE_EVALUATOR_TEMPLATE_H
#define FF_VALIDATE_EVALUATOR_TEMPLATE_H

#include "validate/care_template.h"
#include "validate/declared_template.h"

#define ALL_KEYS UINT32_MAX

FF_INLINE ff_verdict judge_branch(ff_evaluator *evaluator, const ff_node *branch,
                                  const ff_value *value) {
    ff_route route = route_of(branch, ff_kind_of(value));
    evaluator->steps--;
    if (route.method <= FF_REJECT) {
        return route.method == FF_ACCEPT ? FF_PASSES : FF_FAILS;
    }
    return FF_UNLIKELY(evaluator->steps < evaluator->checkpoint)
               ? check_with_care(evaluator, branch, value)
               : follow(evaluator, route, value);
}

FF_INLINE uint32_t key_bits_of(ff_evaluator *evaluator, const ff_value *object) {
    uint32_t bits = 0;
    int64_t count = 0;
    FF_EACH_MEMBER(key, object) {
        bits |= ff_key_bit(key);
        count++;
    }
    evaluator->steps -= count / 2;
    return bits;
}

/* Inlined for each combination, so that the tally comes down to a few comparisons. A branch of a
 * union fails unseen if it needs a key that is not among `keys`. */
FF_INLINE ff_verdict check_branches(ff_evaluator *evaluator, combination how, ff_branches branches,
                                    unsigned enough, const ff_value *value, uint32_t keys) {
    progress p;
    start_branches(&p, how, branches.first, branches.count, enough);
    while (goes_on(&p)) {
        const ff_node *branch = take_branch(&p);
        if (keys != ALL_KEYS && branch->needed_keys && !(branch->needed_keys & keys)) {
            evaluator->steps--;
            continue;
        }
        ff_verdict verdict = judge_branch(evaluator, branch, value);
        add_to_tally(&p, verdict);
        if (FF_UNLIKELY(verdict == FF_UNDECIDED) && ff_is_spent(evaluator)) {
            abandon_branches(evaluator, &p);
        }
    }
    return combined(how, p.tally);
}

/* Each kind of step has a function of its own, so that the simple ones save few registers. */
typedef ff_verdict step_checker(ff_evaluator *evaluator, const ff_step *step,
                                const ff_value *value);

static ff_verdict check_reference(ff_evaluator *evaluator, const ff_step *step,
                                  const ff_value *value) {
    return judge_branch(evaluator, step->branches[0], value);
}

static ff_verdict check_dynamic_reference(ff_evaluator *evaluator, const ff_step *step,
                                          const ff_value *value) {
    return judge_branch(evaluator, dynamic_target(evaluator, step), value);
}

static ff_verdict check_all_of(ff_evaluator *evaluator, const ff_step *step,
                               const ff_value *value) {
    return check_branches(evaluator, EVERY, branches_left(evaluator, step, value), SOME_FAILED,
                          value, ALL_KEYS);
}

static ff_verdict check_not(ff_evaluator *evaluator, const ff_step *step, const ff_value *value) {
    return check_branches(evaluator, NONE, (ff_branches){step->branches, 1}, 0, value, ALL_KEYS);
}

FF_NOINLINE static ff_verdict check_rivals(ff_evaluator *evaluator, const ff_step *step,
                                           const ff_value *value, ff_branches branches) {
    bool sifts = step->sifts_by_keys && ff_kind_of(value) == FF_OBJECT;
    uint32_t keys = sifts ? key_bits_of(evaluator, value) : ALL_KEYS;
    return step->operation == FF_ANY_OF
               ? check_branches(evaluator, ANY, branches, SOME_PASSED, value, keys)
               : check_branches(evaluator, EXACTLY_ONE, branches, TWO_PASSED, value, keys);
}

static ff_verdict check_union(ff_evaluator *evaluator, const ff_step *step, const ff_value *value) {
    ff_branches left = branches_left(evaluator, step, value);
    return left.count == 1 ? judge_branch(evaluator, left.first[0], value)
                           : check_rivals(evaluator, step, value, left);
}

FF_COLD static ff_verdict check_either_way(ff_evaluator *evaluator, const ff_step *step,
                                           const ff_value *value) {
    const ff_node **outcomes = step->branches + 1;
    ff_branches both = {outcomes + !outcomes[0], (uint32_t) !!outcomes[0] + !!outcomes[1]};
    return check_branches(evaluator, EITHER_WAY, both, 0, value, ALL_KEYS);
}

static ff_verdict check_condition(ff_evaluator *evaluator, const ff_step *step,
                                  const ff_value *value) {
    ff_verdict test = judge_branch(evaluator, step->branches[0], value);
    if (FF_UNLIKELY(test == FF_UNDECIDED)) {
        return check_either_way(evaluator, step, value);
    }
    const ff_node *outcome = step->branches[test == FF_PASSES ? 1 : 2];
    return outcome ? judge_branch(evaluator, outcome, value) : FF_PASSES;
}

static ff_verdict check_dependents(ff_evaluator *evaluator, const ff_step *step,
                                   const ff_value *value) {
    ff_verdict verdict = FF_PASSES;
    FF_EACH_MEMBER(key, value) {
        const ff_name *name = find_key(evaluator, step->dependents, key);
        if (name && name->schema) {
            verdict = ff_both(verdict, judge_branch(evaluator, name->schema, value));
        }
        if (verdict == FF_FAILS || (verdict == FF_UNDECIDED && ff_is_spent(evaluator))) {
            break;
        }
    }
    return verdict;
}

FF_INLINE ff_verdict check_step(ff_evaluator *evaluator, const ff_step *step,
                                const ff_value *value) {
    static step_checker *const by_operation[] = {
        [FF_REF] = check_reference, [FF_DYNAMIC_REF] = check_dynamic_reference,
        [FF_ALL_OF] = check_all_of, [FF_ANY_OF] = check_union,
        [FF_ONE_OF] = check_union,  [FF_NOT] = check_not,
        [FF_IF] = check_condition,  [FF_DEPENDENT] = check_dependents,
    };
    return by_operation[step->operation](evaluator, step, value);
}

/* For a node in which nothing else bears on the value. */
static ff_verdict check_one_step(ff_evaluator *evaluator, const void *operand,
                                 const ff_value *value) {
    const ff_step *step = operand;
    if (FF_UNLIKELY(evaluator->nested_steps >= MOST_NESTED_STEPS)) {
        return check_with_care(evaluator, step->node, value);
    }
    evaluator->nested_steps++;
    ff_verdict verdict = check_step(evaluator, step, value);
    evaluator->nested_steps--;
    return verdict;
}

static ff_verdict check_steps(ff_evaluator *evaluator, const void *operand, const ff_value *value) {
    const ff_node *node = operand;
    if (FF_UNLIKELY(evaluator->nested_steps >= MOST_NESTED_STEPS)) {
        return check_with_care(evaluator, node, value);
    }
    evaluator->nested_steps++;
    ff_kind kind = ff_kind_of(value);
    ff_verdict verdict =
        node->checked >> kind & 1 ? follow(evaluator, ff_own_route(node, kind), value) : FF_PASSES;
    for (const ff_step *step = node->steps; step && verdict != FF_FAILS; step = step->next) {
        if (!(step->passes >> kind & 1)) {
            verdict = ff_both(verdict, check_step(evaluator, step, value));
        }
    }
    evaluator->nested_steps--;
    return verdict;
}

static ff_verdict check_in_scope(ff_evaluator *evaluator, const void *operand,
                                 const ff_value *value) {
    const ff_scope *outer = evaluator->scope;
    evaluator->scope = ff_scope_enter(evaluator, outer, operand);
    ff_verdict verdict =
        evaluator->has_stopped ? FF_UNDECIDED : check_steps(evaluator, operand, value);
    evaluator->scope = outer;
    return verdict;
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
