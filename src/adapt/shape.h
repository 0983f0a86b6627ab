/* A schema as one target will see it, with what each part means in the original. The adapted
 * schema, its notes, encoding and restoring all read this one graph, so they cannot disagree.
 *
 * A slot is a place for a value, and lists the shapes that it can have there. Shapes may be shared,
 * and form cycles if the target has recursion. "On the wire" means in the model's reply. */
#ifndef FF_ADAPT_SHAPE_H
#define FF_ADAPT_SHAPE_H

#include "adapt/targets/target.h"
#include "schema/as_written.h"
#include "validate/evaluate.h"
#include "json/pointer.h"

typedef struct ff_shape ff_shape;

/* A subschema that applies to a value. */
typedef struct ff_term {
    const ff_node *node;
    const ff_scope *scope; /* Good only while the shapes are being built */
    unsigned folded;       /* A bit for each operation whose union is not spread into variants */
    bool is_condition; /* Within an `if`: it shows that a property exists, and not what it holds. */
} ff_term;

typedef struct ff_terms {
    const ff_term *items;
    size_t count;
} ff_terms;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
#define FF_EACH_TERM(term, terms)                                                                  \
    for (const ff_term *term = (terms).items; term && term < (terms).items + (terms).count; term++)

typedef struct ff_slot_variant {
    ff_shape *shape;
    ff_terms terms; /* What leads here, beyond the slot's own */
    ff_terms tests; /* What `encode` tries a value against, to choose among variants */
    struct ff_slot_variant *next;
} ff_slot_variant;

typedef struct ff_slot {
    ff_slot_variant *variants; /* None if no value is valid */
    ff_terms terms;            /* What applies whichever variant is taken */
    /* The caller's own type reads the value as the model wrote it, so one that has no variant's
     * shape is neither fitted nor refused. */
    bool is_raw;
} ff_slot;

