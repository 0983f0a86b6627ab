/* A file of prompts, one on each line. */
#ifndef CLI_ASK_PROMPTS_H
#define CLI_ASK_PROMPTS_H

#include "ask/session.h"

/* Prints a record for each prompt, and returns the highest exit status. */
int ask_run_lines(ask_session *session, const char *path);

#endif
