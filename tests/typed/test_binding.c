/* Structs as schemas. */
#include <stdio.h>

#include "support/support.h"

typedef enum pace {
    SLOW,
    FAST
} pace;

typedef struct place {
    char code[4];
    double latitude;
} place;

typedef struct trip {
    char *name;
    place start;
    pace pace;
    bool has_days;
    uint8_t days;
    int64_t budget;
    uint64_t serial;
    float share;
    bool paid;
    int16_t *heights;
    size_t height_count;
    struct trip *detours;
    size_t detour_count;
} trip;

static const formfit_field place_fields[] = {
    {FORMFIT_FIELD(place, code, FORMFIT_CHARS)},
    {FORMFIT_FIELD(place, latitude, FORMFIT_REAL), .description = "Degrees north"},
    {0},
};
static const formfit_type place_type = {"place", sizeof(place), place_fields};

static const formfit_type trip_type;
static const char *const paces[] = {"slow", "fast", NULL};
static const formfit_field trip_fields[] = {
    {FORMFIT_FIELD(trip, name, FORMFIT_STRING)},
    {FORMFIT_FIELD(trip, start, FORMFIT_STRUCT), .type = &place_type, .optional = true},
    {FORMFIT_FIELD(trip, pace, FORMFIT_ENUM), .names = paces, .optional = true},
    {FORMFIT_FIELD(trip, days, FORMFIT_UNSIGNED), FORMFIT_OPTIONAL(trip, has_days),
     .rules = "{\"maximum\":1000}"},
    {FORMFIT_FIELD(trip, budget, FORMFIT_SIGNED), .optional = true},
    {FORMFIT_FIELD(trip, serial, FORMFIT_UNSIGNED), .optional = true},
    {FORMFIT_FIELD(trip, share, FORMFIT_REAL), .optional = true},
    {FORMFIT_FIELD(trip, paid, FORMFIT_BOOL), .optional = true},
    {FORMFIT_LIST(trip, heights, height_count, FORMFIT_SIGNED), .optional = true,
     .item_rules = "{\"multipleOf\":2}"},
    {FORMFIT_LIST(trip, detours, detour_count, FORMFIT_STRUCT), .type = &trip_type,
     .optional = true},
    {0},
};
static const formfit_type trip_type = {"trip", sizeof(trip), trip_fields};

static const char whole_trip[] =
    "{\"name\":\"caf\\u00e9\",\"start\":{\"code\":\"ORK\",\"latitude\":518.5e-1},\"pace\":\"fast\","
    "\"days\":2.0e1,\"budget\":-9223372036854775808,\"serial\":18446744073709551615,\"share\":0.1,"
    "\"paid\":true,\"heights\":[-32768,4],\"detours\":[{\"name\":\"\",\"detours\":[]}]}";

static formfit_status bind_trip(formfit_context *context, const char *json, trip **value) {
    formfit_binding *binding;
    formfit_status status = formfit_binding_new(context, &binding, &trip_type);
    *value = NULL;
    if (status == FORMFIT_VALID) {
        status = formfit_bind(context, binding, json, strlen(json), value);
    }
    formfit_binding_free(binding);
    return status;
}

static void every_kind_of_member_is_filled(void **state) {
    trip *t;
    assert_int_equal(bind_trip(*state, whole_trip, &t), FORMFIT_VALID);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a failed assertion does not return. */
    assert_string_equal(t->name, "caf\xC3\xA9");
    assert_string_equal(t->start.code, "ORK");
    assert_true(t->start.latitude == 51.85 && t->share == 0.1F);
    assert_true(t->pace == FAST && t->paid && t->has_days && t->days == 20);
    assert_true(t->budget == INT64_MIN && t->serial == UINT64_MAX);
    assert_true(t->height_count == 2 && t->heights[0] == INT16_MIN && t->heights[1] == 4);
    assert_int_equal(t->detour_count, 1);
    assert_string_equal(t->detours[0].name, "");
    assert_true(!t->detours[0].has_days && t->detours[0].detour_count == 0);
    formfit_value_free(t);
}

static void what_a_member_cannot_hold_is_invalid(void **state) {
    static const char *const cases[][2] = {
        {"\"days\":256", "/days: must be from 0 to 255"},
        {"\"days\":-1", "/days"},
        {"\"days\":1.5", "/days"},
        {"\"budget\":9223372036854775808", "/budget"},
        {"\"serial\":1e20", "/serial"},
        {"\"share\":1e39", "/share"},
        {"\"share\":1e-60", "/share"},
        {"\"heights\":[2,32768]", "/heights/1"},
        {"\"heights\":[3]", "/heights/0"},
        {"\"pace\":\"brisk\"", "/pace"},
        {"\"start\":{\"code\":\"\xC3\xA9\xC3\xA9\",\"latitude\":0}",
         "/start/code: must take at most 3"},
        {"\"start\":{\"code\":\"\",\"latitude\":1e99999999999999999999}", "/start/latitude"},
        {"\"detours\":[{\"name\":\"a\\u0000b\"}]", "/detours/0/name"},
        {"\"surplus\":1", "surplus"},
    };
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        char json[256];
        snprintf(json, sizeof json, "{\"name\":\"x\",%s}", cases[i][0]);
        trip *t;
        assert_int_equal(bind_trip(*state, json, &t), FORMFIT_INVALID);
        assert_null(t);
        assert_non_null(strstr(formfit_feedback(*state).data, cases[i][1]));
    }
}

