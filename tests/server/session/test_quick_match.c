#include "common/text/text.h"
#include "server/session/grouping.h"
#include "tests/support/people.h"

typedef struct {
    client *link;
    spate_Search search; /* the latest */
} searcher;

static void note_search(void *self, const spate_ServerMessage *message) {
    if (message->which_kind == spate_ServerMessage_search_tag)
        ((searcher *)((client *)self)->context)->search = message->kind.search;
}

static void listen_on(searcher *self, client *link) {
    self->link = link;
    link->on_message = note_search;
    link->context = self;
}

static void ask(searcher *self, rig *world, const char *name, int host) {
    listen_on(self, rig_connect(world, name, NULL, host));
    SEND(self->link, find_match, true);
}

/* Leaves, and takes the seat that was found. */
static void follow(searcher *self) {
    assert_int_equal(self->search.state, spate_SEARCH_FOUND);
    spate_Join join = {.play = true};
    SP_TEXT_SET(join.room, self->search.room);
    SP_TEXT_SET(join.token, self->search.token);
    SEND(self->link, leave, 0);
    listen_on(self, rig_join(self->link->owner, "Somebody", join));
}

static rig *pair_up(searcher *ada, searcher *bob) {
    rig *world = create_gentle_rig(4, 0);
    rig_start(world);
    ask(ada, world, "Ada", 1);
    ask(bob, world, "Bob", 2);
    rig_run(world, 3200);
    return world;
}

TEST(two_who_play_bots_while_they_wait_meet_in_a_match_that_starts_by_itself) {
    rig *world = open_rig(4, 0);
    searcher ada;
    searcher bob;
    listen_on(&ada, JOIN(world, "Ada", .create = true, .unlisted = true, .play = true));
    SEND(ada.link, find_match, true);
    begin_match(ada.link);
    rig_run(world, 4000);
    assert_int_equal(ada.search.state, spate_SEARCH_WAITING);
    ask(&bob, world, "Bob", 2);
    rig_run(world, 3200);
    assert_string_equal(ada.search.room, bob.search.room);
    follow(&ada);
    assert_phase(ada.link, spate_PHASE_LOBBY);
    follow(&bob);
    rig_run_until(ada.link, spate_PHASE_PLAYING);
    const spate_Room *room = &bob.link->link.room;
    assert_true(room->rated && !room->unlisted && !room->host);
    assert_int_equal(room->seats_count, 2);
    assert_string_equal(room->seats[ada.link->link.team].name, "Ada");
    assert_string_equal(room->seats[bob.link->link.team].name, "Bob");
    rig_destroy(world);
}

TEST(nobody_can_run_a_quick_match_or_sit_down_in_it_and_it_is_played_once) {
    searcher ada;
    searcher bob;
    rig *world = pair_up(&ada, &bob);
    spate_Join stranger = {.play = true};
    SP_TEXT_SET(stranger.room, ada.search.room);
    assert_disconnected(rig_join(world, "Eve", stranger), spate_REASON_ROOM_FULL, "were paired");
    follow(&ada);
    SEND(ada.link, set_trait, spate_TRAIT_SWIFT);
    assert_refused(ada.link, spate_REASON_NOT_ALLOWED, "no traits");
    follow(&bob);
    rig_run_until(ada.link, spate_PHASE_PLAYING);
    SEND(ada.link, abort, 0);
    assert_refused(ada.link, spate_REASON_NOT_ALLOWED, "host");

    SEND(bob.link, stand, 0);
    rig_run_until(ada.link, spate_PHASE_RESULT);
    assert_int_equal(ada.link->result.ending, spate_ENDING_FORFEIT);
    assert_int_equal(ada.link->result.winners[0], ada.link->link.team);
    SEND(ada.link, ready, true);
    client *chief = rig_connect(world, "Chief", RIG_TOKEN, 0);
    stranger.play = false;
    sp_link_join(&chief->link, &stranger);
    SEND(chief, start, 0);
    assert_refused(chief, spate_REASON_BAD_VALUE, "played once");
    rig_run(world, 15000);
    assert_phase(ada.link, spate_PHASE_RESULT);
    rig_destroy(world);
}

