/* Gathers a variant's bounds and multiples. */
#include "mask/forms/numbers.h"

typedef struct gatherer {
    ff_guide *guide;
    ff_variant *variant;
    ff_number_form *form;
} gatherer;

static void raise_low(ff_number_side *side, const ff_decimal *low, bool excludes) {
    int order = ff_decimal_compare(low, &side->low);
    if (order > 0 || (order == 0 && excludes)) {
        side->low = *low;
        side->excludes_low = excludes;
    }
}

static void lower_high(ff_number_side *side, const ff_decimal *high, bool excludes) {
    int order = side->has_high ? ff_decimal_compare(high, &side->high) : -1;
    if (order < 0 || (order == 0 && excludes)) {
        side->high = *high;
        side->excludes_high = excludes;
        side->has_high = true;
    }
}

/* `toward` is the side that lies beyond the bound: 0 for a lower bound, and 1 for an upper. */
static void add_limit(const gatherer *g, ff_text bound, size_t toward, bool excludes) {
    ff_decimal size;
    if (!ff_decimal_read(&size, bound)) {
        g->variant->judged |= FF_NUMBERS;
        return;
    }
    ff_decimal_trim(&size);
    ff_number_form *form = g->form;
    form->sides = form->sides ? form->sides : FF_GUIDE_NEW(g->guide, ff_number_side, 2);
    if (!form->sides) {
        return;
    }
    bool is_on_that_side = (bound.data[0] == '-') == toward;
    if (is_on_that_side || size.length == 0) {
        raise_low(&form->sides[toward], &size, excludes);
    }
    if (!is_on_that_side || size.length == 0) {
        lower_high(&form->sides[!toward], &size, excludes);
    } else {
        form->sides[!toward].is_empty = true;
    }
}

static void add_bound(const gatherer *g, const ff_value *bound, size_t toward, bool excludes) {
    if (bound) {
        add_limit(g, ff_value_text(bound), toward, excludes);
    }
}

static void add_step(const gatherer *g, ff_text divisor) {
    ff_decimal size;
    ff_decimal_step step;
    if (!ff_decimal_read(&size, divisor) || !ff_step_of(&step, size) ||
        !ff_join_steps(&g->form->step, step)) {
        g->variant->judged |= FF_NUMBERS;
    }
}

static void add_rules(const gatherer *g, const ff_number_rules *rules) {
    add_bound(g, rules->minimum, 0, false);
    add_bound(g, rules->exclusive_minimum, 0, true);
    add_bound(g, rules->maximum, 1, false);
    add_bound(g, rules->exclusive_maximum, 1, true);
    if (rules->multiple_of) {
        add_step(g, ff_value_text(rules->multiple_of));
    }
    if (rules->format) {
        g->form->kinds &= FF_INTEGERS;
        add_step(g, FF_TEXT("1"));
        add_limit(g, ff_text_of(rules->format->least), 0, false);
        add_limit(g, ff_text_of(rules->format->greatest), 1, false);
    }
}

const ff_number_form *ff_number_form_of(ff_guide *guide, ff_variant *variant) {
    ff_number_form *form = variant->number ? NULL : FF_GUIDE_NEW(guide, ff_number_form, 1);
    if (!form) {
        return variant->number;
    }
    gatherer g = {guide, variant, form};
    form->kinds = variant->kinds & FF_NUMBERS;
    form->step.factor = !(form->kinds & 1 << FF_FRACTION);
    if (variant->listed) {
        add_rules(&g, &(ff_number_rules){.minimum = *variant->listed, .maximum = *variant->listed});
    }
    for (size_t i = 0; i < variant->view->count; i++) {
        if (variant->view->parts[i].node->number) {
            add_rules(&g, variant->view->parts[i].node->number);
        }
    }
    for (const ff_fact *fact = variant->facts; fact; fact = fact->next) {
        if (fact->kind == FF_FACT_ABOVE || fact->kind == FF_FACT_BELOW) {
            add_bound(&g, fact->value, fact->kind == FF_FACT_BELOW, !fact->or_equal);
        }
    }
    return variant->number = form;
}

bool ff_number_is_viable(ff_guide *guide, ff_variant *variant) {
    const ff_number_form *form = ff_number_form_of(guide, variant);
    ff_number_prefix plus = {FF_TEXT("+"), FF_AFTER_MINUS, guide->digits};
    ff_number_prefix minus = {FF_TEXT("-"), FF_AFTER_MINUS, guide->digits};
    return form && form->kinds &&
           (ff_number_can_go_on(form, &plus) || ff_number_can_go_on(form, &minus));
}
