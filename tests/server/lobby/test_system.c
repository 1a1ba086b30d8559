/* A seeded simulation of the whole system: the real lobby, matches, recordings and links, with
 * clients that do anything at any time, on pipes that split, stall and break, and a disk that
 * fills.
 *
 * The rig requires throughout that particles are conserved and that every decoded frame is right.
 * An observer checks the winners and the pauses of `main`, and a newcomer must get a match there.
 * The last seed printed is the one that failed: SPATE_SEED=N runs it alone. */
#include "common/text/text.h"
#include "tests/server/lobby/observer.h"
#include "tests/support/disk.h"
#include "tests/support/maps.h"
#include "tests/support/party.h"

#include <inttypes.h>

enum { ACTORS = 10, STEP_MS = 20, RANDOM_STEPS = 2000 };

/* The heap may grow only with what is in use, however long the run. On the larger map a match has
 * two solvers of 3 MiB, one of them for its tick, and about 1 MiB of boards, captures and streams.
 * A room may have a delay, with 2 MiB of queues, or a broadcast. The rest is for the actors'
 * pictures. */
enum { HEAP_FOR_A_MATCH = 8 << 20, HEAP_FOR_A_ROOM = 3 << 20, HEAP_FOR_THE_REST = 4 << 20 };

typedef struct {
    rig *world;
    disk drive;
    uint64_t chance;
    client *actors[ACTORS];
    sp_time idle_until[ACTORS];
    observer seen;
    long long frames; /* that actors who are gone had decoded */
} simulation;

static uint32_t roll(simulation *run, uint32_t bound) {
    return sp_random(&run->chance, bound);
}

static spate_Detail any_detail(simulation *run) {
    static const spate_Detail DETAILS[] = {0, 1, 1, 1, 2, 4, 8, 16};
    return DETAILS[roll(run, SP_COUNT(DETAILS))];
}

/* Some are the whole map, and some lie off it. */
static spate_View any_view(simulation *run) {
    if (roll(run, 4) == 0) return (spate_View){0};
    return (spate_View){roll(run, 150), roll(run, 150), roll(run, 150), roll(run, 150),
                        roll(run, 2) ? 0 : roll(run, 200)};
}

/* A kick bans an address for longer than a simulation lasts, so actors move between ranges of
 * addresses. */
enum { ADDRESS_RANGES = 8, UNUSED_RANGE = ADDRESS_RANGES };

static void replace(simulation *run, int index, int range, const spate_Join *join) {
    if (run->actors[index]) {
        run->frames += run->actors[index]->frames;
        rig_forget(run->actors[index]);
    }
    run->actors[index] = index ? rig_connect(run->world, "Actor", NULL, range * ACTORS + index)
                               : rig_connect(run->world, "Actor", RIG_TOKEN, 0);
    sp_link_join(&run->actors[index]->link, join);
}

/* The token may be that of an actor who is still there. */
static void come_back(simulation *run, int index) {
    static const char *const ROOMS[] = {"main", "main", "main", "den"};
    spate_Join join = {.play = roll(run, 2), .detail = any_detail(run)};
    join.frame_rate = roll(run, 3);
    join.has_view = true;
    join.view = any_view(run);
    SP_TEXT_SET(join.room, ROOMS[roll(run, SP_COUNT(ROOMS))]);
    const client *known = run->actors[roll(run, 4) ? index : (int)roll(run, ACTORS)];
    uint32_t way = roll(run, 8);
    join.create = way == 0;
    if (way == 1 && run->drive.count) {
        join.room[0] = '\0';
        SP_TEXT_SET(join.recording, run->drive.listed.recordings[0].name);
    } else if (way >= 4 && known && known->link.joined.member) {
        SP_TEXT_SET(join.room, known->link.joined.room);
        SP_TEXT_SET(join.token, known->link.joined.token);
    }
    replace(run, index, (int)roll(run, ADDRESS_RANGES), &join);
}

#define SAY(kind_name, ...)                                                                  \
    sp_link_send(&actor->link,                                                               \
                 &(spate_ClientMessage){.which_kind = spate_ClientMessage_##kind_name##_tag, \
                                        .kind.kind_name = {__VA_ARGS__}})

