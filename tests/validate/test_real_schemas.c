/* Verdicts on schemas that people wrote. */
#include "cases.h"

static void verdicts_that_others_got_wrong_are_right(void **state) {
    ff_buffer file = read_file(shared_path("cases/validate.jsonl"));
    size_t count = 0;
    for (ff_text rest = ff_buffer_text(&file), line; next_line(&rest, &line); count++) {
        ff_document record = parse(line);
        formfit_status status =
            status_of(*state, ff_source_of(&record, line, ff_get(record.root, "schema")),
                      ff_value_text(ff_get(record.root, "instance_text")), NULL);
        bool valid = ff_kind_of(ff_get(record.root, "valid")) == FF_TRUE;
        if (status != (valid ? FORMFIT_VALID : FORMFIT_INVALID)) {
            fail_msg("%.*s is %s", FF_SHOW(line), formfit_status_name(status));
        }
        ff_document_free(&record);
    }
    assert_true(count > 0);
    ff_buffer_free(&file);
}

typedef struct tally {
    size_t schemas;
    size_t refused;
    size_t labels;
    size_t disputed;
} tally;

static void judge_record(formfit_context *context, ff_text line, tally *counts) {
    static const formfit_schema_options options = {.formats = FORMFIT_FORMATS_ASSERT};
    ff_document record = parse(line);
    ff_text id = ff_value_text(ff_get(record.root, "id"));
    ff_text text = ff_source_of(&record, line, ff_get(record.root, "schema"));
    formfit_schema *schema;
    counts->schemas++;
    if (formfit_schema_compile(context, &schema, text.data, text.length, &options)) {
        counts->refused++;
        print_message("%.*s is refused: %.300s\n", FF_SHOW(id), formfit_feedback(context).data);
        ff_document_free(&record);
        return;
    }
    FF_EACH_ITEM(test, ff_get(record.root, "tests")) {
        ff_text data = ff_source_of(&record, line, ff_get(test, "data"));
        formfit_status status = formfit_validate(context, schema, data.data, data.length);
        bool valid = ff_kind_of(ff_get(test, "valid")) == FF_TRUE;
        counts->labels++;
        if (status != (valid ? FORMFIT_VALID : FORMFIT_INVALID)) {
            counts->disputed++;
            print_message("%.*s is %s, unlike its label: %.300s\n", FF_SHOW(id),
                          formfit_status_name(status), valid ? formfit_feedback(context).data : "");
        }
    }
    formfit_schema_free(schema);
    ff_document_free(&record);
}

static void real_schemas_compile_and_agree_with_their_labels(void **state) {
    static const char *const names[] = {"data/real-schemas/tool-calls.jsonl",
                                        "data/real-schemas/general.jsonl"};
    tally counts = {0};
    for (size_t i = 0; i < FF_COUNT(names); i++) {
        ff_buffer file = read_file(shared_path(names[i]));
        for (ff_text rest = ff_buffer_text(&file), line; next_line(&rest, &line);) {
            judge_record(*state, line, &counts);
        }
        ff_buffer_free(&file);
    }
    print_message("%zu of %zu schemas compile; %zu of %zu labels agree\n",
                  counts.schemas - counts.refused, counts.schemas, counts.labels - counts.disputed,
                  counts.labels);
    assert_true(counts.schemas > 0 && counts.refused * 200 <= counts.schemas);
    assert_true(counts.labels > 0 && counts.disputed * 200 <= counts.labels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_that_others_got_wrong_are_right),
        cmocka_unit_test(real_schemas_compile_and_agree_with_their_labels),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
