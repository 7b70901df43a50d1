//! The replay screen, which shows a saved game, the live game's history, a file or a local game.

#[cfg(test)]
mod tests;
#[cfg(target_arch = "wasm32")]
pub(super) mod view;

use std::borrow::Cow;

use snake_analyst::Job;
use snake_shared::{
    engine::{Direction, Position, Seed},
    ids::GameId,
    record::{Record, RecordError},
    wire::Status,
};
use snake_solver::{
    retry::MatchRetry,
    review::{Elimination, Review},
};

use crate::{
    app::Key,
    board::{Caption, Look, Marks, MoveNote, REPLAY_SPEEDS, Replay, Shown, Study, has_findings},
    connection::{ConnectionEvent, Load, Resource, failure},
    live::LiveGame,
    route::Screen,
    shell::{Effect, JobId, Notice, Shell, WorkerJob},
};

/// How far back Rewind starts, and how far Page Up and Page Down jump.
const JUMP_TURNS: u32 = 20;
/// The wait before a running game that the socket does not bring is downloaded again.
const REFRESH_MS: f64 = 2000.0;
/// A long game is costly to send and to verify, so it is downloaded less often.
const REFRESH_MS_PER_TURN: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplayAction {
    TogglePlay,
    Seek(u32),
    /// Sets the speed, in percent of normal.
    Speed(u32),
    /// Goes to the last safe turn.
    ShowMistake,
    /// Marks the death of this snake of a match, and goes to its last safe turn.
    ShowMistakeOf(usize),
    /// Plays the escape, or in a match the forced kill.
    PlayLine,
    /// Copies the Battlesnake request that this snake had.
    CopyRequest(usize),
}

/// Where a replay came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The page's address names a saved game.
    Address {
        game_id: GameId,
        turn: Option<u32>,
    },
    /// The replay is the history of the live game, which goes on behind it.
    Rewind(GameId),
    File {
        /// Whether the relay is known to have the same game.
        is_on_relay: bool,
    },
    LocalGame,
}

/// How a finished game is played again.
pub(crate) enum SecondTry {
    Classic(Position, Seed),
    Match(Box<MatchRetry>),
}

#[derive(Debug)]
pub struct ReplayScreen {
    origin: Origin,
    replay: Load<Replay>,
    /// When the game may be downloaded again. It is `None` while a download is in flight.
    refresh_at: Option<f64>,
    analysis: WorkerJob,
}

impl ReplayScreen {
    pub(crate) fn of_address(game_id: GameId, turn: Option<u32>, shell: &mut Shell) -> Self {
        Self::downloading(Origin::Address { game_id, turn }, shell)
    }

    pub(crate) fn of_rewind(game_id: GameId, shell: &mut Shell) -> Self {
        Self::downloading(Origin::Rewind(game_id), shell)
    }

    /// Plays a file from its start, and asks the relay whether it has the same game.
    pub(crate) fn of_file(bytes: &[u8], shell: &mut Shell) -> Result<Self, RecordError> {
        let mut replay = Replay::open(bytes)?;
        replay.play_from(0, shell.now());
        shell.perform(Effect::Fetch(Resource::Game(replay.record.game_id.clone())));
        let origin = Origin::File { is_on_relay: false };
        Ok(Self::new(origin, Load::Ready(replay)))
    }

    /// Shows a local game on `turn`, or else at its end.
    pub(crate) fn of_local_game(record: Record, turn: Option<u32>) -> Self {
        let mut replay = Replay::of(record);
        replay.seek(turn.unwrap_or(u32::MAX));
        Self::new(Origin::LocalGame, Load::Ready(replay))
    }

    fn new(origin: Origin, replay: Load<Replay>) -> Self {
        Self { origin, replay, refresh_at: None, analysis: WorkerJob::default() }
    }

