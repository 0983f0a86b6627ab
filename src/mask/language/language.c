/* Combining languages, and looking ahead in one. */
#include "mask/language/blueprint.h"

enum {
    MOST_PAIRS = 8
};

typedef struct product {
    const ff_language *parts[2];
    uintptr_t operation;
} product;

/* Sets `classes[i][c]` to the class in part `i` of the characters of class `c`. */
static void join_alphabets(ff_blueprint *blueprint, const product *p,
                           uint8_t classes[2][FF_MOST_CLASSES]) {
    const ff_alphabet *a = &p->parts[0]->alphabet;
    const ff_alphabet *b = &p->parts[1]->alphabet;
    size_t count = (size_t)a->run_count + b->run_count;
    uint32_t *starts = ff_blueprint_allocate(blueprint, count * sizeof *starts);
    uint8_t *marks = ff_blueprint_allocate(blueprint, 2 * count);
    if (!starts || !marks) {
        return;
    }
    memcpy(starts, a->run_starts, a->run_count * sizeof *starts);
    memcpy(starts + a->run_count, b->run_starts, b->run_count * sizeof *starts);
    ff_blueprint_set_runs(blueprint, starts, count);
    const ff_alphabet *joined = &blueprint->alphabet;
    for (size_t i = 0; i < 2; i++) {
        const ff_alphabet *part = &p->parts[i]->alphabet;
        for (size_t run = 0; run < joined->run_count; run++) {
            marks[i * count + run] = part->run_classes[ff_run_of(part, starts[run])];
        }
        ff_blueprint_split_classes(blueprint, marks + i * count, part->class_count);
    }
    for (size_t run = 0; run < joined->run_count; run++) {
        classes[0][joined->run_classes[run]] = marks[run];
        classes[1][joined->run_classes[run]] = marks[count + run];
    }
}

static bool combined(const product *p, bool a, bool b) {
    if (p->operation == FF_UNION) {
        return a || b;
    }
    return a && b == (p->operation == FF_INTERSECTION);
}

static void explore(ff_blueprint *blueprint, const product *p) {
    uint8_t classes[2][FF_MOST_CLASSES] = {{0}};
    join_alphabets(blueprint, p, classes);
    uint32_t pair[2] = {FF_START_STATE, FF_START_STATE};
    ff_blueprint_state_for(blueprint, pair, sizeof pair);
    for (size_t state = FF_START_STATE; state < blueprint->state_count && !blueprint->has_failed;
         state++) {
        memcpy(pair, blueprint->states[state].key.data, sizeof pair);
        blueprint->states[state].matches =
            combined(p, p->parts[0]->shortest[pair[0]] == 0, p->parts[1]->shortest[pair[1]] == 0);
        uint16_t *row = blueprint->states[state].next;
        for (size_t class_id = 0; class_id < blueprint->alphabet.class_count; class_id++) {
            uint32_t next[2] = {ff_state_by_class(p->parts[0], pair[0], classes[0][class_id]),
                                ff_state_by_class(p->parts[1], pair[1], classes[1][class_id])};
            /* It may yet match if its live parts do. One that is taken away may yet fail. */
            if (combined(p, next[0], next[1] && p->operation != FF_DIFFERENCE)) {
                row[class_id] = ff_blueprint_state_for(blueprint, next, sizeof next);
            }
        }
        ff_blueprint_spend(blueprint, blueprint->alphabet.class_count);
    }
}

const ff_language *ff_combine_languages(ff_guide *guide, const ff_language *a,
                                        ff_set_operation operation, const ff_language *b) {
    product p = {{a, b}, operation};
    ff_cache_key key = FF_CACHE_KEY(FF_CACHED_PRODUCT, p);
    const ff_language *language = NULL;
    if (!a || !b || ff_language_is_settled(guide, key, &language)) {
        return language;
    }
    ff_blueprint blueprint;
    ff_blueprint_start(&blueprint, guide);
    blueprint.is_exact = a->is_exact && b->is_exact;
    explore(&blueprint, &p);
    return ff_blueprint_finish(&blueprint, key, a->is_shared && b->is_shared);
}

/* Pairs of different states that the same string leads to. */
typedef struct pairs {
    uint32_t items[MOST_PAIRS][2];
    size_t count;
} pairs;

static bool add_pair(pairs *list, uint32_t a, uint32_t b) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i][0] == a && list->items[i][1] == b) {
            return true;
        }
    }
    if (a == FF_DEAD_STATE || b == FF_DEAD_STATE || list->count == MOST_PAIRS) {
        return false;
    }
    list->items[list->count][0] = a;
    list->items[list->count++][1] = b;
    return true;
}

bool ff_states_agree(const ff_language *language, uint32_t a, uint32_t b, uint32_t length) {
    pairs levels[2] = {{{{a, b}}, 1}};
    for (uint32_t depth = 0; depth < length && levels[depth % 2].count > 0; depth++) {
        const pairs *from = &levels[depth % 2];
        pairs *to = &levels[1 - depth % 2];
        to->count = 0;
        for (size_t i = 0; i < from->count; i++) {
            for (size_t class_id = 0; class_id < language->alphabet.class_count; class_id++) {
                a = ff_state_by_class(language, from->items[i][0], class_id);
                b = ff_state_by_class(language, from->items[i][1], class_id);
                if (a != b && !add_pair(to, a, b)) {
                    return false;
                }
            }
        }
    }
    return true;
}

uint32_t ff_shortest_after_part(const ff_language *language, uint32_t state,
                                const ff_decoder *decoder) {
    const ff_alphabet *alphabet = &language->alphabet;
    ff_range ranges[2];
    uint32_t shortest = FF_NO_END;
    for (size_t i = ff_decoder_outcomes(decoder, ranges); i-- > 0;) {
        for (uint32_t run = ff_run_of(alphabet, ranges[i].first);
             run < alphabet->run_count && alphabet->run_starts[run] <= ranges[i].last && shortest;
             run++) {
            uint32_t next = ff_state_by_class(language, state, alphabet->run_classes[run]);
            shortest = FF_MIN(shortest, language->shortest[next]);
        }
    }
    return shortest;
}
