/* The escapes of a JSON string. */
#ifndef FF_JSON_ESCAPE_H
#define FF_JSON_ESCAPE_H

#include "base/text.h"

/* What each byte means after a backslash, or 0. */
FF_HIDDEN extern const char ff_short_escapes[256];

/* Decodes the escape that `text` starts with, joining a pair of surrogates. Returns its length, or
 * 0 if it is not a legal one. */
size_t ff_read_escape(ff_text text, uint32_t *code_point);

#endif
