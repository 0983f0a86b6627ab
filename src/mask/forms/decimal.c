#include "mask/forms/decimal.h"

enum {
    MOST_POWER = 1000000
};

#define MOST_FACTOR UINT64_C(1000000000000000000)

static bool read_exponent(ff_decimal *out, ff_text text) {
    int32_t exponent = 0;
    for (size_t i = 0; i < text.length && exponent <= MOST_POWER; i++) {
        exponent = ff_is_digit(text.data[i]) ? exponent * 10 + (text.data[i] - '0') : exponent;
    }
    out->point += ff_text_starts(text, "-") ? -exponent : exponent;
    return exponent <= MOST_POWER;
}

bool ff_decimal_read(ff_decimal *out, ff_text number) {
    out->point = out->length = 0;
    bool is_past_point = false;
    for (size_t i = 0; i < number.length && i < MOST_POWER; i++) {
        char c = number.data[i];
        if (c == 'e' || c == 'E') {
            return read_exponent(out, ff_text_from(number, i + 1));
        }
        if (!ff_is_digit(c)) {
            is_past_point |= c == '.';
        } else if (c == '0' && out->length == 0) {
            out->point -= is_past_point;
        } else if (out->length < FF_DECIMAL_DIGITS) {
            out->digits[out->length++] = (uint8_t)(c - '0');
            out->point += !is_past_point;
        } else if (c == '0') {
            out->point += !is_past_point;
        } else {
            return false;
        }
    }
    return number.length <= MOST_POWER;
}

void ff_decimal_trim(ff_decimal *decimal) {
    while (decimal->length > 0 && decimal->digits[decimal->length - 1] == 0) {
        decimal->length--;
    }
}

static unsigned digit_at(const ff_decimal *decimal, int32_t index) {
    return index < decimal->length ? decimal->digits[index] : 0;
}

static int compare_digits(const ff_decimal *a, const ff_decimal *b, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (digit_at(a, i) != digit_at(b, i)) {
            return digit_at(a, i) < digit_at(b, i) ? -1 : 1;
        }
    }
    return 0;
}

int ff_decimal_compare(const ff_decimal *a, const ff_decimal *b) {
    if (a->length == 0 || b->length == 0) {
        return a->length - b->length;
    }
    return a->point != b->point ? a->point - b->point
                                : compare_digits(a, b, FF_MAX(a->length, b->length));
}

bool ff_decimal_starts_with(const ff_decimal *decimal, const ff_decimal *prefix) {
    return compare_digits(decimal, prefix, prefix->length) == 0;
}

bool ff_step_of(ff_decimal_step *out, ff_decimal decimal) {
    ff_decimal_trim(&decimal);
    *out = (ff_decimal_step){0, decimal.point - decimal.length};
    for (int32_t i = 0; i < FF_MIN(decimal.length, FF_FACTOR_DIGITS); i++) {
        out->factor = out->factor * 10 + decimal.digits[i];
    }
    return decimal.length <= FF_FACTOR_DIGITS;
}

static uint64_t greatest_divisor(uint64_t a, uint64_t b) {
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

bool ff_join_steps(ff_decimal_step *step, ff_decimal_step other) {
    if (step->factor == 0) {
        *step = other;
        return true;
    }
    ff_decimal_step coarse = step->power > other.power ? *step : other;
    ff_decimal_step fine = step->power > other.power ? other : *step;
    /* The extra powers of ten in the coarse step supply twos and fives to the fine one. */
    for (; fine.power < coarse.power && (fine.factor % 2 == 0 || fine.factor % 5 == 0);
         fine.power++) {
        fine.factor /= fine.factor % 2 == 0 ? 2 : 5;
    }
    uint64_t more = fine.factor / greatest_divisor(fine.factor, coarse.factor);
    if (more > MOST_FACTOR / coarse.factor) {
        return false;
    }
    for (coarse.factor *= more; coarse.factor % 10 == 0; coarse.factor /= 10) {
        coarse.power++;
    }
    *step = coarse;
    return true;
}

/* Of the whole number that its first `count` digits spell. */
static uint64_t remainder_of(const ff_decimal *decimal, int32_t count, uint64_t factor) {
    uint64_t remainder = 0;
    for (int32_t i = 0; i < count && factor > 1; i++) {
        remainder = (remainder * 10 + digit_at(decimal, i)) % factor;
    }
    return remainder;
}

static bool has_digits_from(const ff_decimal *decimal, int32_t index) {
    for (index = FF_MAX(index, 0); index < decimal->length; index++) {
        if (decimal->digits[index] != 0) {
            return true;
        }
    }
    return false;
}

bool ff_decimal_is_multiple(const ff_decimal *decimal, ff_decimal_step step) {
    int32_t count = FF_MIN(decimal->point - step.power, decimal->length + FF_MOST_USEFUL_ZEROS);
    return step.factor == 0 ||
           (!has_digits_from(decimal, count) && remainder_of(decimal, count, step.factor) == 0);
}

bool ff_decimal_round_up(ff_decimal *decimal, ff_decimal_step step, bool must_rise) {
    if (!must_rise && ff_decimal_is_multiple(decimal, step)) {
        return true;
    }
    int32_t count = decimal->length == 0 ? 0 : FF_MAX(decimal->point - step.power, 0);
    if (count >= FF_DECIMAL_DIGITS) {
        return false;
    }
    /* Adds what is missing to the whole number of units, from its last digit on. */
    uint64_t carry = step.factor - remainder_of(decimal, count, step.factor);
    uint8_t sum[FF_DECIMAL_DIGITS];
    int32_t length = 0;
    for (; length < count || carry > 0; carry /= 10) {
        carry += length < count ? digit_at(decimal, count - 1 - length) : 0;
        sum[FF_DECIMAL_DIGITS - ++length] = (uint8_t)(carry % 10);
    }
    memcpy(decimal->digits, sum + FF_DECIMAL_DIGITS - length, (size_t)length);
    decimal->length = length;
    decimal->point = step.power + length;
    return true;
}
