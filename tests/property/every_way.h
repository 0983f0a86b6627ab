/* Judges one text in each way that the evaluator has, for the property tests and for fuzzing. */
#ifndef TESTS_PROPERTY_EVERY_WAY_H
#define TESTS_PROPERTY_EVERY_WAY_H

#include <formfit/validate.h>

typedef struct judgement {
    formfit_status status;
    const char *complaint; /* NULL if no way contradicts another */
} judgement;

judgement judge_every_way(formfit_context *context, const formfit_schema *schema,
                          formfit_text text);

#endif
