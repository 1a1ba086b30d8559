/* The framing of a .spate file: a preamble, and then chunks. Each checksum is seeded with the one
 * before it, so a chunk is valid only at its own place in its own file. */
#pragma once

#include "server/replay/byte_buffer.h"
#include "server/replay/replay.h"

enum { SP_PREAMBLE_BYTES = 40, SP_CHUNK_HEAD_BYTES = 6, SP_CHECKSUM_BYTES = 8 };

/* A reader passes over a kind that it does not know only if that is a small letter. */
enum {
    SP_CHUNK_SETUP = 'S',
    SP_CHUNK_CHECKPOINT = 'C',
    SP_CHUNK_TICKS = 'T',
    SP_CHUNK_RESULT = 'R',
    SP_CHUNK_NAME = 'n',
    SP_CHUNK_CHAT = 'c',
    SP_CHUNK_ORIGIN = 'o',
    SP_CHUNK_FILE_NAME = 'f',
    SP_CHUNK_CREDITS = 'w',
};

/* `chain` is the last checksum. */
void sp_preamble_write(sp_byte_buffer *file, uint64_t *chain, int container_version,
                       int rules_version);
void sp_chunk_write(sp_byte_buffer *file, uint64_t *chain, uint8_t kind, sp_bytes body);

/* Fills the replay's versions and release. Refuses what this release cannot play. */
bool sp_preamble_read(sp_byte_reader *file, uint64_t *chain, sp_replay *replay, sp_error *error);

typedef struct {
    enum { SP_CHUNK_VALID, SP_CHUNK_CUT, SP_CHUNK_DAMAGED } state;
    uint8_t kind;
    sp_bytes body;
} sp_chunk;

sp_chunk sp_chunk_read(sp_byte_reader *file, uint64_t *chain);

/* Fills in the error for a file that is newer than this release, and returns false. */
bool sp_refuse_newer(const sp_replay *replay, const char *what, sp_error *error);
