#include "extract/fit/goal.h"

#include "extract/fit/spelling.h"

/* Past this many, subschemas still decide the verdict but no longer guide the fit. */
enum {
    MOST_DEMANDS = 256
};

typedef struct extension {
    const ff_goal *goal;
    const ff_node *node;
    const ff_scope *scope;
} extension;

void ff_goals_start(ff_goals *goals, ff_arena *arena, ff_evaluator *evaluator) {
    goals->arena = arena;
    goals->evaluator = evaluator;
    goals->known = (ff_map){.arena = arena};
    goals->no_properties = (ff_properties){.by_name.arena = arena, .by_plain_name.arena = arena};
    goals->anything = (ff_goal){.accepts = FF_ALL_KINDS, .properties = &goals->no_properties};
    goals->failed = goals->has_scopes = false;
}

void ff_goals_free(ff_goals *goals, const formfit_allocator *allocator) {
    ff_release(allocator, goals->pending);
}

static bool holds(const ff_demand *demands, size_t count, const ff_node *node) {
    for (size_t i = 0; i < count; i++) {
        if (demands[i].node == node) {
            return true;
        }
    }
    return false;
}

static size_t add_demand(ff_goals *goals, size_t count, ff_demand demand) {
    if (demand.is_implied && (count >= MOST_DEMANDS || holds(goals->pending, count, demand.node))) {
        return count;
    }
    if (!FF_RESERVE(goals->arena->allocator, goals->pending, goals->pending_capacity, count + 1)) {
        goals->failed = true;
        return count;
    }
    demand.inner_scope = ff_scope_enter(goals->evaluator, demand.scope, demand.node);
    goals->has_scopes |= demand.inner_scope != NULL;
    goals->pending[count] = demand;
    return count + 1;
}

/* Adds what the pending demands from `first` apply without any choice. */
static size_t add_implied(ff_goals *goals, size_t first, size_t count) {
    for (size_t i = first; i < count; i++) {
        ff_demand demand = goals->pending[i];
        for (const ff_step *step = demand.node->steps; step; step = step->next) {
            bool is_reference = step->operation == FF_REF || step->operation == FF_DYNAMIC_REF;
            uint32_t branches = is_reference ? 1 : step->operation == FF_ALL_OF ? step->count : 0;
            for (uint32_t b = 0; b < branches; b++) {
                const ff_node *node =
                    is_reference ? ff_step_target(step, demand.inner_scope) : step->branches[b];
                count = add_demand(
                    goals, count,
                    (ff_demand){.node = node, .scope = demand.inner_scope, .is_implied = true});
            }
        }
    }
    return count;
}

static bool is_union(const ff_step *step) {
    return step->operation == FF_ANY_OF || step->operation == FF_ONE_OF;
}

static void summarize(ff_goal *goal) {
    bool is_typed = false;
    goal->accepts = FF_ALL_KINDS;
    for (size_t i = 0; i < goal->count; i++) {
        const ff_node *node = goal->demands[i].node;
        goal->accepts &= node->accepts;
        goal->has_choices |= node->choices != NULL;
        is_typed |= node->types != FF_ALL_KINDS || node->choices;
        goal->named |= (node->object ? FF_OBJECTS : 0) | (node->array ? FF_ARRAYS : 0) |
                       (node->string ? FF_STRINGS : 0) | (node->number ? FF_NUMBERS : 0);
        for (const ff_step *step = node->steps; step; step = step->next) {
            goal->has_unions |= is_union(step);
            goal->has_conditions |= step->operation == FF_IF || step->operation == FF_DEPENDENT;
        }
    }
    goal->named = is_typed ? goal->accepts : goal->named & goal->accepts;
}

static const ff_goal *extend(ff_goals *goals, extension wanted) {
    const ff_goal *base = wanted.goal;
    if (!FF_RESERVE(goals->arena->allocator, goals->pending, goals->pending_capacity,
                    base->count + 1)) {
        return NULL;
    }
    for (size_t i = 0; i < base->count; i++) {
        goals->pending[i] = base->demands[i];
    }
    size_t count =
        add_demand(goals, base->count, (ff_demand){.node = wanted.node, .scope = wanted.scope});
    count = add_implied(goals, base->count, count);
    /* A step for each eight bytes that stay, so that the budget bounds memory too. */
    ff_evaluator_spend(goals->evaluator, count * sizeof *goals->pending / 8);
    ff_goal *goal = FF_NEW(goals->arena, ff_goal);
    ff_demand *demands = FF_NEW_ARRAY(goals->arena, ff_demand, count);
    ff_text key = ff_arena_copy(goals->arena, (ff_text){(const char *)&wanted, sizeof wanted});
    void **slot = goal && demands && key.data ? ff_map_slot(&goals->known, key) : NULL;
    if (!slot) {
        return NULL;
    }
    *goal = (ff_goal){.demands = memcpy(demands, goals->pending, count * sizeof *demands),
                      .count = count};
    summarize(goal);
    return *slot = goal;
}

