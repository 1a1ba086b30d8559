#include "server/bots/mind.h"
bool sp_mind_defend(sp_mind *mind, const sp_situation *now) {
    (void)mind;
    (void)now;
    return false;
}
