/* Compact JSON text. Numbers keep their digits. */
#ifndef FF_JSON_WRITER_H
#define FF_JSON_WRITER_H

#include "base/buffer.h"
#include "json/value.h"

/* In quotes. A lone surrogate is escaped, and any other byte that is not UTF-8 becomes U+FFFD. */
void ff_write_string(ff_buffer *out, ff_text text);
void ff_write_value(ff_buffer *out, const ff_value *value);

/* A comma, unless `out` is empty or ends where none belongs: after `[`, `{`, `:` or `,`. */
void ff_write_comma(ff_buffer *out);

/* A comma where one belongs, the name in quotes, and a colon. */
void ff_write_key(ff_buffer *out, ff_text name);

/* For messages: at most `characters` characters of the value's JSON, and "..." if it goes on. The
 * work does not grow with the value. */
void ff_write_excerpt(ff_buffer *out, const ff_value *value, size_t characters);

/* With two spaces for each level, and no newline at the end. */
void ff_write_indented(ff_buffer *out, const ff_value *value);

/* Copies well-formed JSON text without its white space. */
void ff_write_compacted(ff_buffer *out, ff_text json);

#endif
