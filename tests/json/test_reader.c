#include "support/support.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include <formfit/validate.h>

#include "json/syntax_error.h"
#include "json/writer.h"

static const formfit_limits limits = {.depth = 512, .document_bytes = 1U << 30};

/* Reads from a block of just the text's size, so that a sanitizer sees any read outside it. */
static ff_syntax read_exactly(ff_document *document, ff_text text) {
    char *copy = malloc(text.length + !text.length);
    memcpy(copy, text.data, text.length);
    ff_syntax syntax = ff_read(document, (ff_text){copy, text.length}, &limits);
    free(copy);
    return syntax;
}

static void the_conformance_files_are_read_or_refused(void **state) {
    (void)state;
    DIR *folder = opendir(shared_path("data/json-parsing"));
    assert_non_null(folder);
    ff_document document = {.allocator = &ff_system_allocator};
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (name[0] == '.' || name[1] != '_') {
            continue;
        }
        char relative[512];
        (void)snprintf(relative, sizeof relative, "data/json-parsing/%s", name);
        ff_buffer file = read_file(shared_path(relative));
        ff_syntax syntax = read_exactly(&document, ff_buffer_text(&file));
        ff_syntax wanted = strstr(name, "duplicated_key") ? FF_SYNTAX_REPEATED_KEY : FF_SYNTAX_OK;
        if ((name[0] == 'y' && syntax != wanted) || (name[0] == 'n' && syntax == FF_SYNTAX_OK)) {
            fail_msg("%s gives %d", name, syntax);
        }
        ff_buffer_free(&file);
        count++;
    }
    assert_true(count > 280);
    closedir(folder);
    ff_document_free(&document);
}

static void strings_are_read_alike_at_every_position_and_length(void **state) {
    (void)state;
    static const char *const pieces[][2] = {{"\\\"", "\""},
                                            {"\\u0041\\u07ff\\u0800\\n", "A\u07ff\u0800\n"},
                                            {"\\\\", "\\"},
                                            {"\\u00e9", "é"},
                                            {"\\ud83d\\ude00", "😀"},
                                            {"\x7f", "\x7f"},
                                            {"😀", "😀"},
                                            {"! #[]", "! #[]"}};
    ff_document document = {.allocator = &ff_system_allocator};
    for (size_t piece = 0; piece < FF_COUNT(pieces); piece++) {
        for (int before = 0; before < 140; before++) {
            for (int after = 0; after < 70; after += 3) {
                char text[256];
                char wanted[256];
                (void)sprintf(text, "\"%*s%s%*s\"", before, "", pieces[piece][0], after, "");
                (void)sprintf(wanted, "%*s%s%*s", before, "", pieces[piece][1], after, "");
                assert_int_equal(read_exactly(&document, ff_text_of(text)), FF_SYNTAX_OK);
                assert_true(ff_string_is(document.root, wanted));
            }
        }
    }
    ff_document_free(&document);
}

static void bad_bytes_are_found_at_every_position(void **state) {
    (void)state;
    static const unsigned char edges[] = {'a',  0x01, 0x1F, 0x80, 0x8F, 0x90, 0x9F,
                                          0xA0, 0xBF, 0xC0, 0xC2, 0xDF, 0xE0, 0xE1,
                                          0xED, 0xF0, 0xF1, 0xF4, 0xF5};
    ff_document document = {.allocator = &ff_system_allocator};
    uint64_t seed = 1;
    for (int round = 0; round < 100000; round++) {
        char text[140];
        size_t length = 6 + random_below(&seed, 130);
        memset(text, 'x', length);
        text[0] = text[length - 1] = '"';
        size_t start = 1 + random_below(&seed, (uint32_t)length - 5);
        bool has_control = false;
        for (size_t i = random_below(&seed, 4); i < 4; i++) {
            text[start + i] = (char)edges[random_below(&seed, sizeof edges)];
            has_control |= (unsigned char)text[start + i] < ' ';
        }
        ff_text all = {text, length};
        ff_syntax wanted = has_control ? FF_SYNTAX_CONTROL_CHARACTER : FF_SYNTAX_OK;
        assert_int_equal(read_exactly(&document, all),
                         ff_utf8_valid_prefix(all) < length ? FF_SYNTAX_BAD_UTF8 : wanted);
    }
    ff_document_free(&document);
}

