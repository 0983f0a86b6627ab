#include "adapt/lint/lint.h"

#include "base/uri.h"
#include "json/pointer.h"

enum {
    MOST_NESTING = 600, /* Past it, a reference is left for the walk over the definitions. */
    COUNT_CEILING = 1 << 30
};

/* Of one subschema, with a reference counted at each use. */
typedef struct tally {
    uint32_t height;
    uint32_t own_height; /* Without what it refers to */
    uint32_t optionals;
    uint32_t unions;
    uint32_t exits; /* How many optional places lie above it. A cycle needs one more within it. */
    bool is_open;
} tally;

typedef struct walker {
    ff_linter linter;
    const ff_value *root; /* The document's own, unless a pointer names another */
    ff_map seen;
    ff_map indexes;
    ff_buffer pointer;
    ff_buffer token;
    uint32_t nesting;
    uint32_t exits;
    uint32_t tallest; /* By own height */
    bool cyclic;
} walker;

FF_PRINTF(4, 0)
static void report(ff_linter *l, bool is_error, const ff_value *culprit, const char *format,
                   va_list arguments) {
    formfit_context *context = l->context;
    ff_buffer *text = &context->buffer;
    l->refused |= is_error;
    if (is_error ? !ff_wants_error(context) : !ff_wants_note(context)) {
        return;
    }
    ff_buffer_clear(text);
    ff_put_pointer_to(text, l->document->root, culprit);
    size_t length = text->length;
    ff_put_format(text, "%s ", l->target->name);
    ff_put_format_list(text, format, arguments);
    ff_text both = ff_buffer_text(text);
    if (!both.data) {
        ff_no_memory(context);
        return;
    }
    ff_text location = {both.data, length};
    ff_text message = ff_text_from(both, length);
    size_t offset = ff_offset_of(l->document, culprit);
    if (is_error) {
        ff_add_error(
            context,
            (formfit_error){.keyword_location = location, .message = message, .offset = offset});
    } else {
        ff_add_note(context, (formfit_note){.kind = "target",
                                            .keyword_location = location,
                                            .message = message,
                                            .offset = offset});
    }
}

void ff_refuse(ff_linter *l, const ff_value *culprit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(l, true, culprit, format, arguments);
    va_end(arguments);
}

void ff_caution(ff_linter *l, const ff_value *culprit, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(l, false, culprit, format, arguments);
    va_end(arguments);
}

static tally visit(walker *w, const ff_value *schema);

static void add_tally(tally *total, tally part) {
    total->height = FF_MAX(total->height, part.height);
    total->own_height = FF_MAX(total->own_height, part.own_height);
    total->optionals = FF_MIN(total->optionals + part.optionals, COUNT_CEILING);
    total->unions = FF_MIN(total->unions + part.unions, COUNT_CEILING);
}

static tally visit_part(walker *w, const ff_value *schema, bool is_exit) {
    w->exits += is_exit;
    tally part = visit(w, schema);
    w->exits -= is_exit;
    return part;
}

/* What a URI's fragment names, if it is a JSON Pointer; or NULL. */
static const ff_value *find_place(walker *w, ff_text fragment) {
    ff_linter *l = &w->linter;
    ff_buffer_clear(&w->pointer);
    ff_uri_decode(&w->pointer, fragment);
    ff_text pointer = ff_buffer_text(&w->pointer);
    const ff_value *place = pointer.data && (pointer.length == 0 || pointer.data[0] == '/')
                                ? ff_pointer_get(&w->indexes, l->document->root, pointer, &w->token)
                                : NULL;
    l->context->out_of_memory |= w->pointer.failed || w->token.failed;
    return place;
}

