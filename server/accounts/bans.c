#include "server/accounts/bans.h"

#include "common/text/text.h"
#include "server/accounts/name.h"

#include <stdlib.h>
#include <string.h>

#define STORE_IS_BUSY "The server is too busy to store that. Try again."

static bool make_room(sp_bans *bans) {
    enum { STEP = 64 };
    if (bans->count % STEP) return true;
    sp_ban *grown = realloc(bans->bans, (size_t)(bans->count + STEP) * sizeof *grown);
    if (grown) bans->bans = grown;
    return grown;
}

void sp_bans_load(sp_database *database, void *data) {
    sp_bans *bans = data;
    sqlite3_stmt *row =
        SP_QUERY(database,
                 "SELECT id, mute, account, device, target, reason, moderator, created, ends "
                 "FROM bans ORDER BY id LIMIT ?",
                 SP_INTEGER(SP_MAX_BANS));
    while (sp_next_row(database, row) && make_room(bans)) {
        sp_ban *ban = &bans->bans[bans->count++];
        *ban = (sp_ban){
            .id = sqlite3_column_int64(row, 0),
            .mute = sqlite3_column_int(row, 1),
            .person = {sqlite3_column_int64(row, 2), (uint64_t)sqlite3_column_int64(row, 3)},
            .created = sqlite3_column_int64(row, 7),
            .ends = sqlite3_column_int64(row, 8)};
        sp_text_copy(ban->target, sizeof ban->target, sp_column_text(row, 4));
        sp_text_copy(ban->reason, sizeof ban->reason, sp_column_text(row, 5));
        sp_text_copy(ban->moderator, sizeof ban->moderator, sp_column_text(row, 6));
        ban->by_network = !ban->person.account && !ban->person.device &&
                          sp_network_parse(&ban->network, ban->target);
    }
    bans->last_id = SP_EXECUTE(database, "SELECT seq FROM sqlite_sequence WHERE name = 'bans'");
}

void sp_bans_destroy(sp_bans *bans) {
    free(bans->bans);
}

static void write_ban(sp_database *database, void *data) {
    const sp_ban *ban = data;
    SP_EXECUTE(database,
               "REPLACE INTO bans (id, mute, account, device, target, reason, moderator, created, "
               "ends) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
               SP_INTEGER(ban->id), SP_INTEGER(ban->mute), SP_INTEGER(ban->person.account),
               SP_INTEGER(ban->person.device), SP_TEXT(ban->target), SP_TEXT(ban->reason),
               SP_TEXT(ban->moderator), SP_INTEGER(ban->created), SP_INTEGER(ban->ends));
}

static void delete_ban(sp_database *database, void *data) {
    SP_EXECUTE(database, "DELETE FROM bans WHERE id = ?", SP_INTEGER(((const sp_ban *)data)->id));
}

static bool pass_on(const sp_bans *bans, sp_transaction *change, const sp_ban *ban) {
    return !bans->store ||
           sp_store_ask(bans->store, &(sp_store_job){change, .data = ban, .size = sizeof *ban});
}

static bool have_same_target(const sp_ban *a, const sp_ban *b) {
    return a->by_network ? b->by_network && strcmp(a->target, b->target) == 0
                         : sp_identity_is_same_person(&a->person, &b->person);
}

bool sp_bans_add(sp_bans *bans, sp_ban *ban, sp_error *error) {
    int place = 0;
    while (place < bans->count &&
           (bans->bans[place].mute != ban->mute || !have_same_target(&bans->bans[place], ban)))
        place++;
    bool is_new = place == bans->count;
    if (is_new && (bans->count == SP_MAX_BANS || !make_room(bans)))
        return sp_fail(error, "There is no room for more than %s bans and mutes. Lift some.",
                       sp_grouped(bans->count).text);
    ban->id = is_new ? ++bans->last_id : bans->bans[place].id;
    if (!pass_on(bans, write_ban, ban)) return sp_fail(error, STORE_IS_BUSY);
    bans->bans[place] = *ban;
    bans->count += is_new;
    return true;
}

