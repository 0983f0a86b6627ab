#include "validate/branch.h"

#include "base/nearest.h"
#include "validate/applied.h"
#include "validate/outline.h"

enum {
    /* How far a survey looks. These bound its recursion and its work. */
    MOST_NESTING = 12,
    MOST_LEVELS = 2,
    LEAST_EFFORT = 64, /* For one branch: nodes, members and items looked at */
    MOST_EFFORT = 2048,
    SHARED_EFFORT = 1 << 17, /* For all the branches of a wide union */
    MOST_CHILDREN = 256,
    MOST_TAGS = 64,
    MOST_GUESSES = 4, /* At misspelt names in one object */
    /* What each finding adds to a likeness. */
    CHILD_PASSES = 4,
    CHILD_OF_RIGHT_KIND = 2,
    CHILD_DECLARED = 1,
    CHILD_LISTED = 2,
    FAULT = -2,
    CONTRADICTION = -8
};

/* How well a value fits one branch. */
typedef struct survey {
    int64_t likeness;
    int64_t likeness_below; /* Within the members and items that fail */
    size_t faults;
    size_t forbidden; /* Of those, members and items that must not be there */
    /* By position, the members for which the branch lists values, and those that are not listed. */
    uint64_t listed;
    uint64_t refused;
    size_t own_faults;
    ff_fault first; /* Of those */
} survey;

typedef struct surveyor {
    formfit_context *context;
    ff_evaluator *evaluator;
    size_t effort;
    size_t effort_limit;
    unsigned nesting;
    unsigned level;
} surveyor;

static void survey_node(surveyor *s, survey *found, const ff_node *node, const ff_value *value,
                        const ff_scope *scope);

static bool go_on(surveyor *s, size_t effort) {
    s->effort += effort;
    return ff_evaluator_spend(s->evaluator, 2 * effort) && s->effort <= s->effort_limit;
}

static void count_fault(void *user, const ff_fault *fault) {
    survey *found = user;
    if (found->own_faults++ == 0) {
        found->first = *fault;
    }
    bool is_required = fault->keyword == FF_KEYWORD_REQUIRED;
    size_t faults = is_required ? fault->found : 1;
    found->faults += faults;
    found->likeness += FAULT * (int64_t)faults;
}

static void count_contradiction(survey *found) {
    found->faults++;
    found->likeness += CONTRADICTION;
}

/* Schemas from before `const` often spell one as a pattern, such as "^circle$". */
static bool lists_values(const ff_node *node) {
    const ff_node *target = node->shortcut;
    if (ff_choices_of(target)) {
        return true;
    }
    if (!target->string || !target->string->pattern) {
        return false;
    }
    ff_text pattern = ff_value_text(ff_written(target, FF_KEYWORD_PATTERN));
    bool is_literal = pattern.length > 2 && pattern.data[0] == '^';
    for (size_t i = 1; is_literal && i + 1 < pattern.length; i++) {
        char c = pattern.data[i];
        is_literal = ff_is_letter(c) || ff_is_digit(c) || (c && strchr("_-(|)", c));
    }
    return is_literal && pattern.data[pattern.length - 1] == '$';
}

