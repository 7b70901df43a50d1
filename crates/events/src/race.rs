//! A race: attempts at one classic game, of which each entrant's best counts.

use std::cmp::Reverse;

use snake_game::Entrant;
use snake_shared::{
    engine::{Rng, Ruleset, Seed, Size},
    ids::GameId,
    wire::MAX_STEPS_WITHOUT_FOOD,
};
use snake_solver::bots::BuiltInBot;

use crate::table::{Row, assign_places};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Race {
    pub attempts_allowed: u32,
    /// Oldest first.
    pub attempts: Vec<Attempt>,
}

/// An attempt as it stands, whether it is over, running or abandoned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    pub entrant: Entrant,
    /// `None` for a built-in bot, whose game is not saved.
    pub game_id: Option<GameId>,
    pub score: u32,
    pub steps: u32,
}

impl Race {
    /// A race in which each of `bots` has set a score.
    pub(crate) fn new(
        attempts_allowed: u32,
        rules: Ruleset,
        seed: Seed,
        bots: &[BuiltInBot],
    ) -> Self {
        let bots = BuiltInBot::ALL.iter().filter(|bot| bots.contains(bot));
        let attempts = bots.filter_map(|&bot| Attempt::by_bot(bot, rules, seed)).collect();
        Self { attempts_allowed, attempts }
    }

    /// Each entrant's best attempt, best first.
    pub(crate) fn rows(&self) -> Vec<Row> {
        let mut attempts: Vec<_> = self.attempts.iter().collect();
        attempts.sort_by_key(|attempt| &attempt.entrant.id);
        let by_entrant = attempts.chunk_by(|a, b| a.entrant.id == b.entrant.id);
        let mut rows: Vec<_> = by_entrant.filter_map(row_of).collect();
        rows.sort_by_key(|row| (Reverse(row.score), row.steps));
        let results: Vec<_> = rows.iter().map(|row| (row.score, row.steps)).collect();
        assign_places(&mut rows, |row| results[row]);
        rows
    }
}

fn row_of(attempts: &[&Attempt]) -> Option<Row> {
    let best = attempts.iter().min_by_key(|attempt| (Reverse(attempt.score), attempt.steps))?;
    // Someone without a key may have given their name only after their best attempt.
    let named = if best.entrant.player.player_id.is_some() { best } else { attempts.last()? };
    Some(Row {
        steps: Some(best.steps),
        attempts: Some(attempts.len() as u32),
        game_id: best.game_id.clone(),
        ..Row::new(named.entrant.clone(), best.score)
    })
}

impl Attempt {
    fn by_bot(bot: BuiltInBot, rules: Ruleset, seed: Seed) -> Option<Self> {
        let mut position = rules.start(seed, Size::STANDARD, 1).ok()?;
        let mut rng = Rng::new(seed.get());
        let mut ate_on = 0;
        while !position.is_over() && position.turn - ate_on < MAX_STEPS_WITHOUT_FOOD {
            let direction = bot.choose(&position, 0, &mut rng);
            if seed.play(&mut position, &[direction]).ok()?.is_some() {
                ate_on = position.turn;
            }
        }
        let entrant = Entrant::bot(bot.name(), 0);
        Some(Self { entrant, game_id: None, score: position.score(), steps: position.turn })
    }
}
