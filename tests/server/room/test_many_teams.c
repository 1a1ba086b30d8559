/* What viewers are told of a match with more teams than a frame lists. */
#include "tests/support/disk.h"
#include "tests/support/rig.h"
#include "tests/support/test.h"

enum { TEAMS = 48, VIEW_SIDE = 32, MARGIN = 96 };

static rig *crowded_rig(bool arena) {
    rig *world = rig_create();
    sp_settings *settings = &world->config.main.settings;
    world->config.ordinary = *settings;
    *settings = (sp_settings){&world->catalog.maps[1], TEAMS, sp_rules_default(), .arena = arena};
    settings->rules.respawn = arena;
    settings->rules.time_limit = 3;
    settings->rules.cursor_speed = 10;
    settings->rules.particles = 20 * TEAMS;
    world->config.main.bots = arena ? TEAMS - 4 : 0;
    return world;
}

static spate_Join in_the_corner(bool play) {
    return (spate_Join){.play = play,
                        .detail = spate_DETAIL_1,
                        .has_view = true,
                        .view = {0, 0, VIEW_SIDE, VIEW_SIDE}};
}

static bool has_name(const client *member, uint32_t team) {
    return member->link.room.seats[team].name[0];
}

/* Each frame must have the viewer's own team and those near its view, with their names. */
static void check_frame(void *context, const spate_ServerMessage *message) {
    const client *self = context;
    if (message->which_kind == spate_ServerMessage_room_tag &&
        message->kind.room.phase == spate_PHASE_PLAYING)
        assert_int_equal(message->kind.room.seats_count, 0);
    if (message->which_kind != spate_ServerMessage_frame_tag) return;
    const spate_Frame *frame = &message->kind.frame;
    assert_int_equal(frame->team_count, TEAMS);
    assert_true(frame->has_standings || !frame->keyframe);
    assert_true(self->link.team < 0 || sp_frame_team(frame, self->link.team));
    for (const spate_Team *team = frame->teams; team < frame->teams + frame->teams_count; team++) {
        assert_true(has_name(self, team->team));
        if ((int)team->team == self->link.team) continue;
        assert_true(team->cursor_x < VIEW_SIDE + MARGIN && team->cursor_y < VIEW_SIDE + MARGIN);
        assert_true(!team->rank && !team->sequence);
    }
    for (int i = 0; frame->has_standings && i < frame->standings.leaders_count; i++)
        assert_true(has_name(self, frame->standings.leaders[i].team));
}

static client *join_checked(rig *world, const char *name, spate_Join join) {
    client *self = rig_connect(world, name, NULL, 0);
    self->on_message = check_frame;
    rig_send(self,
             (spate_ClientMessage){.which_kind = spate_ClientMessage_join_tag, .kind.join = join});
    return self;
}

static int count_names(const client *member) {
    int names = 0;
    for (uint32_t team = 0; team < TEAMS; team++)
        names += has_name(member, team);
    return names;
}

static void assert_in_order_of_rank(const spate_Result *result) {
    assert_true(result->team_count == TEAMS && result->scores_count == TEAMS);
    assert_int_equal(result->teams_count, SP_MAX_LISTED_TEAMS);
    uint32_t last = result->scores[result->teams[SP_MAX_LISTED_TEAMS - 1].team];
    int better = 0;
    for (int team = 0; team < TEAMS; team++)
        better += result->scores[team] > last;
    assert_true(better < SP_MAX_LISTED_TEAMS);
    for (int i = 1; i < result->teams_count; i++)
        assert_true(result->scores[result->teams[i - 1].team] >=
                        result->scores[result->teams[i].team] &&
                    result->teams[i].name[0]);
}