static void survey_child(surveyor *s, survey *found, const ff_application *child,
                         const ff_scope *scope) {
    bool passes = ff_evaluate(s->evaluator, child->node, child->value, scope) != FF_FAILS;
    bool is_declared = child->keyword == FF_KEYWORD_PROPERTIES;
    if (is_declared && child->position < MOST_TAGS && lists_values(child->node)) {
        found->listed |= 1ULL << child->position;
        found->refused |= (uint64_t)!passes << child->position;
        found->likeness += passes ? CHILD_LISTED : 0;
    }
    found->faults += !passes;
    found->forbidden += child->node->accepts == 0;
    if (passes) {
        bool is_known = child->name || child->node->passes != FF_ALL_KINDS;
        found->likeness += is_known && child->key != child->value ? CHILD_PASSES : 0;
    } else if (!ff_is(child->value, child->node->accepts)) {
        found->likeness += is_declared && child->node->accepts ? CHILD_DECLARED : FAULT;
    } else {
        found->likeness += CHILD_OF_RIGHT_KIND;
        if (s->level < MOST_LEVELS && ff_is(child->value, FF_CONTAINERS)) {
            survey below = {0};
            s->level++;
            survey_node(s, &below, child->node, child->value, scope);
            s->level--;
            found->likeness_below +=
                below.likeness + below.likeness_below + (below.refused ? CONTRADICTION : 0);
        }
    }
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

/* Above 0 if `a` is the likelier. `tags` are the members that tell branches apart. */
static int compare_surveys(const survey *a, const survey *b, uint64_t tags) {
    int order = __builtin_popcountll(b->refused & tags) - __builtin_popcountll(a->refused & tags);
    if (order == 0) {
        order = __builtin_popcountll(a->listed & tags) - __builtin_popcountll(b->listed & tags);
    }
    order = order ? order : compare(a->likeness, b->likeness);
    order = order ? order : compare((int64_t)b->faults, (int64_t)a->faults);
    return order ? order : compare(a->likeness_below, b->likeness_below);
}

/* The members that one of the two lists and the other refuses. */
static uint64_t disputed(const survey *a, const survey *b) {
    return a->listed & b->listed & (a->refused ^ b->refused);
}

/* A union within a branch counts as its own likeliest branch. */
static void survey_union(surveyor *s, survey *found, const ff_step *step, const ff_value *value,
                         const ff_scope *scope) {
    survey best = {.likeness = CONTRADICTION, .faults = 1};
    bool is_first = true;
    for (uint32_t i = 0; i < step->count && go_on(s, 1); i++) {
        if (ff_is(value, step->branches[i]->accepts)) {
            survey next = {0};
            survey_node(s, &next, step->branches[i], value, scope);
            if (is_first || compare_surveys(&next, &best, disputed(&next, &best)) > 0) {
                best = next;
            }
            is_first = false;
        }
    }
    found->likeness += best.likeness;
    found->likeness_below += best.likeness_below;
    found->faults += best.faults;
    found->listed |= best.listed;
    found->refused |= best.refused;
}

static int64_t likeness_of_spelling(surveyor *s, const ff_names *names, const ff_value *key) {
    ff_nearest nearest = {.wanted = ff_value_text(key)};
    for (uint32_t i = 0; i < FF_MIN(names->count, MOST_TAGS); i++) {
        if (names->entries[i].required) {
            ff_nearest_offer(&nearest, ff_value_text(&names->entries[i].key));
        }
    }
    go_on(s, nearest.work / 256);
    return nearest.best.data && nearest.distance < CHILD_PASSES - 1
               ? CHILD_PASSES - 1 - (int64_t)nearest.distance
               : 0;
}

/* A required name shows that the value was meant for this node, even if it is not declared or is
 * misspelt. */
static void survey_names(surveyor *s, survey *found, const ff_object_rules *rules,
                         const ff_value *object, bool lacks_some) {
    size_t guesses = lacks_some ? MOST_GUESSES : 0;
    FF_EACH_MEMBER(key, object) {
        const ff_name *name = ff_names_find_key(&rules->names, key);
        if (name) {
            found->likeness += name->required && !name->schema ? CHILD_PASSES : 0;
        } else if (guesses > 0) {
            found->likeness += likeness_of_spelling(s, &rules->names, key);
            guesses--;
        }
    }
}

static void survey_node(surveyor *s, survey *found, const ff_node *node, const ff_value *value,
                        const ff_scope *scope) {
    if (!ff_is(value, node->accepts)) {
        count_contradiction(found);
        return;
    }
    if (s->nesting == MOST_NESTING || !go_on(s, 2)) {
        return;
    }
    s->nesting++;
    ff_applied list;
    ff_applied_start(&list, s->evaluator, node->shortcut, value, scope, FF_LIST_DEMANDED);
    size_t earlier_faults = found->faults;
    ff_find_faults(s->context, s->evaluator, list.node, value, list.scope, count_fault, found);
    if (list.node->object && list.node->object->required_count > 0 && ff_is(value, FF_OBJECTS)) {
        survey_names(s, found, list.node->object, value, found->faults > earlier_faults);
    }
    ff_application next;
    while (ff_applied_next(&list, s->context, s->evaluator, &next) && go_on(s, 1)) {
        if (next.position != FF_NO_INDEX) {
            survey_child(s, found, &next, list.scope);
            if (next.position >= MOST_CHILDREN) {
                ff_applied_skip_children(&list);
            }
        } else if (next.node) {
            survey_node(s, found, next.node, value, list.scope);
        } else if (next.keyword != FF_KEYWORD_NOT) {
            survey_union(s, found, next.step, value, list.scope);
        } else if (ff_evaluate(s->evaluator, next.step->branches[0], value, list.scope) ==
                   FF_PASSES) {
            found->faults++;
            found->likeness += FAULT;
        }
    }
    s->nesting--;
}

/* Whether every branch that takes `object` lists values for `key`, and not all the same ones. */
static bool is_tag(surveyor *s, const ff_step *step, const ff_value *object, const ff_value *key) {
    const ff_choices *first = NULL;
    bool differs = false;
    ff_leaves leaves;
    ff_leaves_start(&leaves, step, object);
    for (const ff_node *leaf; (leaf = ff_leaves_next(&leaves));) {
        ff_outline outline;
        ff_outline_of(&outline, leaf);
        const ff_node *property = ff_outline_property(&outline, key);
        const ff_choices *choices = property ? ff_choices_of(property) : NULL;
        if (!choices || choices->count == 0 || !go_on(s, outline.count)) {
            return false;
        }
        first = first ? first : choices;
        differs |=
            !ff_text_equal(ff_value_text(choices->members[0]), ff_value_text(first->members[0]));
    }
    return differs;
}

static const ff_value *find_unknown_tag(surveyor *s, const ff_step *step, const ff_value *object,
                                        uint64_t refused_by_all) {
    for (const ff_value *key = object + 1; refused_by_all; key = ff_after(key + 1)) {
        if (refused_by_all & 1 && is_tag(s, step, object, key)) {
            return key;
        }
        refused_by_all >>= 1;
    }
    return NULL;
}

static const ff_value *find_missing_tag(surveyor *s, const ff_step *step, const ff_value *object,
                                        const ff_node *likeliest) {
    ff_outline outline;
    ff_outline_of(&outline, likeliest);
    for (size_t part = 0; part < outline.count; part++) {
        const ff_object_rules *rules = outline.parts[part]->object;
        for (uint32_t i = 0; rules && i < FF_MIN(rules->names.count, MOST_TAGS); i++) {
            const ff_name *name = &rules->names.entries[i];
            if (name->required && go_on(s, (size_t)(ff_after(object) - object) / 64) &&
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
    survey found;
} candidate;

static void list_alternatives(ff_meant *meant, const candidate *candidates, size_t count,
                              const survey *best, uint64_t tags) {
    for (const candidate *next = candidates; next < candidates + count; next++) {
        const survey *found = &next->found;
        /* `required` is one fault to word, however many names are missing. */
        size_t faults = found->first.keyword == FF_KEYWORD_REQUIRED ? found->first.found : 1;
        bool is_simple = found->own_faults == 1 && found->faults == faults + found->forbidden;
        if (compare_surveys(found, best, tags) != 0) {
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

static void choose(surveyor *s, ff_meant *meant, const candidate *candidates, size_t count,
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
        int order = compare_surveys(&next->found, &best->found, tags);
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
    const ff_discriminator *table = step->discriminator;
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

void ff_meant_branch(ff_meant *meant, formfit_context *context, ff_evaluator *evaluator,
                     const ff_step *step, const ff_value *value, const ff_scope *scope) {
    ff_branch_by_type(meant, step, value);
    if (meant->evidence != FF_TIED || choose_by_table(meant, step, value)) {
        return;
    }
    surveyor s = {.context = context, .evaluator = evaluator};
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
        survey_node(&s, &candidates[count].found, leaf, value, scope);
    }
    s.effort_limit = s.effort + SHARED_EFFORT + 8 * leaves.seen;
    if (count > 0 && go_on(&s, leaves.seen)) {
        choose(&s, meant, candidates, count, step, value);
    }
    meant->effort = s.effort;
    ff_release(&context->allocator, candidates);
}