static void the_table_yields_the_schema(void **state) {
    formfit_binding *binding;
    assert_int_equal(formfit_binding_new(*state, &binding, &place_type), FORMFIT_VALID);
    assert_string_equal(formfit_last_result(*state)->value.data,
                        "{\"title\":\"place\",\"type\":\"object\",\"properties\":{"
                        "\"code\":{\"type\":\"string\",\"maxLength\":3},"
                        "\"latitude\":{\"description\":\"Degrees north\",\"type\":\"number\"}},"
                        "\"required\":[\"code\",\"latitude\"],\"additionalProperties\":false}");
    formfit_binding_free(binding);
}

static void a_wrong_table_is_refused(void **state) {
    static const formfit_field tables[][2] = {
        {{FORMFIT_FIELD(trip, days, FORMFIT_STRING)}},
        {{FORMFIT_FIELD(trip, pace, FORMFIT_ENUM)}},
        {{FORMFIT_FIELD(trip, start, FORMFIT_STRUCT), .type = &trip_type}},
        {{FORMFIT_FIELD(trip, days, FORMFIT_UNSIGNED), .rules = "maximum: 3"}},
        {{.name = "far", .offset = sizeof(trip), .size = 1}},
    };
    for (size_t i = 0; i < FF_COUNT(tables); i++) {
        formfit_binding *binding;
        formfit_type type = {NULL, sizeof(trip), tables[i]};
        assert_int_equal(formfit_binding_new(*state, &binding, &type), FORMFIT_BAD_SCHEMA);
        assert_non_null(strstr(formfit_feedback(*state).data, tables[i][0].name));
    }
}

static bool overshoot_once(void *user, ff_text prompt, ff_text *reply) {
    (void)user;
    *reply = strstr(prompt.data, "must be from 0 to 255") ? ff_text_of(whole_trip)
                                                          : FF_TEXT("{name: 'x', days: 300}");
    return true;
}

static formfit_status ask_for_a_trip(formfit_context *context) {
    formfit_binding *binding;
    formfit_status status = formfit_binding_new(context, &binding, &trip_type);
    trip *t = NULL;
    if (status == FORMFIT_VALID) {
        formfit_ask_options options = {FF_TEXT("A trip."), .complete = overshoot_once};
        status = formfit_ask_typed(context, binding, &options, NULL, &t);
    }
    assert_true(status == FORMFIT_VALID ? t && t->days == 20 : !t);
    formfit_value_free(t);
    formfit_binding_free(binding);
    return status;
}

static void a_range_error_goes_back_to_the_model_whatever_allocation_fails(void **state) {
    (void)state;
    fail_each_allocation(ask_for_a_trip, FORMFIT_VALID);
}

static void a_saved_run_that_is_over_fills_the_struct(void **state) {
    formfit_context *context = *state;
    formfit_binding *binding;
    assert_int_equal(formfit_binding_new(context, &binding, &trip_type), FORMFIT_VALID);
    formfit_ask_options options = {FF_TEXT("A trip."), .complete = overshoot_once,
                                   .reply = ff_text_of(whole_trip)};
    formfit_run *run;
    assert_int_equal(formfit_run_new(context, &run, formfit_binding_schema(binding), &options),
                     FORMFIT_VALID);
    assert_null(formfit_run_request(run));
    assert_int_equal(formfit_run_save(context, run), FORMFIT_VALID);
    ff_buffer saved = {.allocator = &ff_system_allocator};
    ff_put_text(&saved, formfit_last_result(context)->value);
    options.saved = ff_buffer_text(&saved);
    trip *t = NULL;
    assert_int_equal(formfit_ask_typed(context, binding, &options, NULL, &t), FORMFIT_VALID);
    assert_true(t && t->days == 20);
    formfit_value_free(t);
    ff_buffer_free(&saved);
    formfit_run_free(run);
    formfit_binding_free(binding);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_member_is_filled),
        cmocka_unit_test(what_a_member_cannot_hold_is_invalid),
        cmocka_unit_test(the_table_yields_the_schema),
        cmocka_unit_test(a_wrong_table_is_refused),
        cmocka_unit_test(a_range_error_goes_back_to_the_model_whatever_allocation_fails),
        cmocka_unit_test(a_saved_run_that_is_over_fills_the_struct),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
