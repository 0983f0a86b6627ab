/* A compiled schema: one node for each subschema that can be reached, with references resolved and
 * the dialects' differences gone. Steps never form a cycle, except through a dynamic reference, but
 * a chain of them can be very long and can double at each link. */
#ifndef FF_SCHEMA_PLAN_H
#define FF_SCHEMA_PLAN_H

#include <formfit/validate.h>

#include "base/map.h"
#include "schema/format.h"
#include "schema/keywords.h"
#include "schema/names.h"
#include "json/value.h"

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

typedef struct ff_pattern_property {
    const ff_value *source; /* The pattern as written */
    const ff_pattern *pattern;
    const ff_node *schema;
} ff_pattern_property;

/* From `dependentRequired`, or a list under `dependencies`. Each name in it is in `names`. */
typedef struct ff_dependency {
    const ff_value *key; /* The property that has dependents; `key + 1` lists them. */
    ff_keyword keyword;
} ff_dependency;

#define FF_UNBOUNDED UINT32_MAX

typedef struct ff_object_rules {
    /* Those of `properties` first; then, with no schema, those that are only required. */
    ff_names names;
    uint32_t required_count;
    uint32_t enough_names; /* Once this many have been met, no other member can matter. */
    uint32_t pattern_count;
    ff_kinds others_pass; /* The kinds that pass unseen under any key that is not a name */
    const ff_node *additional;
    const ff_pattern_property *patterns;
    const ff_node *property_names;
    const ff_dependency *dependencies;
    uint32_t dependency_count;
    uint32_t min_properties;
    uint32_t max_properties;
    bool has_rare_rules; /* Any of those after `patterns` */
} ff_object_rules;

/* The subschema for a member that no pattern matches, or NULL. `name` is its entry, or NULL. */
FF_INLINE const ff_node *ff_schema_by_name(const ff_object_rules *rules, const ff_name *name) {
    return name && name->schema ? name->schema : rules->additional;
}

typedef struct ff_array_rules {
    const ff_node *const *prefix; /* `prefixItems`, or list-form `items` */
    const ff_node *rest;          /* `items`, or `additionalItems` after a list */
    const ff_node *contains;
    uint32_t prefix_count;
    uint32_t min_items;
    uint32_t max_items;
    uint32_t min_contains;
    uint32_t max_contains;
    ff_child_route rest_route;
    bool unique;
    bool prefix_is_items; /* It is written as a list under `items`. */
    /* From 2020-12, `unevaluatedItems` passes over what `contains` matched. */
    bool contains_evaluates;
} ff_array_rules;

FF_INLINE bool ff_allows_item_count(const ff_array_rules *rules, size_t count) {
    return count >= rules->min_items && count <= rules->max_items;
}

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
    /* A fraction meets the bounds if the integer just below it is between these two. */
    int64_t least_floor;
    int64_t greatest_floor;
    size_t bound_bytes;              /* The length of the four, for the budget */
    const ff_integer_format *format; /* With `format_asserted`, as for strings */
    bool format_asserted;
} ff_number_rules;

