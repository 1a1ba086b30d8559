#include "server/recorder/recording_file.h"

#include "common/text/text.h"
#include "server/replay/container.h"
#include "server/replay/origin.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ROOM_LETTERS = 32, SHARED_READ = S_IRGRP | S_IROTH };

/* A room's name is a stranger's text: only its plain letters and digits reach the file system. */
static void name_room(char plain[ROOM_LETTERS + 1], const char *room) {
    size_t size = 0;
    for (bool gap = false; *room && size + 1 < ROOM_LETTERS; room++) {
        bool kept = (uint8_t)*room < 0x80 && isalnum(*room);
        if (kept && gap && size) plain[size++] = '-';
        if (kept) plain[size++] = (char)tolower(*room);
        gap = !kept;
    }
    sp_text_copy(plain + size, ROOM_LETTERS + 1 - size, size ? "" : "room");
}

sp_recording_file_name sp_recording_file_name_of(const sp_replay_label *label, int number) {
    char room[ROOM_LETTERS + 1];
    char date[32] = "";
    struct tm parts;
    name_room(room, label->room);
    if (gmtime_r(&(time_t){label->started}, &parts))
        strftime(date, sizeof date, "%Y%m%d-%H%M%S", &parts);
    sp_recording_file_name name;
    snprintf(name.text, sizeof name.text, "%s%s-%s",
             label->origin.is_private ? SP_PRIVATE_PREFIX : "", date, room);
    if (number > 1) sp_text_append(name.text, sizeof name.text, "_%d", number);
    sp_text_append(name.text, sizeof name.text, ".spate");
    return name;
}

static const char *without_prefix(const char *name) {
    size_t size = strlen(SP_PRIVATE_PREFIX);
    return strncmp(name, SP_PRIVATE_PREFIX, size) == 0 ? name + size : name;
}

bool sp_recording_file_has_dated_name(const char *name) {
#define DIGITS "[0-9][0-9]"
    static const char DATED[] = DIGITS DIGITS DIGITS DIGITS "-" DIGITS DIGITS DIGITS "-*.spate";
    return fnmatch(DATED, without_prefix(name), 0) == 0;
}

/* The origin is the second chunk. */
uint32_t sp_recording_file_owner(int file) {
    uint8_t bytes[SP_CHUNK_HEAD_BYTES + SP_MAX_ORIGIN_BYTES];
    if (pread(file, bytes, sizeof bytes, SP_PREAMBLE_BYTES) != sizeof bytes) return 0;
    off_t setup_size = (off_t)sp_take_fixed(&(sp_byte_reader){.rest = {bytes + 1, 4}}, 4);
    off_t at = SP_PREAMBLE_BYTES + SP_CHUNK_HEAD_BYTES + setup_size + SP_CHECKSUM_BYTES;
    sp_origin origin;
    return pread(file, bytes, sizeof bytes, at) == sizeof bytes && bytes[0] == SP_CHUNK_ORIGIN &&
                   sp_origin_read((sp_bytes){bytes + SP_CHUNK_HEAD_BYTES, SP_MAX_ORIGIN_BYTES},
                                  &origin)
               ? origin.owner
               : 0;
}

static sp_replay *read_replay(int file, size_t size) {
    uint8_t *bytes = size && size <= SP_MAX_REPLAY_BYTES ? malloc(size) : NULL;
    if (!bytes) return NULL;
    size_t got = 0;
    while (got < size) {
        ssize_t count = read(file, bytes + got, size - got);
        if (count <= 0) break;
        got += (size_t)count;
    }
    sp_error error;
    return sp_replay_open(bytes, got, &error);
}

static bool is_named_after(const sp_replay_label *label, const char *name) {
    const char *mark = strrchr(name, '_');
    long number = mark ? strtol(mark + 1, NULL, 10) : 1;
    return number >= 1 && number <= SP_MAX_NAMESAKES &&
           strcmp(name, sp_recording_file_name_of(label, (int)number).text) == 0;
}

/* Release 1 stored neither the name nor the origin. But its names follow from the label, and it let
 * only the owner read a private file. Under a umask that does the same to every file, one that
 * still has its public name is taken for public. */
static sp_recording_facts infer_facts(const sp_replay *replay, const char *name, mode_t mode,
                                      mode_t creation_mask) {
    sp_replay_label label = replay->label;
    bool masked = (creation_mask & SHARED_READ) == SHARED_READ;
    label.origin.is_private = !(mode & SHARED_READ) && !(masked && is_named_after(&label, name));
    return (sp_recording_facts){label.origin.is_private, is_named_after(&label, name)};
}

sp_replay *sp_recording_file_read(int file, const char *name, mode_t creation_mask,
                                  sp_recording_facts *facts) {
    struct stat status;
    sp_replay *replay =
        fstat(file, &status) == 0 ? read_replay(file, (size_t)status.st_size) : NULL;
    *facts = (sp_recording_facts){0};
    if (!replay) return NULL;
    *facts = replay->has_origin ? (sp_recording_facts){replay->label.origin.is_private,
                                                       strcmp(name, replay->given_name) == 0}
                                : infer_facts(replay, name, status.st_mode, creation_mask);
    facts->is_private |= without_prefix(name) != name;
    facts->is_untouched &=
        (replay->complete || replay->cut_short) && status.st_nlink == 1 && status.st_mode & S_IWUSR;
    return replay;
}
