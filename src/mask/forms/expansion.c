/* Expands a formula's unions and conditions into variants. */
#include "mask/forms/expansion.h"

enum {
    MOST_VARIANTS = 1024,
    MOST_WITH_NEGATIONS = 48,
    MOST_RIVALS = 4,
    DEEPEST_CHOICE = 64,
    STEPS_PER_DRAFT = 16
};

ff_variant *ff_finish_draft(ff_expansion *x, const ff_draft *draft, ff_kinds kinds) {
    ff_formula *formula = x->formula;
    x->is_abandoned |=
        formula->variant_count >= (x->has_negated ? MOST_WITH_NEGATIONS : MOST_VARIANTS);
    ff_variant *variant = x->is_abandoned ? NULL : FF_GUIDE_NEW(x->guide, ff_variant, 1);
    if (!variant) {
        x->is_abandoned = true;
        return NULL;
    }
    *variant = (ff_variant){.formula = formula,
                            .view = draft->view,
                            .facts = draft->facts,
                            .kinds = kinds,
                            .judged = draft->view->is_partial ? FF_ALL_KINDS : draft->judged,
                            .has_rivals = draft->has_rivals,
                            .may_apply_more = draft->may_apply_more || draft->view->is_partial};
    *x->end = variant;
    x->end = &variant->next;
    formula->variant_count++;
    formula->kinds |= kinds;
    return variant;
}

void ff_expand_with_fact(ff_expansion *x, ff_draft draft, ff_fact fact) {
    ff_fact *kept = FF_GUIDE_NEW(x->guide, ff_fact, 1);
    if (kept) {
        fact.next = draft.facts;
        draft.facts = memcpy(kept, &fact, sizeof fact);
        ff_expand_draft(x, draft);
    }
}

static ff_draft passing(ff_expansion *x, ff_draft draft, const ff_node *node,
                        const ff_scope *scope) {
    draft.view = ff_view_with(&x->guide->views, draft.view, node, scope);
    return draft;
}

static ff_draft failing(ff_expansion *x, ff_draft draft, ff_negation negation) {
    draft.negations = ff_negation_with(x->guide, draft.negations, negation);
    return draft;
}

static void expand_union(ff_expansion *x, ff_draft draft, const ff_step *step,
                         const ff_scope *scope) {
    bool is_exclusive = step->operation == FF_ONE_OF;
    bool negates = is_exclusive && x->detail == FF_IN_FULL;
    /* A discriminator soon leaves one branch, so negating the others would only cost time. */
    x->is_abandoned |= negates && (step->count > MOST_RIVALS || ff_string_discriminator(step));
    draft.has_rivals |= is_exclusive && !negates;
    draft.may_apply_more |= !is_exclusive;
    for (uint32_t i = 0; i < step->count && !x->is_abandoned; i++) {
        if (!(draft.kinds & step->branches[i]->accepts)) {
            continue;
        }
        ff_draft branch = passing(x, draft, step->branches[i], scope);
        for (uint32_t other = 0; negates && other < step->count; other++) {
            if (other != i) {
                branch =
                    failing(x, branch, (ff_negation){step->branches[other], scope, true, NULL});
            }
        }
        ff_expand_draft(x, branch);
    }
}

static void expand_condition(ff_expansion *x, ff_draft draft, const ff_step *step,
                             const ff_scope *scope) {
    ff_draft met = passing(x, draft, step->branches[0], scope);
    ff_expand_draft(x, passing(x, met, step->branches[1], scope));
    ff_draft unmet = failing(x, draft, (ff_negation){.node = step->branches[0], .scope = scope});
    ff_expand_draft(x, passing(x, unmet, step->branches[2], scope));
}

/* Each property that has a dependent schema is present or absent: `present` has a bit for each. */
static void expand_dependents(ff_expansion *x, ff_draft draft, const ff_names *names,
                              const ff_scope *scope) {
    ff_draft others = draft;
    others.kinds &= (ff_kinds)~FF_OBJECTS;
    ff_expand_draft(x, others);
    draft.kinds &= FF_OBJECTS;
    x->has_negated = true;
    x->is_abandoned |= names->count > MOST_RIVALS;
    for (uint32_t present = 0; !x->is_abandoned && present >> names->count == 0; present++) {
        ff_draft choice = draft;
        ff_fact *facts = FF_GUIDE_NEW(x->guide, ff_fact, names->count);
        for (uint32_t i = 0; facts && i < names->count; i++) {
            bool is_present = present >> i & 1;
            facts[i] = (ff_fact){is_present ? FF_FACT_PRESENT : FF_FACT_ABSENT,
                                 .value = &names->entries[i].key, .next = choice.facts};
            choice.facts = &facts[i];
            choice = passing(x, choice, is_present ? names->entries[i].schema : NULL, scope);
        }
        ff_expand_draft(x, choice);
    }
}

