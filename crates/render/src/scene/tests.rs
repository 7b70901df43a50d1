//! Which shapes a position gives.

use snake_shared::engine::{
    Board, Cause, Cell, Death, Direction, Direction::*, Ruleset, Size, Snake, Topology,
};

use super::*;
use crate::colour::Skin;

const LEVELS: [Detail; 3] = [Detail::Sketch, Detail::STILL, Detail::Full];

/// A classic game whose snake lies on (5,5), (4,5) and (3,5).
fn classic(food: &[Cell]) -> Position {
    Position { food: food.to_vec(), ..Position::classic(Size::STANDARD) }
}

fn snake(cells: &[(u8, u8)], direction: Direction) -> Snake {
    Snake::new(cells.iter().map(|&(x, y)| Cell::new(x, y)), direction)
}

fn after(position: &Position, moves: &[Direction]) -> Position {
    let mut position = position.clone();
    position.step(moves).unwrap();
    position
}

/// Names each shape at the top level of the scene.
fn outline(scene: Scene) -> String {
    let name = |shape: &Shape| match shape {
        Shape::Group { name, .. } => *name,
        Shape::Grid { .. } => "grid",
        Shape::Rectangle { .. } => "rectangle",
        Shape::Ring { .. } => "ring",
        Shape::Line { .. } => "line",
        Shape::Disc { .. } | Shape::Glow { .. } => "disc",
    };
    scene.shapes().iter().map(name).collect::<Vec<_>>().join(" ")
}

/// The origin and the contents of each group with the `wanted` name.
fn groups(scene: Scene, wanted: &str) -> Vec<(Point, Vec<Shape>)> {
    let contents = |shape| match shape {
        Shape::Group { name, origin, shapes } if name == wanted => Some((origin, shapes)),
        _ => None,
    };
    scene.shapes().into_iter().filter_map(contents).collect()
}

/// The points of every line, whatever group it is in.
fn lines(shapes: Vec<Shape>) -> Vec<Vec<Point>> {
    let lines_of = |shape| match shape {
        Shape::Line { points, .. } => vec![points],
        Shape::Group { shapes, .. } => lines(shapes),
        _ => Vec::new(),
    };
    shapes.into_iter().flat_map(lines_of).collect()
}

#[test]
fn each_level_of_detail_has_its_layers() {
    let position = classic(&[Cell::new(7, 5)]);
    let expected = [
        "food body head",
        "grid food underside body head",
        "grid food tongue underside body sheen head",
    ];
    assert_eq!(LEVELS.map(|detail| outline(Scene::new(&position, detail))), expected);
}

#[test]
fn each_option_adds_its_shapes_in_their_place() {
    let position = classic(&[Cell::new(9, 9)]);
    let plain = Scene::new(&position, Detail::Sketch);
    let route = Marks { route: vec![Up, Right], ..Marks::default() };
    let escape = Marks { escape: vec![Up, Right], ..Marks::default() };
    let mistake = Marks { mistake: Some(Down), ..Marks::default() };
    let choices = Marks { choices: vec![Up, Down], ..Marks::default() };
    let ghost = Marks { ghost: vec![Cell::new(2, 2), Cell::new(1, 2)], ..Marks::default() };
    let cases = [
        (Scene { theme: Some(Theme::Dark), ..plain }, "rectangle food body head"),
        (Scene { own_snake: Some(0), ..plain }, "food ring body head"),
        (Scene { marks: Some(&route), ..plain }, "line food body head"),
        (Scene { marks: Some(&escape), ..plain }, "food body head line line line"),
        (Scene { marks: Some(&mistake), ..plain }, "food body head line line"),
        (Scene { marks: Some(&choices), ..plain }, "food body head ring ring"),
        (Scene { marks: Some(&ghost), ..plain }, "line disc food body head"),
    ];
    for (scene, expected) in cases {
        assert_eq!(outline(scene), expected);
    }
}

#[test]
fn a_mistake_is_crossed_on_its_cell_or_at_the_wall() {
    let position = Position { snakes: vec![snake(&[(0, 0), (1, 0)], Left)], ..classic(&[]) };
    for (direction, centre) in [(Down, Point::new(0.5, 1.5)), (Left, Point::new(0.2, 0.5))] {
        let marks = Marks { mistake: Some(direction), ..Marks::default() };
        assert_eq!(lines(marks.above_snakes(&position))[0][2], centre);
    }
}