static void act_as_host(simulation *run, client *actor) {
    uint8_t picture[SKETCH_BYTES];
    switch (roll(run, 22)) {
    case 0: SAY(configure, .map = "yard", .teams = 2 + roll(run, 4)); break;
    case 1:
        SAY(configure, .rules_count = 2,
            .rules = {{"tick-rate", 10 + (int)roll(run, 111)}, {"powers", (int)roll(run, 2)}});
        break;
    case 2:
        SAY(set_seat, .team = roll(run, 4), .bot = "easy", .alliance = roll(run, 3),
            .trait = roll(run, 5), .handicap = roll(run, 2) * roll(run, 100));
        break;
    case 12:
        SAY(configure, .rules_count = 3,
            .rules = {{"respawn", (int)roll(run, 3)},
                      {"wrap", (int)roll(run, 4)},
                      {"wrap-mirror", (int)(roll(run, 2) * roll(run, 4))}});
        break;
    case 13:
    case 3: /* The operator's pauses have no short limit. */
        SAY(pause, actor != run->actors[0] || strcmp(actor->link.joined.room, "main") != 0);
        break;
    case 11: SAY(hand_over, run->actors[roll(run, ACTORS)]->link.joined.member); break;
    case 4: SAY(abort, 0); break;
    case 5: SAY(kick, run->actors[roll(run, ACTORS)]->link.joined.member); break;
    case 6: SAY(mute, run->actors[roll(run, ACTORS)]->link.joined.member, roll(run, 2)); break;
    case 7: SAY(set_delay, roll(run, 3)); break;
    case 8: SAY(seek, roll(run, 400)); break;
    case 9: SAY(set_speed, roll(run, 900)); break;
    case 10:
        draw_sketch(picture, (int)roll(run, 30));
        upload(actor, picture, sizeof picture - roll(run, 2), 2000);
        break;
    default: roll(run, 2) ? SAY(pause, false) : SAY(start, 0);
    }
}

static void act(simulation *run, client *actor) {
    switch (roll(run, 40)) {
    case 0: SAY(stand, 0); break;
    case 1: SAY(take_seat, roll(run, 4)); break;
    case 2: SAY(set_detail, any_detail(run)); break;
    case 3: SAY(chat, "hello", roll(run, 2)); break;
    case 4: SAY(show_field, roll(run, 2), roll(run, 3)); break;
    case 5: SAY(ready, true); break;
    case 6: SAY(list_rooms, 0); break;
    case 7: SAY(fire, 1 + roll(run, 5)); break;
    case 13: SAY(fire, .power = spate_POWER_RAGE + roll(run, 4)); break;
    case 14: SAY(set_trait, roll(run, 4)); break;
    case 8: SAY(set_frame_rate, roll(run, 3)); break;
    case 9:
    case 10:
    case 11:
    case 12:
        sp_link_send(&actor->link,
                     &(spate_ClientMessage){.which_kind = spate_ClientMessage_set_view_tag,
                                            .kind.set_view = any_view(run)});
        break;
    default: sp_link_steer(&actor->link, (int)roll(run, 110) - 5, (int)roll(run, 80) - 5);
    }
    bool hosts = actor == run->actors[0] || actor->link.room.host == actor->link.joined.member;
    if (hosts && roll(run, 3) == 0) act_as_host(run, actor);
}

static uint32_t leading_team(const client *actor) {
    const spate_Frame *frame = &actor->link.frame;
    uint32_t leader = 0;
    for (uint32_t team = 1; team < frame->teams_count; team++)
        if (frame->teams[team].army > frame->teams[leader].army) leader = team;
    return leader;
}

/* What strangers do to a public room. */
static void misbehave(simulation *run, int index) {
    client *actor = run->actors[index];
    switch (roll(run, 8)) {
    case 0: /* a sore loser */
        SAY(stand, 0);
        SAY(take_seat, leading_team(actor));
        break;
    case 1: /* a passer-by */
        for (uint32_t team = 0; team < actor->link.room.seats_count; team++) {
            SAY(take_seat, team);
            SAY(stand, 0);
        }
        break;
    case 2: run->idle_until[index] = run->world->now + roll(run, 8000) * SP_MILLISECOND; break;
    case 3: /* parks a large match */
        replace(run, index, (int)roll(run, ADDRESS_RANGES),
                &(spate_Join){.create = true, .play = true});
        actor = run->actors[index];
        SAY(configure, .map = "field");
        SAY(start, 0);
        SAY(pause, true);
        run->idle_until[index] = run->world->now + roll(run, 8000) * SP_MILLISECOND;
        break;
    case 4:
        for (int team = 0; team < actor->link.room.seats_count; team++)
            if (team != actor->link.team) SAY(kick, actor->link.room.seats[team].member);
        break;
    default:
        if (index) SAY(pause, true);
    }
}

