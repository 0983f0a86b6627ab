/* Asks a provider for a value.
 *
 *     cc ask.c $(pkg-config --cflags --libs formfit-http) && ./a.out PROVIDER MODEL [BASE_URL] */
#include <formfit/http.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char source[] = "{\"type\": \"object\", \"required\": [\"port\"],"
                             " \"properties\": {\"port\": {\"type\": \"string\"}}}";
static const char prompt[] = "Name a port in Ireland.";

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: %s PROVIDER MODEL [BASE_URL]\n", argv[0]);
        return 2;
    }
    formfit_context *context = formfit_context_new(NULL);
    if (!context) {
        return 1;
    }
    formfit_http *http = formfit_http_new(NULL);
    formfit_ask_options options = {
        .prompt = {prompt, strlen(prompt)},
        .provider = argv[1],
        .model = argv[2],
        .base_url = argv[3],
        .read_variable = getenv,
        .infer = formfit_http_infer,
        .user = http,
    };
    formfit_schema *schema;
    formfit_status status = formfit_schema_compile(context, &schema, source, strlen(source), NULL);
    if (status == FORMFIT_VALID) {
        status = formfit_ask(context, schema, &options, NULL);
    }
    if (status == FORMFIT_VALID) {
        puts(formfit_last_result(context)->value.data);
    } else {
        fputs(formfit_feedback(context).data, stderr);
    }
    formfit_schema_free(schema);
    formfit_http_free(http);
    formfit_context_free(context);
    return status != FORMFIT_VALID;
}
