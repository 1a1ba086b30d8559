#include "client/render/text/crowd_hud.h"

#include "client/render/colouring.h"
#include "client/render/messages/apply_message.h"
#include "common/base/grouped.h"
#include "common/text/text.h"

#include <stdio.h>

enum { LEADERS = 10, FEED_LINES = 4, PODIUM = 3 };

typedef struct {
    int team;
    uint32_t rank, score; /* the rank is from 1; 0 for no place */
    const char *name;
} place;

sp_hud_text sp_hud_ordinal(uint32_t rank) {
    static const char *const SUFFIXES[] = {"th", "st", "nd", "rd"};
    sp_hud_text words;
    snprintf(words.text, sizeof words.text, "%u%s", rank,
             SUFFIXES[rank % 10 > 3 || rank % 100 / 10 == 1 ? 0 : rank % 10]);
    return words;
}

/* A crowd has no room for each bot's kind. */
static const char *shortened(const char *name, int team) {
    char ending[24];
    size_t size = (size_t)snprintf(ending, sizeof ending, " bot %d", team + 1);
    size_t length = strlen(name);
    return length > size && strcmp(name + length - size, ending) == 0 ? name + length - size + 1
                                                                      : name;
}

static const char *name_of(const sp_crowd_hud *hud, int team) {
    return team >= 0 && team < hud->room->seats_count ? shortened(hud->room->seats[team].name, team)
                                                      : "";
}

static sp_hud_party party_of(const sp_crowd_hud *hud, uint32_t team) {
    sp_hud_party party = {.team = (int)team, .rgb = sp_scene_team_rgb(hud->scene, (int)team)};
    SP_TEXT_SET(party.name, name_of(hud, party.team));
    return party;
}

static void take_standings(sp_crowd_hud *hud, const spate_Standings *standings) {
    sp_hud_takeover named[SP_COUNT(hud->takeovers)];
    for (int i = 0; i < standings->takeovers_count; i++) {
        const spate_Takeover *each = &standings->takeovers[i];
        named[i] =
            (sp_hud_takeover){each->tick, party_of(hud, each->winner), party_of(hud, each->loser)};
        for (int j = 0; j < hud->takeover_count; j++)
            if (hud->takeovers[j].tick == each->tick &&
                hud->takeovers[j].loser.team == named[i].loser.team)
                named[i] = hud->takeovers[j];
    }
    hud->standings = *standings;
    hud->takeover_count = standings->takeovers_count;
    memcpy(hud->takeovers, named, (size_t)hud->takeover_count * sizeof named[0]);
}

void sp_crowd_hud_take_frame(sp_crowd_hud *hud, const spate_Frame *frame, int team) {
    const spate_Team *own = sp_frame_team(frame, team);
    hud->team = team;
    hud->own_entry = own ? *own : (spate_Team){0};
    if (frame->has_standings) take_standings(hud, &frame->standings);
    if (!hud->own_entry.taken_by) hud->taker.name[0] = '\0';
    for (int i = 0; hud->own_entry.taken_by && i < hud->takeover_count; i++)
        if (hud->takeovers[i].loser.team == team) hud->taker = hud->takeovers[i].winner;
}

void sp_crowd_hud_clear(sp_crowd_hud *hud) {
    *hud = (sp_crowd_hud){.scene = hud->scene, .room = hud->room};
}

static uint32_t final_score(const spate_Result *result, int team) {
    return team >= 0 && team < result->scores_count ? result->scores[team] : 0;
}

static bool is_scored(const sp_crowd_hud *hud) {
    return sp_room_rule(hud->room, "respawn", 0);
}

static int leader_count(const sp_crowd_hud *hud) {
    return hud->result ? hud->result->teams_count : hud->standings.leaders_count;
}

static place leader_at(const sp_crowd_hud *hud, int index) {
    uint32_t rank = (uint32_t)index + 1;
    if (hud->result) {
        int team = sp_result_team(hud->result, index);
        return (place){team, rank, final_score(hud->result, team),
                       shortened(hud->result->teams[index].name, team)};
    }
    const spate_Leader *leader = &hud->standings.leaders[index];
    return (place){(int)leader->team, rank, is_scored(hud) ? leader->score : leader->army,
                   name_of(hud, (int)leader->team)};
}

