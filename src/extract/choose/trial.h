/* Tries one candidate: reads it, fits it, and has it judged. */
#ifndef FF_EXTRACT_CHOOSE_TRIAL_H
#define FF_EXTRACT_CHOOSE_TRIAL_H

#include "extract/extract.h"
#include "extract/scratch.h"

enum {
    /* How often one reply may have the evaluator restarted */
    FF_MOST_RESTARTS = 32
};

/* One call of ff_extract(). */
typedef struct ff_job {
    formfit_context *context;
    const ff_extraction *extraction;
    ff_extract_scratch *scratch;
    ff_text reply;
    ff_kinds wanted;
    size_t budget_shares; /* The context's, when the call began */
    bool omits_lines;     /* Counting them for each of many errors would take quadratic time. */
} ff_job;

typedef struct ff_trial {
    ff_candidate candidate;
    /* FORMFIT_NO_JSON for one that turns out to be no attempt at an answer */
    formfit_status status;
    ff_text json;  /* Mended, until the next trial; absent if the candidate's fault says it all */
    unsigned fits; /* Those that it was allowed */
    bool is_echo;
    bool has_gap;     /* It is closed, but part of it has no sure value. */
    bool is_template; /* It has placeholders where a value that passes would have data. */
    bool is_guessed;  /* A bracket was mended in one of several ways. */
    bool is_fitted;
    bool is_slight;  /* It is in a sentence and has no quotes, as a citation or a range. */
    bool is_attempt; /* It looks meant as the answer: it has a declared key, or the right kind. */
} ff_trial;

/* Tries the finder's candidate. If it is valid, its value is in the scratch's `attempt` and its
 * repairs have been added to the result. Errors are added only for a limit. */
void ff_try_candidate(const ff_job *job, ff_trial *trial);

/* Fits and judges the scratch's document, which holds `trial->json`. */
formfit_status ff_try_document(const ff_job *job, ff_trial *trial, bool explain);

/* The document that holds the value of the latest trial, which was valid; or NULL. */
ff_document *ff_document_of(const ff_job *job, const ff_trial *trial);

/* Makes the JSON of a trial that failed last until another is kept. */
void ff_keep_trial(const ff_job *job, ff_trial *trial);

/* Adds the errors of a trial that was kept, and returns its status. */
formfit_status ff_explain_trial(const ff_job *job, ff_trial *trial);

/* Adds an error at a place in the reply. */
void ff_add_reply_error(const ff_job *job, size_t offset, ff_text message);

#endif
