//! The page's colours.

use std::fmt;

/// Each seat's hue, and what a model is told to look for.
const SEATS: [(u16, &str); 8] = [
    (148, "green"),
    (270, "purple"),
    (26, "orange"),
    (204, "blue"),
    (318, "pink"),
    (56, "yellow"),
    (178, "cyan"),
    (352, "red"),
];

/// Red, green, blue and opacity, as `0xRRGGBBAA`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub u32);

impl Colour {
    /// `hue` is in degrees, and the others are from 0 to 1.
    fn of_hsl(hue: f32, saturation: f32, lightness: f32) -> Self {
        let reach = saturation * lightness.min(1.0 - lightness);
        let channel = |offset: f32| {
            let place = (offset + hue / 30.0).rem_euclid(12.0);
            let level = lightness - reach * (place - 3.0).min(9.0 - place).clamp(-1.0, 1.0);
            (level * 255.0).round() as u8
        };
        Self(u32::from_be_bytes([channel(0.0), channel(8.0), channel(4.0), u8::MAX]))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:08x}", self.0)
    }
}

/// The background of a picture that has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Light,
    Dark,
}

impl Theme {
    pub(crate) fn page(self) -> Colour {
        self.choose(0xf1f5_f2ff, 0x0b12_11ff)
    }

    pub(crate) fn board(self) -> Colour {
        self.choose(0xfcfe_fcff, 0x101b_19ff)
    }

    pub(crate) fn edge(self) -> Colour {
        self.choose(0xdae3_deff, 0x2533_2fff)
    }

    pub(crate) fn text(self) -> Colour {
        self.choose(0x1423_1eff, 0xe6f0_ecff)
    }

    fn choose(self, light: u32, dark: u32) -> Colour {
        Colour(if self == Self::Light { light } else { dark })
    }
}

/// How one snake is coloured.
#[derive(Clone, Copy)]
pub struct Skin {
    pub seat: usize,
    pub is_faded: bool,
}

impl Skin {
    /// `along` is from 0 at the head to 1 at the tail.
    pub fn top(self, along: f32) -> Colour {
        self.at(along, 0.52)
    }

    pub fn underside(self, along: f32) -> Colour {
        self.at(along, 0.33)
    }

    fn at(self, along: f32, lightness: f32) -> Colour {
        let hue = f32::from(SEATS[self.seat % SEATS.len()].0);
        // Warm hues drift towards red, since the other way they turn muddy.
        let drift = if hue < 90.0 { -16.0 } else { 28.0 };
        let saturation = if self.is_faded { 0.12 } else { 0.68 };
        Colour::of_hsl(hue + drift * along, saturation, lightness - 0.09 * along)
    }
}

/// As CSS.
pub fn head_colour(seat: usize) -> String {
    Skin { seat, is_faded: false }.top(0.0).to_string()
}

pub fn colour_name(seat: usize) -> &'static str {
    SEATS[seat % SEATS.len()].1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hues_are_converted_as_css_converts_them() {
        assert_eq!(Colour::of_hsl(120.0, 1.0, 0.25), Colour(0x0080_00ff));
        assert_eq!(Colour::of_hsl(270.0, 0.5, 0.4), Colour(0x6633_99ff));
    }

    #[test]
    fn the_colours_are_those_of_the_pages_style_sheet() {
        let sheet = include_str!("../../../frontend/styles/theme.css");
        let hues = SEATS.iter().enumerate().map(|(seat, (hue, _))| format!("--hue-{seat}: {hue};"));
        let parts: [fn(Theme) -> Colour; 4] = [Theme::page, Theme::board, Theme::edge, Theme::text];
        let pairs = parts.map(|part| {
            let [light, dark] = [Theme::Light, Theme::Dark].map(|theme| part(theme).0 >> 8);
            format!("var(--light, #{light:06x}) var(--dark, #{dark:06x})")
        });
        hues.chain(pairs).for_each(|rule| assert!(sheet.contains(&rule), "{rule}"));
    }
}