/* The next step that the view has not followed by itself, or NULL. */
static const ff_step *take_step(ff_draft *draft, const ff_scope **scope) {
    for (;;) {
        while (!draft->next_step && draft->next_part < draft->view->count) {
            draft->next_step = draft->view->parts[draft->next_part++].node->steps;
        }
        const ff_step *step = draft->next_step;
        if (!step) {
            return NULL;
        }
        draft->next_step = step->next;
        *scope = draft->view->parts[draft->next_part - 1].inner_scope;
        if (step->operation > FF_ALL_OF) {
            return step;
        }
    }
}

/* False if the step leaves the draft to go on as one. */
static bool fork_at(ff_expansion *x, ff_draft *draft, const ff_step *step, const ff_scope *scope) {
    bool is_union = ff_is_union(step);
    ff_kinds open = draft->kinds & (ff_kinds)~step->passes;
    if (!open || x->detail >= (is_union ? FF_WITHOUT_UNIONS : FF_WITHOUT_NEGATIONS)) {
        draft->judged |= open;
        draft->may_apply_more = true;
        return false;
    }
    if (step->operation == FF_NOT) {
        *draft = failing(x, *draft, (ff_negation){.node = step->branches[0], .scope = scope});
        return false;
    }
    if (is_union) {
        expand_union(x, *draft, step, scope);
    } else if (step->operation == FF_IF) {
        expand_condition(x, *draft, step, scope);
    } else {
        expand_dependents(x, *draft, step->dependents, scope);
    }
    return true;
}

static void go_on(ff_expansion *x, ff_draft draft) {
    bool lists = draft.view->has_choices && x->detail < FF_WITHOUT_UNIONS;
    if (lists && !draft.has_rivals) {
        ff_add_listed_variants(x, &draft);
        return;
    }
    const ff_scope *scope = NULL;
    for (const ff_step *step; (step = take_step(&draft, &scope)) != NULL;) {
        if (fork_at(x, &draft, step, scope)) {
            return;
        }
    }
    if (draft.negations && x->detail < FF_WITHOUT_NEGATIONS) {
        ff_expand_negation(x, draft);
        return;
    }
    draft.judged |= draft.negations || (draft.view->has_choices && !lists) ? FF_ALL_KINDS : 0;
    if (lists) {
        ff_add_listed_variants(x, &draft);
    } else {
        ff_finish_draft(x, &draft, draft.kinds);
    }
}

void ff_expand_draft(ff_expansion *x, ff_draft draft) {
    draft.kinds &= draft.view->accepts;
    bool may_go_on = ff_guide_spend(x->guide, STEPS_PER_DRAFT) && x->depth < DEEPEST_CHOICE;
    /* The last level makes one variant, and must. */
    x->is_abandoned |= !may_go_on && x->detail < FF_WITHOUT_UNIONS;
    if (draft.kinds && !x->is_abandoned) {
        x->depth++;
        go_on(x, draft);
        x->depth--;
    }
}

void ff_expand_formula(ff_guide *guide, ff_formula *formula) {
    ff_draft draft = {
        .view = formula->view, .negations = formula->negations, .kinds = FF_ALL_KINDS};
    for (unsigned detail = FF_IN_FULL; detail <= FF_WITHOUT_UNIONS; detail++) {
        ff_expansion x = {guide, formula, &formula->variants, .detail = (ff_detail)detail};
        formula->variants = NULL;
        formula->variant_count = formula->kinds = 0;
        if (formula->constant) {
            ff_add_listed_variants(&x, &draft);
        } else {
            ff_expand_draft(&x, draft);
        }
        if (!x.is_abandoned) {
            break;
        }
    }
    formula->is_expanded = true;
}
