/* Answers each line of standard input with a line. "S" and a schema compiles it; "I" and an
 * instance judges it against the latest schema. */
#include <stdio.h>
#include <stdlib.h>

#include "every_way.h"

int main(void) {
    formfit_context *context = formfit_context_new(NULL);
    formfit_schema *schema = NULL;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; context && (length = getline(&line, &capacity, stdin)) > 0;) {
        formfit_text text = {line + 1, (size_t)length - 1};
        judgement answer = {FORMFIT_BAD_SCHEMA, NULL};
        if (line[0] == 'S') {
            formfit_schema_free(schema);
            answer.status = formfit_schema_compile(context, &schema, text.data, text.length, NULL);
        } else if (schema) {
            answer = judge_every_way(context, schema, text);
        }
        puts(answer.complaint ? answer.complaint : formfit_status_name(answer.status));
    }
    free(line);
    formfit_schema_free(schema);
    formfit_context_free(context);
    return context ? EXIT_SUCCESS : EXIT_FAILURE;
}
