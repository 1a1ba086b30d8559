/* Traits, handicaps, powers on a team's own army, joins and currents, as clients meet them. */
#include "common/snapshot/auras.h"
#include "tests/support/maps.h"
#include "tests/support/party.h"

static int rule_of(const client *member, const char *name) {
    const spate_Room *room = &member->link.room;
    int i = 0;
    for (; strcmp(room->rules[i].name, name) != 0; i++)
        require(i + 1 < room->rules_count);
    return room->rules[i].value;
}

static void give_own_rule(sp_named_map *map, const char *name, int value) {
    require(sp_rules_set(&map->rules, name, value, &(sp_error){0}));
    for (int i = 0; SP_RULE_OPTIONS[i].name; i++)
        map->own_rules |= (uint64_t)(strcmp(SP_RULE_OPTIONS[i].name, name) == 0) << i;
}

/* Adds "halves", whose two halves meet only over its own mirrored join. */
static rig *create_rig_with_halves(void) {
    rig *world = rig_create();
    sp_named_map *halves = &world->catalog.maps[world->catalog.count++];
    *halves = (sp_named_map){.name = "halves", .map = make_map(MAP_OPEN, 96, 64)};
    for (int y = 0; y < 64; y++) {
        halves->map.floor_cells -= halves->map.floor[y * 96 + 48];
        halves->map.floor[y * 96 + 48] = 0;
    }
    halves->map.joins = (sp_joins){SP_AXIS_X, SP_AXIS_X};
    give_own_rule(halves, "wrap", SP_AXIS_X);
    give_own_rule(halves, "wrap-mirror", SP_AXIS_X);
    give_own_rule(halves, "time-limit", 20);
    return world;
}

static void check_welcome(void *self, const spate_ServerMessage *message) {
    if (message->which_kind != spate_ServerMessage_welcome_tag) return;
    const spate_Welcome *welcome = &message->kind.welcome;
    assert_int_equal(welcome->traits_count, SP_TRAIT_KINDS);
    const spate_TraitInfo *swift = &welcome->traits[spate_TRAIT_SWIFT];
    assert_string_equal(swift->name, "swift");
    assert_int_equal(swift->speed, SP_TRAITS[SP_TRAIT_SWIFT].speed);
    for (const spate_RuleInfo *rule = welcome->rules; rule < welcome->rules + welcome->rules_count;
         rule++) {
        if (!rule->choices_count) continue;
        assert_int_equal(rule->choices_count, rule->most + 1);
        assert_string_equal(rule->choices[SP_BOTH_AXES], "both");
        ++*(int *)((client *)self)->context;
    }
}

TEST(the_welcome_names_the_traits_and_the_choices_of_rules) {
    rig *world = open_rig(2, 0);
    int rules_with_choices = 0;
    client *guest = rig_connect(world, "Ada", NULL, 0);
    guest->context = &rules_with_choices;
    guest->on_message = check_welcome;
    rig_run(world, 100);
    assert_int_equal(rules_with_choices, 2);
    rig_destroy(world);
}

static void check_map(void *self, const spate_ServerMessage *message) {
    if (message->which_kind != spate_ServerMessage_map_tag) return;
    const spate_Map *map = &message->kind.map;
    assert_true(sp_auras_decode(map->currents.data, map->currents.size, ((client *)self)->context,
                                (size_t)96 * 64));
    assert_int_equal(map->team_colours_count, 2);
    assert_true(map->team_colours[0] == 0 && map->team_colours[1] == 0xff102030);
}

TEST(a_map_brings_its_currents_and_colours) {
    rig *world = rig_create();
    sp_map *yard = &world->catalog.maps[0].map;
    lay_current(yard, (sp_box){30, 2, 60, 8}, 2);
    yard->look.team_colours[1] = SP_COLOUR_GIVEN | 0x102030;
    rig_start(world);
    uint8_t currents[96 * 64] = {0};
    client *guest = rig_connect(world, "Ada", NULL, 0);
    guest->context = currents;
    guest->on_message = check_map;
    SEND(guest, join, .play = true);
    assert_memory_equal(currents, yard->currents, sizeof currents);
    rig_destroy(world);
}

