#include "adapt/emitting/emit.h"

#include "adapt/emitting/annotations.h"
#include "json/writer.h"

enum {
    LONGEST_REPEATED_UNION = 150
};

/* A union that is written again and again, as that of all the nodes of a syntax tree is. */
typedef struct shared_union {
    ff_text text;
    size_t number; /* In its name, once it has been met twice */
    struct shared_union *next;
} shared_union;

typedef struct emitter {
    ff_buffer *out;
    ff_describer *describer; /* NULL in an edition with no annotations */
    const ff_target *target;
    ff_edition edition;
    const ff_shape *root; /* What "#" refers to, or NULL */
    bool genai;
    ff_map unions; /* The long ones that have been written, by their text */
    shared_union *shared;
} emitter;

/* A quicker ff_write_key(), for a keyword, which needs no escapes. */
FF_INLINE void put_key(emitter *e, const char *name) {
    ff_buffer *out = e->out;
    size_t length = strlen(name);
    if (ff_buffer_reserve(out, length + 4)) {
        char *at = out->data + out->length;
        *at = ',';
        at += at[-1] != '{';
        *at = '"';
        memcpy(at + 1, name, length + 1);
        memcpy(at + 1 + length, "\":", 3);
        out->length = (size_t)(at - out->data) + length + 3;
    }
}

static bool is_stopped(const emitter *e) {
    return e->describer && (e->out->length > e->describer->most || *e->describer->work < 0);
}

static bool is_empty(ff_annotations found) {
    return !found.title && !found.default_value && found.description.length == 0;
}

static ff_annotations annotations_at(emitter *e, const ff_emit_site *at) {
    return e->describer ? ff_annotations_at(e->describer, at) : (ff_annotations){0};
}

static void put_annotations(emitter *e, ff_annotations found) {
    if (found.title) {
        put_key(e, "title");
        ff_write_value(e->out, found.title);
    }
    if (found.description.length > 0) {
        put_key(e, "description");
        ff_write_string(e->out, found.description);
    }
    if (found.default_value) {
        put_key(e, "default");
        ff_write_value(e->out, found.default_value);
    }
}

static const char *type_name(const emitter *e, ff_kinds wire) {
    /* Google's Schema has no type for null alone. */
    return wire == FF_STRINGS    ? (e->genai ? "\"STRING\"" : "\"string\"")
           : wire == FF_OBJECTS  ? (e->genai ? "\"OBJECT\"" : "\"object\"")
           : wire == FF_ARRAYS   ? (e->genai ? "\"ARRAY\"" : "\"array\"")
           : wire == FF_INTEGERS ? (e->genai ? "\"INTEGER\"" : "\"integer\"")
           : wire == FF_NUMBERS  ? (e->genai ? "\"NUMBER\"" : "\"number\"")
           : wire == FF_BOOLEANS ? (e->genai ? "\"BOOLEAN\"" : "\"boolean\"")
                                 : (e->genai ? "\"STRING\"" : "\"null\"");
}

static void put_type(emitter *e, const ff_shape *shape, bool or_null) {
    put_key(e, "type");
    if (shape->wire == FF_ALL_KINDS) {
        /* A grammar converter may take a schema with no type for an object's. */
        ff_put(e->out, "[\"object\",\"array\",\"string\",\"number\",\"boolean\",\"null\"]");
        return;
    }
    if (shape->meaning == FF_JSON_TEXT && !e->describer) {
        /* A model that is not held to the schema may give the value itself. */
        ff_put(e->out, "[\"string\",\"object\",\"array\",\"number\",\"boolean\"");
        ff_put(e->out, or_null ? ",\"null\"]" : "]");
        return;
    }
    bool is_list = or_null && !e->genai;
    ff_put(e->out, is_list ? "[" : "");
    ff_put(e->out, type_name(e, shape->wire));
    ff_put(e->out, is_list ? ",\"null\"]" : "");
    if (e->genai && (or_null || shape->wire == FF_NULLS)) {
        ff_put(e->out, ",\"nullable\":true");
    }
}

