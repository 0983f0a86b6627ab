/* The evaluator, written once for every sort of instance. Include it after accessors such as those
 * of tape_instance.h, and call judge_instance().
 *
 * This half applies references and branches to one value. They can nest very deeply, so each gets a
 * frame on a stack of the evaluator's own. */
#ifndef FF_VALIDATE_EVALUATOR_TEMPLATE_H
#define FF_VALIDATE_EVALUATOR_TEMPLATE_H

#include "validate/marks_template.h"

/* What the branches of a step have given so far. */
enum {
    SOME_FAILED = 1 << 2 * FF_FAILS,
    TWO_FAILED = SOME_FAILED << 1,
    SOME_PASSED = 1 << 2 * FF_PASSES,
    TWO_PASSED = SOME_PASSED << 1,
    SOME_UNDECIDED = 1 << 2 * FF_UNDECIDED
};

enum {
    STEPS_PER_FRAME = 4
};

typedef enum tracking {
    UNTRACKED,
    TRACKED,   /* What the node evaluates is wanted, beside its verdict. */
    MARKS_ONLY /* It is wanted whatever the verdict, for a report. */
} tracking;

/* How the verdicts of some branches combine. */
typedef enum combination {
    EVERY,
    ANY,
    EXACTLY_ONE,
    NONE,
    CONDITION,
    EITHER_WAY, /* `then` and `else`, after an `if` that is undecided */
    DEPENDENTS
} combination;

typedef struct frame {
    const ff_node *node;
    const ff_step *step;
    union {
        struct {
            const ff_node *const *next;
            const ff_node *const *end;
        };
        instance_cursor cursor; /* For DEPENDENTS */
    };
    const ff_scope *outer_scope;
    int64_t outer_floor;
    uint32_t marks;
    uint8_t verdict;
    uint8_t asked; /* The tracking that its parent wants */
    uint8_t combination;
    uint8_t tally;
    uint8_t enough; /* Any of these in the tally settles the step. */
} frame;

/* What the frames for one value share. */
typedef struct subject {
    instance value;
    ff_kind kind;
    uint32_t words; /* In a set of marks, once one is needed */
} subject;

FF_INLINE void add_to_tally(frame *f, ff_verdict verdict) {
    unsigned bit = 1U << 2 * verdict;
    f->tally |= bit | (f->tally & bit) << 1;
}

FF_INLINE void start_branches(frame *f, combination how, const ff_node *const *first, size_t count,
                              unsigned enough) {
    f->combination = how;
    f->next = first;
    f->end = first + count;
    f->tally = 0;
    f->enough = enough;
}

FF_INLINE ff_branches branches_left(ff_evaluator *evaluator, const ff_step *step,
                                    const subject *s) {
    const ff_discriminator *by = step->discriminator;
    instance tag =
        by && s->kind == FF_OBJECT ? instance_member(evaluator, s->value, &by->key) : NULL;
    if (!tag || instance_kind(evaluator, tag) != FF_STRING) {
        return (ff_branches){step->branches, step->count};
    }
    evaluator->steps -= instance_lookup_steps(tag);
    const ff_name *name = instance_find_string(evaluator, &by->values, tag);
    return by->left[name ? (size_t)(name - by->values.entries) : by->values.count];
}

FF_INLINE void start_step(ff_evaluator *evaluator, frame *f, const subject *s) {
    const ff_step *step = f->step;
    unsigned failure = f->asked == MARKS_ONLY ? 0 : SOME_FAILED;
    if (step->operation <= FF_ALL_OF) {
        start_branches(f, EVERY, step->branches, step->count, failure);
    } else if (step->operation <= FF_ONE_OF) {
        ff_branches left = branches_left(evaluator, step, s);
        bool is_any = step->operation == FF_ANY_OF;
        unsigned enough = is_any ? (f->marks ? 0 : SOME_PASSED) : TWO_PASSED;
        start_branches(f, is_any ? ANY : EXACTLY_ONE, left.first, left.count, enough);
    } else if (step->operation == FF_NOT) {
        start_branches(f, NONE, step->branches, 1, 0);
    } else if (step->operation == FF_IF) {
        bool matters = f->marks || !(step->passes >> s->kind & 1);
        start_branches(f, matters ? CONDITION : EVERY, step->branches, matters, 0);
    } else {
        start_branches(f, s->kind == FF_OBJECT ? DEPENDENTS : EVERY, &f->node, 0, failure);
        if (s->kind == FF_OBJECT) {
            f->cursor = instance_open(s->value);
        }
    }
}

