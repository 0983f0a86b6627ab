/* formfit's runner for adapting: `bench_adapt TARGET loaded|text WORKLOAD`. Its one mode,
 * "compile", sweeps the schemas. */
#include "common/runner.h"

#include <formfit/formfit.h>
#include <string.h>

static bench_workload workload;
static formfit_context *context;
static formfit_adapt_options options;
static formfit_schema **schemas;

static char adapt(const formfit_schema *schema) {
    formfit_adapter *adapter = NULL;
    bool adapted = schema && formfit_adapt(context, &adapter, schema, &options) == FORMFIT_VALID;
    formfit_adapter_free(adapter);
    return adapted ? '1' : '?';
}

static char adapt_loaded(const bench_item *item) {
    return adapt(schemas[item - workload.schemas]);
}

static char adapt_text(const bench_item *item) {
    formfit_schema *schema;
    formfit_schema_compile(context, &schema, item->text, item->length, NULL);
    char mark = adapt(schema);
    formfit_schema_free(schema);
    return mark;
}

int main(int argc, char **argv) {
    context = formfit_context_new(NULL);
    if (!context || argc != 4 || !formfit_target_parse(argv[1], &options.target)) {
        return 2;
    }
    workload = bench_load(argc - 2, argv + 2);
    schemas = bench_allocate(workload.schema_count, sizeof(formfit_schema *));
    for (size_t i = 0; i < workload.schema_count; i++) {
        const bench_item *item = &workload.schemas[i];
        formfit_schema_compile(context, &schemas[i], item->text, item->length, NULL);
    }
    bench_mode mode = {.name = "compile",
                       .sweeps_schemas = true,
                       .run = strcmp(argv[2], "text") == 0 ? adapt_text : adapt_loaded};
    return bench_serve(&workload, &mode, 1);
}
