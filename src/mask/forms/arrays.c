#include "mask/forms/arrays.h"

#include "mask/forms/unevaluated.h"
#include "validate/children.h"

static void apply_rules(ff_variant *variant, ff_array_form *form, const ff_part *part) {
    const ff_array_rules *rules = part->node->array;
    form->min_items = FF_MAX(form->min_items, rules->min_items);
    form->max_items = FF_MIN(form->max_items, rules->max_items);
    form->prefix_count = FF_MAX(form->prefix_count, rules->prefix_count);
    form->is_unique |= rules->unique;
    if (rules->contains && form->contains) {
        variant->judged |= FF_ARRAYS;
    } else if (rules->contains) {
        form->contains = part;
        form->min_contains = rules->min_contains;
        form->max_contains = rules->max_contains;
    }
}

/* The items that the part's `unevaluatedItems` may have to pass over: some, or FF_UNBOUNDED. */
static uint32_t count_evaluated(ff_guide *guide, const ff_variant *variant, const ff_part *part) {
    ff_evaluating_nodes list = ff_list_evaluating_nodes(guide, variant, part);
    uint32_t count = 0;
    for (const ff_node *node; (node = ff_next_evaluating_node(&list)) != NULL;) {
        const ff_array_rules *rules = node->array;
        if ((node->unevaluated_items && node != part->node) ||
            (rules && (rules->rest || (rules->contains && rules->contains_evaluates)))) {
            return FF_UNBOUNDED;
        }
        count = FF_MAX(count, rules ? rules->prefix_count : 0);
    }
    return list.is_partial ? FF_UNBOUNDED : count;
}

const ff_array_form *ff_array_form_of(ff_guide *guide, ff_variant *variant) {
    ff_array_form *form = variant->array ? NULL : FF_GUIDE_NEW(guide, ff_array_form, 1);
    if (!form) {
        return variant->array;
    }
    form->max_items = form->max_contains = FF_UNBOUNDED;
    if (variant->listed) {
        form->min_items = form->max_items = form->prefix_count =
            (uint32_t)ff_count(variant->listed[0]);
    }
    for (size_t i = 0; i < variant->view->count; i++) {
        const ff_part *part = &variant->view->parts[i];
        if (part->node->array) {
            apply_rules(variant, form, part);
        }
        if (part->node->unevaluated_items) {
            uint32_t count = count_evaluated(guide, variant, part);
            form->prefix_count = FF_MAX(form->prefix_count, count == FF_UNBOUNDED ? 0 : count);
            variant->judged |= FF_ARRAYS;
        }
    }
    ff_apply_counts(variant, &form->min_items, &form->max_items);
    form->items = ff_guide_allocate(guide, (form->prefix_count + (size_t)1) * sizeof *form->items);
    if (form->items && variant->listed) {
        size_t index = 0;
        FF_EACH_ITEM(item, variant->listed[0]) {
            form->items[index++][FF_ITEM_UNCOUNTED] = ff_formula_equal_to(guide, item);
        }
    }
    return variant->array = form->items ? form : NULL;
}

static const ff_view *item_view(ff_guide *guide, const ff_variant *variant, uint32_t index) {
    const ff_view *view = &guide->views.anything;
    for (size_t i = 0; i < variant->view->count; i++) {
        const ff_part *part = &variant->view->parts[i];
        const ff_node *node = ff_item_schema(part->node, index);
        if (part->node->unevaluated_items && index >= count_evaluated(guide, variant, part)) {
            node = part->node->unevaluated_items;
        }
        view = ff_view_with(&guide->views, view, node, part->inner_scope);
    }
    return view;
}

ff_formula *ff_item_formula(ff_guide *guide, const ff_variant *variant, uint32_t index,
                            ff_item_role role) {
    const ff_array_form *form = variant->array;
    index = FF_MIN(index, form->prefix_count);
    ff_formula **formula = &form->items[index][role];
    if (*formula) {
        return *formula;
    }
    const ff_view *view = item_view(guide, variant, index);
    const ff_negation *negations = NULL;
    if (form->contains) {
        ff_negation contains = {.node = form->contains->node->array->contains,
                                .scope = form->contains->inner_scope};
        if (role == FF_ITEM_COUNTED) {
            view = ff_view_with(&guide->views, view, contains.node, contains.scope);
        } else if (form->max_contains != FF_UNBOUNDED) {
            negations = ff_negation_with(guide, NULL, contains);
        }
    }
    return *formula = ff_formula_of(guide, view, negations);
}

static bool has_item(ff_guide *guide, const ff_variant *variant, uint32_t index,
                     ff_item_role role) {
    return ff_formula_is_viable(guide, ff_item_formula(guide, variant, index, role));
}

bool ff_array_is_viable(ff_guide *guide, ff_variant *variant) {
    const ff_array_form *form = ff_array_form_of(guide, variant);
    if (!form || FF_MAX(form->min_items, form->min_contains) > form->max_items ||
        form->min_contains > form->max_contains) {
        return false;
    }
    bool can_count = form->min_contains == 0;
    for (uint32_t i = 0; i <= form->prefix_count && (i < form->min_items || !can_count); i++) {
        bool counts = form->contains && has_item(guide, variant, i, FF_ITEM_COUNTED);
        if (!counts && !has_item(guide, variant, i, FF_ITEM_UNCOUNTED)) {
            return false;
        }
        can_count |= counts;
    }
    return can_count;
}
