/* The loop that the C and C++ runners share.
 *
 * A runner is started as `RUNNER WORKLOAD`. The workload is a file of records, each ended by NUL:
 * first "assert" or "annotate" (what to do with `format`), then "schema TEXT" for each schema, then
 * "N TEXT" for each instance of schema N, in the order of the sweep.
 *
 * For each line "MODE SECONDS" on standard input the runner sweeps, at least once, until the time
 * is up. It prints the nanoseconds of its best sweep, a space, and a character for each item:
 * 1 for valid, 0 for invalid, ? for no verdict. So `echo text 5 | perf record RUNNER WORKLOAD`
 * profiles one mode. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench_item {
    const char *text;
    size_t length;
    size_t schema;
} bench_item;

/* This many readable bytes follow every text, for peers that need padding. */
enum {
    BENCH_PADDING = 64
};

typedef struct bench_workload {
    bool assert_formats;
    bench_item *schemas;
    size_t schema_count;
    bench_item *instances;
    size_t instance_count;
} bench_workload;

typedef struct bench_mode {
    const char *name;
    bool sweeps_schemas;
    void (*prepare)(void); /* Runs before the clock starts. May be NULL. */
    char (*run)(const bench_item *item);
} bench_mode;

/* These two end the process when they fail. */
bench_workload bench_load(int argc, char **argv);
void *bench_allocate(size_t count, size_t size);

/* Answers standard input until it ends. Returns the exit status. */
int bench_serve(const bench_workload *workload, const bench_mode *modes, size_t mode_count);

uint64_t bench_nanoseconds(void);

#ifdef __cplusplus
}
#endif

#endif