static place own_place(const sp_crowd_hud *hud) {
    const spate_Team *entry = &hud->own_entry;
    if (!entry->rank) return (place){.team = -1};
    for (int i = 0; i < leader_count(hud); i++)
        if (leader_at(hud, i).team == hud->team) return leader_at(hud, i);
    place own = {hud->team, entry->rank, is_scored(hud) ? entry->score : entry->army,
                 name_of(hud, hud->team)};
    if (!hud->result) return own;
    own.score = final_score(hud->result, hud->team);
    own.rank = 1;
    for (int team = 0; team < hud->result->scores_count; team++)
        own.rank += hud->result->scores[team] > own.score;
    return own;
}

static sp_pixel team_ink(const sp_crowd_hud *hud, int team) {
    return sp_ink(sp_scene_team_rgb(hud->scene, team), 1);
}

/* Writes at the left of `line`, and cuts that off it. */
static void write_on(sp_painter *painter, sp_rect *line, float size, uint32_t rgb,
                     const char *text) {
    float taken = sp_paint_text(painter, *line, SP_ALIGN_LEFT, size, sp_ink(rgb, 1), text);
    line->x += taken;
    line->width -= taken;
}

static void draw_labels(sp_painter *painter, const sp_crowd_hud *hud, float unit) {
    float size = 0.8F * unit;
    float max_width = 8 * size;
    uint8_t teams[SP_SCENE_MAX_LABELS];
    for (int i = sp_scene_choose_labels(hud->scene, 0.8F * max_width, 1.6F * size, teams); i--;) {
        bool own = sp_team_set_has(hud->own, teams[i]);
        const char *name = own && sp_team_set_count(hud->own) == 1 ? "You" : name_of(hud, teams[i]);
        if (!name[0]) continue;
        float width = fminf(sp_font_width(painter->font, name, size), max_width) + 0.8F * size;
        sp_rect tag = {
            sp_scene_pixel_x(hud->scene, sp_scene_army_x(hud->scene, teams[i])) - width / 2,
            sp_scene_pixel_y(hud->scene, sp_scene_army_y(hud->scene, teams[i])) - 0.7F * size,
            width, 1.4F * size};
        if (own) {
            /* It points at the army from above, or it would hide a small one. */
            tag.y -= 1.9F * size;
            sp_paint_chevron(painter, tag.x + width / 2, tag.y + 1.6F * size, 0, 0.4F * size,
                             sp_ink(0xffffff, 1));
        }
        sp_paint_rect(painter, tag, size, own ? sp_ink(0xffffff, 1) : sp_ink(SP_VOID_RGB, 0.6F));
        sp_paint_text(painter, tag, SP_ALIGN_CENTRE, size,
                      sp_ink(own ? SP_VOID_RGB : SP_TEXT_RGB, 1), name);
    }
}

/* Each side's part of all the points; but even one with none has room for its name. */
static void draw_sides(sp_painter *painter, const sp_crowd_hud *hud, sp_rect row, float unit) {
    int count = hud->standings.sides_count;
    float total = 0;
    for (int side = 0; side < count; side++)
        total += (float)hud->standings.sides[side].score;
    float base = 1 + total / 10;
    for (int side = 0; side < count; side++) {
        uint32_t score = hud->standings.sides[side].score;
        float width = row.width * (base + (float)score) / (total + base * (float)count);
        sp_rect part = {row.x, row.y, width - unit / 8, row.height};
        char text[64];
        snprintf(text, sizeof text, "%s%s  %s", sp_side_name(side),
                 hud->own_entry.rank && hud->team % count == side ? " (you)" : "",
                 sp_grouped(score).text);
        sp_paint_rect(painter, part, unit / 4, sp_ink(sp_side_rgb(side), 1));
        sp_paint_text(painter, part, SP_ALIGN_CENTRE, unit, sp_ink(SP_VOID_RGB, 1), text);
        row.x += width;
    }
}

static void draw_bar(sp_painter *painter, const sp_crowd_hud *hud, int seconds, float unit) {
    sp_rect bar = {0, 0, (float)painter->width,
                   (float)sp_hud_bar_height(painter->width, painter->height)};
    float clock = sp_hud_draw_clock(painter, seconds);
    sp_rect line = {clock, 0, bar.width - clock, bar.height};
    place own = own_place(hud);
    uint32_t armies = hud->standings.ranked > own.rank ? hud->standings.ranked : own.rank;
    char text[32];
    snprintf(text, sizeof text, own.rank ? " of %u" : "%u in the match", armies);
    if (own.rank) write_on(painter, &line, 1.3F * unit, SP_TEXT_RGB, sp_hud_ordinal(own.rank).text);
    write_on(painter, &line, unit, SP_FAINT_RGB, text);
    float left = clock + 10 * unit;
    draw_sides(painter, hud, (sp_rect){left, unit / 2, bar.width - left - unit / 2, 1.6F * unit},
               unit);
}

