#include "adapt/building/slots.h"

#include "adapt/building/containers.h"
#include "adapt/building/enums.h"
#include "adapt/building/new_shapes.h"
#include "adapt/building/rules.h"

static ff_kinds implied_kinds(const ff_case *c) {
    ff_kinds kinds = 0;
    FF_EACH_TERM(term, c->terms) {
        kinds |= ff_kinds_implied_by(term->node);
    }
    return kinds & c->kinds;
}

static bool is_raw(const ff_builder *b, ff_terms terms) {
    FF_EACH_TERM(term, terms) {
        if (b->has_raw_slots && ff_is(ff_get(term->node->source, "x-formfit-raw"), 1U << FF_TRUE)) {
            return true;
        }
    }
    return false;
}

static ff_shape *build_scalar(ff_builder *b, ff_terms terms, ff_kinds kinds) {
    ff_shape *shape = ff_new_shape(b, FF_PLAIN, kinds, kinds);
    if (!shape || (kinds == FF_STRINGS && !ff_add_string_rules(b, shape, terms)) ||
        (kinds & FF_NUMBERS && !ff_add_number_rules(b, shape, terms))) {
        return NULL;
    }
    ff_add_logic_rules(b, shape, terms);
    return shape;
}

bool ff_build_lone_scalar(ff_builder *b, const ff_node *node, ff_slot *slot) {
    ff_kinds kinds = node->types;
    if (node->steps || node->choices || kinds != node->accepts ||
        (kinds != FF_STRINGS && kinds != FF_INTEGERS && kinds != FF_NUMBERS &&
         kinds != FF_BOOLEANS)) {
        return false;
    }
    struct {
        ff_term term;
        ff_slot_variant variant;
    } *block = ff_builder_allocate(b, sizeof *block);
    if (block) {
        ff_charge_for_node(b, node);
        block->term.node = node;
        slot->terms = (ff_terms){&block->term, 1};
        slot->is_raw = is_raw(b, slot->terms);
        block->variant.shape = build_scalar(b, slot->terms, kinds);
        slot->variants = block->variant.shape ? &block->variant : NULL;
    }
    return slot->variants != NULL;
}

ff_terms ff_own_terms(const ff_slot *slot, const ff_case *c) {
    size_t count = c->terms.count - slot->terms.count;
    return count > 0 ? (ff_terms){c->terms.items + slot->terms.count, count} : (ff_terms){0};
}

/* Returns whether the case has any value. */
static bool add_case_variants(ff_builder *b, ff_slot *slot, const ff_case *c, bool is_last_turn) {
    static const ff_kinds scalars[] = {FF_STRINGS, FF_NUMBERS, FF_BOOLEANS};
    ff_terms own = ff_own_terms(slot, c);
    bool has_values = c->kinds & FF_NULLS;
    for (size_t i = 0; i < FF_COUNT(scalars); i++) {
        bool is_whole = scalars[i] == FF_NUMBERS && !(c->kinds >> FF_FRACTION & 1);
        ff_shape *shape = c->kinds & scalars[i]
                              ? build_scalar(b, c->terms, is_whole ? FF_INTEGERS : scalars[i])
                              : NULL;
        if (shape) {
            shape->history = c->typed ? 0 : FF_WAS_TYPED;
            ff_add_variant(b, slot, shape, own);
            has_values = true;
        }
    }
    for (ff_kind kind = FF_ARRAY; kind <= FF_OBJECT; kind++) {
        ff_container_cache *cache = c->caches[kind - FF_ARRAY];
        if (cache) {
            ff_shape *shape = is_last_turn ? ff_new_opaque(b, 1U << kind, FF_WAS_RECURSIVE)
                                           : ff_build_container(b, c, cache);
            has_values |= ff_add_variant(b, slot, shape, own) != NULL;
        }
    }
    return has_values;
}

/* Settles each case's kinds. False if one of them takes a value of any type. */
static bool prepare_cases(ff_builder *b, ff_case *first, bool *unrolls) {
    for (ff_case *c = first; c; c = c->next) {
        if (ff_case_has_constants(c)) {
            continue;
        }
        c->kinds = c->typed ? c->kinds : implied_kinds(c);
        if (!c->kinds) {
            return false;
        }
        for (ff_kind kind = FF_ARRAY; kind <= FF_OBJECT; kind++) {
            if (c->kinds >> kind & 1) {
                ff_container_cache *cache = ff_cache_for(b, c, 1U << kind);
                c->caches[kind - FF_ARRAY] = cache;
                *unrolls |= cache && ff_would_unroll(b, cache);
            }
        }
    }
    return true;
}

/* Whether the slot is likely to be a union, and may have others within it. */
static bool is_outer_union(const ff_case *first) {
    size_t count = 0;
    ff_kinds kinds = 0;
    for (const ff_case *c = first; c; c = c->next) {
        count += c->kinds != FF_NULLS && !ff_case_has_constants(c);
        kinds |= c->caches[0] || c->caches[1] ? c->kinds & ~FF_NULLS : 0;
    }
    return kinds && (count > 1 || (kinds != FF_ARRAYS && kinds != FF_OBJECTS));
}

/* Leaves the slot with one variant: a list of at most one of what it held. */
static void put_in_list(ff_builder *b, ff_slot *slot, ff_meaning meaning, ff_kinds kinds) {
    ff_slot item = {.variants = slot->variants, .is_raw = slot->is_raw};
    slot->variants = ff_slot_of(b, ff_new_list(b, meaning, kinds, item)).variants;
    slot->is_raw = false;
}

