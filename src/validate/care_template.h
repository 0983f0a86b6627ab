/* The part of the evaluator's template that applies steps with care: it tracks what is evaluated
 * and the dynamic scope, watches the budget, and remembers results. It takes no quick route past a
 * node that has steps. */
#ifndef FF_VALIDATE_CARE_TEMPLATE_H
#define FF_VALIDATE_CARE_TEMPLATE_H

#include "validate/marks_template.h"
#include "validate/steps_template.h"

enum {
    STEPS_PER_FRAME = 7
};

typedef enum tracking {
    UNTRACKED,
    TRACKED,   /* What the node evaluates is wanted, beside its verdict. */
    MARKS_ONLY /* It is wanted whatever the verdict, for a report. */
} tracking;

typedef struct frame {
    progress at;
    const ff_node *node; /* NULL if its verdict was settled without a look */
    const ff_scope *outer_scope;
    int64_t outer_floor;
    uint32_t marks;
    tracking asked; /* By its parent */
} frame;

/* What the frames for one value share. */
typedef struct subject {
    const ff_value *value;
    size_t base;    /* Where they start on the stack */
    uint32_t words; /* In a set of marks, once one is needed */
} subject;

/* The tracking that a frame wants of its branches. */
FF_INLINE tracking tracking_within(const frame *f) {
    combination how = f->at.combination;
    if (!f->marks || how == NONE || how == EITHER_WAY) {
        return UNTRACKED;
    }
    return (how == EVERY || how == DEPENDENTS) && f->asked == MARKS_ONLY ? MARKS_ONLY : TRACKED;
}

FF_NOINLINE static void start_frame_step(ff_evaluator *evaluator, frame *f, const ff_value *value) {
    start_step(evaluator, &f->at, value, f->marks != 0, f->asked == MARKS_ONLY ? 0 : SOME_FAILED);
}

static const ff_node *take_any_branch(ff_evaluator *evaluator, progress *p) {
    if (p->combination == DEPENDENTS) {
        return take_dependent(evaluator, p);
    }
    const ff_node *branch = take_branch(p);
    return p->step->operation == FF_DYNAMIC_REF ? dynamic_target(evaluator, p->step) : branch;
}

/* Applies the frame's steps until a branch needs a frame of its own, and returns that; or NULL. */
FF_NOINLINE static const ff_node *advance(ff_evaluator *evaluator, frame *f,
                                          const ff_value *value) {
    progress *p = &f->at;
    while (p->step) {
        while (goes_on(p)) {
            if (FF_UNLIKELY(ff_is_spent(evaluator))) {
                abandon_branches(evaluator, p);
                doubt_marks(evaluator, f->marks);
                break;
            }
            const ff_node *branch = take_any_branch(evaluator, p);
            if (!branch) {
                continue;
            }
            evaluator->steps--;
            ff_method method = branch->methods[ff_kind_of(value)];
            tracking wanted = tracking_within(f);
            if (wanted == MARKS_ONLY || method > FF_REJECT ||
                (method == FF_ACCEPT && wanted == TRACKED)) {
                return branch;
            }
            add_to_tally(p, method == FF_ACCEPT ? FF_PASSES : FF_FAILS);
        }
        if (p->combination == CONDITION) {
            follow_condition(p);
            continue;
        }
        if (f->asked == MARKS_ONLY) {
            start_branches(p, EVERY, p->step->branches, 0, 0);
        }
        if (end_step(p)) {
            start_frame_step(evaluator, f, value);
        }
    }
    return NULL;
}

FF_INLINE ff_memo_key memo_key(const frame *f, const subject *s) {
    uint32_t scope = f->outer_scope ? f->outer_scope->serial : 0;
    return (ff_memo_key){s->value, f->node->index, scope << 2 | f->asked};
}

/* False if the budget or the memo settles the frame's verdict. */
FF_NOINLINE static bool open_frame(ff_evaluator *evaluator, frame *f, subject *s) {
    const ff_node *node = f->node;
    ff_kind kind = ff_kind_of(s->value);
    f->at.verdict = FF_UNDECIDED;
    if (!ff_evaluator_spend(evaluator, STEPS_PER_FRAME)) {
        return false;
    }
    if (f->asked != UNTRACKED || ff_unevaluated_schema(node, kind)) {
        s->words = s->words ? s->words : (uint32_t)(count_children(evaluator, s->value) / 64 + 2);
        f->marks = (uint32_t)ff_push_marks(evaluator, s->words);
        if (!f->marks) {
            return false;
        }
    }
    const ff_memo_entry *known = evaluator->is_remembering && node->is_shared
                                     ? ff_recall(&evaluator->memo, memo_key(f, s))
                                     : NULL;
    if (known) {
        if (known->marks) {
            merge_marks(evaluator, f->marks, known->marks, s->words);
        }
        f->at.verdict = known->verdict;
        return false;
    }
    evaluator->scope =
        node->enters_scope ? ff_scope_enter(evaluator, evaluator->scope, node) : evaluator->scope;
    if (evaluator->has_stopped) {
        return false;
    }
    if (evaluator->is_rationing) {
        evaluator->floor += (evaluator->steps - evaluator->floor) / 2;
    }
    if (f->marks) {
        mark_by_rules(evaluator, node, s->value, kind, f->marks, s->words);
    }
    return true;
}

