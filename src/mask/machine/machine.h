/* Reads JSON a byte at a time, and refuses a byte after which no valid value can follow.
 *
 * It runs on one track for each variant that is still possible. A state is small, and all that it
 * points to never changes, so to try a byte is to copy the state, and to take one back is to drop
 * the copy. */
#ifndef FF_MASK_MACHINE_MACHINE_H
#define FF_MASK_MACHINE_MACHINE_H

#include "mask/forms/numbers.h"
#include "mask/forms/strings.h"
#include "mask/machine/seen.h"
#include "json/reader.h"

typedef struct ff_track {
    ff_variant *variant;
    /* In a container, the formula of the value at hand. NULL after a key that is blurred. */
    ff_formula *child;
    const uint64_t *present; /* In an object, the words that it has as keys */
    /* In an array, the items that count for `contains`. In an object in the declared order, the
     * least rank that the next word may have. */
    uint32_t tally;

    /* In a string or a key: */
    uint32_t state; /* In the language of the others; FF_DEAD_STATE if it can be none of them */
    const ff_string_form *form;
    const uint64_t *open; /* The words that are allowed here */
    uint32_t first, end;  /* The words that start with the text so far */
} ff_track;

/* A value that is open, or the text as a whole. */
typedef struct ff_level {
    const struct ff_level *outer; /* As it was when this one opened */
    const ff_track *tracks;       /* Those of one formula are side by side. */
    const ff_seen *seen;          /* The keys that are no words, or the items if they are unique */
    uint32_t track_count;
    uint32_t start;     /* In the text */
    uint32_t count;     /* Of its finished members or items */
    ff_endings endings; /* Of the strings among `seen` */
    uint16_t depth;
    uint8_t kind; /* An ff_kind; FF_FRACTION for any number */
} ff_level;

typedef enum ff_phase {
    FF_BEFORE_VALUE,
    FF_BEFORE_FIRST_ITEM,
    FF_BEFORE_FIRST_KEY,
    FF_BEFORE_KEY,
    FF_BEFORE_COLON,
    FF_AFTER_VALUE,
    FF_IN_NUMBER,
    FF_IN_LITERAL,
    FF_IN_STRING,
    FF_IN_KEY,
    FF_IN_REASONING,
    FF_ENDED
} ff_phase;

typedef struct ff_state {
    ff_level level;
    uint32_t offset; /* The length of the text */
    uint32_t spaces; /* The white space that it ends with */
    /* The finished characters of a string, the digits that a number has left, or how much of the
     * marker the reasoning ends with */
    uint32_t count;
    uint32_t bytes;       /* Of a string's characters, while any word starts with them */
    uint32_t plain_until; /* Below this count, no character changes a string's tracks. */
    uint32_t key_start;
    ff_decoder decoder;
    uint8_t phase;
    uint8_t number_stage;
    /* Some of a string was skipped, so that one walk can stand for many tokens. A step that would
     * need the text fails, and sets the machine's `needs_text`. */
    bool is_blurred;
} ff_state;

/* The marker that ends reasoning. */
typedef struct ff_marker {
    const uint32_t *symbols;
    uint32_t length;
    bool is_tokens; /* Or else bytes */
} ff_marker;

typedef struct ff_machine {
    ff_stack stack;
    /* Each step writes its byte at the state's offset, so the caller keeps room for a token. */
    char *text;
    uint64_t clock;
    uint32_t most_spaces;
    bool needs_text;
    /* While bytes are read in a row, no state but the latest is kept. So the tracks that one
     * character made can be changed in place by the next. */
    bool is_reading;
    ff_track *spare_tracks;
    const ff_node *root;
    ff_marker marker;
    ff_guide guide;
    ff_document document;
} ff_machine;

/* False when memory runs out. */
bool ff_machine_start(ff_machine *m, ff_state *state);

/* If these give false, `state` is spoilt. */
bool ff_machine_step(ff_machine *m, ff_state *state, uint8_t byte);
bool ff_machine_read(ff_machine *m, ff_state *state, ff_text bytes);

/* Takes a string or a key past some more characters and its closing quote, on the tracks on which
 * it can be other than a word. The caller makes sure that it is such a string on all of them,
 * and that it repeats no key or item. */
bool ff_machine_close_blurred(ff_machine *m, ff_state *state);

/* Takes a byte or a token of reasoning. */
void ff_machine_reason(const ff_machine *m, ff_state *state, uint32_t symbol);

/* Whether the evaluator calls the text valid. */
bool ff_machine_is_done(ff_machine *m, ff_state state);

/* Outside strings, a byte can be taken only if its class is among those that are expected. */
FF_HIDDEN extern const uint16_t ff_byte_classes[256];
unsigned ff_expected_classes(ff_machine *m, const ff_state *state);

/* In a number: whether all runs of digits of one length, up to `most`, would fare alike. */
bool ff_machine_digits_fare_alike(const ff_machine *m, const ff_state *state, uint32_t most);

FF_INLINE bool ff_is_in_string(const ff_state *state) {
    return state->phase == FF_IN_STRING || state->phase == FF_IN_KEY;
}

/* Whether the track allows any characters, as long as they are not too many. */
FF_INLINE bool ff_track_is_free(const ff_track *track) {
    const ff_language *language = track->form->language;
    return track->state != FF_DEAD_STATE && (!language || track->state == language->matched);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
#define FF_EACH_TRACK(track, level)                                                                \
    for (const ff_track *track = (level)->tracks, *track##_end = track + (level)->track_count;     \
         track < track##_end; track++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
