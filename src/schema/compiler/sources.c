/* Reads the texts that make up a schema: its own, and those that its references name. */
#include "base/uri.h"
#include "schema/compiler/compiler.h"
#include "schema/meta_schemas.h"
#include "json/equality.h"
#include "json/syntax_error.h"

enum {
    STEPS_PER_BYTE = 16,
    FEW_MEMBERS = 64
};

static bool is_prose(const ff_value *key, const ff_value *other) {
    ff_keyword keyword = ff_keyword_of(key);
    return ff_is(key + 1, FF_STRINGS) && ff_is(other + 1, FF_STRINGS) &&
           (keyword == FF_KEYWORD_TITLE || keyword == FF_KEYWORD_DESCRIPTION ||
            keyword == FF_KEYWORD_COMMENT);
}

/* Whether the schema means the same whichever of two members with one name is kept. Inside `enum`
 * or `const` even a title is data. A large object is refused without a search. */
static bool repeats_are_harmless(ff_compiler *c, const ff_value *object, bool is_data) {
    const ff_value *later;
    ff_sameness found = ff_find_repeated_key(object, &c->context->allocator, &later);
    if (found != FF_SAME) {
        ff_halt_if_out_of_memory(c, found == FF_SAMENESS_NO_MEMORY);
        return found == FF_DIFFERENT;
    }
    if (is_data || ff_count(object) > FEW_MEMBERS) {
        return false;
    }
    FF_EACH_MEMBER(key, object) {
        for (const ff_value *other = object + 1; other < key; other = ff_after(other + 1)) {
            if (other->tag == key->tag && ff_text_equal(ff_value_text(key), ff_value_text(other)) &&
                !is_prose(key, other) &&
                !(ff_spend_compiling(c, key[1].length / 4) && ff_are_same(c, key + 1, other + 1))) {
                return false;
            }
        }
    }
    return true;
}

/* The first object in which a repeated key could change a verdict, or NULL. */
static const ff_value *harmful_repeat(ff_compiler *c, const ff_value *value, bool is_data) {
    const ff_value *found = NULL;
    if (ff_is(value, FF_ARRAYS)) {
        FF_EACH_ITEM(item, value) {
            found = found ? found : harmful_repeat(c, item, is_data);
        }
    } else if (ff_is(value, FF_OBJECTS)) {
        found = repeats_are_harmless(c, value, is_data) ? NULL : value;
        FF_EACH_MEMBER(key, value) {
            bool holds_data = is_data || ff_string_is(key, "enum") || ff_string_is(key, "const");
            found = found ? found : harmful_repeat(c, key + 1, holds_data);
        }
    }
    return found;
}

static bool tolerates_repeats(ff_compiler *c) {
    ff_document *document = &c->document;
    const ff_value *object = harmful_repeat(c, document->root, false);
    const ff_value *later;
    if (object && ff_find_repeated_key(object, document->allocator, &later) == FF_SAME) {
        document->offset = ff_offset_of(document, later);
    }
    return !object;
}

/* Says which text the latest error is about, since its place means nothing in the schema's own. */
static void blame(ff_compiler *c, ff_text uri) {
    formfit_context *context = c->context;
    if (context->result.error_count > 0 && !context->result.more_errors) {
        formfit_error error = context->errors[--context->result.error_count];
        if (error.line) {
            ff_fail(context, FORMFIT_BAD_SCHEMA, "%.*s, line %zu, column %zu: %s", FF_SHOW(uri),
                    error.line, error.column, error.message.data);
        } else {
            ff_fail(context, FORMFIT_BAD_SCHEMA, "%.*s: %s", FF_SHOW(uri), error.message.data);
        }
    }
}

/* `uri` is absent for the schema's own text. A text that is not `needed` may fail in silence. */
static bool read_text(ff_compiler *c, ff_text text, ff_text uri, bool needed) {
    formfit_context *context = c->context;
    if (text.length > context->limits.schema_bytes - c->schema->source_bytes) {
        ff_halt(
            c,
            ff_fail_for(
                context, FORMFIT_UNDECIDED, FF_CAUSE("schema_too_large", "limits.schema_bytes"),
                "the schema, with all that it refers to, is larger than %zu bytes; raise the limit",
                context->limits.schema_bytes));
        return false;
    }
    c->schema->source_bytes += text.length;
    c->steps += (int64_t)(text.length * STEPS_PER_BYTE);
    formfit_limits limits = context->limits;
    limits.document_bytes = limits.schema_bytes;
    ff_syntax syntax = ff_read(&c->document, text, &limits);
    if (syntax == FF_SYNTAX_OK || (syntax == FF_SYNTAX_REPEATED_KEY && tolerates_repeats(c))) {
        return true;
    }
    bool may_pass = uri.data && (!needed || c->is_in_unused || c->mode == FF_COMPILE_SALVAGE);
    if (c->halted || (may_pass && syntax != FF_SYNTAX_NO_MEMORY)) {
        return false;
    }
    formfit_status status = ff_report_syntax(context, &c->document, text);
    if (uri.data && status != FORMFIT_NO_MEMORY) {
        blame(c, uri);
    }
    ff_halt(c, status == FORMFIT_MALFORMED ? FORMFIT_BAD_SCHEMA : status);
    return false;
}

