#include "client/window/ui.h"

#include "client/render/palette.h"
#include "client/render/text/hud.h"
#include "common/base/numbers.h"
#include "common/text/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define GAP 0.35F
#define LINE 1.4F

enum { ROWS_WORTH_A_SEARCH = 12 };

void sp_ui_begin(sp_ui *ui, sp_painter painter) {
    ui->painter = painter;
    ui->unit = sp_hud_unit(painter.width, painter.height);
    ui->widget_count = 0;
    ui->covers_mouse = false;
}

void sp_ui_end(sp_ui *ui) {
    ui->clicked = ui->pressed = ui->mouse_moved = false;
    ui->wheel = 0;
    ui->focused &= ui->widget_count > 0;
}

static bool contains(sp_rect rect, float x, float y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/* It starts at the last widget, where each screen puts its main one. */
void sp_ui_move_focus(sp_ui *ui, int across, int down) {
    float min_cost = INFINITY;
    int best = ui->focused ? -1 : ui->widget_count - 1;
    for (int i = 0; ui->focused && i < ui->widget_count; i++) {
        sp_rect rect = ui->widgets[i];
        float x = sp_limit(ui->focus_x, rect.x, rect.x + rect.width) - ui->focus_x;
        float y = sp_limit(ui->focus_y, rect.y, rect.y + rect.height) - ui->focus_y;
        float ahead = x * (float)across + y * (float)down;
        float cost = ahead + (across ? 12 * fabsf(y) : fabsf(x) / 20);
        if (ahead <= 0 || cost >= min_cost) continue;
        min_cost = cost;
        best = i;
    }
    if (best < 0) return;
    ui->focused = true;
    ui->focus_x = ui->widgets[best].x + ui->widgets[best].width / 2;
    ui->focus_y = ui->widgets[best].y + ui->widgets[best].height / 2;
}

void sp_ui_edit(sp_ui *ui, char *text, size_t capacity, int max_characters) {
    ui->text = text;
    ui->capacity = capacity;
    ui->max_characters = max_characters;
}

bool sp_ui_type(sp_ui *ui, const char *typed, sp_error *error) {
    if (!ui->text) return true;
    size_t before = strlen(ui->text);
    bool needs_space = false;
    while (*typed) {
        const char *start = typed;
        char character[5] = "";
        sp_font_next(&typed);
        memcpy(character, start, (size_t)(typed - start));
        needs_space |= strchr("\t\r\n", *start) && ui->text[before];
        if (sp_text_characters(character) != 1) continue;
        bool too_many = sp_text_characters(ui->text) + needs_space >= ui->max_characters;
        if (too_many || strlen(ui->text) + needs_space + strlen(character) >= ui->capacity) {
            ui->text[before] = '\0';
            return sp_fail(error, "That does not fit: this field takes at most %d %s.",
                           too_many ? ui->max_characters : (int)ui->capacity - 1,
                           too_many ? "characters" : "bytes");
        }
        sp_text_append(ui->text, ui->capacity, "%s%s", needs_space ? " " : "", character);
        needs_space = false;
    }
    return true;
}

void sp_ui_erase(sp_ui *ui) {
    size_t size = strlen(ui->text);
    while (size && (ui->text[--size] & 0xc0) == 0x80) {
    }
    ui->text[size] = '\0';
}

sp_rect sp_ui_top(const sp_ui *ui, sp_rect *space, float size) {
    sp_rect strip = {space->x, space->y, space->width, size * ui->unit};
    space->y += (size + GAP) * ui->unit;
    space->height -= (size + GAP) * ui->unit;
    return strip;
}

sp_rect sp_ui_bottom(const sp_ui *ui, sp_rect *space, float size) {
    space->height -= (size + GAP) * ui->unit;
    return (sp_rect){space->x, space->y + space->height + GAP * ui->unit, space->width,
                     size * ui->unit};
}

sp_rect sp_ui_left(const sp_ui *ui, sp_rect *space, float size) {
    sp_rect strip = {space->x, space->y, size * ui->unit, space->height};
    space->x += (size + GAP) * ui->unit;
    space->width -= (size + GAP) * ui->unit;
    return strip;
}

sp_rect sp_ui_right(const sp_ui *ui, sp_rect *space, float size) {
    space->width -= (size + GAP) * ui->unit;
    return (sp_rect){space->x + space->width + GAP * ui->unit, space->y, size * ui->unit,
                     space->height};
}

sp_rect sp_ui_share(const sp_ui *ui, sp_rect *space, int columns) {
    return sp_ui_left(ui, space, (space->width / ui->unit + GAP) / (float)columns - GAP);
}

sp_rect sp_ui_panel(sp_ui *ui, sp_rect rect) {
    float inset = 0.9F * ui->unit;
    sp_paint_rect(&ui->painter, rect, 0.7F * ui->unit, sp_ink(SP_PANEL_RGB, 0.95F));
    ui->covers_mouse |= contains(rect, ui->mouse_x, ui->mouse_y);
    return (sp_rect){rect.x + inset, rect.y + inset, rect.width - 2 * inset,
                     rect.height - 2 * inset};
}

bool sp_ui_points_at(const sp_ui *ui, sp_rect rect) {
    return ui->focused ? contains(rect, ui->focus_x, ui->focus_y)
                       : contains(rect, ui->mouse_x, ui->mouse_y);
}

float sp_ui_text(sp_ui *ui, sp_rect rect, sp_align align, float size, uint32_t rgb,
                 const char *text) {
    return sp_paint_text(&ui->painter, rect, align, size * ui->unit, sp_ink(rgb, 1), text);
}

float sp_ui_label(sp_ui *ui, sp_rect rect, sp_align align, uint32_t rgb, const char *format, ...) {
    char text[512];
    SP_FORMAT_ARGUMENTS(text, sizeof text, format);
    return sp_ui_text(ui, rect, align, 1, rgb, text);
}

void sp_ui_tag(sp_ui *ui, float x, float y, float size, uint32_t rgb, const char *format, ...) {
    char text[512];
    SP_FORMAT_ARGUMENTS(text, sizeof text, format);
    float pixels = size * ui->unit;
    float width =
        fminf(sp_font_width(ui->painter.font, text, pixels) + pixels, (float)ui->painter.width);
    sp_rect rect = {sp_limit(x - width / 2, 0, (float)ui->painter.width - width), y - 0.8F * pixels,
                    width, 1.6F * pixels};
    sp_paint_rect(&ui->painter, rect, 0.4F * pixels, sp_ink(SP_PANEL_RGB, 0.85F));
    sp_ui_text(ui, rect, SP_ALIGN_CENTRE, size, rgb, text);
}

float sp_ui_paragraph(sp_ui *ui, sp_rect rect, sp_pixel ink, const char *text) {
    sp_rect line = {rect.x, rect.y, rect.width, LINE * ui->unit};
    for (; *text; line.y += line.height) {
        float width;
        size_t size = sp_font_fit(ui->painter.font, text, ui->unit, rect.width, &width);
        const char *space = text[size] ? memrchr(text, ' ', size + 1) : NULL;
        if (space && space > text) size = (size_t)(space - text);
        if (!size) break;
        char words[1024];
        snprintf(words, sizeof words, "%.*s", (int)size, text);
        if (ink) sp_paint_text(&ui->painter, line, SP_ALIGN_LEFT, ui->unit, ink, words);
        text += size + strspn(text + size, " ");
    }
    return line.y - rect.y;
}

/* Draws a widget's background, and says whether it was chosen. */
static bool widget(sp_ui *ui, sp_rect rect, uint32_t rgb) {
    bool under_mouse = contains(rect, ui->mouse_x, ui->mouse_y);
    bool lit = sp_ui_points_at(ui, rect);
    float edge = ceilf(ui->unit / 10);
    if (ui->widget_count < SP_UI_MAX_WIDGETS) ui->widgets[ui->widget_count++] = rect;
    ui->covers_mouse |= under_mouse;
    if (lit && ui->focused)
        sp_paint_rect(
            &ui->painter,
            (sp_rect){rect.x - edge, rect.y - edge, rect.width + 2 * edge, rect.height + 2 * edge},
            0.4F * ui->unit + edge, sp_ink(SP_TEXT_RGB, 1));
    sp_paint_rect(&ui->painter, rect, 0.4F * ui->unit,
                  sp_blend(sp_opaque(rgb), sp_opaque(0xffffff), lit ? 28 : 0));
    if (!(ui->clicked && under_mouse) && !(ui->pressed && lit)) return false;
    ui->clicked = ui->pressed = false;
    return true;
}

bool sp_ui_button(sp_ui *ui, sp_rect rect, sp_button_style style, const char *label) {
    static const uint32_t INKS[] = {SP_TEXT_RGB, SP_VOID_RGB, SP_FAINT_RGB};
    bool chosen =
        style != SP_DISABLED && widget(ui, rect, style == SP_CHOSEN ? SP_ACCENT_RGB : 0x263049);
    sp_ui_text(ui, rect, SP_ALIGN_CENTRE, 1, INKS[style], label);
    return chosen;
}

int sp_ui_stepper(sp_ui *ui, sp_rect rect, bool enabled, const char *value) {
    int step = 0;
    if (enabled) step -= sp_ui_button(ui, sp_ui_left(ui, &rect, 1.9F), SP_PLAIN, "–");
    if (enabled) step += sp_ui_button(ui, sp_ui_right(ui, &rect, 1.9F), SP_PLAIN, "+");
    sp_ui_text(ui, rect, enabled ? SP_ALIGN_CENTRE : SP_ALIGN_RIGHT, 1, SP_TEXT_RGB, value);
    return step;
}

bool sp_ui_field(sp_ui *ui, sp_rect rect, const char *text, const char *hint, bool secret) {
    bool editing = ui->text == text;
    bool chosen = widget(ui, rect, editing ? 0x223354 : 0x1a2133);
    char stars[64] = "";
    if (secret)
        text = memset(stars, '*', (size_t)sp_clamp(sp_text_characters(text), 0, sizeof stars - 1));
    rect.x += ui->unit / 2;
    rect.width -= ui->unit;
    if (!*text) sp_ui_text(ui, rect, SP_ALIGN_LEFT, 1, SP_FAINT_RGB, hint);
    while (editing && *text && sp_font_width(ui->painter.font, text, ui->unit) > rect.width)
        sp_font_next(&text);
    float width = sp_ui_text(ui, rect, SP_ALIGN_LEFT, 1, SP_TEXT_RGB, text);
    if (editing)
        sp_paint_rect(&ui->painter,
                      (sp_rect){rect.x + width, rect.y + rect.height / 2 - 0.6F * ui->unit,
                                ceilf(ui->unit / 10), 1.2F * ui->unit},
                      0, sp_ink(SP_ACCENT_RGB, 1));
    return chosen;
}

void sp_ui_search(sp_ui *ui, sp_rect *space, sp_list_view *list, int count) {
    char *search = list->search;
    if (count <= ROWS_WORTH_A_SEARCH && !search[0] && ui->text != search) return;
    if (sp_ui_field(ui, sp_ui_top(ui, space, 1.9F), search, "Search by name", false))
        sp_ui_edit(ui, search, SP_NAME_BYTES, SP_MAX_NAME_CHARACTERS);
}

static int rows_in(const sp_ui *ui, sp_rect space, float height) {
    return sp_max((int)((space.height / ui->unit + GAP) / (height + GAP)), 1);
}

int sp_ui_pages(sp_ui *ui, sp_rect *space, float height, int count, sp_list_view *list) {
    if (count <= rows_in(ui, *space, height)) {
        list->first_row = 0;
        return count;
    }
    sp_rect line = sp_ui_bottom(ui, space, 1.7F);
    int rows = rows_in(ui, *space, height);
    int pages = sp_divide_up(count, rows);
    int page = sp_clamp(list->first_row / rows - ui->wheel, 0, pages - 1);
    page += pages - sp_ui_button(ui, sp_ui_left(ui, &line, 4), SP_PLAIN, "←");
    page += sp_ui_button(ui, sp_ui_right(ui, &line, 4), SP_PLAIN, "→");
    sp_ui_label(ui, line, SP_ALIGN_CENTRE, SP_FAINT_RGB, "%d of %d", page % pages + 1, pages);
    list->first_row = page % pages * rows;
    return sp_min(list->first_row + rows, count);
}
