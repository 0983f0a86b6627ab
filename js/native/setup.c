/* Options, from the JSON that TypeScript makes of them. */
#include <stdlib.h>

#include "glue.h"

static const formfit_remedy remedies[] = {
    {"limits.depth", "limits: { depth }"},
    {"limits.document_bytes", "limits: { documentBytes }"},
    {"limits.schema_bytes", "limits: { schemaBytes }"},
    {"limits.subschemas", "limits: { subschemas }"},
    {"limits.pattern_bytes", "limits: { patternBytes }"},
    {"limits.reply_bytes", "limits: { replyBytes }"},
    {"limits.work", "limits: { work }"},
    {"limits.seconds", "limits: { seconds }"},
    {"dialect", "dialect: \"{}\""},
    {"resources", "register it with resources: { \"{}\": ... }"},
    {"same_shape", "sameShape: false"},
    {"mendable", "schema.extract"},
    {0},
};

static const struct {
    const char *name;
    size_t offset;
} counted_limits[] = {
    {"depth", offsetof(formfit_limits, depth)},
    {"documentBytes", offsetof(formfit_limits, document_bytes)},
    {"schemaBytes", offsetof(formfit_limits, schema_bytes)},
    {"subschemas", offsetof(formfit_limits, subschemas)},
    {"patternBytes", offsetof(formfit_limits, pattern_bytes)},
    {"replyBytes", offsetof(formfit_limits, reply_bytes)},
    {"errors", offsetof(formfit_limits, errors)},
    {"repairs", offsetof(formfit_limits, repairs)},
    {"quotedChars", offsetof(formfit_limits, quoted_chars)},
    {"work", offsetof(formfit_limits, work)},
};

static bool refuse(formfit_context *context, const char *what, const char *name) {
    ff_buffer_clear(&ffjs_scratch);
    ff_put_format(&ffjs_scratch, "%s: %s", what, name ? name : "");
    formfit_error error = {.message = ff_buffer_text(&ffjs_scratch),
                           .offset = FORMFIT_NO_OFFSET,
                           .code = "bad_option"};
    formfit_fail(context, FORMFIT_UNREADABLE, &error);
    return false;
}

bool ffjs_read_target(formfit_context *context, const char *name, formfit_target *target) {
    return formfit_target_parse(name, target) || refuse(context, "there is no such target", name);
}

bool ffjs_read_form(formfit_context *context, const char *name, formfit_tool_form *form) {
    const char *known;
    for (int i = 0; (known = formfit_tool_form_name((formfit_tool_form)i)); i++) {
        if (strcmp(known, name) == 0) {
            *form = (formfit_tool_form)i;
            return true;
        }
    }
    return !*name || refuse(context, "there is no such form", name);
}

static bool read_limit(formfit_limits *limits, ff_text name, const formfit_json *value) {
    if (ff_text_is(name, "seconds")) {
        return formfit_json_double(value, &limits->seconds) && limits->seconds > 0;
    }
    uint64_t count;
    for (size_t i = 0; i < FF_COUNT(counted_limits); i++) {
        if (ff_text_is(name, counted_limits[i].name) && formfit_json_uint64(value, &count)) {
            size_t limit = (size_t)FF_MIN(count, SIZE_MAX);
            memcpy((char *)limits + counted_limits[i].offset, &limit, sizeof limit);
            return count > 0;
        }
    }
    return false;
}

/* `resources` maps each URI to JSON text. */
static void read_resources(formfit_schema_options *options, const formfit_json *resources) {
    formfit_resource *list = ffjs_needed(calloc(formfit_json_count(resources) + 1, sizeof *list));
    ff_text uri;
    for (const formfit_json *text = NULL; (text = formfit_json_next(resources, text, &uri));) {
        list[options->resource_count++] = (formfit_resource){uri.data, formfit_json_string(text)};
    }
    options->resources = list;
}

static bool read_option(formfit_options *own, formfit_schema_options *schema, ff_text name,
                        const formfit_json *value) {
    ff_text word = formfit_json_string(value);
    if (ff_text_is(name, "dialect")) {
        schema->dialect_chosen = true;
        return word.data && formfit_dialect_parse(word.data, &schema->dialect);
    }
    if (ff_text_is(name, "formats")) {
        bool asserts = ff_text_is(word, "assert");
        schema->formats = asserts ? FORMFIT_FORMATS_ASSERT : FORMFIT_FORMATS_ANNOTATE;
        return asserts || ff_text_is(word, "annotate");
    }
    if (ff_text_is(name, "role")) {
        bool is_input = ff_text_is(word, "input");
        own->role = is_input ? FORMFIT_ROLE_INPUT : FORMFIT_ROLE_OUTPUT;
        return is_input || ff_text_is(word, "output");
    }
    if (ff_text_is(name, "baseUri")) {
        schema->base_uri = word.data;
        return word.data != NULL;
    }
    if (ff_text_is(name, "resources")) {
        read_resources(schema, value);
        return true;
    }
    bool ok = ff_text_is(name, "limits");
    for (const formfit_json *limit = NULL;
         ok && (limit = formfit_json_next(value, limit, &name));) {
        ok = read_limit(&own->limits, name, limit);
    }
    return ok;
}

/* The setup with the default options, in which the others are read. */
ffjs_setup *FFJS_EXPORT(usual_setup)(void) {
    static ffjs_setup usual;
    if (!usual.context) {
        usual.context = ffjs_needed(formfit_context_new(&(formfit_options){.remedies = remedies}));
    }
    return &usual;
}

/* NULL, with the error in the usual setup, if an option is wrong. It lasts as long as the module,
 * and so does the document that it points into. */
ffjs_setup *FFJS_EXPORT(new_setup)(const char *json, size_t length) {
    formfit_context *context = usual_setup()->context;
    formfit_document *document;
    if (formfit_document_parse(context, &document, json, length) != FORMFIT_VALID) {
        return NULL;
    }
    const formfit_json *given = formfit_document_json(document);
    formfit_options options = {.remedies = remedies};
    ffjs_setup *setup = ffjs_needed(calloc(1, sizeof *setup));
    ff_text name;
    for (const formfit_json *value = NULL; (value = formfit_json_next(given, value, &name));) {
        if (!read_option(&options, &setup->options, name, value)) {
            refuse(context, "this option is unknown, or has a wrong value", name.data);
            free(setup);
            return NULL;
        }
    }
    setup->context = ffjs_needed(formfit_context_new(&options));
    return setup;
}
