/* The first half of the evaluator's template: the keywords of one node that judge a value itself or
 * step into its children. Only those steps spend the C stack. */
#ifndef FF_VALIDATE_RULES_TEMPLATE_H
#define FF_VALIDATE_RULES_TEMPLATE_H

#include "validate/evaluator.h"

static ff_verdict judge_in_frames(ff_evaluator *evaluator, const ff_node *node, instance value,
                                  ff_kind kind);
static ff_verdict check_object(ff_evaluator *evaluator, const ff_node *node, instance object);
static ff_verdict check_array(ff_evaluator *evaluator, const ff_node *node, instance array,
                              size_t marks);

FF_NOINLINE static ff_verdict check_choices(ff_evaluator *evaluator, const ff_choices *choices,
                                            instance value, ff_kind kind) {
    ff_verdict verdict = FF_PASSES;
    for (; choices && verdict == FF_PASSES; choices = choices->next) {
        if (kind == FF_STRING) {
            evaluator->steps -= instance_lookup_steps(value);
            bool is_listed = instance_find_string(evaluator, &choices->strings, value) != NULL;
            verdict = is_listed ? FF_PASSES : FF_FAILS;
        } else {
            const ff_value *tape = instance_tape(evaluator, value);
            verdict = tape ? ff_check_choice(evaluator, choices, tape) : FF_UNDECIDED;
        }
    }
    return verdict;
}

FF_INLINE bool has_allowed_length(ff_evaluator *evaluator, const ff_string_rules *rules,
                                  ff_text text) {
    /* A character takes one to four bytes, so most strings need no count. */
    if (FF_LIKELY(text.length <= rules->max_length && (text.length + 3) / 4 >= rules->min_length)) {
        return true;
    }
    evaluator->steps -= (int64_t)(text.length / FF_BYTES_PER_STEP);
    size_t length = ff_utf8_count(text);
    return length >= rules->min_length && length <= rules->max_length;
}

FF_NOINLINE static ff_verdict check_string(ff_evaluator *evaluator, const ff_node *node,
                                           instance string) {
    const ff_string_rules *rules = node->string;
    if (node->choices && check_choices(evaluator, node->choices, string, FF_STRING) == FF_FAILS) {
        return FF_FAILS;
    }
    if (!rules) {
        return FF_PASSES;
    }
    ff_text text = instance_text(evaluator, string);
    if (!has_allowed_length(evaluator, rules, text)) {
        return FF_FAILS;
    }
    ff_verdict verdict = rules->format ? ff_check_format(evaluator, rules, text) : FF_PASSES;
    return rules->pattern && verdict != FF_FAILS
               ? ff_both(verdict, ff_check_pattern(evaluator, rules->pattern, text))
               : verdict;
}

FF_NOINLINE static ff_verdict check_number(ff_evaluator *evaluator, const ff_node *node,
                                           instance number, ff_kind kind) {
    const ff_number_rules *rules = node->number;
    ff_verdict verdict =
        node->choices ? check_choices(evaluator, node->choices, number, kind) : FF_PASSES;
    if (!rules || verdict == FF_FAILS) {
        return verdict;
    }
    if (kind == FF_INTEGER) {
        int64_t integer = instance_integer(number);
        if (integer < rules->least || integer > rules->greatest) {
            return FF_FAILS;
        }
    } else {
        ff_text text = instance_text(evaluator, number);
        evaluator->steps -= (int64_t)((text.length + rules->bound_bytes) / 4);
        if (ff_broken_bounds(rules, text)) {
            return FF_FAILS;
        }
    }
    if (!rules->multiple_of) {
        return verdict;
    }
    ff_text text = instance_text(evaluator, number);
    return ff_both(verdict, ff_check_multiple(evaluator, rules->multiple_of, text));
}

/* `kind` is among those that the node accepts and checks. `marks` takes what `contains` matches. */
FF_INLINE ff_verdict check_rules(ff_evaluator *evaluator, const ff_node *node, instance value,
                                 ff_kind kind, size_t marks) {
    if (kind == FF_OBJECT) {
        return check_object(evaluator, node, value);
    }
    if (kind == FF_STRING) {
        return check_string(evaluator, node, value);
    }
    return kind == FF_ARRAY ? check_array(evaluator, node, value, marks)
                            : check_number(evaluator, node, value, kind);
}