    fn downloading(origin: Origin, shell: &mut Shell) -> Self {
        let mut screen = Self::new(origin, Load::Pending);
        screen.download(shell);
        screen
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The id of the game, if the replay comes from the relay.
    pub fn saved_id(&self) -> Option<&GameId> {
        match &self.origin {
            Origin::Address { game_id, .. } | Origin::Rewind(game_id) => Some(game_id),
            Origin::File { .. } | Origin::LocalGame => None,
        }
    }

    pub fn replay(&self) -> Option<&Replay> {
        self.replay.ready()
    }

    pub fn is_loading(&self) -> bool {
        self.replay.is_pending()
    }

    pub fn failure(&self) -> Option<&Notice> {
        self.replay.failure()
    }

    /// The review of the game, if that was lost.
    pub fn review(&self) -> Option<&Review> {
        Some(&self.replay()?.study.as_ref()?.review).filter(|review| has_findings(review))
    }

    /// Whether the worker has failed to review the game, and is to be asked again.
    pub fn is_review_delayed(&self) -> bool {
        self.analysis.has_failed()
    }

    pub fn shown(&self) -> Option<Shown<'_>> {
        self.replay().map(|replay| Shown {
            room: replay.state(),
            own_snake: None,
            step_ms: replay.step_ms(),
            is_spectator: true,
            is_live: false,
        })
    }

    /// The death whose losing move is made on the turn that is shown.
    pub fn marked_death(&self) -> Option<&Elimination> {
        let replay = self.replay()?;
        let death = replay.study.as_ref()?.death()?;
        (death.last_safe_turn == Some(replay.turn()) && death.better.is_some()).then_some(death)
    }

    pub fn marks(&self) -> Marks {
        let Some((replay, review)) = self.replay().zip(self.review()) else {
            return Marks::default();
        };
        let mut marks = Marks::default();
        if replay.state().is_match() {
            if let Some(death) = self.marked_death() {
                marks.seat = death.snake;
                marks.mistake = death.played;
                marks.escape.extend(death.better);
            }
            return marks;
        }
        let escape = match &replay.playout {
            Some(playout) => playout.rest(),
            None if review.last_safe_turn == Some(replay.turn()) => {
                marks.mistake = if review.blames_a_move() { review.played } else { None };
                &review.escape
            }
            None => &[],
        };
        marks.escape = escape.to_vec();
        marks
    }

    /// The latest note, unless the board marks a mistake that has a note of its own.
    pub fn note(&self) -> Option<MoveNote> {
        let replay = self.replay()?;
        if self.marks().mistake.is_some()
            && let Some(review) = self.review()
            && review.note_turn == Some(replay.turn())
        {
            return Some(MoveNote { turn: replay.turn(), text: review.note.clone()? });
        }
        MoveNote::latest(replay.state())
    }

    /// `shown` is the game on the board, which is the live one until the replay has loaded.
    pub fn caption(&self, shown: Shown, shell: &Shell) -> Caption {
        let say = shell.phrases();
        let Some(replay) = self.replay() else { return Caption::banner(say.loading, shown) };
        match &replay.playout {
            Some(playout) => {
                // The banner keeps away from the snake that is being hunted.
                let own_snake = replay.study.as_ref().and_then(Study::death).map(|it| it.snake);
                Caption::playout(playout, Shown { own_snake, ..shown }, say)
            }
            None if shown.room.status == Status::Over => {
                let result = Caption::result(shown, shell.is_best_game(shown.room), say);
                Caption::banner(result.title, shown).with_detail(result.detail)
            }
            None => Caption::new(Look::Unseen, say.replay),
        }
    }

    /// The screen that a link to this replay leads to, or the reason why it can have none.
    pub(crate) fn link(&self) -> Result<Screen, Notice> {
        match (&self.origin, self.replay()) {
            (Origin::File { is_on_relay: true } | Origin::Address { .. }, Some(replay))
            | (Origin::Rewind(_), Some(replay)) => Ok(Screen::Replay {
                game_id: replay.record.game_id.clone(),
                turn: (!replay.is_playing()).then(|| replay.turn()),
            }),
            (Origin::Address { game_id, turn }, None) => {
                Ok(Screen::Replay { game_id: game_id.clone(), turn: *turn })
            }
            (Origin::Rewind(_), None) => Ok(Screen::Play),
            (Origin::File { .. }, _) => Err(Notice::FileHasNoLink),
            (Origin::LocalGame, _) => Err(Notice::LocalGameHasNoLink),
        }
    }

