/* The life of a fitter, and the fit of a whole value. The search itself is in search.c. */
#include "extract/fit/fitter.h"

#include "extract/scratch.h"
#include "validate/evaluator.h"
#include "validate/report.h"
#include "json/writer.h"

enum {
    /* A part is judged again at each level above it that fails, and once more when it is fitted. */
    BUDGET_FACTOR = 2,
    /* Readings may take this many bytes at once, and so many more for each byte of the value. */
    READING_BYTES = 32 << 20,
    READING_BYTES_PER_BYTE = 16,
    MOST_KEPT_BYTES = 256 << 10
};

void ff_fitter_init(ff_fitter *fitter, const formfit_allocator *allocator) {
    *fitter = (ff_fitter){.readings = &fitter->root_readings,
                          .root_readings.arena.allocator = allocator,
                          .trial_json.allocator = allocator,
                          .text.allocator = allocator,
                          .other_text.allocator = allocator,
                          .trial.allocator = allocator};
    ff_mender_init(&fitter->mender, allocator, 0);
    fitter->listed_words.arena.allocator = allocator;
    fitter->mender.listed_words = &fitter->listed_words;
}

void ff_fitter_free(ff_fitter *fitter) {
    ff_views_free(&fitter->views);
    ff_arena_free(&fitter->root_readings.arena);
    ff_buffer_free(&fitter->trial_json);
    ff_buffer_free(&fitter->text);
    ff_buffer_free(&fitter->other_text);
    ff_document_free(&fitter->trial);
    ff_arena_free(&fitter->listed_words.arena);
    ff_mender_free(&fitter->mender);
}

bool ff_fitter_resume(ff_fitter *fitter, formfit_context *context, const formfit_schema *schema,
                      size_t bytes, uint64_t serial) {
    ff_evaluator *evaluator =
        ff_evaluator_start(context, schema, bytes * BUDGET_FACTOR, FF_TO_PRODUCE);
    if (!evaluator) {
        return false;
    }
    if (!serial || serial != fitter->kept_serial) {
        ff_views_start(&fitter->views, evaluator);
    }
    fitter->kept_serial = serial;
    fitter->context = context;
    fitter->schema = schema;
    fitter->halt = FORMFIT_VALID;
    fitter->is_too_deep = false;
    fitter->bytes = bytes;
    fitter->origin = NULL;
    ff_listed_words_start(&fitter->listed_words, ff_shown(schema)->root->resource->document);
    fitter->mender.most_depth = context->limits.depth;
    return true;
}

bool ff_fitter_start(ff_fitter *fitter, formfit_context *context, const formfit_schema *schema,
                     size_t bytes) {
    return ff_fitter_resume(fitter, context, schema, bytes, 0);
}

void ff_fitter_suspend(ff_fitter *fitter, formfit_status status) {
    const ff_evaluator *evaluator = fitter->views.evaluator;
    /* A limit may have cut a view short, and scopes end with the evaluator's next start. */
    if (status != FORMFIT_VALID || ff_fitter_halted(fitter) || ff_is_spent(evaluator) ||
        evaluator->scopes.count > 0 || fitter->views.arena.total > MOST_KEPT_BYTES) {
        fitter->kept_serial = 0;
    }
}

void ff_fitter_renew(ff_fitter *fitter, size_t bytes) {
    ff_evaluator_renew(fitter->views.evaluator, bytes * BUDGET_FACTOR);
}

void ff_fitter_forget(ff_fitter *fitter) {
    ff_readings *readings = fitter->readings;
    ff_arena_reset(&readings->arena);
    readings->of_containers = (ff_map){.arena = &readings->arena};
    fitter->realized = NULL;
    ff_evaluator_forget(fitter->views.evaluator);
}

const ff_view *ff_root_view(ff_fitter *fitter) {
    return ff_view_of(&fitter->views, fitter->schema->root, NULL);
}

void ff_halt_too_deep(ff_fitter *fitter) {
    if (fitter->halt == FORMFIT_VALID) {
        fitter->halt = FORMFIT_UNDECIDED;
        fitter->is_too_deep = true;
    }
}

