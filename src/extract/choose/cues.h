/* What the words around a candidate say of it. They can cause a refusal, or excuse a
 * candidate that fails. They never decide between two values that pass. */
#ifndef FF_EXTRACT_CHOOSE_CUES_H
#define FF_EXTRACT_CHOOSE_CUES_H

#include "extract/choose/trial.h"

/* The sentence that leads up to the candidate or to its fence. It has no words if one has just
 * ended. It has FF_DISOWNS if it introduces an example or a quotation. */
ff_sentence ff_lead_of(const ff_job *job, const ff_candidate *candidate);

/* Whether a value that passes is put forward as the answer, and not only mentioned. */
bool ff_is_offered(const ff_job *job, const ff_trial *trial);

/* Whether the statement before an object names another member of an enum than the object has. */
bool ff_is_contradicted(const ff_job *job, const ff_candidate *candidate, const ff_value *object);

/* Whether the text after the answer, even in reasoning, takes it back or names a rival to it. */
bool ff_is_taken_back(const ff_job *job, const ff_candidate *answer);

/* Whether `text` says that what follows it is the answer, or puts right what came before. */
bool ff_announces_answer(const ff_job *job, ff_text text);

#endif