static tally follow(walker *w, const ff_value *key) {
    ff_linter *l = &w->linter;
    ff_text reference = ff_value_text(key + 1);
    if (!ff_is(key + 1, FF_STRINGS) || !ff_text_starts(reference, "#") ||
        w->nesting > MOST_NESTING) {
        return (tally){0};
    }
    const ff_value *target = find_place(w, ff_text_from(reference, 1));
    const tally *known = target ? ff_map_get_address(&w->seen, target) : NULL;
    if (!known || !known->is_open) {
        tally found = target ? visit(w, target) : (tally){0};
        found.own_height = 0;
        return found;
    }
    w->cyclic = true;
    if (l->target->recursion == FF_NO_RECURSION && ff_takes(l->target, FF_KEYWORD_REF)) {
        ff_refuse(l, key, "refuses recursion");
    } else if (l->target->recursion == FF_OPTIONAL_RECURSION && known->exits == w->exits) {
        ff_refuse(l, key, "needs a cycle to pass through a property that is not required");
    }
    return (tally){0};
}

static void remember_name(walker *w, ff_map *names, const ff_value *name) {
    w->linter.context->out_of_memory |= !ff_map_set(names, ff_value_text(name), name);
}

static tally visit_properties(walker *w, const ff_value *schema, const ff_value *properties) {
    ff_linter *l = &w->linter;
    const ff_value *list = ff_get(schema, "required");
    ff_map required = {.arena = &l->context->arena};
    ff_map declared = {.arena = &l->context->arena};
    tally total = {0};
    if (ff_is(list, FF_ARRAYS)) {
        FF_EACH_ITEM(name, list) {
            remember_name(w, &required, name);
        }
    }
    FF_EACH_MEMBER(key, properties) {
        bool is_optional = !ff_map_get(&required, ff_value_text(key));
        if (is_optional && l->target->all_required) {
            ff_refuse(l, key, "needs every property to be listed in required");
        }
        remember_name(w, &declared, key);
        total.optionals += is_optional;
        add_tally(&total, visit_part(w, key + 1, is_optional));
    }
    if (ff_is(list, FF_ARRAYS) && (l->target->all_required || l->target->genai)) {
        FF_EACH_ITEM(name, list) {
            if (!ff_map_get(&declared, ff_value_text(name))) {
                ff_refuse(l, name, "needs each required name to be among the properties");
            }
        }
    }
    return total;
}

static tally visit_keyword(walker *w, const ff_value *schema, const ff_value *key) {
    ff_keyword keyword = w->linter.target->genai ? ff_genai_field_of(key) : ff_keyword_of(key);
    const ff_value *value = key + 1;
    tally total = {0};
    if (keyword == FF_KEYWORD_REF) {
        return follow(w, key);
    }
    if (keyword == FF_KEYWORD_PROPERTIES && ff_is(value, FF_OBJECTS)) {
        return visit_properties(w, schema, value);
    }
    bool is_union = keyword == FF_KEYWORD_ANY_OF || keyword == FF_KEYWORD_ONE_OF;
    total.unions = is_union || (keyword == FF_KEYWORD_TYPE && ff_is(value, FF_ARRAYS));
    if (ff_keywords[keyword].holds != FF_HOLDS_SCHEMAS) {
        return total;
    }
    if (ff_is(value, FF_ARRAYS)) {
        bool is_exit = is_union && ff_item(value, 1);
        FF_EACH_ITEM(item, value) {
            add_tally(&total, visit_part(w, item, is_exit));
        }
    } else if (ff_is(value, FF_OBJECTS) || keyword == FF_KEYWORD_ITEMS) {
        total = visit_part(w, value, keyword != FF_KEYWORD_ITEMS || !ff_get(schema, "minItems"));
    }
    return total;
}

static void visit_definitions(walker *w, const ff_value *definitions) {
    if (ff_is(definitions, FF_OBJECTS)) {
        FF_EACH_MEMBER(key, definitions) {
            w->linter.characters += ff_utf8_count(ff_value_text(key));
            visit(w, key + 1);
        }
    }
}

