/* The providers' published rules, written out here with no use of the rewriter's tables. */
#ifndef TESTS_ADAPT_PROVIDER_RULES_H
#define TESTS_ADAPT_PROVIDER_RULES_H

#include "support/support.h"

typedef struct provider_findings {
    const char *fault; /* The first rule that the schema breaks, or NULL */
    size_t optionals;  /* These two count a reference at each use. */
    size_t unions;
} provider_findings;

provider_findings judge_as_provider(formfit_target target, const ff_value *schema);

#endif
