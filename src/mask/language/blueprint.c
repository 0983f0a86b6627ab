#include "mask/language/blueprint.h"

#include "base/sort.h"

enum {
    MOST_STATES = 1 << 13,
    MOST_STEPS = 1 << 22,
    STEPS_PER_LOOKUP = 6
};

void ff_blueprint_start(ff_blueprint *blueprint, ff_guide *guide) {
    *blueprint = (ff_blueprint){.guide = guide,
                                .arena.allocator = &guide->context->allocator,
                                .known.arena = &blueprint->arena,
                                .state_count = FF_START_STATE,
                                .is_exact = true};
}

static void *run_out_of_memory(ff_blueprint *blueprint) {
    blueprint->has_failed = true;
    return ff_guide_fail(blueprint->guide);
}

void *ff_blueprint_allocate(ff_blueprint *blueprint, size_t size) {
    void *block = ff_arena_zeroed(&blueprint->arena, size + 1);
    return block ? block : run_out_of_memory(blueprint);
}

bool ff_blueprint_spend(ff_blueprint *blueprint, size_t steps) {
    blueprint->steps += steps;
    blueprint->has_failed |= blueprint->steps > MOST_STEPS;
    return !blueprint->has_failed;
}

uint16_t ff_blueprint_state_for(ff_blueprint *blueprint, const void *key, size_t size) {
    ff_text text = {key, size};
    const uint16_t *known = ff_map_get(&blueprint->known, text);
    if (!ff_blueprint_spend(blueprint, STEPS_PER_LOOKUP + size / 4) || known) {
        return known ? *known : FF_DEAD_STATE;
    }
    if (blueprint->state_count == MOST_STATES) {
        blueprint->has_failed = true;
        return FF_DEAD_STATE;
    }
    size_t classes = blueprint->alphabet.class_count;
    uint16_t *row = ff_blueprint_allocate(blueprint, (classes + 1) * sizeof *row);
    text = ff_arena_copy(&blueprint->arena, text);
    void **slot = row && text.data ? ff_map_slot(&blueprint->known, text) : NULL;
    if (!slot || !FF_RESERVE(blueprint->arena.allocator, blueprint->states,
                             blueprint->state_capacity, blueprint->state_count + 1)) {
        run_out_of_memory(blueprint);
        return FF_DEAD_STATE;
    }
    /* The state's own number follows its row. */
    *slot = row + classes;
    blueprint->states[blueprint->state_count] = (ff_blueprint_state){.key = text, .next = row};
    return row[classes] = (uint16_t)blueprint->state_count++;
}

void ff_blueprint_set_runs(ff_blueprint *blueprint, uint32_t *starts, size_t count) {
    uint8_t *classes = ff_blueprint_allocate(blueprint, count);
    if (!classes || !ff_merge_sort(starts, count, sizeof *starts, ff_number_comes_before,
                                   blueprint->arena.allocator)) {
        run_out_of_memory(blueprint);
        return;
    }
    uint32_t runs = 1;
    for (size_t i = 1; i < count; i++) {
        if (starts[i] != starts[runs - 1] && starts[i] <= FF_LAST_CODE_POINT) {
            starts[runs++] = starts[i];
        }
    }
    blueprint->alphabet = (ff_alphabet){starts, classes, runs, 1};
}

void ff_blueprint_split_classes(ff_blueprint *blueprint, const uint8_t *marks, size_t mark_count) {
    ff_alphabet *alphabet = &blueprint->alphabet;
    size_t pairs = alphabet->class_count * mark_count;
    uint16_t *renamed = ff_blueprint_spend(blueprint, alphabet->run_count + pairs / 8)
                            ? ff_blueprint_allocate(blueprint, pairs * sizeof *renamed)
                            : NULL;
    uint16_t count = 0;
    for (size_t run = 0; renamed && run < alphabet->run_count; run++) {
        uint16_t *name = &renamed[alphabet->run_classes[run] * mark_count + marks[run]];
        *name = *name ? *name : ++count;
        alphabet->run_classes[run] = (uint8_t)(*name - 1);
    }
    blueprint->has_failed |= count > FF_MOST_CLASSES;
    alphabet->class_count = count;
}

/* The transitions backwards: those into a state come from `sources[first[state]]` on. */
typedef struct reversal {
    uint32_t *first;
    uint16_t *sources;
    uint16_t *queue;
    uint16_t *waiting; /* By state, its transitions whose `longest` is not yet known */
} reversal;

static bool reverse(ff_blueprint *blueprint, reversal *r) {
    size_t states = blueprint->state_count;
    size_t classes = blueprint->alphabet.class_count;
    r->first = ff_blueprint_allocate(blueprint, (states + 1) * sizeof *r->first);
    r->sources = ff_blueprint_allocate(blueprint, states * classes * sizeof *r->sources);
    r->queue = ff_blueprint_allocate(blueprint, states * sizeof *r->queue);
    r->waiting = ff_blueprint_allocate(blueprint, states * sizeof *r->waiting);
    if (!r->first || !r->sources || !r->queue || !r->waiting) {
        return false;
    }
    for (size_t state = FF_START_STATE; state < states; state++) {
        for (size_t class_id = 0; class_id < classes; class_id++) {
            r->first[blueprint->states[state].next[class_id]]++;
        }
    }
    for (size_t state = 1; state <= states; state++) {
        r->first[state] += r->first[state - 1];
    }
    for (size_t state = FF_START_STATE; state < states; state++) {
        for (size_t class_id = 0; class_id < classes; class_id++) {
            r->sources[--r->first[blueprint->states[state].next[class_id]]] = (uint16_t)state;
        }
    }
    return true;
}

