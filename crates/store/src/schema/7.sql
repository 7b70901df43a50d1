-- Ratings are kept for each mode. Every earlier match had the standard rules.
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
    rules       TEXT NOT NULL,
    PRIMARY KEY (player_id, kind, name, rules)
) STRICT, WITHOUT ROWID;
INSERT INTO new_ratings SELECT *, 'arena' FROM ratings;
DROP TABLE ratings;
ALTER TABLE new_ratings RENAME TO ratings;
CREATE INDEX best_ratings ON ratings (rules, rating - 3 * uncertainty DESC);
ALTER TABLE earlier_ratings ADD COLUMN rules TEXT NOT NULL DEFAULT 'arena';
ALTER TABLE results ADD COLUMN rules TEXT NOT NULL DEFAULT 'arena';

-- So are the rankings of classic games.
DROP INDEX ranked_games;
CREATE INDEX ranked_games ON games (ranked_as, rules, score DESC, turn, id)
    WHERE ranked_as IS NOT NULL;
