#include "validate/memo.h"

#include "validate/evaluator.h"

enum {
    FIRST_SIZE = 1 << 10,
    LARGEST_SIZE = 1 << 19,
    GROWTH = 8,
    MOST_MARK_BYTES = 32 << 20
};

static ff_memo_entry *entry_for(const ff_memo *memo, ff_memo_key key) {
    uint64_t hash =
        ff_mix((uintptr_t)key.value - memo->origin, (uint64_t)key.circumstances << 32 | key.node);
    return &memo->entries[hash & (memo->size - 1)];
}

const ff_memo_entry *ff_recall(const ff_memo *memo, ff_memo_key key) {
    const ff_memo_entry *entry = memo->size ? entry_for(memo, key) : NULL;
    bool is_same = entry && entry->key.value == key.value && entry->key.node == key.node &&
                   entry->key.circumstances == key.circumstances;
    return is_same ? entry : NULL;
}

/* Growing forgets everything, which happens too few times to matter. */
static bool grow(ff_memo *memo, const formfit_allocator *allocator, const void *value) {
    size_t size = memo->size ? memo->size * GROWTH : FIRST_SIZE;
    if (!FF_RESERVE(allocator, memo->entries, memo->capacity, size)) {
        return false;
    }
    memset(memo->entries, 0, size * sizeof *memo->entries);
    memo->size = size;
    memo->stores = 0;
    memo->origin = (uintptr_t)value;
    return true;
}

void ff_remember(ff_evaluator *evaluator, ff_memo_key key, ff_verdict verdict, size_t marks,
                 size_t words) {
    ff_memo *memo = &evaluator->memo;
    if (memo->stores >= memo->size && memo->size < LARGEST_SIZE &&
        !grow(memo, &evaluator->context->allocator, key.value)) {
        ff_give_up(evaluator, FF_OBSTACLE_MEMORY);
        return;
    }
    uint64_t *copy = NULL;
    if (marks && verdict == FF_PASSES) {
        if (evaluator->marks[marks] || evaluator->arena.total > MOST_MARK_BYTES) {
            return;
        }
        copy = ff_arena_allocate(&evaluator->arena, words * sizeof *copy);
        if (!copy) {
            ff_give_up(evaluator, FF_OBSTACLE_MEMORY);
            return;
        }
        memcpy(copy, evaluator->marks + marks, words * sizeof *copy);
    }
    memo->stores++;
    *entry_for(memo, key) = (ff_memo_entry){key, copy, verdict};
}
