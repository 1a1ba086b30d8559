/* What the tester's players do in a room, and rely on, against the real lobby on a fake clock. */
#include "client/load/clients/sim_behaviour.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

static rig *three_teams(int bots) {
    rig *world = rig_create();
    world->config.main.settings.teams = 3;
    world->config.main.bots = bots;
    rig_start(world);
    return world;
}

TEST(a_host_starts_matches_with_seats_open_and_is_answered_even_when_beaten) {
    rig *world = three_teams(0);
    client *host = JOIN(world, "Load", .play = true);
    for (uint32_t match = 1; match <= 2; match++) {
        sp_sim_behaviour_start_match(&host->link);
        rig_run_until(host, spate_PHASE_PLAYING);
        assert_int_equal(host->link.room.match, match);
        rig_beat(world, 0, 1);
        rig_run(world, 200);
        sp_sim_behaviour_steer(&host->link, 0, 70 + match, 37);
        rig_run(world, 200);
        assert_int_equal(host->link.frame.teams[0].army, 0);
        assert_int_equal(host->link.frame.teams[0].sequence, 70 + match);
        rig_beat(world, 2, 1);
        rig_run_until(host, spate_PHASE_RESULT);
    }
    rig_destroy(world);
}

TEST(a_waiting_player_takes_a_living_bots_seat_and_readies_for_the_next_match) {
    rig *world = three_teams(3);
    client *waiter = JOIN(world, "Load", .play = false);
    rig_run_until(waiter, spate_PHASE_PLAYING);
    rig_run(world, 500);
    rig_beat(world, 0, 2);
    rig_run(world, 200);
    sp_sim_behaviour_seek_seat(&waiter->link, 0);
    rig_run(world, 200);
    assert_int_equal(waiter->link.team, 1);
    rig_beat(world, 1, 2);
    rig_run_until(waiter, spate_PHASE_RESULT);
    sp_sim_behaviour_start_match(&waiter->link);
    rig_run(world, 500);
    assert_phase(waiter, spate_PHASE_COUNTDOWN);
    assert_int_equal(waiter->notices, 0);
    rig_destroy(world);
}

RUN_TESTS(CASE(a_host_starts_matches_with_seats_open_and_is_answered_even_when_beaten),
          CASE(a_waiting_player_takes_a_living_bots_seat_and_readies_for_the_next_match))
