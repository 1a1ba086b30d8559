/* The game's visual effects: sparks along the fronts, cursor trails, a burst when a team falls,
 * fireworks, projectiles, ground effects and weather. The caller reports what the server said, lets
 * time pass, and has the result drawn over its own picture of the match.
 *
 * Positions are in cells. A show belongs to one thread, and copies whatever it keeps. The same
 * calls give the same pixels. Until it has a set, it is as good as off. */
#pragma once

#include "client/particles/canvas.h"
#include "common/snapshot/picture.h"

#include <stddef.h>

typedef struct sp_show sp_show;

/* Low keeps what tells of the game, thinned out, and drops the weather and the trails.
 * Off leaves only a still outline for each ground effect, since those change the fight. */
typedef enum { SP_SHOW_OFF, SP_SHOW_LOW, SP_SHOW_FULL } sp_show_level;

/* In one list; more are ignored. */
enum { SP_SHOW_MOST_GROUNDS = 64, SP_SHOW_MOST_PROJECTILES = 32 };

/* As in the protocol's GroundEffect. `aura` is the protocol's number; a name may be NULL. */
typedef struct {
    uint32_t id;
    int x, y, radius, aura;
    const char *effect, *aura_effect;
} sp_show_ground;

/* As in the protocol's Projectile. */
typedef struct {
    uint32_t id;
    int team, aura, from_x, from_y, to_x, to_y, ticks, ticks_left;
} sp_show_projectile;

typedef struct {
    int cursor_x, cursor_y, army;
    uint32_t colour; /* 0xRRGGBB */
    int side;        /* allies share a side other than 0, and strike no sparks off each other */
} sp_show_team;

typedef struct {
    int width, height;
    const uint8_t *floor;          /* 1 for floor, 0 for wall */
    const char *weather;           /* an effect's name; NULL, empty or unknown for none */
    const sp_show_ground *grounds; /* the permanent ones */
    int ground_count;
} sp_show_map;

typedef struct {
    uint32_t tick; /* one that goes back means a new match or a seek, and clears the show */
    int tick_rate;
    const sp_picture *picture; /* may be NULL */
    const sp_show_team *teams;
    int team_count;
    const sp_show_projectile *projectiles;
    int projectile_count;
    const sp_show_ground *grounds; /* those that will run out */
    int ground_count;
} sp_show_frame;

/* An aura's colour as 0xRRGGBB, by the protocol's number. */
uint32_t sp_aura_rgb(int aura);

/* Starts at SP_SHOW_FULL. Returns NULL when memory runs out. */
sp_show *sp_show_create(void);
void sp_show_destroy(sp_show *show);

/* Takes the bytes of an Effects message, before or after the map. Any bytes are safe. Returns
 * false, and keeps the set that it had, unless they are a set of a version that it knows. */
bool sp_show_load(sp_show *show, const uint8_t *bytes, size_t size);

/* Clears the show. Returns false when memory runs out. */
bool sp_show_set_map(sp_show *show, const sp_show_map *map);

void sp_show_set_level(sp_show *show, sp_show_level level);

/* The viewer's own cursor or pointer, which effects know as `self`. Call it whenever it moves. */
void sp_show_set_self(sp_show *show, float x, float y);

/* Call it once for each frame that is decoded. */
void sp_show_take_frame(sp_show *show, const sp_show_frame *frame);

/* Starts the fireworks. Bit N of `winners` is team N. */
void sp_show_take_result(sp_show *show, uint32_t winners);

/* Any step will do; of a long one, only the last quarter of a second is played. */
void sp_show_advance(sp_show *show, float seconds);

/* Draws inside the map's rectangle only, over the armies. Cursors and text belong on top. */
void sp_show_draw(sp_show *show, const sp_canvas *canvas);

/* How many particles and outlines there are. With none, there is nothing to draw. */
int sp_show_particles(const sp_show *show);
