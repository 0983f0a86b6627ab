#include "mask/forms/unevaluated.h"

ff_evaluating_nodes ff_list_evaluating_nodes(ff_guide *guide, const ff_variant *variant,
                                             const ff_part *part) {
    const ff_view *below = ff_wide_view_of(&guide->views, part->node, part->scope);
    return (ff_evaluating_nodes){guide, variant, below, 0, below->is_partial};
}

static bool holds(const ff_view *view, const ff_node *node) {
    for (size_t i = 0; i < view->count; i++) {
        if (view->parts[i].node == node) {
            return true;
        }
    }
    return false;
}

/* A wide view leaves out dependent schemas, so they are added as they are met. */
static void add_dependents(ff_evaluating_nodes *list, ff_part part) {
    for (const ff_step *step = part.node->steps; step; step = step->next) {
        for (uint32_t i = 0; step->operation == FF_DEPENDENT && i < step->dependents->count; i++) {
            const ff_node *node = step->dependents->entries[i].schema;
            list->below = ff_view_with(&list->guide->views, list->below, node, part.inner_scope);
            const ff_view *own = ff_view_of(&list->guide->views, node, part.inner_scope);
            list->is_partial |= own->has_unions || own->has_conditions;
        }
    }
}

const ff_node *ff_next_evaluating_node(ff_evaluating_nodes *list) {
    const ff_variant *variant = list->variant;
    while (list->next < list->below->count) {
        if (!ff_guide_spend(list->guide, 1 + variant->view->count / 4)) {
            list->is_partial = true;
            break;
        }
        ff_part part = list->below->parts[list->next++];
        if (variant->may_apply_more || holds(variant->view, part.node)) {
            add_dependents(list, part);
            return part.node;
        }
    }
    return NULL;
}
