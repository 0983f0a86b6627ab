#include "adapt/building/enums.h"

#include "adapt/building/containers.h"
#include "adapt/building/new_shapes.h"
#include "adapt/building/slots.h"
#include "json/equality.h"
#include "json/writer.h"

static const ff_choices *choices_in(const ff_case *c) {
    FF_EACH_TERM(term, c->terms) {
        if (term->node->choices) {
            return term->node->choices;
        }
    }
    return NULL;
}

bool ff_case_has_constants(const ff_case *c) {
    return choices_in(c) != NULL;
}

/* Whether the term can rule out a member that is of the right kind. The steps that led to the case
 * cannot, and trying a whole union for each of its members would take quadratic time. */
static bool filters(const ff_term *term, const ff_choices *choices) {
    const ff_node *node = term->node;
    return ff_constrains_containers(term) || node->string || node->number ||
           (node->choices && (node->choices != choices || choices->next));
}

static bool is_valid_member(ff_builder *b, const ff_case *c, const ff_choices *choices,
                            const ff_value *member) {
    b->work -= (int64_t)c->terms.count;
    FF_EACH_TERM(term, c->terms) {
        if (filters(term, choices) && ff_builder_evaluator(b) &&
            ff_evaluate(b->evaluator, term->node, member, term->scope) == FF_FAILS) {
            return false;
        }
    }
    return true;
}

/* `pool` has room. */
static void add_constant(ff_builder *b, ff_parts *pool, ff_constant constant, bool indexed) {
    ff_constant *added = &pool->constants[pool->constant_count];
    *added = constant;
    if (indexed) {
        added->hash = ff_value_hash(constant.value);
        void **place = ff_map_slot(&pool->by_original,
                                   (ff_text){(const char *)&added->hash, sizeof added->hash});
        if (ff_builder_check(b, place != NULL) && !*place) {
            *place = added;
        }
    }
    pool->constant_count++;
}

static bool reserve_constants(ff_builder *b, ff_parts *pool, size_t count) {
    pool->by_original.arena = b->arena;
    pool->constants = ff_builder_allocate(b, count * sizeof *pool->constants);
    b->work -= (int64_t)count;
    return pool->constants != NULL;
}

typedef struct gathering {
    ff_parts pool;
    ff_kinds kinds;
    bool has_null;
    bool is_const;
    bool is_merged;
} gathering;

static void gather(ff_builder *b, const ff_slot *slot, const ff_case *cases, gathering *g) {
    size_t most = 0;
    for (const ff_case *c = cases; c; c = c->next) {
        const ff_choices *choices = choices_in(c);
        g->is_merged |= choices && c != cases;
        most += choices ? choices->count : 0;
    }
    if (!reserve_constants(b, &g->pool, most)) {
        return;
    }
    for (const ff_case *c = cases; c && b->work >= 0; c = c->next) {
        const ff_choices *choices = choices_in(c);
        if (!choices) {
            continue;
        }
        bool are_distinct = !g->is_merged && choices->strings.count == choices->count;
        const ff_node *about = g->is_merged ? ff_describing_node(ff_own_terms(slot, c)) : NULL;
        g->is_const = choices->is_const;
        for (uint32_t i = 0; i < choices->count; i++) {
            const ff_value *member = choices->members[i];
            b->work -= ff_after(member) - member;
            /* In draft 4, 1.0 is no integer but equals one. */
            ff_kinds kinds = c->kinds | (c->kinds & FF_INTEGERS ? FF_INTEGERS : 0);
            if (!ff_is(member, kinds) || !is_valid_member(b, c, choices, member)) {
                continue;
            }
            ff_keep_case(b, c);
            if (ff_is(member, FF_NULLS)) {
                g->has_null = true;
            } else if (are_distinct || !ff_constant_of(b->context, &g->pool, member)) {
                g->kinds |= 1U << ff_kind_of(member);
                add_constant(b, &g->pool, (ff_constant){member, ff_value_text(member), about, 0},
                             most > FF_SCAN_LIMIT);
            }
        }
    }
}

static bool is_own_label(const ff_builder *b, const ff_constant *constant) {
    return ff_is(constant->value, FF_STRINGS) &&
           ff_name_is_legal(b->target->enum_strings, ff_value_text(constant->value));
}

/* Strings that are legal keep their spelling, and the other members take what is left. */
static void assign_labels(ff_builder *b, ff_shape *shape) {
    ff_parts *parts = shape->parts;
    ff_buffer *text = &b->scratch->text;
    for (size_t i = 0; i < parts->constant_count; i++) {
        ff_constant *constant = &parts->constants[i];
        if (is_own_label(b, constant)) {
            ff_builder_check(b, ff_map_set(&parts->by_wire, constant->label, constant));
        }
    }
    for (size_t i = 0; i < parts->constant_count && b->work >= 0; i++) {
        ff_constant *constant = &parts->constants[i];
        if (is_own_label(b, constant)) {
            continue;
        }
        ff_buffer_clear(text);
        if (ff_is(constant->value, FF_STRINGS)) {
            ff_put_text(text, constant->label.length > 0 ? constant->label : FF_TEXT("(empty)"));
        } else {
            ff_write_value(text, constant->value);
        }
        if (!text->failed && ff_map_get(&parts->by_wire, ff_buffer_text(text))) {
            ff_put_format(text, " (%s)", ff_type_name(ff_kind_of(constant->value)));
        }
        if (ff_builder_check(b, !text->failed)) {
            constant->label = ff_claim_name(&parts->by_wire, b->target->enum_strings,
                                            ff_buffer_text(text), constant);
            ff_builder_check(b, constant->label.data != NULL);
        }
    }
}

