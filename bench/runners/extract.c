/* formfit's runner for extraction. It calls only public functions. */
#include "common/runner.h"

#include <formfit/formfit.h>

/* About what one token of a model holds */
enum {
    CHUNK_BYTES = 4
};

static formfit_context *context;
static formfit_schema **schemas;

static char extract(const bench_item *item) {
    formfit_status status =
        formfit_extract(context, schemas[item->schema], item->text, item->length);
    return status == FORMFIT_VALID ? '1' : '0';
}

static char validate(const bench_item *item) {
    formfit_status status =
        formfit_validate(context, schemas[item->schema], item->text, item->length);
    return status == FORMFIT_VALID ? '1' : '0';
}

static char stream(const bench_item *item) {
    formfit_stream *reply = formfit_stream_new(context, schemas[item->schema], NULL);
    if (!reply) {
        return '?';
    }
    for (size_t at = 0; at < item->length; at += CHUNK_BYTES) {
        size_t left = item->length - at;
        formfit_stream_feed(context, reply, item->text + at,
                            left < CHUNK_BYTES ? left : CHUNK_BYTES);
    }
    formfit_status status = formfit_stream_finish(context, reply);
    formfit_stream_free(reply);
    return status == FORMFIT_VALID ? '1' : '0';
}

int main(int argc, char **argv) {
    static const bench_mode modes[] = {
        {.name = "repair", .run = extract},
        {.name = "validate", .run = validate},
        {.name = "stream", .run = stream},
    };
    bench_workload workload = bench_load(argc, argv);
    context = formfit_context_new(NULL);
    formfit_schema_options options = {.formats = FORMFIT_FORMATS_ASSERT};
    schemas = bench_allocate(workload.schema_count, sizeof(formfit_schema *));
    for (size_t i = 0; i < workload.schema_count; i++) {
        const bench_item *item = &workload.schemas[i];
        if (!context || formfit_schema_compile(context, &schemas[i], item->text, item->length,
                                               &options) != FORMFIT_VALID) {
            return 2;
        }
    }
    return bench_serve(&workload, modes, sizeof modes / sizeof *modes);
}
