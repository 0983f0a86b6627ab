/* The public calls that judge a text or a parsed document. */
#include "validate/validate.h"

#include "validate/evaluator.h"
#include "json/access.h"
#include "json/places.h"
#include "json/syntax_error.h"

/* One block, so that a verdict touches as little memory as it can. */
struct formfit_document {
    formfit_allocator allocator;
    uint32_t length;
    uint32_t root_offset;
    ff_value tape[];
};

/* An agent's next call is to any of its tools, whose plan is seldom in the cache. Asking for a
 * kilobyte at once lets its lines arrive together, while other work goes on. */
FF_INLINE void fetch_ahead(const formfit_context *context, const formfit_schema *schema,
                           const void *start) {
    const ff_evaluator *evaluator = context->scratch[FF_SCRATCH_EVALUATOR];
    if (evaluator && evaluator->schema == schema) {
        return;
    }
#pragma GCC unroll 16
    for (size_t line = 0; line < 16; line++) {
        __builtin_prefetch((const char *)start + 64 * line);
    }
}

FF_INLINE formfit_status judge_value(formfit_context *context, const formfit_schema *schema,
                                     const ff_value *value, size_t bytes, ff_purpose purpose) {
    ff_evaluator *evaluator = ff_evaluator_open(context, schema, bytes, purpose);
    if (FF_UNLIKELY(!evaluator)) {
        return FORMFIT_NO_MEMORY;
    }
    ff_verdict verdict = ff_evaluate_root(evaluator, value);
    if (FF_UNLIKELY(verdict == FF_UNDECIDED)) {
        verdict = ff_evaluate_root_again(evaluator, value);
    }
    if (FF_LIKELY(verdict == FF_PASSES)) {
        return FORMFIT_VALID;
    }
    return verdict == FF_FAILS ? FORMFIT_INVALID : ff_report_undecided(evaluator);
}

formfit_status ff_validate_value(formfit_context *context, const formfit_schema *schema,
                                 const ff_document *document, const ff_value *value,
                                 ff_purpose purpose) {
    /* Errors are worded from the nodes. */
    fetch_ahead(context, schema, schema->second_node);
    size_t bytes = document ? document->length : value->length;
    formfit_status status = judge_value(context, schema, value, bytes, purpose);
    if (status == FORMFIT_INVALID) {
        ff_report_errors(context, schema, schema->root, document, value, purpose);
    }
    return status;
}

FF_INLINE formfit_status read_text(formfit_context *context, ff_text text, ff_document **document) {
    ff_begin(context);
    *document = ff_context_document(context);
    return *document ? ff_read_or_report(context, *document, text) : FORMFIT_NO_MEMORY;
}

formfit_status formfit_validate(formfit_context *context, const formfit_schema *schema,
                                const char *text, size_t length) {
    fetch_ahead(context, schema, &schema->root);
    ff_document *document;
    formfit_status status = read_text(context, (ff_text){text, length}, &document);
    if (FF_LIKELY(status == FORMFIT_VALID)) {
        status = ff_validate_value(context, schema, document, document->root, FF_TO_VALIDATE);
    }
    if (status == FORMFIT_INVALID) {
        ff_set_lines(context, (ff_text){text, length}, document->is_ascii);
    }
    return ff_finish(context, status);
}

formfit_status formfit_verdict(formfit_context *context, const formfit_schema *schema,
                               const char *text, size_t length) {
    fetch_ahead(context, schema, &schema->root);
    ff_document *document;
    formfit_status status = read_text(context, (ff_text){text, length}, &document);
    if (FF_LIKELY(status == FORMFIT_VALID)) {
        status = judge_value(context, schema, document->root, length, FF_TO_VALIDATE);
    }
    return ff_finish(context, status);
}

static formfit_document *keep(formfit_context *context, const ff_document *read) {
    formfit_document *kept =
        ff_allocate(&context->allocator, sizeof *kept + ff_document_copy_size(read));
    if (kept) {
        kept->allocator = context->allocator;
        kept->length = (uint32_t)read->length;
        kept->root_offset = (uint32_t)(read->root->text - read->text);
        ff_publish(ff_document_copy(read, kept->tape));
    }
    return kept;
}

formfit_status formfit_document_parse(formfit_context *context, formfit_document **document,
                                      const char *text, size_t length) {
    ff_document *read;
    formfit_status status = read_text(context, (ff_text){text, length}, &read);
    *document = status == FORMFIT_VALID ? keep(context, read) : NULL;
    return ff_finish(context, status == FORMFIT_VALID && !*document ? FORMFIT_NO_MEMORY : status);
}

const formfit_json *formfit_document_json(const formfit_document *document) {
    return document ? (const formfit_json *)document->tape : NULL;
}

/* As much of a document as places a value in its source. */
static ff_document placed(const formfit_document *document) {
    return (ff_document){.root = (ff_value *)document->tape,
                         .text = (char *)document->tape->text - document->root_offset,
                         .length = document->length};
}

formfit_text formfit_json_source(const formfit_document *document, formfit_text source,
                                 const formfit_json *value) {
    if (!document || !value) {
        return FF_NO_TEXT;
    }
    const ff_document values = placed(document);
    return ff_source_of(&values, source, (const ff_value *)value);
}

void formfit_document_free(formfit_document *document) {
    if (document) {
        formfit_allocator allocator = document->allocator;
        ff_release(&allocator, document);
    }
}

formfit_status formfit_validate_document(formfit_context *context, const formfit_schema *schema,
                                         const formfit_document *document) {
    const ff_document values = placed(document);
    ff_begin(context);
    return ff_finish(context,
                     ff_validate_value(context, schema, &values, values.root, FF_TO_VALIDATE));
}

formfit_status formfit_verdict_document(formfit_context *context, const formfit_schema *schema,
                                        const formfit_document *document) {
    ff_begin(context);
    return ff_finish(
        context, judge_value(context, schema, document->tape, document->length, FF_TO_VALIDATE));
}
