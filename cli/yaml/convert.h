/* YAML 1.2 to JSON text, one document at a time. */
#ifndef CLI_YAML_CONVERT_H
#define CLI_YAML_CONVERT_H

#include "input.h"

/* Makes `file->input` the next document of the file's bytes. Documents with nothing in them are
 * passed over. A failure is left in the context, and ends the file. */
formfit_status cli_yaml_next(formfit_context *context, cli_file *file, cli_content content);
bool cli_yaml_has_more(const cli_file *file);
void cli_yaml_free(struct cli_yaml *yaml);

#endif
