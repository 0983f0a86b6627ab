/* A language is a set of strings, as a deterministic automaton over characters that knows how far
 * each state is from a match. Patterns and formats have one, and so have their combinations.
 * Languages are cached and never change. NULL stands for one that was too costly to build. */
#ifndef FF_MASK_LANGUAGE_LANGUAGE_H
#define FF_MASK_LANGUAGE_LANGUAGE_H

#include "mask/decoder.h"
#include "mask/guide.h"

enum {
    FF_DEAD_STATE,
    FF_START_STATE,
    FF_NO_END = UINT16_MAX,
    FF_MOST_CLASSES = 256
};

/* The characters of one class are alike to the automaton. A run is a range of one class. */
typedef struct ff_alphabet {
    uint32_t *run_starts;
    uint8_t *run_classes;
    uint32_t run_count;
    uint32_t class_count;
} ff_alphabet;

typedef struct ff_language {
    ff_alphabet alphabet;
    uint32_t state_count;
    uint16_t *next;     /* By state and class. A state that can never match is FF_DEAD_STATE. */
    uint16_t *shortest; /* By state, the fewest characters to a match, or FF_NO_END */
    uint16_t *longest;  /* The most, or FF_NO_END */
    uint16_t farthest;  /* The largest of `shortest`, short of FF_NO_END */
    uint16_t matched;   /* The state in which every ending matches, or 0 */
    bool never_fails;   /* Every string can go on to a match. */
    bool is_exact;      /* If not, it holds more strings than it should. */
    bool is_shared;     /* It is in the vocabulary's cache. */
    uint8_t ascii_classes[128];
} ff_language;

/* The strings in which the pattern finds a match. */
const ff_language *ff_pattern_language(ff_guide *guide, ff_text source);

/* Sets `*is_exact` to false unless the language and `*max_length`, which it may lower, say all that
 * the format does. */
const ff_language *ff_format_language(ff_guide *guide, const ff_format *format,
                                      uint32_t *max_length, bool *is_exact);

typedef enum ff_set_operation {
    FF_INTERSECTION,
    FF_UNION,
    FF_DIFFERENCE /* `b` must be exact. */
} ff_set_operation;

/* NULL if either is. */
const ff_language *ff_combine_languages(ff_guide *guide, const ff_language *a,
                                        ff_set_operation operation, const ff_language *b);

FF_INLINE uint32_t ff_run_of(const ff_alphabet *alphabet, uint32_t character) {
    uint32_t run = 0;
    for (uint32_t count = alphabet->run_count; count > 1; count -= count / 2) {
        run += alphabet->run_starts[run + count / 2] <= character ? count / 2 : 0;
    }
    return run;
}

FF_INLINE uint32_t ff_state_by_class(const ff_language *language, uint32_t state, size_t class_id) {
    return language->next[(size_t)state * language->alphabet.class_count + class_id];
}

FF_INLINE uint32_t ff_state_after(const ff_language *language, uint32_t state, uint32_t character) {
    const ff_alphabet *alphabet = &language->alphabet;
    return ff_state_by_class(language, state,
                             character < 128
                                 ? language->ascii_classes[character]
                                 : alphabet->run_classes[ff_run_of(alphabet, character)]);
}

/* Whether the same strings of up to `length` characters can go on from both states. It gives up,
 * with false, if the two lead to many different states. */
bool ff_states_agree(const ff_language *language, uint32_t a, uint32_t b, uint32_t length);

/* The fewest characters to a match after the one that `decoder` has begun, or FF_NO_END. */
uint32_t ff_shortest_after_part(const ff_language *language, uint32_t state,
                                const ff_decoder *decoder);

#endif