TEST(a_viewer_gets_the_teams_in_its_view_the_leaders_and_its_own_rank) {
    rig *world = crowded_rig(false);
    rig_start(world);
    client *ada = join_checked(world, "Ada", in_the_corner(true));
    SEND(ada, take_seat, TEAMS - 1);
    rig_run(world, 200);
    assert_true(ada->link.team == TEAMS - 1 && ada->link.room.team_count == TEAMS);
    SEND(ada, start, 0);
    rig_run_until(ada, spate_PHASE_PLAYING);
    client *corner = join_checked(world, "Corner", in_the_corner(false));
    client *whole = JOIN(world, "Whole", .detail = spate_DETAIL_NONE);
    SEND(ada, input, 77, 100, 100);
    rig_run(world, 500);

    const spate_Frame *all = &whole->link.frame;
    assert_true(all->teams_count == TEAMS && count_names(whole) == TEAMS);
    int near = 0;
    int ahead = 0;
    const spate_Team *own = sp_frame_team(&ada->link.frame, TEAMS - 1);
    for (const spate_Team *team = all->teams; team < all->teams + TEAMS; team++) {
        near += team->cursor_x < VIEW_SIDE + MARGIN && team->cursor_y < VIEW_SIDE + MARGIN;
        ahead += team->team != own->team && team->army >= own->army;
    }
    assert_true(near > 0 && corner->link.frame.teams_count == near);
    assert_true(count_names(corner) <= near + all->standings.leaders_count);
    assert_true(own->sequence == 77 && (int)own->rank == ahead + 1);
    assert_true(all->standings.ranked == TEAMS && all->standings.leaders_count == 10);

    SEND(corner, show_field, true, TEAMS - 1);
    rig_run_until(ada, spate_PHASE_RESULT);
    assert_true(corner->fields > 0);
    assert_in_order_of_rank(&ada->result);
    assert_int_equal(count_names(corner), TEAMS);
    rig_destroy(world);
}

TEST(a_seat_in_view_that_changes_hands_is_named_anew) {
    rig *world = crowded_rig(true);
    world->config.main.bots = TEAMS;
    rig_start(world);
    client *whole = JOIN(world, "Whole", .detail = spate_DETAIL_NONE);
    client *ada = join_checked(world, "Ada", in_the_corner(true));
    rig_run(world, 500);
    int team = ada->link.team;
    assert_true(team >= 0);
    assert_string_equal(whole->link.room.seats[team].name, "Ada");
    ada->on_message = NULL;
    SEND(ada, stand, 0);
    rig_run(world, 500);
    assert_int_equal(ada->link.team, -1);
    assert_string_equal(whole->link.room.seats[team].bot, "chaser");
    rig_destroy(world);
}

TEST(delayed_spectators_learn_of_a_newcomer_only_after_the_delay) {
    rig *world = crowded_rig(true);
    world->config.main.spectator_delay = 1;
    rig_start(world);
    client *whole = JOIN(world, "Whole", .detail = spate_DETAIL_NONE);
    rig_run(world, 500);
    client *ada = join_checked(world, "Ada", in_the_corner(true));
    rig_run(world, 700);
    assert_true(whole->frames && !has_name(whole, (uint32_t)ada->link.team));
    rig_run(world, 800);
    assert_string_equal(whole->link.room.seats[ada->link.team].name, "Ada");
    assert_true(sp_frame_team(&whole->link.frame, ada->link.team)->army > 0);
    rig_destroy(world);
}

TEST(each_round_is_one_replay_with_the_same_frames_names_and_podium) {
    disk drive = {0};
    rig *world = crowded_rig(true);
    world->services.recordings = open_disk(&drive);
    rig_start(world);
    client *ada = join_checked(world, "Ada", in_the_corner(true));
    rig_run(world, 1000);
    client *bob = join_checked(world, "Bob", in_the_corner(true));
    rig_run_until(ada, spate_PHASE_RESULT);
    assert_in_order_of_rank(&ada->result);

    client *host = JOIN(world, "Host", .recording = "1.spate", .detail = spate_DETAIL_1);
    assert_true(host->link.room.arena && host->timeline.team_count == TEAMS);
    assert_false(has_name(host, (uint32_t)bob->link.team));
    rig_run_until(host, spate_PHASE_RESULT);
    assert_string_equal(host->link.room.seats[bob->link.team].name, "Bob");
    assert_memory_equal(host->result.scores, ada->result.scores, TEAMS * sizeof(uint32_t));
    for (int i = 0; i < SP_MAX_LISTED_TEAMS; i++)
        assert_string_equal(host->result.teams[i].name, ada->result.teams[i].name);
    rig_destroy(world);
    assert_int_equal(close_disk(&drive), 1);
}

