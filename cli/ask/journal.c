#include "ask/journal.h"

#include <errno.h>
#include <fcntl.h>

#include "ask/interrupt.h"
#include "inputs/input.h"
#include "output/terminal.h"

formfit_status ask_journal_open(formfit_context *context, ask_journal *journal, const char *path,
                                int flags) {
    int descriptor = cli_is_standard_input(path)
                         ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)
                         : open(path, flags | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return ff_fail_call(context, FORMFIT_UNREADABLE, "cannot write %s: %s", path,
                            strerror(errno));
    }
    *journal =
        (ask_journal){path, descriptor, isatty(descriptor), .lock = PTHREAD_MUTEX_INITIALIZER};
    return FORMFIT_VALID;
}

void ask_journal_write(ask_journal *journal, ff_text line) {
    if (!journal->path) {
        return;
    }
    ff_buffer whole = {.allocator = &ff_system_allocator};
    (journal->terminal ? cli_put_json_escaped : ff_put_text)(&whole, line);
    ff_put_char(&whole, '\n');
    pthread_mutex_lock(&journal->lock);
    if (!journal->failed && !cli_write_all(journal->descriptor, cli_text(&whole))) {
        journal->failed = true;
        cli_say("cannot write %s: %s", journal->path, strerror(errno));
        ask_stop();
    }
    pthread_mutex_unlock(&journal->lock);
    ff_buffer_free(&whole);
}

bool ask_journal_close(ask_journal *journal) {
    if (journal->path) {
        close(journal->descriptor);
    }
    return !journal->failed;
}
