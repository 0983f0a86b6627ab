#include "schema/names.h"

const ff_name *ff_names_find(const ff_names *names, ff_text text) {
    char padded[FF_PADDING] = {0};
    const char *bytes = text.data;
    if (text.length <= FF_PADDING) {
        bytes = text.length ? memcpy(padded, text.data, text.length) : padded;
    }
    return ff_names_find_string(names, &(ff_value){bytes, (uint32_t)text.length, FF_STRING});
}

const ff_name *ff_names_search(const ff_names *names, ff_value key, int64_t *steps) {
    for (uint32_t at = key.tag >> FF_KIND_BITS; names->slots[at & names->mask]; at++) {
        const ff_name *name = ff_name_in_slot(names, names->slots[at & names->mask]);
        *steps -= 1 + key.length / 64;
        if (name->key.tag == key.tag &&
            ff_text_equal(ff_value_text(&name->key), ff_value_text(&key))) {
            return name;
        }
    }
    return NULL;
}
