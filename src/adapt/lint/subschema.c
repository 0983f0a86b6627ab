/* The rules for one subschema. */
#include "adapt/lint/lint.h"
#include "json/number.h"

static bool is_type(const ff_value *value, const char *name) {
    return ff_is(value, FF_STRINGS) && ff_text_equal_folded(ff_value_text(value), ff_text_of(name));
}

bool ff_names_type(const ff_value *schema, const char *name) {
    const ff_value *type = ff_get(schema, "type");
    if (!ff_is(type, FF_ARRAYS)) {
        return is_type(type, name);
    }
    FF_EACH_ITEM(item, type) {
        if (is_type(item, name)) {
            return true;
        }
    }
    return false;
}

static bool is_lenient(const ff_linter *l) {
    return l->target->unlisted == FF_IGNORES_UNLISTED;
}

/* An error, or a warning for a target that passes over what it cannot do. */
static void object_to(ff_linter *l, const ff_value *culprit, const char *what) {
    if (is_lenient(l)) {
        ff_caution(l, culprit, "does not enforce %s", what);
    } else {
        ff_refuse(l, culprit, "refuses %s", what);
    }
}

static void lint_constant(ff_linter *l, const ff_value *member) {
    const ff_target *target = l->target;
    l->enum_members++;
    l->characters +=
        ff_is(member, FF_STRINGS) ? ff_utf8_count(ff_value_text(member)) : member->length;
    if (!ff_is(member, target->enum_kinds | (target->enum_kinds & FF_BOOLEANS ? FF_NULLS : 0))) {
        ff_refuse(l, member, "refuses a value of type %s in an enum",
                  ff_type_name(ff_kind_of(member)));
    } else if (ff_is(member, FF_STRINGS) &&
               !ff_name_is_legal(target->enum_strings, ff_value_text(member))) {
        ff_refuse(l, member, "takes only %s in an enum", ff_name_rule_words(target->enum_strings));
    }
}

static void lint_enum(ff_linter *l, const ff_value *schema, const ff_value *key) {
    const ff_target *target = l->target;
    size_t members = l->enum_members;
    size_t characters = l->characters;
    if (ff_is(key + 1, FF_ARRAYS)) {
        FF_EACH_ITEM(member, key + 1) {
            lint_constant(l, member);
        }
    }
    if (target->long_enum && l->enum_members - members > target->long_enum &&
        l->characters - characters > target->long_enum_characters) {
        ff_refuse(l, key,
                  "allows %u characters in an enum of more than %u members, and this has %zu",
                  target->long_enum_characters, target->long_enum, l->characters - characters);
    }
    if (target->no_enum_beside_type_list && ff_is(ff_get(schema, "type"), FF_ARRAYS)) {
        ff_refuse(l, key, "refuses an enum beside a list of types; use anyOf");
    } else if (target->genai && !ff_names_type(schema, "string")) {
        ff_refuse(l, key, "takes an enum only on the type STRING");
    }
}

static void lint_type(ff_linter *l, const ff_value *key) {
    if (l->target->genai && ff_is(key + 1, FF_ARRAYS)) {
        ff_refuse(l, key, "refuses a list of types; use nullable or anyOf");
    } else if (l->target->genai && is_type(key + 1, "null")) {
        ff_caution(l, key, "may refuse the type null; use nullable");
    }
}

static void lint_reference(ff_linter *l, const ff_value *schema, const ff_value *key) {
    if (ff_is(key + 1, FF_STRINGS) && !ff_text_starts(ff_value_text(key + 1), "#")) {
        ff_refuse(l, key, "takes only references that start with #");
    }
    FF_EACH_MEMBER(other, schema) {
        ff_text name = ff_value_text(other);
        if (l->target->bare_references && !ff_text_starts(name, "$") &&
            !ff_text_is(name, "definitions")) {
            ff_refuse(l, other, "refuses other keywords beside $ref");
        }
    }
}

static void lint_union(ff_linter *l, const ff_value *schema, const ff_value *key) {
    bool has_structure = ff_get(schema, "type") || ff_get(schema, "properties");
    if (l->target->no_type_beside_union && has_structure) {
        ff_refuse(l, key, "refuses type or properties beside a union");
    } else if (l->target->bare_unions && ff_count(schema) > 1) {
        ff_caution(l, key, "may refuse other keywords beside a union, as Vertex AI does");
    } else if (is_lenient(l) && ff_get(schema, "properties")) {
        ff_caution(l, key, "may not enforce properties beside a union");
    }
}

