/* Reports stay small and quick, whatever the schema and the instance. */
#include "support/compact.h"

typedef struct job {
    formfit_context *context;
    ff_buffer schema;
    ff_buffer instance;
    formfit_schema *compiled;
    formfit_status status;
    const formfit_output *output; /* Or NULL, to validate */
} job;

static job new_job(formfit_context *context) {
    return (job){.context = context,
                 .schema.allocator = &ff_system_allocator,
                 .instance.allocator = &ff_system_allocator};
}

static void *judge(void *user) {
    job *j = user;
    const ff_buffer *text = &j->instance;
    j->status = j->output ? formfit_validate_output(j->context, j->compiled, text->data,
                                                    text->length, *j->output)
                          : formfit_validate(j->context, j->compiled, text->data, text->length);
    return NULL;
}

/* Runs the job on a small stack, and frees it. */
static const formfit_result *run(job *j, formfit_status expected) {
    j->compiled = compile(j->context, ff_buffer_text(&j->schema).data, NULL);
    run_on_small_stack(judge, j);
    formfit_schema_free(j->compiled);
    ff_buffer_free(&j->schema);
    ff_buffer_free(&j->instance);
    assert_int_equal(j->status, expected);
    return formfit_last_result(j->context);
}

/* Each of `levels` definitions applies the next one `ways` times. */
static void put_chain(ff_buffer *out, const char *keyword, int levels, int ways, const char *last) {
    put_repeated(out, "{`$ref`:`#/$defs/0`,`$defs`:{", 1);
    for (int i = 0; i < levels; i++) {
        ff_put_format(out, "\"%d\":{\"%s\":[", i, keyword);
        for (int way = 0; way < ways; way++) {
            ff_put_format(out, "%s{\"$ref\":\"#/$defs/%d\"}", way ? "," : "", i + 1);
        }
        ff_put(out, "]},");
    }
    ff_put_format(out, "\"%d\":%s}}", levels, quoted(last));
}

static void put_nested(ff_buffer *out, size_t depth, const char *innermost) {
    put_repeated(out, "{`a`:", depth);
    put_repeated(out, innermost, 1);
    put_repeated(out, "}", depth);
}

static void the_deepest_error_is_found_through_twenty_mixins_a_level(void **state) {
    job j = new_job(*state);
    put_chain(&j.schema, "allOf", 20, 1, "{`type`:`object`,`properties`:{`a`:{`$ref`:`#`}}}");
    put_nested(&j.instance, 500, "7");
    const formfit_result *result = run(&j, FORMFIT_INVALID);
    assert_int_equal(result->error_count, 1);
    assert_int_equal(result->errors->instance_location.length, 1000);
    assert_string_equal(result->errors->message.data, "must be an object, got the number 7");
}

static void doubling_references_give_one_error(void **state) {
    static const char *const keywords[] = {"allOf", "anyOf", "oneOf"};
    for (size_t i = 0; i < FF_COUNT(keywords); i++) {
        job j = new_job(*state);
        put_chain(&j.schema, keywords[i], 40, 2, "{`properties`:{`a`:{`minimum`:3}}}");
        put_nested(&j.instance, 1, "1");
        run(&j, FORMFIT_INVALID);
        assert_feedback(*state, "/a: must be at least 3, got 1");
    }
}

static void very_wide_unions_leave_enough_work_to_find_the_cause(void **state) {
    job j = new_job(*state);
    put_chain(&j.schema, "anyOf", 40, 100, "{`type`:`object`,`properties`:{`a`:{`$ref`:`#`}}}");
    put_nested(&j.instance, 5, "1");
    run(&j, FORMFIT_INVALID);
    assert_feedback(*state, "/a/a/a/a/a: must be an object, got the number 1");
}

static void unions_that_double_at_each_level_lead_to_the_deepest_error(void **state) {
    job j = new_job(*state);
    put_repeated(&j.schema,
                 "{`type`:`object`,`anyOf`:[{`properties`:{`a`:{`$ref`:`#`}}},"
                 "{`properties`:{`a`:{`$ref`:`#`},`b`:{}}}]}",
                 1);
    put_nested(&j.instance, 400, "7");
    const formfit_result *result = run(&j, FORMFIT_INVALID);
    assert_int_equal(result->error_count, 1);
    assert_int_equal(result->errors->instance_location.length, 800);
}

static void annotations_of_doubling_references_are_listed_once(void **state) {
    job j = new_job(*state);
    j.output = &(formfit_output){FORMFIT_OUTPUT_DETAILED};
    put_chain(&j.schema, "allOf", 40, 2, "{`title`:`End`}");
    ff_put(&j.instance, "1");
    const char *end = strstr(run(&j, FORMFIT_VALID)->value.data, "End");
    assert_non_null(end);
    assert_null(strstr(end + 1, "End"));
}

static void *note_largest(void *user, void *block, size_t size) {
    size_t *largest = user;
    *largest = FF_MAX(*largest, size);
    return ff_system_allocator.resize(NULL, block, size);
}

