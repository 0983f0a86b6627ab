/* A call that brought no reply: what went wrong, and what may be done about it. */
#ifndef FF_ASK_FAULT_H
#define FF_ASK_FAULT_H

#include "ask/settings.h"

typedef enum ff_fault_kind {
    FF_FAULT_NONE,
    FF_FAULT_PASSING, /* The same request may work later. */
    FF_FAULT_SERVER,  /* So may this one, but the mode could be its cause. */
    FF_FAULT_STALLED, /* Nothing came in time. */
    FF_FAULT_REQUEST, /* The request was refused, perhaps for its mode or its schema. */
    FF_FAULT_STREAM,  /* It was refused for asking to stream. */
    FF_FAULT_BLOCKED, /* A content filter stopped it. */
    FF_FAULT_FINAL
} ff_fault_kind;

typedef struct ff_fault {
    ff_fault_kind kind;
    bool whatever_the_schema; /* The model lacks the mode altogether. */
    bool has_wait;
    double wait_seconds; /* What the server asks for */
    ff_buffer message;
} ff_fault;

/* What a response's headers say about trying again. Start one zeroed. */
typedef struct ff_hints {
    int should_retry; /* Above 0 for yes, and below for no */
    int wait_rank;    /* Of the header that set `wait_seconds`, or 0 */
    double wait_seconds;
    double retry_date; /* Seconds since 1970, or 0 */
    double server_date;
} ff_hints;

void ff_hints_read(ff_hints *hints, ff_text name, ff_text value);

/* `what` is ours, and `detail`, which may be empty, comes from outside. */
void ff_fault_set(ff_fault *fault, const ff_settings *settings, ff_fault_kind kind,
                  const char *what, ff_text detail);

/* The error that an event or a whole response holds, or NULL. */
const ff_value *ff_error_in(const ff_value *event);

/* `error` is from ff_error_in(), or NULL if `body` has none. A `status` of 200 is for an error that
 * came after the headers. */
void ff_fault_read(ff_fault *fault, const ff_settings *settings, int status, const ff_hints *hints,
                   const ff_value *error, ff_text body);

#endif
