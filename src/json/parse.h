/* The reader's second pass: the grammar, over the padded copy. The zeros after the text end every
 * token, so nothing here tests for the end. It is inlined once for each kernel. */
#ifndef FF_JSON_PARSE_H
#define FF_JSON_PARSE_H

#include "json/equality.h"
#include "json/escape.h"
#include "json/number.h"
#include "json/reader.h"
#include "json/scan.h"

/* While a container is open, its tag holds the position of its parent in place of its size. */
enum {
    OPEN_SUSPECT_OBJECT = 15, /* It may repeat a key. */
    MOST_ENTRIES = (1 << (32 - FF_KIND_BITS)) - 1
};

typedef struct parser {
    ff_document *document;
    char *text;
    const uint32_t *stop; /* The first at or after `at` */
    char *at;
    ff_value *next;
    ff_value *last; /* Up to here there is room for a member. */
    ff_value *open;
    size_t depth_left;
    uint32_t open_clock; /* The document's key clock when `open` began */
} parser;

/* Records a fault and returns NULL. */
FF_COLD static char *fault(ff_document *document, const char *at, ff_syntax syntax) {
    document->offset = (size_t)(at - document->text);
    bool at_end = document->offset >= document->length && syntax < FF_SYNTAX_REPEATED_KEY;
    document->syntax = at_end ? FF_SYNTAX_ENDS_EARLY : syntax;
    return NULL;
}

FF_INLINE bool stop(const parser *p, ff_syntax syntax) {
    fault(p->document, p->at, syntax);
    return false;
}

FF_INLINE uint32_t single(ff_kind kind) {
    return 1U << FF_KIND_BITS | kind;
}

FF_INLINE void skip_space(parser *p) {
    while ((unsigned char)*p->at <= ' ' && ff_is_space(*p->at)) {
        p->stop += *p->at != ' ';
        /* Indentation goes seven bytes at a time. */
        uint64_t others = ff_little_endian(ff_load64(p->at + 1)) ^ 0x2020202020202020U;
        p->at += 1 + __builtin_ctzll(others | 1ULL << 63) / 8;
    }
}

/* After a colon or a comma, where most writers put one space or none. */
FF_INLINE void skip_gap(parser *p) {
    if (*p->at == ' ') {
        p->at++;
    }
    skip_space(p);
}

/* Unescapes the rest of a string from its first stop, and returns the stop at its closing quote. */
FF_NOINLINE static const uint32_t *unescape(ff_document *document, const uint32_t *stop,
                                            ff_value *string) {
    char *text = document->text;
    const char *end = text + document->length;
    char *at = text + *stop;
    char *out = at;
    while (*at == '\\') {
        char meaning = ff_short_escapes[(unsigned char)at[1]];
        if (meaning) {
            stop += 1 + (at[1] == '"' || at[1] == '\\');
            *out++ = meaning;
            at += 2;
        } else {
            uint32_t code_point;
            size_t length = ff_read_unicode_escape((ff_text){at, (size_t)(end - at)}, &code_point);
            if (length == 0) {
                return (void *)fault(document, at + 1 == end ? end : at, FF_SYNTAX_BAD_ESCAPE);
            }
            stop += 1 + (code_point > 0xFFFF);
            out += ff_utf8_encode(out, code_point);
            at += length;
        }
        size_t plain = (size_t)(text + *stop - at);
        if (plain <= FF_PADDING && at - out >= FF_PADDING) {
            memcpy(out, at, FF_PADDING);
        } else if (plain > 0) {
            memmove(out, at, plain);
        }
        out += plain;
        at += plain;
    }
    string->length = (uint32_t)(out - string->text);
    return *at == '"' ? stop : (void *)fault(document, at, FF_SYNTAX_CONTROL_CHARACTER);
}

