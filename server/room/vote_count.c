#include "server/room/vote_count.h"

static bool agrees(const sp_voter *voter, bool blanks_agree) {
    return voter->ballot == SP_BALLOT_YES || (blanks_agree && voter->ballot == SP_BALLOT_BLANK);
}

bool sp_vote_passes(const sp_voter *voters, int count, const sp_address_budget *target,
                    bool blanks_agree) {
    int people_for = 0;
    int addresses = 1;
    int addresses_for = 0;
    for (int i = 0; i < count; i++) {
        bool seen = voters[i].address == target;
        bool seen_for = false;
        for (int earlier = 0; earlier < i && !seen_for; earlier++) {
            if (voters[earlier].address != voters[i].address) continue;
            seen = true;
            seen_for = agrees(&voters[earlier], blanks_agree);
        }
        people_for += agrees(&voters[i], blanks_agree);
        addresses += !seen;
        addresses_for += agrees(&voters[i], blanks_agree) && !seen_for;
    }
    return people_for >= 2 && 2 * people_for > count && 2 * addresses_for > addresses;
}