TEST(seats_show_their_traits_and_handicaps_and_the_match_has_them) {
    party all = open_party(2);
    SEND(all.ada, set_seat, .team = 1, .trait = spate_TRAIT_TOUGH, .handicap = 50);
    SEND(all.bob, set_trait, spate_TRAIT_SWIFT);
    const spate_Seat *seat = &all.eve->link.room.seats[1];
    assert_true(seat->trait == spate_TRAIT_SWIFT && seat->handicap == 50);
    SEND(all.ada, start, 0);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "Bob has a handicap");
    for (int match = 0; match < 2; match++) {
        if (match == 0)
            SEND(all.bob, ready, true);
        else
            rig_run(all.world, 10000);
        SEND(all.ada, start, 0);
        assert_true(seat->trait == spate_TRAIT_SWIFT && seat->handicap == 50);
        const spate_Team *teams = all.eve->link.frame.teams;
        assert_in_range(teams[0].army, 2 * teams[1].army - 2, 2 * teams[1].army + 2);
        assert_int_equal(rig_world(all.world)->setup.traits[1], SP_TRAIT_SWIFT);
        SEND(all.ada, abort, 0);
    }
    assert_contains(all.world->log, "\"traits\":[\"none\",\"swift\"],\"handicaps\":[0,50]");
    SEND(all.ada, leave, 0);
    SEND(all.bob, leave, 0);
    SEND(all.eve, leave, 0);
    seat = &JOIN(all.world, "Cy", .play = true)->link.room.seats[1];
    assert_true(!seat->trait && !seat->handicap);
    rig_destroy(all.world);
}

TEST(a_refused_request_for_a_seat_changes_nothing) {
    party all = open_party(2);
    SEND(all.eve, set_trait, spate_TRAIT_TOUGH);
    assert_refused(all.eve, spate_REASON_NOT_ALLOWED, "Take a seat first");
    SEND(all.bob, set_seat, .team = 0, .handicap = 90);
    assert_refused(all.bob, spate_REASON_NOT_ALLOWED, "host");
    SEND(all.bob, set_trait, 4);
    assert_refused(all.bob, spate_REASON_BAD_VALUE, "no trait 4");
    SEND(all.ada, set_seat, .team = 1, .alliance = 1, .trait = spate_TRAIT_TOUGH, .handicap = 256);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "0 to 90");
    SEND(all.ada, set_seat, .team = 1, .bot = "nobody", .handicap = 10);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "no bot");
    begin_match(all.ada);
    SEND(all.bob, set_trait, spate_TRAIT_TOUGH);
    assert_refused(all.bob, spate_REASON_NOT_ALLOWED, "between matches");
    SEND(all.ada, set_seat, .team = 1, .handicap = 90);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "until the match is over");
    const spate_Seat *seat = &all.eve->link.room.seats[1];
    assert_true(!seat->trait && !seat->handicap && !seat->alliance);
    rig_destroy(all.world);
}

TEST(a_change_of_trait_or_handicap_takes_back_ready_and_a_repeat_does_not) {
    party all = open_party(3);
    const spate_Seat *bobs = &all.eve->link.room.seats[1];
    for (int repeat = 0; repeat < 2; repeat++) {
        SEND(all.bob, ready, true);
        SEND(all.ada, set_trait, spate_TRAIT_FIERCE);
        assert_int_equal(bobs->ready, repeat);
    }
    for (int repeat = 0; repeat < 2; repeat++) {
        SEND(all.bob, ready, true);
        SEND(all.ada, set_seat, .team = 0, .trait = spate_TRAIT_FIERCE, .handicap = 40);
        assert_int_equal(bobs->ready, repeat);
    }
    SEND(all.ada, take_seat, 2);
    assert_false(bobs->ready);
    assert_int_equal(all.eve->link.room.seats[0].handicap, 40);

    SEND(all.ada, start, 0);
    SEND(all.ada, abort, 0);
    SEND(all.bob, set_trait, spate_TRAIT_TOUGH);
    assert_phase(all.eve, spate_PHASE_RESULT);
    rig_destroy(all.world);
}

