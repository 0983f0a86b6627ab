/* Seeded properties over real schemas and their instances. FORMFIT_SEED gives other cases. */
#include "damage.h"
#include "replies.h"

#include <stdlib.h>

typedef struct sample {
    formfit_context *context;
    const formfit_schema *schema;
    ff_text id;
    ff_text text;
    const ff_value *value;
    bool passes;
    bool is_valid; /* It passes, and has no key in another style and no wrapper. */
    uint64_t seed;
    ff_buffer reply;
    size_t tried;
    size_t recovered;
    size_t different;
} sample;

static void visit_record(sample *own, ff_text line, void (*visit)(sample *)) {
    static const formfit_schema_options options = {.formats = FORMFIT_FORMATS_ASSERT};
    ff_document record = parse(line);
    ff_text text = ff_source_of(&record, line, ff_get(record.root, "schema"));
    formfit_schema *schema;
    if (formfit_schema_compile(own->context, &schema, text.data, text.length, &options) ==
        FORMFIT_VALID) {
        FF_EACH_ITEM(test, ff_get(record.root, "tests")) {
            own->schema = schema;
            own->id = ff_value_text(ff_get(record.root, "id"));
            own->value = ff_get(test, "data");
            own->text = ff_source_of(&record, line, own->value);
            own->passes = formfit_verdict(own->context, schema, own->text.data, own->text.length) ==
                          FORMFIT_VALID;
            own->is_valid = own->passes &&
                            formfit_extract(own->context, schema, own->text.data,
                                            own->text.length) == FORMFIT_VALID &&
                            formfit_last_result(own->context)->repair_count == 0;
            own->reply.length = 0;
            if (ff_is(own->value, FF_CONTAINERS)) {
                visit(own);
            }
        }
    }
    formfit_schema_free(schema);
    ff_document_free(&record);
}

static sample visit_all(void **state, void (*visit)(sample *)) {
    static const char *const names[] = {"data/real-schemas/tool-calls.jsonl",
                                        "data/real-schemas/general.jsonl"};
    const char *seed = getenv("FORMFIT_SEED");
    sample own = {.context = *state,
                  .seed = seed ? strtoull(seed, NULL, 10) : 1,
                  .reply.allocator = &ff_system_allocator};
    for (size_t i = 0; i < FF_COUNT(names); i++) {
        ff_buffer file = read_file(shared_path(names[i]));
        for (ff_text rest = ff_buffer_text(&file), line; next_line(&rest, &line);) {
            visit_record(&own, line, visit);
        }
        ff_buffer_free(&file);
    }
    ff_buffer_free(&own.reply);
    assert_true(own.tried > 0);
    return own;
}

static formfit_status extract_reply(sample *own) {
    ff_text reply = ff_buffer_text(&own->reply);
    formfit_status status = formfit_extract(own->context, own->schema, reply.data, reply.length);
    own->tried++;
    if (status != FORMFIT_VALID) {
        return status;
    }
    if (same_json(formfit_last_result(own->context)->value, own->text)) {
        own->recovered++;
    } else {
        own->different++;
        const formfit_result *result = formfit_last_result(own->context);
        size_t offset =
            result->repair_count > 0 ? result->repairs[result->repair_count - 1].offset : 0;
        print_error("%.*s changes after %s: %.120s\n", FF_SHOW(own->id),
                    result->repair_count > 0 ? result->repairs[result->repair_count - 1].kind : "",
                    reply.data + (offset < reply.length && offset > 50 ? offset - 50 : 0));
    }
    return status;
}

static void assert_recovery(sample totals, size_t least_percent) {
    print_message("%zu of %zu come back equal, %zu different\n", totals.recovered, totals.tried,
                  totals.different);
    assert_int_equal(totals.different, 0);
    assert_true(totals.recovered * 100 >= totals.tried * least_percent);
}

/* Some instances pass only because a key ends in a space, or because they fill in the schema. */
static void keep_untouched(sample *own) {
    if (own->is_valid) {
        ff_put_text(&own->reply, own->text);
        assert_int_equal(extract_reply(own), FORMFIT_VALID);
        assert_true(ff_text_equal(formfit_last_result(own->context)->value, own->text));
    } else if (own->passes && ff_text_find(own->text, FF_TEXT(" \":")) == SIZE_MAX &&
               !ff_get(own->value, "properties")) {
        fail_msg("%.*s: %s", FF_SHOW(own->id), formfit_record(own->context, "").data);
    }
}

static void valid_text_comes_back_untouched(void **state) {
    assert_recovery(visit_all(state, keep_untouched), 100);
}

static void damage_syntax(sample *own) {
    for (int round = 0; own->is_valid && round < 3; round++) {
        own->reply.length = 0;
        write_messy_reply(&own->reply, own->value, &own->seed);
        extract_reply(own);
    }
}

static void broken_syntax_comes_back_equal_or_fails(void **state) {
    assert_recovery(visit_all(state, damage_syntax), 96);
}

