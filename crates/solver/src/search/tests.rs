//! The simulator against the engine, which defines the rules.

use proptest::prelude::*;
use snake_shared::engine::{Cell, Direction, MAX_SEATS, Position, Rng, Ruleset, Seed, Size};

use super::*;
use crate::testing::{position, seeded};

fn assert_same<const N: usize>(simulator: &Simulator<N>, node: &Node<N>, position: &Position) {
    let grid = &simulator.grid;
    let set = |cells: Vec<Cell>| Bitboard::from_iter(cells.into_iter().map(|it| grid.index(it)));
    assert_eq!(simulator.is_over(node), position.is_over());
    assert_eq!(node.living, position.living().map(|(seat, _)| seat).collect());
    assert_eq!(node.food, set(position.food.clone()));
    let bodies = position.living().flat_map(|(_, snake)| snake.body.iter().copied());
    assert_eq!(node.occupied, set(bodies.collect()));
    for (seat, snake) in position.living() {
        let state = &node.snakes[seat];
        let mut body =
            Vec::from_iter(simulator.body(node, seat).iter().rev().map(|&it| grid.cell(it)));
        body.extend(vec![snake.tail(); state.stacked.into()]);
        assert_eq!(snake.body, body);
        assert_eq!((grid.cell(state.head), state.health), (snake.head(), snake.health));
        if !position.is_over() {
            let moves = simulator.safe_moves(node, seat, &simulator.obstacles(node));
            assert_eq!(Vec::from_iter(moves.iter()), position.safe_moves(seat));
        }
    }
}

/// Plays random moves, some of them fatal, and sometimes a second line from the same node.
fn explore<const N: usize>(
    simulator: &mut Simulator<N>,
    node: &Node<N>,
    position: &Position,
    rng: &mut Rng,
) {
    assert_same(simulator, node, position);
    if position.is_over() || node.ply == 40 {
        return;
    }
    for _ in 0..1 + usize::from(rng.below(10) == 0) {
        let choose = |seat| {
            let safe = rng.pick(&position.safe_moves(seat)).filter(|_| rng.below(15) > 0);
            safe.unwrap_or_else(|| Direction::ALL[rng.below(4)])
        };
        let moves = Vec::from_iter((0..position.snakes.len()).map(choose));
        let mut next = position.clone();
        if next.step(&moves).is_ok() {
            let with = |joint: JointMove, (seat, &direction)| joint.with(seat, direction);
            let child =
                simulator.step(node, moves.iter().enumerate().fold(JointMove::default(), with));
            assert_ne!(child.key(), node.key());
            explore(simulator, &child, &next, rng);
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_step_equals_the_engines(
        rules in prop::sample::select(Ruleset::ALL),
        width in prop_oneof![7..=11u8, 7..=40u8],
        height in 6..=40u8,
        seats in 1..=MAX_SEATS,
        luck: u64,
    ) {
        let mut rng = Rng::new(luck);
        let position = position(rules, width, height, seats, &mut rng);
        with_words!(position.board, WORDS => {
            let (mut simulator, root) = Simulator::<WORDS>::new(&position);
            explore(&mut simulator, &root, &position, &mut rng);
        });
    }

    #[test]
    fn the_neighbours_of_a_set_are_those_of_its_cells(
        rules in prop::sample::select(&[Ruleset::WRAP, Ruleset::WALLS][..]),
        width in 6..=40i64,
        height in 6..=40i64,
        luck: u64,
    ) {
        let size = Size::new(width, height).unwrap();
        let board = rules.start(Seed::from_bits(luck), size, 1).unwrap().board;
        let mut rng = Rng::new(luck);
        let cells = Vec::from_iter(board.cells().filter(|_| rng.below(8) == 0));
        with_words!(board, WORDS => {
            let grid = Grid::<WORDS>::new(&board);
            let set: Bitboard<WORDS> = cells.iter().map(|&cell| grid.index(cell)).collect();
            assert_eq!(Vec::from_iter(set.cells().map(|index| grid.cell(index))), cells);
            let neighbours = cells.iter().flat_map(|&cell| board.neighbours(cell));
            assert_eq!(grid.neighbours(set), neighbours.map(|cell| grid.index(cell)).collect());
        });
    }
}

#[test]
fn two_ways_to_one_position_have_one_key() {
    use Direction::{Down, Right};
    let position = Seed::from_bits(1).classic(Size::STANDARD);
    let position = Position { food: Vec::new(), ..position };
    let key_after = |moves: [Direction; 2]| {
        let (mut simulator, mut node) = Simulator::<7>::new(&position);
        for direction in moves.into_iter().chain([Down; 4]) {
            node = simulator.step(&node, JointMove::default().with(0, direction));
        }
        node.key()
    };
    assert_eq!(key_after([Right, Down]), key_after([Down, Right]));
    assert_ne!(key_after([Right, Down]), key_after([Down, Down]));
}
