#include "extract/fit/spelling.h"

#include "extract/mend/words.h"

/* Pieces longer than this, between commas, make a sentence and not a list. */
enum {
    MOST_ITEM_WORDS = 3
};

static uint32_t lower_case(uint32_t c) {
    if ((c >= 'A' && c <= 'Z') || (c >= 0xC0 && c <= 0xDE && c != 0xD7) ||
        (c >= 0x391 && c <= 0x3AB) || (c >= 0x410 && c <= 0x42F)) {
        return c + 0x20;
    }
    if (c >= 0x400 && c <= 0x40F) {
        return c + 0x50;
    }
    /* In Latin Extended-A each capital comes just before its small letter. */
    if ((c >= 0x100 && c <= 0x12F) || (c >= 0x14A && c <= 0x177)) {
        return c | 1;
    }
    if ((c >= 0x139 && c <= 0x148) || (c >= 0x179 && c <= 0x17E)) {
        return c + (c & 1);
    }
    return c == 0x3C2 ? 0x3C3 : c;
}

void ff_write_folded(ff_buffer *out, ff_text text) {
    text = ff_text_trimmed(text);
    if (!ff_buffer_reserve(out, text.length)) {
        return;
    }
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        uint32_t c = ff_utf8_next(&at);
        bool divides_words = (c == ' ' || c == '-') && at - 1 > text.data && at < end &&
                             ff_is_letter(at[-2]) && ff_is_letter(*at);
        c = divides_words ? '_' : c;
        if (c != '\\' || at == end || *at != '_') {
            out->length += ff_utf8_encode(out->data + out->length, lower_case(c));
        }
    }
}

ff_text ff_plain_name(ff_text name, char room[FF_LONGEST_PLAIN_NAME]) {
    size_t length = 0;
    bool has_begun = false;
    const char *end = name.data + (name.length + 4 < FF_LONGEST_PLAIN_NAME ? name.length : 0);
    for (const char *at = name.data; at < end;) {
        uint32_t c = ff_utf8_next(&at);
        /* Some models write `first\_name`, as if in Markdown. */
        bool divides = (c == '\\' && at < end && *at == '_') || c == '_' || c == '-' || c == ' ';
        /* `_id` is not `id`, and `v1_2` is not `v12`. */
        bool matters = (!has_begun && c != ' ') || (length > 0 && ff_is_digit(room[length - 1]) &&
                                                    at < end && ff_is_digit(*at));
        if (!divides || matters) {
            length += ff_utf8_encode(room + length, divides ? '_' : lower_case(c));
        }
        has_begun |= !divides;
    }
    return (ff_text){room, length};
}

/* 1,234 is a little over one in much of the world. 1,234,567 and 1,234.5 have one reading. */
static bool write_grouped_number(ff_buffer *out, ff_text text) {
    size_t at = text.data[0] == '-';
    size_t groups = 0;
    for (size_t start = at;; start = ++at, groups++) {
        while (at < text.length && ff_is_digit(text.data[at])) {
            at++;
        }
        size_t digits = at - start;
        if (groups == 0 ? digits < 1 || digits > 3 || text.data[start] == '0' : digits != 3) {
            return false;
        }
        if (at == text.length || text.data[at] != ',') {
            break;
        }
    }
    bool has_fraction = at + 1 < text.length && text.data[at] == '.';
    for (at += has_fraction; has_fraction && at < text.length && ff_is_digit(text.data[at]);) {
        at++;
    }
    if (at < text.length || groups + has_fraction < 2) {
        return false;
    }
    for (at = 0; at < text.length; at++) {
        ff_put_bytes(out, text.data + at, text.data[at] != ',');
    }
    return true;
}

bool ff_write_spelt_number(ff_buffer *out, ff_text text) {
    text = ff_text_trimmed(text);
    if (text.length == 0 || memchr(text.data, '_', text.length)) {
        return false;
    }
    return ff_write_respelt_number(out, text) || write_grouped_number(out, text);
}

/* Whether `text` is short phrases with commas or semicolons between them. */
static bool is_enumeration(ff_text text) {
    size_t pieces = 1;
    size_t words = 0;
    bool in_word = false;
    for (size_t at = 0; at < text.length; at++) {
        unsigned char c = (unsigned char)text.data[at];
        if (c == ',' || c == '\n' || (c == ';' && words == 1)) {
            pieces++;
            words = 0;
            in_word = false;
        } else if (c == ' ') {
            in_word = false;
        } else if (!in_word) {
            bool is_bullet = (c == '-' || c == '*') && words == 0 && at + 1 < text.length &&
                             text.data[at + 1] == ' ';
            bool is_name = ff_is_alphanumeric(c) || c >= 0x80 || ff_is_among(c, "\"'#@/.");
            if (!is_bullet && (!is_name || ++words > MOST_ITEM_WORDS)) {
                return false;
            }
            in_word = true;
        }
    }
    return pieces > 1;
}

bool ff_could_be_list(ff_text text) {
    text = ff_text_trimmed(text);
    if (text.length == 0 || ff_is_listed(text, "null none nil n/a undefined - [")) {
        return true;
    }
    /* Brackets and marks alone, as in ":[{", are what is left of a list that went wrong. */
    size_t marks = 0;
    while (marks < text.length && ff_is_among(text.data[marks], "[]{}:,\" ")) {
        marks++;
    }
    if (marks == text.length && marks > 1) {
        return true;
    }
    if (text.data[0] == '[') {
        ff_text rest = ff_text_trimmed(ff_text_from(text, 1));
        bool closes = memchr(text.data, ']', text.length) != NULL;
        return !closes || text.data[text.length - 1] == ']' || ff_is_among(rest.data[0], "\"'{[");
    }
    return is_enumeration(text);
}
