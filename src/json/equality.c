#include "json/equality.h"

#include "json/number.h"

enum {
    FEW_KEYS = 16,
    SLOTS_ON_STACK = 256
};

static int compare_keys(const ff_value *a, const ff_value *b) {
    if (a->tag != b->tag) {
        return a->tag < b->tag ? -1 : 1;
    }
    if (a->length != b->length) {
        return a->length < b->length ? -1 : 1;
    }
    return memcmp(a->text, b->text, a->length);
}

static void sift_down(const ff_value **keys, size_t at, size_t count) {
    const ff_value *key = keys[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && compare_keys(keys[child], keys[child + 1]) < 0;
        if (compare_keys(key, keys[child]) >= 0) {
            break;
        }
        keys[at] = keys[child];
    }
    keys[at] = key;
}

/* A heap sort, since it needs no memory and has no bad case. */
static void sort_keys(const ff_value *object, const ff_value **keys) {
    size_t count = 0;
    FF_EACH_MEMBER(key, object) {
        keys[count++] = key;
    }
    for (size_t at = count / 2; at-- > 0;) {
        sift_down(keys, at, count);
    }
    while (count-- > 1) {
        const ff_value *largest = keys[0];
        keys[0] = keys[count];
        keys[count] = largest;
        sift_down(keys, 0, count);
    }
}

static ff_sameness compare_arrays(const ff_value *a, const ff_value *b,
                                  const formfit_allocator *allocator) {
    const ff_value *other = b + 1;
    FF_EACH_ITEM(item, a) {
        ff_sameness sameness = ff_compare(item, other, allocator);
        if (sameness != FF_SAME) {
            return sameness;
        }
        other = ff_after(other);
    }
    return FF_SAME;
}

static ff_sameness compare_sorted(const ff_value *a, const ff_value *b, size_t count,
                                  const formfit_allocator *allocator) {
    const ff_value **keys = ff_allocate(allocator, 2 * count * sizeof(const ff_value *));
    if (!keys) {
        return FF_SAMENESS_NO_MEMORY;
    }
    sort_keys(a, keys);
    sort_keys(b, keys + count);
    ff_sameness sameness = FF_SAME;
    for (size_t i = 0; i < count && sameness == FF_SAME; i++) {
        sameness = compare_keys(keys[i], keys[count + i]) != 0
                       ? FF_DIFFERENT
                       : ff_compare(keys[i] + 1, keys[count + i] + 1, allocator);
    }
    ff_release(allocator, (void *)keys);
    return sameness;
}

/* The two have as many members. */
static bool have_keys_in_step(const ff_value *a, const ff_value *b) {
    const ff_value *other = b + 1;
    FF_EACH_MEMBER(key, a) {
        if (compare_keys(key, other) != 0) {
            return false;
        }
        other = ff_after(other + 1);
    }
    return true;
}

static ff_sameness compare_objects(const ff_value *a, const ff_value *b,
                                   const formfit_allocator *allocator) {
    size_t count = ff_count(a);
    if (count != ff_count(b)) {
        return FF_DIFFERENT;
    }
    bool is_in_step = count > FEW_KEYS;
    if (is_in_step && !have_keys_in_step(a, b)) {
        return compare_sorted(a, b, count, allocator);
    }
    const ff_value *other = NULL;
    FF_EACH_MEMBER(key, a) {
        other =
            is_in_step ? (other ? ff_after(other) : b + 1) + 1 : ff_member(b, ff_value_text(key));
        ff_sameness sameness = other ? ff_compare(key + 1, other, allocator) : FF_DIFFERENT;
        if (sameness != FF_SAME) {
            return sameness;
        }
    }
    return FF_SAME;
}

