#include "adapt/values/decode.h"

#include "adapt/scratch.h"
#include "adapt/values/matching.h"
#include "extract/mend/controls.h"
#include "extract/mend/source.h"
#include "json/equality.h"
#include "json/pointer.h"
#include "json/syntax_error.h"
#include "json/writer.h"

typedef struct decoder {
    ff_walk walk;
    ff_adapt_scratch *scratch;
    bool repairs;
    ff_origins *origins;
    ff_bookmarks bookmarks;
} decoder;

/* Where one member's value lies in the output. */
typedef struct span {
    size_t start;
    size_t length;
} span;

/* A partial value does without an entry, written from `start` on, that has no meaning yet. */
static formfit_status keep_or_omit(decoder *d, size_t start, formfit_status status) {
    if (!d->walk.is_partial || status == FORMFIT_VALID || status == FORMFIT_NO_MEMORY ||
        status == FORMFIT_UNDECIDED) {
        return status;
    }
    d->walk.out->length = start;
    return FORMFIT_VALID;
}

static bool is_absent(const ff_slot *slot, const ff_value *value) {
    return ff_is(value, FF_NULLS) ? ff_variant_with(slot, FF_ABSENT, FF_NULLS) != NULL
                                  : ff_is(value, FF_ARRAYS) && ff_is_empty(value) &&
                                        ff_variant_with(slot, FF_OR_ABSENT, FF_ARRAYS);
}

static void mark_origin(decoder *d, const ff_value *value, bool is_text) {
    ff_origins *origins = d->origins;
    if (!origins) {
        return;
    }
    /* Of a wrapper and its content, the content is what errors are about. */
    size_t offset = d->walk.out->length;
    while (origins->count > 0 && origins->items[origins->count - 1].offset >= offset) {
        origins->count--;
    }
    if (FF_RESERVE(&d->walk.context->allocator, origins->items, origins->capacity,
                   origins->count + 1)) {
        origins->items[origins->count++] = (ff_origin){offset, value, is_text};
    } else {
        ff_no_memory(d->walk.context);
    }
}

static void add_repair(decoder *d, const char *kind, const ff_value *value) {
    formfit_context *context = d->walk.context;
    if (!ff_wants_repair(context)) {
        return;
    }
    ff_buffer_clear(&context->buffer);
    ff_put_next_pointer_to(&context->buffer, &d->bookmarks, d->walk.root, value);
    context->out_of_memory |= context->buffer.failed;
    ff_add_repair(context, (formfit_note){.kind = kind,
                                          .instance_location = ff_buffer_text(&context->buffer),
                                          .offset = FORMFIT_NO_OFFSET});
}

/* Such as 1,000 or .5, but not a date or an address. */
static bool looks_like_number(ff_text text) {
    size_t digits = 0;
    size_t points = 0;
    size_t separators = 0;
    for (size_t i = 0; i < text.length; i++) {
        digits += ff_is_digit(text.data[i]);
        points += text.data[i] == '.';
        separators += text.data[i] == ',' || text.data[i] == '_';
    }
    return digits > 0 && points <= 1 && digits + points + separators == text.length;
}

/* False for what may be an attempt at a value, in JSON or in a language like it. */
static bool is_plain_prose(ff_text text) {
    static const char *const openings[] = {"{",           "[", "(", "\"", "'", "`", "\xE2\x80\x98",
                                           "\xE2\x80\x9C"};
    text = ff_text_trimmed(text);
    bool has_sign = ff_text_starts(text, "-") || ff_text_starts(text, "+");
    ff_text word = ff_text_from(text, has_sign);
    bool is_value = looks_like_number(word) ||
                    ff_is_listed(word, "true false null none nan infinity undefined");
    for (size_t i = 0; i < FF_COUNT(openings); i++) {
        is_value |= ff_text_starts(text, openings[i]);
    }
    return !is_value;
}

