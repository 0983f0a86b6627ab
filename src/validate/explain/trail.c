#include "validate/explain/trail.h"

#include "json/pointer.h"

enum {
    MOST_FRAMES = 1 << 18,
    FIRST_VISITS = 64,
    MOST_VISITS = 1 << 18,
    STEPS_PER_VISIT = 8,
    STEPS_PER_FRAME = 2
};

typedef struct ff_visit {
    const ff_node *node;
    const ff_value *value;
    const ff_scope *scope;
    uint64_t generation; /* The slot is empty unless this is the trail's. */
} ff_visit;

static void release_trail(void *scratch) {
    ff_trail *trail = scratch;
    ff_release(&trail->context->allocator, trail->frames);
    ff_release(&trail->context->allocator, trail->visits);
    ff_views_free(&trail->views);
    ff_buffer_free(&trail->keyword_location);
    ff_buffer_free(&trail->instance_location);
}

ff_trail *ff_trail_start(formfit_context *context, ff_evaluator *evaluator,
                         ff_applied_filter listing) {
    ff_trail *trail = context->scratch[FF_SCRATCH_REPORT];
    if (!trail) {
        trail = ff_scratch_new(context, FF_SCRATCH_REPORT, sizeof *trail, release_trail);
        if (!trail) {
            return NULL;
        }
        trail->context = context;
        trail->keyword_location.allocator = &context->allocator;
        trail->instance_location.allocator = &context->allocator;
    }
    trail->evaluator = evaluator;
    ff_views_start(&trail->views, evaluator);
    trail->listing = listing;
    trail->keeps_places = false;
    trail->depth = trail->located = trail->visit_count = 0;
    trail->generation++;
    ff_buffer_clear(&trail->keyword_location);
    ff_buffer_clear(&trail->instance_location);
    return trail;
}

/* The slot that holds `visit`, or the empty one where it belongs. */
static ff_visit *find_visit(ff_visit *visits, size_t capacity, const ff_visit *visit) {
    size_t at = (size_t)ff_mix((uintptr_t)visit->node + 31 * (uintptr_t)visit->scope,
                               (uintptr_t)visit->value);
    for (;; at++) {
        ff_visit *slot = &visits[at & (capacity - 1)];
        if (slot->generation != visit->generation ||
            (slot->node == visit->node && slot->value == visit->value &&
             slot->scope == visit->scope)) {
            return slot;
        }
    }
}

static bool grow_visits(ff_trail *trail) {
    const formfit_allocator *allocator = &trail->context->allocator;
    size_t capacity = FF_MAX(2 * trail->visit_capacity, FIRST_VISITS);
    ff_visit *visits = ff_allocate_zeroed(allocator, capacity * sizeof *visits);
    if (!visits) {
        trail->context->out_of_memory = true;
        return false;
    }
    for (size_t i = 0; i < trail->visit_capacity; i++) {
        if (trail->visits[i].generation == trail->generation) {
            *find_visit(visits, capacity, &trail->visits[i]) = trail->visits[i];
        }
    }
    ff_release(allocator, trail->visits);
    trail->visits = visits;
    trail->visit_capacity = capacity;
    return true;
}

static bool is_reference(const ff_application *via) {
    return via->step && (via->step->operation == FF_REF || via->step->operation == FF_DYNAMIC_REF);
}

bool ff_trail_is_new(ff_trail *trail, const ff_application *via) {
    if (!is_reference(via)) {
        return true;
    }
    ff_evaluator_spend(trail->evaluator, STEPS_PER_VISIT);
    /* Values times references can be far more than memory holds. Most visits are to values that
     * the walk has left for good, so little is lost by forgetting them all. */
    if (trail->visit_count == MOST_VISITS) {
        trail->visit_count = 0;
        trail->generation++;
    }
    if (2 * trail->visit_count >= trail->visit_capacity && !grow_visits(trail)) {
        return false;
    }
    ff_visit visit = {via->node, via->value, ff_trail_top(trail)->list.scope, trail->generation};
    ff_visit *slot = find_visit(trail->visits, trail->visit_capacity, &visit);
    bool is_new = slot->generation != trail->generation;
    trail->visit_count += is_new;
    *slot = visit;
    return is_new;
}

