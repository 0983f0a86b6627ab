#include "extract/mend/escapes.h"

#include "extract/mend/controls.h"
#include "extract/mend/source.h"
#include "json/escape.h"

enum {
    LONGEST_COMMAND = 24,
    LONGEST_HOST = 64
};

static ff_text letters_at(ff_text text, size_t at) {
    size_t length = 0;
    while (length < LONGEST_COMMAND && ff_is_letter(ff_byte_at(text, at + length))) {
        length++;
    }
    return (ff_text){text.data + at, length};
}

static bool is_latex_command(ff_text word) {
    for (size_t i = 0; i < word.length; i++) {
        if (!ff_is_lower(word.data[i])) {
            return false;
        }
    }
    /* No text has a backspace, a form feed or a lone carriage return before a word. */
    return (word.length > 1 && ff_is_among(word.data[0], "bfr")) || ff_text_starts(word, "text") ||
           ff_is_latex_command(word);
}

static bool is_drive_at(ff_text text, size_t at) {
    return ff_is_letter(ff_byte_at(text, at)) && ff_byte_at(text, at + 1) == ':' &&
           ff_byte_at(text, at + 2) == '\\' && (at == 0 || !ff_is_alphanumeric(text.data[at - 1]));
}

/* As in \\server\share. */
static bool starts_as_share(ff_text text) {
    size_t at = 2;
    while (at < LONGEST_HOST &&
           (ff_is_alphanumeric(ff_byte_at(text, at)) || ff_is_among(ff_byte_at(text, at), ".-_"))) {
        at++;
    }
    return ff_text_starts(text, "\\\\") && at > 3 && ff_byte_at(text, at) == '\\' &&
           ff_is_alphanumeric(ff_byte_at(text, at + 1));
}

bool ff_starts_as_path(ff_text text) {
    return (is_drive_at(text, 0) && ff_byte_at(text, 3) != '\\') || ff_text_starts(text, ".\\") ||
           ff_text_starts(text, "..\\") || ff_text_starts(text, "~\\") ||
           ff_text_starts(text, "HKEY_") || ff_text_starts(text, "HKLM\\") ||
           ff_text_starts(text, "HKCU\\") ||
           (ff_byte_at(text, 0) == '%' && ff_is_letter(ff_byte_at(text, 1))) ||
           starts_as_share(text);
}

/* The length of Python's \xNN or \UNNNNNNNN at the start of `text`, or 0. */
static size_t read_python_escape(ff_text text, uint32_t *code_point) {
    size_t length = ff_byte_at(text, 1) == 'x' ? 4 : ff_byte_at(text, 1) == 'U' ? 10 : 0;
    *code_point = 0;
    for (size_t i = 2; i < length; i++) {
        int digit = ff_hex_digit(ff_byte_at(text, i));
        if (digit < 0) {
            return 0;
        }
        *code_point = *code_point << 4 | (uint32_t)digit;
    }
    return *code_point <= 0x10FFFF ? length : 0;
}

/* The backslashes of one string, by what they could be. */
typedef struct survey {
    size_t legal; /* Those that JSON would read as something else, apart from quotes and pairs */
    size_t legal_in_path;
    size_t legal_in_latex;
    size_t boundaries; /* \b */
    size_t pairs;
    size_t pairs_before_word;
    size_t illegal;
    size_t python;
    size_t broken;          /* Such as \u00e, Python's \N{...}, and one that ends a line */
    size_t classes;         /* Such as \d and \. */
    size_t words;           /* Such as \alpha and \Users */
    size_t math;            /* \( and \[ */
    bool opens_environment; /* \begin{, within which a pair ends a row */
    bool has_space;
    bool has_code; /* Characters that source code has, and patterns and paths seldom do */
} survey;

static void survey_illegal(survey *found, ff_text text, size_t at) {
    int c = ff_byte_at(text, at + 1);
    size_t letters = letters_at(text, at + 1).length;
    uint32_t code_point;
    found->illegal++;
    found->python += read_python_escape(ff_text_from(text, at), &code_point) > 0;
    found->broken += c == '\n' || c == '\r' ||
                     (c == 'u' && ff_is_digit(ff_byte_at(text, at + 2))) ||
                     (ff_is_among(c, "Nu") && ff_byte_at(text, at + 2) == '{');
    found->words += letters >= 2;
    found->math += c == '(' || c == '[';
    found->classes +=
        (letters == 1 && ff_is_among(c, "dDwWsSBAZzp")) || ff_is_among(c, ".()[]{}+*?^$|-");
}

static void survey_legal(survey *found, ff_text text, size_t at, bool in_path) {
    int c = ff_byte_at(text, at + 1);
    int next = ff_byte_at(text, at + 2);
    found->legal++;
    found->boundaries += c == 'b';
    found->opens_environment |= ff_text_starts(ff_text_from(text, at), "\\begin{");
    /* Before a capital, a space or the end, \n is as likely to end a line as to start a name. */
    found->legal_in_path +=
        in_path && c != '/' &&
        (ff_is_lower(next) || ff_is_digit(next) || ff_is_among(next, "._") || c == 'b' || c == 'f');
    found->legal_in_latex += is_latex_command(letters_at(text, at + 1));
}

