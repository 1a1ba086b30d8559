#include "common/os/file.h"
#include "common/text/text.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

#define BYTES(literal) literal, sizeof(literal) - 1

TEST(a_text_file_is_utf8_with_or_without_a_byte_order_mark) {
    static const char *const FORMS[][2] = {
        {"né€\r\n", "né€\r\n"}, {"\ufeffné€", "né€"}, {"\ufeff", ""}, {"", ""}};
    scratch place = {0};
    for (int i = 0; i < SP_COUNT(FORMS); i++) {
        char *text = sp_file_read_text(write_scratch(&place, "a", FORMS[i][0], strlen(FORMS[i][0])),
                                       &(sp_error){""});
        require(text);
        assert_string_equal(text, FORMS[i][1]);
        free(text);
    }
    remove_scratch(&place);
}

TEST(any_other_file_is_refused_with_the_place_and_the_cure) {
    static const struct {
        const char *bytes;
        size_t size;
        const char *place;
    } FORMS[] = {{BYTES("\xff\xfen\0\xe9\0"), "line 1, column 1: "},
                 {BYTES("n\0o\0"), "line 1, column 2: "},
                 {BYTES("a\r\n[room \xc7\xe0\xeb]"), "line 2, column 7: "},
                 {BYTES("\ufeffa\rb\néé\xc3"), "line 3, column 3: "},
                 {BYTES("a\xed\xa0\x80"), "line 1, column 2: "},
                 {BYTES("PK\3\4\0\0"), "line 1, column 5: "}};
    scratch place = {0};
    sp_error error;
    for (int i = 0; i < SP_COUNT(FORMS); i++) {
        assert_null(
            sp_file_read_text(write_scratch(&place, "a", FORMS[i].bytes, FORMS[i].size), &error));
        assert_contains(error.text, FORMS[i].place);
        assert_contains(error.text, "Save the file as UTF-8");
    }
    static char large[SP_MAX_TEXT_FILE_BYTES + 1];
    assert_null(sp_file_read_text(write_scratch(&place, "a", large, sizeof large), &error));
    assert_contains(error.text, "limit of 1 MiB");
    remove_scratch(&place);
}

TEST(text_is_made_safe_and_never_cut_inside_a_character) {
    char text[32] = "\u00a0 a\033[0m\xff é\t\r\n";
    assert_int_equal(sp_text_characters(text), -1);
    sp_text_trim(text);
    sp_text_clean(text, false);
    assert_string_equal(text, "a?[0m? é");
    assert_int_equal(sp_text_characters(text), 8);
    sp_text_copy(text, 4, "éé");
    assert_string_equal(text, "é");
    assert_string_equal(sp_grouped(-1234567).text, "-1,234,567");
}

TEST(only_well_formed_printable_characters_count) {
    static const char *const REFUSED[] = {
        "\x7f",     "\xc2\x85",     "\xe2\x80\xa8",     "\x80",
        "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"};
    for (int i = 0; i < SP_COUNT(REFUSED); i++)
        assert_int_equal(sp_text_characters(REFUSED[i]), -1);
    assert_int_equal(sp_text_characters("aЗ水\U0001f30a\U0010ffff"), 5);
}

TEST(names_differ_by_their_accents_but_not_by_case_or_by_how_accents_are_stored) {
    static const char *const SAME[][2] = {{"côte", "CÔTE"},
                                          {"côte", "Co\u0302te"},
                                          {"Край", "краи\u0306"},
                                          {"\u1ec7", "e\u0302\u0323"},
                                          {"\xe9t\xe9", "\xe9T\xe9"}};
    for (int i = 0; i < SP_COUNT(SAME); i++)
        assert_true(sp_text_looks_same(SAME[i][0], SAME[i][1]));
    static const char *const DIFFERENT[][2] = {
        {"côte", "cöte"}, {"côte", "co\u0308te"}, {"côte", "cote"}, {"côte", "côtes"},
        {"m²", "m2"},     {"\xe9", "\xe8"},       {"", "a"}};
    for (int i = 0; i < SP_COUNT(DIFFERENT); i++)
        assert_false(sp_text_looks_same(DIFFERENT[i][0], DIFFERENT[i][1]));
}

RUN_TESTS(CASE(a_text_file_is_utf8_with_or_without_a_byte_order_mark),
          CASE(any_other_file_is_refused_with_the_place_and_the_cure),
          CASE(text_is_made_safe_and_never_cut_inside_a_character),
          CASE(only_well_formed_printable_characters_count),
          CASE(names_differ_by_their_accents_but_not_by_case_or_by_how_accents_are_stored))
