#include "ask/interrupt.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

enum {
    GRACE_SECONDS = 3
};

static atomic_int caught;
static atomic_bool stopped;

bool ask_is_stopped(void *user) {
    (void)user;
    return stopped;
}

void ask_stop(void) {
    stopped = true;
}

void ask_pass_on_signal(void) {
    if (caught) {
        signal(caught, SIG_DFL);
        raise(caught);
    }
}

static void on_signal(int number) {
    if (caught) {
        ask_pass_on_signal();
        return;
    }
    caught = number;
    stopped = true;
    /* A read of the prompts now finds their end. The alarm is for one that stays blocked. */
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    signal(SIGALRM, on_signal);
    alarm(GRACE_SECONDS);
}

void ask_catch_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        /* As under nohup. */
        if (before.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
        }
    }
    /* A peer that hangs up is an error to report. */
    signal(SIGPIPE, SIG_IGN);
}
