/* One call's answer on its way in: an HTTP response, or the text of a model without a provider. */
#ifndef FF_ASK_RESPONSE_H
#define FF_ASK_RESPONSE_H

#include "ask/fault.h"
#include "ask/sse.h"
#include "json/reader.h"

typedef enum ff_framing {
    FF_FRAMING_UNKNOWN,
    FF_FRAMING_WHOLE,
    FF_FRAMING_EVENTS
} ff_framing;

typedef struct ff_response {
    const ff_settings *settings;
    formfit_limits limits;
    int status;
    ff_hints hints;
    ff_framing framing;
    uint64_t received;
    size_t event_count;
    ff_buffer body; /* All of a whole body, and the start of a stream */
    ff_sse sse;
    ff_document document;
    ff_reply reply;
    ff_fault fault;
    bool too_large;
    bool too_deep;
    bool out_of_memory;
} ff_response;

void ff_response_init(ff_response *response, const formfit_context *context,
                      const ff_settings *settings);
void ff_response_free(ff_response *response);

/* Returns whether more is wanted. */
bool ff_response_feed(ff_response *response, ff_text bytes);

/* Afterwards the response has a fault, is past a limit or out of memory, or has a reply whose
 * `stop` is FF_STOP_DONE, FF_STOP_LENGTH, FF_STOP_REFUSED or FF_STOP_UNENFORCED. */
void ff_response_end(ff_response *response, const formfit_ending *ending);

#endif
