/* Replies as models really write them, and what restoring makes of them. */
#include <pthread.h>

#include <stdio.h>

#include "adapt/adapted.h"

static const char pantry[] =
    "{'type':'object','properties':{'shelf no':{'type':'integer','maximum':9},'note':{},"
    "'jars':{'type':'object','additionalProperties':{'type':'integer','minimum':0}},"
    "'size':{'enum':['Small','Large']},'at':{'type':'array','prefixItems':[{'type':'string'},{'"
    "type':'integer'}],'items':false}},"
    "'required':['jars']}";

static formfit_status restore(const adapted *a, const char *reply, unsigned flags) {
    reply = json(reply);
    return formfit_restore(a->context, a->adapter, reply, strlen(reply), flags);
}

static void assert_restores(const adapted *a, const char *reply, const char *expected,
                            const char *repair) {
    assert_int_equal(restore(a, reply, 0), FORMFIT_VALID);
    const formfit_result *result = formfit_last_result(a->context);
    assert_string_equal(result->value.data, json(expected));
    assert_string_equal(result->repair_count > 0 ? result->repairs[0].kind : "", repair);
}

static void assert_fails(const adapted *a, const char *reply, unsigned flags, formfit_status status,
                         const char *location) {
    assert_int_equal(restore(a, reply, flags), status);
    const formfit_result *result = formfit_last_result(a->context);
    assert_null(result->value.data);
    assert_int_equal(result->error_count, 1);
    assert_string_equal(result->errors[0].instance_location.data, location);
}

static void a_raw_reply_is_found_and_mended(void **state) {
    adapted a = adapt_text(*state, pantry, FORMFIT_TARGET_PORTABLE);
    assert_restores(&a, "```json\n{'jars':[{'key':'fig','value':2}],'size':null}\n```",
                    "{'jars':{'fig':2}}", "fence");
    assert_restores(&a, "{'jars':[],'size':'LARGE'}", "{'jars':{},'size':'Large'}", "enum_case");
    assert_restores(&a, "{'jars':[],'note':'plain words'}", "{'jars':{},'note':'plain words'}",
                    "unquoted_text");
    assert_restores(&a, "{'jars':[],'note':{'a':[1]}}", "{'jars':{},'note':{'a':[1]}}",
                    "value_for_text");
    assert_int_equal(restore(&a, "{'jars':[{'key':'fig','value':2}", 0), FORMFIT_TRUNCATED);
    assert_fails(&a, "{'jars':[],'note':'[1,'}", 0, FORMFIT_INVALID, "/note");
    adapted_free(&a);
}

static void loose_json_in_place_of_json_text_is_not_taken_for_a_string(void **state) {
    static const char *const loose[] = {"True",
                                        "True ",
                                        "None\\n",
                                        "-Infinity",
                                        "+5",
                                        ".5",
                                        "1,000",
                                        "007",
                                        "(1, 2)",
                                        "```json\\n{}\\n```",
                                        "\\u201Chi\\u201D"};
    static const char *const plain[] = {"42 apples", "2024-01-02", "10.0.0.1", "None left", "-"};
    adapted a = adapt_text(*state, pantry, FORMFIT_TARGET_PORTABLE);
    char reply[80];
    for (size_t i = 0; i < FF_COUNT(loose); i++) {
        (void)snprintf(reply, sizeof reply, "{'jars':[],'note':'%s'}", loose[i]);
        assert_fails(&a, reply, 0, FORMFIT_INVALID, "/note");
    }
    for (size_t i = 0; i < FF_COUNT(plain); i++) {
        (void)snprintf(reply, sizeof reply, "{'jars':[],'note':'%s'}", plain[i]);
        assert_int_equal(restore(&a, reply, 0), FORMFIT_VALID);
    }
    adapted_free(&a);
}

static void a_value_in_place_of_its_text_is_not_taken_for_another_variant(void **state) {
    adapted a = adapt_text(*state, "{'type':['object','null'],'properties':{'k':{'$ref':'#'}}}",
                           FORMFIT_TARGET_PORTABLE);
    assert_fails(&a, "{'value':{'k':{'k':{'k':{'k':{}}}}}}", 0, FORMFIT_INVALID, "/value/k");
    adapted_free(&a);
    a = adapt_text(
        *state,
        "{'anyOf':[{'properties':{'t':{'const':'a'},'v':{}},'required':['t']},{'properties':{'t':{'"
        "const':'b'},'v':{'additionalProperties':{}}},'required':['t']}]}",
        FORMFIT_TARGET_OPENAI);
    assert_fails(&a, "{'value':{'t':'a','v':[1]}}", 0, FORMFIT_INVALID, "/value");
    adapted_free(&a);
}

