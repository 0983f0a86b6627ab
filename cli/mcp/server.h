/* The server's process, and all that it starts. */
#ifndef CLI_MCP_SERVER_H
#define CLI_MCP_SERVER_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct mcp_server {
    pid_t id; /* Also that of its process group */
    pid_t watcher;
    int input; /* These three never block. */
    int output;
    int signals; /* Readable when mcp_server_attend() has work to do */
    bool exited;
    bool told_to_stop; /* It has been sent SIGTERM. */
    bool interrupted;  /* We have been sent a signal that usually ends a program. */
    int status;        /* From waitpid() */
} mcp_server;

/* Runs `command` with our environment and standard error. On failure, errno says why. */
bool mcp_server_start(mcp_server *server, char *const *command);

/* Passes on the signals that we have been sent, and notices the server's exit. */
void mcp_server_attend(mcp_server *server);

/* Signals the server and all that it has started. */
void mcp_server_signal(mcp_server *server, int number);

/* Once the server has exited, ends whatever it has left. Returns the server's exit status, or dies
 * of the same signal. */
int mcp_server_finish(mcp_server *server);

#endif
