/* The compiler's state, and what its files offer one another. After a fault the compiler goes on,
 * so as to report them all; after a limit or a failed allocation it is `halted`. */
#ifndef FF_SCHEMA_COMPILER_COMPILER_H
#define FF_SCHEMA_COMPILER_COMPILER_H

#include "schema/compile.h"
#include "schema/keywords.h"
#include "json/reader.h"

/* One JSON text among those that make up the schema. */
typedef struct ff_schema_file {
    const ff_value *root;
    const char *text;
    ff_text uri;       /* By which it was asked for; absent for the schema itself */
    uint32_t *node_at; /* By place on the tape: 0, or 1 more than the index of its node */
} ff_schema_file;

/* From a subschema of one resource to one of another, by reference or by nesting. */
typedef struct ff_way {
    struct ff_site *to;
    struct ff_way *next;
} ff_way;

/* A resource, with what is known of it only while compiling. */
typedef struct ff_site {
    ff_resource resource;
    ff_schema_file *source;
    ff_map *anchors;                /* Names to ff_anchor */
    const ff_value *unknown_schema; /* A `$schema` that cannot be followed, */
    const char *why_unknown;        /* and why */
    ff_way *ways;
    /* For a search along the ways: the name last searched for here, and the site to visit next. */
    const void *seen_for;
    struct ff_site *next_waiting;
    bool is_reached;
    bool is_openapi; /* It holds schemas, and is not one. */
    bool has_twin;   /* Another, different resource has its URI. */
} ff_site;

typedef struct ff_anchor {
    ff_text name;
    const ff_value *schema;
    ff_site *site;
    bool is_dynamic;
    bool has_twin;
    struct ff_anchor *next_dynamic;
} ff_anchor;

typedef struct ff_dynamic_reference {
    ff_step *step;
    struct ff_dynamic_reference *next;
} ff_dynamic_reference;

typedef struct ff_merged_rules {
    ff_object_rules rules;
    struct ff_merged_rules *next;
} ff_merged_rules;

typedef struct ff_compiler {
    /* These are kept from one compile to the next. */
    formfit_context *context;
    ff_document document;
    ff_arena scratch;
    ff_buffer uri;
    ff_buffer token;
    ff_node **nodes;
    size_t node_capacity;

    formfit_schema *schema;
    ff_arena *arena; /* The schema's */
    const formfit_schema_options *options;
    ff_compile_mode mode;
    formfit_status status;
    bool halted;
    bool is_in_unused; /* Faults here change no verdict. */
    bool has_loaded_all;
    unsigned meta_schema_depth;
    uint32_t node_count;
    uint32_t compiled_count;
    uint32_t analysed_count;
    ff_site *root_site;
    ff_map sites;         /* By URI */
    ff_map embedded;      /* Sites by the address of their root */
    ff_map containers;    /* Indexes of large ones, by address */
    ff_map targets;       /* The nodes of references within the root resource, by their text */
    ff_map patterns;      /* By their text */
    ff_map registered;    /* The options' resources, by URI */
    ff_map refusals;      /* What the loader said of each URI that it did not serve */
    ff_map dynamic_names; /* Those that references ask for, to what is known of their anchors */
    ff_anchor *dynamic_anchors;
    ff_dynamic_reference *dynamic_references;
    ff_merged_rules *merged;
    struct ff_bookmarks *bookmarks; /* For the locations of faults */
    size_t speedup_bytes;
    bool has_long_names; /* Merges and discriminators would read them again and again. */
    int64_t steps;       /* A budget for the work that can grow faster than the schema */
} ff_compiler;

/* The keywords of one subschema. */
typedef struct ff_subschema {
    ff_node *node;
    ff_site *site;
    formfit_dialect dialect;
    ff_step **next_step;
    uint64_t present; /* A bit for each keyword that bears on verdicts */
    const ff_value *values[FF_KEYWORD_TITLE];
} ff_subschema;

#define FF_BIT(keyword) (1ULL << FF_KEYWORD_##keyword)
#define FF_NUMBER_BOUNDS                                                                           \
    (FF_BIT(MINIMUM) | FF_BIT(MAXIMUM) | FF_BIT(EXCLUSIVE_MINIMUM) | FF_BIT(EXCLUSIVE_MAXIMUM) |   \
     FF_BIT(MULTIPLE_OF))

FF_INLINE const ff_value *ff_value_of(const ff_subschema *s, ff_keyword keyword) {
    return s->present >> keyword & 1 ? s->values[keyword] : NULL;
}

