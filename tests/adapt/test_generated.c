/* Generated schemas and values through every target. FORMFIT_ROUNDS sets how many schemas. */
#include <stdio.h>
#include <stdlib.h>

#include "adapt/adapted.h"
#include "adapt/generate.h"

enum {
    VALUES = 10
};

typedef struct counts {
    size_t round_trips;
    size_t restored;
} counts;

static void try_values(adapted *a, const formfit_schema *schema, const ff_value *source,
                       uint64_t *seed, bool explicit, counts *seen) {
    ff_buffer value = {.allocator = &ff_system_allocator};
    ff_document sent = parse(a->adapter ? formfit_adapter_schema(a->adapter) : FF_TEXT("{}"));
    for (size_t i = 0; i < VALUES; i++) {
        generate_value(&value, seed, source);
        ff_text text = ff_buffer_text(&value);
        if (formfit_verdict(a->context, schema, text.data, text.length) == FORMFIT_VALID) {
            formfit_status status = a->adapter ? round_trip(a, text) : FORMFIT_BAD_SCHEMA;
            if (status != FORMFIT_VALID && explicit) {
                puts(a->label); /* cmocka would cut it short. */
                fail_msg("for %s it cannot hold %s\n%s", formfit_target_name(a->target), text.data,
                         formfit_feedback(a->context).data);
            }
            seen->round_trips += status == FORMFIT_VALID;
        }
        /* As a model would that ignores the adapted shape. */
        if (a->adapter) {
            restores_validly(a, schema, text);
        }
        /* As a model would that follows the adapted schema and no description. */
        generate_value(&value, seed, sent.root);
        seen->restored += a->adapter && restores_validly(a, schema, ff_buffer_text(&value));
    }
    ff_document_free(&sent);
    ff_buffer_free(&value);
}

static void try_schemas(formfit_context *context, bool explicit) {
    const char *setting = getenv("FORMFIT_ROUNDS");
    size_t rounds = setting ? strtoul(setting, NULL, 10) : 300;
    ff_buffer text = {.allocator = &ff_system_allocator};
    counts seen = {0};
    uint64_t seed = 1 + explicit;
    for (size_t round = 0; round < rounds; round++) {
        ff_buffer_clear(&text);
        generate_schema(&text, &seed, explicit);
        formfit_schema *schema = compile(context, ff_buffer_text(&text).data, NULL);
        ff_document source = parse(ff_buffer_text(&text));
        EACH_TARGET(target) {
            adapted a = adapt_compiled(context, schema, target, text.data);
            try_values(&a, schema, source.root, &seed, explicit, &seen);
            assert_true(!a.adapter || formfit_adapter_notes(context, a.adapter) == FORMFIT_VALID);
            adapted_free(&a);
        }
        ff_document_free(&source);
        formfit_schema_free(schema);
    }
    ff_buffer_free(&text);
    assert_true(seen.round_trips > rounds * VALUES * 3);
    assert_true(seen.restored > rounds * VALUES * 3);
}

static void every_valid_value_of_an_explicit_schema_makes_the_round_trip(void **state) {
    try_schemas(*state, true);
}

static void no_value_of_any_schema_comes_back_altered(void **state) {
    try_schemas(*state, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_valid_value_of_an_explicit_schema_makes_the_round_trip),
        cmocka_unit_test(no_value_of_any_schema_comes_back_altered),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
