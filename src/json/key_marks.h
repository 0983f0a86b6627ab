/* How the reader finds a repeated key. Each key leaves a mark in a slot that its hash picks. A
 * repeated key finds its own mark there, or a later one that wiped it out. Now and then another key
 * does too, so the object then gets an exact check. */
#ifndef FF_JSON_KEY_MARKS_H
#define FF_JSON_KEY_MARKS_H

#include "json/equality.h"
#include "json/parser.h"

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

#endif
