#include "validate/explain/faults.h"

typedef struct search {
    formfit_context *context;
    ff_evaluator *evaluator;
    const ff_node *node;
    const ff_value *value;
    ff_fault_handler *handle;
    void *user;
} search;

FF_INLINE void tell(const search *s, ff_fault *fault) {
    fault->node = s->node;
    fault->value = s->value;
    s->handle(s->user, fault);
}

FF_INLINE void check_count(const search *s, size_t count, ff_keyword low, uint32_t least,
                           ff_keyword high, uint32_t most) {
    if (count < least) {
        tell(s, &(ff_fault){.keyword = low, .limit = least, .found = count});
    }
    if (most != FF_UNBOUNDED && count > most) {
        tell(s, &(ff_fault){.keyword = high, .limit = most, .found = count});
    }
}

static void check_number(const search *s, const ff_number_rules *rules) {
    ff_text number = ff_value_text(s->value);
    unsigned broken = ff_broken_bounds(rules, number);
    if (broken & FF_BREAKS_MINIMUM) {
        tell(s, &(ff_fault){.keyword = FF_KEYWORD_MINIMUM, .bound = rules->minimum});
    }
    if (broken & FF_BREAKS_EXCLUSIVE_MINIMUM) {
        tell(s, &(ff_fault){.keyword = FF_KEYWORD_EXCLUSIVE_MINIMUM,
                            .bound = rules->exclusive_minimum});
    }
    if (broken & FF_BREAKS_MAXIMUM) {
        tell(s, &(ff_fault){.keyword = FF_KEYWORD_MAXIMUM, .bound = rules->maximum});
    }
    if (broken & FF_BREAKS_EXCLUSIVE_MAXIMUM) {
        tell(s, &(ff_fault){.keyword = FF_KEYWORD_EXCLUSIVE_MAXIMUM,
                            .bound = rules->exclusive_maximum});
    }
    if (rules->multiple_of &&
        ff_check_multiple(s->evaluator, rules->multiple_of, number) == FF_FAILS) {
        tell(s, &(ff_fault){.keyword = FF_KEYWORD_MULTIPLE_OF, .bound = rules->multiple_of});
    }
    if (!ff_meets_integer_format(s->evaluator, rules, s->value)) {
        tell(s, &(ff_fault){.keyword = FF_KEYWORD_FORMAT});
    }
}

static void check_string(const search *s, const ff_string_rules *rules) {
    ff_text text = ff_value_text(s->value);
    if ((rules->min_length > 0 || rules->max_length != FF_UNBOUNDED) &&
        ff_evaluator_spend(s->evaluator, text.length / 64)) {
        check_count(s, ff_utf8_count(text), FF_KEYWORD_MIN_LENGTH, rules->min_length,
                    FF_KEYWORD_MAX_LENGTH, rules->max_length);
    }
    if (rules->pattern && ff_check_pattern(s->evaluator, rules->pattern, text) == FF_FAILS) {
        tell(s, &(ff_fault){.keyword = FF_KEYWORD_PATTERN});
    }
    if (rules->format && ff_check_format(s->evaluator, rules, text) == FF_FAILS) {
        tell(s, &(ff_fault){.keyword = FF_KEYWORD_FORMAT});
    }
}

static void check_contains(const search *s, const ff_array_rules *rules, const ff_scope *scope) {
    size_t sure = 0;
    size_t possible = 0;
    FF_EACH_ITEM(item, s->value) {
        ff_verdict verdict = ff_evaluate(s->evaluator, rules->contains, item, scope);
        sure += verdict == FF_PASSES;
        possible += verdict != FF_FAILS;
    }
    ff_keyword low = rules->min_contains == 1 ? FF_KEYWORD_CONTAINS : FF_KEYWORD_MIN_CONTAINS;
    uint32_t least = possible < rules->min_contains ? rules->min_contains : 0;
    check_count(s, sure, low, least, FF_KEYWORD_MAX_CONTAINS, rules->max_contains);
}

static void check_array(const search *s, const ff_array_rules *rules, const ff_scope *scope) {
    if (rules->min_items > 0 || rules->max_items != FF_UNBOUNDED) {
        size_t count = ff_count(s->value);
        ff_evaluator_spend(s->evaluator, count / 4);
        check_count(s, count, FF_KEYWORD_MIN_ITEMS, rules->min_items, FF_KEYWORD_MAX_ITEMS,
                    rules->max_items);
    }
    size_t equal[2];
    if (rules->unique && ff_check_unique(s->evaluator, s->value, equal) == FF_FAILS) {
        tell(s, &(ff_fault){
                    .keyword = FF_KEYWORD_UNIQUE_ITEMS, .earlier = equal[0], .found = equal[1]});
    }
    if (rules->contains) {
        check_contains(s, rules, scope);
    }
}

