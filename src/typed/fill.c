/* Fills a struct from JSON. It and all that it points to lie in one arena, which a header before
 * the struct holds. */
#include <float.h>
#include <inttypes.h>
#include <stdalign.h>

#include "typed/typed.h"
#include "json/number.h"
#include "json/places.h"

typedef struct header {
    alignas(max_align_t) formfit_allocator allocator;
    ff_arena arena;
} header;

typedef struct filler {
    formfit_context *context;
    ff_arena *arena;
    const ff_value *root;
    bool failed;
} filler;

FF_PRINTF(3, 4)
static void reject(filler *f, const ff_value *value, const char *format, ...) {
    f->failed = true;
    va_list arguments;
    va_start(arguments, format);
    ff_add_error_at(f->context, f->root, value, format, arguments);
    va_end(arguments);
}

static void store_integer(char *to, size_t size, uint64_t bits) {
    union {
        uint8_t one;
        uint16_t two;
        uint32_t four;
        uint64_t eight;
    } integer = {.eight = bits};
    if (size == 1) {
        integer.one = (uint8_t)bits;
    } else if (size == 2) {
        integer.two = (uint16_t)bits;
    } else if (size == 4) {
        integer.four = (uint32_t)bits;
    }
    memcpy(to, &integer, size);
}

static void fill_integer(filler *f, const formfit_field *field, const ff_value *value, char *to) {
    uint64_t greatest = ff_greatest(field);
    int64_t least = field->kind == FORMFIT_SIGNED ? -(int64_t)greatest - 1 : 0;
    uint64_t natural;
    int64_t negative;
    if (ff_number_to_uint64(ff_value_text(value), &natural) && natural <= greatest) {
        store_integer(to, field->size, natural);
    } else if (ff_number_to_int64(ff_value_text(value), &negative) && negative <= 0 &&
               negative >= least) {
        store_integer(to, field->size, (uint64_t)negative);
    } else {
        reject(f, value, "must be from %" PRId64 " to %" PRIu64, least, greatest);
    }
}

static void fill_real(filler *f, const formfit_field *field, const ff_value *value, char *to) {
    bool is_float = field->size == sizeof(float);
    ff_text digits = ff_value_text(value);
    double number = is_float ? ff_number_to_float(digits) : ff_number_to_double(digits);
    if (number > DBL_MAX || number < -DBL_MAX) {
        reject(f, value, "must be within %s of zero", is_float ? "3.4e38" : "1.7e308");
    } else if (number == 0 && ff_number_compare(ff_value_text(value), FF_TEXT("0")) != 0) {
        reject(f, value, "must be zero, or at least %s from it", is_float ? "1.5e-45" : "5e-324");
    } else if (is_float) {
        memcpy(to, &(float){(float)number}, sizeof(float));
    } else {
        memcpy(to, &number, sizeof number);
    }
}

static void fill_string(filler *f, const formfit_field *field, const ff_value *value, char *to) {
    ff_text text = ff_value_text(value);
    if (memchr(text.data, '\0', text.length) || ff_utf8_valid_prefix(text) < text.length) {
        reject(f, value, "must not hold \\u0000 or half of a surrogate pair");
    } else if (field->kind == FORMFIT_STRING) {
        const char *copy = ff_arena_copy(f->arena, text).data;
        f->context->out_of_memory |= !copy;
        memcpy(to, &copy, sizeof copy);
    } else if (text.length < field->size) {
        memcpy(to, text.data, text.length);
    } else {
        reject(f, value, "must take at most %zu bytes of UTF-8, got %zu", field->size - 1,
               text.length);
    }
}

static void fill_enum(filler *f, const formfit_field *field, const ff_value *value, char *to) {
    for (size_t i = 0; field->names[i]; i++) {
        if (ff_string_is(value, field->names[i])) {
            store_integer(to, field->size, i);
            return;
        }
    }
    reject(f, value, "must be one of the listed names");
}

static void fill_struct(filler *f, const formfit_type *type, const ff_value *object, char *to);

