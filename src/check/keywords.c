/* Keywords that have no effect where they stand. */
#include "check/checker.h"
#include "schema/as_written.h"

/* Names from other schema languages, which spelling alone would not lead to. */
static const struct {
    const char *name;
    const char *advice;
} false_friends[] = {
    {"min", "use \"minimum\", \"minLength\" or \"minItems\""},
    {"max", "use \"maximum\", \"maxLength\" or \"maxItems\""},
    {"length", "use \"minLength\" and \"maxLength\""},
    {"inclusiveMinimum", "use \"minimum\""},
    {"inclusiveMaximum", "use \"maximum\""},
    {"regex", "use \"pattern\""},
    {"unique", "use \"uniqueItems\""},
    {"choices", "use \"enum\""},
    {"divisibleBy", "use \"multipleOf\""},
    {"extends", "use \"allOf\""},
    {"disallow", "use \"not\""},
    {"optional", "a property is optional unless its object lists it under \"required\""},
};

static bool asserts(ff_keyword keyword) {
    const unsigned asserting =
        FF_VOCABULARY_APPLICATOR | FF_VOCABULARY_UNEVALUATED | FF_VOCABULARY_VALIDATION;
    return ff_keywords[keyword].vocabulary & asserting || keyword == FF_KEYWORD_FORMAT ||
           keyword == FF_KEYWORD_REF || keyword == FF_KEYWORD_DYNAMIC_REF ||
           keyword == FF_KEYWORD_RECURSIVE_REF;
}

static void start_ignored(ff_checker *checker, const ff_value *key) {
    ff_put_quoted(&checker->phrasing, key);
    ff_put(checker->phrasing.out, " has no effect");
}

static void warn_ignored(ff_checker *checker, const ff_value *key, const char *why) {
    start_ignored(checker, key);
    ff_put(checker->phrasing.out, why);
    ff_warn(checker, "ignored_keyword", key);
}

static void start_unknown(ff_checker *checker, const ff_value *key) {
    ff_put(checker->phrasing.out, "unknown keyword ");
    start_ignored(checker, key);
}

static void warn_unknown(ff_checker *checker, const ff_value *key, const char *advice) {
    start_unknown(checker, key);
    ff_put_format(checker->phrasing.out, "; %s", advice);
    ff_warn(checker, "unknown_keyword", key);
}

static bool looks_like_property(const ff_node *node, const ff_value *key) {
    const ff_name *name = node->object ? ff_names_find_key(&node->object->names, key) : NULL;
    bool is_typed = ff_is(ff_get(key + 1, "type"), FF_STRINGS | FF_ARRAYS);
    return is_typed && !ff_get(key + 1, "$id") &&
           (name ? !name->schema : node->types == FF_OBJECTS);
}

/* A tool's definition or a response format, given in the place of the schema that it holds. */
static bool holds_the_schema(const ff_node *node, const ff_value *key) {
    static const char *const names[] = {"inputSchema", "input_schema", "outputSchema",
                                        "parameters",  "json_schema",  "schema"};
    bool is_named = false;
    for (size_t i = 0; i < FF_COUNT(names); i++) {
        is_named |= ff_string_is(key, names[i]);
    }
    return is_named && ff_is(key + 1, FF_OBJECTS) && node->index == 0 &&
           node->types == FF_ALL_KINDS && !node->object && !node->steps;
}

static void check_unknown(ff_checker *checker, const ff_node *node, const ff_value *key) {
    ff_text name = ff_value_text(key);
    ff_phrasing *p = &checker->phrasing;
    /* The usual marks of an extension. */
    if (ff_text_starts(name, "x-") || ff_text_starts(name, "_") || ff_text_starts(name, "@")) {
        return;
    }
    if (holds_the_schema(node, key)) {
        warn_unknown(checker, key, "if the schema is inside it, give that alone");
        return;
    }
    for (size_t i = 0; i < FF_COUNT(false_friends); i++) {
        if (ff_text_is(name, false_friends[i].name) && !ff_get(key + 1, "type")) {
            warn_unknown(checker, key, false_friends[i].advice);
            return;
        }
    }
    ff_nearest nearest = {.wanted = name};
    for (size_t i = 1; i < FF_KEYWORD_COUNT && p->hint_work > 0; i++) {
        if (ff_dialect_in(node->resource->dialect, ff_keywords[i].dialects) &&
            i != FF_KEYWORD_COMMENT) {
            ff_nearest_offer(&nearest, ff_text_of(ff_keywords[i].name));
        }
    }
    ff_spend_on_hints(p, nearest.work / 16);
    /* Unknown keywords are legal, so the likeness must be strong: "note" is no slip for "not". */
    size_t most = (nearest.best.length > 3) + name.length / 10;
    if (nearest.best.data && nearest.distance <= most) {
        start_unknown(checker, key);
        ff_put_suggestion(p, &nearest);
        ff_warn(checker, "unknown_keyword", key);
    } else if (looks_like_property(node, key)) {
        warn_unknown(checker, key, "a property is declared under \"properties\"");
    }
}

