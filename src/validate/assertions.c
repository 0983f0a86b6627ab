/* The keywords that apply no subschema, and so are the same for every sort of instance. */
#include "schema/pattern/prepared.h"
#include "validate/evaluator.h"
#include "json/equality.h"
#include "json/number.h"

enum {
    FEW_ITEMS = 12,
    FEW_CHOICES = 4,
    HASHED_BYTES_PER_STEP = 4,
    STEPS_AFTER_RUNAWAYS = 1 << 10
};

typedef struct share {
    int64_t given;
    int64_t left;
} share;

/* A costly check gets half of what is left, so that it cannot starve those after it. What the
 * budget holds for the sake of a large schema is not for one check to spend. */
static share take_share(ff_evaluator *evaluator, ff_text subject) {
    ff_become_careful(evaluator);
    int64_t steps = ff_is_spent(evaluator) ? 0 : (evaluator->steps - evaluator->floor) / 2;
    int64_t one_pass = STEPS_AFTER_RUNAWAYS + (int64_t)subject.length;
    steps = FF_MIN(steps, FF_MAX(evaluator->runaway_steps / 2, one_pass));
    return (share){steps, steps};
}

static void pay(ff_evaluator *evaluator, share used, bool has_finished) {
    evaluator->steps -= used.given - used.left;
    evaluator->runaway_steps -= has_finished ? 0 : used.given - used.left;
}

static ff_verdict verdict_of_match(ff_evaluator *evaluator, ff_match match, ff_obstacle obstacle) {
    if (FF_LIKELY(match == FF_MATCH || match == FF_MISMATCH)) {
        return match == FF_MATCH ? FF_PASSES : FF_FAILS;
    }
    return ff_give_up(evaluator, match == FF_MATCH_NO_MEMORY ? FF_OBSTACLE_MEMORY : obstacle);
}

FF_NOINLINE static ff_verdict check_pattern_with_care(ff_evaluator *evaluator,
                                                      const ff_pattern *pattern, ff_text text) {
    share steps = take_share(evaluator, text);
    ff_match match = ff_pattern_search(pattern, text, &evaluator->matcher, &steps.left);
    pay(evaluator, steps, match != FF_MATCH_UNDECIDED);
    if (match == FF_MATCH_UNDECIDED && ff_pattern_is_unsupported(pattern)) {
        return ff_give_up(evaluator, FF_OBSTACLE_UNSUPPORTED_PATTERN);
    }
    return verdict_of_match(evaluator, match, FF_OBSTACLE_PATTERN);
}

/* Until the evaluator is careful, a check may use the few steps that it has. One that needs more
 * starts again with its share. */
FF_NOINLINE static ff_verdict check_any_pattern(ff_evaluator *evaluator, const ff_pattern *pattern,
                                                ff_text text) {
    ff_match match = evaluator->is_careful
                         ? FF_MATCH_UNDECIDED
                         : ff_pattern_search(pattern, text, &evaluator->matcher, &evaluator->steps);
    return match == FF_MATCH_UNDECIDED ? check_pattern_with_care(evaluator, pattern, text)
                                       : verdict_of_match(evaluator, match, FF_OBSTACLE_PATTERN);
}

ff_verdict ff_check_pattern(ff_evaluator *evaluator, const ff_pattern *pattern, ff_text text) {
    ff_match match = ff_pattern_search_quickly(pattern, text, &evaluator->steps);
    if (FF_LIKELY(match != FF_MATCH_UNDECIDED)) {
        return match == FF_MATCH ? FF_PASSES : FF_FAILS;
    }
    return check_any_pattern(evaluator, pattern, text);
}

ff_verdict ff_check_format(ff_evaluator *evaluator, const ff_string_rules *rules, ff_text text) {
    if (!rules->format || !(rules->format_asserted || evaluator->produces)) {
        return FF_PASSES;
    }
    ff_match match = FF_MATCH_UNDECIDED;
    if (FF_LIKELY(!evaluator->is_careful)) {
        match = ff_format_check(rules->format, text, &evaluator->matcher, &evaluator->steps);
    }
    if (FF_UNLIKELY(match == FF_MATCH_UNDECIDED)) {
        share steps = take_share(evaluator, text);
        match = ff_format_check(rules->format, text, &evaluator->matcher, &steps.left);
        pay(evaluator, steps, match != FF_MATCH_UNDECIDED);
    }
    bool is_own =
        match == FF_MATCH_UNDECIDED && ff_format_is_own(rules->format) && !ff_is_spent(evaluator);
    return verdict_of_match(evaluator, match, is_own ? FF_OBSTACLE_OWN_FORMAT : FF_OBSTACLE_FORMAT);
}

