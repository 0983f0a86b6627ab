/* What the tests of verdicts share. */
#ifndef TESTS_VALIDATE_CASES_H
#define TESTS_VALIDATE_CASES_H

#include "support/support.h"

typedef void file_visitor(void *user, const char *path, ff_text text);

/* Visits each .json file in `folder`, and with `descends` in the folders below it. */
void visit_files(const char *folder, bool descends, file_visitor *visit, void *user);

/* Compiles the schema and gives the instance's status, or the status of a compile that fails. Both
 * ways to ask for a verdict must agree, and an invalid one must come with an error. */
formfit_status status_of(formfit_context *context, ff_text schema, ff_text instance,
                         const formfit_schema_options *options);

typedef struct verdict_case {
    const char *schema;
    const char *instance;
    formfit_status status;
    const char *message; /* A part of the feedback, or NULL */
} verdict_case;

void assert_cases(formfit_context *context, const verdict_case *cases, size_t count,
                  const formfit_schema_options *options);

#endif