TEST(a_seat_that_is_removed_comes_back_plain) {
    party all = open_party(3);
    SEND(all.ada, set_seat, .team = 2, .trait = spate_TRAIT_SWIFT, .handicap = 40);
    SEND(all.ada, configure, .teams = 2, .rules_count = 1, .rules = {{"pace", 100}});
    SEND(all.ada, configure, .teams = 3);
    const spate_Room *room = &all.eve->link.room;
    assert_true(room->seats_count == 3 && !room->seats[2].trait && !room->seats[2].handicap);
    rig_destroy(all.world);
}

TEST(a_bad_combination_is_refused_by_both_names_from_either_side) {
    rig *world = create_rig_with_halves();
    rig_start(world);
    party all = join_party(world);
    SET_RULE(all.ada, "wrap-mirror", SP_AXIS_Y);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "wrap-mirror is y, but wrap is none");
    SET_RULE(all.ada, "pace", 100);
    SEND(all.bob, set_trait, spate_TRAIT_SWIFT);
    assert_refused(all.bob, spate_REASON_BAD_VALUE, "pace is 100, which leaves the trait swift");
    SET_RULE(all.ada, "pace", 0);
    SEND(all.bob, set_trait, spate_TRAIT_SWIFT);
    SET_RULE(all.ada, "pace", 100);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "pace is 100, which leaves the trait swift");
    SET_RULE(all.ada, "respawn", 30);
    SEND(all.ada, configure, .map = "halves");
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "respawn is 30 s, but time-limit is 20 s");
    SEND(all.ada, configure, .map = "halves", .rules_count = 1, .rules = {{"respawn", 3}});
    SET_RULE(all.ada, "wrap", 0);
    assert_refused(all.ada, spate_REASON_BAD_VALUE, "cuts the floor of the map halves");
    assert_true(rule_of(all.eve, "wrap") == SP_AXIS_X && rule_of(all.eve, "pace") == 0);
    rig_destroy(world);
}

static sp_joins joins_of_next_match(client *host) {
    begin_match(host);
    sp_joins joins = rig_world(host->owner)->setup.layout->map->joins;
    assert_true(joins.joined == rule_of(host, "wrap") &&
                joins.mirrored == rule_of(host, "wrap-mirror"));
    SEND(host, abort, 0);
    return joins;
}

TEST(a_layout_is_kept_only_for_the_same_joins) {
    rig *world = open_rig(2, 0);
    client *host = JOIN(world, "Ada", .play = true);
    static const int WRAPS[] = {0, SP_AXIS_X, SP_AXIS_X, SP_BOTH_AXES, 0};
    sp_layout *last = NULL;
    for (int i = 0; i < SP_COUNT(WRAPS); i++) {
        SET_RULE(host, "wrap", WRAPS[i]);
        begin_match(host);
        sp_layout *layout = sp_layout_retain(rig_world(world)->setup.layout);
        assert_int_equal(layout->map->joins.joined, WRAPS[i]);
        assert_int_equal(layout == last, i == 2);
        sp_layout_release(last);
        last = layout;
        SEND(host, abort, 0);
    }
    sp_layout_release(last);
    rig_destroy(world);
}

TEST(a_map_that_wraps_brings_its_joins_and_takes_them_away_again) {
    rig *world = create_rig_with_halves();
    const sp_named_map *rotation[] = {&world->catalog.maps[2], &world->catalog.maps[0]};
    world->config.main.rotation = rotation;
    world->config.main.rotation_count = 2;
    rig_start(world);
    client *host = JOIN(world, "Ada", .play = true);
    assert_int_equal(joins_of_next_match(host).mirrored, SP_AXIS_X);
    assert_int_equal(joins_of_next_match(host).joined, 0);
    assert_int_equal(rule_of(host, "time-limit"), sp_rules_default().time_limit);

    SEND(host, configure, .rules_count = 2, .rules = {{"wrap", SP_AXIS_Y}, {"wrap-mirror", 0}});
    assert_int_equal(joins_of_next_match(host).joined, SP_AXIS_Y);
    assert_string_equal(host->link.room.map, "yard"); /* the rotation passed over the halves */
    SEND(host, configure, .map = "halves");
    assert_int_equal(joins_of_next_match(host).mirrored, SP_AXIS_X);
    SEND(host, configure, .map = "yard");
    assert_int_equal(joins_of_next_match(host).joined, 0);
    rig_destroy(world);
}

