//! A position as a PNG: for a model with vision, and for the preview of a link.

use snake_shared::engine::{Cell, Position};

use super::{
    digits::Lettering,
    picture::{Layout, Margins, Picture},
};
use crate::{
    colour::{SEAT_HUES, Theme},
    scene::{Detail, Scene},
    shape::Point,
    text::letter,
};

/// The width and height that chat applications expect of a link's preview, in pixels.
pub const PREVIEW_SIZE: (u32, u32) = (1200, 630);
const PREVIEW_BOARD_SIDE: u32 = 590;
/// Providers charge for a picture by its area, and shrink one that is much larger than this.
const LABELLED_BOARD_SIDE: u32 = 640;
/// A smaller cell has no room for a number of two digits.
const MIN_LABELLED_CELL: u32 = 24;
const MAX_LABELLED_CELL: u32 = 56;

/// The board, with the number of every column above it and of every row to its left.
pub fn labelled_png(position: &Position) -> Vec<u8> {
    let size = position.board.size();
    let cell =
        Layout::cell_within(size, LABELLED_BOARD_SIDE).clamp(MIN_LABELLED_CELL, MAX_LABELLED_CELL);
    let margins = Margins { top: cell, left: cell, bottom: 8, right: 8 };
    let mut picture = draw(position, Layout { size, cell, margins }, Theme::Light);

    let lettering = Lettering { height: 0.42, colour: Theme::Light.text() };
    let mut label = |number: u8, centre: Point| {
        let start = centre - Point::new(lettering.width_of(number.into()) / 2.0, 0.0);
        picture.annotate(&lettering.write(number.into(), start));
    };
    for x in 0..size.width() {
        label(x, Point::centre_of(Cell::new(x, 0)) - Point::new(0.0, 1.0));
    }
    for y in 0..size.height() {
        label(y, Point::centre_of(Cell::new(0, y)) - Point::new(1.0, 0.0));
    }
    encode(&picture).expect("writing to a vector cannot fail")
}

/// The sentences that tell a model how to read [`labelled_png`].
pub fn legend(position: &Position) -> String {
    let mut legend =
        "In the picture, x is along the top and y down the left. A head has eyes, and \
        food is a red apple."
            .to_owned();
    if !position.board.walls().is_empty() {
        legend += " A grey square is a wall.";
    }
    if !position.board.hazards().is_empty() {
        legend += " A striped square is a hazard.";
    }
    if position.rules.is_match() {
        for (seat, _) in position.living() {
            let (_, colour) = SEAT_HUES[seat % SEAT_HUES.len()];
            legend += &format!(" Snake {} is {colour}.", letter(seat));
        }
    }
    legend
}

/// The board in the middle of a wide card, since some applications crop a preview to a square.
pub fn preview_png(position: &Position) -> Vec<u8> {
    let size = position.board.size();
    let layout = Layout::centred(size, Layout::cell_within(size, PREVIEW_BOARD_SIDE), PREVIEW_SIZE);
    encode(&draw(position, layout, Theme::Dark)).expect("writing to a vector cannot fail")
}

fn draw(position: &Position, layout: Layout, theme: Theme) -> Picture {
    let scene = Scene { theme: Some(theme), ..Scene::new(position, Detail::STILL) };
    let mut picture = Picture::new(layout, theme);
    picture.draw_board(&scene.shapes());
    picture
}

fn encode(picture: &Picture) -> Result<Vec<u8>, png::EncodingError> {
    let pixels = picture.pixels();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    // The encoder otherwise favours speed, which makes a flat drawing ten times as large.
    encoder.set_compression(png::Compression::Default);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.data())?;
    writer.finish()?;
    Ok(file)
}
