/* Cuts each side's bytes into lines, and lets held lines go on once the tools are listed. */
#include "mcp/sides/client.h"
#include "mcp/sides/server.h"
#include "mcp/tools/listing.h"

/* A buffer that one large message has stretched past this is given back. */
enum {
    ROOMY = 8 << 20
};

/* The start of `bytes`, up to and with the first newline. */
static ff_text first_line(ff_text bytes) {
    const char *newline = memchr(bytes.data, '\n', bytes.length);
    return (ff_text){bytes.data, newline ? (size_t)(newline + 1 - bytes.data) : bytes.length};
}

static void release_held(formfit_guard *guard) {
    if (guard->listing.active || guard->held.length == 0) {
        return;
    }
    guard->listing.just_ended = true;
    ff_text rest = ff_guard_text(guard, &guard->held);
    while (rest.length > 0 && ff_guard_sound(guard)) {
        ff_text line = first_line(rest);
        guard->line_parts = 0;
        ff_client_line(guard, line);
        rest = ff_text_from(rest, line.length);
    }
    guard->listing.just_ended = false;
    ff_buffer_free(&guard->held);
}

static void stop_waiting(formfit_guard *guard, ff_cause cause, const char *reason) {
    if (guard->listing.active) {
        ff_listing_fail(guard, cause, reason);
        release_held(guard);
    }
}

static void take_line(formfit_guard *guard, formfit_side from, ff_text line) {
    guard->line_parts = 0;
    (from == FORMFIT_CLIENT ? ff_client_line : ff_server_line)(guard, line);
    release_held(guard);
    if (line.length > ROOMY) {
        ff_buffer_free(&guard->inlets[from].start);
        ff_buffer_free(&guard->rewritten);
        ff_buffer_free(&guard->value);
        ff_document_free(&guard->document);
        ff_document_free(&guard->part);
    }
}

static void skim_piece(formfit_guard *guard, formfit_side from, ff_text piece) {
    ff_skim_feed(&guard->inlets[from].skim, piece);
    if (guard->options.warn) {
        ff_guard_send(guard, ff_opposite(from), piece);
    }
}

static void start_skimming(formfit_guard *guard, formfit_side from) {
    ff_inlet *inlet = &guard->inlets[from];
    if (guard->options.warn && from == FORMFIT_CLIENT) {
        /* This line goes on in pieces, and nothing may come between them. */
        stop_waiting(guard, (ff_cause){0}, "a message that is too large to hold came meanwhile");
    }
    inlet->too_large = true;
    inlet->skim = (ff_skim){0};
    skim_piece(guard, from, (ff_text){inlet->start.data, inlet->start.length});
    ff_buffer_free(&inlet->start);
}

static void end_line(formfit_guard *guard, formfit_side from) {
    ff_inlet *inlet = &guard->inlets[from];
    if (inlet->too_large) {
        inlet->too_large = false;
        ff_guard_begin(guard);
        ff_fail_for(guard->context, FORMFIT_UNDECIDED,
                    FF_CAUSE("reply_too_large", "limits.reply_bytes"),
                    "the message is larger than %zu bytes; raise the size limit",
                    guard->context->limits.reply_bytes);
        (from == FORMFIT_CLIENT ? ff_client_line_lost : ff_server_line_lost)(guard, &inlet->skim);
        release_held(guard);
    } else if (inlet->start.length > 0) {
        take_line(guard, from, ff_guard_text(guard, &inlet->start));
        ff_buffer_clear(&inlet->start);
    }
}

/* `piece` has a newline at its end or nowhere. */
static void take_piece(formfit_guard *guard, formfit_side from, ff_text piece) {
    ff_inlet *inlet = &guard->inlets[from];
    bool ends = piece.data[piece.length - 1] == '\n';
    if (!inlet->too_large &&
        inlet->start.length + piece.length - ends > guard->context->limits.reply_bytes) {
        start_skimming(guard, from);
    }
    if (inlet->too_large) {
        skim_piece(guard, from, piece);
    } else if (ends && inlet->start.length == 0) {
        take_line(guard, from, piece);
        return;
    } else {
        ff_put_text(&inlet->start, piece);
        guard->failed |= inlet->start.failed;
    }
    if (ends) {
        end_line(guard, from);
    }
}

/* Returns the caller's role, which the guard's own checks change. */
static formfit_role enter(formfit_context *context, formfit_guard *guard) {
    ff_begin(context);
    guard->context = context;
    return context->role;
}

static formfit_status leave(formfit_guard *guard, formfit_role role) {
    ff_guard_begin(guard);
    guard->context->role = role;
    return ff_finish(guard->context, guard->failed ? FORMFIT_NO_MEMORY : FORMFIT_VALID);
}

formfit_status formfit_guard_feed(formfit_context *context, formfit_guard *guard, formfit_side from,
                                  const char *bytes, size_t length) {
    formfit_role role = enter(context, guard);
    for (ff_text rest = {bytes, length}; rest.length > 0 && ff_guard_sound(guard);) {
        ff_text piece = first_line(rest);
        take_piece(guard, from, piece);
        rest = ff_text_from(rest, piece.length);
    }
    return leave(guard, role);
}

formfit_status formfit_guard_end(formfit_context *context, formfit_guard *guard,
                                 formfit_side from) {
    formfit_role role = enter(context, guard);
    if (from == FORMFIT_SERVER) {
        guard->server_ended = true;
        stop_waiting(guard, (ff_cause){0}, "the server has stopped");
    }
    end_line(guard, from);
    return leave(guard, role);
}

formfit_status formfit_guard_give_up(formfit_context *context, formfit_guard *guard) {
    formfit_role role = enter(context, guard);
    stop_waiting(guard, FF_CAUSE("list_timeout", NULL), "the server did not answer in time");
    return leave(guard, role);
}
