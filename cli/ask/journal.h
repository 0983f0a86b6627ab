/* A file that threads append whole lines of JSON to: the events, or the records of --resume. */
#ifndef CLI_ASK_JOURNAL_H
#define CLI_ASK_JOURNAL_H

#include <pthread.h>

#include "frame/command.h"

typedef struct ask_journal {
    const char *path; /* NULL if there is no file, and then nothing is written */
    int descriptor;
    bool terminal;
    bool failed;
    pthread_mutex_t lock;
} ask_journal;

/* `flags` are for open(). A path of "-" is standard error. A failure is left in the context. */
formfit_status ask_journal_open(formfit_context *context, ask_journal *journal, const char *path,
                                int flags);

/* A failure is reported at once and stops the work, since what was paid for would be lost. */
void ask_journal_write(ask_journal *journal, ff_text line);

/* Returns whether all was written. */
bool ask_journal_close(ask_journal *journal);

#endif
