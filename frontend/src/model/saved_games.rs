//! Saved games: the list, the rankings and replays.

use serde::{Deserialize, de::DeserializeOwned};
use snake_shared::{
    engine::Direction,
    wire::{GameList, Problem},
};

use super::{
    Effect, Key, Load, Model, Notice, ReplayButton, Resource, Route, Screen,
    replay::{REPLAY_SPEEDS, Replay},
};

/// How far back the rewind button goes, and how far Page Up and Page Down jump.
const JUMP_TURNS: u32 = 20;

impl Model {
    pub fn open_replay(&self) -> Option<&Replay> {
        match &self.replay {
            Some(Load::Ready(replay)) => Some(replay),
            _ => None,
        }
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
        self.live_mut().pause();
        (self.replay, self.replay_id) = (None, None);
        match &route.screen {
            Screen::Play => {}
            Screen::Games => self.effects.push(Effect::Fetch(Resource::Games { before: None })),
            Screen::Rankings => self.effects.push(Effect::Fetch(Resource::Leaderboard)),
            Screen::Replay { game_id, .. } => self.load_replay(game_id.clone()),
        }
        self.route = route;
    }

    pub(super) fn more_games(&mut self) {
        // Taking the cursor keeps a double click from fetching the page twice.
        if let Load::Ready(list) = &mut self.games
            && let before @ Some(_) = list.next.take()
        {
            self.effects.push(Effect::Fetch(Resource::Games { before }));
        }
    }

    fn load_replay(&mut self, game_id: String) {
        (self.replay, self.replay_id) = (Some(Load::Pending), Some(game_id.clone()));
        self.effects.push(Effect::Fetch(Resource::Game(game_id)));
    }

    pub(super) fn fetched(&mut self, resource: Resource, body: Option<Vec<u8>>) {
        let body = body.unwrap_or_default();
        match resource {
            Resource::Info => self.info = parse(&body),
            Resource::Leaderboard => self.rankings = load(&body),
            Resource::Games { before: None } => self.games = load(&body),
            Resource::Games { before } => match (&mut self.games, parse::<GameList>(&body)) {
                (Load::Ready(list), Some(page)) => {
                    list.games.extend(page.games);
                    list.next = page.next;
                }
                (Load::Ready(list), None) => {
                    list.next = before;
                    self.notify(refusal(&body).unwrap_or(Notice::Unreachable));
                }
                _ => {}
            },
            Resource::Game(id) if self.replay_id.as_ref() == Some(&id) => self.show_saved(&body),
            Resource::Game(_) => {}
        }
    }

    fn show_saved(&mut self, body: &[u8]) {
        let mut replay = match Replay::open(body) {
            Ok(replay) => replay,
            Err(error) => {
                let otherwise = if body.starts_with(b"{") {
                    Notice::BadFile(error)
                } else {
                    Notice::Unreachable
                };
                self.replay = Some(Load::Failed(refusal(body).unwrap_or(otherwise)));
                return;
            }
        };
        replay.extend(&self.remote);
        match self.route.screen {
            Screen::Replay { turn: Some(turn), .. } => replay.seek(turn),
            Screen::Replay { turn: None, .. } => {
                replay.seek(0);
                replay.play(self.now);
            }
            _ => replay.seek(replay.last_turn().saturating_sub(JUMP_TURNS)),
        }
        self.replay = Some(Load::Ready(replay));
        self.effects.push(Effect::FocusBoard);
    }

    pub(super) fn open_file(&mut self, bytes: &[u8]) {
        match Replay::open(bytes) {
            Ok(mut replay) => {
                replay.seek(0);
                replay.play(self.now);
                (self.replay, self.replay_id) = (Some(Load::Ready(replay)), None);
                self.notice = None;
                self.live_mut().pause();
                self.effects.push(Effect::FocusBoard);
            }
            Err(error) => self.notify(Notice::BadFile(error)),
        }
    }

    pub(super) fn press_replay_button(&mut self, button: ReplayButton) {
        match (button, &mut self.replay) {
            (ReplayButton::Rewind, _) => {
                if let Some(game_id) = self.room().game_id.clone() {
                    self.remote.pause();
                    self.load_replay(game_id);
                }
            }
            (ReplayButton::Seek(turn), Some(Load::Ready(replay))) => {
                replay.pause();
                replay.seek(turn);
            }
            (ReplayButton::Speed(speed), Some(Load::Ready(replay))) => replay.speed = speed,
            _ => {}
        }
    }

    pub(super) fn replay_key(&mut self, key: Key) {
        if key == Key::Escape && !matches!(self.route.screen, Screen::Replay { .. }) {
            return self.arrive(self.route.clone());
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

fn parse<T: DeserializeOwned>(body: &[u8]) -> Option<T> {
    serde_json::from_slice(body).ok()
}

fn load<T: DeserializeOwned>(body: &[u8]) -> Load<T> {
    match parse(body) {
        Some(value) => Load::Ready(value),
        None => Load::Failed(refusal(body).unwrap_or(Notice::Unreachable)),
    }
}

fn refusal(body: &[u8]) -> Option<Notice> {
    #[derive(Deserialize)]
    struct Refusal {
        error: Problem,
    }
    parse::<Refusal>(body).map(|refusal| Notice::Problem(refusal.error))
}
