//! How the wall's boards share the screen. All lengths are CSS pixels.

/// The space between two tiles, in font sizes. `watch.css` has this and the next two as well.
const GAP_EM: f64 = 0.6;
const LINE_EM: f64 = 1.3;
/// The space between a board and its text.
const BOARD_MARGIN_EM: f64 = 0.3;
/// The height of the text: the players, the room and the first line of the note.
const TEXT_EM: f64 = BOARD_MARGIN_EM + 3.0 * LINE_EM;
const MAX_NOTE_LINES: f64 = 3.0;
const MIN_FONT_SIZE: f64 = 13.0;
const MAX_FONT_SIZE: f64 = 40.0;
/// A tile's font size is its shorter side divided by this.
const FONT_SIZES_PER_TILE: f64 = 24.0;
/// The wall scrolls rather than make its boards smaller than this.
const MIN_SIDE: f64 = 56.0;
/// A phone scrolls sooner, because scrolling is easy there and names would be cut short.
const MIN_SIDE_ON_PHONE: f64 = 96.0;
/// An area whose width or height is less than this is taken to be a phone's.
const PHONE_SIZE: f64 = 450.0;
/// The narrowest column of a wall that scrolls.
const SCROLLING_COLUMN_WIDTH: f64 = 160.0;

/// The arrangement of equal tiles, each a square board with text below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub columns: usize,
    pub rows: usize,
    /// The side of each board.
    pub side: f64,
    pub font_size: f64,
    pub note_lines: usize,
}

impl Grid {
    /// The grid that shows `count` boards as large as possible in an area of that size.
    pub fn fit(count: usize, width: f64, height: f64) -> Self {
        let count = count.max(1);
        let candidates = (1..=count).map(|columns| Self::of(count, columns, width, height));
        let best = candidates.reduce(|best, grid| if grid.side > best.side { grid } else { best });
        let min_side = if width.min(height) < PHONE_SIZE { MIN_SIDE_ON_PHONE } else { MIN_SIDE };
        best.filter(|grid| grid.side >= min_side).unwrap_or_else(|| Self::scrolling(count, width))
    }

    pub fn cells(&self) -> usize {
        self.columns * self.rows
    }

    fn of(count: usize, columns: usize, width: f64, height: f64) -> Self {
        let rows = count.div_ceil(columns);
        let cell_width = width / columns as f64;
        let cell_height = height / rows as f64;
        let font_size = cell_width.min(cell_height) / FONT_SIZES_PER_TILE;
        let font_size = font_size.clamp(MIN_FONT_SIZE, MAX_FONT_SIZE).floor();
        let gap = GAP_EM * font_size;
        let height_for_board = cell_height - gap - TEXT_EM * font_size;
        let side = (cell_width - gap).min(height_for_board).floor();
        let spare_lines = (height_for_board - side) / (LINE_EM * font_size);
        let note_lines = (1.0 + spare_lines).min(MAX_NOTE_LINES) as usize;
        Self { columns, rows, side, font_size, note_lines }
    }

    fn scrolling(count: usize, width: f64) -> Self {
        let columns = ((width / SCROLLING_COLUMN_WIDTH) as usize).max(1);
        Self { note_lines: 1, ..Self::of(count, columns, width, f64::INFINITY) }
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::wire::WALL_PLACES;

    use super::*;

    #[test]
    fn the_grid_follows_the_number_of_boards_and_the_shape_of_the_screen() {
        let cases = [
            (1, 1900.0, 1000.0, (1, 1)),
            (2, 1900.0, 1000.0, (2, 1)),
            (2, 370.0, 740.0, (1, 2)),
            (9, 1900.0, 1000.0, (5, 2)),
            (9, 1000.0, 1200.0, (3, 3)),
            (30, 1900.0, 1000.0, (8, 4)),
            (36, 1900.0, 1000.0, (9, 4)),
            (9, 370.0, 740.0, (3, 3)),
            // Too many for a phone, which scrolls.
            (20, 370.0, 740.0, (2, 10)),
            (36, 370.0, 740.0, (2, 18)),
        ];
        for (count, width, height, expected) in cases {
            let grid = Grid::fit(count, width, height);
            assert_eq!((grid.columns, grid.rows), expected, "{count} in {width}×{height}");
        }
    }

    #[test]
    fn a_whole_page_fits_any_projector() {
        for (width, height) in [(788.0, 490.0), (1004.0, 600.0), (1260.0, 610.0), (3820.0, 2050.0)]
        {
            for count in 1..=WALL_PLACES {
                let grid = Grid::fit(count, width, height);
                let text_em = TEXT_EM + (grid.note_lines - 1) as f64 * LINE_EM;
                let cell_width = grid.side + GAP_EM * grid.font_size;
                let cell_height = cell_width + text_em * grid.font_size;
                assert!(grid.cells() >= count, "{grid:?}");
                assert!(cell_width * grid.columns as f64 <= width + 0.01, "{grid:?}");
                assert!(cell_height * grid.rows as f64 <= height + 0.01, "{grid:?}");
            }
        }
    }
}
