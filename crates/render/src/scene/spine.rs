//! The centre line of a snake or a route: where it is between two turns, how it bends, and where it
//! is cut by the edge of a board that wraps.

use snake_shared::engine::{Board, Cell, Snake};

use crate::shape::Point;

/// Where a curved bend is sampled, from -1 where it begins to 1 where it ends.
const BEND_SAMPLES: [f64; 7] = [-1.0, -0.6, -0.3, 0.0, 0.3, 0.6, 1.0];

/// Whether two consecutive cells of a path are apart on the screen, as when a step wraps.
pub(crate) fn is_seam(from: Cell, to: Cell) -> bool {
    u16::from(from.x.abs_diff(to.x)) + u16::from(from.y.abs_diff(to.y)) > 1
}

/// A line through the centres of cells. Distances along it are in cells from its head.
pub(crate) struct Spine {
    joints: Vec<Joint>,
    /// How far the head still is from the centre of the first joint's cell.
    lag: f64,
    length: f64,
    is_curved: bool,
}

/// The part of a spine that lies in one cell.
struct Joint {
    cell: Cell,
    /// The unit offsets in which the line leaves the cell. At an end of the line, one is zero.
    headward: Point,
    tailward: Point,
}

impl Spine {
    /// The line through `cells`, of which there must be one, with sharp corners.
    pub fn through(board: &Board, cells: impl IntoIterator<Item = Cell>) -> Self {
        let cells = cells.into_iter();
        let mut joints: Vec<Joint> = Vec::with_capacity(cells.size_hint().0);
        for cell in cells {
            let mut headward = Point::ZERO;
            if let Some(previous) = joints.last_mut() {
                // In a match, several segments can share a cell.
                if previous.cell == cell {
                    continue;
                }
                if let Some(direction) = board.direction_between(previous.cell, cell) {
                    previous.tailward = Point::unit(direction);
                    headward = Point::unit(direction.opposite());
                }
            }
            joints.push(Joint { cell, headward, tailward: Point::ZERO });
        }
        Self { length: (joints.len() - 1) as f64, joints, lag: 0.0, is_curved: false }
    }

    /// The line of a snake that has made the fraction `progress` of its step from `before`.
    pub fn gliding(board: &Board, before: &Snake, snake: &Snake, progress: f64) -> Self {
        let cells = snake.body.iter().copied();
        let neck = snake.body.iter().find(|&&cell| cell != snake.head());
        let has_moved = neck == Some(&before.head());
        if !has_moved {
            return Self::through(board, cells);
        }
        let next_to_old_tail = before.body.iter().rfind(|&&cell| cell != before.tail());
        let has_tail_moved = next_to_old_tail == Some(&snake.tail());
        let spine = Self::through(board, cells.chain(has_tail_moved.then(|| before.tail())));
        let lag = 1.0 - progress;
        let length = spine.length - if has_tail_moved { 1.0 } else { lag };
        Self { lag, length, ..spine }
    }

    /// This line with curves in place of its corners.
    pub fn curved(self) -> Self {
        Self { is_curved: true, ..self }
    }

    pub fn length(&self) -> f64 {
        self.length
    }

    pub fn head(&self) -> Point {
        self.point(self.joint_at(0.0), 0.0)
    }

    /// The line between two distances, as one polyline for each run between seams. A run ends on
    /// the board's edge, and has points only at its ends and bends.
    pub fn runs(&self, from: f64, to: f64) -> Vec<Vec<Point>> {
        let first = self.joint_at(from);
        let last = self.joint_at(to);
        let mut runs = Vec::new();
        let mut run = vec![self.point(first, from)];
        for index in first..=last {
            let middle = self.distance_of(index);
            if self.is_corner(index) {
                let radius = self.bend_radius(index);
                let samples: &[f64] = if radius > 0.0 { &BEND_SAMPLES } else { &[0.0] };
                for sample in samples {
                    let distance = middle + radius * sample;
                    if from < distance && distance < to {
                        run.push(self.point(index, distance));
                    }
                }
            }
            if index < last && is_seam(self.joints[index].cell, self.joints[index + 1].cell) {
                run.push(self.point(index, middle + 0.5));
                runs.push(run);
                run = vec![self.point(index + 1, middle + 0.5)];
            }
        }
        run.push(self.point(last, to));
        runs.push(run);
        runs
    }

