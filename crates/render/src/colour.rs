//! The colours of the seats and themes. A test keeps them equal to those of the page's style sheet.

use std::fmt;

use snake_shared::engine::Ruleset;

/// Each seat's hue in degrees, and the name by which a model is told to look for it.
pub(crate) const SEAT_HUES: [(u16, &str); 8] = [
    (148, "green"),
    (270, "purple"),
    (26, "orange"),
    (204, "blue"),
    (318, "pink"),
    (56, "yellow"),
    (178, "cyan"),
    (352, "red"),
];

/// Red, green, blue and alpha. It is displayed as CSS: `#rrggbbaa`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub(crate) [u8; 4]);

impl Colour {
    pub(crate) const WHITE: Self = Self::rgb(0xffffff);

    /// The opaque colour `0xRRGGBB`.
    pub(crate) const fn rgb(hex: u32) -> Self {
        Self((hex << 8 | 0xff).to_be_bytes())
    }

    /// This colour with an opacity from 0 to 1.
    pub const fn with_opacity(self, opacity: f64) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0 + 0.5) as u8])
    }

    /// Converts as CSS does. `hue` is in degrees, and the others are from 0 to 1.
    fn hsl(hue: f64, saturation: f64, lightness: f64) -> Self {
        let amplitude = saturation * lightness.min(1.0 - lightness);
        let channel = |offset: f64| {
            let sector = (offset + hue / 30.0).rem_euclid(12.0);
            let level = lightness - amplitude * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0);
            (level * 255.0).round() as u8
        };
        Self([channel(0.0), channel(8.0), channel(4.0), u8::MAX])
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:08x}", u32::from_be_bytes(self.0))
    }
}

/// The background of a picture that has its own. Everything drawn on the board suits both themes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Light,
    Dark,
}

impl Theme {
    /// The colour around the board.
    pub const fn page(self) -> Colour {
        self.choose(0xf1f5f2, 0x0b1211)
    }

    pub const fn board(self) -> Colour {
        self.choose(0xfcfefc, 0x101b19)
    }

    /// The colour of the board's border.
    pub const fn line(self) -> Colour {
        self.choose(0xdae3de, 0x25332f)
    }

    pub const fn text(self) -> Colour {
        self.choose(0x14231e, 0xe6f0ec)
    }

    const fn choose(self, light: u32, dark: u32) -> Colour {
        match self {
            Self::Light => Colour::rgb(light),
            Self::Dark => Colour::rgb(dark),
        }
    }
}

/// The colours of one snake.
#[derive(Clone, Copy)]
pub(crate) struct Skin {
    seat: usize,
    is_faded: bool,
}

impl Skin {
    pub fn living(seat: usize) -> Self {
        Self { seat, is_faded: false }
    }

    /// A dead snake fades to grey in a match, so that the survivors stand out.
    pub fn new(seat: usize, is_alive: bool, rules: Ruleset) -> Self {
        Self { seat, is_faded: !is_alive && rules.is_match() }
    }

    /// The colour that stands for this snake away from the board.
    pub fn main(self) -> Colour {
        self.shade(0.0, 0.52)
    }

    /// The colour at a fraction `along` the body, from 0 at the head to 1 at the tail, if the head
    /// has the given `lightness`.
    pub fn shade(self, along: f64, lightness: f64) -> Colour {
        let hue = f64::from(SEAT_HUES[self.seat % SEAT_HUES.len()].0);
        // Warm hues drift towards red, since the other way they turn muddy.
        let drift = if hue < 90.0 { -16.0 } else { 28.0 };
        let saturation = if self.is_faded { 0.12 } else { 0.68 };
        Colour::hsl(hue + drift * along, saturation, lightness - 0.09 * along)
    }
}

/// The colour of the snake in `seat`, as CSS.
pub fn head_colour(seat: usize) -> String {
    Skin::living(seat).main().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hues_are_converted_as_css_converts_them() {
        assert_eq!(Colour::hsl(120.0, 1.0, 0.25).to_string(), "#008000ff");
        assert_eq!(Colour::hsl(270.0, 0.5, 0.4).with_opacity(0.6).to_string(), "#66339999");
    }

    #[test]
    fn the_colours_are_those_of_the_pages_style_sheet() {
        let sheet = include_str!("../../../frontend/styles/theme.css");
        for (seat, (hue, _)) in SEAT_HUES.iter().enumerate() {
            assert!(sheet.contains(&format!("--hue-{seat}: {hue};")), "seat {seat}");
        }
        let properties = [
            ("page", Theme::page as fn(Theme) -> Colour),
            ("board", Theme::board),
            ("line", Theme::line),
            ("text", Theme::text),
        ];
        for (name, colour_in) in properties {
            let light = &colour_in(Theme::Light).to_string()[..7];
            let dark = &colour_in(Theme::Dark).to_string()[..7];
            let rule = format!("--{name}: var(--light, {light}) var(--dark, {dark});");
            assert!(sheet.contains(&rule), "{rule}");
        }
    }
}