FF_INLINE const ff_node *next_dependent(ff_evaluator *evaluator, frame *f) {
    for (instance key, value; instance_next_member(&f->cursor, &key, &value);) {
        evaluator->steps -= instance_lookup_steps(key);
        const ff_name *name = instance_find_key(evaluator, f->step->dependents, key);
        if (name) {
            return name->schema;
        }
    }
    return NULL;
}

/* The step's next branch that could change its verdict, or NULL. */
FF_INLINE const ff_node *next_branch(ff_evaluator *evaluator, frame *f) {
    if (f->tally & f->enough) {
        return NULL;
    }
    if (FF_UNLIKELY(f->combination == DEPENDENTS)) {
        return next_dependent(evaluator, f);
    }
    if (f->next == f->end) {
        return NULL;
    }
    if (FF_UNLIKELY(f->step->operation == FF_DYNAMIC_REF && evaluator->scope)) {
        f->next++;
        evaluator->steps -= (int64_t)evaluator->scope->depth *
                            (2 + (int64_t)f->step->anchor.length / FF_BYTES_PER_STEP);
        return ff_step_target(f->step, evaluator->scope);
    }
    return *f->next++;
}

/* Goes on from `if` to `then`, `else` or both. An absent one passes. */
FF_INLINE void follow_condition(frame *f) {
    const ff_node *const *outcomes = f->step->branches + 1;
    bool takes_then = !(f->tally & SOME_FAILED) && outcomes[0];
    bool takes_else = !(f->tally & SOME_PASSED) && outcomes[1];
    start_branches(f, f->tally & SOME_UNDECIDED ? EITHER_WAY : EVERY, outcomes + !takes_then,
                   (size_t)takes_then + takes_else, 0);
}

FF_INLINE ff_verdict combined(combination how, unsigned tally) {
    ff_verdict unless_doubted = FF_FAILS;
    if (how == ANY) {
        if (tally & SOME_PASSED) {
            return FF_PASSES;
        }
    } else if (how == EXACTLY_ONE) {
        if (tally & TWO_PASSED) {
            return FF_FAILS;
        }
        unless_doubted = tally & SOME_PASSED ? FF_PASSES : FF_FAILS;
    } else if (how == NONE) {
        unless_doubted = tally & SOME_PASSED ? FF_FAILS : FF_PASSES;
    } else if (tally & SOME_FAILED) {
        return how != EITHER_WAY || tally & TWO_FAILED ? FF_FAILS : FF_UNDECIDED;
    } else {
        unless_doubted = FF_PASSES;
    }
    return tally & SOME_UNDECIDED ? FF_UNDECIDED : unless_doubted;
}

/* The tracking that a frame wants of its branches. */
FF_INLINE tracking tracking_within(const frame *f) {
    if (FF_LIKELY(!f->marks) || f->combination == NONE || f->combination == EITHER_WAY) {
        return UNTRACKED;
    }
    bool must_pass = f->combination == EVERY || f->combination == DEPENDENTS;
    return must_pass && f->asked == MARKS_ONLY ? MARKS_ONLY : TRACKED;
}

/* Applies the frame's steps until a branch needs a frame of its own, and returns that; or NULL. */
FF_INLINE const ff_node *advance(ff_evaluator *evaluator, frame *f, const subject *s) {
    while (f->step) {
        for (const ff_node *branch; (branch = next_branch(evaluator, f));) {
            evaluator->steps--;
            if (FF_UNLIKELY(tracking_within(f) == MARKS_ONLY)) {
                return branch->shortcut;
            }
            if (!(branch->accepts >> s->kind & 1)) {
                add_to_tally(f, FF_FAILS);
                continue;
            }
            branch = branch->shortcut;
            if (FF_UNLIKELY(tracking_within(f) == TRACKED)) {
                return branch;
            }
            if (branch->passes >> s->kind & 1) {
                add_to_tally(f, FF_PASSES);
            } else if ((branch->stepped >> s->kind & 1) ||
                       evaluator->steps < evaluator->checkpoint) {
                return branch;
            } else {
                add_to_tally(f, check_rules(evaluator, branch, s->value, s->kind, 0));
            }
        }
        if (f->combination == CONDITION) {
            follow_condition(f);
            continue;
        }
        if (FF_LIKELY(f->asked != MARKS_ONLY)) {
            f->verdict = ff_both(f->verdict, combined(f->combination, f->tally));
        }
        f->step = f->verdict == FF_FAILS ? NULL : f->step->next;
        if (f->step) {
            start_step(evaluator, f, s);
        }
    }
    return NULL;
}

