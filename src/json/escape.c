#include "json/escape.h"

const char ff_short_escapes[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                    ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};

#define DIGIT(c, value) [c] = ~(value)
const int8_t ff_inverted_hex_digits[256] = {
    DIGIT('0', 0),  DIGIT('1', 1),  DIGIT('2', 2),  DIGIT('3', 3),  DIGIT('4', 4),  DIGIT('5', 5),
    DIGIT('6', 6),  DIGIT('7', 7),  DIGIT('8', 8),  DIGIT('9', 9),  DIGIT('a', 10), DIGIT('b', 11),
    DIGIT('c', 12), DIGIT('d', 13), DIGIT('e', 14), DIGIT('f', 15), DIGIT('A', 10), DIGIT('B', 11),
    DIGIT('C', 12), DIGIT('D', 13), DIGIT('E', 14), DIGIT('F', 15)};

size_t ff_read_escape(ff_text text, uint32_t *code_point) {
    if (text.length >= 2 && ff_short_escapes[(unsigned char)text.data[1]]) {
        *code_point = (unsigned char)ff_short_escapes[(unsigned char)text.data[1]];
        return 2;
    }
    return ff_read_unicode_escape(text, code_point);
}
