/* What a schema's references may reach: each --resource, and the files beside the schema. */
#ifndef CLI_RESOURCES_H
#define CLI_RESOURCES_H

#include "schema.h"

/* Sets the base URI, the resources and the loader of a schema whose file, if it has one, is read.
 * Returns 0, or reports the failure and returns the exit status. */
int cli_resources_open(const cli_call *call, cli_schema *schema);
void cli_resources_free(struct cli_resources *resources);

#endif