TEST(a_match_goes_on_without_somebody_who_does_not_come) {
    rig *world = open_rig(4, 0);
    searcher all[3];
    for (int i = 0; i < 3; i++)
        ask(&all[i], world, (const char *[]){"Ada", "Bob", "Cy"}[i], i + 1);
    rig_run(world, 3200);
    follow(&all[1]);
    follow(&all[2]);
    rig_run_until(all[1].link, spate_PHASE_PLAYING);
    const spate_Room *room = &all[1].link->link.room;
    assert_int_equal(room->seats_count, 2);
    assert_string_equal(room->seats[all[1].link->link.team].name, "Bob");
    assert_string_equal(room->seats[all[2].link->link.team].name, "Cy");
    rig_destroy(world);
}

TEST(a_match_is_called_off_for_one_who_comes_alone_and_who_keeps_missing_them_must_wait) {
    searcher ada;
    searcher bob;
    rig *world = pair_up(&ada, &bob);
    int missed = 0;
    for (; bob.search.state == spate_SEARCH_FOUND && missed < 10; missed++) {
        follow(&ada);
        rig_run(world, 10200);
        assert_int_equal(ada.search.state, spate_SEARCH_CALLED_OFF);
        assert_int_equal(ada.link->results, 0);
        SEND(ada.link, leave, 0);
        assert_int_equal(rig_metric(world, "rooms"), 1);
        ask(&ada, world, "Ada", 1);
        SEND(bob.link, find_match, true);
        rig_run(world, 3200);
    }
    assert_int_equal(missed, 4);
    assert_contains(bob.search.text, "missed several");
    assert_int_equal(ada.search.state, spate_SEARCH_WAITING);
    rig_destroy(world);
}

TEST(a_search_ends_when_it_is_taken_back_or_too_old_and_the_silent_are_passed_over) {
    rig *world = open_rig(4, 0);
    searcher ada;
    searcher bob;
    searcher cy;
    ask(&cy, world, "Cy", 3);
    cy.link->cut = true;
    rig_run(world, 2000);
    ask(&ada, world, "Ada", 1);
    SEND(ada.link, find_match, true);
    ask(&bob, world, "Bob", 2);
    SEND(bob.link, find_match, false);
    assert_int_equal(bob.search.state, spate_SEARCH_STOPPED);
    rig_run(world, 80000);
    assert_int_equal(ada.search.state, spate_SEARCH_WAITING);
    rig_run(world, 11000);
    assert_int_equal(ada.search.state, spate_SEARCH_STOPPED);
    assert_contains(ada.search.text, "Nobody else");
    rig_destroy(world);
}

TEST(one_person_in_two_tabs_is_not_paired_with_themselves) {
    rig *world = open_server(4, 0);
    searcher tabs[2];
    for (int i = 0; i < 2; i++) {
        listen_on(&tabs[i], sign_in(world, "phone", "Ada", 1));
        SEND(tabs[i].link, find_match, true);
    }
    rig_run(world, 4000);
    assert_contains(tabs[0].search.text, "somewhere else");
    assert_int_equal(tabs[1].search.state, spate_SEARCH_WAITING);
    rig_destroy(world);
}

TEST(people_wait_while_the_server_has_no_room_for_their_match) {
    rig *world = rig_create();
    world->config.limits.max_rooms = 2;
    rig_start(world);
    client *owner = JOIN(world, "Eve", .create = true);
    searcher ada;
    searcher bob;
    ask(&ada, world, "Ada", 1);
    ask(&bob, world, "Bob", 2);
    rig_run(world, 7000);
    assert_int_equal(ada.search.state, spate_SEARCH_WAITING);
    SEND(owner, leave, 0);
    rig_run(world, 3200);
    assert_int_equal(ada.search.state, spate_SEARCH_FOUND);
    rig_destroy(world);
}

