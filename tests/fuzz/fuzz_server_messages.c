/* What a server sends, through the link and into the scene, as in `spate-play`. */
#include "client/render/messages/apply_message.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/party.h"

typedef struct {
    sp_link link;
    sp_scene *scene;
} viewer;

static void show(void *context, const spate_ServerMessage *message) {
    viewer *self = context;
    const sp_snapshot_reader *view = &self->link.view;
    if (view->map_width * view->map_height > 1 << 16) return; /* sound, but slow */
    sp_apply_message(self->scene, message, view);
    sp_scene_advance(self->scene, 0.03F);
}

void fuzz(sp_bytes input) {
    viewer self = {.scene = sp_scene_create()};
    require(self.scene && sp_scene_set_viewport(self.scene, 48, 32));
    sp_link_init(&self.link, &(sp_link_config){.on_message = show, .context = &self}, 0);
    for (size_t piece = 1 + input.size % 700; input.size;)
        sp_link_receive(&self.link, take_bytes(&input, piece), 0);
    if (!sp_link_is_open(&self.link) && self.link.state != SP_LINK_DISCONNECTED)
        require_cause(&self.link.close_reason);
    require(sp_scene_draw(self.scene));
    sp_scene_destroy(self.scene);
    sp_link_destroy(&self.link);
}

void write_seeds(void) {
    for (int detail = 1; detail <= spate_DETAIL_NONE; detail *= 4) {
        rig *world = rig_create();
        world->config.main.settings.rules.particles = 100;
        world->config.main.settings.rules.powers = 1;
        rig_start(world);
        client *ada = JOIN(world, "Ada", .play = true, .detail = detail);
        begin_match(ada);
        SEND(ada, fire, spate_AURA_SLOW);
        SEND(ada, chat, .text = "hello");
        if (detail == 4) SEND(ada, show_field, true, 0);
        SEND(ada, abort, 0);
        SEND(ada, leave, 0);
        require(ada->written < PIPE_BYTES);
        add_seed(ada->pipe, ada->written);
        rig_destroy(world);
    }
}
