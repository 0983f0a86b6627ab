/* Writing the guard's own JSON-RPC replies. */
#ifndef FF_MCP_MESSAGES_REPLIES_H
#define FF_MCP_MESSAGES_REPLIES_H

#include "mcp/guard.h"

enum {
    FF_RPC_PARSE_ERROR = -32700,
    FF_RPC_INVALID_REQUEST = -32600,
    FF_RPC_METHOD_NOT_FOUND = -32601,
    FF_RPC_INVALID_PARAMS = -32602,
    FF_RPC_INTERNAL_ERROR = -32603,
    FF_RPC_UNSUPPORTED_VERSION = -32022
};

/* Appends a reply, as far as the opening of its result. `id` is JSON. */
void ff_put_result_start(ff_buffer *out, ff_text id);
void ff_put_rpc_error(ff_buffer *out, ff_text id, int code, ff_text message);
void ff_put_text_block(ff_buffer *out, ff_text text);

/* Appends the members of a result that reports a failure to the model. */
void ff_put_tool_error(ff_buffer *out, ff_text text);

/* The three texts, and then the context's errors. It lasts until the next call. */
ff_text ff_word_errors(formfit_guard *guard, const char *before, ff_text name, const char *after);

#endif
