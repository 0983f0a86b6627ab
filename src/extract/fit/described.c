/* Whether the schema vouches for a value's shape, and does not merely let it pass. */
#include "extract/fit/fitter.h"

/* Adds the branches and the conditions that `value` meets. */
static const ff_goal *settle(ff_fitter *fitter, const ff_goal *goal, const ff_value *value) {
    ff_goals *goals = &fitter->goals;
    for (const ff_goal *before = NULL; goal != before && !ff_fitter_halted(fitter);) {
        const ff_scope *scope;
        const ff_step *step = ff_open_union(goals, goal, NULL, &scope);
        before = goal;
        for (uint32_t b = 0; step && b < step->count && goal == before; b++) {
            if (ff_evaluate(goals->evaluator, step->branches[b], value, scope) == FF_PASSES) {
                goal = ff_goal_with(goals, goal, step->branches[b], scope);
            }
        }
        goal = ff_goal_under_conditions(goals, goal, value);
    }
    return goal;
}

static bool is_described(ff_fitter *fitter, const ff_goal *goal, const ff_value *value,
                         bool is_member) {
    ff_goals *goals = &fitter->goals;
    if (!ff_is(value, FF_CONTAINERS)) {
        return true;
    }
    goal = settle(fitter, goal, value);
    if (!ff_is(value, goal->named)) {
        return false;
    }
    if (ff_is(value, FF_ARRAYS)) {
        size_t index = 0;
        FF_EACH_ITEM(item, value) {
            if (!is_described(fitter, ff_item_goal(goals, goal, index++), item, false)) {
                return false;
            }
        }
        return true;
    }
    bool is_map = !ff_goal_properties(goals, goal)->first;
    FF_EACH_MEMBER(key, value) {
        const ff_goal *own = ff_member_goal(goals, goal, ff_value_text(key));
        /* A map would take a member of the object around it as readily as one of its own. */
        bool has_place = is_map ? own->count > 0 && (!is_member || ff_sole_entry(value))
                                : ff_find_property(goals, goal, ff_value_text(key)) != NULL;
        if (!has_place || !is_described(fitter, own, key + 1, true)) {
            return false;
        }
    }
    return true;
}

bool ff_is_described(ff_fitter *fitter, const ff_value *root) {
    return is_described(fitter, ff_root_goal(fitter), root, false);
}