static void put_constants(emitter *e, const ff_shape *shape) {
    const ff_parts *parts = shape->parts;
    if (!parts->constants_enforced && e->edition == FF_ADAPTED_SCHEMA) {
        return;
    }
    bool is_const = shape->history & FF_WAS_CONST && ff_takes(e->target, FF_KEYWORD_CONST);
    put_key(e, is_const ? "const" : "enum");
    ff_put(e->out, is_const ? "" : "[");
    for (size_t i = 0; i < parts->constant_count; i++) {
        ff_write_comma(e->out);
        ff_write_constant(e->out, shape, &parts->constants[i]);
    }
    ff_put(e->out, is_const ? "" : "]");
}

static void put_rules(emitter *e, const ff_shape *shape) {
    for (const ff_rule *rule = shape->rules; rule; rule = rule->next) {
        if (!rule->enforced || e->edition == FF_REPLY_STRUCTURE) {
            continue;
        }
        put_key(e, ff_keywords[rule->keyword].name);
        if (rule->keyword == FF_KEYWORD_PATTERN || rule->keyword == FF_KEYWORD_FORMAT) {
            ff_write_string(e->out, rule->text);
        } else if (rule->text.data) {
            ff_put_text(e->out, rule->text);
        } else {
            ff_put_unsigned(e->out, rule->count);
        }
    }
}

static void put_slot(emitter *e, const ff_slot *slot, const ff_shape *owner, const ff_field *field);

/* Lists the keys that are required, or `all`. An empty list is left out where it may be. */
static void put_keys(emitter *e, const char *keyword, const ff_parts *parts, bool all) {
    size_t start = e->out->length;
    bool is_adapted = e->edition == FF_ADAPTED_SCHEMA;
    bool any = is_adapted && e->target->all_required;
    put_key(e, keyword);
    ff_put_char(e->out, '[');
    for (size_t i = 0; i < parts->field_count && !is_stopped(e); i++) {
        const ff_field *field = &parts->fields[i];
        if (all || (is_adapted ? field->required_on_wire : field->required)) {
            ff_write_comma(e->out);
            ff_write_string(e->out, field->key);
            any = true;
        }
    }
    ff_put_char(e->out, ']');
    e->out->length = any ? e->out->length : start;
}

static void put_object(emitter *e, const ff_shape *shape) {
    const ff_parts *parts = shape->parts;
    if (parts->field_count > 0 || !parts->rest.variants) {
        ff_put(e->out, ",\"properties\":{");
        for (size_t i = 0; i < parts->field_count && !is_stopped(e); i++) {
            ff_write_key(e->out, parts->fields[i].key);
            put_slot(e, &parts->fields[i].slot, shape, &parts->fields[i]);
        }
        ff_put_char(e->out, '}');
        put_keys(e, "required", parts, false);
    }
    if (e->describer && parts->field_count > 1 &&
        ff_takes(e->target, FF_KEYWORD_PROPERTY_ORDERING)) {
        put_keys(e, "propertyOrdering", parts, true);
    }
    if (e->genai) {
        return;
    }
    put_key(e, "additionalProperties");
    if (!parts->rest.variants) {
        ff_put(e->out, "false");
    } else if (parts->rest.variants->shape->wire == FF_ALL_KINDS) {
        ff_put(e->out, "true");
    } else {
        put_slot(e, &parts->rest, NULL, NULL);
    }
}

static void put_array(emitter *e, const ff_shape *shape) {
    const ff_parts *parts = shape->parts;
    for (size_t i = 0; i < parts->field_count; i++) {
        ff_put(e->out, i == 0 ? ",\"prefixItems\":[" : ",");
        put_slot(e, &parts->fields[i].slot, NULL, NULL);
    }
    ff_put(e->out, parts->field_count > 0 ? "]" : "");
    if (parts->rest.variants) {
        put_key(e, "items");
        put_slot(e, &parts->rest, NULL, NULL);
    } else if (!e->describer) {
        ff_put(e->out, ",\"items\":false");
    }
    if (!e->describer && (shape->meaning == FF_OR_ABSENT || shape->meaning == FF_OR_NULL)) {
        ff_put(e->out, ",\"maxItems\":1");
    }
}

