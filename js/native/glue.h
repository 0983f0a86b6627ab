/* What TypeScript calls. It knows no struct of the library's: options come as JSON, and each
 * function that gives text leaves it where output_data() and output_length() say. */
#ifndef FFJS_GLUE_H
#define FFJS_GLUE_H

#include <formfit/formfit.h>

#include "base/buffer.h"

/* Only TypeScript calls these, and js/src/wasm/exports.ts declares them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#ifdef __wasm__
#define FFJS_EXPORT(name) __attribute__((export_name(#name), used)) name
#else
#define FFJS_EXPORT(name) name
#endif

/* A context, and the options that schemas are compiled with in it. */
typedef struct ffjs_setup {
    formfit_context *context;
    formfit_schema_options options;
} ffjs_setup;

/* Each stops the module when memory runs out, which TypeScript reports, and then starts anew. */
void *ffjs_needed(void *block);
void ffjs_output(ff_text text);

/* Where to build an output, and what streams tell between two calls of take_events(). */
extern ff_buffer ffjs_scratch;
extern ff_buffer ffjs_events;

/* False, with the error in the context, if `name` is unknown. An empty form is the default. */
bool ffjs_read_target(formfit_context *context, const char *name, formfit_target *target);
bool ffjs_read_form(formfit_context *context, const char *name, formfit_tool_form *form);

#endif
