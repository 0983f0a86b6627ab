/* Drives a run by hand, so that nothing is sent and nothing waits. */
#ifndef TESTS_ASK_DRIVE_H
#define TESTS_ASK_DRIVE_H

#include "support/support.h"

#define FORECAST                                                                                   \
    "{\"type\":\"object\",\"properties\":{\"city\":{\"type\":\"string\"},"                         \
    "\"days\":{\"type\":\"integer\",\"maximum\":14}},\"required\":[\"city\",\"days\"],"            \
    "\"additionalProperties\":false}"
#define GOOD "{\"city\":\"Cork\",\"days\":7}"
#define BAD "{\"city\":\"Cork\",\"days\":30}"

typedef struct driver {
    formfit_context *context;
    formfit_schema *schema; /* FORECAST */
    formfit_run *run;
} driver;

/* A fixture whose state is a driver. */
int open_driver(void **state);
int close_driver(void **state);

#define DRIVEN(test) cmocka_unit_test_setup_teardown(test, open_driver, close_driver)

/* Replaces the run. A prompt and a model's name are supplied if `options` has none. */
const formfit_request *start(driver *d, formfit_ask_options options);

/* Answers the request under way, and gives the next. */
const formfit_request *respond(driver *d, int status, const char *body);
const formfit_request *end_with(driver *d, formfit_end end, double seconds);

/* A whole Chat Completions response, or an event with a piece of one. It lasts until the next call.
 * `reason` may be NULL. */
const char *chat_body(const char *content, const char *reason);
const char *chat_event(const char *content, const char *reason);

formfit_status result_of(driver *d, formfit_outcome *outcome);

bool holds(ff_text text, const char *part);
void assert_holds(ff_text text, const char *part);

#endif