bool ff_passes(ff_fitter *fitter, const ff_view *view, const ff_value *value) {
    ff_verdict verdict = ff_view_check(&fitter->views, view, value);
    if (verdict == FF_UNDECIDED && fitter->halt == FORMFIT_VALID) {
        fitter->halt = FORMFIT_UNDECIDED;
    }
    return verdict == FF_PASSES;
}

void ff_fitter_spend(ff_fitter *fitter, size_t steps) {
    if (!ff_evaluator_spend(fitter->views.evaluator, steps) && fitter->halt == FORMFIT_VALID) {
        fitter->halt = FORMFIT_UNDECIDED;
    }
}

void *ff_fitter_allocate(ff_fitter *fitter, size_t size) {
    ff_arena *arena = &fitter->readings->arena;
    /* The steps of a large budget could fill memory before they ran out. */
    size_t held = arena->total + fitter->outer_bytes;
    if (FF_UNLIKELY(held > READING_BYTES) &&
        (held - READING_BYTES) / READING_BYTES_PER_BYTE / fitter->context->limits.work >
            fitter->bytes) {
        ff_give_up(fitter->views.evaluator, FF_OBSTACLE_WORK);
        fitter->halt = fitter->halt == FORMFIT_VALID ? FORMFIT_UNDECIDED : fitter->halt;
    }
    void *block = ff_arena_zeroed(arena, size);
    fitter->halt = block ? fitter->halt : FORMFIT_NO_MEMORY;
    return block;
}

ff_reading *ff_new_reading(ff_fitter *fitter, const ff_value *value, const char *repair) {
    ff_reading *reading = value ? ff_fitter_allocate(fitter, sizeof *reading) : NULL;
    if (reading) {
        *reading = (ff_reading){
            .value = value, .repair = repair, .fits = repair != NULL, .kind = ff_kind_of(value)};
    }
    return reading;
}

ff_reading *ff_reading_through(ff_fitter *fitter, const char *repair, const ff_view *view,
                               const ff_value *value, ff_fit_place place) {
    place.wrappers++;
    const ff_reading *inner = ff_fit_value(fitter, view, value, place);
    ff_reading *reading = ff_new_reading(fitter, value, repair);
    inner = inner ? inner : ff_new_reading(fitter, value, NULL);
    if (!reading || !inner) {
        return NULL;
    }
    reading->inner = inner;
    reading->fits += inner->fits;
    reading->flaws = inner->flaws;
    reading->drops = inner->drops;
    reading->is_foreign = inner->is_foreign;
    reading->kind = inner->kind;
    reading->is_unclear = inner->is_unclear;
    return reading;
}

/* Has `trial` and `trial_json` hold it. */
static bool write_and_read(ff_fitter *fitter, const ff_reading *reading) {
    if (fitter->realized == reading) {
        return true;
    }
    ff_buffer_clear(&fitter->trial_json);
    ff_reading_writer writer = ff_writer_to(fitter, &fitter->trial_json);
    ff_write_reading(&writer, reading);
    ff_text json = ff_buffer_text(&fitter->trial_json);
    ff_fitter_spend(fitter, json.length / 2);
    fitter->halt = json.data ? fitter->halt : FORMFIT_NO_MEMORY;
    if (ff_fitter_halted(fitter)) {
        return false;
    }
    ff_syntax syntax = ff_read(&fitter->trial, json, &fitter->context->limits);
    ff_evaluator_forget(fitter->views.evaluator);
    fitter->halt = syntax == FF_SYNTAX_NO_MEMORY ? FORMFIT_NO_MEMORY : fitter->halt;
    fitter->realized = syntax == FF_SYNTAX_OK ? reading : NULL;
    return syntax == FF_SYNTAX_OK;
}

const ff_value *ff_realize(ff_fitter *fitter, const ff_reading *reading) {
    if (!reading->inner && !reading->changes) {
        return reading->value;
    }
    return write_and_read(fitter, reading) ? fitter->trial.root : NULL;
}

