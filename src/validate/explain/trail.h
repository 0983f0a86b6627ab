/* The way from the root to the subschema at hand, as an explicit stack: a walk spends no C stack on
 * depth. Locations are written only when they are asked for. */
#ifndef FF_VALIDATE_TRAIL_H
#define FF_VALIDATE_TRAIL_H

#include "validate/explain/applied.h"
#include "validate/view.h"

/* A frame that outlives the walk. Its locations are the first bytes of those below it. */
typedef struct ff_kept_frame {
    struct ff_kept_frame *parent;
    struct ff_kept_frame *next_down; /* Scratch, for turning a path around */
    const ff_node *node;
    size_t keyword_length;
    size_t instance_length;
    size_t depth;
    size_t children; /* Places and findings directly below it */
    bool is_past_reference;
} ff_kept_frame;

typedef struct ff_frame {
    ff_application via;
    ff_applied list;
    uint32_t level;  /* Of the value, below the root */
    bool is_of_name; /* The value is a key, under `propertyNames`. */
    bool known_to_fail;
    bool union_failed;
    /* Set by ff_trail_locate(). */
    size_t keyword_length;
    size_t instance_length;
    ff_kept_frame *place;
} ff_frame;

typedef struct ff_trail {
    formfit_context *context;
    ff_evaluator *evaluator;
    ff_applied_filter listing;
    bool keeps_places;
    ff_frame *frames;
    size_t depth;
    size_t capacity;
    size_t located; /* Frames whose locations are written */
    ff_buffer keyword_location;
    ff_buffer instance_location;
    struct ff_visit *visits;
    size_t visit_capacity;
    size_t visit_count;
    uint64_t generation; /* Raising it empties `visits`. */
    ff_views views;
} ff_trail;

/* The context's trail, empty. NULL when memory runs out. */
ff_trail *ff_trail_start(formfit_context *context, ff_evaluator *evaluator,
                         ff_applied_filter listing);

/* False for a reference that has led to the same node, value and scope lately. Passing over those
 * keeps a walk linear where the paths through a schema double. */
bool ff_trail_is_new(ff_trail *trail, const ff_application *via);

/* Earlier frames may move. NULL when memory, the work budget or the room for frames runs out. */
ff_frame *ff_trail_push(ff_trail *trail, const ff_application *via);

FF_INLINE ff_frame *ff_trail_top(const ff_trail *trail) {
    return &trail->frames[trail->depth - 1];
}

FF_INLINE void ff_trail_pop(ff_trail *trail) {
    trail->depth--;
    trail->located = FF_MIN(trail->located, trail->depth);
}

/* Leaves the top frame's two locations in the buffers, for the caller to read or extend. */
void ff_trail_locate(ff_trail *trail);

FF_INLINE ff_application ff_root_application(const ff_node *node, const ff_value *value) {
    return (ff_application){
        .node = node, .value = value, .position = FF_NO_INDEX, .index = FF_NO_INDEX};
}

FF_INLINE void ff_put_keyword(ff_buffer *location, ff_keyword keyword) {
    const ff_keyword_facts *facts = &ff_keywords[keyword];
    /* A copy of a fixed size is two instructions. */
    if (ff_buffer_reserve(location, 1 + sizeof facts->name)) {
        location->data[location->length] = '/';
        memcpy(location->data + location->length + 1, facts->name, sizeof facts->name);
        location->length += 1U + facts->length;
    }
}

#endif
