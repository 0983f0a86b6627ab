/* The client's requests that await a reply. */
#ifndef FF_MCP_TRACKING_PENDING_H
#define FF_MCP_TRACKING_PENDING_H

#include "mcp/guard.h"

typedef enum ff_awaited {
    FF_AWAITS_NOTHING_TO_CHECK,
    FF_AWAITS_PERHAPS_NOTHING, /* A subscription, or a probe that old servers ignore */
    FF_AWAITS_FIRST_PAGE,
    FF_AWAITS_LATER_PAGE,
    FF_AWAITS_RESULT,
    FF_AWAITS_TASK_STATE
} ff_awaited;

/* A request of the client's that the server has not answered. */
typedef struct ff_pending {
    ff_row row;
    ff_awaited awaited;
    ff_tool *tool;  /* For a result or a task's state, if there is anything to check */
    uint64_t epoch; /* When it was sent */
} ff_pending;

void ff_pending_release(ff_row *row);
void ff_pending_add(formfit_guard *guard, const ff_value *id, ff_awaited awaited, ff_tool *tool);
void ff_pending_cancel(formfit_guard *guard, const ff_value *id);

/* Whether a request with this id is under way, and its reply is to be checked. */
bool ff_id_awaits_check(formfit_guard *guard, const ff_value *id);

/* Closes the request that `id` answers, and copies it. The caller drops its tool. False if there is
 * no such request. */
bool ff_pending_settle(formfit_guard *guard, const ff_value *id, ff_pending *request);

#endif
