#include "native/values/numbers.h"

#include "native/values/decimal.h"
#include "native/values/to_json.h"

/* Below the least limit that sys.set_int_max_str_digits() takes. */
#define SHORT_INTEGER_DIGITS 600
#define MANTISSA_BITS 52
#define MOST_DIGITS 19 /* That 64 bits always hold */

/* Each is exact as a double. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static const uint64_t powers_of_five[FF_COUNT(powers_of_ten)] = {1,
                                                                 5,
                                                                 25,
                                                                 125,
                                                                 625,
                                                                 3125,
                                                                 15625,
                                                                 78125,
                                                                 390625,
                                                                 1953125,
                                                                 9765625,
                                                                 48828125,
                                                                 244140625,
                                                                 1220703125,
                                                                 6103515625,
                                                                 30517578125,
                                                                 152587890625,
                                                                 762939453125,
                                                                 3814697265625,
                                                                 19073486328125,
                                                                 95367431640625,
                                                                 476837158203125,
                                                                 2384185791015625};

/* A magnitude of digits / 10^places. */
typedef struct fraction {
    uint64_t digits;
    size_t places;
} fraction;

typedef enum reading {
    FITS,
    ROUNDED,
    UNSURE /* Beyond the quick ways, whose double is then void */
} reading;

/* These two read a word at a time, for which a tape's text has room even at its end. */

/* The digits from `at`, up to `end`. Among a number's characters only they have bit 4. */
FF_INLINE size_t count_digits(const char *at, const char *end) {
    size_t length = (size_t)(end - at);
    for (size_t count = 0; count < length; count += 8) {
        uint64_t others = ~ff_little_endian(ff_load64(at + count)) & 0x1010101010101010U;
        if (others) {
            return FF_MIN(count + (size_t)__builtin_ctzll(others) / 8, length);
        }
    }
    return length;
}

/* `number` with `count` more digits, of which there is at least one. */
FF_INLINE uint64_t append_digits(uint64_t number, const char *digits, size_t count) {
    size_t at = (count - 1) % 8 + 1;
    number = (number * powers_of_five[at] << at) + ff_few_digits(digits, at);
    for (; at < count; at += 8) {
        number = number * 100000000 + ff_few_digits(digits + at, 8);
    }
    return number;
}

/* False for a number with an exponent, or with more digits or places than the quick ways take. */
FF_INLINE bool read_fraction(const char *at, const char *end, fraction *out) {
    const char *point = at + count_digits(at, end);
    size_t places = point < end ? (size_t)(end - point - 1) : 0;
    if (places >= FF_COUNT(powers_of_ten) ||
        (places > 0 && (*point != '.' || count_digits(point + 1, end) < places))) {
        return false;
    }
    size_t count = (size_t)(point - at) + places;
    for (const char *zero = at; count > MOST_DIGITS; zero++) {
        if (*zero > '0') {
            return false;
        }
        count -= *zero == '0';
    }
    uint64_t digits = append_digits(0, at, (size_t)(point - at));
    *out = (fraction){places > 0 ? append_digits(digits, point + 1, places) : digits, places};
    return true;
}

FF_INLINE uint64_t twice_the_size(int64_t number) {
    return 2 * (uint64_t)(number < 0 ? -number : number);
}

/* Corrects a quotient that may be a step or two off. In the units here, doubles are 5^places apart
 * and the last digit is worth 2^shift, so the error is a small whole number. */
