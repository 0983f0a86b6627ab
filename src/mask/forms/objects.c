/* An object's declared names, and the formulas of its members. */
#include "mask/forms/objects.h"

#include "mask/forms/unevaluated.h"
#include "validate/children.h"

static void list_names(ff_guide *guide, ff_word_list *words, const ff_object_rules *rules,
                       bool may_require) {
    words->expected = words->count + (rules ? rules->names.count : 0);
    for (uint32_t i = 0; rules && i < rules->names.count; i++) {
        const ff_name *name = &rules->names.entries[i];
        ff_list_word(guide, words, &name->key, may_require && name->required, false);
    }
}

/* The names that `propertyNames` lists are keys to offer, like those that are declared. */
static void list_named_keys(ff_guide *guide, ff_word_list *words, ff_formula *names) {
    for (const ff_variant *variant = ff_variants_of(guide, names); variant;
         variant = variant->next) {
        for (uint32_t i = 0; variant->kinds == FF_STRINGS && i < variant->listed_count; i++) {
            ff_list_word(guide, words, variant->listed[i], false, false);
        }
    }
}

static void apply_parts(ff_guide *guide, ff_variant *variant, ff_object_form *form,
                        ff_word_list *words) {
    const ff_view *names = &guide->views.anything;
    for (size_t i = 0; i < variant->view->count; i++) {
        const ff_part *part = &variant->view->parts[i];
        const ff_object_rules *rules = part->node->object;
        list_names(guide, words, rules, true);
        if (rules) {
            form->min_properties = FF_MAX(form->min_properties, rules->min_properties);
            form->max_properties = FF_MIN(form->max_properties, rules->max_properties);
            names = ff_view_with(&guide->views, names, rules->property_names, part->inner_scope);
            for (uint32_t n = 0; n < rules->dependency_count; n++) {
                form->implication_count += ff_count(rules->dependencies[n].key + 1);
            }
        }
        if (part->node->unevaluated_properties) {
            variant->judged |= FF_OBJECTS;
            ff_evaluating_nodes list = ff_list_evaluating_nodes(guide, variant, part);
            for (const ff_node *node; (node = ff_next_evaluating_node(&list)) != NULL;) {
                list_names(guide, words, node->object, false);
            }
        }
    }
    form->names = names->count > 0 ? ff_formula_of(guide, names, NULL) : NULL;
    if (form->names) {
        list_named_keys(guide, words, form->names);
    }
}

static uint32_t index_of(const ff_object_form *form, const ff_value *name) {
    return (uint32_t)(ff_find_word(&form->keys, ff_value_text(name)) - form->keys.words);
}

static void list_implications(const ff_variant *variant, const ff_object_form *form) {
    ff_implication *next = form->implications;
    for (size_t i = 0; i < variant->view->count; i++) {
        const ff_object_rules *rules = variant->view->parts[i].node->object;
        for (uint32_t n = 0; rules && n < rules->dependency_count; n++) {
            const ff_value *key = rules->dependencies[n].key;
            FF_EACH_ITEM(name, key + 1) {
                *next++ = (ff_implication){index_of(form, key), index_of(form, name)};
            }
        }
    }
}

void ff_add_implied(ff_guide *guide, const ff_object_form *form, uint64_t *words) {
    for (bool has_grown = true; has_grown && ff_guide_spend(guide, form->implication_count);) {
        has_grown = false;
        for (size_t i = 0; i < form->implication_count; i++) {
            ff_implication rule = form->implications[i];
            if (ff_has_bit(words, rule.from) && !ff_has_bit(words, rule.to)) {
                ff_set_bit(words, rule.to);
                has_grown = true;
            }
        }
    }
}

static ff_word_list list_words(ff_guide *guide, ff_variant *variant, ff_object_form *form) {
    ff_word_list words = {0};
    apply_parts(guide, variant, form, &words);
    for (const ff_fact *fact = variant->facts; fact; fact = fact->next) {
        if (fact->kind <= FF_FACT_MEMBER_FAILS) {
            bool is_absent = fact->kind == FF_FACT_ABSENT;
            ff_list_word(guide, &words, fact->value, !is_absent, is_absent);
        }
    }
    if (variant->listed) {
        FF_EACH_MEMBER(key, variant->listed[0]) {
            ff_list_word(guide, &words, key, true, false);
        }
    }
    return words;
}

ff_object_form *ff_object_form_of(ff_guide *guide, ff_variant *variant) {
    ff_object_form *form = variant->object ? NULL : FF_GUIDE_NEW(guide, ff_object_form, 1);
    if (!form) {
        return variant->object;
    }
    form->max_properties = form->keys.max_length = FF_UNBOUNDED;
    if (!ff_set_words(guide, &form->keys, list_words(guide, variant, form))) {
        return NULL;
    }
    ff_apply_counts(variant, &form->min_properties, &form->max_properties);
    form->set_words = ff_words_for(form->keys.word_count);
    form->required = FF_GUIDE_NEW(guide, uint64_t, 2 * form->set_words);
    form->implications = FF_GUIDE_NEW(guide, ff_implication, form->implication_count + 1);
    if (!form->required || !form->implications) {
        return NULL;
    }
    form->none = form->required + form->set_words;
    for (uint32_t i = 0; i < form->keys.word_count; i++) {
        if (form->keys.words[i].is_required) {
            ff_set_bit(form->required, i);
        }
    }
    list_implications(variant, form);
    ff_add_implied(guide, form, form->required);
    return variant->object = form;
}