static void inject_fault(simulation *run, int index) {
    client *actor = run->actors[index];
    char page[256];
    switch (roll(run, 15)) {
    case 0: actor->piece = roll(run, 40); break;
    case 1: actor->stalled = true; break;
    case 2: actor->bytes_per_second = 500 + (int)roll(run, 20000); break;
    case 3: actor->delay_steps = (int)roll(run, 100); break;
    case 4: actor->cut |= roll(run, 3) == 0; break;
    case 5: come_back(run, index); break;
    case 6: SAY(leave, 0); break;
    case 7: run->drive.full = roll(run, 4) == 0; break;
    case 8: run->world->workers_held = roll(run, 3) == 0; break;
    case 9: run->world->build_time = roll(run, 400) * SP_MILLISECOND; break;
    case 10: rig_get(run->world, "/live/main/index.json", page, sizeof page); break;
    case 11: run->world->encoders_held = roll(run, 4) == 0; break;
    default: actor->stalled = false, actor->bytes_per_second = 0;
    }
}

static void act_at_random(simulation *run) {
    size_t heap = heap_bytes();
    for (int step = 0; step < RANDOM_STEPS; step++) {
        int index = (int)roll(run, ACTORS);
        if (!sp_link_is_open(&run->actors[index]->link) || !run->actors[index]->connection)
            come_back(run, index);
        else if (run->world->now < run->idle_until[index])
            run->actors[index]->stalled = false;
        else if (roll(run, 40) == 0)
            misbehave(run, index);
        else if (roll(run, 10) == 0)
            inject_fault(run, index);
        else
            act(run, run->actors[index]);
        rig_run(run->world, STEP_MS);
        check_pauses(&run->seen);
        if (step % 50) continue;
        assert_in_range(rig_metric(run->world, "backlog_bytes"), 0, ACTORS * PIPE_BYTES);
        size_t in_use = (size_t)run->world->match_count * HEAP_FOR_A_MATCH +
                        (size_t)rig_metric(run->world, "rooms") * HEAP_FOR_A_ROOM;
        assert_in_range(heap_bytes(), 0, heap + in_use + HEAP_FOR_THE_REST);
        assert_int_equal(run->world->logged_results + rig_metric(run->world, "matches"),
                         rig_metric(run->world, "matches_started_total"));
    }
}

/* Everybody else stays as the simulation left them, and does nothing more. */
static void assert_a_newcomer_gets_a_match(simulation *run) {
    rig *world = run->world;
    client *actor = NULL;
    uint32_t match = run->seen.self->link.room.match;
    for (int second = 0;; second++) {
        require(second < 60);
        if (actor && !actor->connection) rig_forget(actor), actor = NULL;
        if (!actor) actor = join_at(world, 200, "Newcomer", (spate_Join){0});
        const spate_Room *room = &run->seen.self->link.room;
        if (actor->link.team < 0)
            match = room->match;
        else if (room->match > match && room->phase == spate_PHASE_PLAYING)
            break;
        for (uint32_t team = 0; actor->link.team < 0 && team < room->seats_count; team++)
            SAY(take_seat, team);
        SAY(ready, true);
        SAY(start, 0);
        for (int step = 0; step < 1000 / STEP_MS; step++) {
            rig_run(world, STEP_MS);
            check_pauses(&run->seen);
        }
    }
    SEND(actor, leave, 0);
    rig_forget(actor);
}

/* Those who are still in `main` stay on their connections, whatever has befallen them. */
static void end_faults(simulation *run) {
    rig *world = run->world;
    run->drive.full = world->workers_held = false;
    for (int i = 0; i < ACTORS; i++) {
        client *actor = run->actors[i];
        actor->stalled = actor->cut = false;
        actor->bytes_per_second = actor->delay_steps = 0;
    }
    rig_run(world, 1000);
    for (int i = 0; i < ACTORS; i++)
        if (i == 0 || !run->actors[i]->connection ||
            strcmp(run->actors[i]->link.joined.room, "main") != 0)
            replace(run, i, UNUSED_RANGE, &(spate_Join){.detail = any_detail(run)});
    for (int i = 0; i < ACTORS; i++) {
        client *actor = run->actors[i];
        SAY(set_frame_rate, spate_FRAME_RATE_30);
    }
    client *operator= run->actors[0];
    SEND(operator, abort, 0);
    rig_run(world, 600);
    SEND(operator, set_delay, 0);
    SEND(operator, configure, .rules_count = 3,
         .rules = {{"tick-rate", 60}, {"time-limit", 9}, {"attack", 1}});
    SEND(operator, set_seat, .team = 0);
    rig_run(world, 4000);
}

