/* The reader's first pass. It copies the text, checks its UTF-8, and sets a bit for each byte that
 * interrupts a string: a quote, a backslash or a control character. Only the kernel for one block
 * differs between processors. */
#ifndef FF_JSON_SCAN_H
#define FF_JSON_SCAN_H

#include "base/hash.h"

#if !defined(FF_PORTABLE) && defined(__x86_64__)
#define FF_SCAN_AVX2
#include <immintrin.h>
#elif !defined(FF_PORTABLE) && defined(__aarch64__) && defined(__AARCH64EL__)
#define FF_SCAN_NEON
#include <arm_neon.h>
#endif

enum {
    FF_BLOCK = 32
};

FF_INLINE uint64_t ff_little_endian(uint64_t word) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(word);
#else
    return word;
#endif
}

/* Copies one block, returns its bits, and makes `*high` nonzero if it holds a byte above ASCII. */
typedef uint32_t ff_kernel(const char *from, char *to, uint64_t *high);

FF_INLINE uint32_t ff_kernel_portable(const char *from, char *to, uint64_t *high) {
    const uint64_t ones = 0x0101010101010101U;
    const uint64_t tops = ones * 0x80;
    uint32_t stops = 0;
    for (int i = 0; i < FF_BLOCK; i += 8) {
        uint64_t word = ff_load64(from + i);
        memcpy(to + i, &word, sizeof word);
        word = ff_little_endian(word);
        uint64_t low = word & ~tops;
        /* Each sum carries into a byte's top bit unless the byte is the one looked for. */
        uint64_t plain = ((low ^ ones * '"') + ~tops) & ((low ^ ones * '\\') + ~tops) &
                         (low + ones * (0x80 - ' '));
        stops |= (uint32_t)((~(plain | word) & tops) * 0x0002040810204081U >> 56) << i;
        *high |= word & tops;
    }
    return stops;
}

#ifdef FF_SCAN_AVX2
#define FF_WITH_AVX2 __attribute__((target("avx2,bmi,bmi2")))

FF_WITH_AVX2 static inline uint32_t ff_kernel_avx2(const char *from, char *to, uint64_t *high) {
    __m256i bytes = _mm256_loadu_si256((const __m256i *)from);
    _mm256_storeu_si256((__m256i *)to, bytes);
    /* Flipping bit 1 puts the quote next to the control characters, and keeps those together. */
    __m256i flipped = _mm256_xor_si256(bytes, _mm256_set1_epi8(2));
    __m256i low = _mm256_cmpeq_epi8(_mm256_min_epu8(flipped, _mm256_set1_epi8(' ')), flipped);
    __m256i backslash = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\'));
    *high |= (uint32_t)_mm256_movemask_epi8(bytes);
    return (uint32_t)_mm256_movemask_epi8(_mm256_or_si256(low, backslash));
}
#endif

#ifdef FF_SCAN_NEON
FF_INLINE uint8x16_t ff_weighted_stops(uint8x16_t bytes) {
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201U));
    uint8x16_t low = vcleq_u8(veorq_u8(bytes, vdupq_n_u8(2)), vdupq_n_u8(' '));
    return vandq_u8(vorrq_u8(low, vceqq_u8(bytes, vdupq_n_u8('\\'))), weights);
}

FF_INLINE uint32_t ff_kernel_neon(const char *from, char *to, uint64_t *high) {
    uint8x16_t first = vld1q_u8((const uint8_t *)from);
    uint8x16_t second = vld1q_u8((const uint8_t *)from + 16);
    vst1q_u8((uint8_t *)to, first);
    vst1q_u8((uint8_t *)to + 16, second);
    *high |= vmaxvq_u8(vorrq_u8(first, second)) & 0x80U;
    uint8x16_t sums = vpaddq_u8(ff_weighted_stops(first), ff_weighted_stops(second));
    sums = vpaddq_u8(sums, sums);
    return vgetq_lane_u32(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)), 0);
}
#endif

/* Judges each byte by the three before it, without a branch, so that the compiler vectorises it.
 * `text` has zeros on both sides. */
FF_INLINE bool ff_is_padded_utf8(const char *text, size_t length) {
    const unsigned char *bytes = (const unsigned char *)text;
    size_t end = (length + FF_BLOCK) & ~(size_t)(FF_BLOCK - 1);
    unsigned char faults = 0;
    for (size_t i = 0; i < end; i++) {
        unsigned char byte = bytes[i];
        unsigned char before = (bytes - 1)[i];
        unsigned char must_continue =
            (before >= 0xC0) | ((bytes - 2)[i] >= 0xE0) | ((bytes - 3)[i] >= 0xF0);
        faults |= must_continue ^ ((byte & 0xC0) == 0x80);
        faults |= (byte > 0xF4) | ((byte & 0xFE) == 0xC0);
        faults |= ((before == 0xE0) & (byte < 0xA0)) | ((before == 0xED) & (byte > 0x9F));
        faults |= ((before == 0xF0) & (byte < 0x90)) | ((before == 0xF4) & (byte > 0x8F));
    }
    return faults == 0;
}

FF_INLINE void ff_store_stops(char *stops, size_t offset, uint64_t bits) {
    bits = ff_little_endian(bits);
    memcpy(stops + offset / 8, &bits, sizeof bits);
}

/* Fills `copy`, with a block of zeros after the text, and `stops`, in which those zeros count too.
 * No byte outside `text` is read. Returns whether the text is UTF-8. */
FF_INLINE bool ff_scan(ff_kernel *kernel, ff_text text, char *copy, char *stops) {
    uint64_t high = 0;
    size_t at = 0;
    for (; text.length - at >= 2 * (size_t)FF_BLOCK; at += 2 * (size_t)FF_BLOCK) {
        uint64_t first = kernel(text.data + at, copy + at, &high);
        uint64_t second = kernel(text.data + at + FF_BLOCK, copy + at + FF_BLOCK, &high);
        ff_store_stops(stops, at, first | second << FF_BLOCK);
    }
    uint64_t bits;
    size_t left = text.length - at;
    if (FF_LIKELY(text.length >= FF_BLOCK)) {
        /* Two blocks that end by the last byte cover the rest, overlapping what is done. */
        size_t last = text.length - FF_BLOCK;
        size_t early = FF_MIN(at, last);
        bits = (uint64_t)kernel(text.data + early, copy + early, &high) >> (at - early);
        uint64_t final = kernel(text.data + last, copy + last, &high);
        bits |= final << FF_BLOCK >> 1 >> (2 * FF_BLOCK - 1 - left);
    } else {
        char block[FF_BLOCK] = {0};
        memcpy(block, text.data, left);
        bits = kernel(block, copy, &high);
    }
    memset(copy + text.length, 0, FF_BLOCK);
    ff_store_stops(stops, at, bits | UINT64_MAX << left);
    ff_store_stops(stops, at + 2 * (size_t)FF_BLOCK, UINT64_MAX);
    return FF_LIKELY(high == 0) || ff_is_padded_utf8(copy, text.length);
}

/* The first byte from `at` that interrupts a string. */
FF_INLINE char *ff_next_stop(char *at, const char *copy, const char *stops) {
    for (;; at += 56) {
        size_t offset = (size_t)(at - copy);
        uint64_t bits = ff_little_endian(ff_load64(stops + offset / 8)) >> offset % 8;
        if (FF_LIKELY(bits != 0)) {
            return at + __builtin_ctzll(bits);
        }
    }
}

#endif