bool sp_bans_remove(sp_bans *bans, int index, sp_error *error) {
    sp_ban *ban = &bans->bans[index];
    if (!pass_on(bans, delete_ban, ban)) return sp_fail(error, STORE_IS_BUSY);
    memmove(ban, ban + 1, (size_t)(--bans->count - index) * sizeof *ban);
    return true;
}

static bool has_ended(const sp_ban *ban, int64_t now) {
    return ban->ends && ban->ends <= now;
}

static void delete_ended(sp_database *database, void *now) {
    SP_EXECUTE(database, "DELETE FROM bans WHERE ends BETWEEN 1 AND ?",
               SP_INTEGER(*(const int64_t *)now));
}

void sp_bans_expire(sp_bans *bans, int64_t now) {
    int kept = 0;
    for (int i = 0; i < bans->count; i++)
        if (!has_ended(&bans->bans[i], now)) bans->bans[kept++] = bans->bans[i];
    if (kept < bans->count)
        sp_store_ask(bans->store, &(sp_store_job){delete_ended, .data = &now, .size = sizeof now});
    bans->count = kept;
}

void sp_bans_pass_to_device(sp_bans *bans, const sp_identity *person) {
    for (int i = 0; i < bans->count; i++) {
        sp_ban *ban = &bans->bans[i];
        if (ban->person.account != person->account) continue;
        ban->person.device = person->device;
        pass_on(bans, write_ban, ban);
    }
}

bool sp_ban_falls_on(const sp_ban *ban, const sp_identity *person, const sp_network *address) {
    return ban->by_network ? sp_network_includes(&ban->network, address)
                           : sp_identity_is_same_person(&ban->person, person);
}

const sp_ban *sp_bans_find(const sp_bans *bans, bool mute, const sp_identity *person,
                           const sp_network *address, int64_t now) {
    const sp_ban *found = NULL;
    for (int i = 0; i < bans->count; i++) {
        const sp_ban *ban = &bans->bans[i];
        if (ban->mute == mute && !has_ended(ban, now) && sp_ban_falls_on(ban, person, address) &&
            (!found || !ban->ends || (found->ends && ban->ends > found->ends)))
            found = ban;
    }
    return found;
}

bool sp_bans_hold_name(const sp_bans *bans, const char *name) {
    uint64_t key = sp_claimed_name_key(name);
    for (int i = 0; i < bans->count; i++) {
        const sp_ban *ban = &bans->bans[i];
        if (ban->person.account && ban->person.device && sp_claimed_name_key(ban->target) == key)
            return true;
    }
    return false;
}

void sp_describe_seconds(char *text, size_t capacity, int64_t seconds) {
    static const struct {
        const char *name;
        int64_t seconds;
    } UNITS[] = {{"day", 86400}, {"hour", 3600}, {"minute", 60}, {"second", 1}};
    int unit = 0;
    while (seconds % UNITS[unit].seconds && seconds < 2 * UNITS[unit].seconds)
        unit++;
    long long count = (seconds + UNITS[unit].seconds - 1) / UNITS[unit].seconds;
    snprintf(text, capacity, "%lld %s%s", count, UNITS[unit].name, count == 1 ? "" : "s");
}

sp_error sp_ban_explain(const sp_ban *ban, int64_t now) {
    char left[32] = "";
    if (ban->ends) sp_describe_seconds(left, sizeof left, ban->ends - now);
    sp_error words;
    sp_error_set(&words, "%s %s this server%s%s.%s%s",
                 ban->by_network ? "Your address is" : "You are",
                 ban->mute ? "muted on" : "banned from", ban->ends ? " for " : "", left,
                 ban->reason[0] ? " The reason: " : "", ban->reason);
    return words;
}

json_t *sp_ban_to_json(const sp_ban *ban) {
    const char *scope = ban->by_network ? "address" : ban->person.account ? "account" : "device";
    return json_pack("{sI ss ss ss ss ss sI so}", "id", (json_int_t)ban->id, "kind",
                     ban->mute ? "mute" : "ban", "scope", scope, "target", ban->target, "reason",
                     ban->reason, "moderator", ban->moderator, "created", (json_int_t)ban->created,
                     "ends", ban->ends ? json_integer(ban->ends) : json_null());
}
