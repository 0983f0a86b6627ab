#include "inputs/stream.h"

enum {
    CHUNK_BYTES = 64 * 1024
};

bool cli_has_several_replies(const cli_call *call, size_t first) {
    return call->operand_count > first + 1 || cli_has(call, "lines") ||
           cli_names_lines(cli_operand(call, first));
}

int cli_check_stream(const cli_call *call, size_t first) {
    return cli_has(call, "stream") && cli_has_several_replies(call, first)
               ? cli_usage_error(call, "--stream takes one reply, not several files or lines")
               : 0;
}

bool cli_read_stream(formfit_context *context, const char *path, ff_buffer *reply,
                     bool (*feed)(void *user, ff_text chunk), void *user) {
    int descriptor = cli_open(context, path);
    if (descriptor < 0) {
        return false;
    }
    ptrdiff_t count;
    do {
        count = ff_read_some(context, descriptor, reply, CHUNK_BYTES);
    } while (count > 0 &&
             feed(user, (ff_text){reply->data + reply->length - count, (size_t)count}));
    cli_close(descriptor);
    return count == 0;
}
