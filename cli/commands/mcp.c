#include <errno.h>
#include <fcntl.h>
#include <poll.h>

#include "commands/commands.h"
#include "inputs/adapting.h"
#include "mcp/relay.h"
#include "output/report.h"
#include "output/terminal.h"

typedef struct connection {
    mcp_relay relay;
    const char *events_path;
    int events; /* Or -1 */
    ff_buffer line;
    size_t unlogged;
} connection;

static void send_bytes(void *user, formfit_side to, formfit_text bytes) {
    connection *c = user;
    mcp_outlet_put(&c->relay.outlets[to], bytes);
}

/* One write for each event, so that several guards can share the file. */
static void record_event(void *user, formfit_text json) {
    connection *c = user;
    if (c->events < 0) {
        return;
    }
    ff_buffer_clear(&c->line);
    cli_put_json_escaped(&c->line, json);
    ff_put_char(&c->line, '\n');
    ff_text line = cli_text(&c->line);
    errno = ENOSPC;
    if (write(c->events, line.data, line.length) != (ssize_t)line.length) {
        cli_say("no more events will be written to %s: %s", c->events_path, strerror(errno));
        close(c->events);
        c->events = -1;
    }
}

/* Some clients never read a server's standard error, and a full pipe must not stop their calls. */
static void log_line(void *user, formfit_text line) {
    connection *c = user;
    if (poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, 0) == 0) {
        c->unlogged++;
        return;
    }
    /* Escaped first, since a NUL in a key would end the format's argument. */
    ff_buffer_clear(&c->line);
    cli_put_escaped(&c->line, line);
    if (c->unlogged > 0) {
        ff_put_format(&c->line, " (and %zu earlier lines for which standard error had no room)",
                      c->unlogged);
        c->unlogged = 0;
    }
    cli_say("%s", cli_text(&c->line).data);
}

static int open_guard(cli_call *call, connection *c) {
    cli_schema schema;
    int exit_status = cli_schema_open(call, &schema, NULL);
    formfit_guard_options options = {
        .listener = {.send = send_bytes,
                     .event = c->events_path ? record_event : NULL,
                     .log = log_line,
                     .user = c},
        .dialect = schema.options.dialect,
        .dialect_chosen = schema.options.dialect_chosen,
        .formats = schema.options.formats,
        .no_repair = cli_has(call, "no-repair"),
        .drop_nulls = cli_has(call, "drop-nulls"),
        .adapt = cli_has(call, "for"),
        .target = cli_target(call),
        .warn = cli_has(call, "warn"),
        .log_values = cli_has(call, "log-values"),
    };
    cli_schema_close(&schema);
    if (exit_status == 0 &&
        formfit_guard_new(call->context, &c->relay.guard, &options) != FORMFIT_VALID) {
        return cli_usage_error(call, "%s",
                               formfit_last_result(call->context)->errors->message.data);
    }
    return exit_status;
}

static int open_events(connection *c) {
    /* Clients restart their servers, so the file is added to. It may hold values. */
    c->events = open(c->events_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (c->events < 0) {
        cli_say("cannot write to %s: %s", c->events_path, strerror(errno));
        return CLI_EXIT_USAGE;
    }
    return 0;
}

static int serve(cli_call *call, connection *c) {
    if (!mcp_server_start(&c->relay.server, call->operands)) {
        cli_say("cannot run %s: %s", call->operands[0], strerror(errno));
        return CLI_EXIT_USAGE;
    }
    mcp_relay_run(&c->relay);
    return mcp_server_finish(&c->relay.server);
}

static int run(cli_call *call) {
    connection c = {
        .relay = {.context = call->context,
                  .list_seconds = cli_seconds(call, "list-timeout", 30),
                  .grace_seconds = cli_seconds(call, "grace", 3)},
        .events_path = cli_value(call, "events"),
        .events = -1,
        .line.allocator = &ff_system_allocator,
    };
    if (c.events_path && cli_is_standard_input(c.events_path)) {
        return cli_usage_error(call, "standard output is the client's, so --events needs a file");
    }
    int exit_status = open_guard(call, &c);
    if (exit_status == 0 && c.events_path) {
        exit_status = open_events(&c);
    }
    if (exit_status == 0) {
        exit_status = serve(call, &c);
    }
    formfit_guard_free(c.relay.guard);
    ff_buffer_free(&c.line);
    return exit_status;
}

static const cli_option options[] = {
    {"for", CLI_CHOICE, "TARGET",
     .help = "List the tools with schemas that this provider takes, and restore their arguments",
     .choice = cli_target_at},
    {"no-repair", CLI_FLAG, .help = "Refuse arguments that a lossless fit would have mended"},
    {"drop-nulls", CLI_FLAG,
     .help = "Drop a null given for an optional argument that cannot be null"},
    {"warn", CLI_FLAG, .help = "Log each decision, but pass every message as it came"},
    {"events", CLI_PATH, "FILE", .help = "Append a line of JSON to FILE for each decision"},
    {"log-values", CLI_FLAG,
     .help = "Put the errors' messages, which quote values, in the log and the events"},
    {"dialect", CLI_CHOICE, "DIALECT",
     .help = "How to read a tool's schema without $schema (default: 2020-12)",
     .choice = cli_dialect_at},
    {"formats", CLI_CHOICE, "MODE",
     .help = "Whether a wrong format is an error (default: annotate)",
     .choices = "assert annotate"},
    {"list-timeout", CLI_SECONDS, "SECONDS",
     .help = "How long a call may wait for the server to list its tools (default: 30)"},
    {"grace", CLI_SECONDS, "SECONDS",
     .help =
         "How long a server gets to stop, before SIGTERM and again before SIGKILL (default: 3)"},
    {0},
};

const cli_command cli_mcp = {
    .name = "mcp",
    .summary = "Run an MCP stdio server behind a guard",
    .usage = "-- SERVER [ARG...]",
    .description =
        "Stands between an MCP client and SERVER. A tool's arguments are checked against "
        "its schema before the server sees them, and are repaired or refused. Its "
        "structured result is checked on the way back. All else passes untouched.\n"
        "The exit status is the server's.",
    .examples = "formfit mcp -- npx -y @modelcontextprotocol/server-filesystem ~/notes\n"
                "formfit mcp --for google --events guard.jsonl -- python3 server.py",
    .options = {options},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .runs_program = true,
    .run = run,
};
