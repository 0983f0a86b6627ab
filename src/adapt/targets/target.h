/* What each provider takes. The rewriter and `check --for` both read these rows. */
#ifndef FF_ADAPT_TARGETS_TARGET_H
#define FF_ADAPT_TARGETS_TARGET_H

#include <formfit/adapt.h>

#include "adapt/targets/names.h"
#include "adapt/targets/patterns.h"
#include "schema/keywords.h"

typedef enum ff_support {
    FF_UNLISTED,  /* The row's `unlisted` says what becomes of it. */
    FF_TAKEN,     /* Enforced, so the rewriter uses it */
    FF_TOLERATED, /* Accepted in a schema as it stands, but never written */
    FF_DOUBTFUL   /* Reports differ. */
} ff_support;

typedef enum ff_unlisted {
    FF_REFUSES_UNLISTED,
    FF_REFUSES_KNOWN, /* Keywords of JSON Schema are refused, and others passed over. */
    FF_IGNORES_UNLISTED
} ff_unlisted;

typedef enum ff_recursion {
    FF_NO_RECURSION,
    FF_OPTIONAL_RECURSION, /* A cycle must pass through a property that is not required. */
    FF_ANY_RECURSION
} ff_recursion;

/* A limit of 0 means that there is none. */
typedef struct ff_target {
    const char *name;
    uint8_t keywords[FF_KEYWORD_COUNT]; /* Each an ff_support */
    ff_unlisted unlisted;
    const char *formats; /* With a space between them */
    unsigned refused_in_patterns;
    ff_kinds enum_kinds; /* What an enum may hold, beside null */
    ff_kinds free_kinds; /* What may be left with no word about its content */
    ff_recursion recursion;
    ff_name_rule top_keys;
    ff_name_rule keys;
    ff_name_rule enum_strings;

    bool any_root;   /* A reply need not be an object. */
    bool wraps_root; /* It is made one all the same, so that a tool can use the schema. */
    bool all_required;
    bool open_objects; /* `additionalProperties` may be a schema. */
    bool no_empty_objects;
    bool genai;                /* Types in capitals, and `nullable` for null */
    bool type_lists;           /* Write ["string","null"] */
    bool bare_unions;          /* Nothing may stand beside `anyOf`. */
    bool bare_references;      /* Nothing may stand beside `$ref`. */
    bool no_type_beside_union; /* Nor `properties` */
    bool no_enum_beside_type_list;
    bool integer_bounds_only;
    bool one_string_rule; /* Only the first of pattern, format and lengths is enforced. */

    uint32_t depth; /* Of objects and arrays */
    uint32_t properties;
    uint32_t enum_members;
    uint32_t characters;           /* Of property names, definition names and enum members */
    uint32_t long_enum;            /* An enum with more members than this */
    uint32_t long_enum_characters; /* may have only so many characters. */
    uint32_t optionals; /* These two count a reference at each use, over a whole request. */
    uint32_t unions;
    uint32_t largest_count; /* In a bound on a length or on items */
    uint32_t largest_min_items;
    uint32_t max_items_sum;

    formfit_tool_form tool_form;
    bool no_titles_in_tools; /* None that a generator wrote */
    bool marks_strict;
    uint32_t strict_tools;
    const struct ff_target *unenforced; /* For the tools that the budgets leave out */
} ff_target;

/* NULL if there is no such target. */
const ff_target *ff_target_of(formfit_target id);

FF_INLINE bool ff_takes(const ff_target *target, ff_keyword keyword) {
    return target->keywords[keyword] == FF_TAKEN;
}

/* `options`, which may be NULL, with the dialect genai if `source` is evidently in it and the
 * caller chose none. */
formfit_schema_options ff_options_for_source(const formfit_schema_options *options,
                                             const ff_value *source);

bool ff_takes_format(const ff_target *target, ff_text format);

#endif
