/* Padded text, which can be read a word at a time with no care for where it ends. */
#ifndef FF_BASE_PADDED_H
#define FF_BASE_PADDED_H

#include "base/text.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Bytes that can be read past the start of a padded text, however short it is. */
#define FF_PADDING 16

FF_INLINE uint64_t ff_load64(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

FF_INLINE uint64_t ff_little_endian(uint64_t word) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(word);
#else
    return word;
#endif
}

/* Sixteen bytes of ones and sixteen of zeros: a window on it masks a text's first bytes. */
FF_HIDDEN extern const unsigned char ff_prefix_window[2 * FF_PADDING];

/* Where the last chunk of a text starts. */
FF_INLINE size_t ff_tail_offset(size_t length) {
    return length - FF_MIN(length, FF_PADDING);
}

typedef uint64_t ff_chunk __attribute__((vector_size(FF_PADDING)));

FF_INLINE ff_chunk ff_load_chunk(const void *bytes) {
    ff_chunk chunk;
    memcpy(&chunk, bytes, sizeof chunk);
    return chunk;
}

/* Ones in the first `length` bytes. */
FF_INLINE ff_chunk ff_chunk_mask(size_t length) {
    return ff_load_chunk(ff_prefix_window + FF_PADDING - length);
}

/* A bit for each byte of a comparison's result that is set, from the lowest. */
FF_INLINE uint32_t ff_chunk_bits(ff_chunk marks) {
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)marks);
#else
    const uint64_t ones = 0x0101010101010101U;
    const uint64_t gather = 0x0102040810204080U;
    return (uint32_t)((ff_little_endian(marks[0]) & ones) * gather >> 56 |
                      (ff_little_endian(marks[1]) & ones) * gather >> 56 << 8);
#endif
}

/* How many of their first FF_PADDING bytes two padded texts have in common. */
FF_INLINE uint32_t ff_common_start(const char *a, const char *b) {
#ifdef __SSE2__
    __m128i same = _mm_cmpeq_epi8((__m128i)ff_load_chunk(a), (__m128i)ff_load_chunk(b));
    return (uint32_t)__builtin_ctz(~ff_chunk_bits((ff_chunk)same));
#else
    uint64_t first = ff_little_endian(ff_load64(a) ^ ff_load64(b));
    uint64_t second = ff_little_endian(ff_load64(a + 8) ^ ff_load64(b + 8));
    uint32_t later = second ? 64 + (uint32_t)__builtin_ctzll(second) : 128;
    return (first ? (uint32_t)__builtin_ctzll(first) : later) / 8;
#endif
}

/* Whether two padded texts start with the same `length` bytes. False for more than FF_PADDING. */
FF_INLINE bool ff_equal_short(const char *a, const char *b, uint32_t length) {
    return ff_common_start(a, b) >= length;
}

/* Compares two padded texts of one length. */
FF_INLINE bool ff_equal_padded(const char *a, const char *b, size_t length) {
    return length > FF_PADDING ? memcmp(a, b, length) == 0 : ff_equal_short(a, b, (uint32_t)length);
}

#endif
