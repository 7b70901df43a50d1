//! Moving between screens.
//!
//! A *cover* is a replay that has no address, and that hides the screen which has one. Rewind, an
//! opened file and the replay of a local game are covers. Each gets an entry in the browser's
//! history, so that Back closes it and Forward opens it again.

use super::{ActiveScreen, AppState};
use crate::{
    route::{Route, Screen},
    screens::{
        play::{MatchAction, Opening},
        puzzles::PuzzleScreen,
        replay::{ReplayScreen, SecondTry},
    },
    shell::{Effect, Notice, Visit},
};

#[derive(Debug, Default)]
pub(super) struct Covers {
    /// The id of the open cover, which its history entry holds too.
    open: Option<u32>,
    /// Whether the browser has been asked to leave that entry, and has yet to do so.
    is_closing: bool,
    /// The cover that Forward can reopen. Only the latest is kept, because a replay can be large.
    last_closed: Option<(u32, Box<ReplayScreen>)>,
}

impl AppState {
    pub(super) fn navigate(&mut self, route: Route) {
        self.shell.admission = None;
        self.shell.perform(Effect::PushAddress(route.clone()));
        self.arrive(route, false);
    }

    /// Goes to `route`, and leaves no way back to the current address.
    pub(super) fn replace_route(&mut self, route: Route) {
        self.arrive(route, false);
        self.shell.perform(Effect::ReplaceAddress(self.shell.route.clone()));
    }

    /// Closes the socket, and forgets all that concerns its room.
    pub(super) fn leave_room(&mut self) {
        self.shell.connection.close();
        self.play.reset(&self.shell.settings);
    }

    /// Shows the screen of `route`, whose address the browser already has.
    pub(super) fn arrive(&mut self, mut route: Route, is_return: bool) {
        if let Some(home) = self.shell.connection.membership.home()
            && route.room.is_empty()
        {
            route.room = home.to_owned();
        }
        if route.room != self.shell.route.room && self.shell.visit != Visit::default() {
            self.leave_room();
        }
        self.play.pause();
        let shell = &mut self.shell;
        shell.begin_visit(route, is_return);
        let next = match shell.route.screen.clone() {
            Screen::Play => ActiveScreen::Play,
            Screen::Replay { game_id, turn } => {
                ActiveScreen::Replay(ReplayScreen::of_address(game_id, turn, shell).into())
            }
            Screen::Puzzles { number } => {
                ActiveScreen::Puzzle(PuzzleScreen::open(number, shell).into())
            }
            _ => ActiveScreen::SelfContained,
        };
        let last = std::mem::replace(&mut self.active, next);
        self.put_cover_aside(last);

        // The wall and TV do not count as viewers of the page's room. They stay connected only for
        // someone who must hear of a challenge or that their match has begun, or whose model is
        // answering, since the relay stops an answer that no page follows.
        let needs_socket = self.shell.connection.membership.is_player()
            || self.play.is_in_match()
            || self.play.panels.ask.own.status.is_busy;
        if self.shell.route.screen.is_relay_wide() && !needs_socket {
            let event = self.shell.connection.close();
            self.announce(event);
        } else {
            self.shell.connection.open();
        }
    }

    /// Follows the browser's Back or Forward to a history entry. If the entry had a cover, that is
    /// reopened, provided that it is the one in [`Covers::last_closed`].
    pub(super) fn return_to(&mut self, route: Route, cover: Option<u32>) {
        self.arrive(route, true);
        if let Some((id, screen)) = self.covers.last_closed.take_if(|(id, _)| Some(*id) == cover) {
            self.show_cover(id, screen);
            self.shell.present_board();
        }
    }

    /// Stores the wall's options again when the page comes back from the back/forward cache,
    /// because a page that this tab loaded in between may have overwritten them.
    pub(super) fn restore(&mut self) {
        if self.shell.route.screen.is_relay_wide() {
            self.shell.set_watch_options(self.shell.watch_options);
        }
    }

    pub(super) fn open_file(&mut self, bytes: &[u8]) {
        if self.play.open_if_log(bytes, &mut self.shell) {
            return;
        }
        match ReplayScreen::of_file(bytes, &mut self.shell) {
            Ok(screen) => {
                self.shell.notices.clear();
                self.open_cover(screen);
            }
            Err(error) => self.shell.notify(Notice::BadFile(error)),
        }
    }

    pub(super) fn rewind(&mut self) {
        if let Some(game_id) = self.play.room().game_id.clone() {
            let screen = ReplayScreen::of_rewind(game_id, &mut self.shell);
            self.open_cover(screen);
        }
    }

    pub(super) fn review_live_game(&mut self) {
        let turn = self.play.turn_of_mistake(&self.shell);
        if let Some(record) = self.play.games.local_record() {
            self.open_cover(ReplayScreen::of_local_game(record, turn));
        } else if let Some(game_id) = self.play.room().game_id.clone() {
            self.shell.go_to(Screen::Replay { game_id, turn });
        }
    }

    pub(super) fn try_again(&mut self) {
        match self.replay().and_then(|screen| screen.second_try(&self.shell)) {
            Some(SecondTry::Classic(position, seed)) => {
                self.play.try_again(position, seed, &mut self.shell);
            }
            Some(SecondTry::Match(retry)) => {
                return self.arrange_retry(MatchAction::Retry(retry));
            }
            None => return,
        }
        self.shell.go_to(Screen::Play);
        self.shell.present_board();
    }

    /// Starts the retry of a match in this room, or in one's own if this one is in use.
    fn arrange_retry(&mut self, retry: MatchAction) {
        let own_room = self.shell.connection.own_room();
        if self.play.is_room_free(&self.shell) || own_room == self.play.room().room {
            self.shell.go_to(Screen::Play);
            self.play.open_when_greeted(Opening::Match(retry), &mut self.shell);
        } else {
            self.play.arrange_in(own_room, retry, &mut self.shell);
        }
        self.shell.present_board();
    }

    /// Closes the cover by going back, so that it leaves no history entry behind.
    pub(super) fn close_cover(&mut self) {
        if self.covers.open.is_some() && !self.covers.is_closing {
            self.covers.is_closing = true;
            self.shell.perform(Effect::PopCover);
        }
    }

    /// Returns to the live game from a Rewind that could not be downloaded.
    pub(super) fn abandon_failed_cover(&mut self) {
        if self.shell.is_covered
            && let Some(notice) = self.replay().and_then(ReplayScreen::failure).cloned()
        {
            self.shell.notify(notice);
            self.close_cover();
        }
    }

    fn open_cover(&mut self, screen: ReplayScreen) {
        let id = self.shell.random() as u32;
        self.play.pause();
        self.show_cover(id, screen.into());
        self.shell.perform(Effect::PushCover(id));
        self.shell.present_board();
    }

    fn show_cover(&mut self, id: u32, screen: Box<ReplayScreen>) {
        self.active = ActiveScreen::Replay(screen);
        self.covers.open = Some(id);
        self.shell.is_covered = true;
    }

    /// Keeps the screen that has just been left for Forward, if it was a cover.
    fn put_cover_aside(&mut self, left: ActiveScreen) {
        self.covers.is_closing = false;
        self.shell.is_covered = false;
        let Some(id) = self.covers.open.take() else { return };
        if let ActiveScreen::Replay(mut screen) = left
            && screen.replay().is_some()
        {
            screen.suspend();
            self.covers.last_closed = Some((id, screen));
        }
        if self.shell.shows_play() {
            self.shell.perform(Effect::ShowBoard);
        }
    }
}