FF_INLINE ff_memo_key memo_key(const ff_node *node, const subject *s, const ff_scope *scope,
                               tracking asked) {
    return (ff_memo_key){s->value, node->index, (scope ? scope->serial : 0) << 2 | asked};
}

/* Settles the frame from the memo, if it can. */
FF_NOINLINE static bool recall(ff_evaluator *evaluator, ff_memo_key key, size_t marks, size_t words,
                               ff_verdict *verdict) {
    const ff_memo_entry *entry = ff_recall(&evaluator->memo, key);
    if (entry && entry->marks && marks) {
        merge_marks(evaluator, marks, entry->marks, words);
    }
    if (entry) {
        *verdict = entry->verdict;
    }
    return entry != NULL;
}

/* All that opening a frame takes beyond the usual. False if the frame is settled already. */
FF_NOINLINE static bool open_rare_frame(ff_evaluator *evaluator, frame *f, subject *s) {
    const ff_node *node = f->node;
    ff_verdict verdict = FF_UNDECIDED;
    bool goes_on = ff_evaluator_spend(evaluator, STEPS_PER_FRAME);
    if (goes_on && (f->asked != UNTRACKED || unevaluated_schema(node, s->kind))) {
        if (s->words == 0) {
            s->words = (uint32_t)(instance_count(evaluator, s->value) / 64 + 2);
        }
        f->marks = (uint32_t)ff_push_marks(evaluator, s->words);
        goes_on = f->marks != 0;
    }
    if (goes_on && evaluator->is_remembering && node->is_shared) {
        goes_on = !recall(evaluator, memo_key(node, s, f->outer_scope, f->asked), f->marks,
                          s->words, &verdict);
    }
    if (goes_on) {
        evaluator->scope = ff_scope_enter(evaluator, evaluator->scope, node);
        goes_on = !evaluator->has_stopped;
    }
    if (!goes_on) {
        f->node = NULL;
        f->verdict = verdict;
        return false;
    }
    if (evaluator->is_rationing) {
        evaluator->floor += (evaluator->steps - evaluator->floor) / 2;
    }
    if (f->marks) {
        mark_by_rules(evaluator, node, s->value, s->kind, f->marks, s->words);
    }
    return true;
}

/* Checks the node's own rules, and readies its first step. */
FF_INLINE void open_frame(ff_evaluator *evaluator, frame *f, const ff_node *node, subject *s,
                          tracking asked) {
    f->node = node;
    f->step = NULL;
    f->outer_scope = evaluator->scope;
    f->outer_floor = evaluator->floor;
    f->marks = 0;
    f->verdict = FF_PASSES;
    f->asked = asked;
    if (FF_UNLIKELY(asked != UNTRACKED || node->needs_tracking ||
                    evaluator->steps < evaluator->checkpoint) &&
        !open_rare_frame(evaluator, f, s)) {
        return;
    }
    if (FF_UNLIKELY(asked == MARKS_ONLY)) {
        if (s->kind == FF_ARRAY && node->array && node->array->contains) {
            check_contains(evaluator, node->array, s->value, f->marks);
        }
    } else if (node->checked >> s->kind & 1) {
        f->verdict = check_rules(evaluator, node, s->value, s->kind, f->marks);
    }
    if (f->verdict != FF_FAILS && node->steps) {
        f->step = node->steps;
        start_step(evaluator, f, s);
    }
}

/* `is_outermost` frames of a report leave their own `unevaluated*` aside. */
FF_INLINE void close_frame(ff_evaluator *evaluator, frame *f, const subject *s, bool is_outermost) {
    if (FF_UNLIKELY(f->marks) && f->node && f->verdict != FF_FAILS) {
        const ff_node *schema = unevaluated_schema(f->node, s->kind);
        if (schema && f->asked != MARKS_ONLY) {
            f->verdict = ff_both(f->verdict,
                                 check_unevaluated(evaluator, schema, s->value, s->kind, f->marks));
        }
        if (schema && !is_outermost) {
            mark_all(evaluator, f->marks, s->words);
        }
    }
    if (FF_UNLIKELY(evaluator->is_remembering) && f->node && f->node->is_shared &&
        f->verdict != FF_UNDECIDED) {
        ff_remember(evaluator, memo_key(f->node, s, f->outer_scope, f->asked), f->verdict,
                    f->asked == UNTRACKED ? 0 : f->marks, s->words);
    }
    evaluator->scope = f->outer_scope;
    evaluator->floor = f->outer_floor;
}

