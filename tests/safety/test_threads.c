/* Threads share a schema and a document. They race to prepare each pattern, on its first use. */
#include <pthread.h>

#include "safety/trial.h"

enum {
    THREADS = 4,
    ROUNDS = 25
};

static const char schema_template[] =
    "{`properties`:{`codes`:{`items`:{`anyOf`:[<20,{`pattern`:`^@-\\\\p{L}+$`}>,"
    "{`pattern`:`^(.)\\\\1$`},{`pattern`:`(?\\u003c=x)y`}]},`uniqueItems`:true},"
    "`host`:{`format`:`idn-hostname`},"
    "`schema`:{`$ref`:`https://json-schema.org/draft/2020-12/schema`}},"
    "`unevaluatedProperties`:{`multipleOf`:0.01}}";

typedef struct common {
    pthread_barrier_t start;
    formfit_schema *schema;
    formfit_document *valid;
    ff_buffer invalid;
} common;

/* Returns NULL if an answer is wrong. */
static void *judge_both(void *user) {
    common *c = user;
    formfit_context *context = formfit_context_new(NULL);
    pthread_barrier_wait(&c->start);
    bool is_right = context &&
                    formfit_verdict_document(context, c->schema, c->valid) == FORMFIT_VALID &&
                    formfit_validate(context, c->schema, c->invalid.data, c->invalid.length) ==
                        FORMFIT_INVALID &&
                    formfit_last_result(context)->error_count == 2;
    formfit_context_free(context);
    return is_right ? c : NULL;
}

static void race(common *c) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, judge_both, c), 0);
    }
    size_t right = 0;
    for (size_t i = 0; i < THREADS; i++) {
        void *answer;
        assert_int_equal(pthread_join(threads[i], &answer), 0);
        right += answer != NULL;
    }
    assert_int_equal(right, THREADS);
}

static void threads_that_share_a_schema_each_get_the_right_answers(void **state) {
    common c = {.invalid = expand("{`host`:`-`,`price`:4.355}", 0)};
    ff_buffer source = expand(schema_template, 0);
    ff_buffer valid = expand("{`codes`:[<20,`@-żółw`>,`aa`,`xy`],`host`:`bücher.example`,"
                             "`schema`:{`not`:{`pattern`:`a`}},`price`:4.35}",
                             0);
    assert_int_equal(formfit_document_parse(*state, &c.valid, valid.data, valid.length),
                     FORMFIT_VALID);
    assert_int_equal(pthread_barrier_init(&c.start, NULL, THREADS), 0);
    for (int round = 0; round < ROUNDS; round++) {
        c.schema = compile(*state, source.data,
                           &(formfit_schema_options){.formats = FORMFIT_FORMATS_ASSERT});
        race(&c);
        formfit_schema_free(c.schema);
    }
    pthread_barrier_destroy(&c.start);
    formfit_document_free(c.valid);
    ff_buffer_free(&c.invalid);
    ff_buffer_free(&source);
    ff_buffer_free(&valid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(threads_that_share_a_schema_each_get_the_right_answers,
                                        open_context, close_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
