//! The certificate, checked against slow methods that know nothing of rings.

use std::collections::{HashSet, VecDeque};

use snake_shared::engine::{Cell, Direction, Position, Rng, Ruleset, Size};

use super::{both_orientations, streets::Streets, trail::Trail};

/// The exits of a cell on a board with even sides, from the parity of its row and column alone.
fn one_way_steps(size: Size, cell: Cell) -> Vec<Cell> {
    let along_row = [Direction::Right, Direction::Left][usize::from(cell.y % 2)];
    let along_column = [Direction::Up, Direction::Down][usize::from(cell.x % 2)];
    [along_row, along_column]
        .into_iter()
        .filter_map(|way| Ruleset::CLASSIC.board(size).step(cell, way))
        .collect()
}

/// Every Hamiltonian cycle that continues `path` along the streets, by brute force.
fn collect_cycles(size: Size, path: &mut Vec<Cell>, cycles: &mut Vec<Vec<Cell>>) {
    for next in one_way_steps(size, path[path.len() - 1]) {
        if next == path[0] && path.len() == size.area() {
            cycles.push(path.clone());
        } else if !path.contains(&next) {
            path.push(next);
            collect_cycles(size, path, cycles);
            path.pop();
        }
    }
}

fn lies_on(cycle: &[Cell], body: &VecDeque<Cell>) -> bool {
    let from_head = cycle.iter().rev().cycle().skip_while(|&&cell| cell != body[0]);
    from_head.take(body.len()).eq(body)
}

#[test]
fn the_certificate_holds_exactly_when_the_body_lies_on_a_hamiltonian_cycle() {
    let size = Size::new(8, 6).unwrap();
    let mut cycles = Vec::new();
    collect_cycles(size, &mut vec![Cell::new(0, 0)], &mut cycles);
    assert_eq!(cycles.len(), 2415, "a 4×3 grid of blocks has this many spanning trees");

    let streets = Streets::new(&Ruleset::CLASSIC.board(size), true);
    let mut rng = Rng::new(1);
    let mut verdicts = [0; 2];
    for _ in 0..60 {
        let length = 2 + rng.below(30);
        let mut body = VecDeque::from([Cell::new(rng.below(8) as u8, rng.below(6) as u8)]);
        let mut moving = Trail::new(&streets, &body, length);
        for _ in 0..60 {
            let mut steps = one_way_steps(size, body[0]);
            steps.retain(|cell| !body.contains(cell));
            let Some(next) = rng.pick(&steps) else { break };
            body.push_front(next);
            body.truncate(length);
            moving.advance(streets.node(next));
            let expected = cycles.iter().any(|cycle| lies_on(cycle, &body));
            assert_eq!(
                Trail::new(&streets, &body, body.len()).is_certified(),
                expected,
                "{body:?}"
            );
            assert_eq!(moving.is_certified(), expected, "{body:?}");
            verdicts[usize::from(expected)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 500), "too few of one kind: {verdicts:?}");
}

#[test]
fn on_every_board_a_walk_that_keeps_the_certificate_closes_a_full_cycle() {
    let mut rng = Rng::new(2);
    for (width, height) in Size::SIDES.flat_map(|width| Size::SIDES.map(move |h| (width, h))) {
        let size = Size::new(width.into(), height.into()).unwrap();
        let start = Position::classic(size);
        assert!(
            both_orientations(&start.board)
                .iter()
                .any(|streets| streets.carries(&start.snakes[0].body)),
            "{size}"
        );
        for streets in both_orientations(&start.board) {
            let origin = Cell::new(0, 0);
            let cells = size.area() - size.area() % 2;
            let mut trail = Trail::new(&streets, &[origin].into(), cells - 1);
            let mut route = Vec::new();
            while route.len() < cells {
                let mut exits = streets.exits(trail.head).to_vec();
                exits.retain(|&exit| trail.is_open(exit, 0));
                route.push(rng.pick(&exits).unwrap_or_else(|| panic!("a dead end on {size}")).to);
                trail.advance(route[route.len() - 1]);
            }
            assert_eq!(trail.head, streets.node(origin), "{size}");
            assert_eq!(route.iter().collect::<HashSet<_>>().len(), cells, "{size}");
            for food in [origin, Cell::new(width - 2, height - 2)] {
                assert_eq!(streets.moves(origin, &route, food).len(), cells, "a jump on {size}");
            }
        }
    }
}
