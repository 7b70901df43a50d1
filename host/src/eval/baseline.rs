//! The players that need no model.

use snake_shared::{
    autopilot::Autopilot,
    bots::BuiltInBot,
    engine::{Direction, Game, Rng, Seed},
};

use super::{
    attempt::{Attempt, Ending, GameLog},
    settings::Settings,
};

/// Each baseline's name and its games, on every seed and under the same cap as the model.
pub fn play_all(settings: &Settings) -> Vec<(&'static str, Vec<GameLog>)> {
    let bot = |bot: BuiltInBot| {
        let games = settings.seeds().map(|seed| {
            // Not the seed itself, whose outputs place the food.
            let mut rng = Rng::new(!seed.get());
            play(settings, seed, |game| vec![bot.choose(game, 0, &mut rng)])
        });
        (bot.name(), games.collect())
    };
    let mut autopilot = Autopilot::default();
    let games =
        settings.seeds().map(|seed| play(settings, seed, |game| autopilot.plan(game).moves));
    vec![bot(BuiltInBot::Random), bot(BuiltInBot::Greedy), ("autopilot", games.collect())]
}

fn play(settings: &Settings, seed: Seed, mut plan: impl FnMut(&Game) -> Vec<Direction>) -> GameLog {
    let mut attempt = Attempt::new(seed, settings.size, settings.max_steps);
    while !attempt.is_over() {
        let moves = plan(&attempt.game).into_iter();
        if moves.take_while(|&direction| attempt.step(direction).is_ok()).count() == 0 {
            attempt.log.ending = Some(Ending::Stalled);
        }
    }
    attempt.log
}
