#include "validate/explain/branch.h"

#include "validate/explain/leaves.h"
#include "validate/explain/survey.h"

enum {
    LEAST_EFFORT = 64, /* For one branch: nodes, members and items looked at */
    MOST_EFFORT = 2048,
    SHARED_EFFORT = 1 << 17 /* For all the branches of a wide union */
};

/* Whether every branch that takes `object` lists values for `key`, and not all the same ones. */
static bool is_tag(ff_surveyor *s, const ff_step *step, const ff_value *object,
                   const ff_value *key) {
    const ff_choices *first = NULL;
    bool differs = false;
    ff_leaves leaves;
    ff_leaves_start(&leaves, step, object);
    for (const ff_node *leaf; (leaf = ff_leaves_next(&leaves));) {
        const ff_view *view = ff_view_of(s->views, leaf, s->scope);
        const ff_node *property = ff_declaration_of(s->views, view, key);
        const ff_choices *choices = property ? ff_node_choices(s->views, property, s->scope) : NULL;
        if (!choices || choices->count == 0 || !ff_survey_spend(s, view->count)) {
            return false;
        }
        first = first ? first : choices;
        differs |=
            !ff_text_equal(ff_value_text(choices->members[0]), ff_value_text(first->members[0]));
    }
    return differs;
}

static const ff_value *find_unknown_tag(ff_surveyor *s, const ff_step *step, const ff_value *object,
                                        uint64_t refused_by_all) {
    for (const ff_value *key = object + 1; refused_by_all; key = ff_after(key + 1)) {
        if (refused_by_all & 1 && is_tag(s, step, object, key)) {
            return key;
        }
        refused_by_all >>= 1;
    }
    return NULL;
}

static const ff_value *find_missing_tag(ff_surveyor *s, const ff_step *step, const ff_value *object,
                                        const ff_node *likeliest) {
    const ff_view *view = ff_view_of(s->views, likeliest, s->scope);
    for (size_t part = 0; part < view->count && ff_survey_spend(s, 1); part++) {
        const ff_object_rules *rules = view->parts[part].node->object;
        for (uint32_t i = 0; rules && i < FF_MIN(rules->names.count, FF_MOST_TAGS); i++) {
            const ff_name *name = &rules->names.entries[i];
            if (name->required && ff_survey_spend(s, (size_t)(ff_after(object) - object) / 64) &&
                !ff_member(object, ff_value_text(&name->key)) &&
                is_tag(s, step, object, &name->key)) {
                return &name->key;
            }
        }
    }
    return NULL;
}

typedef struct candidate {
    uint32_t branch;
    const ff_node *node; /* The branch, or one of its own if it is a union */
    ff_survey found;
} candidate;

static void list_alternatives(ff_meant *meant, const candidate *candidates, size_t count,
                              const ff_survey *best, uint64_t tags) {
    for (const candidate *next = candidates; next < candidates + count; next++) {
        const ff_survey *found = &next->found;
        /* `required` is one fault to word, however many names are missing. */
        size_t faults = found->first.keyword == FF_KEYWORD_REQUIRED ? found->first.found : 1;
        bool is_simple = found->own_faults == 1 && found->faults == faults + found->forbidden;
        if (ff_compare_surveys(found, best, tags) != 0) {
            continue;
        }
        if (!is_simple) {
            meant->alternative_count = 0;
            return;
        }
        if (meant->tied_count++ < FF_MOST_TIED) {
            meant->alternatives[meant->alternative_count++] = found->first;
        }
    }
}

