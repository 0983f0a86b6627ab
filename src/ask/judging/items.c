#include "ask/judging/items.h"

#include "ask/request/sketch.h"
#include "ask/run.h"
#include "extract/extract.h"
#include "json/equality.h"
#include "json/pointer.h"
#include "json/syntax_error.h"
#include "json/writer.h"

/* A list may hold equal items, which share one of these. */
typedef struct ff_told_item {
    uint64_t hash;
    ff_text json;
    size_t times_told;
    size_t times_held; /* By the list of `reading` */
    size_t reading;
    struct ff_told_item *same_hash;
    struct ff_told_item *next;
} ff_told_item;

static ff_text bytes_of(const uint64_t *hash) {
    return (ff_text){(const char *)hash, sizeof *hash};
}

static bool is_same(formfit_run *run, const ff_told_item *told, const ff_value *item) {
    formfit_context *context = run->context;
    ff_document document = {.allocator = &context->allocator};
    ff_sameness sameness = ff_read(&document, told->json, &context->limits) == FF_SYNTAX_OK
                               ? ff_compare(document.root, item, &context->allocator)
                               : FF_SAMENESS_NO_MEMORY;
    ff_document_free(&document);
    run->response.out_of_memory |= sameness == FF_SAMENESS_NO_MEMORY;
    return sameness == FF_SAME;
}

/* It lasts until the second context is used again. */
static ff_text json_of(formfit_run *run, const ff_value *item) {
    ff_buffer_clear(&run->aside->buffer);
    ff_write_value(&run->aside->buffer, item);
    return ff_buffer_text(&run->aside->buffer);
}

static ff_told_item *add_told_item(formfit_run *run, const ff_value *item, uint64_t hash) {
    ff_items *items = &run->items;
    ff_told_item *told = FF_NEW(&run->arena, ff_told_item);
    ff_text json = ff_arena_copy(&run->arena, json_of(run, item));
    if (!told || !json.data) {
        return NULL;
    }
    *told = (ff_told_item){.hash = hash, .json = json, .reading = items->reading};
    items->by_hash.arena = &run->arena;
    void **place = ff_map_slot(&items->by_hash, bytes_of(&told->hash));
    if (!place) {
        return NULL;
    }
    told->same_hash = *place;
    *place = told;
    *(items->last ? &items->last->next : &items->first) = told;
    items->last = told;
    return told;
}

static size_t times_missing(const ff_items *items, const ff_told_item *told) {
    return told->times_told - (told->reading == items->reading ? told->times_held : 0);
}

static ff_told_item *find_told_item(formfit_run *run, const ff_value *item, uint64_t hash) {
    ff_told_item *told = ff_map_get(&run->items.by_hash, bytes_of(&hash));
    while (told && !is_same(run, told, item)) {
        told = told->same_hash;
    }
    if (told && told->reading != run->items.reading) {
        told->reading = run->items.reading;
        told->times_held = 0;
    }
    return told;
}

static void start_reading(ff_items *items) {
    items->reading++;
    items->awaited = items->count;
}

/* Takes the next item of a reading, if it is one that was told and that the reading awaits. */
static bool take_told_item(formfit_run *run, const ff_value *item) {
    ff_told_item *told = find_told_item(run, item, ff_value_hash(item));
    bool is_awaited = told && times_missing(&run->items, told) > 0;
    if (is_awaited) {
        told->times_held++;
        run->items.awaited--;
    }
    return is_awaited;
}

/* Has the listener check a new item, and then tells of it if it may. */
static formfit_status offer_item(formfit_run *run, const ff_value *item, bool may_tell) {
    uint64_t hash = ff_value_hash(item);
    ff_told_item *told = find_told_item(run, item, hash);
    told = told ? told : add_told_item(run, item, hash);
    run->response.out_of_memory |= !told;
    if (run->response.out_of_memory) {
        return FORMFIT_NO_MEMORY;
    }
    const formfit_ask_listener *listener = &run->settings.listener;
    ff_text json = json_of(run, item);
    size_t errors = run->context->result.error_count;
    formfit_status status = json.data ? FORMFIT_VALID : FORMFIT_NO_MEMORY;
    if (json.data && listener->check) {
        status = listener->check(listener->user, json, run);
    }
    if (status == FORMFIT_VALID && run->context->result.error_count > errors) {
        status = FORMFIT_INVALID;
    }
    if (status == FORMFIT_VALID && may_tell) {
        listener->item(listener->user, json);
        told->times_told++;
        told->times_held++;
        run->items.count++;
    }
    return status;
}

