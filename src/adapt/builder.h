/* Builds the shapes for a plan. A shape may admit more than its subschemas do, since restoring
 * validates against the original; it admits less only where a note says so. */
#ifndef FF_ADAPT_BUILDER_H
#define FF_ADAPT_BUILDER_H

#include "adapt/shape.h"
#include "json/reader.h"

#define FF_UNRATIONED (-1)

/* How much one attempt may spell out. Each is lowered until the result fits the target. */
typedef struct ff_allowance {
    uint32_t depth;
    uint32_t unrolling;  /* Turns of a cycle, for a target without recursion */
    size_t width;        /* Properties of one object */
    size_t enum_members; /* Of one enum */
    /* A recursive schema has no depth through its references, so each definition may start anew. */
    bool restarts_depth;
    bool tried_restarting;
    int64_t rations[FF_RATION_COUNT];
} ff_allowance;

typedef struct ff_term_list {
    ff_term *items;
    size_t count;
    size_t capacity;
} ff_term_list;

/* What the context keeps for this layer between calls. */
typedef struct ff_adapt_scratch {
    ff_term_list demanded; /* What the next slot must satisfy */
    ff_term_list hinted;   /* What may apply to it, and so declares properties for it */
    ff_term_list path;
    ff_term_list pending;
    struct ff_node_mark {
        uint32_t position;
        uint32_t expansion;
    } * marks; /* By node */
    size_t mark_capacity;
    uint32_t expansions;
    ff_buffer text;
    ff_buffer words;
    ff_document restored;
    ff_document pieces[2];
} ff_adapt_scratch;

/* NULL when memory runs out. */
ff_adapt_scratch *ff_adapt_scratch_of(formfit_context *context);

typedef struct ff_builder {
    formfit_context *context;
    ff_adapt_scratch *scratch;
    const formfit_schema *schema;
    const ff_profile *profile;
    const formfit_adapt_options *options;
    const ff_allowance *allowance;
    ff_arena *arena;
    ff_evaluator *evaluator; /* Once it is needed */
    ff_map containers;
    ff_map enums;
    int64_t work; /* Below 0, the attempt has failed and only unwinds. */
    bool hurried; /* The attempts so far have taken long, so give up more at a time. */
    int64_t left[FF_RATION_COUNT];
    uint32_t depth;
    uint32_t properties_above;
    uint32_t turns;
    uint32_t levels_outside; /* Those that `depth` has stopped counting */
    /* What the attempt met, which tells the next one what to lower */
    size_t cuts;
    bool unrolled;
    bool unrolled_union;
    bool cyclic;
    uint32_t tallest; /* Of the root and the definitions that stand alone */
    uint32_t deepest;
    size_t widest;
    size_t longest_enum;
    const ff_node *contradiction; /* The latest required property that can have no value */
} ff_builder;

/* Passes on whether an allocation succeeded, and ends the attempt if not. */
FF_INLINE bool ff_builder_check(ff_builder *b, bool allocated) {
    if (FF_UNLIKELY(!allocated)) {
        b->context->out_of_memory = true;
        b->work = -1;
    }
    return allocated;
}

/* Zeroed, or NULL. */
FF_INLINE void *ff_builder_allocate(ff_builder *b, size_t size) {
    void *block = ff_arena_zeroed(b->arena, size);
    ff_builder_check(b, block != NULL);
    return block;
}

FF_INLINE void ff_push_term(ff_builder *b, ff_term_list *list, const ff_node *node,
                            const ff_scope *scope) {
    if (node && ff_builder_check(b, FF_RESERVE(&b->context->allocator, list->items, list->capacity,
                                               list->count + 1))) {
        list->items[list->count++] = (ff_term){.node = node, .scope = scope};
    }
}

FF_INLINE bool ff_is_false(const ff_node *node) {
    return node && node->types == 0;
}

/* NULL when memory runs out. */
ff_evaluator *ff_builder_evaluator(ff_builder *b);

/* False, with nothing taken, if there is not so much left. */
bool ff_take_ration(ff_builder *b, ff_ration ration, int64_t amount);

/* cases.c */

typedef struct ff_memo ff_memo;

/* One way through a slot's unions. */
typedef struct ff_case {
    ff_terms terms; /* The slot's own come first. */
    ff_terms hints;
    ff_kinds kinds;
    bool typed;        /* Otherwise the schema names no type. */
    ff_memo *memos[2]; /* For its arrays and its objects */
    struct ff_case *next;
} ff_case;

typedef struct ff_cases {
    ff_case *first;
    ff_terms common;
} ff_cases;

/* Takes the terms that are demanded and hinted, and leaves those lists empty. With none demanded,
 * each hint is a case of its own. */
ff_cases ff_expand_cases(ff_builder *b, ff_kinds kinds);

bool ff_lists_properties(const ff_node *node);