TEST(an_input_beyond_a_join_names_the_cell_on_the_other_side) {
    party all = open_party(2);
    SEND(all.ada, configure, .rules_count = 2,
         .rules = {{"wrap", SP_AXIS_X}, {"wrap-mirror", SP_AXIS_X}});
    begin_match(all.ada);
    SEND(all.ada, input, 1, -3, 10);
    SEND(all.bob, input, 1, INT32_MIN, INT32_MAX);
    rig_run(all.world, 500);
    const spate_Team *teams = all.eve->link.frame.teams;
    assert_int_equal(teams[0].cursor_x, 91);
    assert_int_equal(teams[0].cursor_y, 53);
    assert_true(teams[1].sequence == 1 && teams[1].cursor_x < 96 && teams[1].cursor_y < 64);
    rig_destroy(all.world);
}

TEST(a_power_on_the_own_army_shows_while_it_lasts) {
    party all = open_party(2);
    SEND(all.ada, configure, .rules_count = 3,
         .rules = {{"powers", 1}, {"power-cooldown", 4}, {"attack", 1}});
    begin_match(all.ada);
    SEND(all.bob, fire, spate_AURA_HURT, spate_POWER_RAGE);
    assert_refused(all.bob, spate_REASON_BAD_VALUE, "not both");
    SEND(all.bob, fire, .power = 3);
    assert_refused(all.bob, spate_REASON_BAD_VALUE, "no power 3");
    SEND(all.bob, fire, .power = 10);
    assert_refused(all.bob, spate_REASON_BAD_VALUE, "no power 10");
    const spate_Team *seen = &all.eve->link.frame.teams[1];
    for (spate_Power power = spate_POWER_RAGE; power <= spate_POWER_ESCAPE; power++) {
        SEND(all.bob, fire, .power = power);
        assert_true(seen->power == power && seen->power_ticks && seen->cooldown);
        rig_run(all.world, 4000);
        assert_true(!seen->power && !seen->power_ticks && !seen->cooldown);
    }
    rig_destroy(all.world);
}

TEST(a_projectile_and_its_disc_say_whom_they_hurt) {
    party all = open_party(2);
    SEND(all.ada, configure, .rules_count = 3,
         .rules = {{"powers", 1}, {"power-time", 10}, {"power-radius", 9}});
    begin_match(all.ada);
    const spate_Frame *frame = &all.eve->link.frame;
    SEND(all.bob, input, 1, frame->teams[1].cursor_x < 48 ? 90 : 5, 32);
    rig_run(all.world, 200);
    SEND(all.bob, fire, spate_AURA_HURT);
    assert_int_equal(frame->projectiles_count, 1);
    assert_true(frame->projectiles[0].radius == 9 && frame->projectiles[0].hurts == 3);
    rig_run(all.world, 1000);
    SEND(all.ada, fire, .power = spate_POWER_SHIELD);
    assert_true(frame->ground_effects_count == 1 && frame->ground_effects[0].hurts == 2);
    rig_destroy(all.world);
}

RUN_TESTS(CASE(the_welcome_names_the_traits_and_the_choices_of_rules),
          CASE(a_map_brings_its_currents_and_colours),
          CASE(seats_show_their_traits_and_handicaps_and_the_match_has_them),
          CASE(a_refused_request_for_a_seat_changes_nothing),
          CASE(a_change_of_trait_or_handicap_takes_back_ready_and_a_repeat_does_not),
          CASE(a_seat_that_is_removed_comes_back_plain),
          CASE(a_bad_combination_is_refused_by_both_names_from_either_side),
          CASE(a_layout_is_kept_only_for_the_same_joins),
          CASE(a_map_that_wraps_brings_its_joins_and_takes_them_away_again),
          CASE(an_input_beyond_a_join_names_the_cell_on_the_other_side),
          CASE(a_power_on_the_own_army_shows_while_it_lasts),
          CASE(a_projectile_and_its_disc_say_whom_they_hurt))
