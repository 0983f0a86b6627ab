/* Literals, escapes, classes and group names. */
#include "base/sort.h"
#include "schema/pattern/parser.h"
#include "schema/pattern/unicode.h"

/* What an escape gives in place of a character when it has added a whole set. */
#define WHOLE_SET UINT32_MAX

enum {
    MOST_LOOKUPS = 1000,
    STEPS_PER_LOOKUP = 400
};

static const ff_range digits[] = {{'0', '9'}};
static const ff_range word_characters[] = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
static const ff_range line_breaks[] = {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}};
static const ff_range spaces[] = {
    {'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
    {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF},
};

FF_INLINE void add_range(ff_regex_parser *p, uint32_t first, uint32_t last) {
    if (p->mode != FF_REGEX_BUILD) {
        return;
    }
    if (!FF_RESERVE(p->arena->allocator, p->ranges, p->range_capacity, p->range_count + 1)) {
        ff_regex_stop(p, FORMFIT_NO_MEMORY, NULL);
        return;
    }
    p->ranges[p->range_count++] = (ff_range){first, last};
}

/* `ranges` are sorted, and touch neither each other nor either end of Unicode. */
static uint32_t add_ranges(ff_regex_parser *p, const ff_range *ranges, size_t count, bool negated) {
    uint32_t gap = 0;
    for (size_t i = 0; i < count; i++) {
        add_range(p, negated ? gap : ranges[i].first,
                  negated ? ranges[i].first - 1 : ranges[i].last);
        gap = ranges[i].last + 1;
    }
    if (negated) {
        add_range(p, gap, FF_LAST_CODE_POINT);
    }
    return WHOLE_SET;
}

/* Asks PCRE2 whether `subject` fits `rule`, which is slow enough to need a limit. */
static void look_up(ff_regex_parser *p, const char *rule, ff_text subject, const char *fault) {
    p->regex->lookup_steps += STEPS_PER_LOOKUP;
    if (++p->lookups > MOST_LOOKUPS) {
        ff_regex_stop(p, FORMFIT_UNDECIDED,
                      "it has more than 1,000 Unicode scripts and group names beyond ASCII");
        return;
    }
    ff_match match = ff_unicode_check(p->arena->allocator, rule, subject);
    if (match != FF_MATCH) {
        ff_regex_stop(p, match == FF_MATCH_NO_MEMORY ? FORMFIT_NO_MEMORY : FORMFIT_BAD_SCHEMA,
                      fault);
    }
}

static void add_property(ff_regex_parser *p, ff_character_set *set, const char *name,
                         bool negated) {
    size_t size = strlen(name) + 1;
    ff_property_use *use = ff_regex_allocate(p, sizeof *use + size);
    if (use) {
        *use = (ff_property_use){memcpy(use + 1, name, size), negated, set->properties};
        set->properties = use;
    }
}

static FF_NOINLINE uint32_t read_property(ff_regex_parser *p, ff_character_set *set, bool negated) {
    static const char unknown[] = "\\p must be followed by a Unicode property in braces, such as "
                                  "{L}, {Alphabetic} or {Script=Greek}";
    const char *close =
        ff_regex_takes(p, '{') ? memchr(p->at, '}', (size_t)(p->end - p->at)) : NULL;
    char name[FF_PROPERTY_NAME_SIZE];
    if (!close || !ff_property_name((ff_text){p->at, (size_t)(close - p->at)}, name)) {
        ff_regex_fail(p, unknown);
        return WHOLE_SET;
    }
    p->at = close + 1;
    if (strchr(name, '=')) {
        char rule[FF_PROPERTY_RULE_SIZE];
        look_up(p, ff_property_rule(rule, name, '?'), FF_TEXT(""), unknown);
    }
    if (p->mode == FF_REGEX_BUILD) {
        bool inverse = name[0] == '^';
        add_property(p, set, name + inverse, negated != inverse);
    }
    return WHOLE_SET;
}

static bool read_hex(ff_regex_parser *p, int count, uint32_t *value) {
    *value = 0;
    for (; count > 0; count--) {
        if (p->at == p->end || ff_hex_digit(*p->at) < 0) {
            return false;
        }
        *value = *value << 4 | (uint32_t)ff_hex_digit(*p->at++);
    }
    return true;
}

static uint32_t read_braced_code_point(ff_regex_parser *p) {
    const char *start = p->at;
    uint32_t value = 0;
    for (uint32_t digit = 0; value <= FF_LAST_CODE_POINT && read_hex(p, 1, &digit);) {
        value = value << 4 | digit;
    }
    if (p->at == start || value > FF_LAST_CODE_POINT || !ff_regex_takes(p, '}')) {
        ff_regex_fail(p, "\\u{...} must hold a hexadecimal number up to 10FFFF");
        return 0;
    }
    return value;
}

static uint32_t read_unicode_escape(ff_regex_parser *p) {
    if (ff_regex_takes(p, '{')) {
        return read_braced_code_point(p);
    }
    uint32_t high = 0;
    if (!read_hex(p, 4, &high)) {
        ff_regex_fail(p, "\\u must be followed by four hexadecimal digits");
    }
    const char *after = p->at;
    uint32_t low = 0;
    if ((high & 0xFC00) == 0xD800 && ff_regex_takes(p, '\\') && ff_regex_takes(p, 'u') &&
        read_hex(p, 4, &low) && (low & 0xFC00) == 0xDC00) {
        return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
    }
    p->at = after;
    return high;
}

/* Other dialects give letters such as \A and \h a meaning, so those are never taken as literal. */
static uint32_t check_identity_escape(ff_regex_parser *p, uint32_t c, bool in_class) {
    if (ff_is_letter((int)c) || ff_is_digit((int)c)) {
        ff_regex_fail(p, c == 'A' || c == 'Z' || c == 'z'
                             ? "ECMA-262 has no \\A, \\Z or \\z; use ^ and $"
                             : "a backslash stands before a letter or digit that it gives no "
                               "meaning in ECMA-262");
    } else if (p->mode == FF_REGEX_CHECK_STRICTLY && !(in_class && c == '-') &&
               !(c > 0 && c < 0x80 && strchr("^$\\.*+?()[]{}|/", (int)c))) {
        ff_regex_fail(p, "a backslash stands before a character that needs none");
    }
    return c;
}

static uint32_t read_character_escape(ff_regex_parser *p, uint32_t c, bool in_class) {
    uint32_t value = 0;
    switch (c) {
    case 'b':
        return '\b';
    case 'f':
        return '\f';
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    case 'v':
        return '\v';
    case 'u':
        return read_unicode_escape(p);
    case 'x':
        if (!read_hex(p, 2, &value)) {
            ff_regex_fail(p, "\\x must be followed by two hexadecimal digits");
        }
        return value;
    case 'c':
        if (p->at < p->end && ff_is_letter(*p->at)) {
            return (uint32_t)*p->at++ % 32;
        }
        ff_regex_fail(p, "\\c must be followed by a letter");
        return 0;
    case '0':
        if (p->at < p->end && ff_is_digit(*p->at)) {
            ff_regex_fail(p, "octal escapes are not allowed; use \\x and two hexadecimal digits");
        }
        return 0;
    default:
        return check_identity_escape(p, c, in_class);
    }
}

static uint32_t read_escape(ff_regex_parser *p, ff_character_set *set, bool in_class) {
    if (p->at == p->end) {
        ff_regex_fail(p, "it ends with a backslash");
        return 0;
    }
    uint32_t c = ff_utf8_next(&p->at);
    switch (c) {
    case 'd':
    case 'D':
        return add_ranges(p, digits, FF_COUNT(digits), c == 'D');
    case 's':
    case 'S':
        return add_ranges(p, spaces, FF_COUNT(spaces), c == 'S');
    case 'w':
    case 'W':
        return add_ranges(p, word_characters, FF_COUNT(word_characters), c == 'W');
    case 'p':
    case 'P':
        return read_property(p, set, c == 'P');
    default:
        return read_character_escape(p, c, in_class);
    }
}

FF_INLINE uint32_t read_character(ff_regex_parser *p, ff_character_set *set, bool in_class) {
    uint32_t c = ff_utf8_next(&p->at);
    return c == '\\' ? read_escape(p, set, in_class) : c;
}

FF_INLINE void add_character(ff_regex_parser *p, uint32_t c) {
    if (c != WHOLE_SET) {
        add_range(p, c, c);
    }
}

static void read_class_member(ff_regex_parser *p, ff_character_set *set) {
    uint32_t first = read_character(p, set, true);
    if (p->end - p->at < 2 || p->at[0] != '-' || p->at[1] == ']') {
        add_character(p, first);
        return;
    }
    p->at++;
    uint32_t last = read_character(p, set, true);
    if (first != WHOLE_SET && last != WHOLE_SET) {
        if (first > last) {
            ff_regex_fail(p, "a range in [] is out of order");
        }
        add_range(p, first, last);
    } else if (p->mode == FF_REGEX_CHECK_STRICTLY) {
        ff_regex_fail(p, "a range in [] must run between two characters");
    } else {
        add_character(p, first);
        add_character(p, '-');
        add_character(p, last);
    }
}

static void read_class(ff_regex_parser *p, ff_character_set *set) {
    set->negated = ff_regex_takes(p, '^');
    while (p->at < p->end && *p->at != ']') {
        read_class_member(p, set);
    }
    if (!ff_regex_takes(p, ']')) {
        ff_regex_fail(p, "a [ is never closed");
    }
}

/* Joins sorted ranges in place, and returns how many are left. There is at least one. */
static size_t join_ranges(ff_range *ranges, size_t count) {
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (ranges[i].first > ranges[last].last + 1) {
            ranges[++last] = ranges[i];
        } else {
            ranges[last].last = FF_MAX(ranges[last].last, ranges[i].last);
        }
    }
    return last + 1;
}