/* slots.c */

/* For the terms that are demanded and hinted. */
ff_slot ff_build_slot(ff_builder *b, ff_kinds kinds);
ff_slot ff_build_root(ff_builder *b);

/* A quicker way to the same for most properties. False unless the node is all that applies and has
 * one scalar type. `slot` starts empty. */
bool ff_build_lone_scalar(ff_builder *b, const ff_node *node, ff_slot *slot);

/* The case's terms beyond the slot's. */
ff_terms ff_own_terms(const ff_slot *slot, const ff_case *c);

/* These give NULL, or an empty slot, when memory runs out, and take the same. */
ff_shape *ff_new_shape(ff_builder *b, ff_meaning meaning, ff_kinds kinds, ff_kinds wire);
ff_shape *ff_new_container(ff_builder *b, ff_meaning meaning, ff_kinds kinds, ff_kinds wire);
ff_shape *ff_new_box(ff_builder *b, ff_slot content, ff_text key);
ff_shape *ff_new_list(ff_builder *b, ff_meaning meaning, ff_kinds kinds, ff_slot items);
ff_slot ff_slot_of(ff_builder *b, ff_shape *shape);
ff_variant *ff_add_variant(ff_builder *b, ff_slot *slot, ff_shape *shape, ff_terms terms);

/* A free value if the target allows one, and otherwise JSON text. */
ff_shape *ff_new_opaque(ff_builder *b, ff_kinds kinds, unsigned history);

/* Gives an optional field, whose slot is built, a way to be left out although it is required. */
void ff_allow_absence(ff_builder *b, ff_field *field);

/* containers.c */

/* False for a bare reference, say, which is thus no part of a shape's identity. */
bool ff_constrains_containers(const ff_term *term);

/* The place for a case's shapes of one kind, FF_ARRAYS or FF_OBJECTS. */
ff_memo *ff_memo_for(ff_builder *b, const ff_case *c, ff_kinds kind);

/* Whether building its shape here would be a turn of a cycle that the target cannot refer to. */
bool ff_memo_unrolls(const ff_builder *b, const ff_memo *memo);

/* NULL if no such value is valid. */
ff_shape *ff_build_container(ff_builder *b, const ff_case *c, ff_memo *memo);

bool ff_has_room(const ff_builder *b, uint32_t levels);
bool ff_slot_loops(const ff_slot *slot);

/* Takes the rations for the optional fields, and says which will be required on the wire. */
void ff_ration_optionals(ff_builder *b, ff_parts *parts);

/* Appends a field, for which there is room, that has no counterpart in the original. */
void ff_add_own_field(ff_builder *b, ff_parts *parts, ff_field_role role, ff_text key,
                      ff_slot slot);

/* objects.c and arrays.c. Each fills in `shape` and gives it, or NULL if no such value is valid, or
 * an opaque shape before any part is built. */

ff_shape *ff_build_object(ff_builder *b, const ff_case *c, ff_shape *shape);
ff_shape *ff_build_array(ff_builder *b, const ff_case *c, ff_shape *shape);

/* enums.c */

bool ff_case_has_constants(const ff_case *c);

/* Adds variants for the members of every case that lists them, except for null. Returns whether
 * null is among them. */
bool ff_add_enums(ff_builder *b, ff_slot *slot, const ff_case *cases);

/* rules.c */

/* The rule is enforced if the target takes its keyword. */
ff_rule *ff_add_rule(ff_builder *b, ff_shape *shape, ff_keyword keyword, const ff_node *node);
ff_rule *ff_add_count_rule(ff_builder *b, ff_shape *shape, ff_keyword keyword, uint32_t count,
                           const ff_node *node);
void ff_add_pattern_rule(ff_builder *b, ff_shape *shape, ff_text pattern, const ff_node *node);

/* False if the bounds leave no value. */
bool ff_add_string_rules(ff_builder *b, ff_shape *shape, ff_terms terms);
bool ff_add_number_rules(ff_builder *b, ff_shape *shape, ff_terms terms);

/* For `not`, `if`, dependent schemas and folded unions. */
void ff_add_logic_rules(ff_builder *b, ff_shape *shape, ff_terms terms);

/* The tightest of several bounds on a count. Start it as FF_ANY_COUNT. */
typedef struct ff_count_range {
    uint32_t least;
    uint32_t most;
    const ff_node *least_from;
    const ff_node *most_from;
} ff_count_range;

#define FF_ANY_COUNT ((ff_count_range){0, FF_UNBOUNDED, NULL, NULL})

void ff_narrow_range(ff_count_range *range, uint32_t least, uint32_t most, const ff_node *node);

/* With `describe`, neither bound is enforced. */
void ff_add_range_rules(ff_builder *b, ff_shape *shape, const ff_count_range *range,
                        ff_keyword least, ff_keyword most, bool describe);

#endif
