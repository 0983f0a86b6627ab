/* Dates, times and durations of RFC 3339. */
#include "schema/format/checks.h"

enum {
    DATE_LENGTH = 10,
    CLOCK_LENGTH = 8,
    OFFSET_LENGTH = 6,
    MINUTES_IN_DAY = 24 * 60,
    NOT_DIGITS = 100 /* Past every field's range */
};

FF_INLINE int two_digits(const char *at) {
    return ff_is_digit(at[0]) && ff_is_digit(at[1]) ? (at[0] - '0') * 10 + at[1] - '0' : NOT_DIGITS;
}

FF_INLINE bool starts_with_date(const char *at) {
    static const uint8_t month_days[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int century = two_digits(at);
    int year = two_digits(at + 2);
    int month = two_digits(at + 5);
    int day = two_digits(at + 8);
    if (century == NOT_DIGITS || year == NOT_DIGITS || at[4] != '-' || at[7] != '-' || month > 12 ||
        day == 0) {
        return false;
    }
    return day <= month_days[month] ||
           (month == 2 && day == 29 && (year ? year : century) % 4 == 0);
}

/* The minutes since midnight of HH:MM, or -1. */
FF_INLINE int clock_minutes(const char *at) {
    int hour = two_digits(at);
    int minute = two_digits(at + 3);
    return hour < 24 && at[2] == ':' && minute < 60 ? hour * 60 + minute : -1;
}

FF_INLINE bool read_offset(const char *at, const char *end, int *minutes) {
    if (end - at == 1) {
        *minutes = 0;
        return *at == 'Z' || *at == 'z';
    }
    if (end - at != OFFSET_LENGTH || (*at != '+' && *at != '-')) {
        return false;
    }
    int size = clock_minutes(at + 1);
    *minutes = *at == '-' ? -size : size;
    return size >= 0;
}

bool ff_is_date(ff_text text) {
    return text.length == DATE_LENGTH && starts_with_date(text.data);
}

bool ff_is_time(ff_text text) {
    if (text.length <= CLOCK_LENGTH) {
        return false;
    }
    int minutes = clock_minutes(text.data);
    int second = two_digits(text.data + 6);
    const char *at = text.data + CLOCK_LENGTH;
    const char *end = text.data + text.length;
    if (*at == '.') {
        const char *fraction = at + 1;
        at = ff_skip_digits(fraction, end);
        if (at == fraction) {
            return false;
        }
    }
    int offset = 0;
    if (minutes < 0 || text.data[5] != ':' || !read_offset(at, end, &offset)) {
        return false;
    }
    /* A leap second can only end a day in UTC. */
    return second < 60 || (second == 60 && (minutes - offset + 1) % MINUTES_IN_DAY == 0);
}

bool ff_is_date_time(ff_text text) {
    return text.length > DATE_LENGTH && starts_with_date(text.data) &&
           (text.data[DATE_LENGTH] == 'T' || text.data[DATE_LENGTH] == 't') &&
           ff_is_time(ff_text_from(text, DATE_LENGTH + 1));
}

/* Steps over amounts such as 1Y2M, whose units must be neighbours in `units`. */
static const char *skip_amounts(const char *at, const char *end, const char *units) {
    const char *start = at;
    for (; *units; units++) {
        const char *unit = ff_skip_digits(at, end);
        if (unit > at && unit < end && *unit == *units) {
            at = unit + 1;
        } else if (at > start) {
            break;
        }
    }
    return at;
}

bool ff_is_duration(ff_text text) {
    if (text.length < 3 || text.data[0] != 'P') {
        return false;
    }
    const char *end = text.data + text.length;
    const char *at = skip_amounts(text.data + 1, end, end[-1] == 'W' ? "W" : "YMD");
    if (at == end) {
        return true;
    }
    return *at == 'T' && at + 1 < end && skip_amounts(at + 1, end, "HMS") == end;
}
