/* A growing hash map from text, or from an address, to a pointer. It lives in an arena. */
#ifndef FF_BASE_MAP_H
#define FF_BASE_MAP_H

#include "base/memory.h"
#include "base/text.h"

/* Start one as `{.arena = ...}`, and use one sort of key with it. Text keys are not copied. */
typedef struct ff_map {
    ff_arena *arena;
    struct ff_map_entry *entries;
    size_t capacity;
    size_t count;
} ff_map;

/* NULL if the key is absent. */
void *ff_map_get(const ff_map *map, ff_text key);
void *ff_map_get_address(const ff_map *map, const void *key);

/* The place of the key's value, which holds NULL if the key is new and lasts until the next
 * insertion. NULL when memory runs out. */
void **ff_map_slot(ff_map *map, ff_text key);
void **ff_map_slot_address(ff_map *map, const void *key);

/* Replaces any value that the key has. False when memory runs out. */
FF_INLINE bool ff_map_set(ff_map *map, ff_text key, const void *value) {
    void **place = ff_map_slot(map, key);
    if (place) {
        *place = (void *)value;
    }
    return place != NULL;
}

#endif