FF_NOINLINE static bool make_room_for_frame(ff_evaluator *evaluator) {
    if (!ff_may_hold(evaluator, evaluator->frames.length)) {
        return false;
    }
    if (!ff_buffer_reserve(&evaluator->frames, sizeof(frame))) {
        ff_give_up(evaluator, FF_OBSTACLE_MEMORY);
        return false;
    }
    return true;
}

/* `base` is where the frames for this value start. */
FF_INLINE bool push_frame(ff_evaluator *evaluator, const frame *f, size_t base) {
    ff_buffer *frames = &evaluator->frames;
    /* A chain longer than the schema has been through some node again and again. */
    if (FF_UNLIKELY(f->step->operation == FF_DYNAMIC_REF) &&
        (frames->length - base) / sizeof *f > 4 * (size_t)evaluator->schema->node_count) {
        ff_give_up(evaluator, FF_OBSTACLE_CYCLE);
        return false;
    }
    if (FF_UNLIKELY(frames->length + sizeof *f >= FF_MIN(frames->capacity, 1U << 20)) &&
        !make_room_for_frame(evaluator)) {
        return false;
    }
    memcpy(frames->data + frames->length, f, sizeof *f);
    frames->length += sizeof *f;
    return true;
}

/* Replaces the finished frame `f` by its parent, which takes its verdict and its marks. */
FF_INLINE void pop_frame(ff_evaluator *evaluator, frame *f, const subject *s) {
    ff_verdict verdict = f->verdict;
    size_t marks = f->marks;
    bool is_wanted = f->asked != UNTRACKED;
    evaluator->frames.length -= sizeof *f;
    memcpy(f, evaluator->frames.data + evaluator->frames.length, sizeof *f);
    add_to_tally(f, verdict);
    if (FF_UNLIKELY(is_wanted) && verdict == FF_PASSES) {
        merge_marks(evaluator, f->marks, evaluator->marks + marks, s->words);
    } else if (FF_UNLIKELY(is_wanted) && verdict == FF_UNDECIDED) {
        evaluator->marks[f->marks] = 1;
    }
    if (FF_UNLIKELY(marks)) {
        evaluator->mark_count = marks;
    }
}

/* Leaves the outermost frame's marks, if it has any, on top of their stack. */
FF_INLINE ff_verdict run_frames(ff_evaluator *evaluator, const ff_node *node, subject *s,
                                tracking asked) {
    const size_t base = evaluator->frames.length;
    frame f;
    for (;;) {
        open_frame(evaluator, &f, node, s, asked);
        while (!(node = advance(evaluator, &f, s)) || !push_frame(evaluator, &f, base)) {
            if (FF_UNLIKELY(node)) {
                add_to_tally(&f, FF_UNDECIDED);
                if (f.marks) {
                    evaluator->marks[f.marks] = 1;
                }
                continue;
            }
            bool is_outermost = evaluator->frames.length == base;
            close_frame(evaluator, &f, s, is_outermost);
            if (is_outermost) {
                return f.verdict;
            }
            pop_frame(evaluator, &f, s);
        }
        asked = tracking_within(&f);
    }
}

FF_NOINLINE static ff_verdict judge_in_frames(ff_evaluator *evaluator, const ff_node *node,
                                              instance value, ff_kind kind) {
    subject s = {value, kind, 0};
    size_t mark_count = evaluator->mark_count;
    ff_verdict verdict = run_frames(evaluator, node, &s, UNTRACKED);
    evaluator->mark_count = mark_count;
    return verdict;
}

/* `scope` is the one in which `node` is applied. */
FF_INLINE ff_verdict judge_instance(ff_evaluator *evaluator, const ff_node *node, instance value,
                                    const ff_scope *scope) {
    evaluator->scope = scope;
    evaluator->steps--;
    ff_verdict verdict = judge(evaluator, node, value);
    if (FF_UNLIKELY(verdict == FF_UNDECIDED) && ff_start_rationing(evaluator)) {
        verdict = judge_child(evaluator, node, value);
        evaluator->is_rationing = false;
    }
    return verdict;
}

#endif
