//! The cards beside a replay's board.

use snake_shared::ids::GameId;
use yew::prelude::*;

use super::review::ReviewCard;
use crate::{
    model::{Action, Key, REPLAY_SPEEDS, ReplayButton, Route, Screen},
    page::{
        browser::{self, address},
        context::{Message, use_model, use_phrases},
        view::{
            arena::Seats,
            driver::Driver,
            notes::MoveNote,
            panels::MovesPanel,
            share::gif_links,
            widgets::{Button, Choice, ChoiceField, DownloadLink, Icon, PageLink, Shape, Text},
        },
    },
};

#[component]
pub fn ReplayCards() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let Some(replay) = model.open_replay() else { return html! {} };
    let is_match = replay.state().is_match();
    html! {
        <>
            if replay.has_notes() && !is_match && !model.is_compact {
                <section class="card turn-note"><MoveNote /></section>
            }
            <ReviewCard />
            <section class="card">
                <WayOut />
                if is_match { <Seats /> } else { <Driver /> }
                <ChoiceField label={say.speed}>
                    for speed in REPLAY_SPEEDS {
                        <Choice label={speed_label(speed)} is_chosen={speed == replay.speed}
                            sends={Action::Replay(ReplayButton::Speed(speed))} />
                    }
                </ChoiceField>
                <Facts />
                if model.is_replay_saved() {
                    <Sharing game_id={replay.record.game_id.clone()} turn={replay.turn()} />
                    {gif_links(&model, say)}
                }
                <p class="hint keys-hint">{say.replay_keys}</p>
            </section>
            if !is_match {
                <section class="card panels">
                    <h2 class="tabs">{say.moves}</h2>
                    <div class="panel"><MovesPanel /></div>
                </section>
            }
        </>
    }
}

/// The way from a replay to the live game, or to what a file covers.
#[component]
fn WayOut() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let Some(record) = model.open_replay().map(|replay| &replay.record) else { return html! {} };
    let (close, is_running) = (Action::Key(Key::Escape), record.result.end_reason.is_none());
    let watch_live = html! { <><Icon shape={Shape::EYE} /><Text of={say.watch_live} /></> };
    let other_room = Route { room: record.room.clone(), screen: Screen::Play };
    html! {
        if model.is_rewound() {
            <Button class="primary" icon={Shape::LAST} label={say.back_to_live} sends={close} />
        } else if !model.is_replay_saved() {
            <Button icon={Shape::CLOSE} sends={close}
                label={if record.room.is_empty() { say.back_to_live } else { say.close_file }} />
        } else if is_running && record.room == model.room().room {
            <PageLink class="button primary" to={Screen::Play}>{watch_live}</PageLink>
        } else if record.room == model.room().room {
            <PageLink class="button" to={Screen::Play}>
                <Icon shape={Shape::LAST} /><Text of={say.back_to_live} />
            </PageLink>
        } else if is_running {
            // Another room is another socket, so this loads the page again.
            <a class="button primary" href={address::href(&other_room)}>{watch_live}</a>
        }
    }
}

fn speed_label(percent: u32) -> String {
    if percent < 100 { "½×".into() } else { format!("{}×", percent / 100) }
}

#[component]
fn Facts() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    let Some(record) = model.open_replay().map(|replay| &replay.record) else { return html! {} };
    // A local game has no room and no date.
    if record.room.is_empty() {
        return html! {};
    }
    let facts = [
        (say.result, record.result.end_reason.map_or(say.still_running, say.end_reason).into()),
        (say.played_at, browser::date_text(record.started_at, say)),
        (say.room, format!("{} · {}", record.room, record.start.board.size())),
        (say.seed, record.seed.map_or(say.seed_is_secret.into(), |seed| seed.to_string())),
    ];
    html! {
        <dl class="facts">
            for (name, value) in facts {
                <div class="field"><dt>{name}</dt><dd><Text of={value} /></dd></div>
            }
        </dl>
    }
}

#[derive(PartialEq, Properties)]
struct SharingProps {
    game_id: GameId,
    turn: u32,
}

#[component]
fn Sharing(SharingProps { game_id, turn }: &SharingProps) -> Html {
    let (model, say) = (use_model(), use_phrases());
    let here = Screen::Replay { game_id: game_id.clone(), turn: Some(*turn) };
    let link = address::public_link(&model.read(), here);
    html! {
        <div class="buttons even">
            <Button icon={Shape::LINK} label={say.link_to_turn} sends={Message::Copy(link)} />
            <DownloadLink url={address::game(game_id)} file_name={format!("snake-{game_id}.json")}
                label={say.export} />
        </div>
    }
}