/* The members of a schema object. */
static void put_body(emitter *e, const ff_shape *shape, ff_emit_site at, bool or_null) {
    bool is_container = shape->wire & FF_CONTAINERS;
    if (!(ff_is_enum(shape) && is_container)) {
        put_type(e, shape, or_null);
    }
    at.shape = shape;
    at.kinds = shape->wire;
    put_annotations(e, annotations_at(e, &at));
    if (ff_is_enum(shape)) {
        put_constants(e, shape);
    } else if (shape->meaning == FF_FREE) {
        ff_put(e->out, shape->wire & FF_OBJECTS ? ",\"additionalProperties\":true" : "");
    } else if (is_container) {
        (shape->wire == FF_OBJECTS ? put_object : put_array)(e, shape);
    }
    put_rules(e, shape);
}

static bool is_defined(const emitter *e, const ff_shape *shape) {
    return shape->parts && shape->parts->definition.data &&
           (!e->describer || ff_takes(e->target, FF_KEYWORD_REF));
}

static void put_reference(emitter *e, const ff_shape *shape) {
    put_key(e, "$ref");
    ff_put(e->out, shape == e->root ? "\"#" : "\"#/$defs/");
    ff_put_text(e->out, shape == e->root ? FF_NO_TEXT : shape->parts->definition);
    ff_put_char(e->out, '"');
}

/* Nothing may stand beside a reference, so one that has annotations goes in a union of one. Where
 * unions have a budget, the shape is written again. */
static void put_variant(emitter *e, const ff_slot_variant *variant, ff_emit_site at, bool or_null) {
    const ff_shape *shape = variant->shape;
    ff_put_char(e->out, '{');
    if (!is_defined(e, shape)) {
        put_body(e, shape, at, or_null);
        ff_put_char(e->out, '}');
        return;
    }
    ff_emit_site beside = at;
    beside.referred = shape;
    ff_annotations found = annotations_at(e, &beside);
    if (is_empty(found)) {
        put_reference(e, shape);
    } else if (e->target->unions) {
        put_body(e, shape, at, or_null);
    } else {
        ff_put(e->out, "\"anyOf\":[{");
        put_reference(e, shape);
        ff_put(e->out, "}]");
        put_annotations(e, found);
    }
    ff_put_char(e->out, '}');
}

/* The null among the variants, if the target says that within another variant. */
static const ff_slot_variant *merged_null(const emitter *e, const ff_slot *slot) {
    const ff_slot_variant *first = slot->variants;
    if (e->genai) {
        return first->next ? ff_variant_with(slot, FF_PLAIN, FF_NULLS) : NULL;
    }
    const ff_slot_variant *second = first->next;
    const ff_shape *shape = first->shape;
    if (!second || second->next || second->shape->wire != FF_NULLS || shape->meaning == FF_FREE) {
        return NULL;
    }
    bool takes_list = e->describer
                          ? e->target->type_lists && !ff_is_enum(shape) && !is_defined(e, shape)
                          : !shape->parts;
    return takes_list ? second : NULL;
}

/* The number of the definition that stands for the union written from `start` on, or 0. */
static size_t share_union(emitter *e, size_t start) {
    if (!e->describer || !e->describer->is_brief || !ff_takes(e->target, FF_KEYWORD_REF) ||
        e->target->unions || e->out->failed || e->out->length - start <= LONGEST_REPEATED_UNION) {
        return 0;
    }
    ff_text text = {e->out->data + start, e->out->length - start};
    shared_union *known = ff_map_get(&e->unions, text);
    if (known && known->number == 0) {
        known->number = e->shared ? e->shared->number + 1 : 1;
        known->next = e->shared;
        e->shared = known;
    } else if (!known) {
        text = ff_arena_copy(e->unions.arena, text);
        known = FF_NEW(e->unions.arena, shared_union);
        if (!text.data || !known || !ff_map_set(&e->unions, text, known)) {
            e->out->failed = true;
            return 0;
        }
        known->text = text;
    }
    return known->number;
}

