//! A saved game that can be played, stepped through and scrubbed.

use snake_shared::{
    record::{GameResult, Record, RecordError},
    wire::{RoomState, Status},
};

use super::{playout::Playout, study::Study};
use crate::live::LiveGame;

/// No seek plays more turns than this.
const CHECKPOINT_TURNS: usize = 256;
const NORMAL_STEP_MS: f64 = 140.0;
/// After a longer gap between frames, as in a hidden tab, the lost time is not made up.
const MAX_CATCH_UP_MS: f64 = 100.0;
/// The speeds on offer, in percent of normal.
pub const REPLAY_SPEEDS: [u32; 5] = [50, 100, 200, 800, 6400];

#[derive(Debug)]
pub struct Replay {
    pub record: Record,
    /// The speed, in percent of normal.
    pub speed: u32,
    /// A game that is over has a study, once the worker has answered.
    pub study: Option<Study>,
    /// The review's escape or forced kill, while it is shown in place of the game.
    pub playout: Option<Playout>,
    has_notes: bool,
    state: RoomState,
    /// The state after every [`CHECKPOINT_TURNS`] turns, as far as played.
    checkpoints: Vec<RoomState>,
    /// When the next turn is due, while playing.
    next_at: Option<f64>,
}

impl Replay {
    /// Reads an export or a Battlesnake log, and verifies it by playing it through.
    ///
    /// # Errors
    ///
    /// Fails if the bytes are not an export, or if its moves do not lead to its result.
    pub fn open(bytes: &[u8]) -> Result<Self, RecordError> {
        let record = Record::read_utf8(bytes)?;
        record.verify()?;
        Ok(Self::of(record))
    }

    /// Shows the end of a record that is known to be sound.
    pub fn of(record: Record) -> Self {
        let state = record.first_state();
        let mut replay = Self {
            speed: 100,
            study: None,
            playout: None,
            has_notes: record.turns.iter().any(|step| !step.notes.is_empty()),
            checkpoints: vec![state.clone()],
            next_at: None,
            state,
            record,
        };
        replay.seek(replay.last_turn());
        replay
    }

    pub fn state(&self) -> &RoomState {
        self.playout.as_ref().map_or(&self.state, Playout::state)
    }

    /// The turn of the game as it was played, even while a playout is shown.
    pub fn turn(&self) -> u32 {
        self.state.position.turn
    }

    pub fn first_turn(&self) -> u32 {
        self.record.start.turn
    }

    pub fn last_turn(&self) -> u32 {
        self.first_turn() + self.record.turns.len() as u32
    }

    /// The latest turn up to the one that is shown on which `snake` was asked for a move, if any.
    pub fn request_turn(&self, snake: usize) -> Option<u32> {
        // A match that was stopped may have been waiting for this very move.
        let has_no_move =
            self.state.position.end_reason.is_some_and(|reason| !reason.is_external());
        let turn = match self.state.position.snakes.get(snake)?.death {
            Some(death) => death.turn.checked_sub(1),
            None => self.turn().checked_sub(has_no_move.into()),
        };
        turn.filter(|&turn| turn >= self.first_turn())
    }

    /// Whether the game is from a log that leaves the fatal move of `snake` in doubt.
    pub fn is_death_guessed(&self, snake: usize) -> bool {
        self.record.log.is_some()
            && self.record.turns.iter().any(|step| step.guessed.contains(&snake))
    }

    /// Whether any move of the game has a note.
    pub fn has_notes(&self) -> bool {
        self.has_notes
    }

    /// Whether the record reaches the game's end.
    pub fn is_complete(&self) -> bool {
        self.record.result.end_reason.is_some()
    }

    pub fn is_playing(&self) -> bool {
        self.next_at.is_some()
    }

    pub fn step_ms(&self) -> f64 {
        let own = NORMAL_STEP_MS * 100.0 / f64::from(self.speed);
        self.playout.as_ref().map_or(own, Playout::step_ms)
    }

    /// Shows `turn`, or the nearest that the game has.
    pub fn seek(&mut self, turn: u32) {
        self.playout = None;
        let first = self.first_turn();
        let turn = turn.clamp(first, self.last_turn());
        let nearest = ((turn - first) as usize / CHECKPOINT_TURNS).min(self.checkpoints.len() - 1);
        let checkpoint = &self.checkpoints[nearest];
        if !(checkpoint.position.turn..=turn).contains(&self.turn()) {
            self.state.clone_from(checkpoint);
        }
        let checkpoint_turns = (first..=turn).step_by(CHECKPOINT_TURNS);
        for checkpoint_turn in checkpoint_turns.skip(self.checkpoints.len()) {
            self.record.fast_forward(&mut self.state, checkpoint_turn);
            self.checkpoints.push(self.state.clone());
        }
        self.record.fast_forward(&mut self.state, turn);
    }

    /// Plays on, or from the start if the game is over.
    pub fn play(&mut self, now: f64) {
        self.play_from(if self.state.status == Status::Over { 0 } else { self.turn() }, now);
    }

