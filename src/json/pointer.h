/* JSON Pointers (RFC 6901). */
#ifndef FF_JSON_POINTER_H
#define FF_JSON_POINTER_H

#include "base/map.h"
#include "base/quote.h"
#include "json/value.h"

/* Appends the pointer from `root` to `target`, a value or a key within it. This passes over every
 * earlier sibling on the way down. */
void ff_put_pointer_to(ff_buffer *out, const ff_value *root, const ff_value *target);

/* Where the latest searches ended in some containers. Start it zeroed. */
typedef struct ff_bookmarks {
    struct ff_bookmark {
        const ff_value *container;
        const ff_value *child;
        size_t index;
    } marks[31];
} ff_bookmarks;

/* The same, for many targets that come mostly in order: it goes on from where it last was. */
void ff_put_next_pointer_to(ff_buffer *out, ff_bookmarks *bookmarks, const ff_value *root,
                            const ff_value *target);

/* Takes the first token off `*pointer`, which starts with a slash, and unescapes it in `token`.
 * False if an escape is malformed. */
bool ff_pointer_next(ff_text *pointer, ff_buffer *token);

/* The member or item that a token names, or NULL. A large container that is searched often gets an
 * index in `indexes`, unless that is NULL or memory is short. */
const ff_value *ff_pointer_child(ff_map *indexes, const ff_value *container, ff_text token);

/* The value that `pointer` names below `root`, or NULL. `token` is scratch space. */
const ff_value *ff_pointer_get(ff_map *indexes, const ff_value *root, ff_text pointer,
                               ff_buffer *token);

#endif
