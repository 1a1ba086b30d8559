/* What one viewer gets of a frame of many teams. */
#include "server/stream/focus.h"
#include "tests/support/test.h"

enum { TEAMS = 100, GAP = 40 };
static const sp_point MAP = {TEAMS * GAP, 1000};

/* The cursors stand in a row, and the last team is beaten. */
static void line_up(spate_Frame *frame) {
    *frame = (spate_Frame){.teams_count = TEAMS, .team_count = TEAMS};
    for (uint32_t team = 0; team < TEAMS; team++)
        frame->teams[team] =
            (spate_Team){.cursor_x = team * GAP, .army = 5, .sequence = 9, .rank = team + 1};
    frame->teams[TEAMS - 1].army = 0;
    frame->teams[TEAMS - 1].taken_by = 50 + 1;
}

TEST(a_frame_keeps_the_teams_near_the_view_and_names_all_that_it_mentions) {
    spate_Frame frame;
    line_up(&frame);
    frame.has_standings = true;
    frame.standings = (spate_Standings){
        .leaders_count = 1, .leaders = {{60}}, .takeovers_count = 1, .takeovers = {{1, 70, 80}}};
    sp_focus focus = sp_focus_on((sp_box){0, 0, 64, 64}, MAP);
    focus.own = TEAMS;
    assert_int_equal(sp_focus_count(&frame, focus), 5);
    sp_team_set named = sp_focus_apply(&frame, focus);

    assert_int_equal(frame.teams_count, 5);
    assert_true(frame.teams[3].team == 3 && !frame.teams[3].rank && !frame.teams[3].sequence);
    const spate_Team *own = sp_frame_team(&frame, TEAMS - 1);
    assert_true(own == &frame.teams[4] && own->rank == TEAMS && own->sequence == 9);
    sp_team_set expected = sp_team_set_all(4);
    static const int OTHERS[] = {50, 60, 70, 80, TEAMS - 1};
    for (int i = 0; i < SP_COUNT(OTHERS); i++)
        sp_team_set_add(&expected, OTHERS[i]);
    assert_true(sp_team_set_equal(named, expected));
}

TEST(a_frame_keeps_the_powers_that_can_show_in_the_view) {
    spate_Frame frame;
    line_up(&frame);
    frame.projectiles_count = 3;
    frame.projectiles[0] = (spate_Projectile){.id = 1, .from_x = 900, .to_x = 800, .radius = 20};
    frame.projectiles[1] = (spate_Projectile){.id = 2, .from_x = 10, .to_x = 800, .radius = 20};
    frame.projectiles[2] = (spate_Projectile){.id = 3, .from_x = 900, .to_x = 10, .radius = 20};
    frame.ground_effects_count = 2;
    frame.ground_effects[0] = (spate_GroundEffect){.id = 4, .x = 300, .radius = 20};
    frame.ground_effects[1] = (spate_GroundEffect){.id = 5, .x = 300, .radius = 250};
    sp_focus_apply(&frame, sp_focus_on((sp_box){0, 0, 64, 64}, MAP));
    assert_int_equal(frame.projectiles_count, 2);
    assert_true(frame.projectiles[0].id == 2 && frame.projectiles[1].id == 3);
    assert_true(frame.ground_effects_count == 1 && frame.ground_effects[0].id == 5);
}

RUN_TESTS(CASE(a_frame_keeps_the_teams_near_the_view_and_names_all_that_it_mentions),
          CASE(a_frame_keeps_the_powers_that_can_show_in_the_view))
