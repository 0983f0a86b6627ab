/* Resolves `$ref`, `$dynamicRef` and `$recursiveRef`. */
#include "base/nearest.h"
#include "base/uri.h"
#include "schema/compiler/compiler.h"
#include "json/pointer.h"

/* One reference on its way to a subschema. */
typedef struct search {
    ff_site *from;
    const ff_value *reference;
    const ff_value *at; /* Where its faults are reported */
    ff_text uri;        /* As written, without the fragment */
    ff_text fragment;
    ff_site *site;
    const ff_anchor *anchor;
} search;

/* Looks for the name under the other of `$defs` and `definitions`, or else for a like name. */
static void suggest(ff_compiler *c, ff_buffer *out, const search *s, const ff_value *container,
                    ff_text token, ff_text after) {
    ff_nearest nearest = {.wanted = token};
    const char *other = ff_text_is(token, "$defs")         ? "definitions"
                        : ff_text_is(token, "definitions") ? "$defs"
                                                           : NULL;
    if (other && ff_get(container, other)) {
        nearest.best = ff_text_of(other);
    } else if (ff_is(container, FF_OBJECTS) && c->mode != FF_COMPILE_SALVAGE &&
               c->context->result.note_count < c->context->limits.errors) {
        FF_EACH_MEMBER(key, container) {
            ff_nearest_offer(&nearest, ff_value_text(key));
        }
    }
    if (nearest.best.data) {
        size_t before = (size_t)(after.data - s->fragment.data);
        do {
            before--;
        } while (s->fragment.data[before] != '/');
        ff_put_format(out, "; did you mean %.*s#%.*s", FF_SHOW(s->uri), (int)before,
                      s->fragment.data);
        ff_put_pointer_name(out, nearest.best);
        ff_put_format(out, "%.*s?", FF_SHOW(after));
    }
}

static ff_text shown(const ff_compiler *c, ff_text text) {
    return ff_utf8_prefix(text, 4 * c->context->limits.quoted_chars);
}

FF_COLD static void report_missing(ff_compiler *c, const search *s, const ff_value *container,
                                   ff_text token, ff_text after) {
    ff_buffer hint = {.allocator = &c->context->allocator};
    ff_text written = ff_value_text(s->reference);
    if (container && shown(c, written).length == written.length) {
        suggest(c, &hint, s, container, token, after);
    }
    ff_text text = ff_buffer_text(&hint);
    if (ff_needed(c, (void *)text.data)) {
        ff_schema_fault(c, s->from, s->at, "%.*s does not exist%s", FF_SHOW(shown(c, written)),
                        text.data);
    }
    ff_buffer_free(&hint);
}

static const ff_value *follow_pointer(ff_compiler *c, search *s) {
    const ff_value *value = s->site->resource.root;
    for (ff_text rest = s->fragment; rest.length > 0;) {
        if (!ff_pointer_next(&rest, &c->token)) {
            ff_halt_if_out_of_memory(c, c->token.failed);
            ff_schema_fault(c, s->from, s->at, "%s is not a JSON Pointer: write ~ as ~0",
                            ff_quote(c, s->reference));
            return NULL;
        }
        ff_text token = ff_buffer_text(&c->token);
        const ff_value *child = ff_pointer_child(&c->containers, value, token);
        if (!child) {
            report_missing(c, s, value, token, rest);
            return NULL;
        }
        value = child;
        s->site = ff_site_at(c, s->site, value);
    }
    return value;
}

static const ff_value *follow_anchor(ff_compiler *c, search *s) {
    s->anchor = ff_anchor_in(s->site, s->fragment);
    if (!s->anchor) {
        report_missing(c, s, NULL, FF_NO_TEXT, FF_NO_TEXT);
    } else if (s->anchor->has_twin) {
        ff_schema_fault(c, s->from, s->at, "%s is ambiguous: two subschemas have that anchor",
                        ff_quote(c, s->reference));
    }
    return s->anchor ? s->anchor->schema : NULL;
}

static ff_site *find_resource(ff_compiler *c, const search *s) {
    ff_uri_resolve(&c->uri, s->from->resource.uri, s->uri);
    ff_text uri = ff_arena_copy(&c->scratch, ff_buffer_text(&c->uri));
    if (!ff_needed(c, (void *)uri.data) || !ff_spend_compiling(c, uri.length)) {
        return NULL;
    }
    if (ff_text_equal(uri, s->from->resource.uri)) {
        return s->from;
    }
    ff_site *site = ff_find_site(c, s->from, uri);
    if (!site) {
        const char *refusal = ff_map_get(&c->refusals, uri);
        bool has_reason = refusal && *refusal;
        ff_cause cause = {"missing_reference", "resources", shown(c, uri)};
        ff_schema_fault_for(c, cause, s->from, s->at,
                            "%.*s is not available%s%s%s, and nothing is fetched",
                            FF_SHOW(shown(c, s->uri)), has_reason ? " (" : "",
                            has_reason ? refusal : "", has_reason ? ")" : "");
    } else if (site->has_twin) {
        ff_schema_fault(c, s->from, s->at, "%s is ambiguous: two subschemas have that URI",
                        ff_quote(c, s->reference));
    }
    return site;
}

