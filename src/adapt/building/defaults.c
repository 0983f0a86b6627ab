#include "adapt/building/defaults.h"

/* In such a `oneOf`, an object without the property may match a second branch. */
static bool counts_untagged_objects(const ff_step *step) {
    size_t objects = 0;
    for (uint32_t i = 0; step->operation == FF_ONE_OF && !ff_string_discriminator(step) &&
                         i < step->count && objects < 2;
         i++) {
        objects += (step->branches[i]->accepts & FF_OBJECTS) != 0;
    }
    return objects > 1;
}

/* Whether the verdict on the object can turn on this optional property's being removed, or else on
 * its being added. */
static bool tests_presence(ff_builder *b, ff_terms terms, ff_text name, bool is_removed) {
    b->work -= (int64_t)terms.count;
    FF_EACH_TERM(term, terms) {
        const ff_object_rules *rules = term->node->object;
        const ff_name *entry = rules ? ff_names_find(&rules->names, name) : NULL;
        bool tests =
            rules &&
            ((is_removed ? rules->min_properties > 0 : rules->max_properties < FF_UNBOUNDED) ||
             rules->dependency_count > 0 || (entry && entry->required));
        for (const ff_step *step = term->node->steps; step; step = step->next) {
            tests |= step->operation == FF_NOT || step->operation == FF_DEPENDENT ||
                     (is_removed && counts_untagged_objects(step));
        }
        if (tests) {
            return true;
        }
    }
    return false;
}

bool ff_null_means_absence(ff_builder *b, const ff_case *c, const ff_field *field) {
    /* Elsewhere null is sent as it is, and so needs no other meaning. */
    bool is_reshaped = field->required_on_wire
                           ? ff_variant_with(&field->slot, FF_PLAIN, FF_NULLS) != NULL
                           : field->slot.variants->shape->meaning == FF_OR_NULL;
    return is_reshaped && !b->options->same_shape &&
           ff_is(ff_default_in(field->slot.terms), FF_NULLS) &&
           !tests_presence(b, c->terms, field->name, true) &&
           !tests_presence(b, c->hints, field->name, true);
}

bool ff_is_optional_tag(ff_builder *b, const ff_case *c, const ff_field *field) {
    const ff_slot_variant *only = field->slot.variants;
    if (only->next || !ff_is_enum(only->shape) || only->shape->parts->constant_count > 1 ||
        b->options->same_shape) {
        return false;
    }
    const ff_value *value = ff_default_in(field->slot.terms);
    return value && ff_constant_of(b->context, only->shape->parts, value) &&
           !tests_presence(b, c->terms, field->name, false) &&
           !tests_presence(b, c->hints, field->name, false);
}

/* An optional property needs no list to say a null that means absence: it is just left out. An
 * array would look like that list, which stays readable. */
static void unlist_null(ff_field *field) {
    ff_slot_variant *list = field->slot.variants;
    const ff_slot *item = &list->shape->parts->rest;
    if (item->variants->shape->wire != FF_ARRAYS &&
        item->variants->shape->meaning != FF_JSON_TEXT && !item->is_raw) {
        list->shape->history |= FF_UNSENT;
        list->shape->kinds = FF_NULLS;
        list->next = item->variants;
    } else {
        field->null_is_absence = false;
    }
}

/* Marks the first variant of this meaning and these kinds as unsent, and moves it to the front. */
static void withhold(ff_slot *slot, ff_meaning meaning, ff_kinds kinds) {
    for (ff_slot_variant **place = &slot->variants; *place; place = &(*place)->next) {
        ff_slot_variant *variant = *place;
        if (variant->shape->meaning == meaning && variant->shape->kinds == kinds) {
            variant->shape->history |= FF_UNSENT;
            *place = variant->next;
            variant->next = slot->variants;
            slot->variants = variant;
            return;
        }
    }
}

static void give_tags(ff_parts *parts) {
    for (size_t i = 0; i < parts->field_count; i++) {
        ff_field *field = &parts->fields[i];
        if (field->tag == FF_OPTIONAL_TAG && ff_is_enum(field->slot.variants->shape)) {
            field->tag = FF_GIVEN_TAG;
            field->required_on_wire = true;
            withhold(&field->slot, FF_ABSENT, 0);
        }
    }
    parts->has_optional_tag = false;
}

static void give_tags_in_union(const ff_slot *slot) {
    size_t objects = 0;
    FF_EACH_VARIANT(variant, slot) {
        objects += variant->shape->kinds == FF_OBJECTS;
    }
    for (const ff_slot_variant *variant = slot->variants; objects > 1 && variant;
         variant = variant->next) {
        const ff_shape *shape = variant->shape;
        /* Objects that differ only in their optional tags may have been boxed. */
        shape = shape->meaning == FF_BOX ? shape->parts->fields[0].slot.variants->shape : shape;
        if (shape->parts && shape->parts->has_optional_tag) {
            give_tags(shape->parts);
        }
    }
}

static void settle_null(formfit_adapter *adapter, ff_field *field) {
    if (!field->null_is_absence) {
        adapter->has_absent_nulls |=
            field->tag != FF_GIVEN_TAG && ff_variant_with(&field->slot, FF_ABSENT, FF_NULLS);
    } else if (field->required_on_wire) {
        withhold(&field->slot, FF_BOX, FF_NULLS);
    } else {
        unlist_null(field);
    }
}

void ff_settle_defaults(formfit_adapter *adapter) {
    bool has_tags = false;
    for (const ff_shape *shape = adapter->shapes; shape; shape = shape->parts->next) {
        has_tags |= shape->parts->has_optional_tag;
    }
    if (has_tags) {
        give_tags_in_union(&adapter->root);
    }
    for (const ff_shape *shape = adapter->shapes; has_tags && shape; shape = shape->parts->next) {
        for (size_t i = 0; i <= shape->parts->field_count; i++) {
            give_tags_in_union(ff_slot_at(shape->parts, i));
        }
    }
    adapter->has_absent_nulls = false;
    for (const ff_shape *shape = adapter->shapes; shape; shape = shape->parts->next) {
        for (size_t i = 0; shape->reshapes && i < shape->parts->field_count; i++) {
            settle_null(adapter, &shape->parts->fields[i]);
        }
    }
}
