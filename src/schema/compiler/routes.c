/* Chooses the quickest way to each node's verdict, for each kind of value. */
#include "schema/compiler/compiler.h"

enum {
    /* Up to here it pays to learn now which declared names no pattern matches. */
    MOST_PATTERNS = 128,
    STEPS_PER_NAME = 64
};

static const ff_kinds families[FF_FAMILIES] = {FF_NULLS | FF_BOOLEANS | FF_NUMBERS, FF_STRINGS,
                                               FF_ARRAYS, FF_OBJECTS};

/* The one branch of a step that matters to `kinds`, if the step's verdict is then that branch's. */
static const ff_node *deciding_branch(const ff_step *step, ff_kinds kinds) {
    bool is_union = ff_is_union(step);
    if (!is_union && !ff_demands_all(step)) {
        return NULL;
    }
    const ff_node *found = NULL;
    for (uint32_t i = 0; i < step->count; i++) {
        const ff_node *branch = step->branches[i];
        if (kinds & (is_union ? branch->accepts : ~branch->passes)) {
            if (found) {
                return NULL;
            }
            found = branch;
        }
    }
    return found;
}

/* The one step that matters to `kinds`, if nothing else in the node does. */
static const ff_step *deciding_step(const ff_node *node, ff_kinds kinds) {
    const ff_step *found = NULL;
    for (const ff_step *step = node->steps; step; step = step->next) {
        if (kinds & ~step->passes) {
            if (found) {
                return NULL;
            }
            found = step;
        }
    }
    return node->needs_tracking || (node->checked & kinds) ? NULL : found;
}

/* `kinds` are those of one family that the node neither passes nor rejects unseen. */
static ff_route route_through_steps(ff_compiler *c, const ff_node *node, ff_kinds kinds) {
    ff_kind kind = (ff_kind)__builtin_ctz(kinds);
    const ff_step *step = deciding_step(node, kinds);
    const ff_node *decider = step ? deciding_branch(step, kinds) : NULL;
    if (decider && decider->shortcut && !(kinds & decider->passes)) {
        return (ff_route){decider->methods[kind], decider->operands[ff_family_of(kind)]};
    }
    const ff_node *listed = step ? ff_merge_choices(c, step, kinds) : NULL;
    if (listed) {
        return ff_own_route(listed, kind);
    }
    if (ff_unevaluated_schema(node, kind)) {
        return (ff_route){node->enters_scope ? FF_WITH_CARE : FF_BY_DECLARED, node};
    }
    if (node->enters_scope) {
        return (ff_route){FF_IN_SCOPE, node};
    }
    const ff_object_rules *merged = kind == FF_OBJECT ? ff_merge_object_rules(c, node) : NULL;
    if (merged) {
        return (ff_route){FF_BY_MEMBERS, merged};
    }
    return step ? (ff_route){FF_BY_STEP, step} : (ff_route){FF_BY_STEPS, node};
}

void ff_route_node(ff_compiler *c, ff_node *node) {
    _Static_assert(FF_ACCEPT == 0 && FF_REJECT == 1, "the loop below stores bits");
    for (unsigned kind = 0; kind <= FF_OBJECT; kind++) {
        node->methods[kind] = !(node->accepts >> kind & 1);
    }
    for (ff_kinds open = node->accepts & ~node->passes; open;) {
        ff_kind first = (ff_kind)__builtin_ctz(open);
        ff_kinds kinds = open & families[ff_family_of(first)];
        ff_route route =
            kinds & node->stepped ? route_through_steps(c, node, kinds) : ff_own_route(node, first);
        node->operands[ff_family_of(first)] = route.operand;
        for (open &= ~kinds; kinds; kinds &= kinds - 1) {
            node->methods[__builtin_ctz(kinds)] = route.method;
        }
    }
}

static ff_kinds passed_by(const ff_node *schema) {
    return schema ? schema->passes : FF_ALL_KINDS;
}

static bool matches_no_pattern(ff_compiler *c, const ff_object_rules *rules, const ff_name *name,
                               ff_matcher *matcher) {
    int64_t steps = STEPS_PER_NAME;
    for (uint32_t i = 0; i < rules->pattern_count; i++) {
        ff_match match = ff_pattern_search(rules->patterns[i].pattern, ff_value_text(&name->key),
                                           matcher, &steps);
        if (match != FF_MISMATCH) {
            ff_halt_if_out_of_memory(c, match == FF_MATCH_NO_MEMORY);
            return false;
        }
    }
    return true;
}

/* A parent has room for one family's route. Of those that need a look it gets the likeliest:
 * strings, then arrays, objects, and last numbers and literals. */
static ff_child_route route_to(const ff_node *child) {
    ff_child_route route = {.passes = passed_by(child),
                            .rejects = child ? FF_ALL_KINDS & ~child->accepts : 0};
    ff_kinds open = FF_ALL_KINDS & ~(route.passes | route.rejects);
    if (child && open) {
        ff_kinds later = open & ~families[0];
        ff_kind kind = (ff_kind)__builtin_ctz(later ? later : open);
        route.routed = open & families[ff_family_of(kind)];
        route.method = child->methods[kind];
        route.operand = child->operands[ff_family_of(kind)];
    }
    return route;
}

static void finish_object_rules(ff_compiler *c, ff_object_rules *rules, ff_matcher *matcher) {
    bool may_search = c->patterns.count <= MOST_PATTERNS && c->mode == FF_COMPILE_REACHED;
    for (uint32_t i = 0; i < rules->names.count; i++) {
        ff_name *name = &rules->names.entries[i];
        name->matches_no_pattern = rules->pattern_count == 0 ||
                                   (may_search && matches_no_pattern(c, rules, name, matcher));
        if (name->matches_no_pattern) {
            name->route = route_to(ff_schema_by_name(rules, name));
            name->passing_scalars = name->route.passes & ~FF_CONTAINERS;
        }
    }
    rules->others_pass = passed_by(rules->additional);
    for (uint32_t i = 0; i < rules->pattern_count; i++) {
        rules->others_pass &= passed_by(rules->patterns[i].schema);
    }
    for (uint32_t i = 0; i < rules->names.count && !rules->names.has_twins; i++) {
        ff_name *name = &rules->names.entries[i];
        name->passes_anyway = name->required ? 0 : name->passing_scalars & rules->others_pass;
    }
    rules->enough_names = rules->others_pass == FF_ALL_KINDS ? rules->names.count : FF_UNBOUNDED;
}

void ff_finish_rules(ff_compiler *c) {
    ff_matcher matcher = {.allocator = &c->context->allocator};
    for (uint32_t i = c->analysed_count; i < c->node_count; i++) {
        const ff_node *node = c->nodes[i];
        if (node->object) {
            finish_object_rules(c, (ff_object_rules *)node->object, &matcher);
        }
        if (node->array) {
            ((ff_array_rules *)node->array)->rest_route = route_to(node->array->rest);
        }
    }
    for (; c->merged; c->merged = c->merged->next) {
        finish_object_rules(c, &c->merged->rules, &matcher);
    }
    ff_matcher_free(&matcher);
}
