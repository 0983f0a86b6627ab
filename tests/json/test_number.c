#include "support/support.h"

#include "json/equality.h"
#include "json/number.h"

static void numbers_are_ordered_exactly(void **state) {
    (void)state;
    /* Rows ascend, and the numbers in a row are equal. */
    static const char *const rows[][3] = {
        {"-1e999999999", "-10e999999998", "-0.1E+1000000000"},
        {"-4.35", "-435e-2", "-4.3500"},
        {"0", "-0.0", "0e99999999999999999999999"},
        {"1e-99999999999999999999999", "10e-100000000000000000000000",
         "1.0e-99999999999999999999999"},
        {"0.001", "1e-3", "0.00010e1"},
        {"10", "10.0", "1e0000000000000000000000001"},
        {"10.01", "1001e-2", "0.1001e2"},
        {"9007199254740992", "9007199254740992.0", "9.007199254740992e15"},
        {"9007199254740993", "90071992547409930e-1", "9.007199254740993e15"},
        {"1e99999999999999999999998", "0.1e99999999999999999999999", "10e99999999999999999999997"},
        {"1e99999999999999999999999", "0.1e100000000000000000000000",
         "1.0e99999999999999999999999"},
    };
    for (size_t i = 0; i < 3 * FF_COUNT(rows); i++) {
        for (size_t j = 0; j < 3 * FF_COUNT(rows); j++) {
            ff_text a = ff_text_of(rows[i / 3][i % 3]);
            ff_text b = ff_text_of(rows[j / 3][j % 3]);
            int order = ff_number_compare(a, b);
            assert_int_equal((order > 0) - (order < 0), (i / 3 > j / 3) - (i / 3 < j / 3));
            assert_int_equal(ff_number_hash(a) == ff_number_hash(b), i / 3 == j / 3);
        }
    }
}

static void multiples_are_exact(void **state) {
    (void)state;
    static const struct {
        const char *divisor;
        const char *number;
        ff_division wanted;
    } cases[] = {
        {"0.01", "4.35", FF_MULTIPLE},
        {"0.05", "1.1500000001", FF_NOT_MULTIPLE},
        {"1024", "1e999999999", FF_MULTIPLE},
        {"3", "1e999999999", FF_NOT_MULTIPLE},
        {"1e-999999999", "-7", FF_MULTIPLE},
        {"20", "10", FF_NOT_MULTIPLE},
        {"12345678901234567890123", "37037036703703703670369", FF_MULTIPLE},
        {"12345678901234567890123", "37037036703703703670368", FF_NOT_MULTIPLE},
        {"1267650600228229401496703205376", "1e100", FF_MULTIPLE},
        {"1267650600228229401496703205376", "1e99", FF_NOT_MULTIPLE},
    };
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        int64_t steps = 100000;
        assert_int_equal(ff_number_divides(ff_text_of(cases[i].divisor),
                                           ff_text_of(cases[i].number), &ff_system_allocator,
                                           &steps),
                         cases[i].wanted);
    }
}

static void conversion_refuses_what_does_not_fit(void **state) {
    (void)state;
    int64_t number;
    assert_true(ff_number_to_int64(FF_TEXT("-9223372036854775808"), &number));
    assert_true(number == INT64_MIN);
    assert_true(ff_number_to_int64(FF_TEXT("2.50e2"), &number));
    assert_int_equal(number, 250);
    assert_false(ff_number_to_int64(FF_TEXT("9223372036854775808"), &number));
    assert_false(ff_number_to_int64(FF_TEXT("0.5"), &number));
}

static void arrays_that_take_up_as_much_tape_can_still_differ(void **state) {
    (void)state;
    ff_document document =
        parse(FF_TEXT("[[[],[]], [[[]]], [{\"a\":1,\"b\":2}], [{\"b\":2.0,\"a\":1}]]"));
    const ff_value *all = document.root;
    assert_int_equal(ff_compare(ff_item(all, 0), ff_item(all, 1), document.allocator),
                     FF_DIFFERENT);
    assert_int_equal(ff_compare(ff_item(all, 2), ff_item(all, 3), document.allocator), FF_SAME);
    ff_document_free(&document);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_ordered_exactly),
        cmocka_unit_test(multiples_are_exact),
        cmocka_unit_test(conversion_refuses_what_does_not_fit),
        cmocka_unit_test(arrays_that_take_up_as_much_tape_can_still_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
