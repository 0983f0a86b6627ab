/* A reply that arrives in chunks. */
#include "replies.h"

static const char trip[] =
    "{\"type\":\"object\",\"required\":[\"mode\"],\"additionalProperties\":false,\"properties\":{"
    "\"mode\":{\"enum\":[\"rail\",\"road\"]},\"days\":{\"type\":\"integer\",\"maximum\":14},"
    "\"stops\":{\"type\":\"array\",\"maxItems\":2,\"items\":{\"type\":\"string\"}},"
    "\"note\":{\"type\":\"string\"},\"legs\":{\"type\":\"array\",\"items\":{\"oneOf\":["
    "{\"properties\":{\"by\":{\"const\":\"foot\"},\"km\":{\"type\":\"number\",\"maximum\":30}},"
    "\"required\":[\"by\"],\"type\":\"object\"},"
    "{\"properties\":{\"by\":{\"const\":\"bus\"}},\"required\":[\"by\"],\"type\":\"object\"}]}}}}";

static streamed stream_trip(formfit_context *context, const char *reply) {
    formfit_schema *schema = compile(context, trip, NULL);
    streamed result = stream_reply(context, schema, ff_text_of(reply), 1, NULL, true);
    formfit_schema_free(schema);
    return result;
}

/* The doom must come with the last byte of `start`, however the reply goes on. */
static void assert_doomed_after(formfit_context *context, const char *start, const char *error) {
    ff_buffer reply = {.allocator = &ff_system_allocator};
    ff_put_format(&reply, "%s, \"note\": \"and so on", start);
    streamed result = stream_trip(context, ff_buffer_text(&reply).data);
    if (result.first_doom != strlen(start) || !strstr(ff_buffer_text(&result.events).data, error)) {
        fail_msg("%s\n%s", start, result.events.data);
    }
    assert_int_equal(result.doom_count, 1);
    streamed_free(&result);
    ff_buffer_free(&reply);
}

static void assert_never_doomed(formfit_context *context, const char *reply) {
    streamed result = stream_trip(context, reply);
    assert_int_equal(result.status, FORMFIT_VALID);
    if (result.doom_count > 0) {
        fail_msg("%s\n%s", reply, ff_buffer_text(&result.events).data);
    }
    streamed_free(&result);
}

static void each_value_is_told_as_it_completes(void **state) {
    streamed result = stream_trip(*state, "<think>{\"a\": 1}</think>A {mode} [1]: {'mode': rail, "
                                          "\"stops\": [\"G\xC3\xA4vle\",],} Done.");
    assert_string_equal(
        ff_buffer_text(&result.events).data,
        "/mode = \"rail\"\n/stops/0 = \"G\xC3\xA4vle\"\n/stops = [\"G\xC3\xA4vle\"]\n"
        " = {\"mode\":\"rail\",\"stops\":[\"G\xC3\xA4vle\"]}\n");
    streamed_free(&result);
}

static void doom_comes_with_the_value_that_causes_it(void **state) {
    assert_doomed_after(*state, "{\"mode\": \"air\"", "/mode: must be");
    assert_doomed_after(*state, "{\"mode\": \"RAIL\", \"days\": \"30\"",
                        "/days: must be at most 14");
    assert_doomed_after(*state, "{\"stops\": [\"a\", \"b\", \"c\"", "/stops: must have at most 2");
    assert_doomed_after(*state, "{\"mode\": \"rail\", \"fare\": 9", "/fare: is not allowed");
    assert_doomed_after(*state, "{\"legs\": [{\"km\": 50}", "/legs/0: ");
    assert_doomed_after(*state, "{\"legs\": [{\"by\": \"foot\", \"km\": 50", "/legs/0/km: must be");
}

static void doom_sees_through_wrappers(void **state) {
    assert_doomed_after(*state, "{\"trip\": {\"days\": 30", "/trip/days: must be at most 14");
    assert_doomed_after(*state, "{\"name\": \"plan\", \"arguments\": {\"days\": 30",
                        "/arguments/days: must be at most 14");
}

