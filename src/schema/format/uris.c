/* URIs (RFC 3986), IRIs (RFC 3987) and URI templates (RFC 6570). */
#include "schema/format/checks.h"

/* Which characters beyond ASCII may stand as themselves. */
typedef enum repertoire {
    ASCII_ONLY,
    UNICODE,
    UNICODE_AND_PRIVATE
} repertoire;

static bool is_in_repertoire(uint32_t c, repertoire allowed) {
    if (c >= 0x10000 && (c & 0xFFFF) > 0xFFFD) {
        return false;
    }
    if ((c >= 0xE000 && c <= 0xF8FF) || c >= 0xF0000) {
        return allowed == UNICODE_AND_PRIVATE;
    }
    return (c >= 0xA0 && c <= 0xD7FF) || (c >= 0xF900 && c <= 0xFDCF) ||
           (c >= 0xFDF0 && c <= 0xFFEF) || (c >= 0x10000 && c < 0xE0000) || c >= 0xE1000;
}

/* Steps over one percent-encoded byte or one character of the repertoire, if it is there. */
FF_INLINE const char *skip_encoded(const char *at, const char *end, repertoire allowed) {
    if (at == end) {
        return at;
    }
    if (*at == '%') {
        return end - at >= 3 && (ff_places_of(at[1]) & ff_places_of(at[2]) & FF_IN_HEX) ? at + 3
                                                                                        : at;
    }
    const char *next = at;
    return allowed != ASCII_ONLY && is_in_repertoire(ff_utf8_next(&next), allowed) ? next : at;
}

FF_INLINE const char *skip_part(const char *at, const char *end, unsigned place,
                                repertoire allowed) {
    for (;;) {
        const char *stop = ff_skip_in(at, end, place);
        at = skip_encoded(stop, end, allowed);
        if (at == stop) {
            return at;
        }
    }
}

static bool is_future_address(const char *at, const char *end) {
    if (at == end || ff_lower(*at) != 'v') {
        return false;
    }
    const char *dot = ff_skip_in(at + 1, end, FF_IN_HEX);
    return dot > at + 1 && end - dot > 1 && *dot == '.' && ff_skip_in(dot, end, FF_IN_USER) == end;
}

/* Stops at the bracket if the address in it is not sound. */
static const char *skip_host(const char *at, const char *end, repertoire allowed) {
    if (at == end || *at != '[') {
        return skip_part(at, end, FF_IN_HOST, allowed);
    }
    const char *close = memchr(at, ']', (size_t)(end - at));
    bool sound =
        close && (ff_is_ipv6(ff_text_between(at + 1, close)) || is_future_address(at + 1, close));
    return sound ? close + 1 : at;
}

FF_INLINE bool ends_authority(const char *at, const char *end) {
    return at == end || *at == '/' || *at == '?' || *at == '#';
}

static const char *skip_host_and_port(const char *at, const char *end, repertoire allowed) {
    at = skip_host(at, end, allowed);
    return at < end && *at == ':' ? ff_skip_digits(at + 1, end) : at;
}

/* NULL if the authority is not sound. Few have a user, so the host is tried first. */
static const char *skip_authority(const char *start, const char *end, repertoire allowed) {
    const char *at = skip_host_and_port(start, end, allowed);
    if (ends_authority(at, end)) {
        return at;
    }
    at = skip_part(start, end, FF_IN_USER, allowed);
    if (at == end || *at != '@') {
        return NULL;
    }
    at = skip_host_and_port(at + 1, end, allowed);
    return ends_authority(at, end) ? at : NULL;
}

/* Steps over a scheme and its colon, if they are there. */
FF_INLINE const char *skip_scheme(const char *at, const char *end) {
    const char *colon = ff_skip_in(at, end, FF_IN_SCHEME);
    return colon < end && *colon == ':' && ff_is_letter(*at) ? colon + 1 : at;
}

static bool first_segment_has_colon(const char *at, const char *end) {
    while (!ends_authority(at, end) && *at != ':') {
        at++;
    }
    return at < end && *at == ':';
}

FF_INLINE bool is_reference(ff_text text, bool needs_scheme, repertoire allowed) {
    const char *end = text.data + text.length;
    const char *at = skip_scheme(text.data, end);
    if (at == text.data && (needs_scheme || first_segment_has_colon(at, end))) {
        return false;
    }
    if (end - at >= 2 && at[0] == '/' && at[1] == '/') {
        at = skip_authority(at + 2, end, allowed);
        if (!at) {
            return false;
        }
    }
    at = skip_part(at, end, FF_IN_PATH, allowed);
    if (at < end && *at == '?') {
        at = skip_part(at, end, FF_IN_QUERY, allowed == UNICODE ? UNICODE_AND_PRIVATE : allowed);
    }
    if (at < end && *at == '#') {
        at = skip_part(at + 1, end, FF_IN_QUERY, allowed);
    }
    return at == end;
}

bool ff_is_uri(ff_text text) {
    return is_reference(text, true, ASCII_ONLY);
}

bool ff_is_uri_reference(ff_text text) {
    return is_reference(text, false, ASCII_ONLY);
}

bool ff_is_iri(ff_text text) {
    return is_reference(text, true, UNICODE);
}

bool ff_is_iri_reference(ff_text text) {
    return is_reference(text, false, UNICODE);
}

static const char *skip_name_character(const char *at, const char *end) {
    bool plain = at < end && ff_is_word_character((unsigned char)*at);
    return plain ? at + 1 : skip_encoded(at, end, ASCII_ONLY);
}

/* Steps over a variable's name and its modifier. NULL if they are not sound. */
static const char *skip_variable(const char *at, const char *end) {
    bool needs_character = true;
    for (;;) {
        const char *next = skip_name_character(at, end);
        if (next > at) {
            at = next;
            needs_character = false;
        } else if (needs_character || at == end) {
            return NULL;
        } else if (*at == '.') {
            at++;
            needs_character = true;
        } else {
            break;
        }
    }
    if (*at != ':') {
        return *at == '*' ? at + 1 : at;
    }
    const char *stop = ff_skip_digits(++at, end);
    return stop > at && stop - at <= 4 && *at != '0' ? stop : NULL;
}

/* `at` is past the opening brace. NULL if the expression is not sound. */
static const char *skip_expression(const char *at, const char *end) {
    if (at < end && *at != '\0' && strchr("+#./;?&=,!@|", *at)) {
        at++;
    }
    for (;;) {
        at = skip_variable(at, end);
        if (!at || at == end || (*at != ',' && *at != '}')) {
            return NULL;
        }
        if (*at++ == '}') {
            return at;
        }
    }
}

bool ff_is_uri_template(ff_text text) {
    const char *end = text.data + text.length;
    for (const char *at = text.data; at;) {
        at = skip_part(at, end, FF_IN_QUERY, UNICODE_AND_PRIVATE);
        if (at == end) {
            return true;
        }
        if (*at == '{') {
            at = skip_expression(at + 1, end);
        } else {
            at = *at == '#' || *at == '[' || *at == ']' ? at + 1 : NULL;
        }
    }
    return false;
}
