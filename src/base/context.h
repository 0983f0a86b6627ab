/* The per-thread context: settings, the result under construction, and each layer's scratch. */
#ifndef FF_BASE_CONTEXT_H
#define FF_BASE_CONTEXT_H

#include "base/buffer.h"
#include "base/clock.h"

typedef enum ff_scratch_id {
    FF_SCRATCH_DOCUMENT,
    FF_SCRATCH_COMPILER,
    FF_SCRATCH_EVALUATOR,
    FF_SCRATCH_REPORT,
    FF_SCRATCH_EXTRACT,
    FF_SCRATCH_ADAPT,
    FF_SCRATCH_CALLS,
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
    /* If not 0, so many values of one input share the part of the step budget that is fixed. */
    size_t budget_shares;
    formfit_allocator allocator;
    const formfit_remedy *remedies;
    ff_arena arena; /* Lasts as long as the result does */
    const char *arena_start;
    ff_buffer buffer; /* For wording one piece of text; any call that takes the context clears it */
    const struct ff_value *result_tape;     /* The result's value, if the call has read it */
    const struct formfit_json *result_json; /* Once formfit_result_json() has handed it out */
    formfit_error *errors;
    formfit_note *repairs;
    formfit_note *notes;
    size_t error_capacity;
    size_t repair_capacity;
    size_t note_capacity;
    size_t error_bytes;  /* Of the texts of errors */
    size_t listed_bytes; /* Of the texts of repairs and notes, with those taken back */
    void *scratch[FF_SCRATCH_COUNT];
    ff_scratch_release *release[FF_SCRATCH_COUNT];
};

/* For a second context that is set up as this one is. */
formfit_options ff_options_of(const formfit_context *context);

void ff_begin_slowly(formfit_context *context);

/* Whether ff_begin() would have nothing to do. */
FF_INLINE bool ff_is_fresh(const formfit_context *context) {
    return !context->result_used && !context->out_of_memory &&
           context->arena.next == context->arena_start;
}

/* Opens a public call: forgets the last result and starts the deadline. */
FF_INLINE void ff_begin(formfit_context *context) {
    if (FF_UNLIKELY(!ff_is_fresh(context))) {
        ff_begin_slowly(context);
    }
}

/* Gives each error from `first` on that has no code its keyword, or else the name of `status`. */
void ff_give_codes(formfit_context *context, size_t first, formfit_status status);

formfit_status ff_finish_slowly(formfit_context *context, formfit_status status);

/* Closes a public call, and gives what it returns. */
FF_INLINE formfit_status ff_finish(formfit_context *context, formfit_status status) {
    if (FF_UNLIKELY(context->out_of_memory || context->result.error_count > 0 ||
                    status == FORMFIT_NO_MEMORY)) {
        return ff_finish_slowly(context, status);
    }
    return context->result.status = status;
}

/* Whether the limit on errors leaves room for another. If not, the result says that there are more.
 */
bool ff_wants_error(formfit_context *context);

/* Whether the limits leave room to list another. If not, it is counted: so ask once for each,
 * before building its location, and add it only on true. The first is always listed. */
bool ff_wants_repair(formfit_context *context);
bool ff_wants_note(formfit_context *context);

/* The repairs so far, to come back to when a reading is given up. */
typedef struct ff_repair_mark {
    size_t listed;
    size_t counted;
} ff_repair_mark;

FF_INLINE ff_repair_mark ff_mark_repairs(const formfit_context *context) {
    return (ff_repair_mark){context->result.repair_count, context->result.more_repairs};
}

FF_INLINE void ff_take_back_repairs(formfit_context *context, ff_repair_mark mark) {
    context->result.repair_count = mark.listed;
    context->result.more_repairs = mark.counted;
}

/* These copy every text into the result, except `keyword`, `code`, `setting` and `kind`, which must
 * be static. An absent message in an error, or an absent value, is taken for a buffer that ran out
 * of memory. */
void ff_add_error(formfit_context *context, formfit_error error);
void ff_add_note(formfit_context *context, formfit_note note);
void ff_set_value(formfit_context *context, ff_text json);

/* For a repair that ff_wants_repair() has let in. */
void ff_list_repair(formfit_context *context, const formfit_note *repair);

FF_INLINE void ff_add_repair(formfit_context *context, formfit_note repair) {
    if (ff_wants_repair(context)) {
        ff_list_repair(context, &repair);
    }
}

/* A copy that ends with NUL and lasts as long as the result. Absent when memory runs out. */
FF_INLINE ff_text ff_keep_text(formfit_context *context, ff_text text) {
    ff_text copy = ff_arena_copy(&context->arena, text);
    context->out_of_memory |= !copy.data;
    return copy;
}

/* Adds an error that has only a message, and returns `status`. */
formfit_status ff_fail(formfit_context *context, formfit_status status, const char *format, ...)
    FF_PRINTF(3, 4);

/* An error's code, and the setting that would get past it. */
typedef struct ff_cause {
    const char *code;
    const char *setting; /* Or NULL */
    ff_text value;       /* What to set it to, or absent */
} ff_cause;

#define FF_CAUSE(its_code, its_setting) ((ff_cause){.code = (its_code), .setting = (its_setting)})

/* As ff_add_error() and ff_fail(). The message then ends with the front end's remedy. */
void ff_add_error_for(formfit_context *context, ff_cause cause, formfit_error error);
formfit_status ff_fail_for(formfit_context *context, formfit_status status, ff_cause cause,
                           const char *format, ...) FF_PRINTF(4, 5);

/* Appends the front end's remedy in brackets, if it has one. */
void ff_put_remedy(ff_buffer *out, const formfit_context *context, ff_cause cause);

/* Records that memory ran out, and returns FORMFIT_NO_MEMORY. */
formfit_status ff_no_memory(formfit_context *context);

/* Gives a layer `size` zeroed bytes that stay in `context->scratch[id]` for reuse. `release` frees
 * what they point to. NULL when memory runs out. */
void *ff_scratch_new(formfit_context *context, ff_scratch_id id, size_t size,
                     ff_scratch_release *release);

#endif
