#include "adapt/values/encode.h"

#include "adapt/scratch.h"
#include "adapt/values/walk.h"
#include "validate/validate.h"
#include "json/syntax_error.h"
#include "json/writer.h"

typedef struct encoder {
    ff_walk walk;
    ff_evaluator *evaluator;
    /* For each object that is being encoded, the value of each field or NULL */
    const ff_value **values;
    size_t value_count;
    size_t value_capacity;
} encoder;

static const ff_slot_variant *choose(encoder *e, const ff_slot *slot, const ff_value *value,
                                     bool sure);

/* The shape whose `rest` takes the properties or items that have no field. */
static const ff_shape *rest_holder(const ff_shape *shape) {
    const ff_field *field = ff_rest_field(shape->parts);
    return field ? field->slot.variants->shape : shape;
}

/* The slot for a property, or NULL if it has none. */
static const ff_slot *property_slot(const ff_shape *shape, const ff_value *key) {
    const ff_field *field = ff_field_named(shape->parts, ff_value_text(key));
    if (field) {
        return &field->slot;
    }
    const ff_shape *holder = rest_holder(shape);
    if (holder->meaning == FF_PAIRS) {
        return &ff_pair_fields(holder)[1].slot;
    }
    bool is_free = !ff_field_keyed(shape->parts, ff_value_text(key));
    return shape->parts->rest.variants && is_free ? &shape->parts->rest : NULL;
}

static size_t position_count(const ff_parts *parts) {
    return parts->field_count - (ff_rest_field(parts) != NULL);
}

static const ff_slot *item_slot(const ff_shape *shape, size_t index) {
    return index < position_count(shape->parts) ? &shape->parts->fields[index].slot
                                                : &rest_holder(shape)->parts->rest;
}

static const ff_slot *content_of(const ff_shape *shape) {
    return shape->meaning == FF_BOX ? &shape->parts->fields[0].slot : &shape->parts->rest;
}

/* Whether the shape has a place for all of the value. */
static bool holds(ff_walk *walk, const ff_shape *shape, const ff_value *value) {
    encoder *e = (encoder *)walk;
    if (!shape->parts || (shape->meaning == FF_OR_NULL && ff_is(value, FF_NULLS))) {
        return true;
    }
    if (ff_is_enum(shape)) {
        return ff_constant_of(walk->context, shape->parts, value) != NULL;
    }
    if (shape->meaning == FF_BOX || shape->meaning == FF_OR_NULL ||
        shape->meaning == FF_OR_ABSENT) {
        return choose(e, content_of(shape), value, true) != NULL;
    }
    if (ff_is(value, FF_ARRAYS)) {
        size_t index = 0;
        FF_EACH_ITEM(item, value) {
            if (!choose(e, item_slot(shape, index++), item, true)) {
                return false;
            }
        }
        return true;
    }
    FF_EACH_MEMBER(key, value) {
        const ff_slot *slot = property_slot(shape, key);
        if (!slot || !choose(e, slot, key + 1, true)) {
            return false;
        }
    }
    return true;
}

static bool satisfies(encoder *e, const ff_slot_variant *variant, const ff_value *value) {
    FF_EACH_TERM(term, variant->tests) {
        e->walk.steps -= 4;
        if (ff_evaluate(e->evaluator, term->node, value, NULL) == FF_FAILS) {
            return false;
        }
    }
    return true;
}

/* A variant for the branch that the value satisfies. Unless it must be `sure`, it may give one that
 * does not hold the value, whose encoding will then say which part has no place. */
static const ff_slot_variant *choose(encoder *e, const ff_slot *slot, const ff_value *value,
                                     bool sure) {
    const ff_slot_variant *likeliest = NULL;
    size_t candidates = 0;
    FF_EACH_VARIANT(variant, slot) {
        e->walk.steps -= 2;
        if (ff_is(value, variant->shape->kinds) && candidates++ == 0) {
            likeliest = variant;
        }
    }
    if (candidates == 1) {
        return !sure || ff_test_once(&e->walk, holds, likeliest->shape, value) ? likeliest : NULL;
    }
    /* Judged apart from its dynamic scope, a branch may fail that the value does satisfy. */
    const ff_slot_variant *holder = NULL;
    FF_EACH_VARIANT(variant, slot) {
        if (ff_is(value, variant->shape->kinds) && satisfies(e, variant, value)) {
            if (ff_test_once(&e->walk, holds, variant->shape, value)) {
                return variant;
            }
            holder = holder ? holder : variant;
        }
    }
    if (holder) {
        return sure ? NULL : holder;
    }
    FF_EACH_VARIANT(variant, slot) {
        if (ff_is(value, variant->shape->kinds) &&
            ff_test_once(&e->walk, holds, variant->shape, value)) {
            return variant;
        }
    }
    return sure ? NULL : likeliest;
}

