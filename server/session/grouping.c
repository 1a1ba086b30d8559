#include "server/session/grouping.h"

#include <stdint.h>

/* A run costs the gap between its best and its worst, and one of these. So four people play two
 * duels only if the pairs are over MATCH_COST points apart. */
enum { MATCH_COST = 300, ALONE_COST = 1 << 24 };

int sp_group_by_rating(const int *ratings, int count, int max_size, int *sizes) {
    int64_t costs[SP_MAX_SEARCHES + 1]; /* the least, for all from this one on */
    int first_sizes[SP_MAX_SEARCHES];
    costs[count] = 0;
    for (int first = count - 1; first >= 0; first--) {
        costs[first] = ALONE_COST + costs[first + 1];
        first_sizes[first] = 1;
        for (int size = 2; size <= max_size && first + size <= count; size++) {
            int64_t cost =
                MATCH_COST + ratings[first + size - 1] - ratings[first] + costs[first + size];
            if (cost >= costs[first]) continue;
            costs[first] = cost;
            first_sizes[first] = size;
        }
    }
    int runs = 0;
    for (int first = 0; first < count; first += first_sizes[first])
        sizes[runs++] = first_sizes[first];
    return runs;
}
