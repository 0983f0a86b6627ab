#include "json/number.h"

/* Exponents are compared by their difference, which is exact up to here and only large beyond. */
#define FAR (INT64_C(1) << 58)

/* The value is 0.DIGITS times ten to the power of `exponent` plus `shift`. */
typedef struct decimal {
    const char *digits; /* From the first that is not zero; a point may stand among them. */
    size_t count;       /* Up to the last that is not zero; 0 for zero */
    size_t before_point;
    ff_text exponent; /* Its digits, of any length */
    int64_t shift;
    bool negative;
    bool exponent_negative;
} decimal;

static size_t digits_at(ff_text text, size_t at) {
    size_t end = at;
    while (end < text.length && ff_is_digit(text.data[end])) {
        end++;
    }
    return end - at;
}

static char char_at(ff_text text, size_t at) {
    return (char)(at < text.length ? text.data[at] : '\0');
}

size_t ff_number_length(ff_text text) {
    size_t at = char_at(text, 0) == '-';
    size_t whole = char_at(text, at) == '0' ? 1 : digits_at(text, at);
    if (whole == 0) {
        return 0;
    }
    at += whole;
    if (char_at(text, at) == '.' && ff_is_digit(char_at(text, at + 1))) {
        at += 1 + digits_at(text, at + 1);
    }
    if (ff_lower(char_at(text, at)) == 'e') {
        size_t start = at + 1 + (char_at(text, at + 1) == '-' || char_at(text, at + 1) == '+');
        at = ff_is_digit(char_at(text, start)) ? start + digits_at(text, start) : at;
    }
    return at;
}

static decimal decimal_of(ff_text text) {
    decimal number = {.negative = text.data[0] == '-', .before_point = SIZE_MAX};
    size_t first = number.negative;
    size_t point = first + digits_at(text, first);
    size_t end = char_at(text, point) == '.' ? point + 1 + digits_at(text, point + 1) : point;
    if (end < text.length) {
        number.exponent_negative = text.data[end + 1] == '-';
        number.exponent = ff_text_from(text, end + 1 + !ff_is_digit(text.data[end + 1]));
    }
    while (first < end && text.data[first] <= '0') {
        first++;
    }
    while (end > first && text.data[end - 1] <= '0') {
        end--;
    }
    number.digits = text.data + first;
    number.count = end - first;
    number.shift = (int64_t)point - (int64_t)first + (first > point);
    if (first < point && point < end) {
        number.before_point = point - first;
        number.count--;
    }
    return number;
}

static int digit_of(const decimal *number, size_t index) {
    return number->digits[index + (index >= number->before_point)] - '0';
}

static int exponent_digit(const decimal *number, size_t from_right) {
    ff_text text = number->exponent;
    int digit = from_right < text.length ? text.data[text.length - 1 - from_right] - '0' : 0;
    return number->exponent_negative ? -digit : digit;
}

/* How many places the first digit of `a` stands to the left of that of `b`. */
static int64_t magnitude_above(const decimal *a, const decimal *b) {
    int64_t difference = 0;
    for (size_t i = FF_MAX(a->exponent.length, b->exponent.length);
         i-- > 0 && difference < FAR && difference > -FAR;) {
        difference = difference * 10 + exponent_digit(a, i) - exponent_digit(b, i);
    }
    return difference + a->shift - b->shift;
}

/* The number of digits before the point, were it written out. */
static int64_t magnitude_of(const decimal *number) {
    return magnitude_above(number, &(decimal){0});
}

ff_kind ff_number_kind(ff_text number) {
    size_t sign = number.data[0] == '-';
    if (sign + digits_at(number, sign) == number.length) {
        return number.length - sign <= 18 ? FF_INTEGER : FF_BIG_INTEGER;
    }
    decimal parts = decimal_of(number);
    return parts.count == 0 || magnitude_of(&parts) >= (int64_t)parts.count ? FF_WHOLE
                                                                            : FF_FRACTION;
}

static int sign_of(const decimal *number) {
    return number->count == 0 ? 0 : number->negative ? -1 : 1;
}

int ff_number_compare(ff_text a, ff_text b) {
    decimal left = decimal_of(a);
    decimal right = decimal_of(b);
    int sign = sign_of(&left);
    if (sign != sign_of(&right) || sign == 0) {
        return sign - sign_of(&right);
    }
    int64_t order = magnitude_above(&left, &right);
    for (size_t i = 0; order == 0 && i < FF_MIN(left.count, right.count); i++) {
        order = digit_of(&left, i) - digit_of(&right, i);
    }
    order = order ? order : (int64_t)left.count - (int64_t)right.count;
    return order == 0 ? 0 : order < 0 ? -sign : sign;
}

static bool absolute_value(const decimal *number, uint64_t *out) {
    int64_t length = number->count ? magnitude_of(number) : 0;
    if (length < (int64_t)number->count || length > 20) {
        return false;
    }
    *out = 0;
    for (size_t i = 0; i < (size_t)length; i++) {
        if (__builtin_mul_overflow(*out, 10, out) ||
            __builtin_add_overflow(*out, i < number->count ? digit_of(number, i) : 0, out)) {
            return false;
        }
    }
    return true;
}