FF_INLINE ff_site *ff_site_of(const ff_node *node) {
    return (ff_site *)node->resource;
}

FF_INLINE const ff_anchor *ff_anchor_in(const ff_site *site, ff_text name) {
    return site->anchors ? ff_map_get(site->anchors, name) : NULL;
}

/* faults.c */

/* A fault at `at`, a value in the site's source, that could change a verdict. */
void ff_schema_fault_for(ff_compiler *c, ff_cause cause, const ff_site *site, const ff_value *at,
                         const char *format, ...) FF_PRINTF(5, 6);
#define ff_schema_fault(c, ...) ff_schema_fault_for(c, (ff_cause){0}, __VA_ARGS__)
/* For a fault that is none in the dialect of this name. */
#define FF_OTHER_DIALECT(name) ((ff_cause){"other_dialect", "dialect", ff_text_of(name)})
/* A fault that cannot change a verdict. Only FF_COMPILE_THOROUGH notes it. */
void ff_remark(ff_compiler *c, const ff_site *site, const ff_value *at, const char *format, ...)
    FF_PRINTF(4, 5);
/* The fault that `at` is not what is `expected`, such as "a number". */
void ff_expected(ff_compiler *c, const ff_site *site, const ff_value *at, const char *expected);
/* A value as a message quotes it, until the next call. */
const char *ff_quote(ff_compiler *c, const ff_value *value);
/* limits.c */

void ff_halt(ff_compiler *c, formfit_status status);
/* Takes from `steps`, and halts when they run out. */
bool ff_spend_compiling(ff_compiler *c, size_t steps);

/* Compares two values, and halts when memory runs out. */
bool ff_are_same(ff_compiler *c, const ff_value *a, const ff_value *b);

/* Whether so many more bytes may be spent on what only buys speed; if so they are counted. With 0
 * it says whether this compile wants speed at all. */
bool ff_can_afford(ff_compiler *c, size_t bytes);

FF_INLINE void ff_halt_if_out_of_memory(ff_compiler *c, bool is_out_of_memory) {
    if (FF_UNLIKELY(is_out_of_memory)) {
        ff_halt(c, FORMFIT_NO_MEMORY);
    }
}

/* Passes a new block on, and halts if it is NULL. */
FF_INLINE void *ff_needed(ff_compiler *c, void *block) {
    ff_halt_if_out_of_memory(c, !block);
    return block;
}

/* sources.c */

/* Reads the schema's own text. NULL after a fault. */
ff_site *ff_open_root(ff_compiler *c, ff_text text);
/* The resource with this URI, read on behalf of `from` if need be. NULL if nothing provides it. */
ff_site *ff_find_site(ff_compiler *c, const ff_site *from, ff_text uri);

/* sites.c */

/* Finds the resources and anchors in a source, and returns the resource at its root. */
ff_site *ff_index_source(ff_compiler *c, ff_schema_file *source, ff_text uri,
                         formfit_dialect dialect);

/* Finds the resources and anchors in a schema that no keyword leads to. Returns its resource. */
ff_site *ff_index_schema(ff_compiler *c, ff_site *outer, const ff_value *schema);

/* The resource that `value`, which is inside `outer`, belongs to. */
FF_INLINE ff_site *ff_site_at(const ff_compiler *c, ff_site *outer, const ff_value *value) {
    ff_site *site = c->embedded.count ? ff_map_get_address(&c->embedded, value) : NULL;
    return site ? site : outer;
}

/* dialects.c */

/* Sets the dialect and the vocabularies that a `$schema` names, or `unknown_schema`. */
void ff_follow_schema_keyword(ff_compiler *c, ff_site *site, const ff_value *uri);
/* Whether `root` is that of an OpenAPI or Swagger document. If so, gives its schemas' dialect. */
bool ff_dialect_of_openapi(const ff_value *root, formfit_dialect *dialect);
/* False unless `uri` is that of a draft's meta-schema. */
bool ff_dialect_of_uri(ff_text uri, formfit_dialect *dialect);

/* references.c */

/* The node at the options' `pointer` in the schema's own text. NULL after a fault. */
ff_node *ff_root_node(ff_compiler *c);
void ff_compile_reference(ff_compiler *c, ff_subschema *s, ff_keyword keyword);

/* dynamic.c */

