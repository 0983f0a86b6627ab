/* A mutator for JSON Lines. Most changes to bytes only break the syntax, so half of the time this
 * copies one value over another, or one member into another object. */
#include "fuzz.h"
#include "json/reader.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

typedef struct pick {
    ff_text value;  /* Absent if the line is not JSON */
    ff_text member; /* The same with its key, if it has one */
} pick;

static pick pick_value(ff_text line, uint64_t chance) {
    const formfit_limits limits = {.depth = 512, .document_bytes = SIZE_MAX};
    ff_document document = {.allocator = &ff_system_allocator};
    pick picked = {FF_NO_TEXT, FF_NO_TEXT};
    if (ff_read(&document, line, &limits) == FF_SYNTAX_OK) {
        const ff_value *at = document.root + chance % (ff_after(document.root) - document.root);
        picked.value = ff_source_of(&document, line, at);
        const char *end = picked.value.data + picked.value.length;
        if (end < line.data + line.length && *end == ':') {
            ff_text value = ff_source_of(&document, line, at + 1);
            picked.member = picked.value;
            picked.member.length = (size_t)(value.data + value.length - picked.member.data);
            picked.value = value;
        }
    }
    ff_document_free(&document);
    return picked;
}

/* The first line is the schema, and gets more than its share. */
static pick pick_in_lines(ff_text rest, uint64_t chance) {
    ff_text line = take_line(&rest);
    for (uint64_t skips = chance % 2 * (chance / 2 % 4); skips > 0 && rest.length > 0; skips--) {
        line = take_line(&rest);
    }
    return pick_value(line, chance / 8);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    ff_text text = {(const char *)data, size};
    pick from = pick_in_lines(text, ff_mix(seed, 1));
    ff_text to = pick_in_lines(text, ff_mix(seed, 2)).value;
    if (seed % 2 || !from.value.data || !to.data) {
        return LLVMFuzzerMutate(data, size, most);
    }
    size_t start = (size_t)(to.data - text.data);
    ff_buffer out = {.allocator = &ff_system_allocator};
    if (from.member.data && to.data[0] == '{' && to.length > 2) {
        ff_put_bytes(&out, text.data, start + 1);
        ff_put_text(&out, from.member);
        ff_put_char(&out, ',');
        ff_put_text(&out, ff_text_from(text, start + 1));
    } else {
        ff_put_bytes(&out, text.data, start);
        ff_put_text(&out, from.value);
        ff_put_text(&out, ff_text_from(text, start + to.length));
    }
    size = FF_MIN(out.length, most);
    memcpy(data, out.data, size);
    ff_buffer_free(&out);
    return size;
}
