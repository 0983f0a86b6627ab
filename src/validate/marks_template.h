/* The part of the evaluator's template that serves `unevaluatedProperties` and `unevaluatedItems`.
 */
#ifndef FF_VALIDATE_MARKS_TEMPLATE_H
#define FF_VALIDATE_MARKS_TEMPLATE_H

#include "validate/rules_template.h"

FF_INLINE const ff_node *unevaluated_schema(const ff_node *node, ff_kind kind) {
    if (kind == FF_OBJECT) {
        return node->unevaluated_properties;
    }
    return kind == FF_ARRAY ? node->unevaluated_items : NULL;
}

static void mark_all(ff_evaluator *evaluator, size_t marks, size_t words) {
    evaluator->marks[marks] = 0;
    memset(evaluator->marks + marks + 1, 0xFF, (words - 1) * sizeof(uint64_t));
}

static void mark_members(ff_evaluator *evaluator, const ff_object_rules *rules, instance object,
                         size_t marks) {
    size_t position = 0;
    instance_cursor cursor = instance_open(object);
    for (instance key, value; instance_next_member(&cursor, &key, &value); position++) {
        evaluator->steps -= instance_lookup_steps(key);
        const ff_name *name = instance_find_key(evaluator, &rules->names, key);
        bool is_evaluated = name && name->schema;
        for (uint32_t i = 0; i < rules->pattern_count && !is_evaluated; i++) {
            ff_verdict match = match_key(evaluator, &rules->patterns[i], key);
            is_evaluated = match == FF_PASSES;
            if (match == FF_UNDECIDED) {
                evaluator->marks[marks] = 1;
                break;
            }
        }
        if (is_evaluated) {
            ff_mark(evaluator, marks, position);
        }
    }
}

/* Marks what the node's own rules evaluate, except through `contains`. */
FF_NOINLINE static void mark_by_rules(ff_evaluator *evaluator, const ff_node *node, instance value,
                                      ff_kind kind, size_t marks, size_t words) {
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

FF_NOINLINE static ff_verdict check_unevaluated(ff_evaluator *evaluator, const ff_node *schema,
                                                instance container, ff_kind kind, size_t marks) {
    ff_verdict verdict = FF_PASSES;
    instance_cursor cursor = instance_open(container);
    instance key;
    instance value;
    for (size_t position = 0;
         verdict != FF_FAILS && (kind == FF_OBJECT ? instance_next_member(&cursor, &key, &value)
                                                   : instance_next_item(&cursor, &value));
         position++) {
        evaluator->steps--;
        if (!ff_is_marked(evaluator, marks, position)) {
            verdict = ff_both(verdict, judge_child(evaluator, schema, value));
        }
    }
    /* What failed may have been evaluated by a branch that could not finish. */
    return verdict == FF_FAILS && evaluator->marks[marks] ? FF_UNDECIDED : verdict;
}

#endif
