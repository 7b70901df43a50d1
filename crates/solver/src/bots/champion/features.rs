//! What the champion's network is told about a position.

use crate::search::{Node, Share, Simulator, Territory};

const PER_SIDE: usize = 23;
const SHARED: usize = 9;
/// The number of a position's features.
pub const FEATURES: usize = 2 * PER_SIDE + SHARED;

/// Numbers that describe a position from one seat, each scaled to a magnitude of about 1.
pub type Features = [f32; FEATURES];

/// The features of `node` for `seat`, and the number of flood-fill steps that they took. Among
/// several rivals, the nearest stands for all of them, but their territories are joined.
pub fn features<const N: usize>(
    simulator: &Simulator<N>,
    node: &Node<N>,
    seat: usize,
) -> (Features, u32) {
    let board = &simulator.grid.board;
    let snake = &node.snakes[seat];
    let rivals = simulator.rivals_by_distance(node, seat);
    let (distance, nearest) = rivals.first().copied().unwrap_or((0, seat));
    let longest = rivals.iter().map(|&(_, rival)| node.snakes[rival].length).max().unwrap_or(0);
    let ties = snake.length.cmp(&node.snakes[nearest].length);
    let across = u32::from(board.width() + board.height());
    let territory = Territory::of(simulator, node, seat, ties, across);

    let border = simulator.grid.neighbours(territory.own.cells - node.occupied)
        & (territory.rivals.cells - node.occupied);
    let lead = f32::from(snake.length) - f32::from(longest);
    let shared: [f32; SHARED] = [
        f32::from(ties as i8),
        (lead / 3.0).clamp(-1.0, 1.0),
        (lead / 10.0).clamp(-1.0, 1.0),
        nearness(Some(distance)),
        distance as f32 / across as f32,
        rivals.len().saturating_sub(1).min(3) as f32 / 2.0,
        f32::from(simulator.grid.rim.is_empty()),
        11.0 / f32::from(board.width()) - 1.0,
        border.len() as f32 / 12.0,
    ];
    let mut features = [0.0; FEATURES];
    features[..PER_SIDE].copy_from_slice(&side(simulator, node, seat, nearest, &territory.own));
    features[PER_SIDE..][..PER_SIDE].copy_from_slice(&side(
        simulator,
        node,
        nearest,
        seat,
        &territory.rivals,
    ));
    features[2 * PER_SIDE..].copy_from_slice(&shared);
    (features, territory.steps)
}

fn side<const N: usize>(
    simulator: &Simulator<N>,
    node: &Node<N>,
    seat: usize,
    rival: usize,
    share: &Share<N>,
) -> [f32; PER_SIDE] {
    let grid = &simulator.grid;
    let snake = &node.snakes[seat];
    let reaches_tail_of = |seat| f32::from(share.cells.contains(simulator.body(node, seat)[0]));
    let per_cell = 2.0 / grid.board.area() as f32;
    let across = f32::from(grid.board.width() + grid.board.height());
    let length = f32::from(snake.length);
    let health = f32::from(snake.health);
    let cells = share.cells.len() as f32;
    let free = share.cells - node.occupied;
    let free_cells = free.len() as f32;
    // A path alternates between the colours, so it cannot use a surplus of either.
    let colour_surplus = (2.0 * (free & grid.dark).len() as f32 - free_cells).abs();
    let roomy_cells = (free - grid.neighbours(node.occupied) - grid.rim).len() as f32;
    let hazards = if grid.hazards.is_empty() { 0 } else { (share.cells & grid.hazards).len() };
    let steps_to_food = share.steps_to_food.map_or(across, |steps| steps as f32);
    let drain = 1.0 + grid.damage_on(snake.head).max(0) as f32;
    [
        free_cells * per_cell,
        (cells - free_cells) * per_cell,
        hazards as f32 * per_cell,
        (cells / length).min(2.0) / 2.0,
        8.0 / (8.0 + free_cells),
        share.near[0].len() as f32 / 12.0,
        share.near[1].len() as f32 / 40.0,
        nearness(share.steps_to_tail),
        f32::from(share.cut_off_at.is_some()),
        (share.cells & node.food).len().min(6) as f32 / 3.0,
        nearness(share.steps_to_food),
        steps_to_food / across,
        health / 100.0,
        (1.0 - (health - drain * steps_to_food) / 25.0).clamp(0.0, 2.0),
        length * per_cell,
        f32::from(grid.rim.contains(snake.head)),
        grid.eccentricity(snake.head),
        reaches_tail_of(seat),
        reaches_tail_of(rival),
        f32::from(snake.length % 2),
        colour_surplus / 5.0,
        roomy_cells * per_cell * 2.0,
        nearness(share.stalled_at),
    ]
}

/// 1 for one step, and toward 0 for more steps or for no way at all.
fn nearness(steps: Option<u32>) -> f32 {
    steps.map_or(0.0, |steps| 3.0 / (2.0 + steps as f32))
}
