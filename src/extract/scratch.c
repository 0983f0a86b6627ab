#include "extract/scratch.h"

static void release(void *block) {
    ff_extract_scratch *scratch = block;
    ff_fitter_free(&scratch->fitter);
    ff_mender_free(&scratch->finder.mender);
    ff_document_free(&scratch->document);
    ff_document_free(&scratch->other_document);
    ff_document_free(&scratch->answer_document);
    ff_buffer_free(&scratch->text);
    ff_buffer_free(&scratch->attempt);
    ff_buffer_free(&scratch->answer);
    ff_buffer_free(&scratch->failure);
    formfit_context_free(scratch->spare);
}

ff_extract_scratch *ff_extract_scratch_of(formfit_context *context) {
    ff_extract_scratch *scratch = context->scratch[FF_SCRATCH_EXTRACT];
    if (scratch) {
        return scratch;
    }
    scratch = ff_scratch_new(context, FF_SCRATCH_EXTRACT, sizeof *scratch, release);
    if (scratch) {
        const formfit_allocator *allocator = &context->allocator;
        ff_fitter_init(&scratch->fitter, allocator);
        ff_mender_init(&scratch->finder.mender, allocator, context->limits.depth);
        scratch->document.allocator = scratch->other_document.allocator = allocator;
        scratch->answer_document.allocator = allocator;
        scratch->finder.mender.listed_words = &scratch->fitter.listed_words;
        scratch->finder.strict = &scratch->document;
        scratch->finder.limits = &context->limits;
        scratch->text.allocator = scratch->attempt.allocator = allocator;
        scratch->answer.allocator = scratch->failure.allocator = allocator;
    }
    return scratch;
}

ff_kinds ff_wanted_kinds(ff_fitter *fitter) {
    /* A record type that reads its own input accepts anything, but an object was asked for. */
    if (ff_shown(fitter->schema)->root->accepts == FF_OBJECTS) {
        return FF_OBJECTS;
    }
    ff_kinds accepted = fitter->schema->root->accepts;
    if (accepted != FF_ALL_KINDS) {
        return accepted;
    }
    ff_kinds named = ff_root_view(fitter)->named;
    return named ? named : FF_ALL_KINDS;
}
