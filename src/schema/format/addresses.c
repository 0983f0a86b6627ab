/* IP addresses, host names and mailboxes in ASCII. */
#include "schema/format/checks.h"

enum {
    IPV6_GROUPS = 8,
    LONGEST_LOCAL_PART = 64
};

bool ff_is_ipv4(ff_text text) {
    const char *at = text.data;
    const char *end = at + text.length;
    for (int part = 0; part < 4; part++) {
        if (part > 0 && (at == end || *at++ != '.')) {
            return false;
        }
        const char *start = at;
        int value = 0;
        for (; at < end && at - start < 3 && ff_is_digit(*at); at++) {
            value = value * 10 + *at - '0';
        }
        /* A leading zero would be read as octal by some. */
        if (at == start || value > 255 || (*start == '0' && at - start > 1)) {
            return false;
        }
    }
    return at == end;
}

bool ff_is_ipv6(ff_text text) {
    const char *end = text.data + text.length;
    bool shortened = ff_text_starts(text, "::");
    const char *at = text.data + (shortened ? 2 : 0);
    size_t groups = 0;
    while (at < end) {
        const char *stop = ff_skip_in(at, end, FF_IN_HEX);
        if (stop < end && *stop == '.' && ff_is_ipv4(ff_text_between(at, end))) {
            groups += 2;
            break;
        }
        if (stop == at || stop - at > 4 || (stop < end && (*stop != ':' || stop + 1 == end))) {
            return false;
        }
        groups++;
        at = stop < end ? stop + 1 : end;
        if (at < end && *at == ':' && !shortened) {
            shortened = true;
            at++;
        }
    }
    return shortened ? groups < IPV6_GROUPS : groups == IPV6_GROUPS;
}

bool ff_is_plain_hostname(ff_text text) {
    const char *at = text.data;
    const char *end = at + text.length;
    if (text.length > FF_LONGEST_HOSTNAME) {
        return false;
    }
    for (;;) {
        const char *stop = ff_skip_in(at, end, FF_IN_LABEL);
        if (stop == at || stop - at > FF_LONGEST_LABEL || *at == '-' || stop[-1] == '-') {
            return false;
        }
        if (stop == end || *stop != '.') {
            return stop == end;
        }
        at = stop + 1;
    }
}

/* The length of the non-ASCII character at `at`, or 0 for ASCII and for a lone surrogate. */
static size_t wide_length(const char *at) {
    const char *next = at;
    uint32_t c = ff_utf8_next(&next);
    return c >= 0x80 && (c < 0xD800 || c > 0xDFFF) ? (size_t)(next - at) : 0;
}

static bool is_printable(char c) {
    return c >= ' ' && c <= '~';
}

/* `at` is past the opening quote. NULL if the string is not sound. */
static const char *skip_quoted(const char *at, const char *end, bool international) {
    while (at < end && *at != '"') {
        if (*at == '\\' && end - at > 1 && is_printable(at[1])) {
            at += 2;
        } else if (*at != '\\' && is_printable(*at)) {
            at++;
        } else if (international && wide_length(at) > 0) {
            at += wide_length(at);
        } else {
            return NULL;
        }
    }
    return at < end ? at + 1 : NULL;
}

/* Steps over atoms with dots between them. NULL if one is empty. */
static const char *skip_atoms(const char *at, const char *end, bool international) {
    for (;;) {
        const char *start = at;
        at = ff_skip_in(at, end, FF_IN_ATOM);
        while (international && at < end && wide_length(at) > 0) {
            at = ff_skip_in(at + wide_length(at), end, FF_IN_ATOM);
        }
        if (at == start) {
            return NULL;
        }
        if (at == end || *at != '.') {
            return at;
        }
        at++;
    }
}

ff_text ff_mailbox_domain(ff_text text, bool international) {
    const char *end = text.data + text.length;
    const char *at = ff_text_starts(text, "\"") ? skip_quoted(text.data + 1, end, international)
                                                : skip_atoms(text.data, end, international);
    if (!at || at == end || *at != '@' || at - text.data > LONGEST_LOCAL_PART) {
        return FF_NO_TEXT;
    }
    return ff_text_between(at + 1, end);
}

bool ff_is_address_literal(ff_text text) {
    if (text.length < 2 || text.data[0] != '[' || text.data[text.length - 1] != ']') {
        return false;
    }
    ff_text address = {text.data + 1, text.length - 2};
    ff_text tag = FF_TEXT("IPv6:");
    if (address.length > tag.length &&
        ff_text_equal_folded((ff_text){address.data, tag.length}, tag)) {
        return ff_is_ipv6(ff_text_from(address, tag.length));
    }
    return ff_is_ipv4(address);
}

bool ff_is_email(ff_text text) {
    ff_text domain = ff_mailbox_domain(text, false);
    return domain.data && (ff_is_plain_hostname(domain) || ff_is_address_literal(domain));
}