/* Returns the largest. */
static uint16_t find_shortest(const ff_blueprint *blueprint, const reversal *r,
                              uint16_t *shortest) {
    size_t count = 0;
    for (size_t state = 0; state < blueprint->state_count; state++) {
        bool matches = state != FF_DEAD_STATE && blueprint->states[state].matches;
        shortest[state] = matches ? 0 : FF_NO_END;
        if (matches) {
            r->queue[count++] = (uint16_t)state;
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t state = r->queue[i];
        for (uint32_t at = r->first[state]; at < r->first[state + 1]; at++) {
            if (shortest[r->sources[at]] == FF_NO_END) {
                shortest[r->sources[at]] = (uint16_t)(shortest[state] + 1);
                r->queue[count++] = r->sources[at];
            }
        }
    }
    return count > 0 ? shortest[r->queue[count - 1]] : 0;
}

/* Copies the transitions that can lead to a match, and counts them in `waiting`. */
static void copy_live_transitions(const ff_blueprint *blueprint, const reversal *r,
                                  ff_language *language) {
    size_t classes = blueprint->alphabet.class_count;
    language->never_fails = true;
    for (size_t state = FF_START_STATE; state < blueprint->state_count; state++) {
        bool only_loops = language->shortest[state] == 0;
        for (size_t class_id = 0; class_id < classes; class_id++) {
            uint16_t next = blueprint->states[state].next[class_id];
            only_loops &= next == state;
            if (language->shortest[next] != FF_NO_END) {
                language->next[state * classes + class_id] = next;
                r->waiting[state]++;
            }
        }
        language->never_fails &= r->waiting[state] == classes;
        language->matched = only_loops ? (uint16_t)state : language->matched;
    }
}

/* Works back from the states that lead nowhere. Those that it never reaches lead to a loop. */
static void find_longest(const reversal *r, ff_language *language) {
    size_t count = 0;
    for (size_t state = 0; state < language->state_count; state++) {
        language->longest[state] = r->waiting[state] ? FF_NO_END : 0;
        if (!r->waiting[state] && language->shortest[state] == 0) {
            r->queue[count++] = (uint16_t)state;
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t state = r->queue[i];
        for (uint32_t at = r->first[state]; at < r->first[state + 1]; at++) {
            /* The queue is in order of length, so the last to arrive is the longest. */
            if (--r->waiting[r->sources[at]] == 0) {
                language->longest[r->sources[at]] = (uint16_t)(language->longest[state] + 1);
                r->queue[count++] = r->sources[at];
            }
        }
    }
}

static void join_runs(ff_alphabet *alphabet) {
    uint32_t count = 1;
    for (uint32_t run = 1; run < alphabet->run_count; run++) {
        if (alphabet->run_classes[run] != alphabet->run_classes[count - 1]) {
            alphabet->run_starts[count] = alphabet->run_starts[run];
            alphabet->run_classes[count++] = alphabet->run_classes[run];
        }
    }
    alphabet->run_count = count;
}

static size_t size_of_tables(const ff_blueprint *blueprint) {
    const ff_alphabet *alphabet = &blueprint->alphabet;
    return alphabet->run_count * (sizeof(uint32_t) + 1) +
           blueprint->state_count * (alphabet->class_count + 2) * sizeof(uint16_t);
}

/* The tables follow the language in its block. */
static void fill_in(const ff_blueprint *blueprint, const reversal *r, ff_language *language) {
    const ff_alphabet *from = &blueprint->alphabet;
    ff_alphabet *alphabet = &language->alphabet;
    size_t states = blueprint->state_count;
    *alphabet = *from;
    alphabet->run_starts =
        memcpy(language + 1, from->run_starts, from->run_count * sizeof(uint32_t));
    language->next = (uint16_t *)(alphabet->run_starts + from->run_count);
    language->shortest = language->next + states * from->class_count;
    language->longest = language->shortest + states;
    alphabet->run_classes = memcpy(language->longest + states, from->run_classes, from->run_count);
    language->state_count = (uint32_t)states;
    language->is_exact = blueprint->is_exact;
    for (uint32_t c = 0; c < sizeof language->ascii_classes; c++) {
        language->ascii_classes[c] = from->run_classes[ff_run_of(from, c)];
    }
    language->farthest = find_shortest(blueprint, r, language->shortest);
    copy_live_transitions(blueprint, r, language);
    find_longest(r, language);
}

const ff_language *ff_blueprint_finish(ff_blueprint *blueprint, ff_cache_key key, bool may_share) {
    ff_guide *guide = blueprint->guide;
    reversal r = {0};
    bool is_built = !blueprint->has_failed && reverse(blueprint, &r);
    if (is_built) {
        join_runs(&blueprint->alphabet);
    }
    size_t size = sizeof(ff_language) + (is_built ? size_of_tables(blueprint) : 0);
    ff_cache *cache = NULL;
    ff_language *language =
        ff_guide_has_failed(guide) ? NULL : ff_guide_reserve(guide, key, size, may_share, &cache);
    if (language) {
        memset(language, 0, size);
        language->is_shared = cache != &guide->cache;
        if (is_built) {
            fill_in(blueprint, &r, language);
        }
        ff_cache_publish(cache, language);
    }
    ff_guide_spend(guide, blueprint->steps);
    ff_release(blueprint->arena.allocator, blueprint->states);
    ff_arena_free(&blueprint->arena);
    return is_built ? language : NULL;
}

bool ff_language_is_settled(ff_guide *guide, ff_cache_key key, const ff_language **language) {
    const ff_language *found = ff_guide_find(guide, key);
    *language = found && found->state_count > 0 ? found : NULL;
    return found || !ff_guide_spend(guide, 1);
}
