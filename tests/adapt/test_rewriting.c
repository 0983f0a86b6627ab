/* What each kind of schema becomes, and how its values look there. */
#include "adapt/adapted.h"

/* An object whose one required property is `x`. */
#define X_IS(schema) "{'type':'object','properties':{'x':" schema "},'required':['x']}"
#define TREE                                                                                       \
    "{'type':'object','properties':{'n':{'type':'integer'},'kids':{'type':'array','items':{'$ref'" \
    ":'#'}}},'required':['n','kids']}"

typedef struct example {
    formfit_target target;
    const char *schema;
    const char *value;
    const char *encoded;
    const char *part;     /* Of the adapted schema */
    const char *kind;     /* Of a note, */
    const char *location; /* and where it is */
} example;

static void try_examples(void **state, const example *examples, size_t count) {
    for (const example *e = examples; e < examples + count; e++) {
        adapted a = adapt_text(*state, e->schema, e->target);
        assert_encodes(&a, e->value, e->encoded ? e->encoded : e->value);
        assert_schema_has(&a, e->part);
        if (e->kind) {
            assert_noted(&a, e->kind, e->location);
        }
        adapted_free(&a);
        EACH_TARGET(target) {
            a = adapt_text(*state, e->schema, target);
            assert_encodes(&a, e->value, NULL);
            adapted_free(&a);
        }
    }
}

static void exact_rewrites_leave_values_as_they_are(void **state) {
    static const example examples[] = {
        {FORMFIT_TARGET_OPENAI,
         X_IS("{'propertyNames':{'enum':['a']},'additionalProperties':{'type':'integer'},"
              "'required':['a']}"),
         "{'x':{'a':1}}", NULL, "'properties':{'a':{'type':'integer'}},", NULL, NULL},
        {FORMFIT_TARGET_GOOGLE,
         X_IS("{'title':'Id','anyOf':[{'type':'string','title':'Name'},{'type':'integer'}]}"),
         "{'x':1}", NULL, "[{'type':'STRING','title':'Name'},{'type':'INTEGER','title':'Id'}]",
         NULL, NULL},
        {FORMFIT_TARGET_OPENAI,
         X_IS("{'allOf':[{'type':'number','minimum':1},{'type':'integer','minimum':3,'maximum':9}]"
              "}"),
         "{'x':3}", NULL, "{'type':'integer','minimum':3,'maximum':9}", "all_of_merged",
         "/properties/x/allOf"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'enum':['a','bb',3],'type':'string','minLength':2}"),
         "{'x':'bb'}", NULL, "{'type':'string','enum':['bb']}", NULL, NULL},
        {FORMFIT_TARGET_OPENAI, X_IS("{'oneOf':[{'const':'r','title':'Red'},{'const':'g'}]}"),
         "{'x':'g'}", NULL, "'description':'\\'r\\': Red','enum':['r','g']", "one_of_to_any_of",
         "/properties/x/oneOf"},
        {FORMFIT_TARGET_OPENAI,
         X_IS("{'type':'array','prefixItems':[{'type':'number'},{'type':'number'}],'items':false}"),
         "{'x':[1,2.50]}", NULL, "'items':{'type':'number'},'maxItems':2", NULL, NULL},
        {FORMFIT_TARGET_OPENAI, TREE, "{'n':1,'kids':[{'n':2,'kids':[]}]}", NULL,
         "'items':{'$ref':'#'}", NULL, NULL},
        {FORMFIT_TARGET_GOOGLE_JSON, TREE, "{'n':1,'kids':[{'n':2,'kids':[]}]}", NULL,
         "'required':['n'],", "made_optional", "/properties/kids"},
        {FORMFIT_TARGET_GOOGLE, X_IS("{'type':['string','null'],'maxLength':3}"), "{'x':null}",
         NULL, "{'type':'STRING','nullable':true,'maxLength':3}", "types_to_union",
         "/properties/x/type"},
        {FORMFIT_TARGET_GOOGLE, X_IS("{'enum':['a',null]}"), "{'x':null}", NULL,
         "{'type':'STRING','nullable':true,'enum':['a']}", NULL, NULL},
        {FORMFIT_TARGET_GOOGLE, X_IS("{'const':'on'}"), "{'x':'on'}", NULL,
         "{'type':'STRING','enum':['on']}", "const_to_enum", "/properties/x/const"},
        {FORMFIT_TARGET_GOOGLE, X_IS("{'type':'integer','exclusiveMinimum':0}"), "{'x':1}", NULL,
         "{'type':'INTEGER','minimum':1}", "restated", "/properties/x"},
        {FORMFIT_TARGET_GOOGLE_JSON,
         X_IS("{'type':'object','additionalProperties':{'type':'integer'}}"), "{'x':{'k':1}}", NULL,
         "'additionalProperties':{'type':'integer'}", NULL, NULL},
        {FORMFIT_TARGET_LLAMACPP, "{'type':'array','items':{}}", "[1,{'a':null}]", NULL,
         "{'type':'array','items':{'type':['object',", NULL, NULL},
        {FORMFIT_TARGET_ANTHROPIC,
         "{'properties':{'z':{'type':'string','title':'Y'},'a':{'type':'null'}}}", "{}", NULL,
         "{'z':{'type':'string','title':'Y'},'a':", "closed", ""},
        {FORMFIT_TARGET_ANTHROPIC,
         "{'type':'object','properties':{'k':{'type':'string'}},'if':{'required':['k']},'then':{'"
         "properties':{'n':{'type':'integer'}}}}",
         "{'k':'a','n':1}", NULL, "'n':{'type':'integer'}", "described", "/if"},
        {FORMFIT_TARGET_LLAMACPP,
         "{'properties':{'n':{'type':'integer'}},'if':{'properties':{'k':{'const':'a'}}},'then':{'"
         "required':['n']}}",
         "{'k':'b'}", NULL, "'k':{'type':['object',", NULL, NULL},
        {FORMFIT_TARGET_ANTHROPIC,
         "{'properties':{'n':{'type':'integer'}},'anyOf':[{'properties':{'a':{'const':1}}},{'"
         "properties':{'b':{'const':2}}}]}",
         "{'a':1,'b':2}", NULL, "Must be at least one of these", "described", "/anyOf"},
        {FORMFIT_TARGET_OPENAI,
         "{'$id':'urn:list','$ref':'urn:base','$defs':{'item':{'$dynamicAnchor':'item','type':'"
         "string'},'base':{'$id':'urn:base','type':'object','properties':{'x':{'$dynamicRef':'#"
         "item'}},'required':['x'],'$defs':{'item':{'$dynamicAnchor':'item'}}}}}",
         "{'x':'a'}", NULL, "'x':{'type':'string'}", NULL, NULL},
    };
    try_examples(state, examples, FF_COUNT(examples));
}

