/* The reader's second pass: the grammar, over the padded copy. The zeros after the text end every
 * token, so nothing here tests for the end. It is inlined once for each kernel. */
#ifndef FF_JSON_PARSE_H
#define FF_JSON_PARSE_H

#include "json/equality.h"
#include "json/escape.h"
#include "json/number.h"
#include "json/reader.h"
#include "json/scan.h"

/* While a container is open, its tag holds the distance back to its parent in place of its size,
 * and these flags in place of its kind. Its length holds its time on the document's key clock. */
enum {
    IN_ARRAY = 1,
    MAY_REPEAT_KEY = 2,
    MOST_ENTRIES = (1 << (32 - FF_KIND_BITS)) - 1
};

/* No more than x86-64 keeps in registers across a call. All else is read from the document. */
typedef struct parser {
    ff_document *document;
    const uint32_t *stop; /* The first at or after `at` */
    char *at;
    ff_value *next;
    ff_value *open;
    size_t depth_left;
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
    static const char spaces[] = "                ";
    if (*p->at == '\n') {
        /* Most lines start with a quote, whose place is listed. Going by that, what follows need
         * not wait for the spaces to be counted. */
        uint32_t indentation = p->stop[1] - p->stop[0] - 1;
        uint32_t counted = ff_common_start(p->at + 1, spaces);
        p->stop++;
        if (counted >= indentation) {
            p->at += 1 + indentation;
        } else {
            p->at += 1 + counted;
            FF_KEEP_BRANCH();
        }
    }
    while (FF_UNLIKELY((unsigned char)*p->at <= ' ') && ff_is_space(*p->at)) {
        p->stop += *p->at != ' ';
        p->at += 1 + ff_common_start(p->at + 1, spaces);
    }
}

/* Steps past a colon or a comma, and the one space that many writers put after it. Any other white
 * space is skipped only once no token is found in its place. */
