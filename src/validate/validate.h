/* A whole validation, for the layers that build on it. */
#ifndef FF_VALIDATE_VALIDATE_H
#define FF_VALIDATE_VALIDATE_H

#include "validate/report.h"

/* Judges `value`, which `document` holds, against the schema's root within a call that has begun,
 * and adds the errors of any failure. */
formfit_status ff_validate_value(formfit_context *context, const formfit_schema *schema,
                                 const ff_document *document, const ff_value *value,
                                 ff_purpose purpose);

#endif