static void what_a_target_cannot_express_is_reshaped(void **state) {
    static const example examples[] = {
        {FORMFIT_TARGET_GOOGLE, X_IS("{'enum':['','a']}"), "{'x':''}", "{'x':'(empty)'}",
         "'enum':['(empty)','a']", "enum_to_strings", "/properties/x/enum"},
        {FORMFIT_TARGET_OPENAI, "{'type':'array','items':{'type':'integer'}}", "[1]",
         "{'value':[1]}", "'required':['value']", "root_wrapped", ""},
        {FORMFIT_TARGET_OPENAI,
         X_IS("{'type':'object','additionalProperties':{'type':'integer'},'propertyNames':{'"
              "maxLength':3},'minProperties':1}"),
         "{'x':{'a':1}}", "{'x':[{'key':'a','value':1}]}", "'key':{'type':'string','maxLength':3}",
         "map_to_pairs", "/properties/x/additionalProperties"},
        {FORMFIT_TARGET_OPENAI,
         "{'properties':{'other_properties':{'type':'string'}},'required':['other_properties'],'"
         "additionalProperties':true}",
         "{'other_properties':'a','b':[1]}",
         "{'other_properties':'a','other_properties_2':[{'key':'b','value':'[1]'}]}", "JSON text",
         "map_to_pairs", "/additionalProperties"},
        {FORMFIT_TARGET_OPENAI,
         X_IS("{'type':'array','prefixItems':[{'type':'string'},{'type':'integer'}],'items':{'type'"
              ":'boolean'},'minItems':1}"),
         "{'x':['a']}", "{'x':{'item_0':'a','item_1':null,'other_items':[]}}",
         "'item_1':{'type':['integer','null']", "tuple_to_object", "/properties/x"},
        {FORMFIT_TARGET_OPENAI,
         "{'properties':{'a':{'type':['string','null']},'b':{'type':['string','null']}}}",
         "{'b':null}", "{'a':null,'b':{'value':null}}", "'required':['a','b']",
         "optional_to_nullable", "/properties/a"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'enum':['6\\' nail','plain']}"), "{'x':'plain'}", NULL,
         "nail','plain']", "enum_to_strings", "/properties/x/enum"},
        {FORMFIT_TARGET_GOOGLE, X_IS("{'enum':[1,'1',[2]]}"), "{'x':1}", "{'x':'1 (integer)'}",
         "'enum':['1 (integer)','1','[2]']", "enum_to_strings", "/properties/x/enum"},
        {FORMFIT_TARGET_GOOGLE,
         "{'properties':{'a-b':{'type':'string'},'a_b':{'type':'string'},'2':{'type':'string'}}}",
         "{'a-b':'p','a_b':'q','2':'r'}", "{'a_b_2':'p','a_b':'q','_2':'r'}",
         "Stands for \\'a-b\\'", "key_renamed", "/properties/a-b"},
        {FORMFIT_TARGET_GOOGLE, X_IS("{'type':'object','additionalProperties':false}"), "{'x':{}}",
         NULL, "'unused'", "filler_added", "/properties/x"},
        {FORMFIT_TARGET_ANTHROPIC, X_IS("{}"), "{'x':12345678901234567890.10}",
         "{'x':'12345678901234567890.10'}", "Any value", "json_text", "/properties/x"},
        {FORMFIT_TARGET_ANTHROPIC, TREE,
         "{'n':1,'kids':[{'n':2,'kids':[{'n':3,'kids':[{'n':4,'kids':[{'n':5,'kids':[]}]}]}]}]}",
         "{'n':1,'kids':[{'n':2,'kids':[{'n':3,'kids':[{'n':4,'kids':['{\\'n\\':5,\\'kids\\':[]}']}"
         "]}]}]}",
         "JSON text", "json_text", "/properties/kids/items"},
        {FORMFIT_TARGET_OPENAI,
         X_IS("{'type':['array','object'],'items':{'type':'string'},'additionalProperties':{'type':"
              "'string'}}"),
         "{'x':{}}", "{'x':{'object':[]}}", "'required':['object']", "alternative_boxed",
         "/properties/x"},
    };
    try_examples(state, examples, FF_COUNT(examples));
}

static void what_a_target_cannot_enforce_is_put_in_words(void **state) {
    static const example examples[] = {
        {FORMFIT_TARGET_GOOGLE, X_IS("{'type':'null'}"), "{'x':null}", NULL, "Must be null.", NULL,
         NULL},
        {FORMFIT_TARGET_GOOGLE, X_IS("{'type':['string','integer'],'default':3}"), "{'x':1}", NULL,
         "[{'type':'STRING'},{'type':'INTEGER','default':3}]", NULL, NULL},
        {FORMFIT_TARGET_ANTHROPIC, X_IS("{'type':'string','default':null}"), "{'x':'a'}", NULL,
         "{'type':'string'}", "dropped", "/properties/x/default"},
        {FORMFIT_TARGET_GOOGLE, X_IS("{'enum':[1,2],'default':1}"), "{'x':1}", "{'x':'1'}",
         "Default: \\'1\\'.", "described", "/properties/x/default"},
        {FORMFIT_TARGET_ANTHROPIC,
         X_IS("{'type':'integer','description':'Days','minimum':1,'maximum':14}"), "{'x':7}", NULL,
         "'description':'Days. At least 1. At most 14.'", "described", "/properties/x/maximum"},
        {FORMFIT_TARGET_ANTHROPIC,
         X_IS("{'type':'array','items':{'type':'integer'},'minItems':2,'uniqueItems':true}"),
         "{'x':[1,2]}", NULL, "At least 2 items. Items must be unique.", "described",
         "/properties/x/uniqueItems"},
        {FORMFIT_TARGET_ANTHROPIC, X_IS("{'type':'string','pattern':'\\\\bx'}"), "{'x':'x'}", NULL,
         "Matches the regular expression /\\\\bx/.", "described", "/properties/x/pattern"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'type':'string','format':'uri','default':'a:b'}"),
         "{'x':'a:c'}", NULL, "Written as uri. Default: \\'a:b\\'.", "described",
         "/properties/x/format"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'type':'string','not':{'enum':['a','b']}}"), "{'x':'c'}",
         NULL, "Must not be \\'a\\' or \\'b\\'.", "described", "/properties/x/not"},
        {FORMFIT_TARGET_OPENAI, X_IS("{'type':'string','not':{'maxLength':0}}"), "{'x':'c'}", NULL,
         "Must not be a string, at most 0 characters.", "described", "/properties/x/not"},
        {FORMFIT_TARGET_OPENAI,
         X_IS("{'type':'array','items':{'type':'null'},'not':{'items':false}}"), "{'x':[null]}",
         NULL, "Must not be an array, with no other item.", "described", "/properties/x/not"},
        {FORMFIT_TARGET_OPENAI,
         X_IS("{'properties':{'a':{'type':'string'}},'not':{'additionalProperties':false}}"),
         "{'x':{'a':''}}", NULL, "Must not be an object, with no other key.", "described",
         "/properties/x/not"},
        {FORMFIT_TARGET_OPENAI,
         X_IS("{'properties':{'a':{'type':'string'}},'not':{'dependentRequired':{'a':['b']}}}"),
         "{'x':{'a':''}}", NULL, ", under further rules.", "described", "/properties/x/not"},
        {FORMFIT_TARGET_LLAMACPP, X_IS("{'type':'string','pattern':'^[a-z]+$','maxLength':3}"),
         "{'x':'abc'}", NULL, "At most 3 characters.','pattern':'^[a-z]+$'}", "described",
         "/properties/x/maxLength"},
        {FORMFIT_TARGET_LLAMACPP, X_IS("{'type':'number','minimum':0.5}"), "{'x':1}", NULL,
         "At least 0.5.", "described", "/properties/x/minimum"},
        {FORMFIT_TARGET_GOOGLE,
         "{'properties':{'a':{'type':'string'},'b':{'type':'string'}},'oneOf':[{'required':['a']},{"
         "'required':['b']}],'dependentRequired':{'b':['a']}}",
         "{'a':'p'}", NULL,
         "If \\'b\\' is given, \\'a\\' must be given too. Must be exactly one of these: an object "
         "with \\'a\\'; an object with \\'b\\'.",
         "described", "/oneOf"},
    };
    try_examples(state, examples, FF_COUNT(examples));
}

