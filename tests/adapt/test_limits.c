/* Schemas past the providers' limits, and schemas that multiply when they are spelt out. */
#include <time.h>

#include "adapt/adapted.h"

typedef struct texts {
    ff_buffer schema;
    ff_buffer value;
} texts;

static texts start(const char *schema, const char *value) {
    texts t = {{.allocator = &ff_system_allocator}, {.allocator = &ff_system_allocator}};
    ff_put(&t.schema, json(schema));
    ff_put(&t.value, json(value));
    return t;
}

/* Appends `piece` with its turn for each @ and the next for each ~. */
static void repeat(ff_buffer *out, const char *piece, const char *separator, size_t count) {
    piece = json(piece);
    for (size_t turn = 0; turn < count; turn++) {
        ff_put(out, turn > 0 ? separator : "");
        for (const char *at = piece; *at; at++) {
            if (*at == '@' || *at == '~') {
                ff_put_unsigned(out, turn + (*at == '~'));
            } else {
                ff_put_char(out, *at);
            }
        }
    }
}

/* Every target must adapt it quickly and within its limits, and the value must make the round trip.
 * `kind` is a note that `noted` must give at `location`. */
static void finish(void **state, texts *t, const char *schema_end, const char *value_end,
                   formfit_target noted, const char *kind, const char *location) {
    ff_put(&t->schema, json(schema_end));
    ff_put(&t->value, json(value_end));
    formfit_schema *schema = compile(*state, ff_buffer_text(&t->schema).data, NULL);
    EACH_TARGET(target) {
        clock_t before = clock();
        formfit_adapter *adapter;
        assert_int_equal(
            formfit_adapt(*state, &adapter, schema, &(formfit_adapt_options){.target = target}),
            FORMFIT_VALID);
        assert_true(IS_SLOW_BUILD || clock() - before < CLOCKS_PER_SEC);
        formfit_adapter_free(adapter);
        adapted a = adapt_compiled(*state, schema, target, "a large schema");
        assert_int_equal(round_trip(&a, ff_buffer_text(&t->value)), FORMFIT_VALID);
        if (target == noted) {
            assert_noted(&a, kind, location);
        }
        adapted_free(&a);
    }
    formfit_schema_free(schema);
    ff_buffer_free(&t->schema);
    ff_buffer_free(&t->value);
}

static void optional_properties_past_the_budgets_become_lists(void **state) {
    texts t = start("{'type':'object','properties':{", "{'p0':0,'p30':30,'p49':49");
    repeat(&t.schema, "'p@':{'type':'integer'}", ",", 50);
    finish(state, &t, "}}", "}", FORMFIT_TARGET_ANTHROPIC, "optional_to_list", "/properties/p40");
}

static void unions_past_the_budget_keep_absent_apart_from_null(void **state) {
    texts t = start("{'type':'object','properties':{",
                    "{'p0':null,'p20':null,'p28':null,'p29':'a','u':1");
    repeat(&t.schema, "'p@':{'type':['string','null']}", ",", 30);
    finish(state, &t, ",'u':{'type':['string','integer']}}}", "}", FORMFIT_TARGET_ANTHROPIC,
           "nullable_to_list", "/properties/p15");
}

static void unrolling_leaves_unions_for_the_other_properties(void **state) {
    adapted a = adapt_text(
        *state,
        "{'properties':{'mail':{'type':['string','null']},'data':{'$ref':'#/$defs/json'}},"
        "'$defs':{'json':{'type':['string','null','array','object'],"
        "'items':{'$ref':'#/$defs/json'},'additionalProperties':{'$ref':'#/$defs/json'}}}}",
        FORMFIT_TARGET_ANTHROPIC);
    assert_encodes(&a, "{'mail':'a'}", "{'mail':'a'}");
    adapted_free(&a);
}

static void nesting_past_the_limit_becomes_text(void **state) {
    texts t = start("", "");
    repeat(&t.schema, "{'type':'object','required':['a'],'properties':{'a':", "", 40);
    ff_put(&t.schema, json("{'type':'integer'}"));
    repeat(&t.schema, "}}", "", 40);
    repeat(&t.value, "{'a':", "", 40);
    ff_put(&t.value, "1");
    repeat(&t.value, "}", "", 40);
    ff_buffer location = {.allocator = &ff_system_allocator};
    repeat(&location, "/properties/a", "", 10);
    finish(state, &t, "", "", FORMFIT_TARGET_OPENAI, "json_text", ff_buffer_text(&location).data);
    ff_buffer_free(&location);
}

