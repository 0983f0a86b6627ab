#include "adapt/targets/target.h"

#define TAKES(keyword) [FF_KEYWORD_##keyword] = FF_TAKEN
#define TOLERATES(keyword) [FF_KEYWORD_##keyword] = FF_TOLERATED
#define DOUBTS(keyword) [FF_KEYWORD_##keyword] = FF_DOUBTFUL

#define BASICS                                                                                     \
    TAKES(TYPE), TAKES(TITLE), TAKES(DESCRIPTION), TAKES(PROPERTIES), TAKES(REQUIRED),             \
        TAKES(ITEMS), TAKES(ENUM), TAKES(ANY_OF)
#define REFERENCES TAKES(REF), TAKES(DEFS), TOLERATES(DEFINITIONS)
#define REMARKS TOLERATES(SCHEMA), TOLERATES(ID), TOLERATES(COMMENT)
#define BOUNDS TAKES(MINIMUM), TAKES(MAXIMUM)
#define EXCLUSIVE_BOUNDS TAKES(EXCLUSIVE_MINIMUM), TAKES(EXCLUSIVE_MAXIMUM)
#define LENGTHS TAKES(MIN_LENGTH), TAKES(MAX_LENGTH)
#define ITEM_COUNTS TAKES(MIN_ITEMS), TAKES(MAX_ITEMS)
#define STRICT_MODE_KEYWORDS                                                                       \
    BASICS, REFERENCES, REMARKS, TAKES(ADDITIONAL_PROPERTIES), TAKES(CONST), DOUBTS(DEFAULT),      \
        DOUBTS(EXAMPLES), DOUBTS(DEPRECATED), DOUBTS(READ_ONLY), DOUBTS(WRITE_ONLY)

#define SCALARS (FF_BOOLEANS | FF_NUMBERS | FF_STRINGS)
#define OPENAI_FORMATS "date-time time date duration email hostname ipv4 ipv6 uuid"

#define OPENAI_LIMITS                                                                              \
    .depth = 10, .properties = 5000, .enum_members = 1000, .characters = 120000, .long_enum = 250, \
    .long_enum_characters = 15000
#define ANTHROPIC_UNIONS                                                                           \
    .unions = 16, .no_type_beside_union = true, .no_enum_beside_type_list = true
#define STRICT_MODE                                                                                \
    .unlisted = FF_REFUSES_KNOWN, .enum_kinds = SCALARS, .recursion = FF_ANY_RECURSION,            \
    .top_keys = FF_UNQUOTED_NAME, .keys = FF_UNQUOTED_NAME, .enum_strings = FF_UNQUOTED_NAME,      \
    .all_required = true, .type_lists = true, .bare_references = true, OPENAI_LIMITS,              \
    .tool_form = FORMFIT_TOOL_FORM_CHAT

static const ff_target openai = {
    .name = "openai",
    .keywords = {STRICT_MODE_KEYWORDS, BOUNDS, EXCLUSIVE_BOUNDS, TAKES(MULTIPLE_OF), LENGTHS,
                 ITEM_COUNTS, TAKES(PATTERN), TAKES(FORMAT)},
    .formats = OPENAI_FORMATS,
    /* It is reported to compile patterns with Python's `re` too. */
    .refused_in_patterns = FF_USES_LOOKAROUND | FF_USES_BACKREFERENCE | FF_USES_UNICODE_PROPERTY |
                           FF_USES_NAMED_GROUP | FF_USES_JAVASCRIPT_ONLY,
    .marks_strict = true,
    STRICT_MODE,
};

static const ff_target openai_basic = {
    .name = "openai-basic",
    .keywords = {STRICT_MODE_KEYWORDS},
    .marks_strict = true,
    STRICT_MODE,
};

static const ff_target alibaba = {
    .name = "alibaba",
    .keywords = {STRICT_MODE_KEYWORDS},
    STRICT_MODE,
};

