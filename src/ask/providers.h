/* What sets each provider apart: its address, its variables and its quirks. */
#ifndef FF_ASK_PROVIDERS_H
#define FF_ASK_PROVIDERS_H

#include <formfit/adapt.h>
#include <formfit/ask.h>

#include "base/text.h"

typedef enum ff_sampling {
    FF_TEMPERATURE,
    FF_TOP_P,
    FF_TOP_K,
    FF_SEED,
    FF_FREQUENCY_PENALTY,
    FF_PRESENCE_PENALTY,
    FF_STOP_SEQUENCES,
    FF_SAMPLING_COUNT
} ff_sampling;

/* What the options are called. Most servers of Chat Completions call them the same. */
extern const char *const ff_sampling_names[FF_SAMPLING_COUNT];

/* Quirks. A provider with none behaves as the maker of its wire format does. */
enum {
    FF_NEEDS_NO_KEY = 1 << 0,
    FF_NEEDS_NO_MODEL = 1 << 1,     /* A server may have just one. */
    FF_NEEDS_SCHEMA_SHOWN = 1 << 2, /* It enforces a schema without showing it to the model. */
    FF_NEEDS_ONE_SYSTEM_MESSAGE = 1 << 3,
    FF_NEEDS_PLAIN_FEEDBACK = 1 << 4,   /* A failed call goes back as text, not as a call. */
    FF_NEEDS_PLENTY_OF_TOKENS = 1 << 5, /* It demands a token cap, or assumes a low one. */
    FF_NEEDS_ROUTING = 1 << 6, /* Unless told not to, it picks a route that drops the schema. */
    FF_LACKS_NATIVE = 1 << 7,
    FF_LACKS_NATIVE_STREAM = 1 << 8,
    FF_LACKS_STREAM = 1 << 9,
    FF_LACKS_STREAM_OPTIONS = 1 << 10,
    FF_LACKS_FORCED_TOOL = 1 << 11,
    FF_LACKS_NAMED_TOOL = 1 << 12, /* It reads `tool_choice` only as a string. */
    FF_LACKS_STRICT_TOOL = 1 << 13,
    FF_LACKS_PARALLEL_SWITCH = 1 << 14, /* `parallel_tool_calls` */
    FF_LACKS_RESULT_STATUS = 1 << 15,   /* On a tool's result */
    FF_LACKS_PDF = 1 << 16,
    FF_TAKES_PDF_AS_URL = 1 << 17,
    FF_CUTS_LONG_PROMPT = 1 << 18, /* It drops the start of one that overflows, and says nothing. */
    FF_THROTTLES_AS_QUOTA = 1 << 19 /* Its `insufficient_quota` passes within a minute. */
};

typedef enum ff_cloud {
    FF_NO_CLOUD,
    FF_AWS,         /* The host has the region. */
    FF_GOOGLE_CLOUD /* The host has the region, and the path has it and the project. */
} ff_cloud;

/* Of each list of variables, the first that is set counts. */
typedef struct ff_provider {
    const char *name;
    const char *models; /* The row is for models whose names hold one of these words; or NULL */
    const struct ff_wire *wire;
    formfit_target target;
    unsigned quirks;
    const char *cap_name;              /* The body's member that holds the token cap */
    const char *const *sampling_names; /* By ff_sampling, with NULL for those that it lacks */

    const char *base_url; /* Or NULL */
    const char *path;     /* Completes an address that has only a host; or NULL */
    ff_cloud cloud;
    const char *base_url_variable;
    const char *region_variables[2];
    const char *project_variables[2];

    const char *key_header; /* NULL for a bearer token */
    const char *key_variables[2];
    const char *token_variable;         /* For a bearer token, in place of the key */
    formfit_header own_header;          /* One that every request needs, or none */
    formfit_header header_variables[2]; /* Each value names a variable. */
} ff_provider;

/* `model` may be NULL. Returns NULL if there is no such provider. */
const ff_provider *ff_provider_for(const char *name, const char *model);

/* False for a model without a provider. */
FF_INLINE bool ff_has_quirk(const ff_provider *provider, unsigned quirk) {
    return provider && (provider->quirks & quirk);
}

/* Whether `text` holds any of `words`, which have a bar between them. */
bool ff_holds_any(ff_text text, const char *words);

#endif
