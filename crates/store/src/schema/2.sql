-- A ranked game that its player did not play against the clock.
ALTER TABLE games ADD COLUMN step_by_step INTEGER NOT NULL DEFAULT 0;

-- A rated match counts in the ranking 'arena'.
UPDATE games SET ranked_as = 'arena'
WHERE rules = 'arena' AND NOT seed_chosen AND end_reason IN ('last_alive', 'draw', 'turn_limit');

-- Each rated match, in the order rated, so that the ratings can be recomputed without one.
-- A row outlives its game's pruning.
CREATE TABLE results (
    id      INTEGER PRIMARY KEY,
    game_id TEXT NOT NULL UNIQUE,
    places  TEXT NOT NULL -- JSON
) STRICT;

-- The ratings before the first row of `results`. Version 1 did not record the order of its matches.
CREATE TABLE earlier_ratings AS SELECT * FROM ratings;

-- One row, with the marker that the file had before its latest one: see header.rs.
CREATE TABLE previous_mark (mark INTEGER NOT NULL) STRICT;
INSERT INTO previous_mark VALUES (0);
