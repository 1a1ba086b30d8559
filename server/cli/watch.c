#include "client/connection/transport.h"
#include "client/render/messages/apply_message.h"
#include "common/image/image.h"
#include "common/text/text.h"
#include "server/cli/cli.h"
#include "server/cli/view_option.h"
#include "server/runtime/clock.h"

#include <signal.h>
#include <string.h>

enum { PICTURE_SIDE = 1280, MAX_VIEW_SCALE = 32 }; /* pixels; the scene zooms in no further */

typedef struct {
    const char *room, *password, *png, *view, *ca_file;
    int detail, frame_rate;
    sp_time seconds;
    bool json;
} options;

static const sp_option OPTIONS[] = {
    SP_OPTION(TEXT, "room", "NAME", options, room, "the room to watch", .default_value = "main"),
    SP_OPTION(TEXT, "password", "TEXT", options, password, "the room's, if it has one"),
    SP_OPTION(CHOICE, "detail", "N", options, detail, "cells a side in each block of the picture",
              .default_value = "auto", .choices = SP_DETAIL_WORDS),
    SP_OPTION(TEXT, "view", "X,Y,WxH", options, view,
              "get only this part of the map at that detail: its top left cell, and its size in "
              "cells"),
    SP_OPTION(CHOICE, "frame-rate", "RATE", options, frame_rate, "the frames a second to ask for",
              .default_value = "30", .choices = SP_FRAME_RATE_WORDS),
    SP_OPTION(SECONDS, "seconds", "SECONDS", options, seconds,
              "how long to watch; unless this is given, until a match ends", .min = SP_SECOND / 10,
              .max = 86400 * SP_SECOND),
    SP_OPTION(TEXT, "png", "FILE", options, png, "save the last frame, or its view, as a picture"),
    SP_CA_FILE_OPTION(options),
    SP_JSON_OPTION(options),
    {0},
};

typedef struct {
    options chosen;
    sp_box view;     /* as it was asked for; empty for the whole map */
    sp_box shown;    /* the cells of the view that the map has */
    sp_error misfit; /* empty, unless the map has none of them */
    sp_link link;
    sp_transport transport;
    sp_scene *scene; /* only for a picture */
    sp_time last_frame;
    uv_timer_t timer;
    uv_signal_t interrupts[2];
    int64_t frames, keyframes;
    uint32_t first_tick;
    sp_time joined, next_progress;
    bool told_of_wait;
    bool scored;               /* the last frame was of a deathmatch */
    spate_Standings standings; /* the last, with the names that its leaders had then */
    char leaders[SP_COUNT((spate_Standings){0}.leaders)][SP_NAME_BYTES];
} watcher;

static void on_time_up(uv_timer_t *timer) {
    sp_transport_close(&((watcher *)timer->data)->transport);
}

static void on_interrupt(uv_signal_t *signal, int number) {
    (void)number;
    sp_transport_close(&((watcher *)signal->data)->transport);
}

static bool has_standings(const spate_Room *room) {
    return room->arena || room->team_count;
}

static const char *name_of(const spate_Room *room, uint32_t team) {
    return team < room->seats_count ? room->seats[team].name : "";
}

static void print_progress(const watcher *self, const spate_Frame *frame) {
    const spate_Standings *standings = &self->link.frame.standings;
    fprintf(stderr, "tick %u, detail %d, %u teams", frame->tick, (int)frame->detail,
            standings->ranked);
    if (standings->leaders_count)
        fprintf(stderr, ", led by %s", name_of(&self->link.room, standings->leaders[0].team));
    fputc('\n', stderr);
}

static void print_leaders(const watcher *self) {
    for (int i = 0; i < self->standings.leaders_count; i++) {
        const spate_Leader *leader = &self->standings.leaders[i];
        printf("%2d. %s: %s particles", i + 1, self->leaders[i], sp_grouped(leader->army).text);
        if (self->scored) printf(", %s points", sp_grouped(leader->score).text);
        putchar('\n');
    }
}

static json_t *standings_json(const watcher *self) {
    json_t *leaders = json_array();
    for (int i = 0; i < self->standings.leaders_count; i++) {
        const spate_Leader *leader = &self->standings.leaders[i];
        json_array_append_new(leaders, json_pack("{si ss sI sI}", "team", (int)leader->team, "name",
                                                 self->leaders[i], "army", (json_int_t)leader->army,
                                                 "score", (json_int_t)leader->score));
    }
    const spate_Frame *frame = &self->link.frame;
    json_t *teams = json_array();
    for (int i = 0; i < frame->teams_count; i++)
        json_array_append_new(teams,
                              json_integer(frame->team_count ? frame->teams[i].team : (uint32_t)i));
    return json_pack("{so so}", "leaders", leaders, "teams", teams);
}

