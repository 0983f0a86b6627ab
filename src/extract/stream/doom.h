/* Sees early that a candidate cannot become valid. It follows every way in which the open
 * containers could still be fitted, and speaks only when none is left. Keeping a way that is in
 * fact impossible is always safe: the doom only comes later. */
#ifndef FF_EXTRACT_STREAM_DOOM_H
#define FF_EXTRACT_STREAM_DOOM_H

#include "extract/fit/fitter.h"

/* One way to read an open container. */
typedef struct ff_way {
    const ff_view *view;      /* With a branch of each union chosen; NULL if anything will do */
    size_t parent;            /* The way of the container around it that this one belongs to */
    const ff_view *item_view; /* Of the items past any prefix, once one has come */
    const ff_properties *properties; /* Once a key has come */
    ff_property *next_property;      /* The one that is declared after the latest key */
    uint32_t most_items;
    uint32_t required_seen;
    uint32_t contents_key; /* For a wrapper: the hash of the key that can only be its contents */
    bool is_wrapper;
    bool is_root;    /* Only wrappers are around it, so it may be the envelope of a call. */
    bool is_certain; /* No condition around it can change what it is fitted to. */
    bool is_possible;
    bool has_possible_child; /* These two are set and cleared within one event. */
    bool has_whole_child;
} ff_way;

/* Why the latest event ruled out a way, for the error. */
typedef struct ff_doom_cause {
    const ff_view *view;   /* That the entry fails, or NULL */
    const ff_value *value; /* The entry, if it was read */
    size_t most_items;     /* That the list exceeds, or SIZE_MAX */
    bool is_in_wrapper;
} ff_doom_cause;

typedef struct ff_doom {
    ff_way *ways;
    size_t way_count;
    size_t way_capacity;
    size_t *firsts; /* For each open container, where its ways start */
    size_t first_capacity;
    size_t depth;
    size_t judged_bytes; /* Of the containers that were judged again as wholes */
    size_t candidate;    /* Just after the start of the one that it follows, */
    size_t event_count;  /* and how many of its events have come */
    bool follows_wrappers;
    bool is_doomed;
    bool is_off;   /* It has given up on this candidate. */
    bool is_whole; /* The root has closed with all that it needs. */
    ff_doom_cause cause;
    ff_value plain_key; /* These two hold what needs no reading, */
    ff_value plain_value;
    ff_document key; /* and these the rest. */
    ff_document value;
} ff_doom;

void ff_doom_init(ff_doom *doom, const formfit_allocator *allocator);
void ff_doom_free(ff_doom *doom);

/* Stands for the start of the value in an event that opens a container. */
#define FF_OPENED SIZE_MAX

/* These take the events of the mender's observer, and set `is_doomed`. That proves nothing unless
 * it `follows_wrappers`. `fitter` keeps its views between them. */
void ff_doom_opened(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender);
void ff_doom_completed(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender,
                       size_t json_start);

FF_INLINE void ff_doom_take(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender,
                            size_t json_start) {
    if (json_start == FF_OPENED) {
        ff_doom_opened(doom, fitter, mender);
    } else {
        ff_doom_completed(doom, fitter, mender, json_start);
    }
}

/* In doom_replay.c: takes the candidate's events again, from the first to this one, and now follows
 * wrappers. `source` is the mender's. */
void ff_doom_replay(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender, size_t json_start,
                    ff_source source);

/* Any container may be a wrapper, but few are, and those ways would double the work. So they are
 * followed only once all the others have been ruled out. */
FF_INLINE void ff_doom_follow(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender,
                              size_t json_start, const ff_source *source) {
    if (doom->candidate != mender->state.start + 1) {
        doom->candidate = mender->state.start + 1;
        doom->event_count = 0;
        doom->follows_wrappers = false;
    }
    ff_doom_take(doom, fitter, mender, json_start);
    if (doom->is_doomed && !doom->is_off && !doom->follows_wrappers) {
        ff_doom_replay(doom, fitter, mender, json_start, *source);
    }
    doom->event_count++;
}

/* In doom_errors.c: adds the errors to the result. `location` is that of the value that was opened
 * or completed. */
void ff_doom_explain(const ff_doom_cause *cause, ff_fitter *fitter, ff_text location);

#endif
