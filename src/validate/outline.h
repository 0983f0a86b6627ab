/* A bounded look at what a node says through its references and `allOf` members. It is for hints
 * and never for verdicts: in a very large composition it sees only the parts nearest the node. */
#ifndef FF_VALIDATE_OUTLINE_H
#define FF_VALIDATE_OUTLINE_H

#include "schema/plan.h"

enum {
    FF_MOST_PARTS = 32
};

typedef struct ff_outline {
    const ff_node *parts[FF_MOST_PARTS]; /* The node first */
    size_t count;
} ff_outline;

void ff_outline_of(ff_outline *outline, const ff_node *node);

/* Also takes in the branches of unions and conditions: all that may apply. */
void ff_wide_outline_of(ff_outline *outline, const ff_node *node);

/* Each gives the first that the outline has, or NULL. */
const ff_choices *ff_outline_choices(const ff_outline *outline);
const ff_step *ff_outline_union(const ff_outline *outline);
const ff_node *ff_outline_property(const ff_outline *outline, const ff_value *key);

/* The `enum` or `const` in the outline of `node`, or NULL. */
const ff_choices *ff_choices_of(const ff_node *node);

#endif
