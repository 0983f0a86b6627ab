#include "extract/choose/echo.h"

#include "extract/mend/source.h"

enum {
    /* An echo is looked for this far into a value, and under this many wrappers. */
    MOST_MEMBERS = 64,
    MOST_SEARCHED = 128,
    MOST_DEPTH = 8,
    MOST_WRAPPERS = 2,
    SHORTEST_DESCRIPTION = 10
};

/* Keywords that give a schema its shape. A value with only `type` and `title` may be an answer. */
static const char structural_keywords[] = "properties items prefixItems anyOf oneOf allOf $ref "
                                          "$defs definitions enum patternProperties";

/* Models add these keywords to a schema, or reword them, as they copy it. */
FF_INLINE bool is_remark(const ff_value *key) {
    return ff_string_is(key, "$schema") || ff_string_is(key, "title") ||
           ff_string_is(key, "description") || ff_string_is(key, "required") ||
           ff_string_is(key, "additionalProperties");
}

static bool is_copy(const ff_value *value, const ff_value *original, int depth);

/* Looks only so far, since a schema may have any number of keywords. */
static const ff_value *early_member(const ff_value *object, ff_text name) {
    const ff_value *key = ff_is(object, FF_OBJECTS) ? object + 1 : NULL;
    for (size_t i = 0; key && key < ff_after(object) && i < MOST_SEARCHED;
         i++, key = ff_after(key + 1)) {
        if (ff_text_equal(ff_value_text(key), name)) {
            return key + 1;
        }
    }
    return NULL;
}

static bool is_copied_member(const ff_value *key, const ff_value *original, int depth) {
    const ff_value *same = early_member(original, ff_value_text(key));
    return same && is_copy(key + 1, same, depth);
}

/* Whether `value` is `original` with, at most, members left out or remarks reworded. */
static bool is_copy(const ff_value *value, const ff_value *original, int depth) {
    if (ff_kind_of(value) != ff_kind_of(original)) {
        return ff_is(value, FF_NUMBERS) && ff_is(original, FF_NUMBERS);
    }
    if (!ff_is(value, FF_CONTAINERS)) {
        return ff_text_equal(ff_value_text(value), ff_value_text(original));
    }
    size_t seen = 0;
    if (ff_is(value, FF_ARRAYS)) {
        const ff_value *other = original + 1;
        FF_EACH_ITEM(item, value) {
            if (other == ff_after(original) ||
                (depth < MOST_DEPTH && !is_copy(item, other, depth + 1))) {
                return false;
            }
            other = ff_after(other);
        }
        return other == ff_after(original);
    }
    FF_EACH_MEMBER(key, value) {
        if (depth >= MOST_DEPTH || seen >= MOST_MEMBERS) {
            return true;
        }
        if (is_copied_member(key, original, depth + 1)) {
            seen++;
        } else if (!is_remark(key) ||
                   !ff_is(early_member(original, FF_TEXT("type")), FF_STRINGS | FF_ARRAYS) ||
                   ff_is(key + 1, FF_OBJECTS)) {
            return false;
        }
    }
    return seen > 0 || ff_is_empty(original);
}

static bool has_structure(const ff_value *object) {
    FF_EACH_MEMBER(key, object) {
        if (ff_is_listed(ff_value_text(key), structural_keywords) || ff_string_is(key, "$schema") ||
            (ff_string_is(key, "additionalProperties") && ff_is(key + 1, FF_OBJECTS))) {
            return !ff_is(key + 1, FF_CONTAINERS) || key + 2 < ff_after(key + 1);
        }
    }
    return false;
}

/* Whether a member only describes its property, as "age": {"type": "integer"} does. */
static bool describes(const ff_value *key, const ff_value *schema) {
    const ff_value *type = ff_get(key + 1, "type");
    bool is_phrase = ff_is(key + 1, FF_STRINGS) && key[1].length >= SHORTEST_DESCRIPTION;
    if (!is_phrase && (!type || ff_string_is(type, "object"))) {
        return false;
    }
    const ff_value *own =
        early_member(early_member(schema, FF_TEXT("properties")), ff_value_text(key));
    own = is_phrase ? early_member(own, FF_TEXT("description")) : own;
    return own && is_copy(key + 1, own, 1);
}

/* Whether a member is a `properties` keyword for the schema's own keys, however it was reworded. */
static bool lists_types(const ff_value *key, const ff_value *schema) {
    if (!ff_string_is(key, "properties") || ff_is_empty(key + 1)) {
        return false;
    }
    const ff_value *properties = early_member(schema, FF_TEXT("properties"));
    const ff_value *type = ff_get(key + 3, "type");
    return ff_is(type, FF_STRINGS) &&
           ff_is_listed(ff_value_text(type), "string number integer boolean array") &&
           early_member(properties, ff_value_text(key + 2)) &&
           !early_member(properties, FF_TEXT("properties"));
}

/* It may be inside a tool's definition: {"name": ..., "parameters": SCHEMA}. */
static bool holds_copy(const ff_value *object, const ff_value *schema, int wrappers) {
    if (!ff_is_empty(object) && is_copy(object, schema, 0)) {
        return has_structure(object) || (wrappers == 0 && is_copy(schema, object, 0));
    }
    FF_EACH_MEMBER(key, object) {
        if (ff_is(key + 1, FF_OBJECTS)) {
            return lists_types(key, schema) ||
                   (wrappers < MOST_WRAPPERS && holds_copy(key + 1, schema, wrappers + 1));
        }
        if (!is_remark(key) && !ff_string_is(key, "name") && !ff_string_is(key, "type") &&
            !ff_string_is(key, "strict")) {
            break;
        }
    }
    return false;
}

bool ff_is_echo(const ff_value *value, const ff_value *schema) {
    return ff_is(value, FF_OBJECTS) && !ff_is_empty(value) && ff_is(schema, FF_OBJECTS) &&
           (describes(value + 1, schema) || holds_copy(value, schema, 0));
}

bool ff_echoes_member(const ff_value *key, const ff_value *schema) {
    return is_copied_member(key, schema, 0) || ff_string_is(key, "$schema");
}

bool ff_could_echo_key(ff_text key, const ff_value *schema) {
    return early_member(schema, key) || ff_text_is(key, "$schema") || ff_text_is(key, "required");
}
