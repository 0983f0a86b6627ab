/* The evaluator's life and its budget. */
#include "validate/evaluator.h"

enum {
    STEPS_BETWEEN_CLOCKS = 1 << 12,
    MOST_STACK_BYTES = 48 << 20
};

static void release(void *scratch) {
    ff_evaluator *evaluator = scratch;
    const formfit_allocator *allocator = &evaluator->context->allocator;
    ff_buffer_free(&evaluator->frames);
    ff_buffer_free(&evaluator->table);
    ff_release(allocator, evaluator->marks);
    ff_release(allocator, evaluator->memo.entries);
    ff_arena_free(&evaluator->arena);
    ff_matcher_free(&evaluator->matcher);
}

static void drop_care(ff_evaluator *evaluator) {
    evaluator->checkpoint = evaluator->floor = 0;
    evaluator->is_careful = evaluator->is_remembering = false;
    evaluator->is_rationing = evaluator->has_stopped = false;
    evaluator->obstacle = FF_OBSTACLE_NONE;
    evaluator->scope = NULL;
    evaluator->frames.failed = false;
    ff_evaluator_forget(evaluator);
}

ff_evaluator *ff_evaluator_prepare(formfit_context *context) {
    ff_evaluator *evaluator = context->scratch[FF_SCRATCH_EVALUATOR];
    if (!evaluator) {
        evaluator = ff_scratch_new(context, FF_SCRATCH_EVALUATOR, sizeof *evaluator, release);
        if (!evaluator) {
            return NULL;
        }
        evaluator->context = context;
        evaluator->frames.allocator = evaluator->table.allocator = &context->allocator;
        evaluator->arena.allocator = evaluator->matcher.allocator = &context->allocator;
        evaluator->mark_count = 1;
    }
    drop_care(evaluator);
    ff_arena_reset(&evaluator->arena);
    evaluator->scopes = (ff_map){.arena = &evaluator->arena};
    return evaluator;
}

ff_evaluator *ff_evaluator_start(formfit_context *context, const formfit_schema *schema,
                                 size_t instance_bytes, ff_purpose purpose) {
    ff_evaluator *evaluator = context->scratch[FF_SCRATCH_EVALUATOR];
    if ((!evaluator || evaluator->is_careful) && !(evaluator = ff_evaluator_prepare(context))) {
        return NULL;
    }
    ff_evaluator_aim(evaluator, schema, instance_bytes, purpose);
    if (context->deadline > 0) {
        ff_become_careful(evaluator);
    }
    return evaluator;
}

void ff_evaluator_renew(ff_evaluator *evaluator, size_t instance_bytes) {
    drop_care(evaluator);
    evaluator->instance_bytes = instance_bytes;
    evaluator->steps = ff_carefree_steps(instance_bytes);
    /* Only a careful evaluator has its scopes cleared by the next start. */
    if (evaluator->scopes.count > 0 || evaluator->context->deadline > 0) {
        ff_become_careful(evaluator);
    }
}

void ff_evaluator_forget(ff_evaluator *evaluator) {
    evaluator->memo.size = 0;
}

static int64_t budget_for(const ff_evaluator *evaluator, uint32_t node_count) {
    const formfit_schema *schema = evaluator->schema;
    int64_t bytes = (int64_t)evaluator->instance_bytes;
    /* An honest union may try each of its subschemas on each value, up to a point. */
    int64_t for_unions = FF_MIN(FF_MIN(bytes, FF_BASE_STEPS) * node_count, FF_BASE_STEPS);
    int64_t fixed =
        FF_BASE_STEPS + for_unions + FF_CAREFREE_STEPS_PER_BYTE * (int64_t)schema->source_bytes;
    fixed =
        FF_MAX(fixed / (int64_t)FF_MAX(evaluator->context->budget_shares, 1), FF_CAREFREE_STEPS);
    int64_t steps = fixed + FF_STEPS_PER_BYTE * bytes;
    int64_t multiple = (int64_t)evaluator->context->limits.work;
    return steps > INT64_MAX / 4 / multiple ? INT64_MAX / 4 : steps * multiple;
}

static int64_t whole_budget(const ff_evaluator *evaluator) {
    return budget_for(evaluator, evaluator->schema->node_count);
}

static void set_checkpoint(ff_evaluator *evaluator) {
    evaluator->checkpoint = evaluator->is_remembering || evaluator->has_stopped
                                ? INT64_MAX
                                : FF_MAX(evaluator->remember_below, evaluator->next_clock);
}

void ff_become_careful(ff_evaluator *evaluator) {
    if (evaluator->is_careful) {
        return;
    }
    evaluator->is_careful = evaluator->may_try_again = true;
    evaluator->remember_below =
        whole_budget(evaluator) - ff_carefree_steps(evaluator->instance_bytes);
    evaluator->steps += evaluator->remember_below;
    evaluator->runaway_steps = budget_for(evaluator, 1) / 8 * 7;
    evaluator->next_clock =
        evaluator->context->deadline > 0 ? evaluator->steps - STEPS_BETWEEN_CLOCKS : INT64_MIN;
    set_checkpoint(evaluator);
}

ff_verdict ff_give_up(ff_evaluator *evaluator, ff_obstacle obstacle) {
    ff_become_careful(evaluator);
    if (evaluator->has_stopped) {
        return FF_UNDECIDED;
    }
    /* A pattern that used up the budget is a more useful cause than the budget itself. */
    if (obstacle != FF_OBSTACLE_WORK || evaluator->obstacle == FF_OBSTACLE_NONE) {
        evaluator->obstacle = obstacle;
    }
    evaluator->has_stopped = obstacle == FF_OBSTACLE_DEADLINE || obstacle == FF_OBSTACLE_MEMORY;
    evaluator->context->out_of_memory |= obstacle == FF_OBSTACLE_MEMORY;
    set_checkpoint(evaluator);
    return FF_UNDECIDED;
}

