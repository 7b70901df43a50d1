-- The players who have joined. A removed player has no key, and keeps a row for their games' sake.
CREATE TABLE accounts (
    player_id TEXT PRIMARY KEY,
    name      TEXT NOT NULL,
    room      TEXT NOT NULL UNIQUE, -- the home room
    key_hash  BLOB UNIQUE           -- SHA-256
) STRICT, WITHOUT ROWID;

-- At most one row.
CREATE TABLE join_code (code TEXT NOT NULL) STRICT;

-- The games with which each player is credited, in person or through an AI or the autopilot.
CREATE TABLE player_games (
    player_id  TEXT NOT NULL,
    game       INTEGER NOT NULL,
    is_unaided INTEGER NOT NULL, -- the player made every move by hand
    PRIMARY KEY (player_id, game)
) STRICT, WITHOUT ROWID;

CREATE INDEX players_of_game ON player_games (game);

-- A rating's key gains the player's id, which is '' for someone who has no account. Where there is
-- an id, `name` is the label of the player's AI, or '' for the person.
CREATE TABLE new_ratings (
    kind        TEXT NOT NULL,
    name        TEXT NOT NULL,
    rating      REAL NOT NULL,
    uncertainty REAL NOT NULL,
    games       INTEGER NOT NULL,
    wins        INTEGER NOT NULL DEFAULT 0,
    draws       INTEGER NOT NULL DEFAULT 0,
    losses      INTEGER NOT NULL DEFAULT 0,
    player_id   TEXT NOT NULL,
    PRIMARY KEY (player_id, kind, name)
) STRICT, WITHOUT ROWID;

INSERT INTO new_ratings SELECT *, '' FROM ratings;
DROP TABLE ratings;
ALTER TABLE new_ratings RENAME TO ratings;
CREATE INDEX best_ratings ON ratings (rating - 3 * uncertainty DESC);
ALTER TABLE earlier_ratings ADD COLUMN player_id TEXT NOT NULL DEFAULT '';
