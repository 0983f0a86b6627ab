/* Protocol errors for messages that cannot be judged. */
#ifndef FF_MCP_MESSAGES_REFUSALS_H
#define FF_MCP_MESSAGES_REFUSALS_H

#include "mcp/messages/messages.h"
#include "mcp/messages/replies.h"

/* Appends the error to `answers`, unless `id` is absent. */
ff_fate ff_refuse_unclear(formfit_guard *guard, formfit_side from, ff_text id, int code,
                          formfit_status status);

/* Sends the error for a line that could not be read to whoever is left waiting. */
void ff_refuse_unread(formfit_guard *guard, formfit_side from, const ff_skim *skim,
                      formfit_status status);

#endif
