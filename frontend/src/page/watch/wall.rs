//! Every live room, a page at a time.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use snake_shared::wire::WallPage;
use yew::prelude::*;

use super::{
    hooks::{Listener, use_watch_phrases},
    parts::NothingOn,
    tile::Tile,
};
use crate::{
    page::{
        browser::{self, address, input},
        canvas,
        context::use_phrases,
        view::widgets::{Icon, Shape, Text},
    },
    watch,
};

#[component]
pub fn Wall() -> Html {
    let (say, tell, hues) =
        (use_phrases(), use_watch_phrases(), use_memo((), |()| Rc::from(canvas::hues())));
    let wall = use_wall();
    let wall = wall.borrow();
    let trouble = wall.refusal.as_ref().map(|problem| say.problem(problem));
    html! {
        <main class="wall">
            if wall.page.is_some_and(|page| page.boards == 0) {
                <NothingOn>
                    <a class="button" href={address::beside("view=tv")}>
                        <Icon shape={Shape::EYE} />{tell.watch_replays}
                    </a>
                </NothingOn>
            } else {
                <ol>
                    for (place, board) in wall.places().iter().enumerate() {
                        <li key={place}>
                            if let Some(board) = board { <Tile {board} hues={Rc::clone(&*hues)} /> }
                        </li>
                    }
                </ol>
            }
            if let Some(page) = wall.page.filter(|page| page.previous.or(page.next).is_some()) {
                <Pages {page} />
            }
            if let Some(trouble) = trouble.or(wall.is_offline.then(|| say.offline.into())) {
                <div id="notice" role="status"><p class="toast bad"><Text of={trouble} /></p></div>
            }
        </main>
    }
}

/// Follows the page that the address names, and draws the component at most once a frame.
#[hook]
fn use_wall() -> Rc<RefCell<watch::Wall>> {
    let (wall, redraw) = (use_mut_ref(watch::Wall::default), use_force_update());
    let shared = wall.clone();
    use_effect_with((), move |()| {
        let page = address::parameter("page").and_then(|page| page.parse().ok()).unwrap_or(1);
        let has_news = Rc::new(Cell::new(false));
        let heard = has_news.clone();
        let listener = Rc::new(Listener::open(address::wall_socket(page), move |text| {
            match text.map(|text| serde_json::from_str(&text)) {
                Some(message) => message.into_iter().for_each(|it| shared.borrow_mut().receive(it)),
                None => shared.borrow_mut().is_offline = true,
            }
            heard.set(true);
            true
        }));
        let wanted = Rc::downgrade(&listener);
        input::on_frames(move || {
            if has_news.take() {
                redraw.force_update();
            }
            wanted.upgrade().inspect(|listener| listener.check(browser::now())).is_some()
        });
        move || drop(listener)
    });
    wall
}

#[derive(PartialEq, Properties)]
struct PagesProps {
    page: WallPage,
}

#[component]
fn Pages(PagesProps { page }: &PagesProps) -> Html {
    let tell = use_watch_phrases();
    let link = |to: Option<usize>, shape, label: &'static str| {
        html! {
            <a class="button quiet bare" title={label}
                href={to.map(|page| address::beside(&format!("view=live&page={page}")))}>
                <Icon {shape} /><span class="label">{label}</span>
            </a>
        }
    };
    html! {
        <div class="pages">
            {link(page.previous, Shape::BACK, tell.previous_page)}
            <Text of={(tell.page_of)(page.page, page.boards)} />
            {link(page.next, Shape::FORWARD, tell.next_page)}
        </div>
    }
}
