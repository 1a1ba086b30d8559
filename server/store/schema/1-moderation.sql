CREATE TABLE bans (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    mute INTEGER NOT NULL,
    account INTEGER NOT NULL, -- or 0; a ban outlasts its account
    device INTEGER NOT NULL,  -- the first 8 bytes of its id, or 0
    target TEXT NOT NULL,     -- a name; or with neither of those, an address or a network
    reason TEXT NOT NULL,
    moderator TEXT NOT NULL,
    created INTEGER NOT NULL,
    ends INTEGER NOT NULL -- 0 for never
) STRICT;

CREATE TABLE forbidden_names (pattern TEXT NOT NULL UNIQUE) STRICT;

CREATE TABLE moderation_record (
    id INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    moderator TEXT NOT NULL,
    action TEXT NOT NULL
) STRICT;