/* Makes the reference `step`, whose target is the dynamic `anchor`, look to the scope. */
void ff_make_dynamic(ff_compiler *c, ff_step *step, const ff_anchor *anchor);
void ff_add_way(ff_compiler *c, ff_site *from, ff_site *to);
/* Call it for each subschema that `from` applies. `to` may be NULL. */
FF_INLINE void ff_note_way(ff_compiler *c, ff_site *from, const ff_node *to) {
    if (FF_UNLIKELY(to && ff_site_of(to) != from)) {
        ff_add_way(c, from, ff_site_of(to));
    }
}
/* Gives dynamic references their possible targets. True if that made new nodes. */
bool ff_extend_dynamic_scope(ff_compiler *c);
/* Makes plain references of those that turn out to have one target. */
void ff_settle_dynamic_references(ff_compiler *c);

/* nodes.c */

/* The schema `true`, for tables that need a node where there is none. */
FF_HIDDEN extern const ff_node ff_anything;

/* The node for the subschema `value` of `site`, to be compiled later. NULL once halted. */
ff_node *ff_node_for(ff_compiler *c, ff_site *site, const ff_value *value);
/* The same for a subschema of `s`, or NULL if `value` is. */
ff_node *ff_child(ff_compiler *c, const ff_subschema *s, const ff_value *value);
/* A node with nothing to compile, which allows `types`. */
ff_node *ff_plain_node(ff_compiler *c, ff_site *site, const ff_value *source, ff_kinds types);
/* Appends a step with room for `count` branches. */
ff_step *ff_add_step(ff_compiler *c, ff_subschema *s, ff_operation operation, const ff_value *value,
                     size_t count);

/* subschema.c, and the files for each group of keywords */

void ff_compile_node(ff_compiler *c, ff_node *node);
/* `keyword`'s value if it is there and of one of `kinds`. Otherwise NULL, and perhaps a fault. */
const ff_value *ff_typed(ff_compiler *c, const ff_subschema *s, ff_keyword keyword, unsigned kinds,
                         const char *expected);
/* A count such as `minItems`, or `otherwise`. */
uint32_t ff_count_limit(ff_compiler *c, const ff_subschema *s, ff_keyword keyword,
                        uint32_t otherwise);
const ff_pattern *ff_pattern_for(ff_compiler *c, const ff_subschema *s, const ff_value *source);
void ff_compile_type(ff_compiler *c, ff_subschema *s);
void ff_compile_choices(ff_compiler *c, ff_subschema *s);
/* A node whose choices stand for a union of `const` and `enum` on `kinds`, or NULL if none can. */
const ff_node *ff_merge_choices(ff_compiler *c, const ff_step *step, ff_kinds kinds);
void ff_compile_string(ff_compiler *c, ff_subschema *s);
void ff_compile_number(ff_compiler *c, ff_subschema *s);
void ff_compile_object(ff_compiler *c, ff_subschema *s);
void ff_compile_array(ff_compiler *c, ff_subschema *s);
void ff_compile_steps(ff_compiler *c, ff_subschema *s);

/* genai.c */

/* What genai adds once the keywords are compiled: closed objects, and what it demands. */
void ff_compile_genai(ff_compiler *c, ff_subschema *s);
/* The value of genai's `nullable` if it is true, or NULL. */
const ff_value *ff_nullable(const ff_subschema *s);
/* The number that a string spells, or else `value`. */
const ff_value *ff_unquoted_number(ff_compiler *c, const ff_value *value);

/* names.c */

/* Makes room for `most` names. */
bool ff_names_start(ff_compiler *c, ff_names *names, size_t most);
/* The entry for a string or a key, new or not. */
ff_name *ff_names_add(ff_compiler *c, ff_names *names, const ff_value *string);
void ff_names_finish(ff_compiler *c, const ff_names *names);

/* analysis.c */

/* Works out what each new node accepts and passes, and finds cycles. */
void ff_analyse(ff_compiler *c);

/* routes.c */

/* Chooses the node's methods. Its branches have theirs. */
void ff_route_node(ff_compiler *c, ff_node *node);
/* Copies into the new rules what their children pass, once all are analysed. */
void ff_finish_rules(ff_compiler *c);

/* merge.c */

/* The rules that stand for all that the node demands of an object, or NULL if none can. */
const ff_object_rules *ff_merge_object_rules(ff_compiler *c, const ff_node *node);

/* discriminator.c */

/* NULL if no property tells the branches of this union or `allOf` apart. */
const ff_discriminator *ff_find_discriminator(ff_compiler *c, const ff_step *step);

#endif