static formfit_status decode_text(decoder *d, const ff_shape *shape, const ff_value *string) {
    formfit_context *context = d->walk.context;
    ff_document *piece = &d->scratch->pieces[0];
    ff_text text = ff_value_text(string);
    ff_syntax syntax = ff_read(piece, text, &context->limits);
    if (syntax == FF_SYNTAX_OK && d->repairs && ff_find_doubtful_escape(text) != SIZE_MAX) {
        return ff_fail_at(&d->walk, FORMFIT_AMBIGUOUS, string, "in its JSON text, %s",
                          FF_DOUBTFUL_ESCAPE);
    }
    if (syntax == FF_SYNTAX_OK) {
        ff_write_value(d->walk.out, piece->root);
        return FORMFIT_VALID;
    }
    if (syntax > FF_SYNTAX_REPEATED_KEY) {
        return ff_report_syntax(context, piece, text);
    }
    if (syntax == FF_SYNTAX_REPEATED_KEY) {
        return ff_fail_at(&d->walk, FORMFIT_AMBIGUOUS, string, "its JSON text repeats a key");
    }
    if (d->repairs && shape->kinds & FF_STRINGS && is_plain_prose(text)) {
        add_repair(d, "unquoted_text", string);
        ff_write_value(d->walk.out, string);
        return FORMFIT_VALID;
    }
    return ff_fail_at(&d->walk, FORMFIT_INVALID, string,
                      "must hold JSON text, but that goes wrong at character %zu of the string",
                      ff_utf8_count((ff_text){text.data, FF_MIN(piece->offset, text.length)}) + 1);
}

static formfit_status copy_value(decoder *d, const ff_value *value) {
    mark_origin(d, value, false);
    ff_write_value(d->walk.out, value);
    return FORMFIT_VALID;
}

/* A model may give the value itself where its JSON text is due. That is taken to be in the original
 * shape, except below a reduced shape, where it could as well be a reply in the spelt-out one. */
static formfit_status decode_value_for_text(decoder *d, const ff_shape *text,
                                            const ff_value *value) {
    if (!d->repairs || (d->walk.adapter->is_reduced && text->history)) {
        return ff_fail_at(&d->walk, FORMFIT_INVALID, value,
                          "must be a string that holds the value as JSON text");
    }
    add_repair(d, "value_for_text", value);
    return copy_value(d, value);
}

static formfit_status decode_slot(decoder *d, const ff_slot *slot, const ff_value *value);

static formfit_status compare_spans(decoder *d, span first, span second, ff_sameness *sameness) {
    formfit_context *context = d->walk.context;
    ff_document *pieces = d->scratch->pieces;
    const char *out = d->walk.out->data;
    formfit_status status =
        ff_read_or_report(context, &pieces[0], (ff_text){out + first.start, first.length});
    if (status == FORMFIT_VALID) {
        status =
            ff_read_or_report(context, &pieces[1], (ff_text){out + second.start, second.length});
    }
    if (status == FORMFIT_VALID) {
        *sameness = ff_compare(pieces[0].root, pieces[1].root, &context->allocator);
    }
    return *sameness == FF_SAMENESS_NO_MEMORY ? ff_no_memory(context) : status;
}

/* Decodes a member's value after its name, which has been written from `start` on. If `seen` has
 * that name already, the member is taken back or is ambiguous. `seen` may be NULL. */