FF_INLINE ff_verdict check_own_keywords(ff_evaluator *evaluator, const frame *f,
                                        const ff_value *value) {
    const ff_node *node = f->node;
    ff_kind kind = ff_kind_of(value);
    bool marks_matches = f->marks && kind == FF_ARRAY && node->array && node->array->contains;
    if (f->asked == MARKS_ONLY) {
        if (marks_matches) {
            check_contains(evaluator, node->array, value, f->marks);
        }
        return FF_PASSES;
    }
    if (marks_matches) {
        return check_containing(evaluator, node, value, f->marks);
    }
    return node->checked >> kind & 1 ? follow(evaluator, ff_own_route(node, kind), value)
                                     : FF_PASSES;
}

FF_NOINLINE static void remember(ff_evaluator *evaluator, const frame *f, const subject *s) {
    ff_remember(evaluator, memo_key(f, s), f->at.verdict, f->asked == UNTRACKED ? 0 : f->marks,
                s->words);
}

/* The outermost frame of a report leaves its own `unevaluated*` aside. */
FF_INLINE void close_frame(ff_evaluator *evaluator, frame *f, const subject *s) {
    const ff_node *schema = f->marks && f->node && f->at.verdict != FF_FAILS
                                ? ff_unevaluated_schema(f->node, ff_kind_of(s->value))
                                : NULL;
    if (schema && f->asked != MARKS_ONLY) {
        f->at.verdict =
            ff_both(f->at.verdict, check_unevaluated(evaluator, schema, s->value, f->marks));
    }
    if (schema && evaluator->frames.length > s->base) {
        mark_all(evaluator, f->marks, s->words);
    }
    if (evaluator->is_remembering && f->node && f->node->is_shared &&
        f->at.verdict != FF_UNDECIDED) {
        remember(evaluator, f, s);
    }
    evaluator->scope = f->outer_scope;
    evaluator->floor = f->outer_floor;
}

/* Sets the frame aside while a branch runs. If that cannot be, the branch is undecided. */
FF_NOINLINE static bool suspend(ff_evaluator *evaluator, frame *f, const subject *s) {
    /* A chain so much longer than the schema has been through some node again and again. */
    bool is_cycle = f->at.step->operation == FF_DYNAMIC_REF &&
                    (evaluator->frames.length - s->base) / sizeof *f >
                        4 * (size_t)evaluator->schema->node_count;
    void *place = is_cycle ? NULL : push_frame(evaluator, sizeof *f);
    if (place) {
        memcpy(place, f, sizeof *f);
        return true;
    }
    add_to_tally(&f->at, is_cycle ? ff_give_up(evaluator, FF_OBSTACLE_CYCLE) : FF_UNDECIDED);
    doubt_marks(evaluator, f->marks);
    return false;
}

/* Replaces the finished frame `f` by its parent, which takes its verdict and its marks. */
FF_NOINLINE static void resume(ff_evaluator *evaluator, frame *f, const subject *s) {
    ff_verdict verdict = f->at.verdict;
    size_t marks = f->marks;
    bool is_wanted = f->asked != UNTRACKED;
    memcpy(f, pop_frame(evaluator, sizeof *f), sizeof *f);
    add_to_tally(&f->at, verdict);
    if (is_wanted && verdict == FF_PASSES) {
        merge_marks(evaluator, f->marks, evaluator->marks + marks, s->words);
    } else if (is_wanted && verdict == FF_UNDECIDED) {
        doubt_marks(evaluator, f->marks);
    }
    evaluator->mark_count = marks ? marks : evaluator->mark_count;
}

/* The node's marks, if it has any, are left just above the top of their stack. */
FF_NOINLINE static ff_verdict run_with_care(ff_evaluator *evaluator, const ff_node *node,
                                            const ff_value *value, tracking asked) {
    subject s = {value, evaluator->frames.length, 0};
    for (frame f;; asked = tracking_within(&f), node = node->shortcut) {
        f = (frame){.node = node,
                    .outer_scope = evaluator->scope,
                    .outer_floor = evaluator->floor,
                    .asked = asked};
        if (!open_frame(evaluator, &f, &s)) {
            f.node = NULL;
        } else if ((f.at.verdict = check_own_keywords(evaluator, &f, value)) != FF_FAILS &&
                   (f.at.step = f.node->steps)) {
            start_frame_step(evaluator, &f, value);
        }
        while (!(node = advance(evaluator, &f, value)) || !suspend(evaluator, &f, &s)) {
            if (node) {
                continue;
            }
            close_frame(evaluator, &f, &s);
            if (evaluator->frames.length == s.base) {
                evaluator->mark_count = f.marks ? f.marks : evaluator->mark_count;
                return f.at.verdict;
            }
            resume(evaluator, &f, &s);
        }
    }
}

static ff_verdict check_with_care(ff_evaluator *evaluator, const void *operand,
                                  const ff_value *value) {
    const ff_node *node = ((const ff_node *)operand)->shortcut;
    /* A frame would cost more than these rules, and has nothing to track, ration or remember. */
    if (!node->steps && !node->is_shared && !ff_is(value, FF_CONTAINERS)) {
        return ff_evaluator_spend(evaluator, 1)
                   ? follow(evaluator, route_of(node, ff_kind_of(value)), value)
                   : FF_UNDECIDED;
    }
    return run_with_care(evaluator, node, value, UNTRACKED);
}

#endif
