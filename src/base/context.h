/* The per-thread context: settings, the result under construction, and each layer's scratch. */
#ifndef FF_BASE_CONTEXT_H
#define FF_BASE_CONTEXT_H

#include "base/buffer.h"

typedef enum ff_scratch_id {
    FF_SCRATCH_DOCUMENT,
    FF_SCRATCH_COMPILER,
    FF_SCRATCH_EVALUATOR,
    FF_SCRATCH_REPORT,
    FF_SCRATCH_EXTRACT,
    FF_SCRATCH_ADAPT,
    FF_SCRATCH_COUNT
} ff_scratch_id;

typedef void ff_scratch_release(void *scratch);

struct formfit_context {
    formfit_result result;
    bool result_used;   /* The result holds more than a status. */
    bool out_of_memory; /* Set it, and ff_finish() answers FORMFIT_NO_MEMORY. */
    formfit_role role;
    double deadline; /* On the clock of ff_now(), or 0 */
    formfit_limits limits;
    formfit_allocator allocator;
    ff_arena arena; /* Lasts as long as the result does */
    const char *arena_start;
    ff_buffer buffer; /* For wording one piece of text; any call that takes the context clears it */
    formfit_error *errors;
    formfit_note *repairs;
    formfit_note *notes;
    size_t error_capacity;
    size_t repair_capacity;
    size_t note_capacity;
    void *scratch[FF_SCRATCH_COUNT];
    ff_scratch_release *release[FF_SCRATCH_COUNT];
};

/* Seconds on a clock that does not go back. */
double ff_now(void);

void ff_begin_slowly(formfit_context *context);

/* Opens a public call: forgets the last result and starts the deadline. */
FF_INLINE void ff_begin(formfit_context *context) {
    if (FF_UNLIKELY(context->result_used || context->out_of_memory ||
                    context->arena.next != context->arena_start)) {
        ff_begin_slowly(context);
    }
}

formfit_status ff_finish_without_memory(formfit_context *context);

/* Closes a public call, and gives what it returns. */
FF_INLINE formfit_status ff_finish(formfit_context *context, formfit_status status) {
    if (FF_UNLIKELY(context->out_of_memory || status == FORMFIT_NO_MEMORY)) {
        return ff_finish_without_memory(context);
    }
    return context->result.status = status;
}

/* Whether the limit on errors leaves room for another. If not, the result says that there are more.
 */
bool ff_wants_error(formfit_context *context);

/* These copy every text into the result, except `keyword` and `kind`, which must be static. To take
 * entries back, lower the result's count. An absent message in an error, or an absent value,
 * is taken for a buffer that ran out of memory. */
void ff_add_error(formfit_context *context, formfit_error error);
void ff_add_repair(formfit_context *context, formfit_note repair);
void ff_add_note(formfit_context *context, formfit_note note);
void ff_set_value(formfit_context *context, ff_text json);

/* Adds an error that has only a message, and returns `status`. */
formfit_status ff_fail(formfit_context *context, formfit_status status, const char *format, ...)
    FF_PRINTF(3, 4);

/* Records that memory ran out, and returns FORMFIT_NO_MEMORY. */
formfit_status ff_no_memory(formfit_context *context);

/* Gives a layer `size` zeroed bytes that stay in `context->scratch[id]` for reuse. `release` frees
 * what they point to. NULL when memory runs out. */
void *ff_scratch_new(formfit_context *context, ff_scratch_id id, size_t size,
                     ff_scratch_release *release);

#endif
