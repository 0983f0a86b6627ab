#include "json/reader.h"

#include <formfit/validate.h>

#include "json/parse.h"

/* The text's block is zeros, the copy, its padding, and then the bits of the first pass. */
enum {
    LEAD = FF_BLOCK,
    TRAIL = 2 * FF_BLOCK,
    FEWEST_KEY_MARKS = 512,
    MOST_KEY_MARKS = 4096
};

static void release_text(ff_document *document) {
    ff_release(document->allocator, document->text ? document->text - LEAD : NULL);
    ff_release(document->allocator, document->key_marks);
    document->text = NULL;
    document->key_marks = NULL;
    document->text_capacity = 0;
}

FF_NOINLINE static bool reserve(ff_document *document, size_t length) {
    size_t capacity = FF_MAX(length + 1, FF_MIN(2 * document->text_capacity, 1U << 20));
    size_t marks = FEWEST_KEY_MARKS;
    while (marks < MOST_KEY_MARKS && marks < 2 * capacity) {
        marks *= 2;
    }
    release_text(document);
    char *block = ff_allocate(document->allocator, LEAD + capacity + TRAIL + capacity / 8 + 16);
    if (block) {
        document->text = (char *)memset(block, 0, LEAD) + LEAD;
    }
    document->key_marks = ff_allocate_zeroed(document->allocator, marks * sizeof(uint32_t));
    document->key_mark_count = marks;
    document->key_clock = 1;
    if (!block || !document->key_marks ||
        !FF_RESERVE(document->allocator, document->root, document->tape_capacity,
                    FF_MIN(length / 12, 1U << 20) + 4)) {
        return false;
    }
    document->text_capacity = capacity;
    return true;
}

FF_INLINE void read_with(ff_kernel *kernel, ff_document *document, ff_text text, size_t depth) {
    char *stops = document->text + document->text_capacity + TRAIL;
    if (FF_LIKELY(ff_scan(kernel, text, document->text, stops))) {
        ff_parse(document, stops, depth);
    } else {
        fault(document, document->text + ff_utf8_valid_prefix(text), FF_SYNTAX_BAD_UTF8);
    }
}

#ifdef FF_SCAN_AVX2
static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
}

FF_WITH_AVX2 static void read_with_avx2(ff_document *document, ff_text text, size_t depth) {
    read_with(ff_kernel_avx2, document, text, depth);
}
#endif

FF_NOINLINE static void read_with_baseline(ff_document *document, ff_text text, size_t depth) {
#ifdef FF_SCAN_NEON
    read_with(ff_kernel_neon, document, text, depth);
#else
    read_with(ff_kernel_portable, document, text, depth);
#endif
}

const char *formfit_reader_name(void) {
#if defined(FF_SCAN_AVX2)
    return has_avx2() ? "avx2" : "portable";
#elif defined(FF_SCAN_NEON)
    return "neon";
#else
    return "portable";
#endif
}

ff_syntax ff_read(ff_document *document, ff_text text, const formfit_limits *limits) {
    document->offset = 0;
    if (FF_UNLIKELY(text.length == 0 || text.length > limits->document_bytes)) {
        return document->syntax = text.length ? FF_SYNTAX_TOO_LARGE : FF_SYNTAX_ENDS_EARLY;
    }
    if (FF_UNLIKELY(text.length >= document->text_capacity) && !reserve(document, text.length)) {
        return document->syntax = FF_SYNTAX_NO_MEMORY;
    }
    if (FF_UNLIKELY(text.length >= UINT32_MAX - document->key_clock)) {
        memset(document->key_marks, 0, document->key_mark_count * sizeof(uint32_t));
        document->key_clock = 1;
    }
    document->length = text.length;
    document->syntax = FF_SYNTAX_OK;
#ifdef FF_SCAN_AVX2
    (has_avx2() ? read_with_avx2 : read_with_baseline)(document, text, limits->depth);
#else
    read_with_baseline(document, text, limits->depth);
#endif
    document->key_clock += (uint32_t)text.length;
    return document->syntax;
}

void ff_document_free(ff_document *document) {
    release_text(document);
    ff_release(document->allocator, document->root);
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

ff_document *ff_context_document(formfit_context *context) {
    ff_document *document = context->scratch[FF_SCRATCH_DOCUMENT];
    if (FF_UNLIKELY(!document)) {
        document = ff_scratch_new(context, FF_SCRATCH_DOCUMENT, sizeof *document, release_document);
        if (document) {
            document->allocator = &context->allocator;
        }
    }
    return document;
}
