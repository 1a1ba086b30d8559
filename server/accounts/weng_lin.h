/* Weng and Lin's rating for many sides of many players, with the Plackett-Luce model: algorithm 4
 * of "A Bayesian Approximation Method for Online Ranking" (2011), with OpenSkill's constants. */
#pragma once

/* What is believed of a player's skill: its mean and its standard deviation. */
typedef struct {
    double mu, sigma;
} sp_skill_estimate;

#define SP_NEW_SKILL ((sp_skill_estimate){25, 25.0 / 3})
#define SP_SKILL_DRIFT (25.0 / 300) /* OpenSkill's tau */

enum { SP_MAX_RATED_PLAYERS = 32 };

typedef struct {
    sp_skill_estimate skill;
    int side;  /* allies have the same number */
    int place; /* of its side. Less is better, and equal is a tie. */
} sp_contestant;

/* Updates every skill. `drift` is added to each deviation first, so that none shrinks to nothing,
 * but no match makes one larger. */
void sp_weng_lin_update(sp_contestant *players, int count, double drift);

/* The number that people see: a cautious estimate, which is 1000 for a new player. */
int sp_skill_rating(sp_skill_estimate skill);
