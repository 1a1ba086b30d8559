/* Every atomic here is sequentially consistent. */
#include "server/lobby/upload.h"

#include "common/text/text.h"
#include "server/lobby/match_launcher.h"
#include "server/lobby/room.h"
#include "server/lobby/settings.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_AT_ONCE = 8 };
#define UPLOAD_TIME (60 * SP_SECOND)

struct sp_upload {
    atomic_int references;
    atomic_bool decoded;      /* publishes what the errand has written */
    uint32_t sender;          /* a member's number */
    sp_address_budget *payer; /* for the lobby's thread alone */
    sp_time deadline;
    char name[sizeof(spate_Upload){0}.name];
    int max_cells;
    uint8_t *bytes;
    size_t size, received;
    bool valid;
    sp_named_map map;
    sp_error error;
};

const sp_named_map *sp_upload_map(const sp_upload *upload) {
    return &upload->map;
}

sp_upload *sp_upload_retain(sp_upload *upload) {
    if (upload) upload->references++;
    return upload;
}

void sp_upload_release(sp_upload *upload) {
    if (!upload || --upload->references > 0) return;
    if (upload->valid) sp_map_destroy(&upload->map.map);
    free(upload->bytes);
    free(upload);
}

void sp_upload_cancel(sp_room *room) {
    if (!room->upload) return;
    room->lobby->uploads--;
    room->upload->payer->uploads--;
    sp_upload_release(room->upload);
    room->upload = NULL;
}

static void decode(void *argument) {
    sp_upload *upload = argument;
    bool cancelled = upload->references == 1;
    upload->valid =
        !cancelled && sp_map_from_upload(&upload->map, upload->name, upload->bytes, upload->size,
                                         upload->max_cells, &upload->error);
    free(upload->bytes);
    upload->bytes = NULL;
    upload->decoded = true;
    sp_upload_release(upload);
}

static bool begin(sp_connection *sender, const spate_Upload *part, sp_error *error) {
    sp_room *room = sender->room;
    sp_lobby *lobby = room->lobby;
    sp_upload_cancel(room);
    if (!lobby->config.allows_uploads)
        return sp_fail(error,
                       "This server takes no uploads. Its operator can add --allow-uploads.");
    if (!part->size || part->size > SP_MAX_UPLOAD_BYTES)
        return sp_fail(error, "A picture may have 1 to %s bytes.",
                       sp_grouped(SP_MAX_UPLOAD_BYTES).text);
    if (lobby->uploads >= MAX_AT_ONCE)
        return sp_fail(error, "The server is taking %d uploads already. Try again in a moment.",
                       MAX_AT_ONCE);
    sp_address_budget *payer = &sender->guard->budget;
    if (payer->uploads >= sp_budget_share_of(MAX_AT_ONCE) && !sp_connection_is_exempt(sender))
        return sp_fail(error, "Your address is sending %d pictures already. Try again in a moment.",
                       payer->uploads);
    if (!sp_admission_charge(sender, lobby->config.limits.max_upload_cells, error)) return false;
    sp_upload *upload = calloc(1, sizeof *upload);
    if (!upload) return sp_fail(error, "The server is out of memory.");
    upload->references = 1;
    upload->sender = sender->member.number;
    upload->payer = payer;
    upload->deadline = lobby->now + UPLOAD_TIME;
    upload->max_cells = lobby->config.limits.max_upload_cells;
    upload->size = part->size;
    upload->bytes = malloc(upload->size);
    SP_TEXT_SET(upload->name, part->name);
    room->upload = upload;
    lobby->uploads++;
    payer->uploads++;
    if (upload->bytes) return true;
    sp_upload_cancel(room);
    return sp_fail(error, "The server is out of memory.");
}

bool sp_upload_receive(sp_connection *sender, spate_Upload *part, sp_error *error) {
    sp_room *room = sender->room;
    sp_text_clean(part->name, false);
    if (part->offset == 0 && !begin(sender, part, error)) return false;
    sp_upload *upload = room->upload;
    if (!upload || upload->sender != sender->member.number)
        return true; /* the rest of one that was refused */
    if (part->offset != upload->received || !part->part.size ||
        part->part.size > upload->size - upload->received) {
        sp_upload_cancel(room);
        return sp_fail(error, "The parts of a picture must come in order, and add up to its size.");
    }
    memcpy(upload->bytes + upload->received, part->part.bytes, part->part.size);
    upload->received += part->part.size;
    if (upload->received < upload->size) return true;
    const sp_services *services = &room->lobby->services;
    if (services->run_background_job)
        services->run_background_job(services->context, decode, sp_upload_retain(upload));
    else
        decode(sp_upload_retain(upload));
    return true;
}

static bool put_to_use(sp_room *room, sp_error *error) {
    sp_upload *upload = room->upload;
    if (!upload->decoded) return sp_fail(error, "The picture did not arrive within a minute.");
    if (!upload->valid) return sp_fail(error, "%s", upload->error.text);
    if (room->live) return sp_fail(error, "A match began before the picture was read.");
    return sp_settings_use_upload(room, upload, error);
}

void sp_upload_review(sp_room *room) {
    const sp_upload *upload = room->upload;
    if (!upload || (!upload->decoded && room->lobby->now < upload->deadline)) return;
    sp_error error;
    bool used = put_to_use(room, &error);
    sp_connection *member;
    SP_EACH_MEMBER(member, room)
        if (!used && member->member.number == upload->sender)
            sp_connection_reject_request(member, spate_REASON_BAD_VALUE, "%s", error.text);
    sp_upload_cancel(room);
}