bool ff_meets_integer_format(const ff_evaluator *evaluator, const ff_number_rules *rules,
                             const ff_value *number) {
    const ff_integer_format *format = rules->format;
    if (!format || !(rules->format_asserted || evaluator->produces)) {
        return true;
    }
    return ff_is(number, FF_INTEGERS) &&
           ff_number_compare(ff_value_text(number), ff_text_of(format->least)) >= 0 &&
           ff_number_compare(ff_value_text(number), ff_text_of(format->greatest)) <= 0;
}

ff_verdict ff_check_multiple(ff_evaluator *evaluator, const ff_value *divisor, ff_text number) {
    share steps = take_share(evaluator, number);
    ff_division division = ff_number_divides(ff_value_text(divisor), number,
                                             &evaluator->context->allocator, &steps.left);
    pay(evaluator, steps, division != FF_DIVISION_TOO_COSTLY);
    if (division == FF_MULTIPLE || division == FF_NOT_MULTIPLE) {
        return division == FF_MULTIPLE ? FF_PASSES : FF_FAILS;
    }
    return ff_give_up(evaluator,
                      division == FF_DIVISION_NO_MEMORY ? FF_OBSTACLE_MEMORY : FF_OBSTACLE_WORK);
}

static int compare_to(ff_text number, const ff_value *bound, int without_bound) {
    return bound ? ff_number_compare(number, ff_value_text(bound)) : without_bound;
}

unsigned ff_broken_bounds(const ff_number_rules *rules, ff_text number) {
    return (compare_to(number, rules->minimum, 1) < 0 ? FF_BREAKS_MINIMUM : 0U) |
           (compare_to(number, rules->exclusive_minimum, 1) <= 0 ? FF_BREAKS_EXCLUSIVE_MINIMUM
                                                                 : 0U) |
           (compare_to(number, rules->maximum, -1) > 0 ? FF_BREAKS_MAXIMUM : 0U) |
           (compare_to(number, rules->exclusive_maximum, -1) >= 0 ? FF_BREAKS_EXCLUSIVE_MAXIMUM
                                                                  : 0U);
}

/* Passes if the two are equal. */
FF_INLINE ff_verdict check_equal(ff_evaluator *evaluator, const ff_value *a, const ff_value *b) {
    if (ff_is(a, FF_STRINGS)) {
        evaluator->steps -= a->length / FF_BYTES_PER_STEP;
        return ff_is(b, FF_STRINGS) && a->length == b->length &&
                       ff_equal_padded(a->text, b->text, a->length)
                   ? FF_PASSES
                   : FF_FAILS;
    }
    if (a->tag != b->tag && !ff_is(a, FF_NUMBERS)) {
        return FF_FAILS;
    }
    evaluator->steps -= 1 + ((int64_t)a->length + b->length) / HASHED_BYTES_PER_STEP;
    ff_sameness sameness = ff_compare(a, b, &evaluator->context->allocator);
    if (FF_UNLIKELY(sameness == FF_SAMENESS_NO_MEMORY)) {
        return ff_give_up(evaluator, FF_OBSTACLE_MEMORY);
    }
    return sameness == FF_SAME ? FF_PASSES : FF_FAILS;
}

ff_verdict ff_check_choice(ff_evaluator *evaluator, const ff_choices *choices,
                           const ff_value *value) {
    if (!ff_is(value, choices->kinds)) {
        return FF_FAILS;
    }
    if (ff_is(value, FF_NULLS | FF_BOOLEANS)) {
        return FF_PASSES;
    }
    const ff_names *spellings = ff_is(value, FF_STRINGS)     ? &choices->strings
                                : ff_is_plain_literal(value) ? choices->literals
                                                             : NULL;
    if (spellings) {
        evaluator->steps -= value->length / FF_BYTES_PER_STEP;
        return ff_names_probe_string(spellings, value, &evaluator->steps) ? FF_PASSES : FF_FAILS;
    }
    ff_verdict found = FF_FAILS;
    if (choices->count <= FEW_CHOICES) {
        for (uint32_t i = 0; i < choices->count && found == FF_FAILS; i++) {
            found = check_equal(evaluator, value, choices->members[i]);
        }
        return found;
    }
    evaluator->steps -= value->length / HASHED_BYTES_PER_STEP;
    uint64_t hash = ff_value_hash(value);
    for (size_t at = hash; found == FF_FAILS && choices->slots[at &= choices->mask].member; at++) {
        /* Members can be chosen to collide. */
        if (--evaluator->steps < evaluator->checkpoint && !ff_take_care(evaluator)) {
            return FF_UNDECIDED;
        }
        if (choices->slots[at].hash == hash) {
            found = check_equal(evaluator, value, choices->slots[at].member);
        }
    }
    return found;
}