    /// The turn and the snake with which a second try starts. From a turn on which the marked snake
    /// can no longer move, and during a playout, it starts on the turn that the review points at.
    pub fn start_of_second_try(&self) -> Option<(u32, usize)> {
        let replay = self.replay().filter(|replay| replay.record.seed.is_some())?;
        let death = replay.study.as_ref().and_then(Study::death);
        let end = death.map_or(replay.last_turn(), |death| death.turn);
        let turn = if replay.turn() < end && replay.playout.is_none() {
            replay.turn()
        } else {
            let is_stopped = replay.record.result.end_reason?.is_external() && death.is_none();
            let last_move = if is_stopped { end } else { end.checked_sub(1)? };
            replay.study.as_ref()?.turn_of_mistake().unwrap_or(last_move)
        };
        Some((
            turn,
            death.map_or_else(|| MatchRetry::default_snake(&replay.record), |death| death.snake),
        ))
    }

    pub(crate) fn second_try(&self, shell: &Shell) -> Option<SecondTry> {
        let record = &self.replay()?.record;
        let (turn, snake) = self.start_of_second_try()?;
        if record.start.rules.is_classic() {
            let position = Position { end_reason: None, ..record.state_on(turn)?.position };
            return Some(SecondTry::Classic(position, record.seed?));
        }
        let bots = shell.connection.info().map_or(&[][..], |info| &info.bots);
        let is_available = |name: &str| bots.iter().any(|bot| bot == name);
        Some(SecondTry::Match(MatchRetry::of(record, turn, snake, &is_available)?.into()))
    }

    pub(crate) fn update(&mut self, action: ReplayAction, shell: &mut Shell) {
        let Some(replay) = self.replay.ready_mut() else { return };
        match action {
            ReplayAction::TogglePlay if replay.is_playing() => replay.pause(),
            ReplayAction::TogglePlay => replay.play(shell.now()),
            ReplayAction::Seek(turn) => {
                replay.pause();
                replay.seek(turn);
            }
            ReplayAction::Speed(speed) => replay.speed = speed,
            ReplayAction::ShowMistake => {
                replay.show_mistake();
                shell.present_board();
            }
            ReplayAction::ShowMistakeOf(snake) => {
                if let Some(study) = &mut replay.study {
                    study.choose(snake);
                }
                self.update(ReplayAction::ShowMistake, shell);
            }
            ReplayAction::CopyRequest(snake) => {
                replay.pause();
                let turn = replay.request_turn(snake);
                let request = turn.and_then(|turn| replay.record.request(turn, snake).ok());
                if let Some(json) = request.and_then(|request| serde_json::to_string(&request).ok())
                {
                    shell.perform(Effect::Copy(json));
                }
            }
            ReplayAction::PlayLine => {
                replay.play_line(shell.now());
                shell.perform(Effect::ShowBoard);
            }
        }
    }

    pub(crate) fn press(&mut self, key: Key, shell: &mut Shell) {
        let Some(replay) = self.replay.ready_mut() else { return };
        let turn = replay.turn();
        let speed = replay.speed;
        let mut speeds = REPLAY_SPEEDS.into_iter();
        let action = match key {
            Key::Escape => return replay.pause(),
            Key::Space => ReplayAction::TogglePlay,
            Key::Arrow(Direction::Left) => ReplayAction::Seek(turn.saturating_sub(1)),
            Key::Arrow(Direction::Right) => ReplayAction::Seek(turn + 1),
            Key::Arrow(Direction::Up) => {
                ReplayAction::Speed(speeds.find(|&faster| faster > speed).unwrap_or(speed))
            }
            Key::Arrow(Direction::Down) => {
                ReplayAction::Speed(speeds.rfind(|&slower| slower < speed).unwrap_or(speed))
            }
            Key::PageUp => ReplayAction::Seek(turn.saturating_sub(JUMP_TURNS)),
            Key::PageDown => ReplayAction::Seek(turn + JUMP_TURNS),
            Key::Home => ReplayAction::Seek(replay.first_turn()),
            Key::End => ReplayAction::Seek(replay.last_turn()),
        };
        self.update(action, shell);
    }

    /// Pauses a cover that is being put aside. It may be refreshed as soon as it is reopened.
    pub(crate) fn suspend(&mut self) {
        if let Some(replay) = self.replay.ready_mut() {
            replay.pause();
        }
        self.refresh_at = Some(f64::NEG_INFINITY);
        // An answer that comes meanwhile is lost.
        self.analysis = WorkerJob::default();
    }

    /// Appends the steps that the room's socket has brought, if they belong to this game.
    pub(crate) fn extend(&mut self, live: &LiveGame) {
        if let Some(replay) = self.replay.ready_mut() {
            replay.extend(live);
        }
    }

