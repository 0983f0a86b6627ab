/* The places of a result's findings: pointers, their order in the text, lines and columns. */
#ifndef FF_JSON_PLACES_H
#define FF_JSON_PLACES_H

#include "base/context.h"
#include "json/value.h"

/* Adds an error at `value`, a value or a key within `root`. It has no offset. */
void ff_add_error_at(formfit_context *context, const ff_value *root, const ff_value *value,
                     const char *format, va_list arguments) FF_PRINTF(4, 0);

/* Sorts by offset, from the error `first` on. Those at one place keep their order. */
void ff_sort_errors(formfit_context *context, size_t first);
void ff_sort_notes(formfit_context *context);

/* For errors that are sorted and whose offsets are into `text`. It reads the text once, and
 * sooner if that is known to be ASCII. */
void ff_set_lines(formfit_context *context, ff_text text, bool is_ascii);

#endif
