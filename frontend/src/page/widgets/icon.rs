//! Line icons on a 24-unit grid.

use snake_shared::{engine::Direction, wire::PlayerKind};
use yew::prelude::*;

/// The outline of an icon, as an SVG path.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape(&'static str);

impl Shape {
    pub const PLAY: Self = Self("M8 5v14l11-7z");
    pub const PAUSE: Self = Self("M8.5 5v14M15.5 5v14");
    pub const RESTART: Self = Self("M5 12a7 7 0 1 0 2.2-5.1L5 9M5 4v5h5");
    pub const REWIND: Self = Self("M11 7v10l-7-5zM20 7v10l-7-5z");
    pub const FIRST: Self = Self("M6 6v12M18 6v12l-8-6z");
    pub const LAST: Self = Self("M18 6v12M6 6v12l8-6z");
    pub const BACK: Self = Self("m14.5 6-6 6 6 6");
    pub const FORWARD: Self = Self("m9.5 6 6 6-6 6");
    pub const LINK: Self =
        Self("m9 15 6-6M11 6l1-1a4.9 4.9 0 0 1 7 7l-1 1M13 18l-1 1a4.9 4.9 0 0 1-7-7l1-1");
    pub const COPY: Self = Self("M9 9h11v11H9zM5 15H4V4h11v1");
    pub const DOWNLOAD: Self = Self("M12 4v11m-5-5 5 5 5-5M5 20h14");
    pub const FILE: Self = Self("M3 6h6l2 2h10v11H3z");
    pub const EYE: Self =
        Self("M2 12q10-13 20 0-10 13-20 0M12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5");
    pub const MOON: Self = Self("M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5");
    pub const SUN: Self = Self(
        "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 2v2m0 16v2M2 12h2m16 0h2M5 5l1.4 1.4m11.2 \
         11.2L19 19M5 19l1.4-1.4M17.6 6.4 19 5",
    );
    pub const PLUS: Self = Self("M12 5v14M5 12h14");
    pub const STOP: Self = Self("M6 6h12v12H6z");
    pub const TROPHY: Self =
        Self("M7 4h10v6a5 5 0 0 1-10 0zM7 6H3q0 6 4.5 6M17 6h4q0 6-4.5 6M12 15v5m-4 0h8");
    pub const PLUG: Self = Self("M9 3v5m6-5v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4");
    pub const PERSON: Self = Self("M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M5 20a7 4.5 0 0 1 14 0");
    pub const SPARK: Self = Self("M12 3q1 8 9 9-8 1-9 9-1-8-9-9 8-1 9-9");
    pub const CLOSE: Self = Self("m6 6 12 12M18 6 6 18");
    pub const SOUND: Self =
        Self("M4 9v6h4l5 4V5L8 9zM16.5 9a4.5 4.5 0 0 1 0 6M19 6a9 9 0 0 1 0 12");
    pub const MUTED: Self = Self("M4 9v6h4l5 4V5L8 9zM17 9.5l5 5M22 9.5l-5 5");
    pub const ARROWHEAD: Self = Self("M20 4 4 11l7 2 2 7z");
    pub const GHOST: Self =
        Self("M5 20v-9a7 7 0 0 1 14 0v9l-3.5-2.5L12 20l-3.5-2.5zM9.5 11v.5m5-.5v.5");
    pub const MENU: Self = Self("M4 7h16M4 12h16M4 17h16");
    pub const ROBOT: Self = Self("M5 8h14v11H5zM12 4v4M9.5 13v1m5-1v1M2 12v3m20-3v3");

    pub fn arrow(direction: Direction) -> Self {
        Self(match direction {
            Direction::Up => "M12 19V5m-6 6 6-6 6 6",
            Direction::Down => "M12 5v14m-6-6 6 6 6-6",
            Direction::Left => "M19 12H5m6-6-6 6 6 6",
            Direction::Right => "M5 12h14m-6-6 6 6-6 6",
        })
    }

    pub fn player(kind: PlayerKind) -> Self {
        match kind {
            PlayerKind::Person => Self::PERSON,
            PlayerKind::Client => Self::SPARK,
            PlayerKind::Autopilot => Self::ARROWHEAD,
            PlayerKind::Bot => Self::ROBOT,
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct IconProps {
    pub shape: Shape,
}

#[component]
pub fn Icon(IconProps { shape }: &IconProps) -> Html {
    html! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d={shape.0} /></svg> }
}
