/* The reader's second pass over white space, strings, numbers and literals. The zeros after the
 * text end every token, so nothing here tests for the end. */
#ifndef FF_JSON_TOKENS_H
#define FF_JSON_TOKENS_H

#include "json/escape.h"
#include "json/number.h"
#include "json/parser.h"

FF_INLINE void skip_space(parser *p) {
    static const char spaces[] = "                ";
    if (*p->at == '\n') {
        /* Most lines start with a quote, whose place is listed. Going by that, what follows need
         * not wait for the spaces to be counted. */
        uint32_t indentation = p->stop[1] - p->stop[0] - 1;
        uint32_t counted = ff_common_start(p->at + 1, spaces);
        p->stop++;
        if (counted >= indentation) {
            p->at += 1 + indentation;
        } else {
            p->at += 1 + counted;
            FF_KEEP_BRANCH();
        }
    }
    while (FF_UNLIKELY((unsigned char)*p->at <= ' ') && ff_is_space(*p->at)) {
        p->stop += *p->at != ' ';
        p->at += 1 + ff_common_start(p->at + 1, spaces);
    }
}

/* Steps past a colon or a comma, and the one space that many writers put after it. Any other white
 * space is skipped only once no token is found in its place. */
FF_INLINE void skip_separator(parser *p) {
    p->at++;
    if (*p->at == ' ') {
        p->at++;
        FF_KEEP_BRANCH();
    }
}

/* Unescapes the rest of a string from its first stop, and returns the stop at its closing quote. */
FF_NOINLINE static const uint32_t *unescape(ff_document *document, const uint32_t *stop,
                                            ff_value *string) {
    char *text = document->text;
    const char *end = text + document->length;
    char *at = text + *stop;
    char *out = at;
    while (*at == '\\') {
        char meaning = ff_short_escapes[(unsigned char)at[1]];
        if (meaning) {
            stop += 1 + (at[1] == '"' || at[1] == '\\');
            *out++ = meaning;
            at += 2;
        } else {
            uint32_t code_point;
            size_t length = ff_read_unicode_escape((ff_text){at, (size_t)(end - at)}, &code_point);
            if (length == 0) {
                return (void *)fault(document, at + 1 == end ? end : at, FF_SYNTAX_BAD_ESCAPE);
            }
            stop += 1 + (code_point > 0xFFFF);
            at += length;
            uint32_t word = ff_utf8_word(code_point, &length);
            for (size_t i = 0; i < sizeof word; i++) {
                out[i] = (char)(word >> 8 * i);
            }
            out += length;
        }
        if (*at == '\\') {
            continue;
        }
        size_t plain = (size_t)(text + *stop - at);
        if (plain <= FF_PADDING && at - out >= FF_PADDING) {
            memcpy(out, at, FF_PADDING);
        } else if (plain > 0) {
            memmove(out, at, plain);
        }
        out += plain;
        at += plain;
    }
    string->length = (uint32_t)(out - string->text);
    return *at == '"' ? stop : (void *)fault(document, at, FF_SYNTAX_CONTROL_CHARACTER);
}

/* Where a string ends comes from the list, so that reading one need not wait for the one before. */
FF_INLINE bool read_string(parser *p) {
    uint32_t length = p->stop[1] - p->stop[0] - 1;
    p->next->text = ++p->at;
    p->next->length = length;
    p->at += length;
    if (FF_UNLIKELY(*p->at != '"')) {
        const uint32_t *closing = unescape(p->document, p->stop + 1, p->next);
        if (!closing) {
            return false;
        }
        p->at = p->document->text + *closing;
        p->stop = closing - 1;
    }
    p->stop += 2;
    p->at++;
    return true;
}

FF_INLINE char *skip_digits(char *at) {
    for (;; at += 8) {
        uint64_t word = ff_little_endian(ff_load64(at)) ^ 0x3030303030303030U;
        uint64_t others = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
        if (FF_LIKELY(others != 0)) {
            return at + __builtin_ctzll(others) / 8;
        }
    }
}

/* Any number, however it is spelt. */
FF_NOINLINE static char *read_rare_number(ff_document *document, ff_value *value, char *start) {
    size_t left = document->length - (size_t)(start - document->text);
    ff_text number = {start, ff_number_length((ff_text){start, left})};
    if (number.length == 0 && *start != '-') {
        return fault(document, start, FF_SYNTAX_EXPECTED_VALUE);
    }
    char after = start[number.length];
    if (number.length == 0 || ff_is_digit(after) || after == '.' || ff_lower(after) == 'e') {
        return fault(document, start, FF_SYNTAX_BAD_NUMBER);
    }
    *value = (ff_value){start, (uint32_t)number.length, FF_SINGLE(ff_number_kind(number))};
    return start + number.length;
}

FF_INLINE bool read_number(parser *p) {
    char *digits = p->at + (*p->at == '-');
    char *end = skip_digits(digits);
    size_t count = (size_t)(end - digits);
    bool usual = count - 1 < 18 && (*digits != '0' || count == 1);
    ff_kind kind = FF_INTEGER;
    if (*end == '.') {
        char *fraction = end + 1;
        end = skip_digits(fraction);
        const char *last = end - 1;
        while (*last == '0') {
            last--;
        }
        usual &= end > fraction;
        kind = *last == '.' ? FF_WHOLE : FF_FRACTION;
    }
    if (FF_LIKELY(usual && (*end | 0x20) != 'e')) {
        *p->next = (ff_value){p->at, (uint32_t)(end - p->at), FF_SINGLE(kind)};
    } else {
        end = read_rare_number(p->document, p->next, p->at);
    }
    p->next++;
    p->at = end;
    return end != NULL;
}

/* The literals come in no order, so a table stands in for branches. Bits 3 and 4 of their first
 * letters tell them apart. Nothing matches the fourth row. */
FF_INLINE bool read_literal(parser *p) {
    static const struct {
        char text[8];
        char mask[8];
        uint32_t length;
        uint32_t tag;
        uint64_t unused; /* To make the size a power of two */
    } literals[4] = {
        {"false", "\xFF\xFF\xFF\xFF\xFF", 5, FF_SINGLE(FF_FALSE), 0},
        {"null", "\xFF\xFF\xFF\xFF", 4, FF_SINGLE(FF_NULL), 0},
        {"true", "\xFF\xFF\xFF\xFF", 4, FF_SINGLE(FF_TRUE), 0},
        {"none", "", 0, 0, 0},
    };
    size_t i = (unsigned char)*p->at >> 3 & 3;
    if (FF_UNLIKELY((ff_load64(p->at) & ff_load64(literals[i].mask)) !=
                    ff_load64(literals[i].text))) {
        return stop(p, FF_SYNTAX_EXPECTED_VALUE);
    }
    *p->next++ = (ff_value){p->at, literals[i].length, literals[i].tag};
    p->at += 4 + (*p->at == 'f');
    return true;
}

/* Whether the next token is `c`. */
FF_INLINE bool comes_next(parser *p, char c) {
    if (FF_LIKELY(*p->at == c)) {
        return true;
    }
    skip_space(p);
    return *p->at == c;
}

#endif
