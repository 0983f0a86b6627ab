/* The evaluator's shortcuts, each at the edge where it must give way. */
#include <stdio.h>
#include <stdlib.h>

#include "support/compact.h"

static formfit_status judge(void **state, const char *schema, const char *instance) {
    return validate_case(*state, FORMFIT_DIALECT_2020_12, schema, instance);
}

typedef struct twins {
    char first[16];
    char second[16];
} twins;

/* Two names of one length with one stored hash. */
static twins find_twins(void) {
    enum {
        SLOTS = 1 << 20
    };
    uint32_t *seen = calloc(SLOTS, sizeof *seen);
    assert_non_null(seen);
    twins found;
    for (uint32_t number = 1;; number++) {
        (void)snprintf(found.second, sizeof found.second, "%08x", (unsigned)number);
        uint32_t tag = ff_key_tag(ff_hash(ff_text_of(found.second)));
        uint32_t *slot = &seen[(tag >> FF_KIND_BITS) % SLOTS];
        (void)snprintf(found.first, sizeof found.first, "%08x", (unsigned)*slot);
        if (ff_key_tag(ff_hash(ff_text_of(found.first))) == tag) {
            free(seen);
            return found;
        }
        *slot = number;
    }
}

/* In both texts the letters A and B stand for the twins. */
static formfit_status judge_twins(void **state, const twins *names, const char *schema,
                                  const char *instance) {
    const char *templates[] = {schema, instance};
    ff_buffer texts[2] = {{.allocator = &ff_system_allocator}, {.allocator = &ff_system_allocator}};
    for (size_t i = 0; i < 2; i++) {
        for (const char *at = templates[i]; *at; at++) {
            if (*at == 'A' || *at == 'B') {
                ff_put(&texts[i], *at == 'A' ? names->first : names->second);
            } else {
                ff_put_char(&texts[i], *at);
            }
        }
    }
    formfit_status status =
        judge(state, ff_buffer_text(&texts[0]).data, ff_buffer_text(&texts[1]).data);
    ff_buffer_free(&texts[0]);
    ff_buffer_free(&texts[1]);
    return status;
}

static void a_key_with_the_hash_of_a_name_is_not_that_name(void **state) {
    static const char *const invalid[][2] = {
        {"{`required`:[`A`]}", "{`B`:1}"},
        {"{`properties`:{`A`:true},`additionalProperties`:false}", "{`B`:1}"},
        {"{`properties`:{`A`:{`type`:`integer`}}}", "{`B`:1,`A`:null}"},
        {"{`properties`:{`A`:{`type`:`integer`},`B`:{`type`:`null`}}}", "{`B`:1}"},
        {"{`anyOf`:[{`required`:[`A`]},{`required`:[`c`]}]}", "{`B`:1}"},
        {"{`enum`:[`A`]}", "`B`"},
        {"{`enum`:[`A`,`c`]}", "`B`"},
        {"{`oneOf`:[{`properties`:{`A`:{`const`:`a`}}},{`properties`:{`A`:{`const`:`b`}}}]}",
         "{`B`:`a`,`A`:`c`}"},
    };
    const twins names = find_twins();
    for (size_t i = 0; i < FF_COUNT(invalid); i++) {
        assert_int_equal(judge_twins(state, &names, invalid[i][0], invalid[i][1]), FORMFIT_INVALID);
    }
    assert_int_equal(judge_twins(state, &names, "{`enum`:[`A`,`B`]}", "`B`"), FORMFIT_VALID);
    assert_int_equal(judge_twins(state, &names, "{`properties`:{`A`:false}}", "{`B`:1}"),
                     FORMFIT_VALID);
}

static void names_of_any_length_are_compared_to_the_last_byte(void **state) {
    static const char *const cases[][2] = {
        {"{`required`:[`%s`]}", "{`%s`:1}"},
        {"{`required`:[`%s`,`z`]}", "{`z`:1,`%s`:1}"},
        {"{`const`:`%s`}", "`%s`"},
        {"{`enum`:[`%s`,`z`]}", "`%s`"},
    };
    for (size_t length = 1; length < 40; length++) {
        for (size_t i = 0; i < FF_COUNT(cases) * (length + 1); i++) {
            char name[40] = {0};
            char schema[100];
            char instance[100];
            size_t changed = i / FF_COUNT(cases);
            (void)sprintf(schema, cases[i % FF_COUNT(cases)][0], (char *)memset(name, 'a', length));
            name[changed] = changed < length ? 'b' : '\0';
            (void)sprintf(instance, cases[i % FF_COUNT(cases)][1], name);
            assert_int_equal(judge(state, schema, instance),
                             changed < length ? FORMFIT_INVALID : FORMFIT_VALID);
        }
    }
}