static void many_references_on_many_items_are_annotated_in_little_memory(void **state) {
    (void)state;
    size_t largest = 0;
    const formfit_options options = {
        .allocator = {note_largest, ff_system_allocator.release, &largest}};
    job j = new_job(formfit_context_new(&options));
    j.output = &(formfit_output){FORMFIT_OUTPUT_BASIC};
    put_repeated(&j.schema, "{`items`:{`$id`:`urn:chain`,", 1);
    size_t brace = j.schema.length;
    put_chain(&j.schema, "allOf", 60, 2, "{`minimum`:0}");
    j.schema.data[brace] = ' ';
    ff_put_char(&j.schema, '}');
    ff_put_char(&j.instance, '[');
    put_repeated(&j.instance, "123456789012345678901234567890.5,", 10000);
    ff_put(&j.instance, "1]");
    run(&j, FORMFIT_VALID);
    assert_in_range(largest, 1, 16 << 20);
    formfit_context_free(j.context);
}

static void errors_past_the_limit_are_left_out_and_flagged(void **state) {
    for (size_t count = 100; count <= 101; count++) {
        job j = new_job(*state);
        put_repeated(&j.schema, "{`items`:{`type`:`null`}}", 1);
        ff_put(&j.instance, "[");
        put_repeated(&j.instance, "1,", count);
        ff_put(&j.instance, "null]");
        const formfit_result *result = run(&j, FORMFIT_INVALID);
        assert_int_equal(result->error_count, 100);
        assert_int_equal(result->more_errors, count > 100);
    }
}

static void a_long_value_is_quoted_in_part(void **state) {
    (void)state;
    formfit_context *context = formfit_context_new(&(formfit_options){.limits.quoted_chars = 5});
    validate_case(context, FORMFIT_DIALECT_2020_12, "{`type`:`null`}", "`ééééééééé`");
    assert_feedback(context, "(root): must be null, got the string `éééé...");
    formfit_context_free(context);
}

static void a_huge_enum_is_listed_in_part_but_searched_whole(void **state) {
    job j = new_job(*state);
    ff_put(&j.schema, "{\"enum\":[");
    for (int i = 0; i < 20000; i++) {
        ff_put_format(&j.schema, "\"%d\",", i);
    }
    put_repeated(&j.schema, "`Europe/Lisbon`]}", 1);
    put_repeated(&j.instance, "`Europe/Lisboa`", 1);
    ff_text message = run(&j, FORMFIT_INVALID)->errors->message;
    assert_in_range(message.length, 1, 300);
    assert_non_null(strstr(message.data, quoted("19977 others")));
    assert_non_null(strstr(message.data, quoted("did you mean `Europe/Lisbon`?")));
}

static void a_huge_key_is_not_repeated_in_a_hundred_locations(void **state) {
    job j = new_job(*state);
    put_repeated(&j.schema, "{`additionalProperties`:{`items`:{`type`:`null`}}}", 1);
    put_repeated(&j.instance, "{`", 1);
    put_repeated(&j.instance, "0123456789", 200000);
    put_repeated(&j.instance, "`:[1", 1);
    put_repeated(&j.instance, ",1", 50);
    ff_put(&j.instance, "]}");
    const formfit_result *result = run(&j, FORMFIT_INVALID);
    assert_in_range(result->error_count, 1, 5);
    assert_true(result->more_errors);
}

static formfit_status report_many_kinds(formfit_context *context) {
    const char *text =
        quoted("{`title`:`T`,`required`:[`city`],`dependentRequired`:{`u`:[`v`]},"
               "`unevaluatedProperties`:false,`properties`:{`u`:{`$ref`:`#/$defs/u`}},"
               "`$defs`:{`u`:{`anyOf`:[{`required`:[`a`]},{`required`:[`b`]}]}}}");
    const char *instance = quoted("{`u`:{},`ctiy`:1}");
    formfit_schema *schema;
    formfit_status status = formfit_schema_compile(context, &schema, text, strlen(text), NULL);
    if (status == FORMFIT_VALID) {
        status = formfit_validate_output(context, schema, "1", 1, FORMFIT_OUTPUT_DETAILED);
    }
    if (status == FORMFIT_VALID) {
        status = formfit_validate_output(context, schema, instance, strlen(instance),
                                         FORMFIT_OUTPUT_DETAILED);
    }
    if (status == FORMFIT_INVALID) {
        assert_int_equal(formfit_last_result(context)->error_count, 4);
    }
    formfit_schema_free(schema);
    return status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    fail_each_allocation(report_many_kinds, FORMFIT_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CONTEXT(the_deepest_error_is_found_through_twenty_mixins_a_level),
        WITH_CONTEXT(doubling_references_give_one_error),
        WITH_CONTEXT(very_wide_unions_leave_enough_work_to_find_the_cause),
        WITH_CONTEXT(unions_that_double_at_each_level_lead_to_the_deepest_error),
        WITH_CONTEXT(annotations_of_doubling_references_are_listed_once),
        cmocka_unit_test(many_references_on_many_items_are_annotated_in_little_memory),
        WITH_CONTEXT(errors_past_the_limit_are_left_out_and_flagged),
        WITH_CONTEXT(a_long_value_is_quoted_in_part),
        WITH_CONTEXT(a_huge_enum_is_listed_in_part_but_searched_whole),
        WITH_CONTEXT(a_huge_key_is_not_repeated_in_a_hundred_locations),
        WITH_CONTEXT(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
