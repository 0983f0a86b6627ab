#include "ask/refusals.h"

#include <stdatomic.h>

#include "base/context.h"

enum {
    ROWS = 256,
    WAYS = 4
};

struct formfit_refusals {
    formfit_allocator allocator;
    /* Words, since not every processor has wider atomics. 0 is an empty place. */
    atomic_uintptr_t keys[ROWS][WAYS];
};

formfit_refusals *formfit_refusals_new(formfit_context *context) {
    formfit_refusals *refusals = ff_allocate_zeroed(&context->allocator, sizeof *refusals);
    if (refusals) {
        refusals->allocator = context->allocator;
    }
    return refusals;
}

void formfit_refusals_free(formfit_refusals *refusals) {
    if (refusals) {
        formfit_allocator allocator = refusals->allocator;
        ff_release(&allocator, refusals);
    }
}

static atomic_uintptr_t *row_of(formfit_refusals *refusals, uint64_t key) {
    return refusals->keys[(key >> 56) % ROWS];
}

bool ff_refusals_have(formfit_refusals *refusals, uint64_t key) {
    for (size_t way = 0; refusals && way < WAYS; way++) {
        if (atomic_load(&row_of(refusals, key)[way]) == ((uintptr_t)key | 1)) {
            return true;
        }
    }
    return false;
}

void ff_refusals_add(formfit_refusals *refusals, uint64_t key) {
    if (!refusals || ff_refusals_have(refusals, key)) {
        return;
    }
    atomic_uintptr_t *row = row_of(refusals, key);
    size_t way = 0;
    while (way < WAYS && atomic_load(&row[way]) != 0) {
        way++;
    }
    atomic_store(&row[way < WAYS ? way : key % WAYS], (uintptr_t)key | 1);
}
