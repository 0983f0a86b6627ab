/* Adaptation, for the layers that build on it. Each function works within a call that has begun. */
#ifndef FF_ADAPT_ADAPT_H
#define FF_ADAPT_ADAPT_H

#include <formfit/tools.h>

#include "extract/extract.h"

/* The adapted schema, compiled on first use, to stream a reply against. It belongs to the adapter.
 * NULL, with the context out of memory, if it cannot be made. */
const formfit_schema *ff_reply_schema(formfit_context *context, const formfit_adapter *adapter);

/* As formfit_restore(): it sets the result's value. */
formfit_status ff_restore(formfit_context *context, const formfit_adapter *adapter, ff_text reply,
                          unsigned flags);

/* For a reply that is parsed already: fits `value`, which `document` holds, by `fits` (which may be
 * 0), and appends the restored and validated JSON to `out`. A null that stands for an absent
 * property is removed whatever `fits` says. Of `flags`, only the one for locations counts. */
formfit_status ff_restore_value(formfit_context *context, const formfit_adapter *adapter,
                                const ff_document *document, const ff_value *value, unsigned fits,
                                unsigned flags, ff_buffer *out);

/* Adds the error for a call to a tool that is not listed, and returns FORMFIT_INVALID. */
formfit_status ff_refuse_tool_name(formfit_context *context, const formfit_tools *tools,
                                   ff_text name);

/* For a tool whose schema, `source`, is unusable: one that requires the names that `source` does,
 * except those with a default. With `declares` it also has each declaration that can stand alone,
 * for a tool that a model is to see. The caller owns `*schema`. */
formfit_status ff_compile_stand_in(formfit_context *context, formfit_schema **schema,
                                   ff_text source, const formfit_schema_options *options,
                                   bool declares);

/* Takes what formfit_stream_partial() gives for a reply in the adapted shape, and sets the result's
 * value to what it means so far in the original one. It is for display: nothing is judged. Any
 * other status than FORMFIT_VALID means that there is nothing to show. */
formfit_status ff_restore_partial(formfit_context *context, const formfit_adapter *adapter,
                                  ff_text json);

#endif
