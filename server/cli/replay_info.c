#include "common/text/text.h"
#include "server/cli/replay_options.h"
#include "server/stream/replay_messages.h"

#include <inttypes.h>
#include <time.h>

static const char *const ENDING_WORDS[] = {
    "not recorded", "a win", "a win on time", "a tie", "a win by forfeit", "stopped early"};
_Static_assert(SP_COUNT(ENDING_WORDS) == _spate_Ending_ARRAYSIZE, "each ending needs its words");

typedef struct {
    char text[32];
} short_text;

static short_text date_text(const sp_replay *replay) {
    short_text made = {""};
    struct tm parts;
    if (replay->label.started && gmtime_r(&(time_t){replay->label.started}, &parts))
        strftime(made.text, sizeof made.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return made;
}

static json_t *chat_as_json(const sp_replay *replay) {
    json_t *chat = json_array();
    for (int i = 0; i < replay->event_count; i++) {
        const sp_replay_event *line = &replay->events[i];
        if (line->kind != SP_REPLAY_EVENT_CHAT) continue;
        json_array_append_new(chat, json_pack("{si si ss ss}", "tick", (int)line->tick, "team",
                                              line->team, "name", line->name, "text", line->text));
    }
    return chat;
}

static json_t *marks_as_json(const sp_replay *replay) {
    spate_Timeline timeline;
    sp_describe_replay_timeline(replay, &timeline);
    json_t *marks = json_array();
    for (int i = 0; i < timeline.marks_count; i++) {
        spate_Mark mark = timeline.marks[i];
        json_array_append_new(
            marks, json_pack("{si si ss}", "tick", (int)mark.tick, "team", (int)mark.team, "event",
                             mark.event == spate_EVENT_ELIMINATED ? "eliminated" : "takes_lead"));
    }
    return marks;
}

static json_t *controllers_as_json(const sp_replay *replay) {
    json_t *teams = json_array();
    for (int team = 0; team < replay->teams; team++) {
        const sp_team_credit *credits = replay->credits.teams;
        json_t *list = json_array();
        for (int i = 0; replay->credits.count && i < credits[team].controller_count; i++) {
            const spate_Controller *each = &credits[team].controllers[i];
            json_array_append_new(list, json_pack("{ss ss? sI}", "name", each->name, "bot",
                                                  each->bot[0] ? each->bot : NULL, "ticks",
                                                  (json_int_t)each->ticks));
        }
        json_array_append_new(teams, list);
    }
    return teams;
}

static json_t *seats_as_json(const sp_replay *replay) {
    json_t *scores = json_array();
    json_t *traits = json_array();
    json_t *handicaps = json_array();
    for (int team = 0; team < replay->teams; team++) {
        json_array_append_new(scores, json_integer(replay->scores[team]));
        json_array_append_new(traits, json_string(SP_TRAIT_NAMES[replay->setup.traits[team]]));
        json_array_append_new(handicaps, json_integer(replay->setup.handicaps[team]));
    }
    return json_pack("{so so so}", "scores", scores, "traits", traits, "handicaps", handicaps);
}

/* Each change of name is a change of hands. */
static json_t *arena_as_json(const sp_replay *replay) {
    json_t *holders = json_array();
    for (int i = 0; i < replay->event_count; i++) {
        const sp_replay_event *event = &replay->events[i];
        if (event->kind != SP_REPLAY_EVENT_NAME) continue;
        json_array_append_new(holders, json_pack("{si si ss}", "tick", (int)event->tick, "team",
                                                 event->team, "name", event->name));
    }
    return json_pack("{si so}", "sides", replay->setup.arena.sides, "holders", holders);
}

static void print_json(const sp_replay *replay) {
    json_t *names = json_array();
    json_t *winners = json_array();
    json_t *rules = json_object();
    for (int team = 0; team < replay->teams; team++) {
        json_array_append_new(names, json_string(sp_replay_name(replay, team, replay->ticks)));
        if (sp_team_set_has(replay->result.winners, team))
            json_array_append_new(winners, json_integer(team));
    }
    for (const sp_option *rule = SP_RULE_OPTIONS; rule->name; rule++)
        json_object_set_new(rules, rule->name,
                            json_integer(sp_rule_value(&replay->setup.rules, rule)));
    json_t *all = sp_replay_summary_json(replay);
    json_object_update_new(
        all, json_pack("{so ss so ss ss si si sI so ss so so si sI ss s{si si si}}", "names", names,
                       "ending", SP_ENDING_NAMES[replay->result.ending], "winners", winners, "room",
                       replay->label.room, "map", replay->label.map, "width", replay->map.width,
                       "height", replay->map.height, "seed", (json_int_t)replay->setup.seed,
                       "rules", rules, "started", date_text(replay).text, "marks",
                       marks_as_json(replay), "chat", chat_as_json(replay), "checkpoints",
                       replay->checkpoint_count, "bytes", (json_int_t)replay->size, "release",
                       replay->release, "versions", "container", replay->container_version, "rules",
                       replay->rules_version, "protocol", replay->protocol_version));
    json_object_update_new(
        all, json_pack("{so ss so?}", "controllers", controllers_as_json(replay), "recording",
                       replay->file_name, "private",
                       replay->has_origin ? json_boolean(replay->label.origin.is_private) : NULL));
    json_object_update_new(all, seats_as_json(replay));
    if (replay->setup.arena.on) json_object_set_new(all, "arena", arena_as_json(replay));
    sp_cli_print_json(all);
}

static void print_controllers(const sp_replay *replay, const sp_team_credit *credit) {
    for (int i = 0; i < credit->controller_count; i++) {
        const spate_Controller *each = &credit->controllers[i];
        printf("%20ssteered for %s by %s%s\n", "", sp_replay_clock(replay, each->ticks).text,
               each->name[0] ? each->name : "others", each->bot[0] ? " (a bot)" : "");
    }
}

/* Those that are not today's defaults, if there are any. */
static void print_rules(const sp_rules *rules) {
    sp_rules usual = sp_rules_default();
    int count = 0;
    for (const sp_option *rule = SP_RULE_OPTIONS; rule->name; rule++) {
        int value = sp_rule_value(rules, rule);
        if (value == sp_rule_value(&usual, rule)) continue;
        printf("%s%s %s", count++ ? ", " : "rules    ", rule->name,
               rule->choices ? rule->choices[value] : sp_grouped(value).text);
    }
    if (count) putchar('\n');
}

static void print_teams(const sp_replay *replay) {
    const sp_setup *setup = &replay->setup;
    spate_Timeline timeline;
    sp_describe_replay_timeline(replay, &timeline);
    for (int team = 0; team < replay->teams; team++) {
        if (setup->arena.on && !replay->armies[team] && !replay->scores[team]) continue;
        printf("team %-3d %9s  %s", team, sp_grouped(replay->armies[team]).text,
               sp_replay_name(replay, team, replay->ticks));
        if (setup->arena.sides) printf(", side %d", team % setup->arena.sides + 1);
        if (setup->traits[team]) printf(", %s", SP_TRAIT_NAMES[setup->traits[team]]);
        if (setup->handicaps[team]) printf(", handicap %d%%", setup->handicaps[team]);
        if (setup->rules.respawn) printf(", score %s", sp_grouped(replay->scores[team]).text);
        if (sp_team_set_has(replay->result.winners, team))
            fputs(replay->result.ending == spate_ENDING_TIE ? " (ties)" : " (wins)", stdout);
        for (int i = 0; !setup->rules.respawn && i < timeline.marks_count; i++)
            if (timeline.marks[i].event == spate_EVENT_ELIMINATED &&
                timeline.marks[i].team == (uint32_t)team)
                printf(" (out at %s)", sp_replay_clock(replay, timeline.marks[i].tick).text);
        putchar('\n');
        if (replay->credits.count) print_controllers(replay, &replay->credits.teams[team]);
    }
}

static void print_text(const sp_replay *replay) {
    int lines = 0;
    for (int i = 0; i < replay->event_count; i++)
        lines += replay->events[i].kind == SP_REPLAY_EVENT_CHAT;
    printf("name     %s%s\n", replay->file_name,
           replay->label.origin.is_private ? " (private)" : "");
    printf("room     %s, %s\n", replay->label.room, date_text(replay).text);
    printf("map      %s, %d x %d, seed %" PRIu64 "\n", replay->label.map, replay->map.width,
           replay->map.height, replay->setup.seed);
    print_rules(&replay->setup.rules);
    printf("length   %s, %s ticks, %s\n", sp_replay_clock(replay, replay->ticks).text,
           sp_grouped(replay->ticks).text, replay->complete ? "complete" : "incomplete");
    printf("result   %s\n", ENDING_WORDS[replay->result.ending]);
    print_teams(replay);
    printf("chat     %s line%s\n", sp_grouped(lines).text, lines == 1 ? "" : "s");
    printf("state    %016" PRIx64 "\n", replay->state_hash);
    printf("file     %s bytes, from release %s (container %d, rules %d, protocol %d)\n",
           sp_grouped((int64_t)replay->size).text, replay->release, replay->container_version,
           replay->rules_version, replay->protocol_version);
}

int sp_replay_info_main(char **arguments) {
    bool json = false;
    const char *path = NULL;
    sp_replay *replay =
        sp_replay_command(arguments, SP_GROUPS({"Options", SP_JSON_OPTIONS, &json}), &path,
                          "replay info FILE [OPTIONS]",
                          "Says what a replay holds, without playing it. The JSON also has the\n"
                          "rules, the chat and the changes of lead.");
    (json ? print_json : print_text)(replay);
    sp_replay_release(replay);
    return SP_EXIT_DONE;
}
