/* The states of an automaton that are nearest its start, as a table with a row for each state and a
 * column for each class of characters. Where the table ends, a search goes on in the NFA. */
#ifndef FF_SCHEMA_PATTERN_DFA_H
#define FF_SCHEMA_PATTERN_DFA_H

#include "schema/pattern/nfa.h"

/* A cell holds the offset of the next row, or one of these. */
enum {
    FF_CELL_REJECT = -1,
    FF_CELL_ACCEPT = -2,
    FF_CELL_WIDE = -3,        /* The byte starts a character beyond ASCII. */
    FF_CELL_FIRST_DETOUR = -4 /* And downwards */
};

enum {
    FF_COLUMN_END,  /* The subject has ended. The cell is never a row. */
    FF_COLUMN_WIDE, /* The cell is FF_CELL_WIDE, or a detour if such characters have no columns. */
    FF_FIRST_ASCII_COLUMN
};

/* A state that has no row. It tests an assertion, or else leaves the table with its threads. */
typedef struct ff_detour {
    const ff_instruction *assertion;
    int32_t if_true, if_false;
    uint32_t first_thread, thread_count;
} ff_detour;

typedef struct ff_dfa {
    int32_t *cells;
    int32_t *starts; /* By routine */
    ff_detour *detours;
    uint32_t *threads;

    /* Beyond ASCII, a column is a run of code points together with one choice of properties. */
    uint32_t *run_starts;
    size_t run_count;
    size_t first_wide_column;

    uint8_t columns[256]; /* By byte */
} ff_dfa;

/* Does about `allowance` units of work at most, each a few nanoseconds and a few bytes. All of
 * `dfa` is in `arena`. False when memory runs out. */
bool ff_dfa_build(ff_dfa *dfa, const ff_nfa *nfa, size_t allowance, ff_arena *arena);

#endif
