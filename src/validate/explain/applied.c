#include "validate/explain/applied.h"

typedef enum stage {
    PLAIN_MEMBERS,
    MEMBERS,
    ITEMS,
    STEPS,
    UNEVALUATED,
    FINISHED
} stage;

void ff_applied_start(ff_applied *list, ff_evaluator *evaluator, const ff_node *node,
                      const ff_value *value, const ff_scope *scope, ff_applied_filter listing) {
    stage first = STEPS;
    if (node->object && ff_kind_of(value) == FF_OBJECT) {
        first =
            node->object->pattern_count || node->object->property_names ? MEMBERS : PLAIN_MEMBERS;
    } else if (node->array && ff_kind_of(value) == FF_ARRAY) {
        first = ITEMS;
    }
    ff_clear(list, sizeof *list);
    list->node = node;
    list->value = value;
    list->listing = (uint8_t)listing;
    list->stage = (uint8_t)first;
    list->child = value + 1;
    list->step = node->steps;
    list->outer_scope = scope;
    list->scope = node->enters_scope ? ff_scope_enter(evaluator, scope, node) : scope;
}

FF_INLINE bool holds(ff_applied *list, ff_verdict verdict) {
    list->undecided |= verdict == FF_UNDECIDED;
    return verdict == FF_PASSES;
}

FF_INLINE bool offer(ff_application *next, const ff_node *node, ff_keyword keyword) {
    next->node = node;
    next->keyword = keyword;
    return node != NULL;
}

/* Starts an application to the current member or item. */
FF_INLINE void aim_at_child(const ff_applied *list, bool is_member, ff_application *next) {
    *next = (ff_application){.value = list->child + is_member,
                             .key = is_member ? list->child : NULL,
                             .position = list->position,
                             .index = FF_NO_INDEX};
}

FF_INLINE void leave_child(ff_applied *list, bool is_member) {
    list->child = ff_after(list->child + is_member);
    list->position++;
    list->turn = 0;
}

/* A member's own subschemas, and then `propertyNames`. */
static bool take_member_turn(ff_applied *list, ff_evaluator *evaluator, ff_application *next) {
    const ff_object_rules *rules = list->node->object;
    const ff_value *key = list->child;
    aim_at_child(list, true, next);
    const ff_node *node =
        ff_next_member_schema(&list->member, evaluator, rules, ff_value_text(key));
    list->undecided |= list->member.undecided;
    if (node) {
        next->name = list->member.name;
        return offer(next, node, list->member.keyword);
    }
    list->member = (ff_member_schemas){0};
    leave_child(list, true);
    next->value = key;
    return list->listing != FF_LIST_ANNOTATING &&
           offer(next, rules->property_names, FF_KEYWORD_PROPERTY_NAMES);
}

/* For an object with neither patterns nor `propertyNames`, where each member has at most one
 * subschema. Most are such. */
FF_INLINE bool take_plain_member(ff_applied *list, ff_application *next) {
    const ff_object_rules *rules = list->node->object;
    ff_kinds may_skip = list->listing == FF_LIST_DOUBTFUL ? FF_ALL_KINDS : 0;
    const ff_value *end = ff_after(list->value);
    uint32_t position = list->position;
    for (const ff_value *key = list->child; key < end; key = ff_after(key + 1), position++) {
        const ff_name *name = ff_names_find_key(&rules->names, key);
        if (name && ff_is(key + 1, name->route.passes & may_skip)) {
            continue;
        }
        const ff_node *node = ff_schema_by_name(rules, name);
        if (node && !ff_is(key + 1, node->passes & may_skip)) {
            bool is_declared = name && name->schema;
            list->child = key;
            list->position = position;
            aim_at_child(list, true, next);
            leave_child(list, true);
            next->name = is_declared ? key : NULL;
            return offer(next, node,
                         is_declared ? FF_KEYWORD_PROPERTIES : FF_KEYWORD_ADDITIONAL_PROPERTIES);
        }
    }
    return false;
}

static bool take_item_turn(ff_applied *list, ff_evaluator *evaluator, ff_application *next) {
    const ff_node *node = list->node;
    const ff_array_rules *rules = node->array;
    aim_at_child(list, false, next);
    if (list->listing == FF_LIST_ANNOTATING && rules->contains && list->turn++ == 0) {
        return holds(list, ff_evaluate(evaluator, rules->contains, next->value, list->scope)) &&
               offer(next, rules->contains, FF_KEYWORD_CONTAINS);
    }
    leave_child(list, false);
    bool in_prefix = next->position < rules->prefix_count;
    next->index = in_prefix ? next->position : FF_NO_INDEX;
    ff_keyword of_prefix = rules->prefix_is_items ? FF_KEYWORD_ITEMS : FF_KEYWORD_PREFIX_ITEMS;
    ff_keyword of_rest = rules->prefix_is_items ? FF_KEYWORD_ADDITIONAL_ITEMS : FF_KEYWORD_ITEMS;
    return offer(next, ff_item_schema(node, next->position), in_prefix ? of_prefix : of_rest);
}

static bool take_branch(ff_applied *list, ff_evaluator *evaluator, ff_application *next) {
    const ff_step *step = list->step;
    if (list->turn == step->count) {
        list->step = step->next;
        list->turn = 0;
        return false;
    }
    next->index = list->turn++;
    next->node = step->branches[next->index];
    return step->operation == FF_ALL_OF ||
           holds(list, ff_evaluate(evaluator, next->node, list->value, list->scope));
}

