/* Divides those who wait for a quick match into matches, by rating. */
#pragma once

enum { SP_MAX_QUICK_TEAMS = 4, SP_MAX_SEARCHES = 1024 };

/* `ratings` rise, and there are at most SP_MAX_SEARCHES. Cuts them into runs of up to `max_size`,
 * which is at least 2, writes the runs' sizes in order, and returns their number.
 *
 * A run of one is no match, and comes only where it must. Otherwise a few people play together
 * whatever their ratings, and more are divided where their ratings lie farthest apart. */
int sp_group_by_rating(const int *ratings, int count, int max_size, int *sizes);
