#include "ask/drive.h"

#include <stdio.h>
#include <stdlib.h>

#include "json/writer.h"

int open_driver(void **state) {
    driver *d = *state = calloc(1, sizeof *d);
    if (!d) {
        return 1;
    }
    d->context = formfit_context_new(NULL);
    d->schema = compile(d->context, FORECAST, NULL);
    return 0;
}

int close_driver(void **state) {
    driver *d = *state;
    formfit_run_free(d->run);
    formfit_schema_free(d->schema);
    formfit_context_free(d->context);
    free(d);
    return 0;
}

const formfit_request *start(driver *d, formfit_ask_options options) {
    options.prompt = options.prompt.data ? options.prompt : FF_TEXT("A week in Cork.");
    options.model = options.model ? options.model : "m";
    formfit_run_free(d->run);
    if (formfit_run_new(d->context, &d->run, d->schema, &options) != FORMFIT_VALID) {
        fail_msg("%s", formfit_feedback(d->context).data);
    }
    return formfit_run_request(d->run);
}

const formfit_request *end_with(driver *d, formfit_end end, double seconds) {
    assert_non_null(formfit_run_request(d->run));
    formfit_run_end(d->run, &(formfit_ending){.end = end, .seconds = seconds});
    return formfit_run_request(d->run);
}

const formfit_request *respond(driver *d, int status, const char *body) {
    formfit_run_status(d->run, status);
    formfit_run_feed(d->run, body, strlen(body));
    return end_with(d, FORMFIT_END_DONE, 0);
}

static const char *chat(bool is_event, const char *content, const char *reason) {
    static char text[4096];
    ff_buffer quoted = {.allocator = &ff_system_allocator};
    ff_write_string(&quoted, ff_text_of(content));
    snprintf(text, sizeof text,
             "%s{\"choices\":[{\"%s\":{\"content\":%s},\"finish_reason\":\"%s\"}]}%s",
             is_event ? "data: " : "", is_event ? "delta" : "message", ff_buffer_text(&quoted).data,
             reason ? reason : "", is_event ? "\n\n" : "");
    ff_buffer_free(&quoted);
    return text;
}

const char *chat_body(const char *content, const char *reason) {
    return chat(false, content, reason);
}

const char *chat_event(const char *content, const char *reason) {
    return chat(true, content, reason);
}

formfit_status result_of(driver *d, formfit_outcome *outcome) {
    assert_null(formfit_run_request(d->run));
    return formfit_run_result(d->context, d->run, outcome);
}

bool holds(ff_text text, const char *part) {
    return ff_text_find(text, ff_text_of(part)) != SIZE_MAX;
}

void assert_holds(ff_text text, const char *part) {
    if (!holds(text, part)) {
        fail_msg("%s is not in %.*s", part, FF_SHOW(text));
    }
}