static void a_schema_that_the_target_takes_is_left_alone(void **state) {
    const char *schema =
        "{'type':'object','title':'T','properties':{'a':{'type':['string','null'],'description':'B'"
        ",'maxLength':3}},'required':['a'],'additionalProperties':false}";
    adapted a = adapt_text(*state, schema, FORMFIT_TARGET_OPENAI);
    assert_string_equal(formfit_adapter_schema(a.adapter).data, json(schema));
    assert_false(formfit_adapter_reshapes(a.adapter));
    assert_int_equal(formfit_adapter_notes(*state, a.adapter), FORMFIT_VALID);
    assert_int_equal(formfit_last_result(*state)->note_count, 0);
    adapted_free(&a);
}

static void a_tagged_recursive_union_needs_no_boxes_and_sends_no_unused_definition(void **state) {
    adapted a = adapt_text(
        *state,
        "{'type':'object','properties':{'x':{'$ref':'#/$defs/"
        "Term'}},'required':['x'],'$defs':{'Unused':{'type':'string'},"
        "'Term':{'oneOf':[{'$ref':'#/$defs/Neg'},{'$ref':'#/$defs/Abs'},{'type':'number'}]},"
        "'Neg':{'type':'object','properties':{'of':{'$ref':'#/$defs/"
        "Term'},'note':{'type':'string'},'op':{'const':'neg'}},'required':['of','op']},"
        "'Abs':{'type':'object','properties':{'of':{'$ref':'#/$defs/"
        "Term'},'note':{},'op':{'const':'abs'}},'required':['of','op']}}}",
        FORMFIT_TARGET_OPENAI);
    assert_encodes(&a, "{'x':{'op':'abs','note':'1','of':{'op':'neg','note':'1','of':2}}}",
                   "{'x':{'of':{'of':2,'note':'1','op':'neg'},'note':'\\'1\\'','op':'abs'}}");
    assert_schema_has(&a, "'$ref':'#/$defs/Neg'");
    assert_schema_lacks(&a, "Unused");
    adapted_free(&a);
}

