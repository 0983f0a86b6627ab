/* Moves bytes between our standard streams, the guard and the server, until the server has gone. */
#ifndef CLI_MCP_RELAY_H
#define CLI_MCP_RELAY_H

#include <formfit/mcp.h>

#include "mcp/outlet.h"
#include "mcp/server.h"

typedef struct mcp_relay {
    formfit_context *context;
    formfit_guard *guard;
    mcp_server server;
    double list_seconds;   /* The longest wait for the server's tool list */
    double grace_seconds;  /* Between the steps of stopping the server */
    mcp_outlet outlets[2]; /* To each side */
} mcp_relay;

/* The guard's listener must put what it is sent into `outlets`. */
void mcp_relay_run(mcp_relay *relay);

#endif
