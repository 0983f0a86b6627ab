#include "json/pointer.h"

enum {
    /* A container of more tape entries than this gets an index once it is searched often. */
    SMALL_CONTAINER = 256,
    SEARCHES_WITHOUT_INDEX = 8
};

typedef struct container_index {
    size_t searches;
    bool is_built;
    ff_map members;
    const ff_value **items;
    size_t count;
} container_index;

void ff_put_pointer_to(ff_buffer *out, const ff_value *root, const ff_value *target) {
    ff_put_next_pointer_to(out, &(ff_bookmarks){0}, root, target);
}

void ff_put_next_pointer_to(ff_buffer *out, ff_bookmarks *bookmarks, const ff_value *root,
                            const ff_value *target) {
    while (root < target) {
        size_t key = ff_kind_of(root) == FF_OBJECT;
        struct ff_bookmark *mark = &bookmarks->marks[(uintptr_t)root % FF_COUNT(bookmarks->marks)];
        bool resumes = mark->container == root && mark->child <= target;
        size_t index = resumes ? mark->index : 0;
        const ff_value *child = resumes ? mark->child : root + 1;
        for (; ff_after(child + key) <= target; index++) {
            child = ff_after(child + key);
        }
        /* A short search is not worth the place of a long one. */
        if (index > FF_COUNT(bookmarks->marks)) {
            *mark = (struct ff_bookmark){root, child, index};
        }
        if (key) {
            ff_put_pointer_name(out, ff_value_text(child));
        } else {
            ff_put_pointer_index(out, index);
        }
        root = child + key;
    }
}

bool ff_pointer_next(ff_text *pointer, ff_buffer *token) {
    ff_buffer_clear(token);
    size_t at = 1;
    for (; at < pointer->length && pointer->data[at] != '/'; at++) {
        char c = pointer->data[at];
        if (c == '~') {
            if (++at == pointer->length || (pointer->data[at] != '0' && pointer->data[at] != '1')) {
                return false;
            }
            c = pointer->data[at] == '0' ? '~' : '/';
        }
        ff_put_char(token, c);
    }
    *pointer = ff_text_from(*pointer, at);
    return ff_buffer_text(token).data != NULL;
}

/* The array index that a token spells, or SIZE_MAX. */
static size_t index_in(ff_text token) {
    if (token.length == 0 || token.length > 9 || (token.data[0] == '0' && token.length > 1)) {
        return SIZE_MAX;
    }
    size_t index = 0;
    for (size_t i = 0; i < token.length; i++) {
        if (!ff_is_digit(token.data[i])) {
            return SIZE_MAX;
        }
        index = index * 10 + (size_t)(token.data[i] - '0');
    }
    return index;
}

static bool build_index(ff_arena *arena, container_index *index, const ff_value *container) {
    if (ff_is(container, FF_OBJECTS)) {
        index->members.arena = arena;
        FF_EACH_MEMBER(key, container) {
            void **slot = ff_map_slot(&index->members, ff_value_text(key));
            if (!slot) {
                return false;
            }
            *slot = (void *)(key + 1);
        }
        return true;
    }
    index->items = FF_NEW_ARRAY(arena, const ff_value *, ff_count(container));
    if (!index->items) {
        return false;
    }
    FF_EACH_ITEM(item, container) {
        index->items[index->count++] = item;
    }
    return true;
}

static const container_index *index_of(ff_map *indexes, const ff_value *container) {
    void **slot = indexes && ff_after(container) - container > SMALL_CONTAINER
                      ? ff_map_slot_address(indexes, container)
                      : NULL;
    if (slot && !*slot) {
        *slot = FF_NEW(indexes->arena, container_index);
    }
    container_index *index = slot ? *slot : NULL;
    if (index && ++index->searches == SEARCHES_WITHOUT_INDEX) {
        index->is_built = build_index(indexes->arena, index, container);
    }
    return index && index->is_built ? index : NULL;
}

const ff_value *ff_pointer_child(ff_map *indexes, const ff_value *container, ff_text token) {
    const container_index *index = index_of(indexes, container);
    if (!ff_is(container, FF_ARRAYS)) {
        return index ? ff_map_get(&index->members, token) : ff_member(container, token);
    }
    size_t position = index_in(token);
    if (!index) {
        return ff_item(container, position);
    }
    return position < index->count ? index->items[position] : NULL;
}

const ff_value *ff_pointer_get(ff_map *indexes, const ff_value *root, ff_text pointer,
                               ff_buffer *token) {
    while (root && pointer.length > 0) {
        if (pointer.data[0] != '/' || !ff_pointer_next(&pointer, token)) {
            return NULL;
        }
        root = ff_pointer_child(indexes, root, ff_buffer_text(token));
    }
    return root;
}