static const char *replacement_for(ff_keyword keyword) {
    switch (keyword) {
    case FF_KEYWORD_NULLABLE:
        return "; to allow null, add \"null\" to \"type\"";
    case FF_KEYWORD_ADDITIONAL_ITEMS:
        return "; use \"items\" beside \"prefixItems\"";
    case FF_KEYWORD_PREFIX_ITEMS:
        return "; give \"items\" a list";
    case FF_KEYWORD_CONST:
        return "; use \"enum\" with one value";
    case FF_KEYWORD_DEPENDENT_REQUIRED:
    case FF_KEYWORD_DEPENDENT_SCHEMAS:
        return "; use \"dependencies\"";
    default:
        return "";
    }
}

static void warn_foreign(ff_checker *checker, const ff_node *node, const ff_value *key,
                         ff_keyword keyword) {
    formfit_dialect dialect = node->resource->dialect;
    /* In genai the compiler has already refused each such keyword that would change a verdict. */
    if (dialect == FORMFIT_DIALECT_GENAI) {
        return;
    }
    start_ignored(checker, key);
    ff_put_format(checker->phrasing.out, " in %s%s", formfit_dialect_name(dialect),
                  replacement_for(keyword));
    ff_warn(checker, "foreign_keyword", key);
}

/* The kinds of value that a keyword bears on. */
static ff_kinds kinds_of(ff_keyword keyword) {
    switch (keyword) {
    case FF_KEYWORD_MINIMUM:
    case FF_KEYWORD_MAXIMUM:
    case FF_KEYWORD_EXCLUSIVE_MINIMUM:
    case FF_KEYWORD_EXCLUSIVE_MAXIMUM:
    case FF_KEYWORD_MULTIPLE_OF:
        return FF_NUMBERS;
    case FF_KEYWORD_MIN_LENGTH:
    case FF_KEYWORD_MAX_LENGTH:
    case FF_KEYWORD_PATTERN:
        return FF_STRINGS;
    case FF_KEYWORD_ITEMS:
    case FF_KEYWORD_PREFIX_ITEMS:
    case FF_KEYWORD_MIN_ITEMS:
    case FF_KEYWORD_MAX_ITEMS:
    case FF_KEYWORD_UNIQUE_ITEMS:
    case FF_KEYWORD_CONTAINS:
        return FF_ARRAYS;
    case FF_KEYWORD_PROPERTIES:
    case FF_KEYWORD_PATTERN_PROPERTIES:
    case FF_KEYWORD_REQUIRED:
    case FF_KEYWORD_MIN_PROPERTIES:
    case FF_KEYWORD_MAX_PROPERTIES:
        return FF_OBJECTS;
    default:
        return FF_ALL_KINDS;
    }
}

static void check_format(ff_checker *checker, const ff_node *node, const ff_value *key) {
    if (!ff_is(key + 1, FF_STRINGS)) {
        return;
    }
    ff_text name = ff_value_text(key + 1);
    bool is_own = node->string && node->string->format;
    if (!(node->types & FF_STRINGS) || is_own || ff_format_find(name, node->resource->dialect)) {
        return;
    }
    ff_nearest nearest = {.wanted = ff_text_is(name, "url") ? FF_TEXT("uri") : name};
    for (size_t i = 0; ff_format_at(i); i++) {
        ff_nearest_offer(&nearest, ff_text_of(ff_format_name(ff_format_at(i))));
    }
    if (nearest.best.data) {
        ff_put(checker->phrasing.out, "unknown format ");
        start_ignored(checker, key + 1);
        ff_put_suggestion(&checker->phrasing, &nearest);
        ff_warn(checker, "unknown_format", key);
    }
}

