/* Bytes on their way to a descriptor that must never make us wait. */
#ifndef CLI_MCP_OUTLET_H
#define CLI_MCP_OUTLET_H

#include "base/buffer.h"

typedef struct mcp_outlet {
    int descriptor; /* -1 once it is closed or its reader has gone; bytes are then dropped. */
    ff_buffer queue;
    size_t sent; /* Of the queue */
} mcp_outlet;

mcp_outlet mcp_outlet_new(int descriptor);
void mcp_outlet_put(mcp_outlet *outlet, ff_text bytes);

/* Writes as much as the descriptor takes. */
void mcp_outlet_flush(mcp_outlet *outlet);

void mcp_outlet_close(mcp_outlet *outlet);

static inline size_t mcp_backlog(const mcp_outlet *outlet) {
    return outlet->queue.length - outlet->sent;
}

#endif