static void lint_all_of(ff_linter *l, const ff_value *key) {
    if (is_lenient(l) || !ff_is(key + 1, FF_ARRAYS) || ff_count(key + 1) < 2) {
        return;
    }
    FF_EACH_ITEM(member, key + 1) {
        if (ff_get(member, "$ref") || ff_get(member, "anyOf") || ff_get(member, "allOf")) {
            ff_refuse(l, member,
                      "refuses $ref, anyOf or allOf directly in one of several members of allOf");
        }
    }
}

static void lint_count(ff_linter *l, ff_keyword keyword, const ff_value *key) {
    const ff_target *target = l->target;
    int64_t count = ff_is(key + 1, 1U << FF_INTEGER) ? ff_small_integer(key + 1) : 0;
    if (keyword == FF_KEYWORD_MIN_ITEMS && target->largest_min_items &&
        count > target->largest_min_items) {
        ff_refuse(l, key, "refuses minItems above %u", target->largest_min_items);
    } else if ((target->largest_count && count > target->largest_count) ||
               (keyword == FF_KEYWORD_MAX_ITEMS && target->max_items_sum &&
                count > target->max_items_sum)) {
        ff_caution(l, key, "may refuse so large a count, since it spells out each repeat");
    }
}

static void lint_bound(ff_linter *l, const ff_value *schema, const ff_value *key) {
    if (ff_is(key + 1, FF_BOOLEANS)) {
        ff_refuse(l, key, "takes a number here, not draft 4's true or false");
    } else if (l->target->integer_bounds_only && ff_names_type(schema, "number")) {
        ff_caution(l, key, "enforces bounds only on integers");
    }
}

static void lint_text(ff_linter *l, ff_keyword keyword, const ff_value *key) {
    if (!ff_is(key + 1, FF_STRINGS)) {
        return;
    }
    ff_text text = ff_value_text(key + 1);
    const char *obstacle = keyword == FF_KEYWORD_PATTERN
                               ? ff_pattern_obstacle(l->target->refused_in_patterns, text)
                               : NULL;
    if (obstacle) {
        (is_lenient(l) ? ff_caution : ff_refuse)(l, key, "%s a pattern with %s",
                                                 is_lenient(l) ? "may not enforce" : "refuses",
                                                 obstacle);
    } else if (keyword == FF_KEYWORD_FORMAT && !ff_takes_format(l->target, text)) {
        object_to(l, key, "this format");
    }
}

/* For a keyword that the target knows. */
static void lint_value(ff_linter *l, const ff_value *schema, ff_keyword keyword,
                       const ff_value *key) {
    switch (keyword) {
    case FF_KEYWORD_TYPE:
        lint_type(l, key);
        break;
    case FF_KEYWORD_ENUM:
        lint_enum(l, schema, key);
        break;
    case FF_KEYWORD_CONST:
        lint_constant(l, key + 1);
        break;
    case FF_KEYWORD_REF:
        lint_reference(l, schema, key);
        break;
    case FF_KEYWORD_ANY_OF:
    case FF_KEYWORD_ONE_OF:
        lint_union(l, schema, key);
        break;
    case FF_KEYWORD_ALL_OF:
        lint_all_of(l, key);
        break;
    case FF_KEYWORD_ITEMS:
        if (ff_is(key + 1, FF_ARRAYS)) {
            object_to(l, key, "a list under items");
        }
        break;
    case FF_KEYWORD_MIN_ITEMS:
    case FF_KEYWORD_MAX_ITEMS:
    case FF_KEYWORD_MIN_LENGTH:
    case FF_KEYWORD_MAX_LENGTH:
        lint_count(l, keyword, key);
        break;
    case FF_KEYWORD_MINIMUM:
    case FF_KEYWORD_MAXIMUM:
    case FF_KEYWORD_EXCLUSIVE_MINIMUM:
    case FF_KEYWORD_EXCLUSIVE_MAXIMUM:
        lint_bound(l, schema, key);
        break;
    case FF_KEYWORD_PATTERN:
    case FF_KEYWORD_FORMAT:
        lint_text(l, keyword, key);
        break;
    default:
        break;
    }
}