/* `start` must be the least that dooms a stream that has no listener. */
static void assert_feed_fails_with(formfit_context *context, const char *start) {
    formfit_schema *schema = compile(context, trip, NULL);
    formfit_stream *stream = formfit_stream_new(context, schema, NULL);
    for (const char *byte = start; *byte; byte++) {
        assert_int_equal(formfit_stream_feed(context, stream, byte, 1),
                         byte[1] ? FORMFIT_VALID : FORMFIT_INVALID);
    }
    formfit_stream_free(stream);
    formfit_schema_free(schema);
}

static void feeding_fails_as_soon_as_a_bad_value_has_surely_ended(void **state) {
    assert_feed_fails_with(*state, "{\"mode\": \"air\",");
    assert_feed_fails_with(*state, "{\"mode\": \"air\"\n  \"days\":");
    assert_feed_fails_with(*state, "{'note': 'a, b: c', 'mode': 'air', 'days':");
    assert_feed_fails_with(*state, "{mode: 'air', days:");
    assert_feed_fails_with(*state, "{\"days\": 30, ");
    assert_feed_fails_with(*state, "{\"days\": True,");
    assert_feed_fails_with(*state, "{'stops': ['a', 'b', 'c', '");
    assert_feed_fails_with(*state, "{\"trip\": {\"legs\": [{\"km\": 50.5}");
}

static void what_a_fit_will_mend_is_not_doomed(void **state) {
    assert_never_doomed(*state, "{\"Mode\": \"RAIL\", \"days\": [\"3\"], \"note\": null}");
    assert_never_doomed(*state, "{\"stops\": {\"items\": [1]}, \"legs\": {\"by\": \"BUS\"}, "
                                "\"mode\": \"rail\", \"mode\": \"rail\"}");
    assert_never_doomed(*state,
                        "{\"arguments\": {\"mode\": \"rail\"}, \"id\": 7, \"name\": \"go\"}");
    assert_never_doomed(*state, "{\"type\": \"object\", \"properties\": {\"mode\": \"rail\"}}");
    assert_never_doomed(*state, "{\"legs\": [{\"km\": 50, \"by\": \"bus\"}], \"mode\": \"road\"}");
}

static void prose_reasoning_and_an_echo_are_not_doomed(void **state) {
    ff_buffer reply = {.allocator = &ff_system_allocator};
    ff_put_format(
        &reply, "<think>{\"days\": 99}</think>By [1, 2] and {x}, %s so {\"mode\": \"rail\"}", trip);
    assert_never_doomed(*state, ff_buffer_text(&reply).data);
    ff_buffer_free(&reply);
}

static void a_value_encoded_in_a_string_is_not_doomed(void **state) {
    formfit_schema *schema =
        compile(*state, "{\"type\":\"array\",\"items\":{\"type\":\"integer\"}}", NULL);
    streamed result = stream_reply(*state, schema, FF_TEXT("\"[1, \\\"2\\\"]\""), 1, NULL, true);
    assert_int_equal(result.status, FORMFIT_VALID);
    assert_int_equal(result.doom_count, 0);
    streamed_free(&result);
    formfit_schema_free(schema);
}

static void a_citation_does_not_doom_the_list_after_it(void **state) {
    formfit_schema *schema =
        compile(*state, "{\"type\":\"array\",\"items\":{\"type\":\"string\"}}", NULL);
    streamed result =
        stream_reply(*state, schema, FF_TEXT("See [2] for tags: [\"a\", 7]"), 1, NULL, true);
    assert_int_equal(result.status, FORMFIT_VALID);
    assert_int_equal(result.doom_count, 0);
    streamed_free(&result);
    formfit_schema_free(schema);
}

static formfit_status feed(formfit_context *context, formfit_stream *stream, const char *chunk) {
    return formfit_stream_feed(context, stream, chunk, strlen(chunk));
}

