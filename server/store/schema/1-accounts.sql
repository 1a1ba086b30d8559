CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT, -- a deleted account's is never used again
    name TEXT NOT NULL,
    name_key INTEGER NOT NULL UNIQUE,
    role INTEGER NOT NULL DEFAULT 0,
    created INTEGER NOT NULL -- like every time here, in seconds since 1970
) STRICT;
CREATE INDEX staff ON accounts (role) WHERE role > 0;

CREATE TABLE devices (
    id BLOB PRIMARY KEY, -- SHA-256 of its public key and the site that it signs for
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    added INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX devices_of_account ON devices (account);
