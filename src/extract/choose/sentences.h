/* Divides prose into sentences, and notes what kinds of words each has. */
#ifndef FF_EXTRACT_CHOOSE_SENTENCES_H
#define FF_EXTRACT_CHOOSE_SENTENCES_H

#include "base/text.h"

/* What a sentence may do. The vocabulary in sentences.c has the words for each. */
enum {
    FF_DISOWNS = 1 << 0,        /* It calls a value invented, or says that more is still to come. */
    FF_ILLUSTRATES = 1 << 1,    /* "For example" */
    FF_NAMES_TASK = 1 << 2,     /* "For this example" */
    FF_QUOTES = 1 << 3,         /* "You sent", "Old value" */
    FF_ASSERTS = 1 << 4,        /* It ends in "is". */
    FF_DOUBTS = 1 << 5,         /* "Not", "was", "maybe" */
    FF_SUPPOSES = 1 << 6,       /* "If" */
    FF_IMAGINES = 1 << 7,       /* "Would" */
    FF_IS_UNABLE = 1 << 8,      /* "I cannot" */
    FF_IS_ALTERNATIVE = 1 << 9, /* "Or" */
    FF_RETRACTS = 1 << 10,      /* "Wait," */
    FF_FAULTS = 1 << 11,        /* "Wrong" */
    FF_IS_OWN = 1 << 12,        /* It speaks of the model or its answer. */
    FF_POINTS_BACK = 1 << 13,   /* "Scratch that." */
    FF_OPENS_WITH_THAT = 1 << 14,
    FF_ASKS = 1 << 15,      /* "Which" */
    FF_GOES_ON = 1 << 16,   /* It explains, cites or offers more. */
    FF_ANNOUNCES = 1 << 17, /* "Here", "corrected" */

    FF_MOST_CUES = 448,
    FF_CUE_BUCKETS = 1024
};

/* The vocabulary by the first bytes of each cue. It starts zeroed, and is built at first use.
 */
typedef struct ff_cue_index {
    uint16_t count;
    uint16_t first[FF_CUE_BUCKETS]; /* These, and `next`, count from 1. */
    struct {
        const char *text;
        unsigned sense;
        uint16_t next;
    } cues[FF_MOST_CUES];
} ff_cue_index;

typedef struct ff_sentence {
    ff_text text;
    ff_text first_word;
    size_t words;
    unsigned senses;
    bool has_stop;
} ff_sentence;

/* Takes the next sentence, or the rest of the line, off `*text`. */
ff_sentence ff_next_sentence(ff_cue_index *index, ff_text *text);

/* Takes the next word off `*text`. It is empty at the end. */
ff_text ff_next_word(ff_text *text);

#endif
