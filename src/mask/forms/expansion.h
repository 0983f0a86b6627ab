/* What the parts of the expansion of a formula share. */
#ifndef FF_MASK_FORMS_EXPANSION_H
#define FF_MASK_FORMS_EXPANSION_H

#include "mask/forms/formula.h"

/* Variants can multiply. When there are too many, the expansion starts again at the next level,
 * and leaves more to the evaluator. */
typedef enum ff_detail {
    FF_IN_FULL,
    FF_WITHOUT_RIVALS,    /* The other branches of a `oneOf` are not negated. */
    FF_WITHOUT_NEGATIONS, /* Nor is anything else, so conditions stay closed. */
    FF_WITHOUT_UNIONS
} ff_detail;

typedef struct ff_expansion {
    ff_guide *guide;
    ff_formula *formula;
    ff_variant **end; /* Of the list of variants */
    ff_detail detail;
    uint32_t depth;
    bool has_negated;
    bool is_abandoned;
} ff_expansion;

/* A variant in the making. Each choice works on a copy. */
typedef struct ff_draft {
    const ff_view *view;
    size_t next_part; /* The steps of the parts before it have been seen, up to `next_step`. */
    const ff_step *next_step;
    const ff_negation *negations; /* Those not yet dealt with */
    const ff_fact *facts;
    ff_kinds kinds, judged;
    bool has_rivals, may_apply_more;
} ff_draft;

/* Adds the variants that the draft leads to. */
void ff_expand_draft(ff_expansion *x, ff_draft draft);

/* The same, with one fact more. */
void ff_expand_with_fact(ff_expansion *x, ff_draft draft, ff_fact fact);

/* The same, once for each way in which a value can fail the draft's first negation. */
void ff_expand_negation(ff_expansion *x, ff_draft draft);

/* Adds the variants for the draft's `enum` or `const`, or for the formula's constant. */
void ff_add_listed_variants(ff_expansion *x, const ff_draft *draft);

/* NULL if the expansion is abandoned. */
ff_variant *ff_finish_draft(ff_expansion *x, const ff_draft *draft, ff_kinds kinds);

#endif
