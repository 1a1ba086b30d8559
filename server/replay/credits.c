#include "server/replay/credits.h"

#include "common/text/text.h"
#include <string.h>

sp_replay_credits sp_replay_credits_of(const spate_Result *result) {
    _Static_assert(SP_COUNT(result->teams) < SP_CROWD_TEAMS, "see spate.options");
    sp_replay_credits credits = {.count = result->team_count ? 0 : result->teams_count};
    for (int team = 0; team < credits.count; team++) {
        const spate_Standing *standing = &result->teams[team];
        sp_team_credit *credit = &credits.teams[team];
        SP_TEXT_SET(credit->name, standing->name);
        credit->controller_count = standing->controllers_count;
        _Static_assert(sizeof credit->controllers == sizeof standing->controllers,
                       "see spate.options");
        memcpy(credit->controllers, standing->controllers, sizeof credit->controllers);
    }
    return credits;
}

void sp_replay_credits_write(sp_byte_buffer *body, const sp_replay_credits *credits) {
    for (int team = 0; team < credits->count; team++) {
        const sp_team_credit *credit = &credits->teams[team];
        sp_put_text(body, credit->name, SP_LABEL_BYTES);
        sp_put_number(body, (uint64_t)credit->controller_count);
        for (int i = 0; i < credit->controller_count; i++) {
            sp_put_text(body, credit->controllers[i].name, SP_LABEL_BYTES);
            sp_put_text(body, credit->controllers[i].bot, SP_LABEL_BYTES);
            sp_put_number(body, credit->controllers[i].ticks);
        }
    }
}

/* Those past the last place are summed up in it, as in a result. */
static void read_controller(sp_byte_reader *reader, sp_team_credit *credit) {
    spate_Controller controller = {0};
    SP_TEXT_SET(controller.name, sp_take_text(reader, SP_LABEL_BYTES));
    SP_TEXT_SET(controller.bot, sp_take_text(reader, SP_LABEL_BYTES));
    controller.ticks = (uint32_t)sp_take_int(reader, INT32_MAX);
    spate_Controller *last = &credit->controllers[SP_MAX_CONTROLLERS - 1];
    if (credit->controller_count < SP_MAX_CONTROLLERS)
        credit->controllers[credit->controller_count++] = controller;
    else
        *last = (spate_Controller){.ticks = last->ticks + controller.ticks};
}

bool sp_replay_credits_read(sp_bytes body, int teams, sp_replay_credits *credits) {
    sp_byte_reader reader = {.rest = body};
    *credits = (sp_replay_credits){0};
    for (int team = 0; team < teams; team++) {
        SP_TEXT_SET(credits->teams[team].name, sp_take_text(&reader, SP_LABEL_BYTES));
        for (int left = sp_take_int(&reader, INT32_MAX); left > 0 && !reader.failed; left--)
            read_controller(&reader, &credits->teams[team]);
    }
    if (reader.failed)
        *credits = (sp_replay_credits){0};
    else
        credits->count = teams;
    return !reader.failed;
}
