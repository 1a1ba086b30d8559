#include "client/render/text/hud.h"

#include "common/base/grouped.h"
#include "common/base/numbers.h"

#include <math.h>
#include <stdio.h>

enum { ENDING_TIME = 2, ENDING_TIE = 3, ENDING_FORFEIT = 4, MAX_STANDINGS = 8 };

float sp_hud_unit(int width, int height) {
    return fmaxf(floorf(fminf((float)width / 60, (float)height / 45)), 10);
}

int sp_hud_bar_height(int width, int height) {
    return (int)(2.6F * sp_hud_unit(width, height));
}

sp_hud_text sp_hud_clock(int seconds) {
    sp_hud_text words;
    seconds = sp_max(seconds, 0);
    if (seconds < 3600)
        snprintf(words.text, sizeof words.text, "%d:%02d", seconds / 60, seconds % 60);
    else
        snprintf(words.text, sizeof words.text, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60,
                 seconds % 60);
    return words;
}

static float share_of(const sp_hud *hud, int team) {
    float total = 0;
    for (int i = 0; i < hud->team_count; i++)
        total += (float)hud->teams[i].army;
    return total > 0 ? (float)hud->teams[team].army / total : 0;
}

/* Only an army that is gone has 0%, and only one that has all has 100%. */
static sp_hud_text percent(float share) {
    sp_hud_text words;
    snprintf(words.text, sizeof words.text, "%d%%",
             sp_clamp((int)(share * 100 + 0.5F), share > 0, 99 + (share >= 1)));
    return words;
}

static const char *name_of(const sp_hud *hud, int team) {
    const char *name = hud->teams[team].name;
    return name ? name : "";
}

typedef struct {
    char text[SP_NAME_BYTES + 40];
} label;

static label label_of(const sp_hud *hud, int team) {
    const char *note = hud->teams[team].note;
    label words;
    snprintf(words.text, sizeof words.text, note[0] ? "%s (%s)" : "%s", name_of(hud, team), note);
    return words;
}

static void draw_share(sp_painter *painter, sp_rect rect, const sp_hud *hud, int team, float unit) {
    sp_paint_rect(painter, rect, unit / 4, sp_ink(sp_palette_rgb(&hud->palette, team), 1));
    if (hud->teams[team].own)
        sp_paint_rect(painter,
                      (sp_rect){rect.x, rect.y + rect.height + unit / 7, rect.width, unit / 6},
                      unit, sp_ink(SP_TEXT_RGB, 1));
    sp_pixel ink = sp_ink(sp_text_rgb_on(sp_palette_rgb(&hud->palette, team)), 1);
    sp_hud_text share = percent(share_of(hud, team));
    float taken = sp_font_width(painter->font, share.text, unit) + unit / 2;
    rect.x += unit / 2;
    rect.width -= unit;
    if (rect.width >
        taken + fminf(sp_font_width(painter->font, name_of(hud, team), unit), 9 * unit)) {
        sp_paint_text(painter, rect, SP_ALIGN_RIGHT, unit, ink, share.text);
        rect.width -= taken;
    }
    if (rect.width > 1.5F * unit)
        sp_paint_text(painter, rect, SP_ALIGN_LEFT, unit, ink, label_of(hud, team).text);
}

/* Winners first, then by score or size, then by how long they lasted. */
static uint64_t merit(const sp_hud *hud, const sp_hud_team *team) {
    int lasted = hud->scored ? 0 : sp_max(team->samples, 0);
    while (lasted && !team->history[lasted - 1])
        lasted--;
    return (uint64_t)team->won << 63 | (uint64_t)(hud->scored ? team->score : team->army) << 24 |
           (uint64_t)lasted;
}

/* From 0. No two teams have the same. */
static int rank_of(const sp_hud *hud, int team) {
    uint64_t own = merit(hud, &hud->teams[team]);
    int rank = 0;
    for (int i = 0; i < hud->team_count; i++)
        rank += merit(hud, &hud->teams[i]) + (i < team) > own;
    return rank;
}

