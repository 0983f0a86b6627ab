#include "schema/pattern/pcre.h"

enum {
    /* PCRE2 holds the old block while it doubles, so the peak is half as much again. */
    HEAP_KIBIBYTES = 64 * 1024,
    /* Its compiler takes most of a kilobyte of stack for each level. */
    DEEPEST_GROUP = 32
};

static void *allocate(size_t size, void *allocator) {
    return ff_allocate(allocator, size);
}

static void release(void *block, void *allocator) {
    ff_release(allocator, block);
}

static pcre2_general_context *new_general_context(const formfit_allocator *allocator) {
    return pcre2_general_context_create(allocate, release, (void *)allocator);
}

formfit_status ff_pcre_compile(pcre2_code **code, const formfit_allocator *allocator,
                               ff_text source, uint32_t options) {
    pcre2_general_context *general = new_general_context(allocator);
    pcre2_compile_context *context = general ? pcre2_compile_context_create(general) : NULL;
    int error = PCRE2_ERROR_HEAP_FAILED;
    *code = NULL;
    if (context) {
        PCRE2_SIZE offset = 0;
        pcre2_set_parens_nest_limit(context, DEEPEST_GROUP);
        pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
        *code = pcre2_compile((PCRE2_SPTR)source.data, source.length, options | PCRE2_UTF, &error,
                              &offset, context);
    }
    pcre2_compile_context_free(context);
    pcre2_general_context_free(general);
    if (*code) {
        return FORMFIT_VALID;
    }
    return error == PCRE2_ERROR_HEAP_FAILED ? FORMFIT_NO_MEMORY : FORMFIT_UNDECIDED;
}

bool ff_pcre_scratch_open(ff_pcre_scratch *scratch) {
    if (scratch->context) {
        return true;
    }
    pcre2_general_context *general = new_general_context(scratch->allocator);
    if (general && !scratch->data) {
        scratch->data = pcre2_match_data_create(1, general);
    }
    if (general && scratch->data) {
        scratch->context = pcre2_match_context_create(general);
    }
    pcre2_general_context_free(general);
    if (!scratch->context) {
        return false;
    }
    pcre2_set_heap_limit(scratch->context, HEAP_KIBIBYTES);
    pcre2_set_match_limit(scratch->context, UINT32_MAX);
    pcre2_set_depth_limit(scratch->context, UINT32_MAX);
    return true;
}

void ff_pcre_scratch_free(ff_pcre_scratch *scratch) {
    pcre2_match_data_free(scratch->data);
    pcre2_match_context_free(scratch->context);
    *scratch = (ff_pcre_scratch){.allocator = scratch->allocator};
}

ff_match ff_pcre_match(ff_pcre_scratch *scratch, const pcre2_code *code, ff_text subject,
                       size_t start) {
    if (!ff_pcre_scratch_open(scratch)) {
        return FF_MATCH_NO_MEMORY;
    }
    /* The text is well formed but for lone surrogates, which PCRE2 reads as any other character
     * once it is told not to check. */
    int result = pcre2_match(code, (PCRE2_SPTR)subject.data, subject.length, start,
                             PCRE2_NO_UTF_CHECK, scratch->data, scratch->context);
    if (result >= PCRE2_ERROR_NOMATCH) {
        return result >= 0 ? FF_MATCH : FF_MISMATCH;
    }
    if (result == PCRE2_ERROR_NOMEMORY || result == PCRE2_ERROR_HEAPLIMIT) {
        ff_pcre_scratch_free(scratch);
    }
    return result == PCRE2_ERROR_NOMEMORY ? FF_MATCH_NO_MEMORY : FF_MATCH_UNDECIDED;
}
