#include "extract/mend/controls.h"

#include "base/padded.h"
#include "extract/mend/source.h"

/* How far from an escape the rest of its path, key or formula is looked for */
enum {
    REACH = 64
};

typedef char command[20];

/* LaTeX commands that start as \n, \r or \t does, and that are no word without that letter. */
static const command sure_commands[] = {"nabla",
                                        "neq",
                                        "newcommand",
                                        "ngeq",
                                        "nleq",
                                        "noindent",
                                        "nolimits",
                                        "nonumber",
                                        "notin",
                                        "rangle",
                                        "rbrace",
                                        "rceil",
                                        "rfloor",
                                        "rho",
                                        "right",
                                        "rightarrow",
                                        "rightleftharpoons",
                                        "tbinom",
                                        "textbf",
                                        "textit",
                                        "textrm",
                                        "texttt",
                                        "tfrac",
                                        "therefore",
                                        "theta",
                                        "tilde",
                                        "times",
                                        "triangle",
                                        "triangleq"};
/* These need more evidence, since a tab and "an" or "ext" is ordinary text. */
static const command unsure_commands[] = {
    "natural", "ne",  "nearrow", "neg",  "newline", "nexists", "ni",    "nmid", "norm", "not", "nu",
    "rm",      "tag", "tan",     "tanh", "tau",     "text",    "title", "to",   "top",  "tt"};

static bool ends_with_one_of(ff_text key, const char *const *endings, size_t count) {
    key.length -= key.length > 0 && key.data[key.length - 1] == 's';
    for (size_t i = 0; i < count; i++) {
        ff_text ending = ff_text_of(endings[i]);
        if (key.length >= ending.length &&
            ff_text_equal_folded(ff_text_from(key, key.length - ending.length), ending)) {
            return true;
        }
    }
    return false;
}

static bool names_path(ff_text key) {
    static const char *const endings[] = {"path", "dir", "directory", "folder", "cwd", "filename"};
    return ends_with_one_of(key, endings, FF_COUNT(endings));
}

bool ff_names_literal_text(ff_text key) {
    static const char *const endings[] = {"pattern", "regex",   "regexp",
                                          "latex",   "formula", "equation"};
    return names_path(key) || ends_with_one_of(key, endings, FF_COUNT(endings));
}

/* Whether $ or \( opens a formula shortly before `at`, on the same line. */
static bool is_in_formula(ff_text json, size_t at) {
    size_t dollars = 0;
    for (size_t i = at; i-- > 1 && at - i < REACH && json.data[i] != '"';) {
        if (json.data[i - 1] == '\\' && ff_is_among(json.data[i], "([")) {
            return true;
        }
        dollars += json.data[i] == '$' && json.data[i - 1] != '$';
    }
    ff_text after = {json.data + at, FF_MIN(json.length - at, REACH)};
    return dollars % 2 == 1 &&
           ff_text_find(after, FF_TEXT("$")) < ff_text_find(after, FF_TEXT("\""));
}

/* Source code asks this at most of its newlines, so two letters settle most. */
FF_INLINE bool is_command(ff_text word, const command *commands, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (memcmp(commands[i], word.data, 2) == 0 &&
            ff_text_equal_folded(word, ff_text_of(commands[i]))) {
            return true;
        }
    }
    return false;
}

bool ff_is_latex_command(ff_text word) {
    return word.length > 1 && (is_command(word, sure_commands, FF_COUNT(sure_commands)) ||
                               is_command(word, unsure_commands, FF_COUNT(unsure_commands)));
}

static bool takes_argument(ff_text rest) {
    return ff_text_starts(rest, "{") || ff_text_starts(rest, " {");
}

static bool is_latex(ff_text json, size_t at) {
    ff_text word = {json.data + at + 1, 2};
    int second = ff_byte_at(json, at + 2);
    /* Text has no use for a backspace, nor for a form feed in the middle of a sentence. */
    if (word.data[0] == 'b' || word.data[0] == 'f') {
        return word.data[0] == 'b' || ff_is_lower(second);
    }
    /* Most lines start with a word that no command has after its first letter. */
    if (!(word.data[0] == 'n'   ? ff_is_among(second, "aegilmou")
          : word.data[0] == 'r' ? ff_is_among(second, "abcfhim")
                                : ff_is_among(second, "abefhiort"))) {
        return false;
    }
    while (ff_is_letter(ff_byte_at(json, at + 1 + word.length))) {
        word.length++;
    }
    return is_command(word, sure_commands, FF_COUNT(sure_commands)) ||
           (is_command(word, unsure_commands, FF_COUNT(unsure_commands)) &&
            (takes_argument(ff_text_from(json, at + 1 + word.length)) || is_in_formula(json, at)));
}

/* Whether the string that opens at `quote` is the value, or the first item, of a key for a path. */
static bool is_under_path_key(ff_text json, size_t quote) {
    size_t end = quote;
    while (end > 0 && quote - end < REACH && ff_is_among(json.data[end - 1], " \r\n\t:[")) {
        end--;
    }
    return end > 0 && json.data[end - 1] == '"' && names_path((ff_text){json.data, end - 1});
}