    pub fn play_from(&mut self, turn: u32, now: f64) {
        self.seek(turn);
        self.next_at = Some(now + self.step_ms());
    }

    pub fn pause(&mut self) {
        self.next_at = None;
    }

    /// Stops on the turn that the review points at.
    pub fn show_mistake(&mut self) {
        if let Some(turn) = self.study.as_ref().and_then(Study::turn_of_mistake) {
            self.pause();
            self.seek(turn);
        }
    }

    /// Plays the line that the review found: the escape, or in a match the forced kill.
    pub fn play_line(&mut self, now: f64) {
        self.show_mistake();
        let Some(study) = &self.study else { return };
        let (seed, moves) = match study.death() {
            Some(death) => (None, death.forced_line.concat()),
            None => (self.record.seed, study.review.escape.clone()),
        };
        if moves.is_empty() {
            return;
        }
        // A forced kill begins after the losing move.
        self.seek(self.turn() + u32::from(self.state.is_match()));
        self.playout = Some(Playout::new(&self.state, seed, moves, now));
    }

    pub fn advance(&mut self, now: f64) {
        if let Some(playout) = &mut self.playout {
            playout.advance(now);
        }
        let Some(due) = self.next_at.filter(|&due| due <= now) else { return };
        let due = due.max(now - MAX_CATCH_UP_MS);
        let turns = ((now - due) / self.step_ms()) as u32 + 1;
        self.seek(self.turn() + turns);
        let next_at = due + f64::from(turns) * self.step_ms();
        self.next_at = (self.state.status != Status::Over).then_some(next_at);
    }

    /// Adds what has happened since the download, if `live` holds the same game.
    pub fn extend(&mut self, live: &LiveGame) {
        let room = live.confirmed();
        let Some(missing) = room.position.turn.checked_sub(self.last_turn()) else { return };
        let Some(steps) = live.last_steps(missing as usize) else { return };
        if room.game_id.as_ref() == Some(&self.record.game_id) && self.record.seed.is_none() {
            self.has_notes |= steps.clone().any(|step| !step.notes.is_empty());
            self.record.turns.extend(steps.cloned());
            self.record.result = GameResult::of(&room.position);
            self.record.seed = room.seed;
            self.seek(self.turn());
        }
    }

    /// Whether the game has gone on, or may have, beyond what `live` can add.
    pub fn is_behind(&self, live: &LiveGame) -> bool {
        let room = live.confirmed();
        let is_level = room.game_id.as_ref() == Some(&self.record.game_id)
            && room.position.turn == self.last_turn();
        !self.is_complete() && !is_level
    }

    /// Goes on from where `earlier`, a shorter download of the same game, had come to.
    pub fn continue_from(&mut self, earlier: &Self) {
        self.seek(earlier.turn());
        self.speed = earlier.speed;
        self.next_at = earlier.next_at;
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::wire::ServerMessage;

    use super::*;
    use crate::testing::{recorded, running};

    fn open(record: &Record) -> Result<Replay, RecordError> {
        Replay::open(&serde_json::to_vec(record).unwrap())
    }

    #[test]
    fn seeking_in_any_order_gives_the_position_played() {
        let (record, positions) = recorded(1024);
        let mut replay = open(&record).unwrap();
        for turn in [1024, 0, 257, 256, 255, 1023, 1024, 1023, 512, 513, 1] {
            replay.seek(turn);
            assert_eq!(replay.state().position, positions[turn as usize], "turn {turn}");
        }
        replay.seek(u32::MAX);
        assert_eq!((replay.turn(), replay.state().status), (1024, Status::Over));
    }

    #[test]
    fn play_keeps_to_its_speed_and_stops_at_the_end() {
        let mut replay = open(&recorded(100).0).unwrap();
        replay.speed = 800;
        replay.play(0.0);
        for frame in 0..=70 {
            replay.advance(f64::from(frame) * 10.0);
        }
        assert_eq!(replay.turn(), 40);
        for frame in 70..300 {
            replay.advance(f64::from(frame) * 10.0);
        }
        assert_eq!((replay.turn(), replay.is_playing()), (100, false));
    }

    #[test]
    fn a_file_that_lies_is_refused() {
        let (mut record, _) = recorded(10);
        record.result.score += 10;
        assert_eq!(open(&record).unwrap_err(), RecordError::Result("score", 10));
    }

    #[test]
    fn a_live_game_grows_without_moving_the_viewer() {
        let (whole, positions) = recorded(20);
        let mut early = whole.clone();
        early.turns.truncate(10);
        early.seed = None;
        early.result = GameResult::of(&positions[10]);
        let mut replay = open(&early).unwrap();
        replay.seek(3);

        let mut live = LiveGame::default();
        let joined = RoomState { position: positions[5].clone(), ..running() };
        live.receive(&ServerMessage::State(joined.into()), 0.0).unwrap();
        live.receive(&ServerMessage::Steps { turn: 6, steps: whole.turns[5..].to_vec() }, 0.0)
            .unwrap();
        replay.extend(&live);
        assert_eq!((replay.turn(), &replay.record.turns), (3, &whole.turns));
    }
}
