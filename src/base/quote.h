/* The pieces of compact JSON text, and of JSON Pointers. */
#ifndef FF_BASE_QUOTE_H
#define FF_BASE_QUOTE_H

#include "base/buffer.h"

/* In quotes. A lone surrogate is escaped, and any other byte that is not UTF-8 becomes U+FFFD. */
void ff_write_string(ff_buffer *out, ff_text text);

/* The same without the quotes. */
void ff_write_characters(ff_buffer *out, ff_text text);

/* A comma, unless `out` is empty or ends where none belongs: after `[`, `{`, `:` or `,`. */
void ff_write_comma(ff_buffer *out);

/* A comma where one belongs, the name in quotes, and a colon. */
void ff_write_key(ff_buffer *out, ff_text name);

/* A whole member. One with an absent text is left out. */
void ff_write_text_member(ff_buffer *out, const char *name, ff_text text);
void ff_write_count_member(ff_buffer *out, const char *name, uint64_t count);

/* Copies well-formed JSON text without its white space. */
void ff_write_compacted(ff_buffer *out, ff_text json);

/* Each appends a slash and one token of a JSON Pointer. */
void ff_put_pointer_name(ff_buffer *out, ff_text name);
void ff_put_pointer_index(ff_buffer *out, size_t index);

#endif
