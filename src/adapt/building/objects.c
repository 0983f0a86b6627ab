#include "adapt/building/objects.h"

#include "adapt/building/containers.h"
#include "adapt/building/defaults.h"
#include "adapt/building/new_shapes.h"
#include "adapt/building/rules.h"
#include "adapt/building/slots.h"
#include "adapt/building/unlisted.h"
#include "validate/children.h"

static bool index_field(ff_builder *b, ff_map *map, ff_text text, ff_field *field) {
    return ff_builder_check(b, ff_map_set(map, text, field));
}

static size_t count_names(ff_terms terms) {
    size_t count = 0;
    FF_EACH_TERM(term, terms) {
        count += term->node->object ? term->node->object->names.count : 0;
    }
    return count;
}

static void add_names(ff_builder *b, ff_parts *parts, ff_terms terms, bool demanded, size_t most) {
    FF_EACH_TERM(term, terms) {
        const ff_names *names = term->node->object ? &term->node->object->names : NULL;
        bool are_new = parts->field_count == 0;
        for (uint32_t i = 0; names && i < names->count; i++) {
            ff_text name = ff_value_text(&names->entries[i].key);
            ff_field *field = are_new ? NULL : (ff_field *)ff_field_named(parts, name);
            if (!field) {
                field = &parts->fields[parts->field_count++];
                field->name = name;
                field->key = name;
                if (most > FF_SCAN_LIMIT && !index_field(b, &parts->by_original, name, field)) {
                    return;
                }
            }
            field->required |= demanded && names->entries[i].required;
        }
    }
}

/* Pushes the term's schemas for a property. Returns whether it has one by name or by a pattern. */
static bool push_member_schemas(ff_builder *b, ff_term_list *list, const ff_term *term,
                                ff_text name, bool declared_only) {
    const ff_object_rules *rules = term->node->object;
    if (!rules || (rules->pattern_count > 0 && !ff_builder_evaluator(b))) {
        return false;
    }
    ff_member_schemas schemas = {0};
    const ff_node *node;
    while ((node = ff_next_member_schema(&schemas, b->evaluator, rules, name)) != NULL) {
        ff_push_below(b, list, schemas.is_declared || !declared_only ? node : NULL, term);
    }
    b->work -= 1 + (int64_t)rules->pattern_count;
    return schemas.is_declared;
}

/* Returns whether a term forbids the property outright. */
static bool demand_property(ff_builder *b, const ff_case *c, ff_terms terms, ff_text name) {
    ff_term_list *demanded = &b->scratch->demanded;
    FF_EACH_TERM(term, terms) {
        push_member_schemas(b, demanded, term, name, false);
    }
    ff_term_list *hinted = &b->scratch->hinted;
    bool is_declared = demanded->count > 0;
    FF_EACH_TERM(hint, c->hints) {
        is_declared |= push_member_schemas(b, hinted, hint, name, true);
    }
    /* Only the innermost `unevaluatedProperties` applies. The terms do not say which that is, so
     * each is a hint. */
    FF_EACH_TERM(term, terms) {
        ff_push_term(b, hinted, is_declared ? NULL : term->node->unevaluated_properties,
                     term->scope);
    }
    bool forbidden = false;
    bool is_placeholder = true;
    for (size_t i = 0; i < demanded->count; i++) {
        forbidden |= ff_is_false(demanded->items[i].node);
        is_placeholder &= demanded->items[i].node->passes == FF_ALL_KINDS;
    }
    /* A schema may list `"a": true` to close the object, and give its type in a branch. */
    if (is_placeholder && hinted->count > 0 && b->allowance->folds_beside_properties) {
        demanded->count = 0;
    }
    return forbidden;
}

