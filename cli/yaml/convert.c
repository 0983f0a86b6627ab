#include "yaml/convert.h"

#include <stdlib.h>

#include "base/context.h"
#include "base/map.h"
#include "terminal.h"
#include "yaml/events.h"
#include "yaml/scalar.h"
#include "json/reader.h"
#include "json/writer.h"

/* The bytes that aliases and merges may copy in one file, before --work multiplies them. */
enum {
    COPIES_FOR_ANY_FILE = 4 << 20,
    COPIES_FOR_EACH_BYTE = 16
};

typedef struct cli_yaml {
    cli_events events;
    formfit_context *context;
    ff_buffer json;
    cli_mark *marks;
    size_t mark_count;
    size_t mark_capacity;
    ff_arena arena;
    ff_map anchors; /* To the ff_text of their JSON */
    double copies_left;
    size_t start; /* Of the line that the document starts on, */
    size_t line;  /* and that line's number */
    bool several;
    bool failed;
} cli_yaml;

/* What a mapping's `<<` key names. */
typedef struct merge {
    ff_text json;
    size_t offset;
} merge;

static bool fail(cli_yaml *y, formfit_status status, size_t offset, const char *message) {
    ff_begin(y->context);
    /* The report works out the line and the column from the offset. */
    ff_add_error(y->context, (formfit_error){.message = ff_text_of(message),
                                             .offset = offset - FF_MIN(offset, y->start),
                                             .line = 1,
                                             .column = 1});
    ff_finish(y->context, status);
    y->failed = true;
    return false;
}

static bool reject(cli_yaml *y, const char *message) {
    return fail(y, FORMFIT_MALFORMED, y->events.offset, message);
}

static bool charge(cli_yaml *y, size_t bytes) {
    y->copies_left -= (double)bytes;
    return y->copies_left >= 0 ||
           fail(y, FORMFIT_UNDECIDED, y->events.offset,
                "YAML aliases expand to too much text; raise the work limit (--work)");
}

static void mark(cli_yaml *y, size_t source_offset) {
    if (!FF_RESERVE(&ff_system_allocator, y->marks, y->mark_capacity, y->mark_count + 1)) {
        cli_out_of_memory();
    }
    y->marks[y->mark_count++] = (cli_mark){y->json.length, source_offset - y->start};
}

static ff_text json_from(cli_yaml *y, size_t start) {
    return ff_text_from(cli_text(&y->json), start);
}

static ff_text scalar_text(const yaml_event_t *event) {
    return (ff_text){(const char *)event->data.scalar.value, event->data.scalar.length};
}

static bool is_plain(const yaml_event_t *event, const char *text) {
    return event->type == YAML_SCALAR_EVENT && !event->data.scalar.tag &&
           event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           ff_text_is(scalar_text(event), text);
}

/* Where the JSON of the event's node is to be kept, or NULL if it has no anchor. */
static ff_text *open_anchor(cli_yaml *y) {
    const yaml_event_t *event = &y->events.event;
    const yaml_char_t *name =
        event->type == YAML_SCALAR_EVENT           ? event->data.scalar.anchor
        : event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor
        : event->type == YAML_MAPPING_START_EVENT  ? event->data.mapping_start.anchor
                                                   : NULL;
    if (!name) {
        return NULL;
    }
    void **slot = cli_allocated(
        ff_map_slot(&y->anchors, cli_keep(&y->arena, ff_text_of((const char *)name))));
    return *slot = cli_allocated(FF_NEW(&y->arena, ff_text));
}

static bool put_alias(cli_yaml *y) {
    const char *name = (const char *)y->events.event.data.alias.anchor;
    const ff_text *json = ff_map_get(&y->anchors, ff_text_of(name));
    if (!json || !json->data) {
        return reject(y, json ? "this alias stands inside its own anchor, which JSON cannot hold"
                              : "this alias names no earlier anchor");
    }
    ff_put_text(&y->json, *json);
    return charge(y, json->length);
}

static bool put_scalar(cli_yaml *y) {
    const yaml_event_t *event = &y->events.event;
    const char *fault =
        cli_put_yaml_scalar(&y->json, scalar_text(event), (const char *)event->data.scalar.tag,
                            event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE);
    return !fault || reject(y, fault);
}

static bool put_node(cli_yaml *y, size_t depth);

/* A key is the text that was written, so `200:` and `null:` give "200" and "null". */
static bool put_key(cli_yaml *y, size_t depth) {
    const yaml_event_t *event = &y->events.event;
    size_t start = y->json.length;
    size_t offset = y->events.offset;
    if (event->type == YAML_SCALAR_EVENT && !event->data.scalar.anchor && !event->data.scalar.tag) {
        mark(y, offset);
        ff_write_string(&y->json, scalar_text(event));
        cli_events_advance(&y->events);
        return true;
    }
    return put_node(y, depth) &&
           (ff_text_starts(json_from(y, start), "\"") ||
            fail(y, FORMFIT_MALFORMED, offset, "a key must be a string, for JSON to hold it"));
}