FF_INLINE bool ends_path(char c) {
    return c == ' ' || c == '"' || c == '\'' || c == '`' || c == '(' || c == '=';
}

/* As in \\server, but not in LaTeX's \\begin{array}. */
static bool is_share(ff_text head) {
    return ff_text_starts(head, "\\\\") && !memchr(head.data, '{', head.length);
}

static bool is_in_path(ff_text json, size_t at) {
    int next = ff_byte_at(json, at + 2);
    if (!ff_is_lower(next) && !ff_is_digit(next)) {
        return false;
    }
    size_t start = at;
    while (start > 0 && at - start < REACH && !ends_path(json.data[start - 1])) {
        start--;
    }
    ff_text head = {json.data + start, at - start};
    bool opens_string = start > 0 && json.data[start - 1] == '"';
    if (!opens_string && (head.length < 2 || head.data[1] != ':')) {
        return false;
    }
    size_t end = at + 2;
    bool goes_on = false; /* To another name, or to an extension */
    for (; end < json.length && end - at < REACH && !ff_is_among(json.data[end], " \""); end++) {
        goes_on |= ff_is_among(json.data[end], "\\.") && ff_is_letter(ff_byte_at(json, end + 1));
    }
    bool fills_string = opens_string && ff_byte_at(json, end) == '"';
    /* "A:\n" and "Q:\n" start the lines of a dialogue, and "x:\n" ends one of Python. */
    bool has_drive = head.length >= 2 && head.data[1] == ':' && ff_is_letter(head.data[0]) &&
                     (head.length == 2 || head.data[2] == '\\') &&
                     !ff_is_among(head.data[0], "ABQabq") &&
                     (opens_string || !ff_is_lower(head.data[0]));
    if (has_drive) {
        return json.data[at + 1] != 'n' || goes_on || fills_string;
    }
    return fills_string &&
           (ff_text_is(head, ".") || ff_text_is(head, "..") || is_share(head) ||
            (head.length > 2 && head.data[0] == '%' && head.data[head.length - 1] == '%') ||
            is_under_path_key(json, start - 1));
}

static bool is_doubtful(ff_text json, size_t at) {
    if (json.data[at] != '\\' || !ff_is_among(json.data[at + 1], "ntrbf")) {
        return false;
    }
    size_t first = at;
    while (first > 0 && json.data[first - 1] == '\\') {
        first--;
    }
    return (at - first) % 2 == 0 && (is_latex(json, at) || is_in_path(json, at));
}

typedef unsigned char bytes __attribute__((vector_size(FF_PADDING)));

/* Marks each backslash that starts \b, or an escape before a small letter or a digit. Only those
 * can be doubtful. It reads two bytes past the chunk. */
FF_INLINE ff_chunk mark_suspects(const char *at) {
    bytes letters = (bytes)ff_load_chunk(at + 1);
    bytes next = (bytes)ff_load_chunk(at + 2);
    return (ff_chunk)(((bytes)ff_load_chunk(at) == '\\') &
                      ((letters == 'b') | (next - 'a' < 26) | (next - '0' < 10)) &
                      (letters >= 'b'));
}

enum {
    BLOCK_CHUNKS = 4,
    BLOCK = BLOCK_CHUNKS * FF_PADDING
};

/* The first doubtful escape in the block that starts at `at`, or SIZE_MAX. */
FF_INLINE size_t search_block(ff_text json, size_t at) {
    /* Bit N of each byte stands for the same byte of chunk N, so one test serves them all. */
    const uint64_t ones = 0x0101010101010101U;
    ff_chunk marks = {0};
    for (size_t chunk = 0; chunk < BLOCK_CHUNKS; chunk++) {
        marks |= mark_suspects(json.data + at + chunk * FF_PADDING) & ones << chunk;
    }
    size_t first = SIZE_MAX;
    uint64_t bits = ff_little_endian(marks[0]) | ff_little_endian(marks[1]) << BLOCK_CHUNKS;
    for (; bits; bits &= bits - 1) {
        size_t bit = (size_t)__builtin_ctzll(bits);
        size_t chunk = bit % BLOCK_CHUNKS;
        size_t half = bit / BLOCK_CHUNKS % 2;
        size_t suspect = at + chunk * FF_PADDING + 8 * half + bit / 8;
        if (suspect < first && is_doubtful(json, suspect)) {
            first = suspect;
        }
    }
    return first;
}

static size_t next_backslash(ff_text json, size_t at) {
    const char *found = at < json.length ? memchr(json.data + at, '\\', json.length - at) : NULL;
    return found ? (size_t)(found - json.data) : json.length;
}

size_t ff_find_doubtful_escape(ff_text json) {
    size_t at = next_backslash(json, 0);
    for (; json.length - at >= BLOCK + 2; at = next_backslash(json, at + BLOCK)) {
        size_t first = search_block(json, at);
        if (first != SIZE_MAX) {
            return first;
        }
    }
    for (; at + 1 < json.length; at = next_backslash(json, at + 1)) {
        if (is_doubtful(json, at)) {
            return at;
        }
    }
    return SIZE_MAX;
}
