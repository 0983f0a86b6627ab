/* Which mode comes next, the schema that goes with it, and what models are known to refuse. */
#include "adapt/adapt.h"
#include "ask/refusals.h"
#include "ask/run.h"
#include "ask/sketch.h"
#include "json/equality.h"

enum {
    /* Where the repair model's bits start in `skipped_modes`. */
    REPAIR_SHIFT = 4
};

const char *ff_mode_name(formfit_mode mode) {
    static const char *const names[] = {"auto", "native", "tool", "prompt"};
    return names[mode];
}

/* The extra body counts, since thinking can rule a mode out. */
static uint64_t refusal_key(const formfit_run *run, const char *model, formfit_mode mode,
                            uint64_t schema_hash) {
    const ff_settings *settings = &run->settings;
    const uint64_t parts[] = {
        settings->provider ? ff_hash(settings->base_url) : 0,
        settings->provider ? ff_hash(ff_text_of(settings->provider->name)) : 0,
        model ? ff_hash(ff_text_of(model)) : 0,
        settings->extra_body ? ff_value_hash(settings->extra_body) : 0,
        settings->target,
        mode,
        schema_hash,
    };
    return ff_hash((ff_text){(const char *)parts, sizeof parts});
}

unsigned ff_recall_refusals(const formfit_run *run) {
    const ff_settings *settings = &run->settings;
    const char *models[] = {settings->model, settings->repair_model};
    uint64_t schema_hash = ff_value_hash(run->schema->root->source);
    formfit_refusals *refusals = settings->refusals;
    unsigned skipped = 0;
    for (unsigned i = 0; i < FF_COUNT(models); i++) {
        for (formfit_mode mode = FORMFIT_MODE_NATIVE; mode < FORMFIT_MODE_PROMPT; mode++) {
            uint64_t key = refusal_key(run, models[i], mode, schema_hash);
            bool refused = !ff_refusals_have(refusals, ~key) &&
                           (ff_refusals_have(refusals, key) ||
                            ff_refusals_have(refusals, refusal_key(run, models[i], mode, 0)));
            skipped |= (unsigned)refused << (mode + i * REPAIR_SHIFT);
        }
    }
    return skipped;
}

void ff_suspect_mode(formfit_run *run, bool whatever_the_schema) {
    uint64_t schema_hash = whatever_the_schema ? 0 : ff_value_hash(run->schema->root->source);
    run->suspects[run->mode] = refusal_key(run, run->model, run->mode, schema_hash);
}

void ff_confirm_suspects(formfit_run *run) {
    for (size_t mode = 0; mode < FF_COUNT(run->suspects); mode++) {
        if (run->suspects[mode]) {
            ff_refusals_add(run->settings.refusals, run->suspects[mode]);
            run->suspects[mode] = 0;
        }
    }
}

/* A mode that has worked is always tried again, or one bad minute would cost a long batch its
 * enforcement. The complement of a refusal's key says so. */
void ff_trust_mode(formfit_run *run) {
    if (run->settings.refusals && run->mode != FORMFIT_MODE_PROMPT) {
        uint64_t schema_hash = ff_value_hash(run->schema->root->source);
        ff_refusals_add(run->settings.refusals,
                        ~refusal_key(run, run->model, run->mode, schema_hash));
    }
}

static formfit_status adapt(formfit_run *run, ff_form *form, formfit_adapt_options options) {
    formfit_status status = formfit_adapt(run->context, &form->adapter, run->schema, &options);
    if (status == FORMFIT_VALID) {
        form->text = formfit_adapter_schema(form->adapter);
    }
    return status;
}

static bool refers_elsewhere(const ff_value *root) {
    for (const ff_value *entry = root; entry + 1 < ff_after(root); entry++) {
        if (ff_string_is(entry, "$ref") && ff_is(entry + 1, FF_STRINGS) &&
            !ff_text_starts(ff_value_text(entry + 1), "#")) {
            return true;
        }
    }
    return false;
}

/* A model that only reads the schema is shown the original, unless part of it lies elsewhere. */
static bool prepare_for_prompt(formfit_run *run, ff_form *form) {
    const ff_value *source = run->schema->root->source;
    if (refers_elsewhere(source) &&
        adapt(run, form, (formfit_adapt_options){.target = FORMFIT_TARGET_GOOGLE_JSON}) ==
            FORMFIT_NO_MEMORY) {
        return false;
    }
    if (form->adapter) {
        return true;
    }
    ff_buffer *text = &run->context->buffer;
    ff_buffer_clear(text);
    ff_write_value(text, source);
    form->text = ff_arena_copy(&run->arena, ff_buffer_text(text));
    /* A placeholder in the answer is then known to be a copy of ours. */
    ff_put_transcript(text, &run->settings.conversation);
    bool is_clear = !ff_find_placeholder(ff_held(text), false);
    text->length = 0;
    if (is_clear && ff_put_sketch(text, run->schema)) {
        form->sketch = ff_arena_copy(&run->arena, ff_buffer_text(text));
        return form->text.data && form->sketch.data;
    }
    return form->text.data && !text->failed;
}

bool ff_enter_mode(formfit_run *run, formfit_mode mode) {
    const ff_settings *settings = &run->settings;
    unsigned skipped = run->skipped_modes >> (run->model == settings->model ? 0 : REPAIR_SHIFT);
    for (; mode < FORMFIT_MODE_PROMPT; mode++) {
        if (!((settings->modes & ~skipped) >> mode & 1)) {
            continue;
        }
        formfit_adapt_options options = {settings->target, .as_tool = mode == FORMFIT_MODE_TOOL};
        ff_form *form = &run->forms[mode];
        formfit_status status = form->adapter ? FORMFIT_VALID : adapt(run, form, options);
        if (status == FORMFIT_VALID || status == FORMFIT_NO_MEMORY) {
            run->mode = mode;
            return status == FORMFIT_VALID;
        }
        ff_emit_skip(run, mode);
    }
    run->mode = FORMFIT_MODE_PROMPT;
    return run->forms[mode].text.data || prepare_for_prompt(run, &run->forms[mode]);
}
