/* The part of the evaluator's template for the keywords of objects and arrays. */
#ifndef FF_VALIDATE_CONTAINERS_TEMPLATE_H
#define FF_VALIDATE_CONTAINERS_TEMPLATE_H

#include "validate/rules_template.h"

/* `patternProperties`, and `otherwise` if no pattern matches. A match that is undecided spoils the
 * verdict only if it would change it. */
FF_NOINLINE static ff_verdict check_by_patterns(ff_evaluator *evaluator,
                                                const ff_object_rules *rules, const ff_value *key,
                                                const ff_node *otherwise) {
    ff_verdict verdict = FF_PASSES;
    bool fails_if_matched = true;
    for (uint32_t i = 0; i < rules->pattern_count && verdict != FF_FAILS; i++) {
        ff_verdict match =
            ff_check_pattern(evaluator, rules->patterns[i].pattern, ff_value_text(key));
        if (match == FF_FAILS) {
            continue;
        }
        ff_verdict applied = judge(evaluator, rules->patterns[i].schema, key + 1);
        if (match == FF_PASSES) {
            otherwise = NULL;
        } else if (!ff_take_care(evaluator)) {
            return FF_UNDECIDED;
        } else {
            fails_if_matched &= applied == FF_FAILS;
            applied = applied == FF_PASSES ? FF_PASSES : FF_UNDECIDED;
        }
        verdict = ff_both(verdict, applied);
    }
    if (!otherwise || verdict == FF_FAILS) {
        return verdict;
    }
    ff_verdict applied = judge(evaluator, otherwise, key + 1);
    return ff_both(verdict, applied == FF_FAILS && !fails_if_matched ? FF_UNDECIDED : applied);
}

/* `name` is the key's entry, or NULL. */
FF_NOINLINE static ff_verdict check_member(ff_evaluator *evaluator, const ff_object_rules *rules,
                                           const ff_name *name, const ff_value *key) {
    if (name && ff_is(key + 1, name->route.rejects)) {
        return FF_FAILS;
    }
    const ff_node *declared = name ? name->schema : NULL;
    if (FF_LIKELY(rules->pattern_count == 0 || (name && name->matches_no_pattern))) {
        const ff_node *schema = declared ? declared : rules->additional;
        return schema ? judge(evaluator, schema, key + 1) : FF_PASSES;
    }
    ff_verdict verdict =
        check_by_patterns(evaluator, rules, key, declared ? NULL : rules->additional);
    return declared && verdict != FF_FAILS ? ff_both(verdict, judge(evaluator, declared, key + 1))
                                           : verdict;
}

/* A scalar takes one entry, so the next child can be found without waiting for this one's size. */
FF_INLINE bool is_passing_scalar(const ff_value *value, unsigned passes) {
    return (passes & ~FF_CONTAINERS) >> ff_kind_of(value) & 1;
}

/* The names that an object has yet to show. */
typedef struct awaited_names {
    uint32_t required;
    uint32_t telling; /* Once these have come, no other member can matter. */
} awaited_names;

/* Replaces `*name`, a guess by the key's hash, with the key's true entry, and counts that as met.
 * True if the member's value is a scalar that passes by its kind alone. */
FF_INLINE bool meet_member(ff_evaluator *evaluator, const ff_object_rules *rules,
                           const ff_name **name, const ff_value *key, ff_kind kind,
                           awaited_names *awaited) {
    if (*name && (unsigned)(*name)->passes_anyway >> kind & 1) {
        return true;
    }
    *name = ff_names_confirm(&rules->names, *name, key, &evaluator->steps);
    if (FF_UNLIKELY(!*name)) {
        return false;
    }
    awaited->required -= (*name)->required;
    awaited->telling--;
    return (unsigned)(*name)->passing_scalars >> kind & 1;
}

/* For a member that meet_member() did not pass. */
FF_INLINE ff_verdict judge_member(ff_evaluator *evaluator, const ff_object_rules *rules,
                                  const ff_name *name, const ff_value *key, ff_kind kind) {
    if (FF_LIKELY(name && can_take(evaluator, &name->route, kind))) {
        return take(evaluator, &name->route, key + 1);
    }
    if ((unsigned)(name ? name->route.passes : rules->others_pass) >> kind & 1) {
        return FF_PASSES;
    }
    /* On a lazy tape every container comes this way, so it is worth saving the call. */
    return !IS_WHOLE_TAPE && name && name->schema && rules->pattern_count == 0
               ? judge(evaluator, name->schema, key + 1)
               : check_member(evaluator, rules, name, key);
}

