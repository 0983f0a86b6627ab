/* Strict JSON text to a tape of values. */
#ifndef FF_JSON_READER_H
#define FF_JSON_READER_H

#include "base/context.h"
#include "json/value.h"

typedef enum ff_syntax {
    FF_SYNTAX_OK,
    FF_SYNTAX_ENDS_EARLY, /* Also for text with no value at all */
    FF_SYNTAX_EXPECTED_VALUE,
    FF_SYNTAX_EXPECTED_KEY,
    FF_SYNTAX_EXPECTED_COLON,
    FF_SYNTAX_UNCLOSED_OBJECT, /* Neither a comma nor a brace follows a member. */
    FF_SYNTAX_UNCLOSED_ARRAY,
    FF_SYNTAX_TRAILING_TEXT,
    FF_SYNTAX_BAD_NUMBER,
    FF_SYNTAX_BAD_ESCAPE,
    FF_SYNTAX_CONTROL_CHARACTER,
    FF_SYNTAX_BAD_UTF8,
    FF_SYNTAX_REPEATED_KEY, /* The tape is whole all the same, and `offset` is at one such key. */
    FF_SYNTAX_TOO_DEEP,
    FF_SYNTAX_TOO_LARGE,
    FF_SYNTAX_NO_MEMORY
} ff_syntax;

/* Start one as `{.allocator = ...}`. It holds a padded copy of its text, in which strings are
 * unescaped where they stand, so it does not depend on the source. Reading again reuses its memory
 * and ends the life of its values. */
typedef struct ff_document {
    const formfit_allocator *allocator;
    ff_value *root;
    char *text;
    size_t length;
    ff_syntax syntax; /* How the latest read ended, */
    size_t offset;    /* and where, if it failed */
    bool is_ascii;
    size_t tape_capacity;
    const ff_value *last_room; /* Up to here the tape has room for a member. */
    size_t text_capacity;
    char *block; /* That holds `text` */
    uint32_t *stops;
    size_t stop_capacity;
    struct ff_key_mark *key_marks;
    size_t key_mark_mask;
    uint32_t key_clock;
    ff_syntax (*read)(struct ff_document *document, ff_text text,
                      size_t depth); /* For this processor */
    char *key_table;                 /* For the search for a repeat in a wide object */
    size_t key_table_capacity;
} ff_document;

/* Reads one value. A UTF-8 byte-order mark is passed over. */
ff_syntax ff_read(ff_document *document, ff_text text, const formfit_limits *limits);
void ff_document_free(ff_document *document);

/* Where a value or a key starts in the source: for a string, at its opening quote. */
FF_INLINE size_t ff_offset_of(const ff_document *document, const ff_value *value) {
    return (size_t)(value->text - document->text) - (ff_kind_of(value) == FF_STRING);
}

/* The bytes of `source`, the text that was read, that spell `value`. */
ff_text ff_source_of(const ff_document *document, ff_text source, const ff_value *value);

/* Copies the values and their text to a block of that size, in which they outlive the document. */
size_t ff_document_copy_size(const ff_document *document);
const ff_value *ff_document_copy(const ff_document *document, void *block);

/* The same, to a block of `arena`. NULL when memory runs out. */
const ff_value *ff_document_keep(const ff_document *document, ff_arena *arena);

ff_document *ff_new_context_document(formfit_context *context);

/* The context's own document, which the next public call reuses. NULL when memory runs out. */
FF_INLINE ff_document *ff_context_document(formfit_context *context) {
    ff_document *document = context->scratch[FF_SCRATCH_DOCUMENT];
    return FF_LIKELY(document) ? document : ff_new_context_document(context);
}

#endif
