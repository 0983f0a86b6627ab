#include "base/hash.h"

uint64_t ff_hash_long(const char *bytes, size_t length) {
    const char *last = bytes + length - 16;
    uint64_t hash = length;
    do {
        hash = ff_mix(ff_load64(bytes), ff_load64(bytes + 8)) + hash * 0x9FB21C651E98DF25U;
        bytes += 16;
    } while (bytes < last);
    return ff_mix(ff_load64(last) ^ hash, ff_load64(last + 8));
}

uint64_t ff_hash(ff_text text) {
    if (text.length > FF_PADDING) {
        return ff_hash_long(text.data, text.length);
    }
    char padded[FF_PADDING] = {0};
    if (text.length > 0) {
        memcpy(padded, text.data, text.length);
    }
    return ff_hash_padded(padded, text.length);
}
