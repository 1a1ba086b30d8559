#include "server/replay/ticks.h"

#include "server/replay/board_coding.h"

void sp_tick_summary_write(sp_byte_buffer *body, const sp_tick_summary *summary, int teams) {
    sp_put_number(body, summary->tick);
    sp_put_fixed(body, summary->hash, 8);
    for (int team = 0; team < teams; team++)
        sp_put_number(body, (uint64_t)summary->armies[team]);
}

sp_tick_summary sp_tick_summary_read(sp_byte_reader *body, int teams) {
    sp_tick_summary summary = {.tick = (uint32_t)sp_take_int(body, INT32_MAX)};
    summary.hash = sp_take_fixed(body, 8);
    for (int team = 0; team < teams; team++)
        summary.armies[team] = sp_take_int(body, SP_MAX_MAP_SIDE * SP_MAX_MAP_SIDE);
    return summary;
}

void sp_scores_write(sp_byte_buffer *body, const uint32_t *scores, int teams) {
    for (int team = 0; team < teams; team++)
        sp_put_number(body, scores[team]);
}

void sp_scores_read(sp_byte_reader *body, uint32_t *scores, int teams) {
    for (int team = 0; team < teams; team++)
        scores[team] = (uint32_t)sp_take_number(body, UINT32_MAX);
}

static void write_requests(sp_byte_buffer *body, const sp_tick_input *input, int teams) {
    sp_team_set asked = SP_NO_TEAMS;
    for (int team = 0; team < teams; team++)
        if (input->teams[team].request) sp_team_set_add(&asked, team);
    sp_put_teams(body, asked, teams);
    SP_EACH_TEAM(team, asked)
        sp_put_number(body, input->teams[team].request);
}

void sp_tick_write(sp_byte_buffer *body, const sp_tick_input *before, const sp_tick_input *input,
                   uint16_t check, int teams, bool arena) {
    sp_team_set moved = SP_NO_TEAMS;
    sp_team_set renewed = SP_NO_TEAMS;
    sp_team_set threw = SP_NO_TEAMS;
    for (int team = 0; team < teams; team++) {
        sp_point from = before->teams[team].target;
        sp_point to = input->teams[team].target;
        if (from.x != to.x || from.y != to.y) sp_team_set_add(&moved, team);
        if (before->teams[team].goal != input->teams[team].goal) sp_team_set_add(&renewed, team);
        if (input->teams[team].shot != SP_POWER_NONE) sp_team_set_add(&threw, team);
    }
    sp_put_teams(body, moved, teams);
    SP_EACH_TEAM(team, moved) {
        sp_put_signed(body, input->teams[team].target.x - before->teams[team].target.x);
        sp_put_signed(body, input->teams[team].target.y - before->teams[team].target.y);
    }
    sp_put_teams(body, renewed, teams);
    SP_EACH_TEAM(team, renewed) {
        sp_put_signed(body, (int64_t)input->teams[team].goal - before->teams[team].goal);
    }
    sp_put_teams(body, threw, teams);
    SP_EACH_TEAM(team, threw)
        sp_put_number(body, input->teams[team].shot);
    if (arena) write_requests(body, input, teams);
    sp_put_fixed(body, check, 2);
}

/* Adds a difference to a number, which must stay from 0 to below `bound`. */
static int take_change(sp_byte_reader *body, int64_t number, int bound) {
    number += sp_take_signed(body);
    body->failed |= number < 0 || number >= bound;
    return body->failed ? 0 : (int)number;
}

uint16_t sp_tick_read(sp_byte_reader *body, sp_tick_input *input, int teams, bool arena) {
    sp_team_set moved = sp_take_teams(body, teams);
    SP_EACH_TEAM(team, moved) {
        sp_point *target = &input->teams[team].target;
        target->x = take_change(body, target->x, SP_MAX_MAP_SIDE);
        target->y = take_change(body, target->y, SP_MAX_MAP_SIDE);
    }
    sp_team_set renewed = sp_take_teams(body, teams);
    SP_EACH_TEAM(team, renewed) {
        sp_leaf_id *goal = &input->teams[team].goal;
        *goal = (sp_leaf_id)take_change(body, *goal, INT32_MAX);
    }
    sp_team_set threw = sp_take_teams(body, teams);
    for (int team = 0; team < teams; team++)
        input->teams[team].shot =
            sp_team_set_has(threw, team) ? (uint8_t)sp_take_int(body, SP_POWER_KINDS - 1) : 0;
    sp_team_set asked = arena ? sp_take_teams(body, teams) : SP_NO_TEAMS;
    for (int team = 0; team < teams; team++)
        input->teams[team].request =
            sp_team_set_has(asked, team) ? (uint8_t)sp_take_int(body, SP_ARENA_REQUESTS - 1) : 0;
    return (uint16_t)sp_take_fixed(body, 2);
}

void sp_crowd_state_write(sp_byte_buffer *body, uint8_t *state, size_t size, sp_point map_size) {
    size_t numbers = size - (size_t)2 * map_size.x * map_size.y;
    sp_put_packed(body, state, numbers);
    sp_board_encode(body, state + numbers, map_size.x, map_size.y);
}

bool sp_crowd_state_read(sp_byte_reader *body, struct ZSTD_DCtx_s *context, uint8_t *state,
                         size_t size, sp_point map_size) {
    size_t numbers = size - (size_t)2 * map_size.x * map_size.y;
    if (!sp_unpack(context, sp_take_packed(body), state, numbers)) return false;
    sp_board_decode(body->rest, state + numbers, map_size.x, map_size.y);
    return true;
}

/* The health plane would spell out the armies' shapes a second time, so only the health of the
 * particles is kept. */
void sp_state_write(sp_byte_buffer *body, uint8_t *state, size_t size, size_t cells) {
    uint8_t *health = state + size - cells;
    size_t particles = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        uint8_t value = health[cell];
        health[particles] = value;
        particles += value != 0;
    }
    sp_put_packed(body, state, size - cells);
    sp_put_packed(body, health, particles);
}

bool sp_state_read(sp_byte_reader *body, struct ZSTD_DCtx_s *context, uint8_t *state, size_t size,
                   size_t cells) {
    uint8_t *health = state + size - cells;
    const uint8_t *owners = health - cells;
    if (!sp_unpack(context, sp_take_packed(body), state, size - cells)) return false;
    size_t particles = 0;
    for (size_t cell = 0; cell < cells; cell++)
        particles += owners[cell] != SP_EMPTY;
    if (!sp_unpack(context, sp_take_packed(body), health, particles)) return false;
    for (size_t cell = cells; cell-- > 0;)
        health[cell] = owners[cell] != SP_EMPTY ? health[--particles] : 0;
    return true;
}
