/* The state of the reader's second pass, and its faults. */
#ifndef FF_JSON_PARSER_H
#define FF_JSON_PARSER_H

#include "json/reader.h"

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

#endif
