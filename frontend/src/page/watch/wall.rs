//! Every live room, a page at a time.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use snake_shared::wire::WallPage;
use yew::prelude::*;

use super::{
    hooks::{use_kept_scroll, use_size, use_watch_phrases},
    listener::Listener,
    parts::{self, NothingOn},
    tile::Tile,
};
use crate::{
    language::WatchPhrases,
    page::{
        browser::{self, address, input},
        context::use_phrases,
        view::widgets::{Icon, Shape, Text},
    },
    watch::{self, Grid, ScreenOptions},
};

#[derive(PartialEq, Properties)]
pub struct WallProps {
    pub options: ScreenOptions,
}

#[component]
pub fn Wall(WallProps { options }: &WallProps) -> Html {
    let say = use_phrases();
    let tell = use_watch_phrases();
    let wall = use_wall(options.page.unwrap_or(1));
    let area = use_node_ref();
    let grid = use_size(&area).map(|(width, height)| wall.borrow_mut().arrange(width, height));
    use_effect_with((area.clone(), grid), |(area, grid)| {
        if let Some(grid) = grid {
            apply_grid(area, grid);
        }
    });
    let onclick = use_kept_scroll(&area);
    let wall = wall.borrow();
    let trouble = wall.refusal.as_ref().map(|problem| say.problem(problem));
    let pages = wall.page.filter(|page| page.previous.or(page.next).is_some());
    html! {
        <main class="wall">
            <div class="boards" ref={area}>
                if wall.page.is_some_and(|page| page.boards == 0) {
                    <NothingOn>
                        <a class="button" href={address::beside("view=tv")}>
                            <Icon shape={Shape::EYE} />{tell.watch_replays}
                        </a>
                    </NothingOn>
                } else if let Some(page) = pages.filter(|_| wall.cells().is_empty()) {
                    {empty_page(page, tell)}
                } else if let Some(Grid { side, .. }) = grid {
                    <ol {onclick}>
                        for (cell, board) in wall.cells().iter().enumerate() {
                            <li key={cell}>
                                if let Some(board) = board {
                                    <Tile key={board.room.clone()} {board} {side} />
                                }
                            </li>
                        }
                    </ol>
                }
            </div>
            if let Some(page) = pages {
                {page_links(page, tell)}
            }
            if let Some(trouble) = trouble.or(wall.is_offline.then(|| say.offline.into())) {
                <div id="notice" role="status"><p class="toast bad"><Text of={trouble} /></p></div>
            }
        </main>
    }
}

fn apply_grid(area: &NodeRef, grid: &Grid) {
    // Whole numbers keep the code that formats floats out of the page.
    let properties = [
        ("--columns", grid.columns.to_string()),
        ("--rows", grid.rows.to_string()),
        ("--side", format!("{}px", grid.side as u32)),
        ("--font-size", format!("{}px", grid.font_size as u32)),
        ("--note-lines", grid.note_lines.to_string()),
    ];
    for (name, value) in properties {
        parts::set_style(area, name, &value);
    }
}

/// Follows one page of the wall, and draws the component at most once a frame.
#[hook]
fn use_wall(page: u32) -> Rc<RefCell<watch::Wall>> {
    let (wall, redraw) = (use_mut_ref(watch::Wall::default), use_force_update());
    let shared = wall.clone();
    use_effect_with(page, move |&page| {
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

fn page_href(page: usize) -> String {
    address::beside(&format!("view=live&page={page}"))
}

/// What a page shows while all the games are on other pages.
fn empty_page(page: WallPage, tell: &WatchPhrases) -> Html {
    let (other, label) = match page.previous {
        Some(previous) => (Some(previous), tell.previous_page),
        None => (page.next, tell.next_page),
    };
    html! {
        <section class="nothing-on">
            <h2>{tell.page_is_empty}</h2>
            <a class="button primary" href={other.map(page_href)}><Text of={label} /></a>
        </section>
    }
}

fn page_links(page: WallPage, tell: &WatchPhrases) -> Html {
    let link = |to: Option<usize>, shape, label: &'static str| {
        html! {
            <a class="button quiet bare" title={label} href={to.map(page_href)}>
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