static formfit_status finish_member(decoder *d, size_t start, const ff_slot *slot,
                                    const ff_value *value, ff_map *seen) {
    ff_buffer *out = d->walk.out;
    ff_arena *arena = &d->walk.context->arena;
    size_t value_start = out->length;
    formfit_status status = decode_slot(d, slot, value);
    if (status != FORMFIT_VALID || !seen || out->failed) {
        return status;
    }
    size_t name_start = start + (out->data[start] == ',');
    ff_text name =
        ff_arena_copy(arena, (ff_text){out->data + name_start, value_start - name_start - 1});
    span *written = FF_NEW(arena, span);
    void **place = name.data && written ? ff_map_slot(seen, name) : NULL;
    if (!place) {
        return ff_no_memory(d->walk.context);
    }
    *written = (span){value_start, out->length - value_start};
    if (!*place) {
        *place = written;
        return FORMFIT_VALID;
    }
    ff_sameness sameness = FF_SAME;
    status = compare_spans(d, *(const span *)*place, *written, &sameness);
    if (status == FORMFIT_VALID && sameness == FF_DIFFERENT) {
        return ff_fail_at(&d->walk, FORMFIT_AMBIGUOUS, value,
                          "gives the key %.*s a second, different value; give each key once",
                          FF_SHOW(ff_utf8_prefix(name, d->walk.context->limits.quoted_chars)));
    }
    add_repair(d, "repeated_pair", value);
    out->length = start;
    return status;
}

static formfit_status decode_pairs(decoder *d, const ff_shape *pairs, const ff_value *list,
                                   ff_map *seen) {
    const ff_field *fields = ff_pair_fields(pairs);
    ff_buffer *out = d->walk.out;
    FF_EACH_ITEM(pair, list) {
        const ff_value *key = ff_member(pair, fields[0].key);
        const ff_value *value = ff_member(pair, fields[1].key);
        if (d->walk.is_partial && (!key || !value)) {
            continue;
        }
        size_t start = out->length;
        ff_write_comma(out);
        formfit_status status = decode_slot(d, &fields[0].slot, key);
        ff_put_char(out, ':');
        if (status == FORMFIT_VALID) {
            status = finish_member(d, start, &fields[1].slot, value, seen);
        }
        status = keep_or_omit(d, start, status);
        if (status != FORMFIT_VALID) {
            return status;
        }
    }
    return FORMFIT_VALID;
}

static formfit_status decode_members(decoder *d, const ff_parts *parts, const ff_value *object) {
    ff_map names = {.arena = &d->walk.context->arena};
    bool may_repeat = parts->rest.variants || ff_rest_field(parts);
    FF_EACH_MEMBER(key, object) {
        const ff_field *field = ff_field_keyed(parts, ff_value_text(key));
        const ff_slot *slot = ff_member_slot(parts, field);
        formfit_status status = FORMFIT_VALID;
        if (field && field->role == FF_HOLDS_REST) {
            status = ff_is(key + 1, FF_ARRAYS)
                         ? decode_pairs(d, slot->variants->shape, key + 1, &names)
                         : FORMFIT_VALID;
        } else if (!(field && field->role == FF_FILLER) && !is_absent(slot, key + 1)) {
            size_t start = d->walk.out->length;
            ff_write_comma(d->walk.out);
            mark_origin(d, key, false);
            ff_write_key(d->walk.out, field ? field->name : ff_value_text(key));
            status = finish_member(d, start, slot, key + 1, may_repeat ? &names : NULL);
            status = keep_or_omit(d, start, status);
        }
        if (status != FORMFIT_VALID) {
            return status;
        }
    }
    return FORMFIT_VALID;
}

static formfit_status decode_items(decoder *d, const ff_parts *parts, const ff_value *array) {
    size_t index = 0;
    FF_EACH_ITEM(item, array) {
        size_t start = d->walk.out->length;
        ff_write_comma(d->walk.out);
        formfit_status status =
            keep_or_omit(d, start, decode_slot(d, ff_item_slot(parts, index++), item));
        if (status != FORMFIT_VALID) {
            return status;
        }
    }
    return FORMFIT_VALID;
}

