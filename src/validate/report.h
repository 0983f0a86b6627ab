/* Explains a failed verdict. */
#ifndef FF_VALIDATE_REPORT_H
#define FF_VALIDATE_REPORT_H

#include "json/reader.h"
#include "validate/evaluate.h"

/* Adds at least one error for `value`, which fails `node`. Locations start at those two, and offsets
 * count in `document`, which holds the value and may be NULL. It restarts the evaluator. */
void ff_report_errors(formfit_context *context, const formfit_schema *schema, const ff_node *node,
                      const ff_document *document, const ff_value *value, ff_purpose purpose);

#endif
