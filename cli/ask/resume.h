/* The records that earlier runs left in the file of --resume. */
#ifndef CLI_ASK_RESUME_H
#define CLI_ASK_RESUME_H

#include "ask/journal.h"
#include "base/map.h"

/* It points into itself, so it must stay where it was opened. Zeroed, it has nothing done. */
typedef struct ask_resume {
    ask_journal file;
    ff_arena arena;
    ff_map done; /* An id, with the digest if its record has one, to how it ended */
} ask_resume;

/* Reads the file, locks it, and readies it to be appended to. A failure is left in the context. */
formfit_status ask_resume_open(formfit_context *context, ask_resume *resume, const char *path,
                               const formfit_schema *schema);

/* Whether that prompt is done, and how it ended. `id` is JSON. Threads may call it at once. */
bool ask_resume_find(const ask_resume *resume, ff_text id, ff_text digest, formfit_status *status);

/* Returns whether every record was written. */
bool ask_resume_close(ask_resume *resume);

#endif