static formfit_status encode_slot(encoder *e, const ff_slot *slot, const ff_value *value);

/* `value` is NULL for a field that the original leaves out. */
static formfit_status encode_field(encoder *e, const ff_field *field, const ff_value *value,
                                   const ff_value *owner) {
    ff_buffer *out = e->walk.out;
    bool is_left_out = !value || (field->null_is_absence && ff_is(value, FF_NULLS));
    if (is_left_out && !field->required_on_wire) {
        return FORMFIT_VALID;
    }
    ff_write_key(out, field->key);
    if (!value && field->tag == FF_GIVEN_TAG) {
        value = ff_sent_variants(&field->slot)->shape->parts->constants[0].value;
    }
    if (value) {
        return encode_slot(e, &field->slot, value);
    }
    if (ff_variant_with(&field->slot, FF_ABSENT, FF_NULLS)) {
        ff_put(out, "null");
    } else if (ff_variant_with(&field->slot, FF_OR_ABSENT, FF_ARRAYS)) {
        ff_put(out, "[]");
    } else {
        return ff_fail_at(
            &e->walk, FORMFIT_INEXPRESSIBLE, owner,
            "lacks \"%.*s\", which the adapted schema requires",
            FF_SHOW(ff_utf8_prefix(field->name, e->walk.context->limits.quoted_chars)));
    }
    return FORMFIT_VALID;
}

static formfit_status encode_pair(encoder *e, const ff_shape *pairs, const ff_value *key) {
    const ff_field *fields = ff_pair_fields(pairs);
    /* A key cannot be used as a value, since its tag holds a hash in place of a size. */
    ff_value *name = FF_NEW(&e->walk.context->arena, ff_value);
    if (!name) {
        return ff_no_memory(e->walk.context);
    }
    *name = (ff_value){key->text, key->length, FF_SINGLE(FF_STRING)};
    if (!choose(e, &fields[0].slot, name, true)) {
        return ff_fail_at(&e->walk, FORMFIT_INEXPRESSIBLE, key,
                          "the adapted schema has no such key");
    }
    ff_write_comma(e->walk.out);
    ff_put_char(e->walk.out, '{');
    formfit_status status = encode_field(e, &fields[0], name, key);
    status = status == FORMFIT_VALID ? encode_field(e, &fields[1], key + 1, key) : status;
    ff_put_char(e->walk.out, '}');
    return status;
}

/* The properties that have no field, as pairs or as members. */
static formfit_status encode_others(encoder *e, const ff_shape *shape, const ff_value *object) {
    const ff_shape *holder = rest_holder(shape);
    formfit_status status = FORMFIT_VALID;
    FF_EACH_MEMBER(key, object) {
        if (status != FORMFIT_VALID || ff_field_named(shape->parts, ff_value_text(key))) {
            continue;
        }
        const ff_slot *slot = property_slot(shape, key);
        if (!slot) {
            status = ff_fail_at(&e->walk, FORMFIT_INEXPRESSIBLE, key,
                                "the adapted schema has no place for this property; list it under "
                                "`properties`, or allow it with `additionalProperties`");
        } else if (holder->meaning == FF_PAIRS) {
            status = encode_pair(e, holder, key);
        } else {
            ff_write_key(e->walk.out, ff_value_text(key));
            status = encode_slot(e, slot, key + 1);
        }
    }
    return status;
}

