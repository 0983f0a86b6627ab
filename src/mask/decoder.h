/* Reads the inside of a JSON string a byte at a time, since a token may end within an escape or a
 * UTF-8 character. It refuses lone surrogates. */
#ifndef FF_MASK_DECODER_H
#define FF_MASK_DECODER_H

#include "schema/pattern/syntax.h"

typedef enum ff_decoder_stage {
    FF_AT_CHARACTER,
    FF_IN_UTF8,
    FF_AFTER_BACKSLASH,
    FF_IN_HEX_DIGITS,
    FF_AFTER_HIGH_SURROGATE
} ff_decoder_stage;

/* Start one zeroed. It has no padding, so it can be part of a key. */
typedef struct ff_decoder {
    uint32_t value; /* The bits so far, in their places; at last the character */
    uint16_t high;  /* The first of a pair of surrogates, or 0 */
    uint8_t stage;
    uint8_t left; /* Bytes or digits to come. In UTF-8, the high four bits keep their total. */
} ff_decoder;

typedef enum ff_decoded {
    FF_DECODED_FAULT,
    FF_DECODED_PART,
    FF_DECODED_CHARACTER,
    FF_DECODED_QUOTE /* The one that ends the string */
} ff_decoded;

ff_decoded ff_decode_slowly(ff_decoder *decoder, uint8_t byte);

/* Whether this byte stands for itself in a string. */
FF_INLINE bool ff_is_plain_byte(uint8_t byte) {
    return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
}

FF_INLINE ff_decoded ff_decode_byte(ff_decoder *decoder, uint8_t byte) {
    if (FF_LIKELY(decoder->stage == FF_AT_CHARACTER && ff_is_plain_byte(byte))) {
        decoder->value = byte;
        return FF_DECODED_CHARACTER;
    }
    return ff_decode_slowly(decoder, byte);
}

/* The characters that an unfinished one can still become. Returns the number of ranges. */
size_t ff_decoder_outcomes(const ff_decoder *decoder, ff_range ranges[2]);

/* One decoder for all that accept the same bytes from here on as this unfinished escape does. */
ff_decoder ff_typical_escape(ff_decoder decoder);

#endif
