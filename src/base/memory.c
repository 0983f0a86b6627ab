#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CHUNK = 2048,
    LARGEST_CHUNK = 1 << 20
};

struct ff_arena_chunk {
    struct ff_arena_chunk *previous;
    size_t size;
    uint64_t bytes[];
};

static void *system_resize(void *user, void *block, size_t size) {
    (void)user;
    return block ? realloc(block, size) : malloc(size);
}

static void system_release(void *user, void *block) {
    (void)user;
    free(block);
}

const formfit_allocator ff_system_allocator = {system_resize, system_release, NULL};

void *ff_allocate(const formfit_allocator *allocator, size_t size) {
    return allocator->resize(allocator->user, NULL, size ? size : 1);
}

void *ff_allocate_zeroed(const formfit_allocator *allocator, size_t size) {
    void *block = ff_allocate(allocator, size);
    return block ? memset(block, 0, size) : NULL;
}

void ff_release(const formfit_allocator *allocator, void *block) {
    if (block) {
        allocator->release(allocator->user, block);
    }
}

bool ff_grow(const formfit_allocator *allocator, void *items_address, size_t *capacity,
             size_t needed, size_t item_size) {
    size_t count = FF_MAX(FF_MAX(needed, *capacity * 2), 16);
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size)) {
        return false;
    }
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = allocator->resize(allocator->user, items, size);
    if (!items) {
        return false;
    }
    memcpy(items_address, &items, sizeof items);
    *capacity = count;
    return true;
}

void *ff_arena_grow(ff_arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = (size + 7) & ~(size_t)7;
    size_t usual = FF_MIN(FF_MAX(arena->total, FIRST_CHUNK), LARGEST_CHUNK);
    /* Blocks are rounded up after the test for room, so the room must be a multiple of 8 too. */
    size_t chunk_size = FF_MAX(size, usual & ~(size_t)7);
    struct ff_arena_chunk *chunk = ff_allocate(arena->allocator, sizeof *chunk + chunk_size);
    if (!chunk) {
        return NULL;
    }
    *chunk = (struct ff_arena_chunk){arena->chunks, chunk_size};
    arena->chunks = chunk;
    arena->total += chunk_size;
    if (chunk_size - size >= arena->room) {
        arena->next = (char *)chunk->bytes + size;
        arena->room = chunk_size - size;
    }
    return chunk->bytes;
}

formfit_text ff_arena_copy(ff_arena *arena, formfit_text text) {
    char *copy = text.data ? ff_arena_allocate(arena, text.length + 1) : NULL;
    if (!copy) {
        return (formfit_text){NULL, 0};
    }
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    return (formfit_text){copy, text.length};
}

void ff_arena_reset(ff_arena *arena) {
    struct ff_arena_chunk *kept = arena->chunks;
    if (kept && kept->size <= LARGEST_CHUNK) {
        arena->chunks = kept->previous;
        kept->previous = NULL;
    } else {
        kept = NULL;
    }
    ff_arena_free(arena);
    if (kept) {
        arena->chunks = kept;
        arena->next = (char *)kept->bytes;
        arena->room = kept->size;
        /* The next chunk will be larger, so that repeated use settles on one that is enough. */
        arena->total = 2 * kept->size;
    }
}

void ff_arena_free(ff_arena *arena) {
    for (struct ff_arena_chunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        ff_release(arena->allocator, chunk);
    }
    *arena = (ff_arena){.allocator = arena->allocator};
}
