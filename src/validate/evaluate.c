/* The evaluator over a tape. */
#include "validate/evaluator_template.h"

ff_verdict ff_evaluate(ff_evaluator *evaluator, const ff_node *node, const ff_value *value,
                       const ff_scope *scope) {
    return judge_instance(evaluator, node, value, scope);
}

ff_verdict ff_evaluate_root(ff_evaluator *evaluator, const ff_value *value) {
    evaluator->scope = NULL;
    return judge(evaluator, evaluator->schema->root, value);
}

ff_verdict ff_evaluate_root_again(ff_evaluator *evaluator, const ff_value *value) {
    return judge_again(evaluator, evaluator->schema->root, value);
}

bool ff_mark_evaluated(ff_evaluator *evaluator, const ff_node *node, const ff_value *value,
                       const ff_scope *scope, uint64_t *marks) {
    /* What is remembered of a node includes its own `unevaluated*`, which must be left aside here.
     * Nothing is remembered of one that is not shared. */
    ff_node unshared = *node;
    unshared.is_shared = false;
    size_t set = evaluator->mark_count;
    evaluator->scope = scope;
    bool is_sure = run_with_care(evaluator, &unshared, value, MARKS_ONLY) == FF_PASSES &&
                   !evaluator->marks[set];
    if (is_sure) {
        memcpy(marks, evaluator->marks + set + 1, (ff_count(value) + 63) / 64 * sizeof *marks);
    }
    return is_sure;
}