const ff_goal *ff_goal_with(ff_goals *goals, const ff_goal *goal, const ff_node *node,
                            const ff_scope *scope) {
    if (!node || holds(goal->demands, goal->count, node)) {
        return goal;
    }
    extension wanted = {goal, node, scope};
    const ff_goal *known = ff_map_get(&goals->known, (ff_text){(char *)&wanted, sizeof wanted});
    known = known ? known : extend(goals, wanted);
    goals->failed |= !known;
    return known ? known : goal;
}

ff_verdict ff_goal_check(ff_goals *goals, const ff_goal *goal, const ff_value *value) {
    ff_verdict verdict = ff_is(value, goal->accepts) ? FF_PASSES : FF_FAILS;
    for (size_t i = 0; i < goal->count && verdict == FF_PASSES; i++) {
        const ff_demand *demand = &goal->demands[i];
        if (!demand->is_implied) {
            verdict = ff_evaluate(goals->evaluator, demand->node, value, demand->scope);
        }
    }
    return verdict;
}

static bool is_settled(ff_goals *goals, const ff_goal *goal, const ff_step *step,
                       const ff_value *value, const ff_scope *scope) {
    for (uint32_t b = 0; b < step->count; b++) {
        if (holds(goal->demands, goal->count, step->branches[b])) {
            return true;
        }
    }
    uint32_t passed = 0;
    for (uint32_t b = 0; value && b < step->count; b++) {
        passed += ff_evaluate(goals->evaluator, step->branches[b], value, scope) == FF_PASSES;
    }
    return passed > 0;
}

const ff_step *ff_open_union(ff_goals *goals, const ff_goal *goal, const ff_value *value,
                             const ff_scope **scope) {
    for (size_t i = 0; goal->has_unions && i < goal->count; i++) {
        *scope = goal->demands[i].inner_scope;
        for (const ff_step *step = goal->demands[i].node->steps; step; step = step->next) {
            if (is_union(step) && !is_settled(goals, goal, step, value, *scope)) {
                return step;
            }
        }
    }
    return NULL;
}

static const ff_goal *under_step(ff_goals *goals, const ff_goal *goal, const ff_step *step,
                                 const ff_value *value, const ff_scope *scope) {
    if (step->operation == FF_IF) {
        bool is_met = ff_evaluate(goals->evaluator, step->branches[0], value, scope) == FF_PASSES;
        return ff_goal_with(goals, goal, step->branches[is_met ? 1 : 2], scope);
    }
    if (step->operation == FF_DEPENDENT && ff_is(value, FF_OBJECTS)) {
        FF_EACH_MEMBER(key, value) {
            const ff_name *name = ff_names_find_key(step->dependents, key);
            goal = ff_goal_with(goals, goal, name ? name->schema : NULL, scope);
        }
    }
    return goal;
}

const ff_goal *ff_goal_under_conditions(ff_goals *goals, const ff_goal *goal,
                                        const ff_value *value) {
    const ff_goal *fuller = goal;
    for (size_t i = 0; i < goal->count; i++) {
        for (const ff_step *step = goal->demands[i].node->steps; step; step = step->next) {
            fuller = under_step(goals, fuller, step, value, goal->demands[i].inner_scope);
        }
    }
    return fuller;
}

/* What a branch evaluates is not known before it is taken, so `unevaluated*` guides only goals
 * without any. */
static const ff_goal *unevaluated_goal(ff_goals *goals, const ff_goal *goal, bool is_item) {
    const ff_goal *child = &goals->anything;
    for (size_t i = 0; i < goal->count && !goal->has_unions && !goal->has_conditions; i++) {
        const ff_node *node = goal->demands[i].node;
        if (is_item && node->array && node->array->contains) {
            return &goals->anything;
        }
        const ff_node *rest = is_item ? node->unevaluated_items : node->unevaluated_properties;
        if (child == &goals->anything) {
            child = ff_goal_with(goals, child, rest, goal->demands[i].inner_scope);
        }
    }
    return child;
}

