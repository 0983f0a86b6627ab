/* Finds where a string ends, though quotes inside it may lack their backslashes. */
#ifndef FF_EXTRACT_MEND_QUOTED_H
#define FF_EXTRACT_MEND_QUOTED_H

#include "base/padded.h"
#include "extract/mend/source.h"

/* Where a string stands, which says what may follow it. */
typedef enum ff_string_place {
    FF_AS_KEY,
    FF_AS_MEMBER,
    FF_AS_ITEM,
    FF_AS_TUPLE_ITEM,
    FF_AS_ROOT
} ff_string_place;

typedef enum ff_string_end {
    FF_STRING_OPEN, /* The text ends first, or the source is starved. */
    FF_STRING_CLOSED,
    FF_STRING_UNCLEAR,  /* It could end at `at`, or go on. */
    FF_STRING_ABANDONED /* A key reaches the end of its line, or reasoning ends at `at`. */
} ff_string_end;

typedef struct ff_quoted {
    /* It is cleared for each string, and a wide store across two pages would cost a tenth more. */
    _Alignas(16) ff_string_place place;
    ff_quote opening;
    bool triple;
    size_t start; /* Of its characters */
    size_t at;    /* How far it has been read. Once it is closed, where its characters end. */
    size_t after; /* Once it is closed, the offset after its closing quote */
    /* The first of each thing that JSON does not allow, or 0 */
    size_t inner_quote;
    size_t control;
    size_t illegal_escape;
    bool has_escapes;
    bool has_double_quotes;
    bool quotes_reasoning;
    bool in_quotation;      /* An inner quote waits for its partner. */
    bool in_long_quotation; /* It was a triple one. */
    bool escaped_quotation; /* An escaped quote waits for its partner. */
    size_t counted;         /* Brackets have been counted up to here, */
    size_t brackets;        /* and this many are open. */
} ff_quoted;

/* A bit for each byte of the chunk at `at` that ff_skip_plain() stops at. */
FF_INLINE uint32_t ff_string_stops(const char *at, unsigned char quote, unsigned char curly) {
    typedef unsigned char bytes __attribute__((vector_size(FF_PADDING)));
    bytes chunk = (bytes)ff_load_chunk(at);
    ff_chunk stops = (ff_chunk)((chunk < ' ') | (chunk == '\\') | (chunk == '"') |
                                (chunk == quote) | (chunk == curly));
    return ff_chunk_bits(stops);
}

/* Passes over the characters that mean nothing in a string whose quotes are of this `family`. */
FF_INLINE size_t ff_skip_plain(ff_text text, size_t at, char family, bool is_curly) {
    unsigned char quote = (unsigned char)family;
    unsigned char curly = is_curly ? 0xE2 : '"';
    for (; at + FF_PADDING <= text.length; at += FF_PADDING) {
        uint32_t stops = ff_string_stops(text.data + at, quote, curly);
        if (stops) {
            return at + (size_t)__builtin_ctz(stops);
        }
    }
    if (at < text.length && text.length >= FF_PADDING) {
        /* The last chunk ends with the text, so its first bytes have been passed already. */
        size_t start = text.length - FF_PADDING;
        uint32_t stops = ff_string_stops(text.data + start, quote, curly) | 1U << FF_PADDING;
        return at + (size_t)__builtin_ctz(stops >> (at - start));
    }
    for (; at < text.length; at++) {
        unsigned char c = (unsigned char)text.data[at];
        if (c < ' ' || c == '\\' || c == '"' || c == quote || c == curly) {
            break;
        }
    }
    return at;
}

/* Starts on the string whose opening quote is at `at`. */
void ff_quoted_begin(ff_quoted *string, ff_source *source, size_t at, ff_string_place place);

/* Reads on. After a starved call it goes on from where it stopped. */
ff_string_end ff_quoted_scan(ff_quoted *string, ff_source *source);

#endif
