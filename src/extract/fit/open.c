/* An object whose schema is silent about other keys passes whatever they are called. So a value
 * that passes may still hold a declared property in another style, or inside a wrapper. */
#include "extract/fit/names.h"

enum {
    MOST_NESTED_UNIONS = 4,
    /* Past this many, the branches that pass no longer guide the names of keys. */
    MOST_PASSING_BRANCHES = 16,
    STEPS_PER_BRANCH = 8,
    SMALL_SUBSCHEMA = 64,
    FEW_ENTRIES = 8
};

static bool has_undeclared(ff_evaluator *evaluator, const ff_node *node, const ff_value *value,
                           int unions);

static bool has_unlisted_key(const ff_object_rules *rules, const ff_value *object) {
    FF_EACH_MEMBER(key, object) {
        if (!rules->names.count || !ff_names_find_key(&rules->names, key)) {
            return true;
        }
    }
    return false;
}

/* Such as a list of a few tags, which needs no look-up of its subschema. */
FF_INLINE bool is_short_and_keyless(const ff_value *container) {
    const ff_value *end = container + FF_MIN(ff_after(container) - container, FEW_ENTRIES);
    const ff_value *entry = container;
    while (entry < end && ff_kind_of(entry) != FF_OBJECT) {
        entry++;
    }
    return entry == ff_after(container);
}

static bool in_members(ff_evaluator *evaluator, const ff_object_rules *rules,
                       const ff_value *object) {
    size_t count = 0;
    FF_EACH_MEMBER(key, object) {
        count++;
        if (ff_kind_of(key + 1) < FF_ARRAY || is_short_and_keyless(key + 1)) {
            continue;
        }
        const ff_name *name = rules->names.count ? ff_names_find_key(&rules->names, key) : NULL;
        const ff_node *node = ff_schema_by_name(rules, name);
        if (rules->pattern_count > 0 || (node && has_undeclared(evaluator, node, key + 1, 0))) {
            return true;
        }
    }
    /* It has passed, so if it has only as many keys as are required, those are its keys. */
    return !rules->additional && count > rules->required_count && has_unlisted_key(rules, object);
}

static bool in_items(ff_evaluator *evaluator, const ff_array_rules *rules, const ff_value *array) {
    size_t index = 0;
    FF_EACH_ITEM(item, array) {
        const ff_node *node = index < rules->prefix_count ? rules->prefix[index] : rules->rest;
        index++;
        if (ff_kind_of(item) >= FF_ARRAY && node && has_undeclared(evaluator, node, item, 0)) {
            return true;
        }
    }
    return false;
}

/* Only a union that stands alone is followed, into the first branch that passes. */
static bool in_union(ff_evaluator *evaluator, const ff_node *node, const ff_value *value,
                     int unions) {
    const ff_step *step = node->steps;
    if (!ff_is_union(step) || step->next || node->object || node->array || node->needs_tracking ||
        unions >= MOST_NESTED_UNIONS) {
        return true;
    }
    for (uint32_t i = 0; i < step->count; i++) {
        if (ff_evaluate(evaluator, step->branches[i], value, NULL) == FF_PASSES) {
            return has_undeclared(evaluator, step->branches[i], value, unions + 1);
        }
    }
    return true;
}

/* It follows the evaluator's own routes, so that a clean value costs no views. */
static bool has_undeclared(ff_evaluator *evaluator, const ff_node *node, const ff_value *value,
                           int unions) {
    node = node->shortcut ? node->shortcut : node;
    ff_kind kind = ff_kind_of(value);
    const void *operand = node->operands[ff_family_of(kind)];
    switch ((ff_method)node->methods[kind]) {
    case FF_BY_VALUES:
    case FF_BY_MEMBERS:
    case FF_BY_OBJECT:
        return in_members(evaluator, operand, value);
    case FF_BY_ITEMS:
    case FF_BY_ARRAY:
        return in_items(evaluator, operand, value);
    default:
        break;
    }
    if (node->steps) {
        return in_union(evaluator, node, value, unions);
    }
    if (node->needs_tracking) {
        return true;
    }
    if (kind == FF_ARRAY) {
        return node->array && in_items(evaluator, node->array, value);
    }
    if (node->object) {
        return in_members(evaluator, node->object, value);
    }
    const ff_value *source = node->source;
    return source && (ff_after(source) - source > SMALL_SUBSCHEMA || ff_get(source, FF_DROP_EXTRA));
}

bool ff_may_have_undeclared_key(ff_fitter *fitter, const ff_node *node, const ff_value *value) {
    return ff_is(value, FF_CONTAINERS) &&
           fitter->fits & (FF_FIT_KEY_STYLE | FF_FIT_WRAPPER | FF_FIT_DROP_EXTRA) &&
           has_undeclared(fitter->views.evaluator, node, value, 0);
}

/* An exact key counts for more than one in another style. */
static size_t count_places(ff_fitter *fitter, const ff_view *view, const ff_value *object) {
    size_t count = 0;
    FF_EACH_MEMBER(key, object) {
        ff_fitter_spend(fitter, 1 + key->length / 8);
        count += ff_find_property(&fitter->views, view, ff_value_text(key)) ? 2
                 : ff_find_restyled(fitter, view, ff_value_text(key))       ? 1
                                                                            : 0;
    }
    return count;
}

/* A branch that allows anything takes the value as it is, so it then stands alone. A branch that
 * would drop members is taken only if all do, and then only the one that keeps most. */
static const ff_view *with_passing(ff_fitter *fitter, const ff_view *view, const ff_step *step,
                                   const ff_value *value, const ff_scope *scope) {
    ff_views *views = &fitter->views;
    const ff_view *fuller = view;
    const ff_node *dropping = NULL;
    size_t most_places = 0;
    size_t passing = 0;
    for (uint32_t i = 0; i < step->count && !ff_fitter_halted(fitter); i++) {
        const ff_node *branch = step->branches[i];
        ff_fitter_spend(fitter, STEPS_PER_BRANCH);
        const ff_view *own = ff_view_of(views, branch, scope);
        if (!ff_passes(fitter, own, value)) {
            continue;
        }
        bool is_object = ff_is(value, FF_OBJECTS);
        if (is_object && ff_other_keys_of(fitter, own) == FF_OTHERS_DROPPED) {
            size_t places = count_places(fitter, own, value);
            dropping = !dropping || places > most_places ? branch : dropping;
            most_places = FF_MAX(most_places, places);
        } else if (!own->named && !own->has_unions && !own->has_conditions) {
            return ff_view_with(views, view, branch, scope);
        } else if (passing++ < MOST_PASSING_BRANCHES) {
            fuller = ff_view_with(views, fuller, branch, scope);
        }
    }
    return passing > 0 ? fuller : ff_view_with(views, view, dropping, scope);
}

const ff_view *ff_with_passing_branches(ff_fitter *fitter, const ff_view *view,
                                        const ff_value *value) {
    for (const ff_view *before = NULL; view != before && !ff_fitter_halted(fitter);) {
        const ff_scope *scope;
        const ff_step *step = ff_view_open_union(&fitter->views, view, NULL, &scope);
        before = view;
        view = step ? with_passing(fitter, view, step, value, scope) : view;
    }
    return view;
}

const ff_view *ff_settled_view(ff_fitter *fitter, const ff_view *view, const ff_value *value) {
    for (const ff_view *before = NULL; view != before && !ff_fitter_halted(fitter);) {
        before = view;
        view = ff_with_passing_branches(fitter, view, value);
        view = view->has_conditions ? ff_view_under_conditions(&fitter->views, view, value) : view;
    }
    return view;
}
