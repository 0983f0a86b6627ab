/* Any allocation may fail, and a context that has been used needs none. */
#include "safety/trial.h"

static const char library[] =
    "{`$id`:`https://example.com/library`,`$defs`:{"
    "`list`:{`$id`:`list`,`items`:{`$dynamicRef`:`#item`},`$defs`:{`any`:{`$dynamicAnchor`:`item`}}"
    "},"
    "`words`:{`$id`:`words`,`$ref`:`list`,`$defs`:{`word`:{`$dynamicAnchor`:`item`,"
    "`pattern`:`^(\\\\p{L})\\\\1`}}}}}";

static const char loaded[] = "{\"$schema\":\"http://json-schema.org/draft-04/schema#\","
                             "\"definitions\":{\"a b\":{\"multipleOf\":1000000000000000000003}}}";

static const char everything[] =
    "{`$id`:`https://example.com/root`,`title`:`a`,`title`:`b`,`unevaluatedProperties`:false,"
    "`properties`:{"
    "`words`:{`$ref`:`words`},"
    "`big`:{`$ref`:`loaded#/definitions/a%20b`},"
    "`schema`:{`$ref`:`http://json-schema.org/draft-07/schema`},"
    "`pet`:{`oneOf`:[<3,{`properties`:{`kind`:{`const`:`k@`}},`required`:[`kind`]}>]},"
    "`mixed`:{`allOf`:[{`required`:[`a`]},{`properties`:{`a`:{`format`:`idn-hostname`}}}]},"
    "`set`:{`uniqueItems`:true,`contains`:{`enum`:[<9,[@]>]},`unevaluatedItems`:{`type`:`number`}},"
    "`same`:{`enum`:[1,2,3,4,<2,{<20,`@`:1>,`z`:1}>]},"
    "`doubling`:{`$ref`:`#/$defs/0`,`unevaluatedProperties`:false}},"
    "`patternProperties`:{`^x-`:{`format`:`regex`}},`dependentRequired`:{`pet`:[`set`]},"
    "`$defs`:{<12:`@`:{`allOf`:[{`$ref`:`#/$defs/&`},{`$ref`:`#/$defs/&`}]},>"
    "`12`:{`properties`:{`a`:true}},<200,`unused@`:{}>}}";

#define INSTANCE(word, kind)                                                                       \
    "{`words`:[`" word "`],`big`:2000000000000000000006,`schema`:{`type`:`string`},"               \
    "`pet`:{`kind`:`" kind "`,<200,`@`:1>},`mixed`:{`a`:`bücher.example`},`set`:[[1],<20,@>],"    \
    "`same`:{`z`:1,<20,`@`:1>},`doubling`:{`a`:1},`x-1`:`(?\\u003cé\\u003ea)`}"

static bool load(void *user, const char *uri, formfit_text *text) {
    (void)user;
    if (!strstr(uri, "/loaded")) {
        return false;
    }
    *text = ff_text_of(loaded);
    return true;
}

static formfit_status compile_and_validate(formfit_context *context, const char *schema_template,
                                           const char *instance_template) {
    ff_buffer texts[] = {expand(library, 0), expand(schema_template, 0),
                         expand(instance_template, 0)};
    const formfit_resource resource = {"https://example.com/library", ff_buffer_text(&texts[0])};
    const formfit_schema_options options = {.formats = FORMFIT_FORMATS_ASSERT,
                                            .resources = &resource,
                                            .resource_count = 1,
                                            .load = load};
    formfit_schema *schema;
    formfit_document *document = NULL;
    formfit_status status =
        formfit_schema_compile(context, &schema, texts[1].data, texts[1].length, &options);
    if (status == FORMFIT_VALID) {
        status = formfit_document_parse(context, &document, texts[2].data, texts[2].length);
    }
    if (status == FORMFIT_VALID) {
        status = formfit_validate_document(context, schema, document);
    }
    formfit_document_free(document);
    formfit_schema_free(schema);
    for (size_t i = 0; i < FF_COUNT(texts); i++) {
        ff_buffer_free(&texts[i]);
    }
    return status;
}

static formfit_status judge_valid(formfit_context *context) {
    return compile_and_validate(context, everything, INSTANCE("ééa", "k1"));
}

static formfit_status judge_invalid(formfit_context *context) {
    return compile_and_validate(context, everything, INSTANCE("éa", "k9"));
}