static void a_listed_integer_equals_each_of_its_spellings(void **state) {
    assert_int_equal(judge(state, "{`const`:0}", "-0"), FORMFIT_VALID);
    assert_int_equal(judge(state, "{`const`:-0}", "0"), FORMFIT_VALID);
    assert_int_equal(judge(state, "{`const`:10}", "1e1"), FORMFIT_VALID);
    assert_int_equal(judge(state, "{`const`:10}", "100"), FORMFIT_INVALID);
    assert_int_equal(judge(state, "{`const`:123456789012345678}", "123456789012345679"),
                     FORMFIT_INVALID);
}

static void a_long_list_repeats_an_integer_in_any_spelling(void **state) {
    static const char *const repeats[] = {"-0",  "0.0", "12e0", "1.2e1", "9223372036854775807.0",
                                          "1e19"};
    for (size_t i = 0; i < FF_COUNT(repeats); i++) {
        char list[200];
        (void)sprintf(list, "[0,1,2,3,4,5,6,7,8,9,12,9223372036854775807,10000000000000000000,%s]",
                      repeats[i]);
        assert_int_equal(judge(state, "{`uniqueItems`:true}", list), FORMFIT_INVALID);
    }
}

static void a_branch_for_any_other_tag_still_takes_the_tags_that_it_allows(void **state) {
    const char *schema = "{`oneOf`:[{`properties`:{`k`:{`const`:`a`}}},"
                         "{`properties`:{`k`:{`const`:`b`}}},"
                         "{`properties`:{`k`:{`not`:{`enum`:[`a`]}}}}]}";
    assert_int_equal(judge(state, schema, "{`k`:`a`}"), FORMFIT_VALID);
    assert_int_equal(judge(state, schema, "{`k`:`b`}"), FORMFIT_INVALID);
    assert_int_equal(judge(state, schema, "{`k`:`c`}"), FORMFIT_VALID);
}

static void a_tag_that_is_a_number_matches_however_it_is_spelt(void **state) {
    const char *schema = "{`oneOf`:[{`properties`:{`k`:{`const`:0}},`required`:[`a`]},"
                         "{`properties`:{`k`:{`enum`:[1,true,`2`]}},`required`:[`b`]},"
                         "{`properties`:{`k`:{`const`:3.0}},`required`:[`c`]}]}";
    static const char *const valid[] = {"{`k`:-0,`a`:1}",  "{`k`:0.0,`a`:1}", "{`k`:1,`b`:1}",
                                        "{`k`:`2`,`b`:1}", "{`k`:3,`c`:1}",   "{`k`:true,`b`:1}"};
    static const char *const invalid[] = {"{`k`:`0`,`a`:1}", "{`k`:2,`b`:1}", "{`k`:1,`a`:1}",
                                          "{`k`:`true`,`b`:1}"};
    for (size_t i = 0; i < FF_COUNT(valid); i++) {
        assert_int_equal(judge(state, schema, valid[i]), FORMFIT_VALID);
    }
    for (size_t i = 0; i < FF_COUNT(invalid); i++) {
        assert_int_equal(judge(state, schema, invalid[i]), FORMFIT_INVALID);
    }
}

static void conditions_on_one_tag_keep_their_else_and_their_neighbours(void **state) {
    const char *schema =
        "{`allOf`:[{`if`:{`properties`:{`k`:{`const`:`a`}}},`then`:{`required`:[`a`]}},"
        "{`if`:{`properties`:{`k`:{`const`:`b`}},`required`:[`k`]},`then`:{`required`:[`b`]}},"
        "{`if`:{`properties`:{`k`:{`const`:`c`}}},`then`:true,`else`:{`required`:[`d`]}},"
        "{`maxProperties`:3}]}";
    assert_int_equal(judge(state, schema, "{`k`:`b`,`b`:1,`d`:1}"), FORMFIT_VALID);
    assert_int_equal(judge(state, schema, "{`k`:`b`,`b`:1}"), FORMFIT_INVALID);
    assert_int_equal(judge(state, schema, "{`k`:`a`,`b`:1,`d`:1}"), FORMFIT_INVALID);
    assert_int_equal(judge(state, schema, "{`k`:`c`,`a`:1,`b`:1,`d`:1}"), FORMFIT_INVALID);
    assert_int_equal(judge(state, schema, "{`a`:1}"), FORMFIT_VALID);
    assert_int_equal(judge(state, schema, "{}"), FORMFIT_INVALID);
}