static formfit_status encode_object(encoder *e, const ff_shape *shape, const ff_value *object) {
    const ff_parts *parts = shape->parts;
    ff_buffer *out = e->walk.out;
    size_t first = e->value_count;
    if (!FF_RESERVE(&e->walk.context->allocator, e->values, e->value_capacity,
                    first + parts->field_count + 1) ||
        !e->values) {
        return ff_no_memory(e->walk.context);
    }
    memset((void *)(e->values + first), 0, parts->field_count * sizeof *e->values);
    e->value_count += parts->field_count;
    e->walk.steps -= (int64_t)parts->field_count;
    bool has_others = false;
    FF_EACH_MEMBER(key, object) {
        const ff_field *field = ff_field_named(parts, ff_value_text(key));
        if (field) {
            e->values[first + (size_t)(field - parts->fields)] = key + 1;
        }
        has_others |= !field;
    }
    formfit_status status = FORMFIT_VALID;
    ff_put_char(out, '{');
    for (size_t i = 0; i < position_count(parts) && status == FORMFIT_VALID; i++) {
        status = encode_field(e, &parts->fields[i], e->values[first + i], object);
    }
    e->value_count = first;
    const ff_field *rest = ff_rest_field(parts);
    if (status == FORMFIT_VALID && rest && (has_others || rest->required_on_wire)) {
        ff_write_key(out, rest->key);
        ff_put_char(out, '[');
        status = encode_others(e, shape, object);
        ff_put_char(out, ']');
    } else if (status == FORMFIT_VALID && has_others) {
        status = encode_others(e, shape, object);
    }
    ff_put_char(out, '}');
    return status;
}

/* The items from `item`, which is at `index`, as an array. */
static formfit_status encode_items(encoder *e, const ff_shape *shape, const ff_value *item,
                                   size_t index, const ff_value *end) {
    formfit_status status = FORMFIT_VALID;
    ff_put_char(e->walk.out, '[');
    for (; item < end && status == FORMFIT_VALID; item = ff_after(item)) {
        ff_write_comma(e->walk.out);
        status = encode_slot(e, item_slot(shape, index++), item);
    }
    ff_put_char(e->walk.out, ']');
    return status;
}

static formfit_status encode_tuple(encoder *e, const ff_shape *shape, const ff_value *array) {
    const ff_parts *parts = shape->parts;
    const ff_value *item = array + 1;
    const ff_value *end = ff_after(array);
    formfit_status status = FORMFIT_VALID;
    ff_put_char(e->walk.out, '{');
    for (size_t i = 0; i < position_count(parts) && status == FORMFIT_VALID; i++) {
        status = encode_field(e, &parts->fields[i], item < end ? item : NULL, array);
        item = item < end ? ff_after(item) : end;
    }
    const ff_field *rest = ff_rest_field(parts);
    if (status == FORMFIT_VALID && (item < end || (rest && rest->required_on_wire))) {
        ff_write_key(e->walk.out, rest ? rest->key : FF_TEXT(""));
        status = encode_items(e, shape, item, position_count(parts), end);
    }
    ff_put_char(e->walk.out, '}');
    return status;
}

static formfit_status encode_text(encoder *e, const ff_value *value) {
    ff_buffer *text = &e->walk.context->buffer;
    ff_buffer_clear(text);
    ff_write_value(text, value);
    if (text->failed) {
        return ff_no_memory(e->walk.context);
    }
    ff_write_string(e->walk.out, ff_buffer_text(text));
    return FORMFIT_VALID;
}

static formfit_status encode_wrapped(encoder *e, const ff_shape *shape, const ff_value *value) {
    if (shape->history & FF_UNSENT) {
        ff_put(e->walk.out, "null");
        return FORMFIT_VALID;
    }
    bool is_box = shape->meaning == FF_BOX;
    formfit_status status = FORMFIT_VALID;
    ff_put_char(e->walk.out, is_box ? '{' : '[');
    if (shape->meaning == FF_PAIRS) {
        status = encode_others(e, shape, value);
    } else if (is_box) {
        status = encode_field(e, shape->parts->fields, value, value);
    } else if (shape->meaning == FF_OR_ABSENT || !ff_is(value, FF_NULLS)) {
        status = encode_slot(e, content_of(shape), value);
    }
    ff_put_char(e->walk.out, is_box ? '}' : ']');
    return status;
}

