/* How fair a set of starts is, by distance along the floor, over joins and with currents. It works
 * cell by cell, not by leaves, so symmetric starts on a symmetric map come out exactly even. */
#pragma once

#include "server/engine/map/map.h"

enum { SP_MAX_FAIR_TEAMS = 32 }; /* the most that it measures */
enum { SP_STRAIGHT_STEP = 12, SP_DIAGONAL_STEP = 17 };

typedef struct {
    int floor[SP_MAX_FAIR_TEAMS]; /* cells nearer to this start than to any other; ties are shared
                                   */
    int to_rival[SP_MAX_FAIR_TEAMS]; /* cells to the nearest other start; 0 if currents keep all
                                        away */
    int floor_evenness;              /* the least of `floor`, in percent of the greatest */
    int rival_evenness;              /* the same for `to_rival` */

    /* For each floor cell: */
    uint32_t *nearest;    /* a bit for each team that is nearest; none where no army can go */
    int *distances;       /* from those teams' starts, in the lengths of steps above */
    uint8_t *first_steps; /* the directions in which shortest ways leave the first team's start */
} sp_fairness;

/* The starts are different floor cells. Destroy the result even after a failure. */
bool sp_fairness_measure(sp_fairness *fairness, const sp_map *map, const sp_point *starts,
                         int teams, sp_error *error);
void sp_fairness_destroy(sp_fairness *fairness);
