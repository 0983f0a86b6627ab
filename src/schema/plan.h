/* A compiled schema: one node for each subschema that can be reached, with references resolved and
 * the dialects' differences gone. Steps never form a cycle, except through a dynamic reference, but
 * a chain of them can be very long and can double at each link. */
#ifndef FF_SCHEMA_PLAN_H
#define FF_SCHEMA_PLAN_H

#include <formfit/validate.h>

#include "base/map.h"
#include "schema/format.h"
#include "json/value.h"

typedef struct ff_node ff_node;

/* A schema with a base URI of its own: a whole document, or a subschema with `$id`. */
typedef struct ff_resource {
    ff_text uri; /* Empty for a root with no `$id` and no base */
    const ff_value *root;
    const ff_value *document; /* The root of the file that holds it */
    formfit_dialect dialect;
    unsigned vocabularies;
    /* Names to nodes, where the dynamic scope can choose between several. `$recursiveAnchor` has
     * the empty name. */
    ff_map dynamic_targets;
} ff_resource;

typedef struct ff_name {
    ff_value key;          /* With its hash */
    const ff_node *schema; /* Or NULL */
    bool required;
    uint32_t link; /* In a union's table: the first branch that allows this name */
} ff_name;

/* Distinct names in the schema's order, and a hash index of them. */
typedef struct ff_names {
    ff_name *entries;
    const uint32_t *slots; /* 0, or 1 more than an index into `entries` */
    uint32_t count;
    uint32_t mask;
} ff_names;

/* `text` is padded, and `tag` is ff_key_tag() of its hash. */
FF_INLINE const ff_name *ff_names_probe(const ff_names *names, const char *text, size_t length,
                                        uint32_t tag) {
    for (uint32_t at = tag >> FF_KIND_BITS;; at++) {
        uint32_t slot = names->slots[at & names->mask];
        if (slot == 0) {
            return NULL;
        }
        const ff_name *name = &names->entries[slot - 1];
        if (FF_LIKELY(name->key.tag == tag && name->key.length == length &&
                      ff_equal_padded(name->key.text, text, length))) {
            return name;
        }
    }
}

/* For the key of a member. */
FF_INLINE const ff_name *ff_names_find_key(const ff_names *names, const ff_value *key) {
    return ff_names_probe(names, key->text, key->length, key->tag);
}

/* For a string or a key on a tape. */
FF_INLINE const ff_name *ff_names_find_string(const ff_names *names, const ff_value *string) {
    return ff_names_probe(names, string->text, string->length,
                          ff_key_tag(ff_hash_padded(string->text, string->length)));
}

/* For any text. */
const ff_name *ff_names_find(const ff_names *names, ff_text text);

typedef struct ff_pattern_property {
    const ff_value *source; /* The pattern as written */
    const ff_pattern *pattern;
    const ff_node *schema;
} ff_pattern_property;

/* From `dependentRequired`, or a list under `dependencies`. Each name in it is in `names`. */
typedef struct ff_dependency {
    const ff_value *key; /* The property that has dependents; `key + 1` lists them. */
    const char *keyword;
} ff_dependency;

#define FF_UNBOUNDED UINT32_MAX

typedef struct ff_object_rules {
    /* Those of `properties` first; then, with no schema, those that are only required. */
    ff_names names;
    uint32_t required_count;
    uint32_t pattern_count;
    const ff_pattern_property *patterns;
    const ff_node *additional;
    const ff_node *property_names;
    const ff_dependency *dependencies;
    uint32_t dependency_count;
    uint32_t min_properties;
    uint32_t max_properties;
    bool has_rare_rules; /* Any of those after `additional` */
} ff_object_rules;

typedef struct ff_array_rules {
    const ff_node *const *prefix; /* `prefixItems`, or list-form `items` */
    const ff_node *rest;          /* `items`, or `additionalItems` after a list */
    const ff_node *contains;
    uint32_t prefix_count;
    uint32_t min_items;
    uint32_t max_items;
    uint32_t min_contains;
    uint32_t max_contains;
    bool unique;
    bool contains_evaluates; /* From 2020-12, `unevaluatedItems` passes over what `contains`
                                matched. */
} ff_array_rules;

