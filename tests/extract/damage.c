#include "damage.h"

#include "json/number.h"
#include "json/writer.h"

enum {
    SINGLE_QUOTES,
    CURLY_QUOTES,
    BARE_KEYS,
    PYTHON_LITERALS,
    TRAILING_COMMAS,
    MISSING_COMMAS,
    COMMENTS,
    RAW_CHARACTERS,
    INNER_QUOTES,
    STRAY_BRACKET,
    FAULT_COUNT
};

typedef struct scribe {
    ff_buffer *out;
    uint64_t *seed;
    unsigned faults;
} scribe;

static bool slips(scribe *own, int fault) {
    return own->faults >> fault & 1 && random_below(own->seed, 3) > 0;
}

static bool is_identifier(ff_text text) {
    for (size_t i = 0; i < text.length; i++) {
        if (!ff_is_letter(text.data[i]) && text.data[i] != '_') {
            return false;
        }
    }
    return text.length > 0;
}

static void write_string(scribe *own, ff_text text, bool is_key) {
    if (is_key && is_identifier(text) && slips(own, BARE_KEYS)) {
        ff_put_text(own->out, text);
        return;
    }
    bool is_single = slips(own, SINGLE_QUOTES);
    bool is_curly = !is_single && slips(own, CURLY_QUOTES);
    bool is_raw = !is_key && slips(own, RAW_CHARACTERS);
    bool leaves_quotes = !is_key && slips(own, INNER_QUOTES);
    ff_put(own->out, is_single ? "'" : is_curly ? "\xE2\x80\x9C" : "\"");
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c == '\\' || (c == (is_single ? '\'' : '"') && !leaves_quotes)) {
            ff_put_format(own->out, "\\%c", c);
        } else if (c < ' ' && !is_raw) {
            ff_put_format(own->out, "\\u%04x", c);
        } else {
            ff_put_char(own->out, (char)c);
        }
    }
    ff_put(own->out, is_single ? "'" : is_curly ? "\xE2\x80\x9D" : "\"");
}

static void write_separator(scribe *own, bool is_last) {
    static const char *const comments[] = {" // it's \"so\" [1]\n", " /* a, b: } */ ", " # why\n"};
    bool has_comma = is_last ? slips(own, TRAILING_COMMAS) : !slips(own, MISSING_COMMAS);
    ff_put(own->out, has_comma ? "," : "");
    if (slips(own, COMMENTS)) {
        ff_put(own->out, comments[random_below(own->seed, FF_COUNT(comments))]);
    }
    ff_put(own->out, has_comma || is_last ? " " : "\n");
}

static void write_messy(scribe *own, const ff_value *value) {
    static const char *const python[] = {"None", "False", "True"};
    if (ff_is(value, FF_OBJECTS)) {
        ff_put_char(own->out, '{');
        FF_EACH_MEMBER(key, value) {
            write_string(own, ff_value_text(key), true);
            ff_put(own->out, ": ");
            write_messy(own, key + 1);
            write_separator(own, ff_after(key + 1) == ff_after(value));
        }
        ff_put_char(own->out, '}');
    } else if (ff_is(value, FF_ARRAYS)) {
        ff_put_char(own->out, '[');
        FF_EACH_ITEM(item, value) {
            write_messy(own, item);
            write_separator(own, ff_after(item) == ff_after(value));
        }
        ff_put_char(own->out, ']');
    } else if (ff_is(value, FF_STRINGS)) {
        write_string(own, ff_value_text(value), false);
    } else if (ff_is(value, FF_NULLS | FF_BOOLEANS) && slips(own, PYTHON_LITERALS)) {
        ff_put(own->out, python[ff_kind_of(value)]);
    } else {
        ff_put_text(own->out, ff_value_text(value));
    }
}

void write_messy_reply(ff_buffer *out, const ff_value *value, uint64_t *seed) {
    static const char *const frames[][2] = {
        {"", ""},
        {"Here's the {value} you asked for:\n", "\nIt's \"done\"."},
        {"```json\n", "\n```"},
        {"<think>Maybe {\"a\": [1} or {}.</think>\nSure:\n```\n", "\n```\nAnything else?"},
        {"<tool_call>", "</tool_call>"},
    };
    const char *const *frame = frames[random_below(seed, FF_COUNT(frames))];
    scribe own = {out, seed, 0};
    for (int i = 0; i < 3; i++) {
        own.faults |= 1U << random_below(seed, FAULT_COUNT);
    }
    ff_put(out, frame[0]);
    write_messy(&own, value);
    ff_put(out, slips(&own, STRAY_BRACKET) ? "}" : "");
    ff_put(out, frame[1]);
}

static void write_recased(ff_buffer *out, ff_text text, bool drops_underscores) {
    ff_buffer recased = {.allocator = &ff_system_allocator};
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c != '_' || !drops_underscores || i == 0) {
            ff_put_char(&recased, (char)(ff_is_letter(c) ? c ^ 0x20 : c));
        }
    }
    ff_write_string(out, ff_buffer_text(&recased));
    ff_buffer_free(&recased);
}

static void write_stringified(ff_buffer *out, const ff_value *value) {
    ff_buffer json = {.allocator = &ff_system_allocator};
    ff_write_value(&json, value);
    ff_write_string(out, ff_buffer_text(&json));
    ff_buffer_free(&json);
}

static void write_target(ff_buffer *out, const ff_value *value, bool is_root, uint64_t *seed) {
    static const char *const wrappers[][2] = {
        {"[", "]"}, {"{\"result\":", "}"}, {"{\"name\":\"run\",\"arguments\":", "}"}};
    ff_text text = ff_value_text(value);
    uint32_t choice = random_below(seed, 4);
    if (choice == 0 && !ff_is(value, FF_NULLS)) {
        const char *const *wrapper = wrappers[random_below(seed, is_root ? 3 : 1)];
        ff_put(out, wrapper[0]);
        ff_write_value(out, value);
        ff_put(out, wrapper[1]);
    } else if (choice == 1 && ff_is(value, FF_ARRAYS) && ff_count(value) == 1 &&
               !ff_is(value + 1, FF_NULLS)) {
        ff_write_value(out, value + 1);
    } else if (!ff_is(value, FF_STRINGS)) {
        write_stringified(out, value);
    } else if (text.length > 0 && ff_number_length(text) == text.length) {
        ff_put_text(out, text);
    } else {
        write_recased(out, text, false);
    }
}

void write_misfit(ff_buffer *out, const ff_value *value, const ff_value *target, uint64_t *seed) {
    if (value == target) {
        write_target(out, value, out->length == 0, seed);
    } else if (ff_is(value, FF_OBJECTS)) {
        ff_put_char(out, '{');
        FF_EACH_MEMBER(key, value) {
            ff_write_comma(out);
            if (key == target) {
                write_recased(out, ff_value_text(key), true);
            } else {
                ff_write_string(out, ff_value_text(key));
            }
            ff_put_char(out, ':');
            write_misfit(out, key + 1, target, seed);
        }
        ff_put_char(out, '}');
    } else if (ff_is(value, FF_ARRAYS)) {
        ff_put_char(out, '[');
        FF_EACH_ITEM(item, value) {
            ff_write_comma(out);
            write_misfit(out, item, target, seed);
        }
        ff_put_char(out, ']');
    } else {
        ff_write_value(out, value);
    }
}
