/* Finds a reply, decodes it, and has the whole original schema judge the result. */
#include "adapt/scratch.h"
#include "adapt/values/decode.h"
#include "validate/validate.h"
#include "json/pointer.h"
#include "json/syntax_error.h"
#include "json/writer.h"

typedef struct restoring {
    formfit_context *context;
    const formfit_adapter *adapter;
    bool repairs;
    bool reply_locations;
    size_t bytes;  /* Of the reply */
    int64_t spent; /* On earlier candidates, which share one budget */
} restoring;

/* The last that starts at or before `offset`. The root's is at 0. */
static const ff_origin *origin_at(const ff_origins *origins, size_t offset) {
    size_t low = 0;
    for (size_t high = origins->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (origins->items[middle].offset <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &origins->items[low];
}

/* Makes an error in the restored value point into the reply. */
static void relocate(formfit_context *context, formfit_error *error, const ff_document *restored,
                     const ff_origins *origins, const ff_value *reply) {
    ff_buffer *text = &context->buffer;
    const ff_value *value = ff_pointer_get(NULL, restored->root, error->instance_location, text);
    if (!value) {
        context->out_of_memory |= text->failed;
        return;
    }
    /* A value with no origin of its own lies within one that has, and that was copied unchanged. */
    const ff_origin *origin = origin_at(origins, ff_offset_of(restored, value));
    const ff_value *copied = value;
    while (ff_offset_of(restored, copied) > origin->offset) {
        copied--;
    }
    ff_buffer_clear(text);
    ff_put_pointer_to(text, reply, origin->value);
    size_t length = text->length;
    bool is_within_text = origin->is_text && copied != value;
    ff_put(text, is_within_text ? "at " : "");
    ff_put_pointer_to(text, copied, value);
    if (is_within_text) {
        ff_put(text, " in its JSON text: ");
    } else {
        length = text->length;
    }
    ff_put_text(text, error->message);
    ff_text both = ff_buffer_text(text);
    error->instance_location = ff_arena_copy(&context->arena, (ff_text){both.data, length});
    error->message = both.data ? ff_arena_copy(&context->arena, ff_text_from(both, length)) : both;
    context->out_of_memory |= !error->instance_location.data || !error->message.data;
}

static formfit_status judge_value(restoring *r, const ff_value *reply, ff_buffer *out) {
    formfit_context *context = r->context;
    ff_adapt_scratch *scratch = ff_adapt_scratch_of(context);
    if (!scratch) {
        return FORMFIT_NO_MEMORY;
    }
    ff_document *restored = &scratch->restored;
    ff_walk walk = ff_walk_start(context, r->adapter, reply, r->bytes, &scratch->text);
    int64_t allowed = walk.steps;
    walk.steps -= r->spent;
    ff_origins origins = {0};
    size_t first_error = context->result.error_count;
    formfit_status status = ff_decode(&walk, r->repairs, r->reply_locations ? &origins : NULL);
    r->spent = allowed - ff_steps_left(&walk);
    ff_text json = {walk.out->data, walk.out->length};
    status = status == FORMFIT_VALID ? ff_read_or_report(context, restored, json) : status;
    if (status == FORMFIT_VALID) {
        status =
            ff_validate_value(context, r->adapter->schema, restored, restored->root, FF_TO_PRODUCE);
        for (size_t i = first_error; r->reply_locations && i < context->result.error_count; i++) {
            if (context->errors[i].instance_location.data) {
                relocate(context, &context->errors[i], restored, &origins, reply);
            }
        }
    }
    ff_forget_offsets(context, first_error);
    ff_release(&context->allocator, origins.items);
    ff_put_text(out, status == FORMFIT_VALID ? json : FF_NO_TEXT);
    return out->failed || context->out_of_memory ? ff_no_memory(context) : status;
}

static formfit_status judge(void *user, const ff_document *document, ff_buffer *out) {
    return judge_value(user, document->root, out);
}

/* A reply in the spelt-out shapes, such as a stored one, must not be bent into the reduced ones:
 * its `[]` may stand for a property that is left out. */
static unsigned fits_for(const formfit_adapter *adapter, unsigned fits) {
    return adapter->is_reduced ? fits & ~(unsigned)(FF_FIT_WRAPPER | FF_FIT_SINGLE_FOR_LIST) : fits;
}

/* The schema that a reply must pass before it is decoded. For errors to be located in the restored
 * value, it leaves the constraints to the original. */
static formfit_status first_schema(const restoring *r, const formfit_schema **schema) {
    *schema = r->adapter->schema;
    return r->adapter->reshapes
               ? ff_compiled_edition(r->context, r->adapter,
                                     r->reply_locations ? FF_REPLY_SCHEMA : FF_REPLY_STRUCTURE,
                                     schema)
               : FORMFIT_VALID;
}

formfit_status ff_restore_value(formfit_context *context, const formfit_adapter *adapter,
                                const ff_document *document, const ff_value *value, unsigned fits,
                                unsigned flags, ff_buffer *out) {
    restoring r = {context, adapter, .repairs = fits != 0,
                   .reply_locations = flags & FORMFIT_RESTORE_REPLY_LOCATIONS};
    const formfit_schema *schema;
    formfit_status status = first_schema(&r, &schema);
    if (status != FORMFIT_VALID || !adapter->reshapes) {
        return status == FORMFIT_VALID ? ff_fit(context, schema, document, value, fits, out)
                                       : status;
    }
    ff_buffer text = {.allocator = &context->allocator};
    ff_document fitted = {.allocator = &context->allocator};
    status = ff_fit(context, schema, document, value, fits_for(adapter, fits), &text);
    if (status == FORMFIT_VALID) {
        status = text.failed ? ff_no_memory(context)
                             : ff_read_or_report(context, &fitted, ff_buffer_text(&text));
        value = fitted.root;
        r.bytes = text.length;
    }
    status = status == FORMFIT_VALID ? judge_value(&r, value, out) : status;
    ff_document_free(&fitted);
    ff_buffer_free(&text);
    return status;
}

static formfit_status restore_exactly(formfit_context *context, const formfit_adapter *adapter,
                                      ff_text reply, unsigned flags) {
    ff_document document = {.allocator = &context->allocator};
    ff_buffer out = {.allocator = &context->allocator};
    formfit_status status = ff_read_or_report(context, &document, reply);
    if (status == FORMFIT_VALID) {
        status = ff_restore_value(context, adapter, &document, document.root, 0, flags, &out);
    }
    if (status == FORMFIT_VALID) {
        ff_set_value(context, ff_buffer_text(&out));
    }
    ff_buffer_free(&out);
    ff_document_free(&document);
    return status;
}

formfit_status ff_restore(formfit_context *context, const formfit_adapter *adapter, ff_text reply,
                          unsigned flags) {
    if (flags & FORMFIT_RESTORE_EXACT) {
        return restore_exactly(context, adapter, reply, flags);
    }
    restoring r = {context, adapter, .repairs = true,
                   .reply_locations = flags & FORMFIT_RESTORE_REPLY_LOCATIONS,
                   .bytes = reply.length};
    ff_extraction extraction = {.fits = fits_for(adapter, FF_FITS_STANDARD),
                                .judge = adapter->reshapes ? judge : NULL,
                                .user = &r};
    formfit_status status = first_schema(&r, &extraction.schema);
    return status == FORMFIT_VALID ? ff_extract(context, &extraction, reply) : status;
}

formfit_status ff_restore_partial(formfit_context *context, const formfit_adapter *adapter,
                                  ff_text json) {
    ff_adapt_scratch *scratch = ff_adapt_scratch_of(context);
    formfit_status status =
        scratch ? ff_read_or_report(context, &scratch->restored, json) : FORMFIT_NO_MEMORY;
    if (status != FORMFIT_VALID) {
        return status;
    }
    ff_walk walk =
        ff_walk_start(context, adapter, scratch->restored.root, json.length, &scratch->text);
    walk.is_partial = true;
    status = ff_decode(&walk, false, NULL);
    if (status == FORMFIT_VALID) {
        ff_set_value(context, ff_buffer_text(walk.out));
    }
    return status;
}

formfit_status formfit_restore(formfit_context *context, const formfit_adapter *adapter,
                               const char *text, size_t length, unsigned flags) {
    ff_begin(context);
    return ff_finish(context, ff_restore(context, adapter, (ff_text){text, length}, flags));
}