static void build_property(ff_builder *b, const ff_case *c, ff_parts *parts, ff_field *field) {
    bool forbidden = demand_property(b, c, parts->terms, field->name);
    const ff_term_list *demanded = &b->scratch->demanded;
    const ff_node *node = demanded->count > 0 ? demanded->items[0].node : NULL;
    const ff_node *earlier = b->contradiction;
    field->slot = ff_build_slot(b, FF_ALL_KINDS);
    if (!field->slot.variants) {
        parts->lost = forbidden || parts->lost ? parts->lost : node;
        if (field->required && b->contradiction == earlier) {
            b->contradiction = forbidden ? c->terms.items[0].node : node;
        }
    }
}

/* False if a required property can have no value. */
static bool build_fields(ff_builder *b, const ff_case *c, ff_parts *parts) {
    /* With one term, field i is that term's name i, so its subschema needs no lookup. */
    const ff_object_rules *sole =
        parts->terms.count == 1 && c->hints.count == 0 ? parts->terms.items[0].node->object : NULL;
    bool is_possible = true;
    size_t kept = 0;
    ff_budget_optionals(b, parts);
    b->properties_above++;
    for (size_t i = 0; i < parts->field_count && b->work >= 0; i++) {
        ff_field *field = &parts->fields[i];
        const ff_node *only =
            sole && sole->pattern_count == 0 ? sole->names.entries[i].schema : NULL;
        if (!only || !ff_build_lone_scalar(b, only, &field->slot)) {
            build_property(b, c, parts, field);
        }
        if (!field->slot.variants) {
            is_possible &= !field->required;
            continue;
        }
        if (!field->required && ff_is_optional_tag(b, c, field)) {
            field->tag = FF_OPTIONAL_TAG;
            parts->has_optional_tag = true;
        }
        field->null_is_absence = !field->required && ff_null_means_absence(b, c, field);
        if (field->required_on_wire && !field->required) {
            ff_allow_absence(b, field);
        }
        if (b->target->recursion == FF_OPTIONAL_RECURSION && ff_slot_loops(&field->slot)) {
            field->required_on_wire = false;
        }
        if (kept++ < i) {
            parts->fields[kept - 1] = *field;
        }
    }
    b->properties_above--;
    parts->field_count = kept;
    return is_possible;
}

/* Names that are legal stay as they are, and the others take what is left. */
static void assign_keys(ff_builder *b, ff_shape *shape) {
    ff_parts *parts = shape->parts;
    ff_name_rule rule = parts->depth == 0 ? b->target->top_keys : b->target->keys;
    bool all_stay = true;
    for (size_t i = 0; i < parts->field_count; i++) {
        ff_field *field = &parts->fields[i];
        if (field->role != FF_HOLDS_ONE || !ff_name_is_legal(rule, field->name)) {
            field->key = FF_NO_TEXT;
            all_stay = false;
        }
    }
    parts->by_original = (ff_map){.arena = b->arena};
    if (all_stay && parts->field_count <= FF_SCAN_LIMIT) {
        return;
    }
    for (size_t i = 0; i < parts->field_count; i++) {
        ff_field *field = &parts->fields[i];
        if (field->key.data) {
            index_field(b, &parts->by_wire, field->key, field);
        }
    }
    if (all_stay) {
        parts->by_original = parts->by_wire;
        return;
    }
    shape->reshapes = true;
    for (size_t i = 0; i < parts->field_count; i++) {
        ff_field *field = &parts->fields[i];
        if (!field->key.data) {
            field->key = ff_claim_name(&parts->by_wire, rule, field->name, field);
            ff_builder_check(b, field->key.data != NULL);
        }
        if (field->role == FF_HOLDS_ONE) {
            index_field(b, &parts->by_original, field->name, field);
        }
    }
}

