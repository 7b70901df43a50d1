//! `start_game`.

use snake_shared::{
    engine::{Seed, Size},
    text::player_name,
};

use crate::{
    game::Command,
    refusal::Refusal,
    room::Request,
    tools::{
        arguments::{
            arguments,
            kinds::{ChosenSeed, Integer, Text},
        },
        definition::{Definition, Impact, Scope, Spec, Waits},
    },
};

type Side = Integer<{ *Size::SIDES.start() as u32 }, { *Size::SIDES.end() as u32 }>;

arguments! {
    pub struct StartGame {
        /// Default 20.
        width: Option<u32> as Side,
        /// Default 20.
        height: Option<u32> as Side,
        /// Omit for a random game. With one, the game repeats and is unranked.
        seed: Option<Seed> as ChosenSeed,
        /// Your name, for viewers and the rankings.
        player: Option<String> as Text,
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

    fn request(self, base: Request) -> Result<Request, Refusal> {
        let width = self.width.map_or(Size::STANDARD.width().into(), i64::from);
        let height = self.height.map_or(Size::STANDARD.height().into(), i64::from);
        Ok(base.with(Command::Start {
            size: Size::new(width, height)?,
            seed: self.seed,
            player: self.player.as_deref().and_then(player_name),
            take_over: true,
        }))
    }
}