static bool may_enforce(const ff_builder *b, const ff_parts *parts) {
    const ff_target *target = b->target;
    size_t characters = 0;
    for (size_t i = 0; target->long_enum && parts->constant_count > target->long_enum &&
                       i < parts->constant_count;
         i++) {
        characters += parts->constants[i].label.length;
    }
    return parts->constant_count <= b->allowance->enum_members &&
           characters <= target->long_enum_characters;
}

/* For the pool's members of these kinds. */
static ff_shape *new_enum(ff_builder *b, const gathering *g, ff_meaning meaning, ff_kinds kinds) {
    ff_shape *shape = ff_new_container(b, meaning, kinds, meaning == FF_LABEL ? FF_STRINGS : kinds);
    if (!shape) {
        return NULL;
    }
    ff_parts *parts = shape->parts;
    if ((g->kinds & ~kinds) == 0) {
        parts->constants = g->pool.constants;
        parts->constant_count = g->pool.constant_count;
        parts->by_original = g->pool.by_original;
    } else if (reserve_constants(b, parts, g->pool.constant_count)) {
        for (size_t i = 0; i < g->pool.constant_count; i++) {
            if (ff_is(g->pool.constants[i].value, kinds)) {
                add_constant(b, parts, g->pool.constants[i], g->pool.by_original.count > 0);
            }
        }
    }
    if (meaning == FF_LABEL) {
        assign_labels(b, shape);
    }
    shape->history = g->is_const && parts->constant_count == 1 ? FF_WAS_CONST : 0;
    parts->constants_enforced = may_enforce(b, parts);
    if (parts->constants_enforced) {
        b->longest_enum = FF_MAX(b->longest_enum, parts->constant_count);
    }
    return shape;
}

/* A long enum is built once, so that a target with references counts it once. */
static ff_shape *shared_enum(ff_builder *b, const gathering *g, ff_meaning meaning,
                             ff_kinds kinds) {
    if (g->pool.constant_count <= FF_SCAN_LIMIT || (g->kinds & ~kinds) != 0) {
        return new_enum(b, g, meaning, kinds);
    }
    const void **key = ff_builder_allocate(b, g->pool.constant_count * sizeof *key);
    for (size_t i = 0; key && i < g->pool.constant_count; i++) {
        key[i] = g->pool.constants[i].value;
    }
    void **place = key ? ff_map_slot(&b->enums, (ff_text){(const char *)key,
                                                          g->pool.constant_count * sizeof *key})
                       : NULL;
    if (!ff_builder_check(b, place != NULL)) {
        return NULL;
    }
    if (!*place) {
        *place = new_enum(b, g, meaning, kinds);
    }
    return *place;
}

static bool needs_labels(const ff_builder *b, const gathering *g) {
    for (size_t i = 0; i < g->pool.constant_count; i++) {
        const ff_constant *constant = &g->pool.constants[i];
        if (ff_is(constant->value, FF_STRINGS) ? !is_own_label(b, constant)
                                               : !ff_is(constant->value, b->target->enum_kinds)) {
            return true;
        }
    }
    return false;
}

bool ff_add_enums(ff_builder *b, ff_slot *slot, const ff_case *cases) {
    static const ff_kinds groups[] = {FF_STRINGS, FF_NUMBERS, FF_BOOLEANS, FF_ARRAYS, FF_OBJECTS};
    gathering g = {0};
    gather(b, slot, cases, &g);
    ff_terms terms = g.is_merged ? (ff_terms){0} : ff_own_terms(slot, cases);
    if (b->work < 0) {
        return false;
    }
    if (g.kinds == FF_BOOLEANS && !g.is_merged) {
        ff_add_variant(b, slot, ff_new_shape(b, FF_PLAIN, FF_BOOLEANS, FF_BOOLEANS), terms);
    } else if (needs_labels(b, &g)) {
        ff_kinds kinds = g.kinds | (g.kinds & FF_NUMBERS ? FF_NUMBERS : 0);
        ff_add_variant(b, slot, shared_enum(b, &g, FF_LABEL, kinds), terms);
    } else {
        for (size_t i = 0; i < FF_COUNT(groups); i++) {
            bool is_whole = groups[i] == FF_NUMBERS && !(g.kinds >> FF_FRACTION & 1);
            if (g.kinds & groups[i]) {
                ff_add_variant(b, slot,
                               shared_enum(b, &g, FF_PLAIN, is_whole ? FF_INTEGERS : groups[i]),
                               terms);
            }
        }
    }
    return g.has_null;
}
