#include "json/reader.h"

#include <formfit/validate.h>

#include "json/parse.h"
#include "json/scan.h"

/* The text's block is zeros, the copy, and its padding. */
enum {
    LEAD = FF_BLOCK,
    TRAIL = 2 * FF_BLOCK,
    FEWEST_KEY_MARKS = 256,
    MOST_KEY_MARKS = 2048
};

static void release_text(ff_document *document) {
    ff_release(document->allocator, document->block);
    ff_release(document->allocator, document->key_marks);
    document->block = document->text = NULL;
    document->key_marks = NULL;
    document->text_capacity = 0;
}

FF_INLINE ff_syntax read_with(ff_copier *copy, ff_lister *list, ff_document *document, ff_text text,
                              size_t depth) {
    document->length = text.length;
    document->syntax = FF_SYNTAX_OK;
    ff_syntax syntax = ff_scan(copy, list, document, text);
    if (FF_LIKELY(syntax == FF_SYNTAX_OK)) {
        ff_parse(document, depth);
    } else {
        fault(document, document->text + ff_utf8_valid_prefix(text), syntax);
    }
    return document->syntax;
}

#ifdef FF_SCAN_X86
FF_WITH_AVX512 static ff_syntax read_with_avx512(ff_document *document, ff_text text,
                                                 size_t depth) {
    return read_with(ff_copy_avx512, ff_list_avx512, document, text, depth);
}

FF_WITH_AVX2 static ff_syntax read_with_avx2(ff_document *document, ff_text text, size_t depth) {
    return read_with(ff_copy_avx2, ff_list_by_dozens, document, text, depth);
}
#endif

static ff_syntax read_with_baseline(ff_document *document, ff_text text, size_t depth) {
#ifdef FF_SCAN_NEON
    return read_with(ff_copy_neon, ff_list_by_dozens, document, text, depth);
#elif defined(FF_SCAN_WASM)
    return read_with(ff_copy_wasm, ff_list_by_dozens, document, text, depth);
#else
    return read_with(ff_copy_portable, ff_list_by_dozens, document, text, depth);
#endif
}

typedef struct reader {
    const char *name;
    ff_syntax (*read)(ff_document *document, ff_text text, size_t depth);
} reader;

static reader best_reader(void) {
#ifdef FF_SCAN_X86
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2")) {
        return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2")
                   ? (reader){"avx512", read_with_avx512}
                   : (reader){"avx2", read_with_avx2};
    }
#endif
#ifdef FF_SCAN_NEON
    return (reader){"neon", read_with_baseline};
#elif defined(FF_SCAN_WASM)
    return (reader){"simd128", read_with_baseline};
#else
    return (reader){"portable", read_with_baseline};
#endif
}

const char *formfit_reader_name(void) {
    return best_reader().name;
}

FF_NOINLINE static bool reserve(ff_document *document, size_t length) {
    size_t capacity = FF_MAX(length + 1, FF_MIN(2 * document->text_capacity, 1U << 20));
    size_t marks = FEWEST_KEY_MARKS;
    while (marks < MOST_KEY_MARKS && marks < 2 * capacity) {
        marks *= 2;
    }
    release_text(document);
    char *block = ff_allocate(document->allocator, FF_BLOCK + LEAD + capacity + TRAIL);
    document->block = block;
    if (block) {
        /* No store of a whole block should straddle two cache lines. */
        document->text = (char *)memset(block + -(uintptr_t)block % FF_BLOCK, 0, LEAD) + LEAD;
    }
    document->key_marks =
        ff_allocate_zeroed(document->allocator, (marks + SPARE_KEY_MARKS) * sizeof(key_mark));
    document->key_mark_mask = marks - 1;
    document->key_clock = 0;
    if (!block || !document->key_marks || !ff_grow_stops(document, 0) ||
        !FF_RESERVE(document->allocator, document->root, document->tape_capacity,
                    FF_MIN(length / 12, 1U << 20) + 4)) {
        return false;
    }
    document->text_capacity = capacity;
    document->last_room = document->root + document->tape_capacity - 2;
    document->read = best_reader().read;
    return true;
}

FF_COLD static void restart_key_clock(ff_document *document) {
    memset(document->key_marks, 0,
           (document->key_mark_mask + 1 + SPARE_KEY_MARKS) * sizeof(key_mark));
    document->key_clock = 0;
}

/* For text that is refused for its size, or that the document is not ready for. */
FF_NOINLINE static ff_syntax prepare_and_read(ff_document *document, ff_text text,
                                              const formfit_limits *limits) {
    if (text.length == 0 || text.length > limits->document_bytes) {
        return document->syntax = text.length ? FF_SYNTAX_TOO_LARGE : FF_SYNTAX_ENDS_EARLY;
    }
    if (text.length >= document->text_capacity && !reserve(document, text.length)) {
        return document->syntax = FF_SYNTAX_NO_MEMORY;
    }
    if (text.length >= UINT32_MAX - document->key_clock) {
        restart_key_clock(document);
    }
    return document->read(document, text, limits->depth);
}

ff_syntax ff_read(ff_document *document, ff_text text, const formfit_limits *limits) {
    document->offset = 0;
    if (FF_UNLIKELY(text.length - 1 >= limits->document_bytes ||
                    text.length >= document->text_capacity ||
                    text.length >= UINT32_MAX - document->key_clock)) {
        return prepare_and_read(document, text, limits);
    }
    return document->read(document, text, limits->depth);
}

void ff_document_free(ff_document *document) {
    release_text(document);
    ff_release(document->allocator, document->root);
    ff_release(document->allocator, document->stops);
    ff_release(document->allocator, document->key_table);
    *document = (ff_document){.allocator = document->allocator};
}

ff_text ff_source_of(const ff_document *document, ff_text source, const ff_value *value) {
    const char *start = source.data + ff_offset_of(document, value);
    if (ff_kind_of(value) != FF_STRING) {
        return (ff_text){start, value->length};
    }
    const char *end = start + 1;
    while (*end != '"') {
        end += *end == '\\' ? 2 : 1;
    }
    return (ff_text){start, (size_t)(end + 1 - start)};
}

size_t ff_document_copy_size(const ff_document *document) {
    size_t count = (size_t)(ff_after(document->root) - document->root);
    return count * sizeof(ff_value) + document->length + FF_PADDING;
}

const ff_value *ff_document_copy(const ff_document *document, void *block) {
    size_t count = (size_t)(ff_after(document->root) - document->root);
    ff_value *tape = block;
    const char *text = memcpy(tape + count, document->text, document->length + FF_PADDING);
    for (size_t i = 0; i < count; i++) {
        tape[i] = document->root[i];
        tape[i].text = text + (tape[i].text - document->text);
    }
    return tape;
}

const ff_value *ff_document_keep(const ff_document *document, ff_arena *arena) {
    void *block = ff_arena_allocate(arena, ff_document_copy_size(document));
    return block ? ff_document_copy(document, block) : NULL;
}

static void release_document(void *document) {
    ff_document_free(document);
}

ff_document *ff_new_context_document(formfit_context *context) {
    ff_document *document =
        ff_scratch_new(context, FF_SCRATCH_DOCUMENT, sizeof *document, release_document);
    if (document) {
        document->allocator = &context->allocator;
    }
    return document;
}
