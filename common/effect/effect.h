/* A visual effect as plain data. The server compiles it from a file, and clients play it.
 * Lengths are in units, sizes in cells, times in seconds and angles in degrees. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SP_EFFECT_UNIT = 16,       /* cells */
    SP_EFFECT_WORD_BYTES = 32, /* of a name or a label */
    SP_EFFECT_MAX_LAYERS = 8,
    SP_EFFECT_MAX_LABELS = 8,
    SP_EFFECT_MAX_FORCES = 4,
    SP_EFFECT_MAX_COLLIDERS = 4,
    SP_EFFECT_MAX_COLOURS = 32,
    SP_EFFECT_MAX_NUMBER = 1000000, /* no number is further from zero */
};

typedef struct {
    float x, y, z;
} sp_xyz;

/* Each from 0 to 1. */
typedef struct {
    float red, green, blue;
} sp_rgb;

typedef struct {
    float min, max;
} sp_effect_range;

/* Coordinates count from the label, or with none from the map's centre. */
typedef struct {
    int label;    /* 0 for none, or 1 more than an index into the effect's labels */
    bool follows; /* the label as it moves, and not where it was at the start */
    sp_xyz at;
} sp_effect_position;

/* Spheres are caps that open all the way; discs and circles are cylinders of no height. */
typedef enum {
    SP_ZONE_NONE,
    SP_ZONE_POINT,
    SP_ZONE_LINE,
    SP_ZONE_PARALLELOGRAM,
    SP_ZONE_CUBE,
    SP_ZONE_CYLINDER,
    SP_ZONE_CAP,
    SP_ZONE_KINDS,
} sp_effect_zone_kind;

typedef struct {
    int kind;
    sp_effect_position origin;
    sp_effect_position end; /* of a line */
    sp_xyz first, second; /* a parallelogram's sides; first: a cube's extents, a cylinder's axis */
    sp_effect_range radius;
    float height, opening;
} sp_effect_zone;

enum { SP_COUNTER_SHOT, SP_COUNTER_STEADY, SP_COUNTERS };

typedef struct {
    float duration; /* 0 for none */
    float delay, npart;
    int counter;
    sp_rgb colour;
    sp_effect_range size;
    sp_xyz offset;
} sp_effect_source;

/* What stretches to the area that an effect is started on: a ground effect's disc, or the map. */
enum { SP_FIT_ZONE = 1, SP_FIT_NPART = 2, SP_FIT_SIZE = 4, SP_FIT_ALL = 7 };

/* The initializers. The three kinds of velocity add up. */
typedef struct {
    sp_effect_range lifetime, mass, rotation, spin;
    sp_effect_zone velocity;
    sp_effect_range radial_speed;
    sp_effect_range launch_speed;
    float launch_angle, launch_spread, launch_elevation;
    int colour_count;
    sp_rgb colours[SP_EFFECT_MAX_COLOURS];
} sp_effect_spawn;

/* The modifiers that move. Acceleration is `push`, plus `growth` times the velocity, plus `thrust`
 * along it, plus up to `drift` at random. */
typedef struct {
    bool moves, ages, respawns;
    sp_xyz push, drift;
    float growth, thrust;
} sp_effect_motion;

typedef struct {
    float at; /* a share of life */
    bool own; /* the particle's colour at birth, and not `colour` */
    sp_rgb colour;
} sp_effect_stop;

enum { SP_BLEND_NORMAL, SP_BLEND_ADDITIVE, SP_BLEND_MULTIPLY, SP_BLENDS };

enum {
    SP_SHAPE_DOT,
    SP_SHAPE_GLOW,
    SP_SHAPE_RING,
    SP_SHAPE_BUBBLE,
    SP_SHAPE_SQUARE,
    SP_SHAPE_CROSS,
    SP_SHAPE_STAR,
    SP_SHAPE_FLAKE,
    SP_SHAPE_CLOUD,
    SP_SHAPE_SPRITE,
    SP_SHAPES,
};

/* The modifiers over age, and how a particle is drawn. */
typedef struct {
    int age_easing;
    int stop_count;
    sp_effect_stop stops[SP_EFFECT_MAX_COLOURS];
    bool shifts, resizes;
    int shift_easing, resize_easing;
    sp_rgb shift;
    sp_effect_range resize;
    float fade_in, fade_out, alpha;
    int blend, shape;
    int sprite;       /* an index into the set's sprites */
    float frame_rate; /* 0 plays the sprite's frames once in a life */
    float stretch, perspective;
    bool soft;
} sp_effect_appearance;

enum { SP_FORCE_DIRECTIONAL, SP_FORCE_POINT, SP_FORCE_KINDS };

typedef struct {
    int kind;
    sp_xyz direction; /* with its strength */
    float gust, period;
    sp_effect_position point;
    float strength, swirl; /* away from the point, and clockwise round it */
} sp_effect_force;

enum { SP_COLLIDER_WALLS, SP_COLLIDER_BOX, SP_COLLIDER_CIRCLE, SP_COLLIDER_KINDS };
enum { SP_HIT_BOUNCE, SP_HIT_FREEZE, SP_HIT_KILL, SP_HIT_KINDS };

/* An upright solid whose top is at `height`. */
typedef struct {
    int kind, response;
    bool notifies;
    float damping, height;
    sp_effect_position origin; /* a box's corner, a circle's centre */
    float width, depth;        /* a box's extents; a circle's radius is its width */
} sp_effect_collider;

/* One source and all that becomes of its particles. */
typedef struct {
    sp_effect_source source;
    sp_effect_zone zone, death_zone;
    int fit;
    bool attached; /* the particles move with the zone */
    sp_effect_spawn spawn;
    sp_effect_motion motion;
    sp_effect_appearance appearance;
    int force_count, collider_count;
    sp_effect_force forces[SP_EFFECT_MAX_FORCES];
    sp_effect_collider colliders[SP_EFFECT_MAX_COLLIDERS];
} sp_effect_layer;

typedef struct {
    char name[SP_EFFECT_WORD_BYTES];
    int label_count, layer_count;
    char labels[SP_EFFECT_MAX_LABELS][SP_EFFECT_WORD_BYTES];
    sp_effect_layer layers[SP_EFFECT_MAX_LAYERS];
} sp_effect;

/* Frames of one size, one below another, in red, green, blue and alpha bytes. */
typedef struct {
    int width, height, frames;
    uint8_t *pixels;
} sp_effect_sprite;
