#include "base/sort.h"

enum {
    BYTES_ON_STACK = 1024
};

static bool is_sorted(const char *items, size_t count, size_t size, ff_comes_before *comes_before) {
    size_t i = 1;
    while (i < count && !comes_before(items + i * size, items + (i - 1) * size)) {
        i++;
    }
    return i >= count;
}

bool ff_merge_sort(void *items, size_t count, size_t size, ff_comes_before *comes_before,
                   const formfit_allocator *allocator) {
    if (is_sorted(items, count, size, comes_before)) {
        return true;
    }
    uint64_t small[BYTES_ON_STACK / sizeof(uint64_t)];
    size_t total = count * size;
    char *spare = total <= sizeof small ? (char *)small : ff_allocate(allocator, total);
    if (!spare) {
        return false;
    }
    char *from = items;
    char *to = spare;
    for (size_t run = size; run < total; run *= 2) {
        for (size_t at = 0; at < total;) {
            size_t left = at;
            size_t middle = FF_MIN(at + run, total);
            size_t right = middle;
            for (size_t end = FF_MIN(middle + run, total); at < end; at += size) {
                bool takes_right =
                    left == middle || (right < end && comes_before(from + right, from + left));
                size_t *taken = takes_right ? &right : &left;
                memcpy(to + at, from + *taken, size);
                *taken += size;
            }
        }
        char *merged = to;
        to = from;
        from = merged;
    }
    if (from != items) {
        memcpy(items, from, total);
    }
    if (spare != (char *)small) {
        ff_release(allocator, spare);
    }
    return true;
}

bool ff_text_comes_before(const void *a, const void *b) {
    const ff_text *one = a;
    const ff_text *other = b;
    size_t shared = FF_MIN(one->length, other->length);
    for (size_t i = 0; i < shared; i++) {
        if (one->data[i] != other->data[i]) {
            return (uint8_t)one->data[i] < (uint8_t)other->data[i];
        }
    }
    return one->length < other->length;
}

bool ff_number_comes_before(const void *a, const void *b) {
    return *(const uint32_t *)a < *(const uint32_t *)b;
}
