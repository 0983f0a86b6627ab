/* What the files of a stream share. */
#ifndef FF_EXTRACT_STREAM_STREAM_H
#define FF_EXTRACT_STREAM_STREAM_H

#include "extract/choose/trial.h"
#include "extract/stream/doom.h"

/* The value so far. Each call brings it up to date, and rewrites only its end. */
typedef struct ff_partial {
    ff_buffer json;
    size_t candidate;    /* Just after the start of the one that it shows, or 0 */
    size_t settled;      /* The bytes that it has in common with the mender's JSON for good */
    size_t kept;         /* See formfit_stream_partial_kept(). */
    size_t string;       /* Where the open string that it shows starts in the reply, or 0 */
    size_t string_read;  /* How far into the reply that string is shown, */
    size_t string_shown; /* and where that is in `json` */
    bool has_literal_backslashes;
    bool has_lines;
    bool has_ended;  /* It shows the stream's `latest`. */
    bool is_spoiled; /* It is not UTF-8. */
} ff_partial;

/* The JSON Pointer of the latest entry. Its first tokens are kept for the next one. */
typedef struct ff_stream_place {
    ff_buffer pointer;
    struct ff_stream_token {
        size_t container; /* These two tell an entry from any other. */
        size_t count;
        size_t end;
    } * tokens;
    size_t count;
    size_t capacity;
    ff_document key;
} ff_stream_place;

struct formfit_stream {
    formfit_allocator allocator;
    ff_buffer text;
    ff_source source; /* The text, while it is being read */
    size_t room;      /* While the text is shorter than this, a chunk can simply be appended. */
    size_t retry_at;  /* The length of text that is worth another look */
    formfit_status failure;
    bool is_doomed;
    bool is_finished;
    bool is_eager;      /* Someone watches each step, so no chunk may wait. */
    bool is_shown;      /* The caller reads partial values, so part of an entry matters. */
    ff_awaited awaited; /* A chunk without it is only appended. */
    size_t read_length; /* Of the text when it was last read for a partial value */
    /* The views and the errors must outlast a call, and each call may come with another context.
     * This and `scratch` are NULL once the stream has finished without a `failure`. */
    formfit_context *own;
    formfit_context *caller; /* During a call */
    formfit_stream_listener listener;
    ff_mend_observer observer;
    ff_extraction extraction;
    ff_extract_scratch *scratch;
    ff_kinds wanted;
    ff_doom doom;
    ff_buffer latest;        /* The latest candidate that has ended */
    size_t latest_candidate; /* Just after its start, or 0 */
    ff_partial partial;
    ff_stream_place place;
    size_t told_bytes; /* Of the deep values that the listener was told of */
    size_t budgeted;   /* The length of text that the budget is for */
    size_t budgets;    /* How many there have been, */
    size_t restarts;   /* and how many of them came with new views */
    size_t shown;      /* Just after the start of the candidate that the caller knows of, or 0 */
};

/* In events.c */

/* Reads the text that has arrived, and tells the listener. `growing` is false at its end. */
void ff_stream_read_on(formfit_stream *stream, bool growing);
void ff_stream_restart_fitter(formfit_stream *stream);

/* The mender's observer, with the stream as its user. */
void ff_stream_opened(void *user, const ff_mender *mender);
void ff_stream_completed(void *user, const ff_mender *mender, size_t json_start);

/* Gives the caller's context the errors of the doomed candidate. */
void ff_stream_copy_errors(formfit_stream *stream);

/* Whether the value under way is more likely an answer than a bracket in prose. */
bool ff_stream_is_promising(const formfit_stream *stream);

/* In partial.c: writes the mender's value so far, with all that is open closed. */
void ff_write_partial(ff_partial *partial, const ff_mender *mender, const ff_source *source);

#endif