static void draw_score(sp_painter *painter, sp_rect rect, const sp_hud *hud, int team, float unit) {
    const sp_hud_team *own = &hud->teams[team];
    sp_pixel colour = sp_ink(sp_palette_rgb(&hud->palette, team), 1);
    sp_paint_rect(painter, rect, unit / 4, sp_ink(SP_TEXT_RGB, own->own ? 0.24F : 0.08F));
    sp_paint_ring(painter, rect.x + 0.8F * unit, rect.y + rect.height / 2,
                  own->army ? 0 : 0.28F * unit, 0.42F * unit, colour);
    rect.x += 1.5F * unit;
    rect.width -= 2 * unit;
    rect.width -= sp_paint_text(painter, rect, SP_ALIGN_RIGHT, unit, sp_ink(SP_TEXT_RGB, 1),
                                sp_grouped(own->score).text) +
                  unit / 3;
    char wait[32];
    snprintf(wait, sizeof wait, "back in %d", own->respawn_seconds);
    sp_paint_text(painter, rect, SP_ALIGN_LEFT, 0.9F * unit,
                  sp_ink(own->army ? SP_TEXT_RGB : SP_FAINT_RGB, 1),
                  own->respawn_seconds ? wait : label_of(hud, team).text);
}

/* The players' own teams, and as many leaders as fit, best first. */
static void draw_scores(sp_painter *painter, sp_rect row, const sp_hud *hud, float unit) {
    int places = sp_min(hud->team_count, sp_max((int)(row.width / (9 * unit)), 1));
    int order[SP_MAX_LISTED_TEAMS] = {0};
    int spare = places;
    for (int team = 0; team < hud->team_count; team++) {
        order[rank_of(hud, team)] = team;
        spare -= hud->teams[team].own;
    }
    float width = fminf(row.width / (float)sp_max(places, 1), 15 * unit);
    for (int rank = 0; rank < hud->team_count; rank++) {
        if (!hud->teams[order[rank]].own && spare-- <= 0) continue;
        draw_score(painter, (sp_rect){row.x, row.y, width - unit / 4, row.height}, hud, order[rank],
                   unit);
        row.x += width;
    }
}

float sp_hud_draw_clock(sp_painter *painter, int seconds) {
    float unit = sp_hud_unit(painter->width, painter->height);
    sp_rect bar = {0, 0, (float)painter->width,
                   (float)sp_hud_bar_height(painter->width, painter->height)};
    sp_paint_rect(painter, bar, 0, sp_ink(SP_VOID_RGB, 0.85F));
    float clock = (seconds < 3600 ? 5 : 7) * unit;
    sp_paint_text(painter, (sp_rect){0, 0, clock, bar.height}, SP_ALIGN_CENTRE, 1.3F * unit,
                  sp_ink(SP_TEXT_RGB, 1), sp_hud_clock(seconds).text);
    return clock;
}

void sp_hud_draw_bar(sp_painter *painter, const sp_hud *hud, int seconds) {
    float unit = sp_hud_unit(painter->width, painter->height);
    float x = sp_hud_draw_clock(painter, seconds);
    float rest = (float)painter->width - x;
    if (hud->scored)
        draw_scores(painter, (sp_rect){x, unit / 4, rest - unit / 4, 1.5F * unit}, hud, unit);
    for (int team = 0; team < hud->team_count; team++) {
        float width = share_of(hud, team) * (rest - unit / 2);
        sp_rect share = {x, unit / 2, fmaxf(width - unit / 8, 1), 1.6F * unit};
        if (hud->teams[team].army && hud->scored)
            sp_paint_rect(painter, (sp_rect){x, 1.95F * unit, share.width, 0.4F * unit}, unit,
                          sp_ink(sp_palette_rgb(&hud->palette, team), 1));
        else if (hud->teams[team].army)
            draw_share(painter, share, hud, team, unit);
        x += width;
    }
}

void sp_hud_draw_progress(sp_painter *painter, float progress) {
    float height = ceilf(sp_hud_unit(painter->width, painter->height) / 4);
    sp_rect track = {0, (float)painter->height - height, (float)painter->width, height};
    sp_paint_rect(painter, track, 0, sp_ink(SP_TEXT_RGB, 0.15F));
    track.width *= sp_limit(progress, 0, 1);
    sp_paint_rect(painter, track, 0, sp_ink(SP_TEXT_RGB, 0.9F));
}