static void properties_past_the_limit_become_pairs(void **state) {
    texts t = start("{'type':'object','required':['p5999'],'properties':{", "{'p0':0,'p5999':1");
    repeat(&t.schema, "'p@':{'type':'integer'}", ",", 6000);
    finish(state, &t, "}}", "}", FORMFIT_TARGET_OPENAI, "properties_spilled", "");
}

static void an_enum_past_the_limit_is_described(void **state) {
    texts t = start("{'type':'object','properties':{'small':{'enum':['a','b']},'big':{'enum':[",
                    "{'big':'m1199','small':'b'");
    repeat(&t.schema, "'m@'", ",", 1200);
    finish(state, &t, "]}}}", "}", FORMFIT_TARGET_OPENAI, "described", "/properties/big/enum");
}

static void objects_that_double_at_each_level_end_quickly(void **state) {
    texts t = start("{'$ref':'#/$defs/d0','$defs':{", "");
    repeat(
        &t.schema,
        "'d@':{'type':'object','properties':{'l':{'$ref':'#/$defs/d~'},'r':{'$ref':'#/$defs/d~'}}}",
        ",", 60);
    repeat(&t.value, "{'r':", "", 60);
    ff_put(&t.value, "1");
    repeat(&t.value, "}", "", 60);
    finish(state, &t, ",'d60':{'type':'integer'}}}", "", FORMFIT_TARGET_GOOGLE,
           "reference_resolved", "/$ref");
}

static void merges_and_unions_that_double_at_each_level_end_quickly(void **state) {
    static const char *const levels[] = {
        "'d@':{'allOf':[{'$ref':'#/$defs/d~'},{'$ref':'#/$defs/d~'}]}",
        "'d@':{'anyOf':[{'$ref':'#/$defs/d~'},{'$ref':'#/$defs/d~'}]}",
        "'d@':{'$ref':'#/$defs/"
        "d~','anyOf':[{'properties':{'a@':{'const':1}}},{'properties':{'b@':{'const':2}}}]}",
        "'d@':{'allOf':[{'properties':{'k':{'$ref':'#/$defs/d~'}}},{'properties':{'k':{'$ref':'#/"
        "$defs/d0'},'j':{'$ref':'#/$defs/d~'}}},{'$ref':'#/$defs/d60'}]}",
    };
    for (size_t i = 0; i < FF_COUNT(levels); i++) {
        texts t = start("{'$ref':'#/$defs/d0','$defs':{", "{'n':1}");
        repeat(&t.schema, levels[i], ",", 60);
        finish(state, &t, ",'d60':{'type':'object','properties':{'n':{'type':'integer'}}}}}", "",
               FORMFIT_TARGET_GOOGLE, "reference_resolved", "/$ref");
    }
}

static void a_long_chain_of_merges_loses_no_property(void **state) {
    texts t = start("{'$ref':'#/$defs/d0','$defs':{", "{'p0':'a','p499':'z'}");
    repeat(&t.schema,
           "'d@':{'allOf':[{'$ref':'#/$defs/d~'}],'properties':{'p@':{'type':'string'}}}", ",",
           500);
    finish(state, &t, ",'d500':{'type':'object'}}}", "", FORMFIT_TARGET_OPENAI,
           "reference_resolved", "/$ref");
}

static void a_wide_union_keeps_its_branches(void **state) {
    texts t = start("{'oneOf':[", "{'op':'o299'}");
    repeat(&t.schema,
           "{'type':'object','properties':{'n':{'type':'integer'},'op':{'const':'o@'}},'required':["
           "'op']}",
           ",", 300);
    finish(state, &t, "]}", "", FORMFIT_TARGET_OPENAI, "optional_to_nullable",
           "/oneOf/299/properties/n");
}