/* A tool without `strict` may have any schema whose root is a plain object. */
static const ff_target anthropic_unenforced = {
    .name = "anthropic",
    .keywords = {BASICS, REFERENCES, BOUNDS, EXCLUSIVE_BOUNDS, TAKES(MULTIPLE_OF), LENGTHS,
                 ITEM_COUNTS, TAKES(PATTERN), TAKES(FORMAT), TAKES(ADDITIONAL_PROPERTIES),
                 TAKES(PREFIX_ITEMS), TAKES(CONST), TAKES(DEFAULT)},
    .formats = OPENAI_FORMATS " uri",
    .enum_kinds = SCALARS | FF_CONTAINERS,
    .free_kinds = FF_ALL_KINDS,
    .recursion = FF_ANY_RECURSION,
    .top_keys = FF_DOTTED_NAME,
    .open_objects = true,
    .tool_form = FORMFIT_TOOL_FORM_MESSAGES,
};

static const ff_target anthropic = {
    .name = "anthropic",
    .keywords = {BASICS, REFERENCES, REMARKS, TAKES(ADDITIONAL_PROPERTIES), TAKES(CONST),
                 TAKES(DEFAULT), TAKES(PATTERN), TAKES(FORMAT), TAKES(MIN_ITEMS), TOLERATES(ALL_OF),
                 DOUBTS(EXAMPLES)},
    .formats = OPENAI_FORMATS " uri",
    .refused_in_patterns = FF_USES_LOOKAROUND | FF_USES_BACKREFERENCE | FF_USES_WORD_BOUNDARY |
                           FF_USES_LARGE_RANGE | FF_USES_UNICODE_PROPERTY | FF_USES_NAMED_GROUP |
                           FF_USES_JAVASCRIPT_ONLY,
    .enum_kinds = SCALARS,
    .top_keys = FF_DOTTED_NAME,
    ANTHROPIC_UNIONS,
    .optionals = 24,
    .largest_min_items = 1,
    .marks_strict = true,
    .strict_tools = 20,
    .unenforced = &anthropic_unenforced,
    .tool_form = FORMFIT_TOOL_FORM_MESSAGES,
};

static const ff_target google = {
    .name = "google",
    .keywords = {BASICS, BOUNDS, LENGTHS, ITEM_COUNTS, TAKES(PATTERN), TAKES(FORMAT),
                 TAKES(MIN_PROPERTIES), TAKES(MAX_PROPERTIES), TAKES(NULLABLE), TAKES(DEFAULT),
                 TAKES(PROPERTY_ORDERING), TOLERATES(EXAMPLE)},
    .formats = "date-time enum int32 int64 float double",
    .enum_kinds = FF_STRINGS,
    .top_keys = FF_IDENTIFIER,
    .keys = FF_IDENTIFIER,
    .enum_strings = FF_NONEMPTY_NAME,
    .any_root = true,
    .wraps_root = true,
    .no_empty_objects = true,
    .genai = true,
    .bare_unions = true,
    .max_items_sum = 900,
    .tool_form = FORMFIT_TOOL_FORM_GEMINI,
    .no_titles_in_tools = true,
};

static const ff_target google_json = {
    .name = "google-json",
    .keywords = {BASICS, REFERENCES, REMARKS, BOUNDS, ITEM_COUNTS, TAKES(FORMAT),
                 TAKES(ADDITIONAL_PROPERTIES), TAKES(PREFIX_ITEMS), TAKES(PROPERTY_ORDERING),
                 TOLERATES(ONE_OF), TOLERATES(ANCHOR)},
    .unlisted = FF_IGNORES_UNLISTED,
    .formats = "date-time date time",
    .enum_kinds = FF_STRINGS | FF_NUMBERS,
    .free_kinds = FF_OBJECTS,
    .recursion = FF_OPTIONAL_RECURSION,
    .any_root = true,
    .wraps_root = true,
    .open_objects = true,
    .bare_references = true,
    .max_items_sum = 900,
    .tool_form = FORMFIT_TOOL_FORM_GEMINI,
    .no_titles_in_tools = true,
};

