/* What `check --for` finds in schemas that were not adapted. */
#include <time.h>

#include "adapt/adapted.h"

#define X_IS(schema)                                                                               \
    "{'type':'object','properties':{'x':" schema "},'required':['x'],'additionalProperties':"      \
    "false}"
#define GENAI_X_IS(schema) "{'type':'OBJECT','properties':{'x':" schema "}}"

typedef struct finding {
    formfit_target target;
    const char *schema;
    const char *location;
    const char *words;
} finding;

static formfit_status check(formfit_context *context, const char *schema, formfit_target target) {
    return formfit_check_for(context, schema, strlen(schema), NULL, target);
}

static void each_refusal_has_its_location(void **state) {
    static const finding refusals[] = {
        {FORMFIT_TARGET_OPENAI, "{'type':'string'}", "", "root"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'type':'object'}"), "/properties/x", "additionalProperties"},
        {FORMFIT_TARGET_OPENAI,
         X_IS("{'type':'object','properties':{'a':{'type':'null'}},'additionalProperties':false}"),
         "/properties/x/properties/a", "required"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'type':'array'}"), "/properties/x", "items"},
        {FORMFIT_TARGET_OPENAI, X_IS("true"), "/properties/x", "type"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'$ref':'#','title':'T'}"), "/properties/x/title",
         "beside $ref"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'type':'string','format':'uri'}"), "/properties/x/format",
         "format"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'type':'string','pattern':'(?!a)'}"),
         "/properties/x/pattern", "lookaround"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'enum':['a\\nb']}"), "/properties/x/enum/0", "line break"},
        {FORMFIT_TARGET_GOOGLE, GENAI_X_IS("{'type':'STRING','enum':['a','']}"),
         "/properties/x/enum/1", "not empty"},
        {FORMFIT_TARGET_OPENAI_BASIC, X_IS("{'type':'integer','minimum':1}"),
         "/properties/x/minimum", "minimum"},
        {FORMFIT_TARGET_ALIBABA,
         X_IS("{'type':'array','items':{'type':'null'},'uniqueItems':true}"),
         "/properties/x/uniqueItems", "uniqueItems"},
        {FORMFIT_TARGET_ANTHROPIC, X_IS("{'type':'array','items':{'$ref':'#'}}"),
         "/properties/x/items/$ref", "recursion"},
        {FORMFIT_TARGET_ANTHROPIC, X_IS("{'type':['string','null'],'enum':['a',null]}"),
         "/properties/x/enum", "list of types"},
        {FORMFIT_TARGET_ANTHROPIC, X_IS("{'type':'array','items':{'type':'null'},'minItems':2}"),
         "/properties/x/minItems", "above 1"},
        {FORMFIT_TARGET_ANTHROPIC, X_IS("{'type':'string','anyOf':[{'const':'a'}]}"),
         "/properties/x/anyOf", "beside a union"},
        {FORMFIT_TARGET_ANTHROPIC,
         "{'type':'object','properties':{'a b':{'type':'null'}},'additionalProperties':false}",
         "/properties/a b", "property name"},
        {FORMFIT_TARGET_GOOGLE, "{'type':'object','properties':{'x':{'type':['string','null']}}}",
         "/properties/x/type", "nullable"},
        {FORMFIT_TARGET_GOOGLE, GENAI_X_IS("{'type':'OBJECT'}"), "/properties/x", "no properties"},
        {FORMFIT_TARGET_GOOGLE, GENAI_X_IS("{'type':'STRING','format':'email'}"),
         "/properties/x/format", "format"},
        {FORMFIT_TARGET_GOOGLE,
         "{'type':'object','properties':{'x':{'type':'string'}},'required':['y']}", "/required/0",
         "among the properties"},
        {FORMFIT_TARGET_GOOGLE_JSON, X_IS("{'$ref':'#'}"), "/properties/x/$ref", "cycle"},
        {FORMFIT_TARGET_PORTABLE, X_IS("{'enum':[1]}"), "/properties/x/enum/0", "integer"},
    };
    const formfit_result *result = formfit_last_result(*state);
    for (const finding *f = refusals; f < refusals + FF_COUNT(refusals); f++) {
        assert_int_equal(check(*state, json(f->schema), f->target), FORMFIT_BAD_SCHEMA);
        assert_string_equal(result->errors[0].keyword_location.data, f->location);
        assert_non_null(strstr(result->errors[0].message.data, f->words));
        assert_int_equal(result->error_count, 1);
    }
}

