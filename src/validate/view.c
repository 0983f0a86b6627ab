/* Builds views and remembers them. What applies below a view is in view_members.c. */
#include "validate/view.h"

#include "validate/evaluator.h"

enum {
    /* In a chain of n compositions, the views hold n * n / 2 parts between them. So they share an
     * allowance, and once that is spent each new view takes in only a few. */
    BASE_PARTS = 1 << 19,
    PARTS_PER_NODE = 2,
    FEW_PARTS = 32,
    /* In a view with more parts than this, a chain of bare references is cut to its end. */
    LISTED_REFERENCES = 64,
    /* Sets of operations to follow */
    REFERENCES = 1 << FF_REF | 1 << FF_DYNAMIC_REF,
    CERTAIN = REFERENCES | 1 << FF_ALL_OF,
    POSSIBLE = CERTAIN | 1 << FF_ANY_OF | 1 << FF_ONE_OF | 1 << FF_IF
};

enum style {
    USUAL,
    WIDE,
    NEAREST_FIRST
};

/* The key under which a view is remembered. It has no padding. */
typedef struct request {
    const ff_view *base;
    const ff_node *node;
    const ff_scope *scope;
    uintptr_t style;
} request;

void ff_views_start(ff_views *views, ff_evaluator *evaluator) {
    views->evaluator = evaluator;
    views->arena.allocator = &evaluator->context->allocator;
    if (views->known.count > 0 || views->anything.notes) {
        ff_arena_reset(&views->arena);
    }
    views->known = (ff_map){.arena = &views->arena};
    views->anything = (ff_view){.accepts = FF_ALL_KINDS};
    views->parts_left = BASE_PARTS + (size_t)PARTS_PER_NODE * evaluator->schema->node_count;
}

void ff_views_free(ff_views *views) {
    if (views->evaluator) {
        ff_release(views->arena.allocator, views->found.items);
        ff_release(views->arena.allocator, views->waiting.items);
        ff_release(views->arena.allocator, views->positions);
        ff_arena_free(&views->arena);
    }
}

static bool append(ff_views *views, struct ff_part_list *list, ff_part part) {
    if (!FF_RESERVE(views->arena.allocator, list->items, list->capacity, list->count + 1)) {
        return false;
    }
    list->items[list->count++] = part;
    return true;
}

/* A stale position is harmless, since the part that stands there is another node. */
static bool is_found(const ff_views *views, const ff_node *node) {
    size_t at = node->index < views->position_capacity ? views->positions[node->index] : 0;
    return at < views->found.count && views->found.items[at].node == node;
}

static bool add_found(ff_views *views, ff_part part) {
    size_t known = views->position_capacity;
    if (part.node->index >= known) {
        if (!FF_RESERVE(views->arena.allocator, views->positions, views->position_capacity,
                        (size_t)part.node->index + 1)) {
            return false;
        }
        memset(views->positions + known, 0,
               (views->position_capacity - known) * sizeof *views->positions);
    }
    views->positions[part.node->index] = (uint32_t)views->found.count;
    return append(views, &views->found, part);
}

static void reverse(ff_part *first, ff_part *end) {
    for (; first + 1 < end; first++, end--) {
        ff_part swapped = *first;
        *first = end[-1];
        end[-1] = swapped;
    }
}

/* Appends to `waiting` what `part` applies by these operations, up to `most` for each step. */
static bool add_waiting(ff_views *views, const ff_part *part, unsigned operations, size_t most) {
    for (const ff_step *step = part->node->steps; step; step = step->next) {
        size_t count = operations >> step->operation & 1 ? FF_MIN(step->count, most) : 0;
        for (size_t i = 0; i < count; i++) {
            ff_part branch = {.node = step->operation == FF_DYNAMIC_REF
                                          ? ff_step_target(step, part->inner_scope)
                                          : step->branches[i],
                              .scope = part->inner_scope,
                              .is_implied = true};
            if (branch.node && !append(views, &views->waiting, branch)) {
                return false;
            }
        }
    }
    return true;
}