static float army_at(const sp_hud_team *team, float time) {
    if (team->samples <= 0) return (float)team->army;
    float place = sp_limit(time, 0, 1) * (float)(team->samples - 1);
    int before = (int)place;
    float from = (float)team->history[before];
    return from + ((float)team->history[sp_min(before + 1, team->samples - 1)] - from) *
                      (place - (float)before);
}

/* A pixel that a boundary crosses takes each band by the part that it has. */
static void draw_graph_column(sp_painter *painter, int x, sp_area area, const sp_hud *hud,
                              float time) {
    float armies[SP_MAX_LISTED_TEAMS];
    float total = 0;
    for (int team = 0; team < hud->team_count; team++)
        total += armies[team] = army_at(&hud->teams[team], time);
    float edge = (float)area.top;
    int clip_top = sp_max(area.top, painter->clip.top);
    int clip_bottom = sp_min(area.bottom, painter->clip.bottom);
    for (int team = 0; team < hud->team_count; team++) {
        if (armies[team] <= 0) continue;
        float from = edge;
        edge += armies[team] / total * (float)(area.bottom - area.top);
        sp_pixel ink =
            sp_blend(sp_opaque(SP_PANEL_RGB), sp_opaque(sp_palette_rgb(&hud->palette, team)), 225);
        int y = sp_max((int)from, clip_top);
        int end = sp_min((int)ceilf(edge), clip_bottom);
        if (y >= end) continue;
        sp_pixel *pixel = &painter->pixels[y * painter->width + x];
        *pixel = sp_blend(*pixel, ink, (int)(256 * sp_limit((float)y + 1 - from, 0, 1)));
        for (int width = painter->width; ++y < end;)
            *(pixel += width) = ink;
    }
}

void sp_hud_draw_graph(sp_painter *painter, sp_rect rect, const sp_hud *hud) {
    sp_area area = {(int)rect.x, (int)rect.y, (int)(rect.x + rect.width),
                    (int)(rect.y + rect.height)};
    sp_area shown = sp_area_overlap(area, painter->clip);
    for (int x = shown.left; x < shown.right; x++)
        draw_graph_column(painter, x, area, hud, ((float)(x - area.left) + 0.5F) / rect.width);
}

static void draw_standings(sp_painter *painter, sp_rect first, const sp_hud *hud, float unit) {
    for (int team = 0; team < hud->team_count; team++) {
        const sp_hud_team *own = &hud->teams[team];
        int rank = rank_of(hud, team);
        if (rank >= MAX_STANDINGS) continue;
        int rows = (sp_min(hud->team_count, MAX_STANDINGS) + 1) / 2;
        int column = rank / rows;
        sp_rect line = {first.x + (float)column * (first.width + 2 * unit),
                        first.y + (float)(rank % rows) * first.height, first.width, first.height};
        sp_pixel ink = sp_ink(own->won || own->army || hud->scored ? SP_TEXT_RGB : SP_FAINT_RGB, 1);
        sp_paint_ring(painter, line.x + unit / 2, line.y + line.height / 2, 0, 0.42F * unit,
                      sp_ink(sp_palette_rgb(&hud->palette, team), 1));
        float taken = sp_paint_text(painter, line, SP_ALIGN_RIGHT, unit, ink,
                                    hud->scored ? sp_grouped(own->score).text
                                                : percent(share_of(hud, team)).text);
        line.x += 1.4F * unit;
        line.width -= taken + 2 * unit;
        sp_paint_text(painter, line, SP_ALIGN_LEFT, unit, ink, label_of(hud, team).text);
    }
}

/* Lists the teams that say who steered them, the winners first. Returns how many there are. */
static int list_shared_teams(const sp_hud *hud, int teams[MAX_STANDINGS]) {
    int count = 0;
    for (int won = 1; won >= 0; won--)
        for (int team = 0; team < hud->team_count && count < MAX_STANDINGS; team++) {
            const sp_hud_team *own = &hud->teams[team];
            if (own->won == won && own->controllers && own->controllers[0]) teams[count++] = team;
        }
    return count;
}

