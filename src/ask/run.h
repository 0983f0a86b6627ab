/* The state of a run. run.c moves it on, with the parts that are declared here. */
#ifndef FF_ASK_RUN_H
#define FF_ASK_RUN_H

#include <formfit/extract.h>

#include "ask/judging/items.h"
#include "ask/response/response.h"

typedef enum ff_stage {
    FF_STAGE_FIRST,
    FF_STAGE_RETRY,
    FF_STAGE_REPAIR
} ff_stage;

/* The ways of asking, in the order that they are tried. */
typedef enum ff_tactic {
    FF_TACTIC_NATIVE,
    FF_TACTIC_FORCED_TOOL,
    FF_TACTIC_OFFERED_TOOL, /* The model is free not to call it. */
    FF_TACTIC_LOOSE_TOOL,   /* Nor is its schema enforced. */
    FF_TACTIC_PROMPT
} ff_tactic;

/* The token cap. */
typedef struct ff_cap {
    size_t tokens;  /* 0 sends none. */
    size_t most;    /* What the model has said that it allows, or 0 */
    size_t reached; /* While a raised cap awaits its reply, the one that cut the last; else 0 */
    size_t lowerings;
} ff_cap;

/* A reply that the provider paused. */
typedef struct ff_pause {
    ff_buffer token; /* Empty if none is paused */
    ff_buffer text;  /* All that has come of it */
    size_t count;
} ff_pause;

/* The schema as one mode presents it. */
typedef struct ff_form {
    formfit_adapter *adapter; /* NULL for the original as it stands */
    ff_text text;             /* Absent until the mode is first used */
    ff_text sketch;           /* The sentence of ff_put_sketch(), or absent */
} ff_form;

/* A reply that failed, as later requests tell of it. */
typedef struct ff_exchange {
    ff_tactic tactic;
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
    size_t restarts;     /* The reply's, when the stream was opened */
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
    ff_tactic tactic;
    formfit_mode mode; /* The tactic's */
    const char *model;
    const ff_provider *provider; /* The row for that model, or NULL */
    ff_cap cap;
    ff_pause pause;
    bool spell_out; /* See formfit_adapt_options. Only a saved run can have it. */
    bool outdated;  /* The run was saved with a request that this release would shape otherwise. */
    bool stream;
    size_t retries_left;
    size_t resends_used;
    uint64_t elapsed; /* Microseconds */
    bool over;
    ff_exchange *exchanges;
    size_t exchange_count;
    size_t exchange_capacity;
    unsigned skipped_tactics; /* A bit for each, and above those for the repair model */
    /* Refusals to remember, once an answer by a later tactic bears them out. */
    uint64_t suspects[FF_TACTIC_PROMPT];

    formfit_request request;
    ff_buffer url;
    ff_buffer body;
    ff_buffer prompt;
    ff_buffer sampling;
    ff_response response;
    ff_watch watch;
    formfit_context *aside; /* For partial values and items; NULL if the listener wants neither */
    ff_items items;
    double last_moved; /* When more than a keep-alive came, by ff_now(); or 0 */
    bool partial_shown;
    bool checking;
    bool rejected; /* The listener's check turned the latest value down. */

    ff_buffer raw;
    ff_buffer events;
    formfit_usage usage;
    size_t attempts;
    const char *layer;
    /* Of the latest attempt */
    int error_status;
    ff_label error_code;
    ff_label request_id;
    bool denied;
};

FF_INLINE bool ff_is_enforcing(const formfit_run *run) {
    return run->mode != FORMFIT_MODE_PROMPT;
}

/* What an attempt leads to. */
typedef enum ff_next {
    FF_NEXT_FINISH,
    FF_NEXT_RESEND,
    FF_NEXT_REWRITE, /* The state has changed already, and the request is written anew. */
    FF_NEXT_TACTIC,
    FF_NEXT_MODE,
    FF_NEXT_PROMPT_MODE,
    FF_NEXT_RETRY,
    FF_NEXT_REPAIR
} ff_next;