static void print_armies(const spate_Frame *frame, FILE *out) {
    for (int team = 0; team < frame->teams_count; team++)
        fprintf(out, " %s", sp_grouped(frame->teams[team].army).text);
    fputc('\n', out);
}

static bool is_deathmatch(const spate_Room *room) {
    for (int i = 0; i < room->rules_count; i++)
        if (strcmp(room->rules[i].name, "respawn") == 0) return room->rules[i].value;
    return false;
}

static void print_scores(const spate_Frame *frame) {
    fputs("scores ", stdout);
    for (int team = 0; team < frame->teams_count; team++)
        printf(" %s", sp_grouped(frame->teams[team].score).text);
    putchar('\n');
}

static void count_frame(watcher *self, const spate_Frame *frame) {
    if (!self->frames++) self->first_tick = frame->tick;
    self->keyframes += frame->keyframe;
    self->scored = is_deathmatch(&self->link.room);
    if (frame->has_standings) self->standings = frame->standings;
    for (int i = 0; frame->has_standings && i < frame->standings.leaders_count; i++)
        SP_TEXT_SET(self->leaders[i], name_of(&self->link.room, frame->standings.leaders[i].team));
    if (self->chosen.json || sp_clock_now() < self->next_progress) return;
    self->next_progress = sp_clock_now() + SP_SECOND;
    if (has_standings(&self->link.room)) {
        print_progress(self, frame);
        return;
    }
    fprintf(stderr, "tick %u, detail %d, armies", frame->tick, (int)frame->detail);
    print_armies(frame, stderr);
}

static void print_controllers(const spate_Standing *team) {
    if (!team->controllers_count) return;
    fprintf(stderr, "  %s: steered by", team->name);
    for (int i = 0; i < team->controllers_count; i++) {
        const spate_Controller *controller = &team->controllers[i];
        fprintf(stderr, "%s %s", i ? "," : "", controller->name[0] ? controller->name : "others");
        if (controller->bot[0]) fprintf(stderr, " (%s bot)", controller->bot);
        fprintf(stderr, " for %s tick%s", sp_grouped(controller->ticks).text,
                controller->ticks == 1 ? "" : "s");
    }
    fputs(".\n", stderr);
}

static void print_podium(const spate_Result *result, const spate_Room *room) {
    enum { PLACES = 3 };
    fprintf(stderr, "%s %u is over", room->arena ? "Round" : "Match", result->match);
    if (room->sides && result->winners_count && result->ending != spate_ENDING_TIE)
        fprintf(stderr, ", won by side %u", result->winners[0] % room->sides + 1);
    fputs(".\n", stderr);
    for (int i = 0; i < sp_min(result->teams_count, PLACES); i++)
        fprintf(stderr, "  %d. %s\n", i + 1, result->teams[i].name);
}

static void print_winners(const spate_Result *result) {
    fprintf(stderr, "Match %u %s", result->match,
            result->ending == spate_ENDING_TIE ? "is a tie between" : "is over");
    const char *joint = result->ending == spate_ENDING_TIE ? " " : ", won by ";
    for (int i = 0; i < result->winners_count; i++, joint = " and ")
        if (result->winners[i] < result->teams_count)
            fprintf(stderr, "%s%s", joint, result->teams[result->winners[i]].name);
    fputs(".\n", stderr);
    for (int team = 0; team < result->teams_count; team++)
        print_controllers(&result->teams[team]);
}

static void print_result(const spate_Result *result, const spate_Room *room) {
    if (result->team_count)
        print_podium(result, room);
    else
        print_winners(result);
    if (result->recording[0]) fprintf(stderr, "It is recorded as %s\n", result->recording);
}

static void show(watcher *self, const spate_ServerMessage *message) {
    sp_apply_message(self->scene, message, &self->link.view);
    if (message->which_kind != spate_ServerMessage_frame_tag) return;
    sp_time now = sp_clock_now();
    sp_scene_advance(self->scene, (float)(now - self->last_frame) / SP_SECOND);
    self->last_frame = now;
}

