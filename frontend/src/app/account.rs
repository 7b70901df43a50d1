//! Signing in and out, and following the player's seats from room to room.

use snake_shared::wire::{Account, ClientMessage, OwnSeat, SeatStage, ServerMessage};

use super::{AccountAction, AppState};
use crate::{
    connection::{Login, Membership},
    route::{Admission, Route, Screen},
    screens::play::{MatchAction, Opening},
    shell::{Effect, Notice},
};

impl AppState {
    /// The player's seats that the screen does not show, and that therefore need a prompt.
    pub fn seats_elsewhere(&self) -> impl Iterator<Item = &OwnSeat> {
        let shown_room = self.shell.shows_play().then_some(&self.play.room().room);
        let seats = self.shell.connection.membership.seats.iter().flatten();
        seats.filter(move |seat| Some(&seat.room) != shown_room)
    }

    /// The room that the Play tab leads to, if that is not the room of the address. A player's is
    /// their home, unless they have a seat in a match here.
    pub fn room_for_play_tab(&self) -> Option<&str> {
        self.shell.connection.membership.home().filter(|_| !self.play.is_in_match())
    }

    /// Acts on a match's button. To challenge someone who has just done the same is to accept, or
    /// else each of the two would wait for the other.
    pub(super) fn arrange_match(&mut self, action: MatchAction) {
        let is_meant = |host: &Account| match &action {
            MatchAction::Challenge(rival, _) => host.player_id == *rival,
            MatchAction::Rematch => {
                let mut players =
                    self.play.room().seats().iter().filter_map(|seat| seat.player.as_ref());
                players.any(|player| player.player_id.as_ref() == Some(&host.player_id))
            }
            _ => false,
        };
        let offer = self
            .seats_elsewhere()
            .find(|seat| seat.stage == SeatStage::Kept && seat.host.as_ref().is_some_and(is_meant))
            .map(|seat| seat.room.clone());
        match offer {
            Some(room) => self.update_account(AccountAction::Accept(room)),
            None => self.play.arrange_match(action, &mut self.shell),
        }
    }

    pub(super) fn update_account(&mut self, action: AccountAction) {
        let connection = &mut self.shell.connection;
        match action {
            AccountAction::SetLogin(login) => {
                self.shell.perform(Effect::SaveLogin(login.clone()));
                self.become_player(login);
            }
            AccountAction::LoginStored(login) => {
                let key = |login: &Option<Login>| login.as_ref().map(|login| login.key.clone());
                if key(&login) != key(&connection.membership.login) {
                    self.become_player(login);
                }
            }
            AccountAction::DismissAdmission => self.go_home(),
            AccountAction::Renamed(account) => {
                connection.membership.account = Some(account);
                self.shell.notify(Notice::NameChanged);
                // A new visit makes the screen fetch its names again.
                self.shell.begin_visit(self.shell.route.clone(), false);
            }
            AccountAction::Accept(room) => {
                self.navigate(Route::play_in(room));
                self.play.open_when_greeted(Opening::Match(MatchAction::Join), &mut self.shell);
            }
            AccountAction::Leave(game_id) => {
                connection.send(ClientMessage::LeaveMatch { game_id, seat: None });
            }
        }
    }

    /// Acts on the messages that concern the player rather than the room.
    pub(super) fn follow_account(&mut self, message: &ServerMessage) {
        match message {
            // Someone who has joined before opens the join link again to get back to their room.
            ServerMessage::Welcome { player: Some(_), .. }
                if matches!(self.shell.admission, Some(Admission::JoinCode(_))) =>
            {
                self.go_home();
            }
            ServerMessage::OwnSeats { seats } => self.follow_seats(seats),
            ServerMessage::Challenged { room } => self.shell.enter(room),
            _ => {}
        }
    }

    /// Leaves the room that was the player's, which this page can now only watch.
    pub(super) fn on_key_refused(&mut self) {
        // Someone who has opened a link is already getting a new key.
        if self.shell.admission.is_some() {
            return;
        }
        self.shell.notify(Notice::KeyRefused);
        if self.shell.route.screen == Screen::Play {
            self.replace_route(Route::default());
        }
    }

    /// Brings the player to a match of theirs that begins in another room, or that is under way
    /// when they open their own room.
    fn follow_seats(&mut self, seats: &[OwnSeat]) {
        let shell = &mut self.shell;
        let earlier = shell.connection.membership.seats.replace(seats.to_vec());
        let is_at_home =
            shell.shows_play() && shell.connection.membership.home() == Some(&shell.route.room);
        let has_just_begun = |seat: &&OwnSeat| match &earlier {
            Some(earlier) => {
                seat.stage == SeatStage::Playing
                    && !earlier
                        .iter()
                        .any(|known| known.game_id == seat.game_id && known.stage == seat.stage)
            }
            None => seat.stage == SeatStage::Playing && is_at_home,
        };
        let room = self.play.room();
        if let Some(seat) = seats.iter().filter(|seat| seat.room != room.room).find(has_just_begun)
            && !self.play.seating.is_playing(room)
        {
            shell.enter(&seat.room);
        }
    }

    /// The socket is replaced even in the same room, because it has greeted the relay as someone
    /// else.
    fn become_player(&mut self, login: Option<Login>) {
        self.shell.connection.membership = Membership::of(login);
        self.leave_room();
        self.go_home();
    }

    fn go_home(&mut self) {
        self.shell.admission = None;
        // A link that admits players to an event leads on to that event.
        let screen = Some(self.shell.route.screen.clone()).filter(Screen::is_invitation);
        self.replace_route(Route { room: String::new(), screen: screen.unwrap_or_default() });
    }
}
