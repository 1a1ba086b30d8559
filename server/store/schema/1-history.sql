CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    match BLOB NOT NULL UNIQUE,
    public INTEGER NOT NULL,
    line TEXT NOT NULL -- JSON, as the API gives it
) STRICT;
CREATE INDEX public_results ON results (id) WHERE public;

CREATE TABLE participants (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    result INTEGER NOT NULL REFERENCES results,
    team INTEGER NOT NULL,
    name TEXT NOT NULL, -- that the account played under
    public INTEGER NOT NULL,
    time INTEGER NOT NULL,
    rating INTEGER, -- after the match, if that was rated
    PRIMARY KEY (account, result, team, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX public_matches ON participants (account, result) WHERE public;
CREATE INDEX rating_history ON participants (account, result, time, rating) WHERE rating NOT NULL;

CREATE TABLE ratings (
    account INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    mu REAL NOT NULL,
    sigma REAL NOT NULL,
    rating INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    wins INTEGER NOT NULL
) STRICT;
CREATE INDEX leaderboard ON ratings (rating DESC, account);

-- Results that the webhook has yet to take.
CREATE TABLE webhook_posts (result INTEGER PRIMARY KEY REFERENCES results) STRICT;