#define FF_EACH_VARIANT(variant, slot)                                                             \
    for (ff_slot_variant *variant = (slot)->variants; variant; variant = variant->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A constraint: a keyword of the adapted schema if it is enforced, and otherwise a sentence. */
typedef struct ff_rule {
    ff_keyword keyword;
    bool enforced;
    bool is_idle;        /* It would tell a model nothing, so it is not even a sentence. */
    bool is_respelt;     /* A pattern that means the same in the target's syntax */
    bool clashes;        /* Another term has the same keyword, and the two cannot be one. */
    ff_text text;        /* A number as it is spelt, a pattern or a format */
    uint32_t count;      /* For a bound on a length or a size */
    const ff_node *node; /* Where it comes from */
    const ff_step *step; /* For a keyword that applies subschemas */
    struct ff_rule *next;
} ff_rule;

typedef enum ff_field_role {
    FF_HOLDS_ONE,  /* A property, an item of a tuple, or part of a box or a pair */
    FF_HOLDS_REST, /* All other properties or items */
    FF_FILLER      /* Nothing: the target refuses an object with no properties. */
} ff_field_role;

typedef struct ff_field {
    ff_text name; /* In the original */
    ff_text key;  /* On the wire */
    ff_slot slot;
    ff_field_role role;
    bool required;         /* In the original */
    bool required_on_wire; /* In the adapted schema */
    bool null_is_absence;  /* Its default is null, and nothing tells null from leaving it out. */
    /* An optional property whose one value is also its default, as pydantic writes a tag. In a
     * union it is always given, since without it a value may not say which branch was meant. */
    enum {
        FF_NO_TAG,
        FF_OPTIONAL_TAG,
        FF_GIVEN_TAG
    } tag;
} ff_field;

typedef struct ff_constant {
    const ff_value *value;
    ff_text label;        /* The string on the wire, if it is one */
    const ff_node *about; /* A branch that describes this one constant, or NULL */
    uint64_t hash;
} ff_constant;

typedef enum ff_meaning {
    FF_PLAIN, /* The value itself, though its parts may have other meanings */
    FF_FREE,  /* The value itself, with no word about its content */
    FF_LABEL, /* A string for a member of an enum */
    FF_JSON_TEXT,
    FF_ABSENT,    /* Null for a property that is left out */
    FF_OR_ABSENT, /* A list of one value, or of none for a property that is left out */
    FF_OR_NULL,   /* A list of one value, or of none for null */
    FF_BOX,       /* An object whose one field is the value */
    FF_TUPLE,     /* An object for an array */
    FF_PAIRS,     /* A list of pairs for an object */
    FF_PAIR       /* Its fields are the key and the value. */
} ff_meaning;

/* What is worth a note, beside a shape's meaning and its rules. */
enum {
    FF_WAS_CLOSED = 1 << 0,
    FF_WAS_TYPED = 1 << 1,
    FF_WAS_RECURSIVE = 1 << 2, /* Why it is free or JSON text */
    FF_WAS_TOO_LARGE = 1 << 3, /* The same; for an object, why some properties are in its rest */
    FF_WAS_ROOT = 1 << 4,
    FF_WAS_CONST = 1 << 5,
    /* A variant that means the same as another, as a boxed null does where null is the default. It
     * is its slot's first, and is read from replies but not offered to the model. */
    FF_UNSENT = 1 << 6
};

/* What a target allows only so much of in a request. */
typedef enum ff_budget {
    FF_OPTIONALS,
    FF_UNIONS,
    FF_NULLABLES,    /* Unions of one shape and null */
    FF_ABSENT_NULLS, /* Unions made only to say that a property is left out */
    FF_MAX_ITEMS_SUM,
    FF_BUDGET_COUNT
} ff_budget;

/* What the providers' size limits count. */
typedef struct ff_size {
    uint64_t shapes;
    uint64_t properties;
    uint64_t enum_members;
    uint64_t characters;
} ff_size;

/* The parts of a container or an enum. */
typedef struct ff_parts {
    ff_field *fields; /* An object's properties, or the first items of an array */
    size_t field_count;
    ff_slot rest;            /* An array's other items, or an open object's other properties */
    const ff_field *spilled; /* Properties that a size limit moved into the rest */
    size_t spilled_count;
    ff_constant *constants;
    size_t constant_count;
    bool constants_enforced;
    ff_map by_original; /* Each is empty where a scan is as quick. */
    ff_map by_wire;
    ff_terms terms;      /* Those that constrain it */
    const ff_node *lost; /* A property that is left out because its schemas contradict each other */

    /* For the builder */
    ff_shape *earlier; /* Another shape for the same terms */
    uint32_t depth;
    uint32_t properties_above;
    bool unfinished;
    bool has_optional_tag;
    bool stands_alone; /* It is a definition, whose levels do not add to those around it. */
    bool recurs;       /* A part of it refers to it. */
    bool is_cut;       /* Somewhere within, by a limit */
    bool loops;        /* It reaches an unfinished shape with no property between. */
    int64_t spent[FF_BUDGET_COUNT];

    /* From ff_measure() */
    ff_shape *next; /* Every shape comes after its parts, cycles aside. */
    uint32_t visit;
    uint32_t uses;
    ff_size size;       /* With the parts that are written or counted within it */
    ff_text definition; /* Its name, if it is written once and referred to */
} ff_parts;

struct ff_shape {
    ff_meaning meaning;
    ff_kinds kinds; /* In the original */
    ff_kinds wire;
    uint16_t history; /* Such as FF_WAS_CLOSED */
    uint16_t height;  /* Levels of objects and arrays on the wire */
    bool reshapes;    /* It, or a part of it, looks different on the wire. */
    ff_rule *rules;
    const ff_node *subject; /* For a free value or JSON text: what it must satisfy, or NULL */
    ff_parts *parts;        /* NULL for a scalar, a free value or JSON text */
};

/* NULL if there is none. */
const ff_field *ff_field_named(const ff_parts *parts, ff_text name);
const ff_field *ff_field_keyed(const ff_parts *parts, ff_text key);
const ff_constant *ff_constant_labelled(const ff_parts *parts, ff_text label);
const ff_constant *ff_constant_of(formfit_context *context, const ff_parts *parts,
                                  const ff_value *value);

enum {
    FF_SCAN_LIMIT = 12 /* More fields or constants than this are indexed. */
};

FF_INLINE bool ff_is_enum(const ff_shape *shape) {
    return shape->parts && shape->parts->constants;
}

/* The slot's variant of this meaning whose wire form can be of `wire`, or NULL. */
const ff_slot_variant *ff_variant_with(const ff_slot *slot, ff_meaning meaning, ff_kinds wire);

/* A container's slots in turn: its fields, then its rest, then NULL. */
FF_INLINE ff_slot *ff_slot_at(ff_parts *parts, size_t index) {
    if (index < parts->field_count) {
        return &parts->fields[index].slot;
    }
    return index == parts->field_count ? &parts->rest : NULL;
}

/* The kinds of value, in the original, that the slot holds. */
ff_kinds ff_slot_kinds(const ff_slot *slot);
bool ff_slot_reshapes(const ff_slot *slot);
uint16_t ff_slot_height(const ff_slot *slot);

/* The variants that the adapted schema has. */
FF_INLINE ff_slot_variant *ff_sent_variants(const ff_slot *slot) {
    ff_slot_variant *first = slot->variants;
    return first && first->shape->history & FF_UNSENT ? first->next : first;
}

/* From the heights of its parts. */
uint16_t ff_shape_height(const ff_shape *shape);

FF_INLINE bool ff_is_false(const ff_node *node) {
    return node && node->types == 0;
}

/* The kinds that a subschema with no `type` was evidently written for. */
ff_kinds ff_kinds_implied_by(const ff_node *node);

/* The key that a subschema is written under, such as a definition's name, or absent. */
ff_text ff_key_of(const ff_node *node);

/* The first `default` among the terms, or NULL. */
const ff_value *ff_default_in(ff_terms terms);

/* The first that has a description or a title, or NULL. */
const ff_node *ff_describing_node(ff_terms terms);

/* Appends where a subschema is written: a JSON Pointer, after a URI if it is in another file. */
void ff_put_node_location(ff_buffer *out, ff_bookmarks *bookmarks, const formfit_schema *schema,
                          const ff_node *node);

#endif
