-- The rooms that come back after a restart.
CREATE TABLE rooms (
    name TEXT PRIMARY KEY,
    state TEXT NOT NULL, -- JSON, as server/room/saved_room.c writes it
    failed_starts INTEGER NOT NULL -- of the server, since the room last got anywhere
) STRICT;
