#include "base/map.h"

#include "base/hash.h"

/* An address is kept as a text of this length, and compared by its `data` alone. */
#define ADDRESS_LENGTH UINT32_MAX

typedef struct ff_map_entry {
    const char *key;
    uint32_t length;
    uint32_t hash;
    void *value;
} entry;

/* Text keys come from strangers, and no result depends on their order here, so the hash is salted
 * with the arena's address. */
static entry text_key(const ff_map *map, ff_text key) {
    uint64_t hash = ff_mix(ff_hash(key), (uintptr_t)map->arena);
    return (entry){key.data ? key.data : "", (uint32_t)key.length, (uint32_t)hash, NULL};
}

static entry address_key(const void *key) {
    return (entry){key, ADDRESS_LENGTH, (uint32_t)ff_mix((uintptr_t)key, 0), NULL};
}

/* The key's entry, or the free one where it belongs. */
FF_INLINE entry *probe(const ff_map *map, const entry *wanted) {
    for (size_t at = wanted->hash;; at++) {
        entry *found = &map->entries[at & (map->capacity - 1)];
        if (!found->key) {
            return found;
        }
        if (found->hash == wanted->hash && found->length == wanted->length &&
            (found->key == wanted->key || (wanted->length != ADDRESS_LENGTH &&
                                           memcmp(found->key, wanted->key, found->length) == 0))) {
            return found;
        }
    }
}

static bool grow(ff_map *map) {
    ff_map old = *map;
    size_t capacity = old.capacity ? old.capacity * (old.capacity < 4096 ? 4 : 2) : 8;
    entry *entries = FF_NEW_ARRAY(map->arena, entry, capacity);
    if (!entries) {
        return false;
    }
    map->entries = entries;
    map->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key) {
            *probe(map, &old.entries[i]) = old.entries[i];
        }
    }
    return true;
}

static void **slot(ff_map *map, entry wanted) {
    if (map->count * 2 >= map->capacity && !grow(map)) {
        return NULL;
    }
    entry *found = probe(map, &wanted);
    if (!found->key) {
        *found = wanted;
        map->count++;
    }
    return &found->value;
}

static void *get(const ff_map *map, entry wanted) {
    return probe(map, &wanted)->value;
}

void *ff_map_get(const ff_map *map, ff_text key) {
    return map->count ? get(map, text_key(map, key)) : NULL;
}

void *ff_map_get_address(const ff_map *map, const void *key) {
    return map->count ? get(map, address_key(key)) : NULL;
}

void **ff_map_slot(ff_map *map, ff_text key) {
    return slot(map, text_key(map, key));
}

void **ff_map_slot_address(ff_map *map, const void *key) {
    return slot(map, address_key(key));
}
