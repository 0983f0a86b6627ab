#include "adapt/building/measure.h"

#include "adapt/building/containers.h"
#include "adapt/building/overlap.h"

enum {
    LARGEST_REPEATED = 8 /* A shape of more parts than this is referred to, not written again. */
};

#define SIZE_CEILING ((uint64_t)1 << 40)

typedef struct listing {
    uint32_t visit;
    ff_shape **tail;
    bool cyclic;
    uint16_t tallest;
} listing;

static void list_slot(listing *l, const ff_slot *slot) {
    FF_EACH_VARIANT(variant, slot) {
        ff_shape *shape = variant->shape;
        ff_parts *parts = shape->parts;
        if (!parts) {
            continue;
        }
        if (parts->visit == l->visit) {
            parts->uses++;
            parts->recurs |= parts->unfinished;
            l->cyclic |= parts->unfinished;
            continue;
        }
        parts->visit = l->visit;
        parts->uses = 1;
        parts->recurs = false;
        parts->unfinished = true;
        parts->loops = false;
        shape->height = 0;
        for (size_t i = 0; i <= parts->field_count; i++) {
            list_slot(l, ff_slot_at(parts, i));
            shape->reshapes |= ff_slot_reshapes(ff_slot_at(parts, i));
            parts->loops |= ff_slot_loops(ff_slot_at(parts, i));
        }
        uint16_t height = ff_shape_height(shape);
        l->tallest = FF_MAX(l->tallest, height);
        shape->height = parts->stands_alone ? 0 : height;
        parts->unfinished = false;
        parts->next = NULL;
        *l->tail = shape;
        l->tail = &parts->next;
    }
}

/* Carries `reshapes` round the cycles. */
static void spread_reshaping(ff_builder *b, ff_shape *shapes) {
    for (bool changed = true; changed && b->work >= 0;) {
        changed = false;
        for (ff_shape *shape = shapes; shape; shape = shape->parts->next) {
            for (size_t i = 0; !shape->reshapes && i <= shape->parts->field_count; i++) {
                shape->reshapes = ff_slot_reshapes(ff_slot_at(shape->parts, i));
                changed |= shape->reshapes;
                b->work--;
            }
        }
    }
}

static bool separate_all(ff_builder *b, formfit_adapter *adapter) {
    bool changed = ff_separate_variants(b, &adapter->root);
    for (ff_shape *shape = adapter->shapes; shape; shape = shape->parts->next) {
        for (size_t i = 0; shape->reshapes && i <= shape->parts->field_count; i++) {
            changed |= ff_separate_variants(b, ff_slot_at(shape->parts, i));
        }
    }
    return changed;
}

static void add_size(ff_size *total, ff_size size) {
    total->shapes = FF_MIN(total->shapes + size.shapes, SIZE_CEILING);
    total->properties = FF_MIN(total->properties + size.properties, SIZE_CEILING);
    total->enum_members = FF_MIN(total->enum_members + size.enum_members, SIZE_CEILING);
    total->characters = FF_MIN(total->characters + size.characters, SIZE_CEILING);
}

static bool counts_each_use(const ff_target *target) {
    return target->recursion == FF_NO_RECURSION;
}

static void add_slot_size(const ff_target *target, ff_size *total, const ff_slot *slot) {
    FF_EACH_VARIANT(variant, slot) {
        const ff_parts *parts = variant->shape->parts;
        total->shapes++;
        if (parts && (counts_each_use(target) || !(parts->recurs || parts->definition.data))) {
            add_size(total, parts->size);
        }
    }
}

static ff_size size_of(const ff_target *target, const ff_shape *shape) {
    ff_parts *parts = shape->parts;
    ff_size size = {0};
    for (size_t i = 0; parts->constants_enforced && i < parts->constant_count; i++) {
        size.enum_members++;
        size.characters += parts->constants[i].label.length;
    }
    for (size_t i = 0; shape->wire == FF_OBJECTS && i < parts->field_count; i++) {
        size.properties++;
        size.characters += parts->fields[i].key.length;
    }
    for (size_t i = 0; i <= parts->field_count; i++) {
        add_slot_size(target, &size, ff_slot_at(parts, i));
    }
    return size;
}

static ff_text wanted_name(const ff_shape *shape) {
    ff_terms terms = shape->parts->terms;
    ff_text key = terms.count > 0 ? ff_key_of(terms.items[0].node) : FF_NO_TEXT;
    return key.data ? key : ff_text_of(ff_is_enum(shape) ? "choice" : "part");
}

ff_size ff_measure(ff_builder *b, formfit_adapter *adapter) {
    listing l = {0};
    do {
        l = (listing){.visit = l.visit + 1, .tail = &adapter->shapes};
        adapter->shapes = NULL;
        list_slot(&l, &adapter->root);
        if (l.cyclic) {
            spread_reshaping(b, adapter->shapes);
        }
        adapter->reshapes = ff_slot_reshapes(&adapter->root);
    } while (adapter->reshapes && !b->options->same_shape && separate_all(b, adapter) &&
             b->work >= 0);

    b->cyclic = l.cyclic;
    b->tallest = l.tallest;
    ff_size total = {0};
    ff_map taken = {.arena = b->arena};
    for (ff_shape *shape = adapter->shapes; shape && b->work >= 0; shape = shape->parts->next) {
        ff_parts *parts = shape->parts;
        parts->size = size_of(b->target, shape);
        bool is_large = parts->size.shapes + parts->size.enum_members > LARGEST_REPEATED;
        /* A shape within a cycle is measured only down to the reference that closes the cycle, so
         * a copy of it elsewhere could pass the limit on depth. It is referred to instead. */
        if (parts->recurs || parts->stands_alone ||
            (parts->uses > 1 && (is_large || parts->loops))) {
            parts->definition = ff_claim_name(&taken, FF_IDENTIFIER, wanted_name(shape), shape);
            ff_builder_check(b, parts->definition.data != NULL);
            if (!counts_each_use(b->target)) {
                total.characters += parts->definition.length;
                add_size(&total, parts->size);
            }
        }
    }
    add_slot_size(b->target, &total, &adapter->root);
    return total;
}