bool ff_take_care(ff_evaluator *evaluator) {
    ff_become_careful(evaluator);
    if (evaluator->steps < evaluator->next_clock) {
        evaluator->next_clock = evaluator->steps - STEPS_BETWEEN_CLOCKS;
        if (ff_now() > evaluator->context->deadline) {
            ff_give_up(evaluator, FF_OBSTACLE_DEADLINE);
        }
    }
    evaluator->is_remembering |= evaluator->steps < evaluator->remember_below;
    set_checkpoint(evaluator);
    if (ff_is_spent(evaluator)) {
        ff_give_up(evaluator, FF_OBSTACLE_WORK);
        return false;
    }
    return true;
}

bool ff_start_rationing(ff_evaluator *evaluator) {
    int64_t budget = whole_budget(evaluator);
    if (!evaluator->may_try_again || evaluator->has_stopped || evaluator->steps > budget / 64) {
        return false;
    }
    evaluator->may_try_again = false;
    evaluator->is_rationing = evaluator->is_remembering = true;
    evaluator->steps = budget / 2;
    evaluator->runaway_steps = budget_for(evaluator, 1) / 8 * 3;
    evaluator->next_clock = evaluator->context->deadline > 0 ? evaluator->steps : INT64_MIN;
    set_checkpoint(evaluator);
    return true;
}

bool ff_evaluator_spend(ff_evaluator *evaluator, size_t steps) {
    evaluator->steps -= (int64_t)steps;
    return evaluator->steps >= evaluator->checkpoint || ff_take_care(evaluator);
}

bool ff_may_hold(ff_evaluator *evaluator, size_t bytes) {
    if (bytes / evaluator->context->limits.work <= MOST_STACK_BYTES + evaluator->instance_bytes) {
        return true;
    }
    ff_give_up(evaluator, FF_OBSTACLE_WORK);
    return false;
}

size_t ff_push_marks(ff_evaluator *evaluator, size_t words) {
    size_t set = evaluator->mark_count;
    if (!ff_may_hold(evaluator, (set + words) * sizeof(uint64_t))) {
        return 0;
    }
    if (!FF_RESERVE(&evaluator->context->allocator, evaluator->marks, evaluator->mark_capacity,
                    set + words)) {
        ff_give_up(evaluator, FF_OBSTACLE_MEMORY);
        return 0;
    }
    memset(evaluator->marks + set, 0, words * sizeof(uint64_t));
    evaluator->mark_count += words;
    evaluator->steps -= (int64_t)(words / 4);
    return set;
}

void *ff_zeroed_table(ff_evaluator *evaluator, size_t bytes) {
    ff_buffer_clear(&evaluator->table);
    if (!ff_buffer_reserve(&evaluator->table, bytes)) {
        ff_give_up(evaluator, FF_OBSTACLE_MEMORY);
        return NULL;
    }
    evaluator->steps -= (int64_t)(bytes / FF_BYTES_PER_STEP);
    return memset(evaluator->table.data, 0, bytes);
}

formfit_status ff_report_undecided(ff_evaluator *evaluator) {
    static const char *const causes[] = {
        [FF_OBSTACLE_NONE] = "the checks need",
        [FF_OBSTACLE_WORK] = "the checks need",
        [FF_OBSTACLE_PATTERN] = "matching a pattern needs",
        [FF_OBSTACLE_FORMAT] = "checking a format needs",
    };
    formfit_context *context = evaluator->context;
    switch (evaluator->obstacle) {
    case FF_OBSTACLE_MEMORY:
        return ff_no_memory(context);
    case FF_OBSTACLE_DEADLINE:
        return ff_fail_for(context, FORMFIT_UNDECIDED, FF_CAUSE("deadline", "limits.seconds"),
                           "the checks did not finish within %g s; raise the limit",
                           context->limits.seconds);
    case FF_OBSTACLE_UNSUPPORTED_PATTERN:
        return ff_fail_for(
            context, FORMFIT_UNDECIDED, FF_CAUSE("unsupported_pattern", NULL),
            "a pattern cannot be run: it is too large, needs a Unicode property that "
            "PCRE2 lacks, or has a backreference in a lookbehind or to a group that a "
            "repeat can skip; rewrite the pattern");
#ifndef FF_HAVE_IDN2
    case FF_OBSTACLE_FORMAT:
        return ff_fail_for(
            context, FORMFIT_UNDECIDED, FF_CAUSE("unchecked_format", "limits.work"),
            "a format could not be checked: an international host name needs a build "
            "with libidn2, and any other value more work");
#endif
    case FF_OBSTACLE_OWN_FORMAT:
        return ff_fail_for(context, FORMFIT_UNDECIDED, FF_CAUSE("format_undecided", NULL),
                           "the check of one of your own formats gave no verdict");
    case FF_OBSTACLE_CYCLE:
        return ff_fail_for(
            context, FORMFIT_UNDECIDED, FF_CAUSE("reference_cycle", NULL),
            "a dynamic reference leads back to itself without entering the value, so "
            "the checks would never end; mend the schema");
    default:
        return ff_fail_for(context, FORMFIT_UNDECIDED, FF_CAUSE("too_much_work", "limits.work"),
                           "%s more than the work budget allows; raise the limit from %zu",
                           causes[evaluator->obstacle], context->limits.work);
    }
}