FF_INLINE void skip_separator(parser *p) {
    p->at++;
    if (*p->at == ' ') {
        p->at++;
        FF_KEEP_BRANCH();
    }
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
            at += length;
            uint32_t word = ff_utf8_word(code_point, &length);
            for (size_t i = 0; i < sizeof word; i++) {
                out[i] = (char)(word >> 8 * i);
            }
            out += length;
        }
        if (*at == '\\') {
            continue;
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
    uint32_t length = p->stop[1] - p->stop[0] - 1;
    p->next->text = ++p->at;
    p->next->length = length;
    p->at += length;
    if (FF_UNLIKELY(*p->at != '"')) {
        const uint32_t *closing = unescape(p->document, p->stop + 1, p->next);
        if (!closing) {
            return false;
        }
        p->at = p->document->text + *closing;
        p->stop = closing - 1;
    }
    p->stop += 2;
    p->at++;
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

/* The literals come in no order, so a table stands in for branches. Bits 3 and 4 of their first
 * letters tell them apart. */
FF_INLINE bool read_literal(parser *p) {
    static const struct {
        char text[8];
        char mask[8];
        uint32_t length;
        uint32_t tag;
        uint64_t unused; /* To make the size a power of two */
    } literals[4] = {
        {"false", "\xFF\xFF\xFF\xFF\xFF", 5, 1U << FF_KIND_BITS | FF_FALSE, 0},
        {"null", "\xFF\xFF\xFF\xFF", 4, 1U << FF_KIND_BITS | FF_NULL, 0},
        {"true", "\xFF\xFF\xFF\xFF", 4, 1U << FF_KIND_BITS | FF_TRUE, 0},
        {"none", "", 0, 0, 0},
    };
    size_t i = (unsigned char)*p->at >> 3 & 3;
    if (FF_UNLIKELY((ff_load64(p->at) & ff_load64(literals[i].mask)) !=
                    ff_load64(literals[i].text))) {
        return stop(p, FF_SYNTAX_EXPECTED_VALUE);
    }
    *p->next++ = (ff_value){p->at, literals[i].length, literals[i].tag};
    p->at += 4 + (*p->at == 'f');
    return true;
}

/* Each key leaves a mark in a slot that its hash picks. A repeated key finds its own mark there, or
 * a later one that wiped it out. Now and then another key does too, so the object then gets an
 * exact check. */
enum {
    SPARE_KEY_MARKS = 3 /* A key whose slot is taken by a sibling tries so many more. */
};

typedef struct ff_key_mark {
    uint32_t clock; /* When its object began */
    uint32_t tag;
} key_mark;

FF_NOINLINE static void mark_crowded_key(key_mark *mark, ff_value *object, uint32_t tag) {
    const key_mark *last = mark + SPARE_KEY_MARKS;
    while (mark->clock == object->length && mark->tag != tag && mark < last) {
        mark++;
    }
    if (mark->clock >= object->length) {
        object->tag |= MAY_REPEAT_KEY;
    } else {
        *mark = (key_mark){object->length, tag};
    }
}

FF_INLINE void mark_key(parser *p, uint64_t hash, uint32_t tag) {
    key_mark *mark =
        &p->document->key_marks[((uint32_t)hash + p->depth_left) & p->document->key_mark_mask];
    uint32_t clock = p->open->length;
    if (FF_UNLIKELY(mark->clock >= clock)) {
        mark_crowded_key(mark, p->open, tag);
    } else {
        mark->clock = clock;
        mark->tag = tag;
    }
}

/* Whether the next token is `c`. */
FF_INLINE bool comes_next(parser *p, char c) {
    if (FF_LIKELY(*p->at == c)) {
        return true;
    }
    skip_space(p);
    return *p->at == c;
}

FF_INLINE bool read_key(parser *p) {
    if (FF_UNLIKELY(!comes_next(p, '"'))) {
        return stop(p, FF_SYNTAX_EXPECTED_KEY);
    }
    if (!read_string(p)) {
        return false;
    }
    ff_value *key = p->next++;
    uint64_t hash = ff_hash_padded(key->text, key->length);
    uint32_t tag = key->tag = ff_key_tag(hash);
    mark_key(p, hash, tag);
    if (FF_UNLIKELY(!comes_next(p, ':'))) {
        return stop(p, FF_SYNTAX_EXPECTED_COLON);
    }
    skip_separator(p);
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
    document->last_room = document->root + document->tape_capacity - 2;
    return true;
}

FF_INLINE bool make_room(parser *p) {
    if (FF_LIKELY(p->next <= p->document->last_room)) {
        return true;
    }
    ptrdiff_t next = p->next - p->document->root;
    ptrdiff_t open = p->open - p->document->root;
    if (!grow_tape(p->document, p->at)) {
        return false;
    }
    p->next = p->document->root + next;
    p->open = p->document->root + open;
    return true;
}

FF_INLINE bool open_container(parser *p, unsigned flags) {
    if (FF_UNLIKELY(p->depth_left-- == 0)) {
        return stop(p, FF_SYNTAX_TOO_DEEP);
    }
    uint32_t distance = (uint32_t)(p->next - p->open);
    p->open = p->next++;
    p->open->text = p->at++;
    p->open->tag = distance << FF_KIND_BITS | flags;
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

/* Returns the tag that it had while it was open. */
FF_INLINE uint32_t close_container(parser *p, ff_kind kind) {
    ff_value *closed = p->open;
    uint32_t open_tag = closed->tag;
    p->at++;
    p->depth_left++;
    closed->length = (uint32_t)(p->at - closed->text);
    closed->tag = (uint32_t)(p->next - closed) << FF_KIND_BITS | kind;
    return open_tag;
}

typedef enum progress {
    FAILED,
    READ_SCALAR,
    OPENED_ARRAY,
    OPENED_OBJECT
} progress;

/* `flags` are those for a container that begins here. */
FF_INLINE progress begin_value(parser *p, unsigned flags) {
    for (;; skip_space(p)) {
        char first = *p->at;
        if (FF_LIKELY(first == '"')) {
            if (!read_string(p)) {
                return FAILED;
            }
            p->next++->tag = single(FF_STRING);
            return READ_SCALAR;
        }
        if (first == '{') {
            return open_container(p, flags) ? OPENED_OBJECT : FAILED;
        }
        if (first == '[') {
            return open_container(p, flags) ? OPENED_ARRAY : FAILED;
        }
        if (first > '9') {
            return read_literal(p) ? READ_SCALAR : FAILED;
        }
        if (FF_LIKELY(first > ' ') || !ff_is_space(first)) {
            return read_number(p) ? READ_SCALAR : FAILED;
        }
    }
}

/* A state machine in labels: objects and arrays each have their own copy of every branch, which
 * is what lets the processor predict them. */
/* NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size) */
FF_INLINE bool read_value(parser *p) {
    uint32_t open_tag;
    progress begun = begin_value(p, 0);
    if (begun == READ_SCALAR) {
        return true;
    }
opened:
    if (FF_UNLIKELY(begun == FAILED)) {
        return false;
    }
    if (FF_UNLIKELY(*p->at <= ' ')) {
        skip_space(p);
    }
    if (begun == OPENED_ARRAY) {
        if (*p->at == ']') {
            goto array_end;
        }
        goto item;
    }
    p->open->length = ++p->document->key_clock;
    if (*p->at == '}') {
        goto object_end;
    }

member:
    begun = make_room(p) && read_key(p) ? begin_value(p, 0) : FAILED;
    if (begun != READ_SCALAR) {
        goto opened;
    }
after_member:
    if (FF_LIKELY(*p->at == ',')) {
        skip_separator(p);
        goto member;
    }
    if (FF_UNLIKELY(*p->at != '}')) {
        if (!ff_is_space(*p->at)) {
            return stop(p, FF_SYNTAX_UNCLOSED_OBJECT);
        }
        skip_space(p);
        goto after_member;
    }
object_end:
    open_tag = close_container(p, FF_OBJECT);
    if (FF_UNLIKELY(open_tag & MAY_REPEAT_KEY) && !check_keys(p->document, p->open)) {
        return false;
    }
    goto closed;

item:
    begun = make_room(p) ? begin_value(p, IN_ARRAY) : FAILED;
    if (begun != READ_SCALAR) {
        goto opened;
    }
after_item:
    if (FF_LIKELY(*p->at == ',')) {
        skip_separator(p);
        goto item;
    }
    if (FF_UNLIKELY(*p->at != ']')) {
        if (!ff_is_space(*p->at)) {
            return stop(p, FF_SYNTAX_UNCLOSED_ARRAY);
        }
        skip_space(p);
        goto after_item;
    }
array_end:
    open_tag = close_container(p, FF_ARRAY);

closed:
    p->open -= open_tag >> FF_KIND_BITS;
    if (open_tag & IN_ARRAY) {
        goto after_item;
    }
    /* Only the root is at no distance from its parent. */
    if (open_tag > FF_KIND_MASK) {
        goto after_member;
    }
    return true;
}

/* Leaves the outcome in the document. */
FF_INLINE void ff_parse(ff_document *document, size_t depth) {
    parser p = {
        .document = document,
        .stop = document->stops,
        .at = document->text,
        .next = document->root,
        .open = document->root,
        .depth_left = depth,
    };
    if (FF_UNLIKELY(memcmp(p.at, "\xEF\xBB\xBF", 3) == 0)) {
        p.at += 3;
    }
    if (read_value(&p) && FF_UNLIKELY(p.at != document->text + document->length)) {
        skip_space(&p);
        if (p.at != document->text + document->length) {
            stop(&p, FF_SYNTAX_TRAILING_TEXT);
        }
    }
}

#endif
