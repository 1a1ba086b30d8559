/* The rig's lobby with a real store and a real journal. tests/e2e/test_restarting.c has crashes. */
#include "common/text/text.h"
#include "server/recorder/recorder.h"
#include "server/room/room_saver.h"
#include "tests/support/people.h"
#include "tests/support/program.h"

#include <unistd.h>

typedef struct {
    rig *world;
    scratch files, data;
    sp_recorder *journal;
} server;

static void start(server *self, int spectator_delay) {
    rig *world = self->world = create_gentle_rig(3, 0);
    world->config.main.spectator_delay = spectator_delay;
    world->skips_audit = true;
    rig_use_store(world, scratch_path(&self->data, "spate.db"));
    sp_recorder_config config = {scratch_path(&self->files, ""), .is_journal = true};
    self->journal = sp_recorder_create(&config, &(sp_error){""});
    require(self->journal);
    world->services.recordings = sp_recorder_ops_of(NULL);
    world->services.recordings.journal = self->journal;
    world->services.keeps_rooms = true;
    rig_start(world);
}

static void stop(server *self) {
    rig_destroy(self->world);
    sp_recorder_destroy(self->journal);
}

static void restart_server(server *self, int spectator_delay) {
    sp_lobby_suspend(self->world->lobby, self->world->now);
    rig_run(self->world, 100);
    assert_true(sp_lobby_is_finished(self->world->lobby));
    stop(self);
    start(self, spectator_delay);
}

static void finish(server *self) {
    stop(self);
    remove_scratch(&self->files);
    remove_scratch(&self->data);
}

static spate_Join way_back(const spate_Joined *joined) {
    spate_Join join = {0};
    memcpy(join.room, joined->room, sizeof joined->room);
    memcpy(join.token, joined->token, sizeof join.token);
    return join;
}

static client *come_back(server *self, const spate_Joined *joined) {
    return rig_join(self->world, "Somebody", way_back(joined));
}

static void count_secrets(sp_database *database, void *data) {
    const char **text = data;
    if (SP_EXECUTE(database, "SELECT count(*) FROM rooms WHERE instr(state, ?)", SP_TEXT(*text)))
        *text = NULL;
}

static bool is_stored(const server *self, const char *text) {
    require(sp_store_run_now(self->world->services.store, count_secrets, (void *)&text));
    return !text;
}

TEST(a_room_comes_back_with_its_settings_password_and_seats_until_it_is_left) {
    server self = {0};
    start(&self, 0);
    client *ada = JOIN(self.world, "Ada", .room = "den", .password = "sesame", .create = true,
                       .unlisted = true);
    client *bob = JOIN(self.world, "Bob", .room = "den", .password = "sesame", .play = true);
    SEND(ada, configure, .map = "field", .teams = 4, .rules_count = 1, .rules = {{"attack", 7}});
    SEND(ada, set_seat, .team = 2, .bot = "hard", .alliance = 1, .handicap = 2);
    rig_run(self.world, 500);
    assert_true(is_stored(&self, "Bob"));
    assert_false(is_stored(&self, "sesame"));
    assert_false(is_stored(&self, bob->link.joined.token));
    spate_Joined joined[] = {ada->link.joined, bob->link.joined};
    static spate_Room before;
    before = ada->link.room;

    restart_server(&self, 0);
    restart_server(&self, 0);
    assert_disconnected(JOIN(self.world, "Eve", .room = "den", .password = "guess"),
                        spate_REASON_WRONG_PASSWORD, "password");
    ada = come_back(&self, &joined[0]);
    bob = come_back(&self, &joined[1]);
    assert_string_equal(bob->link.joined.token, joined[1].token);
    rig_run(self.world, 200);
    assert_memory_equal(&ada->link.room, &before, sizeof before);
    client *eve = JOIN(self.world, "Eve", .room = "den", .password = "sesame");
    assert_int_equal(eve->link.state, SP_LINK_IN_ROOM);

    SEND(ada, leave, 0);
    SEND(bob, leave, 0);
    SEND(eve, leave, 0);
    restart_server(&self, 0);
    assert_disconnected(come_back(&self, &joined[0]), spate_REASON_NO_SUCH_ROOM, "den");
    finish(&self);
}

/* Ada and Bob play in `main` for two seconds. Returns the tick. */
static uint32_t play_and_restart(server *self, spate_Joined joined[2], int spectator_delay) {
    start(self, spectator_delay);
    party all = join_party(self->world);
    begin_match(all.ada);
    rig_run(self->world, 2000);
    joined[0] = all.ada->link.joined;
    joined[1] = all.bob->link.joined;
    uint32_t tick = rig_world(self->world)->tick;
    restart_server(self, spectator_delay);
    return tick;
}

