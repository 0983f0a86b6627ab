/* Undecided is a third truth value: never a match or a mismatch, and never a spoiler of what is
 * settled anyway. */
#include "safety/trial.h"
#include "validate/evaluator.h"

/* On TEXT, U runs out of work, T passes and F fails. None is settled by the value's type. */
#define TEXT "`<60:a>!`"
#define RUNAWAY "`^(a+)+\\\\1$`"
#define U "{`pattern`:" RUNAWAY "}"
#define T "{`pattern`:`!$`}"
#define F "{`pattern`:`^b`}"

/* The same for an object whose member `a` is TEXT. */
#define OBJECT "{`a`:" TEXT "}"
#define ON_A(schema) "{`properties`:{`a`:" schema "}}"

/* An object with one key, on which RUNAWAY is undecided. */
#define KEYED "{" TEXT ":1}"

/* Not even remembered results can finish this: each way through it has a scope of its own. */
#define ENDLESS "{`$ref`:`s0`}"
#define ENDLESS_DEFINITIONS                                                                        \
    "`$defs`:{<40:`s@`:{`$id`:`s@`,`allOf`:[{`$ref`:`a@`},{`$ref`:`b@`}]},"                        \
    "`a@`:{`$id`:`a@`,`$ref`:`s&`,`$dynamicAnchor`:`x`},"                                          \
    "`b@`:{`$id`:`b@`,`$ref`:`s&`,`$dynamicAnchor`:`x`},>"                                         \
    "`c`:{`$id`:`c`,`$dynamicAnchor`:`x`},`end`:{`$id`:`s40`,`items`:{`$dynamicRef`:`c#x`}}}"

static const trial trials[] = {
    {"alone", UNDECIDED, U, TEXT},
    {"under not", UNDECIDED, "{`not`:" U "}", TEXT},
    {"under two nots", UNDECIDED, "{`not`:{`not`:" U "}}", TEXT},
    {"beside a keyword that fails", INVALID, "{`pattern`:" RUNAWAY ",`not`:" T "}", TEXT},
    {"allOf with a pass", UNDECIDED, "{`allOf`:[" U "," T "]}", TEXT},
    {"allOf with a failure", INVALID, "{`allOf`:[" U "," F "]}", TEXT},
    {"anyOf with a pass", VALID, "{`anyOf`:[" U "," U "," T "]}", TEXT},
    {"anyOf with a failure", UNDECIDED, "{`anyOf`:[" F "," U "]}", TEXT},
    {"anyOf with a pass after a hundred", VALID, "{`anyOf`:[<100," U ">," T "]}", TEXT},
    {"oneOf with no pass", UNDECIDED, "{`oneOf`:[" U "," F "]}", TEXT},
    {"oneOf with one pass", UNDECIDED, "{`oneOf`:[" T "," U "]}", TEXT},
    {"oneOf with two passes", INVALID, "{`oneOf`:[" U "," T "," T "]}", TEXT},
    {"if, where both outcomes fail", INVALID, "{`if`:" U ",`then`:" F ",`else`:" F "}", TEXT},
    {"if, where both outcomes pass", VALID, "{`if`:" U ",`then`:" T ",`else`:" T "}", TEXT},
    {"if, where only then passes", UNDECIDED, "{`if`:" U ",`then`:" T ",`else`:" F "}", TEXT},
    {"if, with a then that fails", UNDECIDED, "{`if`:" U ",`then`:" F "}", TEXT},
    {"if, with an else that fails", UNDECIDED, "{`if`:" U ",`else`:" F "}", TEXT},
    {"if, with a then that passes", VALID, "{`if`:" U ",`then`:" T "}", TEXT},
    {"an outcome that is taken", UNDECIDED, "{`if`:" T ",`then`:" U "}", TEXT},
    {"an outcome that is not taken", VALID, "{`if`:" F ",`then`:" U "}", TEXT},

    {"an item before one that fails", INVALID, "{`items`:" U "}", "[" TEXT ",`b`]"},
    {"an item before one that passes", UNDECIDED, "{`items`:" U "}", "[" TEXT ",`aa`]"},
    {"an item beside a repeat", INVALID, "{`items`:" U ",`uniqueItems`:true}", "[" TEXT ",1,1]"},
    {"contains with no match", UNDECIDED, "{`contains`:" U "}", "[" TEXT ",`b`]"},
    {"contains with a match", VALID, "{`contains`:" U "}", "[" TEXT ",`aa`]"},
    {"minContains out of reach", INVALID, "{`contains`:" U ",`minContains`:2}", "[" TEXT ",`b`]"},
    {"maxContains at stake", UNDECIDED, "{`contains`:" U ",`maxContains`:1}", "[" TEXT ",`aa`]"},
    {"maxContains out of reach", VALID, "{`contains`:" U ",`maxContains`:2}", "[" TEXT ",`aa`]"},
    {"maxContains passed", INVALID, "{`contains`:" U ",`maxContains`:1}", "[" TEXT ",`aa`,`aa`]"},

    {"a member beside one that is missing", INVALID, "{`properties`:{`a`:" U "},`required`:[`b`]}",
     OBJECT},
    {"a dependent schema", UNDECIDED, "{`dependentSchemas`:{`a`:" ON_A(U) "}}", OBJECT},
    {"propertyNames", UNDECIDED, "{`propertyNames`:" U "}", KEYED},
    {"a key whose schema fails", UNDECIDED, "{`patternProperties`:{" RUNAWAY ":false}}", KEYED},
    {"a key whose schema passes", VALID, "{`patternProperties`:{" RUNAWAY ":{`minimum`:1}}}",
     KEYED},
    {"a key that may be additional", UNDECIDED,
     "{`patternProperties`:{" RUNAWAY ":true},`additionalProperties`:false}", KEYED},
    {"a key that fails either way", INVALID,
     "{`patternProperties`:{" RUNAWAY ":{`minimum`:2}},`additionalProperties`:false}", KEYED},

    {"a key that may be unevaluated", UNDECIDED,
     "{`patternProperties`:{" RUNAWAY ":true},`unevaluatedProperties`:false}", KEYED},
    {"a branch whose annotations matter", UNDECIDED,
     "{`anyOf`:[true," ON_A(U) "],`unevaluatedProperties`:false}", OBJECT},
    {"the same, under not", UNDECIDED,
     "{`not`:{`anyOf`:[true," ON_A(U) "],`unevaluatedProperties`:false}}", OBJECT},
    {"a branch whose annotations do not matter", VALID,
     "{`anyOf`:[" ON_A(U) "," ON_A(T) "],`unevaluatedProperties`:false}", OBJECT},
    {"a condition whose annotations matter", UNDECIDED,
     "{`if`:" ON_A(U) ",`unevaluatedProperties`:false}", OBJECT},
    {"an item that contains may evaluate", UNDECIDED, "{`contains`:" U ",`unevaluatedItems`:false}",
     "[`aa`," TEXT "]"},

    {"an endless branch alone", UNDECIDED, "{`not`:" ENDLESS "," ENDLESS_DEFINITIONS "}", "[]"},
    {"an endless branch before a pass", VALID,
     "{`anyOf`:[" ENDLESS ",{`maxItems`:0}]," ENDLESS_DEFINITIONS "}", "[]"},
    {"an endless branch before a failure", INVALID,
     "{`allOf`:[" ENDLESS ",{`minItems`:1}]," ENDLESS_DEFINITIONS "}", "[]"},
};

