//! The heuristic that scores the end of a route.

use super::{
    flood::Flood,
    trail::{Time, Trail},
};

/// Estimates how many steps the position just after eating will cost over the next few foods.
///
/// The weights were fitted on square boards of side 10 and 20.
pub fn outlook(trail: &Trail, flood: &mut Flood) -> f32 {
    let size = trail.streets.board.size();
    let side = f32::from(size.width() + size.height()) / 2.0;
    let filled = f32::from(trail.length) / size.area() as f32;
    let distance_weight = 0.7 + 0.02 * side;
    // A short snake's outline matters less, because its body moves away before it can obstruct.
    let outline_weight = (0.075 * side * filled).min(0.9);
    // A conflict this short usually ends before the next food is reached.
    let grace = (size.area() / 20) as Time;
    distance_weight * flood.mean_distance(trail, grace) + outline_weight * outline(trail)
}

/// The length of the border between body and free cells, averaged over the tail's retreat.
///
/// Two neighbours are on opposite sides of it from when one is freed until the other is. It is
/// short for a snake that lies against itself and the walls, and leaves no holes.
fn outline(trail: &Trail) -> f32 {
    let width = usize::from(trail.streets.board.width());
    let cells = &trail.free_at[..];
    let gap = |(&a, &b): (&Time, &Time)| u32::from(a.max(trail.now).abs_diff(b.max(trail.now)));
    let gaps = |offset: usize| cells.iter().zip(&cells[offset..]).map(gap).sum::<u32>();
    // One long pass is fastest, but it also pairs the end of each row with the next one's start.
    let row_ends = cells[width - 1..].iter().step_by(width);
    let across_rows: u32 = row_ends.zip(cells[width..].iter().step_by(width)).map(gap).sum();
    (gaps(1) - across_rows + gaps(width)) as f32 / f32::from(trail.length)
}
