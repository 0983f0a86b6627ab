/* The escapes of a JSON string. */
#ifndef FF_JSON_ESCAPE_H
#define FF_JSON_ESCAPE_H

#include "base/text.h"

/* What each byte means after a backslash, or 0. */
FF_HIDDEN extern const char ff_short_escapes[256];

/* Inverted, so that every other byte gives -1 and needs no entry. */
FF_HIDDEN extern const int8_t ff_inverted_hex_digits[256];

enum {
    FF_UNIT_LENGTH = 6
};

/* The value of a leading \uXXXX, or above 0xFFFF. */
FF_INLINE uint32_t ff_read_unit(ff_text text) {
    if (text.length < FF_UNIT_LENGTH || memcmp(text.data, "\\u", 2) != 0) {
        return UINT32_MAX;
    }
    uint32_t unit = 0;
    for (size_t i = 2; i < FF_UNIT_LENGTH; i++) {
        unit = unit << 4 | (uint32_t)~ff_inverted_hex_digits[(unsigned char)text.data[i]];
    }
    return unit;
}

/* As ff_read_escape(), for \u alone. */
FF_INLINE size_t ff_read_unicode_escape(ff_text text, uint32_t *code_point) {
    uint32_t unit = *code_point = ff_read_unit(text);
    if (FF_UNLIKELY(unit - 0xD800 < 0x400)) {
        uint32_t low = ff_read_unit(ff_text_from(text, FF_UNIT_LENGTH)) - 0xDC00;
        if (low < 0x400) {
            *code_point = 0x10000 + ((unit - 0xD800) << 10) + low;
            return 2 * (size_t)FF_UNIT_LENGTH;
        }
    }
    return unit > 0xFFFF ? 0 : FF_UNIT_LENGTH;
}

/* Decodes the escape that `text` starts with, joining a pair of surrogates. Returns its length, or
 * 0 if it is not a legal one. */
size_t ff_read_escape(ff_text text, uint32_t *code_point);

#endif