static void fill_value(filler *f, const formfit_field *field, const ff_value *value, char *to) {
    /* The caller's rules can exempt an item from its type, as `prefixItems` does. */
    static const ff_kinds kinds[] = {
        [FORMFIT_BOOL] = FF_BOOLEANS,     [FORMFIT_SIGNED] = FF_INTEGERS,
        [FORMFIT_UNSIGNED] = FF_INTEGERS, [FORMFIT_REAL] = FF_NUMBERS,
        [FORMFIT_STRING] = FF_STRINGS,    [FORMFIT_CHARS] = FF_STRINGS,
        [FORMFIT_ENUM] = FF_STRINGS,      [FORMFIT_STRUCT] = FF_OBJECTS,
    };
    if (!ff_is(value, kinds[field->kind])) {
        reject(f, value, "must not be of the type %s", ff_type_name(ff_kind_of(value)));
        return;
    }
    switch (field->kind) {
    case FORMFIT_BOOL:
        *(bool *)to = ff_kind_of(value) == FF_TRUE;
        break;
    case FORMFIT_SIGNED:
    case FORMFIT_UNSIGNED:
        fill_integer(f, field, value, to);
        break;
    case FORMFIT_REAL:
        fill_real(f, field, value, to);
        break;
    case FORMFIT_STRING:
    case FORMFIT_CHARS:
        fill_string(f, field, value, to);
        break;
    case FORMFIT_ENUM:
        fill_enum(f, field, value, to);
        break;
    case FORMFIT_STRUCT:
        fill_struct(f, field->type, value, to);
        break;
    }
}

/* Zeroed, and aligned for any type. */
static char *allocate(ff_arena *arena, size_t count, size_t size) {
    const size_t alignment = alignof(max_align_t);
    char *block =
        count <= SIZE_MAX / 2 / size ? ff_arena_zeroed(arena, count * size + alignment) : NULL;
    return block ? block + (alignment - (uintptr_t)block % alignment) % alignment : NULL;
}

static void fill_list(filler *f, const formfit_field *field, const ff_value *list, char *owner) {
    size_t count = ff_is(list, FF_ARRAYS) ? ff_count(list) : 0;
    char *items = count > 0 ? allocate(f->arena, count, field->size) : NULL;
    if (!items) {
        f->context->out_of_memory |= count > 0;
        return;
    }
    memcpy(owner + field->offset, &items, sizeof items);
    memcpy(owner + field->count_end - sizeof count, &count, sizeof count);
    FF_EACH_ITEM(item, list) {
        fill_value(f, field, item, items);
        items += field->size;
    }
}

static void fill_struct(filler *f, const formfit_type *type, const ff_value *object, char *to) {
    for (const formfit_field *field = type->fields; field->name; field++) {
        const ff_value *value = ff_get(object, field->name);
        if (value && field->flag_end > 0) {
            *(bool *)(to + field->flag_end - sizeof(bool)) = true;
        }
        if (value && field->count_end > 0) {
            fill_list(f, field, value, to);
        } else if (value) {
            fill_value(f, field, value, to + field->offset);
        }
    }
}

formfit_status ff_fill(formfit_context *context, const formfit_type *type, const ff_value *root,
                       void **value) {
    header *head = ff_allocate_zeroed(&context->allocator, sizeof *head + type->size);
    if (!head) {
        return FORMFIT_NO_MEMORY;
    }
    head->allocator = context->allocator;
    head->arena.allocator = &head->allocator;
    filler f = {context, &head->arena, root, false};
    fill_struct(&f, type, root, (char *)(head + 1));
    if (f.failed || context->out_of_memory) {
        formfit_value_free(head + 1);
        return context->out_of_memory ? FORMFIT_NO_MEMORY : FORMFIT_INVALID;
    }
    *value = head + 1;
    return FORMFIT_VALID;
}

void formfit_value_free(void *value) {
    if (value) {
        header *head = (header *)value - 1;
        formfit_allocator allocator = head->allocator;
        ff_arena_free(&head->arena);
        ff_release(&allocator, head);
    }
}