/* NULL after a fault. */
static const ff_value *find_target(ff_compiler *c, search *s) {
    s->uri = ff_uri_split(ff_value_text(s->reference), &s->fragment);
    s->site = s->uri.length > 0 ? find_resource(c, s) : s->from;
    if (!s->site) {
        return NULL;
    }
    if (memchr(s->fragment.data, '%', s->fragment.length)) {
        ff_buffer_clear(&c->uri);
        ff_uri_decode(&c->uri, s->fragment);
        s->fragment = ff_buffer_text(&c->uri);
        if (!ff_needed(c, (void *)s->fragment.data)) {
            return NULL;
        }
    }
    bool is_pointer = s->fragment.length == 0 || s->fragment.data[0] == '/';
    const ff_value *value = is_pointer ? follow_pointer(c, s) : follow_anchor(c, s);
    if (value && !ff_is(value, FF_OBJECTS | FF_BOOLEANS)) {
        ff_schema_fault(c, s->from, s->at, "must lead to a schema, and leads to %s",
                        ff_quote(c, value));
        return NULL;
    }
    return value;
}

static ff_node *resolve(ff_compiler *c, search *s) {
    s->at = s->reference;
    const ff_value *value = find_target(c, s);
    return value ? ff_node_for(c, s->site, value) : NULL;
}

/* The options' `pointer` as the string of a `$ref`, or NULL when memory runs out. */
static const ff_value *pointer_as_reference(ff_compiler *c) {
    const char *pointer = c->options->pointer + (c->options->pointer[0] == '#');
    size_t length = 1 + strlen(pointer);
    ff_value *string =
        ff_needed(c, ff_arena_zeroed(&c->scratch, sizeof *string + length + FF_PADDING));
    if (string) {
        char *text = (char *)(string + 1);
        text[0] = '#';
        memcpy(text + 1, pointer, length);
        *string = (ff_value){text, (uint32_t)length, FF_SINGLE(FF_STRING)};
    }
    return string;
}

ff_node *ff_root_node(ff_compiler *c) {
    ff_site *file = c->root_site;
    search way = {.from = file, .at = file->resource.root, .site = file};
    const ff_value *value = file->resource.root;
    /* There is nothing to salvage of a schema that cannot be found. */
    ff_compile_mode mode = c->mode;
    c->mode = FF_COMPILE_REACHED;
    if (c->options->pointer) {
        way.reference = pointer_as_reference(c);
        value = way.reference ? find_target(c, &way) : NULL;
    }
    if (value == file->resource.root && file->is_openapi) {
        ff_schema_fault_for(c, FF_CAUSE("not_a_schema", "pointer"), file, value,
                            "is an OpenAPI document; name one of its schemas, as in "
                            "#/components/schemas/NAME");
        value = NULL;
    }
    c->mode = mode;
    if (value && value != way.site->resource.root) {
        /* A schema that is cut from a file of another kind, such as a list of tools, may be the
         * first to name a dialect. */
        const ff_value *dialect = ff_get(value, "$schema");
        if (dialect && !ff_get(way.site->resource.root, "$schema")) {
            ff_follow_schema_keyword(c, way.site, dialect);
        }
        way.site = ff_index_schema(c, way.site, value);
    }
    return value && !c->halted ? ff_node_for(c, way.site, value) : NULL;
}

static ff_node *resolve_again(ff_compiler *c, search *s) {
    ff_text text = ff_value_text(s->reference);
    void **slot = ff_needed(c, ff_map_slot(&c->targets, text));
    if (slot && *slot) {
        ((ff_node *)*slot)->is_shared = true;
    } else if (slot) {
        *slot = resolve(c, s);
    }
    return slot ? *slot : NULL;
}

void ff_compile_reference(ff_compiler *c, ff_subschema *s, ff_keyword keyword) {
    search way = {.from = s->site,
                  .reference = ff_typed(c, s, keyword, FF_STRINGS, "a URI reference")};
    if (!way.reference) {
        return;
    }
    bool is_usual = keyword == FF_KEYWORD_REF && s->site == c->root_site;
    ff_node *target = is_usual ? resolve_again(c, &way) : resolve(c, &way);
    ff_step *step = target ? ff_add_step(c, s, FF_REF, way.reference, 1) : NULL;
    if (!step) {
        return;
    }
    step->branches[0] = target;
    if (keyword == FF_KEYWORD_RECURSIVE_REF) {
        way.anchor = way.fragment.length == 0 ? ff_anchor_in(way.site, FF_TEXT("")) : NULL;
    }
    if (keyword != FF_KEYWORD_REF && way.anchor && way.anchor->is_dynamic) {
        ff_make_dynamic(c, step, way.anchor);
    }
    ff_note_way(c, s->site, step->branches[0]);
}