static bool take_merge(cli_yaml *y, size_t depth, merge *m) {
    if (m->json.data) {
        return reject(y, "<< is repeated in one mapping: give one << a list of aliases");
    }
    size_t start = y->json.length;
    size_t mark_count = y->mark_count;
    m->offset = y->events.offset;
    cli_events_advance(&y->events);
    if (!put_node(y, depth)) {
        return false;
    }
    m->json = cli_keep(&y->arena, json_from(y, start));
    y->json.length = start;
    y->mark_count = mark_count;
    return charge(y, m->json.length);
}

/* Writes the members that `names` lacks, or with no `out` only adds their names. */
static bool merge_members(ff_buffer *out, ff_map *names, const ff_value *object) {
    if (!ff_is(object, FF_OBJECTS)) {
        return false;
    }
    FF_EACH_MEMBER(key, object) {
        void **slot = cli_allocated(ff_map_slot(names, ff_value_text(key)));
        if (out && !*slot) {
            ff_write_key(out, ff_value_text(key));
            ff_write_value(out, key + 1);
        }
        *slot = names;
    }
    return true;
}

static const ff_value *read_json(cli_yaml *y, ff_document *document, ff_text json) {
    ff_syntax syntax = ff_read(document, json, &y->context->limits);
    if (syntax == FF_SYNTAX_NO_MEMORY) {
        cli_out_of_memory();
    }
    return syntax == FF_SYNTAX_OK ? document->root : NULL;
}

/* Adds to the finished mapping at `start`. Its own members win, and then the earlier mapping's. */
static bool apply_merge(cli_yaml *y, size_t start, const merge *m) {
    if (!charge(y, y->json.length - start)) {
        return false;
    }
    ff_document own = {.allocator = &ff_system_allocator};
    ff_document merged = {.allocator = &ff_system_allocator};
    ff_arena arena = {.allocator = &ff_system_allocator};
    ff_map names = {.arena = &arena};
    bool ok = merge_members(NULL, &names, read_json(y, &own, json_from(y, start)));
    const ff_value *sources = read_json(y, &merged, m->json);
    y->json.length--;
    mark(y, m->offset);
    if (ff_is(sources, FF_ARRAYS)) {
        FF_EACH_ITEM(source, sources) {
            ok = ok && merge_members(&y->json, &names, source);
        }
    } else {
        ok = ok && merge_members(&y->json, &names, sources);
    }
    ff_put_char(&y->json, '}');
    ff_arena_free(&arena);
    ff_document_free(&merged);
    ff_document_free(&own);
    return ok || fail(y, FORMFIT_MALFORMED, m->offset,
                      "<< merges only mappings, each within the limits and with no repeated key");
}

static bool open_collection(cli_yaml *y, const yaml_char_t *tag, const char *usual_tag,
                            size_t depth) {
    if (tag && strcmp((const char *)tag, usual_tag) != 0 && strcmp((const char *)tag, "!") != 0) {
        return reject(y, CLI_YAML_UNKNOWN_TAG);
    }
    if (depth > y->context->limits.depth) {
        return fail(y, FORMFIT_UNDECIDED, y->events.offset,
                    "nested too deep; raise the depth limit (--max-depth)");
    }
    cli_events_advance(&y->events);
    return true;
}

static bool put_mapping(cli_yaml *y, size_t depth) {
    const yaml_event_t *event = &y->events.event;
    size_t start = y->json.length;
    merge m = {0};
    bool ok = open_collection(y, event->data.mapping_start.tag, YAML_MAP_TAG, depth);
    ff_put_char(&y->json, '{');
    while (ok && event->type != YAML_MAPPING_END_EVENT) {
        if (is_plain(event, "<<")) {
            ok = take_merge(y, depth, &m);
        } else {
            ff_write_comma(&y->json);
            ok = put_key(y, depth);
            ff_put_char(&y->json, ':');
            ok = ok && put_node(y, depth);
        }
    }
    ff_put_char(&y->json, '}');
    return ok && (!m.json.data || apply_merge(y, start, &m));
}

static bool put_sequence(cli_yaml *y, size_t depth) {
    const yaml_event_t *event = &y->events.event;
    bool ok = open_collection(y, event->data.sequence_start.tag, YAML_SEQ_TAG, depth);
    ff_put_char(&y->json, '[');
    while (ok && event->type != YAML_SEQUENCE_END_EVENT) {
        ff_write_comma(&y->json);
        ok = put_node(y, depth);
    }
    ff_put_char(&y->json, ']');
    return ok;
}

