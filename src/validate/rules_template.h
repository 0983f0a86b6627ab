/* The part of the evaluator's template that follows routes, and that judges strings, numbers and
 * listed values. */
#ifndef FF_VALIDATE_RULES_TEMPLATE_H
#define FF_VALIDATE_RULES_TEMPLATE_H

#include "validate/tape_instance.h"

/* One for each ff_method. Each pays for its own work. */
typedef ff_verdict checker(ff_evaluator *evaluator, const void *operand, const ff_value *value);

static checker accept_value, reject_value, check_one_step, check_steps, check_with_care,
    check_declared, check_in_scope, check_choices, check_name, check_number, check_string,
    check_items, check_array, check_values, check_members, check_object;

static checker *const checkers[] = {
    [FF_ACCEPT] = accept_value,       [FF_REJECT] = reject_value,
    [FF_BY_STEP] = check_one_step,    [FF_BY_STEPS] = check_steps,
    [FF_WITH_CARE] = check_with_care, [FF_BY_DECLARED] = check_declared,
    [FF_IN_SCOPE] = check_in_scope,   [FF_BY_CHOICES] = check_choices,
    [FF_BY_NAME] = check_name,        [FF_BY_NUMBER] = check_number,
    [FF_BY_STRING] = check_string,    [FF_BY_ITEMS] = check_items,
    [FF_BY_ARRAY] = check_array,      [FF_BY_VALUES] = check_values,
    [FF_BY_MEMBERS] = check_members,  [FF_BY_OBJECT] = check_object,
};

FF_INLINE ff_verdict follow(ff_evaluator *evaluator, ff_route route, const ff_value *value) {
    return checkers[route.method](evaluator, route.operand, value);
}

FF_INLINE ff_route route_of(const ff_node *node, ff_kind kind) {
    return (ff_route){node->methods[kind], node->operands[ff_family_of(kind)]};
}

/* A verdict that the kind alone settles needs no budget. */
FF_INLINE ff_verdict judge(ff_evaluator *evaluator, const ff_node *node, const ff_value *value) {
    ff_verdict settled = FF_UNDECIDED;
    if (!load_children(evaluator, node, &value, &settled)) {
        return settled;
    }
    ff_route route = route_of(node, ff_kind_of(value));
    if (FF_UNLIKELY(evaluator->steps < evaluator->checkpoint) && route.method > FF_REJECT) {
        return check_with_care(evaluator, node, value);
    }
    return follow(evaluator, route, value);
}

/* Whether the copy of a child's route can stand in for judge(). */
FF_INLINE bool can_take(const ff_evaluator *evaluator, const ff_child_route *route, ff_kind kind) {
    return (IS_WHOLE_TAPE || kind < FF_ARRAY) && (unsigned)route->routed >> kind & 1 &&
           evaluator->steps >= evaluator->checkpoint;
}

FF_INLINE ff_verdict take(ff_evaluator *evaluator, const ff_child_route *route,
                          const ff_value *value) {
    return checkers[route->method](evaluator, route->operand, value);
}

static ff_verdict accept_value(ff_evaluator *evaluator, const void *operand,
                               const ff_value *value) {
    (void)operand;
    (void)value;
    evaluator->steps--;
    return FF_PASSES;
}

static ff_verdict reject_value(ff_evaluator *evaluator, const void *operand,
                               const ff_value *value) {
    (void)operand;
    (void)value;
    evaluator->steps--;
    return FF_FAILS;
}

FF_INLINE void pay_for_lookup(ff_evaluator *evaluator, const ff_value *string) {
    evaluator->steps -= 1 + string->length / FF_BYTES_PER_STEP;
}

FF_INLINE const ff_name *find_key(ff_evaluator *evaluator, const ff_names *names,
                                  const ff_value *key) {
    pay_for_lookup(evaluator, key);
    return ff_names_probe_key(names, key, &evaluator->steps);
}

FF_INLINE const ff_name *find_string(ff_evaluator *evaluator, const ff_names *names,
                                     const ff_value *string) {
    load_text(evaluator, string);
    pay_for_lookup(evaluator, string);
    return ff_names_probe_string(names, string, &evaluator->steps);
}

FF_INLINE size_t count_children(ff_evaluator *evaluator, const ff_value *container) {
    size_t count = ff_count(container);
    evaluator->steps -= (int64_t)(count / 2);
    return count;
}

FF_NOINLINE static ff_verdict check_any_name(ff_evaluator *evaluator, const ff_names *names,
                                             const ff_value *value) {
    return find_string(evaluator, names, value) ? FF_PASSES : FF_FAILS;
}