static void a_repeated_key_is_found_however_far_apart_and_however_spelt(void **state) {
    (void)state;
    ff_document document = {.allocator = &ff_system_allocator};
    ff_buffer text = {.allocator = &ff_system_allocator};
    for (int between = 0; between < 30000; between = between * 2 + 1) {
        ff_buffer_clear(&text);
        ff_put(&text, "[{\"a\":1");
        for (int i = 0; i < between; i++) {
            ff_put_format(&text, ",\"k%d\":{\"a\":{\"a\":%d},\"k%d\":0}", i, i, i);
        }
        size_t length = text.length;
        ff_put(&text, "}]");
        assert_int_equal(read_exactly(&document, ff_buffer_text(&text)), FF_SYNTAX_OK);
        text.length = length;
        ff_put(&text, ",\"\\u0061\":2}]");
        assert_int_equal(read_exactly(&document, ff_buffer_text(&text)), FF_SYNTAX_REPEATED_KEY);
        assert_int_equal(document.offset, length + 1);
    }
    ff_buffer_free(&text);
    ff_document_free(&document);
}

static void each_key_of_a_crowded_object_is_found_when_it_is_repeated(void **state) {
    (void)state;
    ff_document document = {.allocator = &ff_system_allocator};
    ff_buffer text = {.allocator = &ff_system_allocator};
    ff_put(&text, "{\"k\":0");
    for (int i = 0; i < 200; i++) {
        ff_put_format(&text, ",\"k%d\":0", i);
        size_t length = text.length;
        for (int repeated = 0; repeated <= i + 1; repeated++) {
            ff_put_format(&text, ",\"k%d\":0}", repeated);
            assert_int_equal(read_exactly(&document, ff_buffer_text(&text)),
                             repeated <= i ? FF_SYNTAX_REPEATED_KEY : FF_SYNTAX_OK);
            text.length = length;
        }
    }
    ff_buffer_free(&text);
    ff_document_free(&document);
}

static void a_repeated_key_is_found_while_the_key_clock_starts_again(void **state) {
    (void)state;
    ff_document document = {.allocator = &ff_system_allocator};
    const ff_text text = FF_TEXT("[{},{},{},{\"a\":1,\"a\":2}]");
    assert_int_equal(read_exactly(&document, text), FF_SYNTAX_REPEATED_KEY);
    document.key_clock = UINT32_MAX - 50;
    for (int i = 0; i < 30; i++) {
        assert_int_equal(read_exactly(&document, text), FF_SYNTAX_REPEATED_KEY);
    }
    assert_true(document.key_clock < 1000);
    ff_document_free(&document);
}

static void any_white_space_may_stand_between_any_tokens(void **state) {
    (void)state;
    static const char *const breaks[] = {"", "\n", "\r\n", "\t", " \n", "\n\n", "\n\t"};
    static const char *const tokens[] = {"{", "\"a\"", ":", "[", "\"b\"", ",", "1", ",", "{", "}",
                                         ",", "null",  "]", ",", "\"c\"", ":", "[", "]", "}", ""};
    ff_document document = {.allocator = &ff_system_allocator};
    ff_buffer text = {.allocator = &ff_system_allocator};
    for (size_t i = 0; i < FF_COUNT(breaks); i++) {
        for (int indentation = 0; indentation < 40; indentation++) {
            ff_buffer_clear(&text);
            for (size_t token = 0; token < FF_COUNT(tokens); token++) {
                ff_put_format(&text, "%s%*s%s", breaks[i], indentation, "", tokens[token]);
            }
            assert_int_equal(read_exactly(&document, ff_buffer_text(&text)), FF_SYNTAX_OK);
            ff_buffer_clear(&text);
            ff_write_value(&text, document.root);
            assert_string_equal(ff_buffer_text(&text).data, "{\"a\":[\"b\",1,{},null],\"c\":[]}");
        }
    }
    ff_buffer_free(&text);
    ff_document_free(&document);
}

