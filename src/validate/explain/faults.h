/* The rules of one node that a value breaks, as data: what its subschemas say is left out. */
#ifndef FF_VALIDATE_FAULTS_H
#define FF_VALIDATE_FAULTS_H

#include "schema/keywords.h"
#include "validate/evaluate.h"

typedef struct ff_fault {
    ff_keyword keyword;
    const ff_node *node;
    const ff_value *value;
    union {
        const ff_value *bound;     /* Of a rule on numbers */
        const ff_value *dependent; /* The key of an ff_dependency */
        const ff_choices *choices;
        size_t limit;   /* Of a length or a count */
        size_t earlier; /* For `uniqueItems`: the position of the item that `found` repeats */
    };
    size_t found; /* The length or the count; for `required` and dependents, the names missing */
} ff_fault;

typedef void ff_fault_handler(void *user, const ff_fault *fault);

/* `node` is not the schema `false`, and `scope` is the one in which it applies its subschemas. A
 * wrong type hides the faults that follow from it. A check that cannot finish is no fault. */
void ff_find_faults(formfit_context *context, ff_evaluator *evaluator, const ff_node *node,
                    const ff_value *value, const ff_scope *scope, ff_fault_handler *handle,
                    void *user);

/* For each of `names`, whether `object` has it. In the context's arena; NULL when memory runs out.
 */
const bool *ff_names_present(formfit_context *context, const ff_names *names,
                             const ff_value *object);

/* For a fault of `required`. NULL when memory runs out. */
const ff_value *ff_first_missing(formfit_context *context, const ff_fault *fault);

FF_INLINE bool ff_is_present(const ff_names *names, const bool *present, const ff_value *name) {
    const ff_name *entry = ff_names_find(names, ff_value_text(name));
    return entry && present[entry - names->entries];
}

#endif
