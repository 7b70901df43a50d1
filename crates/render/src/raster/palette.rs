//! Chooses the 256 colours of one GIF.
//!
//! A drawing has a few flat colours, which must be exact and the same in every frame, and many
//! blends at their edges, which may be approximate. A quantiser for photographs guarantees neither.

use crate::{colour::Colour, shape::Shape};

/// The transparent index, for a pixel that is the same as in the previous frame.
pub const UNCHANGED: u8 = u8::MAX;
/// Colours that agree in this many high bits of each channel share an index.
const KEY_BITS: usize = 6;

type Rgb = [u8; 3];

/// A palette that gains an entry whenever it meets a colour that is far from all that it has.
pub struct Palette {
    entries: Vec<Rgb>,
    /// The index of each colour that has been met, by its high bits. The rest have [`UNCHANGED`].
    cache: Vec<u8>,
}

impl Palette {
    pub fn new() -> Self {
        Self { entries: Vec::new(), cache: vec![UNCHANGED; 1 << (3 * KEY_BITS)] }
    }

    /// Gives each flat colour of `shapes` an entry of its own, unless it has been met before.
    pub fn reserve_colours_of(&mut self, shapes: &[Shape]) {
        for shape in shapes {
            match shape {
                Shape::Group { shapes, .. } => self.reserve_colours_of(shapes),
                Shape::Grid { .. } | Shape::Glow { .. } => {}
                Shape::Rectangle { colour, .. }
                | Shape::Disc { colour, .. }
                | Shape::Ring { colour, .. }
                | Shape::Line { colour, .. } => {
                    let Colour([red, green, blue, _]) = *colour;
                    self.look_up([red, green, blue], 0);
                }
            }
        }
    }

    pub fn index_of(&mut self, colour: Rgb) -> u8 {
        // The fuller the palette is, the further a blend must be from every entry to get its own.
        self.look_up(colour, 6 + self.entries.len() / 4)
    }

    /// All 256 entries, as a GIF's global colour table.
    pub fn into_colour_table(mut self) -> Vec<u8> {
        self.entries.resize(256, [0; 3]);
        self.entries.concat()
    }

    fn look_up(&mut self, colour: Rgb, tolerance: usize) -> u8 {
        let [red, green, blue] = colour.map(|channel| usize::from(channel) >> (8 - KEY_BITS));
        let key = (red << KEY_BITS | green) << KEY_BITS | blue;
        if self.cache[key] == UNCHANGED {
            self.cache[key] = self.nearest_or_new(colour, tolerance);
        }
        self.cache[key]
    }

    /// The nearest entry, if it is within `tolerance` or the palette is full, or else a new one.
    fn nearest_or_new(&mut self, colour: Rgb, tolerance: usize) -> u8 {
        let distance = |entry: &Rgb| {
            colour.iter().zip(entry).map(|(&a, &b)| usize::from(a.abs_diff(b))).sum::<usize>()
        };
        let next_index = self.entries.len() as u8;
        let is_full = next_index == UNCHANGED;
        match self.entries.iter().map(distance).zip(0..=u8::MAX).min() {
            Some((distance, index)) if distance <= tolerance || is_full => index,
            _ => {
                self.entries.push(colour);
                next_index
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Point;

    #[test]
    fn a_blend_shares_a_near_entry_but_a_flat_colour_gets_its_own() {
        let mut palette = Palette::new();
        assert_eq!([[0, 0, 0], [4, 0, 0], [90, 0, 0]].map(|rgb| palette.index_of(rgb)), [0, 0, 1]);
        palette.reserve_colours_of(&[Shape::disc(Point::ZERO, 1.0, Colour::rgb(0x000400))]);
        assert_eq!(palette.index_of([0, 4, 0]), 2);
    }

    #[test]
    fn a_full_palette_never_gives_out_the_transparent_index() {
        let mut palette = Palette::new();
        for hex in (0..0x10000).step_by(4) {
            palette.reserve_colours_of(&[Shape::disc(Point::ZERO, 1.0, Colour::rgb(hex))]);
        }
        assert_eq!(palette.entries.len(), 255);
        assert_ne!(palette.index_of([255, 255, 255]), UNCHANGED);
    }
}
