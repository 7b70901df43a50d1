//! The shape of a snake part of the way through a step.

use snake_shared::engine::{Cell, Snake};

/// A position in cells; a cell's centre has whole coordinates.
pub type Point = (f64, f64);

/// Where a bend is sampled, from where it begins to where it ends.
const BEND_POINTS: [f64; 7] = [-1.0, -0.6, -0.3, 0.0, 0.3, 0.6, 1.0];

pub fn centre(cell: Cell) -> Point {
    (cell.x.into(), cell.y.into())
}

/// A snake's centre line, which is measured in cells from the head.
#[derive(Debug)]
pub struct Spine {
    cells: Vec<Cell>,
    /// How far along `cells` the head is.
    offset: f64,
    pub length: f64,
}

impl Spine {
    pub fn new(snake: &Snake, before: Option<&Snake>, progress: f64) -> Self {
        let mut cells: Vec<Cell> = snake.body.iter().copied().collect();
        cells.dedup();
        let mut end = (cells.len() - 1) as f64;
        let mut offset = 0.0;
        if let Some(before) = before.filter(|before| cells.get(1) == Some(&before.head())) {
            offset = 1.0 - progress;
            let old_tail = before.tail();
            let next_to_old_tail = before.body.iter().rfind(|&&cell| cell != old_tail);
            if next_to_old_tail == Some(&snake.tail()) {
                cells.push(old_tail);
                end += offset;
            }
        }
        Self { cells, offset, length: end - offset }
    }

    pub fn at(&self, distance: f64) -> Point {
        let along = self.offset + distance;
        let nearest = along.round();
        match self.bend(nearest as usize).filter(|reach| (along - nearest).abs() < *reach) {
            // A quadratic curve, with the corner as its control point.
            Some(reach) => {
                let part = (along - nearest + reach) / (2.0 * reach);
                let [enter, corner, leave] =
                    [-reach, 0.0, reach].map(|d| self.straight(nearest + d));
                mix(mix(enter, corner, part), mix(corner, leave, part), part)
            }
            None => self.straight(along),
        }
    }

    /// The line between two distances: its ends, and enough points to round each bend.
    pub fn line(&self, from: f64, to: f64) -> impl Iterator<Item = Point> {
        let cell = |distance: f64| (self.offset + distance).round() as usize;
        let mut distances = vec![from];
        for index in cell(from)..=cell(to) {
            let Some(reach) = self.bend(index) else { continue };
            let points = BEND_POINTS.map(|part| index as f64 - self.offset + reach * part);
            distances.extend(points.into_iter().filter(|&point| from < point && point < to));
        }
        distances.push(to);
        distances.into_iter().map(|distance| self.at(distance))
    }

    /// How far each way the bend at a cell reaches, if the body turns there. It tightens near
    /// the head and the tail, which would otherwise jump as they pass the corner.
    fn bend(&self, index: usize) -> Option<f64> {
        let (a, b) = (self.cells.get(index.checked_sub(1)?)?, self.cells.get(index + 1)?);
        let distance = index as f64 - self.offset;
        let reach = distance.min(self.length - distance).min(0.5);
        (a.x != b.x && a.y != b.y && reach > 0.0).then_some(reach)
    }

    /// The point on the line through the cells' centres.
    fn straight(&self, along: f64) -> Point {
        let cell = |index: usize| centre(self.cells[index.min(self.cells.len() - 1)]);
        mix(cell(along as usize), cell(along as usize + 1), along.fract())
    }
}

fn mix(from: Point, to: Point, part: f64) -> Point {
    (from.0 + (to.0 - from.0) * part, from.1 + (to.1 - from.1) * part)
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Direction, Position, Size};

    use super::*;

    fn turning_up(food: &[Cell], progress: f64) -> Vec<Point> {
        let before = Position { food: food.to_vec(), ..Position::classic(Size::STANDARD) };
        let mut after = before.clone();
        after.step(&[Direction::Up]).unwrap();
        let spine = Spine::new(&after.snakes[0], Some(&before.snakes[0]), progress);
        spine.line(0.0, spine.length).collect()
    }

    fn ends(line: &[Point]) -> [Point; 2] {
        [line[0], line[line.len() - 1]]
    }

    #[test]
    fn both_ends_glide_from_centre_to_centre() {
        assert_eq!(ends(&turning_up(&[], 0.0)), [(5.0, 5.0), (3.0, 5.0)]);
        assert_eq!(ends(&turning_up(&[], 0.25)), [(5.0, 4.75), (3.25, 5.0)]);
        assert_eq!(ends(&turning_up(&[], 1.0)), [(5.0, 4.0), (4.0, 5.0)]);
    }

    #[test]
    fn the_tail_of_a_growing_snake_stays() {
        assert_eq!(ends(&turning_up(&[Cell::new(5, 4)], 0.5)), [(5.0, 4.5), (3.0, 5.0)]);
    }

    #[test]
    fn a_corner_is_cut_by_a_curve() {
        let line = turning_up(&[], 1.0);
        assert_eq!([line[1], line[4], line[7]], [(5.0, 4.5), (4.875, 4.875), (4.5, 5.0)]);
    }

    #[test]
    fn a_stacked_snake_is_a_point() {
        let spine = Spine::new(&Snake::new([Cell::new(1, 1); 3], Direction::Up), None, 0.0);
        assert_eq!((spine.length, spine.at(0.0)), (0.0, (1.0, 1.0)));
    }
}