/* Here and below, the usual case calls nothing, and so needs no stack frame. */
static ff_verdict check_name(ff_evaluator *evaluator, const void *operand, const ff_value *value) {
    load_text(evaluator, value);
    if (FF_UNLIKELY(value->length > FF_PADDING)) {
        return check_any_name(evaluator, operand, value);
    }
    evaluator->steps--;
    return ff_names_find_short(operand, value, &evaluator->steps) ? FF_PASSES : FF_FAILS;
}

FF_INLINE ff_verdict check_all_choices(ff_evaluator *evaluator, const ff_node *node,
                                       const ff_value *value) {
    ff_verdict verdict = FF_PASSES;
    for (const ff_choices *at = node->choices; at && verdict != FF_FAILS; at = at->next) {
        evaluator->steps--;
        verdict = ff_both(verdict, ff_check_choice(evaluator, at, load_all(evaluator, value)));
    }
    return verdict;
}

static ff_verdict check_choices(ff_evaluator *evaluator, const void *operand,
                                const ff_value *value) {
    ff_verdict verdict = check_all_choices(evaluator, operand, value);
    ff_route rules = ff_route_by_rules(operand, ff_kind_of(value));
    return verdict == FF_FAILS ? verdict : ff_both(verdict, follow(evaluator, rules, value));
}

/* A character takes one to four bytes, so most strings need no count. */
FF_INLINE bool surely_has_allowed_length(const ff_string_rules *rules, size_t bytes) {
    return bytes <= rules->max_length && (bytes + 3) / 4 >= rules->min_length;
}

FF_NOINLINE static ff_verdict check_any_string(ff_evaluator *evaluator,
                                               const ff_string_rules *rules, ff_text text) {
    if (!surely_has_allowed_length(rules, text.length)) {
        evaluator->steps -= (int64_t)(text.length / FF_BYTES_PER_STEP);
        size_t length = ff_utf8_count(text);
        if (length < rules->min_length || length > rules->max_length) {
            return FF_FAILS;
        }
    }
    ff_verdict verdict = rules->format ? ff_check_format(evaluator, rules, text) : FF_PASSES;
    return rules->pattern && verdict != FF_FAILS
               ? ff_both(verdict, ff_check_pattern(evaluator, rules->pattern, text))
               : verdict;
}

static ff_verdict check_string(ff_evaluator *evaluator, const void *operand,
                               const ff_value *value) {
    const ff_string_rules *rules = operand;
    load_text(evaluator, value);
    evaluator->steps--;
    ff_text text = ff_value_text(value);
    if (rules->format || !surely_has_allowed_length(rules, text.length)) {
        return check_any_string(evaluator, rules, text);
    }
    return rules->pattern ? ff_check_pattern(evaluator, rules->pattern, text) : FF_PASSES;
}

/* Any number, by its digits. */
FF_NOINLINE static ff_verdict check_decimal(ff_evaluator *evaluator, const ff_number_rules *rules,
                                            const ff_value *value) {
    load_text(evaluator, value);
    evaluator->steps -= (int64_t)((value->length + rules->bound_bytes) / 4);
    if (ff_broken_bounds(rules, ff_value_text(value)) ||
        !ff_meets_integer_format(evaluator, rules, value)) {
        return FF_FAILS;
    }
    return rules->multiple_of
               ? ff_check_multiple(evaluator, rules->multiple_of, ff_value_text(value))
               : FF_PASSES;
}

static ff_verdict check_number(ff_evaluator *evaluator, const void *operand,
                               const ff_value *value) {
    const ff_number_rules *rules = operand;
    const ff_value *divisor = rules->multiple_of;
    evaluator->steps--;
    if (ff_kind_of(value) == FF_INTEGER && (!divisor || ff_kind_of(divisor) == FF_INTEGER)) {
        int64_t integer = load_integer(value);
        bool passes = integer >= rules->least && integer <= rules->greatest &&
                      (!divisor || integer % ff_small_integer(divisor) == 0);
        const ff_integer_format *format = rules->format;
        if (FF_LIKELY(!format) ||
            (integer >= format->small_least && integer <= format->small_greatest)) {
            return passes ? FF_PASSES : FF_FAILS;
        }
    }
    if (ff_kind_of(value) == FF_FRACTION && !divisor && !rules->format) {
        int64_t floor;
        if (load_floor(value, &floor) && floor >= rules->least_floor &&
            floor <= rules->greatest_floor) {
            return FF_PASSES;
        }
    }
    return check_decimal(evaluator, rules, value);
}

#endif
