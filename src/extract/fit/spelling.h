/* Other ways to write the same name or number. */
#ifndef FF_EXTRACT_FIT_SPELLING_H
#define FF_EXTRACT_FIT_SPELLING_H

#include "base/buffer.h"

enum {
    FF_LONGEST_PLAIN_NAME = 256
};

/* Writes `text` with Latin, Greek and Cyrillic letters in lower case, and without the white space
 * around it or a backslash before `_`. A space or a hyphen between letters becomes `_`. */
void ff_write_folded(ff_buffer *out, ff_text text);

/* The name in lower case, without what divides its words. Empty if it is too long. */
ff_text ff_plain_name(ff_text name, char room[FF_LONGEST_PLAIN_NAME]);

/* Writes the JSON number that `text` spells, if it can mean only one. */
bool ff_write_spelt_number(ff_buffer *out, ff_text text);

/* Whether `text` may be several items, or none, and so is not plainly one item of a list. */
bool ff_could_be_list(ff_text text);

#endif
