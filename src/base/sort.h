/* A stable sort. qsort() would not do: it may allocate, and promises no worst case. */
#ifndef FF_BASE_SORT_H
#define FF_BASE_SORT_H

#include "base/memory.h"
#include "base/text.h"

typedef bool ff_comes_before(const void *a, const void *b);

/* False when memory runs out. */
bool ff_merge_sort(void *items, size_t count, size_t size, ff_comes_before *comes_before,
                   const formfit_allocator *allocator);

/* For items that start with an ff_text: by its bytes, and a prefix first. */
bool ff_text_comes_before(const void *a, const void *b);

/* For items that start with a uint32_t. */
bool ff_number_comes_before(const void *a, const void *b);

#endif