/* `waiting` is a queue for NEAREST_FIRST, and otherwise a stack. */
static bool take_in(ff_views *views, ff_part part, enum style style, size_t most) {
    part.inner_scope = ff_scope_enter(views->evaluator, part.scope, part.node);
    if (!add_found(views, part)) {
        return false;
    }
    if (style == NEAREST_FIRST) {
        return add_waiting(views, &part, 1 << FF_ALL_OF, most) &&
               add_waiting(views, &part, REFERENCES, most);
    }
    size_t first = views->waiting.count;
    bool has_memory = add_waiting(views, &part, style == WIDE ? POSSIBLE : CERTAIN, most);
    reverse(views->waiting.items + first, views->waiting.items + views->waiting.count);
    return has_memory;
}

/* Leaves the parts of the new view in `found`. False when memory runs out. */
static bool find_parts(ff_views *views, const request *wanted, bool *is_partial) {
    struct ff_part_list *waiting = &views->waiting;
    views->found.count = waiting->count = 0;
    bool has_memory =
        append(views, waiting, (ff_part){.node = wanted->node, .scope = wanted->scope});
    for (size_t i = 0; has_memory && i < wanted->base->count; i++) {
        has_memory = add_found(views, wanted->base->parts[i]);
    }
    size_t most = FF_MAX(views->parts_left, FEW_PARTS);
    size_t front = 0;
    size_t tried = 0;
    for (; has_memory && front < waiting->count && tried < most; tried++) {
        bool is_queue = wanted->style == NEAREST_FIRST;
        ff_part part = waiting->items[is_queue ? front++ : --waiting->count];
        if (!is_queue && views->found.count > LISTED_REFERENCES && part.node->shortcut) {
            part.node = part.node->shortcut;
        }
        has_memory = is_found(views, part.node) || take_in(views, part, wanted->style, most);
    }
    *is_partial = wanted->base->is_partial || front < waiting->count;
    views->parts_left -= FF_MIN(views->parts_left, wanted->base->count + tried);
    return has_memory;
}

static void summarize(ff_view *view) {
    bool is_typed = false;
    view->accepts = FF_ALL_KINDS;
    for (size_t i = 0; i < view->count; i++) {
        const ff_node *node = view->parts[i].node;
        view->accepts &= node->accepts;
        view->has_choices |= node->choices != NULL;
        is_typed |= node->types != FF_ALL_KINDS || node->choices;
        view->named |= ff_kinds_with_rules(node);
        for (const ff_step *step = node->steps; step; step = step->next) {
            view->has_unions |= ff_is_union(step);
            view->has_conditions |= ff_is_conditional(step);
        }
    }
    view->named = is_typed ? view->accepts : view->named & view->accepts;
}

/* NULL when memory runs out. */
static const ff_view *build(ff_views *views, const request *wanted) {
    struct {
        request key;
        ff_view view;
        ff_part parts[];
    } *block = NULL;
    bool is_partial = false;
    if (!find_parts(views, wanted, &is_partial)) {
        return NULL;
    }
    size_t bytes = views->found.count * sizeof(ff_part);
    /* A step for each four bytes that stay, so that the budget bounds memory too. */
    ff_evaluator_spend(views->evaluator, (sizeof *block + bytes) / 4);
    block = ff_arena_allocate(&views->arena, sizeof *block + bytes);
    if (!block) {
        return NULL;
    }
    block->key = *wanted;
    block->view = (ff_view){.parts = memcpy(block->parts, views->found.items, bytes),
                            .count = views->found.count,
                            .is_partial = is_partial};
    summarize(&block->view);
    void **slot = ff_map_slot(&views->known, (ff_text){(char *)&block->key, sizeof block->key});
    return slot ? *slot = &block->view : NULL;
}

static const ff_view *find_or_build(ff_views *views, request wanted) {
    const ff_view *view = ff_map_get(&views->known, (ff_text){(char *)&wanted, sizeof wanted});
    view = view ? view : build(views, &wanted);
    if (!view) {
        ff_give_up(views->evaluator, FF_OBSTACLE_MEMORY);
        return wanted.base;
    }
    return view;
}

static bool holds(ff_views *views, const ff_view *view, const ff_node *node) {
    views->evaluator->steps -= (int64_t)(view->count / 4);
    for (size_t i = 0; i < view->count; i++) {
        if (view->parts[i].node == node || view->parts[i].node == node->shortcut) {
            return true;
        }
    }
    return false;
}