const ff_goal *ff_item_goal(ff_goals *goals, const ff_goal *goal, size_t index) {
    const ff_goal *child = &goals->anything;
    for (size_t i = 0; i < goal->count; i++) {
        const ff_array_rules *rules = goal->demands[i].node->array;
        if (rules) {
            const ff_node *node = index < rules->prefix_count ? rules->prefix[index] : rules->rest;
            child = ff_goal_with(goals, child, node, goal->demands[i].inner_scope);
        }
    }
    return child->count > 0 ? child : unevaluated_goal(goals, goal, true);
}

const ff_goal *ff_member_goal(ff_goals *goals, const ff_goal *goal, ff_text name) {
    const ff_goal *child = &goals->anything;
    for (size_t i = 0; i < goal->count; i++) {
        const ff_object_rules *rules = goal->demands[i].node->object;
        const ff_scope *scope = goal->demands[i].inner_scope;
        if (!rules) {
            continue;
        }
        const ff_name *declared = ff_names_find(&rules->names, name);
        bool is_matched = declared && declared->schema;
        child = ff_goal_with(goals, child, is_matched ? declared->schema : NULL, scope);
        for (uint32_t p = 0; p < rules->pattern_count; p++) {
            ff_verdict match = ff_check_pattern(goals->evaluator, rules->patterns[p].pattern, name);
            is_matched |= match != FF_FAILS;
            child = ff_goal_with(goals, child,
                                 match == FF_PASSES ? rules->patterns[p].schema : NULL, scope);
        }
        child = ff_goal_with(goals, child, is_matched ? NULL : rules->additional, scope);
    }
    return child->count > 0 ? child : unevaluated_goal(goals, goal, false);
}

const ff_goal *ff_property_goal(ff_goals *goals, const ff_goal *goal, ff_property *property) {
    if (!property->goal) {
        property->goal = ff_member_goal(goals, goal, ff_value_text(property->key));
    }
    return property->goal;
}

static bool list_properties(ff_goals *goals, const ff_goal *goal, ff_properties *properties) {
    ff_property **last = &properties->first;
    for (size_t i = 0; i < goal->count; i++) {
        const ff_object_rules *rules = goal->demands[i].node->object;
        for (uint32_t n = 0; rules && n < rules->names.count; n++) {
            const ff_name *name = &rules->names.entries[n];
            void **slot = ff_map_slot(&properties->by_name, ff_value_text(&name->key));
            if (slot && !*slot && (*last = FF_NEW(goals->arena, ff_property)) != NULL) {
                (*last)->key = &name->key;
                *slot = *last;
                last = &(*last)->next;
            }
            if (!slot || !*slot) {
                return false;
            }
            ((ff_property *)*slot)->required |= name->required;
        }
    }
    ff_evaluator_spend(goals->evaluator, properties->by_name.count);
    return true;
}

ff_properties *ff_goal_properties(ff_goals *goals, const ff_goal *goal) {
    if (!goal->properties) {
        ff_properties *properties = FF_NEW(goals->arena, ff_properties);
        if (properties) {
            *properties = goals->no_properties;
        }
        if (!properties || !list_properties(goals, goal, properties)) {
            goals->failed = true;
            return &goals->no_properties;
        }
        /* Goals are const only to their users: each was allocated here. */
        ((ff_goal *)goal)->properties = properties;
    }
    return goal->properties;
}

ff_property *ff_find_property(ff_goals *goals, const ff_goal *goal, ff_text name) {
    return ff_map_get(&ff_goal_properties(goals, goal)->by_name, name);
}

static bool index_plain_names(ff_goals *goals, ff_properties *properties) {
    for (ff_property *property = properties->first; property; property = property->next) {
        char room[FF_LONGEST_PLAIN_NAME];
        ff_text plain = ff_plain_name(ff_value_text(property->key), room);
        plain = ff_arena_copy(goals->arena, plain);
        void **slot = plain.data ? ff_map_slot(&properties->by_plain_name, plain) : NULL;
        if (!slot) {
            return false;
        }
        *slot = *slot ? FF_NEW(goals->arena, ff_property) : property;
        if (!*slot) {
            return false;
        }
    }
    return true;
}

ff_property *ff_find_restyled(ff_goals *goals, const ff_goal *goal, ff_text name) {
    ff_properties *properties = ff_goal_properties(goals, goal);
    if (properties->by_plain_name.count == 0 && !index_plain_names(goals, properties)) {
        goals->failed = true;
    }
    char room[FF_LONGEST_PLAIN_NAME];
    ff_text plain = ff_plain_name(name, room);
    return plain.length > 0 ? ff_map_get(&properties->by_plain_name, plain) : NULL;
}
