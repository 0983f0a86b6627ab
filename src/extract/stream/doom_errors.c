/* Words the errors of a doomed candidate. */
#include "extract/stream/doom.h"
#include "validate/report.h"

static void add_plain_error(formfit_context *context, ff_text location, const char *keyword,
                            ff_text message) {
    ff_add_error(context, (formfit_error){.instance_location = location,
                                          .keyword = keyword,
                                          .message = message,
                                          .offset = FORMFIT_NO_OFFSET});
}

/* The errors of a part are located from the part, and here they move to its place in the whole. */
static void explain_value(const ff_doom_cause *cause, ff_fitter *fitter, ff_text location) {
    formfit_context *context = fitter->context;
    const ff_view *view = cause->view;
    const ff_reading *reading = ff_fit_value(fitter, view, cause->value, (ff_fit_place){0});
    const ff_value *value = reading ? ff_realize(fitter, reading) : NULL;
    value = value && !ff_passes(fitter, view, value) ? value : cause->value;
    size_t first = context->result.error_count;
    for (size_t i = 0; i < view->count && context->result.error_count == first; i++) {
        const ff_part *part = &view->parts[i];
        if (!part->is_implied &&
            ff_evaluate(fitter->views.evaluator, part->node, value, part->scope) == FF_FAILS) {
            ff_report_errors(context, fitter->schema, part->node, NULL, value, FF_TO_PRODUCE);
        }
    }
    for (size_t i = first; i < context->result.error_count; i++) {
        formfit_error *error = &context->errors[i];
        ff_buffer_clear(&fitter->text);
        ff_put_text(&fitter->text, location);
        ff_put_text(&fitter->text, error->instance_location);
        error->instance_location = ff_arena_copy(&context->arena, ff_buffer_text(&fitter->text));
        error->keyword_location = FF_NO_TEXT;
        context->out_of_memory |= !error->instance_location.data;
    }
}

void ff_doom_explain(const ff_doom_cause *cause, ff_fitter *fitter, ff_text location) {
    formfit_context *context = fitter->context;
    size_t first = context->result.error_count;
    const ff_view *view = cause->is_in_wrapper ? NULL : cause->view;
    if (cause->most_items != SIZE_MAX) {
        /* The fault is the list's, so the item's index comes off. */
        while (location.data[--location.length] != '/') {
        }
        ff_buffer_clear(&fitter->text);
        ff_put_format(&fitter->text, "must have at most %zu item%s", cause->most_items,
                      cause->most_items == 1 ? "" : "s");
        add_plain_error(context, location, "maxItems", ff_buffer_text(&fitter->text));
    } else if (view && view->accepts == 0) {
        add_plain_error(context, location, NULL, FF_TEXT("is not allowed"));
    } else if (view && cause->value) {
        explain_value(cause, fitter, location);
    }
    if (context->result.error_count == first) {
        add_plain_error(context, location, NULL,
                        FF_TEXT("after this, the value can no longer match the schema"));
    }
}