static formfit_status compile_faulty(formfit_context *context) {
    return compile_and_validate(
        context,
        "{`allOf`:[{`$ref`:`#/$defs/adress`},{`$ref`:`missing`},{`$ref`:`#`},"
        "{`pattern`:`(`},{`type`:`strng`}],`$defs`:{`address`:{}}}",
        "1");
}

/* Comparing wide objects in different orders takes memory. */
static formfit_status compile_twins(formfit_context *context) {
    return compile_and_validate(context,
                                "{`$ref`:`#a`,`$defs`:{`1`:{`$anchor`:`a`,<20,`@`:1>},"
                                "`2`:{<20,`@`:1>,`$anchor`:`a`}},`x`:{<20,`@`:1>,`z`:1},"
                                "`x`:{`z`:1,<20,`@`:1>}}",
                                "1");
}

static void each_allocation_may_fail_on_a_valid_instance(void **state) {
    (void)state;
    fail_each_allocation(judge_valid, FORMFIT_VALID);
}

static void each_allocation_may_fail_on_an_invalid_instance(void **state) {
    (void)state;
    fail_each_allocation(judge_invalid, FORMFIT_INVALID);
}

static void each_allocation_may_fail_on_a_faulty_schema(void **state) {
    (void)state;
    fail_each_allocation(compile_faulty, FORMFIT_BAD_SCHEMA);
}

static void a_failed_allocation_does_not_make_equal_subschemas_differ(void **state) {
    (void)state;
    fail_each_allocation(compile_twins, FORMFIT_VALID);
}

static const trial warm_trials[] = {
    {"members, unions and mixins", VALID,
     "{`allOf`:[{`required`:[`a`]}],`anyOf`:[{`required`:[`b`]},{`not`:{`required`:[`b`]}}],"
     "`dependentRequired`:{`a`:[`a`]},`unevaluatedProperties`:{`multipleOf`:0.01}}",
     "{`a`:4.35}"},
    {"an invalid instance", INVALID, "{`items`:{`minimum`:3}}", "[4,1]"},
    {"each engine for patterns", VALID,
     "{`allOf`:[{`pattern`:`^é`},{`pattern`:`(?\\u003c=\\\\p{L})a`},{`pattern`:`(a)\\\\1`}]}",
     "`éaa`"},
    {"formats", VALID, "{`anyOf`:[{`format`:`date-time`},{`format`:`email`},{`format`:`uri`}]}",
     "`https://example.com/`"},
    {"many unique items", VALID, "{`uniqueItems`:true}", "[<1000,{`a`:@}>]"},
    {"wide unique items", VALID, "{`uniqueItems`:true}", "[<3,{<30,`@`:1>,`z`:@}>]"},
    {"a wide object", VALID, "{`minProperties`:1}", "{<1000,`@`:1>}"},
    {"dynamic references", VALID, "{`$ref`:`https://json-schema.org/draft/2020-12/schema`}",
     "{`items`:{`not`:{}}}"},
    {"remembered results", VALID, "{`patternProperties`:{`a`:{`$ref`:`#`},`^a`:{`$ref`:`#`}}}",
     "<40:{`a`:>1<40:}>"},
};

static void a_warm_verdict_allocates_nothing(void **state) {
    const trial *t = *state;
    heap counts = {0};
    const formfit_options options = {.allocator = counting_allocator(&counts)};
    formfit_context *context = formfit_context_new(&options);
    ff_buffer source = expand(t->schema, 0);
    ff_buffer text = expand(t->instance, 0);
    formfit_schema *schema =
        compile(context, source.data, &(formfit_schema_options){.formats = FORMFIT_FORMATS_ASSERT});
    for (int round = 0; round < 4; round++) {
        counts.calls = 0;
        assert_int_equal(1 << formfit_verdict(context, schema, text.data, text.length), t->allowed);
    }
    assert_int_equal(counts.calls, 0);
    formfit_schema_free(schema);
    formfit_context_free(context);
    ff_buffer_free(&source);
    ff_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_may_fail_on_a_valid_instance),
        cmocka_unit_test(each_allocation_may_fail_on_an_invalid_instance),
        cmocka_unit_test(each_allocation_may_fail_on_a_faulty_schema),
        cmocka_unit_test(a_failed_allocation_does_not_make_equal_subschemas_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           run_for_each_trial(a_warm_verdict_allocates_nothing, warm_trials, FF_COUNT(warm_trials));
}
