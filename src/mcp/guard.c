/* Making and freeing a guard, and the few functions that all its parts use. */
#include "mcp/guard.h"

#include "mcp/tools/listing.h"
#include "mcp/tools/tools.h"
#include "mcp/tracking/pending.h"
#include "mcp/tracking/tasks.h"

bool ff_guard_sound(formfit_guard *guard) {
    guard->failed |= guard->context->out_of_memory;
    return !guard->failed;
}

ff_text ff_guard_text(formfit_guard *guard, ff_buffer *buffer) {
    ff_text text = ff_buffer_text(buffer);
    guard->failed |= !text.data;
    return text.data ? text : FF_TEXT("");
}

void ff_guard_begin(formfit_guard *guard) {
    ff_guard_sound(guard);
    ff_begin(guard->context);
}

void ff_guard_send(formfit_guard *guard, formfit_side to, ff_text bytes) {
    if (ff_guard_sound(guard) && bytes.length > 0) {
        guard->options.listener.send(guard->options.listener.user, to, bytes);
    }
}

static void each_buffer(formfit_guard *guard, void (*visit)(formfit_guard *, ff_buffer *)) {
    ff_buffer *const buffers[] = {
        &guard->inlets[FORMFIT_CLIENT].start,
        &guard->inlets[FORMFIT_SERVER].start,
        &guard->listing.meta,
        &guard->listing.cursor,
        &guard->listing.failure,
        &guard->held,
        &guard->rewritten,
        &guard->answers,
        &guard->value,
        &guard->wording,
        &guard->key,
        &guard->record,
    };
    for (size_t i = 0; i < FF_COUNT(buffers); i++) {
        visit(guard, buffers[i]);
    }
}

static void start_buffer(formfit_guard *guard, ff_buffer *buffer) {
    buffer->allocator = &guard->allocator;
}

static void free_buffer(formfit_guard *guard, ff_buffer *buffer) {
    (void)guard;
    ff_buffer_free(buffer);
}

formfit_status formfit_guard_new(formfit_context *context, formfit_guard **guard,
                                 const formfit_guard_options *options) {
    ff_begin(context);
    *guard = NULL;
    if (!options || !options->listener.send) {
        return ff_finish(context, ff_fail(context, FORMFIT_UNREADABLE,
                                          "a guard needs a listener with a send function"));
    }
    if (options->adapt && options->warn) {
        return ff_finish(context,
                         ff_fail_for(context, FORMFIT_UNREADABLE, FF_CAUSE("bad_option", "warn"),
                                     "a guard that only warns changes nothing, so it cannot adapt "
                                     "the tools; leave out one of the two"));
    }
    if (options->adapt && !formfit_target_name(options->target)) {
        return ff_finish(context,
                         ff_fail_for(context, FORMFIT_UNREADABLE, FF_CAUSE("bad_option", "target"),
                                     "there is no such target"));
    }
    formfit_guard *made = ff_allocate_zeroed(&context->allocator, sizeof *made);
    if (!made) {
        return ff_finish(context, FORMFIT_NO_MEMORY);
    }
    made->allocator = context->allocator;
    made->options = *options;
    if (options->formats == FORMFIT_FORMATS_DEFAULT) {
        /* Servers take more than the formats allow, such as a URL that is not ASCII. */
        made->options.formats = FORMFIT_FORMATS_ANNOTATE;
    }
    const formfit_allocator *allocator = &made->allocator;
    made->tools = (ff_table){allocator, .release = ff_listed_release};
    made->pending = made->closed = (ff_table){allocator, .release = ff_pending_release};
    made->tasks = made->ended_tasks = made->refused_tasks =
        (ff_table){allocator, .release = ff_task_release};
    made->unknown.holders = 1;
    made->document.allocator = made->part.allocator = allocator;
    each_buffer(made, start_buffer);
    ff_listing_prepare(made);
    *guard = made;
    return ff_finish(context, FORMFIT_VALID);
}

void formfit_guard_free(formfit_guard *guard) {
    if (!guard) {
        return;
    }
    ff_table_free(&guard->tools);
    ff_table_free(&guard->pending);
    ff_table_free(&guard->closed);
    ff_table_free(&guard->tasks);
    ff_table_free(&guard->ended_tasks);
    ff_table_free(&guard->refused_tasks);
    ff_document_free(&guard->document);
    ff_document_free(&guard->part);
    each_buffer(guard, free_buffer);
    formfit_allocator allocator = guard->allocator;
    ff_release(&allocator, guard);
}

formfit_guard_state formfit_guard_status(const formfit_guard *guard) {
    return (formfit_guard_state){
        .wait = guard->listing.active ? guard->listing.number : 0,
        .held_bytes = guard->held.length,
        .unanswered = guard->server_ended ? 0 : guard->pending.count - guard->open_ended,
    };
}
