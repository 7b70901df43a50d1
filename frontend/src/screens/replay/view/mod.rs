//! The components of the replay screen.

mod bar;
mod cards;
mod graph;
mod review;
mod strip;

use yew::prelude::*;

use self::{bar::replay_bar, cards::replay_cards};
use super::Origin;
use crate::{
    board::Swipes,
    language::Phrases,
    page::{
        context::use_app,
        game::{Overlay, Stage, game_figures},
        widgets::{PageLink, Shape, empty},
    },
    route::Screen,
    shell::Notice,
};

#[component]
pub fn ReplayView() -> Html {
    let app = use_app();
    let app = &*app.read();
    let say = app.shell.phrases();
    let Some(screen) = app.replay() else { return html! {} };
    // While Rewind loads, the live game stays on the board.
    if screen.replay().is_none() && !matches!(screen.origin(), Origin::Rewind(_)) {
        return placeholder(screen.failure(), say);
    }
    let shown = app.shown();
    let caption = screen.caption(shown, &app.shell);
    let announcement = caption.spoken(shown.room, say);
    let overlay = html! { <Overlay {caption} /> };
    html! {
        <main class="game">
            <Stage phase="replay" swipes={Swipes::Sideways}
                figures={game_figures(&shown.room.position, say)} {overlay} {announcement}>
                {replay_bar(app)}
            </Stage>
            <aside>{replay_cards(app)}</aside>
        </main>
    }
}

/// What stands in for a replay that is on its way, or that cannot be shown.
fn placeholder(failure: Option<&Notice>, say: &Phrases) -> Html {
    let text = failure.map_or(say.loading.into(), |notice| notice.text(say));
    html! {
        <main key="placeholder" class="list" aria-busy={failure.is_none().to_string()}>
            <section class="card placeholder">
                {empty(Shape::FILE, text)}
                <PageLink class="button" to={Screen::SavedGames}>{say.all_replays}</PageLink>
            </section>
        </main>
    }
}
