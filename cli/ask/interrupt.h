/* Ctrl-C and its like: calls under way are cancelled, and results are written before the end. */
#ifndef CLI_ASK_INTERRUPT_H
#define CLI_ASK_INTERRUPT_H

#include <stdbool.h>

void ask_catch_signals(void);

/* Whether a signal came, or ask_stop() was called. `user` is there to suit callbacks. */
bool ask_is_stopped(void *user);
void ask_stop(void);

/* If a signal came, ends the program by it, so that a shell loop around us stops too. */
void ask_pass_on_signal(void);

#endif