/* A runaway search is the only thing here that would make the evaluator take care. */
static void a_branch_that_cannot_matter_is_not_evaluated(void **state) {
    static const char *const schemas[] = {
        "{`anyOf`:[" T "," U "]}",       "{`allOf`:[" F "," U "]}",
        "{`oneOf`:[" T "," T "," U "]}", "{`if`:" U "}",
        "{`if`:" F ",`then`:" U "}",     "{`anyOf`:[" U ",true]}",
    };
    formfit_context *context = *state;
    ff_buffer text = expand(TEXT, 0);
    for (size_t i = 0; i < FF_COUNT(schemas); i++) {
        ff_buffer source = expand(schemas[i], 0);
        formfit_schema *schema = compile(context, source.data, NULL);
        assert_int_not_equal(formfit_verdict(context, schema, text.data, text.length),
                             FORMFIT_UNDECIDED);
        assert_false(((const ff_evaluator *)context->scratch[FF_SCRATCH_EVALUATOR])->is_careful);
        formfit_schema_free(schema);
        ff_buffer_free(&source);
    }
    ff_buffer_free(&text);
}

static void a_pattern_that_more_work_would_not_help_says_so(void **state) {
    formfit_schema *schema = compile(*state, "{\"pattern\":\"^(?:(a)|b)+\\\\1$\"}", NULL);
    assert_int_equal(formfit_validate(*state, schema, "\"ab\"", 4), FORMFIT_UNDECIDED);
    assert_non_null(strstr(formfit_feedback(*state).data, "rewrite the pattern"));
    formfit_schema_free(schema);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_branch_that_cannot_matter_is_not_evaluated, open_context,
                                        close_context),
        cmocka_unit_test_setup_teardown(a_pattern_that_more_work_would_not_help_says_so,
                                        open_context, close_context),
    };
    return run_bounded_trials(trials, FF_COUNT(trials)) + cmocka_run_group_tests(tests, NULL, NULL);
}
