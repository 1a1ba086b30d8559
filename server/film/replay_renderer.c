#include "server/film/replay_renderer.h"

#include "client/render/messages/apply_message.h"
#include "server/stream/replay_messages.h"

enum { MIN_SIDE = 160 };

bool sp_replay_renderer_create(sp_replay_renderer *renderer, const sp_replay *replay, int box_width,
                               int box_height, sp_error *error) {
    const sp_map *map = &replay->map;
    int width = sp_max(sp_min(box_width, box_height * map->width / map->height), MIN_SIDE);
    int height = sp_max(sp_min(box_height, box_width * map->height / map->width), MIN_SIDE);
    int whole = height + sp_hud_bar_height(width, height);
    whole = height + sp_hud_bar_height(width, whole); /* the bar grows with the picture */
    *renderer = (sp_replay_renderer){.replay = replay,
                                     .width = width + width % 2,
                                     .height = whole + whole % 2,
                                     .scene = sp_scene_create(),
                                     .font = sp_font_create(),
                                     .reader = {.map_width = map->width, .map_height = map->height},
                                     .hud.team_count = replay->teams};
    if (!renderer->scene || !renderer->font ||
        !sp_scene_set_viewport(renderer->scene, renderer->width, renderer->height))
        return sp_fail(error, "out of memory.");
    sp_scene_set_margins(renderer->scene, 0, sp_hud_bar_height(renderer->width, renderer->height),
                         0, 0);
    sp_describe_replay_result(replay, &renderer->result);
    return true;
}

void sp_replay_renderer_destroy(sp_replay_renderer *renderer) {
    sp_snapshot_reader_reset(&renderer->reader);
    sp_font_destroy(renderer->font);
    sp_scene_destroy(renderer->scene);
}

static bool take_frame(sp_replay_renderer *renderer, const spate_Frame *frame, sp_error *error) {
    renderer->tick = frame->tick;
    for (int team = 0; team < frame->teams_count; team++) {
        const spate_Standing *standing = &renderer->result.teams[team];
        renderer->hud.teams[team] =
            (sp_hud_team){.name = sp_replay_name(renderer->replay, team, frame->tick),
                          .army = frame->teams[team].army,
                          .won = frame->tick == renderer->replay->ticks &&
                                 renderer->replay->result.winners >> team & 1,
                          .history = standing->history,
                          .samples = standing->history_count};
    }
    sp_snapshot snapshot = {(int)frame->detail, frame->keyframe, frame->picture.data,
                            frame->picture.size, frame->checksum};
    return sp_snapshot_read(&renderer->reader, &snapshot, error);
}

bool sp_replay_renderer_take(void *context, sp_packet *packet, sp_error *error) {
    sp_replay_renderer *renderer = context;
    spate_ServerMessage message;
    if (!sp_packet_decode(packet, &message, error)) return false;
    if (message.which_kind == spate_ServerMessage_frame_tag &&
        !take_frame(renderer, &message.kind.frame, error))
        return false;
    return sp_apply_message(renderer->scene, &message, &renderer->reader.picture) ||
           sp_fail(error, "out of memory.");
}

sp_image sp_replay_renderer_draw(sp_replay_renderer *renderer, bool with_result) {
    const sp_replay *replay = renderer->replay;
    sp_image picture = {renderer->width, renderer->height, sp_scene_draw(renderer->scene)};
    sp_painter painter =
        sp_painter_on(picture.pixels, picture.width, picture.height, renderer->font);
    int seconds = (int)renderer->tick / replay->setup.rules.tick_rate;
    sp_hud_draw_bar(&painter, &renderer->hud, seconds);
    sp_hud_draw_progress(&painter,
                         replay->ticks ? (float)renderer->tick / (float)replay->ticks : 1);
    if (with_result) {
        char headline[256];
        sp_hud_headline(headline, sizeof headline, &renderer->hud, (int)replay->result.ending);
        sp_hud_draw_result(&painter, (sp_rect){0, 0, (float)picture.width, (float)picture.height},
                           &renderer->hud, headline, seconds);
    }
    return picture;
}
