/* A schema on the first line, and an instance on each of the next few. Every way of judging must
 * agree, and every refusal must come with an error. */
#include "fuzz.h"
#include "property/every_way.h"

enum {
    MOST_INSTANCES = 4
};

static void judge_in_dialect(formfit_context *context, cost_meter *meter, ff_text rest,
                             formfit_dialect dialect) {
    const size_t bytes = rest.length;
    const formfit_schema_options options = {.dialect = dialect};
    ff_text source = take_line(&rest);
    formfit_schema *schema;
    formfit_status status =
        formfit_schema_compile(context, &schema, source.data, source.length, &options);
    demand(status != FORMFIT_NO_MEMORY, "out of memory");
    demand(schema || formfit_last_result(context)->error_count > 0, "a refusal has no error");
    demand(formfit_check(context, source.data, source.length, &options) != FORMFIT_VALID || schema,
           "check passes a schema that does not compile");
    demand(formfit_inputs(context, source.data, source.length, &options) == FORMFIT_VALID ||
               !schema,
           "a schema that compiles has no inputs");
    demand_linear_cost(meter, source.length, 2);
    for (int i = 0; schema && i < MOST_INSTANCES && rest.length > 0; i++) {
        const char *complaint = judge_every_way(context, schema, take_line(&rest)).complaint;
        demand(!complaint, complaint);
        demand_linear_cost(meter, bytes, 4);
    }
    formfit_schema_free(schema);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cost_meter meter;
    formfit_context *context = metered_context(&meter);
    judge_in_dialect(context, &meter, (ff_text){(const char *)data, size},
                     (formfit_dialect)(size % (FORMFIT_DIALECT_OPENAPI_3_0 + 1)));
    formfit_context_free(context);
    return 0;
}
