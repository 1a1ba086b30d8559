/* The expected values are those that openskill.js publishes in its tests of the Plackett-Luce model
 * (https://github.com/philihp/openskill.js) and, for two against two, that openskill.py
 * gives in its README. */
#include "server/accounts/weng_lin.h"

#include "tests/support/test.h"

#include <math.h>

#define NEW \
    { 25, 25.0 / 3 }

typedef struct {
    sp_contestant before;
    sp_skill_estimate after;
} row;

static void check_rows(double drift, const row *rows, int count) {
    sp_contestant players[SP_MAX_RATED_PLAYERS];
    for (int i = 0; i < count; i++)
        players[i] = rows[i].before;
    sp_weng_lin_update(players, count, drift);
    for (int i = 0; i < count; i++) {
        sp_skill_estimate got = players[i].skill;
        if (!(fabs(got.mu - rows[i].after.mu) + fabs(got.sigma - rows[i].after.sigma) < 1e-12))
            fail_msg("player %d has %.15f and %.15f", i, got.mu, got.sigma);
    }
}
#define CHECK(drift, ...) \
    check_rows(drift, (const row[]){__VA_ARGS__}, sizeof((const row[]){__VA_ARGS__}) / sizeof(row))

TEST(each_for_themselves) {
    CHECK(0, {{NEW, 0, 1}, {27.63523138347365, 8.065506316323548}},
          {{NEW, 1, 2}, {22.36476861652635, 8.065506316323548}});
    CHECK(0, {{NEW, 0, 2}, {26.552824984374855, 8.179213704945203}},
          {{NEW, 1, 1}, {27.795084971874736, 8.263160757613477}},
          {{NEW, 2, 4}, {20.96265504062538, 8.083731307186588}},
          {{NEW, 3, 3}, {24.68943500312503, 8.083731307186588}});
    CHECK(0, {{{29.182, 4.782}, 0, 1}, {30.209971908310553, 4.764898977359521}},
          {{{27.174, 4.922}, 1, 2}, {27.64460833689499, 4.882789305097372}},
          {{{16.672, 6.217}, 2, 3}, {17.403586731283518, 6.100723440599442}},
          {{NEW, 3, 4}, {19.214790707434826, 7.8542613981643985}});
}

TEST(alliances) {
    CHECK(0, {{NEW, 0, 1}, {25.939870821784513, 8.247641552260456}},
          {{NEW, 0, 1}, {25.939870821784513, 8.247641552260456}},
          {{NEW, 0, 1}, {25.939870821784513, 8.247641552260456}},
          {{NEW, 1, 2}, {27.21366020491262, 8.274321317985242}},
          {{NEW, 2, 3}, {21.84646897330287, 8.213058173195341}},
          {{NEW, 2, 3}, {21.84646897330287, 8.213058173195341}});
    CHECK(0, {{NEW, 0, 1}, {28.669648436582808, 8.071520788025197}},
          {{{43.381, 2.421}, 1, 2}, {43.071274808241974, 2.4166900452721256}},
          {{{32.444, 5.123}, 0, 1}, {33.83086971107981, 5.062772998705765}},
          {{{25.188, 6.211}, 1, 2}, {23.149503312339064, 6.1378606973362135}});
}

TEST(ties) {
    CHECK(0, {{{10, 8}, 0, 1}, {11.942833056030613, 7.926463661123746}},
          {{{5, 10}, 1, 2}, {2.938193791485662, 9.65347573412201}},
          {{{0, 12}, 2, 2}, {-1.4023734358082325, 11.323360667700934}});
    CHECK(0, {{{15, 25.0 / 3}, 0, 2}, {15.340046366255285, 8.21273604193863}},
          {{{20, 25.0 / 3}, 1, 4}, {18.007807436399276, 8.188629384105589}},
          {{{25, 25.0 / 3}, 2, 2}, {24.25804790911316, 8.166514496319483}},
          {{{30, 25.0 / 3}, 3, 1}, {32.39409828823228, 8.247276990243211}});
}

TEST(drift_that_never_raises_a_deviation) {
    CHECK(0.3, {{{25, 3}, 0, 1}, {25.624880438870754, 2.9879993738476953}},
          {{{25, 3}, 1, 2}, {24.375119561129246, 2.9879993738476953}});
    CHECK(0.3, {{{40, 3}, 0, 1}, {40.00032667136128, 3}},
          {{{-20, 3}, 1, 2}, {-20.000326671361275, 3}});
}

RUN_TESTS(CASE(each_for_themselves), CASE(alliances), CASE(ties),
          CASE(drift_that_never_raises_a_deviation))