static void explain_reading(ff_fitter *fitter, const ff_value *value, const ff_reading *reading) {
    formfit_context *context = fitter->context;
    size_t error_count = context->result.error_count;
    if (reading->flaws > 0 && !reading->is_foreign) {
        const ff_value *fitted = ff_realize(fitter, reading);
        bool is_useful = fitted && !ff_passes(fitter, ff_root_view(fitter), fitted);
        ff_report_errors(context, fitter->schema, fitter->schema->root, NULL,
                         is_useful ? fitted : value, FF_TO_PRODUCE);
    }
    if (context->result.error_count == error_count) {
        fitter->other_text.length = 0;
        ff_report_doubt(context, reading, &fitter->other_text);
    }
}

static formfit_status report_halt(ff_fitter *fitter) {
    formfit_context *context = fitter->context;
    if (fitter->is_too_deep) {
        return ff_fail_for(context, FORMFIT_UNDECIDED, FF_CAUSE("too_deep", "limits.depth"),
                           "with its unions and the JSON in its strings, fitting the value goes "
                           "deeper than %zu levels; raise the depth limit",
                           context->limits.depth);
    }
    return fitter->halt == FORMFIT_UNDECIDED ? ff_report_undecided(fitter->views.evaluator)
                                             : ff_no_memory(context);
}

formfit_status ff_fit_root(ff_fitter *fitter, const ff_value *value, bool explain,
                           bool *is_changed) {
    const ff_node *root = fitter->schema->root;
    ff_evaluator_forget(fitter->views.evaluator);
    ff_verdict verdict = ff_evaluate(fitter->views.evaluator, root, value, NULL);
    *is_changed = false;
    if (verdict == FF_UNDECIDED) {
        return ff_report_undecided(fitter->views.evaluator);
    }
    if (verdict == FF_PASSES && !ff_may_have_undeclared_key(fitter, root, value)) {
        return FORMFIT_VALID;
    }
    ff_fitter_forget(fitter);
    const ff_reading *reading = ff_search(fitter, ff_root_view(fitter), value,
                                          (ff_fit_place){.is_root = true}, verdict == FF_PASSES);
    ff_fitter_spend(fitter, 0); /* A view that the budget cut short may have hidden a key. */
    if (ff_fitter_halted(fitter)) {
        return report_halt(fitter);
    }
    if (!reading) {
        return FORMFIT_VALID;
    }
    if (reading->flaws > 0 || reading->is_unclear) {
        if (explain) {
            explain_reading(fitter, value, reading);
        }
        if (ff_fitter_halted(fitter) && fitter->halt == FORMFIT_NO_MEMORY) {
            return ff_no_memory(fitter->context);
        }
        return reading->flaws > 0 ? FORMFIT_INVALID : FORMFIT_AMBIGUOUS;
    }
    fitter->other_text.length = 0;
    ff_report_reading(fitter->context, reading, &fitter->other_text);
    *is_changed = true;
    return write_and_read(fitter, reading) && !ff_fitter_halted(fitter) ? FORMFIT_VALID
                                                                        : report_halt(fitter);
}

bool ff_fit_for_tool(formfit_context *context, ff_text name) {
    ff_extract_scratch *scratch = ff_extract_scratch_of(context);
    if (scratch) {
        scratch->fitter.tool = name;
    }
    return scratch != NULL;
}

formfit_status ff_fit(formfit_context *context, const formfit_schema *schema,
                      const ff_document *document, const ff_value *value, unsigned fits,
                      ff_buffer *out) {
    ff_extract_scratch *scratch = ff_extract_scratch_of(context);
    if (!scratch || !ff_fitter_start(&scratch->fitter, context, schema, document->length)) {
        return ff_no_memory(context);
    }
    ff_fitter *fitter = &scratch->fitter;
    fitter->fits = fits;
    bool is_changed;
    formfit_status status = ff_fit_root(fitter, value, true, &is_changed);
    if (status == FORMFIT_VALID && is_changed) {
        ff_put_text(out, ff_buffer_text(&fitter->trial_json));
    } else if (status == FORMFIT_VALID) {
        ff_write_value(out, value);
    }
    return out->failed ? ff_no_memory(context) : status;
}
