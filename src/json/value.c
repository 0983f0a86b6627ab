#include "json/value.h"

size_t ff_count(const ff_value *container) {
    size_t key = ff_kind_of(container) == FF_OBJECT;
    size_t count = 0;
    for (const ff_value *at = container + 1; at < ff_after(container); at = ff_after(at + key)) {
        count++;
    }
    return count;
}

const ff_value *ff_member(const ff_value *object, ff_text name) {
    if (ff_is(object, FF_OBJECTS)) {
        FF_EACH_MEMBER(key, object) {
            if (ff_text_equal(ff_value_text(key), name)) {
                return key + 1;
            }
        }
    }
    return NULL;
}

const ff_value *ff_item(const ff_value *array, size_t index) {
    if (ff_is(array, FF_ARRAYS)) {
        FF_EACH_ITEM(item, array) {
            if (index-- == 0) {
                return item;
            }
        }
    }
    return NULL;
}

const char *ff_type_name(ff_kind kind) {
    static const char *const names[] = {
        [FF_NULL] = "null",       [FF_FALSE] = "boolean",       [FF_TRUE] = "boolean",
        [FF_INTEGER] = "integer", [FF_BIG_INTEGER] = "integer", [FF_WHOLE] = "integer",
        [FF_FRACTION] = "number", [FF_STRING] = "string",       [FF_ARRAY] = "array",
        [FF_OBJECT] = "object",
    };
    return names[kind];
}
