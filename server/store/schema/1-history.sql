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

-- How many accounts have each rating, so that finding a rank need not count them all.
CREATE TABLE rating_counts (rating INTEGER PRIMARY KEY, accounts INTEGER NOT NULL) STRICT;
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    INSERT INTO rating_counts VALUES (new.rating, 1) ON CONFLICT DO UPDATE SET accounts = accounts + 1;
END;
CREATE TRIGGER rating_changed AFTER UPDATE OF rating ON ratings BEGIN
    UPDATE rating_counts SET accounts = accounts - 1 WHERE rating = old.rating;
    INSERT INTO rating_counts VALUES (new.rating, 1) ON CONFLICT DO UPDATE SET accounts = accounts + 1;
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    UPDATE rating_counts SET accounts = accounts - 1 WHERE rating = old.rating;
END;

-- Results that the webhook has yet to take.
CREATE TABLE webhook_posts (result INTEGER PRIMARY KEY REFERENCES results) STRICT;
