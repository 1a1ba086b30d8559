/* The game's visual effects: sparks along the fronts, cursor trails, a burst when a team falls,
 * fireworks, powers, ground effects and weather. The caller reports what the server said, lets
 * time pass, and has the result drawn over its own picture of the match.
 *
 * Positions are in cells. It belongs to one thread, and copies whatever it keeps. The same
 * calls give the same pixels. Until it has a set, it is as good as off. */
#pragma once

#include "client/particles/canvas.h"
#include "common/base/team_set.h"
#include "common/base/wrap.h"
#include "common/snapshot/picture.h"

#include <stddef.h>

typedef struct sp_game_effects sp_game_effects;

/* Low keeps what tells of the game, thinned out, and drops the weather and the trails.
 * Off leaves only a still outline for each ground effect, since those change the fight. */
typedef enum {
    SP_GAME_EFFECTS_OFF,
    SP_GAME_EFFECTS_LOW,
    SP_GAME_EFFECTS_FULL
} sp_game_effects_level;

/* In one list; more are ignored. */
enum { SP_GAME_EFFECTS_MAX_GROUNDS = 64, SP_GAME_EFFECTS_MAX_PROJECTILES = 32 };

/* The protocol's `Power`. */
enum {
    SP_GAME_EFFECTS_RAGE = 6,
    SP_GAME_EFFECTS_SHIELD,
    SP_GAME_EFFECTS_SPRINT,
    SP_GAME_EFFECTS_ESCAPE
};

/* As in the protocol's GroundEffect. `aura` is the protocol's number; a name may be NULL. */
typedef struct {
    uint32_t id;
    int x, y, radius, aura;
    const char *effect, *aura_effect;
    uint32_t hurts;
} sp_game_effects_ground;

/* As in the protocol's Projectile. */
typedef struct {
    uint32_t id;
    int team, aura, from_x, from_y, to_x, to_y, ticks, ticks_left, radius;
    uint32_t hurts;
} sp_game_effects_projectile;

typedef struct {
    int cursor_x, cursor_y, army;
    uint32_t colour; /* 0xRRGGBB */
    int side;        /* allies share a side other than 0, and strike no sparks off each other */
    int power;       /* that is acting on its army, or 0 */
    bool unlisted;   /* a crowded frame says nothing of it */
} sp_game_effects_team;

typedef struct {
    int width, height;
    const uint8_t *floor;                  /* 1 for floor, 0 for wall */
    const char *weather;                   /* an effect's name; NULL, empty or unknown for none */
    const sp_game_effects_ground *grounds; /* the permanent ones */
    int ground_count;
    sp_joins joins;
} sp_game_effects_map;

typedef struct {
    uint32_t tick; /* one that goes back means a new match or a seek, and clears every effect */
    int tick_rate;
    const sp_picture *picture, *overview; /* as a reader has them; either may be NULL */
    const sp_game_effects_team *teams;
    int team_count;
    bool crowded; /* then there are no trails or shields, and bursts are small and only in view */
    const sp_game_effects_projectile *projectiles;
    int projectile_count;
    const sp_game_effects_ground *grounds; /* those that will run out */
    int ground_count;
} sp_game_effects_frame;

/* The colour of an aura or a power as 0xRRGGBB, by the protocol's number. */
uint32_t sp_power_rgb(int power);

/* Whether an army has been put in a new place between two frames: it came back, or escaped. */
static inline bool sp_game_effects_team_jumped(const sp_game_effects_team *before,
                                               const sp_game_effects_team *after) {
    return after->army > 0 && (before->army <= 0 || (after->power == SP_GAME_EFFECTS_ESCAPE &&
                                                     before->power != SP_GAME_EFFECTS_ESCAPE));
}

/* Starts at SP_GAME_EFFECTS_FULL. Returns NULL when memory runs out. */
sp_game_effects *sp_game_effects_create(void);
void sp_game_effects_destroy(sp_game_effects *effects);

/* Takes the bytes of an Effects message, before or after the map. Any bytes are safe. Returns
 * false, and keeps the set that it had, unless they are a set of a version that it knows. */
bool sp_game_effects_load(sp_game_effects *effects, const uint8_t *bytes, size_t size);

/* Clears every effect. Returns false when memory runs out. */
bool sp_game_effects_set_map(sp_game_effects *effects, const sp_game_effects_map *map);

void sp_game_effects_set_level(sp_game_effects *effects, sp_game_effects_level level);

/* The viewer's own cursor or pointer, which effects know as `self`. Call it whenever it moves. */
void sp_game_effects_set_self(sp_game_effects *effects, float x, float y);

/* The cells that are on the screen: all of them, until it is called for this map. Sparks are
 * struck only there, and they and the trails are sized to suit. */
void sp_game_effects_set_view(sp_game_effects *effects, sp_box cells);

/* Call it once for each frame that is decoded. */
void sp_game_effects_take_frame(sp_game_effects *effects, const sp_game_effects_frame *frame);

/* Starts the fireworks. */
void sp_game_effects_take_result(sp_game_effects *effects, sp_team_set winners);

/* Any step will do; of a long one, only the last quarter of a second is played. */
void sp_game_effects_advance(sp_game_effects *effects, float seconds);

/* Draws inside the map's rectangle only, over the armies. Cursors and text belong on top. */
void sp_game_effects_draw(sp_game_effects *effects, const sp_canvas *canvas);

/* How many particles and outlines there are. With none, there is nothing to draw. */
int sp_game_effects_particles(const sp_game_effects *effects);