static void an_exact_restore_repairs_nothing(void **state) {
    adapted a = adapt_text(*state, pantry, FORMFIT_TARGET_PORTABLE);
    assert_int_equal(restore(&a, "{'jars':[],'size':null}", FORMFIT_RESTORE_EXACT), FORMFIT_VALID);
    assert_int_equal(restore(&a, "Sure: {'jars':[]}", FORMFIT_RESTORE_EXACT), FORMFIT_MALFORMED);
    assert_fails(&a, "{'jars':[],'size':'LARGE'}", FORMFIT_RESTORE_EXACT, FORMFIT_INVALID, "/size");
    assert_fails(&a, "{'jars':[],'note':'plain'}", FORMFIT_RESTORE_EXACT, FORMFIT_INVALID, "/note");
    adapted_free(&a);
}

static void a_required_null_is_never_invented(void **state) {
    adapted a = adapt_text(
        *state,
        "{'properties':{'a':{'type':['string','null']},'b':{'type':'string'}},'required':['a']}",
        FORMFIT_TARGET_OPENAI);
    assert_restores(&a, "{'a':null}", "{'a':null}", "");
    assert_fails(&a, "{'b':null}", 0, FORMFIT_INVALID, "");
    adapted_free(&a);
}

static void a_key_with_two_values_is_ambiguous(void **state) {
    adapted a = adapt_text(*state, pantry, FORMFIT_TARGET_OPENAI);
    assert_fails(&a, "{'jars':[{'key':'a','value':1},{'key':'\\u0061','value':2}]}", 0,
                 FORMFIT_AMBIGUOUS, "/jars/1/value");
    assert_restores(
        &a, "{'jars':[{'key':'a','value':1},{'key':'b','value':2},{'key':'a','value':1.0}]}",
        "{'jars':{'a':1,'b':2}}", "repeated_pair");
    assert_fails(&a, "{'jars':[],'note':'{\\'a\\':1,\\'a\\':2}'}", 0, FORMFIT_AMBIGUOUS, "/note");
    adapted_free(&a);
    a = adapt_text(
        *state, "{'properties':{'a':{'type':'integer'}},'additionalProperties':{'type':'integer'}}",
        FORMFIT_TARGET_OPENAI);
    assert_fails(&a, "{'a':1,'other_properties':[{'key':'a','value':2}]}", 0, FORMFIT_AMBIGUOUS,
                 "/other_properties/0/value");
    adapted_free(&a);
}

static void a_tuple_with_a_gap_is_invalid(void **state) {
    adapted a = adapt_text(*state, pantry, FORMFIT_TARGET_OPENAI);
    assert_fails(&a, "{'jars':[],'at':{'item_0':null,'item_1':4}}", 0, FORMFIT_INVALID,
                 "/at/item_1");
    adapted_free(&a);
}

static void errors_are_located_in_the_value_or_in_the_reply(void **state) {
    static const char *const faults[][3] = {
        {"{'jars':[{'key':'a','value':1},{'key':'b/c','value':-1}]}", "/jars/b~1c",
         "/jars/1/value"},
        {"{'jars':[],'shelf_no':10}", "/shelf no", "/shelf_no"},
    };
    adapted a = adapt_text(*state, pantry, FORMFIT_TARGET_ANTHROPIC);
    for (size_t i = 0; i < FF_COUNT(faults); i++) {
        assert_fails(&a, faults[i][0], 0, FORMFIT_INVALID, faults[i][1]);
        assert_fails(&a, faults[i][0], FORMFIT_RESTORE_REPLY_LOCATIONS, FORMFIT_INVALID,
                     faults[i][2]);
    }
    adapted_free(&a);
    a = adapt_text(*state, "{'type':'array','items':{'properties':{'n':{'minimum':1}}}}",
                   FORMFIT_TARGET_ANTHROPIC);
    assert_fails(&a, "{'value':[{'n':1},{'n':0}]}", FORMFIT_RESTORE_REPLY_LOCATIONS,
                 FORMFIT_INVALID, "/value/1/n");
    adapted_free(&a);
}

static void an_error_within_json_text_says_where_in_it(void **state) {
    adapted a = adapt_text(
        *state, "{'type':'object','properties':{'k':{'$ref':'#'},'n':{'type':'integer'}}}",
        FORMFIT_TARGET_GOOGLE);
    assert_fails(&a, "{'k':{'k':{'k':{'k':'{\\'k\\':{\\'n\\':true}}'}}}}",
                 FORMFIT_RESTORE_REPLY_LOCATIONS, FORMFIT_INVALID, "/k/k/k/k");
    assert_true(ff_text_starts(formfit_last_result(*state)->errors[0].message,
                               "at /k/n in its JSON text: "));
    adapted_free(&a);
}

static void *restore_in_thread(void *adapter) {
    static const char reply[] = "{\"jars\":[{\"key\":\"a\",\"value\":1}]}";
    formfit_context *context = formfit_context_new(NULL);
    bool restored = formfit_restore(context, adapter, reply, strlen(reply), 0) == FORMFIT_VALID;
    formfit_context_free(context);
    return restored ? adapter : NULL;
}