/* Writes the node that the current event starts, and steps past it. */
static bool put_node(cli_yaml *y, size_t depth) {
    if (y->events.fault) {
        return reject(y, y->events.fault);
    }
    size_t start = y->json.length;
    ff_text *anchor = open_anchor(y);
    mark(y, y->events.offset);
    yaml_event_type_t type = y->events.event.type;
    bool ok = type == YAML_MAPPING_START_EVENT    ? put_mapping(y, depth + 1)
              : type == YAML_SEQUENCE_START_EVENT ? put_sequence(y, depth + 1)
              : type == YAML_ALIAS_EVENT          ? put_alias(y)
                                                  : put_scalar(y);
    if (!ok || (anchor && !charge(y, y->json.length - start))) {
        return false;
    }
    if (anchor) {
        *anchor = cli_keep(&y->arena, json_from(y, start));
    }
    cli_events_advance(&y->events);
    return true;
}

/* Steps to the next document's value, to the end of the file, or to a fault. */
static void seek_document(cli_events *events) {
    const yaml_event_t *event = &events->event;
    do {
        cli_events_advance(events);
    } while (event->type == YAML_STREAM_START_EVENT || event->type == YAML_DOCUMENT_START_EVENT ||
             event->type == YAML_DOCUMENT_END_EVENT || is_plain(event, ""));
}

static cli_yaml *open_yaml(formfit_context *context, ff_text source) {
    cli_yaml *y = cli_allocated(calloc(1, sizeof *y));
    y->json.allocator = y->arena.allocator = &ff_system_allocator;
    y->anchors.arena = &y->arena;
    y->line = 1;
    y->copies_left = (COPIES_FOR_ANY_FILE + COPIES_FOR_EACH_BYTE * (double)source.length) *
                     (double)context->limits.work;
    cli_events_open(&y->events, ff_skip_mark(source));
    seek_document(&y->events);
    return y;
}

static void start_document(cli_yaml *y) {
    ff_text source = y->events.source;
    size_t start = FF_MAX(y->events.offset, y->start);
    while (start > y->start && source.data[start - 1] != '\n') {
        start--;
    }
    y->line += cli_count_lines((ff_text){source.data + y->start, start - y->start});
    y->start = start;
    ff_buffer_clear(&y->json);
    y->mark_count = 0;
    ff_arena_reset(&y->arena);
    y->anchors = (ff_map){.arena = &y->arena};
}

static bool put_document(cli_yaml *y) {
    if (y->events.event.type == YAML_STREAM_END_EVENT) {
        return reject(y, "expected a value, got no text");
    }
    if (!put_node(y, 0)) {
        return false;
    }
    bool ended = !y->events.fault;
    /* libyaml ends a document at text that does not fit in it, and only then reports that. */
    bool ended_by_marker = ended && !y->events.event.data.document_end.implicit;
    ff_text rest = ff_text_from(y->events.source, y->events.offset);
    seek_document(&y->events);
    ended = ended && (!y->events.fault || ended_by_marker || ff_text_starts(rest, "---"));
    return ended || reject(y, y->events.fault);
}

formfit_status cli_yaml_next(formfit_context *context, cli_file *file, cli_content content) {
    ff_text bytes = cli_text(&file->bytes);
    if (!file->yaml) {
        formfit_status status = cli_check_encoding(context, bytes);
        if (status != FORMFIT_VALID) {
            return status;
        }
        file->yaml = open_yaml(context, bytes);
    } else {
        start_document(file->yaml);
    }
    cli_yaml *y = file->yaml;
    y->context = context;
    bool ok = put_document(y);
    y->several |= cli_yaml_has_more(file);
    file->input = (cli_input){
        .name = file->input.name,
        .line = y->several ? y->line : 0,
        .text = cli_text(&y->json),
        .source = ff_text_from(y->events.source, y->start),
        .marks = y->marks,
        .mark_count = ok ? y->mark_count : 0,
    };
    if (ok && y->json.length > cli_size_limit(context, content)) {
        return cli_too_large(context, content);
    }
    return ok ? FORMFIT_VALID : context->result.status;
}

bool cli_yaml_has_more(const cli_file *file) {
    const cli_yaml *y = file->yaml;
    return y && !y->failed && y->events.event.type != YAML_STREAM_END_EVENT;
}

void cli_yaml_free(cli_yaml *yaml) {
    if (yaml) {
        cli_events_close(&yaml->events);
        ff_buffer_free(&yaml->json);
        ff_arena_free(&yaml->arena);
        ff_release(&ff_system_allocator, yaml->marks);
        free(yaml);
    }
}
