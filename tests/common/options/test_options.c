#include "common/options/options.h"
#include "tests/support/program.h"
#include "tests/support/test.h"

typedef struct {
    int count, limit, share, scale, kind, size, rule;
    sp_time wait;
    bool loud;
    const char *name;
} values;

#define OPTION(member, kind_, value_name_, max_)                                    \
    .name = #member, .kind = SP_OPTION_##kind_, .offset = offsetof(values, member), \
    .value_name = (value_name_), .max = (max_), .help = "helps"

static const char *const KINDS[] = {"caves", "open-field", NULL};
static const sp_option OPTIONS[] = {
    {OPTION(count, NUMBER, "N", 12000000), .min = -5, .default_value = "7"},
    {OPTION(limit, NUMBER, "SECONDS", 86400)},
    {OPTION(share, NUMBER, "PERCENT", 100)},
    {OPTION(scale, FACTOR, "FACTOR", 8000)},
    {OPTION(kind, CHOICE, "KIND", 0), .choices = KINDS},
    {OPTION(wait, SECONDS, "SECONDS", 600 * SP_SECOND)},
    {OPTION(loud, FLAG, NULL, 0)},
    {OPTION(name, TEXT, "NAME", 0)},
    {OPTION(size, NUMBER, "MEGABYTES", 1000000000)},
    {OPTION(rule, NUMBER, "0|1", 1)},
    {0}};

static sp_error error;

static bool parse(values *into, const char *const *words) {
    *into = (values){0};
    sp_options_reset(OPTIONS, into);
    return sp_options_parse((sp_option_group[]){{NULL, OPTIONS, into}, {0}}, (char *const *)words,
                            NULL, &error);
}

static values parsed(const char *name, const char *text) {
    values into;
    if (!parse(&into, WORDS(name, text))) fail_msg("%s", error.text);
    return into;
}

static void assert_refused(const char *name, const char *text, const char *words) {
    assert_false(parse(&(values){0}, WORDS(name, text)));
    assert_contains(error.text, words);
}

TEST(a_number_may_be_written_as_people_write_it) {
    static const char *const FORMS[] = {
        "60000",  "60,000",   "60 000",  "60\u00a0000", "60\u202f000", "60'000",
        "60_000", "60k",      "60 K",    "0.06M",       "6e4",         "6.0E+04",
        "+60000", " 60000\t", "60000.0", "60,000.00",   "060000",      "60.000k"};
    for (int i = 0; i < SP_COUNT(FORMS); i++)
        assert_int_equal(parsed("--count", FORMS[i]).count, 60000);
    assert_int_equal(parsed("--count", "1,200,000").count, 1200000);
    assert_int_equal(parsed("--count", "-5").count, -5);
}

TEST(a_number_that_could_be_misread_is_refused) {
    static const char *const AMBIGUOUS[] = {"60.000", "1,5",      "1.200.000",
                                            "0,500",  "1,00,000", "6000,000"};
    for (int i = 0; i < SP_COUNT(AMBIGUOUS); i++)
        assert_refused("--count", AMBIGUOUS[i], "thousands or a fraction");
    static const char *const WRONG[] = {"",     "k",  "1.5", "6 0", "0x10",
                                        "60kb", "1m", "4%",  "1e",  "."};
    for (int i = 0; i < SP_COUNT(WRONG); i++)
        assert_refused("--count", WRONG[i], "--count takes a whole number from -5 to 12,000,000");
    assert_refused("--count", "-6", "The nearest is -5.");
    assert_refused("--count", "18446744073709551617", "The nearest is 12,000,000.");
    assert_refused("--wait", "9e99h", "The nearest is 600.");
}

TEST(a_value_may_carry_its_unit) {
    static const char *const NINETY[] = {"90",    "90s",  "90 Seconds", "1.5min",
                                         "1.5 m", "1:30", "90000ms"};
    for (int i = 0; i < SP_COUNT(NINETY); i++) {
        assert_int_equal(parsed("--limit", NINETY[i]).limit, 90);
        assert_int_equal(parsed("--wait", NINETY[i]).wait, 90 * SP_SECOND);
    }
    assert_int_equal(parsed("--wait", ".25").wait, SP_SECOND / 4);
    assert_int_equal(parsed("--share", "50 %").share, 50);
    assert_int_equal(parsed("--scale", "37.5%").scale, 375);
    assert_int_equal(parsed("--scale", "1.5x").scale, 1500);
    assert_refused("--limit", "1500ms", "a whole number");
    assert_int_equal(parsed("--limit", "3M").limit, 180);
    assert_refused("--limit", "60.000s", "thousands or a fraction");
    assert_refused("--wait", "1:75", "seconds");
}