FF_NOINLINE static reading correct(fraction number, double *magnitude) {
    uint64_t bits;
    memcpy(&bits, magnitude, sizeof bits);
    const uint64_t leading_bit = 1ULL << MANTISSA_BITS;
    uint64_t mantissa = bits % leading_bit + leading_bit;
    int shift = 1023 + MANTISSA_BITS - (int)(bits >> MANTISSA_BITS) - (int)number.places;
    if (shift < 0 || shift > 56 || mantissa < leading_bit + 4 || mantissa > 2 * leading_bit - 4) {
        return UNSURE;
    }
    uint64_t step = powers_of_five[number.places];
    int64_t error = (int64_t)((number.digits << shift) - mantissa * step);
    while (twice_the_size(error) > step) {
        bits += error > 0 ? 1 : -(uint64_t)1;
        error += error > 0 ? -(int64_t)step : (int64_t)step;
    }
    memcpy(magnitude, &bits, sizeof bits);
    /* repr() gives the fewest digits that read back, and of those the closest. */
    int64_t digit = INT64_C(1) << shift;
    int64_t shorter = error - (int64_t)(number.digits % 10) * digit;
    if (number.digits % 10 == 0 || twice_the_size(error) == (uint64_t)digit) {
        return UNSURE;
    }
    bool is_shortest =
        twice_the_size(shorter) > step && twice_the_size(shorter + 10 * digit) > step;
    return is_shortest && twice_the_size(error) < (uint64_t)digit ? FITS : ROUNDED;
}

FF_INLINE reading read_quickly(ff_text text, double *nearest) {
    bool negative = text.data[0] == '-';
    fraction number;
    if (!read_fraction(text.data + negative, text.data + text.length, &number)) {
        return UNSURE;
    }
    double magnitude = (double)number.digits / powers_of_ten[number.places];
    /* With at most 15 digits, the division rounds correctly and loses nothing. */
    reading outcome =
        FF_LIKELY(number.digits < 1000000000000000U) ? FITS : correct(number, &magnitude);
    *nearest = negative ? -magnitude : magnitude;
    return outcome;
}

double ffpy_nearest_double(ff_text number) {
    double nearest;
    return FF_LIKELY(read_quickly(number, &nearest) != UNSURE) ? nearest
                                                               : ff_number_to_double(number);
}

FF_NOINLINE static bool fits_float_slowly(ff_text number, double *nearest) {
    *nearest = ff_number_to_double(number);
    size_t digits = 0;
    for (size_t i = 0; i < number.length && ff_lower(number.data[i]) != 'e'; i++) {
        digits += ff_is_digit(number.data[i]);
    }
    if (digits <= 15 && isnormal(*nearest)) {
        return true;
    }
    char room[FFPY_NUMBER_ROOM];
    ff_text spelling = isfinite(*nearest) ? ffpy_spell_float(room, *nearest) : FF_NO_TEXT;
    return spelling.data && ff_number_compare(spelling, number) == 0;
}

bool ffpy_fits_float(ff_text number, double *nearest) {
    reading outcome = read_quickly(number, nearest);
    return FF_LIKELY(outcome != UNSURE) ? outcome == FITS : fits_float_slowly(number, nearest);
}

PyObject *ffpy_make_decimal(ff_text number) {
    PyObject *spelling = ffpy_string(number);
    PyObject *decimal = spelling ? ffpy_exact_decimal(spelling) : NULL;
    Py_XDECREF(spelling);
    return decimal;
}

FF_NOINLINE static PyObject *make_big_integer(ff_text number) {
    if (number.length > FFPY_MOST_DIGITS) {
        return ffpy_make_decimal(number);
    }
    PyObject *digits =
        number.length <= SHORT_INTEGER_DIGITS ? ffpy_string(number) : ffpy_make_decimal(number);
    PyObject *integer = digits ? PyNumber_Long(digits) : NULL;
    Py_XDECREF(digits);
    return integer;
}

PyObject *ffpy_make_number(const ff_value *number) {
    ff_text text = ff_value_text(number);
    if (FF_UNLIKELY(ff_kind_of(number) == FF_BIG_INTEGER)) {
        return make_big_integer(text);
    }
    double nearest;
    return FF_LIKELY(ffpy_fits_float(text, &nearest)) ? PyFloat_FromDouble(nearest)
                                                      : ffpy_make_decimal(text);
}