/* Its documentation lists nested references and `prefixItems` as broken. */
static const ff_target llamacpp = {
    .name = "llamacpp",
    .keywords = {BASICS, REMARKS, BOUNDS, EXCLUSIVE_BOUNDS, LENGTHS, ITEM_COUNTS, TAKES(PATTERN),
                 TAKES(FORMAT), TAKES(ADDITIONAL_PROPERTIES), TAKES(CONST), TOLERATES(DEFAULT),
                 TOLERATES(ONE_OF), TOLERATES(DEFS), TOLERATES(DEFINITIONS), DOUBTS(REF),
                 DOUBTS(ALL_OF)},
    .unlisted = FF_IGNORES_UNLISTED,
    .formats = "date-time date time uuid",
    .refused_in_patterns = ~0U,
    .enum_kinds = SCALARS | FF_CONTAINERS,
    .free_kinds = FF_ALL_KINDS,
    .any_root = true,
    .open_objects = true,
    .integer_bounds_only = true,
    .one_string_rule = true,
    .largest_count = 1000,
    .tool_form = FORMFIT_TOOL_FORM_CHAT,
};

/* What OpenAI's strict mode and the grammar converters of self-hosted servers all take. */
static const ff_target compatible = {
    .name = "compatible",
    .keywords = {BASICS, TAKES(ADDITIONAL_PROPERTIES), TOLERATES(SCHEMA)},
    .enum_kinds = FF_STRINGS,
    .top_keys = FF_UNQUOTED_NAME,
    .keys = FF_UNQUOTED_NAME,
    .enum_strings = FF_UNQUOTED_NAME,
    .all_required = true,
    OPENAI_LIMITS,
    .tool_form = FORMFIT_TOOL_FORM_CHAT,
};

static const ff_target portable = {
    .name = "portable",
    .keywords = {BASICS, TAKES(ADDITIONAL_PROPERTIES), TOLERATES(SCHEMA)},
    .enum_kinds = FF_STRINGS,
    .top_keys = FF_DOTTED_NAME,
    .keys = FF_UNQUOTED_NAME,
    .enum_strings = FF_UNQUOTED_NAME,
    .all_required = true,
    ANTHROPIC_UNIONS,
    OPENAI_LIMITS,
    .tool_form = FORMFIT_TOOL_FORM_CHAT,
};

static const ff_target *const targets[] = {
    [FORMFIT_TARGET_PORTABLE] = &portable,
    [FORMFIT_TARGET_OPENAI] = &openai,
    [FORMFIT_TARGET_OPENAI_BASIC] = &openai_basic,
    [FORMFIT_TARGET_ANTHROPIC] = &anthropic,
    [FORMFIT_TARGET_GOOGLE] = &google,
    [FORMFIT_TARGET_GOOGLE_JSON] = &google_json,
    [FORMFIT_TARGET_ALIBABA] = &alibaba,
    [FORMFIT_TARGET_LLAMACPP] = &llamacpp,
    [FORMFIT_TARGET_COMPATIBLE] = &compatible,
};

const ff_target *ff_target_of(formfit_target id) {
    return (size_t)id < FF_COUNT(targets) ? targets[id] : NULL;
}

const char *formfit_target_name(formfit_target id) {
    const ff_target *target = ff_target_of(id);
    return target ? target->name : NULL;
}

bool formfit_target_parse(const char *name, formfit_target *target) {
    for (size_t i = 0; i < FF_COUNT(targets); i++) {
        if (strcmp(name, targets[i]->name) == 0) {
            *target = (formfit_target)i;
            return true;
        }
    }
    return false;
}

formfit_schema_options ff_options_for_source(const formfit_schema_options *options,
                                             const ff_value *source) {
    formfit_schema_options chosen = options ? *options : (formfit_schema_options){0};
    const ff_value *type =
        ff_get(ff_get(source, "type") ? source : ff_item(ff_get(source, "anyOf"), 0), "type");
    /* Only genai spells types in capitals. */
    if (!chosen.dialect_chosen && ff_is(type, FF_STRINGS) && type->length > 0 &&
        ff_lower(type->text[0]) != type->text[0]) {
        chosen.dialect = FORMFIT_DIALECT_GENAI;
    }
    return chosen;
}

bool ff_takes_format(const ff_target *target, ff_text format) {
    ff_text rest = ff_text_of(target->formats ? target->formats : "");
    for (ff_text name; ff_split(&rest, ' ', &name);) {
        if (ff_text_equal(name, format)) {
            return true;
        }
    }
    return false;
}