static void add_object_rules(ff_builder *b, ff_shape *shape, bool has_pairs,
                             const ff_unlisted_properties *unlisted) {
    ff_count_range size = FF_ANY_COUNT;
    bool is_open = has_pairs || shape->parts->rest.variants;
    FF_EACH_TERM(term, shape->parts->terms) {
        const ff_node *node = term->node;
        const ff_object_rules *rules = node->object;
        if (!rules) {
            continue;
        }
        ff_narrow_range(&size, rules->min_properties, rules->max_properties, node);
        /* The keys and values of pairs have these schemas themselves. */
        if (rules->pattern_count > 0 && is_open &&
            !(has_pairs && node == unlisted->sole_pattern_in)) {
            ff_add_rule(b, shape, FF_KEYWORD_PATTERN_PROPERTIES, node);
        }
        if (rules->property_names && is_open && !has_pairs &&
            !(rules->property_names->passes & FF_STRINGS)) {
            ff_add_rule(b, shape, FF_KEYWORD_PROPERTY_NAMES, node);
        }
        if (rules->dependency_count > 0) {
            ff_add_rule(b, shape, FF_KEYWORD_DEPENDENT_REQUIRED, node);
        }
    }
    if (shape->meaning == FF_PAIRS) {
        ff_add_range_rules(b, shape, &size, FF_KEYWORD_MIN_ITEMS, FF_KEYWORD_MAX_ITEMS, false);
    } else {
        ff_add_range_rules(b, shape, &size, FF_KEYWORD_MIN_PROPERTIES, FF_KEYWORD_MAX_PROPERTIES,
                           has_pairs);
    }
}

/* Moves the properties past the allowance in with the unlisted ones. */
static void spill(ff_builder *b, ff_shape *shape) {
    ff_parts *parts = shape->parts;
    size_t count = parts->field_count - b->allowance->width;
    ff_field *spilled = ff_builder_allocate(b, count * sizeof *spilled);
    if (spilled) {
        parts->field_count -= count;
        parts->spilled =
            memcpy(spilled, parts->fields + parts->field_count, count * sizeof *spilled);
        parts->spilled_count = count;
        shape->history |= FF_WAS_TOO_LARGE;
    }
}

ff_shape *ff_build_object(ff_builder *b, const ff_case *c, ff_shape *shape) {
    ff_parts *parts = shape->parts;
    size_t most = count_names(parts->terms) + count_names(c->hints);
    b->work -= (int64_t)most;
    parts->fields = ff_builder_allocate(b, (most + 1) * sizeof *parts->fields);
    if (b->work < 0) {
        return NULL;
    }
    add_names(b, parts, parts->terms, true, most);
    add_names(b, parts, c->hints, false, most);
    if (parts->field_count > b->allowance->width) {
        spill(b, shape);
    }
    b->widest = FF_MAX(b->widest, parts->field_count);
    b->properties += parts->field_count;
    ff_unlisted_properties unlisted = ff_find_unlisted(b, c, parts);
    bool is_open = unlisted.allowed || parts->spilled;
    bool has_pairs = is_open && !b->target->open_objects;
    if (has_pairs && !ff_has_room(b, parts->field_count > 0 ? 2 : 1)) {
        return ff_new_opaque(b, FF_OBJECTS, FF_WAS_TOO_LARGE);
    }
    if (has_pairs && parts->field_count == 0) {
        shape->meaning = FF_PAIRS;
        shape->wire = FF_ARRAYS;
        shape->reshapes = true;
    }
    shape->history |= unlisted.unmentioned && !parts->spilled ? FF_WAS_CLOSED : 0;
    bool is_possible = build_fields(b, c, parts);
    if (is_open) {
        ff_add_unlisted(b, c, shape);
    }
    if (shape->meaning == FF_PAIRS && !parts->rest.variants) {
        *shape = (ff_shape){.kinds = FF_OBJECTS, .wire = FF_OBJECTS, .parts = parts};
    }
    bool may_be_empty = !b->target->no_empty_objects || shape->meaning == FF_PAIRS ||
                        (b->options->as_tool && b->options->same_shape && parts->depth == 0);
    if (parts->field_count == 0 && !may_be_empty) {
        ff_add_own_field(b, parts, FF_FILLER, FF_TEXT("unused"),
                         ff_slot_of(b, ff_new_shape(b, FF_PLAIN, FF_BOOLEANS, FF_BOOLEANS)));
    }
    assign_keys(b, shape);
    add_object_rules(b, shape, has_pairs, &unlisted);
    return is_possible || parts->recurs ? shape : NULL;
}
