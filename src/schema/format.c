#include "schema/format.h"

#include "schema/format/checks.h"
#include "schema/keywords.h"
#include "schema/pattern/syntax.h"

/* A format has one of the two functions, or is the user's own. */
struct ff_format {
    ff_text name;
    const char *example;
    bool (*is)(ff_text text);
    ff_match (*check)(ff_text text, ff_matcher *matcher, int64_t *steps);
    unsigned only_in; /* A bit for each dialect that has this meaning; 0 for all */
    const formfit_format *own;
};

enum {
    BEFORE_DRAFT7 = FF_IN(DRAFT4) | FF_IN(DRAFT6),
    STEPS_PER_CHECK = 2,
    STEPS_PER_OWN_CHECK = 32,
    BYTES_PER_STEP = 4,
    STEPS_PER_REGEX_BYTE = 4
};

static ff_match check_regex(ff_text text, ff_matcher *matcher, int64_t *steps) {
    *steps -= STEPS_PER_REGEX_BYTE * (int64_t)text.length;
    ff_arena scratch = {.allocator = matcher->allocator};
    ff_regex regex;
    formfit_status status = ff_regex_parse(&regex, text, FF_REGEX_CHECK_STRICTLY, &scratch);
    ff_arena_free(&scratch);
    *steps -= regex.lookup_steps;
    switch (status) {
    case FORMFIT_VALID:
        return FF_MATCH;
    case FORMFIT_BAD_SCHEMA:
        return FF_MISMATCH;
    case FORMFIT_NO_MEMORY:
        return FF_MATCH_NO_MEMORY;
    default:
        return FF_MATCH_UNDECIDED;
    }
}

#define NAME(literal)                                                                              \
    { literal, sizeof(literal) - 1 }

/* The first row that fits is taken. */
static const ff_format formats[] = {
    {NAME("date-time"), "2025-03-14T09:30:00Z", .is = ff_is_date_time},
    {NAME("date"), "2025-03-14", .is = ff_is_date},
    {NAME("time"), "09:30:00Z", .is = ff_is_time},
    {NAME("duration"), "P1DT12H", .is = ff_is_duration},
    {NAME("uri"), "https://example.com/page", .is = ff_is_uri},
    {NAME("uuid"), "3f2b8c1e-7a4d-4e9b-b6f0-5c1d2e8a9b07", .is = ff_is_uuid},
    {NAME("email"), "name@example.com", .is = ff_is_email},
    {NAME("hostname"), "www.example.com", .is = ff_is_plain_hostname, .only_in = BEFORE_DRAFT7},
    {NAME("hostname"), "www.example.com", .check = ff_check_hostname},
    {NAME("ipv4"), "192.0.2.1", .is = ff_is_ipv4},
    {NAME("ipv6"), "2001:db8::1", .is = ff_is_ipv6},
    {NAME("uri-reference"), "../page#part", .is = ff_is_uri_reference},
    {NAME("uri-template"), "/users/{id}", .is = ff_is_uri_template},
    {NAME("iri"), "https://example.com/page", .is = ff_is_iri},
    {NAME("iri-reference"), "../page#part", .is = ff_is_iri_reference},
    {NAME("idn-email"), "name@example.com", .check = ff_check_idn_email},
    {NAME("idn-hostname"), "www.example.com", .check = ff_check_idn_hostname},
    {NAME("json-pointer"), "/items/0", .is = ff_is_json_pointer},
    {NAME("relative-json-pointer"), "1/name", .is = ff_is_shifting_json_pointer,
     .only_in = FF_IN(2020_12)},
    {NAME("relative-json-pointer"), "1/name", .is = ff_is_relative_json_pointer},
    {NAME("regex"), "^[a-z]+$", .check = check_regex},
};

const ff_format *ff_format_find(ff_text name, formfit_dialect dialect) {
    for (const ff_format *format = formats; format < formats + FF_COUNT(formats); format++) {
        if (ff_text_equal(name, format->name) &&
            (!format->only_in || ff_dialect_in(dialect, format->only_in))) {
            return format;
        }
    }
    return NULL;
}

const ff_format *ff_format_copy(const formfit_format *own, ff_arena *arena) {
    ff_format *format = FF_NEW(arena, ff_format);
    formfit_format *kept = FF_NEW(arena, formfit_format);
    if (!format || !kept) {
        return NULL;
    }
    *kept = (formfit_format){.check = own->check, .user = own->user};
    format->own = kept;
    format->name = ff_arena_copy(arena, ff_text_of(own->name));
    format->example = own->example ? ff_arena_copy(arena, ff_text_of(own->example)).data : NULL;
    return format->name.data && (format->example || !own->example) ? format : NULL;
}

bool ff_format_is_own(const ff_format *format) {
    return format->own != NULL;
}

static ff_match check_own(const formfit_format *own, ff_text subject, int64_t *steps) {
    *steps -= STEPS_PER_OWN_CHECK;
    formfit_status status = own->check(own->user, subject.data, subject.length);
    if (status == FORMFIT_VALID || status == FORMFIT_INVALID) {
        return status == FORMFIT_VALID ? FF_MATCH : FF_MISMATCH;
    }
    return status == FORMFIT_NO_MEMORY ? FF_MATCH_NO_MEMORY : FF_MATCH_UNDECIDED;
}

const ff_format *ff_format_at(size_t index) {
    return index < FF_COUNT(formats) ? &formats[index] : NULL;
}

ff_match ff_format_check(const ff_format *format, ff_text subject, ff_matcher *matcher,
                         int64_t *steps) {
    *steps -= STEPS_PER_CHECK + (int64_t)(subject.length / BYTES_PER_STEP);
    if (FF_UNLIKELY(*steps < 0)) {
        return FF_MATCH_UNDECIDED;
    }
    if (FF_LIKELY(format->is)) {
        return format->is(subject) ? FF_MATCH : FF_MISMATCH;
    }
    return format->own ? check_own(format->own, subject, steps)
                       : format->check(subject, matcher, steps);
}

const char *ff_format_name(const ff_format *format) {
    return format->name.data;
}

const char *ff_format_example(const ff_format *format) {
    return format->example;
}

const ff_integer_format *ff_integer_format_find(ff_text name) {
    static const ff_integer_format integers[] = {
        {"int8", "-128", "127", INT8_MIN, INT8_MAX},
        {"int16", "-32768", "32767", INT16_MIN, INT16_MAX},
        {"int32", "-2147483648", "2147483647", INT32_MIN, INT32_MAX},
        {"int64", "-9223372036854775808", "9223372036854775807", INT64_MIN, INT64_MAX},
        {"uint8", "0", "255", 0, UINT8_MAX},
        {"uint16", "0", "65535", 0, UINT16_MAX},
        {"uint32", "0", "4294967295", 0, UINT32_MAX},
        {"uint64", "0", "18446744073709551615", 0, INT64_MAX},
        /* As Rust's and Go's generators name a machine word */
        {"uint", "0", "18446744073709551615", 0, INT64_MAX},
    };
    for (size_t i = 0; i < FF_COUNT(integers); i++) {
        if (ff_text_is(name, integers[i].name)) {
            return &integers[i];
        }
    }
    return NULL;
}