static void a_genai_schema_adapts_to_other_targets(void **state) {
    formfit_schema *schema =
        compile(*state,
                json("{'type':'OBJECT','properties':{'e':{'type':'STRING','enum':['a'],'nullable':"
                     "true},'u':{'any_of':[{'type':'STRING'},{'type':'INTEGER'}],'nullable':true},"
                     "'l':{'type':'ARRAY','items':{'type':'STRING'},'max_items':'2'}},'required':['"
                     "e','u','l']}"),
                &(formfit_schema_options){.dialect = FORMFIT_DIALECT_GENAI});
    EACH_TARGET(target) {
        adapted a = adapt_compiled(*state, schema, target, "genai");
        assert_encodes(&a, "{'e':null,'u':null,'l':[]}", "{'e':null,'u':null,'l':[]}");
        assert_encodes(&a, "{'e':'a','u':1,'l':['b']}", NULL);
        adapted_free(&a);
    }
    formfit_schema_free(schema);
}

static void a_value_with_no_place_is_inexpressible(void **state) {
    EACH_TARGET(target) {
        adapted a = adapt_text(*state, X_IS("{'properties':{'a':{'type':'string'}}}"), target);
        assert_int_equal(round_trip(&a, ff_text_of(json("{'x':{'a':'p','b':1}}"))),
                         FORMFIT_INEXPRESSIBLE);
        assert_string_equal(formfit_last_result(*state)->errors[0].instance_location.data, "/x/b");
        assert_int_equal(round_trip(&a, ff_text_of(json("{'x':7}"))), FORMFIT_INEXPRESSIBLE);
        assert_int_equal(round_trip(&a, ff_text_of(json("{'x':{'a':7}}"))), FORMFIT_INVALID);
        adapted_free(&a);
    }
}

