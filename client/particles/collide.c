/* A particle's whole path through a step is tested, so no speed carries it through a wall. */
#include "client/particles/emitter.h"

enum { MAX_BOUNCES = 4 }; /* in one step; a particle that needs more waits at the last */

static const float STAND_OFF = 0.01F; /* cells back along the path from a hit */

/* A collider on the map, in cells. */
typedef struct {
    int kind;
    const sp_fx_walls *walls;
    float x, y, width, depth, top;
} solid;

typedef struct {
    float share;
    sp_xyz normal;
} hit;

static solid place(const sp_fx *fx, const sp_fx_emitter *emitter,
                   const sp_effect_collider *collider) {
    sp_xyz origin = sp_fx_locate(fx, emitter, collider->origin, 1);
    float width = collider->width * emitter->unit;
    float depth = collider->depth * emitter->unit;
    return (solid){collider->kind,
                   fx->walls,
                   origin.x + sp_fx_min(width, 0),
                   origin.y + sp_fx_min(depth, 0),
                   fabsf(width),
                   fabsf(depth),
                   collider->height * emitter->unit};
}

static bool covers(const solid *body, sp_xyz point) {
    float x = point.x - body->x;
    float y = point.y - body->y;
    if (body->kind == SP_COLLIDER_CIRCLE) return x * x + y * y <= body->width * body->width;
    if (body->kind == SP_COLLIDER_BOX)
        return x >= 0 && x <= body->width && y >= 0 && y <= body->depth;
    return body->walls && sp_fx_walls_cover(body->walls, point.x, point.y);
}

static void test_box(const solid *box, sp_fx_line path, sp_fx_contact *first) {
    const float xs[] = {box->x, box->x + box->width, box->x + box->width, box->x, box->x};
    const float ys[] = {box->y, box->y, box->y + box->depth, box->y + box->depth, box->y};
    for (int i = 0; i < 4; i++)
        sp_fx_line_test((sp_fx_line){xs[i], ys[i], xs[i + 1], ys[i + 1]}, path, first);
}

static void test_circle(const solid *circle, sp_fx_line path, sp_fx_contact *first) {
    sp_xyz start = {path.x - circle->x, path.y - circle->y, 0};
    sp_xyz travel = {path.end_x - path.x, path.end_y - path.y, 0};
    float closing = -sp_xyz_dot(start, travel);
    if (closing <= 0 || sp_xyz_length(start) < circle->width - STAND_OFF) return;
    float length = sp_xyz_dot(travel, travel);
    sp_xyz nearest = sp_xyz_along(start, travel, closing / length);
    float depth = circle->width * circle->width - sp_xyz_dot(nearest, nearest);
    if (!(depth > 0)) return;
    float share = sp_fx_max(closing / length - sqrtf(depth / length), 0);
    sp_xyz normal = sp_xyz_unit(sp_xyz_along(start, travel, share));
    if (share <= 1) *first = (sp_fx_contact){share, normal.x, normal.y};
}

/* Only the part of the path that is below the top can meet a side. A miss has a share past 1. */
static hit meet(const solid *body, sp_xyz from, sp_xyz to) {
    if (from.z >= body->top && to.z >= body->top) return (hit){.share = 2};
    float begin = from.z >= body->top ? (from.z - body->top) / (from.z - to.z) : 0;
    float end = to.z >= body->top ? (from.z - body->top) / (from.z - to.z) : 1;
    sp_xyz low_from = sp_xyz_between(from, to, begin);
    sp_xyz low_to = end < 1 ? sp_xyz_between(from, to, end) : to;
    if (from.z >= body->top && covers(body, low_from)) return (hit){begin, {0, 0, 1}};
    sp_fx_line path = {low_from.x, low_from.y, low_to.x, low_to.y};
    sp_fx_contact first = {.share = 2};
    if (body->kind == SP_COLLIDER_BOX) test_box(body, path, &first);
    if (body->kind == SP_COLLIDER_CIRCLE) test_circle(body, path, &first);
    if (body->kind == SP_COLLIDER_WALLS && body->walls)
        sp_fx_tree_search(&body->walls->faces, path, &first);
    if (first.share > 1) return (hit){.share = 2};
    return (hit){sp_fx_mix(begin, end, first.share), {first.normal_x, first.normal_y, 0}};
}

static sp_xyz rebound(sp_xyz travel, sp_xyz normal, float damping) {
    float inward = sp_fx_min(sp_xyz_dot(travel, normal), 0);
    return sp_xyz_scale(sp_xyz_along(travel, normal, -2 * inward), 1 - damping);
}

bool sp_fx_collide(const sp_fx *fx, const sp_fx_emitter *emitter, sp_fx_batch *batch, int i,
                   sp_xyz from) {
    const sp_effect_layer *layer = emitter->layer;
    sp_xyz to = sp_fx_get(batch, SP_FX_X, i);
    for (int bounces = 1; batch->fields[SP_FX_FREE][i] != 0; bounces++) {
        hit first = {.share = 2};
        int which = -1;
        for (int c = 0; c < layer->collider_count; c++) {
            solid body = place(fx, emitter, &layer->colliders[c]);
            hit found = meet(&body, from, to);
            if (found.share >= first.share) continue;
            first = found;
            which = c;
        }
        if (which < 0) break;

        const sp_effect_collider *collider = &layer->colliders[which];
        sp_xyz travel = sp_xyz_subtract(to, from);
        sp_xyz velocity = sp_fx_get(batch, SP_FX_VX, i);
        if (collider->response == SP_HIT_KILL) return false;
        bool freezes = collider->response == SP_HIT_FREEZE;
        float damping = freezes ? 1 : collider->damping;
        from = sp_xyz_along(from, travel,
                            sp_fx_max(first.share - STAND_OFF / sp_xyz_length(travel), 0));
        to = sp_xyz_along(from, rebound(travel, first.normal, damping), 1 - first.share);
        sp_fx_put(batch, SP_FX_VX, i, rebound(velocity, first.normal, damping));
        if (freezes) batch->fields[SP_FX_FREE][i] = 0;
        if (bounces == MAX_BOUNCES) {
            to = from;
            break;
        }
    }
    sp_fx_put(batch, SP_FX_X, i, to);
    return true;
}
