/* Sends boards through the picture encoder and a reader, with no server in between. */
#pragma once

#include "common/snapshot/reader.h"
#include "server/stream/picture_encoder.h"

typedef struct {
    sp_picture_encoder *encoder;
    sp_box all, held; /* regions: those of the map, and those that the reader has */
    sp_coded_region *regions;
    uint8_t *bytes;
} picture_layer;

typedef struct {
    int detail;
    picture_layer view, overview;
    uint8_t *bytes;
    sp_snapshot_reader reader;
} picture_stream;

picture_stream open_picture_stream(int map_width, int map_height, int detail);
void close_picture_stream(picture_stream *stream);

/* The snapshot for a viewer of these regions who got all before it. It lasts until the next. */
sp_snapshot encode_board(picture_stream *stream, const sp_board *board, sp_box regions);

/* Also requires that the stream's reader takes it. */
sp_snapshot send_board(picture_stream *stream, const sp_board *board, sp_box regions);

/* `Frame.checksum` of the whole board at detail 1. */
uint32_t checksum_of_board(const sp_board *board);

/* Requires that a picture at detail 1 is the board inside its area, and empty outside. */
void assert_shows_board(const sp_picture *picture, const sp_board *board);

uint32_t hash_picture(const sp_picture *picture);

/* The keyframe that docs/snapshots.md gives, of a map of 4 by 2 cells. */
sp_snapshot example_snapshot(void);

/* An empty board that belongs to no world, and so can have any teams. */
sp_board make_board(int width, int height);
void free_board(sp_board *board);

/* Gives that share of the cells a particle of one of the teams, or none. */
void scatter_particles(sp_board *board, int percent, int teams, uint64_t *chance);
