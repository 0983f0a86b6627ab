/* Has a second mender give the events of a candidate again, so that none need be stored. */
#include "extract/stream/doom.h"

typedef struct replay {
    ff_doom *doom;
    ff_fitter *fitter;
    ff_source source;
    size_t events_left;
} replay;

static void completed(void *user, const ff_mender *mender, size_t json_start) {
    replay *own = user;
    if (own->events_left > 0) {
        own->events_left--;
        ff_doom_take(own->doom, own->fitter, mender, json_start);
    }
    own->source.starved |= own->events_left == 0; /* That stops the mender. */
}

static void opened(void *user, const ff_mender *mender) {
    completed(user, mender, FF_OPENED);
}

void ff_doom_replay(ff_doom *doom, ff_fitter *fitter, const ff_mender *mender, size_t json_start,
                    ff_source source) {
    replay own = {doom, fitter, source, doom->event_count};
    own.source.starved = own.events_left == 0;
    doom->follows_wrappers = true;
    ff_mender second;
    ff_mender_init_like(&second, mender);
    second.observer = &(ff_mend_observer){opened, completed, &own};
    if (ff_mender_run(&second, &own.source) == FF_MEND_NO_MEMORY) {
        fitter->halt = FORMFIT_NO_MEMORY;
    }
    ff_mender_free(&second);
    doom->is_off |= own.events_left > 0;
    /* The last event comes from the first mender, since a doom's cause points into its JSON. */
    ff_doom_take(doom, fitter, mender, json_start);
}
