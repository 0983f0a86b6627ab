/* The programs of the MCP benchmark. SCRIPT is a workload whose instances are a
 * request and its reply in turn. The first pair is exchanged once, and the rest again and again.
 *
 *   bench_mcp serve SCRIPT                   gives each request its reply
 *   bench_mcp block|poll PROGRAM [ARG...]    only copies bytes to and from PROGRAM
 *   bench_mcp call SCRIPT CALLS PROGRAM...   prints the median nanoseconds of a call, and the
 *                                            program's peak memory in KiB
 *
 * Both ends check every byte that they are given. */
#define _POSIX_C_SOURCE 200809L
#include "common/runner.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct child {
    pid_t id;
    int input;
    int output;
} child;

static char chunk[256 << 10];

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "bench_mcp: %s\n", what);
        exit(2);
    }
}

static void put(int descriptor, const char *bytes, size_t length) {
    require(write(descriptor, bytes, length) == (ssize_t)length, "a write failed");
}

/* False at the end of the file. */
static bool expect(int descriptor, const bench_item *line) {
    for (size_t done = 0; done < line->length;) {
        ssize_t length = read(descriptor, chunk, sizeof chunk);
        if (length <= 0) {
            return false;
        }
        require((size_t)length <= line->length - done &&
                    memcmp(chunk, line->text + done, (size_t)length) == 0,
                "a message was changed");
        done += (size_t)length;
    }
    return true;
}

static const bench_item *exchange(const bench_workload *script, size_t turn) {
    size_t repeated = script->instance_count / 2 - 1;
    return &script->instances[turn == 0 ? 0 : 2 + (turn - 1) % repeated * 2];
}

static child start(char **command) {
    int input[2];
    int output[2];
    require(pipe(input) == 0 && pipe(output) == 0, "no pipes");
    pid_t id = fork();
    if (id == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        close(input[1]);
        close(output[0]);
        execvp(command[0], command);
        require(false, "cannot run the program");
    }
    close(input[0]);
    close(output[1]);
    return (child){id, input[1], output[0]};
}

static void serve(const bench_workload *script) {
    for (size_t turn = 0; expect(STDIN_FILENO, exchange(script, turn)); turn++) {
        const bench_item *reply = exchange(script, turn) + 1;
        put(STDOUT_FILENO, reply->text, reply->length);
    }
}

/* False at the end of the file. */
static bool copy_some(int from, int to) {
    ssize_t length = read(from, chunk, sizeof chunk);
    if (length > 0) {
        put(to, chunk, (size_t)length);
    }
    return length > 0;
}

/* A process for each direction, so that a message costs one read and one write. */
static void relay_blocking(child server) {
    bool upwards = fork() == 0;
    close(upwards ? server.output : server.input);
    while (upwards ? copy_some(STDIN_FILENO, server.input)
                   : copy_some(server.output, STDOUT_FILENO)) {
    }
}

/* One process for both, which is kinder to the caches. */
static void relay_polling(child server) {
    struct pollfd ends[] = {{STDIN_FILENO, POLLIN, 0}, {server.output, POLLIN, 0}};
    while (poll(ends, 2, -1) > 0 && (ends[0].revents ? copy_some(STDIN_FILENO, server.input)
                                                     : copy_some(server.output, STDOUT_FILENO))) {
    }
}

static long peak_kibibytes(pid_t id) {
    char line[128];
    long peak = 0;
    snprintf(line, sizeof line, "/proc/%ld/status", (long)id);
    FILE *status = fopen(line, "r");
    require(status != NULL, "there is no /proc to read memory from");
    while (fgets(line, sizeof line, status)) {
        if (strncmp(line, "VmHWM:", 6) == 0) {
            peak = strtol(line + 6, NULL, 10);
        }
    }
    fclose(status);
    return peak;
}

static int by_size(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void call(const bench_workload *script, size_t calls, char **command) {
    uint64_t *times = bench_allocate(calls + 1, sizeof *times);
    child server = start(command);
    for (size_t turn = 0; turn <= calls; turn++) {
        const bench_item *request = exchange(script, turn);
        uint64_t began = bench_nanoseconds();
        put(server.input, request->text, request->length);
        require(expect(server.output, request + 1), "a call was not answered");
        times[turn] = bench_nanoseconds() - began;
    }
    qsort(times + 1, calls, sizeof *times, by_size);
    printf("%" PRIu64 " %ld\n", times[1 + calls / 2], peak_kibibytes(server.id));
    close(server.input);
    waitpid(server.id, NULL, 0);
    free(times);
}

int main(int argc, char **argv) {
    require(argc >= 3, "usage: bench_mcp serve|block|poll|call ...");
    bool blocks = strcmp(argv[1], "block") == 0;
    if (blocks || strcmp(argv[1], "poll") == 0) {
        (blocks ? relay_blocking : relay_polling)(start(argv + 2));
        return 0;
    }
    bench_workload script = bench_load(2, argv + 1);
    if (argc > 4) {
        call(&script, strtoul(argv[3], NULL, 10), argv + 4);
    } else {
        serve(&script);
    }
    return 0;
}
