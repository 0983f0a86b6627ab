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
    FORMFIT_MODE_TOOL,   /* A call of `submit_result`, forced if the model allows; then prompt */
    FORMFIT_MODE_PROMPT
} formfit_mode;

/* Each is NULL past the last, so a loop from 0 lists them all. */
FORMFIT_API const char *formfit_mode_name(formfit_mode mode);
FORMFIT_API const char *formfit_provider_name(size_t index);

/* The hosted provider whose own address has the host of `url`, or NULL. */
FORMFIT_API const char *formfit_provider_at(const char *url);

/* What can be switched off. FORMFIT_MODE_PROMPT switches off the provider's enforcement. */
enum {
    FORMFIT_WITHOUT_EXTRACT = 1 << 0, /* A reply must be valid JSON as it stands. */
    FORMFIT_WITHOUT_RETRY = 1 << 1,
    FORMFIT_WITHOUT_REPAIR = 1 << 2,
    FORMFIT_WITHOUT_RESEND = 1 << 3, /* A rate limit or a dropped connection ends the run. */
    FORMFIT_WITHOUT_STREAM = 1 << 4,
    FORMFIT_WITHOUT_ADAPT = 1 << 5 /* The model is given the schema as it is written. */
};

/* Tokens. The first two are totals, and the others are parts of them that have their own price. */
typedef struct formfit_usage {
    uint64_t input;
    uint64_t output;
    uint64_t cache_read;  /* Of `input` */
    uint64_t cache_write; /* Of `input` */
    uint64_t reasoning;   /* Of `output` */
    FORMFIT_ROOM(3);
} formfit_usage;

/* An image, a PDF or UTF-8 text. Text becomes part of the conversation, so any model can take it.
 */
typedef struct formfit_attachment {
    formfit_text bytes;
    const char *media_type; /* With NULL, the bytes tell. */
    const char *name;       /* Or NULL */
    /* In place of `bytes`: an image or a PDF that the provider fetches, or a data: URL */
    const char *url;
    FORMFIT_ROOM(2);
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
    const formfit_attachment *attachments; /* The images and PDFs */
    size_t attachment_count;
    size_t max_tokens;     /* Or 0 */
    formfit_text sampling; /* The sampling options that are set, as JSON: {"temperature":0} */
} formfit_request;

typedef enum formfit_end {
    /* The body or the reply was read to its end, or until formfit_run_feed() returned false. */
    FORMFIT_END_DONE,
    FORMFIT_END_DROPPED,   /* A fault that may pass, such as a lost connection */
    FORMFIT_END_TIMEOUT,   /* `timeout_seconds` or `stall_seconds` passed. */
    FORMFIT_END_FAILED,    /* A fault that will not pass, such as a bad certificate */
    FORMFIT_END_CANCELLED, /* The caller gives up. The run ends as FORMFIT_UNDECIDED. */
    /* The rest are for a model without a provider. */
    FORMFIT_END_LENGTH,      /* It reached its token cap. */
    FORMFIT_END_REFUSED,     /* It declined to answer. */
    FORMFIT_END_UNSUPPORTED, /* It cannot enforce this schema. */
    FORMFIT_END_STUCK        /* Under enforcement, it wrote a start that nothing can finish. */
} formfit_end;

typedef struct formfit_ending {
    formfit_end end;
    const char *detail;  /* What went wrong, or NULL */
    double seconds;      /* Since the request was taken, with the wait */
    formfit_usage usage; /* For a model without a provider */
    FORMFIT_ROOM(4);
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
    /* The value so far in the original shape, closed for display and not judged. An absent text is
     * a reset: what was shown is void, and another attempt follows. */
    void (*partial)(void *user, formfit_text json);
    /* Your own check of a value that passes the schema. Return FORMFIT_VALID, or FORMFIT_INVALID
     * after formfit_run_reject(), whose errors go back to the model. Any other status ends the run
     * with that status. It is called at most once for each attempt. */
    formfit_status (*check)(void *user, formfit_text json, formfit_run *run);
    void *user;
    /* For a schema of a list whose items are all alike: each item, fitted and valid, as soon as it
     * is whole. None is told twice, and a later reply that lacks one goes back to the model. With
     * this, `check` is given each item, just before it is told, and not the list. A saved run does
     * not hold the items that were told. */
    void (*item)(void *user, formfit_text json);
    FORMFIT_ROOM(5);
} formfit_ask_listener;

/* The modes and token caps that providers have refused in so many words, so that later runs do not
 * try them. Threads may share it, and it may outlive the context. Its size is fixed. NULL when
 * memory runs out. */
typedef struct formfit_refusals formfit_refusals;

FORMFIT_API formfit_refusals *formfit_refusals_new(formfit_context *context);
FORMFIT_API void formfit_refusals_free(formfit_refusals *refusals);