static void fit_view(watcher *self, const spate_Map *map) {
    sp_box whole = {0, 0, (int)map->width, (int)map->height};
    sp_box view = self->chosen.view ? self->view : whole;
    if (!sp_box_holds(whole, view.left, view.top)) {
        sp_error_set(&self->misfit,
                     "--view %.60s is off the map: %.60s is %d by %d cells. Give an X below %d "
                     "and a Y below %d.",
                     self->chosen.view, map->name, whole.right, whole.bottom, whole.right,
                     whole.bottom);
        sp_transport_close(&self->transport);
        return;
    }
    self->shown = (sp_box){view.left, view.top, sp_min(view.right, whole.right),
                           sp_min(view.bottom, whole.bottom)};
    if (!sp_box_equals(self->shown, view))
        fprintf(stderr, "The map is %d by %d cells, so the view is cut to %d,%d,%dx%d.\n",
                whole.right, whole.bottom, view.left, view.top, self->shown.right - view.left,
                self->shown.bottom - view.top);
}

static void on_message(void *context, const spate_ServerMessage *message) {
    watcher *self = context;
    if (self->transport.closed) return;
    if (self->scene) show(self, message);
    if (message->which_kind == spate_ServerMessage_joined_tag) {
        self->joined = sp_clock_now();
        if (self->chosen.seconds)
            uv_timer_start(&self->timer, on_time_up,
                           (uint64_t)(self->chosen.seconds / SP_MILLISECOND), 0);
    } else if (message->which_kind == spate_ServerMessage_map_tag) {
        fit_view(self, &message->kind.map);
    } else if (message->which_kind == spate_ServerMessage_frame_tag) {
        count_frame(self, &message->kind.frame);
    } else if (message->which_kind == spate_ServerMessage_result_tag && self->frames) {
        print_result(&message->kind.result, &self->link.room);
        if (!self->chosen.seconds) sp_transport_close(&self->transport);
    } else if (message->which_kind == spate_ServerMessage_room_tag && !self->told_of_wait) {
        spate_Phase phase = message->kind.room.phase;
        self->told_of_wait = true;
        if ((phase == spate_PHASE_LOBBY && !message->kind.room.arena) ||
            phase == spate_PHASE_RESULT)
            fputs("Waiting for a match to start.\n", stderr);
    }
}