static void draw_controllers(sp_painter *painter, sp_rect line, const sp_hud *hud, int team,
                             float unit) {
    sp_pixel ink = sp_ink(SP_FAINT_RGB, 1);
    sp_paint_ring(painter, line.x + unit / 2, line.y + line.height / 2, 0, 0.25F * unit,
                  sp_ink(sp_palette_rgb(&hud->palette, team), 1));
    line.x += 1.4F * unit;
    float taken = sp_paint_text(painter, line, SP_ALIGN_LEFT, 0.8F * unit, ink, "Steered by ");
    line.x += taken;
    line.width -= 1.4F * unit + taken;
    sp_paint_text(painter, line, SP_ALIGN_LEFT, 0.8F * unit, ink, hud->teams[team].controllers);
}

sp_rect sp_hud_place_card(const sp_painter *painter, sp_rect space, float height, float *unit) {
    *unit = fminf(sp_hud_unit(painter->width, painter->height),
                  fminf(space.width / 33, space.height / height));
    return (sp_rect){space.x + space.width / 2 - 16 * *unit,
                     space.y + (space.height - height * *unit) / 2, 32 * *unit, height * *unit};
}

sp_rect sp_hud_draw_result(sp_painter *painter, sp_rect space, const sp_hud *hud,
                           const char *headline, int seconds) {
    int rows = (sp_min(hud->team_count, MAX_STANDINGS) + 1) / 2;
    int shared[MAX_STANDINGS];
    int shared_count = list_shared_teams(hud, shared);
    float height = 17.4F + 1.6F * (float)rows + 1.3F * (float)shared_count;
    float unit;
    sp_rect card = sp_hud_place_card(painter, space, height, &unit);
    sp_paint_rect(painter, card, 0.8F * unit, sp_ink(SP_PANEL_RGB, 0.93F));
    sp_rect line = {card.x + 1.5F * unit, card.y + unit, card.width - 3 * unit, 3 * unit};
    float size =
        sp_limit(line.width / sp_font_width(painter->font, headline, 1), 1.1F * unit, 2 * unit);
    sp_paint_text(painter, line, SP_ALIGN_CENTRE, size, sp_ink(SP_TEXT_RGB, 1), headline);
    sp_hud_draw_graph(painter, (sp_rect){line.x, card.y + 4.5F * unit, line.width, 10 * unit}, hud);
    line = (sp_rect){line.x, card.y + 14.5F * unit, line.width, 1.5F * unit};
    sp_paint_text(painter, line, SP_ALIGN_LEFT, 0.8F * unit, sp_ink(SP_FAINT_RGB, 1),
                  sp_hud_clock(0).text);
    sp_paint_text(painter, line, SP_ALIGN_RIGHT, 0.8F * unit, sp_ink(SP_FAINT_RGB, 1),
                  sp_hud_clock(seconds).text);
    draw_standings(painter,
                   (sp_rect){line.x, card.y + 16.3F * unit, line.width / 2 - unit, 1.6F * unit},
                   hud, unit);
    line = (sp_rect){line.x, card.y + (16.5F + 1.6F * (float)rows) * unit, line.width, 1.3F * unit};
    for (int i = 0; i < shared_count; i++, line.y += line.height)
        draw_controllers(painter, line, hud, shared[i], unit);
    return card;
}

void sp_hud_headline(char *text, size_t size, const sp_hud *hud, int ending) {
    const char *names[2] = {0};
    int winners = 0;
    for (int team = 0; team < hud->team_count; team++)
        if (hud->teams[team].won && winners++ < 2) names[winners - 1] = name_of(hud, team);
    const char *verb = winners == 1 ? "wins" : "win";
    const char *how = ending == ENDING_TIME ? " on time" : "";
    if (ending == ENDING_TIME && hud->scored) how = " on points";
    if (ending == ENDING_TIE) verb = "tie";
    if (ending == ENDING_FORFEIT) how = " by forfeit";
    if (winners == 0)
        snprintf(text, size, "The match was stopped");
    else if (winners == 1)
        snprintf(text, size, "%s %s%s", names[0], verb, how);
    else if (winners == 2)
        snprintf(text, size, "%s and %s %s%s", names[0], names[1], verb, how);
    else
        snprintf(text, size, "%s and %d others %s%s", names[0], winners - 1, verb, how);
}
