/* Values that the meta-schema forbids, but that the compiler takes since their meaning is plain. */
#include "check/checker.h"

static void warn_expected(ff_checker *checker, const ff_value *value, const char *expected) {
    ff_put_format(checker->phrasing.out, "should be %s, got ", expected);
    ff_put_quoted(&checker->phrasing, value);
    ff_warn(checker, "harmless_fault", value);
}

static void check_kind(ff_checker *checker, const ff_value *value, ff_kinds kinds,
                       const char *expected) {
    if (!ff_is(value, kinds)) {
        warn_expected(checker, value, expected);
    }
}

static void check_repeats(ff_checker *checker, const ff_value *list) {
    formfit_context *context = checker->phrasing.context;
    if (!ff_is(list, FF_ARRAYS)) {
        return;
    }
    ff_arena arena = {.allocator = &context->allocator};
    ff_map seen = {.arena = &arena};
    FF_EACH_ITEM(item, list) {
        void **slot = ff_is(item, FF_STRINGS) ? ff_map_slot(&seen, ff_value_text(item)) : NULL;
        context->out_of_memory |= !slot && ff_is(item, FF_STRINGS);
        if (slot && *slot) {
            ff_put_quoted(&checker->phrasing, item);
            ff_put(checker->phrasing.out, " is listed twice");
            ff_warn(checker, "harmless_fault", item);
        } else if (slot) {
            *slot = (void *)item;
        }
    }
    ff_arena_free(&arena);
}

static bool is_anchor_name(ff_text name, formfit_dialect dialect) {
    bool is_older = dialect == FORMFIT_DIALECT_2019_09;
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        bool may_start = ff_is_letter(c) || (c == '_' && !is_older);
        bool may_follow =
            ff_is_digit(c) || c == '-' || c == '.' || c == '_' || (c == ':' && is_older);
        if (!may_start && !(i > 0 && may_follow)) {
            return false;
        }
    }
    return name.length > 0;
}

static void check_name(ff_checker *checker, formfit_dialect dialect, ff_keyword keyword,
                       const ff_value *value) {
    ff_text name = ff_value_text(value);
    if (keyword != FF_KEYWORD_ID && !is_anchor_name(name, dialect)) {
        warn_expected(checker, value, "a plain name that starts with a letter");
    } else if (keyword == FF_KEYWORD_ID && ff_dialect_in(dialect, FF_SINCE_2019) &&
               name.length > 0 && memchr(name.data, '#', name.length - 1)) {
        warn_expected(checker, value, "a URI with no fragment (\"$anchor\" names a subschema)");
    }
}

void ff_check_form(ff_checker *checker, const ff_node *node, ff_keyword keyword,
                   const ff_value *value) {
    switch (keyword) {
    case FF_KEYWORD_ID:
    case FF_KEYWORD_ANCHOR:
    case FF_KEYWORD_DYNAMIC_ANCHOR:
        if (ff_is(value, FF_STRINGS)) {
            check_name(checker, node->resource->dialect, keyword, value);
        }
        break;
    case FF_KEYWORD_CONTENT_ENCODING:
    case FF_KEYWORD_CONTENT_MEDIA_TYPE:
        check_kind(checker, value, FF_STRINGS, "a string");
        break;
    case FF_KEYWORD_CONTENT_SCHEMA:
        check_kind(checker, value, FF_OBJECTS | FF_BOOLEANS, "a schema");
        break;
    case FF_KEYWORD_VOCABULARY:
        check_kind(checker, value, FF_OBJECTS, "an object");
        break;
    case FF_KEYWORD_TYPE:
    case FF_KEYWORD_ENUM:
        check_repeats(checker, value);
        break;
    case FF_KEYWORD_DEPENDENCIES:
    case FF_KEYWORD_DEPENDENT_REQUIRED:
        if (ff_is(value, FF_OBJECTS)) {
            FF_EACH_MEMBER(key, value) {
                check_repeats(checker, key + 1);
            }
        }
        break;
    case FF_KEYWORD_ITEMS:
    case FF_KEYWORD_PREFIX_ITEMS:
        if (checker->evaluator && ff_is(value, FF_ARRAYS) && ff_is_empty(value)) {
            warn_expected(checker, value, "a list of at least one schema");
        }
        break;
    default:
        break;
    }
}
