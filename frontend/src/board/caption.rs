//! What is said about the board, both over it and to a screen reader.

use snake_shared::{
    engine::EndReason,
    wire::{Game, RoomState},
};

use super::{Playout, Shown};
use crate::language::Phrases;

#[derive(Debug, PartialEq, Eq)]
pub struct Caption {
    pub look: Look,
    pub title: String,
    pub detail: String,
    pub score: Option<u32>,
    /// The half of the board that the caption keeps to, if the other is worth seeing.
    pub half: Option<Half>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Only screen readers present the caption.
    Unseen,
    /// A banner lies on the board's edge, which leaves the position in view.
    Banner,
    Countdown,
    Card,
    WonCard,
    LostCard,
    /// The card of a game that has the best score of this page's player.
    BestCard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    Upper,
    Lower,
}

impl Caption {
    pub fn new(look: Look, title: impl Into<String>) -> Self {
        Self { look, title: title.into(), detail: String::new(), score: None, half: None }
    }

    /// A banner on the bottom edge, or on the top edge if it would cover the snake's head.
    pub fn banner(title: impl Into<String>, shown: Shown) -> Self {
        let position = &shown.room.position;
        let snake = position.snakes.get(shown.own_snake.unwrap_or(0));
        let height = u32::from(position.board.height());
        let is_head_low = snake.is_some_and(|snake| u32::from(snake.head().y) * 4 >= height * 3);
        Self { half: is_head_low.then_some(Half::Upper), ..Self::new(Look::Banner, title) }
    }

    /// The banner that says how far an escape has come, or that a forced kill is being shown.
    pub fn playout(playout: &Playout, shown: Shown, say: &Phrases) -> Self {
        if shown.room.is_match() {
            return Self::banner(say.forced_kill, shown);
        }
        Self::banner(if playout.rest().is_empty() { say.escaped } else { say.escaping }, shown)
    }

    /// The card of a game that is over.
    pub fn result(shown: Shown, is_best: bool, say: &Phrases) -> Self {
        let room = shown.room;
        let position = &room.position;
        let reason = position.end_reason.unwrap_or(EndReason::Stopped);
        let headline = match (reason, position.winner()) {
            (_, Some(winner)) if shown.own_snake == Some(winner) => {
                Self::new(Look::WonCard, say.you_win)
            }
            (_, Some(winner)) => {
                let look = if shown.own_snake.is_some() { Look::LostCard } else { Look::WonCard };
                Self::new(look, (say.wins)(&say.seat_name(room, winner)))
            }
            _ if room.is_called_off() && room.event.is_some() => match shown.own_snake {
                Some(_) if reason == EndReason::Expired => Self::new(Look::WonCard, say.you_win),
                _ => Self::new(Look::Card, say.match_over),
            },
            _ if room.is_called_off() => Self::new(Look::Card, say.match_called_off),
            (EndReason::Won, _) => Self::new(Look::WonCard, say.victory),
            _ if is_best => Self::new(Look::BestCard, say.new_best),
            (EndReason::Target, _) => Self::new(Look::WonCard, say.target_reached),
            (EndReason::Draw | EndReason::TurnLimit, _) => Self::new(Look::Card, say.draw),
            _ if room.is_match() => Self::new(Look::Card, say.match_over),
            _ => Self::new(Look::LostCard, say.game_over),
        };
        let snakes = position.snakes.iter();
        let last_to_die = snakes.max_by_key(|snake| snake.death.map(|death| death.turn));
        let middle_row = position.board.height() / 2;
        let died_high = last_to_die.is_some_and(|snake| snake.head().y < middle_row);
        let cause = match reason {
            EndReason::Stopped | EndReason::Expired if room.is_match() && room.event.is_some() => {
                say.events.decided
            }
            _ => (say.end_reason)(reason),
        };
        Self {
            detail: Self::own_death(shown, say).unwrap_or_else(|| cause.into()),
            score: (!room.is_match()).then(|| position.score()),
            half: Some(if died_high { Half::Lower } else { Half::Upper }),
            ..headline
        }
    }

    /// How this page's snake in a match died, if it has.
    pub fn own_death(shown: Shown, say: &Phrases) -> Option<String> {
        let death = shown.room.position.snakes.get(shown.own_snake?)?.death?;
        Some((say.own_death)((say.cause)(death.cause)))
    }

    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// The caption and the scores as one text for a screen reader. It omits the turn, so that it is
    /// not read out at every step.
    pub fn spoken(&self, room: &RoomState, say: &Phrases) -> String {
        let bare = |text: &str| text.trim_end_matches(['.', '!', '。', '！']).to_owned();
        let mut sentences = vec![bare(&self.title), bare(&self.detail)];
        match room.game {
            Game::Classic(_) => sentences.push((say.spoken_score)(room.position.score())),
            Game::Match(_) => {
                for (seat, snake) in room.position.snakes.iter().enumerate() {
                    if room.player_of(seat).is_some() {
                        let name = say.seat_name(room, seat);
                        sentences.push((say.spoken_score_of)(&name, snake.score));
                    }
                }
            }
        }
        sentences.retain(|sentence| !sentence.is_empty());
        sentences.join(say.sentence_break)
    }
}