/* Leaves a misfit in the reply. False if the damage happens to leave the value valid. */
static bool misfit(sample *own) {
    uint32_t size = (uint32_t)(ff_after(own->value) - own->value);
    ff_buffer json = {.allocator = &ff_system_allocator};
    write_misfit(&json, own->value, own->value + random_below(&own->seed, size), &own->seed);
    bool fails =
        formfit_verdict(own->context, own->schema, json.data, json.length) == FORMFIT_INVALID;
    own->reply.length = 0;
    if (fails) {
        ff_document document = parse(ff_buffer_text(&json));
        if (ff_is(document.root, FF_CONTAINERS) && random_below(&own->seed, 2)) {
            write_messy_reply(&own->reply, document.root, &own->seed);
        } else {
            ff_put_text(&own->reply, ff_buffer_text(&json));
        }
        ff_document_free(&document);
    }
    ff_buffer_free(&json);
    return fails;
}

static void damage_shape(sample *own) {
    for (int round = 0; own->is_valid && round < 5; round++) {
        if (misfit(own)) {
            extract_reply(own);
        }
    }
}

static void a_misfit_comes_back_equal_or_fails(void **state) {
    assert_recovery(visit_all(state, damage_shape), 97);
}

/* Leaves out or doubles one bracket, comma, colon or quote that is not inside a string. */
static void slip_once(sample *own) {
    const char *text = own->text.data;
    bool in_string = false;
    for (size_t at = 0; own->is_valid && at < own->text.length; at += 1 + (text[at] == '\\')) {
        in_string ^= text[at] == '"';
        if ((text[at] != '"' && (in_string || !strchr("{}[],:", text[at]))) ||
            random_below(&own->seed, (uint32_t)own->text.length) > 60) {
            continue;
        }
        bool doubles = random_below(&own->seed, 3) == 0;
        own->reply.length = 0;
        ff_put_bytes(&own->reply, text, at + doubles);
        ff_put_text(&own->reply, ff_text_from(own->text, at + !doubles));
        if (formfit_verdict(own->context, own->schema, own->reply.data, own->reply.length) ==
            FORMFIT_MALFORMED) {
            extract_reply(own);
        }
    }
}

static void one_slip_of_punctuation_comes_back_equal_or_fails(void **state) {
    assert_recovery(visit_all(state, slip_once), 15);
}

static void cut_short(sample *own) {
    size_t stride = 1 + own->text.length / 64;
    for (size_t length = own->text.length - 1; own->is_valid && length > 0 && length < SIZE_MAX / 2;
         length -= 1 + random_below(&own->seed, (uint32_t)stride)) {
        own->tried++;
        if (formfit_extract(own->context, own->schema, own->text.data, length) !=
            FORMFIT_TRUNCATED) {
            fail_msg("%.*s\n%s", (int)length, own->text.data,
                     formfit_record(own->context, "").data);
        }
    }
}

static void every_proper_prefix_is_truncated(void **state) {
    visit_all(state, cut_short);
}

static void cut_messy(sample *own) {
    write_messy_reply(&own->reply, own->value, &own->seed);
    while (own->is_valid && own->reply.length > 1) {
        own->reply.length -= 1 + random_below(&own->seed, (uint32_t)own->reply.length / 4 + 1);
        extract_reply(own);
    }
}

static void a_messy_reply_that_is_cut_off_gives_no_piece(void **state) {
    assert_int_equal(visit_all(state, cut_messy).different, 0);
}

static void divide(sample *own) {
    if (own->text.length > 2000 || random_below(&own->seed, 3) > 0) {
        return;
    }
    if (!own->is_valid || !misfit(own)) {
        write_messy_reply(&own->reply, own->value, &own->seed);
    }
    own->tried++;
    assert_streams_alike(own->context, own->schema, ff_buffer_text(&own->reply), &own->seed);
}

static void any_chunking_gives_the_same_events_and_result(void **state) {
    visit_all(state, divide);
}

static void watch_for_doom(sample *own) {
    if (!own->is_valid || random_below(&own->seed, 4) == 0 || !misfit(own)) {
        ff_put_text(&own->reply, own->text);
    }
    streamed result =
        stream_reply(own->context, own->schema, ff_buffer_text(&own->reply), SIZE_MAX, NULL, false);
    own->tried += result.status == FORMFIT_VALID;
    if (result.status == FORMFIT_VALID && result.doom_count > 0) {
        fail_msg("%.*s: %s\n%s", FF_SHOW(own->id), own->reply.data, result.events.data);
    }
    streamed_free(&result);
}

static void a_candidate_that_is_accepted_was_never_doomed(void **state) {
    visit_all(state, watch_for_doom);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_text_comes_back_untouched),
        cmocka_unit_test(broken_syntax_comes_back_equal_or_fails),
        cmocka_unit_test(a_misfit_comes_back_equal_or_fails),
        cmocka_unit_test(one_slip_of_punctuation_comes_back_equal_or_fails),
        cmocka_unit_test(every_proper_prefix_is_truncated),
        cmocka_unit_test(a_messy_reply_that_is_cut_off_gives_no_piece),
        cmocka_unit_test(any_chunking_gives_the_same_events_and_result),
        cmocka_unit_test(a_candidate_that_is_accepted_was_never_doomed),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