void ff_items_restart(formfit_run *run) {
    ff_items *items = &run->items;
    start_reading(items);
    items->told_before = items->count;
    items->next_index = 0;
    items->must_wait = run->settings.without & FORMFIT_WITHOUT_EXTRACT;
    items->location = items->number = FF_NO_TEXT;
}

/* The latest result's value in the second context, or NULL. */
static const ff_value *value_aside(formfit_run *run, formfit_status status) {
    ff_document *document = ff_context_document(run->aside);
    ff_syntax syntax = status == FORMFIT_VALID && document
                           ? ff_read(document, run->aside->result.value, &run->aside->limits)
                           : FF_SYNTAX_ENDS_EARLY;
    run->response.out_of_memory |=
        status == FORMFIT_NO_MEMORY || !document || syntax == FF_SYNTAX_NO_MEMORY;
    return syntax == FF_SYNTAX_OK ? document->root : NULL;
}

/* A list after words may be an example or a draft, which only the whole reply can show. */
static bool opens_with(ff_text reply, char opener) {
    reply = ff_text_trimmed(reply);
    if (ff_text_starts(reply, "```")) {
        size_t line_end = ff_text_find(reply, FF_TEXT("\n"));
        reply = ff_text_trimmed(ff_text_from(reply, FF_MIN(line_end, reply.length)));
    }
    ff_text rest = ff_text_trimmed(ff_text_from(reply, reply.length > 0));
    return rest.length > 0 && reply.data[0] == opener && !ff_is_letter(rest.data[0]);
}

/* Finds where the reply has its list, from the adapted shape of an empty one. */
static bool locate_list(formfit_run *run) {
    ff_items *items = &run->items;
    const formfit_adapter *adapter = run->forms[run->mode].adapter;
    items->box_key = FF_NO_TEXT;
    items->location = FF_TEXT("");
    if (adapter) {
        const ff_value *empty = value_aside(run, formfit_encode(run->aside, adapter, "[]", 2));
        if (ff_is(empty, FF_OBJECTS) && ff_count(empty) == 1 && ff_is(empty + 2, FF_ARRAYS)) {
            ff_buffer *text = &run->aside->buffer;
            ff_buffer_clear(text);
            ff_put_pointer_name(text, ff_value_text(empty + 1));
            items->box_key = ff_arena_copy(&run->arena, ff_value_text(empty + 1));
            items->location = ff_arena_copy(&run->arena, ff_buffer_text(text));
            run->response.out_of_memory |= !items->box_key.data || !items->location.data;
        } else if (!ff_is(empty, FF_ARRAYS)) {
            return false;
        }
    }
    /* Beside a call that is asked for, text is no answer. */
    bool is_answer =
        run->mode != FORMFIT_MODE_TOOL || !run->settings.provider || run->watch.of_call;
    return is_answer && items->location.data &&
           opens_with(ff_stream_text(run->watch.stream), items->box_key.data ? '{' : '[');
}

/* Judges the item as the only one of a reply, so it is fitted and restored as it will be in the
 * whole. NULL if it does not pass. */
static const ff_value *judge_item(formfit_run *run, ff_text json) {
    const formfit_adapter *adapter = run->forms[run->mode].adapter;
    ff_text key = run->items.box_key;
    ff_buffer reply = {.allocator = &run->context->allocator};
    if (key.data) {
        ff_put_char(&reply, '{');
        ff_write_key(&reply, key);
    }
    ff_put_char(&reply, '[');
    ff_put_text(&reply, json);
    ff_put(&reply, key.data ? "]}" : "]");
    formfit_status status = FORMFIT_NO_MEMORY;
    if (!reply.failed) {
        status = adapter ? formfit_restore(run->aside, adapter, reply.data, reply.length, 0)
                         : formfit_extract(run->aside, run->schema, reply.data, reply.length);
    }
    ff_buffer_free(&reply);
    const ff_value *list = value_aside(run, status);
    bool is_one = ff_is(list, FF_ARRAYS) && ff_count(list) == 1;
    return is_one && !ff_find_placeholder(run->aside->result.value, true) ? list + 1 : NULL;
}

/* The index, if `location` is that of an item of the list. */
static ff_text index_in(ff_text list, ff_text location) {
    ff_text rest = ff_text_from(location, FF_MIN(list.length, location.length));
    bool is_inside = ff_text_starts(location, list.data) && ff_text_starts(rest, "/");
    rest = ff_text_from(rest, is_inside);
    return is_inside && ff_text_find(rest, FF_TEXT("/")) == SIZE_MAX ? rest : FF_NO_TEXT;
}