TEST(segments_have_every_seat_and_keep_an_arena_awake) {
    rig *world = crowded_rig(true);
    rig_start(world);
    char index[256];
    assert_int_equal(rig_get(world, "/live/main/index.json", index, sizeof index), 200);
    rig_run(world, 2900);
    rig_get(world, "/live/main/index.json", index, sizeof index);
    const char *stream = strstr(index, "\"stream\":\"");
    require(stream);
    char path[128];
    snprintf(path, sizeof path, "/live/main/%.16s-0.seg", stream + strlen("\"stream\":\""));
    sp_page page = {0};
    require(sp_routes_answer(world->routes, path, &page, world->now) && page.status == 200);
    int seats = 0;
    int teams = 0;
    for (size_t at = 12, size; at < page.body->size; at += 8 + size) {
        const uint8_t *entry = page.body->bytes + at + 4;
        size = (size_t)(entry[1] << 16 | entry[2] << 8 | entry[3]);
        spate_ServerMessage message;
        require(sp_message_decode(spate_ServerMessage_fields, &message, (sp_bytes){entry + 4, size},
                                  &(sp_error){0}));
        if (message.which_kind == spate_ServerMessage_room_tag)
            seats = message.kind.room.seats_count;
        if (message.which_kind == spate_ServerMessage_frame_tag)
            teams = message.kind.frame.teams_count;
    }
    assert_true(seats == TEAMS && teams == TEAMS - 4);
    sp_packet_release(page.body);
    rig_destroy(world);
}

static client *join_in_version_1(rig *world, spate_Join join) {
    client *old = rig_connect(world, "", NULL, 0);
    sp_link_sent(&old->link, sp_link_output(&old->link).size);
    SEND(old, hello, .version = 1, .name = "Old");
    join.detail = spate_DETAIL_NONE;
    rig_send(old,
             (spate_ClientMessage){.which_kind = spate_ClientMessage_join_tag, .kind.join = join});
    return old;
}

TEST(a_client_of_version_1_is_told_to_upgrade_above_32_teams) {
    rig *world = crowded_rig(false);
    rig_start(world);
    client *host = JOIN(world, "Host", .play = true);
    assert_disconnected(join_in_version_1(world, (spate_Join){.play = true}),
                        spate_REASON_WRONG_VERSION, "Upgrade");
    SEND(host, configure, .teams = SP_MAX_LISTED_TEAMS);
    client *old = join_in_version_1(world, (spate_Join){.play = true});
    assert_true(old->link.team == 1 && !old->link.room.team_count);
    SEND(host, configure, .teams = SP_MAX_LISTED_TEAMS + 1);
    rig_run(world, 300);
    assert_disconnected(old, spate_REASON_WRONG_VERSION, "Upgrade");
    assert_int_equal(host->link.room.players, 1);
    rig_destroy(world);
}

RUN_TESTS(CASE(a_viewer_gets_the_teams_in_its_view_the_leaders_and_its_own_rank),
          CASE(a_seat_in_view_that_changes_hands_is_named_anew),
          CASE(delayed_spectators_learn_of_a_newcomer_only_after_the_delay),
          CASE(each_round_is_one_replay_with_the_same_frames_names_and_podium),
          CASE(segments_have_every_seat_and_keep_an_arena_awake),
          CASE(a_client_of_version_1_is_told_to_upgrade_above_32_teams))