TEST(a_match_waits_for_its_players_and_goes_on_from_the_same_tick) {
    server self = {0};
    spate_Joined joined[2];
    uint32_t tick = play_and_restart(&self, joined, 2);
    rig_run(self.world, 40000);
    client *ada = come_back(&self, &joined[0]);
    rig_run(self.world, 10000);
    assert_phase(ada, spate_PHASE_PAUSED);
    assert_int_equal(ada->last_tick, tick);
    client *bob = come_back(&self, &joined[1]);
    client *eve = JOIN(self.world, "Eve", .play = false);
    rig_run(self.world, 2500);
    assert_phase(bob, spate_PHASE_COUNTDOWN);
    rig_run(self.world, 6000);
    assert_in_range(eve->last_tick, tick + 1, bob->last_tick - 100);

    SEND(ada, abort, 0);
    rig_run_until(bob, spate_PHASE_RESULT);
    assert_int_equal(bob->result.match, 1);
    assert_int_equal(bob->result.stored, spate_STORED_YES);
    assert_string_equal(bob->result.recording, "");
    assert_int_equal(bob->result.teams[1].controllers_count, 1);
    assert_int_equal(bob->result.teams[1].controllers[0].ticks, bob->result.ticks);
    begin_match(ada);
    assert_int_equal(bob->link.room.match, 2);
    finish(&self);
}

TEST(a_bot_stands_in_for_one_who_stays_away_and_a_match_that_all_forsake_is_aborted) {
    server self = {0};
    spate_Joined joined[2];
    play_and_restart(&self, joined, 0);
    client *ada = come_back(&self, &joined[0]);
    rig_run(self.world, 35000);
    assert_phase(ada, spate_PHASE_PLAYING);
    restart_server(&self, 0);
    rig_run(self.world, 125000);
    assert_int_equal(self.world->logged_results, 1);
    assert_false(is_stored(&self, "Ada"));
    finish(&self);
}

static void note_search(void *self, const spate_ServerMessage *message) {
    spate_Joined *way_in = ((client *)self)->context;
    if (message->which_kind != spate_ServerMessage_search_tag) return;
    SP_TEXT_SET(way_in->room, message->kind.search.room);
    SP_TEXT_SET(way_in->token, message->kind.search.token);
}

TEST(a_quick_match_is_still_rated_for_the_accounts_that_began_it) {
    server self = {0};
    start(&self, 0);
    spate_Joined ways_in[2];
    const char *names[] = {"Ada", "Bob"};
    client *players[2];
    for (int i = 0; i < 2; i++) {
        players[i] = account_of(self.world, names[i], i + 1);
        players[i]->on_message = note_search;
        players[i]->context = &ways_in[i];
        SEND(players[i], find_match, true);
    }
    rig_run(self.world, 3200);
    for (int i = 0; i < 2; i++)
        players[i] = enter(self.world, names[i], "Somebody", 0, way_back(&ways_in[i]));
    rig_run_until(players[0], spate_PHASE_PLAYING);
    rig_run(self.world, 1000);
    restart_server(&self, 0);
    for (int i = 0; i < 2; i++)
        players[i] = enter(self.world, names[i], "Somebody", 0, way_back(&ways_in[i]));
    rig_run_until(players[0], spate_PHASE_PLAYING);
    SEND(players[1], leave, 0);
    rig_run_until(players[0], spate_PHASE_RESULT);
    assert_int_equal(players[0]->result.ending, spate_ENDING_FORFEIT);
    assert_int_equal(players[0]->result.ratings_count, 2);
    finish(&self);
}

static void set_failed_starts(sp_database *database, void *count) {
    SP_EXECUTE(database, "UPDATE rooms SET failed_starts = ?", SP_INTEGER(*(int *)count));
}

TEST(a_match_whose_starts_keep_failing_is_aborted_and_then_its_room_is_dropped) {
    for (int failed = SP_MAX_FAILED_STARTS - 1; failed <= SP_MAX_FAILED_STARTS + 1; failed++) {
        server self = {0};
        spate_Joined joined[2];
        play_and_restart(&self, joined, 0);
        stop(&self);
        sp_database *database = sp_database_open(self.data.path, &(sp_error){""});
        require(database && sp_database_transact(database, set_failed_starts, &failed, 0, false));
        sp_database_close(database);
        start(&self, 0);
        rig_run(self.world, 1000);
        assert_int_equal(rig_metric(self.world, "matches"), failed < SP_MAX_FAILED_STARTS);
        assert_int_equal(self.world->logged_results, failed == SP_MAX_FAILED_STARTS);
        finish(&self);
    }
}

TEST(a_match_whose_recording_is_gone_ends_as_aborted) {
    server self = {0};
    spate_Joined joined[2];
    play_and_restart(&self, joined, 0);
    stop(&self);
    remove_scratch(&self.files);
    start(&self, 0);
    rig_run(self.world, 1000);
    assert_contains(self.world->log, "its match cannot be resumed");
    assert_int_equal(self.world->logged_results, 1);
    assert_int_equal(come_back(&self, &joined[1])->link.team, 1);
    finish(&self);
}

RUN_TESTS(CASE(a_quick_match_is_still_rated_for_the_accounts_that_began_it),
          CASE(a_room_comes_back_with_its_settings_password_and_seats_until_it_is_left),
          CASE(a_match_waits_for_its_players_and_goes_on_from_the_same_tick),
          CASE(a_bot_stands_in_for_one_who_stays_away_and_a_match_that_all_forsake_is_aborted),
          CASE(a_match_whose_starts_keep_failing_is_aborted_and_then_its_room_is_dropped),
          CASE(a_match_whose_recording_is_gone_ends_as_aborted))
