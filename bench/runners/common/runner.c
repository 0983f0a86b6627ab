#define _POSIX_C_SOURCE 200809L
#include "runner.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static _Noreturn void fail(const char *what) {
    perror(what);
    exit(2);
}

uint64_t bench_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

void *bench_allocate(size_t count, size_t size) {
    void *block = calloc(count + 1, size);
    if (!block) {
        fail("calloc");
    }
    return block;
}

static char *read_file(const char *path, size_t *length) {
    struct stat facts;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &facts) != 0) {
        fail(path);
    }
    char *bytes = bench_allocate((size_t)facts.st_size + BENCH_PADDING, 1);
    *length = fread(bytes, 1, (size_t)facts.st_size, file);
    fclose(file);
    return bytes;
}

bench_workload bench_load(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: echo MODE SECONDS | %s WORKLOAD\n", argv[0]);
        exit(2);
    }
    size_t length;
    const char *bytes = read_file(argv[1], &length);
    size_t records = 0;
    for (size_t at = 0; at < length; at += strlen(bytes + at) + 1) {
        records++;
    }
    bench_workload workload = {.assert_formats = strcmp(bytes, "assert") == 0,
                               .schemas = bench_allocate(records, sizeof(bench_item)),
                               .instances = bench_allocate(records, sizeof(bench_item))};
    for (size_t at = strlen(bytes) + 1; at < length; at += strlen(bytes + at) + 1) {
        const char *text = bytes + at + strcspn(bytes + at, " ") + 1;
        bench_item item = {text, strlen(text), strtoul(bytes + at, NULL, 10)};
        if (bytes[at] == 's') {
            workload.schemas[workload.schema_count++] = item;
        } else {
            workload.instances[workload.instance_count++] = item;
        }
    }
    return workload;
}

static void measure(const bench_workload *workload, const bench_mode *mode, double seconds) {
    const bench_item *items = mode->sweeps_schemas ? workload->schemas : workload->instances;
    size_t count = mode->sweeps_schemas ? workload->schema_count : workload->instance_count;
    char *verdicts = bench_allocate(count, 1);
    if (mode->prepare) {
        mode->prepare();
    }
    uint64_t best = UINT64_MAX;
    uint64_t now = bench_nanoseconds();
    const uint64_t deadline = now + (uint64_t)(seconds * 1e9);
    do {
        uint64_t start = now;
        for (size_t i = 0; i < count; i++) {
            verdicts[i] = mode->run(&items[i]);
        }
        now = bench_nanoseconds();
        best = now - start < best ? now - start : best;
    } while (now < deadline);
    printf("%" PRIu64 " %s\n", best, verdicts);
    fflush(stdout);
    free(verdicts);
}

int bench_serve(const bench_workload *workload, const bench_mode *modes, size_t mode_count) {
    char name[32];
    char seconds[32];
    while (scanf("%31s %31s", name, seconds) == 2) {
        size_t i = 0;
        while (i < mode_count && strcmp(modes[i].name, name) != 0) {
            i++;
        }
        if (i == mode_count) {
            fprintf(stderr, "no mode is called %s\n", name);
            return 2;
        }
        measure(workload, &modes[i], strtod(seconds, NULL));
    }
    return 0;
}