/* `enum` or `const`. A node with both has two, linked. */
typedef struct ff_choices {
    ff_names strings;
    /* The spellings of its null, booleans and integers. NULL if it has a whole number that is not
     * spelt plainly, or no such members at all. */
    const ff_names *literals;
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

/* A property whose value, if it is of some kinds, rules out most branches of a union, or most
 * conditions of an `allOf`. */
typedef struct ff_discriminator {
    ff_value key;
    ff_kinds kinds; /* FF_STRINGS or FF_PLAIN_LITERALS */
    ff_names values;
    /* The branches that are left by each of `values`, then by any other such value, and last by an
     * object without the property. */
    const ff_branches *left;
} ff_discriminator;

/* A keyword that applies other schemas to the same value. */
typedef struct ff_step {
    ff_operation operation;
    uint32_t count;
    ff_kinds passes;    /* As in a node */
    uint8_t keyword_id; /* The ff_keyword of `keyword` */
    bool sifts_by_keys; /* Several branches of this union have `needed_keys`. */
    const ff_node **branches;
    const ff_node *node;     /* Whose step it is */
    const ff_value *keyword; /* Its key in the source */
    union {
        ff_text anchor;
        const ff_names *dependents;
        const ff_discriminator *discriminator; /* Or NULL */
    };
    struct ff_step *next;
} ff_step;

FF_INLINE bool ff_is_union(const ff_step *step) {
    return step->operation == FF_ANY_OF || step->operation == FF_ONE_OF;
}

/* Whether a value must pass each of the step's branches. */
FF_INLINE bool ff_demands_all(const ff_step *step) {
    return step->operation == FF_REF || step->operation == FF_ALL_OF;
}

FF_INLINE bool ff_is_conditional(const ff_step *step) {
    return step->operation == FF_IF || step->operation == FF_DEPENDENT;
}

/* The discriminator of a union, if it goes by strings. */
FF_INLINE const ff_discriminator *ff_string_discriminator(const ff_step *step) {
    const ff_discriminator *by = step->discriminator;
    return by && by->kinds == FF_STRINGS ? by : NULL;
}

/* How the evaluator judges a value, and what it is given to do so. */
typedef enum ff_method {
    FF_ACCEPT,
    FF_REJECT,
    FF_BY_STEP,     /* The one step of a node that bears on the value */
    FF_BY_STEPS,    /* A node with steps */
    FF_WITH_CARE,   /* A node that has `unevaluated*` and also enters a scope */
    FF_BY_DECLARED, /* One with `unevaluated*`: by its steps if it declares each child */
    FF_IN_SCOPE,    /* One that enters a scope, and then goes by its steps */
    FF_BY_CHOICES,  /* A node's choices, and then its rules */
    FF_BY_NAME,     /* The strings of one `enum` or `const` */
    FF_BY_NUMBER,   /* The rest each take the rules for their kind of value. */
    FF_BY_STRING,
    FF_BY_ITEMS, /* With no prefix and no `contains` */
    FF_BY_ARRAY,
    FF_BY_VALUES,  /* With no names, patterns or rare rules */
    FF_BY_MEMBERS, /* With no rare rules */
    FF_BY_OBJECT
} ff_method;

/* Kinds that share their rules: numbers and the kinds below them, strings, arrays and objects. */
#define FF_FAMILIES 4

FF_INLINE unsigned ff_family_of(ff_kind kind) {
    return FF_MAX((unsigned)kind, FF_FRACTION) - FF_FRACTION;
}

/* One of 32 bits, picked by the key's hash, for `needed_keys`. */
FF_INLINE uint32_t ff_key_bit(const ff_value *key) {
    return 1U << (key->tag >> 27);
}

struct ff_node {
    /* The quickest way to a verdict on each kind of value. It may lead straight to the rules of a
     * node that this one applies, or to those of several in one. */
    const void *operands[FF_FAMILIES];
    uint8_t methods[FF_OBJECT + 1];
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
    /* An object can pass only if ff_key_bit() of one of its keys is among these. 0 if it needs
     * none. With this a union skips most of the branches that have no tag. */
    uint32_t needed_keys;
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

/* The kinds for which the node has rules. */
FF_INLINE ff_kinds ff_kinds_with_rules(const ff_node *node) {
    return (node->object ? FF_OBJECTS : 0) | (node->array ? FF_ARRAYS : 0) |
           (node->string ? FF_STRINGS : 0) | (node->number ? FF_NUMBERS : 0);
}

FF_INLINE const ff_node *ff_unevaluated_schema(const ff_node *node, ff_kind kind) {
    if (kind == FF_OBJECT) {
        return node->unevaluated_properties;
    }
    return kind == FF_ARRAY ? node->unevaluated_items : NULL;
}

typedef struct ff_route {
    ff_method method;
    const void *operand;
} ff_route;

/* The way to a verdict by the node's rules alone, for a kind that they bear on. */
FF_INLINE ff_route ff_route_by_rules(const ff_node *node, ff_kind kind) {
    if (kind == FF_OBJECT && node->object) {
        const ff_object_rules *rules = node->object;
        bool has_names = rules->names.count || rules->pattern_count;
        ff_method usual = has_names ? FF_BY_MEMBERS : FF_BY_VALUES;
        return (ff_route){rules->has_rare_rules ? FF_BY_OBJECT : usual, rules};
    }
    if (kind == FF_ARRAY && node->array) {
        bool is_rare = node->array->prefix_count || node->array->contains;
        return (ff_route){is_rare ? FF_BY_ARRAY : FF_BY_ITEMS, node->array};
    }
    if (kind == FF_STRING && node->string) {
        return (ff_route){FF_BY_STRING, node->string};
    }
    return (FF_NUMBERS >> kind & 1) && node->number ? (ff_route){FF_BY_NUMBER, node->number}
                                                    : (ff_route){FF_ACCEPT, NULL};
}

/* The same, with its choices. */
FF_INLINE ff_route ff_own_route(const ff_node *node, ff_kind kind) {
    if (!node->choices) {
        return ff_route_by_rules(node, kind);
    }
    return kind == FF_STRING && !node->string && !node->choices->next
               ? (ff_route){FF_BY_NAME, &node->choices->strings}
               : (ff_route){FF_BY_CHOICES, node};
}

struct formfit_schema {
    formfit_allocator allocator;
    ff_arena arena;
    ff_arena cold_arena; /* For the text and all nodes but the root, which few verdicts touch */
    ff_pattern_set patterns;
    size_t source_bytes; /* With all that it refers to */
    uint32_t node_count;
    bool is_part; /* Its root was chosen by a pointer, so "#" means a document around it. */
    formfit_schema *shown; /* From `x-formfit-shown` at the root, or NULL */
    /* What a verdict reads starts here, and goes on in `arena`, which follows this struct. */
    const ff_node *root;
    const ff_node *second_node; /* Where the cold nodes start, for fetching ahead; or the root */
    formfit_formats formats;
};

/* The schema that a model is shown. A typed binding may judge by a looser one, and leave the rest
 * to the type's own validators. */
FF_INLINE const formfit_schema *ff_shown(const formfit_schema *schema) {
    return schema->shown ? schema->shown : schema;
}

#endif