FF_NOINLINE static ff_verdict
check_each_member(ff_evaluator *evaluator, const ff_object_rules *rules, const ff_value *value) {
    ff_verdict verdict = FF_PASSES;
    awaited_names awaited = {rules->required_count, rules->enough_names};
    const ff_value *end = ff_after(value);
    evaluator->steps--;
    for (const ff_value *key = value + 1; key < end && awaited.telling > 0;) {
        evaluator->steps--;
        const ff_name *name = ff_names_guess(&rules->names, key, &evaluator->steps);
        ff_kind kind = ff_kind_of(key + 1);
        if (meet_member(evaluator, rules, &name, key, kind, &awaited)) {
            key += 2;
            continue;
        }
        ff_verdict member = judge_member(evaluator, rules, name, key, kind);
        if (FF_UNLIKELY(member != FF_PASSES) && (verdict = member) == FF_FAILS) {
            break;
        }
        key = ff_after(key + 1);
    }
    return awaited.required ? FF_FAILS : verdict;
}

/* The first key of `object` with the length and the hash of `wanted`, or NULL. */
FF_INLINE const ff_value *guess_key(ff_evaluator *evaluator, const ff_value *object,
                                    const ff_value *wanted) {
    int64_t steps = evaluator->steps - 1;
    const ff_value *found = NULL;
    FF_EACH_MEMBER(key, object) {
        if (ff_length_and_tag(key) == ff_length_and_tag(wanted)) {
            found = key;
            break;
        }
        steps--;
    }
    evaluator->steps = steps;
    return found;
}

/* An `if`, and many a branch, asks about one property. A search for it needs no table. */
static ff_verdict check_members(ff_evaluator *evaluator, const void *operand,
                                const ff_value *value) {
    const ff_object_rules *rules = operand;
    if (rules->enough_names != 1) {
        return check_each_member(evaluator, rules, value);
    }
    const ff_name *name = rules->names.entries;
    const ff_value *key = guess_key(evaluator, value, &name->key);
    if (!key) {
        return name->required ? FF_FAILS : FF_PASSES;
    }
    if (FF_UNLIKELY(!ff_name_is_surely(name, key->text))) {
        return check_each_member(evaluator, rules, value);
    }
    ff_kind kind = ff_kind_of(key + 1);
    if ((unsigned)name->route.passes >> kind & 1) {
        return FF_PASSES;
    }
    return can_take(evaluator, &name->route, kind) ? take(evaluator, &name->route, key + 1)
                                                   : check_member(evaluator, rules, name, key);
}

/* Applies one schema to each child from `child` on. `stride` is 1 for items, and 2 for members.
 * `*count` starts at the children that were passed over, and all are paid for here. */
FF_INLINE ff_verdict check_each(ff_evaluator *evaluator, const ff_node *schema,
                                const ff_child_route *route, const ff_value *child,
                                const ff_value *end, size_t stride, size_t *count) {
    ff_verdict verdict = FF_PASSES;
    size_t seen = *count;
    for (; child < end; seen++) {
        const ff_value *value = child + stride - 1;
        ff_kind kind = ff_kind_of(value);
        ff_verdict applied = FF_PASSES;
        child = ff_after(value);
        if (FF_LIKELY(can_take(evaluator, route, kind))) {
            applied = take(evaluator, route, value);
        } else if (schema && !((unsigned)route->passes >> kind & 1)) {
            applied = judge(evaluator, schema, value);
        }
        if (FF_UNLIKELY(applied != FF_PASSES) && (verdict = applied) == FF_FAILS) {
            break;
        }
    }
    evaluator->steps -= 1 + (int64_t)(seen / 2);
    *count = seen;
    return verdict;
}

/* The first child that is not a scalar of the kinds that pass, or the container's end. */
FF_INLINE const ff_value *skip_passing(const ff_value *container, unsigned passes, size_t stride) {
    const ff_value *child = container + 1;
    const ff_value *end = ff_after(container);
    while (child < end && is_passing_scalar(child + stride - 1, passes)) {
        child += stride;
    }
    return child;
}

FF_NOINLINE static ff_verdict check_any_values(ff_evaluator *evaluator,
                                               const ff_object_rules *rules, const ff_value *object,
                                               const ff_value *first) {
    size_t count = (size_t)(first - object) / 2;
    return check_each(evaluator, rules->additional, &(ff_child_route){.passes = rules->others_pass},
                      first, ff_after(object), 2, &count);
}

static ff_verdict check_values(ff_evaluator *evaluator, const void *operand,
                               const ff_value *value) {
    const ff_object_rules *rules = operand;
    const ff_value *first = skip_passing(value, rules->others_pass, 2);
    if (first < ff_after(value)) {
        return check_any_values(evaluator, rules, value, first);
    }
    evaluator->steps -= 1 + (int64_t)((size_t)(first - value) / 8);
    return FF_PASSES;
}

/* Most objects have none of a few keys that have dependents, and that is quickly seen. */
FF_INLINE bool may_have_dependents(ff_evaluator *evaluator, const ff_object_rules *rules,
                                   const ff_value *object) {
    const uint32_t few = 4;
    bool found = rules->dependency_count > few;
    for (uint32_t i = 0; i < rules->dependency_count && !found; i++) {
        found = guess_key(evaluator, object, rules->dependencies[i].key) != NULL;
    }
    return found;
}