TEST(a_size_is_in_megabytes_unless_it_names_a_larger_unit) {
    static const char *const FORMS[] = {"1500", "1,500",  "1500M",    "1500 mb ", "1500\u00a0MB",
                                        "1.5G", "1.5 GB", "0.0015TB", "1.5e3"};
    for (int i = 0; i < SP_COUNT(FORMS); i++)
        assert_int_equal(parsed("--size", FORMS[i]).size, 1500);
    static const char *const WRONG[] = {"", "GB", "500k", "500 kB", "2 GiB", "1.5"};
    for (int i = 0; i < SP_COUNT(WRONG); i++)
        assert_refused("--size", WRONG[i], "Its unit is MB");
    assert_refused("--size", "1,5 GB", "thousands or a fraction");
}

TEST(names_and_choices_ignore_case_and_a_slip_gets_the_nearest) {
    assert_int_equal(parsed("--KIND", "Open_Field").kind, 1);
    assert_refused("--kind", "cave",
                   "takes caves or open-field, not \"cave\". The nearest is caves.");
    assert_refused("--cuont", "1", "Did you mean --count?");
    assert_refused("--count", "--loud", "needs a value");
    assert_refused("--loud=perhaps", NULL, "yes or no");
    assert_refused("--loud", "stray", "is not an option");
    values into;
    assert_true(parse(&into, WORDS("--loud", "--name=a=b", "--loud=Off")));
    assert_true(!into.loud && into.count == 7);
    assert_string_equal(into.name, "a=b");
    assert_int_equal(sp_options_given(OPTIONS, (char *[]){"--name", "count", "--limit=1", NULL}),
                     0x82);
}

TEST(a_sign_or_an_empty_value_never_means_yes_or_no) {
    static const char *const FLAGS[] = {
        "--loud=-1",   "--loud=-0", "--loud=1-", "--loud=_1", "--loud= -1",
        "--loud=-yes", "--loud=",   "--loud= ",  "--loud=2",  "--loud=-"};
    for (int i = 0; i < SP_COUNT(FLAGS); i++)
        assert_refused(FLAGS[i], NULL, "--loud takes yes or no");
    assert_true(parsed("--loud= YES ", NULL).loud);
    static const char *const RULES[] = {"-1", "-on", "1-", "_1", "- 1"};
    for (int i = 0; i < SP_COUNT(RULES); i++)
        assert_refused("--rule", RULES[i], "from 0 to 1");
    assert_int_equal(parsed("--rule", "On").rule, 1);
    assert_refused("--kind", " -caves", "takes caves or open-field");
    assert_refused("--kind", "caves-", "takes caves or open-field");
}

TEST(a_time_with_a_stray_sign_or_letter_is_refused) {
    static const char *const WRONG[] = {"-0:30", "\u22120:30", "1.5:30", "1:3k",
                                        "1:3.",  "5-m",        "5 s-"};
    for (int i = 0; i < SP_COUNT(WRONG); i++) {
        assert_refused("--limit", WRONG[i], "--limit takes");
        assert_refused("--wait", WRONG[i], "--wait takes");
    }
    assert_refused("--wait", "-9e9h", "The nearest is 0.");
    assert_refused("--share", "5-%", "--share takes");
}

RUN_TESTS(CASE(a_number_may_be_written_as_people_write_it),
          CASE(a_number_that_could_be_misread_is_refused), CASE(a_value_may_carry_its_unit),
          CASE(a_size_is_in_megabytes_unless_it_names_a_larger_unit),
          CASE(names_and_choices_ignore_case_and_a_slip_gets_the_nearest),
          CASE(a_sign_or_an_empty_value_never_means_yes_or_no),
          CASE(a_time_with_a_stray_sign_or_letter_is_refused))