static void a_tool_call_resets_doom(void **state) {
    formfit_schema *schema = compile(*state, trip, NULL);
    formfit_stream *stream = formfit_stream_new(*state, schema, NULL);
    assert_int_equal(feed(*state, stream, "Not {\"days\": 30}. "), FORMFIT_INVALID);
    feed(*state, stream,
         "<tool_call>{\"name\": \"go\", \"arguments\": {\"mode\": \"road\"}}</tool_call>");
    assert_false(formfit_stream_doomed(stream));
    assert_int_equal(formfit_stream_finish(*state, stream), FORMFIT_VALID);
    formfit_stream_free(stream);
    formfit_schema_free(schema);
}

static void the_next_candidate_resets_doom(void **state) {
    formfit_schema *schema = compile(*state, trip, NULL);
    formfit_context *other = formfit_context_new(NULL);
    formfit_stream *stream = formfit_stream_new(other, schema, NULL);
    assert_int_equal(feed(other, stream, "{\"days\": 30, "), FORMFIT_INVALID);
    formfit_context_free(other);
    assert_int_equal(feed(*state, stream, "\"mode\": \"rail\"} Sorry: "), FORMFIT_INVALID);
    assert_string_equal(formfit_last_result(*state)->errors[0].instance_location.data, "/days");
    assert_int_equal(feed(*state, stream, "{\"mode\": "), FORMFIT_VALID);
    assert_false(formfit_stream_doomed(stream));
    assert_int_equal(feed(*state, stream, "\"road\"}"), FORMFIT_VALID);
    assert_int_equal(formfit_stream_finish(*state, stream), FORMFIT_VALID);
    assert_string_equal(formfit_last_result(*state)->value.data, "{\"mode\":\"road\"}");
    assert_int_equal(feed(*state, stream, "more"), FORMFIT_UNREADABLE);
    formfit_stream_free(stream);
    formfit_schema_free(schema);
}

static void the_value_so_far_can_be_read(void **state) {
    static const char *const steps[][2] = {
        {"Sure: {\"mo", "{}"},
        {"de\": ", "{}"},
        {"\"rail\", \"stops\": [\"G\xC3", "{\"mode\":\"rail\",\"stops\":[\"G\"]}"},
        {"\xA4v \\ud83d", "{\"mode\":\"rail\",\"stops\":[\"G\xC3\xA4v \"]}"},
        {"\\ude80\"], \"days\": 1",
         "{\"mode\":\"rail\",\"stops\":[\"G\xC3\xA4v \\ud83d\\ude80\"]}"},
        {"2} See [1].",
         "{\"mode\":\"rail\",\"stops\":[\"G\xC3\xA4v \\ud83d\\ude80\"],\"days\":12}"},
    };
    formfit_schema *schema = compile(*state, trip, NULL);
    formfit_stream *stream = formfit_stream_new(*state, schema, NULL);
    assert_null(formfit_stream_partial(stream).data);
    for (size_t i = 0; i < FF_COUNT(steps); i++) {
        feed(*state, stream, steps[i][0]);
        assert_string_equal(formfit_stream_partial(stream).data, steps[i][1]);
    }
    formfit_stream_free(stream);
    formfit_schema_free(schema);
}

static void a_reply_past_the_limit_is_undecided(void **state) {
    formfit_schema *schema = compile(*state, trip, NULL);
    formfit_context *context = formfit_context_new(&(formfit_options){.limits.reply_bytes = 8});
    formfit_stream *stream = formfit_stream_new(context, schema, NULL);
    assert_int_equal(feed(context, stream, "{\"mode\":"), FORMFIT_VALID);
    assert_int_equal(feed(context, stream, "\"rail\"}"), FORMFIT_UNDECIDED);
    assert_int_equal(formfit_stream_finish(context, stream), FORMFIT_UNDECIDED);
    assert_non_null(strstr(formfit_feedback(context).data, "limits.reply_bytes"));
    assert_int_equal(formfit_extract(context, schema, "{\"mode\":\"rail\"}", 15),
                     FORMFIT_UNDECIDED);
    formfit_stream_free(stream);
    formfit_context_free(context);
    formfit_schema_free(schema);
}

