//! The screen of recent games.

use snake_shared::{
    engine::GameKind,
    wire::{GameList, GameSummary},
};
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::{
    app::Action,
    connection::{Load, OnReturn},
    page::{
        browser::http,
        context::{Message, use_dispatch, use_phrases},
        format,
        hooks::{Fetched, use_fetch},
        widgets::{
            Button, Empty, Heading, Hint, Icon, NotLoaded, PlayerName, ReplayRow, RowFigure, Shape,
            Text,
        },
    },
};

const FIRST_PAGE: &str = "api/games?limit=25";

#[component]
pub fn SavedGames() -> Html {
    let say = use_phrases();
    let dispatch = use_dispatch();
    // Back returns to the list as it was left, with its older pages.
    let games = use_fetch::<GameList>(FIRST_PAGE, OnReturn::Keep);
    let on_older = Callback::from({
        let games = games.clone();
        move |()| spawn_local(add_older_games(games.clone(), dispatch.clone()))
    });
    let games = games.read();
    html! {
        <main class="list">
            <Heading title={say.recent_games} detail={say.recent_games_detail}>
                <FileButton />
            </Heading>
            if let Load::Ready(list) = &*games {
                <section class="card games">
                    if list.games.is_empty() {
                        <Empty icon={Shape::TROPHY} text={say.no_games_yet} />
                    } else {
                        <ol class="rows">
                            for game in &list.games {
                                <GameRow key={game.game_id.as_str()} game={game.clone()} />
                            }
                        </ol>
                    }
                    if list.next.is_some() {
                        <Button class="quiet" icon={Shape::PLUS} label={say.older_games}
                            sends={on_older} />
                    }
                </section>
            } else {
                <NotLoaded failure={games.failure().cloned()} />
            }
        </main>
    }
}

async fn add_older_games(games: Fetched<GameList>, dispatch: Callback<Message>) {
    // Taking the cursor keeps a double click from fetching the page twice.
    let Some(before) = games.modify(|list| list.next.take()).flatten() else { return };
    match http::get_json::<GameList>(&format!("{FIRST_PAGE}&before={before}")).await {
        Ok(page) => {
            games.modify(|list| {
                list.games.extend(page.games);
                list.next = page.next;
            });
        }
        Err(notice) => {
            games.modify(|list| list.next = Some(before));
            dispatch.emit(Action::Notify(notice).into());
        }
    }
}

#[component]
fn FileButton() -> Html {
    let say = use_phrases();
    let dispatch = use_dispatch();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            dispatch.emit(Message::Open(file));
        }
        // Choosing the same file again, once it has been mended, must fire another change event.
        input.set_value("");
    };
    html! {
        <label class="button">
            <Icon shape={Shape::FILE} />{say.open_a_file}
            <input class="unseen" type="file" accept=".json,application/json" {onchange} />
        </label>
    }
}

#[derive(PartialEq, Properties)]
struct GameRowProps {
    game: GameSummary,
}

#[component]
fn GameRow(GameRowProps { game }: &GameRowProps) -> Html {
    let say = use_phrases();
    let date = format::date(game.started_at, say);
    let names = say.names_of(game.players.iter().map(Some));
    let figure = match game.rules.kind() {
        GameKind::Classic => game.score.to_string(),
        GameKind::Match => say.a_match.to_owned(),
    };
    html! {
        <ReplayRow game_id={game.game_id.clone()}>
            <div class="who">
                <div class="players">
                    for (player, name) in game.players.iter().zip(names) {
                        <PlayerName kind={player.kind} {name} />
                    }
                    if game.players.is_empty() {
                        <Text of={say.nobody} />
                    }
                </div>
                <Hint text={format!("{date} · {} · {}×{}", game.room, game.width, game.height)} />
            </div>
            if let Some(reason) = game.end_reason {
                <Text class="result" of={(say.end_reason)(reason)} />
            } else {
                <Text class="result live" of={say.in_progress} />
            }
            <RowFigure value={figure} detail={(say.step_count)(game.turn)} />
        </ReplayRow>
    }
}
