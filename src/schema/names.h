/* Tables of names: an object's properties, or the strings of an `enum`. */
#ifndef FF_SCHEMA_NAMES_H
#define FF_SCHEMA_NAMES_H

#include "json/value.h"

typedef struct ff_node ff_node;

/* What a parent copies from the node of a child, so that it seldom has to look at that node. */
typedef struct ff_child_route {
    ff_kinds passes;  /* Values of these kinds pass unseen, */
    ff_kinds rejects; /* of these fail, */
    ff_kinds routed;  /* and of these are judged by this ff_method. */
    uint8_t method;
    const void *operand;
} ff_child_route;

/* It fills one cache line. */
typedef struct ff_name {
    ff_value key; /* With its hash */
    /* Its text again, since the schema's own is seldom in the cache */
    union {
        char short_text[FF_PADDING];
        const char *long_text;
    };
    bool required;
    bool matches_no_pattern;
    /* The scalars that would pass under any other key too. For those it does not matter whether a
     * key with this hash is really this name. */
    ff_kinds passes_anyway;
    ff_kinds passing_scalars; /* Those among `route.passes` */
    ff_child_route route;
    const ff_node *schema; /* Or NULL */
} ff_name;

/* Distinct names in the schema's order, and a hash index of them. */
typedef struct ff_names {
    ff_name *entries;
    const uint32_t *slots; /* They follow the entries. Each is 0, or the bytes back to an entry. */
    uint32_t count;
    uint32_t mask;
    bool has_twins; /* Two of them have one hash. */
} ff_names;

FF_INLINE ff_name *ff_name_in_slot(const ff_names *names, size_t slot) {
    return (ff_name *)((char *)names->slots - slot);
}

/* True only if a padded text of the name's length is the name. One of more than 32 bytes needs
 * ff_names_search(). */
FF_INLINE bool ff_name_is_surely(const ff_name *name, const char *text) {
    uint32_t length = name->key.length;
    if (FF_LIKELY(ff_equal_short(text, name->short_text, length))) {
        return true;
    }
    uint32_t tail = length - FF_PADDING;
    return tail - 1 < FF_PADDING && ff_equal_short(text, name->long_text, FF_PADDING) &&
           ff_equal_short(text + tail, name->long_text + tail, FF_PADDING);
}

/* The first name with the length and the hash of the key, which is a string with ff_key_tag() of
 * its hash; or NULL. Names can be chosen to collide, so each further one that is tried is taken
 * from `*steps`. */
FF_INLINE const ff_name *ff_names_guess(const ff_names *names, const ff_value *key,
                                        int64_t *steps) {
    for (uint32_t at = key->tag >> FF_KIND_BITS;; at++) {
        size_t slot = names->slots[at & names->mask];
        if (slot == 0) {
            return NULL;
        }
        const ff_name *name = ff_name_in_slot(names, slot);
        if (FF_LIKELY(ff_length_and_tag(&name->key) == ff_length_and_tag(key))) {
            return name;
        }
        --*steps;
    }
}

/* The lookup that compares every byte. */
const ff_name *ff_names_search(const ff_names *names, ff_value key, int64_t *steps);

FF_INLINE const ff_name *ff_names_confirm(const ff_names *names, const ff_name *guess,
                                          const ff_value *key, int64_t *steps) {
    return !guess || FF_LIKELY(ff_name_is_surely(guess, key->text))
               ? guess
               : ff_names_search(names, *key, steps);
}

/* For the key of a member. */
FF_INLINE const ff_name *ff_names_probe_key(const ff_names *names, const ff_value *key,
                                            int64_t *steps) {
    return ff_names_confirm(names, ff_names_guess(names, key, steps), key, steps);
}

FF_INLINE bool ff_name_is_short(const ff_name *name, const ff_value *string) {
    return name->key.length == string->length &&
           ff_equal_short(string->text, name->short_text, string->length);
}

/* For a string of at most FF_PADDING bytes, which is as quickly compared as its hash is. */
FF_INLINE const ff_name *ff_names_find_short(const ff_names *names, const ff_value *string,
                                             int64_t *steps) {
    if (names->count == 1) {
        return ff_name_is_short(names->entries, string) ? names->entries : NULL;
    }
    uint32_t tag = ff_key_tag(ff_hash_padded(string->text, string->length));
    for (uint32_t at = tag >> FF_KIND_BITS; names->slots[at & names->mask]; at++) {
        const ff_name *name = ff_name_in_slot(names, names->slots[at & names->mask]);
        if (FF_LIKELY(ff_name_is_short(name, string))) {
            return name;
        }
        --*steps;
    }
    return NULL;
}

/* For a string or a key on a tape. */
FF_INLINE const ff_name *ff_names_probe_string(const ff_names *names, const ff_value *string,
                                               int64_t *steps) {
    if (FF_LIKELY(string->length <= FF_PADDING)) {
        return ff_names_find_short(names, string, steps);
    }
    uint32_t tag = ff_key_tag(ff_hash_long(string->text, string->length));
    return ff_names_search(names, (ff_value){string->text, string->length, tag}, steps);
}

/* The same two, for work that is bounded in another way. */
FF_INLINE const ff_name *ff_names_find_key(const ff_names *names, const ff_value *key) {
    return ff_names_probe_key(names, key, &(int64_t){0});
}

FF_INLINE const ff_name *ff_names_find_string(const ff_names *names, const ff_value *string) {
    return ff_names_probe_string(names, string, &(int64_t){0});
}

/* For any text. */
const ff_name *ff_names_find(const ff_names *names, ff_text text);

#endif
