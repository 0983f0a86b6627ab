/* Host names and mailboxes with internationalised labels (IDNA2008). */
#include "schema/format/checks.h"

#include "schema/pattern/unicode.h"

#ifdef FF_HAVE_IDN2
#include <idn2.h>
#endif

enum {
    LABEL_BYTES = 4 * FF_LONGEST_LABEL,
    NAME_BYTES = 4 * (FF_LONGEST_HOSTNAME + FF_LONGEST_LABEL + 2),
    STEPS_PER_LABEL = 1000,
    STEPS_PER_LABEL_BYTE = 100,
    STEPS_FOR_DIRECTIONS = 4000
};

typedef enum name_kind {
    ASCII_NAME,
    UNICODE_NAME,
    MAIL_DOMAIN /* Mail software lowers its case and normalises it before use. */
} name_kind;

/* The labels read so far. */
typedef struct host {
    name_kind kind;
    size_t ascii_length; /* With a dot after each label */
    bool international;
    size_t length;
    char unicode[NAME_BYTES];
} host;

static bool is_ascii(ff_text text) {
    return ff_utf8_count(text) == text.length;
}

static bool is_punycode(ff_text label) {
    return label.length >= 4 && ff_text_equal_folded((ff_text){label.data, 4}, FF_TEXT("xn--"));
}

static ff_match append_label(host *name, ff_text unicode, size_t ascii_length) {
    name->ascii_length += ascii_length + 1;
    if (name->ascii_length > FF_LONGEST_HOSTNAME + 1 ||
        unicode.length >= NAME_BYTES - name->length) {
        return FF_MISMATCH;
    }
    memcpy(name->unicode + name->length, unicode.data, unicode.length);
    name->length += unicode.length;
    name->unicode[name->length++] = '.';
    return FF_MATCH;
}

#ifdef FF_HAVE_IDN2

static ff_match refusal(int code) {
    return code == IDN2_MALLOC ? FF_MATCH_NO_MEMORY : FF_MISMATCH;
}

/* `punycode` is NULL, or the spelling that `unicode` must encode to. */
static ff_match add_unicode_label(host *name, const char *unicode, const char *punycode) {
    ff_text label = ff_text_of(unicode);
    if (is_ascii(label) || unicode[0] == '-' || unicode[label.length - 1] == '-') {
        return FF_MISMATCH;
    }
    uint8_t *encoded = NULL;
    int flags = name->kind == MAIL_DOMAIN && !punycode ? IDN2_NFC_INPUT : 0;
    int code = idn2_register_u8((const uint8_t *)unicode, NULL, &encoded, flags);
    if (code != IDN2_OK) {
        return refusal(code);
    }
    ff_text ascii = ff_text_of((const char *)encoded);
    bool sound = ascii.length <= FF_LONGEST_LABEL && (!punycode || ff_text_is(ascii, punycode));
    idn2_free(encoded);
    return sound ? append_label(name, label, ascii.length) : FF_MISMATCH;
}

static ff_match add_international_label(host *name, ff_text label) {
    bool punycode = is_ascii(label);
    char copy[LABEL_BYTES + 1];
    memcpy(copy, label.data, label.length);
    copy[label.length] = '\0';
    for (size_t i = 0; i < label.length && (punycode || name->kind == MAIL_DOMAIN); i++) {
        copy[i] = ff_lower(copy[i]);
    }
    if (!punycode) {
        return add_unicode_label(name, copy, NULL);
    }
    char *unicode = NULL;
    int code = idn2_to_unicode_8z8z(copy, &unicode, 0);
    if (code != IDN2_OK) {
        return refusal(code);
    }
    ff_match match = add_unicode_label(name, unicode, copy);
    idn2_free(unicode);
    return match;
}

#else

static ff_match add_international_label(host *name, ff_text label) {
    (void)name;
    (void)label;
    return FF_MATCH_UNDECIDED;
}

#endif

static ff_match add_label(host *name, ff_text label, int64_t *steps) {
    if (is_ascii(label)) {
        if (!ff_is_plain_hostname(label)) {
            return FF_MISMATCH;
        }
        if (!is_punycode(label)) {
            /* IDNA reserves the other labels that have hyphens there. */
            bool reserved = label.length > 4 && label.data[2] == '-' && label.data[3] == '-';
            return reserved && name->kind == UNICODE_NAME ? FF_MISMATCH
                                                          : append_label(name, label, label.length);
        }
    }
    if (label.length > LABEL_BYTES || memchr(label.data, '\0', label.length) ||
        ff_utf8_valid_prefix(label) < label.length) {
        return FF_MISMATCH;
    }
    name->international = true;
    *steps -= STEPS_PER_LABEL + STEPS_PER_LABEL_BYTE * (int64_t)label.length;
    return add_international_label(name, label);
}