static tally visit(walker *w, const ff_value *schema) {
    formfit_context *context = w->linter.context;
    tally *known = ff_map_get_address(&w->seen, schema);
    if (known) {
        return known->is_open ? (tally){0} : *known;
    }
    known = FF_NEW(&context->arena, tally);
    void **place = known ? ff_map_slot_address(&w->seen, schema) : NULL;
    if (!place) {
        ff_no_memory(context);
        return (tally){0};
    }
    *place = known;
    *known = (tally){.exits = w->exits, .is_open = true};
    ff_lint_subschema(&w->linter, schema, schema == w->root);
    w->nesting++;
    if (ff_is(schema, FF_OBJECTS)) {
        FF_EACH_MEMBER(key, schema) {
            add_tally(known, visit_keyword(w, schema, key));
        }
    }
    bool is_level = ff_names_type(schema, "object") || ff_names_type(schema, "array");
    known->height += is_level;
    known->own_height += is_level;
    w->tallest = FF_MAX(w->tallest, known->own_height);
    known->is_open = false;
    visit_definitions(w, ff_get(schema, "$defs"));
    visit_definitions(w, ff_get(schema, "definitions"));
    w->nesting--;
    return *known;
}

static void limit(walker *w, size_t count, uint32_t most, const char *what) {
    if (most > 0 && count > most) {
        ff_refuse(&w->linter, w->root, "allows %u %s, and the schema has %zu", most, what, count);
    }
}

static bool lint(formfit_context *context, const ff_target *target, const ff_document *document,
                 const char *pointer) {
    walker w = {
        .linter = {.context = context, .target = target, .document = document},
        .seen = {.arena = &context->arena},
        .indexes = {.arena = &context->arena},
        .pointer = {.allocator = &context->allocator},
        .token = {.allocator = &context->allocator},
    };
    ff_linter *l = &w.linter;
    w.root = pointer ? find_place(&w, ff_text_of(pointer + (pointer[0] == '#'))) : document->root;
    if (!w.root) {
        ff_refuse(l, document->root,
                  "can be checked for only where a JSON Pointer names the schema");
    }
    tally total = w.root ? visit(&w, w.root) : (tally){0};
    limit(&w, w.cyclic ? w.tallest : total.height, target->depth, "levels of nesting");
    limit(&w, l->properties, target->properties, "properties");
    limit(&w, l->enum_members, target->enum_members, "enum members");
    limit(&w, l->characters, target->characters, "characters in names and enum members");
    limit(&w, total.optionals, target->optionals, "optional properties in a request");
    limit(&w, total.unions, target->unions, "unions in a request");
    ff_buffer_free(&w.pointer);
    ff_buffer_free(&w.token);
    return !l->refused;
}

formfit_status formfit_check_for(formfit_context *context, const char *text, size_t length,
                                 const formfit_schema_options *options, formfit_target id) {
    const ff_target *target = ff_target_of(id);
    if (!target) {
        ff_begin(context);
        return ff_finish(context, ff_fail(context, FORMFIT_UNREADABLE, "there is no such target"));
    }
    ff_document document = {.allocator = &context->allocator};
    ff_syntax syntax = length <= context->limits.schema_bytes
                           ? ff_read(&document, (ff_text){text, length}, &context->limits)
                           : FF_SYNTAX_TOO_LARGE;
    formfit_schema_options chosen = ff_options_for_source(
        options, syntax == FF_SYNTAX_OK && target->genai ? document.root : NULL);
    formfit_status status = formfit_check(context, text, length, &chosen);
    if (syntax == FF_SYNTAX_NO_MEMORY) {
        status = FORMFIT_NO_MEMORY;
    } else if (syntax == FF_SYNTAX_OK && status == FORMFIT_VALID) {
        if (!target->genai && chosen.dialect == FORMFIT_DIALECT_GENAI) {
            status = ff_fail(context, FORMFIT_BAD_SCHEMA,
                             "%s takes JSON Schema, not a genai.Schema", target->name);
        } else if (!lint(context, target, &document, chosen.pointer)) {
            status = FORMFIT_BAD_SCHEMA;
        }
    }
    ff_document_free(&document);
    return ff_finish(context, status);
}
