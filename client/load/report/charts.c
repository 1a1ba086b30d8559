#include "client/load/report/charts.h"

#include "client/load/report/plot.h"

#include <math.h>

/* How a column's values become a line's. */
typedef enum { LEVEL, SAMPLE, RATE, PER_PLAY } reading;

static const struct {
    const char *title, *unit;
    reading reading;
    double factor;
    struct {
        sp_column column;
        const char *name;
    } lines[SP_PLOT_LINES];
} CHARTS[] = {
    {"Input latency",
     "ms",
     SAMPLE,
     1e-3,
     {{SP_COLUMN_LATENCY_P50, "p50"},
      {SP_COLUMN_LATENCY_P99, "p99"},
      {SP_COLUMN_LATENCY_MAX, "max"}}},
    {"Frame gap",
     "ms",
     SAMPLE,
     1e-3,
     {{SP_COLUMN_GAP_P50, "p50"}, {SP_COLUMN_GAP_P99, "p99"}, {SP_COLUMN_GAP_MAX, "max"}}},
    {"Tick rate", "a second", PER_PLAY, 1e6, {{SP_COLUMN_TICKS, "ticks"}}},
    {"The generator&rsquo;s own lag",
     "ms, at worst",
     SAMPLE,
     1e-3,
     {{SP_COLUMN_PLAYER_LAG, "players"}, {SP_COLUMN_SPECTATOR_LAG, "spectators"}}},
    {"Clients", "in their rooms", LEVEL, 1, {{SP_COLUMN_CLIENTS, "clients"}}},
    {"Traffic", "Mbit/s", RATE, 8e-6, {{SP_COLUMN_BYTES, "traffic"}}},
    {"Frames",
     "a second, by detail",
     RATE,
     1,
     {{SP_COLUMN_DETAIL_1, "1"},
      {SP_COLUMN_DETAIL_2, "2"},
      {SP_COLUMN_DETAIL_4, "4"},
      {SP_COLUMN_DETAIL_8, "8"}}},
    {"Skipped frames", "a second", RATE, 1, {{SP_COLUMN_SKIPPED, "skipped"}}},
    {"Disconnects", "a second", RATE, 1, {{SP_COLUMN_DISCONNECTS, "disconnects"}}},
    {"Processor",
     "% of a core",
     RATE,
     1e-4,
     {{SP_COLUMN_GENERATOR_CPU, "generator"}, {SP_COLUMN_SERVER_CPU, "server"}}},
    {"The server&rsquo;s memory",
     "MiB",
     SAMPLE,
     1.0 / 1024,
     {{SP_COLUMN_SERVER_MEMORY, "resident"}}},
};

static double value_at(const sp_time_series *series, int point, sp_column column, reading how) {
    const int64_t *values = series->points[point].values;
    double value = (double)values[column];
    int64_t step = sp_time_series_step(series);
    switch (how) {
    case LEVEL: return value;
    case SAMPLE: return values[column] ? value : NAN;
    case RATE: return value / (double)sp_min64(step, series->seconds - point * step);
    default: return values[SP_COLUMN_PLAY] ? value / (double)values[SP_COLUMN_PLAY] : NAN;
    }
}

static void mark_times(sp_plot *plot, int64_t seconds) {
    static const int STEPS[] = {1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600};
    int64_t step = 1;
    for (int i = 0; 8 * step < seconds; i++)
        step = i < SP_COUNT(STEPS) ? STEPS[i] : 2 * step;
    int unit = step < 60 ? 1 : 60;
    for (int64_t time = 0; time <= seconds; time += step, plot->mark_count++) {
        plot->marks[plot->mark_count].x = (double)time;
        snprintf(plot->marks[plot->mark_count].text, sizeof plot->marks[0].text, "%d %s",
                 (int)(time / unit), unit == 1 ? "s" : "min");
    }
}

void sp_charts_over_time(const sp_report *report, FILE *out) {
    const sp_time_series *series = &report->series;
    double step = (double)sp_time_series_step(series);
    sp_plot plot = {.count = sp_time_series_count(series),
                    .first_x = step / 2,
                    .x_step = step,
                    .width = (double)series->seconds,
                    .shaded_from = (double)report->measured_from_ms / 1000,
                    .shaded_until = (double)(report->measured_from_ms + report->length_ms) / 1000};
    mark_times(&plot, series->seconds);
    for (int chart = 0; chart < SP_COUNT(CHARTS); chart++) {
        plot.title = CHARTS[chart].title;
        plot.unit = CHARTS[chart].unit;
        plot.line_count = 0;
        for (int i = 0; i < SP_PLOT_LINES && CHARTS[chart].lines[i].name; i++) {
            sp_plot_line *line = &plot.lines[plot.line_count++];
            line->name = CHARTS[chart].lines[i].name;
            for (int point = 0; point < plot.count; point++)
                line->values[point] =
                    CHARTS[chart].factor *
                    value_at(series, point, CHARTS[chart].lines[i].column, CHARTS[chart].reading);
        }
        sp_plot_write(&plot, out);
    }
}

/* Each step along the axis leaves a tenth as many samples above it. */
void sp_charts_of_percentiles(const sp_report *report, FILE *out) {
    enum { NINES = 4, POINTS_A_NINE = 60 };
    sp_plot plot = {
        .unit = "ms",
        .count = NINES * POINTS_A_NINE + 1,
        .x_step = 1.0 / POINTS_A_NINE,
        .width = NINES,
        .mark_count = 6,
        .line_count = 1,
        .marks = {
            {0, "min"}, {log10(2), "p50"}, {1, "p90"}, {2, "p99"}, {3, "p99.9"}, {4, "p99.99"}}};
    for (sp_measure measure = SP_INPUT_LATENCY; measure <= SP_FRAME_GAP; measure++) {
        plot.title = plot.lines[0].name = CHARTS[measure].title;
        for (int i = 0; i < plot.count; i++)
            plot.lines[0].values[i] =
                (double)sp_histogram_percentile(&report->stats.measures[measure],
                                                100 - 100 * pow(10, -i * plot.x_step)) /
                1000;
        sp_plot_write(&plot, out);
    }
}