ff_frame *ff_trail_push(ff_trail *trail, const ff_application *via) {
    formfit_context *context = trail->context;
    if (trail->depth == (uint64_t)MOST_FRAMES * context->limits.work ||
        (trail->depth > 0 && !ff_evaluator_spend(trail->evaluator, STEPS_PER_FRAME))) {
        return NULL;
    }
    if (!FF_RESERVE(&context->allocator, trail->frames, trail->capacity, trail->depth + 1)) {
        context->out_of_memory = true;
        return NULL;
    }
    const ff_frame *parent = trail->depth > 0 ? ff_trail_top(trail) : NULL;
    ff_frame *frame = &trail->frames[trail->depth++];
    frame->via = *via;
    frame->level = parent ? parent->level + (via->position != FF_NO_INDEX) : 0;
    frame->is_of_name = via->key == via->value || (parent && parent->is_of_name);
    frame->known_to_fail = frame->union_failed = false;
    ff_applied_start(&frame->list, trail->evaluator, via->node, via->value,
                     parent ? parent->list.scope : NULL, trail->listing);
    return frame;
}

FF_INLINE unsigned needs_escape(uint64_t word) {
    const uint64_t ones = 0x0101010101010101U;
    uint64_t slashes = word ^ ones * '/';
    uint64_t tildes = word ^ ones * '~';
    return ((((slashes - ones) & ~slashes) | ((tildes - ones) & ~tildes)) & ones * 0x80) != 0;
}

/* Keys are padded, so a short one is copied with no branch on its length. */
FF_INLINE void put_key(ff_buffer *location, const ff_value *key) {
    const unsigned char *mask = ff_prefix_window + FF_PADDING - FF_MIN(key->length, FF_PADDING);
    bool is_rare = (key->length > FF_PADDING) |
                   needs_escape(ff_load64(key->text) & ff_load64(mask)) |
                   needs_escape(ff_load64(key->text + 8) & ff_load64(mask + 8));
    if (is_rare) {
        ff_put_pointer_name(location, ff_value_text(key));
    } else if (ff_buffer_reserve(location, 1 + FF_PADDING)) {
        location->data[location->length] = '/';
        memcpy(location->data + location->length + 1, key->text, FF_PADDING);
        location->length += 1 + key->length;
    }
}

static void extend_locations(ff_trail *trail, const ff_application *via) {
    ff_put_keyword(&trail->keyword_location, via->keyword);
    if (via->index != FF_NO_INDEX) {
        ff_put_pointer_index(&trail->keyword_location, via->index);
    } else if (via->name) {
        put_key(&trail->keyword_location, via->name);
    }
    /* A property's name has no location but that of its object. */
    if (via->key && via->key != via->value) {
        put_key(&trail->instance_location, via->key);
    } else if (!via->key && via->position != FF_NO_INDEX) {
        ff_put_pointer_index(&trail->instance_location, via->position);
    }
}

static ff_kept_frame *keep_place(ff_trail *trail, const ff_frame *frame, ff_kept_frame *parent) {
    ff_kept_frame *place = FF_NEW(&trail->context->arena, ff_kept_frame);
    if (!place) {
        trail->context->out_of_memory = true;
        return NULL;
    }
    *place = (ff_kept_frame){
        .parent = parent,
        .node = frame->via.node,
        .keyword_length = frame->keyword_length,
        .instance_length = frame->instance_length,
    };
    if (parent) {
        parent->children++;
        place->depth = parent->depth + 1;
        place->is_past_reference = parent->is_past_reference || is_reference(&frame->via);
    }
    return place;
}

void ff_trail_locate(ff_trail *trail) {
    const ff_frame *parent = NULL;
    trail->keyword_location.length = trail->instance_location.length = 0;
    if (trail->located > 0) {
        parent = &trail->frames[trail->located - 1];
        trail->keyword_location.length = parent->keyword_length;
        trail->instance_location.length = parent->instance_length;
    }
    while (trail->located < trail->depth) {
        ff_frame *frame = &trail->frames[trail->located++];
        if (parent) {
            extend_locations(trail, &frame->via);
        }
        frame->keyword_length = trail->keyword_location.length;
        frame->instance_length = trail->instance_location.length;
        if (trail->keeps_places) {
            frame->place = keep_place(trail, frame, parent ? parent->place : NULL);
        }
        parent = frame;
    }
    trail->context->out_of_memory |=
        trail->keyword_location.failed || trail->instance_location.failed;
}