static void draw_place(sp_painter *painter, const sp_crowd_hud *hud, sp_rect line, place each,
                       float size) {
    bool own = sp_team_set_has(hud->own, each.team % SP_MAX_TEAMS);
    sp_pixel ink = sp_ink(own ? SP_VOID_RGB : SP_TEXT_RGB, 1);
    if (own) sp_paint_rect(painter, line, size / 3, sp_ink(SP_TEXT_RGB, 1));
    sp_paint_text(painter, (sp_rect){line.x, line.y, 2.2F * size, line.height}, SP_ALIGN_RIGHT,
                  size, ink, sp_grouped(each.rank).text);
    sp_paint_ring(painter, line.x + 3 * size, line.y + line.height / 2, 0, 0.54F * size,
                  sp_ink(SP_VOID_RGB, 1));
    sp_paint_ring(painter, line.x + 3 * size, line.y + line.height / 2, 0, 0.42F * size,
                  team_ink(hud, each.team));
    line.x += 3.8F * size;
    line.width -= 4.2F * size;
    line.width -=
        sp_paint_text(painter, line, SP_ALIGN_RIGHT, size, ink, sp_grouped(each.score).text) +
        size / 2;
    sp_paint_text(painter, line, SP_ALIGN_LEFT, size, ink, each.name);
}

/* The top ten, and the viewer if it is not among them. It gives way to a player's army. */
static sp_rect draw_leaders(sp_painter *painter, const sp_crowd_hud *hud, sp_rect space,
                            float unit) {
    float size = 0.8F * unit;
    place places[LEADERS + 1];
    place own = own_place(hud);
    int count = 0;
    for (; count < sp_min(leader_count(hud), LEADERS); count++) {
        places[count] = leader_at(hud, count);
        if (places[count].team == own.team) own.rank = 0;
    }
    if (own.rank) places[count++] = own;
    sp_rect line = {space.x, space.y + size / 3, 17 * size, 1.45F * size};
    sp_rect board = {space.x, space.y, line.width,
                     count ? (float)count * line.height + 2 * size / 3 : 0};
    if (sp_scene_covers_player(hud->scene, board.x, board.y, board.x + board.width,
                               board.y + board.height))
        return board;
    sp_paint_rect(painter, board, size / 2, sp_ink(SP_VOID_RGB, 0.78F));
    for (int i = 0; i < count; i++, line.y += line.height)
        draw_place(painter, hud, line, places[i], size);
    return board;
}

static void draw_takeover(sp_painter *painter, const sp_crowd_hud *hud, sp_rect line,
                          const sp_hud_takeover *takeover, float size) {
    static const char VERB[] = " took ";
    const char *winner = takeover->winner.team == hud->team ? "You" : takeover->winner.name;
    const char *loser = takeover->loser.team == hud->team ? "you" : takeover->loser.name;
    float width = fminf(sp_font_width(painter->font, winner, size) +
                            sp_font_width(painter->font, VERB, size) +
                            sp_font_width(painter->font, loser, size) + 1.4F * size,
                        line.width);
    line = (sp_rect){line.x + line.width - width, line.y, width, line.height};
    sp_paint_rect(painter, line, size, sp_ink(SP_VOID_RGB, 0.82F));
    line.x += 0.6F * size;
    line.width -= 0.6F * size;
    write_on(painter, &line, size, takeover->winner.rgb, winner);
    write_on(painter, &line, size, SP_TEXT_RGB, VERB);
    write_on(painter, &line, size, takeover->loser.rgb, loser);
}

/* From the bottom right upward: the viewer's own, and then the newest. */
static void draw_takeovers(sp_painter *painter, const sp_crowd_hud *hud, sp_rect space,
                           float unit) {
    float bottom = space.y + space.height;
    for (int own = 1, lines = 0; own >= 0; own--) {
        for (int i = hud->takeover_count - 1; i >= 0 && lines < FEED_LINES; i--) {
            const sp_hud_takeover *each = &hud->takeovers[i];
            if (own != (each->winner.team == hud->team || each->loser.team == hud->team)) continue;
            float size = (own ? 1.2F : 0.9F) * unit;
            bottom -= 1.7F * size;
            draw_takeover(painter, hud, (sp_rect){space.x, bottom, space.width, 1.55F * size}, each,
                          size);
            lines++;
        }
    }
}

