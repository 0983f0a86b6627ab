/* Works out which kinds of value each node settles without a look, branches before the nodes that
 * apply them. A node is analysed once it has a shortcut. */
#include "schema/compiler/compiler.h"

/* A node whose branches are being analysed. */
typedef struct visit {
    ff_node *node;
    const ff_step *step;
    uint32_t next;
    struct visit *below;
} visit;

typedef struct bounds {
    ff_kinds accepts;
    ff_kinds passes;
} bounds;

static const bounds unknown = {FF_ALL_KINDS, 0};

static bounds bounds_of(const ff_node *branch) {
    if (!branch) {
        return (bounds){FF_ALL_KINDS, FF_ALL_KINDS};
    }
    /* Only a cycle leaves a branch without its analysis. */
    return branch->shortcut ? (bounds){branch->accepts, branch->passes} : unknown;
}

static bounds bounds_of_union(const ff_step *step) {
    bounds any = {0, 0};
    bounds two = {0, 0};
    for (uint32_t i = 0; i < step->count; i++) {
        bounds branch = bounds_of(step->branches[i]);
        two.accepts |= any.accepts & branch.accepts;
        two.passes |= any.passes & branch.passes;
        any.accepts |= branch.accepts;
        any.passes |= branch.passes;
    }
    return step->operation == FF_ANY_OF
               ? any
               : (bounds){any.accepts & ~two.passes, any.passes & ~two.accepts};
}

static bounds bounds_of_condition(const ff_step *step) {
    bounds test = bounds_of(step->branches[0]);
    bounds then = bounds_of(step->branches[1]);
    bounds otherwise = bounds_of(step->branches[2]);
    return (bounds){(test.accepts & then.accepts) | (~test.passes & otherwise.accepts),
                    (~test.accepts | then.passes) & (test.passes | otherwise.passes) &
                        FF_ALL_KINDS};
}

static bounds bounds_of_step(const ff_step *step) {
    bounds all = {FF_ALL_KINDS, FF_ALL_KINDS};
    switch (step->operation) {
    case FF_DYNAMIC_REF:
        return unknown;
    case FF_ANY_OF:
    case FF_ONE_OF:
        return bounds_of_union(step);
    case FF_NOT:
        all = bounds_of(step->branches[0]);
        return (bounds){FF_ALL_KINDS & ~all.passes, FF_ALL_KINDS & ~all.accepts};
    case FF_IF:
        return bounds_of_condition(step);
    case FF_DEPENDENT:
        return (bounds){FF_ALL_KINDS, FF_ALL_KINDS & ~FF_OBJECTS};
    default:
        for (uint32_t i = 0; i < step->count; i++) {
            all.accepts &= bounds_of(step->branches[i]).accepts;
            all.passes &= bounds_of(step->branches[i]).passes;
        }
        return all;
    }
}

FF_INLINE void analyse_rules(ff_node *node) {
    ff_kinds accepts = node->types;
    ff_kinds checked = ff_kinds_with_rules(node);
    for (const ff_choices *choices = node->choices; choices; choices = choices->next) {
        accepts &= choices->kinds;
        checked |= choices->kinds & ~(FF_NULLS | FF_BOOLEANS);
    }
    node->accepts = accepts;
    node->checked = checked;
    node->passes = accepts & ~checked;
    if (node->object && node->object->required_count > 0) {
        /* The last required name, since the first is often common to all branches of a union. */
        const ff_name *name = node->object->names.entries + node->object->names.count - 1;
        while (!name->required) {
            name--;
        }
        node->needed_keys = ff_key_bit(&name->key);
    }
}

/* The `needed_keys` that follow from a step. It also sets `sifts_by_keys`. */
static uint32_t keys_needed_by(ff_step *step) {
    bool is_union = ff_is_union(step);
    if (!is_union && !ff_demands_all(step)) {
        return 0;
    }
    uint32_t keys = 0;
    size_t needing = 0;
    size_t others = 0;
    for (uint32_t i = 0; i < step->count; i++) {
        const ff_node *branch = step->branches[i];
        if (branch && branch->needed_keys) {
            keys = is_union ? keys | branch->needed_keys : branch->needed_keys;
            needing++;
        } else {
            others += (bounds_of(branch).accepts & FF_OBJECTS) != 0;
        }
    }
    step->sifts_by_keys = is_union && needing >= 2;
    return is_union && others > 0 ? 0 : keys;
}