const bool *ff_names_present(formfit_context *context, const ff_names *names,
                             const ff_value *object) {
    bool *present = FF_NEW_ARRAY(&context->arena, bool, names->count + 1);
    if (!present) {
        context->out_of_memory = true;
        return NULL;
    }
    FF_EACH_MEMBER(key, object) {
        const ff_name *name = ff_names_find_key(names, key);
        present[name ? name - names->entries : names->count] = true;
    }
    return present;
}

const ff_value *ff_first_missing(formfit_context *context, const ff_fault *fault) {
    const ff_names *names = &fault->node->object->names;
    const bool *present = ff_names_present(context, names, fault->value);
    for (uint32_t i = 0; present && i < names->count; i++) {
        if (names->entries[i].required && !present[i]) {
            return &names->entries[i].key;
        }
    }
    return NULL;
}

static void check_dependencies(const search *s, const ff_object_rules *rules) {
    const ff_names *names = &rules->names;
    const bool *present = ff_evaluator_spend(s->evaluator, names->count)
                              ? ff_names_present(s->context, names, s->value)
                              : NULL;
    for (uint32_t i = 0; present && i < rules->dependency_count; i++) {
        const ff_dependency *dependency = &rules->dependencies[i];
        if (!ff_is_present(names, present, dependency->key)) {
            continue;
        }
        size_t missing = 0;
        FF_EACH_ITEM(name, dependency->key + 1) {
            missing += !ff_is_present(names, present, name);
        }
        if (missing > 0) {
            tell(s, &(ff_fault){.keyword = dependency->keyword,
                                .dependent = dependency->key,
                                .found = missing});
        }
    }
}

static void check_object(const search *s, const ff_object_rules *rules) {
    size_t count = 0;
    size_t required = 0;
    int64_t steps = 0;
    FF_EACH_MEMBER(key, s->value) {
        if (required < rules->required_count) {
            const ff_name *name = ff_names_probe_key(&rules->names, key, &steps);
            required += name && name->required;
        } else if (!rules->has_rare_rules) {
            break;
        }
        count++;
    }
    ff_evaluator_spend(s->evaluator, count + (size_t)-steps);
    if (required < rules->required_count) {
        tell(s, &(ff_fault){.keyword = FF_KEYWORD_REQUIRED,
                            .found = rules->required_count - required});
    }
    if (rules->dependency_count > 0) {
        check_dependencies(s, rules);
    }
    check_count(s, count, FF_KEYWORD_MIN_PROPERTIES, rules->min_properties,
                FF_KEYWORD_MAX_PROPERTIES, rules->max_properties);
}

void ff_find_faults(formfit_context *context, ff_evaluator *evaluator, const ff_node *node,
                    const ff_value *value, const ff_scope *scope, ff_fault_handler *handle,
                    void *user) {
    const search s = {context, evaluator, node, value, handle, user};
    if (!ff_is(value, node->types)) {
        tell(&s, &(ff_fault){.keyword = FF_KEYWORD_TYPE});
        /* A fraction in place of an integer may be out of range as well. */
        if (node->number && ff_is(value, FF_NUMBERS) && node->types & FF_NUMBERS) {
            check_number(&s, node->number);
        }
        return;
    }
    for (const ff_choices *choices = node->choices; choices; choices = choices->next) {
        if (ff_check_choice(evaluator, choices, value) == FF_FAILS) {
            tell(&s, &(ff_fault){.keyword = choices->is_const ? FF_KEYWORD_CONST : FF_KEYWORD_ENUM,
                                 .choices = choices});
        }
    }
    if (node->object && ff_is(value, FF_OBJECTS)) {
        check_object(&s, node->object);
    } else if (node->string && ff_is(value, FF_STRINGS)) {
        check_string(&s, node->string);
    } else if (node->number && ff_is(value, FF_NUMBERS)) {
        check_number(&s, node->number);
    } else if (node->array && ff_is(value, FF_ARRAYS)) {
        check_array(&s, node->array, scope);
    }
}