static void lint_keyword(ff_linter *l, const ff_value *schema, const ff_value *key) {
    const ff_target *target = l->target;
    ff_keyword keyword = target->genai ? ff_genai_field_of(key) : ff_keyword_of(key);
    ff_support support = target->keywords[keyword];
    bool is_remark =
        keyword == FF_KEYWORD_UNKNOWN ||
        ff_keywords[keyword].vocabulary & (FF_VOCABULARY_META_DATA | FF_VOCABULARY_CONTENT);
    ff_text name = ff_utf8_prefix(ff_value_text(key), l->context->limits.quoted_chars);
    if (support == FF_DOUBTFUL ||
        (keyword == FF_KEYWORD_UNKNOWN && target->unlisted == FF_REFUSES_KNOWN)) {
        ff_caution(l, key, "may %s %.*s", is_lenient(l) ? "not enforce" : "refuse", FF_SHOW(name));
    } else if (support == FF_UNLISTED && !is_lenient(l)) {
        ff_refuse(l, key, "refuses %.*s", FF_SHOW(name));
    } else if (support == FF_UNLISTED && !is_remark) {
        ff_caution(l, key, "does not enforce %.*s", FF_SHOW(name));
    }
    if (support != FF_UNLISTED) {
        lint_value(l, schema, keyword, key);
    }
}

static void lint_object(ff_linter *l, const ff_value *schema, bool is_root) {
    const ff_target *target = l->target;
    const ff_value *properties = ff_get(schema, "properties");
    const ff_value *additional = ff_get(schema, "additionalProperties");
    bool has_properties = ff_is(properties, FF_OBJECTS) && !ff_is_empty(properties);
    if (!target->open_objects && !target->genai && !ff_is(additional, 1U << FF_FALSE)) {
        ff_refuse(l, additional ? additional : schema,
                  "needs \"additionalProperties\": false on every object");
    }
    if (target->no_empty_objects && !has_properties) {
        ff_refuse(l, schema, "refuses an object with no properties");
    }
    if (target->genai && !ff_names_type(schema, "object")) {
        ff_refuse(l, schema, "takes properties only on the type OBJECT");
    }
    ff_name_rule rule = is_root ? target->top_keys : target->keys;
    if (has_properties) {
        FF_EACH_MEMBER(key, properties) {
            l->properties++;
            l->characters += ff_utf8_count(ff_value_text(key));
            if (!ff_name_is_legal(rule, ff_value_text(key))) {
                ff_refuse(l, key, "needs a property name to be %s", ff_name_rule_words(rule));
            }
        }
    }
}

void ff_lint_subschema(ff_linter *l, const ff_value *schema, bool is_root) {
    static const char *const typing[] = {"type",  "anyOf", "any_of", "oneOf",
                                         "allOf", "$ref",  "enum",   "const"};
    const ff_target *target = l->target;
    bool is_typed = false;
    for (size_t i = 0; i < FF_COUNT(typing); i++) {
        is_typed |= ff_get(schema, typing[i]) != NULL;
    }
    if (!is_typed && target->free_kinds != FF_ALL_KINDS) {
        (is_lenient(l) ? ff_caution : ff_refuse)(l, schema, "needs a type on every schema");
    }
    bool is_union = ff_get(schema, "anyOf") || ff_get(schema, "oneOf") || ff_get(schema, "allOf") ||
                    ff_get(schema, "enum");
    bool is_object = is_type(ff_get(schema, "type"), "object");
    if (is_root && (is_union || !is_object) && (!target->any_root || target->wraps_root)) {
        (target->any_root ? ff_caution : ff_refuse)(
            l, schema, "needs the root%s to be of type object, and no union",
            target->any_root ? " of a tool's schema" : "");
    }
    if (!ff_is(schema, FF_OBJECTS)) {
        return;
    }
    FF_EACH_MEMBER(key, schema) {
        lint_keyword(l, schema, key);
    }
    if (ff_names_type(schema, "object") || ff_get(schema, "properties")) {
        lint_object(l, schema, is_root);
    }
    if (ff_names_type(schema, "array") && !ff_get(schema, "items") &&
        target->free_kinds != FF_ALL_KINDS &&
        !(ff_get(schema, "prefixItems") && ff_takes(target, FF_KEYWORD_PREFIX_ITEMS))) {
        ff_refuse(l, schema, "needs items on every array");
    }
}