/* Keywords that need another beside them. */
static void check_company(ff_checker *checker, const ff_node *node, const ff_value *key,
                          ff_keyword keyword) {
    const ff_value *source = node->source;
    bool is_outcome = keyword == FF_KEYWORD_THEN || keyword == FF_KEYWORD_ELSE;
    bool is_count = keyword == FF_KEYWORD_MIN_CONTAINS || keyword == FF_KEYWORD_MAX_CONTAINS;
    if (is_outcome && !ff_get(source, "if")) {
        warn_ignored(checker, key, " without \"if\"");
    } else if (keyword == FF_KEYWORD_IF && !ff_get(source, "then") && !ff_get(source, "else")) {
        warn_ignored(checker, key, " on the verdict without \"then\" or \"else\"");
    } else if (is_count && !ff_get(source, "contains")) {
        warn_ignored(checker, key, " without \"contains\"");
    } else if (keyword == FF_KEYWORD_ADDITIONAL_ITEMS && ff_kind_of(key + 1) != FF_TRUE &&
               !ff_is(ff_get(source, "items"), FF_ARRAYS)) {
        warn_ignored(checker, key, " unless \"items\" is a list");
    } else if (keyword == FF_KEYWORD_NULLABLE && ff_kind_of(key + 1) == FF_TRUE &&
               node->resource->dialect == FORMFIT_DIALECT_OPENAPI_3_0 &&
               !(node->accepts & FF_NULLS)) {
        warn_ignored(checker, key,
                     " here; it widens only a \"type\" beside it, and null must also pass each "
                     "\"enum\" and subschema");
    }
}

static void check_known(ff_checker *checker, const ff_node *node, const ff_value *key,
                        ff_keyword keyword) {
    ff_buffer *out = checker->phrasing.out;
    if (node->types != 0 && !(node->types & kinds_of(keyword))) {
        start_ignored(checker, key);
        ff_put(out, " on ");
        ff_put_kinds(out, node->types);
        ff_put(out, "; it is for ");
        ff_put_kinds(out, kinds_of(keyword));
        ff_warn(checker, "ignored_keyword", key);
    } else if (keyword == FF_KEYWORD_FORMAT) {
        check_format(checker, node, key);
    } else if (keyword == FF_KEYWORD_PATTERN && ff_is(key + 1, FF_STRINGS) &&
               memchr(key[1].text, '\b', key[1].length)) {
        ff_put(out, "the pattern holds a backspace; for a word boundary, write \\\\b in JSON");
        ff_warn(checker, "suspect_pattern", key);
    } else if (keyword == FF_KEYWORD_PROPERTIES &&
               ff_is(ff_get(key + 1, "additionalProperties"), 1 << FF_FALSE)) {
        ff_put(out, "this forbids a property named \"additionalProperties\"; to close the object, "
                    "move it out of \"properties\"");
        ff_warn(checker, "misplaced_keyword", ff_get(key + 1, "additionalProperties") - 1);
    } else {
        check_company(checker, node, key, keyword);
    }
}

void ff_check_keywords(ff_checker *checker, const ff_node *node) {
    formfit_dialect dialect = node->resource->dialect;
    bool is_bare = ff_is_bare_reference(node);
    FF_EACH_MEMBER(key, node->source) {
        ff_keyword keyword = ff_keyword_in(dialect, key);
        if (dialect == FORMFIT_DIALECT_GENAI && ff_kind_of(key + 1) == FF_NULL) {
            continue;
        }
        if (ff_dialect_in(dialect, ff_keywords[keyword].dialects)) {
            ff_check_form(checker, node, keyword, key + 1);
        }
        if (keyword == FF_KEYWORD_UNKNOWN) {
            check_unknown(checker, node, key);
        } else if (!asserts(keyword) || (keyword == FF_KEYWORD_ADDITIONAL_ITEMS && node->array &&
                                         node->array->prefix_is_items)) {
            continue;
        } else if (!ff_dialect_in(dialect, ff_keywords[keyword].dialects)) {
            warn_foreign(checker, node, key, keyword);
        } else if (!is_bare) {
            check_known(checker, node, key, keyword);
        } else if (keyword != FF_KEYWORD_REF) {
            start_ignored(checker, key);
            ff_put_format(checker->phrasing.out, " beside \"$ref\" in %s; put both in an \"allOf\"",
                          formfit_dialect_name(dialect));
            ff_warn(checker, "ignored_keyword", key);
        }
    }
}
