/* The reader's second pass: the grammar, over the padded copy. It is inlined once for each kernel.
 */
#ifndef FF_JSON_PARSE_H
#define FF_JSON_PARSE_H

#include "json/key_marks.h"
#include "json/tokens.h"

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
            p->next++->tag = FF_SINGLE(FF_STRING);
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
