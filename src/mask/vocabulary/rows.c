/* The loops are written once, on the compiler's vectors. It makes SSE2, NEON or plain words of
 * them, and on x86-64 a second copy with AVX2 that is chosen at run time. */
#include "mask/vocabulary/rows.h"

#include <string.h>

#ifdef FF_PORTABLE
typedef uint64_t block;
#else
typedef uint64_t block __attribute__((vector_size(32)));
#endif

enum {
    BLOCK_WORDS = sizeof(block) / sizeof(uint32_t)
};

#define COMBINED(a, operation, b)                                                                  \
    ((operation) == FF_ROW_OR ? (a) | (b) : (a) & ((operation) == FF_ROW_AND ? (b) : ~(b)))

FF_INLINE void combine_by(uint32_t *out, const uint32_t *a, ff_row_operation operation,
                          const uint32_t *b, size_t words) {
    size_t at = 0;
    for (; at + BLOCK_WORDS <= words; at += BLOCK_WORDS) {
        block one;
        block other;
        memcpy(&one, a + at, sizeof one);
        memcpy(&other, b + at, sizeof other);
        one = COMBINED(one, operation, other);
        memcpy(out + at, &one, sizeof one);
    }
    for (; at < words; at++) {
        out[at] = COMBINED(a[at], operation, b[at]);
    }
}

/* A loop for each operation, with no branch in it. */
FF_INLINE void combine(uint32_t *out, const uint32_t *a, ff_row_operation operation,
                       const uint32_t *b, size_t words) {
    if (operation == FF_ROW_AND) {
        combine_by(out, a, FF_ROW_AND, b, words);
    } else if (operation == FF_ROW_OR) {
        combine_by(out, a, FF_ROW_OR, b, words);
    } else {
        combine_by(out, a, FF_ROW_AND_NOT, b, words);
    }
}

#if defined(__x86_64__) && !defined(FF_PORTABLE)
#define HAS_AVX2_COPY
__attribute__((target("avx2"))) static void combine_with_avx2(uint32_t *out, const uint32_t *a,
                                                              ff_row_operation operation,
                                                              const uint32_t *b, size_t words) {
    combine(out, a, operation, b, words);
}
#endif

void ff_combine_rows(uint32_t *out, const uint32_t *a, ff_row_operation operation,
                     const uint32_t *b, size_t words) {
#ifdef HAS_AVX2_COPY
    if (__builtin_cpu_supports("avx2")) {
        combine_with_avx2(out, a, operation, b, words);
        return;
    }
#endif
    combine(out, a, operation, b, words);
}

size_t ff_next_used_word(const uint32_t *row, size_t from, size_t words) {
    while (from + 4 <= words && !(row[from] | row[from + 1] | row[from + 2] | row[from + 3])) {
        from += 4;
    }
    while (from < words && !row[from]) {
        from++;
    }
    return from;
}
