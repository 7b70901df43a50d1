CREATE TABLE games (
    id          INTEGER PRIMARY KEY,
    game_id     TEXT NOT NULL UNIQUE,
    room        TEXT NOT NULL,
    rules       TEXT NOT NULL,
    width       INTEGER NOT NULL,
    height      INTEGER NOT NULL,
    snakes      INTEGER NOT NULL,
    seed        INTEGER NOT NULL,
    seed_chosen INTEGER NOT NULL,
    started_at  INTEGER NOT NULL, -- Unix milliseconds
    players     TEXT NOT NULL,    -- JSON
    turn        INTEGER NOT NULL,
    score       INTEGER NOT NULL,
    has_clock   INTEGER NOT NULL, -- it moves by itself, so it resumes when the relay starts
    live        TEXT NOT NULL,    -- JSON: the driver, the seats and their keys
    end_reason  TEXT,
    ranked_as   TEXT,             -- the ranking that it counts in, if any
    ranked_name TEXT
) STRICT;

CREATE INDEX unfinished_games ON games (id) WHERE end_reason IS NULL;
CREATE INDEX ranked_games ON games (ranked_as, score DESC, turn, id) WHERE ranked_as IS NOT NULL;

CREATE TABLE turns (
    game INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    step TEXT NOT NULL, -- JSON, as in an export
    PRIMARY KEY (game, turn)
) STRICT, WITHOUT ROWID;

-- Each room's latest game.
CREATE TABLE rooms (
    name TEXT PRIMARY KEY,
    game INTEGER NOT NULL UNIQUE
) STRICT, WITHOUT ROWID;

CREATE TABLE ratings (
    kind        TEXT NOT NULL,
    name        TEXT NOT NULL,
    rating      REAL NOT NULL,
    uncertainty REAL NOT NULL,
    games       INTEGER NOT NULL,
    PRIMARY KEY (kind, name)
) STRICT, WITHOUT ROWID;

CREATE INDEX best_ratings ON ratings (rating - 3 * uncertainty DESC);

-- What each forwarded call did, so that one repeated in a hand-over is not applied twice.
CREATE TABLE receipts (
    call_id TEXT PRIMARY KEY,
    effect  TEXT NOT NULL, -- JSON
    at      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
