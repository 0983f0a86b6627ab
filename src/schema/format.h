/* The values of `format`. */
#ifndef FF_SCHEMA_FORMAT_H
#define FF_SCHEMA_FORMAT_H

#include <formfit/validate.h>

#include "schema/pattern.h"

typedef struct ff_format ff_format;

/* NULL for a format that formfit does not know, which asserts nothing. */
const ff_format *ff_format_find(ff_text name, formfit_dialect dialect);

/* Each format in turn, and then NULL. */
const ff_format *ff_format_at(size_t index);

/* As ff_pattern_search(). */
ff_match ff_format_check(const ff_format *format, ff_text subject, ff_matcher *matcher,
                         int64_t *steps);

const char *ff_format_name(const ff_format *format);

/* A string of that format, for messages. */
const char *ff_format_example(const ff_format *format);

#endif
