/* Apart, so that the reader's tests link without the compiler. */
#include "support/support.h"

formfit_schema *compile(formfit_context *context, const char *json,
                        const formfit_schema_options *options) {
    formfit_schema *schema;
    if (formfit_schema_compile(context, &schema, json, strlen(json), options) != FORMFIT_VALID) {
        fail_msg("%.200s does not compile: %s", json, formfit_feedback(context).data);
    }
    return schema;
}
