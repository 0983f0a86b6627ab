#include "adapt/building/overlap.h"

#include "adapt/building/new_shapes.h"

enum {
    MOST_LOOKS = 64 /* Into containers, for one pair of variants */
};

/* Whether a reply can have the structure of two variants, and if so whether it means the same in
 * both. They are listed from best to worst, and in doubt the worse is assumed. */
typedef enum overlap {
    NO_OVERLAP,
    SAME_MEANING,
    CONFLICT
} overlap;

static overlap compare_shapes(ff_builder *b, const ff_shape *x, const ff_shape *y, int *looks);

static overlap compare_slots(ff_builder *b, const ff_slot *x, const ff_slot *y, int *looks) {
    overlap worst = NO_OVERLAP;
    FF_EACH_VARIANT(one, x) {
        FF_EACH_VARIANT(other, y) {
            overlap found = compare_shapes(b, one->shape, other->shape, looks);
            if (found == CONFLICT) {
                return found;
            }
            worst = FF_MAX(worst, found);
        }
    }
    return worst;
}

static overlap compare_enums(ff_builder *b, const ff_shape *x, const ff_shape *y) {
    overlap worst = NO_OVERLAP;
    for (size_t i = 0; i < x->parts->constant_count && worst != CONFLICT; i++) {
        const ff_constant *constant = &x->parts->constants[i];
        const ff_constant *equal = ff_constant_of(b->context, y->parts, constant->value);
        const ff_constant *alike =
            x->wire == FF_STRINGS ? ff_constant_labelled(y->parts, constant->label) : equal;
        b->work -= y->parts->by_wire.count > 0 ? 1 : 1 + (int64_t)y->parts->constant_count / 4;
        if (alike) {
            worst = alike == equal ? SAME_MEANING : CONFLICT;
        }
    }
    return worst;
}

static bool is_shallow(const ff_slot *slot) {
    return ff_slot_height(slot) == 0;
}

/* Compares only the fields of `x` with shallow slots, or only the others, as `shallow` says. */
static overlap compare_fields(ff_builder *b, const ff_shape *x, const ff_shape *y, bool shallow,
                              int *looks) {
    overlap worst = SAME_MEANING;
    for (size_t i = 0; i < x->parts->field_count; i++) {
        const ff_field *field = &x->parts->fields[i];
        b->work--;
        if (is_shallow(&field->slot) != shallow) {
            continue;
        }
        const ff_field *other = ff_field_keyed(y->parts, field->key);
        overlap found =
            compare_slots(b, &field->slot, other ? &other->slot : &y->parts->rest, looks);
        if (found == NO_OVERLAP && (field->required || (other && other->required))) {
            return NO_OVERLAP;
        }
        bool means_the_same =
            other ? other->role == field->role && ff_text_equal(other->name, field->name)
                  : field->role == FF_HOLDS_ONE && ff_text_equal(field->key, field->name);
        worst = found == NO_OVERLAP || means_the_same ? FF_MAX(worst, found) : CONFLICT;
    }
    return worst;
}

static overlap compare_objects(ff_builder *b, const ff_shape *x, const ff_shape *y, int *looks) {
    /* A tuple's further items start where its positions end. */
    bool are_alike = x->meaning == y->meaning &&
                     (x->meaning != FF_TUPLE || x->parts->field_count == y->parts->field_count);
    overlap worst = are_alike ? SAME_MEANING : CONFLICT;
    /* Tags and missing keys first: they settle most pairs, and need no descent. */
    for (unsigned pass = 0; pass < 4; pass++) {
        overlap found = pass % 2 == 0 ? compare_fields(b, x, y, pass < 2, looks)
                                      : compare_fields(b, y, x, pass < 2, looks);
        if (found == NO_OVERLAP) {
            return found;
        }
        worst = FF_MAX(worst, found);
    }
    overlap rest = compare_slots(b, &x->parts->rest, &y->parts->rest, looks);
    return FF_MAX(worst, rest);
}

static overlap compare_shapes(ff_builder *b, const ff_shape *x, const ff_shape *y, int *looks) {
    if (!(x->wire & y->wire)) {
        return NO_OVERLAP;
    }
    if (x == y) {
        return SAME_MEANING;
    }
    if (--b->work >= 0 && ff_is_enum(x) && ff_is_enum(y)) {
        return compare_enums(b, x, y);
    }
    if (!x->reshapes && !y->reshapes) {
        return SAME_MEANING;
    }
    if (!x->parts && !y->parts) {
        return x->meaning == y->meaning ? SAME_MEANING : CONFLICT;
    }
    if (!x->parts || !y->parts || ff_is_enum(x) || ff_is_enum(y) || --*looks < 0 || b->work < 0) {
        return CONFLICT;
    }
    if (x->wire == FF_OBJECTS) {
        return compare_objects(b, x, y, looks);
    }
    bool are_lists = x->meaning == y->meaning && x->parts->field_count + y->parts->field_count == 0;
    return are_lists && compare_slots(b, &x->parts->rest, &y->parts->rest, looks) != CONFLICT
               ? SAME_MEANING
               : CONFLICT;
}

/* Boxes the later variant if it is reshaped anyway, and otherwise the earlier. A box is not boxed
 * again, and the null for an absent property never is. */
static ff_slot_variant *choose_to_box(ff_slot_variant *earlier, ff_slot_variant *later) {
    if (earlier->shape->meaning == FF_BOX || later->shape->meaning == FF_BOX) {
        return earlier->shape->meaning == FF_BOX ? later : earlier;
    }
    return later->shape->reshapes && later->shape->meaning != FF_ABSENT ? later : earlier;
}

static void take_keys(ff_builder *b, ff_map *taken, const ff_slot *slot) {
    FF_EACH_VARIANT(variant, slot) {
        ff_parts *parts = variant->shape->parts;
        for (size_t i = 0; parts && i < parts->field_count; i++) {
            ff_builder_check(b, ff_map_set(taken, parts->fields[i].key, parts));
        }
    }
}

/* Puts the variant in an object, under a key that no other variant has. */
static void box(ff_builder *b, ff_map *taken, ff_slot_variant *variant) {
    ff_kind kind = (ff_kind)__builtin_ctz(variant->shape->kinds);
    bool is_named = kind >= FF_STRING && variant->shape->kinds == 1U << kind;
    ff_text wanted = ff_text_of(is_named ? ff_type_name(kind) : "value");
    ff_text key = ff_claim_name(taken, FF_IDENTIFIER, wanted, variant);
    ff_shape *boxed = ff_builder_check(b, key.data != NULL)
                          ? ff_new_box(b, ff_slot_of(b, variant->shape), key)
                          : NULL;
    variant->shape = boxed ? boxed : variant->shape;
}

bool ff_separate_variants(ff_builder *b, ff_slot *slot) {
    if (!slot->variants || !slot->variants->next || !ff_slot_reshapes(slot)) {
        return false;
    }
    ff_map taken = {.arena = b->arena};
    FF_EACH_VARIANT(earlier, slot) {
        for (ff_slot_variant *later = earlier->next; later && b->work >= 0; later = later->next) {
            if (compare_shapes(b, earlier->shape, later->shape, &(int){MOST_LOOKS}) == CONFLICT) {
                if (taken.count == 0) {
                    take_keys(b, &taken, slot);
                }
                box(b, &taken, choose_to_box(earlier, later));
            }
        }
    }
    return taken.count > 0;
}
