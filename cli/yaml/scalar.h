/* The types of YAML 1.2's core schema. */
#ifndef CLI_YAML_SCALAR_H
#define CLI_YAML_SCALAR_H

#include "base/buffer.h"

/* Writes a scalar as JSON. `tag` may be NULL, and `plain` means that it has no quotes. Returns
 * NULL, or why JSON cannot hold it. */
const char *cli_put_yaml_scalar(ff_buffer *out, ff_text text, const char *tag, bool plain);

#define CLI_YAML_UNKNOWN_TAG "this tag has no meaning in JSON: remove it"

#endif