/* Where a string ends comes from the list, so that reading one need not wait for the one before. */
FF_INLINE bool read_string(parser *p) {
    char *end = p->text + p->stop[1];
    p->next->text = p->at + 1;
    p->next->length = (uint32_t)(end - p->at - 1);
    p->stop += 2;
    if (FF_UNLIKELY(*end != '"')) {
        const uint32_t *closing = unescape(p->document, p->stop - 1, p->next);
        if (!closing) {
            return false;
        }
        end = p->text + *closing;
        p->stop = closing + 1;
    }
    p->at = end + 1;
    return true;
}

FF_INLINE char *skip_digits(char *at) {
    for (;; at += 8) {
        uint64_t word = ff_little_endian(ff_load64(at)) ^ 0x3030303030303030U;
        uint64_t others = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
        if (FF_LIKELY(others != 0)) {
            return at + __builtin_ctzll(others) / 8;
        }
    }
}

/* Any number, however it is spelt. */
FF_NOINLINE static char *read_rare_number(ff_document *document, ff_value *value, char *start) {
    size_t left = document->length - (size_t)(start - document->text);
    ff_text number = {start, ff_number_length((ff_text){start, left})};
    if (number.length == 0 && *start != '-') {
        return fault(document, start, FF_SYNTAX_EXPECTED_VALUE);
    }
    char after = start[number.length];
    if (number.length == 0 || ff_is_digit(after) || after == '.' || ff_lower(after) == 'e') {
        return fault(document, start, FF_SYNTAX_BAD_NUMBER);
    }
    *value = (ff_value){start, (uint32_t)number.length, single(ff_number_kind(number))};
    return start + number.length;
}

FF_INLINE bool read_number(parser *p) {
    char *digits = p->at + (*p->at == '-');
    char *end = skip_digits(digits);
    size_t count = (size_t)(end - digits);
    bool usual = count - 1 < 18 && (*digits != '0' || count == 1);
    ff_kind kind = FF_INTEGER;
    if (*end == '.') {
        char *fraction = end + 1;
        end = skip_digits(fraction);
        const char *last = end - 1;
        while (*last == '0') {
            last--;
        }
        usual &= end > fraction;
        kind = *last == '.' ? FF_WHOLE : FF_FRACTION;
    }
    if (FF_LIKELY(usual && (*end | 0x20) != 'e')) {
        *p->next = (ff_value){p->at, (uint32_t)(end - p->at), single(kind)};
    } else {
        end = read_rare_number(p->document, p->next, p->at);
    }
    p->next++;
    p->at = end;
    return end != NULL;
}

FF_INLINE bool read_literal(parser *p) {
    /* The two truth values come in no order, so they share a branch. */
    bool is_false = *p->at == 'f';
    bool is_true = memcmp(p->at, "true", 4) == 0;
    bool is_null = memcmp(p->at, "null", 4) == 0;
    if (FF_UNLIKELY(!(is_true | is_null | (is_false & (memcmp(p->at + 1, "alse", 4) == 0))))) {
        return stop(p, FF_SYNTAX_EXPECTED_VALUE);
    }
    *p->next++ = (ff_value){p->at, 4U + is_false, single((ff_kind)(is_false + 2 * is_true))};
    p->at += 4 + is_false;
    return true;
}

FF_INLINE uint32_t clock_at(const parser *p, const char *at) {
    return p->document->key_clock + (uint32_t)(at - p->text);
}

/* Each key leaves a mark in a slot that its hash picks: when its object began, and a bit that its
 * hash picks too. A repeated key finds its own bit there, or a later time that wiped it out. Now
 * and then another key does as well, so the object gets an exact check. */
typedef struct ff_key_mark {
    uint32_t clock;
    uint32_t bits;
} key_mark;

FF_INLINE void mark_key(parser *p, uint64_t hash) {
    key_mark *mark =
        &p->document->key_marks[((hash >> 32) + p->depth_left) & (p->document->key_mark_count - 1)];
    uint32_t bits = 1U << (hash & 31);
    if (FF_UNLIKELY(mark->clock >= p->open_clock)) {
        p->open->tag |=
            mark->clock > p->open_clock || (mark->bits & bits) ? OPEN_SUSPECT_OBJECT : 0;
        bits |= mark->bits;
    }
    *mark = (key_mark){p->open_clock, bits};
}

