CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- a deleted account's is never used again
    name TEXT NOT NULL,
    name_key INTEGER NOT NULL UNIQUE,
    role INTEGER NOT NULL DEFAULT 0,
    created INTEGER NOT NULL -- like every time here, in seconds since 1970
) STRICT;
