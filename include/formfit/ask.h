/* Asking a model until it gives a valid value. formfit_ask() blocks; the run below it is a state
 * machine without I/O, for event loops, batch APIs and other HTTP clients. */
#ifndef FORMFIT_ASK_H
#define FORMFIT_ASK_H

#include <formfit/validate.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct formfit_run formfit_run;

/* How the schema reaches the model. A mode that fails gives way to a later one. */
typedef enum formfit_mode {
    FORMFIT_MODE_AUTO,   /* Native, then tool, then prompt */
    FORMFIT_MODE_NATIVE, /* The provider's structured output, then prompt */
    FORMFIT_MODE_TOOL,   /* A forced call of `submit_result`, then prompt */
    FORMFIT_MODE_PROMPT
} formfit_mode;

/* What can be switched off. FORMFIT_MODE_PROMPT switches off the provider's enforcement. */
enum {
    FORMFIT_WITHOUT_EXTRACT = 1 << 0, /* A reply must be valid JSON as it stands. */
    FORMFIT_WITHOUT_RETRY = 1 << 1,
    FORMFIT_WITHOUT_REPAIR = 1 << 2,
    FORMFIT_WITHOUT_RESEND = 1 << 3, /* A rate limit or a dropped connection ends the run. */
    FORMFIT_WITHOUT_STREAM = 1 << 4
};

typedef struct formfit_usage {
    uint64_t input;
    uint64_t output; /* With thinking */
} formfit_usage;

typedef struct formfit_attachment {
    formfit_text bytes;
    const char *media_type; /* NULL tells PNG, JPEG, GIF, WebP and PDF by their first bytes. */
    const char *name;       /* Or NULL */
} formfit_attachment;

typedef struct formfit_header {
    const char *name;
    const char *value;
} formfit_header;

/* One call to make. It lasts until formfit_run_end(). */
typedef struct formfit_request {
    double wait_seconds;    /* Wait this long first. */
    double timeout_seconds; /* After the wait, for the whole call; 0 for no limit */
    double stall_seconds;   /* The longest silence to put up with */
    formfit_mode mode;      /* Never FORMFIT_MODE_AUTO */
    const char *model;      /* Or NULL */

    /* With a provider: POST this, verify TLS, and follow no redirect. The headers hold the key. */
    const char *url;
    const formfit_header *headers;
    size_t header_count;
    formfit_text body;

    /* Without a provider: */
    formfit_text prompt;   /* The whole conversation as one text */
    formfit_text messages; /* The same as JSON: [{"role":...,"content":...}] */
    formfit_text schema;   /* The adapted schema to enforce; absent in FORMFIT_MODE_PROMPT */
    const formfit_attachment *attachments;
    size_t attachment_count;
    size_t max_tokens; /* Or 0 */
} formfit_request;

typedef enum formfit_end {
    /* The body or the reply was read to its end, or until formfit_run_feed() returned false. */
    FORMFIT_END_DONE,
    FORMFIT_END_DROPPED,   /* A fault that may pass, such as a lost connection */
    FORMFIT_END_TIMEOUT,   /* `timeout_seconds` or `stall_seconds` passed. */
    FORMFIT_END_FAILED,    /* A fault that will not pass, such as a bad certificate */
    FORMFIT_END_CANCELLED, /* The caller gives up. The run ends as FORMFIT_UNDECIDED. */
    /* The rest are for a model without a provider. */
    FORMFIT_END_LENGTH,     /* It reached its token cap. */
    FORMFIT_END_REFUSED,    /* It declined to answer. */
    FORMFIT_END_UNSUPPORTED /* It cannot enforce this schema. */
} formfit_end;

typedef struct formfit_ending {
    formfit_end end;
    const char *detail; /* What went wrong, or NULL */
    double seconds; /* Since the request was taken, with the wait. It is the run's only clock. */
    formfit_usage usage; /* For a model without a provider */
} formfit_ending;

/* The simplest model: prompt in, text out. `*reply` is copied before the next call. On failure,
 * return false with `*reply` left alone or set to the reason. */
typedef bool formfit_complete(void *user, formfit_text prompt, formfit_text *reply);

/* Makes the call, passes what comes back to formfit_run_feed(), and says how it ended. `detail`
 * must last until the next call, and `seconds` is filled in for you. */
typedef formfit_ending formfit_infer(void *user, const formfit_request *request, formfit_run *run);

/* Any function may be NULL. Their texts last until they return. */
typedef struct formfit_ask_listener {
    void (*event)(void *user, formfit_text json);
    /* The value so far, closed for display and not judged. An absent text is a reset: what was
     * shown is void, and another attempt follows. */
    void (*partial)(void *user, formfit_text json);
    /* Your own check of a value that passes the schema. Return FORMFIT_VALID, or FORMFIT_INVALID
     * after formfit_run_reject(), whose errors go back to the model. Any other status ends the run
     * with that status. It is called at most once for each attempt. */
    formfit_status (*check)(void *user, formfit_text json, formfit_run *run);
    void *user;
} formfit_ask_listener;

/* The modes that models have refused, so that later runs do not try them. Threads may share it, and
 * it may outlive the context. Its size is fixed. NULL when memory runs out. */
typedef struct formfit_refusals formfit_refusals;

