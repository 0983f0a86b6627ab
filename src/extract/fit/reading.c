#include "extract/fit/reading.h"

#include "json/pointer.h"
#include "json/writer.h"

static void write_entry(ff_buffer *out, const ff_value *value, const ff_change *change) {
    if (change && change->reading) {
        ff_write_reading(out, change->reading);
    } else {
        ff_write_value(out, value);
    }
}

static void write_members(ff_buffer *out, const ff_value *object, const ff_change *change) {
    ff_put_char(out, '{');
    FF_EACH_MEMBER(key, object) {
        const ff_change *own = change && change->entry == key ? change : NULL;
        change = own ? own->next : change;
        if (!own || !own->is_dropped) {
            ff_write_key(out, ff_value_text(own && own->new_key ? own->new_key : key));
            write_entry(out, key + 1, own);
        }
    }
    for (; change; change = change->next) {
        ff_write_key(out, ff_value_text(change->new_key));
        ff_put(out, "null");
    }
    ff_put_char(out, '}');
}

static void write_items(ff_buffer *out, const ff_value *array, const ff_change *change) {
    ff_put_char(out, '[');
    FF_EACH_ITEM(item, array) {
        const ff_change *own = change && change->entry == item ? change : NULL;
        change = own ? own->next : change;
        ff_write_comma(out);
        write_entry(out, item, own);
    }
    ff_put_char(out, ']');
}

void ff_write_reading(ff_buffer *out, const ff_reading *reading) {
    if (reading->inner) {
        ff_put(out, reading->in_list ? "[" : "");
        ff_write_reading(out, reading->inner);
        ff_put(out, reading->in_list ? "]" : "");
    } else if (!reading->changes) {
        ff_write_value(out, reading->value);
    } else if (ff_is(reading->value, FF_OBJECTS)) {
        write_members(out, reading->value, reading->changes);
    } else {
        write_items(out, reading->value, reading->changes);
    }
}

/* Steps through a reading's changes, with `path` at each one's place. */
typedef struct change_walk {
    const ff_change *change;
    const ff_value *item;
    size_t index;
    size_t path_length;
} change_walk;

static bool walk_changes(change_walk *walk, const ff_reading *reading, ff_buffer *path) {
    if (!walk->change) {
        *walk = (change_walk){reading->changes, reading->value + 1, 0, path->length};
    } else {
        walk->change = walk->change->next;
    }
    path->length = walk->path_length;
    const ff_change *change = walk->change;
    if (change && ff_is(reading->value, FF_OBJECTS)) {
        ff_put_pointer_name(path, ff_value_text(change->new_key ? change->new_key : change->entry));
    } else if (change) {
        for (; walk->item != change->entry; walk->item = ff_after(walk->item)) {
            walk->index++;
        }
        ff_put_pointer_index(path, walk->index);
    }
    return change != NULL;
}

static void report(formfit_context *context, const char *kind, const ff_value *detail,
                   ff_buffer *path) {
    formfit_note repair = {
        .kind = kind, .instance_location = ff_buffer_text(path), .offset = FORMFIT_NO_OFFSET};
    if (strcmp(kind, "tool_call") == 0) {
        repair.message = ff_value_text(detail); /* Just the name, for programs to compare */
    } else if (detail) {
        ff_buffer_clear(&context->buffer);
        ff_put(&context->buffer, strcmp(kind, "wrapper") == 0 ? "taken out of " : "was spelt ");
        ff_write_string(&context->buffer, ff_value_text(detail));
        repair.message = ff_buffer_text(&context->buffer);
        context->out_of_memory |= context->buffer.failed;
    }
    ff_add_repair(context, repair);
}

void ff_report_reading(formfit_context *context, const ff_reading *reading, ff_buffer *path) {
    size_t length = path->length;
    for (;; reading = reading->inner) {
        if (reading->repair) {
            report(context, reading->repair, reading->detail, path);
        }
        if (!reading->inner) {
            break;
        }
        ff_put(path, reading->in_list ? "/0" : "");
    }
    for (change_walk walk = {0}; reading->changes && walk_changes(&walk, reading, path);) {
        const ff_change *change = walk.change;
        if (change->new_key) {
            report(context, change->entry ? "key_style" : "omitted_null", change->entry, path);
        }
        if (change->is_dropped) {
            report(context, "null_dropped", NULL, path);
        } else if (change->reading) {
            ff_report_reading(context, change->reading, path);
        }
    }
    path->length = length;
}

/* The part of `reading` that is unclear, with its place added to `path`; or NULL. */
static const ff_reading *unclear_part(const ff_reading *reading, ff_buffer *path) {
    if (reading->inner) {
        ff_put(path, reading->in_list && reading->inner->is_unclear ? "/0" : "");
        return reading->inner->is_unclear ? reading->inner : NULL;
    }
    for (change_walk walk = {0}; reading->changes && walk_changes(&walk, reading, path);) {
        if (walk.change->reading && walk.change->reading->is_unclear) {
            return walk.change->reading;
        }
    }
    return NULL;
}

void ff_report_unclear(formfit_context *context, const ff_reading *reading, ff_buffer *path) {
    while (reading) {
        reading = unclear_part(reading, path);
    }
    ff_add_error(context, (formfit_error){
                              .instance_location = ff_buffer_text(path),
                              .message = FF_TEXT("does not match the schema, and could be read in "
                                                 "more than one way that does; use the exact types "
                                                 "and names of one alternative"),
                              .offset = FORMFIT_NO_OFFSET});
}
