//! Saved games: the list, the rankings and replays.

use snake_shared::{engine::Direction, ids::GameId, wire::GameList};

use super::{
    Effect, Key, Load, Model, Notice, ReplayButton, Resource, Route, Screen,
    replay::{REPLAY_SPEEDS, Replay},
    responses::{failure, load, parse, refusal},
    retry::Retry,
};

/// How far back the rewind button goes, and how far Page Up and Page Down jump.
const JUMP_TURNS: u32 = 20;
/// The wait before a running game that the socket does not bring is downloaded again.
const REFRESH_MS: f64 = 2000.0;
/// A long game is costly to send and to check, so it waits longer.
const REFRESH_MS_PER_TURN: f64 = 0.05;

impl Model {
    pub fn open_replay(&self) -> Option<&Replay> {
        self.replay.as_ref()?.ready()
    }

    /// Whether the replay is the history of the live game, which goes on behind it.
    pub fn is_rewound(&self) -> bool {
        self.is_replay_saved() && self.route.screen == Screen::Play
    }

    /// Whether the replay came from the relay, and so has a link.
    pub fn is_replay_saved(&self) -> bool {
        self.replay_id.is_some()
    }

    pub(super) fn arrive(&mut self, route: Route) {
        self.leave_for(route);
        match self.route.screen.clone() {
            Screen::Play => {}
            Screen::Games => self.effects.push(Effect::Fetch(Resource::Games { before: None })),
            Screen::Rankings => self.effects.push(Effect::Fetch(Resource::Leaderboard)),
            Screen::Replay { game_id, .. } => self.load_replay(game_id),
            Screen::Puzzles { number } => self.open_puzzles(number),
        }
    }

    /// As [`Self::arrive`], but the list of games is as it was left, older pages and all.
    pub(super) fn return_to(&mut self, route: Route) {
        match (&route.screen, &self.games) {
            (Screen::Games, Load::Ready(_)) => self.leave_for(route),
            _ => self.arrive(route),
        }
    }

    pub(super) fn leave_for(&mut self, route: Route) {
        self.live_mut().pause();
        self.route = route;
        self.put_cover_aside();
        self.replay = None;
        self.replay_id = None;
        self.forms.is_share_open = false;
    }

    /// Whether the screen is waiting for a download.
    pub(super) fn is_loading(&self) -> bool {
        match (&self.replay, &self.route.screen) {
            (Some(replay), _) => replay.is_pending(),
            (None, Screen::Games) => self.games.is_pending(),
            (None, Screen::Rankings) => self.rankings.is_pending(),
            (None, _) => false,
        }
    }

    /// A relay that hangs never fails a download, so the socket's silence does.
    pub(super) fn give_up_loading(&mut self) {
        match (&self.replay, &self.route.screen) {
            _ if !self.is_loading() => {}
            (Some(_), _) => self.fail_replay(Notice::Unreachable),
            (None, Screen::Games) => self.games = Load::Failed(Notice::Unreachable),
            (None, _) => self.rankings = Load::Failed(Notice::Unreachable),
        }
    }

    pub(super) fn fetch_what_failed(&mut self) {
        let notice = match (&self.replay, &self.route.screen) {
            (Some(replay), _) => replay.failure(),
            (None, Screen::Games) => self.games.failure(),
            (None, Screen::Rankings) => self.rankings.failure(),
            (None, _) => None,
        };
        if notice == Some(&Notice::Unreachable) {
            self.arrive(self.route.clone());
        }
    }

    pub(super) fn extend_replay(&mut self) {
        if let Some(Load::Ready(replay)) = &mut self.replay {
            replay.extend(&self.remote);
        }
    }

    /// Keeps a running game's replay growing when it is of another room, or after a gap.
    pub(super) fn settle_replay(&mut self) {
        let is_due = self.refresh_at.is_some_and(|due| due <= self.now) && self.is_online();
        let is_behind = self.open_replay().is_some_and(|replay| replay.is_behind(&self.remote));
        if let Some(game_id) = self.replay_id.as_ref().filter(|_| is_due && is_behind) {
            self.effects.push(Effect::Fetch(Resource::Game(game_id.clone())));
            self.refresh_at = None;
        }
    }

    pub(super) fn more_games(&mut self) {
        // Taking the cursor keeps a double click from fetching the page twice.
        if let Load::Ready(list) = &mut self.games
            && let before @ Some(_) = list.next.take()
        {
            self.effects.push(Effect::Fetch(Resource::Games { before }));
        }
    }

    fn load_replay(&mut self, game_id: GameId) {
        (self.replay, self.replay_id) = (Some(Load::Pending), Some(game_id.clone()));
        self.effects.push(Effect::Fetch(Resource::Game(game_id)));
    }