sp_rect sp_crowd_hud_draw(sp_painter *painter, const sp_crowd_hud *hud, sp_rect space,
                          int seconds) {
    float unit = sp_hud_unit(painter->width, painter->height);
    if (!hud->result) {
        draw_labels(painter, hud, unit);
        draw_takeovers(painter, hud, space, unit);
    }
    draw_bar(painter, hud, seconds, unit);
    return draw_leaders(painter, hud, space, unit);
}

void sp_crowd_hud_headline(char *text, size_t size, const sp_crowd_hud *hud) {
    const spate_Result *result = hud->result;
    uint32_t sides = hud->room->sides;
    if (!result->winners_count || !result->teams_count)
        snprintf(text, size, "The match was stopped");
    else if (result->ending == spate_ENDING_TIE)
        snprintf(text, size, "It is a tie");
    else if (sides)
        snprintf(text, size, "%s wins", sp_side_name((int)(result->winners[0] % sides)));
    else if (result->winners_count > 1)
        snprintf(text, size, "%d allies win", result->winners_count);
    else
        snprintf(text, size, "%s wins", leader_at(hud, 0).name);
}

/* `column` reaches from above the highest name down to the floor. */
static void draw_step(sp_painter *painter, const sp_crowd_hud *hud, sp_rect column, place each,
                      float unit) {
    float height = (8.5F - 1.8F * (float)each.rank) * unit;
    sp_rect step = {column.x, column.y + column.height - height, column.width, height};
    sp_paint_rect(painter, step, unit / 2, team_ink(hud, each.team));
    sp_paint_text(painter, step, SP_ALIGN_CENTRE, 2.2F * unit,
                  sp_ink(sp_text_rgb_on(sp_scene_team_rgb(hud->scene, each.team)), 1),
                  sp_grouped(each.rank).text);
    sp_paint_text(painter, (sp_rect){step.x, step.y - 3.1F * unit, step.width, 1.5F * unit},
                  SP_ALIGN_CENTRE, 1.1F * unit, sp_ink(SP_TEXT_RGB, 1), each.name);
    sp_paint_text(painter, (sp_rect){step.x, step.y - 1.6F * unit, step.width, 1.3F * unit},
                  SP_ALIGN_CENTRE, 0.9F * unit, sp_ink(SP_FAINT_RGB, 1),
                  sp_grouped(each.score).text);
}

sp_rect sp_crowd_hud_draw_podium(sp_painter *painter, const sp_crowd_hud *hud, sp_rect space) {
    static const float COLUMNS[PODIUM] = {1, 0, 2};
    place own = own_place(hud);
    float height = own.rank ? 18.5F : 16;
    float unit;
    sp_rect card = sp_hud_place_card(painter, space, height, &unit);
    sp_paint_rect(painter, card, 0.8F * unit, sp_ink(SP_PANEL_RGB, 0.95F));
    sp_rect line = {card.x + 1.5F * unit, card.y + unit, card.width - 3 * unit, 3 * unit};
    char text[192];
    sp_crowd_hud_headline(text, sizeof text, hud);
    sp_paint_text(painter, line, SP_ALIGN_CENTRE, 2 * unit, sp_ink(SP_TEXT_RGB, 1), text);
    for (int i = 0; i < sp_min(leader_count(hud), PODIUM); i++)
        draw_step(painter, hud,
                  (sp_rect){line.x + COLUMNS[i] * 9.8F * unit, card.y + 4.5F * unit, 9.4F * unit,
                            10 * unit},
                  leader_at(hud, i), unit);
    snprintf(text, sizeof text, "You came %s, with %s %s.", sp_hud_ordinal(own.rank).text,
             sp_grouped(own.score).text, is_scored(hud) ? "points" : "particles");
    line.y = card.y + 15 * unit;
    if (own.rank)
        sp_paint_text(painter, line, SP_ALIGN_CENTRE, 1.2F * unit, sp_ink(SP_TEXT_RGB, 1), text);
    return card;
}