/* run.c: readies the run for the answer to its request. */
void ff_open_attempt(formfit_run *run, double wait);

/* Sets the model and its provider's row, from the stage. */
void ff_choose_model(formfit_run *run);
void ff_forget_pause(formfit_run *run);

/* policy/policy.c: leaves the attempt's result in the run's context, and emits its event. */
ff_next ff_decide(formfit_run *run, const formfit_ending *ending);

/* policy/timing.c */
void ff_set_times(formfit_run *run, double wait);
bool ff_is_out_of_time(const formfit_run *run);
formfit_status ff_report_deadline(formfit_run *run);
double ff_wait_before_resend(const formfit_run *run);

/* Times are whole microseconds, so that a saved run has them exactly. */
uint64_t ff_microseconds(double seconds);

/* Call it after each piece of a response. */
bool ff_has_stalled(formfit_run *run);

/* If the wait is what rules it out, an error that says so is added. */
bool ff_may_resend(formfit_run *run);

/* policy/modes.c */

/* Moves to the first tactic from `tactic` on that is worth trying. False when memory runs out. */
bool ff_enter_tactic(formfit_run *run, ff_tactic tactic);

/* Moves to just this tactic, if the schema can be adapted for it. */
formfit_status ff_use_tactic(formfit_run *run, ff_tactic tactic);

bool ff_forces_tool(const formfit_run *run);
bool ff_wants_strict_tool(const formfit_run *run);
bool ff_streams(const formfit_run *run);

/* policy/refusals.c */
unsigned ff_recall_refusals(const formfit_run *run);
void ff_suspect_tactic(formfit_run *run, ff_blame blame);
void ff_confirm_suspects(formfit_run *run);
size_t ff_recall_cap(const formfit_run *run);
void ff_remember_cap(const formfit_run *run);

/* policy/cap.c: the last two say whether the cap has changed. */
void ff_reset_cap(formfit_run *run);
bool ff_raise_cap(formfit_run *run);
bool ff_lower_cap(formfit_run *run);

/* request/request.c: sets all of `request` but its times. False when memory runs out. */
bool ff_build_request(formfit_run *run);

/* request/feedback.c */

/* Adds the response and the context's errors to `exchanges`. False when memory runs out. */
bool ff_add_exchange(formfit_run *run);

/* What to send now, made in `arena`. False when memory runs out. */
bool ff_compose(const formfit_run *run, ff_arena *arena, ff_conversation *conversation);

/* judging/judge.c */

/* Leaves its result in the run's context. */
formfit_status ff_judge_reply(formfit_run *run);

/* Whether the reply is JSON as it stands, as enforced output is. */
bool ff_is_plain_json(formfit_run *run);

/* Whether a reply in an enforcing mode passes the original schema and not the adapted one. It is
 * not taken as it is, since it could be a faulty attempt at the adapted shape. */
bool ff_has_original_shape(formfit_run *run);

/* Has the errors point into the reply as the model wrote it. */
void ff_relocate_errors(formfit_run *run);

/* judging/watch.c */

/* False when memory runs out. */
bool ff_watch_start(formfit_run *run);

/* Takes in what the response has gained. False means that the reply should be cancelled. */
bool ff_watch_reply(formfit_run *run);
void ff_watch_reset(formfit_run *run);

/* events.c */

/* Members that events, outcomes and saved runs share. A name that is NULL or "" is left out. */
void ff_write_name(ff_buffer *out, const char *key, const char *name);
void ff_write_flag(ff_buffer *out, const char *key, bool flag);
void ff_write_usage(ff_buffer *out, const formfit_usage *usage);
void ff_write_provider_error(ff_buffer *out, const formfit_run *run);

/* Each tells of the context's result. */
void ff_emit_attempt(formfit_run *run, double seconds);
void ff_emit_skip(formfit_run *run);
void ff_emit_ending(formfit_run *run);

#endif
