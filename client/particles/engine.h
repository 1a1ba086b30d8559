/* The particle engine: it plays effects from a set. Positions are in cells of the map, z up.
 *
 * An engine belongs to one thread, and allocates only when it is made. Its particles come from one
 * pool; while that is empty, none is spawned. The same calls give the same particles. */
#pragma once

#include "client/particles/walls.h"
#include "common/effect/set.h"

typedef struct sp_fx sp_fx;

/* Names a running effect. 0 is none, and every call accepts it, or one that has ended. */
typedef uint32_t sp_fx_id;

enum {
    SP_FX_MAX_LAYERS = 1024, /* running at once; past this, `start` gives 0 */
    SP_FX_SELF = 1,          /* the mover that the label `self` is always bound to */
    SP_FX_MOVERS = 64,
};

/* Binds a label to a mover, from 1 up, or with mover 0 to a fixed point. A list of them ends with
 * one that has no name. A label that the list lacks is bound as its first is. */
typedef struct {
    const char *name;
    int mover;
    sp_xyz at;
} sp_fx_label;

/* Any member that is 0 changes nothing. */
typedef struct {
    bool has_colour;
    sp_rgb colour;          /* takes the place of each source's */
    float scale;            /* of every length and size */
    float share;            /* of the particles */
    float reach_x, reach_y; /* half the sides of the area that `fit` stretches to, in cells */
    float head_start;       /* seconds that are played at once */
    float stop_after;       /* seconds */
    int budget;             /* particles, for each layer */
} sp_fx_settings;

/* `budget` is how many particles may live at once. Returns NULL when memory runs out. */
sp_fx *sp_fx_create(int budget);
void sp_fx_destroy(sp_fx *fx);

/* Seeds the effects that are started after it. */
void sp_fx_seed(sp_fx *fx, uint64_t seed);

/* Ends every effect at once, and plays from `set` from now on. Coordinates in files count from
 * `centre`. The set and the walls, which may be NULL, must last while they are in use. */
void sp_fx_reset(sp_fx *fx, const sp_effect_set *set, const sp_fx_walls *walls, sp_xyz centre);

/* A mover travels to `to` in the course of the next advance. Its first move is a jump; until then,
 * a source that follows it waits, and a force that follows it is off. */
void sp_fx_move(sp_fx *fx, int mover, sp_xyz to);

/* Puts a mover there at once. */
void sp_fx_jump(sp_fx *fx, int mover, sp_xyz to);

/* `labels` and `settings` may be NULL. Returns 0 for a name that the set lacks. */
sp_fx_id sp_fx_start(sp_fx *fx, const char *name, const sp_fx_label *labels,
                     const sp_fx_settings *settings);

/* Starts an effect whose zone flies from the label `source` to the label `target`, and stops
 * there. `speed` is in units a second; with 0, the flight takes the source's duration. */
sp_fx_id sp_fx_projectile(sp_fx *fx, float speed, const char *name, const sp_fx_label *labels,
                          const sp_fx_settings *settings);

/* No more are born. Particles that age live out their lives, and the others vanish. */
void sp_fx_stop(sp_fx *fx, sp_fx_id id);
bool sp_fx_running(const sp_fx *fx, sp_fx_id id);

void sp_fx_advance(sp_fx *fx, double seconds);

/* A particle as it is to be drawn. */
typedef struct {
    sp_xyz at, velocity;
    float age, size;
    float angle; /* in radians */
    sp_rgb colour;
    float alpha;
    const sp_effect_appearance *appearance;
    const sp_effect_sprite *sprite; /* NULL for a shape */
    int frame;
} sp_fx_particle;

typedef void sp_fx_visitor(void *context, const sp_fx_particle *particle);

/* Visits the particles of the soft layers or of the others, older effects first. */
void sp_fx_visit(const sp_fx *fx, bool soft, sp_fx_visitor *visitor, void *context);
int sp_fx_count(const sp_fx *fx);
