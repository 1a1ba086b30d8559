/* No trait and no power wins more than 60% of duels between hard bots. Each seed is played twice,
 * with the armies' starts swapped. The numbers were tuned on seeds below 1,000. */
#include "tests/server/engine/bots/duel.h"

enum { FIRST_SEED = 50000, MOST_PERCENT = 60 };

typedef struct {
    sp_trait trait;
    sp_power power; /* the only one that it uses */
} army;

static bool first_wins(sp_setup setup, int duel, army first, army second) {
    int seat = duel % 2;
    sp_lockstep game;
    setup.seed = FIRST_SEED + duel / 2;
    setup.traits[seat] = (uint8_t)first.trait;
    setup.traits[!seat] = (uint8_t)second.trait;
    setup.rules.powers = first.power || second.power;
    const sp_world *world = begin(&game, &setup, SP_BOT_HARD, SP_BOT_HARD);
    game.match->bots[seat].skill.powers = 1U << first.power;
    game.match->bots[!seat].skill.powers = 1U << second.power;
    play(&game, INT32_MAX);
    bool won = world->result.winners.words[0] == 1U << seat;
    sp_lockstep_destroy(&game);
    return won;
}

/* A sample may pass the limit by chance, so it fails only when it is two standard errors beyond.
 * Discs are as large beside these armies as the default ones are on the default map. */
static bool is_balanced(const char *name, army first, const char *other, army second, int duels) {
    ground place;
    open_ground(&place, MAP_OPEN, 96, 64, 2);
    place.setup.rules.power_radius = 8;
    int won = 0;
    for (int duel = 0; duel < duels; duel++)
        won += first_wins(place.setup, duel, first, second);
    close_ground(&place);
    print_message("%s beats %s in %d of %d\n", name, other, won, duels);
    return sp_max(won, duels - won) <= duels * MOST_PERCENT / 100 + (int)sp_square_root(duels);
}

TEST(no_trait_beats_another_or_none_too_often) {
    int unbalanced = 0;
    for (sp_trait a = SP_TRAIT_FIERCE; a < SP_TRAIT_KINDS; a++)
        for (sp_trait b = SP_TRAIT_NONE; b < a; b++)
            unbalanced += !is_balanced(SP_TRAIT_NAMES[a], (army){.trait = a}, SP_TRAIT_NAMES[b],
                                       (army){.trait = b}, samples(16, 100));
    assert_int_equal(unbalanced, 0);
}

static bool are_powers_balanced(sp_power a, sp_power b, int duels) {
    return is_balanced(SP_POWER_NAMES[a], (army){.power = a}, SP_POWER_NAMES[b], (army){.power = b},
                       duels);
}

TEST(no_power_beats_none_too_often) {
    int unbalanced = 0;
    for (sp_power power = SP_POWER_NONE + 1; power < SP_POWER_KINDS; power++)
        unbalanced += !are_powers_balanced(power, SP_POWER_NONE, samples(16, 100));
    assert_int_equal(unbalanced, 0);
}

/* A quick run pairs only the powers that change an army's strength. */
TEST(no_power_beats_another_too_often) {
    sp_power first = samples(SP_POWER_RAGE, SP_POWER_NONE + 1);
    sp_power last = samples(SP_POWER_SPRINT, SP_POWER_KINDS - 1);
    int unbalanced = 0;
    for (sp_power a = first; a <= last; a++)
        for (sp_power b = first; b < a; b++)
            unbalanced += !are_powers_balanced(a, b, samples(16, 100));
    assert_int_equal(unbalanced, 0);
}

RUN_TESTS(CASE(no_trait_beats_another_or_none_too_often), CASE(no_power_beats_none_too_often),
          CASE(no_power_beats_another_too_often))
