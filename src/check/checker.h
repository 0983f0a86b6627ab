/* Warnings: what a schema says that its author is unlikely to mean. */
#ifndef FF_CHECK_CHECKER_H
#define FF_CHECK_CHECKER_H

#include "schema/keywords.h"
#include "validate/evaluate.h"
#include "validate/explain/phrases.h"

typedef struct ff_checker {
    ff_phrasing phrasing;
    ff_evaluator *evaluator; /* NULL for a schema that has faults */
    const ff_value *document;
    size_t document_offset; /* Where its first value starts in the text */
    size_t warnings_left;
    int64_t lookups_left; /* Of required names, which many compositions may share */
} ff_checker;

/* Adds the message in the phrasing's buffer as a note on `culprit`, a key or a value. */
void ff_warn(ff_checker *checker, const char *kind, const ff_value *culprit);

/* Each warns about a node whose source is an object. */

/* Of keywords that have no effect where they stand. */
void ff_check_keywords(ff_checker *checker, const ff_node *node);

/* Of a keyword's value that the meta-schema forbids. */
void ff_check_form(ff_checker *checker, const ff_node *node, ff_keyword keyword,
                   const ff_value *value);

/* Of rules that contradict each other. */
void ff_check_rules(ff_checker *checker, const ff_node *node);

#endif