    /// The index of the joint whose cell holds the point at `distance`.
    fn joint_at(&self, distance: f64) -> usize {
        ((self.lag + distance).round() as usize).min(self.joints.len() - 1)
    }

    /// The distance at which the line passes the centre of a joint's cell.
    fn distance_of(&self, index: usize) -> f64 {
        index as f64 - self.lag
    }

    fn is_corner(&self, index: usize) -> bool {
        let Joint { headward, tailward, .. } = self.joints[index];
        headward + tailward != Point::ZERO
    }

    /// How far each way the curve at a corner reaches. It tightens near the head and the tail,
    /// which would otherwise jump as they pass the corner.
    fn bend_radius(&self, index: usize) -> f64 {
        if !self.is_curved || !self.is_corner(index) {
            return 0.0;
        }
        let distance = self.distance_of(index);
        distance.min(self.length - distance).clamp(0.0, 0.5)
    }

    /// The point at `distance`, which must be in the cell of the joint at `index`.
    fn point(&self, index: usize, distance: f64) -> Point {
        let Joint { cell, headward, tailward } = self.joints[index];
        let centre = Point::centre_of(cell);
        let offset = distance - self.distance_of(index);
        let radius = self.bend_radius(index);
        if offset.abs() < radius {
            // This is a quadratic Bézier curve, with the cell's centre as its control point.
            let fraction = (offset + radius) / (2.0 * radius);
            let entering = (centre + headward * radius).lerp(centre, fraction);
            let leaving = centre.lerp(centre + tailward * radius, fraction);
            entering.lerp(leaving, fraction)
        } else if offset < 0.0 {
            centre - headward * offset
        } else {
            centre + tailward * offset
        }
    }
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Direction, Position, Size, Topology};

    use super::*;

    fn coordinates(spine: &Spine) -> Vec<Vec<(f64, f64)>> {
        let pairs = |run: Vec<Point>| run.iter().map(|point| (point.x, point.y)).collect();
        spine.runs(0.0, spine.length()).into_iter().map(pairs).collect()
    }

    /// The first snake of a classic game, whose head is on (5,5), as it turns up.
    fn turning_up(food: &[Cell], progress: f64) -> Spine {
        let before = Position { food: food.to_vec(), ..Position::classic(Size::STANDARD) };
        let mut after = before.clone();
        after.step(&[Direction::Up]).unwrap();
        Spine::gliding(&after.board, &before.snakes[0], &after.snakes[0], progress)
    }

    #[test]
    fn both_ends_glide_from_centre_to_centre_unless_the_snake_grows() {
        let food = [Cell::new(5, 4)];
        let cases = [
            (&[][..], 0.0, vec![(5.5, 5.5), (3.5, 5.5)]),
            (&[], 0.25, vec![(5.5, 5.25), (5.5, 5.5), (3.75, 5.5)]),
            (&[], 1.0, vec![(5.5, 4.5), (5.5, 5.5), (4.5, 5.5)]),
            (&food, 0.5, vec![(5.5, 5.0), (5.5, 5.5), (3.5, 5.5)]),
        ];
        for (food, progress, run) in cases {
            assert_eq!(coordinates(&turning_up(food, progress)), [run], "at {progress}");
        }
    }

    #[test]
    fn a_curve_cuts_the_corner() {
        let run = &coordinates(&turning_up(&[], 1.0).curved())[0];
        assert_eq!([run[1], run[4], run[7]], [(5.5, 5.0), (5.375, 5.375), (5.0, 5.5)]);
    }

    #[test]
    fn a_stacked_snake_is_a_point() {
        let board = Board::new(Size::ARENA, Topology::Bounded);
        let spine = Spine::through(&board, [Cell::new(1, 1); 3]);
        assert_eq!((spine.length(), spine.head()), (0.0, Point::new(1.5, 1.5)));
    }

    #[test]
    fn a_line_that_wraps_is_cut_at_each_edge_that_it_crosses() {
        let board = Board::new(Size::ARENA, Topology::Wrapped);
        let cells = [(1, 0), (0, 0), (10, 0), (10, 10)].map(|(x, y)| Cell::new(x, y));
        let expected = [
            vec![(1.5, 0.5), (0.0, 0.5)],
            vec![(11.0, 0.5), (10.5, 0.5), (10.5, 0.0)],
            vec![(10.5, 11.0), (10.5, 10.5)],
        ];
        assert_eq!(coordinates(&Spine::through(&board, cells)), expected);
    }
}
