#include "extract/native/envelope.h"

#define KEY(text, role)                                                                            \
    { text, sizeof(text) - 1, role }

static const struct {
    const char *text;
    size_t length;
    ff_envelope_key role;
} keys[] = {
    KEY("name", FF_NAME_KEY),
    KEY("arguments", FF_ARGUMENTS_KEY),
    KEY("parameters", FF_ARGUMENTS_KEY),
    KEY("args", FF_ARGUMENTS_KEY),
    KEY("input", FF_ARGUMENTS_KEY),
    KEY("params", FF_ARGUMENTS_KEY),
    KEY("tool_name", FF_NAME_KEY),
    KEY("tool", FF_NAME_KEY),
    KEY("id", FF_ID_KEY),
    KEY("tool_call_id", FF_ID_KEY),
    KEY("call_id", FF_ID_KEY),
    KEY("function", FF_FUNCTION_KEY),
    KEY("tool_calls", FF_CALLS_KEY),
    KEY("type", FF_IGNORED_KEY),
    KEY("index", FF_IGNORED_KEY),
};

ff_envelope_key ff_envelope_key_of(ff_text key) {
    for (size_t i = 0; i < FF_COUNT(keys); i++) {
        if (ff_text_equal(key, (ff_text){keys[i].text, keys[i].length})) {
            return keys[i].role;
        }
    }
    return FF_OTHER_KEY;
}

static void fill(ff_envelope *envelope, const ff_value **member, const ff_value *value,
                 unsigned kinds) {
    if (*member || !ff_is(value, kinds)) {
        envelope->has_other_keys = true;
    } else {
        *member = value;
    }
}

static void take_members(ff_envelope *envelope, const ff_value *object, bool is_outermost) {
    FF_EACH_MEMBER(key, object) {
        ff_envelope_key role = ff_envelope_key_of(ff_value_text(key));
        if (role == FF_FUNCTION_KEY && is_outermost && ff_is(key + 1, FF_OBJECTS)) {
            take_members(envelope, key + 1, false);
        } else if (role == FF_NAME_KEY || role == FF_FUNCTION_KEY) {
            fill(envelope, &envelope->name, key + 1, FF_STRINGS);
        } else if (role == FF_ARGUMENTS_KEY) {
            fill(envelope, &envelope->arguments, key + 1, FF_ALL_KINDS);
        } else if (role == FF_ID_KEY) {
            fill(envelope, &envelope->id, key + 1, FF_ALL_KINDS & ~FF_CONTAINERS);
        } else if (role == FF_CALLS_KEY) {
            fill(envelope, &envelope->calls, key + 1, FF_ARRAYS);
        } else if (role == FF_OTHER_KEY) {
            envelope->has_other_keys = true;
        }
    }
}

ff_envelope ff_open_envelope(const ff_value *value, bool key_is_name) {
    ff_envelope envelope = {0};
    if (!ff_is(value, FF_OBJECTS) || ff_is_empty(value)) {
        return envelope;
    }
    const ff_value *key = value + 1;
    if (ff_after(key + 1) == ff_after(value) && ff_is(key + 1, FF_OBJECTS) &&
        (key_is_name || ff_envelope_key_of(ff_value_text(key)) == FF_OTHER_KEY)) {
        return (ff_envelope){.name = key, .arguments = key + 1};
    }
    take_members(&envelope, value, true);
    return envelope;
}