static void many_kinds_of_node_in_one_recursion_need_no_json_text(void **state) {
    texts t = start(
        "{'type':'object','properties':{'root':{'$ref':'#/$defs/node'}},'$defs':{'node':{'anyOf':[",
        "");
    repeat(&t.schema, "{'$ref':'#/$defs/n@'}", ",", 30);
    ff_put(&t.schema, "]},");
    repeat(&t.schema,
           "'n@':{'type':'object','properties':{'op':{'const':'o@'},'of':{'type':'array','items':{'"
           "$ref':'#/$defs/node'}}},'required':['op','of']}",
           ",", 30);
    ff_put(&t.schema, "}}");
    static const formfit_target targets[] = {FORMFIT_TARGET_OPENAI, FORMFIT_TARGET_GOOGLE_JSON};
    for (size_t i = 0; i < FF_COUNT(targets); i++) {
        adapted a = adapt_text(*state, ff_buffer_text(&t.schema).data, targets[i]);
        assert_schema_lacks(&a, "JSON text");
        assert_schema_lacks(&a, "'additionalProperties':true");
        adapted_free(&a);
    }
    finish(state, &t, "", "{'root':{'op':'o29','of':[{'op':'o3','of':[]}]}}", FORMFIT_TARGET_GOOGLE,
           "json_text", "/$defs/n0/properties/of/items");
}

static void a_deep_value_of_overlapping_variants_is_not_tried_twice(void **state) {
    texts t = start("{'anyOf':[{'type':'object','properties':{'k':{'$ref':'#'},'t':{'type':'array',"
                    "'items':{'const':'a'}}},'required':['t']},"
                    "{'type':'object','properties':{'k':{'$ref':'#'},'t':{'type':'array','items':{'"
                    "const':'b'}}},'required':['t']}]}",
                    "");
    repeat(&t.value, "{'k':", "", 80);
    ff_put(&t.value, json("{'t':['b']}"));
    repeat(&t.value, ",'t':['b']}", "", 80);
    finish(state, &t, "", "", FORMFIT_TARGET_OPENAI, "root_wrapped", "");
}

typedef struct job {
    formfit_context *context;
    formfit_schema *schema;
    formfit_target target;
    formfit_status status;
} job;

static void *adapt_and_note(void *user) {
    job *j = user;
    formfit_adapter *adapter;
    j->status = formfit_adapt(j->context, &adapter, j->schema,
                              &(formfit_adapt_options){.target = j->target});
    if (j->status == FORMFIT_VALID) {
        j->status = formfit_adapter_notes(j->context, adapter);
    }
    formfit_adapter_free(adapter);
    return NULL;
}

static void a_cycle_of_deep_definitions_needs_only_a_small_stack(void **state) {
    static const size_t levels[] = {1, 4, 25};
    for (size_t i = 0; i < FF_COUNT(levels); i++) {
        texts t = start("{'$ref':'#/$defs/d0','$defs':{", "'d@':");
        ff_buffer *definition = &t.value;
        repeat(definition,
               "{'type':'object','additionalProperties':{'type':'null'},'properties':{'a':", "",
               levels[i]);
        ff_put(definition, "{'$ref':'#/$defs/d~'}");
        repeat(definition, "}}", "", levels[i]);
        repeat(&t.schema, ff_buffer_text(definition).data, ",", 200);
        ff_put(&t.schema, json(",'d200':{'$ref':'#/$defs/d0'}}}"));
        job j = {.context = *state,
                 .schema = compile(*state, ff_buffer_text(&t.schema).data, NULL)};
        EACH_TARGET(target) {
            j.target = target;
            run_on_small_stack(adapt_and_note, &j);
            assert_int_equal(j.status, FORMFIT_VALID);
        }
        formfit_schema_free(j.schema);
        ff_buffer_free(&t.schema);
        ff_buffer_free(definition);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(optional_properties_past_the_budgets_become_lists),
        cmocka_unit_test(unions_past_the_budget_keep_absent_apart_from_null),
        cmocka_unit_test(unrolling_leaves_unions_for_the_other_properties),
        cmocka_unit_test(nesting_past_the_limit_becomes_text),
        cmocka_unit_test(properties_past_the_limit_become_pairs),
        cmocka_unit_test(an_enum_past_the_limit_is_described),
        cmocka_unit_test(objects_that_double_at_each_level_end_quickly),
        cmocka_unit_test(merges_and_unions_that_double_at_each_level_end_quickly),
        cmocka_unit_test(a_long_chain_of_merges_loses_no_property),
        cmocka_unit_test(a_cycle_of_deep_definitions_needs_only_a_small_stack),
        cmocka_unit_test(a_wide_union_keeps_its_branches),
        cmocka_unit_test(many_kinds_of_node_in_one_recursion_need_no_json_text),
        cmocka_unit_test(a_deep_value_of_overlapping_variants_is_not_tried_twice),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
