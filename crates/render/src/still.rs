//! A position as PNG: for a model that sees, and for the preview of a link.

use snake_shared::engine::Position;

use crate::{
    board,
    colour::{Theme, colour_name},
    digits::Lettering,
    raster::{Canvas, Layout, cell_within},
    shape::CELL,
    text::letter,
};

/// The size that chat applications ask for, in pixels.
pub const PREVIEW_SIZE: (u32, u32) = (1200, 630);
const PREVIEW_BOARD: u32 = 590;
/// Providers charge by area, and shrink what is much larger.
const LABELLED_BOARD: u32 = 640;
/// A smaller cell has no room for a number of two digits.
const LABELLED_CELLS: (u32, u32) = (24, 56);

/// The board, with the number of every column above it and of every row to its left.
pub fn labelled_png(game: &Position) -> Vec<u8> {
    let cell =
        cell_within(game.board.size(), LABELLED_BOARD).clamp(LABELLED_CELLS.0, LABELLED_CELLS.1);
    let layout = Layout::with_margins(game.board.size(), cell, [cell, cell, 8]);
    let mut canvas = Canvas::new(game.board.size(), layout, Theme::Light);
    let lettering = Lettering { height: 42, colour: Theme::Light.text() };
    let middle = |index: u8| i32::from(index) * CELL + CELL / 2;
    let columns = (0..game.board.width()).map(|x| (x, middle(x), -CELL / 2));
    let rows = (0..game.board.height()).map(|y| (y, -CELL / 2, middle(y)));
    for (number, x, y) in columns.chain(rows) {
        canvas.draw(lettering.write(number.into(), (x - lettering.width_of(number.into()) / 2, y)));
    }
    canvas.draw(board::shapes(game, board::SMOOTH));
    canvas.png()
}

/// What a model needs to be told to read [`labelled_png`].
pub fn legend(game: &Position) -> String {
    let owner = |(seat, _)| format!(" Snake {} is {}.", letter(seat), colour_name(seat));
    let owners = game.living().filter(|_| game.rules.is_match()).map(owner);
    let marks = "In the picture, x is along the top and y down the left. A head has eyes, and food \
        is a red apple.";
    marks.to_owned() + &String::from_iter(owners)
}

/// The board in the middle of a wide card, since some applications crop that to a square.
pub fn preview_png(game: &Position) -> Vec<u8> {
    let layout = Layout::centred(
        game.board.size(),
        cell_within(game.board.size(), PREVIEW_BOARD),
        PREVIEW_SIZE,
    );
    let mut canvas = Canvas::new(game.board.size(), layout, Theme::Dark);
    canvas.draw(board::shapes(game, board::SMOOTH));
    canvas.png()
}