/* Keeps what has just been read. */
static ff_site *add_source(ff_compiler *c, ff_text uri, ff_text base, formfit_dialect dialect) {
    const ff_document *document = &c->document;
    size_t entries = (size_t)(ff_after(document->root) - document->root);
    const ff_value *root = ff_needed(c, (void *)ff_document_keep(document, &c->schema->cold_arena));
    ff_schema_file *source = ff_needed(c, FF_NEW(&c->scratch, ff_schema_file));
    uint32_t *node_at = ff_needed(c, FF_NEW_ARRAY(&c->scratch, uint32_t, entries));
    if (!root || !source || !node_at) {
        return NULL;
    }
    *source =
        (ff_schema_file){root, root->text - (document->root->text - document->text), uri, node_at};
    return ff_index_source(c, source, base, dialect);
}

/* As references will spell it, in the schema's arena. */
static ff_text normal_uri(ff_compiler *c, const char *uri) {
    ff_text fragment;
    ff_uri_resolve(&c->uri, FF_TEXT(""), ff_uri_split(ff_text_of(uri), &fragment));
    ff_text normal = ff_arena_copy(&c->schema->cold_arena, ff_buffer_text(&c->uri));
    return ff_needed(c, (void *)normal.data) ? normal : FF_TEXT("");
}

ff_site *ff_open_root(ff_compiler *c, ff_text text) {
    if (!read_text(c, text, FF_NO_TEXT, true)) {
        return NULL;
    }
    ff_text base = c->options->base_uri ? normal_uri(c, c->options->base_uri) : FF_TEXT("");
    return add_source(c, FF_NO_TEXT, base, c->options->dialect);
}

static ff_site *load(ff_compiler *c, const ff_site *from, ff_text uri, ff_text text, bool needed) {
    return read_text(c, text, uri, needed) ? add_source(c, uri, uri, from->resource.dialect) : NULL;
}

static void index_registered(ff_compiler *c) {
    if (c->registered.count > 0) {
        return;
    }
    for (size_t i = 0; i < c->options->resource_count && !c->halted; i++) {
        const formfit_resource *resource = &c->options->resources[i];
        void **slot = ff_needed(c, ff_map_slot(&c->registered, normal_uri(c, resource->uri)));
        if (slot) {
            *slot = (void *)resource;
        }
    }
}

/* A registered text may hold the resource under an `$id`, whatever it was registered as. */
static void load_all_registered(ff_compiler *c, const ff_site *from) {
    c->has_loaded_all = true;
    for (size_t i = 0; i < c->options->resource_count && !c->halted; i++) {
        ff_text uri = normal_uri(c, c->options->resources[i].uri);
        if (!ff_map_get(&c->sites, uri)) {
            load(c, from, uri, c->options->resources[i].json, false);
        }
    }
}

static ff_text ask_loader(ff_compiler *c, ff_text uri) {
    ff_text text = FF_NO_TEXT;
    bool may_ask = c->options->load && !memchr(uri.data, '\0', uri.length);
    if (may_ask && c->options->load(c->options->load_user, uri.data, &text)) {
        return text.data ? text : FF_TEXT("");
    }
    void **refusal = ff_needed(c, ff_map_slot(&c->refusals, uri));
    if (refusal) {
        *refusal =
            ff_needed(c, (void *)ff_arena_copy(&c->scratch, text.data ? text : FF_TEXT("")).data);
    }
    return FF_NO_TEXT;
}

ff_site *ff_find_site(ff_compiler *c, const ff_site *from, ff_text uri) {
    ff_site *site = ff_map_get(&c->sites, uri);
    if (site || ff_map_get(&c->refusals, uri)) {
        return site;
    }
    uri = ff_arena_copy(&c->schema->cold_arena, uri);
    index_registered(c);
    if (!ff_needed(c, (void *)uri.data) || c->halted) {
        return NULL;
    }
    const formfit_resource *registered = ff_map_get(&c->registered, uri);
    ff_text text = registered ? registered->json : ff_meta_schema(uri);
    text = registered || text.data ? text : ask_loader(c, uri);
    if (registered || text.data) {
        site = load(c, from, uri, text, true);
        void **refusal = site ? NULL : ff_needed(c, ff_map_slot(&c->refusals, uri));
        if (refusal) {
            *refusal = "it is not JSON";
        }
        return site;
    }
    if (!c->has_loaded_all) {
        load_all_registered(c, from);
    }
    return ff_map_get(&c->sites, uri);
}