static void budget_union(ff_builder *b, ff_slot *slot) {
    ff_slot_variant *first = slot->variants;
    if (!first || !first->next) {
        return;
    }
    if (first->next->shape->wire != FF_NULLS) {
        ff_spend(b, FF_UNIONS, 1);
    } else if (!ff_spend(b, FF_NULLABLES, 1)) {
        ff_kinds kinds = ff_slot_kinds(slot);
        first->next = NULL;
        put_in_list(b, slot, FF_OR_NULL, kinds);
    }
}

static ff_slot fill_slot(ff_builder *b, ff_cases cases) {
    ff_slot slot = {.terms = cases.common};
    for (const ff_case *c = cases.first; c && b->has_raw_slots && !slot.is_raw; c = c->next) {
        slot.is_raw = is_raw(b, c->terms);
    }
    bool unrolls = false;
    if (!prepare_cases(b, cases.first, &unrolls)) {
        ff_shape *any = ff_new_opaque(b, FF_ALL_KINDS, 0);
        if (any && cases.first && !cases.first->next) {
            ff_add_logic_rules(b, any, cases.first->terms);
        }
        for (const ff_case *c = cases.first; c; c = c->next) {
            ff_keep_case(b, c);
        }
        ff_add_variant(b, &slot, any, (ff_terms){0});
        return slot;
    }
    b->unrolled |= unrolls;
    b->turns += unrolls;
    /* Take this union from the budget before the unions inside it can. Without it, all that it
     * holds would become JSON text. */
    int64_t reserved = b->left[FF_UNIONS] > 0 && is_outer_union(cases.first);
    b->left[FF_UNIONS] -= reserved;
    int64_t left[FF_BUDGET_COUNT];
    memcpy(left, b->left, sizeof left);
    bool nulls = false;
    ff_terms null_terms = {0};
    bool has_enums = false;
    for (const ff_case *c = cases.first; c && b->work >= 0; c = c->next) {
        if (!ff_case_has_constants(c)) {
            if (add_case_variants(b, &slot, c, unrolls && b->turns > b->allowance->unrolling)) {
                ff_keep_case(b, c);
            }
            nulls |= (c->kinds & FF_NULLS) != 0;
            null_terms = c->kinds == FF_NULLS ? ff_own_terms(&slot, c) : null_terms;
        } else if (!has_enums) {
            has_enums = true;
            nulls |= ff_add_enums(b, &slot, c);
        }
    }
    bool is_union = slot.variants && slot.variants->next;
    b->unrolled_union |= is_union && b->turns > 0;
    b->turns -= unrolls;
    const ff_slot_variant *text = ff_variant_with(&slot, FF_JSON_TEXT, FF_STRINGS);
    if (is_union && (text || b->left[FF_UNIONS] + reserved == 0)) {
        /* JSON text could be mistaken for a string beside it, so the whole union becomes it. */
        unsigned history = text ? text->shape->history : FF_WAS_TOO_LARGE;
        slot.variants = ff_slot_of(b, ff_new_opaque(b, ff_slot_kinds(&slot), history)).variants;
        memcpy(b->left, left, sizeof left);
    }
    b->left[FF_UNIONS] += reserved;
    if (nulls) {
        ff_add_variant(b, &slot, ff_new_shape(b, FF_PLAIN, FF_NULLS, FF_NULLS), null_terms);
    }
    budget_union(b, &slot);
    FF_EACH_VARIANT(variant, &slot) {
        ff_terms terms = variant->terms.count > 0 ? variant->terms : slot.terms;
        if (variant->shape->history & (FF_WAS_RECURSIVE | FF_WAS_TOO_LARGE) && terms.count > 0) {
            variant->shape->subject = terms.items[0].node;
        }
    }
    return slot;
}

ff_slot ff_build_slot(ff_builder *b, ff_kinds kinds) {
    if (b->arena->total > b->most_memory) {
        b->work = -1;
    }
    return fill_slot(b, ff_expand_cases(b, kinds));
}

void ff_allow_absence(ff_builder *b, ff_field *field) {
    ff_slot *slot = &field->slot;
    if (!slot->variants || (b->options->same_shape && ff_variant_with(slot, FF_PLAIN, FF_NULLS))) {
        return;
    }
    if (slot->variants->next || ff_spend(b, FF_ABSENT_NULLS, 1)) {
        ff_add_variant(b, slot, ff_new_shape(b, FF_ABSENT, 0, FF_NULLS), (ff_terms){0});
    } else {
        put_in_list(b, slot, FF_OR_ABSENT, ff_slot_kinds(slot));
    }
}

static bool is_one_object(const ff_case *c) {
    return c && !c->next && !ff_case_has_constants(c) &&
           (c->typed ? c->kinds : implied_kinds(c)) == FF_OBJECTS;
}

ff_slot ff_build_root(ff_builder *b) {
    const ff_target *target = b->target;
    bool needs_object =
        b->options->as_tool || !target->any_root || (target->wraps_root && !b->options->same_shape);
    ff_push_term(b, &b->scratch->demanded, b->schema->root, NULL);
    /* A tool's arguments are an object, whatever else its schema would allow. */
    bool is_arguments = b->options->as_tool && b->schema->root->accepts & FF_OBJECTS;
    ff_cases cases = ff_expand_cases(b, is_arguments ? FF_OBJECTS : FF_ALL_KINDS);
    b->depth = needs_object && !is_one_object(cases.first);
    ff_slot root = fill_slot(b, cases);
    if (!needs_object || !root.variants ||
        (b->depth == 0 && ff_variant_with(&root, FF_PLAIN, FF_OBJECTS))) {
        return root;
    }
    ff_shape *wrapper = ff_new_box(b, root, FF_TEXT("value"));
    if (wrapper) {
        wrapper->history = FF_WAS_ROOT;
    }
    return ff_slot_of(b, wrapper);
}