static void choose(ff_surveyor *s, ff_meant *meant, const candidate *candidates, size_t count,
                   const ff_step *step, const ff_value *value) {
    uint64_t accepted = 0;
    uint64_t refused = 0;
    uint64_t refused_by_all = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        accepted |= candidates[i].found.listed & ~candidates[i].found.refused;
        refused |= candidates[i].found.refused;
        refused_by_all &= candidates[i].found.refused;
    }
    uint64_t tags = accepted & refused;
    const candidate *best = candidates;
    bool is_tied = false;
    for (const candidate *next = candidates + 1; next < candidates + count; next++) {
        int order = ff_compare_surveys(&next->found, &best->found, tags);
        is_tied = order == 0 || (is_tied && order < 0);
        best = order > 0 ? next : best;
    }
    meant->branch = best->branch;
    meant->evidence = tags ? FF_BY_TAG : FF_BY_LIKENESS;
    if (!tags && ff_is(value, FF_OBJECTS)) {
        meant->tag = find_unknown_tag(s, step, value, refused_by_all);
        if (!meant->tag && is_tied) {
            meant->tag = find_missing_tag(s, step, value, best->node);
            meant->evidence = meant->tag ? FF_MISSING_TAG : meant->evidence;
        } else if (meant->tag) {
            meant->evidence = FF_UNKNOWN_TAG;
        }
    }
    if (is_tied && !meant->tag) {
        meant->evidence = FF_TIED;
        list_alternatives(meant, candidates, count, &best->found, tags);
    }
}

void ff_branch_by_type(ff_meant *meant, const ff_step *step, const ff_value *value) {
    meant->branch = 0;
    meant->tag = NULL;
    meant->alternative_count = meant->tied_count = meant->effort = 0;
    size_t count = 0;
    for (uint32_t i = step->count; i-- > 0;) {
        if (ff_is(value, step->branches[i]->accepts)) {
            meant->branch = i;
            count++;
        }
    }
    meant->evidence = count == 0 ? FF_NO_BRANCH : count == 1 ? FF_BY_TYPE : FF_TIED;
}

/* The compiler's table settles most tagged unions without a survey. */
static bool choose_by_table(ff_meant *meant, const ff_step *step, const ff_value *value) {
    const ff_discriminator *table = ff_string_discriminator(step);
    const ff_value *tag = table ? ff_member(value, ff_value_text(&table->key)) : NULL;
    const ff_name *name = ff_is(tag, FF_STRINGS) ? ff_names_find_string(&table->values, tag) : NULL;
    if (!name) {
        return false;
    }
    ff_branches left = table->left[name - table->values.entries];
    const ff_node *only = NULL;
    for (uint32_t i = 0; i < left.count; i++) {
        if (ff_is(value, left.first[i]->accepts)) {
            if (only) {
                return false;
            }
            only = left.first[i];
        }
    }
    for (uint32_t i = 0; i < step->count; i++) {
        if (step->branches[i] == only) {
            meant->branch = i;
            meant->evidence = FF_BY_TAG;
        }
    }
    return meant->evidence == FF_BY_TAG;
}

void ff_meant_branch(ff_meant *meant, formfit_context *context, ff_views *views,
                     const ff_step *step, const ff_value *value, const ff_scope *scope) {
    ff_branch_by_type(meant, step, value);
    if (meant->evidence != FF_TIED || choose_by_table(meant, step, value)) {
        return;
    }
    ff_surveyor s = {
        .context = context, .evaluator = views->evaluator, .views = views, .scope = scope};
    size_t share = FF_MAX(LEAST_EFFORT, FF_MIN(SHARED_EFFORT / step->count, MOST_EFFORT));
    candidate *candidates = NULL;
    size_t capacity = 0;
    ff_leaves leaves;
    ff_leaves_start(&leaves, step, value);
    size_t count = 0;
    for (const ff_node *leaf; (leaf = ff_leaves_next(&leaves)); count++) {
        if (!FF_RESERVE(&context->allocator, candidates, capacity, count + 1)) {
            context->out_of_memory = true;
            break;
        }
        s.effort_limit = s.effort + share;
        candidates[count] = (candidate){.branch = leaves.branch, .node = leaf};
        ff_survey_node(&s, &candidates[count].found, leaf, value, scope);
    }
    s.effort_limit = s.effort + SHARED_EFFORT + 8 * leaves.seen;
    if (count > 0 && ff_survey_spend(&s, leaves.seen)) {
        choose(&s, meant, candidates, count, step, value);
    }
    meant->effort = s.effort;
    ff_release(&context->allocator, candidates);
}