static void assert_recovers(simulation *run) {
    rig *world = run->world;
    begin_match(run->actors[0]);
    rig_run(world, 1000);
    client *seen[ACTORS];
    for (int i = 0; i < ACTORS; i++) {
        seen[i] = run->actors[i];
        run->frames += seen[i]->frames;
        seen[i]->frames = seen[i]->gaps = seen[i]->results = 0;
        sp_link_steer(&seen[i]->link, 30, 30);
    }
    rig_run(world, 1000);
    for (int i = 0; i < ACTORS; i++) {
        const sp_link *link = &seen[i]->link;
        assert_phase(seen[i], spate_PHASE_PLAYING);
        assert_in_range(seen[i]->frames, 29, 32);
        assert_int_equal(seen[i]->gaps, 0);
        if (link->team >= 0)
            assert_int_equal(link->frame.teams[link->team].sequence, link->sequence);
    }
    SEND(seen[0], abort, 0);
    for (int i = 0; i < ACTORS; i++)
        assert_int_equal(seen[i]->results, 1);
}

typedef struct {
    int winners, pauses, deathmatches, partial_frames;
} coverage;

/* Returns a digest of what happened. */
static uint64_t simulate(uint64_t seed, coverage *totals) {
    print_message("seed %" PRIu64 "\n", seed);
    fflush(stdout);
    simulation run = {.world = rig_create(), .chance = seed};
    rig *world = run.world;
    world->chance = world->config.seed = seed;
    world->config.main.settings.teams = 3;
    world->config.main.bots = (int)roll(&run, 3);
    world->config.main.settings.rules.time_limit = 2 + (int)roll(&run, 8);
    world->config.main.settings.rules.attack = 1 + (int)roll(&run, 255);
    world->config.main.settings.rules.respawn = (int)roll(&run, 2);
    world->config.main.settings.rules.powers = (int)roll(&run, 2);
    world->config.main.settings.rules.wrap = (int)roll(&run, 4);
    if (roll(&run, 2)) lay_random_currents(&world->catalog.maps[0].map, &run.chance);
    world->config.main.spectator_delay = (int)roll(&run, 2);
    world->config.allows_uploads = true;
    world->config.limits.seat_time = 4 * SP_SECOND;
    world->config.limits.idle_time = 3 * SP_SECOND;
    world->config.limits.pause_time = (1 + roll(&run, 6)) * SP_SECOND;
    world->config.limits.max_cells = 4 * 256 * 192;
    world->services.recordings = open_disk(&run.drive);
    rig_start(world);
    start_observer(&run.seen, world);
    for (int i = 0; i < ACTORS; i++)
        come_back(&run, i);

    act_at_random(&run);
    world->encoders_held = false; /* no match can end without its encoder */
    assert_a_newcomer_gets_a_match(&run);
    end_faults(&run);
    assert_recovers(&run);
    assert_true(world->checked.exact_frames > 0);
    uint64_t digest =
        sp_mix((uint64_t)run.frames) + (uint64_t)rig_metric(world, "sent_bytes_total");

    for (int i = 0; i < ACTORS; i++)
        rig_forget(run.actors[i]);
    rig_forget(run.seen.self);
    totals->winners += run.seen.winners_checked;
    totals->partial_frames += world->checked.partial_frames;
    totals->pauses += run.seen.pauses_seen;
    totals->deathmatches += run.seen.deathmatches;
    rig_run(world, 8000);
    assert_true(rig_metric(world, "rooms") == 1 && world->match_count == 0);
    assert_int_equal(world->logged_results, rig_metric(world, "matches_started_total"));
    rig_destroy(world);
    assert_true(close_disk(&run.drive) > 0);
    return digest;
}

TEST(whatever_happens_frames_are_right_and_all_recovers_when_the_faults_stop) {
    const char *chosen = getenv("SPATE_SEED");
    uint64_t first = chosen ? strtoull(chosen, NULL, 10) : 1;
    coverage totals = {0};
    for (int i = 0; i < (chosen ? 1 : samples(10, 1000)); i++)
        simulate(first + (uint64_t)i, &totals);
    print_message("%d winners, %d pauses, %d deathmatches and %d frames of views were checked\n",
                  totals.winners, totals.pauses, totals.deathmatches, totals.partial_frames);
    assert_true(chosen || (totals.winners >= 10 && totals.pauses >= 10 &&
                           totals.deathmatches >= 5 && totals.partial_frames >= 1000));
}

TEST(one_seed_gives_one_run) {
    assert_int_equal(simulate(0, &(coverage){0}), simulate(0, &(coverage){0}));
}

RUN_TESTS(CASE(whatever_happens_frames_are_right_and_all_recovers_when_the_faults_stop),
          CASE(one_seed_gives_one_run))
