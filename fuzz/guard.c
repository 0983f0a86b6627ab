/* The guard, on any conversation. The first byte chooses the options, and each line's first byte
 * says who wrote it: `>` for the client, and anything else for the server. */
#include "fuzz.h"

#include <formfit/formfit.h>

typedef struct traffic {
    size_t bytes;
    bool is_mid_line[2];
} traffic;

static void deliver(void *user, formfit_side to, formfit_text bytes) {
    traffic *seen = user;
    seen->bytes += bytes.length;
    seen->is_mid_line[to] = bytes.data[bytes.length - 1] != '\n';
}

static void note(void *user, formfit_text text) {
    ((traffic *)user)->bytes += text.length;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    cost_meter meter;
    formfit_context *context = metered_context(&meter);
    traffic seen = {0};
    formfit_guard_options options = {
        .listener = {.send = deliver, .event = note, .log = note, .user = &seen},
        .adapt = data[0] & 1,
        .target = data[0] & 2 ? FORMFIT_TARGET_GOOGLE : FORMFIT_TARGET_OPENAI,
        .drop_nulls = data[0] & 4,
        .log_values = data[0] & 8,
    };
    formfit_guard *guard;
    demand(formfit_guard_new(context, &guard, &options) == FORMFIT_VALID, "no guard");
    size_t bytes = 0;
    for (ff_text rest = {(const char *)data + 1, size - 1}; rest.length > 0;) {
        ff_text line = take_line(&rest);
        bool is_clients = ff_text_starts(line, ">");
        formfit_side from = is_clients ? FORMFIT_CLIENT : FORMFIT_SERVER;
        line = ff_text_from(line, is_clients);
        formfit_guard_feed(context, guard, from, line.data, line.length);
        demand(formfit_guard_feed(context, guard, from, "\n", 1) == FORMFIT_VALID,
               "one message ended the guard");
        demand(!seen.is_mid_line[FORMFIT_CLIENT] && !seen.is_mid_line[FORMFIT_SERVER],
               "a line was left unfinished");
        bytes += line.length;
        demand_linear_cost(&meter, bytes, 1);
    }
    formfit_guard_give_up(context, guard);
    demand(formfit_guard_status(guard).held_bytes == 0, "a message is held for ever");
    demand(seen.bytes <= (16 << 20) + 16 * size, "too much output for the input's size");
    formfit_guard_free(guard);
    formfit_context_free(context);
    return 0;
}
