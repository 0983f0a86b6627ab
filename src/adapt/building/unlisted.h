/* The properties that an object does not list: whether it may have any, and a place for them. */
#ifndef FF_ADAPT_BUILDING_UNLISTED_H
#define FF_ADAPT_BUILDING_UNLISTED_H

#include "adapt/building/cases.h"

typedef struct ff_unlisted_properties {
    bool allowed;
    bool unmentioned; /* The original allows them by its silence, and the shape will not. */
    const ff_node *sole_pattern_in; /* Every key must match the one pattern of this node. */
} ff_unlisted_properties;

/* `parts` has the names of its fields. */
ff_unlisted_properties ff_find_unlisted(ff_builder *b, const ff_case *c, const ff_parts *parts);

/* Gives the shape `additionalProperties` if the target takes that, or else a list of pairs. */
void ff_add_unlisted(ff_builder *b, const ff_case *c, ff_shape *shape);

#endif