FF_NOINLINE static ff_verdict
check_rare_rules(ff_evaluator *evaluator, const ff_object_rules *rules, const ff_value *object) {
    if (rules->min_properties > 0 || rules->max_properties != FF_UNBOUNDED) {
        size_t count = count_children(evaluator, object);
        if (count < rules->min_properties || count > rules->max_properties) {
            return FF_FAILS;
        }
    }
    ff_verdict verdict = may_have_dependents(evaluator, rules, object)
                             ? ff_check_dependencies(evaluator, rules, object)
                             : FF_PASSES;
    if (rules->property_names) {
        FF_EACH_MEMBER(key, object) {
            if (verdict == FF_FAILS) {
                break;
            }
            verdict = ff_both(verdict, judge(evaluator, rules->property_names, key));
        }
    }
    return verdict;
}

static ff_verdict check_object(ff_evaluator *evaluator, const void *operand,
                               const ff_value *value) {
    ff_verdict verdict = check_rare_rules(evaluator, operand, value);
    if (FF_LIKELY(verdict == FF_PASSES)) {
        return check_each_member(evaluator, operand, value);
    }
    return verdict == FF_FAILS ? verdict
                               : ff_both(verdict, check_each_member(evaluator, operand, value));
}

/* `marks` is the set that takes what matches, or 0. */
FF_NOINLINE static ff_verdict check_contains(ff_evaluator *evaluator, const ff_array_rules *rules,
                                             const ff_value *array, size_t marks) {
    marks = rules->contains_evaluates ? marks : 0;
    bool counts_all = marks || rules->max_contains != FF_UNBOUNDED;
    uint32_t matched = 0;
    uint32_t doubted = 0;
    uint32_t position = 0;
    FF_EACH_ITEM(item, array) {
        if (counts_all ? !marks && matched > rules->max_contains : matched >= rules->min_contains) {
            break;
        }
        ff_verdict verdict = judge(evaluator, rules->contains, item);
        matched += verdict == FF_PASSES;
        doubted += verdict == FF_UNDECIDED;
        if (marks && verdict == FF_PASSES) {
            ff_mark(evaluator, marks, position);
        }
        position++;
    }
    if (marks && doubted) {
        evaluator->marks[marks] = 1;
    }
    if (FF_MAX(matched, rules->min_contains) > FF_MIN(matched + doubted, rules->max_contains)) {
        return FF_FAILS;
    }
    return matched >= rules->min_contains && matched + doubted <= rules->max_contains
               ? FF_PASSES
               : FF_UNDECIDED;
}

FF_NOINLINE static ff_verdict check_unique(ff_evaluator *evaluator, const ff_value *array) {
    size_t equal[2];
    return ff_check_unique(evaluator, load_all(evaluator, array), equal);
}

/* `count` items stand before `first`. */
FF_INLINE ff_verdict check_rest(ff_evaluator *evaluator, const ff_array_rules *rules,
                                const ff_value *array, const ff_value *first, size_t count) {
    ff_verdict verdict =
        check_each(evaluator, rules->rest, &rules->rest_route, first, ff_after(array), 1, &count);
    if (verdict == FF_FAILS || !ff_allows_item_count(rules, count)) {
        return FF_FAILS;
    }
    return rules->unique && count > 1 ? ff_both(verdict, check_unique(evaluator, array)) : verdict;
}

/* The items before `first` are scalars that pass. */
FF_NOINLINE static ff_verdict check_any_items(ff_evaluator *evaluator, const ff_array_rules *rules,
                                              const ff_value *array, const ff_value *first) {
    return check_rest(evaluator, rules, array, first, (size_t)(first - array) - 1);
}

static ff_verdict check_items(ff_evaluator *evaluator, const void *operand, const ff_value *value) {
    const ff_array_rules *rules = operand;
    const ff_value *first = skip_passing(value, rules->rest_route.passes, 1);
    size_t count = (size_t)(first - value) - 1;
    if (first < ff_after(value) || (rules->unique && count > 1)) {
        return check_any_items(evaluator, rules, value, first);
    }
    evaluator->steps -= 1 + (int64_t)(count / 4);
    return ff_allows_item_count(rules, count) ? FF_PASSES : FF_FAILS;
}

FF_INLINE ff_verdict check_marking_array(ff_evaluator *evaluator, const ff_array_rules *rules,
                                         const ff_value *array, size_t marks) {
    ff_verdict verdict =
        rules->contains ? check_contains(evaluator, rules, array, marks) : FF_PASSES;
    const ff_value *item = array + 1;
    size_t count = 0;
    for (; verdict != FF_FAILS && count < rules->prefix_count && item < ff_after(array);
         item = ff_after(item)) {
        const ff_node *schema = rules->prefix[count++];
        if (!ff_is(item, schema->passes)) {
            verdict = ff_both(verdict, judge(evaluator, schema, item));
        }
    }
    return verdict == FF_FAILS ? verdict
                               : ff_both(verdict, check_rest(evaluator, rules, array, item, count));
}

static ff_verdict check_array(ff_evaluator *evaluator, const void *operand, const ff_value *value) {
    return check_marking_array(evaluator, operand, value, 0);
}

#endif