ff_sameness ff_compare(const ff_value *a, const ff_value *b, const formfit_allocator *allocator) {
    if (ff_kind_of(a) == FF_INTEGER && ff_kind_of(b) == FF_INTEGER) {
        return ff_small_integer(a) == ff_small_integer(b) ? FF_SAME : FF_DIFFERENT;
    }
    if (ff_is(a, FF_NUMBERS) && ff_is(b, FF_NUMBERS)) {
        return ff_number_compare(ff_value_text(a), ff_value_text(b)) == 0 ? FF_SAME : FF_DIFFERENT;
    }
    if (ff_kind_of(a) != ff_kind_of(b)) {
        return FF_DIFFERENT;
    }
    if (!ff_is(a, FF_CONTAINERS)) {
        return ff_text_equal(ff_value_text(a), ff_value_text(b)) ? FF_SAME : FF_DIFFERENT;
    }
    /* Equal containers take up as many entries, which also keeps both walks in step. */
    if (a->tag != b->tag) {
        return FF_DIFFERENT;
    }
    return ff_kind_of(a) == FF_ARRAY ? compare_arrays(a, b, allocator)
                                     : compare_objects(a, b, allocator);
}

static uint64_t hash_number(const ff_value *number) {
    if (ff_kind_of(number) == FF_INTEGER) {
        return ff_mix((uint64_t)ff_small_integer(number), 0);
    }
    int64_t whole;
    return ff_is(number, FF_INTEGERS) && ff_number_to_int64(ff_value_text(number), &whole)
               ? ff_mix((uint64_t)whole, 0)
               : ff_number_hash(ff_value_text(number));
}

uint64_t ff_value_hash(const ff_value *value) {
    uint64_t hash = ff_kind_of(value);
    if (ff_is(value, FF_STRINGS)) {
        hash = ff_hash_padded(value->text, value->length) + value->length;
    } else if (ff_is(value, FF_NUMBERS)) {
        hash = hash_number(value);
    } else if (ff_is(value, FF_ARRAYS)) {
        FF_EACH_ITEM(item, value) {
            hash = ff_mix(hash, ff_value_hash(item));
        }
    } else if (ff_is(value, FF_OBJECTS)) {
        FF_EACH_MEMBER(key, value) {
            hash += ff_mix(key->tag, ff_value_hash(key + 1));
        }
    }
    return hash;
}

static const ff_value *repeated_by_sorting(const ff_value *object, const ff_value **keys,
                                           size_t count) {
    sort_keys(object, keys);
    for (size_t i = 1; i < count; i++) {
        if (compare_keys(keys[i - 1], keys[i]) == 0) {
            return FF_MAX(keys[i - 1], keys[i]);
        }
    }
    return NULL;
}

/* `slots` is zeroed, and at most half of it gets used. */
static const ff_value *repeated_by_hashing(const ff_value *object, const ff_value **slots,
                                           size_t slot_count, size_t count) {
    size_t probes_left = 4 * slot_count;
    FF_EACH_MEMBER(key, object) {
        size_t at = key->tag >> FF_KIND_BITS;
        for (; slots[at &= slot_count - 1]; at++) {
            if (compare_keys(slots[at], key) == 0) {
                return key;
            }
            /* These keys were chosen to collide. */
            if (probes_left-- == 0) {
                return repeated_by_sorting(object, slots, count);
            }
        }
        slots[at] = key;
    }
    return NULL;
}

ff_sameness ff_find_repeated_key(const ff_value *object, const formfit_allocator *allocator,
                                 const ff_value **later) {
    size_t count = ff_count(object);
    size_t slot_count = FEW_KEYS;
    while (slot_count < 2 * count) {
        slot_count *= 2;
    }
    const ff_value *few[SLOTS_ON_STACK];
    size_t size = slot_count * sizeof(const ff_value *);
    const ff_value **slots = slot_count <= SLOTS_ON_STACK ? few : ff_allocate(allocator, size);
    if (!slots) {
        return FF_SAMENESS_NO_MEMORY;
    }
    memset((void *)slots, 0, size);
    *later = repeated_by_hashing(object, slots, slot_count, count);
    if (slots != few) {
        ff_release(allocator, (void *)slots);
    }
    return *later ? FF_SAME : FF_DIFFERENT;
}