/* The caller has paid a step. A verdict that the kind alone settles needs no budget. */
FF_INLINE ff_verdict judge(ff_evaluator *evaluator, const ff_node *node, instance value) {
    ff_kind kind = instance_kind(evaluator, value);
    if (node->passes >> kind & 1) {
        return FF_PASSES;
    }
    if (FF_UNLIKELY(!(node->accepts >> kind & 1))) {
        return FF_FAILS;
    }
    node = node->shortcut;
    if ((node->stepped >> kind & 1) || FF_UNLIKELY(evaluator->steps < evaluator->checkpoint)) {
        return judge_in_frames(evaluator, node, value, kind);
    }
    return check_rules(evaluator, node, value, kind, 0);
}

/* One copy of judge(), for the places where speed matters less than size. */
FF_NOINLINE static ff_verdict judge_child(ff_evaluator *evaluator, const ff_node *node,
                                          instance value) {
    evaluator->steps--;
    return judge(evaluator, node, value);
}

static ff_verdict match_key(ff_evaluator *evaluator, const ff_pattern_property *property,
                            instance key) {
    return ff_check_pattern(evaluator, property->pattern, instance_text(evaluator, key));
}

/* `patternProperties`, and `otherwise` if no pattern matches. A match that is undecided spoils the
 * verdict only if it would change it. */
