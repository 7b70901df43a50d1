-- Races and leagues. A game's result is written here in the transaction that saves the game.
CREATE TABLE events (
    name      TEXT PRIMARY KEY,
    title     TEXT NOT NULL,
    rules     TEXT NOT NULL,
    seed      INTEGER NOT NULL,
    settings  TEXT NOT NULL, -- JSON
    status    TEXT NOT NULL,
    closes_at INTEGER        -- Unix milliseconds
) STRICT;
CREATE INDEX unclosed_events ON events (name) WHERE status != 'closed';

-- Each attempt at a race, as it stood when it ended or the race closed.
CREATE TABLE attempts (
    event   TEXT NOT NULL,
    entrant TEXT NOT NULL,
    player  TEXT NOT NULL, -- JSON
    game_id TEXT UNIQUE,   -- a built-in bot's game is not saved
    score   INTEGER NOT NULL,
    steps   INTEGER NOT NULL,
    is_over INTEGER NOT NULL
) STRICT;
CREATE INDEX attempts_of_event ON attempts (event, entrant);
CREATE INDEX attempts_of_entrant ON attempts (entrant, event);
CREATE INDEX unfinished_attempts ON attempts (event) WHERE NOT is_over;

-- A league's entrants. From its start on, `number` counts from 0 in the order of the draw.
CREATE TABLE entries (
    event   TEXT NOT NULL,
    number  INTEGER NOT NULL,
    entrant TEXT NOT NULL,
    player  TEXT NOT NULL, -- JSON
    method  TEXT NOT NULL,
    PRIMARY KEY (event, number)
) STRICT, WITHOUT ROWID;

-- A league's pairings, numbered in the order in which they were scheduled.
CREATE TABLE duels (
    event      TEXT NOT NULL,
    number     INTEGER NOT NULL,
    round      INTEGER NOT NULL,
    first      INTEGER NOT NULL, -- the number of an entry
    second     INTEGER,          -- NULL for a bye
    room       TEXT UNIQUE,
    game_id    TEXT UNIQUE,
    outcome    TEXT,             -- JSON
    decided_at INTEGER,          -- Unix milliseconds
    PRIMARY KEY (event, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX undecided_duels ON duels (event) WHERE outcome IS NULL;
