#include "common/base/hash.h"
#include "server/accounts/forbidden_names.h"
#include "server/accounts/name.h"
#include "server/accounts/network.h"
#include "tests/support/test.h"

TEST(names_that_look_alike_have_one_key) {
    static const char *const ALIKE[] = {"alice", "ALICE",  "AIice",       "A1ice",  "Аliсе",
                                        "ΑLΙCΕ", "Ａlice", "Ali\u200bce", "A l ice"};
    for (int i = 0; i < SP_COUNT(ALIKE); i++)
        assert_int_equal(sp_claimed_name_key(ALIKE[i]), sp_claimed_name_key("Alice"));
    assert_int_equal(sp_claimed_name_key("B0B"), sp_claimed_name_key("ВОВ"));
    assert_int_not_equal(sp_claimed_name_key("Alice 2"), sp_claimed_name_key("Alice"));
    assert_int_not_equal(sp_claimed_name_key("Alicé"), sp_claimed_name_key("Alice"));
    assert_int_equal(sp_claimed_name_key(" \u200b"), 0);
    assert_int_equal(sp_claimed_name_key("\xff"), 0);
}

TEST(the_key_that_databases_hold_does_not_change) {
    assert_string_equal(sp_name_shape_of("Ｍr. Оlivé 10").text, "mr.ollvélo");
    assert_int_equal(sp_claimed_name_key("Ada"), sp_hash("ada", 3, 0));
}

TEST(only_a_star_is_special_in_a_forbidden_name) {
    sp_forbidden_names *names = calloc(1, sizeof *names);
    require(names);
    sp_error error;
    assert_true(sp_forbidden_names_add(names, "admin", &error));
    assert_true(sp_forbidden_names_add(names, "*troll*", &error));
    assert_true(sp_forbidden_names_add(names, "[mod]?", &error));
    assert_true(sp_forbidden_names_include(names, "Аdm1n"));
    assert_false(sp_forbidden_names_include(names, "badminton"));
    assert_true(sp_forbidden_names_include(names, "big T r 0 l l 99"));
    assert_true(sp_forbidden_names_include(names, "[MOD]?"));
    assert_false(sp_forbidden_names_include(names, "me"));
    assert_false(sp_forbidden_names_add(names, "ADMIN", &error));
    assert_false(sp_forbidden_names_add(names, "* *", &error));
    assert_true(sp_forbidden_names_remove(names, "Admin", &error));
    assert_false(sp_forbidden_names_include(names, "admin"));
    assert_true(sp_forbidden_names_include(names, "troll"));
    free(names);
}

static sp_network network(const char *text) {
    sp_network read;
    require(sp_network_parse(&read, text));
    return read;
}

static bool includes(const char *whole, const char *part) {
    sp_network outer = sp_network_of_machine(network(whole));
    sp_network inner = network(part);
    return sp_network_includes(&outer, &inner);
}

TEST(a_network_holds_the_addresses_that_start_alike) {
    assert_true(includes("192.0.2.77/25", "192.0.2.127"));
    assert_false(includes("192.0.2.77/25", "192.0.2.128"));
    assert_true(includes("192.0.2.7", "::ffff:192.0.2.7"));
    assert_false(includes("192.0.2.7", "192.0.2.6"));
    assert_true(includes("2001:db8:0:1::7", "2001:db8:0:1:ffff::"));
    assert_false(includes("2001:db8:0:1::7", "2001:db8:0:2::7"));
    assert_false(includes("::1", "192.0.2.7"));
    assert_false(includes("0.0.0.0/0", "2001:db8::1"));
}

TEST(a_network_is_written_one_way_and_nonsense_is_none) {
    char text[SP_NETWORK_TEXT_BYTES];
    sp_network read = network("192.0.2.77/24");
    sp_network_format(&read, text);
    assert_string_equal(text, "192.0.2.0/24");
    read = sp_network_of_machine(network("2001:DB8::7"));
    sp_network_format(&read, text);
    assert_string_equal(text, "2001:db8::/64");
    static const char *const BAD[] = {
        "", "Ada", "10.0.0", "10.0.0.1/", "10.0.0.1/33", "10.0.0.1/-1", "::1/129", "10.0.0.1:80"};
    for (int i = 0; i < SP_COUNT(BAD); i++)
        assert_false(sp_network_parse(&read, BAD[i]));
}

RUN_TESTS(CASE(names_that_look_alike_have_one_key),
          CASE(the_key_that_databases_hold_does_not_change),
          CASE(only_a_star_is_special_in_a_forbidden_name),
          CASE(a_network_holds_the_addresses_that_start_alike),
          CASE(a_network_is_written_one_way_and_nonsense_is_none))
