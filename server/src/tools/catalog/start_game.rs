//! `start_game`.

use serde_json::Value;
use snake_game::{Command, Opening, refusal::Refusal};
use snake_shared::{
    engine::{Seed, Size},
    names::player_name,
};
use snake_solver::puzzle::LAST_NUMBER;

use crate::{
    relay::Relay,
    room::Request,
    tools::{
        arguments::{
            Arguments, Given, Variant, arguments,
            kinds::{ChosenSeed, Count, Integer, Text},
        },
        definition::{Definition, Impact, Scope, Spec, Waits},
    },
};

type Side = Integer<{ *Size::SIDES.start() as u32 }, { *Size::SIDES.end() as u32 }>;

/// Beside a position, a 0 only fills the place.
struct FreshSeed;

impl Variant for FreshSeed {
    type Of = ChosenSeed;

    fn can_mean_zero(given: &Given) -> bool {
        !is_given("from_game", given) && !is_given("puzzle", given)
    }
}

struct FromTurn;

impl Variant for FromTurn {
    type Of = Count;

    fn can_mean_zero(given: &Given) -> bool {
        is_given("from_game", given)
    }
}

/// A model that fills every argument writes 0 here too.
struct PuzzleNumber;

impl Variant for PuzzleNumber {
    type Of = Integer<0, LAST_NUMBER>;

    fn can_mean_zero(given: &Given) -> bool {
        let others = ["width", "height", "seed", "from_game", "from_turn"];
        others.into_iter().all(|name| given.get(name).is_none_or(Value::is_null))
    }
}

fn is_given(name: &str, given: &Given) -> bool {
    StartGame::PARAMETERS.iter().any(|it| it.name == name && it.value_in(given).is_some())
}

arguments! {
    pub struct StartGame {
        /// Default 20.
        width: Option<u32> as Side,
        /// Default 20.
        height: Option<u32> as Side,
        /// Omit for a random game. With one, the game repeats and is unranked.
        seed: Option<Seed> as FreshSeed,
        /// Your name, for viewers and the rankings.
        player: Option<String> as Text,
        /// A finished game's id, to try it again, unranked.
        from_game: Option<String> as Text,
        /// Default: the turn of its losing move.
        from_turn: Option<u32> as FromTurn,
        /// A puzzle's number: just one first move survives.
        puzzle: Option<u32> as PuzzleNumber,
    }
}

impl Definition for StartGame {
    const SPEC: Spec = Spec {
        name: "start_game",
        title: "Start a game",
        description: "Start a game of Snake, ending any that is running in the room. (0,0) is top \
            left; up is y-1. Food scores 10 and grows the snake. A wall or any body cell kills, the \
            tail too. The snake waits until you call move_step, move_path or auto_path_find. Give \
            the user the watch_url.",
        scope: Scope::NewGame,
        impact: Impact::Ends { is_idempotent: false },
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: true,
    };

    async fn request(self, base: Request, relay: &Relay) -> Result<Request, Refusal> {
        let player = self.player.as_deref().and_then(player_name);
        let opening = self.opening(relay).await?;
        Ok(base.with(Command::Start { opening, player, take_over: true }))
    }
}

impl StartGame {
    async fn opening(self, relay: &Relay) -> Result<Opening, Refusal> {
        let refuse = |cause: &str| Err(Refusal::BadArgument(cause.to_owned()));
        match (self.from_game, self.from_turn, self.puzzle) {
            (None, None, None) => {
                let width = self.width.map_or(Size::STANDARD.width().into(), i64::from);
                let height = self.height.map_or(Size::STANDARD.height().into(), i64::from);
                Ok(Opening::Fresh(Size::new(width, height)?, self.seed))
            }
            (None, Some(_), _) => refuse("from_turn needs from_game: a finished game's id."),
            (Some(_), _, Some(_)) => refuse("Pass from_game or puzzle, not both."),
            _ if self.width.or(self.height).is_some() || self.seed.is_some() => refuse(
                "from_game and puzzle bring their own board and food: leave out width, height and \
                 seed.",
            ),
            (Some(game_id), turn, None) => relay.saved_games.opening(&game_id.into(), turn).await,
            (None, None, Some(number)) => relay.saved_games.puzzle(number).await,
        }
    }
}
