#include "adapt/tools/entries.h"

#define IN(form) (1U << FORMFIT_TOOL_FORM_##form)

static const char *const schema_keys[] = {
    "inputSchema",          "input_schema",           "parameters",
    "parametersJsonSchema", "parameters_json_schema", NULL};
static const char *const body_keys[] = {"function", "toolSpec", NULL};
static const char *const group_keys[] = {"functionDeclarations", "function_declarations", NULL};
static const char *const naming_keys[] = {"type", "name", "description", "title", "strict", NULL};

/* Each with the forms that take it. MCP's own are for clients, and no provider takes them. */
static const struct {
    const char *name;
    unsigned forms;
} settings[] = {
    {"cache_control", IN(MESSAGES)},
    {"eager_input_streaming", IN(MESSAGES)},
    {"input_examples", IN(MESSAGES)},
    {"allowed_callers", IN(MESSAGES) | IN(RESPONSES)},
    {"defer_loading", IN(MESSAGES) | IN(RESPONSES)},
    {"output_schema", IN(RESPONSES)},
    {"behavior", IN(GEMINI)},
    {"response", IN(GEMINI)},
    {"responseJsonSchema", IN(GEMINI)},
    {"response_json_schema", IN(GEMINI)},
    {"annotations", 0},
    {"execution", 0},
    {"icons", 0},
    {"outputSchema", 0},
    {"meta", 0},
    {"_meta", 0},
};

static bool is_one_of(const ff_value *key, const char *const *names) {
    while (*names && !ff_string_is(key, *names)) {
        names++;
    }
    return *names != NULL;
}

/* An SDK writes null for each field that is not set. */
static const ff_value *first_of(const ff_value *object, const char *const *names) {
    for (; *names; names++) {
        const ff_value *value = ff_get(object, *names);
        if (value && !ff_is(value, FF_NULLS)) {
            return value;
        }
    }
    return NULL;
}

ff_member_role ff_role_of_member(const ff_value *key, formfit_tool_form form) {
    if (ff_is(key + 1, FF_NULLS) || is_one_of(key, naming_keys) || is_one_of(key, schema_keys) ||
        is_one_of(key, body_keys)) {
        return FF_MEMBER_REWRITTEN;
    }
    for (size_t i = 0; i < FF_COUNT(settings); i++) {
        if (ff_string_is(key, settings[i].name)) {
            return settings[i].forms >> form & 1 ? FF_MEMBER_KEPT : FF_MEMBER_NOT_TAKEN;
        }
    }
    return FF_MEMBER_UNKNOWN;
}

const ff_value *ff_find_tool_array(const ff_value *root) {
    static const char *const holders[] = {"result",
                                          "tools",
                                          "toolConfig",
                                          "functions",
                                          "functionDeclarations",
                                          "function_declarations",
                                          NULL};
    while (ff_is(root, FF_OBJECTS)) {
        root = first_of(root, holders);
    }
    return ff_is(root, FF_ARRAYS) ? root : NULL;
}

static formfit_status add_entry(ff_tool_listing *l, ff_tool_entry entry) {
    /* Even a tool with no schema takes about as much memory as this many subschemas. */
    const size_t subschemas_for_each = 64;
    if (l->entry_count > l->context->limits.subschemas / subschemas_for_each) {
        return ff_fail_for(l->context, FORMFIT_UNDECIDED,
                           FF_CAUSE("too_many_tools", "limits.subschemas"),
                           "the list has more than %zu tools; raise the limit on subschemas, of "
                           "which each counts as %zu",
                           l->entry_count, subschemas_for_each);
    }
    if (!FF_RESERVE(&l->context->allocator, l->entries, l->entry_capacity, l->entry_count + 1)) {
        return FORMFIT_NO_MEMORY;
    }
    l->entries[l->entry_count++] = entry;
    return FORMFIT_VALID;
}

/* Gemini's form is a list of function declarations, so it has no place for any other tool. */
static formfit_status add_providers_own(ff_tool_listing *l, const ff_value *whole,
                                        const ff_value *label, bool has_place) {
    if (l->target && (!has_place || l->options.tool_form == FORMFIT_TOOL_FORM_GEMINI)) {
        return ff_fail_for(
            l->context, FORMFIT_BAD_SCHEMA, FF_CAUSE("not_a_function", NULL),
            "tool number %zu (\"%.*s\") is no function, and has no place in this list; take it "
            "out, and add it to the request yourself",
            l->entry_count + 1,
            FF_SHOW(ff_utf8_prefix(ff_value_text(label), l->context->limits.quoted_chars)));
    }
    return add_entry(l, (ff_tool_entry){.whole = whole, .body = whole, .is_providers_own = true});
}