static ff_verdict check_few_unique(ff_evaluator *evaluator, const ff_value *array,
                                   size_t equal[2]) {
    size_t later = 0;
    FF_EACH_ITEM(item, array) {
        size_t earlier = 0;
        for (const ff_value *other = array + 1; other < item; other = ff_after(other), earlier++) {
            ff_verdict same = check_equal(evaluator, item, other);
            if (FF_UNLIKELY(same != FF_FAILS)) {
                equal[0] = earlier;
                equal[1] = later;
                return same == FF_PASSES ? FF_FAILS : same;
            }
        }
        evaluator->steps -= (int64_t)(later++ / 2);
    }
    return FF_PASSES;
}

typedef struct seen_item {
    uint32_t hash;
    uint32_t distance; /* From the array, or 0 in a free slot */
} seen_item;

static size_t position_of(const ff_value *array, const ff_value *wanted) {
    size_t position = 0;
    for (const ff_value *item = array + 1; item < wanted; item = ff_after(item)) {
        position++;
    }
    return position;
}

static ff_verdict check_many_unique(ff_evaluator *evaluator, const ff_value *array, size_t count,
                                    size_t equal[2]) {
    size_t size = (size_t)4 << (63 - __builtin_clzll(count));
    seen_item *seen = ff_zeroed_table(evaluator, size * sizeof *seen);
    if (!seen) {
        return FF_UNDECIDED;
    }
    evaluator->steps -= array->length / HASHED_BYTES_PER_STEP;
    FF_EACH_ITEM(item, array) {
        uint64_t hash = ff_mix(ff_value_hash(item), 0);
        size_t at = (size_t)(hash >> 32);
        for (; seen[at &= size - 1].distance; at++) {
            /* Items can be chosen to collide. */
            if (--evaluator->steps < evaluator->checkpoint && !ff_take_care(evaluator)) {
                return FF_UNDECIDED;
            }
            const ff_value *other = array + seen[at].distance;
            ff_verdict same =
                seen[at].hash == (uint32_t)hash ? check_equal(evaluator, item, other) : FF_FAILS;
            if (same != FF_FAILS) {
                equal[0] = position_of(array, other);
                equal[1] = position_of(array, item);
                return same == FF_PASSES ? FF_FAILS : same;
            }
        }
        seen[at] = (seen_item){(uint32_t)hash, (uint32_t)(item - array)};
    }
    return FF_PASSES;
}

ff_verdict ff_check_unique(ff_evaluator *evaluator, const ff_value *array, size_t equal[2]) {
    size_t count = ff_count(array);
    return count <= FEW_ITEMS ? check_few_unique(evaluator, array, equal)
                              : check_many_unique(evaluator, array, count, equal);
}

static bool is_present(ff_evaluator *evaluator, const ff_names *names, const unsigned char *present,
                       const ff_value *name) {
    return present[ff_names_probe_string(names, name, &evaluator->steps) - names->entries];
}

ff_verdict ff_check_dependencies(ff_evaluator *evaluator, const ff_object_rules *rules,
                                 const ff_value *object) {
    unsigned char *present = ff_zeroed_table(evaluator, rules->names.count);
    if (!present) {
        return FF_UNDECIDED;
    }
    FF_EACH_MEMBER(key, object) {
        evaluator->steps -= 1 + key->length / FF_BYTES_PER_STEP;
        const ff_name *name = ff_names_probe_key(&rules->names, key, &evaluator->steps);
        if (name) {
            present[name - rules->names.entries] = 1;
        }
    }
    for (uint32_t i = 0; i < rules->dependency_count; i++) {
        const ff_value *key = rules->dependencies[i].key;
        evaluator->steps -= 1 + key->length / FF_BYTES_PER_STEP;
        if (!is_present(evaluator, &rules->names, present, key)) {
            continue;
        }
        evaluator->steps -= key[1].length / HASHED_BYTES_PER_STEP;
        FF_EACH_ITEM(name, key + 1) {
            if (!is_present(evaluator, &rules->names, present, name)) {
                return FF_FAILS;
            }
        }
    }
    return FF_PASSES;
}
