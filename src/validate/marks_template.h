/* The part of the evaluator's template that serves `unevaluatedProperties` and `unevaluatedItems`.
 */
#ifndef FF_VALIDATE_MARKS_TEMPLATE_H
#define FF_VALIDATE_MARKS_TEMPLATE_H

#include "validate/containers_template.h"

/* Says that the set, if there is one, may lack something. */
FF_INLINE void doubt_marks(ff_evaluator *evaluator, size_t marks) {
    if (marks) {
        evaluator->marks[marks] = 1;
    }
}

static void mark_all(ff_evaluator *evaluator, size_t marks, size_t words) {
    evaluator->marks[marks] = 0;
    memset(evaluator->marks + marks + 1, 0xFF, (words - 1) * sizeof(uint64_t));
}

/* By `properties` or `patternProperties`. */
FF_INLINE ff_verdict evaluates_key(ff_evaluator *evaluator, const ff_object_rules *rules,
                                   const ff_value *key) {
    const ff_name *name = find_key(evaluator, &rules->names, key);
    ff_verdict is_evaluated = name && name->schema ? FF_PASSES : FF_FAILS;
    for (uint32_t i = 0; i < rules->pattern_count && is_evaluated == FF_FAILS; i++) {
        is_evaluated = ff_check_pattern(evaluator, rules->patterns[i].pattern, ff_value_text(key));
    }
    return is_evaluated;
}

static void mark_members(ff_evaluator *evaluator, const ff_object_rules *rules,
                         const ff_value *object, size_t marks) {
    size_t position = 0;
    FF_EACH_MEMBER(key, object) {
        ff_verdict is_evaluated = evaluates_key(evaluator, rules, key);
        if (is_evaluated == FF_PASSES) {
            ff_mark(evaluator, marks, position);
        }
        evaluator->marks[marks] |= is_evaluated == FF_UNDECIDED;
        position++;
    }
}

/* Marks what the node's own rules evaluate, except through `contains`. */
FF_NOINLINE static void mark_by_rules(ff_evaluator *evaluator, const ff_node *node,
                                      const ff_value *value, ff_kind kind, size_t marks,
                                      size_t words) {
    const ff_object_rules *object = kind == FF_OBJECT ? node->object : NULL;
    const ff_array_rules *array = kind == FF_ARRAY ? node->array : NULL;
    if ((object && object->additional) || (array && array->rest)) {
        mark_all(evaluator, marks, words);
    } else if (object) {
        mark_members(evaluator, object, value, marks);
    } else if (array) {
        size_t count = FF_MIN(array->prefix_count, (words - 1) * 64);
        evaluator->steps -= (int64_t)(count / 4);
        for (size_t position = 0; position < count; position++) {
            ff_mark(evaluator, marks, position);
        }
    }
}

static void merge_marks(ff_evaluator *evaluator, size_t into, const uint64_t *from, size_t words) {
    for (size_t i = 0; i < words; i++) {
        evaluator->marks[into + i] |= from[i];
    }
}

/* A node's own keywords on an array, where what `contains` matches is wanted too. */
FF_NOINLINE static ff_verdict check_containing(ff_evaluator *evaluator, const ff_node *node,
                                               const ff_value *array, size_t marks) {
    ff_verdict verdict = check_all_choices(evaluator, node, array);
    return verdict == FF_FAILS
               ? verdict
               : ff_both(verdict, check_marking_array(evaluator, node->array, array, marks));
}

FF_NOINLINE static ff_verdict check_unevaluated(ff_evaluator *evaluator, const ff_node *schema,
                                                const ff_value *container, size_t marks) {
    if (ff_is_spent(evaluator)) {
        return ff_give_up(evaluator, FF_OBSTACLE_WORK);
    }
    ff_verdict verdict = FF_PASSES;
    size_t key = ff_kind_of(container) == FF_OBJECT;
    size_t position = 0;
    for (const ff_value *child = container + 1; verdict != FF_FAILS && child < ff_after(container);
         child = ff_after(child + key)) {
        evaluator->steps--;
        if (!ff_is_marked(evaluator, marks, position++)) {
            verdict = ff_both(verdict, judge(evaluator, schema, child + key));
        }
    }
    /* What failed may have been evaluated by a branch that could not finish. */
    return verdict == FF_FAILS && evaluator->marks[marks] ? FF_UNDECIDED : verdict;
}

#endif
