//! The screen of recent games.

use snake_shared::{engine::GameKind, wire::GameSummary};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::parts::{Heading, NotLoaded, PlayerName, ReplayRow, RowFigure};
use crate::{
    model::{Action, Load, Notice, Screen},
    page::{
        browser,
        context::{Message, use_dispatch, use_model, use_phrases},
        view::widgets::{Button, Empty, Hint, Icon, PageLink, Shape, Text},
    },
};

#[component]
pub fn SavedGames() -> Html {
    let (model, say) = (use_model(), use_phrases());
    let model = model.read();
    html! {
        <main class="list">
            <Heading title={say.recent_games} detail={say.recent_games_detail}><FileButton /></Heading>
            if let Load::Ready(list) = &model.games {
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
                            sends={Action::MoreGames} />
                    }
                </section>
            } else {
                <NotLoaded failure={model.games.failure().cloned()} />
            }
        </main>
    }
}

#[component]
fn FileButton() -> Html {
    let (say, dispatch) = (use_phrases(), use_dispatch());
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            dispatch.emit(Message::Open(file));
        }
        // So that choosing the same file again, once mended, is a change.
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
    let date = browser::date_text(game.started_at, say);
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

#[derive(PartialEq, Properties)]
pub struct ReplayPlaceholderProps {
    pub failure: Option<Notice>,
}

/// The screen for a replay that is on its way, or that cannot be shown.
#[component]
pub fn ReplayPlaceholder(ReplayPlaceholderProps { failure }: &ReplayPlaceholderProps) -> Html {
    let say = use_phrases();
    let text = failure.as_ref().map_or(say.loading.into(), |notice| notice.text(say));
    html! {
        <main class="list" aria-busy={failure.is_none().to_string()}>
            <section class="card placeholder">
                <Empty icon={Shape::FILE} {text} />
                <PageLink class="button" to={Screen::Games}>{say.all_replays}</PageLink>
            </section>
        </main>
    }
}
