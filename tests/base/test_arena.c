/* Every block of an arena lies within memory that the arena was given. */
#include <stdlib.h>

#include "support/support.h"

typedef struct latest_chunk {
    char *start;
    size_t size;
} latest_chunk;

static void *resize(void *user, void *block, size_t size) {
    latest_chunk *chunk = user;
    *chunk = (latest_chunk){realloc(block, size), size};
    return chunk->start;
}

static void release(void *user, void *block) {
    (void)user;
    free(block);
}

static void blocks_stay_within_chunks_of_any_size(void **state) {
    (void)state;
    for (size_t total = 4096; total < 4096 + 8; total++) {
        latest_chunk chunk = {0};
        formfit_allocator allocator = {resize, release, &chunk};
        ff_arena arena = {.allocator = &allocator, .total = total};
        for (size_t i = 0; i < 3000; i++) {
            uintptr_t block = (uintptr_t)ff_arena_allocate(&arena, 1);
            assert_int_equal(block % 8, 0);
            assert_in_range(block, (uintptr_t)chunk.start, (uintptr_t)chunk.start + chunk.size - 1);
        }
        ff_arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_stay_within_chunks_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
