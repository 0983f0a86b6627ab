/* The search for the one reading of a value that passes its view. */
#ifndef FF_EXTRACT_FIT_FITTER_H
#define FF_EXTRACT_FIT_FITTER_H

#include "extract/fit.h"
#include "extract/fit/reading.h"
#include "extract/mend/mend.h"
#include "validate/view.h"

/* The annotation by which an open object asks for its undeclared members to be left out */
#define FF_DROP_EXTRA "x-formfit-drop-extra"

/* Levels of wrapping and encoding that are taken off at one place */
enum {
    FF_MOST_WRAPPERS = 8
};

/* Where a value stands, which bears on what can be done to it. */
typedef struct ff_fit_place {
    const ff_value *key; /* Of the member that it is, or NULL */
    uint8_t wrappers;    /* Levels that were added or taken off at this place */
    bool is_root;
    bool stays_single; /* It may not be put in a list. */
    bool is_unwrapped;
} ff_fit_place;

/* Where readings live. */
typedef struct ff_readings {
    ff_arena arena;
    ff_map of_containers; /* By view, value and place */
} ff_readings;

typedef struct ff_fitter {
    formfit_context *context;
    const formfit_schema *schema;
    unsigned fits;
    ff_text tool;        /* See ff_fit_for_tool(). */
    formfit_status halt; /* FORMFIT_UNDECIDED or FORMFIT_NO_MEMORY once the search is void */
    ff_views views;
    uint64_t kept_serial;  /* Of the schema for which the views may be used again, or 0 */
    ff_readings *readings; /* The root's, or those of one entry of a large container */
    ff_readings root_readings;
    size_t depth;   /* Of the search */
    size_t nesting; /* The containers around the value being fitted */
    bool is_too_deep;
    size_t bytes;       /* Of the values that it was started for */
    size_t outer_bytes; /* Of the readings around the entry being fitted */
    size_t objects;     /* Counts those that were fitted. */
    ff_buffer text;
    ff_buffer other_text;
    const ff_reading *realized; /* The one that these two hold, or NULL */
    ff_buffer trial_json;
    ff_document trial;
    ff_listed_words listed_words;
    ff_mender mender; /* For JSON that came as a string */
    /* If the value is the JSON that a mender wrote: that mender, the document and the reply. */
    const ff_mender *origin;
    const ff_document *document;
    ff_text reply;
} ff_fitter;

void ff_fitter_init(ff_fitter *fitter, const formfit_allocator *allocator);
void ff_fitter_free(ff_fitter *fitter);

/* Readies it, and the context's evaluator, for values of `bytes` in all. False without memory. */
bool ff_fitter_start(ff_fitter *fitter, formfit_context *context, const formfit_schema *schema,
                     size_t bytes);

/* As ff_fitter_start(), but it keeps the views if the last use had the same `serial` (see
 * ff_extraction), since building them takes a fifth of the time for a short value. End each such
 * use with ff_fitter_suspend(), which gives up views that are unsound or too many. */
bool ff_fitter_resume(ff_fitter *fitter, formfit_context *context, const formfit_schema *schema,
                      size_t bytes, uint64_t serial);
void ff_fitter_suspend(ff_fitter *fitter, formfit_status status);

/* Gives it a new budget and keeps its views. */
void ff_fitter_renew(ff_fitter *fitter, size_t bytes);

/* Ends the life of all readings, and readies it for values that may lie where others did. */
void ff_fitter_forget(ff_fitter *fitter);

const ff_view *ff_root_view(ff_fitter *fitter);

/* NULL if the value needs no change, or if the search is void. */
const ff_reading *ff_fit_value(ff_fitter *fitter, const ff_view *view, const ff_value *value,
                               ff_fit_place place);

/* The value that a reading comes to, until the next call. NULL if it is past a limit. */
const ff_value *ff_realize(ff_fitter *fitter, const ff_reading *reading);

/* As ff_fit(), with a fitter that has started, and reporting errors only with `explain`. On success
 * `*is_changed` says whether a fit was needed. Only then do `trial` and `trial_json` hold it. */
formfit_status ff_fit_root(ff_fitter *fitter, const ff_value *value, bool explain,
                           bool *is_changed);

/* For a value that passes: whether the schema has a place for each of its keys and containers, so
 * that it would have noticed one at the wrong level. */
bool ff_is_described(ff_fitter *fitter, const ff_value *root);

/* The rest is for the files that propose readings. */