static void listen_until_done(watcher *self, const sp_endpoint *endpoint) {
    uv_loop_t loop;
    uv_loop_init(&loop);
    uv_timer_init(&loop, &self->timer);
    uv_handle_t *handles[] = {(uv_handle_t *)&self->timer, (uv_handle_t *)&self->interrupts[0],
                              (uv_handle_t *)&self->interrupts[1]};
    for (int i = 0; i < SP_COUNT(self->interrupts); i++) {
        uv_signal_init(&loop, &self->interrupts[i]);
        uv_signal_start(&self->interrupts[i], on_interrupt, i ? SIGTERM : SIGINT);
    }
    for (int i = 0; i < SP_COUNT(handles); i++) {
        handles[i]->data = self;
        uv_unref(handles[i]); /* the loop ends with the connection */
    }
    sp_transport_open(&self->transport, &loop, endpoint, &self->link);
    uv_run(&loop, UV_RUN_DEFAULT);
    for (int i = 0; i < SP_COUNT(handles); i++)
        uv_close(handles[i], NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

/* At a whole number of pixels a cell: as many as fit in 1,280 by 1,280, and at least one. */
static bool save_picture(const watcher *self, const char *path, sp_error *error) {
    if (!self->link.floor)
        return sp_fail(error, "%s: there is nothing to draw: the server sent no map.", path);
    sp_scene *scene = self->scene;
    int width = self->shown.right - self->shown.left;
    int height = self->shown.bottom - self->shown.top;
    int scale = sp_max(PICTURE_SIDE / sp_max(width, height), 1);
    if (self->chosen.view) scale = sp_min(scale, MAX_VIEW_SCALE);
    sp_image image = {scale * width, scale * height, NULL};
    if (!sp_scene_set_viewport(scene, image.width, image.height))
        return sp_fail(error, "%s: out of memory.", path);
    sp_scene_zoom(scene, (float)scale / sp_scene_scale(scene), 0, 0);
    sp_scene_pan(scene, -sp_scene_pixel_x(scene, (float)self->shown.left),
                 -sp_scene_pixel_y(scene, (float)self->shown.top));
    image.pixels = sp_scene_draw(scene);
    return sp_image_save_png(&image, path, error);
}

static json_t *view_json(const watcher *self) {
    sp_box view = self->shown;
    if (!self->chosen.view || !sp_box_size(view)) return json_null();
    return json_pack("[iiii]", view.left, view.top, view.right - view.left, view.bottom - view.top);
}

static void report(const watcher *self) {
    const spate_Frame *frame = &self->link.frame;
    double seconds = (double)(sp_clock_now() - self->joined) / SP_SECOND;
    int64_t bytes = (int64_t)self->transport.bytes_received;
    double frame_rate = (double)self->frames / seconds;
    double megabits = (double)bytes * 8 / 1e6 / seconds;
    if (self->chosen.json) {
        json_t *armies = json_array();
        for (int team = 0; team < frame->teams_count; team++)
            json_array_append_new(armies, json_integer(frame->teams[team].army));
        json_t *scores = json_array();
        for (const spate_Team *team = frame->teams; team < frame->teams + frame->teams_count;
             team++)
            json_array_append_new(scores, json_integer(self->scored ? team->score : team->army));
        json_t *cursors = json_array();
        for (int team = 0; team < frame->teams_count; team++)
            json_array_append_new(cursors, json_pack("[ii]", (int)frame->teams[team].cursor_x,
                                                     (int)frame->teams[team].cursor_y));
        json_t *all = json_pack("{sI sI sI sI so so sI si sf so so sf sf}", "frames",
                                (json_int_t)self->frames, "bytes", (json_int_t)bytes, "first_tick",
                                (json_int_t)self->first_tick, "last_tick", (json_int_t)frame->tick,
                                "armies", armies, "scores", scores, "keyframes",
                                (json_int_t)self->keyframes, "detail", (int)frame->detail,
                                "seconds", seconds, "cursors", cursors, "view", view_json(self),
                                "frames_per_second", frame_rate, "mbit_per_second", megabits);
        if (has_standings(&self->link.room)) json_object_update_new(all, standings_json(self));
        sp_cli_print_json(all);
    } else if (self->frames) {
        printf("%s frames in %.1f s: %.1f a second, of %s bytes each, %.2f Mbit/s.\n",
               sp_grouped(self->frames).text, seconds, frame_rate,
               sp_grouped(bytes / self->frames).text, megabits);
        printf("ticks   %u to %u\n", self->first_tick, frame->tick);
        print_leaders(self);
        if (has_standings(&self->link.room)) return;
        fputs("armies ", stdout);
        print_armies(frame, stdout);
        if (self->scored) print_scores(frame);
    } else {
        puts("No frames came: no match was being played.");
    }
}

static bool watch(watcher *self, const sp_endpoint *endpoint, sp_error *error) {
    const options *chosen = &self->chosen;
    if (chosen->png) self->scene = sp_scene_create();
    if (chosen->png && !self->scene) return sp_fail(error, "out of memory.");
    sp_box view = self->view;
    spate_Join join = {.detail = (1 << chosen->detail) / 2,
                       .display_only = true,
                       .has_view = chosen->view,
                       .view = {(uint32_t)view.left, (uint32_t)view.top,
                                (uint32_t)(view.right - view.left),
                                (uint32_t)(view.bottom - view.top)},
                       .frame_rate = chosen->frame_rate};
    sp_text_copy(join.room, sizeof join.room, chosen->room);
    sp_text_copy(join.password, sizeof join.password, chosen->password ? chosen->password : "");
    sp_link_join(&self->link, &join);
    signal(SIGPIPE, SIG_IGN);
    listen_until_done(self, endpoint);

    if (self->misfit.text[0]) return sp_fail(error, "%s", self->misfit.text);
    if (self->joined) report(self);
    if (self->joined && chosen->png && !save_picture(self, chosen->png, error)) return false;
    if (!sp_link_is_open(&self->link)) return sp_fail(error, "%s", self->link.close_reason.text);
    return self->joined || sp_fail(error, "interrupted before the server answered.");
}

int sp_watch_main(char **arguments) {
    watcher self = {0};
    const char *address = NULL;
    sp_cli_read(arguments, SP_GROUPS({"Options", OPTIONS, &self.chosen}), &address,
                "watch [HOST:PORT|LINK] [OPTIONS]",
                "Joins a room as a spectator, decodes every frame, and says what came.\n"
                "The address is " SP_DEFAULT_ENDPOINT " unless one is given.");
    sp_endpoint endpoint;
    sp_error error;
    if (!sp_server_address_parse(&endpoint, address ? address : SP_DEFAULT_ENDPOINT,
                                 self.chosen.ca_file, &error) ||
        (self.chosen.view && !sp_view_option_read(self.chosen.view, &self.view, &error)))
        return sp_cli_fail(SP_EXIT_BAD_INPUT, &error);
    sp_link_init(&self.link,
                 &(sp_link_config){.name = "Watcher", .on_message = on_message, .context = &self},
                 sp_clock_now());
    bool done = watch(&self, &endpoint, &error);
    sp_link_destroy(&self.link);
    sp_scene_destroy(self.scene);
    return sp_cli_status(!self.misfit.text[0], done, &error);
}
