/* Remembered results, which keep a schema that doubles at each level from doubling the work. The
 * table is bounded, and a new result may push out an old one. */
#ifndef FF_VALIDATE_MEMO_H
#define FF_VALIDATE_MEMO_H

#include "validate/evaluate.h"

typedef struct ff_memo_key {
    const void *value;
    uint32_t node;
    uint32_t circumstances; /* The dynamic scope, and what is tracked */
} ff_memo_key;

typedef struct ff_memo_entry {
    ff_memo_key key;
    const uint64_t *marks;
    ff_verdict verdict;
} ff_memo_entry;

typedef struct ff_memo {
    ff_memo_entry *entries;
    size_t size; /* 0 while nothing is remembered */
    size_t capacity;
    size_t stores;
    /* Values are hashed by their distance from here, so that the work is the same in every run. */
    uintptr_t origin;
} ff_memo;

/* NULL if nothing is remembered. */
const ff_memo_entry *ff_recall(const ff_memo *memo, ff_memo_key key);

/* `verdict` is decided. `marks` is the place of a set of `words` words, or 0. */
void ff_remember(ff_evaluator *evaluator, ff_memo_key key, ff_verdict verdict, size_t marks,
                 size_t words);

#endif
