-- Random keys that the server made for itself, in hexadecimal.
CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