#define RIGHT_TO_LEFT "\\p{bc=R}\\p{bc=AL}"
#define NEUTRAL "\\p{bc=ES}\\p{bc=ET}\\p{bc=ON}\\p{bc=BN}\\p{bc=NSM}"
#define LABEL_GOES_ON(letters) "(?:[" letters NEUTRAL "]*[" letters "])?\\p{bc=NSM}*\\."
#define NOTHING_RIGHT_TO_LEFT "[^" RIGHT_TO_LEFT "\\p{bc=AN}]*+"
#define LEFT_TO_RIGHT_LABEL "\\p{bc=L}" LABEL_GOES_ON("\\p{bc=L}\\p{bc=EN}")
/* These two run right to left. */
#define LABEL_WITH_EUROPEAN_DIGITS "[" RIGHT_TO_LEFT "]" LABEL_GOES_ON(RIGHT_TO_LEFT "\\p{bc=EN}")
#define LABEL_WITH_ARABIC_DIGITS "[" RIGHT_TO_LEFT "]" LABEL_GOES_ON(RIGHT_TO_LEFT "\\p{bc=AN}")

/* RFC 5893 binds every label of a name in which one runs right to left. libidn2 sees one label at a
 * time, and lets a label mix two kinds of digits. */
static ff_match check_directions(const host *name, ff_matcher *matcher, int64_t *steps) {
    static const char rule[] = "^(?:" NOTHING_RIGHT_TO_LEFT "|(?>" LEFT_TO_RIGHT_LABEL
                               "|" LABEL_WITH_EUROPEAN_DIGITS "|" LABEL_WITH_ARABIC_DIGITS ")+)\\z";
    *steps -= STEPS_FOR_DIRECTIONS;
    return ff_unicode_check(matcher->allocator, rule, (ff_text){name->unicode, name->length});
}

static bool is_full_stop(uint32_t c) {
    return c == '.' || c == 0x3002 || c == 0xFF0E || c == 0xFF61;
}

static FF_NOINLINE ff_match check_labels(ff_text text, name_kind kind, ff_matcher *matcher,
                                         int64_t *steps) {
    host name = {.kind = kind};
    const char *end = text.data + text.length;
    const char *label = text.data;
    for (const char *at = label; at < end;) {
        const char *stop = at;
        if (is_full_stop(ff_utf8_next(&at))) {
            ff_match match = add_label(&name, ff_text_between(label, stop), steps);
            if (match != FF_MATCH) {
                return match;
            }
            label = at;
        }
    }
    ff_match match = add_label(&name, ff_text_between(label, end), steps);
    return match == FF_MATCH && name.international ? check_directions(&name, matcher, steps)
                                                   : match;
}

static ff_match check_name(ff_text text, name_kind kind, ff_matcher *matcher, int64_t *steps) {
    if (!ff_is_plain_hostname(text)) {
        return kind == ASCII_NAME ? FF_MISMATCH : check_labels(text, kind, matcher, steps);
    }
    bool may_be_punycode = ff_text_find(text, FF_TEXT("--")) != SIZE_MAX;
    return may_be_punycode ? check_labels(text, kind, matcher, steps) : FF_MATCH;
}

ff_match ff_check_hostname(ff_text text, ff_matcher *matcher, int64_t *steps) {
    return check_name(text, ASCII_NAME, matcher, steps);
}

ff_match ff_check_idn_hostname(ff_text text, ff_matcher *matcher, int64_t *steps) {
    return check_name(text, UNICODE_NAME, matcher, steps);
}

ff_match ff_check_idn_email(ff_text text, ff_matcher *matcher, int64_t *steps) {
    ff_text domain = ff_mailbox_domain(text, true);
    if (!domain.data) {
        return FF_MISMATCH;
    }
    return ff_is_address_literal(domain) ? FF_MATCH
                                         : check_name(domain, MAIL_DOMAIN, matcher, steps);
}
