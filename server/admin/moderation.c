#include "server/admin/moderation.h"

#include "common/options/declare.h"
#include "common/text/text.h"
#include "server/accounts/account_queries.h"
#include "server/accounts/moderation_record.h"
#include "server/accounts/name.h"

#include <stdlib.h>
#include <string.h>

const sp_option SP_ADMIN_BAN_OPTIONS[] = {
    SP_OPTION(NUMBER, "for", "SECONDS", sp_admin_arguments, seconds,
              "how long it lasts, such as 30m, 12h or 7d; 0 is for good", .default_value = "0",
              .max = 3650 * 86400),
    SP_OPTION(TEXT, "reason", "TEXT", sp_admin_arguments, reason, "which they are shown"),
    SP_FLAG("mute", sp_admin_arguments, mute, "let them play, but not chat"),
    {0},
};

static const sp_game_context *game_of(const sp_admin_request *request) {
    return sp_lobby_status_of(request->host->lobby).game;
}

static int64_t unix_time(const sp_admin_request *request) {
    const sp_services *services = &game_of(request)->services;
    return services->unix_time(services->context);
}

SP_PRINTF(2, 3) static void refuse(sp_admin_request *request, const char *format, ...) {
    sp_error error;
    SP_FORMAT_ARGUMENTS(error.text, sizeof error.text, format);
    sp_admin_refuse(request, SP_ADMIN_BAD_INPUT, &error);
}

void sp_admin_ban(sp_admin_request *request) {
    const sp_admin_arguments *given = &request->arguments;
    spate_ClientMessage message = {
        .which_kind = spate_ClientMessage_add_ban_tag,
        .kind.add_ban = {.mute = given->mute, .seconds = (uint32_t)given->seconds}};
    SP_TEXT_SET(message.kind.add_ban.target, given->operands[0]);
    SP_TEXT_SET(message.kind.add_ban.reason, given->reason ? given->reason : "");
    sp_admin_act(request, &message);
}

/* An account is found by its present name, as well as by the one that it was banned under. */
static bool is_on(const sp_accounts *accounts, const sp_ban *ban, const char *target) {
    sp_network network;
    if (sp_network_parse(&network, target)) {
        network = sp_network_of_machine(network);
        return ban->by_network && network.bits == ban->network.bits &&
               sp_network_includes(&network, &ban->network);
    }
    int64_t account = sp_account_index_find(&accounts->index, target);
    return !ban->by_network && ((account && account == ban->person.account) ||
                                sp_claimed_name_key(ban->target) == sp_claimed_name_key(target));
}

/* The one of this number; or else the ban on this target, or else the mute. NULL if none is. */
static const sp_ban *find_ban(const sp_accounts *accounts, const char *target) {
    char *end;
    long long id = strtoll(target, &end, 10);
    const sp_ban *found = NULL;
    for (int i = 0; i < accounts->bans.count; i++) {
        const sp_ban *ban = &accounts->bans.bans[i];
        if (!*end && ban->id == id) return ban;
        if ((!found || found->mute) && is_on(accounts, ban, target)) found = ban;
    }
    return found;
}

void sp_admin_unban(sp_admin_request *request) {
    sp_accounts *accounts = game_of(request)->accounts;
    sp_bans_expire(&accounts->bans, unix_time(request));
    const char *target = request->arguments.operands[0];
    const sp_ban *ban = find_ban(accounts, target);
    if (ban)
        sp_admin_act(request,
                     &(spate_ClientMessage){.which_kind = spate_ClientMessage_remove_ban_tag,
                                            .kind.remove_ban = {(uint32_t)ban->id}});
    else
        refuse(request, "no ban or mute is on exactly \"%.100s\". `spate admin bans` lists them.",
               target);
}

void sp_admin_bans(sp_admin_request *request) {
    sp_bans *bans = &game_of(request)->accounts->bans;
    int64_t now = unix_time(request);
    sp_bans_expire(bans, now);
    json_t *list = json_array();
    sp_admin_print(request, bans->count ? "    ID  KIND  ENDS IN     TARGET, WHO SET IT, AND WHY\n"
                                        : "Nobody is banned or muted.\n");
    for (int i = 0; i < bans->count; i++) {
        const sp_ban *ban = &bans->bans[i];
        char left[32] = "never";
        if (ban->ends) sp_describe_seconds(left, sizeof left, ban->ends - now);
        sp_admin_print(request, "%6lld  %-4s  %-11s %s, by %s%s%s\n", (long long)ban->id,
                       ban->mute ? "mute" : "ban", left, ban->target, ban->moderator,
                       ban->reason[0] ? ": " : "", ban->reason);
        json_array_append_new(list, sp_ban_to_json(ban));
    }
    sp_admin_answer(request, json_pack("{so}", "bans", list));
}

void sp_admin_grant(sp_admin_request *request) {
    const char *word = request->arguments.operands[1];
    int role = sp_name_nearest(word, SP_ROLE_NAMES);
    if (sp_name_distance(word, SP_ROLE_NAMES[role])) {
        refuse(request, "a role is operator, moderator or player, not \"%.60s\".", word);
        return;
    }
    spate_ClientMessage message = {.which_kind = spate_ClientMessage_grant_tag,
                                   .kind.grant.role = (spate_Role)role};
    SP_TEXT_SET(message.kind.grant.name, request->arguments.operands[0]);
    sp_admin_act(request, &message);
}

void sp_admin_link(sp_admin_request *request) {
    const sp_game_context *game = game_of(request);
    const char *name = request->arguments.operands[0];
    int64_t account = sp_account_index_find(&game->accounts->index, name);
    if (!account) {
        refuse(request, "no account is called \"%.100s\".", name);
        return;
    }
    uint8_t random[SP_LINK_CODE_CHARACTERS];
    game->services.random(game->services.context, random, sizeof random);
    const char *code = sp_link_codes_make(&game->accounts->link_codes, account, random, game->now);
    sp_error action;
    sp_error_set(&action, "made a link to the account %.100s", name);
    sp_text_clean(action.text, false);
    sp_moderation_record_add(game->accounts->store, &(sp_moderator){SP_ADMIN_NAME}, action.text);
    sp_admin_print(request,
                   "Have them open the server's page with this at the end of its address:\n"
                   "#link=%s\nIt works once, for %d minutes.\n",
                   code, SP_LINK_CODE_SECONDS / 60);
    sp_admin_answer(request, json_pack("{ss si}", "code", code, "seconds", SP_LINK_CODE_SECONDS));
}
