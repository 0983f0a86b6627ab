#include "extract/repeats.h"

#include "base/map.h"
#include "json/equality.h"
#include "json/pointer.h"
#include "json/writer.h"

typedef struct merger {
    ff_arena arena;
    ff_buffer *out;
    const ff_value *conflict; /* The later of two keys whose values differ */
    bool failed;
} merger;

static void write_merged(merger *own, const ff_value *value);

/* Either may repeat keys itself, and a comparison one way could then pass over one. */
static bool is_same(merger *own, const ff_value *a, const ff_value *b) {
    ff_sameness sameness = ff_compare(a, b, own->arena.allocator);
    sameness = sameness == FF_SAME ? ff_compare(b, a, own->arena.allocator) : sameness;
    own->failed |= sameness == FF_SAMENESS_NO_MEMORY;
    return sameness == FF_SAME;
}

static void write_members(merger *own, const ff_value *object) {
    ff_map seen = {.arena = &own->arena};
    const ff_value *later;
    ff_sameness repeats = ff_find_repeated_key(object, own->arena.allocator, &later);
    own->failed |= repeats == FF_SAMENESS_NO_MEMORY;
    ff_put_char(own->out, '{');
    FF_EACH_MEMBER(key, object) {
        void **earlier = repeats == FF_SAME ? ff_map_slot(&seen, ff_value_text(key)) : NULL;
        own->failed |= repeats == FF_SAME && !earlier;
        if (earlier && *earlier) {
            own->conflict = own->conflict || is_same(own, *earlier, key + 1) ? own->conflict : key;
            continue;
        }
        if (earlier) {
            *earlier = (void *)(key + 1);
        }
        ff_write_key(own->out, ff_value_text(key));
        write_merged(own, key + 1);
    }
    ff_put_char(own->out, '}');
}

static void write_merged(merger *own, const ff_value *value) {
    if (ff_is(value, FF_OBJECTS)) {
        write_members(own, value);
    } else if (ff_is(value, FF_ARRAYS)) {
        ff_put_char(own->out, '[');
        FF_EACH_ITEM(item, value) {
            ff_write_comma(own->out);
            write_merged(own, item);
        }
        ff_put_char(own->out, ']');
    } else {
        ff_write_value(own->out, value);
    }
}

ff_syntax ff_read_merging(ff_document *document, ff_text text, const formfit_limits *limits,
                          ff_buffer *scratch, bool *merged) {
    ff_syntax syntax = text.data ? ff_read(document, text, limits) : FF_SYNTAX_NO_MEMORY;
    if (syntax != FF_SYNTAX_REPEATED_KEY) {
        return syntax;
    }
    merger own = {.arena.allocator = document->allocator, .out = scratch};
    ff_buffer_clear(scratch);
    write_merged(&own, document->root);
    ff_arena_free(&own.arena);
    if (own.conflict) {
        scratch->length = 0;
        ff_put_pointer_to(scratch, document->root, own.conflict);
    }
    ff_text written = ff_buffer_text(scratch);
    if (own.failed || !written.data) {
        return FF_SYNTAX_NO_MEMORY;
    }
    if (merged) {
        *merged = true;
    }
    return own.conflict ? FF_SYNTAX_REPEATED_KEY : ff_read(document, written, limits);
}
