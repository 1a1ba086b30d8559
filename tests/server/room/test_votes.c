#include "server/room/vote_count.h"
#include "tests/support/people.h"

/* A letter for each voter's address, in capitals if that voter says yes. */
static bool passes(const char *ballots, char target) {
    sp_address_budget addresses[26] = {0};
    sp_voter voters[32] = {0};
    int count = 0;
    for (; ballots[count]; count++)
        voters[count] = (sp_voter){.ballot = ballots[count] < 'a' ? SP_BALLOT_YES : SP_BALLOT_BLANK,
                                   .address = &addresses[(ballots[count] | ' ') - 'a']};
    return sp_vote_passes(voters, count, &addresses[target - 'a'], false);
}

TEST(a_vote_needs_most_people_and_most_addresses) {
    assert_true(passes("AB", 'z'));
    assert_true(passes("ABCd", 'z'));
    assert_false(passes("A", 'a'));
    assert_false(passes("ABcd", 'z'));
    assert_false(passes("AAAA", 'z')); /* one person with four connections */
    assert_false(passes("AAAAAb", 'z'));
    assert_false(passes("ABhhhhh", 'h')); /* two outside a hall */
    assert_true(passes("HHHhh", 'h'));
    assert_true(passes("hHHHaB", 'h'));
}

typedef struct {
    rig *world;
    client *ada, *bob, *cy, *eve; /* each plays, from an address of its own; Ada is the host */
    heard latest;                 /* by Bob */
} table;

static void sit_down(table *all) {
    rig *world = open_server(4, 0);
    *all = (table){world};
    all->ada = ENTER(world, "Ada", "Ada", 1, .play = true);
    all->bob = ENTER(world, "Bob", "Bob", 2, .play = true);
    all->cy = ENTER(world, "Cy", "Cy", 3, .play = true);
    all->eve = ENTER(world, "Eve", "Eve", 4, .play = true);
    listen_to(all->bob, &all->latest);
    begin_match(all->ada);
}

static void vote_against_eve(table *all) {
    SEND(all->bob, cast_vote, all->latest.vote.vote, true);
    SEND(all->cy, cast_vote, all->latest.vote.vote, true);
    assert_int_equal(all->latest.vote.state, spate_VOTE_STATE_PASSED);
}

TEST(a_vote_silences_at_once_but_decides_no_match) {
    table all;
    sit_down(&all);
    SEND(all.ada, call_vote, all.eve->link.joined.member);
    assert_true(all.latest.vote.may_vote);
    assert_string_equal(all.latest.vote.name, "Eve");
    vote_against_eve(&all);
    SEND(all.eve, chat, "unfair");
    assert_refused(all.eve, spate_REASON_NOT_ALLOWED, "muted");
    rig_beat(all.world, 3, 0);
    rig_run(all.world, 500);
    assert_disconnected(all.eve, spate_REASON_KICKED, "voted");
    assert_disconnected(ENTER(all.world, "Eve", "", 9, .play = false), spate_REASON_KICKED,
                        "You were removed");
    close_server(all.world, &all.latest);
}

TEST(leaving_is_no_escape_from_a_vote) {
    table all;
    sit_down(&all);
    SEND(all.ada, call_vote, all.eve->link.joined.member);
    SEND(all.eve, leave, 0);
    client *back = ENTER(all.world, "Eve", "", 4, .play = false);
    vote_against_eve(&all);
    assert_disconnected(back, spate_REASON_KICKED, "voted");
    assert_disconnected(ENTER(all.world, "new key", "", 4, .play = false), spate_REASON_KICKED,
                        "at your address");
    close_server(all.world, &all.latest);
}

TEST(only_players_vote_and_each_once) {
    table all;
    sit_down(&all);
    client *watcher = ENTER(all.world, "watcher", "", 5, .play = false);
    uint32_t eve = all.eve->link.joined.member;
    SEND(watcher, call_vote, eve);
    assert_refused(watcher, spate_REASON_NOT_ALLOWED, "Only a player");
    SEND(all.ada, call_vote, eve);
    SEND(all.eve, call_vote, all.ada->link.joined.member);
    assert_refused(all.eve, spate_REASON_NOT_ALLOWED, "Another vote");
    SEND(watcher, cast_vote, 1, true);
    assert_refused(watcher, spate_REASON_NOT_ALLOWED, "no say");
    SEND(all.ada, cast_vote, 1, true);
    assert_refused(all.ada, spate_REASON_NOT_ALLOWED, "You have voted");
    SEND(all.bob, cast_vote, 1, true);
    assert_false(all.latest.vote.may_vote);
    play_on(all.ada, all.bob, 31);
    assert_int_equal(all.latest.vote.state, spate_VOTE_STATE_FAILED);
    SEND(all.cy, cast_vote, 1, true);
    assert_int_equal(all.eve->link.state, SP_LINK_IN_ROOM);
    all.ada->notices = 0;
    SEND(all.ada, call_vote, eve);
    assert_refused(all.ada, spate_REASON_NOT_ALLOWED, "a moment ago");
    close_server(all.world, &all.latest);
}

TEST(nobody_is_voted_out_of_a_duel_or_a_room_of_their_own) {
    rig *world = open_server(2, 0);
    client *ada = ENTER(world, "Ada", "Ada", 1, "den", .play = true, .create = true);
    client *bob = ENTER(world, "Bob", "Bob", 2, "den", .play = true);
    begin_match(ada);
    SEND(ada, call_vote, bob->link.joined.member);
    assert_refused(ada, spate_REASON_NOT_ALLOWED, "too few");
    SEND(bob, call_vote, ada->link.joined.member);
    assert_refused(bob, spate_REASON_NOT_ALLOWED, "Ada's room");
    close_server(world, NULL);
}

RUN_TESTS(CASE(a_vote_needs_most_people_and_most_addresses),
          CASE(a_vote_silences_at_once_but_decides_no_match),
          CASE(leaving_is_no_escape_from_a_vote), CASE(only_players_vote_and_each_once),
          CASE(nobody_is_voted_out_of_a_duel_or_a_room_of_their_own))
