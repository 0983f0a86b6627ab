/* Responses, fed to a run that is saved and opened again after each. The first byte chooses the
 * provider and the mode. Each response ends with a NUL, and its first byte chooses its status. */
#include <formfit/formfit.h>

#include "fuzz.h"
#include "json/reader.h"

static const char schema_text[] =
    "{\"type\":\"object\",\"properties\":{\"days\":{\"type\":\"integer\",\"maximum\":14},"
    "\"note\":{\"type\":[\"string\",\"null\"]}},\"required\":[\"days\"]}";

enum {
    MOST_RESPONSES = 12,
    PIECE_BYTES = 61
};

static const char *provider_for(size_t choice) {
    size_t count = 1;
    while (formfit_provider_name(count)) {
        count++;
    }
    return formfit_provider_name(choice % count);
}

static void ignore_partial(void *user, ff_text json) {
    (void)user;
    (void)json;
}

static void respond(formfit_run *run, ff_text response) {
    static const int statuses[] = {200, 400, 429, 500, 403};
    formfit_run_status(run, statuses[(uint8_t)response.data[0] % FF_COUNT(statuses)]);
    for (size_t at = 1; at < response.length; at += PIECE_BYTES) {
        formfit_run_feed(run, response.data + at, FF_MIN(PIECE_BYTES, response.length - at));
    }
    formfit_run_end(run, &(formfit_ending){.end = FORMFIT_END_DONE});
}

static void check_request(formfit_context *context, const formfit_request *request,
                          const formfit_request *reopened) {
    demand(!request == !reopened, "saving changed whether a run is over");
    if (request) {
        ff_syntax syntax = ff_read(ff_context_document(context), request->body, &context->limits);
        demand(syntax == FF_SYNTAX_OK || syntax >= FF_SYNTAX_REPEATED_KEY, "a request is not JSON");
        demand(ff_text_equal(request->body, reopened->body), "saving changed a request");
    }
}

static formfit_run *reopen(formfit_context *context, formfit_run *run, const formfit_schema *schema,
                           formfit_ask_options options) {
    demand(formfit_run_save(context, run) == FORMFIT_VALID, "a run cannot be saved");
    ff_buffer saved = {.allocator = &ff_system_allocator};
    ff_put_text(&saved, formfit_last_result(context)->value);
    options.saved = ff_buffer_text(&saved);
    formfit_run *next;
    demand(formfit_run_new(context, &next, schema, &options) == FORMFIT_VALID,
           "a saved run cannot be opened");
    check_request(context, formfit_run_request(run), formfit_run_request(next));
    ff_buffer_free(&saved);
    formfit_run_free(run);
    return next;
}

static void check_value(formfit_context *context, const formfit_run *run,
                        const formfit_schema *schema) {
    if (formfit_run_result(context, run, NULL) == FORMFIT_VALID) {
        ff_buffer value = {.allocator = &ff_system_allocator};
        ff_put_text(&value, formfit_last_result(context)->value);
        demand(formfit_verdict(context, schema, value.data, value.length) == FORMFIT_VALID,
               "an answer is not valid");
        ff_buffer_free(&value);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) {
        return 0;
    }
    cost_meter meter;
    formfit_context *context = metered_context(&meter);
    formfit_schema *schema;
    formfit_schema_compile(context, &schema, schema_text, sizeof schema_text - 1, NULL);
    const formfit_ask_options options = {.prompt = FF_TEXT("How long?"),
                                         .provider = provider_for(data[0] / 4),
                                         .model = "m",
                                         .base_url = "http://127.0.0.1",
                                         .mode = (formfit_mode)(data[0] % 4),
                                         .listener.partial = ignore_partial};
    formfit_run *run;
    demand(formfit_run_new(context, &run, schema, &options) == FORMFIT_VALID, "no run starts");
    ff_text rest = {(const char *)data + 1, size - 1};
    ff_text response;
    for (int i = 0; i < MOST_RESPONSES && formfit_run_request(run) &&
                    ff_split(&rest, '\0', &response) && response.length > 0;
         i++) {
        respond(run, response);
        run = reopen(context, run, schema, options);
    }
    check_value(context, run, schema);
    demand_linear_cost(&meter, size, 1);
    formfit_run_free(run);
    formfit_schema_free(schema);
    formfit_context_free(context);
    return 0;
}
