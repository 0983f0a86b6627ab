/* Running a pattern's automata over a subject. */
#ifndef FF_SCHEMA_PATTERN_SEARCH_H
#define FF_SCHEMA_PATTERN_SEARCH_H

#include "schema/pattern/dfa.h"

typedef struct ff_automaton {
    ff_dfa dfa;
    ff_nfa nfa;
} ff_automaton;

enum {
    FF_TABLE_BYTES_PER_STEP = 2,
    FF_REMEMBERED_SYMBOLS = 2048
};

struct ff_matcher_state {
    ff_pcre_scratch pcre;
    uint64_t generation; /* Rises for each set of threads, and for each search. */

    /* A mark and three slots for each instruction */
    uint64_t *marks;
    uint32_t *slots;
    size_t instruction_capacity;

    struct ff_remembered_symbol {
        uint64_t generation;
        ff_symbol symbol;
    } * symbols;
};

/* NULL when memory runs out. */
struct ff_matcher_state *ff_matcher_open(ff_matcher *matcher);

/* Follows the table over ASCII from the row `*row`. It stops at the end, or before a byte whose
 * cell is no row, and returns the cell there. */
FF_INLINE int32_t ff_dfa_scan(const ff_dfa *dfa, int32_t *row, const char **cursor,
                              const char *end) {
    const int32_t *cells = dfa->cells;
    const char *at = *cursor;
    ptrdiff_t current = *row;
    ptrdiff_t cell = 0;
    for (; at < end; at++) {
        /* While the state stays the same, one byte's lookup need not wait for another's. */
        const int32_t *same_row = cells + current;
        while ((cell = same_row[dfa->columns[(unsigned char)*at]]) == current && ++at < end) {
        }
        if (cell < 0 || at == end) {
            break;
        }
        current = cell;
    }
    *row = (int32_t)current;
    *cursor = at;
    return at < end ? (int32_t)cell : cells[current + FF_COLUMN_END];
}

/* Goes on with a search that stands at `at`, in the row or the detour `cell`. */
ff_match ff_automaton_resume(const ff_automaton *automaton, ff_text subject, const char *at,
                             int32_t cell, ff_matcher *matcher, int64_t *steps);

#endif
