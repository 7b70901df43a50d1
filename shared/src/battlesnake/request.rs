//! Describing a match to a bot.

use super::format::{
    Battlesnake, Field, Game, GameRules, Point, Request, RoyaleSettings, Settings,
};
use crate::{
    engine::{Direction, FULL_HEALTH, FoodRule, HazardRule, Position, Topology},
    wire::{RoomState, WEBHOOK_TIMEOUT_MS},
};

/// The API's limit on the length of a shout.
const MAX_SHOUT_CHARS: usize = 256;

/// The move that Battlesnake makes for a bot that gives none: its previous move, and at first `up`.
pub fn default_move(position: &Position, snake: usize) -> Direction {
    if position.turn == 0 { Direction::Up } else { position.snakes[snake].direction }
}

/// The id of a snake in a match that was played here.
pub(super) fn snake_id(snake: usize) -> String {
    format!("snake-{snake}")
}

impl Request {
    /// The match as the snake at index `you` sees it.
    ///
    /// # Panics
    ///
    /// Panics if the match has no such snake.
    pub fn new(state: &RoomState, you: usize) -> Self {
        Self::with_game(state, you, Game::of(state), &snake_id)
    }

    /// A classic game as the nearest Battlesnake game, whose snake has gone `hunger` turns without
    /// food. Walls become hazards that kill, as in Battlesnake's own mazes. The snake never
    /// starves, but its health falls to 1, because many bots look for food only when hungry.
    pub fn of_classic(state: &RoomState, hunger: u32) -> Self {
        let board = &state.position.board;
        let mut request = Self::new(state, 0);
        let rules = &mut request.game.ruleset;
        rules.name = if board.topology() == Topology::Wrapped { "wrapped" } else { "solo" }.into();
        rules.settings.minimum_food = 1;
        rules.settings.hazard_damage_per_turn = FULL_HEALTH.into();
        request.board.hazards = Point::all_of(board.walls(), board);
        request.you.health = (i64::from(FULL_HEALTH) - i64::from(hunger)).max(1);
        request.board.snakes = vec![request.you.clone()];
        request
    }

    pub(super) fn with_game(
        state: &RoomState,
        you: usize,
        game: Game,
        id_of: &dyn Fn(usize) -> String,
    ) -> Self {
        let Position { board, turn, food, .. } = &state.position;
        let describe = |snake| Battlesnake::of(state, snake, id_of(snake), game.timeout);
        Self {
            turn: *turn,
            board: Field {
                height: board.height().into(),
                width: board.width().into(),
                snakes: state.position.living().map(|(snake, _)| describe(snake)).collect(),
                food: Point::all_of(food, board),
                hazards: Point::all_of(board.hazards(), board),
            },
            you: describe(you),
            game,
        }
    }
}

impl Game {
    pub fn of(state: &RoomState) -> Self {
        let Position { rules, board, .. } = &state.position;
        let mut settings = Settings::default();
        let mut map = "standard";
        if let FoodRule::Scattered { extra_percent } = rules.food_rule() {
            settings.food_spawn_chance = extra_percent as u32;
            settings.minimum_food = 1;
        }
        if let HazardRule::Shrinking { period } = rules.hazard_rule() {
            settings.hazard_damage_per_turn = board.hazard_damage();
            settings.royale = RoyaleSettings { shrink_every_n_turns: period };
            map = "royale";
        }
        let timeout = state.arena().and_then(|arena| arena.move_timeout_ms);
        Self {
            id: state.game_id.as_ref().map(ToString::to_string).unwrap_or_default(),
            ruleset: GameRules {
                name: rules.mode().to_owned(),
                version: concat!("v", env!("CARGO_PKG_VERSION")).to_owned(),
                settings,
            },
            map: map.to_owned(),
            timeout: timeout.unwrap_or(WEBHOOK_TIMEOUT_MS),
            source: "custom".to_owned(),
        }
    }
}

impl Battlesnake {
    fn of(state: &RoomState, index: usize, id: String, timeout_ms: u32) -> Self {
        let Position { board, turn, snakes, .. } = &state.position;
        let snake = &snakes[index];
        let seat = state.seats().get(index);
        let shout = seat
            .filter(|seat| seat.note_turn == Some(*turn) && !seat.missed)
            .and_then(|seat| seat.note.as_deref());
        let latency_ms = seat.and_then(|seat| seat.latency_ms).unwrap_or(0);
        Self {
            id,
            name: state.player_of(index).map(|player| player.name.clone()).unwrap_or_default(),
            latency: latency_ms.min(timeout_ms).to_string(),
            health: snake.health.into(),
            body: Point::all_of(&snake.body, board),
            head: Point::of(snake.head(), board),
            length: snake.body.len(),
            shout: shout.unwrap_or_default().chars().take(MAX_SHOUT_CHARS).collect(),
            squad: "",
            customizations: seat.and_then(|seat| seat.customizations.clone()).unwrap_or_default(),
        }
    }
}