static formfit_status encode_slot(encoder *e, const ff_slot *slot, const ff_value *value) {
    if (ff_steps_left(&e->walk) < 0) {
        return FORMFIT_UNDECIDED;
    }
    const ff_slot_variant *variant = choose(e, slot, value, false);
    const ff_shape *shape = variant ? variant->shape : NULL;
    const ff_constant *constant =
        shape && ff_is_enum(shape) ? ff_constant_of(e->walk.context, shape->parts, value) : NULL;
    if (!shape || (ff_is_enum(shape) && !constant)) {
        return ff_fail_at(&e->walk, FORMFIT_INEXPRESSIBLE, value,
                          "the adapted schema has no place for this %s; give the schema of this "
                          "location a `type` that includes it",
                          ff_type_name(ff_kind_of(value)));
    }
    if (constant && shape->meaning == FF_LABEL) {
        ff_write_string(e->walk.out, constant->label);
    } else if (shape->meaning == FF_JSON_TEXT) {
        return encode_text(e, value);
    } else if (!shape->parts || constant) {
        ff_write_value(e->walk.out, value);
    } else if (shape->meaning == FF_TUPLE) {
        return encode_tuple(e, shape, value);
    } else if (shape->meaning != FF_PLAIN) {
        return encode_wrapped(e, shape, value);
    } else {
        return ff_is(value, FF_OBJECTS) ? encode_object(e, shape, value)
                                        : encode_items(e, shape, value + 1, 0, ff_after(value));
    }
    return FORMFIT_VALID;
}

/* The adapted schema can be narrower in its constraints too, as where a property is declared only
 * under a condition that does not hold. */
static formfit_status confirm(formfit_context *context, const formfit_adapter *adapter,
                              ff_document *document, ff_text encoded) {
    const formfit_schema *adapted = NULL;
    formfit_status status = ff_compiled_edition(context, adapter, FF_REPLY_SCHEMA, &adapted);
    status = status == FORMFIT_VALID ? ff_read_or_report(context, document, encoded) : status;
    if (status == FORMFIT_VALID) {
        status = ff_validate_value(context, adapted, document, document->root, FF_TO_PRODUCE);
    }
    ff_forget_offsets(context, 0);
    return status == FORMFIT_INVALID ? FORMFIT_INEXPRESSIBLE : status;
}

formfit_status ff_encode(formfit_context *context, const formfit_adapter *adapter, ff_text text,
                         ff_text *encoded) {
    ff_document *document = ff_context_document(context);
    ff_adapt_scratch *scratch = ff_adapt_scratch_of(context);
    if (!document || !scratch) {
        return FORMFIT_NO_MEMORY;
    }
    formfit_status status = ff_read_or_report(context, document, text);
    if (status == FORMFIT_VALID) {
        status =
            ff_validate_value(context, adapter->schema, document, document->root, FF_TO_PRODUCE);
    }
    if (status != FORMFIT_VALID) {
        return status;
    }
    ff_buffer_clear(&scratch->text);
    if (adapter->root.variants) {
        encoder e = {
            .walk = ff_walk_start(context, adapter, document->root, text.length, &scratch->text),
            .evaluator = ff_evaluator_start(context, adapter->shown, text.length, FF_TO_PRODUCE)};
        size_t first_error = context->result.error_count;
        status = e.evaluator ? encode_slot(&e, &adapter->root, document->root) : FORMFIT_NO_MEMORY;
        status = ff_walk_end(&e.walk, status, first_error);
        ff_release(&context->allocator, (void *)e.values);
    } else {
        ff_write_value(&scratch->text, document->root);
    }
    *encoded = ff_buffer_text(&scratch->text);
    status = encoded->data ? status : FORMFIT_NO_MEMORY;
    return status == FORMFIT_VALID && adapter->root.variants
               ? confirm(context, adapter, &scratch->restored, *encoded)
               : status;
}

formfit_status formfit_encode(formfit_context *context, const formfit_adapter *adapter,
                              const char *text, size_t length) {
    ff_begin(context);
    ff_text encoded;
    formfit_status status = ff_encode(context, adapter, (ff_text){text, length}, &encoded);
    if (status == FORMFIT_VALID) {
        ff_set_value(context, encoded);
    }
    return ff_finish(context, status);
}
