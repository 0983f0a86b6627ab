/* Builds the tables of names that the evaluator looks keys and strings up in. */
#include "schema/compiler/compiler.h"

enum {
    /* By chance alone, a table never has this many used slots in a row. */
    LONGEST_RUN = 192,
    LONG_NAME = 1024
};

bool ff_names_start(ff_compiler *c, ff_names *names, size_t most) {
    static const uint32_t no_slots[1];
    *names = (ff_names){.slots = no_slots};
    if (most == 0) {
        return true;
    }
    if (most >= UINT32_MAX / 2 / sizeof(ff_name)) {
        return ff_needed(c, NULL);
    }
    /* A sparser table saves probes, but loses more by leaving the cache. */
    size_t size = (size_t)2 << (63 - __builtin_clzll(2 * most - 1));
    ff_name *entries =
        ff_needed(c, ff_arena_allocate(c->arena, most * sizeof *entries + size * sizeof(uint32_t)));
    if (entries) {
        names->entries = entries;
        names->slots = memset(entries + most, 0, size * sizeof(uint32_t));
        names->mask = (uint32_t)size - 1;
    }
    return entries != NULL;
}

static void keep_text_near(ff_compiler *c, ff_name *name) {
    size_t length = name->key.length;
    if (length <= FF_PADDING) {
        memcpy(name->short_text, name->key.text, FF_PADDING);
        return;
    }
    /* Longer ones are compared where they stand. */
    char *copy = length <= 2 * (size_t)FF_PADDING ? ff_arena_allocate(c->arena, length) : NULL;
    name->long_text = copy ? memcpy(copy, name->key.text, length) : name->key.text;
}

ff_name *ff_names_add(ff_compiler *c, ff_names *names, const ff_value *string) {
    uint32_t tag = ff_key_tag(ff_hash_padded(string->text, string->length));
    uint32_t *slots = (uint32_t *)names->slots;
    uint32_t at = tag >> FF_KIND_BITS;
    for (; slots[at &= names->mask]; at++) {
        ff_name *name = ff_name_in_slot(names, slots[at]);
        if (name->key.tag == tag &&
            ff_text_equal(ff_value_text(&name->key), ff_value_text(string))) {
            return name;
        }
        names->has_twins |= name->key.tag == tag;
        /* Names can be chosen to collide. A halted compile is thrown away, so any entry will do. */
        if (FF_UNLIKELY(--c->steps < 0) && !ff_spend_compiling(c, 0)) {
            return name;
        }
    }
    ff_name *name = &names->entries[names->count++];
    *name = (ff_name){.key = {string->text, string->length, tag}};
    keep_text_near(c, name);
    slots[at] = (uint32_t)((char *)slots - (char *)name);
    c->has_long_names |= string->length > LONG_NAME;
    return name;
}

void ff_names_finish(ff_compiler *c, const ff_names *names) {
    size_t run = 0;
    for (size_t at = 0; names->count > LONGEST_RUN && at <= names->mask && !c->halted; at++) {
        run = names->slots[at] ? run + 1 : 0;
        if (run > LONGEST_RUN) {
            ff_halt(c, ff_fail(c->context, FORMFIT_BAD_SCHEMA,
                               "hundreds of names in the schema were chosen to collide"));
        }
    }
}
