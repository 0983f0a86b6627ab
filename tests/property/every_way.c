#include "every_way.h"

#include "validate/evaluator.h"
#include "json/reader.h"

/* The path that the evaluator otherwise takes only once the work has grown suspicious. */
static formfit_status judge_with_care(formfit_context *context, const formfit_schema *schema,
                                      const ff_document *document, bool is_rationing) {
    ff_evaluator *evaluator = ff_evaluator_start(context, schema, document->length, FF_TO_VALIDATE);
    if (!evaluator) {
        return FORMFIT_NO_MEMORY;
    }
    ff_become_careful(evaluator);
    evaluator->is_remembering = true;
    evaluator->is_rationing = is_rationing;
    evaluator->checkpoint = INT64_MAX;
    static const formfit_status statuses[] = {[FF_FAILS] = FORMFIT_INVALID,
                                              [FF_PASSES] = FORMFIT_VALID,
                                              [FF_UNDECIDED] = FORMFIT_UNDECIDED};
    return statuses[ff_evaluate(evaluator, schema->root, document->root, NULL)];
}

static bool contradicts(formfit_status a, formfit_status b) {
    return a != b && a != FORMFIT_UNDECIDED && b != FORMFIT_UNDECIDED;
}

static const char *find_complaint(formfit_context *context, const formfit_schema *schema,
                                  formfit_text text, formfit_status status) {
    if (status == FORMFIT_VALID || status == FORMFIT_INVALID) {
        const ff_document *document = ff_context_document(context);
        if (contradicts(status, judge_with_care(context, schema, document, false))) {
            return "the careful path disagrees";
        }
        if (contradicts(status, judge_with_care(context, schema, document, true))) {
            return "the rationed path disagrees";
        }
    }
    if (formfit_validate(context, schema, text.data, text.length) != status) {
        return "explaining changes the verdict";
    }
    if ((formfit_last_result(context)->error_count == 0) != (status == FORMFIT_VALID)) {
        return "the errors do not match the verdict";
    }
    if (contradicts(status, formfit_validate_output(context, schema, text.data, text.length,
                                                    FORMFIT_OUTPUT_DETAILED))) {
        return "the detailed output disagrees";
    }
    return NULL;
}

judgement judge_every_way(formfit_context *context, const formfit_schema *schema,
                          formfit_text text) {
    formfit_status status = formfit_verdict(context, schema, text.data, text.length);
    return (judgement){status, find_complaint(context, schema, text, status)};
}
