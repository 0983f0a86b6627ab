/* Values without quotes: numbers and literals in any spelling, and bare words. */
#ifndef FF_EXTRACT_MEND_WORDS_H
#define FF_EXTRACT_MEND_WORDS_H

#include "base/buffer.h"
#include "extract/mend/source.h"

typedef enum ff_word_kind {
    FF_WORD_JSON,
    FF_WORD_LITERAL, /* True, None, NULL */
    FF_WORD_NUMBER,  /* +1, .5, 5., 1_000 */
    FF_WORD_TEXT,
    FF_WORD_ELLIPSIS,    /* Also words that start or end with one */
    FF_WORD_PLACEHOLDER, /* NaN, undefined, the name of a type */
    FF_WORD_BROKEN       /* Nothing that could be a value */
} ff_word_kind;

typedef struct ff_bare_word {
    ff_word_kind kind;
    size_t end;
} ff_bare_word;

ff_bare_word ff_word_at(ff_source *source, size_t start, bool in_object);

/* Writes the JSON for a word that is not broken. A placeholder becomes a string. */
void ff_write_word(ff_buffer *out, ff_text word, ff_word_kind kind);

/* Writes `text` as a JSON number if that takes no more than leaving out a plus sign or underscores,
 * or mending a point with no digit on one side. */
bool ff_write_respelt_number(ff_buffer *out, ff_text text);

/* Whether more characters could make a JSON number or literal of it. */
bool ff_could_start_json(ff_text word);

/* Whether text without quotes is spelt as a variable or an expression is: user_name, userName,
 * datetime.now, $HOME, a + b, 10 20. A path, a URL and an address are not. */
bool ff_looks_like_code(ff_text word);

/* Whether a comment or a bare word says that something was left out in its place, or is not right.
 */
bool ff_marks_omission(ff_text comment, bool could_replace_entries);

#endif
