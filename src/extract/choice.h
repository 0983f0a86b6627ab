/* Chooses among the candidates of one reply. */
#ifndef FF_EXTRACT_CHOICE_H
#define FF_EXTRACT_CHOICE_H

#include "extract/trial.h"

/* Tries each candidate in the reply. On FORMFIT_VALID the value is in the scratch's `best` and its
 * repairs are in the result. Otherwise the result holds the errors. */
formfit_status ff_choose(const ff_job *job);

/* Adds the error for a reply with no answer in it. */
formfit_status ff_report_no_json(formfit_context *context, bool has_echo, bool has_reasoning);

#endif
