/* Which keys an object can have: those whose name is allowed and whose value can exist. */
#include "mask/forms/objects.h"
#include "mask/forms/unevaluated.h"

/* The keys that match any of some patterns. */
typedef struct matching {
    const ff_language *language; /* NULL if that was too costly */
    size_t count;
} matching;

static const ff_language *language_of(ff_guide *guide, const ff_pattern_property *property) {
    return ff_pattern_language(guide, ff_value_text(property->source));
}

static void add_patterns(ff_guide *guide, matching *keys, const ff_object_rules *rules) {
    for (uint32_t i = 0; rules && i < rules->pattern_count; i++) {
        if (keys->count++ == 0) {
            keys->language = language_of(guide, &rules->patterns[i]);
        } else if (keys->language) {
            keys->language = ff_combine_languages(guide, keys->language, FF_UNION,
                                                  language_of(guide, &rules->patterns[i]));
        }
    }
}

static void keep_matching(ff_guide *guide, ff_object_form *form, matching keys) {
    form->keys.allows_others &= keys.count > 0;
    if (form->keys.allows_others) {
        form->checks_others |=
            !ff_restrict_others(guide, &form->keys, FF_INTERSECTION, keys.language);
    }
}

static bool rejects_all(ff_guide *guide, const ff_node *node, const ff_part *part) {
    return node && !ff_formula_is_viable(
                       guide, ff_formula_of(
                                  guide, ff_view_of(&guide->views, node, part->inner_scope), NULL));
}

static void apply_patterns(ff_guide *guide, ff_object_form *form, const ff_part *part) {
    const ff_object_rules *rules = part->node->object;
    form->has_patterns |= rules->pattern_count > 0;
    if (rejects_all(guide, rules->additional, part)) {
        matching keys = {0};
        add_patterns(guide, &keys, rules);
        keep_matching(guide, form, keys);
    }
    for (uint32_t i = 0; i < rules->pattern_count && form->keys.allows_others; i++) {
        if (rejects_all(guide, rules->patterns[i].schema, part)) {
            form->checks_others |= !ff_restrict_others(guide, &form->keys, FF_DIFFERENCE,
                                                       language_of(guide, &rules->patterns[i]));
        }
    }
}

static void apply_unevaluated(ff_guide *guide, const ff_variant *variant, const ff_part *part) {
    ff_object_form *form = variant->object;
    bool is_closed = rejects_all(guide, part->node->unevaluated_properties, part);
    matching keys = {0};
    ff_evaluating_nodes list = ff_list_evaluating_nodes(guide, variant, part);
    for (const ff_node *node; (node = ff_next_evaluating_node(&list)) != NULL;) {
        is_closed &= !(node->unevaluated_properties && node != part->node) &&
                     !(node->object && node->object->additional);
        add_patterns(guide, &keys, node->object);
    }
    form->has_patterns |= keys.count > 0;
    if (is_closed && !list.is_partial) {
        keep_matching(guide, form, keys);
    }
}

/* The names that `propertyNames` lists are words already. */
static void apply_names(ff_guide *guide, ff_object_form *form) {
    ff_variant *open = NULL;
    size_t count = 0;
    for (ff_variant *at = ff_variants_of(guide, form->names); at; at = at->next) {
        if (!at->listed && ff_variant_is_viable(guide, at, FF_STRINGS)) {
            open = at;
            count++;
        }
    }
    const ff_string_form *names = count == 1 ? ff_string_form_of(guide, open) : NULL;
    form->keys.allows_others &= count > 0;
    form->checks_others |=
        !names || names->word_count > 0 || (open->judged & FF_STRINGS) || open->has_rivals;
    if (names) {
        form->keys.min_length = names->min_length;
        form->keys.max_length = names->max_length;
        form->checks_others |=
            names->language &&
            !ff_restrict_others(guide, &form->keys, FF_INTERSECTION, names->language);
    }
}

/* A type that ignores unknown keys would only drop them, so a model is not offered any. Its schema
 * says so by a keyword; the one that is shown in its place is just silent about them. */
static bool drops_other_keys(ff_guide *guide, const ff_view *view) {
    bool drops = false;
    for (size_t i = 0; i < view->count; i++) {
        const ff_node *node = view->parts[i].node;
        if (!ff_is(node->source, FF_OBJECTS)) {
            continue;
        }
        FF_EACH_MEMBER(key, node->source) {
            if (!ff_guide_spend(guide, 1) || ff_string_is(key, "additionalProperties") ||
                ff_string_is(key, "patternProperties") ||
                ff_string_is(key, "unevaluatedProperties")) {
                return false;
            }
            drops |= (guide->is_shown && ff_string_is(key, "properties")) ||
                     (ff_string_is(key, "x-formfit-drop-extra") && ff_kind_of(key + 1) == FF_TRUE);
        }
    }
    return drops;
}

static void find_other_keys(ff_guide *guide, const ff_variant *variant) {
    ff_object_form *form = variant->object;
    form->keys.allows_others = !variant->listed && !drops_other_keys(guide, variant->view);
    for (size_t i = 0; i < variant->view->count; i++) {
        const ff_part *part = &variant->view->parts[i];
        if (part->node->object) {
            apply_patterns(guide, form, part);
        }
        if (part->node->unevaluated_properties) {
            apply_unevaluated(guide, variant, part);
        }
    }
    if (form->keys.allows_others && form->names) {
        apply_names(guide, form);
    }
    if (form->keys.allows_others && !form->has_patterns) {
        form->others = ff_other_member(guide, variant, FF_NO_TEXT);
        form->keys.allows_others = ff_formula_is_viable(guide, form->others);
    }
    form->keys.allows_others = ff_has_other_strings(&form->keys);
}

static void find_declared_keys(ff_guide *guide, const ff_variant *variant) {
    const ff_object_form *form = variant->object;
    uint64_t *allowed = form->keys.allowed;
    for (uint32_t i = 0; i < form->keys.word_count; i++) {
        if (!ff_word_can_be_key(guide, variant, i)) {
            ff_clear_bit(allowed, i);
        }
    }
    for (bool has_shrunk = true; has_shrunk && ff_guide_spend(guide, form->implication_count);) {
        has_shrunk = false;
        for (size_t i = 0; i < form->implication_count; i++) {
            ff_implication rule = form->implications[i];
            if (ff_has_bit(allowed, rule.from) && !ff_has_bit(allowed, rule.to)) {
                ff_clear_bit(allowed, rule.from);
                has_shrunk = true;
            }
        }
    }
}

const ff_object_form *ff_ready_object_form(ff_guide *guide, ff_variant *variant) {
    ff_object_form *form = ff_object_form_of(guide, variant);
    if (form && !form->is_ready) {
        find_declared_keys(guide, variant);
        find_other_keys(guide, variant);
        form->is_ready = true;
    }
    return form;
}
