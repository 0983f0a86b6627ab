/* A subschema in a few words. They name no keyword, since a model reads them. */
#ifndef FF_ADAPT_EMITTING_SUMMARY_H
#define FF_ADAPT_EMITTING_SUMMARY_H

#include "adapt/shape.h"

typedef struct ff_summary_style {
    size_t most;     /* It is cut short at about this many bytes. */
    bool is_shallow; /* Of a property it gives only the name, and any list of values. */
    /* For `not` and `if`, where a rule that is left out would make the sentence false. */
    bool is_test;
    /* Or NULL. It is offered each container or union that has several uses, and either appends a
     * name for it or returns false to have it summarised in place. */
    bool (*put_name)(void *user, ff_buffer *out, const ff_node *node);
    void *user;
} ff_summary_style;

/* Appends a noun phrase for the values that pass `node`. */
void ff_put_styled_summary(ff_buffer *out, const ff_node *node, const ff_summary_style *style);

FF_INLINE void ff_put_summary(ff_buffer *out, const ff_node *node, size_t most) {
    ff_put_styled_summary(out, node, &(ff_summary_style){.most = most});
}

#endif
