/* Views of text, and UTF-8. */
#ifndef FF_BASE_TEXT_H
#define FF_BASE_TEXT_H

#include <formfit/context.h>
#include <string.h>

#include "base/compiler.h"

/* Inside the library a text need not end with NUL. */
typedef formfit_text ff_text;

#define FF_TEXT(literal) ((ff_text){"" literal, sizeof(literal) - 1})
#define FF_NO_TEXT ((ff_text){NULL, 0})
/* The arguments of a "%.*s". */
#define FF_SHOW(text) (int)(text).length, (text).data

FF_INLINE ff_text ff_text_of(const char *string) {
    return (ff_text){string, strlen(string)};
}

FF_INLINE bool ff_text_equal(ff_text a, ff_text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

FF_INLINE bool ff_text_is(ff_text text, const char *string) {
    return ff_text_equal(text, ff_text_of(string));
}

FF_INLINE bool ff_text_starts(ff_text text, const char *prefix) {
    size_t length = strlen(prefix);
    return text.length >= length && memcmp(text.data, prefix, length) == 0;
}

FF_INLINE ff_text ff_text_from(ff_text text, size_t start) {
    return (ff_text){text.data + start, text.length - start};
}

/* Without the UTF-8 byte-order mark that it may start with. */
FF_INLINE ff_text ff_skip_mark(ff_text text) {
    return ff_text_starts(text, "\xEF\xBB\xBF") ? ff_text_from(text, 3) : text;
}

FF_INLINE bool ff_is_digit(int c) {
    return (unsigned)(c - '0') < 10;
}

FF_INLINE bool ff_is_letter(int c) {
    return (unsigned)((c | 0x20) - 'a') < 26;
}

/* What `\w` matches in a pattern: an ASCII letter or digit, or an underscore. */
FF_INLINE bool ff_is_word_character(uint32_t c) {
    return ff_is_letter((int)c) || ff_is_digit((int)c) || c == '_';
}

FF_INLINE bool ff_is_lower(int c) {
    return c >= 'a' && c <= 'z';
}

/* White space as JSON has it. */
FF_INLINE bool ff_is_space(int c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* Without that white space at either end. */
FF_INLINE ff_text ff_text_trimmed(ff_text text) {
    while (text.length > 0 && ff_is_space(text.data[text.length - 1])) {
        text.length--;
    }
    while (text.length > 0 && ff_is_space(text.data[0])) {
        text = ff_text_from(text, 1);
    }
    return text;
}

FF_INLINE bool ff_is_blank(ff_text text) {
    return ff_text_trimmed(text).length == 0;
}

FF_INLINE char ff_lower(char c) {
    return (char)(ff_is_letter(c) ? c | 0x20 : c);
}

/* The value of a hexadecimal digit, or -1. */
FF_INLINE int ff_hex_digit(int c) {
    if (ff_is_digit(c)) {
        return c - '0';
    }
    return (unsigned)((c | 0x20) - 'a') < 6 ? (c | 0x20) - 'a' + 10 : -1;
}

/* Equal but for the case of ASCII letters. */
bool ff_text_equal_folded(ff_text a, ff_text b);

/* Where `needle` first stands in `text`, or SIZE_MAX. Meant for short needles. */
size_t ff_text_find(ff_text text, ff_text needle);

/* Takes the text up to the next `separator` off `*rest`. False when nothing is left. */
bool ff_split(ff_text *rest, char separator, ff_text *piece);

size_t ff_count_lines(ff_text text); /* Its line feeds */

/* By its byte-order mark, or by a first character in ASCII. */
bool ff_looks_like_utf16(ff_text source);

/* Whether a byte of UTF-8 is part of a character, but not its first. */
FF_INLINE bool ff_is_continuation(int byte) {
    return (byte & 0xC0) == 0x80;
}

/* The length of the longest prefix that is well-formed UTF-8. */
size_t ff_utf8_valid_prefix(ff_text text);

/* How many bytes at the end are the start of a character that lacks its rest. */
size_t ff_utf8_unfinished(ff_text text);

/* The rest take well-formed UTF-8, in which a JSON escape may have put a lone surrogate. */
size_t ff_utf8_count(ff_text text);

/* The first `characters` characters. */
ff_text ff_utf8_prefix(ff_text text, size_t characters);

/* A character's `*length` bytes, the first of them lowest. */
FF_INLINE uint32_t ff_utf8_word(uint32_t code_point, size_t *length) {
    uint32_t last = code_point & 0x3F;
    uint32_t before = code_point >> 6 & 0x3F;
    if (FF_UNLIKELY(code_point < 0x80 || code_point > 0xFFFF)) {
        *length = code_point < 0x80 ? 1 : 4;
        return code_point < 0x80 ? code_point
                                 : 0x808080F0U | code_point >> 18 | (code_point >> 12 & 0x3F) << 8 |
                                       before << 16 | last << 24;
    }
    uint32_t of_two = 0x80C0U | before | last << 8;
    uint32_t of_three = 0x8080E0U | code_point >> 12 | before << 8 | last << 16;
    *length = 2 + (code_point >= 0x800);
    return code_point >= 0x800 ? of_three : of_two;
}

/* Writes one to four bytes, and returns how many. */
FF_INLINE size_t ff_utf8_encode(char *out, uint32_t code_point) {
    size_t length;
    uint32_t word = ff_utf8_word(code_point, &length);
    for (size_t i = 0; i < length; i++) {
        out[i] = (char)(word >> 8 * i);
    }
    return length;
}

/* Reads the character at `*cursor` and steps past it. */
FF_INLINE uint32_t ff_utf8_next(const char **cursor) {
    const unsigned char *at = (const unsigned char *)*cursor;
    uint32_t code_point = *at++;
    if (code_point >= 0x80) {
        int trailing = code_point >= 0xF0 ? 3 : code_point >= 0xE0 ? 2 : 1;
        code_point &= 0x3FU >> trailing;
        while (trailing-- > 0) {
            code_point = code_point << 6 | (*at++ & 0x3FU);
        }
    }
    *cursor = (const char *)at;
    return code_point;
}

/* The line and the column, both from 1, of the byte at `offset`. */
void ff_text_position(ff_text text, size_t offset, size_t *line, size_t *column);

#endif
