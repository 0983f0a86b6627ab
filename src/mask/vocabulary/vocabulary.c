#include "mask/vocabulary/vocabulary.h"

#include "base/context.h"

enum {
    MOST_WIDTH = 1 << 22,
    CACHE_BYTES = 32 << 20
};

static formfit_status check_options(formfit_context *context, size_t count,
                                    const formfit_vocabulary_options *options) {
    if (!options || !options->end_tokens || options->end_token_count == 0) {
        return ff_fail(context, FORMFIT_UNREADABLE, "a vocabulary needs at least one end token");
    }
    size_t width = options->width ? options->width : count;
    if (width < count) {
        return ff_fail(context, FORMFIT_UNREADABLE,
                       "the width is %zu, which is less than the %zu tokens", width, count);
    }
    if (width > MOST_WIDTH) {
        return ff_fail(context, FORMFIT_UNREADABLE, "a vocabulary holds at most %d tokens, got %zu",
                       MOST_WIDTH, width);
    }
    for (size_t i = 0; i < options->end_token_count; i++) {
        if (options->end_tokens[i] >= width) {
            return ff_fail(context, FORMFIT_UNREADABLE,
                           "the end token %zu is not among the %zu tokens",
                           (size_t)options->end_tokens[i], width);
        }
    }
    return FORMFIT_VALID;
}

static bool copy_tokens(formfit_vocabulary *v, const formfit_text *tokens,
                        const formfit_vocabulary_options *options) {
    v->tokens = FF_NEW_ARRAY(&v->arena, ff_text, v->width);
    v->end_tokens = FF_NEW_ARRAY(&v->arena, uint32_t, options->end_token_count);
    if (!v->tokens || !v->end_tokens) {
        return false;
    }
    for (size_t i = 0; i < v->count; i++) {
        if (tokens[i].data && tokens[i].length > 0 && tokens[i].length <= FF_LONGEST_TOKEN) {
            v->tokens[i] = ff_arena_copy(&v->arena, tokens[i]);
            v->longest_token = FF_MAX(v->longest_token, (uint32_t)tokens[i].length);
            if (!v->tokens[i].data) {
                return false;
            }
        }
    }
    for (; v->end_token_count < options->end_token_count; v->end_token_count++) {
        uint32_t token = options->end_tokens[v->end_token_count];
        v->end_tokens[v->end_token_count] = token;
        v->tokens[token] = FF_NO_TEXT;
    }
    return true;
}

static bool prepare(formfit_vocabulary *v) {
    for (unsigned start = 0; start < FF_TOKEN_STARTS; start++) {
        if (!ff_trie_build(&v->tries[start], (ff_token_start)start, v->tokens, v->count,
                           v->closer_ends, &v->arena)) {
            return false;
        }
    }
    return ff_index_inside_tokens(v) && ff_cache_start(&v->cache, &v->allocator, CACHE_BYTES);
}

formfit_status ff_vocabulary_make(formfit_context *context, formfit_vocabulary **out,
                                  const formfit_text *tokens, size_t count,
                                  const formfit_vocabulary_options *options) {
    *out = NULL;
    formfit_status status = check_options(context, count, options);
    if (status != FORMFIT_VALID) {
        return status;
    }
    formfit_vocabulary *v = ff_allocate_zeroed(&context->allocator, sizeof *v);
    if (!v) {
        return FORMFIT_NO_MEMORY;
    }
    v->allocator = context->allocator;
    v->arena.allocator = &v->allocator;
    v->count = count;
    v->width = FF_MAX(options->width, count);
    v->words = (v->width + 31) / 32;
    if (!copy_tokens(v, tokens, options) || !prepare(v)) {
        formfit_vocabulary_free(v);
        return FORMFIT_NO_MEMORY;
    }
    *out = v;
    return FORMFIT_VALID;
}

void formfit_vocabulary_free(formfit_vocabulary *vocabulary) {
    if (!vocabulary) {
        return;
    }
    formfit_allocator allocator = vocabulary->allocator;
    for (size_t i = 0; i < FF_TOKEN_STARTS; i++) {
        ff_trie_free(&vocabulary->tries[i], &allocator);
    }
    ff_cache_free(&vocabulary->cache);
    ff_release(&allocator, vocabulary->long_pieces);
    ff_arena_free(&vocabulary->arena);
    ff_release(&allocator, vocabulary);
}

size_t formfit_vocabulary_width(const formfit_vocabulary *vocabulary) {
    return vocabulary->width;
}

size_t formfit_vocabulary_mask_words(const formfit_vocabulary *vocabulary) {
    return vocabulary->words;
}

formfit_text formfit_vocabulary_token(const formfit_vocabulary *vocabulary, uint32_t token) {
    return token < vocabulary->width ? vocabulary->tokens[token] : FF_NO_TEXT;
}