static void a_finished_stream_outlasts_the_next_one(void **state) {
    formfit_schema *schema = compile(*state, trip, NULL);
    formfit_schema *numbers = compile(*state, "{\"items\":{\"type\":\"number\"}}", NULL);
    formfit_stream *first = formfit_stream_new(*state, schema, NULL);
    feed(*state, first, "{'mode': 'rail'}");
    assert_int_equal(formfit_stream_finish(*state, first), FORMFIT_VALID);
    formfit_stream *second = formfit_stream_new(*state, numbers, NULL);
    assert_int_equal(feed(*state, second, "[1, 'a', 'b'"), FORMFIT_INVALID);
    assert_string_equal(formfit_stream_partial(first).data, "{\"mode\":\"rail\"}");
    assert_int_equal(formfit_stream_finish(*state, first), FORMFIT_VALID);
    formfit_stream_free(first);
    assert_int_equal(formfit_stream_finish(*state, second), FORMFIT_TRUNCATED);
    formfit_stream_free(second);
    formfit_schema_free(numbers);
    formfit_schema_free(schema);
}

static void a_stream_has_the_limits_of_the_context_that_made_it(void **state) {
    formfit_schema *schema = compile(*state, trip, NULL);
    formfit_context *strict = formfit_context_new(&(formfit_options){.limits.reply_bytes = 8});
    formfit_context *usual = formfit_context_new(NULL);
    formfit_stream *first = formfit_stream_new(strict, schema, NULL);
    assert_int_equal(formfit_stream_finish(usual, first), FORMFIT_NO_JSON);
    formfit_stream_free(first);
    formfit_context_free(strict);
    formfit_stream *second = formfit_stream_new(usual, schema, NULL);
    assert_int_equal(feed(usual, second, "{'mode': 'rail'}"), FORMFIT_VALID);
    formfit_stream_free(second);
    formfit_context_free(usual);
    formfit_schema_free(schema);
}

static void ignore_value(void *user, formfit_text location, formfit_text json) {
    (void)user;
    assert_non_null(location.data);
    assert_non_null(json.data);
}

static formfit_status stream_two_candidates(formfit_context *context) {
    static const char *const chunks[] = {"{\"legs\": [{\"by\": \"air\"}]} {\"days\": 1} Fixed: ",
                                         "{'Mode': 'rail', 'stops': ['a", "']}"};
    formfit_schema *schema;
    formfit_status status = formfit_schema_compile(context, &schema, trip, strlen(trip), NULL);
    formfit_stream_listener listener = {.completed = ignore_value};
    formfit_stream *stream = schema ? formfit_stream_new(context, schema, &listener) : NULL;
    status = stream ? status : FORMFIT_NO_MEMORY;
    for (size_t i = 0; i < FF_COUNT(chunks) && status != FORMFIT_NO_MEMORY; i++) {
        status = feed(context, stream, chunks[i]);
        formfit_stream_partial(stream);
    }
    status = status == FORMFIT_NO_MEMORY ? status : formfit_stream_finish(context, stream);
    formfit_stream_free(stream);
    formfit_schema_free(schema);
    return status;
}

static void running_out_of_memory_is_survived(void **state) {
    (void)state;
    fail_each_allocation(stream_two_candidates, FORMFIT_VALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_value_is_told_as_it_completes),
        cmocka_unit_test(doom_comes_with_the_value_that_causes_it),
        cmocka_unit_test(doom_sees_through_wrappers),
        cmocka_unit_test(feeding_fails_as_soon_as_a_bad_value_has_surely_ended),
        cmocka_unit_test(what_a_fit_will_mend_is_not_doomed),
        cmocka_unit_test(a_value_encoded_in_a_string_is_not_doomed),
        cmocka_unit_test(prose_reasoning_and_an_echo_are_not_doomed),
        cmocka_unit_test(a_citation_does_not_doom_the_list_after_it),
        cmocka_unit_test(a_tool_call_resets_doom),
        cmocka_unit_test(the_next_candidate_resets_doom),
        cmocka_unit_test(the_value_so_far_can_be_read),
        cmocka_unit_test(a_reply_past_the_limit_is_undecided),
        cmocka_unit_test(a_finished_stream_outlasts_the_next_one),
        cmocka_unit_test(a_stream_has_the_limits_of_the_context_that_made_it),
        cmocka_unit_test(running_out_of_memory_is_survived),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