static survey survey_of(ff_text text, char quote) {
    survey found = {.has_space = memchr(text.data, ' ', text.length) != NULL};
    bool is_path = ff_starts_as_path(text) || !found.has_space;
    bool in_path = is_path;
    for (size_t at = 0; at < text.length; at++) {
        char c = text.data[at];
        if (c != '\\') {
            in_path = is_path || is_drive_at(text, at) || (in_path && c != ' ');
            found.has_code |= ff_is_among(c, "';") ||
                              (c == '=' && at > 0 && ff_is_alphanumeric(text.data[at - 1]));
            continue;
        }
        int next = ff_byte_at(text, at + 1);
        uint32_t code_point;
        if (next == '"' || next == '\'' || next == quote) {
            at++;
        } else if (next == '\\') {
            found.pairs += at > 0 || !ff_starts_as_path(text);
            at++;
            found.pairs_before_word += !ff_is_among(ff_byte_at(text, at + 1), " \n\\-") &&
                                       !ff_is_digit(ff_byte_at(text, at + 1)) &&
                                       at + 1 < text.length;
        } else if (ff_read_escape(ff_text_from(text, at), &code_point)) {
            survey_legal(&found, text, at, in_path);
        } else {
            survey_illegal(&found, text, at);
        }
    }
    return found;
}

static bool is_pattern(const survey *found, ff_text text) {
    bool is_anchored = text.data[0] == '^' || ff_text_starts(text, "(?");
    return found->classes > 0 && found->pairs == 0 &&
           (is_anchored || found->legal == found->boundaries ||
            (!found->has_space && !found->has_code));
}

static bool is_path(const survey *found, ff_text text) {
    return found->pairs == 0 && found->legal_in_path == found->legal &&
           (ff_starts_as_path(text) || found->has_space ||
            (!found->has_code && found->words > 0 && !memchr(text.data, '{', text.length)));
}

static bool is_latex(const survey *found, ff_text text) {
    return found->words + found->math + found->legal_in_latex > 0 && !ff_starts_as_path(text) &&
           (found->pairs_before_word == 0 || found->opens_environment) &&
           found->legal_in_latex == found->legal;
}

ff_backslashes ff_read_backslashes(ff_text text, char quote, ff_text key) {
    survey found = survey_of(text, quote);
    if (found.pairs == 0 && found.python == 0 && ff_names_literal_text(key)) {
        return FF_BACKSLASHES_LITERAL;
    }
    if (found.broken > 0 && !ff_starts_as_path(text)) {
        return FF_BACKSLASHES_UNCLEAR;
    }
    if (found.python == found.illegal && !ff_starts_as_path(text)) {
        if (quote == '\'') {
            return FF_BACKSLASHES_PYTHON;
        }
        return memchr(text.data, '[', text.length) && !found.has_space && found.legal == 0 &&
                       memchr(text.data, ']', text.length)
                   ? FF_BACKSLASHES_LITERAL
                   : FF_BACKSLASHES_UNCLEAR;
    }
    bool is_literal = found.legal + found.pairs == 0 || is_path(&found, text) ||
                      is_pattern(&found, text) || is_latex(&found, text);
    return is_literal ? FF_BACKSLASHES_LITERAL : FF_BACKSLASHES_UNCLEAR;
}

static void write_character(ff_buffer *out, uint32_t code_point) {
    static const char named[] = "\"\"\\\\\nn\rr\tt";
    for (size_t i = 0; i < sizeof named - 1; i += 2) {
        if (code_point == (uint32_t)named[i]) {
            ff_put_char(out, '\\');
            ff_put_char(out, named[i + 1]);
            return;
        }
    }
    if (code_point < ' ' || (code_point >= 0xD800 && code_point <= 0xDFFF)) {
        ff_put_format(out, "\\u%04x", (unsigned)code_point);
        return;
    }
    char bytes[4];
    ff_put_bytes(out, bytes, ff_utf8_encode(bytes, code_point));
}

/* Writes what the backslash that `text` starts with means, and returns how many bytes that took. */
static size_t write_backslash(ff_buffer *out, ff_text text, char quote, ff_backslashes meaning) {
    int next = ff_byte_at(text, 1);
    if (next == '"' || next == quote || (next == '\'' && meaning != FF_BACKSLASHES_LITERAL)) {
        write_character(out, (uint32_t)next);
        return 2;
    }
    uint32_t code_point;
    size_t length = meaning == FF_BACKSLASHES_LITERAL ? 0 : ff_read_escape(text, &code_point);
    if (length) {
        ff_put_bytes(out, text.data, length);
        return length;
    }
    if (meaning == FF_BACKSLASHES_PYTHON && (length = read_python_escape(text, &code_point)) > 0) {
        write_character(out, code_point);
        return length;
    }
    ff_put(out, next == '\\' ? "\\\\\\\\" : "\\\\");
    return next == '\\' ? 2 : 1;
}

void ff_write_mended_characters(ff_buffer *out, ff_text text, char quote,
                                ff_backslashes backslashes) {
    size_t copied = 0;
    for (size_t at = 0; at < text.length;) {
        unsigned char c = (unsigned char)text.data[at];
        if (c >= ' ' && c != '"' && c != '\\') {
            at++;
            continue;
        }
        ff_put_bytes(out, text.data + copied, at - copied);
        if (c == '\\') {
            at += write_backslash(out, ff_text_from(text, at), quote, backslashes);
        } else {
            write_character(out, c);
            at++;
        }
        copied = at;
    }
    ff_put_bytes(out, text.data + copied, text.length - copied);
}

void ff_write_mended_string(ff_buffer *out, ff_text text, char quote, ff_backslashes backslashes) {
    ff_put_char(out, '"');
    ff_write_mended_characters(out, text, quote, backslashes);
    ff_put_char(out, '"');
}