/* As ff_next_member_schema(), and for an absent name too. */
static const ff_node *next_schema(ff_member_schemas *list, ff_guide *guide,
                                  const ff_object_rules *rules, ff_text name) {
    if (name.data) {
        return ff_next_member_schema(list, guide->evaluator, rules, name);
    }
    return rules && list->next++ == 0 ? rules->additional : NULL;
}

static bool may_be_evaluated(ff_guide *guide, const ff_variant *variant, const ff_part *part,
                             ff_text name) {
    ff_evaluating_nodes list = ff_list_evaluating_nodes(guide, variant, part);
    for (const ff_node *node; (node = ff_next_evaluating_node(&list)) != NULL;) {
        ff_member_schemas schemas = {0};
        if ((node->unevaluated_properties && node != part->node) ||
            next_schema(&schemas, guide, node->object, name) || schemas.undecided) {
            return true;
        }
    }
    return list.is_partial;
}

static const ff_view *member_view(ff_guide *guide, const ff_variant *variant, ff_text name) {
    const ff_view *view = &guide->views.anything;
    for (size_t i = 0; i < variant->view->count && ff_guide_spend(guide, 1); i++) {
        const ff_part *part = &variant->view->parts[i];
        ff_member_schemas list = {0};
        for (const ff_node *node; (node = next_schema(&list, guide, part->node->object, name));) {
            view = ff_view_with(&guide->views, view, node, part->inner_scope);
        }
        const ff_node *rest = part->node->unevaluated_properties;
        if (rest && !may_be_evaluated(guide, variant, part, name)) {
            view = ff_view_with(&guide->views, view, rest, part->inner_scope);
        }
    }
    return view;
}

ff_formula *ff_other_member(ff_guide *guide, const ff_variant *variant, ff_text name) {
    return ff_formula_of(guide, member_view(guide, variant, name), NULL);
}

ff_formula *ff_make_member(ff_guide *guide, const ff_variant *variant, ff_word *word) {
    if (variant->listed) {
        return word->member = ff_formula_equal_to(guide, word->value + 1);
    }
    const ff_negation *negations = NULL;
    for (const ff_fact *fact = variant->facts; fact; fact = fact->next) {
        if (fact->kind == FF_FACT_MEMBER_FAILS &&
            ff_text_equal(ff_value_text(fact->value), word->text)) {
            negations = ff_negation_with(guide, negations, fact->negation);
        }
    }
    return word->member = ff_formula_of(guide, member_view(guide, variant, word->text), negations);
}

/* Whether the node passes a value that takes no search to find, such as an empty array. */
static bool has_plain_value(const ff_node *node) {
    if (node->passes || node->steps) {
        return node->passes != 0;
    }
    if (node->choices) {
        return (node->choices->kinds & node->accepts & FF_STRINGS) && !node->choices->next &&
               !node->string;
    }
    const ff_array_rules *array = node->accepts & FF_ARRAYS ? node->array : NULL;
    const ff_object_rules *object = node->accepts & FF_OBJECTS ? node->object : NULL;
    return (array && array->min_items == 0 && array->min_contains == 0) ||
           (object && object->required_count == 0 && object->min_properties == 0);
}

/* Most properties have one simple subschema, and most are never written. This spares them their
 * formulas. */
static bool has_plain_member(ff_guide *guide, const ff_variant *variant, ff_text name) {
    const ff_node *only = NULL;
    for (size_t i = 0; i < variant->view->count; i++) {
        const ff_node *part = variant->view->parts[i].node;
        ff_member_schemas list = {0};
        for (const ff_node *node; (node = next_schema(&list, guide, part->object, name));) {
            if (only) {
                return false;
            }
            only = node->shortcut;
        }
        if (part->unevaluated_properties) {
            return false;
        }
    }
    return !variant->facts && (!only || has_plain_value(only));
}

bool ff_word_can_be_key(ff_guide *guide, const ff_variant *variant, uint32_t index) {
    const ff_object_form *form = variant->object;
    ff_word *word = &form->keys.words[index];
    if (!ff_has_bit(form->keys.allowed, index)) {
        return false;
    }
    /* With the budget spent it gets the benefit of the doubt, since the answer is kept. */
    return !ff_guide_spend(guide, 1 + variant->view->count) ||
           ((!form->names || ff_formula_check(guide, form->names, word->value) != FF_FAILS) &&
            (has_plain_member(guide, variant, word->text) ||
             ff_formula_is_viable(guide, ff_member_formula(guide, variant, word))));
}

static bool has_enough_keys(ff_guide *guide, const ff_variant *variant) {
    const ff_object_form *form = variant->object;
    uint32_t count = 0;
    for (uint32_t i = 0; i < form->keys.word_count && count < form->min_properties; i++) {
        count += ff_word_can_be_key(guide, variant, i);
    }
    for (size_t i = 0; i < variant->view->count; i++) {
        const ff_object_rules *rules = variant->view->parts[i].node->object;
        if (rules && rules->pattern_count > 0) {
            return true;
        }
    }
    return count >= form->min_properties ||
           ff_formula_is_viable(guide, ff_other_member(guide, variant, FF_NO_TEXT));
}

bool ff_object_is_viable(ff_guide *guide, ff_variant *variant) {
    const ff_object_form *form = ff_object_form_of(guide, variant);
    if (!form) {
        return false;
    }
    FF_EACH_BIT(index, form->required, 0, form->keys.word_count) {
        if (!ff_word_can_be_key(guide, variant, index)) {
            return false;
        }
    }
    size_t required = ff_count_bits(form->required, form->set_words);
    return FF_MAX(required, form->min_properties) <= form->max_properties &&
           (required >= form->min_properties || has_enough_keys(guide, variant));
}