FF_INLINE ff_verdict check_by_patterns(ff_evaluator *evaluator, const ff_object_rules *rules,
                                       instance key, instance value, const ff_node *otherwise) {
    ff_verdict verdict = FF_PASSES;
    bool fails_if_matched = true;
    for (uint32_t i = 0; i < rules->pattern_count && verdict != FF_FAILS; i++) {
        ff_verdict match = match_key(evaluator, &rules->patterns[i], key);
        if (match == FF_FAILS) {
            continue;
        }
        ff_verdict applied = judge_child(evaluator, rules->patterns[i].schema, value);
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
    ff_verdict applied = judge_child(evaluator, otherwise, value);
    return ff_both(verdict, applied == FF_FAILS && !fails_if_matched ? FF_UNDECIDED : applied);
}

FF_INLINE ff_verdict check_members(ff_evaluator *evaluator, const ff_object_rules *rules,
                                   instance object, bool has_patterns) {
    ff_verdict verdict = FF_PASSES;
    uint32_t missing = rules->required_count;
    /* Once every name has been met, the other members of an open object cannot matter. */
    uint32_t unmet = rules->additional || has_patterns ? FF_UNBOUNDED : rules->names.count;
    instance_cursor cursor = instance_open(object);
    for (instance key, value; unmet > 0 && instance_next_member(&cursor, &key, &value);) {
        evaluator->steps -= instance_lookup_steps(key);
        const ff_name *name = instance_find_key(evaluator, &rules->names, key);
        const ff_node *schema = NULL;
        if (name) {
            unmet--;
            missing -= name->required;
            schema = name->schema;
        }
        ff_verdict member = FF_PASSES;
        if (has_patterns) {
            member =
                check_by_patterns(evaluator, rules, key, value, schema ? NULL : rules->additional);
        } else if (!schema) {
            schema = rules->additional;
        }
        if (schema && member != FF_FAILS) {
            member = ff_both(member, judge(evaluator, schema, value));
        }
        if (FF_UNLIKELY(member != FF_PASSES)) {
            if (member == FF_FAILS) {
                return FF_FAILS;
            }
            verdict = FF_UNDECIDED;
        }
    }
    return missing ? FF_FAILS : verdict;
}

FF_NOINLINE static ff_verdict check_presence(ff_evaluator *evaluator, const ff_object_rules *rules,
                                             instance object) {
    unsigned char *present = ff_zeroed_table(evaluator, rules->names.count);
    if (!present) {
        return FF_UNDECIDED;
    }
    instance_cursor cursor = instance_open(object);
    for (instance key, value; instance_next_member(&cursor, &key, &value);) {
        evaluator->steps -= instance_lookup_steps(key);
        const ff_name *name = instance_find_key(evaluator, &rules->names, key);
        if (name) {
            present[name - rules->names.entries] = 1;
        }
    }
    return ff_check_dependencies(evaluator, rules, present);
}

FF_NOINLINE static ff_verdict check_rare_rules(ff_evaluator *evaluator,
                                               const ff_object_rules *rules, instance object) {
    if (rules->min_properties > 0 || rules->max_properties != FF_UNBOUNDED) {
        size_t count = instance_count(evaluator, object);
        if (count < rules->min_properties || count > rules->max_properties) {
            return FF_FAILS;
        }
    }
    ff_verdict verdict =
        rules->dependency_count ? check_presence(evaluator, rules, object) : FF_PASSES;
    instance_cursor cursor = instance_open(object);
    for (instance key, value; rules->property_names && verdict != FF_FAILS &&
                              instance_next_member(&cursor, &key, &value);) {
        verdict = ff_both(verdict, judge_child(evaluator, rules->property_names, key));
    }
    return verdict;
}

FF_NOINLINE static ff_verdict check_rare_object(ff_evaluator *evaluator, const ff_node *node,
                                                instance object) {
    const ff_object_rules *rules = node->object;
    ff_verdict verdict =
        node->choices ? check_choices(evaluator, node->choices, object, FF_OBJECT) : FF_PASSES;
    if (rules && rules->has_rare_rules && verdict != FF_FAILS) {
        verdict = ff_both(verdict, check_rare_rules(evaluator, rules, object));
    }
    return rules && verdict != FF_FAILS
               ? ff_both(verdict, check_members(evaluator, rules, object, true))
               : verdict;
}

FF_NOINLINE static ff_verdict check_object(ff_evaluator *evaluator, const ff_node *node,
                                           instance object) {
    const ff_object_rules *rules = node->object;
    if (node->choices || rules->has_rare_rules || rules->pattern_count) {
        return check_rare_object(evaluator, node, object);
    }
    return check_members(evaluator, rules, object, false);
}

FF_NOINLINE static ff_verdict check_contains(ff_evaluator *evaluator, const ff_array_rules *rules,
                                             instance array, size_t marks) {
    marks = rules->contains_evaluates ? marks : 0;
    uint32_t enough =
        marks || rules->max_contains != FF_UNBOUNDED ? FF_UNBOUNDED : rules->min_contains;
    uint32_t matched = 0;
    uint32_t doubted = 0;
    uint32_t position = 0;
    instance_cursor cursor = instance_open(array);
    for (instance item; matched < enough && (marks || matched <= rules->max_contains) &&
                        instance_next_item(&cursor, &item);
         position++) {
        ff_verdict verdict = judge_child(evaluator, rules->contains, item);
        matched += verdict == FF_PASSES;
        doubted += verdict == FF_UNDECIDED;
        if (marks && verdict == FF_PASSES) {
            ff_mark(evaluator, marks, position);
        }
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

FF_NOINLINE static ff_verdict check_unique(ff_evaluator *evaluator, instance array) {
    size_t equal[2];
    const ff_value *tape = instance_tape(evaluator, array);
    return tape ? ff_check_unique(evaluator, tape, equal) : FF_UNDECIDED;
}

FF_INLINE ff_verdict check_items(ff_evaluator *evaluator, const ff_array_rules *rules,
                                 instance array) {
    ff_verdict verdict = FF_PASSES;
    size_t count = 0;
    instance_cursor cursor = instance_open(array);
    for (instance item; instance_next_item(&cursor, &item); count++) {
        evaluator->steps--;
        const ff_node *schema = count < rules->prefix_count ? rules->prefix[count] : rules->rest;
        ff_verdict applied = schema ? judge(evaluator, schema, item) : FF_PASSES;
        if (FF_UNLIKELY(applied != FF_PASSES)) {
            if (applied == FF_FAILS) {
                return FF_FAILS;
            }
            verdict = FF_UNDECIDED;
        }
    }
    if (count < rules->min_items || count > rules->max_items) {
        return FF_FAILS;
    }
    return rules->unique && count > 1 ? ff_both(verdict, check_unique(evaluator, array)) : verdict;
}

FF_NOINLINE static ff_verdict check_array(ff_evaluator *evaluator, const ff_node *node,
                                          instance array, size_t marks) {
    const ff_array_rules *rules = node->array;
    ff_verdict verdict = FF_PASSES;
    if (FF_UNLIKELY(node->choices || rules->contains)) {
        verdict = check_choices(evaluator, node->choices, array, FF_ARRAY);
        if (rules && rules->contains && verdict != FF_FAILS) {
            verdict = ff_both(verdict, check_contains(evaluator, rules, array, marks));
        }
        if (!rules || verdict == FF_FAILS) {
            return verdict;
        }
    }
    return ff_both(verdict, check_items(evaluator, rules, array));
}

#endif