/* Zero it, then set what you need. A run copies it and all its text. */
typedef struct formfit_ask_options {
    /* What to ask. `prompt` follows `messages` as a user's turn; give either or both. */
    formfit_text prompt;
    /* JSON: [{"role":...,"content":...}], where content is a string or a list of parts. Parts of
     * the types "text" and "image_url", in OpenAI's form, suit every provider. Any other part, and
     * any message with other members, is sent as it is. */
    formfit_text messages;
    formfit_text system;
    const formfit_attachment *attachments; /* They join the last user's turn. */
    size_t attachment_count;
    formfit_text reply; /* One that you already have, to judge before any call; or absent */
    const char *task;   /* What events call this run; by default "1" */

    /* Whom to ask: a formfit_provider_name(), such as "anthropic". NULL is a model of your own,
     * which is given text and answers with text. */
    const char *provider;
    const char *model;
    const char *repair_model;
    const char *base_url;
    const char *api_key;
    const char *region;  /* For "bedrock" and "vertex" */
    const char *project; /* For "vertex" */
    /* Set it to getenv, and the provider's usual variables stand in for the four fields above.
     * A key is then demanded for the provider's own address. */
    char *(*read_variable)(const char *name);
    const formfit_header *headers; /* Each replaces one of ours that has its name. */
    size_t header_count;
    formfit_text extra_body; /* A JSON object, merged into each body. A null removes a member. */

    /* Sampling. Each is JSON text, such as "0.2", or NULL to leave it to the model. One that the
     * provider lacks is an error. */
    const char *temperature;
    const char *top_p;
    const char *top_k;
    const char *seed;
    const char *frequency_penalty;
    const char *presence_penalty;
    const char *stop;             /* A string or a list of strings */
    const char *reasoning_effort; /* Not JSON, but one of the provider's words, such as "low" */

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
    unsigned skipped_modes;     /* To repeat a run: its outcome's, with no `refusals` */
    formfit_text saved;         /* From formfit_run_save(), to go on from there; or absent */
    formfit_ask_listener listener;
    FORMFIT_ROOM(24);
} formfit_ask_options;

/* The options that are plain values, by name, for command lines and bindings to offer. */
typedef enum formfit_option_kind {
    FORMFIT_OPTION_TEXT,
    FORMFIT_OPTION_CHOICE,   /* Text, which `choice` lists */
    FORMFIT_OPTION_JSON,     /* JSON text */
    FORMFIT_OPTION_NUMBER,   /* A number, as JSON text */
    FORMFIT_OPTION_COUNT,    /* A whole number from 0 */
    FORMFIT_OPTION_POSITIVE, /* A whole number from 1 */
    FORMFIT_OPTION_SECONDS,  /* Above 0 */
    FORMFIT_OPTION_SWITCH    /* On, unless it is set to 0 */
} formfit_option_kind;

typedef struct formfit_ask_option {
    const char *name; /* Such as "max_tokens" */
    formfit_option_kind kind;
    const char *value; /* What help calls the value, such as "URL"; NULL for a switch */
    const char *help;  /* With no full stop. For a switch, what turning it off does */
    const char *(*choice)(size_t index); /* NULL past the last choice */
} formfit_ask_option;

/* NULL past the last. */
FORMFIT_API const formfit_ask_option *formfit_ask_option_at(size_t index);

/* Sets one of those. The first four kinds read `text`, which must end with a NUL and is borrowed,
 * and the others read `number`. False means that a NUL stands within a text that cannot hold one.
 * Any other wrong value is reported when a run starts. */
FORMFIT_API bool formfit_ask_option_set(formfit_ask_options *options,
                                        const formfit_ask_option *option, formfit_text text,
                                        double number);

/* What a run has to show beside its result. */
typedef struct formfit_outcome {
    formfit_text raw;    /* The latest reply as the model gave it, or "" */
    formfit_usage usage; /* Over all attempts, as far as the provider reported it */
    size_t attempts;
    const char *layer;   /* Of the latest attempt: "tool", "typed", "extract", "retry", "repair" */
    formfit_text events; /* JSON Lines */
    const char *members; /* "raw", "usage", "attempts" and the next three, for formfit_record() */
    int http_status;     /* If the latest attempt got an error from the provider; else 0 */
    const char *provider_code; /* That error's code, such as "rate_limit_exceeded"; or NULL */
    const char *request_id;    /* What the provider calls the latest attempt, or NULL */
    bool denied; /* The provider does not accept the key, so other runs would fail too. */
    unsigned skipped_modes; /* What `refusals` held when the run began */
    FORMFIT_ROOM(12);
} formfit_outcome;

/* Drives a run to its end. The result holds the value and its repairs, or the errors. `outcome` may
 * be NULL; its texts last as long as the result. */
FORMFIT_API formfit_status formfit_ask(formfit_context *context, const formfit_schema *schema,
                                       const formfit_ask_options *options,
                                       formfit_outcome *outcome);

/* Starts a run, which takes its allocator and limits from `context` and may outlive it. `schema`
 * must outlive the run. One thread uses a run at a time.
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

/* Sets the result's `value` to the state of the run between two calls, as JSON. It holds replies,
 * but no option and so no key. To go on, in this release or a later one, start a run with the same
 * schema and options, and this text as `saved`. */
FORMFIT_API formfit_status formfit_run_save(formfit_context *context, const formfit_run *run);

#ifdef __cplusplus
}
#endif

#endif
