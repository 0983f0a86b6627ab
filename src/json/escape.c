#include "json/escape.h"

enum {
    UNIT_LENGTH = 6
};

const char ff_short_escapes[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                    ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};

/* The value of a leading \uXXXX, or below 0. */
static int32_t read_unit(ff_text text) {
    if (text.length < UNIT_LENGTH || text.data[0] != '\\' || text.data[1] != 'u') {
        return -1;
    }
    int32_t unit = 0;
    int faults = 0;
    for (size_t i = 2; i < UNIT_LENGTH; i++) {
        /* Without a branch: digits and letters come in no order. */
        int c = (unsigned char)text.data[i];
        faults |= !ff_is_digit(c) & ((unsigned)((c | 0x20) - 'a') >= 6);
        unit = unit * 16 + (c & 15) + (c >> 6) * 9;
    }
    return faults ? -1 : unit;
}

size_t ff_read_escape(ff_text text, uint32_t *code_point) {
    if (text.length >= 2 && ff_short_escapes[(unsigned char)text.data[1]]) {
        *code_point = (unsigned char)ff_short_escapes[(unsigned char)text.data[1]];
        return 2;
    }
    int32_t unit = read_unit(text);
    if (unit < 0) {
        return 0;
    }
    *code_point = (uint32_t)unit;
    if (unit >= 0xD800 && unit < 0xDC00) {
        int32_t low = read_unit(ff_text_from(text, UNIT_LENGTH));
        if (low >= 0xDC00 && low < 0xE000) {
            *code_point = (uint32_t)(0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00));
            return 2 * (size_t)UNIT_LENGTH;
        }
    }
    return UNIT_LENGTH;
}
