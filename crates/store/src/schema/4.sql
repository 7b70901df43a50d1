-- JSON: the position before the first turn, unless it is the one that the seed gives.
ALTER TABLE games ADD COLUMN start TEXT;