static void same_shape_refuses_with_the_location_and_a_remedy(void **state) {
    static const char *const refusals[][3] = {
        {X_IS("{'type':'object','properties':{'a':{'type':'string'}},'additionalProperties':true}"),
         "/properties/x/additionalProperties", "list them"},
        {X_IS("{'type':'integer','enum':[1,2]}"), "/properties/x/enum", "use plain strings"},
        {X_IS("{'type':'string','allOf':[{'pattern':'a'},{'pattern':'b'}]}"),
         "/properties/x/allOf/1/pattern", "combine them"},
        {X_IS("{'allOf':[{'type':'string'},{'type':'integer'}]}"), "/properties/x/allOf",
         "contradiction"},
        {"{'properties':{'a':{'type':'string'},'x':{'allOf':[{'type':'integer','minimum':5},{'"
         "maximum':3}]}}}",
         "/properties/x/allOf", "contradiction"},
        {TREE, "/properties/kids/items", "write out the levels"},
    };
    formfit_adapt_options options = {.target = FORMFIT_TARGET_GOOGLE, .same_shape = true};
    for (size_t i = 0; i < FF_COUNT(refusals); i++) {
        formfit_schema *schema = compile(*state, json(refusals[i][0]), NULL);
        formfit_adapter *adapter;
        assert_int_equal(formfit_adapt(*state, &adapter, schema, &options), FORMFIT_BAD_SCHEMA);
        assert_null(adapter);
        const formfit_result *result = formfit_last_result(*state);
        assert_int_equal(result->error_count, 1);
        assert_string_equal(result->errors[0].keyword_location.data, refusals[i][1]);
        assert_non_null(strstr(result->errors[0].message.data, refusals[i][2]));
        formfit_schema_free(schema);
    }
}

static void same_shape_converts_what_needs_no_restoring(void **state) {
    static const struct {
        formfit_target target;
        const char *schema;
        const char *expected;
    } conversions[] = {
        {FORMFIT_TARGET_GOOGLE,
         "{'type':'array','items':{'type':'object','properties':{'a':{'const':'x'}},'"
         "additionalProperties':false}}",
         "{'type':'ARRAY','items':{'type':'OBJECT','properties':{'a':{'type':'STRING','enum':['x']}"
         "}}}"},
        {FORMFIT_TARGET_OPENAI, "{'type':'object','properties':{'a':{'type':['string','null']}}}",
         "{'type':'object','properties':{'a':{'type':['string','null']}},'required':['a'],'"
         "additionalProperties':false}"},
    };
    for (size_t i = 0; i < FF_COUNT(conversions); i++) {
        formfit_schema *schema = compile(*state, json(conversions[i].schema), NULL);
        formfit_adapter *adapter;
        formfit_adapt_options options = {.target = conversions[i].target, .same_shape = true};
        assert_int_equal(formfit_adapt(*state, &adapter, schema, &options), FORMFIT_VALID);
        assert_string_equal(formfit_adapter_schema(adapter).data, json(conversions[i].expected));
        assert_false(formfit_adapter_reshapes(adapter));
        formfit_adapter_free(adapter);
        formfit_schema_free(schema);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_rewrites_leave_values_as_they_are),
        cmocka_unit_test(what_a_target_cannot_express_is_reshaped),
        cmocka_unit_test(what_a_target_cannot_enforce_is_put_in_words),
        cmocka_unit_test(a_schema_that_the_target_takes_is_left_alone),
        cmocka_unit_test(a_tagged_recursive_union_needs_no_boxes_and_sends_no_unused_definition),
        cmocka_unit_test(a_genai_schema_adapts_to_other_targets),
        cmocka_unit_test(a_value_with_no_place_is_inexpressible),
        cmocka_unit_test(same_shape_refuses_with_the_location_and_a_remedy),
        cmocka_unit_test(same_shape_converts_what_needs_no_restoring),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