static void a_branch_that_is_not_taken_declares_nothing(void **state) {
    const char *schema = "{`if`:{`properties`:{`a`:{`const`:1}}},`then`:{`properties`:{`b`:true}},"
                         "`else`:{`properties`:{`c`:true}},`unevaluatedProperties`:false}";
    assert_int_equal(judge(state, schema, "{`a`:1,`b`:1}"), FORMFIT_VALID);
    assert_int_equal(judge(state, schema, "{`a`:1,`c`:1}"), FORMFIT_INVALID);
    assert_int_equal(judge(state, schema, "{`a`:2,`c`:1}"), FORMFIT_INVALID);
}

static void a_dynamic_reference_goes_by_the_way_that_led_to_it(void **state) {
#define LISTS(properties)                                                                          \
    "{`properties`:{" properties "},`$defs`:{"                                                     \
    "`list`:{`$id`:`list`,`items`:{`$dynamicRef`:`#t`},`$defs`:{`t`:{`$dynamicAnchor`:`t`}}},"     \
    "`ints`:{`$id`:`ints`,`$ref`:`list`,`$defs`:{`t`:{`$dynamicAnchor`:`t`,`type`:`integer`}}}}}"
    const char *one_way = LISTS("`a`:{`$ref`:`ints`}");
    const char *two_ways = LISTS("`a`:{`$ref`:`ints`},`b`:{`$ref`:`list`}");
    assert_int_equal(judge(state, one_way, "{`a`:[1]}"), FORMFIT_VALID);
    assert_int_equal(judge(state, one_way, "{`a`:[null]}"), FORMFIT_INVALID);
    assert_int_equal(judge(state, two_ways, "{`a`:[1],`b`:[null]}"), FORMFIT_VALID);
    assert_int_equal(judge(state, two_ways, "{`b`:[null],`a`:[null]}"), FORMFIT_INVALID);
}

static void a_nested_union_that_needs_no_key_is_not_skipped(void **state) {
    const char *schema = "{`oneOf`:[{`required`:[`a`]},{`required`:[`b`]},"
                         "{`anyOf`:[{`required`:[`c`]},{`maxProperties`:1}]}]}";
    assert_int_equal(judge(state, schema, "{`d`:1}"), FORMFIT_VALID);
    assert_int_equal(judge(state, schema, "{`a`:1}"), FORMFIT_INVALID);
}

static void unions_nest_deeper_than_the_quick_recursion_goes(void **state) {
    const char *schema = "{`minItems`:1,`anyOf`:[{`type`:`null`},{`maxItems`:0},"
                         "{`type`:`array`,`items`:{`type`:[`array`,`null`],`$ref`:`#`}}]}";
    formfit_schema *compiled = compile(*state, quoted(schema), NULL);
    for (int is_valid = 0; is_valid < 2; is_valid++) {
        ff_buffer text = {.allocator = &ff_system_allocator};
        put_repeated(&text, "[", 400);
        ff_put(&text, is_valid ? "null" : "1");
        put_repeated(&text, "]", 400);
        assert_int_equal(formfit_verdict(*state, compiled, text.data, text.length),
                         is_valid ? FORMFIT_VALID : FORMFIT_INVALID);
        ff_buffer_free(&text);
    }
    formfit_schema_free(compiled);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_CONTEXT(a_key_with_the_hash_of_a_name_is_not_that_name),
        WITH_CONTEXT(names_of_any_length_are_compared_to_the_last_byte),
        WITH_CONTEXT(a_listed_integer_equals_each_of_its_spellings),
        WITH_CONTEXT(a_long_list_repeats_an_integer_in_any_spelling),
        WITH_CONTEXT(a_branch_for_any_other_tag_still_takes_the_tags_that_it_allows),
        WITH_CONTEXT(a_tag_that_is_a_number_matches_however_it_is_spelt),
        WITH_CONTEXT(conditions_on_one_tag_keep_their_else_and_their_neighbours),
        WITH_CONTEXT(a_branch_that_is_not_taken_declares_nothing),
        WITH_CONTEXT(a_dynamic_reference_goes_by_the_way_that_led_to_it),
        WITH_CONTEXT(a_nested_union_that_needs_no_key_is_not_skipped),
        WITH_CONTEXT(unions_nest_deeper_than_the_quick_recursion_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
