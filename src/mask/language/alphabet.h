/* The classes of characters that a pattern tells apart. */
#ifndef FF_MASK_LANGUAGE_ALPHABET_H
#define FF_MASK_LANGUAGE_ALPHABET_H

#include "mask/language/blueprint.h"
#include "schema/pattern/nfa.h"

/* Sets the blueprint's alphabet, and `samples` to one character of each class. */
void ff_find_alphabet(ff_blueprint *blueprint, const ff_nfa *nfa,
                      ff_symbol samples[FF_MOST_CLASSES]);

/* Whether the pattern has `\b` or `\B`. */
bool ff_has_boundary(const ff_nfa *nfa);

#endif
