/* The guard's own `tools/list`, for a call of an unknown tool. The client never sees it. */
#ifndef FF_MCP_TOOLS_LISTING_H
#define FF_MCP_TOOLS_LISTING_H

#include "mcp/guard.h"

void ff_listing_prepare(formfit_guard *guard);
void ff_listing_start(formfit_guard *guard, const ff_value *call);
bool ff_listing_owns(const formfit_guard *guard, const ff_value *id);

/* Takes the reply to one of the guard's own requests. `reply` is NULL if it cannot be read, as the
 * context's errors explain. */
void ff_listing_reply(formfit_guard *guard, const ff_value *id, const ff_value *reply);
void ff_listing_fail(formfit_guard *guard, ff_cause cause, const char *reason);

#endif
