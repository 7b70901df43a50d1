//! Whose room this is, and the ways to one's own and to its game's event.

use snake_shared::engine::Ruleset;
use yew::prelude::*;

use crate::{
    app::{Action, AppState},
    page::widgets::{Button, Icon, PageLink, Shape, Text},
    route::Screen,
    screens::play::MatchAction,
};

/// The way to the event that the room's game belongs to.
pub fn event_link(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let Some(event) = app.play.games.live().shown().event.clone() else { return html! {} };
    let name = if event.date().is_some() { say.events.daily.to_owned() } else { event.to_string() };
    html! {
        <PageLink class="button own-room" to={Screen::Event(event)}>
            <Icon shape={Shape::TROPHY} /><bdi translate="no">{name}</bdi>
        </PageLink>
    }
}

pub fn room_bar(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let is_player = shell.connection.membership.is_player();
    let way_home = match play.spare_room(shell) {
        Some(route) if is_player => html! {
            <PageLink class="button own-room" room={route.room}>
                <Icon shape={Shape::PLAY} />{say.my_room}
            </PageLink>
        },
        Some(route) => html! {
            <a class="button own-room" href={route.href()}>
                <Icon shape={Shape::PLUS} />{say.own_room}
            </a>
        },
        None => html! {},
    };
    let Some(owner) = play.other_owner(shell) else { return way_home };
    let challenge = MatchAction::Challenge(owner.player_id.clone(), Ruleset::ARENA);
    let has_seat_key = play.room().has_live_match() && play.seating.key().is_some();
    html! {
        <section class="card room-bar">
            <PageLink class="name" to={Screen::Profile(owner.player_id.clone())}>
                <Text of={(say.room_of)(&owner.name)} />
            </PageLink>
            <div class="buttons even">
                if is_player && !has_seat_key {
                    <Button icon={Shape::PERSON} label={say.challenge} disabled={!shell.is_online()}
                        sends={Action::Match(challenge)} />
                }
                {way_home}
            </div>
        </section>
    }
}
