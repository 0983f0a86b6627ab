/* What `adapt`, `encode`, `restore` and `calls` share: a schema or a tool list, adapted as the
 * options say. */
#ifndef CLI_ADAPTING_H
#define CLI_ADAPTING_H

#include "inputs/schema.h"

extern const cli_option cli_adapt_options[];    /* --for, --same-shape, --spell-out, --tools */
extern const cli_option cli_tool_form_option[]; /* --tool-form */
extern const cli_option cli_tool_option[];      /* --tool */

/* It must stay where it was opened. */
typedef struct cli_adapted {
    cli_schema schema;
    formfit_adapter *adapter; /* Without --tools */
    formfit_tools *tools;     /* With it */
    const char *tool;         /* What --tool names */
    size_t operands_used;
} cli_adapted;

/* The target that --for names. */
formfit_target cli_target(const cli_call *call);

/* Returns 0, or reports the failure and returns the exit status. Close it in either case. */
int cli_adapted_open(const cli_call *call, cli_adapted *adapted, bool needs_tool);
void cli_adapted_close(cli_adapted *adapted);

#endif