    pub(super) fn fetched(&mut self, resource: Resource, body: Option<Vec<u8>>) {
        let body = body.unwrap_or_default();
        match resource {
            Resource::Info => match parse(&body) {
                Some(info) => {
                    self.info = Some(info);
                    self.info_retry = Retry::default();
                }
                None => self.info_retry.schedule(self.now),
            },
            Resource::Leaderboard => self.rankings = load(&body),
            Resource::Games { before: None } => self.games = load(&body),
            Resource::Games { before } => match (&mut self.games, parse::<GameList>(&body)) {
                (Load::Ready(list), Some(page)) => {
                    list.games.extend(page.games);
                    list.next = page.next;
                }
                (Load::Ready(list), None) => {
                    list.next = before;
                    self.notify(failure(&body));
                }
                _ => {}
            },
            Resource::Game(id) if self.replay_id.as_ref() == Some(&id) => self.show_saved(&body),
            Resource::Game(_) => {}
            Resource::Original(_) => self.hear_original(&body),
            Resource::Review(id) => self.hear_review(&id, load(&body)),
        }
    }

    fn fail_replay(&mut self, notice: Notice) {
        if self.is_rewound() {
            self.close_cover();
            self.notify(notice);
        } else {
            self.replay = Some(Load::Failed(notice));
        }
    }

    fn show_saved(&mut self, body: &[u8]) {
        let opened = Replay::open(body);
        let turns = opened.as_ref().map_or(0, |it| it.last_turn() - it.first_turn());
        self.refresh_at = Some(self.now + REFRESH_MS + REFRESH_MS_PER_TURN * f64::from(turns));
        let mut replay = match opened {
            Ok(replay) => replay,
            // What has been downloaded before can still be watched.
            Err(_) if self.open_replay().is_some() => return,
            Err(error) => {
                let otherwise = if body.starts_with(b"{") {
                    Notice::BadFile(error)
                } else {
                    Notice::Unreachable
                };
                return self.fail_replay(refusal(body).unwrap_or(otherwise));
            }
        };
        replay.extend(&self.remote);
        if let Some(Load::Ready(earlier)) = &mut self.replay {
            replay.take_place_of(earlier);
            *earlier = replay;
            return;
        }
        match self.route.screen {
            Screen::Replay { turn: Some(turn), .. } => replay.seek(turn),
            Screen::Replay { turn: None, .. } => {
                replay.seek(0);
                replay.play(self.now);
            }
            _ => replay.seek(replay.last_turn().saturating_sub(JUMP_TURNS)),
        }
        self.replay = Some(Load::Ready(replay));
        self.effects.extend([Effect::FocusBoard, Effect::ShowBoard]);
    }

    pub(super) fn open_file(&mut self, bytes: &[u8]) {
        match Replay::open(bytes) {
            Ok(mut replay) => {
                replay.seek(0);
                replay.play(self.now);
                let original = Resource::Original(replay.record.game_id.clone());
                self.open_cover(Load::Ready(replay), None);
                self.notice = None;
                self.effects.extend([
                    Effect::Fetch(original),
                    Effect::FocusBoard,
                    Effect::ShowBoard,
                ]);
            }
            Err(error) => self.notify(Notice::BadFile(error)),
        }
    }

    pub(super) fn press_replay_button(&mut self, button: ReplayButton) {
        match (button, &mut self.replay) {
            (ReplayButton::Rewind, _) => {
                if let Some(game_id) = self.room().game_id.clone() {
                    self.open_cover(Load::Pending, Some(game_id.clone()));
                    self.effects
                        .extend([Effect::Fetch(Resource::Game(game_id)), Effect::ShowBoard]);
                }
            }
            (ReplayButton::Seek(turn), Some(Load::Ready(replay))) => {
                replay.pause();
                replay.seek(turn);
            }
            (ReplayButton::Speed(speed), Some(Load::Ready(replay))) => replay.speed = speed,
            (ReplayButton::Mistake, _) => self.show_mistake(),
            (ReplayButton::Escape, Some(Load::Ready(replay))) => {
                replay.play_escape(self.now);
                self.effects.push(Effect::ShowBoard);
            }
            (ReplayButton::TryAgain, _) => self.try_again(),
            _ => {}
        }
    }

    pub(super) fn replay_key(&mut self, key: Key) {
        if key == Key::Escape && self.has_cover() {
            return self.close_cover();
        }
        let Some(Load::Ready(replay)) = &mut self.replay else { return };
        let (turn, speed) = (replay.turn(), replay.speed);
        let button = match key {
            Key::Space if !replay.is_playing() => return replay.play(self.now),
            Key::Space | Key::Escape => return replay.pause(),
            Key::Arrow(Direction::Left) => ReplayButton::Seek(turn.saturating_sub(1)),
            Key::Arrow(Direction::Right) => ReplayButton::Seek(turn + 1),
            Key::Arrow(Direction::Up) => ReplayButton::Speed(
                REPLAY_SPEEDS.into_iter().find(|&next| next > speed).unwrap_or(speed),
            ),
            Key::Arrow(Direction::Down) => ReplayButton::Speed(
                REPLAY_SPEEDS.into_iter().rfind(|&next| next < speed).unwrap_or(speed),
            ),
            Key::PageUp => ReplayButton::Seek(turn.saturating_sub(JUMP_TURNS)),
            Key::PageDown => ReplayButton::Seek(turn + JUMP_TURNS),
            Key::Home => ReplayButton::Seek(0),
            Key::End => ReplayButton::Seek(u32::MAX),
        };
        self.press_replay_button(button);
    }
}
