//! The components of the wall.

use std::{
    cell::{Cell, RefCell},
    ops::ControlFlow,
    rc::Rc,
};

use snake_shared::wire::{WallMessage, WallPage};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{Boards, Grid, join_link::JoinLink, tile::Tile};
use crate::{
    language::Phrases,
    page::{
        browser::{self, address, listener::Listener, storage},
        context::use_phrases,
        game::spectator::NothingOn,
        hooks::{use_frames, use_size, use_wake_lock},
        widgets::{Icon, PageLink, Shape, Text, empty},
    },
    route::{Screen, WatchOptions},
};

/// The boards arrive soon after the wall opens. Scrolling any later would surprise the viewer.
const RESTORE_SCROLL_WITHIN_MS: f64 = 3000.0;

#[derive(PartialEq, Properties)]
pub struct WallProps {
    pub options: WatchOptions,
}

#[component]
pub fn Wall(&WallProps { options }: &WallProps) -> Html {
    let say = use_phrases();
    use_wake_lock();
    let url = format!("ws/live?paging=fixed&page={}", options.page.unwrap_or(1));
    let area = use_node_ref();
    let (boards, grid) = use_grid(url, &area);
    let onclick = use_kept_scroll(&area);
    let boards = boards.borrow();
    let trouble = boards.refusal.as_ref().map(|problem| say.problem(problem));
    let pages = boards.page.filter(|page| page.previous.or(page.next).is_some());
    html! {
        <main class="wall">
            <div class="wall-row">
                <div class="boards" ref={area}>
                    if boards.page.is_some_and(|page| page.boards == 0) {
                        <NothingOn>
                            <PageLink class="button" to={Screen::Tv(options.on_page(None))}>
                                <Icon shape={Shape::EYE} />{say.watch_replays}
                            </PageLink>
                        </NothingOn>
                    } else if let (Some(page), []) = (pages, boards.cells()) {
                        {empty_page(page, options, say)}
                    } else if let Some(Grid { side, .. }) = grid {
                        <ol {onclick}>{tiles(&boards, side)}</ol>
                    }
                </div>
                <JoinLink />
            </div>
            if let Some(page) = pages {
                {page_links(page, options, say)}
            }
            if let Some(trouble) = trouble.or(boards.is_offline.then(|| say.offline.into())) {
                <div class="toasts" role="status">
                    <p class="toast bad"><Text of={trouble} /></p>
                </div>
            }
        </main>
    }
}

#[derive(PartialEq, Properties)]
pub struct LiveBoardsProps {
    /// The relative address of a wall's socket.
    pub url: String,
}

/// A wall's boards alone, as part of another screen.
#[component]
pub fn LiveBoards(LiveBoardsProps { url }: &LiveBoardsProps) -> Html {
    let say = use_phrases();
    let area = use_node_ref();
    let (boards, grid) = use_grid(url.clone(), &area);
    let boards = boards.borrow();
    html! {
        <div class="boards" ref={area}>
            if let (Some(Grid { side, .. }), [_, ..]) = (grid, boards.cells()) {
                <ol>{tiles(&boards, side)}</ol>
            } else {
                {empty(Shape::EYE, say.events.no_game_in_play)}
            }
        </div>
    }
}

fn tiles(boards: &Boards, side: f64) -> Html {
    html! {
        for (cell, board) in boards.cells().iter().enumerate() {
            <li key={cell}>
                if let Some(board) = board {
                    <Tile key={board.room.clone()} {board} {side} />
                }
            </li>
        }
    }
}

/// Follows the wall's socket at `url`, and fits its boards into `area`.
#[hook]
fn use_grid(url: String, area: &NodeRef) -> (Rc<RefCell<Boards>>, Option<Grid>) {
    let boards = use_boards(url);
    let grid = use_size(area).map(|(width, height)| boards.borrow_mut().arrange(width, height));
    use_effect_with((area.clone(), grid), |(area, grid)| {
        if let Some(grid) = grid {
            apply_grid(area, grid);
        }
    });
    (boards, grid)
}

