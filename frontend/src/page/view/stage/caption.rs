//! What there is to say about the board in each phase, to the eye and to a screen reader.

use crate::{
    language::Phrases,
    model::{Connection, Model, Phase, PuzzleBoard},
};
use snake_shared::{
    engine::EndReason,
    wire::{RoomState, Status},
};

#[derive(PartialEq)]
pub struct Caption {
    pub look: Look,
    pub title: String,
    pub detail: String,
    pub score: Option<u32>,
    /// The half of the board to keep to, if the other is worth seeing.
    pub half: Option<Half>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    /// Only for screen readers.
    Unseen,
    /// On the board's edge, which leaves the position in view.
    Banner,
    Countdown,
    Card,
    WonCard,
    LostCard,
    /// The best score of this browser.
    BestCard,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Half {
    Upper,
    Lower,
}

impl Caption {
    pub fn of(model: &Model, say: &Phrases) -> Self {
        let mut caption = Self::of_phase(model, say);
        if caption.look == Look::Banner {
            // On the bottom edge, a banner covers the last row or two.
            let game = &model.shown().position;
            let snake = game.snakes.get(model.own_snake_index().unwrap_or(0));
            let is_low = |y: u8| u32::from(y) * 4 >= u32::from(game.board.height()) * 3;
            caption.half = snake.filter(|snake| is_low(snake.head().y)).map(|_| Half::Upper);
        }
        caption
    }

    fn of_phase(model: &Model, say: &Phrases) -> Self {
        match model.phase() {
            Phase::Connecting => Self::new(Look::Banner, say.now_connecting, ""),
            Phase::Refused => Self::refused(model, say),
            Phase::Offline => Self::new(Look::Card, say.offline, say.offline_detail),
            Phase::Ready if model.can_play() => Self {
                half: Some(Half::Lower),
                ..Self::new(Look::Card, say.ready, say.ready_detail)
            },
            Phase::Ready => Self::new(Look::Card, say.no_game_yet, say.no_game_yet_detail),
            Phase::Lobby => Self::lobby(model, say),
            Phase::Countdown => {
                Self::new(Look::Countdown, model.seconds_left().unwrap_or(0).to_string(), "")
            }
            Phase::Playing if model.is_playing_in_match() && !model.can_steer() => {
                Self::new(Look::Banner, say.others_move, "")
            }
            Phase::Playing => Self::new(Look::Unseen, say.playing, ""),
            Phase::Paused if model.is_autopilot_driving() => {
                Self::new(Look::Banner, say.paused, say.autopilot_waits)
            }
            Phase::Paused => Self::waiting(say.paused, model, say),
            Phase::Unattended => Self::waiting(say.nobody_is_driving, model, say),
            Phase::Watching if model.resumable_snakes().next().is_some() => {
                Self::new(Look::Banner, say.watching, "")
            }
            Phase::Watching => match own_death(model, say) {
                Some(death) => Self::new(Look::Banner, death, ""),
                None => Self::new(Look::Unseen, say.watching, ""),
            },
            Phase::YourMove => Self::new(Look::Banner, say.your_move, ""),
            Phase::Over => Self::result(model, say),
            Phase::Replay if model.open_replay().is_none() => {
                Self::new(Look::Banner, say.loading, "")
            }
            Phase::Replay if model.escape().is_some() => {
                Self::new(Look::Banner, escape(model, say), "")
            }
            Phase::Replay if model.shown().status == Status::Over => {
                Self { look: Look::Banner, score: None, ..Self::result(model, say) }
            }
            Phase::Replay => Self::new(Look::Unseen, say.replay, ""),
            Phase::Puzzle => match model.puzzle().and_then(PuzzleBoard::is_solved) {
                // A banner would hide cells that the answer may depend on.
                None => Self::new(Look::Unseen, say.which_move, ""),
                Some(true) => Self::new(Look::Banner, say.right_answer, ""),
                Some(false) if model.escape().is_some() => {
                    Self::new(Look::Banner, escape(model, say), "")
                }
                Some(false) => Self::new(Look::Banner, say.wrong_answer, ""),
            },
        }
    }

