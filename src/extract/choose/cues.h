/* What the words around a candidate say of it. They can cause a refusal, or excuse a
 * candidate that fails. They never decide between two values that pass. */
#ifndef FF_EXTRACT_CHOOSE_CUES_H
#define FF_EXTRACT_CHOOSE_CUES_H

#include "extract/find/find.h"

/* Whether the words before it introduce it as an example or a quotation. */
bool ff_is_shown_as_example(ff_text reply, const ff_candidate *candidate);

/* Whether "is" or the like comes just before it. */
bool ff_is_asserted(ff_text reply, const ff_candidate *candidate);

/* Whether it is put forward as the answer. One that `is_slight` could be a citation. */
bool ff_is_offered(ff_text reply, const ff_candidate *candidate, bool is_slight);

/* Whether `text` takes back the `value` before it. */
bool ff_has_retraction(ff_text text, ff_text value);

/* Whether `text` says that what follows it is the answer, or puts right what came before. */
bool ff_announces_answer(ff_text text);

/* Whether `text` names a value of the `wanted` kinds other than `answer`, which is a scalar as the
 * reply spelt it. `choices` is NULL unless strings are limited to the words in it. */
bool ff_names_rival(ff_text text, ff_text answer, ff_kinds wanted, ff_listed_words *choices);

/* Whether the statement before an object names one of the `choices`, but not the one in it. */
bool ff_is_contradicted(ff_text reply, const ff_candidate *candidate, const ff_value *object,
                        ff_listed_words *choices);

#endif
