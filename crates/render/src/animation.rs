//! Turns of a game as a GIF.

use std::ops::RangeInclusive;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use snake_shared::{engine::Position, record::Record};
use tiny_skia::Pixmap;

use crate::{
    board,
    colour::{Skin, Theme},
    digits::Lettering,
    palette::{Palette, UNCHANGED},
    raster::{Canvas, Layout, cell_within},
    shape::{Shape, disc},
};

/// A longer stretch is sampled evenly, from its first turn to its last.
const MAX_FRAMES: u32 = 300;
/// In pixels. Compressing takes most of the time, and that grows with the area.
const BOARD: u32 = 320;
const HEADER: u32 = 30;
const MARGIN: u32 = 8;
/// The end of each band moves with every step, and so costs bytes in every frame.
const BANDS_BY_SNAKES: [usize; 4] = [8, 6, 4, 3];
/// In hundredths of a second.
const STEP_DELAY: u16 = 10;
const LAST_DELAY: u16 = 200;

/// The positions on `turns`, which the record must have.
pub fn gif(record: &Record, turns: RangeInclusive<u32>, theme: Theme) -> Vec<u8> {
    let size = record.start.board.size();
    let layout = Layout::with_margins(size, cell_within(size, BOARD), [HEADER, MARGIN, MARGIN]);
    let bands = BANDS_BY_SNAKES[record.start.snakes.len().clamp(1, BANDS_BY_SNAKES.len()) - 1];
    let empty = Canvas::new(size, layout, theme);
    let (mut game, mut steps) = (record.start.clone(), record.turns.iter());
    let (mut frames, mut palette, mut before) = (Vec::new(), Palette::new(), None);
    // The background comes first, while its faint lines still get entries of their own.
    for pixel in empty.pixels.pixels() {
        palette.index_of([pixel.red(), pixel.green(), pixel.blue()]);
    }
    for turn in sampled(turns) {
        let due = steps.by_ref().take(turn.saturating_sub(game.turn) as usize);
        due.for_each(|step| _ = step.apply(&mut game));
        let mut canvas = empty.clone();
        let shapes = board::shapes(&game, bands);
        shapes.iter().flat_map(Shape::colours).for_each(|colour| palette.reserve(colour));
        canvas.draw(shapes);
        canvas.draw(header(&game, layout, theme));
        frames.push(frame(&canvas.pixels, before.as_ref(), &mut palette));
        before = Some(canvas.pixels);
    }
    frames.last_mut().into_iter().for_each(|last| last.delay = LAST_DELAY);
    write(&frames, layout, palette).expect("writing to a vector cannot fail")
}

fn sampled(turns: RangeInclusive<u32>) -> impl Iterator<Item = u32> {
    let (first, span) = (*turns.start(), u64::from(turns.end().saturating_sub(*turns.start())));
    let gaps = span.min(u64::from(MAX_FRAMES) - 1);
    (0..=gaps).map(move |frame| first + (frame * span / gaps.max(1)) as u32)
}

/// The score, or each snake's length.
fn header(game: &Position, layout: Layout, theme: Theme) -> Vec<Shape> {
    let units = |pixels| layout.units(pixels);
    let (mut shapes, mut left, middle) = (Vec::new(), 0, units(-16));
    let lettering = Lettering { height: units(11), colour: theme.text() };
    for (seat, snake) in game.snakes.iter().enumerate() {
        let is_classic = game.rules.is_classic();
        let figure = if is_classic { snake.score } else { snake.body.len() as u32 };
        let skin = Skin { seat, is_faded: !is_classic && !snake.is_alive() };
        shapes.push(disc((left + units(5), middle), units(5), skin.top(0.0)));
        shapes.extend(lettering.write(figure, (left + units(15), middle)));
        left += lettering.width_of(figure) + units(22);
    }
    shapes
}

/// The pixels that differ from `before`, compressed.
fn frame(now: &Pixmap, before: Option<&Pixmap>, palette: &mut Palette) -> Frame<'static> {
    let width = now.width() as usize;
    let mut indexes = vec![UNCHANGED; now.pixels().len()];
    let mut changed = Vec::new();
    for (row, indexes) in indexes.chunks_mut(width).enumerate() {
        let bytes = row * width * 4..(row + 1) * width * 4;
        let (now, before) = (&now.data()[bytes.clone()], before.map(|it| &it.data()[bytes]));
        if before != Some(now) {
            let before = before.map(|before| before.as_chunks::<4>().0);
            for (column, pixel @ &[red, green, blue, _]) in now.as_chunks().0.iter().enumerate() {
                if before.is_none_or(|before| before[column] != *pixel) {
                    indexes[column] = palette.index_of([red, green, blue]);
                    changed.push((row, column));
                }
            }
        }
    }
    let mut frame = Frame {
        delay: STEP_DELAY,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        ..cropped(&indexes, width, &changed)
    };
    frame.make_lzw_pre_encoded();
    frame
}

/// The smallest part that holds the `changed` rows and columns.
fn cropped(indexes: &[u8], width: usize, changed: &[(usize, usize)]) -> Frame<'static> {
    let span = |of: fn(&(usize, usize)) -> usize| {
        let all = || changed.iter().map(of);
        all().min().unwrap_or(0)..all().max().unwrap_or(0) + 1
    };
    let (rows, columns) = (span(|it| it.0), span(|it| it.1));
    let kept = rows.clone().map(|row| &indexes[row * width..][columns.clone()]);
    Frame {
        top: rows.start as u16,
        left: columns.start as u16,
        height: rows.len() as u16,
        width: columns.len() as u16,
        buffer: Vec::from_iter(kept).concat().into(),
        ..Frame::default()
    }
}

fn write(frames: &[Frame], layout: Layout, palette: Palette) -> Result<Vec<u8>, EncodingError> {
    let (width, height) = (layout.picture.0 as u16, layout.picture.1 as u16);
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette.bytes())?;
    encoder.set_repeat(Repeat::Infinite)?;
    frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
    encoder.into_inner()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_stretch_is_sampled_from_its_first_turn_to_its_last() {
        assert_eq!(Vec::from_iter(sampled(7..=7)), [7]);
        assert_eq!(Vec::from_iter(sampled(1..=300)), Vec::from_iter(1..=300));
        let long = Vec::from_iter(sampled(5..=200_000));
        assert_eq!((long.len(), long[0], long[299]), (300, 5, 200_000));
    }
}
