/* The state of a run. run.c moves it on, with the parts that are declared here. */
#ifndef FF_ASK_RUN_H
#define FF_ASK_RUN_H

#include <formfit/extract.h>

#include "ask/response.h"

typedef enum ff_stage {
    FF_STAGE_FIRST,
    FF_STAGE_RETRY,
    FF_STAGE_REPAIR
} ff_stage;

/* The schema as one mode presents it. */
typedef struct ff_form {
    formfit_adapter *adapter; /* NULL for the original as it stands */
    ff_text text;             /* Absent until the mode is first used */
    ff_text sketch;           /* The sentence of ff_put_sketch(), or absent */
} ff_form;

/* A reply that failed, as later requests tell of it. */
typedef struct ff_exchange {
    formfit_mode mode;
    ff_text reply;
    ff_text errors;
    bool cancelled;
    ff_text verbatim; /* Both turns in the provider's form, or absent */
} ff_exchange;

/* Follows a reply as it streams in. */
typedef struct ff_watch {
    formfit_stream *stream;
    size_t fed;
    size_t shown;        /* How much had been fed at the latest partial value */
    uint64_t shown_hash; /* Of that value */
    bool of_call;
    bool too_late;  /* The reply is doomed, but as good as over. */
    bool cancelled; /* The context holds the errors that doom it. */
} ff_watch;

struct formfit_run {
    formfit_context *context; /* Its own, which holds the latest attempt's result */
    ff_arena arena;
    const formfit_schema *schema;
    ff_settings settings;
    ff_form forms[FORMFIT_MODE_PROMPT + 1];

    ff_stage stage;
    formfit_mode mode;
    const char *model;
    size_t max_tokens;
    bool cap_raised;
    bool stream;
    size_t retries_left;
    size_t resends_used;
    double elapsed;
    bool over;
    ff_exchange *exchanges;
    size_t exchange_count;
    size_t exchange_capacity;
    unsigned skipped_modes;
    /* Refusals to remember, once an answer in a later mode shows that the mode was to blame. */
    uint64_t suspects[FORMFIT_MODE_PROMPT];

    formfit_request request;
    ff_buffer url;
    ff_buffer body;
    ff_buffer prompt;
    ff_response response;
    ff_watch watch;
    bool partial_shown;
    bool checking;
    bool rejected; /* The listener's check turned the latest value down. */

    ff_buffer raw;
    ff_buffer events;
    formfit_usage usage;
    size_t attempts;
    const char *layer;
};

FF_INLINE bool ff_is_enforcing(const formfit_run *run) {
    return run->mode != FORMFIT_MODE_PROMPT;
}

/* What an attempt leads to. */
typedef enum ff_next {
    FF_NEXT_FINISH,
    FF_NEXT_RESEND,
    FF_NEXT_STOP_STREAMING,
    FF_NEXT_MODE,
    FF_NEXT_PROMPT_MODE,
    FF_NEXT_RAISE_CAP,
    FF_NEXT_RETRY,
    FF_NEXT_REPAIR
} ff_next;

/* policy.c: leaves the attempt's result in the run's context, and emits its event. */
ff_next ff_decide(formfit_run *run, const formfit_ending *ending);

/* timing.c */
void ff_set_times(formfit_run *run, double wait);
bool ff_is_out_of_time(const formfit_run *run);
formfit_status ff_report_deadline(formfit_run *run);
double ff_wait_before_resend(const formfit_run *run);

/* If the wait is what rules it out, an error that says so is added. */
bool ff_may_resend(formfit_run *run);

/* modes.c */

/* Moves to the first mode from `mode` on that is worth trying. False when memory runs out. */
bool ff_enter_mode(formfit_run *run, formfit_mode mode);
unsigned ff_recall_refusals(const formfit_run *run);
void ff_suspect_mode(formfit_run *run, bool whatever_the_schema);
void ff_confirm_suspects(formfit_run *run);
void ff_trust_mode(formfit_run *run);
const char *ff_mode_name(formfit_mode mode);

/* request.c: sets all of `request` but its times. False when memory runs out. */
bool ff_build_request(formfit_run *run);

/* feedback.c */

/* Adds the response and the context's errors to `exchanges`. False when memory runs out. */
bool ff_add_exchange(formfit_run *run);

/* What to send now, made in `arena`. False when memory runs out. */
bool ff_compose(const formfit_run *run, ff_arena *arena, ff_conversation *conversation);

/* judge.c */

/* Leaves its result in the run's context. */
formfit_status ff_judge_reply(formfit_run *run);

/* Whether a reply in an enforcing mode passes the original schema and not the adapted one. It is
 * not taken as it is, since it could be a faulty attempt at the adapted shape. */
bool ff_has_original_shape(formfit_run *run);

/* Has the errors point into the reply as the model wrote it. */
void ff_relocate_errors(formfit_run *run);

/* watch.c */

/* Takes in what the response has gained. False means that the reply should be cancelled. */
bool ff_watch_reply(formfit_run *run);
void ff_watch_reset(formfit_run *run);

/* events.c: each tells of the context's result. */
void ff_emit_attempt(formfit_run *run, double seconds);
void ff_emit_skip(formfit_run *run, formfit_mode mode);
void ff_emit_ending(formfit_run *run);

#endif