static void what_is_accepted_but_not_enforced_is_a_warning(void **state) {
    static const finding warnings[] = {
        {FORMFIT_TARGET_OPENAI, X_IS("{'type':'string','default':'a'}"), "/properties/x/default",
         "may refuse"},
        {FORMFIT_TARGET_GOOGLE_JSON, X_IS("{'type':'string','maxLength':3}"),
         "/properties/x/maxLength", "does not enforce"},
        {FORMFIT_TARGET_LLAMACPP, X_IS("{'type':'number','minimum':1}"), "/properties/x/minimum",
         "only on integers"},
        {FORMFIT_TARGET_LLAMACPP, X_IS("{'type':'string','pattern':'a+'}"), "/properties/x/pattern",
         "between ^ and $"},
    };
    const formfit_result *result = formfit_last_result(*state);
    for (const finding *f = warnings; f < warnings + FF_COUNT(warnings); f++) {
        assert_int_equal(check(*state, json(f->schema), f->target), FORMFIT_VALID);
        assert_int_equal(result->note_count, 1);
        assert_string_equal(result->notes[0].keyword_location.data, f->location);
        assert_non_null(strstr(result->notes[0].message.data, f->words));
    }
}

static void budgets_count_a_definition_at_each_use(void **state) {
    const char *schema =
        json("{'type':'object','additionalProperties':false,'properties':{'a':{'$ref':'#/$defs/"
             "d'},'b':{'$ref':'#/$defs/d'},'c':{'$ref':'#/$defs/d'},'d':{'$ref':'#/$defs/"
             "d'},'e':{'$ref':'#/$defs/d'}},"
             "'$defs':{'d':{'type':'object','additionalProperties':false,'properties':{'p':{'const'"
             ":1},'q':{'const':1},'r':{'const':1},'s':{'const':1}}}}}");
    assert_int_equal(check(*state, schema, FORMFIT_TARGET_ANTHROPIC), FORMFIT_BAD_SCHEMA);
    assert_string_equal(
        formfit_last_result(*state)->errors[0].message.data,
        "anthropic allows 24 optional properties in a request, and the schema has 25");
}

static void many_references_take_linear_time(void **state) {
    enum {
        DEFINITIONS = 40000
    };
    ff_buffer schema = {.allocator = &ff_system_allocator};
    ff_put(&schema, json("{'$defs':{"));
    for (int i = 0; i < DEFINITIONS; i++) {
        ff_put_format(&schema, "\"d%d\":{\"$ref\":\"#/$defs/last\"},", i);
    }
    ff_put(&schema, json("'last':{'type':'null'}},'type':'object'}"));
    clock_t before = clock();
    assert_int_equal(check(*state, ff_buffer_text(&schema).data, FORMFIT_TARGET_GOOGLE_JSON),
                     FORMFIT_VALID);
    assert_true(IS_SLOW_BUILD || clock() - before < CLOCKS_PER_SEC / 2);
    ff_buffer_free(&schema);
}

static void an_unusable_schema_fails_for_every_target(void **state) {
    EACH_TARGET(target) {
        assert_int_equal(check(*state, json("{'type':'text'}"), target), FORMFIT_BAD_SCHEMA);
        assert_int_equal(check(*state, "{", target), FORMFIT_BAD_SCHEMA);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_refusal_has_its_location),
        cmocka_unit_test(what_is_accepted_but_not_enforced_is_a_warning),
        cmocka_unit_test(budgets_count_a_definition_at_each_use),
        cmocka_unit_test(many_references_take_linear_time),
        cmocka_unit_test(an_unusable_schema_fails_for_every_target),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
