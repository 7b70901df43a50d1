//! The colours of one GIF.
//!
//! A drawing has a few flat colours, which must come out true and the same in every frame, and
//! many blends at their edges, which need not. A quantiser for photographs gives neither.

use crate::colour::Colour;

/// The index of a pixel that is as in the frame before.
pub const UNCHANGED: u8 = u8::MAX;
/// Colours that agree in this many bits of each channel are taken to be the same.
const BITS: usize = 6;

/// Gains a colour whenever one comes that is far from all that it has.
pub struct Palette {
    colours: Vec<[u8; 3]>,
    /// The index for each colour that has come, and [`UNCHANGED`] for the others.
    known: Vec<u8>,
}

impl Palette {
    pub fn new() -> Self {
        Self { colours: Vec::new(), known: vec![UNCHANGED; 1 << (3 * BITS)] }
    }

    /// Gives a flat colour an entry of its own, unless it has come before.
    pub fn reserve(&mut self, colour: Colour) {
        let [red, green, blue, _] = colour.0.to_be_bytes();
        self.find([red, green, blue], 0);
    }

    pub fn index_of(&mut self, colour: [u8; 3]) -> u8 {
        // The fuller it is, the further a blend must be from the others to get an entry.
        self.find(colour, 6 + self.colours.len() / 4)
    }

    fn find(&mut self, colour: [u8; 3], near_enough: usize) -> u8 {
        let key = colour.iter().fold(0, |key, &it| key << BITS | usize::from(it) >> (8 - BITS));
        if self.known[key] == UNCHANGED {
            self.known[key] = self.choose(colour, near_enough);
        }
        self.known[key]
    }

    fn choose(&mut self, colour: [u8; 3], near_enough: usize) -> u8 {
        let distance = |other: &[u8; 3]| {
            colour.iter().zip(other).map(|(&a, &b)| usize::from(a.abs_diff(b))).sum::<usize>()
        };
        let count = self.colours.len();
        match self.colours.iter().map(distance).zip(0..=u8::MAX).min() {
            Some((distance, index))
                if distance <= near_enough || count == usize::from(UNCHANGED) =>
            {
                index
            }
            _ => {
                self.colours.push(colour);
                count as u8
            }
        }
    }

    /// All 256 entries, as the file has them.
    pub fn bytes(mut self) -> Vec<u8> {
        self.colours.resize(256, [0; 3]);
        self.colours.concat()
    }
}
