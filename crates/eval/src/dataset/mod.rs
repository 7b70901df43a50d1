//! `snake-mcp dataset`: positions as JSON Lines, with a proved label for every move.
//!
//! Positions are labelled in batches, on every core, and are then written in order. So the output
//! does not depend on the number of cores, and only one batch is in memory at a time.

mod filter;
mod options;
mod row;
mod self_play;

use std::{fmt, io::Write};

use rayon::prelude::*;
use snake_shared::{
    engine::{Rng, Seed},
    record::Record,
    text::count,
};
use snake_solver::history::History;
use snake_system::progress::ProgressDisplay;

pub use self::options::DatasetOptions;
use self::{
    filter::PositionFilter,
    row::{Prompter, Row, Sample, Source},
};
use crate::suites::held_out;

const DEFAULT_COUNT: u32 = 1000;
/// How many games of self-play are in a batch, for each core.
const GAMES_PER_CORE: usize = 8;
/// How many turns of a saved game are in a batch.
const TURNS_PER_BATCH: usize = 512;

/// A dataset that is being written.
pub struct Dataset<W> {
    options: DatasetOptions,
    prompter: Prompter,
    filter: PositionFilter,
    out: W,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    rows: usize,
    rows_with_trap: usize,
    rows_with_unknown: usize,
    held_out_games: usize,
    /// The positions of saved games that were duplicates or were held out.
    known_positions: usize,
}

impl<W: Write> Dataset<W> {
    /// # Errors
    ///
    /// Fails if the options are invalid, or the file of instructions cannot be used.
    pub fn new(options: DatasetOptions, out: W) -> anyhow::Result<Self> {
        Ok(Self {
            prompter: options.prompter()?,
            filter: PositionFilter::new(!options.include_eval),
            options,
            out,
            tally: Tally::default(),
        })
    }

    /// Writes `--count` positions from self-play.
    ///
    /// # Errors
    ///
    /// Fails if the board is invalid, or the output cannot be written.
    pub fn generate(&mut self) -> anyhow::Result<()> {
        let settings = self.options.board()?;
        let total = *self.options.count.get_or_insert(DEFAULT_COUNT);
        let progress = ProgressDisplay::new(total as usize, "positions");
        let mut rng = Rng::new(self.options.seed);
        while !self.is_full() {
            let games = GAMES_PER_CORE * rayon::current_num_threads();
            let seeds = Vec::from_iter((0..games).map(|_| Seed::from_bits(rng.next_u64())));
            let prompter = &self.prompter;
            let play = |seed| self_play::groups(&settings, seed, prompter);
            let groups: Vec<_> = seeds.into_par_iter().flat_map_iter(play).collect();
            for group in groups {
                // A group is dropped whole with its trap, which keeps the share of traps.
                let mut rows = group.iter();
                if let Some(trap) = rows.next()
                    && self.write(trap)?
                {
                    for row in rows {
                        self.write(row)?;
                    }
                }
            }
            progress.advance_to(self.tally.rows);
        }
        Ok(())
    }

    /// Writes the positions of a verified classic game, each with the move that was played. A match
    /// has none.
    ///
    /// # Errors
    ///
    /// Fails if the output cannot be written.
    pub fn add_game(&mut self, record: &Record) -> anyhow::Result<()> {
        let Some(history) = History::of(record) else { return Ok(()) };
        let size = record.start.board.size();
        if !self.options.include_eval
            && record.seed.is_some_and(|seed| held_out::is_default_game(size, seed))
        {
            self.tally.held_out_games += 1;
            return Ok(());
        }
        let mut steps_since_food = 0;
        let mut turns = Vec::new();
        for (turn, step) in history.turns().zip(&record.turns) {
            turns.push((turn, step.moves[0], steps_since_food));
            steps_since_food = if step.food.is_some() { 0 } else { steps_since_food + 1 };
        }
        for batch in turns.chunks(TURNS_PER_BATCH) {
            if self.is_full() {
                break;
            }
            let Self { prompter, options, .. } = &*self;
            let label = |&(turn, played, steps_since_food): &_| {
                let sample = Sample { position: history.position(turn)?, steps_since_food };
                if options.mistakes && !sample.dies_after(played) {
                    return None;
                }
                let row = Row::new(&sample, Source::Saved(&record.game_id, played), prompter);
                (!options.mistakes || row.has_safe_move).then_some(row)
            };
            for row in batch.par_iter().filter_map(label).collect::<Vec<_>>() {
                if !self.write(&row)? && !self.is_full() {
                    self.tally.known_positions += 1;
                }
            }
        }
        Ok(())
    }

    /// Whether `--count` positions have been written.
    pub fn is_full(&self) -> bool {
        self.options.count.is_some_and(|count| self.tally.rows >= count as usize)
    }

    /// Flushes the output, and returns a summary of it.
    ///
    /// # Errors
    ///
    /// Fails if the output cannot be written, or has no position.
    pub fn finish(mut self) -> anyhow::Result<String> {
        self.out.flush()?;
        let summary = self.tally.to_string();
        anyhow::ensure!(self.tally.rows > 0, summary);
        Ok(summary)
    }

    /// Writes `row`, unless it is a duplicate, is held out or is one too many. Returns whether it
    /// did.
    fn write(&mut self, row: &Row) -> std::io::Result<bool> {
        if self.is_full() || !self.filter.admit(&row.position) {
            return Ok(false);
        }
        writeln!(self.out, "{}", row.json)?;
        self.tally.rows += 1;
        self.tally.rows_with_trap += usize::from(row.has_trap);
        self.tally.rows_with_unknown += usize::from(row.has_unknown_move);
        Ok(true)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rows, rows_with_trap, rows_with_unknown, held_out_games, known_positions } =
            *self;
        match rows {
            0 => write!(f, "there is no position to write.")?,
            _ => write!(
                f,
                "Wrote {}: {rows_with_trap} with a trap, and {rows_with_unknown} with a move that \
                 is unknown.",
                count(rows, "position")
            )?,
        }
        if known_positions > 0 {
            let positions = count(known_positions, "position");
            write!(f, " Left out: {positions}, as duplicates or because eval tests them.")?;
        }
        if held_out_games > 0 {
            write!(
                f,
                " Left out: {} on the seeds that eval tests by default. Play others with eval \
                 --seed 1000, or keep them with --include-eval.",
                count(held_out_games, "game")
            )?;
        }
        Ok(())
    }
}
