/* The official JSON Schema Test Suite. */
#include <stdio.h>
#include <unistd.h>

#include "cases.h"

#define REMOTE_HOST "http://localhost:1234/"

/* The only tests that formfit fails. Draft 7 lets a validator treat these keywords as annotations,
 * and later drafts require it. */
static bool is_exception(const char *path, bool should_be_valid) {
    return strstr(path, "draft7/optional/content.json") && !should_be_valid;
}

typedef struct run {
    formfit_context *context;
    formfit_schema_options options;
    ff_buffer remote;
    size_t tests;
    size_t failures;
    size_t exceptions;
} run;

static bool load_remote(void *user, const char *uri, formfit_text *text) {
    run *r = user;
    char relative[512];
    if (!ff_text_starts(ff_text_of(uri), REMOTE_HOST)) {
        return false;
    }
    snprintf(relative, sizeof relative, "data/json-schema-test-suite/remotes/%s",
             uri + strlen(REMOTE_HOST));
    if (access(shared_path(relative), R_OK) != 0) {
        return false;
    }
    ff_buffer_free(&r->remote);
    r->remote = read_file(shared_path(relative));
    *text = ff_buffer_text(&r->remote);
    return true;
}

static void run_file(void *user, const char *path, ff_text text) {
    run *r = user;
    ff_document file = parse(text);
    r->options.formats =
        strstr(path, "/optional/format/") ? FORMFIT_FORMATS_ASSERT : FORMFIT_FORMATS_DEFAULT;
    FF_EACH_ITEM(group, file.root) {
        ff_text schema = ff_source_of(&file, text, ff_get(group, "schema"));
        FF_EACH_ITEM(test, ff_get(group, "tests")) {
            ff_text data = ff_source_of(&file, text, ff_get(test, "data"));
            bool valid = ff_kind_of(ff_get(test, "valid")) == FF_TRUE;
            formfit_status status = status_of(r->context, schema, data, &r->options);
            r->tests++;
            if (status == (valid ? FORMFIT_VALID : FORMFIT_INVALID)) {
                continue;
            }
            if (is_exception(path, valid)) {
                r->exceptions++;
                continue;
            }
            r->failures++;
            print_error("%s: %.*s: %.*s: %s %s\n", strstr(path, "/tests/"),
                        FF_SHOW(ff_value_text(ff_get(group, "description"))),
                        FF_SHOW(ff_value_text(ff_get(test, "description"))),
                        formfit_status_name(status), formfit_feedback(r->context).data);
        }
    }
    ff_document_free(&file);
}

static run run_drafts(formfit_context *context, bool optional) {
    static const char *const folders[] = {
        [FORMFIT_DIALECT_2020_12] = "draft2020-12", [FORMFIT_DIALECT_2019_09] = "draft2019-09",
        [FORMFIT_DIALECT_DRAFT7] = "draft7",        [FORMFIT_DIALECT_DRAFT6] = "draft6",
        [FORMFIT_DIALECT_DRAFT4] = "draft4",
    };
    run r = {.context = context, .options = {.load = load_remote, .load_user = &r}};
    r.remote.allocator = &ff_system_allocator;
    for (size_t i = 0; i < FF_COUNT(folders); i++) {
        char folder[512];
        snprintf(folder, sizeof folder, "%s/%s%s", shared_path("data/json-schema-test-suite/tests"),
                 folders[i], optional ? "/optional" : "");
        r.options.dialect = (formfit_dialect)i;
        visit_files(folder, optional, run_file, &r);
    }
    ff_buffer_free(&r.remote);
    print_message("%zu of %zu tests pass\n", r.tests - r.failures - r.exceptions, r.tests);
    return r;
}

static void every_required_test_passes(void **state) {
    run r = run_drafts(*state, false);
    assert_true(r.tests >= 4942);
    assert_int_equal(r.failures + r.exceptions, 0);
}

static void optional_tests_pass_but_for_the_listed_exceptions(void **state) {
    run r = run_drafts(*state, true);
    assert_true(r.tests >= 3385);
    assert_int_equal(r.failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_required_test_passes),
        cmocka_unit_test(optional_tests_pass_but_for_the_listed_exceptions),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