static void threads_share_an_adapter_from_its_first_use(void **state) {
    adapted a = adapt_text(*state, pantry, FORMFIT_TARGET_OPENAI);
    pthread_t threads[4];
    for (size_t i = 0; i < FF_COUNT(threads); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, restore_in_thread, a.adapter), 0);
    }
    for (size_t i = 0; i < FF_COUNT(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
    adapted_free(&a);
}

static formfit_status use_adapter(formfit_context *context, const formfit_adapter *adapter,
                                  formfit_target target) {
    ff_text adapted_text = formfit_adapter_schema(adapter);
    const char *value = json("{'jars':{'a':1},'note':[1],'at':['x'],'size':'Small','u':{'k':[]}}");
    const char *reply = json("{'jars':[{'key':'a','value':-1},{'key':'a','value':-1}],'note':'x'}");
    formfit_status status = formfit_adapter_notes(context, adapter);
    status = status
                 ? status
                 : formfit_check_for(context, adapted_text.data, adapted_text.length, NULL, target);
    status = status ? status : formfit_encode(context, adapter, value, strlen(value));
    return status ? status
                  : formfit_restore(context, adapter, reply, strlen(reply),
                                    FORMFIT_RESTORE_REPLY_LOCATIONS);
}

static formfit_status use_everything(formfit_context *context) {
    const char *text =
        json("{'allOf':[{'properties':{'u':{'$ref':'#/$defs/"
             "u'},'e':{'enum':[1,2,3,4,5,6,7,8,9,10,11,12,13,'1'],'maximum':20}}}],"
             "'properties':{'shelf "
             "no':{'type':'integer','exclusiveMaximum':9},'note':{},'size':{'enum':['Small']},"
             "'jars':{'additionalProperties':{'type':'integer','minimum':0}},'at':{'prefixItems':[{"
             "'type':'string'}]}},"
             "'$defs':{'u':{'anyOf':[{'additionalProperties':{'$ref':'#/$defs/"
             "u'}},{'items':{'type':'null'}}]}}}");
    formfit_schema *schema;
    formfit_status status = formfit_schema_compile(context, &schema, text, strlen(text), NULL);
    static const formfit_target targets[] = {FORMFIT_TARGET_OPENAI, FORMFIT_TARGET_GOOGLE};
    for (size_t i = 0; i < FF_COUNT(targets) && schema && status != FORMFIT_NO_MEMORY; i++) {
        formfit_adapter *adapter;
        status = formfit_adapt(context, &adapter, schema,
                               &(formfit_adapt_options){.target = targets[i]});
        status = status ? status : use_adapter(context, adapter, targets[i]);
        formfit_adapter_free(adapter);
    }
    formfit_schema_free(schema);
    return status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    fail_each_allocation(use_everything, FORMFIT_INVALID);
}

static void a_path_in_json_text_does_not_become_control_characters(void **state) {
    adapted a = adapt_text(*state, "{'properties':{'x':{}}}", FORMFIT_TARGET_OPENAI);
    const char *reply = json("{'x':'\\'C:\\\\temp\\\\new.txt\\''}");
    assert_int_equal(formfit_restore(*state, a.adapter, reply, strlen(reply), 0),
                     FORMFIT_AMBIGUOUS);
    assert_int_equal(
        formfit_restore(*state, a.adapter, reply, strlen(reply), FORMFIT_RESTORE_EXACT),
        FORMFIT_VALID);
    adapted_free(&a);
}

static void a_value_that_its_type_reads_raw_is_not_fitted(void **state) {
    adapted a = adapt_text(
        *state,
        "{'properties':{'tags':{}},'x-formfit-shown':{'properties':{'n':{'type':'integer'},'tags':{"
        "'type':'array','items':{'type':'string'},'x-formfit-raw':true}}}}",
        FORMFIT_TARGET_OPENAI);
    const char *reply = json("{'n':null,'tags':'red|green'}");
    assert_schema_has(&a, "'tags':{'type':['array','null'],'items':{'type':'string'}}");
    assert_int_equal(formfit_restore(*state, a.adapter, reply, strlen(reply), 0), FORMFIT_VALID);
    assert_string_equal(formfit_last_result(*state)->value.data, json("{'tags':'red|green'}"));
    adapted_free(&a);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_in_json_text_does_not_become_control_characters),
        cmocka_unit_test(a_value_that_its_type_reads_raw_is_not_fitted),
        cmocka_unit_test(a_raw_reply_is_found_and_mended),
        cmocka_unit_test(loose_json_in_place_of_json_text_is_not_taken_for_a_string),
        cmocka_unit_test(a_value_in_place_of_its_text_is_not_taken_for_another_variant),
        cmocka_unit_test(an_exact_restore_repairs_nothing),
        cmocka_unit_test(a_required_null_is_never_invented),
        cmocka_unit_test(a_key_with_two_values_is_ambiguous),
        cmocka_unit_test(a_tuple_with_a_gap_is_invalid),
        cmocka_unit_test(errors_are_located_in_the_value_or_in_the_reply),
        cmocka_unit_test(an_error_within_json_text_says_where_in_it),
        cmocka_unit_test(threads_share_an_adapter_from_its_first_use),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
