/* The views that the tester's clients ask for, with no server. */
#include "client/load/clients/sim_view.h"
#include "common/snapshot/layer.h"
#include "tests/support/test.h"

static sp_link client;

static sp_sim_view join_with(sp_sim_view view, int team, spate_Join *join) {
    sp_link_init(&client, &(sp_link_config){0}, 0);
    sp_link_sent(&client, sp_link_output(&client).size);
    client.view = (sp_snapshot_reader){.map_width = 2560, .map_height = 1440};
    client.team = team;
    client.frame.teams_count = 3;
    sp_sim_view_join(&view, join);
    return view;
}

/* Returns whether the server was told, and then also changes `told`. */
static bool move_cursor(sp_sim_view *view, int team, sp_point cursor, sp_time now,
                        spate_View *told) {
    client.frame.teams[team].cursor_x = (uint32_t)cursor.x;
    client.frame.teams[team].cursor_y = (uint32_t)cursor.y;
    sp_sim_view_follow(view, &client, now);
    sp_bytes output = sp_link_output(&client);
    if (!output.size) return false;
    spate_ClientMessage message;
    sp_bytes body = {output.data + SP_PREFIX_BYTES, output.size - SP_PREFIX_BYTES};
    require(sp_message_decode(spate_ClientMessage_fields, &message, body, &(sp_error){0}));
    assert_int_equal(message.which_kind, spate_ClientMessage_set_view_tag);
    *told = message.kind.set_view;
    sp_link_sent(&client, output.size);
    return true;
}

static sp_box cells_of(spate_View view) {
    return (sp_box){(int)view.x, (int)view.y, (int)(view.x + view.width),
                    (int)(view.y + view.height)};
}

TEST(the_server_always_has_the_regions_round_the_cursor_and_hears_only_of_new_ones) {
    uint64_t random = 1;
    for (int detail = 1; detail <= 8; detail *= 2) {
        spate_Join join = {0};
        sp_sim_view view = join_with((sp_sim_view){640, 360, detail}, 1, &join);
        assert_true(join.has_view);
        spate_View told = join.view;
        sp_point cursor = {0, 0};
        for (int step = 0; step < 3000; step++) {
            cursor.x = sp_clamp(cursor.x + (int)sp_random(&random, 401) - 200, 0, 2559);
            cursor.y = sp_clamp(cursor.y + (int)sp_random(&random, 401) - 200, 0, 1439);
            int left = sp_clamp(cursor.x - 320, 0, 2560 - 640);
            int top = sp_clamp(cursor.y - 180, 0, 1440 - 360);
            sp_box wanted = {left, top, left + 640, top + 360};
            bool needed = !sp_box_equals(sp_regions_of(wanted, detail),
                                         sp_regions_of(cells_of(told), detail));
            assert_int_equal(move_cursor(&view, 1, cursor, step * SP_SECOND, &told), needed);
            if (needed) assert_true(sp_box_equals(cells_of(told), wanted));
        }
    }
}

TEST(a_view_changes_at_most_20_times_a_second) {
    spate_View told;
    sp_sim_view view = join_with((sp_sim_view){64, 64, 1}, 0, &(spate_Join){0});
    int changes = 0;
    for (int frame = 0; frame < 100; frame++)
        changes += move_cursor(&view, 0, (sp_point){200 + 20 * frame, 700},
                               frame * 10 * SP_MILLISECOND, &told);
    assert_int_equal(changes, 20);
}

TEST(a_spectator_follows_one_team_and_a_view_is_no_larger_than_the_map) {
    spate_View told;
    sp_sim_view view = join_with((sp_sim_view){4000, 100, 1, .favourite = 5}, -1, &(spate_Join){0});
    assert_true(move_cursor(&view, 2, (sp_point){900, 700}, 0, &told));
    assert_true(sp_box_equals(cells_of(told), (sp_box){0, 650, 2560, 750}));
    assert_false(move_cursor(&view, 0, (sp_point){10, 1400}, SP_SECOND, &told));
}

TEST(a_client_with_no_view_never_speaks_of_one) {
    spate_Join join = {0};
    sp_sim_view view = join_with((sp_sim_view){.detail = 1}, 0, &join);
    assert_false(join.has_view);
    assert_false(move_cursor(&view, 0, (sp_point){900, 700}, 0, &join.view));
}

RUN_TESTS(CASE(the_server_always_has_the_regions_round_the_cursor_and_hears_only_of_new_ones),
          CASE(a_view_changes_at_most_20_times_a_second),
          CASE(a_spectator_follows_one_team_and_a_view_is_no_larger_than_the_map),
          CASE(a_client_with_no_view_never_speaks_of_one))
