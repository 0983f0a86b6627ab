#include "mask/decoder.h"

#include "json/escape.h"

enum {
    FIRST_HIGH = 0xD800,
    FIRST_LOW = 0xDC00,
    LAST_LOW = 0xDFFF,
    FIRST_PAIRED = 0x10000
};

static uint32_t paired(uint32_t high, uint32_t low) {
    return FIRST_PAIRED + ((high - FIRST_HIGH) << 10) + (low - FIRST_LOW);
}

static size_t without_surrogates(uint32_t first, uint32_t last, ff_range ranges[2]) {
    size_t count = 0;
    if (first < FIRST_HIGH && first <= last) {
        ranges[count++] = (ff_range){first, FF_MIN(last, FIRST_HIGH - 1)};
    }
    if (last > LAST_LOW && first <= last) {
        ranges[count++] = (ff_range){FF_MAX(first, LAST_LOW + 1), last};
    }
    return count;
}

static size_t utf8_outcomes(const ff_decoder *decoder, ff_range ranges[2]) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t last = decoder->value + (1U << 6 * (decoder->left & 15)) - 1;
    return without_surrogates(FF_MAX(decoder->value, least[decoder->left >> 4]),
                              FF_MIN(last, FF_LAST_CODE_POINT), ranges);
}

size_t ff_decoder_outcomes(const ff_decoder *decoder, ff_range ranges[2]) {
    if (decoder->stage == FF_IN_UTF8) {
        return utf8_outcomes(decoder, ranges);
    }
    uint32_t first = decoder->value;
    uint32_t last = first + (1U << 4 * decoder->left) - 1;
    if (decoder->high) {
        ranges[0] = (ff_range){paired(decoder->high, FF_MAX(first, FIRST_LOW)),
                               paired(decoder->high, FF_MIN(last, LAST_LOW))};
        return first <= LAST_LOW && last >= FIRST_LOW;
    }
    if (decoder->left == 4) {
        return without_surrogates(0, FF_LAST_CODE_POINT, ranges);
    }
    size_t count = without_surrogates(first, last, ranges);
    if (first < FIRST_LOW && last >= FIRST_HIGH) {
        ranges[count++] = (ff_range){paired(FF_MAX(first, FIRST_HIGH), FIRST_LOW),
                                     paired(FF_MIN(last, FIRST_LOW - 1), LAST_LOW)};
    }
    return count;
}

static ff_decoded finish(ff_decoder *decoder, uint32_t character) {
    *decoder = (ff_decoder){.value = character};
    return FF_DECODED_CHARACTER;
}

/* After a byte of UTF-8 or a digit has been added to the value. */
static ff_decoded go_on(ff_decoder *decoder) {
    ff_range ranges[2];
    if (ff_decoder_outcomes(decoder, ranges) == 0) {
        return FF_DECODED_FAULT;
    }
    if (decoder->left & 15) {
        return FF_DECODED_PART;
    }
    if (ranges[0].first == ranges[0].last) {
        return finish(decoder, ranges[0].first);
    }
    *decoder = (ff_decoder){0, (uint16_t)decoder->value, FF_AFTER_HIGH_SURROGATE, 4};
    return FF_DECODED_PART;
}

static ff_decoded start(ff_decoder *decoder, uint8_t byte) {
    if (byte == '"') {
        return FF_DECODED_QUOTE;
    }
    if (byte == '\\') {
        *decoder = (ff_decoder){.stage = FF_AFTER_BACKSLASH, .left = 4};
        return FF_DECODED_PART;
    }
    if (byte < 0xC0 || byte >= 0xF8) {
        return FF_DECODED_FAULT;
    }
    unsigned more = 1U + (byte >= 0xE0) + (byte >= 0xF0);
    *decoder = (ff_decoder){(byte & 0x3FU >> more) << 6 * more, 0, FF_IN_UTF8,
                            (uint8_t)(more << 4 | more)};
    return go_on(decoder);
}

ff_decoded ff_decode_slowly(ff_decoder *decoder, uint8_t byte) {
    switch (decoder->stage) {
    case FF_AT_CHARACTER:
        return start(decoder, byte);
    case FF_IN_UTF8:
        if (!ff_is_continuation(byte)) {
            return FF_DECODED_FAULT;
        }
        decoder->value |= (byte & 0x3FU) << 6 * (--decoder->left & 15);
        return go_on(decoder);
    case FF_AFTER_BACKSLASH:
        if (byte == 'u') {
            decoder->stage = FF_IN_HEX_DIGITS;
            return FF_DECODED_PART;
        }
        return ff_short_escapes[byte] && !decoder->high
                   ? finish(decoder, (uint8_t)ff_short_escapes[byte])
                   : FF_DECODED_FAULT;
    case FF_IN_HEX_DIGITS:
        if (ff_hex_digit(byte) < 0) {
            return FF_DECODED_FAULT;
        }
        decoder->value |= (uint32_t)ff_hex_digit(byte) << 4 * --decoder->left;
        return go_on(decoder);
    default:
        decoder->stage = FF_AFTER_BACKSLASH;
        return byte == '\\' ? FF_DECODED_PART : FF_DECODED_FAULT;
    }
}

ff_decoder ff_typical_escape(ff_decoder decoder) {
    bool may_be_surrogate = decoder.left == 3 ? decoder.value == 0xD000
                                              : decoder.value - FIRST_HIGH <= LAST_LOW - FIRST_HIGH;
    decoder.value = may_be_surrogate ? decoder.value & FIRST_LOW : 0;
    decoder.high = decoder.high ? FIRST_HIGH : 0;
    return decoder;
}
