#include "extract/fit/reading.h"

#include "json/pointer.h"
#include "json/writer.h"

static bool has_source(const ff_reading_writer *writer, const ff_value *container) {
    const ff_document *document = writer->document;
    return document && ff_is(container, FF_CONTAINERS) &&
           (uintptr_t)container->text - (uintptr_t)document->text < document->length;
}

static void write_value(const ff_reading_writer *writer, const ff_value *value) {
    if (has_source(writer, value)) {
        ff_put_bytes(writer->out, writer->json + ff_offset_of(writer->document, value),
                     value->length);
    } else {
        ff_write_value(writer->out, value);
    }
}

void ff_write_entry(const ff_reading_writer *writer, const ff_value *container,
                    const ff_change *change) {
    if (change->dropped_as) {
        return;
    }
    bool is_member = ff_is(container, FF_OBJECTS);
    const ff_value *key = change->new_key ? change->new_key : change->entry;
    if (is_member && key) {
        ff_write_key(writer->out, ff_value_text(key));
    } else {
        ff_write_comma(writer->out);
    }
    if (change->reading) {
        ff_write_reading(writer, change->reading);
    } else if (change->entry) {
        write_value(writer, change->entry + is_member);
    } else {
        ff_put(writer->out, "null");
    }
}

/* Writes the entries from `first` up to `end` as they are. */
static void write_entries(const ff_reading_writer *writer, const ff_value *container,
                          const ff_value *first, const ff_value *end) {
    if (first < end && has_source(writer, container)) {
        size_t start = ff_offset_of(writer->document, first);
        size_t after = end < ff_after(container)
                           ? ff_offset_of(writer->document, end)
                           : ff_offset_of(writer->document, container) + container->length;
        ff_write_comma(writer->out);
        ff_put_bytes(writer->out, writer->json + start, after - 1 - start);
        return;
    }
    for (; first < end; first = ff_after(first + ff_is(container, FF_OBJECTS))) {
        ff_write_entry(writer, container, &(ff_change){.entry = first});
    }
}

static void write_container(const ff_reading_writer *writer, const ff_reading *reading) {
    const ff_value *container = reading->value;
    const ff_value *entry = container + 1;
    const ff_change *change = reading->changes;
    bool is_object = ff_is(container, FF_OBJECTS);
    ff_put_char(writer->out, is_object ? '{' : '[');
    for (; change && change->entry; change = change->next) {
        write_entries(writer, container, entry, change->entry);
        ff_write_entry(writer, container, change);
        entry = ff_after(change->entry + is_object);
    }
    write_entries(writer, container, entry,
                  reading->rest ? reading->rest->first : ff_after(container));
    if (reading->rest && reading->rest->json.length > 0) {
        ff_write_comma(writer->out);
        ff_put_text(writer->out, reading->rest->json);
    }
    for (; change; change = change->next) {
        ff_write_entry(writer, container, change);
    }
    ff_put_char(writer->out, is_object ? '}' : ']');
}

void ff_write_reading(const ff_reading_writer *writer, const ff_reading *reading) {
    if (reading->inner) {
        ff_put(writer->out, reading->in_list ? "[" : "");
        ff_write_reading(writer, reading->inner);
        ff_put(writer->out, reading->in_list ? "]" : "");
    } else if (reading->changes) {
        write_container(writer, reading);
    } else {
        write_value(writer, reading->value);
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
    if (!ff_wants_repair(context)) {
        return;
    }
    formfit_note repair = {
        .kind = kind, .instance_location = ff_buffer_text(path), .offset = FORMFIT_NO_OFFSET};
    if (detail && strcmp(kind, "tool_call") == 0) {
        repair.message = ff_value_text(detail); /* Just the name, for programs to compare */
    } else if (detail) {
        ff_buffer_clear(&context->buffer);
        ff_put(&context->buffer, strcmp(kind, "wrapper") == 0 ? "taken out of " : "was spelt ");
        ff_write_string(&context->buffer, ff_value_text(detail));
        repair.message = ff_buffer_text(&context->buffer);
        context->out_of_memory |= context->buffer.failed;
    }
    ff_list_repair(context, &repair);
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
        if (change->new_key && change->entry) {
            report(context, "key_style", change->entry, path);
        }
        if (change->dropped_as) {
            report(context, change->dropped_as, NULL, path);
        } else if (change->reading) {
            ff_report_reading(context, change->reading, path);
        }
    }
    context->result.more_repairs += reading->rest ? reading->rest->fits : 0;
    path->length = length;
}

static bool has_doubt(const ff_reading *reading, bool is_foreign) {
    return reading && (is_foreign ? reading->is_foreign : reading->is_unclear);
}

/* The part of `reading` that has the doubt, with its place added to `path`; or NULL. */
static const ff_reading *doubtful_part(const ff_reading *reading, bool is_foreign,
                                       ff_buffer *path) {
    if (has_doubt(reading->inner, is_foreign)) {
        ff_put(path, reading->in_list ? "/0" : "");
        return reading->inner;
    }
    for (change_walk walk = {0}; reading->changes && walk_changes(&walk, reading, path);) {
        if (has_doubt(walk.change->reading, is_foreign)) {
            return walk.change->reading;
        }
    }
    return NULL;
}

void ff_report_doubt(formfit_context *context, const ff_reading *reading, ff_buffer *path) {
    bool is_foreign = reading->is_foreign;
    while (reading) {
        reading = doubtful_part(reading, is_foreign, path);
    }
    const char *message = is_foreign
                              ? "has none of the properties that the schema declares"
                              : "could be read in more than one way that matches the schema; "
                                "use the schema's exact types and names";
    ff_add_error(context, (formfit_error){.instance_location = ff_buffer_text(path),
                                          .message = ff_text_of(message),
                                          .offset = FORMFIT_NO_OFFSET});
}