TEST(a_few_play_together_and_more_are_divided_by_rating) {
    int sizes[8];
    assert_int_equal(sp_group_by_rating((int[]){100, 1500, 3000}, 3, 4, sizes), 1);
    assert_int_equal(sp_group_by_rating((int[]){1400, 1500, 1550, 1600}, 4, 4, sizes), 1);
    assert_int_equal(sp_group_by_rating((int[]){1000, 1100, 1900, 2000}, 4, 4, sizes), 2);
    assert_int_equal(sp_group_by_rating((int[]){1000, 1100, 1900, 1950, 2000}, 5, 4, sizes), 2);
    assert_memory_equal(sizes, ((int[]){2, 3}), 2 * sizeof(int));
}

TEST(everybody_gets_a_match_but_the_odd_one_among_duels) {
    int ratings[SP_MAX_SEARCHES];
    int sizes[SP_MAX_SEARCHES];
    for (uint64_t seed = 0; seed < 300; seed++) {
        int count = seed ? 2 + (int)(sp_mix(seed) % 40) : SP_MAX_SEARCHES;
        int max_size = 2 + (int)(seed % 3);
        for (int i = 0, rating = 0; i < count; i++)
            ratings[i] = rating += (int)(sp_mix(seed << 16 | (uint64_t)i) % 700);
        int placed = 0;
        for (int run = sp_group_by_rating(ratings, count, max_size, sizes); run--;) {
            assert_in_range(sizes[run], 1, max_size);
            placed += sizes[run] > 1 ? sizes[run] : 0;
        }
        assert_int_equal(placed, max_size == 2 ? count / 2 * 2 : count);
    }
}

TEST(an_address_cannot_fill_the_disk_with_results) {
    rig *world = create_gentle_rig(2, 0);
    world->config.limits.max_rooms = 4; /* so one room for an address */
    rig_start(world);
    client *eve = join_at(world, 1, "Eve", (spate_Join){.play = true});
    for (int tries = 0; tries < 40; tries++) {
        SEND(eve, start, 0);
        if (eve->notices) break;
        SEND(eve, abort, 0);
    }
    assert_refused(eve, spate_REASON_BAD_VALUE, "too many matches");
    assert_int_equal(world->logged_results, 20);

    searcher tabs[2];
    ask(&tabs[0], world, "Eva", 1);
    ask(&tabs[1], world, "Evi", 1);
    rig_run(world, 3200);
    assert_int_equal(tabs[0].search.state, spate_SEARCH_WAITING);
    SEND(tabs[1].link, find_match, false);
    ask(&tabs[1], world, "Ada", 2);
    rig_run(world, 3200);
    assert_int_equal(tabs[1].search.state, spate_SEARCH_FOUND);

    rig_run(world, 80000);
    SEND(eve, start, 0);
    assert_phase(eve, spate_PHASE_COUNTDOWN);
    rig_destroy(world);
}

RUN_TESTS(CASE(two_who_play_bots_while_they_wait_meet_in_a_match_that_starts_by_itself),
          CASE(nobody_can_run_a_quick_match_or_sit_down_in_it_and_it_is_played_once),
          CASE(a_match_goes_on_without_somebody_who_does_not_come),
          CASE(a_match_is_called_off_for_one_who_comes_alone_and_who_keeps_missing_them_must_wait),
          CASE(a_search_ends_when_it_is_taken_back_or_too_old_and_the_silent_are_passed_over),
          CASE(one_person_in_two_tabs_is_not_paired_with_themselves),
          CASE(people_wait_while_the_server_has_no_room_for_their_match),
          CASE(a_few_play_together_and_more_are_divided_by_rating),
          CASE(everybody_gets_a_match_but_the_odd_one_among_duels),
          CASE(an_address_cannot_fill_the_disk_with_results))
