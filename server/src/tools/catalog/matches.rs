//! `start_match` and `join_match`.

use snake_game::{Command, MatchSetup, TURN_TIMEOUTS_S, refusal::Refusal};
use snake_shared::{
    engine::{ARENA_MIN_SIDE, ARENA_SEATS, Seed, Size},
    names::player_name,
};

use crate::{
    relay::Relay,
    room::Request,
    tools::{
        arguments::{
            arguments,
            kinds::{ChosenSeed, Integer, Names, Text},
        },
        definition::{Definition, Impact, Scope, Spec, Waits},
    },
};

type Seats = Integer<{ *ARENA_SEATS.start() as u32 }, { *ARENA_SEATS.end() as u32 }>;
type Side = Integer<{ ARENA_MIN_SIDE as u32 }, { *Size::SIDES.end() as u32 }>;
type TurnTimeout = Integer<{ *TURN_TIMEOUTS_S.start() }, { *TURN_TIMEOUTS_S.end() }>;

arguments! {
    pub struct StartMatch {
        /// Default 2.
        seats: Option<u32> as Seats,
        /// Fill seats with: random, greedy, careful, strong, or a registered bot.
        bots: Option<Vec<String>> as Names,
        /// The board is square. Default 11.
        width: Option<u32> as Side,
        height: Option<u32> as Side,
        /// Omit for a random game. With one, the game repeats and is unranked.
        seed: Option<Seed> as ChosenSeed,
        /// After this a silent snake goes straight on. Default 60.
        turn_timeout_s: Option<u32> as TurnTimeout,
    }
}

impl Definition for StartMatch {
    const SPEC: Spec = Spec {
        name: "start_match",
        title: "Open an arena match",
        description: "Open a match of several snakes, by Battlesnake's rules: all move at once, tails \
            vacate, health falls 1 a turn and food restores it to 100, the shorter dies head to head \
            (both if equal), the last alive wins. It begins when every seat is taken. To play, call \
            join_match with the room that this returns.",
        scope: Scope::NewMatch,
        impact: Impact::Ends { is_idempotent: false },
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: true,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        let width = self.width.or(self.height).unwrap_or(Size::ARENA.width().into());
        Ok(base.with(Command::StartMatch(MatchSetup {
            size: Size::new(width.into(), self.height.unwrap_or(width).into())?,
            seats: self.seats.map(|seats| seats as usize),
            bots: self.bots.unwrap_or_default(),
            seed: self.seed,
            turn_timeout_s: self.turn_timeout_s,
        })))
    }
}

arguments! {
    pub struct JoinMatch {
        /// Your name.
        player: String as Text,
    }
}

impl Definition for JoinMatch {
    const SPEC: Spec = Spec {
        name: "join_match",
        title: "Take a seat",
        description: "Take a seat in the room's match. Returns seat, your secret key: pass it to \
            wait_for until the match begins, then to move_step every turn.",
        scope: Scope::Lobby,
        impact: Impact::Plays,
        waits: Waits::Never,
        is_open_to_guests: true,
        opens_chat_board: false,
    };

    async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
        Ok(base.with(Command::Join { player: player_name(&self.player) }))
    }
}
