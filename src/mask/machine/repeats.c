#include "mask/machine/repeats.h"

#include "mask/forms/arrays.h"
#include "json/equality.h"

enum {
    /* An integer with room for this many more digits has at least a thousand endings. */
    PLENTY_OF_DIGITS = 4,
    STEPS_PER_ITEM = 4,
    STEPS_PER_PREFIX = 256
};

uint64_t ff_item_hash(const ff_value *item) {
    return ff_mix(ff_value_hash(item), 0);
}

const ff_seen *ff_items_to_avoid(const ff_level *level) {
    if (level->kind != FF_ARRAY || !level->seen) {
        return NULL;
    }
    FF_EACH_TRACK(track, level) {
        if (!track->variant->array->is_unique) {
            return NULL;
        }
    }
    return level->seen;
}

bool ff_numbers_are_plentiful(const ff_number_form *form, const ff_number_prefix *prefix,
                              uint32_t more) {
    if (form->kinds & 1 << FF_FRACTION) {
        return true;
    }
    const ff_number_side *side = form->sides ? &form->sides[prefix->text.data[0] == '-'] : NULL;
    return prefix->stage == FF_IN_WHOLE_PART &&
           (!side || !side->has_high ||
            (side->low.point < side->high.point &&
             side->high.point >= (int32_t)(prefix->text.length + more) + PLENTY_OF_DIGITS));
}

/* `text` holds the prefix, and has room for its digits. */
static bool search_integers(ff_machine *m, const ff_number_form *form, char *text,
                            ff_number_prefix prefix, const ff_seen *seen) {
    size_t length = prefix.text.length;
    bool has_digits = prefix.stage > FF_AFTER_MINUS;
    if (has_digits) {
        ff_value whole = {text, (uint32_t)length, FF_SINGLE(FF_BIG_INTEGER)};
        if (ff_numbers_are_plentiful(form, &prefix, 0) ||
            (ff_number_can_end(form, &prefix) && !ff_was_seen(seen, ff_item_hash(&whole)))) {
            return true;
        }
    }
    if (prefix.stage == FF_AFTER_ZERO || prefix.digits_left == 0) {
        return false;
    }
    bool is_found = !ff_guide_spend(&m->guide, STEPS_PER_PREFIX);
    for (int digit = '0'; digit <= '9' && !is_found; digit++) {
        text[length] = (char)digit;
        ff_number_prefix longer = {{text, length + 1},
                                   digit == '0' && !has_digits ? FF_AFTER_ZERO : FF_IN_WHOLE_PART,
                                   prefix.digits_left - 1};
        is_found =
            ff_number_can_go_on(form, &longer) && search_integers(m, form, text, longer, seen);
    }
    return is_found;
}

bool ff_has_unseen_number(ff_machine *m, const ff_number_form *form, const ff_number_prefix *prefix,
                          const ff_seen *seen) {
    if (form->kinds & 1 << FF_FRACTION) {
        return true;
    }
    if (prefix->stage >= FF_AFTER_E) {
        return false;
    }
    char text[1 + FORMFIT_MOST_DIGITS + FF_PADDING] = {0};
    ff_number_prefix whole = *prefix;
    if (prefix->stage >= FF_AFTER_POINT) {
        /* Only zeros can follow the point, so the value is settled. */
        whole.text.length = ff_text_find(prefix->text, FF_TEXT("."));
        whole.stage = FF_AFTER_ZERO;
    }
    whole.text.data = memcpy(text, prefix->text.data, whole.text.length);
    return search_integers(m, form, text, whole, seen);
}

static bool has_any_unseen_number(ff_machine *m, ff_variant *variant, const ff_seen *seen) {
    ff_guide *guide = &m->guide;
    const ff_number_form *form =
        ff_variant_is_viable(guide, variant, FF_NUMBERS) ? ff_number_form_of(guide, variant) : NULL;
    ff_number_prefix plus = {FF_TEXT(""), FF_BEFORE_NUMBER, guide->digits};
    ff_number_prefix minus = {FF_TEXT("-"), FF_AFTER_MINUS, guide->digits};
    return form && (ff_has_unseen_number(m, form, &plus, seen) ||
                    ff_has_unseen_number(m, form, &minus, seen));
}

bool ff_has_unseen_value(ff_machine *m, ff_variant *variant, const ff_seen *seen) {
    ff_guide *guide = &m->guide;
    for (unsigned kind = FF_NULL; kind <= FF_TRUE; kind++) {
        if (ff_variant_is_viable(guide, variant, (ff_kinds)(1 << kind)) &&
            !ff_was_seen(seen, ff_item_hash(ff_literal((ff_kind)kind)))) {
            return true;
        }
    }
    for (uint32_t i = 0; i < variant->listed_count; i++) {
        if (!ff_guide_spend(guide, STEPS_PER_ITEM) ||
            !ff_was_seen(seen, ff_item_hash(variant->listed[i]))) {
            return true;
        }
    }
    return !variant->listed && ((variant->kinds & (FF_STRINGS | FF_CONTAINERS)) ||
                                has_any_unseen_number(m, variant, seen));
}
