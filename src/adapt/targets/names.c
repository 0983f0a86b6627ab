#include "adapt/targets/names.h"

#include <stdio.h>

enum {
    SUFFIX_ROOM = 24
};

static const struct {
    const char *punctuation; /* Allowed beside letters, digits and _. NULL allows nearly all. */
    size_t longest;
    bool letter_first;
    const char *words;
} rules[] = {
    [FF_ANY_NAME] = {NULL, SIZE_MAX, false, "any text"},
    [FF_NONEMPTY_NAME] = {NULL, SIZE_MAX, false, "text that is not empty"},
    [FF_UNQUOTED_NAME] = {NULL, SIZE_MAX, false, "text with no double quote or line break"},
    [FF_DOTTED_NAME] = {".-", 64, false, "1 to 64 ASCII letters, digits, _ . and -"},
    [FF_DASHED_NAME] = {"-", 64, false, "1 to 64 ASCII letters, digits, _ and -"},
    [FF_IDENTIFIER] = {"", 64, true, "1 to 64 ASCII letters, digits and _, with no digit first"},
    [FF_QUALIFIED_NAME] = {".:-", 128, true,
                           "1 to 128 ASCII letters, digits, _ . : and -, with a letter or _ first"},
};

FF_INLINE bool allows(ff_name_rule rule, char c) {
    if (!rules[rule].punctuation) {
        return rule != FF_UNQUOTED_NAME || (c != '"' && c != '\n' && c != '\r');
    }
    return ff_is_letter(c) || ff_is_digit(c) || c == '_' ||
           (c != '\0' && strchr(rules[rule].punctuation, c));
}

static bool may_start(ff_name_rule rule, char c) {
    return !rules[rule].letter_first || ff_is_letter(c) || c == '_';
}

bool ff_name_is_legal(ff_name_rule rule, ff_text name) {
    if (rule == FF_ANY_NAME || rule == FF_NONEMPTY_NAME) {
        return rule == FF_ANY_NAME || name.length > 0;
    }
    if (rule == FF_UNQUOTED_NAME) {
        size_t at = 0;
        while (at < name.length &&
               ((unsigned char)name.data[at] > '"' || allows(rule, name.data[at]))) {
            at++;
        }
        return at == name.length;
    }
    if (name.length == 0 || name.length > rules[rule].longest || !may_start(rule, name.data[0])) {
        return false;
    }
    for (size_t i = 0; i < name.length; i++) {
        if (!allows(rule, name.data[i])) {
            return false;
        }
    }
    return true;
}

const char *ff_name_rule_words(ff_name_rule rule) {
    return rules[rule].words;
}

/* `out` has room for one more byte than `name`. A run of other characters becomes one stand-in. */
static size_t legalise(char *out, ff_name_rule rule, ff_text name) {
    bool narrow = rules[rule].punctuation != NULL;
    size_t length = 0;
    if (narrow && (name.length == 0 || !may_start(rule, name.data[0]))) {
        out[length++] = '_';
    }
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        if (allows(rule, c)) {
            out[length++] = c;
        } else if (!narrow) {
            out[length++] = c == '"' ? '\'' : ' ';
        } else if (length == 0 || out[length - 1] != '_') {
            out[length++] = '_';
        }
    }
    return FF_MIN(length, rules[rule].longest);
}

ff_text ff_claim_name(ff_map *taken, ff_name_rule rule, ff_text wanted, void *owner) {
    char *text = ff_arena_allocate(taken->arena, wanted.length + 1 + SUFFIX_ROOM);
    if (!text) {
        return FF_NO_TEXT;
    }
    size_t stem = legalise(text, rule, wanted);
    ff_text name = {text, stem};
    for (size_t number = 2; ff_map_get(taken, name); number++) {
        /* Counting up from 2 for each of many like names would take quadratic time. */
        number = number > 9 ? FF_MAX(number, taken->count) : number;
        char suffix[SUFFIX_ROOM];
        size_t length = (size_t)snprintf(suffix, sizeof suffix, "_%zu", number);
        stem = FF_MIN(stem, rules[rule].longest - length);
        memcpy(text + stem, suffix, length);
        name.length = stem + length;
    }
    return ff_map_set(taken, name, owner) ? name : FF_NO_TEXT;
}
