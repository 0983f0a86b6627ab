/* Compiles and adapts a tool's schemas, and finds a stand-in for one that is unusable. */
#ifndef FF_MCP_TOOLS_SCHEMAS_H
#define FF_MCP_TOOLS_SCHEMAS_H

#include "mcp/guard.h"

/* Sets the tool's schemas from its sources, unless that is done, and reports an unusable one. */
void ff_compile_tool(formfit_guard *guard, ff_tool *tool);

/* The same for a tool that is being listed, which also gets its adapter. */
void ff_prepare_tool(formfit_guard *guard, ff_tool *tool);
void ff_put_adapted_schema(formfit_guard *guard, ff_buffer *out, const ff_tool *tool);

#endif
