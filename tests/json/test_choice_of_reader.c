/* CI names the reader that each of its builds and emulated processors is there to test. */
#include <stdlib.h>

#include "support/support.h"

static void the_processor_gets_the_reader_that_is_meant_for_it(void **state) {
    (void)state;
    const char *expected = getenv("FORMFIT_EXPECT_READER");
    const char *name = formfit_reader_name();
    if (expected) {
        assert_string_equal(name, expected);
    } else {
        assert_non_null(strstr("avx512 avx2 neon portable", name));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_processor_gets_the_reader_that_is_meant_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