fn apply_grid(area: &NodeRef, grid: &Grid) {
    let properties = [
        ("--columns", grid.columns.to_string()),
        ("--rows", grid.rows.to_string()),
        ("--side", format!("{}px", grid.side)),
        ("--font-size", format!("{}px", grid.font_size)),
        ("--note-lines", grid.note_lines.to_string()),
    ];
    for (name, value) in properties {
        browser::set_style(area, name, &value);
    }
}

/// Renders the component when the boards change, and at most once a frame.
#[hook]
fn use_boards(url: String) -> Rc<RefCell<Boards>> {
    let boards = use_memo(url.clone(), |_| RefCell::<Boards>::default());
    let rerender = use_force_update();
    use_frames(url, {
        let boards = boards.clone();
        move |url| {
            let has_news = Rc::new(Cell::new(false));
            let listener = listen(url, boards, has_news.clone());
            move || {
                listener.tick();
                if has_news.take() {
                    rerender.force_update();
                }
            }
        }
    });
    boards
}

fn listen(url: &str, boards: Rc<RefCell<Boards>>, has_news: Rc<Cell<bool>>) -> Listener {
    Listener::open(address::socket(url), move |message: Option<WallMessage>| {
        match message {
            Some(message) => boards.borrow_mut().receive(message),
            None => boards.borrow_mut().is_offline = true,
        }
        has_news.set(true);
        ControlFlow::Continue(())
    })
}

/// Scrolls the wall back to where it was left. Returns the click handler that records that place.
#[hook]
fn use_kept_scroll(area: &NodeRef) -> Callback<MouseEvent> {
    let wanted = use_mut_ref(storage::take_wall_scroll);
    let give_up_at = *use_memo((), |()| browser::now() + RESTORE_SCROLL_WITHIN_MS);
    let scrolled = area.clone();
    use_effect(move || {
        let mut wanted = wanted.borrow_mut();
        let Some((top, area)) = wanted.zip(scrolled.cast::<HtmlElement>()) else { return };
        if browser::now() > give_up_at {
            *wanted = None;
        } else if area.scroll_height() - area.client_height() >= top {
            area.set_scroll_top(top);
            *wanted = None;
        }
    });
    use_callback(area.clone(), |_, area| {
        if let Some(area) = area.cast::<HtmlElement>() {
            storage::save_wall_scroll(area.scroll_top());
        }
    })
}

fn wall_page(page: usize, options: WatchOptions) -> Screen {
    Screen::Wall(options.on_page(page.try_into().ok()))
}

/// What a page shows while all the games are on other pages.
fn empty_page(page: WallPage, options: WatchOptions, say: &Phrases) -> Html {
    let previous = page.previous.map(|page| (page, say.previous_page));
    let other = previous.or(page.next.map(|page| (page, say.next_page)));
    html! {
        <section class="nothing-on">
            <h2>{say.page_is_empty}</h2>
            if let Some((page, label)) = other {
                <PageLink class="button primary" to={wall_page(page, options)}>
                    <Text of={label} />
                </PageLink>
            }
        </section>
    }
}

fn page_links(page: WallPage, options: WatchOptions, say: &Phrases) -> Html {
    let link = |to: Option<usize>, shape, label: &'static str| match to {
        Some(page) => html! {
            <PageLink class="button quiet bare" title={label} to={wall_page(page, options)}>
                <Icon {shape} /><span class="label">{label}</span>
            </PageLink>
        },
        // An invisible button keeps the page number centred.
        None => html! { <a class="button quiet bare" /> },
    };
    html! {
        <div class="pages">
            {link(page.previous, Shape::BACK, say.previous_page)}
            <Text of={(say.page_of)(page.page, page.boards)} />
            {link(page.next, Shape::FORWARD, say.next_page)}
        </div>
    }
}
