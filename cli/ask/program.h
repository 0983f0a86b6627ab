/* A shell command as the model: the prompt on its standard input, the reply on its output. */
#ifndef CLI_ASK_PROGRAM_H
#define CLI_ASK_PROGRAM_H

#include <formfit/ask.h>

typedef struct ask_program {
    const char *command;
    char failure[128];
} ask_program;

/* A formfit_infer whose `user` is an ask_program. */
formfit_ending ask_program_infer(void *user, const formfit_request *request, formfit_run *run);

#endif
