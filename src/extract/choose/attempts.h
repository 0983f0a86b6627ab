/* Tells an attempt at the answer from brackets and words that only belong to the prose. */
#ifndef FF_EXTRACT_CHOOSE_ATTEMPTS_H
#define FF_EXTRACT_CHOOSE_ATTEMPTS_H

#include "extract/choose/trial.h"

/* Whether it stands in a sentence, or starts one as a footnote does. */
bool ff_is_amid_text(const ff_job *job, const ff_candidate *candidate);

/* Whether brackets amid text are a bare [] or {}, or a citation as in "As [2], ..." or "[2] Smith".
 */
bool ff_is_aside(const ff_job *job, const ff_candidate *candidate, const ff_value *value);

/* Whether it has a key that the schema declares or, where none is declared, the right kind. */
bool ff_is_recognized(const ff_job *job, const ff_value *value);

/* Text without quotes is an answer only where the schema would have refused other text. */
bool ff_admits_bare_text(const ff_job *job, const ff_value *value);

#endif
