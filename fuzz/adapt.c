/* A schema or a tool list on the first line, and a value on each of the next few. What is adapted
 * must pass the target's own check, what is encoded must restore, what is restored must be valid,
 * and each call must keep to the time and memory that the input's size allows. */
#include <formfit/formfit.h>

#include "fuzz.h"

enum {
    MOST_VALUES = 4
};

typedef struct trial {
    formfit_context *context;
    cost_meter meter;
    size_t bytes;
    formfit_adapt_options options;
    ff_buffer copy;
} trial;

/* For one call that has just returned `status`. */
static formfit_status judge_call(trial *t, formfit_status status) {
    demand(status != FORMFIT_NO_MEMORY, "out of memory");
    demand(status == FORMFIT_VALID || formfit_last_result(t->context)->error_count > 0,
           "a refusal has no error");
    demand_linear_cost(&t->meter, t->bytes, 1);
    return status;
}

static ff_text copy_value(trial *t) {
    ff_buffer_clear(&t->copy);
    ff_put_text(&t->copy, formfit_last_result(t->context)->value);
    return ff_buffer_text(&t->copy);
}

static bool is_not_refused(formfit_status status) {
    return status == FORMFIT_VALID || status == FORMFIT_UNDECIDED;
}

static void try_value(trial *t, const formfit_schema *schema, const formfit_adapter *adapter,
                      ff_text value) {
    formfit_context *context = t->context;
    if (judge_call(t, formfit_encode(context, adapter, value.data, value.length)) ==
        FORMFIT_VALID) {
        ff_text encoded = copy_value(t);
        formfit_status status =
            judge_call(t, formfit_restore(context, adapter, encoded.data, encoded.length,
                                          FORMFIT_RESTORE_EXACT));
        demand(is_not_refused(status), "an encoded value does not restore");
    }
    unsigned flags = value.length % 2 ? FORMFIT_RESTORE_REPLY_LOCATIONS : 0;
    if (judge_call(t, formfit_restore(context, adapter, value.data, value.length, flags)) ==
        FORMFIT_VALID) {
        ff_text restored = copy_value(t);
        formfit_status status = formfit_validate(context, schema, restored.data, restored.length);
        demand(is_not_refused(status), "an invalid value was restored");
    }
}

static void try_schema(trial *t, ff_text source, ff_text values) {
    formfit_context *context = t->context;
    formfit_target target = t->options.target;
    formfit_schema *schema;
    formfit_adapter *adapter = NULL;
    judge_call(t, formfit_check_for(context, source.data, source.length, NULL, target));
    if (formfit_schema_compile(context, &schema, source.data, source.length, NULL) ==
        FORMFIT_VALID) {
        judge_call(t, formfit_adapt(context, &adapter, schema, &t->options));
    }
    if (adapter) {
        ff_text sent = formfit_adapter_schema(adapter);
        judge_call(t, formfit_adapter_notes(context, adapter));
        formfit_status status = formfit_check_for(context, sent.data, sent.length, NULL, target);
        demand(is_not_refused(status), "the target would refuse the result");
    }
    for (int i = 0; adapter && i < MOST_VALUES && values.length > 0; i++) {
        try_value(t, schema, adapter, take_line(&values));
    }
    formfit_adapter_free(adapter);
    formfit_schema_free(schema);
}

static void try_tools(trial *t, ff_text list, ff_text values) {
    formfit_context *context = t->context;
    formfit_tools *tools;
    if (judge_call(t, formfit_tools_adapt(context, &tools, list.data, list.length, NULL,
                                          &t->options)) != FORMFIT_VALID) {
        return;
    }
    judge_call(t, formfit_tools_notes(context, tools));
    ff_text sent = formfit_tools_definitions(tools);
    formfit_tools *again;
    formfit_status status = formfit_tools_read(context, &again, sent.data, sent.length, NULL);
    demand(status != FORMFIT_BAD_SCHEMA, "the definitions are no tool list");
    formfit_tools_free(again);
    const formfit_tool *tool;
    for (size_t i = 0; i < MOST_VALUES && (tool = formfit_tools_at(tools, i)) != NULL; i++) {
        ff_text arguments = take_line(&values);
        judge_call(t, formfit_tools_restore(context, tools, tool->adapted_name, arguments.data,
                                            arguments.length, 0));
    }
    formfit_tools_free(tools);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t targets = 0;
    while (formfit_target_name((formfit_target)targets)) {
        targets++;
    }
    trial t = {.bytes = size,
               .options = {.target = (formfit_target)(size % FF_MAX(targets, 1)),
                           .as_tool = size % 2 == 0},
               .copy = {.allocator = &ff_system_allocator}};
    t.context = metered_context(&t.meter);
    ff_text rest = {(const char *)data, size};
    ff_text source = take_line(&rest);
    (ff_text_starts(source, "[") ? try_tools : try_schema)(&t, source, rest);
    formfit_context_free(t.context);
    ff_buffer_free(&t.copy);
    return 0;
}
