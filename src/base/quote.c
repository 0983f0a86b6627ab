#include "base/quote.h"

#include "base/padded.h"

static void write_escape(ff_buffer *out, uint32_t unit) {
    static const char letters[] = {['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\f'] = 'f',
                                   ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\'};
    static const char hex[] = "0123456789abcdef";
    if (unit < sizeof letters && letters[unit]) {
        ff_put_bytes(out, (char[]){'\\', letters[unit]}, 2);
    } else {
        char escape[] = {
            '\\', 'u', hex[unit >> 12], hex[unit >> 8 & 15], hex[unit >> 4 & 15], hex[unit & 15]};
        ff_put_bytes(out, escape, sizeof escape);
    }
}

/* Writes a run of bytes above ASCII, or its start, and returns how many it took. */
static size_t write_high(ff_buffer *out, ff_text run) {
    size_t valid = ff_utf8_valid_prefix(run);
    if (valid > 0) {
        ff_put_bytes(out, run.data, valid);
        return valid;
    }
    if (run.length >= 3 && run.data[0] == '\xED' && (run.data[1] & 0xE0) == 0xA0 &&
        ff_is_continuation(run.data[2])) {
        write_escape(out, ff_utf8_next(&run.data));
        return 3;
    }
    ff_put(out, "\xEF\xBF\xBD");
    return 1;
}

FF_INLINE bool are_plain(uint64_t bytes) {
    const uint64_t ones = 0x0101010101010101U;
    uint64_t borrows =
        (bytes - ones * ' ') | ((bytes ^ ones * '"') - ones) | ((bytes ^ ones * '\\') - ones);
    return !((borrows | bytes) & ones * 0x80);
}

static size_t plain_prefix(ff_text text) {
    size_t at = 0;
    while (at + 8 <= text.length && are_plain(ff_load64(text.data + at))) {
        at += 8;
    }
    if (at > 0 && at + 8 > text.length && are_plain(ff_load64(text.data + text.length - 8))) {
        return text.length;
    }
    while (at < text.length && (signed char)text.data[at] >= ' ' && text.data[at] != '"' &&
           text.data[at] != '\\') {
        at++;
    }
    return at;
}

void ff_write_characters(ff_buffer *out, ff_text text) {
    size_t high_end = 0;
    for (size_t at = 0; at < text.length;) {
        size_t plain = plain_prefix(ff_text_from(text, at));
        ff_put_bytes(out, text.data + at, plain);
        at += plain;
        for (high_end = FF_MAX(high_end, at);
             high_end < text.length && text.data[high_end] & 0x80;) {
            high_end++;
        }
        if (high_end > at) {
            at += write_high(out, (ff_text){text.data + at, high_end - at});
        } else if (at < text.length) {
            write_escape(out, (unsigned char)text.data[at++]);
        }
    }
}

/* Copies `text` to `to`, and returns whether all of it needs no escape. */
FF_INLINE bool copy_plain(char *to, ff_text text) {
    if (text.length < 4) {
        memcpy(to, text.length > 0 ? text.data : "", text.length);
        return plain_prefix(text) == text.length;
    }
    if (text.length < 8) {
        /* Two halves, which may overlap. */
        uint32_t halves[2];
        memcpy(&halves[0], text.data, 4);
        memcpy(&halves[1], text.data + text.length - 4, 4);
        memcpy(to, &halves[0], 4);
        memcpy(to + text.length - 4, &halves[1], 4);
        return are_plain((uint64_t)halves[0] << 32 | halves[1]);
    }
    size_t last = text.length - 8;
    for (size_t at = 0; at < last; at += 8) {
        if (!are_plain(ff_load64(text.data + at))) {
            return false;
        }
        memcpy(to + at, text.data + at, 8);
    }
    memcpy(to + last, text.data + last, 8);
    return are_plain(ff_load64(text.data + last));
}

void ff_write_string(ff_buffer *out, ff_text text) {
    if (ff_buffer_reserve(out, text.length + 2) && copy_plain(out->data + out->length + 1, text)) {
        out->data[out->length] = out->data[out->length + 1 + text.length] = '"';
        out->length += text.length + 2;
        return;
    }
    ff_put_char(out, '"');
    ff_write_characters(out, text);
    ff_put_char(out, '"');
}

void ff_write_comma(ff_buffer *out) {
    char last = (char)(out->length > 0 ? out->data[out->length - 1] : ',');
    if (last != '[' && last != '{' && last != ':' && last != ',') {
        ff_put_char(out, ',');
    }
}

void ff_write_key(ff_buffer *out, ff_text name) {
    ff_write_comma(out);
    ff_write_string(out, name);
    ff_put_char(out, ':');
}

void ff_write_text_member(ff_buffer *out, const char *name, ff_text text) {
    if (text.data) {
        ff_write_key(out, ff_text_of(name));
        ff_write_string(out, text);
    }
}

void ff_write_count_member(ff_buffer *out, const char *name, uint64_t count) {
    ff_write_key(out, ff_text_of(name));
    ff_put_unsigned(out, count);
}

void ff_write_compacted(ff_buffer *out, ff_text json) {
    json = ff_skip_mark(json);
    if (!ff_buffer_reserve(out, json.length)) {
        return;
    }
    char *to = out->data + out->length;
    bool in_string = false;
    for (size_t i = 0; i < json.length; i++) {
        char c = *to = json.data[i];
        to += in_string || (unsigned char)c > ' ';
        in_string ^= c == '"';
        if (c == '\\' && i + 1 < json.length) {
            *to++ = json.data[++i];
        }
    }
    out->length = (size_t)(to - out->data);
}

void ff_put_pointer_name(ff_buffer *out, ff_text name) {
    if (!ff_buffer_reserve(out, 2 * name.length + 1)) {
        return;
    }
    char *at = out->data + out->length;
    *at++ = '/';
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        if (FF_UNLIKELY(c == '~' || c == '/')) {
            *at++ = '~';
            c = c == '~' ? '0' : '1';
        }
        *at++ = c;
    }
    out->length = (size_t)(at - out->data);
}

void ff_put_pointer_index(ff_buffer *out, size_t index) {
    ff_put_char(out, '/');
    ff_put_unsigned(out, index);
}