/* The one node that this one stands for, or NULL. */
static ff_node *sole_target(const ff_node *node) {
    const ff_step *step = node->steps;
    bool is_bare = step && !step->next && step->count == 1 && !node->checked &&
                   !node->needs_tracking && step->operation != FF_DYNAMIC_REF &&
                   step->operation != FF_NOT && step->branches[0]->shortcut;
    /* A `type` beside the reference may only repeat what the target demands. */
    bool adds_nothing = is_bare && node->accepts == step->branches[0]->accepts;
    return adds_nothing ? (ff_node *)step->branches[0]->shortcut : NULL;
}

static void finish(ff_compiler *c, ff_node *node) {
    analyse_rules(node);
    ff_kinds stepped = (node->unevaluated_properties ? FF_OBJECTS : 0) |
                       (node->unevaluated_items ? FF_ARRAYS : 0) |
                       (node->enters_scope ? node->checked & FF_CONTAINERS : 0);
    for (ff_step *step = node->steps; step; step = step->next) {
        bounds found = bounds_of_step(step);
        node->accepts &= found.accepts;
        step->passes = found.passes;
        stepped |= FF_ALL_KINDS & ~found.passes;
        uint32_t keys = keys_needed_by(step);
        node->needed_keys = node->needed_keys ? node->needed_keys : keys;
        bool has_rivals = ff_is_union(step) || step->operation == FF_ALL_OF;
        if (has_rivals && !c->has_long_names && ff_can_afford(c, 0)) {
            step->discriminator = ff_find_discriminator(c, step);
        }
    }
    node->stepped = stepped;
    node->passes &= node->accepts & ~stepped;
    ff_node *target = sole_target(node);
    node->shortcut = target ? target : node;
    if (target) {
        target->is_shared |= node->is_shared;
    }
    ff_route_node(c, node);
}

static uint32_t branch_count(const ff_step *step) {
    if (step->operation == FF_DYNAMIC_REF) {
        return 0;
    }
    return step->operation == FF_DEPENDENT ? step->dependents->count : step->count;
}

/* The next branch that still needs its analysis, or NULL. */
static ff_node *next_branch(visit *v) {
    for (; v->step; v->step = v->step->next, v->next = 0) {
        while (v->next < branch_count(v->step)) {
            uint32_t i = v->next++;
            const ff_node *branch = v->step->operation == FF_DEPENDENT
                                        ? v->step->dependents->entries[i].schema
                                        : v->step->branches[i];
            if (branch && !branch->shortcut) {
                return (ff_node *)branch;
            }
        }
    }
    return NULL;
}

static void analyse_from(ff_compiler *c, ff_node *node, bool *is_open, visit **spare) {
    visit *top = NULL;
    while (node || top) {
        if (!node) {
            visit *done = top;
            finish(c, done->node);
            top = done->below;
            done->below = *spare;
            *spare = done;
        } else if (top && is_open[node->index]) {
            ff_schema_fault(
                c, ff_site_of(top->node), top->step->keyword + 1,
                "leads back to itself without entering a property or an item, so a check "
                "would never end");
        } else {
            visit *v = *spare ? *spare : ff_needed(c, FF_NEW(&c->scratch, visit));
            if (!v) {
                return;
            }
            *spare = v->below;
            *v = (visit){node, node->steps, 0, top};
            top = v;
            is_open[node->index] = true;
        }
        node = top ? next_branch(top) : NULL;
    }
}

void ff_analyse(ff_compiler *c) {
    bool has_steps = false;
    for (uint32_t i = c->analysed_count; i < c->node_count; i++) {
        ff_node *node = c->nodes[i];
        if (node->steps || node->needs_tracking) {
            has_steps = true;
        } else {
            analyse_rules(node);
            node->shortcut = node;
            ff_route_node(c, node);
        }
    }
    bool *is_open = has_steps ? ff_needed(c, FF_NEW_ARRAY(&c->scratch, bool, c->node_count)) : NULL;
    visit *spare = NULL;
    for (uint32_t i = c->analysed_count; is_open && i < c->node_count && !c->halted; i++) {
        if (!c->nodes[i]->shortcut) {
            analyse_from(c, c->nodes[i], is_open, &spare);
        }
    }
    if (ff_can_afford(c, 0)) {
        ff_finish_rules(c);
    }
    c->analysed_count = c->node_count;
}