FF_INLINE bool read_key(parser *p) {
    if (FF_UNLIKELY(*p->at != '"')) {
        return stop(p, FF_SYNTAX_EXPECTED_KEY);
    }
    if (!read_string(p)) {
        return false;
    }
    ff_value *key = p->next++;
    uint64_t hash = ff_hash_padded(key->text, key->length);
    key->tag = ff_key_tag(hash);
    mark_key(p, hash);
    if (FF_UNLIKELY(*p->at != ':')) {
        skip_space(p);
        if (*p->at != ':') {
            return stop(p, FF_SYNTAX_EXPECTED_COLON);
        }
    }
    p->at++;
    skip_gap(p);
    return true;
}

FF_COLD static bool grow_tape(ff_document *document, const char *at) {
    if (document->tape_capacity > MOST_ENTRIES / 2) {
        return fault(document, at, FF_SYNTAX_TOO_LARGE) != NULL;
    }
    /* Text that the tape has not reached yet is likely to be as dense as the rest. */
    size_t done = (size_t)(at - document->text) + 1;
    size_t likely = FF_MIN(document->length / done + 1, 8) * document->tape_capacity;
    if (!FF_RESERVE(document->allocator, document->root, document->tape_capacity,
                    FF_MIN(FF_MAX(likely, document->tape_capacity + 1), MOST_ENTRIES))) {
        return fault(document, at, FF_SYNTAX_NO_MEMORY) != NULL;
    }
    return true;
}

FF_INLINE bool make_room(parser *p) {
    if (FF_LIKELY(p->next <= p->last)) {
        return true;
    }
    ptrdiff_t next = p->next - p->document->root;
    ptrdiff_t open = p->open - p->document->root;
    if (!grow_tape(p->document, p->at)) {
        return false;
    }
    p->next = p->document->root + next;
    p->open = p->document->root + open;
    p->last = p->document->root + p->document->tape_capacity - 2;
    return true;
}

FF_INLINE bool open_container(parser *p, ff_kind kind) {
    if (FF_UNLIKELY(p->depth_left-- == 0)) {
        return stop(p, FF_SYNTAX_TOO_DEEP);
    }
    uint32_t parent = (uint32_t)(p->open - p->document->root);
    p->open = p->next++;
    p->open->text = p->at;
    p->open->tag = parent << FF_KIND_BITS | kind;
    p->open->length = p->open_clock;
    p->open_clock = clock_at(p, p->at);
    p->at++;
    skip_space(p);
    return true;
}

/* These two lend out the document's one table, so that a warm read allocates nothing. */
static void *lend_key_table(void *user, void *block, size_t size) {
    ff_document *document = user;
    (void)block;
    return FF_RESERVE(document->allocator, document->key_table, document->key_table_capacity, size)
               ? document->key_table
               : NULL;
}

static void keep_key_table(void *user, void *block) {
    (void)user;
    (void)block;
}

FF_NOINLINE static bool check_keys(ff_document *document, const ff_value *object) {
    const ff_value *later;
    if (document->syntax != FF_SYNTAX_OK) {
        return true;
    }
    const formfit_allocator lender = {lend_key_table, keep_key_table, document};
    ff_sameness found = ff_find_repeated_key(object, &lender, &later);
    if (found == FF_SAME) {
        fault(document, later->text - 1, FF_SYNTAX_REPEATED_KEY);
    } else if (found == FF_SAMENESS_NO_MEMORY) {
        fault(document, object->text, FF_SYNTAX_NO_MEMORY);
    }
    return found != FF_SAMENESS_NO_MEMORY;
}

