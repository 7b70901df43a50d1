//! Turns of a game as a GIF.

use std::ops::RangeInclusive;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use snake_shared::{
    engine::{Game, Rules},
    record::Record,
};
use tiny_skia::Pixmap;

use crate::{
    board,
    colour::{Skin, Theme},
    digits::Lettering,
    palette::{Palette, UNCHANGED},
    raster::{Canvas, Layout, cell_within},
    shape::{Shape, disc, extent},
};

/// A longer stretch is sampled evenly, from its first turn to its last.
pub const MAX_FRAMES: u32 = 300;
/// In pixels.
const BOARD: u32 = 400;
const HEADER: u32 = 36;
const MARGIN: u32 = 8;
/// In hundredths of a second.
const STEP_DELAY: u16 = 10;
const LAST_DELAY: u16 = 200;

/// The positions on `turns`, which the record must have.
pub fn gif(record: &Record, turns: RangeInclusive<u32>, theme: Theme) -> Vec<u8> {
    let size = record.start.size;
    let layout = Layout::with_margins(size, cell_within(size, BOARD), [HEADER, MARGIN, MARGIN]);
    let empty = Canvas::new(size, layout, theme);
    let (mut game, mut steps) = (record.start.clone(), record.turns.iter());
    let (mut frames, mut palette, mut before) = (Vec::new(), Palette::new(), None);
    for turn in sampled(turns) {
        let due = steps.by_ref().take(turn.saturating_sub(game.turn) as usize);
        due.for_each(|step| _ = step.apply(&mut game));
        let mut canvas = empty.clone();
        canvas.draw(board::shapes(&game));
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

/// The score, or each snake's length, and at the right the turn.
fn header(game: &Game, layout: Layout, theme: Theme) -> Vec<Shape> {
    let units = |pixels| layout.units(pixels);
    let (mut shapes, mut left, middle) = (Vec::new(), 0, units(-18));
    let lettering = Lettering { height: units(13), colour: theme.text() };
    let turn_left = extent(game.size).0 - lettering.width_of(game.turn) - units(2);
    for (seat, snake) in game.snakes.iter().enumerate() {
        let is_classic = game.rules == Rules::Classic;
        let figure = if is_classic { snake.score } else { snake.body.len() as u32 };
        let skin = Skin { seat, is_faded: !is_classic && !snake.is_alive() };
        shapes.push(disc((left + units(6), middle), units(6), skin.top(0.0)));
        shapes.extend(lettering.write(figure, (left + units(17), middle)));
        left += lettering.width_of(figure) + units(27);
    }
    if left < turn_left {
        shapes.extend(lettering.write(game.turn, (turn_left, middle)));
    }
    shapes
}

/// The pixels that differ from `before`, compressed.
fn frame(now: &Pixmap, before: Option<&Pixmap>, palette: &mut Palette) -> Frame<'static> {
    let width = now.width() as usize;
    let mut indexes = vec![UNCHANGED; now.pixels().len()];
    for (row, indexes) in indexes.chunks_mut(width).enumerate() {
        let bytes = row * width * 4..(row + 1) * width * 4;
        let (now, before) = (&now.data()[bytes.clone()], before.map(|it| &it.data()[bytes]));
        if before != Some(now) {
            let before = before.map(|before| before.as_chunks::<4>().0);
            for (column, pixel @ &[red, green, blue, _]) in now.as_chunks().0.iter().enumerate() {
                if before.is_none_or(|before| before[column] != *pixel) {
                    indexes[column] = palette.index_of([red, green, blue]);
                }
            }
        }
    }
    let mut frame = Frame {
        width: now.width() as u16,
        height: now.height() as u16,
        buffer: indexes.into(),
        delay: STEP_DELAY,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        ..Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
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