    /// Plays on. A running game is downloaded again if it is another room's, or after a gap.
    pub(crate) fn tick(&mut self, live: &LiveGame, shell: &mut Shell) {
        let Some(replay) = self.replay.ready_mut() else { return };
        replay.advance(shell.now());
        let is_reviewable = replay.is_complete() && replay.record.open_race().is_none();
        if is_reviewable && replay.study.is_none() && self.analysis.is_due(shell.now()) {
            self.analysis.send(&Job::Analysis(Box::new(Cow::Borrowed(&replay.record))), shell);
        }
        let is_due = self.refresh_at.is_some_and(|due| due <= shell.now());
        if is_due && shell.is_online() && replay.is_behind(live) {
            self.download(shell);
        }
    }

    pub(crate) fn on_connection(&mut self, event: ConnectionEvent, shell: &mut Shell) {
        match event {
            // A relay that hangs never fails a download, so the loss of the socket does.
            ConnectionEvent::Lost if self.is_loading() => {
                self.replay = Load::Failed(Notice::Unreachable);
            }
            ConnectionEvent::Connected if self.failure() == Some(&Notice::Unreachable) => {
                self.replay = Load::Pending;
                self.download(shell);
            }
            _ => {}
        }
    }

    pub(crate) fn receive_answer(&mut self, id: JobId, answer: &str, live: Shown, shell: &Shell) {
        if let Some(analysis) = self.analysis.receive(id, answer, shell.now())
            && let Some(replay) = self.replay.ready_mut()
        {
            let is_live_game = live.room.game_id.as_ref() == Some(&replay.record.game_id);
            let own_snake = if is_live_game { live.own_snake } else { None };
            replay.study = Some(Study::new(&replay.record, analysis, replay.turn(), own_snake));
        }
    }

    pub(crate) fn receive_export(
        &mut self,
        game_id: &GameId,
        body: &[u8],
        live: &LiveGame,
        shell: &mut Shell,
    ) {
        if self.saved_id() == Some(game_id) {
            self.show_download(body, live, shell);
        } else if let Origin::File { is_on_relay } = &mut self.origin
            && let Some(Replay { record: file, .. }) = self.replay.ready()
            && file.game_id == *game_id
        {
            *is_on_relay = Record::read_utf8(body).is_ok_and(|saved| begins_with(&saved, file));
        }
    }

    fn download(&mut self, shell: &mut Shell) {
        if let Some(game_id) = self.saved_id() {
            shell.perform(Effect::Fetch(Resource::Game(game_id.clone())));
        }
        self.refresh_at = None;
    }

    fn show_download(&mut self, body: &[u8], live: &LiveGame, shell: &mut Shell) {
        let opened = Replay::open(body);
        let turns = opened.as_ref().map_or(0, |replay| replay.record.turns.len());
        self.refresh_at = Some(shell.now() + REFRESH_MS + REFRESH_MS_PER_TURN * turns as f64);
        let mut replay = match opened {
            Ok(replay) => replay,
            // An earlier download can still be watched.
            Err(_) if self.replay().is_some() => return,
            Err(error) => {
                self.replay = Load::Failed(match failure(body) {
                    Notice::Unreachable if body.starts_with(b"{") => Notice::BadFile(error),
                    notice => notice,
                });
                return;
            }
        };
        replay.extend(live);
        if let Some(earlier) = self.replay() {
            replay.continue_from(earlier);
        } else {
            match self.origin {
                Origin::Address { turn: Some(turn), .. } => replay.seek(turn),
                Origin::Address { turn: None, .. } => replay.play_from(0, shell.now()),
                _ => replay.seek(replay.last_turn().saturating_sub(JUMP_TURNS)),
            }
            shell.present_board();
        }
        self.replay = Load::Ready(replay);
        self.analysis = WorkerJob::default();
    }
}

/// Whether `saved` has all the moves of `file`. A file can claim any id, so the id proves nothing.
fn begins_with(saved: &Record, file: &Record) -> bool {
    let mut steps = saved.turns.iter().zip(&file.turns);
    saved.start == file.start
        && saved.turns.len() >= file.turns.len()
        && steps.all(|(saved, own)| saved.moves == own.moves && saved.food == own.food)
}
