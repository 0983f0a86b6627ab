/* One reply, read as it arrives. */
#ifndef CLI_STREAM_H
#define CLI_STREAM_H

#include "inputs/input.h"

/* 0, or the exit status of a usage error if `--stream` is given with more than one reply. The
 * replies are the operands from `first` on. */
int cli_check_stream(const cli_call *call, size_t first);

/* Whether those operands name more than one reply. */
bool cli_has_several_replies(const cli_call *call, size_t first);

/* Reads the file into `reply`, and hands each chunk to `feed` until that returns false. True if it
 * took them all; otherwise the failure is in the context. */
bool cli_read_stream(formfit_context *context, const char *path, ff_buffer *reply,
                     bool (*feed)(void *user, ff_text chunk), void *user);

#endif