static formfit_status decode_tuple(decoder *d, const ff_parts *parts, const ff_value *object) {
    d->walk.steps -= (int64_t)(parts->field_count * (uint64_t)(1 + ff_count(object) / 8));
    if (ff_steps_left(&d->walk) < 0) {
        return FORMFIT_UNDECIDED;
    }
    const ff_field *gap = NULL;
    formfit_status status = FORMFIT_VALID;
    for (size_t i = 0; i < parts->field_count && status == FORMFIT_VALID; i++) {
        const ff_field *field = &parts->fields[i];
        const ff_value *value = ff_member(object, field->key);
        bool is_rest = field->role == FF_HOLDS_REST;
        if (!value || (is_rest ? !ff_item(value, 0) : is_absent(&field->slot, value))) {
            gap = gap ? gap : field;
        } else if (gap) {
            status = ff_fail_at(&d->walk, FORMFIT_INVALID, value,
                                "cannot be given while the earlier \"%.*s\" is left out",
                                FF_SHOW(gap->key));
        } else if (is_rest) {
            status = decode_items(d, field->slot.variants->shape->parts, value);
        } else {
            size_t start = d->walk.out->length;
            ff_write_comma(d->walk.out);
            status = keep_or_omit(d, start, decode_slot(d, &field->slot, value));
        }
    }
    return status;
}

static formfit_status decode_container(decoder *d, const ff_shape *shape, const ff_value *value) {
    bool is_object = shape->kinds == FF_OBJECTS;
    ff_map names = {.arena = &d->walk.context->arena};
    ff_put_char(d->walk.out, is_object ? '{' : '[');
    formfit_status status = shape->meaning == FF_PAIRS   ? decode_pairs(d, shape, value, &names)
                            : shape->meaning == FF_TUPLE ? decode_tuple(d, shape->parts, value)
                            : is_object                  ? decode_members(d, shape->parts, value)
                                                         : decode_items(d, shape->parts, value);
    ff_put_char(d->walk.out, is_object ? '}' : ']');
    return status;
}

static formfit_status decode_slot(decoder *d, const ff_slot *slot, const ff_value *value) {
    if (ff_steps_left(&d->walk) < 0) {
        return FORMFIT_UNDECIDED;
    }
    const ff_shape *shape = ff_shape_for_reply(&d->walk, slot, value, slot->is_raw);
    const ff_constant *constant = shape && shape->meaning == FF_LABEL
                                      ? ff_constant_labelled(shape->parts, ff_value_text(value))
                                      : NULL;
    if (!shape && slot->is_raw) {
        return copy_value(d, value);
    }
    const ff_slot_variant *text = shape ? NULL : ff_variant_with(slot, FF_JSON_TEXT, FF_STRINGS);
    if (text) {
        return decode_value_for_text(d, text->shape, value);
    }
    if (!shape || (shape->meaning == FF_LABEL && !constant)) {
        return ff_fail_at(&d->walk, FORMFIT_INVALID, value, "does not have the adapted shape");
    }
    mark_origin(d, value, shape->meaning == FF_JSON_TEXT);
    if (!shape->reshapes || constant) {
        ff_write_value(d->walk.out, constant ? constant->value : value);
        return FORMFIT_VALID;
    }
    switch (shape->meaning) {
    case FF_JSON_TEXT:
        return decode_text(d, shape, value);
    case FF_BOX:
        /* Only a partial value has an empty box. */
        return ff_is_empty(value) ? FORMFIT_TRUNCATED
                                  : decode_slot(d, &shape->parts->fields[0].slot, value + 2);
    case FF_OR_NULL:
    case FF_OR_ABSENT:
        if (ff_is_empty(value)) {
            ff_put(d->walk.out, "null");
            return FORMFIT_VALID;
        }
        return decode_slot(d, &shape->parts->rest, value + 1);
    default:
        return decode_container(d, shape, value);
    }
}

formfit_status ff_decode(ff_walk *walk, bool repairs, ff_origins *origins) {
    size_t first_error = walk->context->result.error_count;
    decoder d = {.walk = *walk,
                 .scratch = ff_adapt_scratch_of(walk->context),
                 .repairs = repairs,
                 .origins = origins};
    formfit_status status =
        d.scratch ? decode_slot(&d, &walk->adapter->root, walk->root) : FORMFIT_NO_MEMORY;
    *walk = d.walk;
    return ff_walk_end(walk, status, first_error);
}
