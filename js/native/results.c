/* Text on its way in, and results on their way out. */
#include <stdlib.h>

#include "base/quote.h"
#include "glue.h"

ff_buffer ffjs_scratch = {.allocator = &ff_system_allocator};
ff_buffer ffjs_events = {.allocator = &ff_system_allocator};
static ff_text output;

void *ffjs_needed(void *block) {
    if (!block) {
        __builtin_trap();
    }
    return block;
}

void ffjs_output(ff_text text) {
    ffjs_needed((void *)text.data);
    output = text;
}

const char *FFJS_EXPORT(output_data)(void) {
    return output.data;
}

size_t FFJS_EXPORT(output_length)(void) {
    return output.length;
}

char *FFJS_EXPORT(replace_block)(char *old, size_t size) {
    free(old);
    return ffjs_needed(malloc(size));
}

void FFJS_EXPORT(result_value)(const ffjs_setup *setup) {
    ffjs_output(formfit_last_result(setup->context)->value);
}

/* The result's record, with its feedback. */
void FFJS_EXPORT(result_record)(const ffjs_setup *setup) {
    ff_buffer_clear(&ffjs_scratch);
    ff_write_key(&ffjs_scratch, FF_TEXT("feedback"));
    ff_write_string(&ffjs_scratch, formfit_feedback(setup->context));
    ffjs_output(
        formfit_record(setup->context, ffjs_needed((void *)ff_buffer_text(&ffjs_scratch).data)));
}

/* Appends the text to the output, and gives its length in UTF-16, or -1 if it is absent. */
static int32_t put_piece(ff_text text) {
    int32_t units = 0;
    ff_put_text(&ffjs_scratch, text);
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        units += !ff_is_continuation(byte) + (byte >= 0xF0);
    }
    return text.data ? units : -1;
}

/* A messy reply has a repair every few bytes, and reading those as JSON would take longer than
 * making them. So their texts are joined as the output, and this table holds the count, the number
 * unlisted, and for each the lengths of its kind, location and message, and its offset. */
const int32_t *FFJS_EXPORT(result_repairs)(const ffjs_setup *setup) {
    static int32_t *table;
    static size_t capacity;
    const formfit_result *result = formfit_last_result(setup->context);
    if (!FF_RESERVE(&ff_system_allocator, table, capacity, 2 + 4 * result->repair_count) ||
        !table) {
        __builtin_trap();
    }
    int32_t *cell = table;
    *cell++ = (int32_t)result->repair_count;
    *cell++ = (int32_t)result->more_repairs;
    ff_buffer_clear(&ffjs_scratch);
    for (size_t i = 0; i < result->repair_count; i++) {
        const formfit_note *repair = &result->repairs[i];
        *cell++ = put_piece(ff_text_of(repair->kind));
        *cell++ = put_piece(repair->instance_location);
        *cell++ = put_piece(repair->message);
        *cell++ = repair->offset == FORMFIT_NO_OFFSET ? -1 : (int32_t)repair->offset;
    }
    ffjs_output(ff_buffer_text(&ffjs_scratch));
    return table;
}

/* What streams have told since the last call, as arrays with commas between them. */
void FFJS_EXPORT(take_events)(void) {
    ffjs_output(ff_buffer_text(&ffjs_events));
    ff_buffer_clear(&ffjs_events);
}
