//! The screen of recent games.

use snake_shared::wire::GameList;
use yew::prelude::*;

use crate::{
    app::Action,
    connection::{Load, OnReturn},
    page::{
        browser::{http, task},
        context::{Message, use_dispatch, use_phrases},
        hooks::{Fetched, use_fetch},
        widgets::{Button, FileButton, GameRow, Shape, empty, heading, not_loaded},
    },
};

const FIRST_PAGE: &str = "api/games?limit=25";

#[component]
pub fn SavedGames() -> Html {
    let say = use_phrases();
    let dispatch = use_dispatch();
    let on_file = dispatch.reform(Message::Open);
    // Back returns to the list as it was left, with its older pages.
    let games = use_fetch::<GameList>(FIRST_PAGE, OnReturn::Keep);
    let on_older = Callback::from({
        let games = games.clone();
        move |()| task::spawn(add_older_games(games.clone(), dispatch.clone()))
    });
    let file_button = html! { <FileButton label={say.open_a_file} {on_file} /> };
    let games = games.read();
    html! {
        <main class="list">
            {heading(say.recent_games, say.recent_games_detail, file_button)}
            if let Load::Ready(list) = &*games {
                <section class="card games">
                    if list.games.is_empty() {
                        {empty(Shape::TROPHY, say.no_games_yet)}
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
                {not_loaded(games.failure(), say)}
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
