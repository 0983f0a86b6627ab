/* The keys of an envelope: a JSON object that holds a tool's name and its arguments. */
#ifndef FF_EXTRACT_NATIVE_ENVELOPE_H
#define FF_EXTRACT_NATIVE_ENVELOPE_H

#include "json/value.h"

typedef enum ff_envelope_key {
    FF_OTHER_KEY,
    FF_NAME_KEY,
    FF_ARGUMENTS_KEY,
    FF_ID_KEY,
    FF_FUNCTION_KEY, /* It holds the name, or an envelope within this one. */
    FF_CALLS_KEY,    /* It holds a list of envelopes. */
    FF_IGNORED_KEY
} ff_envelope_key;

ff_envelope_key ff_envelope_key_of(ff_text key);

/* Each member is NULL if the envelope has none. */
typedef struct ff_envelope {
    const ff_value *name;
    const ff_value *arguments;
    const ff_value *id;
    const ff_value *calls;
    bool has_other_keys; /* Or two keys for one thing, or a member of the wrong kind */
} ff_envelope;

/* With `key_is_name`, an object's only key is the name, even if it is "name". */
ff_envelope ff_open_envelope(const ff_value *value, bool key_is_name);

#endif
