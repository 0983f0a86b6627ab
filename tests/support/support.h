/* What the C tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <formfit/formfit.h>

#include "base/buffer.h"
#include "json/reader.h"

/* The path of a file in the outside test data, until the next call. Without that data the test is
 * skipped, or fails if FORMFIT_REQUIRE_SHARED is set. */
const char *shared_path(const char *relative);

/* The caller frees the buffer. */
ff_buffer read_file(const char *path);

/* Takes the next line that is not empty off `*rest`. */
bool next_line(ff_text *rest, ff_text *line);

/* These fail the test unless they succeed. The caller frees what they return. */
ff_document parse(ff_text json);
formfit_schema *compile(formfit_context *context, const char *json,
                        const formfit_schema_options *options);

/* A fixture whose state is a context with default options. */
int open_context(void **state);
int close_context(void **state);

/* Sanitizers, and a build without optimisation, take many times the time and the stack. */
#if defined(WITH_SANITIZERS) || !defined(__OPTIMIZE__)
#define IS_SLOW_BUILD true
#else
#define IS_SLOW_BUILD false
#endif

/* Runs `work` on a thread with a 256 KiB stack, or a larger one in a slow build. */
void run_on_small_stack(void *(*work)(void *user), void *user);

/* A seeded generator: a number below `bound`. */
uint32_t random_below(uint64_t *seed, uint32_t bound);

/* Runs `scenario` again and again, failing its first allocation, then its second, until none fails.
 * It must return FORMFIT_NO_MEMORY or `expected`, end with `expected`, and leak nothing. */
void fail_each_allocation(formfit_status (*scenario)(formfit_context *context),
                          formfit_status expected);

#endif
