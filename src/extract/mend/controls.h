/* Escapes that are legal JSON, but that the model more likely meant as a backslash and a letter. */
#ifndef FF_EXTRACT_MEND_CONTROLS_H
#define FF_EXTRACT_MEND_CONTROLS_H

#include "base/text.h"

/* The offset in `json` of the first such escape, as in "\frac{a}{b}" or "C:\temp"; or SIZE_MAX. */
size_t ff_find_doubtful_escape(ff_text json);

/* Whether `word` is a LaTeX command that starts as \n, \r or \t does. */
bool ff_is_latex_command(ff_text word);

/* Whether the key ends with a word for a path, a pattern or a formula. */
bool ff_names_literal_text(ff_text key);

#define FF_DOUBTFUL_ESCAPE                                                                         \
    "a backslash in this value makes a control character, but looks like part of a path, a "       \
    "pattern or LaTeX; write a backslash as \\\\, or a control character as \\u00XX"

#endif
