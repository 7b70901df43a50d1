//! The screen of a "Beat my game" link: whose game it is, and the button that starts on its seed.

use snake_shared::{ids::GameId, record::Record};
use yew::prelude::*;

use crate::{
    app::Action,
    connection::{Load, OnReturn, game_url},
    live::{Achievement, Ghost},
    page::{
        context::{use_dispatch, use_phrases},
        hooks::use_fetch,
        widgets::{Button, Hint, Icon, PageLink, Shape, Text, not_loaded},
    },
    route::Screen,
};

#[derive(PartialEq, Properties)]
pub struct BeatProps {
    pub game_id: GameId,
    pub snake: Option<usize>,
}

#[component]
pub fn Beat(BeatProps { game_id, snake }: &BeatProps) -> Html {
    let say = use_phrases();
    let words = &say.events;
    let dispatch = use_dispatch();
    let fetched = use_fetch::<Record>(&game_url(game_id), OnReturn::Keep);
    let load = fetched.read();
    // The room's own game renders this screen again at every step, and a replay can be long.
    let version = (game_id.clone(), load.ready().map(|record| record.result));
    let end = use_memo(version, |_| load.ready().and_then(|record| record.verify().ok()));
    let Load::Ready(record) = &*load else {
        let placeholder = not_loaded(load.failure(), say);
        return html! { <main key="placeholder" class="list">{placeholder}</main> };
    };
    let seat = Ghost::seat_in(record, *snake);
    let start = Callback::from({
        let fetched = fetched.clone();
        move |()| {
            let record = fetched.read().ready().cloned();
            if let Some(record) = record {
                dispatch.emit(Action::Beat(record.into(), seat).into());
            }
        }
    });
    let name = Ghost::name_in(record, seat, say);
    let result =
        (*end).as_ref().map(|end| Achievement::of(end, seat).text(say)).unwrap_or_default();
    html! {
        <main class="admission">
            <section class="card stack">
                <h2><Text of={(words.can_you_beat)(&name)} /></h2>
                <p class="final"><Text of={say.in_mode(record.start.rules, &result)} /></p>
                if record.seed.is_some() {
                    <Hint text={words.ghost_detail} />
                    <Button class="primary" icon={Shape::PLAY} label={say.start_game}
                        sends={start} />
                } else if let Some(race) = record.open_race() {
                    <Hint text={say.refusals.event_open} />
                    <PageLink class="button primary" to={Screen::Event(race.clone())}>
                        <Icon shape={Shape::TROPHY} />{words.standings}
                    </PageLink>
                } else {
                    <Hint text={say.still_running} />
                }
                <PageLink class="button quiet"
                    to={Screen::Replay { game_id: game_id.clone(), turn: None }}>
                    <Icon shape={Shape::REWIND} />{say.replay}
                </PageLink>
            </section>
        </main>
    }
}