FORMFIT_API formfit_refusals *formfit_refusals_new(formfit_context *context);
FORMFIT_API void formfit_refusals_free(formfit_refusals *refusals);

/* Zero it, then set what you need. A run copies it and all its text. */
typedef struct formfit_ask_options {
    /* What to ask. `prompt` follows `messages` as a user's turn; give either or both. */
    formfit_text prompt;
    /* JSON: [{"role":...,"content":...}], where content is a string or a list of parts. Any part
     * but {"type":"text","text":...}, and any message with other members, is sent as it is. */
    formfit_text messages;
    formfit_text system;
    const formfit_attachment *attachments; /* They join the last user's turn. */
    size_t attachment_count;
    formfit_text reply; /* One that you already have, to judge before any call; or absent */
    const char *task;   /* What events call this run: "1" */

    /* Whom to ask: "openai", "openai-responses", "anthropic", "google", "alibaba" or "compatible".
     * NULL is a model of your own, which is given text and answers with text. */
    const char *provider;
    const char *model;
    const char *repair_model;
    const char *base_url;
    const char *api_key;
    /* Set it to getenv, and the provider's usual variables stand in for `base_url` and `api_key`.
     * A key is then demanded for the provider's own address. */
    char *(*read_variable)(const char *name);
    const formfit_header *headers; /* Each replaces one of ours that has its name. */
    size_t header_count;
    formfit_text extra_body; /* A JSON object, merged into each body. A null removes a member. */

    /* How formfit_ask() makes a call. With neither function, it only judges `reply`. */
    formfit_complete *complete;
    formfit_infer *infer; /* Such as formfit_http_infer() */
    void *user;

    /* Without a provider, FORMFIT_MODE_AUTO is native if `infer` is set, and otherwise prompt. */
    formfit_mode mode;
    const char *target;     /* A target's name, in place of the provider's own or "portable" */
    unsigned without;       /* Such as FORMFIT_WITHOUT_REPAIR | FORMFIT_WITHOUT_STREAM */
    size_t retries;         /* 2 */
    size_t resends;         /* Of one request, after a fault of the provider or the network: 4 */
    size_t max_tokens;      /* If set, it is never raised. */
    double timeout_seconds; /* For the whole run: the `seconds` of the context's limits */
    double stall_seconds;   /* 300 */
    formfit_refusals *refusals; /* Or NULL. It must outlive the run. */
    unsigned skipped_modes;     /* To replay a run: its outcome's, with no `refusals` */
    formfit_ask_listener listener;
} formfit_ask_options;

/* What a run has to show beside its result. */
typedef struct formfit_outcome {
    formfit_text raw;    /* The latest reply as the model gave it, or "" */
    formfit_usage usage; /* Over all attempts, as far as the provider reported it */
    size_t attempts;
    const char *layer;   /* Of the latest attempt: "tool", "typed", "extract", "retry", "repair" */
    formfit_text events; /* JSON Lines */
    const char *members; /* "raw", "usage" and "attempts", for formfit_record() */
    unsigned skipped_modes; /* What `refusals` held when the run began */
} formfit_outcome;

/* Drives a run to its end. The result holds the value and its repairs, or the errors. `outcome` may
 * be NULL; its texts last as long as the result. */
FORMFIT_API formfit_status formfit_ask(formfit_context *context, const formfit_schema *schema,
                                       const formfit_ask_options *options,
                                       formfit_outcome *outcome);

/* Starts a run, which takes its allocator and limits from `context` and may outlive it. `schema`
 * must outlive the run. One thread uses a run at a time. It is deterministic: the same options and
 * the same calls bring another run to the same state.
 *
 * On FORMFIT_VALID the caller owns `*run`. Otherwise `*run` is NULL and the result says why. */
FORMFIT_API formfit_status formfit_run_new(formfit_context *context, formfit_run **run,
                                           const formfit_schema *schema,
                                           const formfit_ask_options *options);
FORMFIT_API void formfit_run_free(formfit_run *run);

/* The call to make now, or NULL once the run is over. Answer it with the four functions below, in
 * their order. The first two are for HTTP only, and without them the status is 200. */
FORMFIT_API const formfit_request *formfit_run_request(const formfit_run *run);

FORMFIT_API void formfit_run_status(formfit_run *run, int http_status);
FORMFIT_API void formfit_run_header(formfit_run *run, formfit_text name, formfit_text value);

/* Takes the next bytes of the body (an event stream or whole JSON) or, without a provider, of the
 * reply. False means that no more are wanted: hang up, and end with FORMFIT_END_DONE. */
FORMFIT_API bool formfit_run_feed(formfit_run *run, const char *bytes, size_t length);

/* Judges the attempt, and prepares the next request if there is one. */
FORMFIT_API void formfit_run_end(formfit_run *run, const formfit_ending *ending);

/* Adds an error, from within the listener's `check`. `instance_location` is a JSON Pointer. */
FORMFIT_API void formfit_run_reject(formfit_run *run, formfit_text instance_location,
                                    formfit_text message);

/* Copies the result of a run that is over into `context`, as formfit_ask() leaves it. For one under
 * way the status is FORMFIT_UNDECIDED, and `outcome` tells of the attempts so far. */
FORMFIT_API formfit_status formfit_run_result(formfit_context *context, const formfit_run *run,
                                              formfit_outcome *outcome);

#ifdef __cplusplus
}
#endif

#endif