typedef struct ff_string_rules {
    uint32_t min_length;
    uint32_t max_length;
    const ff_pattern *pattern;
    const ff_format *format; /* NULL if it is unknown or can never be asserted */
    bool format_asserted;    /* If not, only calls that produce a value assert it. */
} ff_string_rules;

/* Each is a number or NULL. Draft 4's boolean forms are converted. */
typedef struct ff_number_rules {
    const ff_value *minimum;
    const ff_value *exclusive_minimum;
    const ff_value *maximum;
    const ff_value *exclusive_maximum;
    const ff_value *multiple_of;
    int64_t least; /* The four bounds as they bear on an FF_INTEGER */
    int64_t greatest;
    size_t bound_bytes; /* The length of the four, for the budget */
} ff_number_rules;

/* `enum` or `const`. A node with both has two, linked. */
typedef struct ff_choices {
    ff_names strings;
    ff_kinds kinds; /* Of all members; a number counts as every kind that could equal it. */
    bool is_const;
    uint32_t count;
    const ff_value *const *members;     /* All, in the schema's order */
    const struct ff_choice_slot *slots; /* A hash index of the numbers and containers */
    uint32_t mask;
    const struct ff_choices *next;
} ff_choices;

typedef struct ff_choice_slot {
    uint64_t hash;
    const ff_value *member;
} ff_choice_slot;

typedef enum ff_operation {
    FF_REF,         /* One branch. Also a dynamic reference that can have only one target. */
    FF_DYNAMIC_REF, /* One branch, the target unless the dynamic scope has one under `anchor` */
    FF_ALL_OF,
    FF_ANY_OF,
    FF_ONE_OF,
    FF_NOT,      /* One branch */
    FF_IF,       /* Three branches: if, then and else. The last two may be NULL. */
    FF_DEPENDENT /* No branches: the schema in `dependents` of each property that is present */
} ff_operation;

typedef struct ff_branches {
    const ff_node **first;
    uint32_t count;
} ff_branches;

/* A property whose value, if it is a string, rules out most branches of a union. */
typedef struct ff_discriminator {
    ff_value key;
    ff_names values;
    /* For each branch, whether it allows only listed strings there. */
    const bool *is_tagged;
    /* The branches that are left by each of `values`, and last by any other string. */
    const ff_branches *left;
} ff_discriminator;

/* A keyword that applies other schemas to the same value. */
typedef struct ff_step {
    ff_operation operation;
    uint32_t count;
    ff_kinds passes; /* As in a node */
    const ff_node **branches;
    const ff_value *keyword; /* Its key in the source */
    union {
        ff_text anchor;
        const ff_names *dependents;
        const ff_discriminator *discriminator; /* Or NULL */
    };
    struct ff_step *next;
} ff_step;

struct ff_node {
    /* Worked out from all that the node applies. A value of a kind outside `accepts` is invalid,
     * and one of a kind in `passes` is valid, without a look at it. */
    ff_kinds accepts;
    ff_kinds passes;
    /* What its own `type` allows: all kinds if it has none, and none for the schema `false`. */
    ff_kinds types;
    ff_kinds checked; /* Kinds that its own rules and choices bear on */
    ff_kinds stepped; /* Kinds for which steps, `unevaluated*` or the dynamic scope matter */
    bool enters_scope;
    bool needs_tracking; /* It enters a scope, or has `unevaluated*`. */
    bool is_shared;      /* More than one way leads here, so it may meet one value many times. */
    /* The node to evaluate in its place: itself, or the end of a chain of bare references. */
    const ff_node *shortcut;
    /* Each is NULL when the node has no such keywords. */
    const ff_object_rules *object;
    const ff_array_rules *array;
    const ff_string_rules *string;
    const ff_number_rules *number;
    const ff_choices *choices;
    ff_step *steps;
    const ff_node *unevaluated_properties;
    const ff_node *unevaluated_items;
    /* The subschema as written, for annotations and locations. NULL only for the `false` that
     * closes a genai object. Up to draft 7, a node with `$ref` ignores the rest of its source. */
    const ff_value *source;
    const ff_resource *resource;
    uint32_t index; /* Below the schema's `node_count`, for side tables */
};

struct formfit_schema {
    const ff_node *root;
    uint32_t node_count;
    formfit_formats formats;
    size_t source_bytes; /* With all that it refers to */
    formfit_allocator allocator;
    ff_arena arena;
    ff_pattern_set patterns;
};

#endif