#[test]
fn a_dead_snake_fades_on_the_turn_of_its_death_and_then_leaves_a_match() {
    let snakes = vec![snake(&[(1, 1)], Up), snake(&[(5, 5)], Up), snake(&[(9, 9)], Up)];
    let mut position = Position::new(Ruleset::ARENA, Size::ARENA, snakes, Vec::new());
    position.snakes[0].death = Some(Death { cause: Cause::Starved, turn: 4, by: None });
    let head_colours = |turn| {
        let position = Position { turn, ..position.clone() };
        let colour = |(_, shapes): (Point, Vec<Shape>)| match shapes[0] {
            Shape::Disc { colour, .. } => colour,
            _ => panic!("a head begins with a disc"),
        };
        let heads = groups(Scene::new(&position, Detail::STILL), "head");
        heads.into_iter().map(colour).collect::<Vec<_>>()
    };
    let living = [0, 1, 2].map(|seat| Skin::living(seat).shade(0.0, 0.54));
    assert_ne!(head_colours(4)[0], living[0]);
    assert_eq!(head_colours(4)[1..], living[1..]);
    assert_eq!(head_colours(5), living[1..]);
}

#[test]
fn a_classic_snake_that_dies_stays_where_it_was_with_crosses_for_eyes() {
    let before = Position { snakes: vec![snake(&[(0, 0), (1, 0)], Left)], ..classic(&[]) };
    let position = after(&before, &[Left]);
    let glide = Some(Glide { before: &before, progress: 0.5 });
    let heads = groups(Scene { glide, ..Scene::new(&position, Detail::Full) }, "head");
    let [(origin, face)] = &heads[..] else { panic!("{heads:?}") };
    assert_eq!((*origin, lines(face.clone()).len()), (Point::new(0.5, 0.5), 4));
}

#[test]
fn new_food_grows_and_eaten_food_shrinks_during_a_glide() {
    let before = classic(&[Cell::new(6, 5), Cell::new(0, 0)]);
    let mut position = after(&before, &[Right]);
    position.food.push(Cell::new(9, 9));
    let cases = [(0.0, vec![1.0, 0.0, 1.0]), (0.5, vec![1.0, 0.5, 0.75]), (1.0, vec![1.0, 1.0])];
    for (progress, scales) in cases {
        let glide = Some(Glide { before: &before, progress });
        let food = groups(Scene { glide, ..Scene::new(&position, Detail::Sketch) }, "food");
        assert_eq!(food.len(), scales.len());
        for ((_, shapes), scale) in food.iter().zip(scales) {
            assert!(matches!(shapes[0], Shape::Disc { radius, .. } if radius == 0.38 * scale));
        }
    }
}

#[test]
fn no_line_crosses_a_board_that_wraps() {
    let before = Position {
        board: Board::new(Size::STANDARD, Topology::Wrapped),
        snakes: vec![snake(&[(19, 0), (19, 19), (18, 19), (17, 19)], Down)],
        ..classic(&[])
    };
    let position = after(&before, &[Right]);
    let moves = vec![Up, Right];
    let marks = Marks { route: moves.clone(), escape: moves, ..Marks::default() };
    for detail in LEVELS {
        for progress in [0.0, 0.3, 0.5, 0.8, 1.0] {
            let glide = Some(Glide { before: &before, progress });
            let scene = Scene { glide, marks: Some(&marks), ..Scene::new(&position, detail) };
            for line in lines(scene.shapes()) {
                let is_short = |ends: &[Point]| {
                    let offset = ends[1] - ends[0];
                    offset.x.hypot(offset.y) <= 2.0
                };
                assert!(line.windows(2).all(is_short), "{detail:?} at {progress}: {line:?}");
            }
        }
    }
    assert_eq!(groups(Scene::new(&position, Detail::Sketch), "body")[0].1.len(), 3);
}

#[test]
fn the_number_of_lines_in_a_body_is_bounded_however_long_it_is() {
    let mut position = classic(&[]);
    let winding = |Cell { x, y }| Cell::new(if y % 2 == 0 { x } else { 19 - x }, y);
    position.snakes = vec![Snake::new(position.board.cells().map(winding), Left)];
    let counts = LEVELS.map(|detail| groups(Scene::new(&position, detail), "body")[0].1.len());
    assert_eq!(counts, [1, 24, 48]);
}

#[test]
fn a_bite_and_a_death_each_set_off_one_burst() {
    let fed = classic(&[Cell::new(6, 5)]);
    let cornered = Position { snakes: vec![snake(&[(0, 0), (1, 0)], Left)], ..classic(&[]) };
    for (before, direction, sparks) in
        [(&fed, Up, vec![]), (&fed, Right, vec![8]), (&cornered, Up, vec![15])]
    {
        let bursts = Burst::of_step(before, &after(before, &[direction]));
        assert_eq!(bursts.iter().map(|burst| burst.shapes(0.0).len()).collect::<Vec<_>>(), sparks);
    }
}
