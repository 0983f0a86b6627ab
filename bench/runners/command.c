/* `bench_command TIMES PROGRAM [ARG...]` runs a program, with its output discarded, and prints the
 * nanoseconds of its best run, its peak memory in KiB and its highest exit status.
 *
 * A child's peak memory starts from its parent's, so the parent has to be this small. */
#define _POSIX_C_SOURCE 200809L
#include "common/runner.h"

#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: %s TIMES PROGRAM [ARG...]\n", argv[0]);
        return 2;
    }
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&quiet, STDOUT_FILENO, STDERR_FILENO);
    uint64_t best = UINT64_MAX;
    int worst_status = 0;
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        pid_t child;
        int status;
        uint64_t start = bench_nanoseconds();
        if (posix_spawnp(&child, argv[2], &quiet, NULL, argv + 2, environ) != 0 ||
            waitpid(child, &status, 0) < 0) {
            fprintf(stderr, "cannot run %s\n", argv[2]);
            return 2;
        }
        uint64_t taken = bench_nanoseconds() - start;
        best = taken < best ? taken : best;
        status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        worst_status = status > worst_status ? status : worst_status;
    }
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%" PRIu64 " %ld %d\n", best, usage.ru_maxrss, worst_status);
    return 0;
}