/* False if the reply's other items must wait. */
static bool take_early(formfit_run *run, ff_text json) {
    const ff_value *item = judge_item(run, json);
    if (!item || take_told_item(run, item)) {
        return item != NULL;
    }
    /* A new item before one that was told may be that one reworded. */
    return run->items.awaited == 0 && offer_item(run, item, true) == FORMFIT_VALID;
}

/* What follows a number can show that it was only part of one, as in `[1,000]`. */
static bool take_after_number(formfit_run *run, ff_text json) {
    ff_text number = run->items.number;
    run->items.number = FF_NO_TEXT;
    if (number.data && !(judge_item(run, json) && take_early(run, number))) {
        return false;
    }
    if (!ff_is_digit(json.data[0]) && json.data[0] != '-') {
        return take_early(run, json);
    }
    run->items.number = ff_arena_copy(&run->arena, json);
    return run->items.number.data != NULL;
}

void ff_items_hear(void *user, ff_text location, ff_text json) {
    formfit_run *run = user;
    ff_items *items = &run->items;
    items->must_wait = items->must_wait || (!items->location.data && !locate_list(run)) ||
                       location.length <= items->location.length;
    ff_text index = items->must_wait ? FF_NO_TEXT : index_in(items->location, location);
    if (index.data) {
        /* An index that starts over belongs to a second list. */
        bool is_next = ff_text_is(index, "0") == (items->next_index++ == 0);
        items->must_wait = !is_next || !take_after_number(run, json);
    }
}

static formfit_status report_missing(formfit_run *run) {
    for (const ff_told_item *told = run->items.first; told; told = told->next) {
        if (times_missing(&run->items, told) > 0) {
            ff_fail(run->context, FORMFIT_INVALID,
                    "the list must also hold this item, unchanged, since it has been used: %.*s",
                    FF_SHOW(told->json));
        }
    }
    return FORMFIT_INVALID;
}

/* Makes the errors from `first` on, which the check placed within an item, point into the list. */
static void place_errors(formfit_context *context, size_t first, size_t index) {
    for (size_t i = first; i < context->result.error_count; i++) {
        ff_text *location = &context->errors[i].instance_location;
        ff_buffer_clear(&context->buffer);
        ff_put_pointer_index(&context->buffer, index);
        ff_put_text(&context->buffer, *location);
        *location = ff_keep_text(context, ff_buffer_text(&context->buffer));
    }
}

/* After an item that the check turns down, the others are only checked, for the feedback. */
static formfit_status tell_the_rest(formfit_run *run, const ff_value *list) {
    formfit_status verdict = FORMFIT_VALID;
    size_t index = 0;
    start_reading(&run->items);
    FF_EACH_ITEM(item, list) {
        size_t first = run->context->result.error_count;
        formfit_status status = take_told_item(run, item)
                                    ? FORMFIT_VALID
                                    : offer_item(run, item, verdict == FORMFIT_VALID);
        place_errors(run->context, first, index++);
        verdict = status == FORMFIT_VALID ? verdict : status;
        if (verdict != FORMFIT_VALID && verdict != FORMFIT_INVALID) {
            break;
        }
    }
    return verdict;
}

static bool has_told_of_this_reply(const ff_items *items) {
    return items->count > items->told_before;
}

/* No retry can mend this, since it would have to keep items that may not have been meant. */
static formfit_status report_doubt(formfit_run *run) {
    run->rejected = true;
    return ff_fail(run->context, FORMFIT_AMBIGUOUS,
                   "the rest of the reply casts doubt on the items that it began with");
}

formfit_status ff_items_after_failure(formfit_run *run, formfit_status verdict) {
    return verdict == FORMFIT_AMBIGUOUS && has_told_of_this_reply(&run->items) ? report_doubt(run)
                                                                               : verdict;
}

static formfit_status finish_list(formfit_run *run, const ff_value *list) {
    if (!ff_is(list, FF_ARRAYS)) {
        return ff_fail(run->context, FORMFIT_INVALID, "must be an array");
    }
    start_reading(&run->items);
    FF_EACH_ITEM(item, list) {
        take_told_item(run, item);
    }
    if (run->items.awaited == 0) {
        return tell_the_rest(run, list);
    }
    return has_told_of_this_reply(&run->items) ? report_doubt(run) : report_missing(run);
}

formfit_status ff_items_finish(formfit_run *run) {
    formfit_context *context = run->context;
    ff_document document = {.allocator = &context->allocator};
    formfit_status status = ff_read_or_report(context, &document, context->result.value);
    status = status == FORMFIT_VALID ? finish_list(run, document.root) : status;
    ff_document_free(&document);
    return run->response.out_of_memory ? ff_no_memory(context) : status;
}
