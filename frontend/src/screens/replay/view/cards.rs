//! The cards beside a replay's board.

use snake_shared::{engine::Position, ids::GameId, record::Record, wire::Game};
use yew::prelude::*;

use super::review::review_card;
use crate::{
    app::{Action, AppState},
    board::REPLAY_SPEEDS,
    connection::game_url,
    language::Phrases,
    page::{
        browser::address,
        context::Message,
        format,
        game::{describe_driver, driver_row, moves_list, reasoning, seat_row},
        share::gif_links,
        widgets::{
            Button, Choice, ChoiceField, DownloadLink, Hint, Icon, IconButton, PageLink, Shape,
            Text,
        },
    },
    route::{Route, Screen},
    screens::replay::{Origin, ReplayAction},
    shell::Shell,
};

pub fn replay_cards(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let Some(screen) = app.replay() else { return html! {} };
    let Some(replay) = screen.replay() else { return html! {} };
    let room = replay.state();
    let is_match = room.is_match();
    let request_button = |index| {
        html! {
            if let Some(turn) = replay.request_turn(index) {
                <IconButton class="quiet" icon={Shape::COPY}
                    label={(say.copy_request)(&say.seat_name(room, index), turn)}
                    sends={Action::Replay(ReplayAction::CopyRequest(index))} />
            }
        }
    };
    let players = match &room.game {
        Game::Classic(_) => driver_row(describe_driver(room, say)),
        Game::Match(arena) => html! {
            <>
                <ol class="seats">
                    for index in 0..arena.seats.len() {
                        {seat_row(app, index, say.open_seat.to_owned(), request_button(index))}
                    }
                </ol>
                <Hint text={say.request_hint} />
            </>
        },
    };
    html! {
        <>
            if replay.has_notes() && !is_match && !app.shell.is_compact {
                <section class="card turn-note">{reasoning(screen.note(), say)}</section>
            }
            if replay.record.open_race().is_some() {
                <p class="callout">{say.refusals.event_open}</p>
            } else {
                {review_card(app)}
            }
            <section class="card">
                {way_out(app)}
                {players}
                <ChoiceField label={say.speed}>
                    for speed in REPLAY_SPEEDS {
                        <Choice label={speed_label(speed)} is_chosen={speed == replay.speed}
                            sends={Action::Replay(ReplayAction::Speed(speed))} />
                    }
                </ChoiceField>
                // A local game has no room and no date.
                if *screen.origin() != Origin::LocalGame {
                    {facts(&replay.record, say)}
                }
                if let Some(game_id) = screen.saved_id() {
                    {link_and_export(game_id, replay.turn(), &app.shell)}
                    {gif_links(app)}
                    if replay.record.seed.is_some() && replay.last_turn() > replay.first_turn() {
                        <PageLink class="button"
                            to={Screen::Beat { game_id: game_id.clone(), snake: None }}>
                            <Icon shape={Shape::GHOST} />{say.events.beat_this_game}
                        </PageLink>
                    }
                }
                <p class="hint keys-hint">{say.replay_keys}</p>
            </section>
            if !is_match {
                <section class="card panels">
                    <h2 class="tabs">{say.moves}</h2>
                    <div class="panel">{moves_list(app)}</div>
                </section>
            }
        </>
    }
}

/// The way from a replay to the live game, or to what a file covers.
fn way_out(app: &AppState) -> Html {
    let say = app.shell.phrases();
    let Some(screen) = app.replay() else { return html! {} };
    let Some(replay) = screen.replay() else { return html! {} };
    let is_own_room = replay.record.room == app.play.room().room;
    let watch_live = html! { <><Icon shape={Shape::EYE} /><Text of={say.watch_live} /></> };
    let sends = Action::CloseCover;
    match screen.origin() {
        Origin::Rewind(_) => {
            html! { <Button class="primary" icon={Shape::LAST} label={say.back_to_live} {sends} /> }
        }
        Origin::LocalGame => {
            html! { <Button icon={Shape::CLOSE} label={say.back_to_live} {sends} /> }
        }
        Origin::File { .. } => {
            html! { <Button icon={Shape::CLOSE} label={say.close_file} {sends} /> }
        }
        Origin::Address { .. } if is_own_room && replay.is_complete() => html! {
            <PageLink class="button" to={Screen::Play}>
                <Icon shape={Shape::LAST} /><Text of={say.back_to_live} />
            </PageLink>
        },
        Origin::Address { .. } if is_own_room => {
            html! { <PageLink class="button primary" to={Screen::Play}>{watch_live}</PageLink> }
        }
        Origin::Address { .. } if replay.is_complete() => html! {},
        // Entering another room loads the page again.
        Origin::Address { .. } => {
            let route = Route::play_in(&replay.record.room);
            html! { <a class="button primary" href={route.href()}>{watch_live}</a> }
        }
    }
}

fn speed_label(percent: u32) -> String {
    if percent < 100 { "½×".into() } else { format!("{}×", percent / 100) }
}

fn facts(record: &Record, say: &Phrases) -> Html {
    let Position { rules, board, .. } = &record.start;
    let mut facts = vec![(
        say.result,
        record.result.end_reason.map_or(say.still_running, say.end_reason).into(),
    )];
    if record.log.is_some() {
        facts.push((say.board, format!("{} · {}", say.from_a_log, board.size())));
    } else {
        facts.extend([
            (say.played_at, format::date(record.started_at, say)),
            (say.room, format!("{} · {}", record.room, board.size())),
            (say.seed, record.seed.map_or(say.seed_is_secret.into(), |seed| seed.to_string())),
        ]);
    }
    if !rules.is_default() {
        facts.push((say.mode, say.mode_name(*rules).into()));
    }
    html! {
        <dl class="facts">
            for (name, value) in facts {
                <div class="field"><dt>{name}</dt><dd><Text of={value} /></dd></div>
            }
        </dl>
    }
}

fn link_and_export(game_id: &GameId, turn: u32, shell: &Shell) -> Html {
    let say = shell.phrases();
    let link =
        address::public_link(shell, Screen::Replay { game_id: game_id.clone(), turn: Some(turn) });
    html! {
        <div class="buttons even">
            <Button icon={Shape::LINK} label={say.link_to_turn} sends={Message::Copy(link)} />
            <DownloadLink url={game_url(game_id)} file_name={format!("snake-{game_id}.json")}
                label={say.export} />
        </div>
    }
}
