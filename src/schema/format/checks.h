/* The grammars of the formats. */
#ifndef FF_SCHEMA_FORMAT_CHECKS_H
#define FF_SCHEMA_FORMAT_CHECKS_H

#include "schema/pattern.h"

bool ff_is_date(ff_text text);
bool ff_is_time(ff_text text);
bool ff_is_date_time(ff_text text);
bool ff_is_duration(ff_text text);

bool ff_is_ipv4(ff_text text);
bool ff_is_ipv6(ff_text text);
bool ff_is_email(ff_text text);
/* Labels of letters, digits and hyphens, with no regard to Punycode. */
bool ff_is_plain_hostname(ff_text text);

bool ff_is_uri(ff_text text);
bool ff_is_uri_reference(ff_text text);
bool ff_is_iri(ff_text text);
bool ff_is_iri_reference(ff_text text);
bool ff_is_uri_template(ff_text text);

bool ff_is_uuid(ff_text text);
bool ff_is_json_pointer(ff_text text);
bool ff_is_relative_json_pointer(ff_text text);
/* From 2020-12 on, the number of levels may be followed by a shift of the index, as in 0+1. */
bool ff_is_shifting_json_pointer(ff_text text);

/* These may need Unicode tables, and so memory and steps. */
ff_match ff_check_hostname(ff_text text, ff_matcher *matcher, int64_t *steps);
ff_match ff_check_idn_hostname(ff_text text, ff_matcher *matcher, int64_t *steps);
ff_match ff_check_idn_email(ff_text text, ff_matcher *matcher, int64_t *steps);

/* What follows the @ of a mailbox whose local part is sound; otherwise absent. */
ff_text ff_mailbox_domain(ff_text text, bool international);
/* An IP address in brackets, as a mailbox has it. */
bool ff_is_address_literal(ff_text text);

enum {
    FF_LONGEST_LABEL = 63,
    FF_LONGEST_HOSTNAME = 253
};

/* Where an ASCII character may stand as itself. */
enum {
    FF_IN_HEX = 1 << 0,
    FF_IN_LABEL = 1 << 1,
    FF_IN_ATOM = 1 << 2,
    FF_IN_SCHEME = 1 << 3,
    FF_IN_HOST = 1 << 4,
    FF_IN_USER = 1 << 5,
    FF_IN_PATH = 1 << 6,
    FF_IN_QUERY = 1 << 7
};

extern const uint8_t ff_format_characters[256];

FF_INLINE unsigned ff_places_of(char c) {
    return ff_format_characters[(unsigned char)c];
}

/* Steps over the characters that may stand in `place`. */
FF_INLINE const char *ff_skip_in(const char *at, const char *end, unsigned place) {
    while (end - at >= 4 && (ff_places_of(at[0]) & ff_places_of(at[1]) & ff_places_of(at[2]) &
                             ff_places_of(at[3]) & place)) {
        at += 4;
    }
    while (at < end && (ff_places_of(*at) & place)) {
        at++;
    }
    return at;
}

FF_INLINE const char *ff_skip_digits(const char *at, const char *end) {
    while (at < end && ff_is_digit(*at)) {
        at++;
    }
    return at;
}

FF_INLINE ff_text ff_text_between(const char *start, const char *end) {
    return (ff_text){start, (size_t)(end - start)};
}

#endif
