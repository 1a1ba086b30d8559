#include "server/accounts/weng_lin.h"

#include <assert.h>
#include <math.h>

static const double BETA = 25.0 / 6; /* how much a side's play varies from match to match */
static const double KAPPA = 0.0001;  /* the least share of a variance that a match leaves */

typedef struct {
    int number, place;
    double mu, variance;
    double weight;       /* exp(mu / c) */
    double rivals;       /* the weights of the sides that did no better than this one */
    int ties;            /* sides in this place, with this one */
    double omega, delta; /* the paper's changes of the mean and of the variance */
} side;

static side *side_of(side *sides, int *count, const sp_contestant *player) {
    for (int i = 0; i < *count; i++)
        if (sides[i].number == player->side) return &sides[i];
    sides[*count] = (side){player->side, player->place};
    return &sides[(*count)++];
}

static void compare_sides(side *sides, int count) {
    side *end = sides + count;
    double c_squared = 0;
    for (const side *each = sides; each < end; each++)
        c_squared += each->variance + BETA * BETA;
    double c = sqrt(c_squared);
    for (side *each = sides; each < end; each++)
        each->weight = exp(each->mu / c);
    for (side *each = sides; each < end; each++)
        for (const side *other = sides; other < end; other++) {
            if (other->place >= each->place) each->rivals += other->weight;
            each->ties += other->place == each->place;
        }
    for (side *each = sides; each < end; each++) {
        for (const side *other = sides; other < end; other++) {
            if (other->place > each->place) continue;
            double chance = each->weight / other->rivals;
            each->omega += ((other == each) - chance) / other->ties;
            each->delta += chance * (1 - chance) / other->ties;
        }
        each->omega *= each->variance / c;
        each->delta *= each->variance / c_squared * sqrt(each->variance) / c;
    }
}

static double variance_of(sp_skill_estimate skill, double drift) {
    return skill.sigma * skill.sigma + drift * drift;
}

void sp_weng_lin_update(sp_contestant *players, int count, double drift) {
    assert(count <= SP_MAX_RATED_PLAYERS);
    side sides[SP_MAX_RATED_PLAYERS];
    int side_count = 0;
    for (const sp_contestant *player = players; player < players + count; player++) {
        side *own = side_of(sides, &side_count, player);
        own->mu += player->skill.mu;
        own->variance += variance_of(player->skill, drift);
    }
    compare_sides(sides, side_count);
    for (sp_contestant *player = players; player < players + count; player++) {
        const side *own = side_of(sides, &side_count, player);
        double variance = variance_of(player->skill, drift);
        double share = variance / own->variance;
        player->skill.mu += share * own->omega;
        player->skill.sigma =
            fmin(player->skill.sigma, sqrt(variance * fmax(1 - share * own->delta, KAPPA)));
    }
}

int sp_skill_rating(sp_skill_estimate skill) {
    return (int)lround(1000 + 40 * (skill.mu - 3 * skill.sigma));
}
