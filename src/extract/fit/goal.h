/* What a value should pass: subschemas that all apply to it, with their references and `allOf`
 * followed. Goals only guide the fit. Whether a value passes is always the evaluator's verdict. */
#ifndef FF_EXTRACT_FIT_GOAL_H
#define FF_EXTRACT_FIT_GOAL_H

#include "validate/evaluate.h"

typedef struct ff_demand {
    const ff_node *node;
    const ff_scope *scope;       /* The one in which it is applied, */
    const ff_scope *inner_scope; /* and in which it applies its subschemas */
    bool is_implied;             /* An earlier demand applies it. */
} ff_demand;

typedef struct ff_goal ff_goal;

/* A property that a goal declares or requires. */
typedef struct ff_property {
    const ff_value *key;
    const ff_goal *goal; /* Or NULL until it is asked for */
    bool required;
    /* For one look at one object: its number if the object has this key, or has keys like it */
    size_t present;
    size_t claimed;
    size_t contested;
    struct ff_property *next;
} ff_property;

/* Equal goals have one address, if they were built alike. */
struct ff_goal {
    ff_demand *demands;
    size_t count;
    ff_kinds accepts;
    ff_kinds named; /* Those that it asks for, and does not merely let pass */
    bool has_choices;
    bool has_unions;
    bool has_conditions;
    struct ff_properties *properties; /* Or NULL until they are asked for */
};

typedef struct ff_properties {
    ff_property *first;
    ff_map by_name;
    ff_map by_plain_name; /* Empty until a key is not found by name */
} ff_properties;

/* The goals of one schema. When memory runs out, `failed` is set and the answers are harmless. */
typedef struct ff_goals {
    ff_arena *arena;
    ff_evaluator *evaluator;
    ff_map known;
    ff_goal anything;
    ff_properties no_properties;
    ff_demand *pending;
    size_t pending_capacity;
    bool has_scopes; /* Some goal lasts only until the evaluator is restarted. */
    bool failed;
} ff_goals;

/* Forgets all goals. `arena` must have been reset too. */
void ff_goals_start(ff_goals *goals, ff_arena *arena, ff_evaluator *evaluator);
void ff_goals_free(ff_goals *goals, const formfit_allocator *allocator);

/* `goal` and also `node`, which may be NULL. */
const ff_goal *ff_goal_with(ff_goals *goals, const ff_goal *goal, const ff_node *node,
                            const ff_scope *scope);

ff_verdict ff_goal_check(ff_goals *goals, const ff_goal *goal, const ff_value *value);

/* The first union of which the goal holds no branch, or NULL. With `value`, those that it passes
 * are passed over. */
const ff_step *ff_open_union(ff_goals *goals, const ff_goal *goal, const ff_value *value,
                             const ff_scope **scope);

/* `goal` and also what its `if` and `dependentSchemas` call for in `value`. */
const ff_goal *ff_goal_under_conditions(ff_goals *goals, const ff_goal *goal,
                                        const ff_value *value);

const ff_goal *ff_item_goal(ff_goals *goals, const ff_goal *goal, size_t index);
const ff_goal *ff_member_goal(ff_goals *goals, const ff_goal *goal, ff_text name);
const ff_goal *ff_property_goal(ff_goals *goals, const ff_goal *goal, ff_property *property);

ff_properties *ff_goal_properties(ff_goals *goals, const ff_goal *goal);

/* NULL if there is none of this name. */
ff_property *ff_find_property(ff_goals *goals, const ff_goal *goal, ff_text name);

/* The property whose name differs only in case or style. NULL if there is none; if there are
 * several, one with no key. */
ff_property *ff_find_restyled(ff_goals *goals, const ff_goal *goal, ff_text name);

#endif
