/* Schema text to a plan. */
#ifndef FF_SCHEMA_COMPILE_H
#define FF_SCHEMA_COMPILE_H

#include "base/context.h"
#include "schema/plan.h"

typedef enum ff_compile_mode {
    /* Only what the root can reach, passing over faults that change no verdict. */
    FF_COMPILE_REACHED,
    /* Unused definitions too. Their faults, and others that change no verdict, become notes. */
    FF_COMPILE_THOROUGH,
    /* Gives a plan despite faults, and reports none: a keyword at fault or a reference that cannot
     * be resolved is left out, and steps may form cycles. Such a plan is for reading, never for
     * verdicts. It fails only on text that is not JSON, or past a limit. */
    FF_COMPILE_SALVAGE
} ff_compile_mode;

/* As formfit_schema_compile(), within a call that has begun. `options` may be NULL. */
formfit_status ff_compile(formfit_context *context, formfit_schema **schema, ff_text text,
                          const formfit_schema_options *options, ff_compile_mode mode);

/* Every node of the context's latest compile, by index, until its next one. */
const ff_node *const *ff_compiled_nodes(const formfit_context *context);

#endif