FF_INLINE ff_reading_writer ff_writer_to(const ff_fitter *fitter, ff_buffer *out) {
    return (ff_reading_writer){out, fitter->origin ? fitter->document : NULL,
                               fitter->origin ? fitter->origin->json.data : NULL};
}

FF_INLINE bool ff_fitter_halted(ff_fitter *fitter) {
    if (FF_UNLIKELY(fitter->context->out_of_memory || fitter->text.failed ||
                    fitter->other_text.failed)) {
        fitter->halt = FORMFIT_NO_MEMORY;
        fitter->text.failed = fitter->other_text.failed = false;
    }
    return fitter->halt != FORMFIT_VALID;
}

/* True only if a value of this kind passes whatever it holds. */
FF_INLINE bool ff_passes_unseen(const ff_view *view, ff_kind kind) {
    return view->count == 0 || (view->count == 1 && view->parts[0].node->passes >> kind & 1);
}

void ff_halt_too_deep(ff_fitter *fitter);
void ff_fitter_spend(ff_fitter *fitter, size_t steps);
bool ff_passes(ff_fitter *fitter, const ff_view *view, const ff_value *value);

/* A zeroed block that lasts as readings do. Without memory it is NULL, and the search is void. */
void *ff_fitter_allocate(ff_fitter *fitter, size_t size);

/* It lasts as readings do. Or NULL. */
const ff_value *ff_new_scalar(ff_fitter *fitter, ff_kind kind, ff_text text);

/* A reading of `value` as it is, with a repair if `repair` is given. Or NULL. */
ff_reading *ff_new_reading(ff_fitter *fitter, const ff_value *value, const char *repair);

/* A repair that leads to `value`, which is then fitted to `view`. Or NULL. */
ff_reading *ff_reading_through(ff_fitter *fitter, const char *repair, const ff_view *view,
                               const ff_value *value, ff_fit_place place);

/* Each gives its reading of the value for a view without open unions, or NULL if it has none. A
 * reading without flaws has yet to be checked against the view. */
ff_reading *ff_fit_entries(ff_fitter *fitter, const ff_view *view, const ff_value *container);
ff_reading *ff_fit_spelling(ff_fitter *fitter, const ff_view *view, const ff_value *string);
ff_reading *ff_fit_enum_case(ff_fitter *fitter, const ff_view *view, const ff_value *string);
ff_reading *ff_fit_to_string(ff_fitter *fitter, const ff_view *view, const ff_value *number);
ff_reading *ff_fit_stringified(ff_fitter *fitter, const ff_view *view, const ff_value *string,
                               ff_fit_place place);
ff_reading *ff_fit_into_list(ff_fitter *fitter, const ff_view *view, const ff_value *value,
                             ff_fit_place place);
ff_reading *ff_fit_unwrapped(ff_fitter *fitter, const ff_view *view, const ff_value *container,
                             ff_fit_place place);

/* For an object that passes: the reading that takes off a wrapper that an open object let by. */
ff_reading *ff_fit_open_wrapper(ff_fitter *fitter, const ff_view *view, const ff_value *object,
                                ff_fit_place place);

/* A quick test for a value that passes `node`. False if each key in it has its place. */
bool ff_may_have_undeclared_key(ff_fitter *fitter, const ff_node *node, const ff_value *value);

/* `view` and also the branches of its unions that `value` passes. */
const ff_view *ff_with_passing_branches(ff_fitter *fitter, const ff_view *view,
                                        const ff_value *value);

/* For a value that passes: that, and what its conditions call for. */
const ff_view *ff_settled_view(ff_fitter *fitter, const ff_view *view, const ff_value *value);

/* ff_fit_value() for a value that is known to need a search. `passes` is its verdict. */
const ff_reading *ff_search(ff_fitter *fitter, const ff_view *view, const ff_value *value,
                            ff_fit_place place, bool passes);

/* The only item or key of a container, or NULL. */
const ff_value *ff_sole_entry(const ff_value *container);

/* Whether a key has a place in the view, and so holds data. */
typedef enum ff_key_role {
    FF_KEY_FOREIGN,
    FF_KEY_IN_MAP,
    FF_KEY_DECLARED
} ff_key_role;

/* FF_KEY_FOREIGN for a container without a sole key. */
ff_key_role ff_role_of_sole_key(ff_fitter *fitter, const ff_view *view, const ff_value *container);

/* Whether a member with this key could stand beside the contents of a wrapper. */
bool ff_could_be_wrapping(const ff_view *view, ff_text key, bool is_root);

#endif
