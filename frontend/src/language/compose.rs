//! Text that is composed from several phrases, in the same way in every language.

use snake_shared::{
    engine::Ruleset,
    names::LABEL_SEPARATOR,
    wire::{
        AUTOPILOT_NAME, EventFormat, EventStatus, PlayMethod, Player, PlayerKind, Problem, Ranking,
        RefusalCode, RoomState, UNNAMED_CLIENT, UNNAMED_PERSON, UNREACHABLE_BOT_NOTE,
    },
};
use snake_solver::review::{Elimination, Review, Verdict};

use super::{EventPhrases, Phrases};

impl Phrases {
    /// A player's name. One that the relay supplied is translated.
    pub fn name_of(&self, player: &Player) -> String {
        let kind = (self.player_kind)(player.kind);
        match (player.kind, player.owner_name()) {
            (PlayerKind::Autopilot, Some(owner)) => [owner, kind].join(LABEL_SEPARATOR),
            (PlayerKind::Autopilot, None) => kind.into(),
            _ if player.name.is_empty() => kind.into(),
            _ => self.translated_name(player.kind, &player.name).into(),
        }
    }

    /// The names of a match's seats, in order. Players with the same name get their snakes'
    /// letters, and not numbers, because an event already numbers its bots in another order.
    pub fn names_of<'a>(&self, seats: impl IntoIterator<Item = Option<&'a Player>>) -> Vec<String> {
        let names: Vec<_> = seats
            .into_iter()
            .map(|seat| seat.map(|player| self.name_of(player)).unwrap_or_default())
            .collect();
        let distinct = |(seat, name): (usize, &String)| {
            if names.iter().filter(|&other| other == name).count() > 1 {
                format!("{name} {}", snake_render::text::letter(seat))
            } else {
                name.clone()
            }
        };
        names.iter().enumerate().map(distinct).collect()
    }

    /// The name of the player of `snake`, told apart from any namesake.
    pub fn seat_name(&self, room: &RoomState, snake: usize) -> String {
        let names = self.names_of(room.seats().iter().map(|seat| seat.player.as_ref()));
        names.into_iter().nth(snake).unwrap_or_default()
    }

    pub fn mode_name(&self, mode: Ruleset) -> &'static str {
        self.mode_phrases(mode).0
    }

    /// How `mode` differs from the default of its kind. It is empty for a default.
    pub fn mode_rules(&self, mode: Ruleset) -> &'static str {
        self.mode_phrases(mode).1
    }

    /// `text`, after the name of `mode` unless that is a default.
    pub fn in_mode(&self, mode: Ruleset, text: &str) -> String {
        if mode.is_default() {
            text.to_owned()
        } else {
            format!("{} · {text}", self.mode_name(mode))
        }
    }

    fn mode_phrases(&self, mode: Ruleset) -> (&'static str, &'static str) {
        self.modes[Ruleset::ALL.iter().position(|&listed| listed == mode).unwrap_or(0)]
    }

    pub fn ranking_title(&self, ranking: Ranking) -> &'static str {
        match ranking {
            Ranking::People => self.people,
            Ranking::Clients => self.clients,
            Ranking::Autopilot => self.autopilot,
            Ranking::Arena => self.arena_ratings,
        }
    }

    /// Translates `name` if it is the relay's default for `kind`, and leaves a chosen name alone.
    ///
    /// Unlike [`Self::name_of`], this keeps another name for the autopilot, because its rows in the
    /// rankings name whom it played for.
    pub fn translated_name<'a>(&self, kind: PlayerKind, name: &'a str) -> &'a str {
        match (kind, name) {
            (PlayerKind::Autopilot, AUTOPILOT_NAME) => (self.player_kind)(kind),
            (PlayerKind::Person, UNNAMED_PERSON) => self.unnamed_person,
            (PlayerKind::Client, UNNAMED_CLIENT) => self.mcp_client,
            _ => name,
        }
    }

    /// A seat's note: its player's own words, or the relay's in this language.
    pub fn note_of<'a>(&self, player: &Player, note: &'a str) -> &'a str {
        let is_from_relay = player.kind == PlayerKind::Bot && note == UNREACHABLE_BOT_NOTE;
        if is_from_relay { self.bot_unreachable } else { note }
    }

    /// A review's verdict on a game that ended on `last_turn`.
    pub fn verdict(&self, review: &Review, last_turn: u32) -> String {
        match (review.last_safe_turn, review.escape.first(), review.lost_turn) {
            (Some(turn), Some(&better), _) if review.verdict == Verdict::Blunder => {
                (self.blunder)(turn, better)
            }
            (Some(turn), Some(&better), _) if review.blames_a_move() => {
                (self.trapped)(turn, last_turn.saturating_sub(turn), better)
            }
            (Some(turn), ..) => (self.safe_until)(turn),
            (None, _, Some(turn)) => (self.already_lost)(turn),
            (None, _, None) => self.no_move_to_blame.into(),
        }
    }

    /// The verdict on one death of a match.
    pub fn mistake(&self, death: &Elimination) -> String {
        match (death.last_safe_turn, death.better) {
            (Some(turn), Some(better)) => (self.match_mistake)(death.verdict, turn, better),
            (Some(turn), None) => (self.safe_until)(turn),
            (None, _) => self.no_move_to_blame.into(),
        }
    }

    /// The same, after the name of the snake's player.
    pub fn mistake_of(&self, room: &RoomState, death: &Elimination) -> String {
        format!("{} · {}", self.seat_name(room, death.snake), self.mistake(death))
    }

    /// A refusal in this language, or else in the relay's own words.
    pub fn problem(&self, problem: &Problem) -> String {
        let say = &self.refusals;
        let message = &problem.message;
        match problem.code {
            RefusalCode::BadRoom => say.bad_room.into(),
            RefusalCode::Unauthorized => say.unauthorized.into(),
            RefusalCode::NoGame => say.no_game.into(),
            RefusalCode::GameOver => say.game_over.into(),
            RefusalCode::StaleGame => say.stale_game.into(),
            RefusalCode::WrongTurn => say.wrong_turn.into(),
            RefusalCode::Reversal => say.reversal.into(),
            RefusalCode::NotDriver => say.not_driver.into(),
            RefusalCode::MatchInProgress => say.match_in_progress.into(),
            RefusalCode::NoMatch => say.no_match.into(),
            RefusalCode::MatchFull => say.match_full.into(),
            RefusalCode::NotStarted => say.not_started.into(),
            RefusalCode::BadSeat => say.bad_seat.into(),
            RefusalCode::Eliminated => say.eliminated.into(),
            RefusalCode::AlreadyMoved => say.already_moved.into(),
            RefusalCode::NotHost => say.not_host.into(),
            RefusalCode::UnknownBot => say.unknown_bot.into(),
            RefusalCode::NotFound => say.not_found.into(),
            RefusalCode::NotOwner => say.not_owner.into(),
            RefusalCode::NameTaken => say.name_taken.into(),
            RefusalCode::BadName => say.bad_name.into(),
            RefusalCode::BadCode => say.bad_code.into(),
            RefusalCode::PlayerLimit => say.player_limit.into(),
            RefusalCode::RateLimited => say.rate_limited.into(),
            RefusalCode::NoModel => say.no_model.into(),
            RefusalCode::EventOpen => say.event_open.into(),
            RefusalCode::EventStarted => say.event_started.into(),
            RefusalCode::EventClosed => say.event_closed.into(),
            RefusalCode::AlreadyEntered => say.already_entered.into(),
            RefusalCode::NoAttempts => self.events.no_attempts.into(),
            RefusalCode::EventFull => say.event_full.into(),
            RefusalCode::BadMessage => [say.before_bad_message, message].concat(),
            RefusalCode::BadArgument => [say.before_bad_argument, message].concat(),
            RefusalCode::RoomLimit => [say.before_room_limit, message].concat(),
            RefusalCode::Storage => [say.before_storage, message].concat(),
            _ => message.clone(),
        }
    }
}

impl EventPhrases {
    pub fn format(&self, format: EventFormat) -> &'static str {
        match format {
            EventFormat::Race => self.race,
            EventFormat::League => self.league,
        }
    }

    pub fn status(&self, format: EventFormat, status: EventStatus) -> &'static str {
        match (status, format) {
            (EventStatus::Open, EventFormat::Race) => self.open,
            (EventStatus::Open, EventFormat::League) => self.taking_entries,
            (EventStatus::Running, _) => self.running,
            (EventStatus::Closed, _) => self.closed,
        }
    }

    pub fn method(&self, method: PlayMethod) -> &'static str {
        match method {
            PlayMethod::Hand => self.by_hand,
            PlayMethod::Ai => self.by_ai,
            PlayMethod::Bot => self.by_bot,
        }
    }
}