const ff_view *ff_view_with(ff_views *views, const ff_view *view, const ff_node *node,
                            const ff_scope *scope) {
    if (!node || holds(views, view, node)) {
        return view;
    }
    return find_or_build(views, (request){view, node, scope, USUAL});
}

const ff_view *ff_wide_view_of(ff_views *views, const ff_node *node, const ff_scope *scope) {
    return find_or_build(views, (request){&views->anything, node, scope, WIDE});
}

const ff_view *ff_nearest_first_view_of(ff_views *views, const ff_node *node) {
    return find_or_build(views, (request){&views->anything, node, NULL, NEAREST_FIRST});
}

ff_verdict ff_view_check(ff_views *views, const ff_view *view, const ff_value *value) {
    ff_verdict verdict = ff_is(value, view->accepts) ? FF_PASSES : FF_FAILS;
    views->evaluator->steps -= (int64_t)(view->count / 4);
    for (size_t i = 0; i < view->count && verdict == FF_PASSES; i++) {
        const ff_part *part = &view->parts[i];
        if (!part->is_implied) {
            verdict = ff_evaluate(views->evaluator, part->node, value, part->scope);
        }
    }
    return verdict;
}

static bool is_settled(ff_views *views, const ff_view *view, const ff_step *step,
                       const ff_value *value, const ff_scope *scope) {
    for (uint32_t i = 0; i < step->count && !ff_is_spent(views->evaluator); i++) {
        if (holds(views, view, step->branches[i])) {
            return true;
        }
    }
    for (uint32_t i = 0; value && i < step->count; i++) {
        if (ff_evaluate(views->evaluator, step->branches[i], value, scope) == FF_PASSES) {
            return true;
        }
    }
    return false;
}

const ff_step *ff_view_open_union(ff_views *views, const ff_view *view, const ff_value *value,
                                  const ff_scope **scope) {
    for (size_t i = 0; view->has_unions && i < view->count; i++) {
        *scope = view->parts[i].inner_scope;
        for (const ff_step *step = view->parts[i].node->steps; step; step = step->next) {
            if (ff_is_union(step) && !is_settled(views, view, step, value, *scope)) {
                return step;
            }
        }
    }
    return NULL;
}

static const ff_view *under_step(ff_views *views, const ff_view *view, const ff_step *step,
                                 const ff_value *value, const ff_scope *scope) {
    if (step->operation == FF_IF) {
        bool is_met = ff_evaluate(views->evaluator, step->branches[0], value, scope) == FF_PASSES;
        return ff_view_with(views, view, step->branches[is_met ? 1 : 2], scope);
    }
    if (step->operation == FF_DEPENDENT && ff_is(value, FF_OBJECTS)) {
        FF_EACH_MEMBER(key, value) {
            if (!ff_evaluator_spend(views->evaluator, 1)) {
                break;
            }
            const ff_name *name = ff_names_find_key(step->dependents, key);
            view = ff_view_with(views, view, name ? name->schema : NULL, scope);
        }
    }
    return view;
}

const ff_view *ff_view_under_conditions(ff_views *views, const ff_view *view,
                                        const ff_value *value) {
    const ff_view *fuller = view;
    for (size_t i = 0; i < view->count && ff_evaluator_spend(views->evaluator, 1); i++) {
        for (const ff_step *step = view->parts[i].node->steps; step; step = step->next) {
            fuller = under_step(views, fuller, step, value, view->parts[i].inner_scope);
        }
    }
    return fuller;
}

const ff_choices *ff_view_choices(const ff_view *view) {
    for (size_t i = 0; view->has_choices && i < view->count; i++) {
        if (view->parts[i].node->choices) {
            return view->parts[i].node->choices;
        }
    }
    return NULL;
}

const ff_choices *ff_node_choices(ff_views *views, const ff_node *node, const ff_scope *scope) {
    node = node->shortcut ? node->shortcut : node;
    return node->choices || !node->steps ? node->choices
                                         : ff_view_choices(ff_view_of(views, node, scope));
}
