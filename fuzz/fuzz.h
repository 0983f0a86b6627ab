/* What the libFuzzer targets share. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/buffer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void demand(bool holds, const char *complaint) {
    if (!holds) {
        (void)fprintf(stderr, "finding: %s\n", complaint);
        abort();
    }
}

/* Holds one library call to the promise that cost is linear: a fixed allowance, which the work
 * budget's floor needs, and then so much for each byte of input. Time is the processor's, and is
 * generous because sanitizers slow a call about twenty times. */
typedef struct cost_meter {
    size_t held;
    size_t peak;
    clock_t start;
} cost_meter;

typedef union metered_block {
    size_t size;
    max_align_t alignment;
} metered_block;

static inline void *metered_resize(void *user, void *block, size_t size) {
    cost_meter *meter = user;
    metered_block *start = block ? (metered_block *)block - 1 : NULL;
    size_t before = start ? start->size : 0;
    start = realloc(start, sizeof *start + size);
    demand(start != NULL, "out of memory");
    start->size = size;
    meter->held += size - before;
    meter->peak = FF_MAX(meter->peak, meter->held);
    return start + 1;
}

static inline void metered_release(void *user, void *block) {
    if (block) {
        ((cost_meter *)user)->held -= ((metered_block *)block - 1)->size;
        free((metered_block *)block - 1);
    }
}

/* Starts the meter, and gives the allocator that it watches. */
static inline formfit_allocator start_meter(cost_meter *meter) {
    *meter = (cost_meter){.start = clock()};
    return (formfit_allocator){metered_resize, metered_release, meter};
}

static inline formfit_context *metered_context(cost_meter *meter) {
    return formfit_context_new(&(formfit_options){.allocator = start_meter(meter)});
}

/* Judges the cost since the start or the last reading, for `calls` calls on `bytes` of input. */
static inline void demand_linear_cost(cost_meter *meter, size_t bytes, unsigned calls) {
    double seconds = (double)(clock() - meter->start) / CLOCKS_PER_SEC;
    demand(seconds <= calls * (10 + 30e-6 * (double)bytes), "too much time for the input's size");
    demand(meter->peak <= (96 << 20) + 160 * bytes, "too much memory for the input's size");
    meter->peak = meter->held;
    meter->start = clock();
}

/* Takes the first line off `*rest`. */
static inline ff_text take_line(ff_text *rest) {
    ff_text line = {rest->data, FF_MIN(ff_text_find(*rest, FF_TEXT("\n")), rest->length)};
    *rest = ff_text_from(*rest, FF_MIN(line.length + 1, rest->length));
    return line;
}

#endif
