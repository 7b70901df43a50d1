//! The tools `start_match` and `join_match`.

use serde::Deserialize;
use snake_game::{Command, MatchSetup, TURN_TIMEOUTS_S, refusal::Refusal};
use snake_shared::{
    battlesnake::Customizations,
    engine::{ARENA_MIN_SIDE, GameKind, MAX_SEATS, Ruleset, Seed, Size},
    ids::GameId,
    names::player_name,
};

use super::start_game::{FROM_GAME, FROM_TURN, SEED};
use crate::{
    events::canonical_name,
    relay::Relay,
    room::{Detour, Request},
    tools::{
        arguments::{Kind, Parameter, common::EVENT},
        spec::{Impact, Scope, Spec, Waits},
        tool::RoomTool,
    },
};

const SEATS: Kind = Kind::Integer { min: 1, max: MAX_SEATS as u64 };
const SIDE: Kind = Kind::Integer { min: ARENA_MIN_SIDE as u64, max: *Size::SIDES.end() as u64 };
const TURN_TIMEOUT: Kind =
    Kind::Integer { min: *TURN_TIMEOUTS_S.start() as u64, max: *TURN_TIMEOUTS_S.end() as u64 };

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StartMatch {
    mode: Option<Ruleset>,
    seats: Option<usize>,
    bots: Option<Vec<String>>,
    width: Option<i64>,
    height: Option<i64>,
    seed: Option<Seed>,
    turn_timeout_s: Option<u32>,
    from_game: Option<GameId>,
    from_turn: Option<u32>,
    snake: Option<String>,
}

impl RoomTool for StartMatch {
    const SPEC: Spec = Spec {
        name: "start_match",
        title: "Open an arena match",
        description: "Open a match of several snakes, by Battlesnake's rules. All snakes move at \
            once, and tails vacate their cells. Health falls by 1 a turn, and food restores it to \
            100. Head to head the shorter snake dies, or both if they are equal. The last one \
            alive wins. The match begins when every seat is taken. To play, call join_match with \
            the room that this returns.",
        own_parameters: &[
            Parameter::optional("mode", Kind::Mode(Some(GameKind::Match)))
                .describe("The default is standard. Each result explains any other mode."),
            Parameter::optional("seats", SEATS).describe(
                "The number of snakes. The default is 2 (1 in solo), or the number of bots if \
                 more.",
            ),
            Parameter::optional("bots", Kind::Names).describe(
                "Fill seats with these bots: random, greedy, careful, strong, champion, or a \
                 registered one.",
            ),
            Parameter::optional("width", SIDE).describe("The board is square. The default is 11."),
            Parameter::optional("height", SIDE),
            SEED.ignore_zero_if(|raw| FROM_GAME.is_given(raw)),
            Parameter::optional("turn_timeout_s", TURN_TIMEOUT).describe(
                "A snake that has not moved after this many seconds goes straight on. The default \
                 is 60.",
            ),
            FROM_GAME,
            FROM_TURN,
            Parameter::optional("snake", Kind::Text).describe(
                "The letter of the snake to play in from_game. The default is the loser. Bots \
                 play the others.",
            ),
        ],
        scope: Scope::NewMatch,
        impact: Impact::Ends { is_idempotent: false },
        waits: Waits::Never,
        is_open_to_guests: false,
        opens_chat_board: true,
    };

    async fn request(self, base: Request, relay: &Relay) -> Result<Request, Refusal> {
        if let Some(game_id) = &self.from_game {
            return Ok(base.with(self.retry(game_id, relay).await?));
        }
        if self.from_turn.is_some() || self.snake.is_some() {
            let cause = "from_turn and snake need from_game: a finished match's id.";
            return Err(Refusal::BadArgument(cause.to_owned()));
        }
        let width = self.width.or(self.height).unwrap_or(Size::ARENA.width().into());
        Ok(base.with(Command::StartMatch(MatchSetup {
            rules: self.mode.unwrap_or(Ruleset::ARENA),
            size: Size::new(width, self.height.unwrap_or(width))?,
            seats: self.seats,
            bots: self.bots.unwrap_or_default(),
            seed: self.seed,
            turn_timeout_s: self.turn_timeout_s,
            ..MatchSetup::default()
        })))
    }
}

impl StartMatch {
    /// `bots` replace the living rivals in seat order. One more plays the retried snake.
    async fn retry(&self, game_id: &GameId, relay: &Relay) -> Result<Command, Refusal> {
        let sets_a_board = self.mode.is_some_and(|mode| !mode.is_default())
            || self.seats.is_some()
            || self.width.or(self.height).is_some()
            || self.seed.is_some();
        if sets_a_board {
            let cause = "from_game brings its own board and food: leave out mode, seats, width, \
                height and seed.";
            return Err(Refusal::BadArgument(cause.to_owned()));
        }
        let mut retry =
            relay.saved_games.retry(game_id, self.from_turn, self.snake.as_deref()).await?;
        let mut chosen = self.bots.iter().flatten().cloned();
        let rivals =
            retry.position.snakes.iter().enumerate().filter(|&(seat, _)| seat != retry.snake);
        let living = retry.bots.iter_mut().zip(rivals).filter(|(_, (_, rival))| rival.is_alive());
        for ((bot, _), name) in living.zip(&mut chosen) {
            *bot = name;
        }
        retry.bots.extend(chosen.next());
        if chosen.next().is_some() {
            let living = retry.position.living().count();
            return Err(Refusal::BadArgument(format!(
                "Only {living} snakes are alive there to seat bots at."
            )));
        }
        let retry = Box::new(retry);
        Ok(Command::RetryMatch { retry, turn_timeout_s: self.turn_timeout_s, seats_host: false })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JoinMatch {
    player: Option<String>,
    event: Option<String>,
    color: Option<String>,
    head: Option<String>,
    tail: Option<String>,
}

impl RoomTool for JoinMatch {
    const SPEC: Spec = Spec {
        name: "join_match",
        title: "Take a seat",
        description: "Take a seat in the room's match. This returns seat, which is your secret \
            key. Pass it to wait_for until the match begins, and then to move_step every turn.",
        own_parameters: &[
            Parameter::optional("player", Kind::Text)
                .describe("Your name, which others see. Always pass it."),
            EVENT.describe(
                "Enter this league, and wait for your next duel in it, instead of naming a room.",
            ),
            // These are for programs that play for a Battlesnake bot, and say how it looks to other
            // bots.
            Parameter::optional("color", Kind::Text).unlisted(),
            Parameter::optional("head", Kind::Text).unlisted(),
            Parameter::optional("tail", Kind::Text).unlisted(),
        ],
        scope: Scope::Lobby,
        impact: Impact::Plays,
        waits: Waits::WithAnEvent,
        is_open_to_guests: true,
        opens_chat_board: false,
    };

    async fn request(self, mut base: Request, _: &Relay) -> Result<Request, Refusal> {
        let Self { player, event, color, head, tail } = self;
        if player.is_none() && event.is_none() {
            return Err(Refusal::BadArgument(
                "join_match needs player: your name, as text.".to_owned(),
            ));
        }
        let player = player.as_deref().and_then(player_name);
        if let Some(event) = event {
            base.detour =
                Some(Detour::NextDuel { league: canonical_name(&event)?, player: player.clone() });
        }
        let has_a_look = color.is_some() || head.is_some() || tail.is_some();
        let customizations = has_a_look
            .then(|| Customizations::new(color.as_deref(), head.as_deref(), tail.as_deref()));
        Ok(base.with(Command::Join { player, customizations }))
    }
}
