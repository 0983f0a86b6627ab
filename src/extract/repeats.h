/* Keys that an object has more than once. */
#ifndef FF_EXTRACT_REPEATS_H
#define FF_EXTRACT_REPEATS_H

#include "json/reader.h"

/* As ff_read(), but a key that is repeated with an equal value is kept once, and `*merged`, if
 * given, is set. FF_SYNTAX_REPEATED_KEY then means that two values differ, and `scratch` holds the
 * pointer to them. */
ff_syntax ff_read_merging(ff_document *document, ff_text text, const formfit_limits *limits,
                          ff_buffer *scratch, bool *merged);

#endif
