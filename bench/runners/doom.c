/* Feeds each instance of a workload a byte at a time. For each that extraction refuses, it prints
 * how many bytes had been fed when the stream was first doomed, and how many there are. */
#include "common/runner.h"

#include <formfit/formfit.h>
#include <stdio.h>

static void measure(formfit_context *context, const formfit_schema *schema,
                    const bench_item *item) {
    if (formfit_extract(context, schema, item->text, item->length) == FORMFIT_VALID) {
        return;
    }
    formfit_stream *stream = formfit_stream_new(context, schema, NULL);
    size_t fed = 0;
    while (stream && fed < item->length && !formfit_stream_doomed(stream)) {
        formfit_stream_feed(context, stream, item->text + fed++, 1);
    }
    printf("%zu %zu\n", fed, item->length);
    formfit_stream_free(stream);
}

int main(int argc, char **argv) {
    bench_workload workload = bench_load(argc, argv);
    formfit_context *context = formfit_context_new(NULL);
    for (size_t i = 0; context && i < workload.instance_count; i++) {
        const bench_item *source = &workload.schemas[workload.instances[i].schema];
        formfit_schema *schema;
        if (formfit_schema_compile(context, &schema, source->text, source->length, NULL) ==
            FORMFIT_VALID) {
            measure(context, schema, &workload.instances[i]);
        }
        formfit_schema_free(schema);
    }
    formfit_context_free(context);
    return context ? 0 : 2;
}
