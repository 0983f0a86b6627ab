#include "support/support.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *shared_path(const char *relative) {
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", SHARED_FOLDER, relative);
    if (access(SHARED_FOLDER, F_OK) != 0) {
        if (getenv("FORMFIT_REQUIRE_SHARED")) {
            fail_msg("%s is required", path);
        }
        print_message("skipped: ../shared/%s is not here\n", relative);
        skip();
    }
    return path;
}

ff_buffer read_file(const char *path) {
    ff_buffer content = {.allocator = &ff_system_allocator};
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail_msg("cannot open %s", path);
        return content;
    }
    char chunk[16384];
    for (size_t length; (length = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        ff_put_bytes(&content, chunk, length);
    }
    assert_int_equal(fclose(file), 0);
    assert_non_null(ff_buffer_text(&content).data);
    return content;
}

bool next_line(ff_text *rest, ff_text *line) {
    while (rest->length > 0) {
        size_t end = FF_MIN(ff_text_find(*rest, FF_TEXT("\n")), rest->length);
        *line = (ff_text){rest->data, end};
        *rest = ff_text_from(*rest, FF_MIN(end + 1, rest->length));
        if (end > 0) {
            return true;
        }
    }
    return false;
}

ff_document parse(ff_text json) {
    const formfit_limits limits = {.depth = 1024, .document_bytes = 1U << 30};
    ff_document document = {.allocator = &ff_system_allocator};
    if (ff_read(&document, json, &limits) != FF_SYNTAX_OK) {
        fail_msg("not JSON at byte %zu: %.*s", document.offset, FF_SHOW(ff_utf8_prefix(json, 200)));
    }
    return document;
}

int open_context(void **state) {
    *state = formfit_context_new(NULL);
    return *state ? 0 : -1;
}

int close_context(void **state) {
    formfit_context_free(*state);
    return 0;
}

void run_on_small_stack(void *(*work)(void *user), void *user) {
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, (IS_SLOW_BUILD ? 4096 : 256) << 10), 0);
    assert_int_equal(pthread_create(&thread, &attributes, work, user), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
}

uint32_t random_below(uint64_t *seed, uint32_t bound) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * bound >> 32);
}

typedef struct failing_heap {
    long until_failure;
    long live;
} failing_heap;

static void *failing_resize(void *user, void *block, size_t size) {
    failing_heap *heap = user;
    if (heap->until_failure-- == 0) {
        return NULL;
    }
    heap->live += block == NULL;
    return realloc(block, size);
}

static void counted_release(void *user, void *block) {
    failing_heap *heap = user;
    heap->live -= block != NULL;
    free(block);
}

void fail_each_allocation(formfit_status (*scenario)(formfit_context *context),
                          formfit_status expected) {
    for (long failing = 0;; failing++) {
        failing_heap heap = {.until_failure = failing};
        formfit_options options = {.allocator = {failing_resize, counted_release, &heap}};
        formfit_context *context = formfit_context_new(&options);
        formfit_status status = context ? scenario(context) : FORMFIT_NO_MEMORY;
        formfit_context_free(context);
        bool one_failed = heap.until_failure < 0;
        if (heap.live != 0 ||
            (status != expected && !(one_failed && status == FORMFIT_NO_MEMORY))) {
            fail_msg("failing allocation %ld gives %s and leaks %ld blocks", failing,
                     formfit_status_name(status), heap.live);
        }
        if (!one_failed) {
            return;
        }
    }
}
