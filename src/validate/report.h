/* Explains a failed verdict. */
#ifndef FF_VALIDATE_REPORT_H
#define FF_VALIDATE_REPORT_H

#include "validate/evaluate.h"
#include "json/reader.h"

/* Stands on a tape for an item that is known to pass, and so need not be there. Its array must
 * fail, and no keyword but one `items` may look at the item. */
#define FF_LEFT_OUT ((ff_value){"...", 3, FF_SINGLE(FF_NULL)})

FF_INLINE bool ff_is_left_out(const ff_value *value) {
    return ff_kind_of(value) == FF_NULL && value->length == FF_LEFT_OUT.length;
}

/* Adds at least one error for `value`, which fails `node`. Locations start at those two, and
 * offsets count in `document`, which holds the value and may be NULL. It restarts the evaluator. */
void ff_report_errors(formfit_context *context, const formfit_schema *schema, const ff_node *node,
                      const ff_document *document, const ff_value *value, ff_purpose purpose);

struct ff_kept_frame;

/* Told of each error as it is added, with the place of the subschema that found it. */
typedef struct ff_listener {
    void (*hear)(void *user, const formfit_error *error, struct ff_kept_frame *place);
    void *user;
} ff_listener;

/* As ff_report_errors(), for the root of a schema and of a document. */
void ff_report_errors_to(formfit_context *context, const formfit_schema *schema,
                         const ff_document *document, const ff_listener *listener);

#endif