static void put_union(emitter *e, const ff_slot *slot, const ff_slot_variant *null,
                      ff_emit_site whole) {
    bool is_bare = e->describer && e->target->bare_unions;
    size_t start = e->out->length;
    ff_put(e->out, "\"anyOf\":[");
    for (const ff_slot_variant *variant = slot->variants; variant && !is_stopped(e);
         variant = variant->next) {
        ff_emit_site part =
            is_bare ? whole : (ff_emit_site){.slot = whole.slot, .kinds = FF_ALL_KINDS};
        part.terms[1] = variant->terms;
        part.is_branch = is_bare;
        if (variant != null) {
            ff_write_comma(e->out);
            put_variant(e, variant, part, null && variant == slot->variants);
        }
    }
    ff_put_char(e->out, ']');
    ff_annotations found = is_bare ? (ff_annotations){0} : annotations_at(e, &whole);
    size_t number = share_union(e, start);
    if (number > 0) {
        e->out->length = start;
        ff_put(e->out, is_empty(found) ? "" : "\"anyOf\":[{");
        ff_put_format(e->out, "\"$ref\":\"#/$defs/union-%zu\"", number);
        ff_put(e->out, is_empty(found) ? "" : "}]");
    }
    put_annotations(e, found);
}

static void put_slot(emitter *e, const ff_slot *slot, const ff_shape *owner,
                     const ff_field *field) {
    if (is_stopped(e) || !slot->variants) {
        return;
    }
    if (slot->is_raw && !e->describer) {
        ff_put(e->out, "{\"anyOf\":[");
        put_slot(e, &(ff_slot){.variants = slot->variants}, owner, field);
        ff_put(e->out, ",{}]}");
        return;
    }
    const ff_slot written = {.variants = e->describer ? ff_sent_variants(slot) : slot->variants};
    const ff_slot_variant *first = written.variants;
    const ff_slot_variant *null = merged_null(e, &written);
    ff_emit_site whole = {.slot = slot,
                          .terms = {slot->terms},
                          .owner = owner,
                          .field = field,
                          .kinds = FF_ALL_KINDS};
    if (!first->next || (first->next == null && !null->next)) {
        whole.terms[1] = first->terms;
        put_variant(e, first, whole, null != NULL);
    } else {
        ff_put_char(e->out, '{');
        put_union(e, &written, null, whole);
        ff_put_char(e->out, '}');
    }
}

static void put_definitions(emitter *e, const ff_shape *shapes) {
    bool any = false;
    for (const ff_shape *shape = shapes; shape; shape = shape->parts->next) {
        if (is_defined(e, shape) && shape != e->root && !is_stopped(e)) {
            const ff_slot alone = {.variants = &(ff_slot_variant){.shape = (ff_shape *)shape}};
            ff_put(e->out, any ? "" : ",\"$defs\":{");
            any = true;
            ff_write_key(e->out, shape->parts->definition);
            ff_put_char(e->out, '{');
            put_body(e, shape, (ff_emit_site){.slot = &alone, .terms = {shape->parts->terms}},
                     false);
            ff_put_char(e->out, '}');
        }
    }
    for (const shared_union *shared = e->shared; shared; shared = shared->next) {
        ff_put(e->out, any ? "," : ",\"$defs\":{");
        any = true;
        ff_put_format(e->out, "\"union-%zu\":{", shared->number);
        ff_put_text(e->out, shared->text);
        ff_put_char(e->out, '}');
    }
    ff_put(e->out, any ? "}" : "");
}

static void put_root(emitter *e, const formfit_adapter *adapter) {
    const ff_slot *root = &adapter->root;
    const ff_slot_variant *only = root->variants->next ? NULL : root->variants;
    if (only) {
        e->root = only->shape;
        ff_put_char(e->out, '{');
        put_body(e, only->shape,
                 (ff_emit_site){.slot = root, .terms = {root->terms, only->terms}, .is_root = true},
                 false);
    } else {
        put_slot(e, root, NULL, NULL);
        e->out->length -= e->out->length > 0; /* Its closing brace */
    }
    put_definitions(e, adapter->shapes);
    ff_put_char(e->out, '}');
}

void ff_write_edition(ff_buffer *out, const formfit_adapter *adapter, ff_edition edition) {
    emitter e = {.out = out, .target = adapter->target, .edition = edition};
    put_root(&e, adapter);
}

bool ff_write_adapted_schema(ff_buffer *out, ff_describer *describer) {
    const formfit_adapter *adapter = describer->adapter;
    emitter e = {.out = out,
                 .describer = describer,
                 .target = adapter->target,
                 .edition = FF_ADAPTED_SCHEMA,
                 .genai = adapter->target->genai,
                 .unions = {.arena = describer->said.arena}};
    ff_buffer_clear(describer->words);
    put_root(&e, adapter);
    out->failed |= describer->words->failed;
    return !is_stopped(&e);
}
