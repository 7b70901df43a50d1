//! The tool `start_game`.

use serde::Deserialize;
use serde_json::Value;
use snake_game::{Command, Opening, refusal::Refusal};
use snake_shared::{
    engine::{GameKind, Ruleset, Seed, Size},
    ids::GameId,
    names::player_name,
};
use snake_solver::puzzle::LAST_NUMBER;

use crate::{
    relay::Relay,
    room::Request,
    tools::{
        arguments::{Kind, Parameter, RawArguments, Secrecy, common::EVENT},
        spec::{Impact, Scope, Spec, Waits},
        tool::RoomTool,
    },
};

const SIDE: Kind =
    Kind::Integer { min: *Size::SIDES.start() as u64, max: *Size::SIDES.end() as u64 };

pub(super) const SEED: Parameter = Parameter::optional("seed", Kind::SEED)
    .describe("Leave this out for a random game. A game with a seed repeats, and is unranked.")
    .secret(Secrecy::Always);

pub(super) const FROM_GAME: Parameter = Parameter::optional("from_game", Kind::Text)
    .describe("Pass a finished game's id to try it again, unranked.");

pub(super) const FROM_TURN: Parameter = Parameter::optional("from_turn", Kind::COUNT)
    .describe("The turn of from_game to start at. The default is its losing move.")
    .ignore_zero_if(|raw| !FROM_GAME.is_given(raw));

const PUZZLE: Parameter =
    Parameter::optional("puzzle", Kind::Integer { min: 0, max: LAST_NUMBER as u64 })
        .describe("Start the puzzle with this number, in which only one first move survives.")
        .ignore_zero_if(has_another_board_argument);

/// A model that fills every argument writes `puzzle: 0` too, so even a placeholder counts here.
fn has_another_board_argument(raw: &RawArguments) -> bool {
    let others = ["mode", "width", "height", "seed", "from_game", "from_turn", "event"];
    !others.into_iter().all(|name| raw.get(name).is_none_or(Value::is_null))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StartGame {
    mode: Option<Ruleset>,
    width: Option<i64>,
    height: Option<i64>,
    seed: Option<Seed>,
    player: Option<String>,
    from_game: Option<GameId>,
    from_turn: Option<u32>,
    puzzle: Option<u32>,
    event: Option<String>,
}

impl RoomTool for StartGame {
    const SPEC: Spec = Spec {
        name: "start_game",
        title: "Start a game",
        description: "Start a game of Snake, ending any that is running in the room. Cell (0,0) is \
            top left, and up is y-1. Food scores 10 and grows the snake. A wall or any cell of the \
            body kills, even the tail. The snake waits until you call move_step, move_path or \
            auto_path_find. Give the user the watch_url.",
        own_parameters: &[
            Parameter::optional("mode", Kind::Mode(Some(GameKind::Classic))).describe(
                "The default is classic. In wrap the edges join, and walls has obstacles.",
            ),
            Parameter::optional("width", SIDE).describe("The default is 20 cells."),
            Parameter::optional("height", SIDE).describe("The default is 20 cells."),
            SEED.ignore_zero_if(|raw| {
                [FROM_GAME, PUZZLE, EVENT].iter().any(|other| other.is_given(raw))
            }),
            Parameter::optional("player", Kind::Text)
                .describe("Your name, which viewers and the rankings show."),
            FROM_GAME,
            FROM_TURN,
            PUZZLE,
            EVENT.describe(
                "Only if the user asks for a race: its name, or \"daily\" for today's challenge.",
            ),
        ],
        scope: Scope::NewGame,
        impact: Impact::Ends { is_idempotent: false },
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: true,
    };

    async fn request(self, base: Request, relay: &Relay) -> Result<Request, Refusal> {
        let player = self.player.as_deref().and_then(player_name);
        let opening = match &self.event {
            Some(race) => {
                let opening = relay.events.attempt(race, &base, player.clone()).await?;
                self.refuse_another_board(&opening)?;
                opening
            }
            None => self.opening(relay).await?,
        };
        Ok(base.with(Command::Start { opening, player, take_over: true }))
    }
}

impl StartGame {
    /// Models repeat the defaults, so only a board that is not the race's own is refused.
    fn refuse_another_board(&self, attempt: &Opening) -> Result<(), Refusal> {
        let is_races_mode = |mode: Ruleset| {
            mode.is_default() || matches!(attempt, Opening::Attempt(race) if race.rules == mode)
        };
        let mut sides = self.width.into_iter().chain(self.height);
        let is_races_board = self.mode.is_none_or(is_races_mode)
            && sides.all(|side| side == i64::from(Size::STANDARD.width()))
            && self.seed.is_none()
            && self.from_game.is_none()
            && self.from_turn.is_none()
            && self.puzzle.is_none();
        if is_races_board {
            return Ok(());
        }
        Err(Refusal::BadArgument(
            "A race brings its own board and food: with event, leave out mode, width, height, \
             seed, from_game, from_turn and puzzle."
                .to_owned(),
        ))
    }

    async fn opening(self, relay: &Relay) -> Result<Opening, Refusal> {
        let refuse = |message: &str| Err(Refusal::BadArgument(message.to_owned()));
        let rules = self.mode.unwrap_or(Ruleset::CLASSIC);
        let sets_a_board = !rules.is_default()
            || self.width.is_some()
            || self.height.is_some()
            || self.seed.is_some();
        match (self.from_game, self.from_turn, self.puzzle) {
            (None, None, None) => {
                let width = self.width.unwrap_or(Size::STANDARD.width().into());
                let height = self.height.unwrap_or(Size::STANDARD.height().into());
                Ok(Opening::Fresh(rules, Size::new(width, height)?, self.seed))
            }
            (None, Some(_), _) => refuse("from_turn needs from_game: a finished game's id."),
            (Some(_), _, Some(_)) => refuse("Pass from_game or puzzle, not both."),
            _ if sets_a_board => refuse(
                "from_game and puzzle bring their own board and food: leave out mode, width, \
                 height and seed.",
            ),
            (Some(game_id), turn, None) => relay.saved_games.opening(&game_id, turn).await,
            (None, None, Some(number)) => relay.saved_games.puzzle(number).await,
        }
    }
}
