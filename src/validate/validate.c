/* The public calls that judge a text or a parsed document. */
#include "validate/validate.h"

#include "validate/evaluator.h"
#include "json/syntax_error.h"

struct formfit_document {
    ff_document values; /* Only those fields that place a value in its source */
    formfit_allocator allocator;
    ff_arena arena;
};

FF_INLINE formfit_status judge_value(formfit_context *context, const formfit_schema *schema,
                                     const ff_document *document, const ff_value *value,
                                     ff_purpose purpose, bool explains) {
    size_t bytes = document ? document->length : value->length;
    ff_evaluator *evaluator = ff_evaluator_open(context, schema, bytes, purpose);
    if (FF_UNLIKELY(!evaluator)) {
        return FORMFIT_NO_MEMORY;
    }
    ff_verdict verdict = ff_evaluate(evaluator, schema->root, value, NULL);
    if (FF_LIKELY(verdict == FF_PASSES)) {
        return FORMFIT_VALID;
    }
    if (verdict == FF_UNDECIDED) {
        return ff_report_undecided(evaluator);
    }
    if (explains) {
        ff_report_errors(context, schema, schema->root, document, value, purpose);
    }
    return FORMFIT_INVALID;
}

formfit_status ff_validate_value(formfit_context *context, const formfit_schema *schema,
                                 const ff_document *document, const ff_value *value,
                                 ff_purpose purpose) {
    return judge_value(context, schema, document, value, purpose, true);
}

FF_INLINE formfit_status read_text(formfit_context *context, ff_text text, ff_document **document) {
    ff_begin(context);
    *document = ff_context_document(context);
    return *document ? ff_read_or_report(context, *document, text) : FORMFIT_NO_MEMORY;
}

FF_INLINE formfit_status judge_text(formfit_context *context, const formfit_schema *schema,
                                    ff_text text, bool explains) {
    ff_document *document;
    formfit_status status = read_text(context, text, &document);
    if (FF_LIKELY(status == FORMFIT_VALID)) {
        status = judge_value(context, schema, document, document->root, FF_TO_VALIDATE, explains);
    }
    return ff_finish(context, status);
}

formfit_status formfit_validate(formfit_context *context, const formfit_schema *schema,
                                const char *text, size_t length) {
    return judge_text(context, schema, (ff_text){text, length}, true);
}

formfit_status formfit_verdict(formfit_context *context, const formfit_schema *schema,
                               const char *text, size_t length) {
    return judge_text(context, schema, (ff_text){text, length}, false);
}

static formfit_document *keep(formfit_context *context, const ff_document *read) {
    formfit_document *kept = ff_allocate_zeroed(&context->allocator, sizeof *kept);
    if (!kept) {
        return NULL;
    }
    kept->allocator = context->allocator;
    kept->arena.allocator = &kept->allocator;
    ff_value *root = (ff_value *)ff_document_keep(read, &kept->arena);
    if (!root) {
        formfit_document_free(kept);
        return NULL;
    }
    kept->values.root = root;
    kept->values.text = (char *)root->text - (read->root->text - read->text);
    kept->values.length = read->length;
    return kept;
}

formfit_status formfit_document_parse(formfit_context *context, formfit_document **document,
                                      const char *text, size_t length) {
    ff_document *read;
    formfit_status status = read_text(context, (ff_text){text, length}, &read);
    *document = status == FORMFIT_VALID ? keep(context, read) : NULL;
    return ff_finish(context, status == FORMFIT_VALID && !*document ? FORMFIT_NO_MEMORY : status);
}

void formfit_document_free(formfit_document *document) {
    if (document) {
        formfit_allocator allocator = document->allocator;
        ff_arena_free(&document->arena);
        ff_release(&allocator, document);
    }
}

FF_INLINE formfit_status judge_document(formfit_context *context, const formfit_schema *schema,
                                        const ff_document *document, bool explains) {
    ff_begin(context);
    return ff_finish(
        context, judge_value(context, schema, document, document->root, FF_TO_VALIDATE, explains));
}

formfit_status formfit_validate_document(formfit_context *context, const formfit_schema *schema,
                                         const formfit_document *document) {
    return judge_document(context, schema, &document->values, true);
}

formfit_status formfit_verdict_document(formfit_context *context, const formfit_schema *schema,
                                        const formfit_document *document) {
    return judge_document(context, schema, &document->values, false);
}