void ff_regex_read_set(ff_regex_parser *p, ff_character_set *set) {
    p->range_count = 0;
    if (ff_regex_takes(p, '[')) {
        read_class(p, set);
    } else if (ff_regex_takes(p, '.')) {
        add_ranges(p, line_breaks, FF_COUNT(line_breaks), true);
    } else {
        add_character(p, read_character(p, set, false));
    }
    if (!ff_merge_sort(p->ranges, p->range_count, sizeof *p->ranges, ff_number_comes_before,
                       p->arena->allocator)) {
        ff_regex_stop(p, FORMFIT_NO_MEMORY, NULL);
    } else if (p->range_count > 0) {
        size_t count = join_ranges(p->ranges, p->range_count);
        ff_range *ranges = ff_regex_allocate(p, count * sizeof *ranges);
        if (ranges) {
            set->ranges = memcpy(ranges, p->ranges, count * sizeof *ranges);
            set->range_count = count;
        }
    }
}

static bool is_ascii_name(ff_text name) {
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        if (!ff_is_letter(c) && c != '_' && c != '$' && !(i > 0 && ff_is_digit(c))) {
            return false;
        }
    }
    return name.length > 0;
}

ff_text ff_regex_read_name(ff_regex_parser *p) {
    static const char fault[] = "a group's name must be an identifier, followed by >";
    const char *close = memchr(p->at, '>', (size_t)(p->end - p->at));
    if (!close) {
        ff_regex_fail(p, fault);
        return FF_NO_TEXT;
    }
    char *bytes = ff_regex_allocate(p, (size_t)(close - p->at) + 1);
    ff_text name = {bytes, 0};
    while (bytes && p->at < close) {
        uint32_t c = ff_utf8_next(&p->at);
        c = c == '\\' && ff_regex_takes(p, 'u') ? read_unicode_escape(p) : c;
        name.length += ff_utf8_encode(bytes + name.length, c);
    }
    if (ff_regex_takes(p, '>') && !is_ascii_name(name)) {
        look_up(p, "^[\\p{IDS}$_][\\p{IDC}$\\x{200C}\\x{200D}]*+\\z", name, fault);
    }
    return name;
}