static void a_literal_with_any_byte_changed_is_refused(void **state) {
    (void)state;
    static const char *const literals[] = {"true", "false", "null"};
    ff_document document = {.allocator = &ff_system_allocator};
    for (size_t i = 0; i < FF_COUNT(literals); i++) {
        size_t length = strlen(literals[i]);
        for (size_t changed = 0; changed < length * 256; changed++) {
            char text[8];
            memcpy(text, literals[i], length);
            text[changed / 256] = (char)changed;
            assert_int_equal(read_exactly(&document, (ff_text){text, length}) == FF_SYNTAX_OK,
                             memcmp(text, literals[i], length) == 0);
        }
    }
    ff_document_free(&document);
}

static void writing_keeps_digits_and_lone_surrogates(void **state) {
    (void)state;
    ff_document document = parse(
        FF_TEXT("\xEF\xBB\xBF { \"a\\n\" :\r\n\t[ 1.50E+3 , -0 , \"é\\ud800\\u0000\",{ } ] }"));
    ff_buffer out = {.allocator = &ff_system_allocator};
    ff_write_value(&out, document.root);
    assert_string_equal(ff_buffer_text(&out).data,
                        "{\"a\\n\":[1.50E+3,-0,\"é\\ud800\\u0000\",{}]}");
    ff_buffer_clear(&out);
    ff_write_excerpt(&out, document.root, 21);
    assert_string_equal(ff_buffer_text(&out).data, "{\"a\\n\":[1.50E+3,-0,\"é...");
    ff_buffer_free(&out);
    ff_document_free(&document);
}

static void malformed_text_gets_its_place_and_cause(void **state) {
    static const char *const cases[][2] = {
        {"{\n  \"é\": 1,\n}", "line 3, column 1: JSON allows no trailing comma"},
        {"{\"é\" 1}", "line 1, column 6: expected a colon after the key, got \"1\""},
        {"[1] // one", "line 1, column 5: JSON has no comments"},
        {"{}\n{}\n", "line 2, column 1: a second value starts here"},
        {"[True]", "line 1, column 2: expected a value, got \"True\""},
        {"[01]", "line 1, column 2: malformed number"},
        {"{\"a\":[1,", "line 1, column 9: the text ends before"},
        {" ", "line 1, column 2: expected a value, got no text"},
        {"\"C:\\dir\"", "line 1, column 4: illegal escape"},
        {"\"caf\xE9\"", "line 1, column 5: byte 0xE9 is not UTF-8"},
        {"\xFF\xFE{", "line 1, column 1: the text is UTF-16"},
        {"{\"a\":1,\"a\":1}", "line 1, column 8: the key \"a\" is repeated"},
    };
    formfit_context *context = *state;
    for (size_t i = 0; i < FF_COUNT(cases); i++) {
        ff_begin(context);
        assert_int_equal(
            ff_read_or_report(context, ff_context_document(context), ff_text_of(cases[i][0])),
            FORMFIT_MALFORMED);
        assert_memory_equal(formfit_feedback(context).data, cases[i][1], strlen(cases[i][1]));
    }
}

int main(void) {
    print_message("reader: %s\n", formfit_reader_name());
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_conformance_files_are_read_or_refused),
        cmocka_unit_test(strings_are_read_alike_at_every_position_and_length),
        cmocka_unit_test(bad_bytes_are_found_at_every_position),
        cmocka_unit_test(a_repeated_key_is_found_however_far_apart_and_however_spelt),
        cmocka_unit_test(each_key_of_a_crowded_object_is_found_when_it_is_repeated),
        cmocka_unit_test(a_repeated_key_is_found_while_the_key_clock_starts_again),
        cmocka_unit_test(any_white_space_may_stand_between_any_tokens),
        cmocka_unit_test(a_literal_with_any_byte_changed_is_refused),
        cmocka_unit_test(writing_keeps_digits_and_lone_surrogates),
        cmocka_unit_test(malformed_text_gets_its_place_and_cause),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