FF_INLINE bool close_container(parser *p, ff_kind kind) {
    ff_value *closed = p->open;
    uint32_t open_tag = closed->tag;
    p->at++;
    p->depth_left++;
    p->open = p->document->root + (open_tag >> FF_KIND_BITS);
    p->open_clock = closed->length;
    closed->length = (uint32_t)(p->at - closed->text);
    closed->tag = (uint32_t)(p->next - closed) << FF_KIND_BITS | kind;
    return kind == FF_ARRAY || FF_LIKELY((open_tag & FF_KIND_MASK) != OPEN_SUSPECT_OBJECT) ||
           check_keys(p->document, closed);
}

typedef enum progress {
    FAILED,
    READ_SCALAR,
    OPENED_ARRAY,
    OPENED_OBJECT
} progress;

FF_INLINE progress begin_value(parser *p) {
    char first = *p->at;
    if (first == '"') {
        if (!read_string(p)) {
            return FAILED;
        }
        p->next++->tag = single(FF_STRING);
        return READ_SCALAR;
    }
    if (first == '{') {
        return open_container(p, FF_OBJECT) ? OPENED_OBJECT : FAILED;
    }
    if (first == '[') {
        return open_container(p, FF_ARRAY) ? OPENED_ARRAY : FAILED;
    }
    return (first > '9' ? read_literal(p) : read_number(p)) ? READ_SCALAR : FAILED;
}

/* Steps past a comma, if one follows a value. */
FF_INLINE bool take_comma(parser *p) {
    if (*p->at != ',') {
        if (FF_LIKELY((unsigned char)*p->at > ' ')) {
            return false;
        }
        skip_space(p);
        if (*p->at != ',') {
            return false;
        }
    }
    p->at++;
    skip_gap(p);
    return true;
}

/* A state machine in labels: objects and arrays each have their own copy of every branch, which
 * is what lets the processor predict them. */
/* NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size) */
FF_INLINE bool read_value(parser *p) {
    progress begun = begin_value(p);
    if (begun == READ_SCALAR) {
        return true;
    }
opened:
    if (FF_UNLIKELY(begun == FAILED)) {
        return false;
    }
    if (begun == OPENED_ARRAY) {
        if (*p->at == ']') {
            goto array_end;
        }
        goto item;
    }
    if (*p->at == '}') {
        goto object_end;
    }

member:
    begun = make_room(p) && read_key(p) ? begin_value(p) : FAILED;
    if (begun != READ_SCALAR) {
        goto opened;
    }
after_member:
    if (take_comma(p)) {
        goto member;
    }
    if (FF_UNLIKELY(*p->at != '}')) {
        return stop(p, FF_SYNTAX_UNCLOSED_OBJECT);
    }
object_end:
    if (!close_container(p, FF_OBJECT)) {
        return false;
    }
    goto closed;

item:
    begun = make_room(p) ? begin_value(p) : FAILED;
    if (begun != READ_SCALAR) {
        goto opened;
    }
after_item:
    if (take_comma(p)) {
        goto item;
    }
    if (FF_UNLIKELY(*p->at != ']')) {
        return stop(p, FF_SYNTAX_UNCLOSED_ARRAY);
    }
array_end:
    close_container(p, FF_ARRAY);

closed:
    if (p->open_clock == 0) {
        return true;
    }
    if ((p->open->tag & FF_KIND_MASK) == FF_ARRAY) {
        goto after_item;
    }
    goto after_member;
}

/* Leaves the outcome in the document. */
FF_INLINE void ff_parse(ff_document *document, size_t depth) {
    parser p = {
        .document = document,
        .text = document->text,
        .stop = document->stops,
        .at = document->text,
        .next = document->root,
        .last = document->root + document->tape_capacity - 2,
        .open = document->root,
        .depth_left = depth,
    };
    if (FF_UNLIKELY(memcmp(p.at, "\xEF\xBB\xBF", 3) == 0)) {
        p.at += 3;
    }
    skip_space(&p);
    if (read_value(&p)) {
        skip_space(&p);
        if (FF_UNLIKELY(p.at != p.text + document->length)) {
            stop(&p, FF_SYNTAX_TRAILING_TEXT);
        }
    }
}

#endif