/* The key of a member that may be the parameters under a name that is not known here, or NULL. */
static const ff_value *unknown_structure(const ff_value *body) {
    FF_EACH_MEMBER(key, body) {
        bool is_structure =
            ff_is(key + 1, FF_CONTAINERS) ||
            (ff_is(key + 1, FF_STRINGS) && ff_text_starts(ff_value_text(key + 1), "{"));
        if (is_structure &&
            ff_role_of_member(key, FORMFIT_TOOL_FORM_DEFAULT) == FF_MEMBER_UNKNOWN) {
            return key;
        }
    }
    return NULL;
}

static formfit_status read_tool(ff_tool_listing *l, const ff_value *whole) {
    const ff_value *inner = first_of(whole, body_keys);
    const ff_value *body = ff_is(inner, FF_OBJECTS) ? inner : whole;
    const ff_value *schema = first_of(body, schema_keys);
    const ff_value *type = ff_get(whole, "type");
    /* Converse puts the schema one level down. */
    if (ff_get(schema, "json") && ff_count(schema) == 1) {
        schema = ff_get(schema, "json");
    }
    bool has_name = ff_is(ff_get(body, "name"), FF_STRINGS);
    if (!(schema && has_name) && ff_is(type, FF_STRINGS) && !ff_string_is(type, "function") &&
        !ff_string_is(type, "object")) {
        return add_providers_own(l, whole, type, true);
    }
    if (ff_get(whole, "cachePoint") || ff_get(whole, "systemTool")) {
        return add_providers_own(l, whole, whole + 1,
                                 l->options.tool_form == FORMFIT_TOOL_FORM_CONVERSE);
    }
    if (!has_name) {
        return ff_fail_for(l->context, FORMFIT_BAD_SCHEMA, FF_CAUSE("not_a_tool", NULL),
                           "tool number %zu has no \"name\" that is a string", l->entry_count + 1);
    }
    const ff_value *unknown = schema ? NULL : unknown_structure(body);
    if (!schema && !unknown) {
        unknown = unknown_structure(whole);
    }
    if (unknown) {
        return ff_fail_for(
            l->context, FORMFIT_BAD_SCHEMA, FF_CAUSE("not_a_tool", NULL),
            "tool number %zu has \"%.*s\", which is not understood, and no schema; give its "
            "arguments' JSON Schema as \"inputSchema\"",
            l->entry_count + 1,
            FF_SHOW(ff_utf8_prefix(ff_value_text(unknown), l->context->limits.quoted_chars)));
    }
    return add_entry(l, (ff_tool_entry){.whole = whole, .body = body, .schema = schema});
}

static formfit_status read_declarations(ff_tool_listing *l, const ff_value *array) {
    formfit_status status = FORMFIT_VALID;
    FF_EACH_ITEM(declaration, array) {
        status = status == FORMFIT_VALID ? read_tool(l, declaration) : status;
    }
    return status;
}

/* Gemini's `Tool`: function declarations, beside such members as `googleSearch`. */
static formfit_status read_group(ff_tool_listing *l, const ff_value *group) {
    formfit_status status = FORMFIT_VALID;
    FF_EACH_MEMBER(key, group) {
        if (status == FORMFIT_VALID && !ff_is(key + 1, FF_NULLS)) {
            status = is_one_of(key, group_keys) && ff_is(key + 1, FF_ARRAYS)
                         ? read_declarations(l, key + 1)
                         : add_providers_own(l, key + 1, key, false);
        }
    }
    return status;
}

static bool is_group(const ff_value *item) {
    static const char *const built_in[] = {
        "googleSearch", "google_search", "codeExecution", "code_execution",
        "urlContext",   "url_context",   "googleMaps",    "google_maps",
        "fileSearch",   "file_search",   "computerUse",   "computer_use",
        NULL,
    };
    return first_of(item, group_keys) || first_of(item, built_in);
}

formfit_status ff_read_tool_entries(ff_tool_listing *l, const ff_value *array) {
    formfit_status status = FORMFIT_VALID;
    FF_EACH_ITEM(item, array) {
        if (status == FORMFIT_VALID) {
            status = is_group(item) ? read_group(l, item) : read_tool(l, item);
        }
    }
    return status;
}
