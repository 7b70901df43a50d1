-- The room of each deleted match. A seat key begins with the id of the match that issued it, and
-- stays valid through that match's rematches.
CREATE TABLE deleted_matches (
    game_id TEXT PRIMARY KEY,
    room    TEXT NOT NULL
) STRICT, WITHOUT ROWID;
