/* Making formulas, and the search for a value that satisfies one. */
#include "mask/forms/arrays.h"
#include "mask/forms/numbers.h"
#include "mask/forms/objects.h"
#include "validate/evaluator.h"

enum {
    DEEPEST_SEARCH = 32,
    STEPS_PER_SEARCH = 4
};

const ff_value *ff_literal(ff_kind kind) {
    static const char texts[][FF_PADDING] = {"null", "false", "true"};
    static const ff_value literals[] = {{texts[FF_NULL], 4, FF_SINGLE(FF_NULL)},
                                        {texts[FF_FALSE], 5, FF_SINGLE(FF_FALSE)},
                                        {texts[FF_TRUE], 4, FF_SINGLE(FF_TRUE)}};
    return &literals[kind];
}

static ff_formula *keep(ff_guide *guide, ff_formula formula) {
    ff_formula *kept = FF_GUIDE_NEW(guide, ff_formula, 1);
    return kept ? memcpy(kept, &formula, sizeof formula) : NULL;
}

ff_formula *ff_formula_of(ff_guide *guide, const ff_view *view, const ff_negation *negations) {
    ff_formula formula = {.view = view, .negations = negations};
    if (negations) {
        return keep(guide, formula);
    }
    void **slot = ff_view_slot(&guide->views, view);
    if (slot && !*slot) {
        *slot = keep(guide, formula);
    }
    return slot ? *slot : NULL;
}

ff_formula *ff_formula_equal_to(ff_guide *guide, const ff_value *constant) {
    return keep(guide, (ff_formula){.view = &guide->views.anything, .constant = constant});
}

const ff_negation *ff_negation_with(ff_guide *guide, const ff_negation *list, ff_negation added) {
    ff_negation *kept = FF_GUIDE_NEW(guide, ff_negation, 1);
    added.next = list;
    return kept ? memcpy(kept, &added, sizeof added) : NULL;
}

ff_verdict ff_formula_check(ff_guide *guide, const ff_formula *formula, const ff_value *value) {
    ff_verdict verdict = ff_view_check(&guide->views, formula->view, value);
    for (const ff_negation *at = formula->negations; at && verdict == FF_PASSES; at = at->next) {
        ff_verdict inner = ff_evaluate(guide->evaluator, at->node, value, at->scope);
        if (inner != FF_FAILS) {
            verdict = inner == FF_PASSES ? FF_FAILS : inner;
        }
    }
    return verdict;
}

void ff_apply_counts(const ff_variant *variant, uint32_t *least, uint32_t *most) {
    for (const ff_fact *fact = variant->facts; fact; fact = fact->next) {
        if (fact->kind == FF_FACT_AT_LEAST) {
            *least = FF_MAX(*least, fact->count);
        } else if (fact->kind == FF_FACT_AT_MOST) {
            *most = FF_MIN(*most, fact->count);
        }
    }
}

static bool has_value(ff_guide *guide, ff_variant *variant, ff_kinds kinds) {
    switch (kinds) {
    case FF_OBJECTS:
        return ff_object_is_viable(guide, variant);
    case FF_ARRAYS:
        return ff_array_is_viable(guide, variant);
    case FF_STRINGS:
        return ff_string_is_viable(guide, variant);
    case FF_NUMBERS:
        return ff_number_is_viable(guide, variant);
    default:
        return (!(variant->judged & kinds) && !variant->has_rivals) ||
               ff_formula_check(guide, variant->formula,
                                ff_literal((ff_kind)__builtin_ctz(kinds))) != FF_FAILS;
    }
}

/* A value that needs itself inside it does not exist, so a variant that is under search counts as
 * having none. A failure that rests on that is remembered only by the outermost search. */
bool ff_search_variant(ff_guide *guide, ff_variant *variant, ff_kinds kinds) {
    if (variant->searching & kinds) {
        guide->assumptions++;
        return false;
    }
    uint32_t assumptions = guide->assumptions;
    variant->searching |= kinds;
    bool is_viable = ++guide->search_depth > DEEPEST_SEARCH ||
                     !ff_guide_spend(guide, STEPS_PER_SEARCH) || has_value(guide, variant, kinds);
    guide->search_depth--;
    variant->searching &= (ff_kinds)~kinds;
    if (is_viable || guide->assumptions == assumptions || guide->search_depth == 0) {
        variant->searched |= kinds;
        variant->viable |= is_viable ? kinds : 0;
    }
    return is_viable;
}

bool ff_formula_is_viable(ff_guide *guide, ff_formula *formula) {
    /* The cheapest searches are first. */
    static const ff_kinds families[] = {FF_NULLS,   1 << FF_FALSE, 1 << FF_TRUE, FF_STRINGS,
                                        FF_NUMBERS, FF_ARRAYS,     FF_OBJECTS};
    if (!formula) {
        return false;
    }
    for (ff_variant *variant = ff_variants_of(guide, formula); variant; variant = variant->next) {
        for (size_t i = 0; i < FF_COUNT(families); i++) {
            if (variant->viable || ff_variant_is_viable(guide, variant, families[i])) {
                return true;
            }
        }
    }
    return false;
}
