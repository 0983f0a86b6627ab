/* The part of the evaluator's template that says which branches of a step to apply, and what their
 * verdicts come to. */
#ifndef FF_VALIDATE_STEPS_TEMPLATE_H
#define FF_VALIDATE_STEPS_TEMPLATE_H

#include "validate/containers_template.h"

/* Steps are applied by plain recursion up to this depth. */
enum {
    MOST_NESTED_STEPS = 128
};

/* What the branches of a step have given so far. */
enum {
    SOME_FAILED = 1 << 2 * FF_FAILS,
    TWO_FAILED = SOME_FAILED << 1,
    SOME_PASSED = 1 << 2 * FF_PASSES,
    TWO_PASSED = SOME_PASSED << 1,
    SOME_UNDECIDED = 1 << 2 * FF_UNDECIDED
};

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

/* A step under way. */
typedef struct progress {
    const ff_step *step;
    /* The branches that are left or, for DEPENDENTS, the object's members. */
    const void *next;
    const void *end;
    uint8_t combination;
    uint8_t tally;
    uint8_t enough;  /* Any of these in the tally settles the step. */
    uint8_t verdict; /* Of the node, up to this step */
} progress;

FF_INLINE void add_to_tally(progress *p, ff_verdict verdict) {
    unsigned bit = 1U << 2 * verdict;
    p->tally |= bit | (p->tally & bit) << 1;
}

FF_INLINE void start_branches(progress *p, combination how, const ff_node **first, size_t count,
                              unsigned enough) {
    p->combination = how;
    p->next = first;
    p->end = first + count;
    p->tally = 0;
    p->enough = enough;
}

FF_INLINE ff_branches branches_left(ff_evaluator *evaluator, const ff_step *step,
                                    const ff_value *value) {
    const ff_discriminator *by = step->discriminator;
    const ff_branches all = {step->branches, step->count};
    if (!by || ff_kind_of(value) != FF_OBJECT) {
        return all;
    }
    const ff_value *key = guess_key(evaluator, value, &by->key);
    if (!key) {
        return by->left[by->values.count + 1];
    }
    if (!ff_equal_padded(key->text, by->key.text, key->length) || !ff_is(key + 1, by->kinds)) {
        return all;
    }
    load_text(evaluator, key + 1);
    if (by->kinds == FF_PLAIN_LITERALS && !ff_is_plain_literal(key + 1)) {
        return all;
    }
    const ff_name *name = find_string(evaluator, &by->values, key + 1);
    return by->left[name ? (size_t)(name - by->values.entries) : by->values.count];
}

/* With `is_marking`, a branch that cannot change the verdict still counts for what it evaluates.
 * `failure` is SOME_FAILED, or 0 to go on after a branch that had to pass has failed. */
FF_INLINE void start_step(ff_evaluator *evaluator, progress *p, const ff_value *value,
                          bool is_marking, unsigned failure) {
    const ff_step *step = p->step;
    if (!is_marking && (step->passes >> ff_kind_of(value) & 1)) {
        start_branches(p, EVERY, step->branches, 0, 0);
    } else if (step->operation == FF_IF) {
        start_branches(p, CONDITION, step->branches, 1, 0);
    } else if (step->operation <= FF_ALL_OF) {
        start_branches(p, EVERY, step->branches, step->count, failure);
    } else if (step->operation <= FF_ONE_OF) {
        ff_branches left = branches_left(evaluator, step, value);
        bool is_any = step->operation == FF_ANY_OF;
        unsigned enough = is_any ? (is_marking ? 0 : SOME_PASSED) : TWO_PASSED;
        start_branches(p, is_any ? ANY : EXACTLY_ONE, left.first, left.count, enough);
    } else if (step->operation == FF_NOT) {
        start_branches(p, NONE, step->branches, 1, 0);
    } else {
        start_branches(p, DEPENDENTS, step->branches, 0, failure);
        p->end = ff_kind_of(value) == FF_OBJECT ? ff_after(value) : value + 1;
        p->next = value + 1;
    }
}

/* Whether a branch is left that could change the step's verdict. */
FF_INLINE bool goes_on(const progress *p) {
    return p->next != p->end && !(p->tally & p->enough);
}

/* Leaves the branches that have not run undecided. */
FF_INLINE void abandon_branches(ff_evaluator *evaluator, progress *p) {
    add_to_tally(p, ff_give_up(evaluator, FF_OBSTACLE_WORK));
    p->next = p->end;
}

FF_INLINE const ff_node *take_branch(progress *p) {
    const ff_node *const *next = p->next;
    p->next = next + 1;
    return *next;
}

FF_INLINE const ff_node *dynamic_target(ff_evaluator *evaluator, const ff_step *step) {
    int64_t depth = evaluator->scope ? evaluator->scope->depth : 0;
    evaluator->steps -= depth * (2 + (int64_t)step->anchor.length / FF_BYTES_PER_STEP);
    return ff_step_target(step, evaluator->scope);
}

/* The schema that depends on the next member, or NULL. */
FF_INLINE const ff_node *take_dependent(ff_evaluator *evaluator, progress *p) {
    const ff_value *key = p->next;
    p->next = ff_after(key + 1);
    const ff_name *name = find_key(evaluator, p->step->dependents, key);
    return name ? name->schema : NULL;
}

/* Goes on from `if` to `then`, `else` or both. An absent one passes. */
FF_INLINE void follow_condition(progress *p) {
    const ff_node **outcomes = p->step->branches + 1;
    bool takes_then = !(p->tally & SOME_FAILED) && outcomes[0];
    bool takes_else = !(p->tally & SOME_PASSED) && outcomes[1];
    start_branches(p, p->tally & SOME_UNDECIDED ? EITHER_WAY : EVERY, outcomes + !takes_then,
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

/* Ends a step whose branches are done. False if that leaves the node none to start. */
FF_INLINE bool end_step(progress *p) {
    p->verdict = ff_both(p->verdict, combined(p->combination, p->tally));
    p->step = p->verdict == FF_FAILS ? NULL : p->step->next;
    return p->step != NULL;
}

FF_NOINLINE static bool make_room_for_frame(ff_evaluator *evaluator, size_t size) {
    if (!ff_may_hold(evaluator, evaluator->frames.length)) {
        return false;
    }
    if (!ff_buffer_reserve(&evaluator->frames, size)) {
        ff_give_up(evaluator, FF_OBSTACLE_MEMORY);
        return false;
    }
    return true;
}

/* The place of a new frame on the evaluator's stack. NULL if its branch must stay undecided. */
FF_INLINE void *push_frame(ff_evaluator *evaluator, size_t size) {
    ff_buffer *frames = &evaluator->frames;
    if (FF_UNLIKELY(frames->length + size >= FF_MIN(frames->capacity, 1U << 20)) &&
        !make_room_for_frame(evaluator, size)) {
        return NULL;
    }
    frames->length += size;
    return frames->data + frames->length - size;
}

FF_INLINE const void *pop_frame(ff_evaluator *evaluator, size_t size) {
    evaluator->frames.length -= size;
    return evaluator->frames.data + evaluator->frames.length;
}

#endif
