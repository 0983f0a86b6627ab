/* PCRE2 with the caller's allocator and bounded memory. Its JIT is left out: that takes memory from
 * the system, and would make the steps of a search depend on the machine. */
#ifndef FF_SCHEMA_PATTERN_PCRE_H
#define FF_SCHEMA_PATTERN_PCRE_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "schema/pattern.h"

/* FORMFIT_VALID, FORMFIT_NO_MEMORY, or FORMFIT_UNDECIDED if PCRE2 refuses the pattern.
 * `allocator` outlives `*code`. */
formfit_status ff_pcre_compile(pcre2_code **code, const formfit_allocator *allocator,
                               ff_text source, uint32_t options);

/* Start one as `{.allocator = ...}`. */
typedef struct ff_pcre_scratch {
    const formfit_allocator *allocator;
    pcre2_match_data *data;
    pcre2_match_context *context;
} ff_pcre_scratch;

/* Makes `data` and `context`, if they are not there yet. */
bool ff_pcre_scratch_open(ff_pcre_scratch *scratch);
void ff_pcre_scratch_free(ff_pcre_scratch *scratch);

ff_match ff_pcre_match(ff_pcre_scratch *scratch, const pcre2_code *code, ff_text subject,
                       size_t start);

#endif
