/* Finds the targets of dynamic references, and makes plain ones of those that can have only one. */
#include "schema/compiler/compiler.h"

/* A name that some dynamic reference asks for. */
typedef struct dynamic_name {
    size_t anchor_count; /* In the resources that the root reaches */
    bool is_searched;
    const ff_node *outermost; /* What outermost_on_every_way() found */
} dynamic_name;

void ff_add_way(ff_compiler *c, ff_site *from, ff_site *to) {
    ff_way *way = ff_needed(c, FF_NEW(&c->scratch, ff_way));
    if (way) {
        *way = (ff_way){to, from->ways};
        from->ways = way;
    }
}

void ff_make_dynamic(ff_compiler *c, ff_step *step, const ff_anchor *anchor) {
    /* The root's resource is the outermost in every scope. */
    const ff_anchor *outermost = ff_anchor_in(c->root_site, anchor->name);
    if (outermost && outermost->is_dynamic) {
        step->branches[0] = ff_node_for(c, c->root_site, outermost->schema);
        return;
    }
    ff_dynamic_reference *reference = ff_needed(c, FF_NEW(&c->scratch, ff_dynamic_reference));
    void **name = ff_needed(c, ff_map_slot(&c->dynamic_names, anchor->name));
    if (reference && name && (*name || (*name = ff_needed(c, FF_NEW(&c->scratch, dynamic_name))))) {
        step->operation = FF_DYNAMIC_REF;
        step->anchor = anchor->name;
        *reference = (ff_dynamic_reference){step, c->dynamic_references};
        c->dynamic_references = reference;
    }
}

bool ff_extend_dynamic_scope(ff_compiler *c) {
    bool has_grown = false;
    ff_anchor **link = &c->dynamic_anchors;
    while (c->dynamic_references && *link && ff_spend_compiling(c, 4 + (*link)->name.length / 16)) {
        ff_anchor *anchor = *link;
        dynamic_name *name = ff_map_get(&c->dynamic_names, anchor->name);
        if (!name || !anchor->site->is_reached) {
            link = &anchor->next_dynamic;
            continue;
        }
        *link = anchor->next_dynamic;
        name->anchor_count++;
        ff_node *target = ff_node_for(c, anchor->site, anchor->schema);
        void **slot =
            ff_needed(c, ff_map_slot(&anchor->site->resource.dynamic_targets, anchor->name));
        if (target && slot) {
            target->is_shared = true;
            *slot = target;
        }
        has_grown = true;
    }
    return has_grown;
}

/* A reference goes to the outermost anchor in its scope. If every way from the root meets the same
 * resource first among those that have the name, this is that resource's anchor. Otherwise NULL. */
static const ff_node *outermost_on_every_way(ff_compiler *c, const dynamic_name *name,
                                             ff_text text) {
    const ff_node *found = NULL;
    ff_site *waiting = ff_site_of(c->nodes[0]);
    waiting->seen_for = name;
    waiting->next_waiting = NULL;
    while (waiting) {
        const ff_site *site = waiting;
        waiting = site->next_waiting;
        const ff_node *anchor = ff_map_get(&site->resource.dynamic_targets, text);
        if (anchor && found) {
            return NULL;
        }
        found = anchor ? anchor : found;
        for (const ff_way *way = anchor ? NULL : site->ways; way; way = way->next) {
            /* Each name has a search of its own, so their work needs a bound. */
            if (!ff_can_afford(c, 1 + text.length / 16)) {
                return NULL;
            }
            if (way->to->seen_for != name) {
                way->to->seen_for = name;
                way->to->next_waiting = waiting;
                waiting = way->to;
            }
        }
    }
    return found;
}

/* False if the reference's target depends on the scope. */
static bool settle(ff_compiler *c, ff_step *step) {
    dynamic_name *name = ff_map_get(&c->dynamic_names, step->anchor);
    if (name->anchor_count > 1) {
        if (c->is_in_unused) {
            return false;
        }
        if (!name->is_searched) {
            name->is_searched = true;
            name->outermost = outermost_on_every_way(c, name, step->anchor);
        }
        if (!name->outermost) {
            return false;
        }
        step->branches[0] = name->outermost;
    }
    step->operation = FF_REF;
    return true;
}

void ff_settle_dynamic_references(ff_compiler *c) {
    bool any_is_left = false;
    for (ff_dynamic_reference *at = c->dynamic_references; at && !c->halted; at = at->next) {
        any_is_left |= !settle(c, at->step);
    }
    c->dynamic_references = NULL;
    for (uint32_t i = c->analysed_count; any_is_left && i < c->node_count; i++) {
        ff_node *node = c->nodes[i];
        bool applies_others = node->steps || node->object || node->array || node->needs_tracking;
        node->enters_scope = applies_others && node->resource->dynamic_targets.count > 0;
        node->needs_tracking |= node->enters_scope;
    }
}
