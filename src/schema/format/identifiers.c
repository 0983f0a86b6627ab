/* UUIDs and JSON Pointers. */
#include "schema/format/checks.h"

FF_INLINE unsigned places_of_four(const char *at) {
    return ff_places_of(at[0]) & ff_places_of(at[1]) & ff_places_of(at[2]) & ff_places_of(at[3]);
}

bool ff_is_uuid(ff_text text) {
    const char *at = text.data;
    return text.length == 36 && at[8] == '-' && at[13] == '-' && at[18] == '-' && at[23] == '-' &&
           (places_of_four(at) & places_of_four(at + 4) & places_of_four(at + 9) &
            places_of_four(at + 14) & places_of_four(at + 19) & places_of_four(at + 24) &
            places_of_four(at + 28) & places_of_four(at + 32) & FF_IN_HEX);
}

bool ff_is_json_pointer(ff_text text) {
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '~' && (++i == text.length || (text.data[i] | 1) != '1')) {
            return false;
        }
    }
    return text.length == 0 || text.data[0] == '/';
}

static bool is_relative_pointer(ff_text text, bool may_shift) {
    const char *end = text.data + text.length;
    const char *at = ff_text_starts(text, "0") ? text.data + 1 : ff_skip_digits(text.data, end);
    if (at == text.data) {
        return false;
    }
    if (may_shift && end - at > 1 && (*at == '+' || *at == '-') && ff_is_digit(at[1])) {
        at = at[1] == '0' ? at + 2 : ff_skip_digits(at + 1, end);
    }
    ff_text rest = ff_text_between(at, end);
    return ff_text_is(rest, "#") || ff_is_json_pointer(rest);
}

bool ff_is_relative_json_pointer(ff_text text) {
    return is_relative_pointer(text, false);
}

bool ff_is_shifting_json_pointer(ff_text text) {
    return is_relative_pointer(text, true);
}
