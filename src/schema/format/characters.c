#include "schema/format/checks.h"

enum {
    QUERY = FF_IN_QUERY,
    PATH = FF_IN_PATH | QUERY,
    USER = FF_IN_USER | PATH,
    HOST = FF_IN_HOST | USER,
    ATOM = FF_IN_ATOM,
    SCHEME = FF_IN_SCHEME | HOST,
    WORD = FF_IN_LABEL | SCHEME | ATOM,
    HEX = FF_IN_HEX | WORD
};

/* clang-format off */
const uint8_t ff_format_characters[256] = {
    ['0'] = HEX, HEX, HEX, HEX, HEX, HEX, HEX, HEX, HEX, HEX,
    ['A'] = HEX, HEX, HEX, HEX, HEX, HEX, WORD, WORD, WORD, WORD, WORD, WORD, WORD,
    ['N'] = WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD,
    ['a'] = HEX, HEX, HEX, HEX, HEX, HEX, WORD, WORD, WORD, WORD, WORD, WORD, WORD,
    ['n'] = WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD, WORD,
    ['-'] = WORD, ['+'] = SCHEME | ATOM, ['.'] = SCHEME,
    ['_'] = HOST | ATOM, ['~'] = HOST | ATOM, ['!'] = HOST | ATOM, ['$'] = HOST | ATOM,
    ['&'] = HOST | ATOM, ['\''] = HOST | ATOM, ['*'] = HOST | ATOM, ['='] = HOST | ATOM,
    ['('] = HOST, [')'] = HOST, [','] = HOST, [';'] = HOST,
    [':'] = USER, ['@'] = PATH, ['/'] = PATH | ATOM, ['?'] = QUERY | ATOM,
    ['#'] = ATOM, ['%'] = ATOM, ['^'] = ATOM, ['`'] = ATOM,
    ['{'] = ATOM, ['|'] = ATOM, ['}'] = ATOM,
};
/* clang-format on */