bool ff_number_to_int64(ff_text number, int64_t *out) {
    decimal parts = decimal_of(number);
    uint64_t size;
    return absolute_value(&parts, &size) &&
           !__builtin_mul_overflow(size, parts.negative ? -1 : 1, out);
}

bool ff_number_to_uint64(ff_text number, uint64_t *out) {
    decimal parts = decimal_of(number);
    return sign_of(&parts) >= 0 && absolute_value(&parts, out);
}

int64_t ff_number_truncate(ff_text number) {
    decimal parts = decimal_of(number);
    int64_t length = parts.count ? magnitude_of(&parts) : 0;
    int64_t whole = length > 18 ? FF_BEYOND_SMALL_INTEGERS : 0;
    for (int64_t i = 0; length <= 18 && i < length; i++) {
        whole = whole * 10 + ((size_t)i < parts.count ? digit_of(&parts, (size_t)i) : 0);
    }
    return parts.negative ? -whole : whole;
}

uint64_t ff_number_hash(ff_text number) {
    decimal parts = decimal_of(number);
    if (parts.count == 0) {
        return 0;
    }
    /* Wrapping arithmetic gives one result for every spelling of an exponent of any length. */
    uint64_t hash = 0;
    for (size_t i = parts.exponent.length; i-- > 0;) {
        hash = hash * 10 + (uint64_t)exponent_digit(&parts, i);
    }
    hash = (hash + (uint64_t)parts.shift) * 2 + parts.negative;
    for (size_t i = 0; i < parts.count;) {
        uint64_t group = 0;
        for (size_t end = FF_MIN(i + 18, parts.count); i < end; i++) {
            group = group * 10 + (uint64_t)digit_of(&parts, i);
        }
        hash = ff_mix(hash, group);
    }
    return hash;
}

/* An integer of `length` digits: those of `number`, and then zeros. */
typedef struct dividend {
    decimal number;
    size_t length;
} dividend;

static int dividend_digit(const dividend *whole, size_t index) {
    return index < whole->number.count ? digit_of(&whole->number, index) : 0;
}

static bool divides_short(const decimal *divisor, const dividend *whole) {
    uint64_t modulus = 0;
    for (size_t i = 0; i < divisor->count; i++) {
        modulus = modulus * 10 + (uint64_t)digit_of(divisor, i);
    }
    uint64_t remainder = 0;
    for (size_t i = 0; modulus > 1 && i < whole->length; i++) {
        remainder = (remainder * 10 + (uint64_t)dividend_digit(whole, i)) % modulus;
    }
    return remainder == 0;
}

/* Long division, a digit to a byte. Both arrays have a leading digit to spare. */
static bool divides_long(const char *modulus, char *remainder, size_t width,
                         const dividend *whole) {
    for (size_t i = 0; i < whole->length; i++) {
        memmove(remainder, remainder + 1, width - 1);
        remainder[width - 1] = (char)dividend_digit(whole, i);
        while (memcmp(remainder, modulus, width) >= 0) {
            int borrow = 0;
            for (size_t j = width; j-- > 0;) {
                int digit = remainder[j] - modulus[j] - borrow;
                borrow = digit < 0;
                remainder[j] = (char)(digit + 10 * borrow);
            }
        }
    }
    return remainder[0] == 0 && memcmp(remainder, remainder + 1, width - 1) == 0;
}

ff_division ff_number_divides(ff_text divisor, ff_text number, const formfit_allocator *allocator,
                              int64_t *steps) {
    decimal unit = decimal_of(divisor);
    dividend whole = {decimal_of(number), 0};
    *steps -= (int64_t)(divisor.length + number.length);
    if (whole.number.count == 0) {
        return FF_MULTIPLE;
    }
    int64_t zeros =
        magnitude_above(&whole.number, &unit) - (int64_t)whole.number.count + (int64_t)unit.count;
    if (zeros < 0) {
        return FF_NOT_MULTIPLE;
    }
    /* A zero only adds a factor of 2 and one of 5, and n digits hold fewer than 4n of either. */
    whole.length = whole.number.count + (size_t)FF_MIN(zeros, 4 * (int64_t)unit.count);
    if (unit.count <= 18) {
        return divides_short(&unit, &whole) ? FF_MULTIPLE : FF_NOT_MULTIPLE;
    }
    size_t width = unit.count + 1;
    if ((int64_t)whole.length > *steps / (int64_t)(2 * width)) {
        return FF_DIVISION_TOO_COSTLY;
    }
    *steps -= (int64_t)(2 * width * whole.length);
    char *modulus = ff_allocate_zeroed(allocator, 2 * width);
    if (!modulus) {
        return FF_DIVISION_NO_MEMORY;
    }
    for (size_t i = 0; i < unit.count; i++) {
        modulus[i + 1] = (char)digit_of(&unit, i);
    }
    bool divides = divides_long(modulus, modulus + width, width, &whole);
    ff_release(allocator, modulus);
    return divides ? FF_MULTIPLE : FF_NOT_MULTIPLE;
}
