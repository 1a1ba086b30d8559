#include "client/load/report/plot.h"

#include "common/text/text.h"

#include <math.h>

enum { WIDTH = 520, HEIGHT = 200, LEFT = 48, RIGHT = 500, TOP = 10, BOTTOM = 176, MAX_DOTS = 40 };

static double highest_in(const sp_plot *plot, const sp_plot_line *line) {
    double highest = 0;
    for (int i = 0; i < plot->count; i++)
        highest = fmax(highest, line->values[i]);
    return highest;
}

/* 1, 2 or 5 times a power of ten, such that five steps or fewer reach `highest`. */
static double round_step(double highest) {
    double power = pow(10, floor(log10(highest / 5)));
    if (5 * power >= highest) return power;
    if (10 * power >= highest) return 2 * power;
    return 25 * power >= highest ? 5 * power : 10 * power;
}

static double x_of(const sp_plot *plot, double x) {
    return LEFT + (RIGHT - LEFT) * fmin(x / plot->width, 1);
}

static double y_of(double value, double top) {
    return BOTTOM - (BOTTOM - TOP) * value / top;
}

static void write_axes(const sp_plot *plot, double step, int steps, FILE *out) {
    double left = x_of(plot, plot->shaded_from);
    if (plot->shaded_until > plot->shaded_from)
        fprintf(out, "<rect x='%.1f' y='%d' width='%.1f' height='%d'/>\n", left, TOP,
                x_of(plot, plot->shaded_until) - left, BOTTOM - TOP);
    for (int i = 0; i <= steps; i++) {
        double y = y_of(i, steps);
        sp_number_text label = sp_grouped(llround(i * step));
        if (step < 1) snprintf(label.text, sizeof label.text, "%g", i * step);
        fprintf(out,
                "<path class='%s' d='M%d %.1fH%d'/><text class='y' x='%d' y='%.1f'>%s</text>\n",
                i ? "grid" : "axis", LEFT, y, RIGHT, LEFT - 6, y + 4, label.text);
    }
    for (int i = 0; i < plot->mark_count; i++) {
        double x = x_of(plot, plot->marks[i].x);
        fprintf(out, "<path class='axis' d='M%.1f %dv4'/><text x='%.1f' y='%d'>%s</text>\n", x,
                BOTTOM, x, BOTTOM + 18, plot->marks[i].text);
    }
}

static void write_line(const sp_plot *plot, int index, double top, FILE *out) {
    const sp_plot_line *line = &plot->lines[index];
    fprintf(out, "<g class='line%d'><path d='", index);
    for (int i = 0; i < plot->count; i++) {
        if (isnan(line->values[i])) continue;
        bool starts = !i || isnan(line->values[i - 1]); /* a lone point shows as its line's cap */
        fprintf(out, "%c%.1f %.1f%s", starts ? 'M' : 'L',
                x_of(plot, plot->first_x + i * plot->x_step), y_of(line->values[i], top),
                starts ? "h0" : "");
    }
    fputs("'/>", out);
    for (int i = 0; plot->count <= MAX_DOTS && i < plot->count; i++)
        if (!isnan(line->values[i]))
            fprintf(out, "<circle cx='%.1f' cy='%.1f' r='2.4'><title>%s: %.1f</title></circle>",
                    x_of(plot, plot->first_x + i * plot->x_step), y_of(line->values[i], top),
                    line->name, line->values[i]);
    fputs("</g>\n", out);
}

void sp_plot_write(const sp_plot *plot, FILE *out) {
    double highest = 0;
    for (int i = 0; i < plot->line_count; i++)
        highest = fmax(highest, highest_in(plot, &plot->lines[i]));
    if (highest <= 0) return;
    double step = round_step(highest * 1.04);
    int steps = (int)ceil(highest * 1.04 / step);

    fprintf(out, "<figure><figcaption><b>%s</b> <small>%s</small>", plot->title, plot->unit);
    for (int i = 0; plot->line_count > 1 && i < plot->line_count; i++)
        if (highest_in(plot, &plot->lines[i]) > 0)
            fprintf(out, " <span class='line%d'>%s</span>", i, plot->lines[i].name);
    fprintf(out,
            "</figcaption>\n<svg viewBox='0 0 %d %d' role='img' aria-label='%s, up to %.4g %s'>\n",
            WIDTH, HEIGHT, plot->title, highest, plot->unit);
    write_axes(plot, step, steps, out);
    for (int i = plot->line_count - 1; i >= 0; i--)
        if (highest_in(plot, &plot->lines[i]) > 0) write_line(plot, i, step * steps, out);
    fputs("</svg></figure>\n", out);
}
