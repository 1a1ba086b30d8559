/* Clients with keys, for tests of accounts and moderation. */
#pragma once

#include "tests/support/party.h"

#include <jansson.h>

/* The latest of each that was sent to a client given to `listen_to`. */
typedef struct {
    spate_DeviceLink link;
    spate_Vote vote;
    json_t *document;
} heard;

static inline void note_heard(void *self, const spate_ServerMessage *message) {
    heard *latest = ((client *)self)->context;
    const sp_bytes *json = &message->kind.document.json;
    if (message->which_kind == spate_ServerMessage_device_link_tag)
        latest->link = message->kind.device_link;
    if (message->which_kind == spate_ServerMessage_vote_tag) latest->vote = message->kind.vote;
    if (message->which_kind != spate_ServerMessage_document_tag) return;
    json_decref(latest->document);
    latest->document = json_loadb((const char *)json->data, json->size, 0, NULL);
    require(latest->document);
}

static inline void listen_to(client *member, heard *latest) {
    member->on_message = note_heard;
    member->context = latest;
}

static inline rig *open_server(int teams, int bots) {
    rig *world = create_gentle_rig(teams, bots);
    rig_use_store(world, NULL);
    rig_start(world);
    return world;
}

static inline void close_server(rig *world, heard *latest) {
    if (latest) json_decref(latest->document);
    rig_destroy(world);
}

static inline void restart(rig *world) {
    rig_stop(world);
    rig_start(world);
}

/* `device` is any word that tells one key from another. */
static inline sp_device_key key_of(const char *device) {
    sp_device_key key;
    char bytes[SP_KEY_BYTES] = "";
    snprintf(bytes, sizeof bytes, "%s", device);
    require(sp_device_key_init(&key, (const uint8_t *)bytes, "here:7447"));
    return key;
}

static inline client *sign_in(rig *world, const char *device, const char *name, int host) {
    sp_device_key key = key_of(device);
    client *self = rig_connect_with_key(world, name, NULL, host, &key);
    rig_run(world, 120);
    return self;
}

static inline client *enter(rig *world, const char *device, const char *name, int host,
                            spate_Join join) {
    sp_device_key key = key_of(device);
    client *self = rig_connect_with_key(world, name, NULL, host, &key);
    sp_link_join(&self->link, &join);
    rig_run(world, 120);
    return self;
}
#define ENTER(world, device, name, host, ...) \
    enter(world, device, name, host, (spate_Join){__VA_ARGS__})

/* Starts a match against a bot in a room of its own, and leaves. Returns whether that gave it an
 * account. */
static inline bool play_once(rig *world, const char *device, const char *name, int host) {
    client *self = ENTER(world, device, name, host, .play = true, .create = true);
    SEND(self, start, 0);
    bool claimed = self->link.account.name[0];
    SEND(self, abort, 0);
    SEND(self, leave, 0);
    rig_forget(self);
    return claimed;
}

/* Its device is known by its name too. It is in no room. */
static inline client *account_of(rig *world, const char *name, int host) {
    require(play_once(world, name, name, host));
    return sign_in(world, name, name, host);
}

static inline const char *entry_text(const heard *latest, size_t index, const char *key) {
    const json_t *entry = json_array_get(json_object_get(latest->document, "entries"), index);
    const char *text = json_string_value(json_object_get(entry, key));
    require(text);
    return text;
}

static inline uint32_t entry_number(const heard *latest, size_t index, const char *key) {
    const json_t *entry = json_array_get(json_object_get(latest->document, "entries"), index);
    return (uint32_t)json_integer_value(json_object_get(entry, key));
}

static inline size_t entry_count(const heard *latest) {
    return json_array_size(json_object_get(latest->document, "entries"));
}
