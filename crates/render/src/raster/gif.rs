//! Turns of a game as an animated GIF.

use std::ops::RangeInclusive;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use snake_shared::{
    engine::{GameKind, Position},
    record::Record,
};
use tiny_skia::Pixmap;

use super::{
    digits::Lettering,
    palette::{Palette, UNCHANGED},
    picture::{Layout, Margins, Picture},
};
use crate::{
    colour::{Skin, Theme},
    scene::{Detail, Scene},
    shape::{Point, Shape},
};

const MAX_FRAMES: u32 = 300;
/// The board is this many pixels across, because compression takes time in proportion to its area.
const BOARD_SIDE: u32 = 320;
/// The top margin holds the scores.
const MARGINS: Margins = Margins { top: 30, left: 8, bottom: 8, right: 8 };
/// How long a frame is shown, in hundredths of a second.
const FRAME_DELAY: u16 = 10;
const LAST_FRAME_DELAY: u16 = 200;

/// An animation of the given `turns`, which the record must have. More than 300 are sampled evenly.
pub fn gif(record: &Record, turns: RangeInclusive<u32>, theme: Theme) -> Vec<u8> {
    let size = record.start.board.size();
    let layout = Layout { size, cell: Layout::cell_within(size, BOARD_SIDE), margins: MARGINS };
    let detail = detail_for(record.start.snakes.len());

    // The empty board's colours are added first, while its faint lines still get entries of their
    // own.
    let mut empty = Picture::new(layout, theme);
    empty.draw_board(&Scene { theme: Some(theme), ..Scene::new(&record.start, detail) }.backdrop());
    let mut palette = Palette::new();
    for pixel in empty.pixels().pixels() {
        palette.index_of([pixel.red(), pixel.green(), pixel.blue()]);
    }

    let mut position = record.start.clone();
    let mut steps = record.turns.iter();
    let mut frames = Vec::new();
    let mut previous: Option<Picture> = None;
    for turn in sampled(turns) {
        for step in steps.by_ref().take(turn.saturating_sub(position.turn) as usize) {
            // A step that cannot be played changes nothing, so the last good position is shown.
            step.apply(&mut position).ok();
        }
        let shapes = Scene { theme: Some(theme), ..Scene::new(&position, detail) }.shapes();
        palette.reserve_colours_of(&shapes);
        let mut picture = empty.clone();
        picture.draw_board(&shapes);
        picture.annotate(&scores(&position, layout, theme));
        frames.push(frame(picture.pixels(), previous.as_ref().map(Picture::pixels), &mut palette));
        previous = Some(picture);
    }
    if let Some(last) = frames.last_mut() {
        last.delay = LAST_FRAME_DELAY;
    }
    encode(&frames, layout, palette).expect("writing to a vector cannot fail")
}

/// The end of each band moves on every turn and costs bytes, so more snakes get fewer bands each.
fn detail_for(snakes: usize) -> Detail {
    let bands = match snakes {
        ..=1 => 8,
        2 => 6,
        3 => 4,
        _ => 3,
    };
    Detail::Shaded { bands }
}

/// At most [`MAX_FRAMES`] evenly spaced turns, including the first and the last.
fn sampled(turns: RangeInclusive<u32>) -> impl Iterator<Item = u32> {
    let first = *turns.start();
    let span = u64::from(turns.end().saturating_sub(first));
    let gaps = span.min(u64::from(MAX_FRAMES) - 1);
    (0..=gaps).map(move |frame| first + (frame * span / gaps.max(1)) as u32)
}

/// The row above the board: the score of a classic game, or each snake's length in a match.
fn scores(position: &Position, layout: Layout, theme: Theme) -> Vec<Shape> {
    let lettering = Lettering { height: layout.cells(11), colour: theme.text() };
    let radius = layout.cells(5);
    let y = layout.cells(-16);
    let mut x = 0.0;
    let mut shapes = Vec::new();
    for (seat, snake) in position.snakes.iter().enumerate() {
        let number = match position.rules.kind() {
            GameKind::Classic => snake.score,
            GameKind::Match => snake.body.len() as u32,
        };
        let skin = Skin::new(seat, snake.is_alive(), position.rules);
        shapes.push(Shape::disc(Point::new(x + radius, y), radius, skin.main()));
        shapes.extend(lettering.write(number, Point::new(x + layout.cells(15), y)));
        x += lettering.width_of(number) + layout.cells(22);
    }
    shapes
}

/// A compressed frame that holds only the pixels which differ from the `previous` picture.
fn frame(current: &Pixmap, previous: Option<&Pixmap>, palette: &mut Palette) -> Frame<'static> {
    let width = current.width() as usize;
    let mut indexes = vec![UNCHANGED; current.pixels().len()];
    let mut changed = Vec::new();
    for (row, indexes) in indexes.chunks_mut(width).enumerate() {
        let current = rgba_row(current, row);
        let previous = previous.map(|pixels| rgba_row(pixels, row));
        if previous == Some(current) {
            continue;
        }
        for (column, pixel @ &[red, green, blue, _]) in current.iter().enumerate() {
            if previous.is_none_or(|previous| previous[column] != *pixel) {
                indexes[column] = palette.index_of([red, green, blue]);
                changed.push((row, column));
            }
        }
    }
    let mut frame = Frame {
        delay: FRAME_DELAY,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        ..cropped(&indexes, width, &changed)
    };
    frame.make_lzw_pre_encoded();
    frame
}

fn rgba_row(pixels: &Pixmap, row: usize) -> &[[u8; 4]] {
    let width = pixels.width() as usize;
    &pixels.data().as_chunks().0[row * width..][..width]
}

/// The bounding box of the `changed` pixels, each given as its row and column. A frame cannot be
/// empty, so it has one pixel if none changed.
fn cropped(indexes: &[u8], width: usize, changed: &[(usize, usize)]) -> Frame<'static> {
    let span = |coordinate: fn(&(usize, usize)) -> usize| {
        let first = changed.iter().map(coordinate).min().unwrap_or(0);
        let last = changed.iter().map(coordinate).max().unwrap_or(0);
        first..last + 1
    };
    let rows = span(|&(row, _)| row);
    let columns = span(|&(_, column)| column);
    let kept: Vec<_> = rows.clone().map(|row| &indexes[row * width..][columns.clone()]).collect();
    Frame {
        top: rows.start as u16,
        left: columns.start as u16,
        height: rows.len() as u16,
        width: columns.len() as u16,
        buffer: kept.concat().into(),
        ..Frame::default()
    }
}

fn encode(frames: &[Frame], layout: Layout, palette: Palette) -> Result<Vec<u8>, EncodingError> {
    let table = palette.into_colour_table();
    let mut encoder =
        Encoder::new(Vec::new(), layout.width() as u16, layout.height() as u16, &table)?;
    encoder.set_repeat(Repeat::Infinite)?;
    for frame in frames {
        encoder.write_lzw_pre_encoded_frame(frame)?;
    }
    encoder.into_inner()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_range_is_sampled_from_its_first_turn_to_its_last() {
        assert!(sampled(7..=7).eq([7]));
        assert!(sampled(1..=300).eq(1..=300));
        let long: Vec<_> = sampled(5..=200_000).collect();
        assert_eq!((long.len(), long[0], long[299]), (300, 5, 200_000));
    }
}
