/* The one hash of text. The reader stores it with each key, so tables look keys up for free. */
#ifndef FF_BASE_HASH_H
#define FF_BASE_HASH_H

#include "base/text.h"

/* Bytes that can be read past the start of a padded text, however short it is. */
#define FF_PADDING 16

FF_INLINE uint64_t ff_load64(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

FF_INLINE uint64_t ff_mix(uint64_t a, uint64_t b) {
    /* The constants hold 0xFF, which UTF-8 never does, so no text turns a factor into zero. */
    a ^= 0x9E3779B97F4AFF15U;
    b ^= 0xC2B2AE3DFFD4EB4FU;
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    uint64_t product = (a ^ a >> 32) * (b ^ b >> 29);
    return product ^ product >> 32;
#endif
}

/* Sixteen bytes of ones and sixteen of zeros: a window on it masks a text's first bytes. */
FF_HIDDEN extern const unsigned char ff_prefix_window[2 * FF_PADDING];

uint64_t ff_hash_long(const char *bytes, size_t length);

FF_INLINE uint64_t ff_hash_padded(const char *bytes, size_t length) {
    if (length > FF_PADDING) {
        return ff_hash_long(bytes, length);
    }
    const unsigned char *mask = ff_prefix_window + FF_PADDING - length;
    return ff_mix(ff_load64(bytes) & ff_load64(mask), ff_load64(bytes + 8) & ff_load64(mask + 8));
}

/* The same hash, for text with no padding. */
uint64_t ff_hash(ff_text text);

/* Compares two padded texts of one length. */
FF_INLINE bool ff_equal_padded(const char *a, const char *b, size_t length) {
    if (length > FF_PADDING) {
        return memcmp(a, b, length) == 0;
    }
    const unsigned char *mask = ff_prefix_window + FF_PADDING - length;
    return (((ff_load64(a) ^ ff_load64(b)) & ff_load64(mask)) |
            ((ff_load64(a + 8) ^ ff_load64(b + 8)) & ff_load64(mask + 8))) == 0;
}

#endif