static bool take_condition(ff_applied *list, ff_evaluator *evaluator, ff_application *next) {
    const ff_step *step = list->step;
    if (list->turn == 0) {
        ff_verdict verdict = ff_evaluate(evaluator, step->branches[0], list->value, list->scope);
        list->matched = holds(list, verdict);
        list->turn = verdict != FF_UNDECIDED;
        list->step = list->turn ? step : step->next;
        return list->matched && list->listing == FF_LIST_ANNOTATING &&
               offer(next, step->branches[0], FF_KEYWORD_IF);
    }
    list->step = step->next;
    list->turn = 0;
    return list->matched ? offer(next, step->branches[1], FF_KEYWORD_THEN)
                         : offer(next, step->branches[2], FF_KEYWORD_ELSE);
}

static bool take_dependent(ff_applied *list, ff_application *next) {
    const ff_step *step = list->step;
    if (list->turn == 0) {
        list->child = list->value + 1;
        list->turn = 1;
    }
    if (ff_kind_of(list->value) != FF_OBJECT || list->child == ff_after(list->value)) {
        list->step = step->next;
        list->turn = 0;
        return false;
    }
    next->name = list->child;
    list->child = ff_after(list->child + 1);
    const ff_name *name = ff_names_find_key(step->dependents, next->name);
    return name && offer(next, name->schema, (ff_keyword)step->keyword_id);
}

static bool take_step_turn(ff_applied *list, ff_evaluator *evaluator, ff_application *next) {
    const ff_step *step = list->step;
    bool is_demanded = list->listing != FF_LIST_ANNOTATING;
    *next = (ff_application){
        .value = list->value, .position = FF_NO_INDEX, .index = FF_NO_INDEX, .step = step};
    switch (step->operation) {
    case FF_REF:
    case FF_DYNAMIC_REF:
        list->step = step->next;
        return offer(next, ff_step_target(step, list->scope), (ff_keyword)step->keyword_id);
    case FF_ALL_OF:
        next->keyword = FF_KEYWORD_ALL_OF;
        return take_branch(list, evaluator, next);
    case FF_ANY_OF:
    case FF_ONE_OF:
        next->keyword = step->operation == FF_ANY_OF ? FF_KEYWORD_ANY_OF : FF_KEYWORD_ONE_OF;
        if (!is_demanded) {
            return take_branch(list, evaluator, next);
        }
        break;
    case FF_NOT:
        next->keyword = FF_KEYWORD_NOT;
        break;
    case FF_IF:
        return take_condition(list, evaluator, next);
    case FF_DEPENDENT:
        return take_dependent(list, next);
    }
    list->step = step->next;
    return is_demanded;
}

static bool mark_evaluated(ff_applied *list, formfit_context *context, ff_evaluator *evaluator) {
    size_t count = ff_count(list->value);
    list->evaluated = FF_NEW_ARRAY(&context->arena, uint64_t, count / 64 + 1);
    context->out_of_memory |= !list->evaluated;
    list->child = list->value + 1;
    list->position = 0;
    bool is_marked = list->evaluated && ff_mark_evaluated(evaluator, list->node, list->value,
                                                          list->outer_scope, list->evaluated);
    list->undecided |= !is_marked;
    return is_marked;
}

static bool take_unevaluated(ff_applied *list, ff_application *next) {
    bool is_member = ff_kind_of(list->value) == FF_OBJECT;
    aim_at_child(list, is_member, next);
    leave_child(list, is_member);
    return !(list->evaluated[next->position / 64] >> next->position % 64 & 1) &&
           offer(next, ff_unevaluated_schema(list->node, ff_kind_of(list->value)),
                 is_member ? FF_KEYWORD_UNEVALUATED_PROPERTIES : FF_KEYWORD_UNEVALUATED_ITEMS);
}

FF_NOINLINE static bool take_any_turn(ff_applied *list, formfit_context *context,
                                      ff_evaluator *evaluator, ff_application *next) {
    if (list->stage < STEPS) {
        while (list->child < ff_after(list->value)) {
            if (list->stage == MEMBERS ? take_member_turn(list, evaluator, next)
                                       : take_item_turn(list, evaluator, next)) {
                return true;
            }
        }
        list->stage = STEPS;
    }
    if (list->stage == STEPS) {
        while (list->step) {
            if (take_step_turn(list, evaluator, next)) {
                return true;
            }
        }
        bool goes_on = ff_unevaluated_schema(list->node, ff_kind_of(list->value)) &&
                       mark_evaluated(list, context, evaluator);
        list->stage = goes_on ? UNEVALUATED : FINISHED;
    }
    while (list->stage == UNEVALUATED && list->child < ff_after(list->value)) {
        if (take_unevaluated(list, next)) {
            return true;
        }
    }
    return false;
}

bool ff_applied_next(ff_applied *list, formfit_context *context, ff_evaluator *evaluator,
                     ff_application *next) {
    if (list->stage == PLAIN_MEMBERS) {
        if (take_plain_member(list, next)) {
            return true;
        }
        list->stage = STEPS;
    }
    bool has_ended = list->stage == STEPS && !list->step && !list->node->needs_tracking;
    return !has_ended && take_any_turn(list, context, evaluator, next);
}

void ff_applied_skip_children(ff_applied *list) {
    list->child = ff_after(list->value);
    list->turn = 0;
}
