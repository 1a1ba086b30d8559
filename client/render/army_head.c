#include "client/render/army_head.h"

#include <math.h>

enum { RINGS = 256, MAX_SAMPLES = 1 << 16 };

/* The particles that may be ahead of the head: a share of the army, but no more than would fill
 * a share of a square as wide as the head is deep. */
#define VANGUARD_OF_ARMY 0.1F
#define VANGUARD_OF_SQUARE 0.2F

/* The particles at one distance from the cursor, and the sums of their places. */
typedef struct {
    float mass, x, y;
} ring;

static float gather_rings(const sp_picture *picture, sp_wrap wrap, int team, sp_position cursor,
                          float ring_width, ring rings[RINGS]) {
    int skip = 1;
    while (picture->width / skip * (picture->height / skip) > MAX_SAMPLES)
        skip++;
    float detail = (float)picture->detail;
    float cells = detail * detail * (float)(skip * skip); /* that one sample stands for */
    float total = 0;
    for (int row = 0; row < picture->height; row += skip) {
        const uint16_t *blocks = picture->blocks + row * picture->stride;
        for (int column = 0; column < picture->width; column += skip) {
            uint16_t block = blocks[column];
            if (!block || sp_block_team(block) != team) continue;
            float fill = picture->detail == 1 ? 64 : SP_DENSITY_FILL[sp_block_density(block)];
            float mass = cells * fill / 64;
            sp_position place = sp_position_near(
                wrap, (sp_position){((float)column + 0.5F) * detail, ((float)row + 0.5F) * detail},
                cursor);
            float x = place.x - cursor.x;
            float y = place.y - cursor.y;
            ring *at = &rings[(int)sp_limit(sqrtf(x * x + y * y) / ring_width, 0, RINGS - 1)];
            *at = (ring){at->mass + mass, at->x + mass * x, at->y + mass * y};
            total += mass;
        }
    }
    return total;
}

bool sp_find_army_head(const sp_picture *picture, sp_wrap wrap, int team, sp_position cursor,
                       float depth, sp_position *head) {
    ring rings[RINGS] = {{0}};
    float ring_width = (float)((picture->width + picture->height) * picture->detail) / RINGS;
    float army = gather_rings(picture, wrap, team, cursor, ring_width, rings);
    float ahead = fminf(VANGUARD_OF_ARMY * army, VANGUARD_OF_SQUARE * depth * depth);
    if (ahead <= 0) return false;
    int middle = 0;
    for (; middle < RINGS - 1 && ahead > rings[middle].mass; middle++)
        ahead -= rings[middle].mass;

    /* Rings count for less the farther they are from that one, so the head moves without jumps. */
    ring sum = {0};
    for (int i = 0; i < RINGS; i++) {
        float weight = sp_limit(1 - fabsf((float)(i - middle)) * ring_width / depth, 0, 1);
        if (i == middle) weight = 1;
        sum = (ring){sum.mass + weight * rings[i].mass, sum.x + weight * rings[i].x,
                     sum.y + weight * rings[i].y};
    }
    *head = (sp_position){cursor.x + sum.x / sum.mass, cursor.y + sum.y / sum.mass};
    return true;
}