    /// The caption and each snake's score as one text, which does not change with every step.
    pub fn spoken(&self, room: &RoomState, say: &Phrases) -> String {
        let score = spoken_scores(room, say);
        let detail = self.detail.trim_end_matches(say.sentence_break.trim());
        let parts = [&self.title, detail, &score].into_iter().filter(|part| !part.is_empty());
        parts.collect::<Vec<_>>().join(say.sentence_break)
    }

    fn new(look: Look, title: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { look, title: title.into(), detail: detail.into(), score: None, half: None }
    }

    /// The banner of a game that stands still. It invites a key only if one would work.
    fn waiting(title: &str, model: &Model, say: &Phrases) -> Self {
        Self::new(Look::Banner, title, if model.can_steer() { say.steer_to_go_on } else { "" })
    }

    fn refused(model: &Model, say: &Phrases) -> Self {
        let detail = match &model.connection {
            Connection::Refused(problem) => say.problem(problem),
            _ => String::new(),
        };
        Self::new(Look::Card, say.no_such_room, detail)
    }

    fn lobby(model: &Model, say: &Phrases) -> Self {
        let seats = model.shown().seats();
        let taken = seats.iter().filter(|seat| seat.player.is_some()).count();
        let title =
            if model.is_invited() { say.seat_kept_for_you } else { say.waiting_for_players };
        Self::new(Look::Card, title, (say.seats_taken)(taken, seats.len()))
    }

    fn result(model: &Model, say: &Phrases) -> Self {
        let room = model.shown();
        let (game, is_match) = (&room.position, room.is_match());
        let reason = game.end_reason.unwrap_or(EndReason::Stopped);
        let (look, title) = match (reason, game.winner()) {
            (_, Some(winner)) => match model.own_snake_index() {
                Some(own) if own == winner => (Look::WonCard, say.you_win.into()),
                Some(_) => (Look::LostCard, (say.wins)(&say.seat_name(room, winner))),
                None => (Look::WonCard, (say.wins)(&say.seat_name(room, winner))),
            },
            (EndReason::Won, _) => (Look::WonCard, say.victory.into()),
            _ if model.is_best_game() => (Look::BestCard, say.new_best.into()),
            (EndReason::Target, _) => (Look::WonCard, say.target_reached.into()),
            (EndReason::Draw | EndReason::TurnLimit, _) => (Look::Card, say.draw.into()),
            _ if is_match => (Look::Card, say.match_over.into()),
            _ => (Look::LostCard, say.game_over.into()),
        };
        let detail = own_death(model, say).unwrap_or((say.end_reason)(reason).into());
        let last_to_die = game.snakes.iter().max_by_key(|snake| snake.death.map(|it| it.turn));
        let died_high = last_to_die.is_some_and(|snake| snake.head().y < game.board.height() / 2);
        Self {
            score: (!is_match).then(|| game.score()),
            half: Some(if died_high { Half::Lower } else { Half::Upper }),
            ..Self::new(look, title, detail)
        }
    }
}

fn spoken_scores(room: &RoomState, say: &Phrases) -> String {
    if !room.is_match() {
        return (say.spoken_score)(room.position.score());
    }
    let snakes = room.position.snakes.iter().enumerate();
    let seated = snakes.filter(|&(index, _)| room.player_of(index).is_some());
    let scores = seated
        .map(|(index, snake)| (say.spoken_score_of)(&say.seat_name(room, index), snake.score));
    Vec::from_iter(scores).join(say.sentence_break)
}

/// How far the escape on the board has come.
fn escape(model: &Model, say: &Phrases) -> &'static str {
    if model.escape().is_some_and(|it| it.rest().is_empty()) { say.escaped } else { say.escaping }
}

/// How this page's snake in a match died, if it has.
fn own_death(model: &Model, say: &Phrases) -> Option<String> {
    let death = model.shown().position.snakes.get(model.own_snake_index()?)?.death?;
    Some((say.own_death)((say.cause)(death.cause)))
}
