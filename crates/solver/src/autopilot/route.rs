//! The route to the food, improved by simulated annealing.
//!
//! A route may have conflicts on the way, but the body has the certificate again when it eats.

use snake_shared::engine::Rng;

use super::{
    outlook::outlook,
    settle::settle_quickly,
    streets::Node,
    trail::{Time, Trail},
    walk::Walk,
};

const MIN_TRIES: usize = 40;
const MAX_TRIES: usize = 1400;
/// The limit on the number of tries times the number of cells. It bounds a plan's time on a large
/// board.
const MAX_WORK: usize = 650_000;
/// Up to this length the number of tries rises slowly, because every game on a relay may start at
/// once.
const SHORT_LENGTH: usize = 30;
/// The annealing temperature of the first try and of the last, in steps.
const HOT: f32 = 3.0;
const COLD: f32 = 0.33;
/// The chance of each further random step after leaving the route.
const WANDER_PERCENT: usize = 80;
/// The chance of rejoining the route at a random later point, and not as soon as possible.
const SKIP_PERCENT: usize = 50;
/// A try is given up once it is this much longer than the route that it changes.
const MAX_DETOUR: usize = 40;
const COST_CACHE_SIZE: usize = 1 << 10;

/// A good route to `food` from `start`, which must have the certificate.
///
/// `held` is the same snake with its tail held still. Any walk of that snake passes every cell, so
/// it is the fallback that guarantees a route.
pub fn to_food<'a>(start: &Trail<'a>, held: &Trail<'a>, food: Node) -> Vec<Node> {
    let mut rng =
        Rng::new(u64::from(start.head) << 32 | u64::from(food) << 16 | u64::from(start.length));
    let Some(first) = [start, held].into_iter().find_map(|from| plain_route(from, food, &mut rng))
    else {
        return Vec::new();
    };
    let mut improvements = Annealer::new(start, food, rng).run(&first, tries(start));
    improvements.reverse();
    improvements.into_iter().find(|route| is_safe_throughout(start, route, food)).unwrap_or(first)
}

/// The number of annealing steps. They pay most in the middle of a game: a short snake is hardly in
/// its own way, and a long one has few choices.
fn tries(start: &Trail) -> usize {
    let length = usize::from(start.length);
    let area = start.streets.board.open_area();
    let rising = 3 * length * length / area * length.max(SHORT_LENGTH) / 2;
    let falling = 3600 * (area - length) / area;
    rising.min(falling).min(MAX_WORK / area).clamp(MIN_TRIES, MAX_TRIES)
}

/// A route that keeps the certificate at every step.
fn plain_route(start: &Trail, food: Node, rng: &mut Rng) -> Option<Vec<Node>> {
    let mut walk = Walk::new(start, food);
    while !walk.has_eaten() {
        let has_moved = walk.approach(rng, |node| node == food) || walk.wander(rng);
        if !has_moved || walk.route.len() > start.streets.cycle_length() {
            return None;
        }
    }
    Some(walk.route)
}

/// Whether an autopilot that knows nothing of `route` could take over at each of its steps.
fn is_safe_throughout(start: &Trail, route: &[Node], food: Node) -> bool {
    let mut trail = start.clone();
    route.iter().take_while(|&&node| node != food).all(|&node| {
        trail.advance(node);
        settle_quickly(&mut trail, food).is_some()
    })
}

struct Annealer<'a, 'b> {
    start: &'b Trail<'a>,
    rng: Rng,
    /// The try in progress.
    walk: Walk<'a>,
    /// The route that tries are variations of.
    current: Vec<Node>,
    /// For each cell, the steps of `current` up to its last visit there, or 0.
    progress: Vec<u16>,
    /// Each way to leave `current`: after how many steps, and to which cell.
    forks: Vec<(usize, Node)>,
    /// A direct-mapped cache from a route's hash to its cost. Half of all tries repeat an earlier
    /// one.
    costs: Vec<(u32, f32)>,
}

impl<'a, 'b> Annealer<'a, 'b> {
    fn new(start: &'b Trail<'a>, food: Node, rng: Rng) -> Self {
        Self {
            start,
            rng,
            walk: Walk::new(start, food),
            current: Vec::new(),
            progress: vec![0; start.streets.board.area()],
            forks: Vec::new(),
            costs: vec![(0, f32::INFINITY); COST_CACHE_SIZE],
        }
    }

    /// Returns each route that was the best so far, in the order found.
    fn run(mut self, first: &[Node], tries: usize) -> Vec<Vec<Node>> {
        self.walk.restart(self.start, first);
        let mut cost = self.cost();
        self.accept(0);
        let mut best_cost = cost;
        let mut improvements = Vec::new();
        for done in 0..tries {
            let Some(fork) = self.rng.pick(&self.forks) else { break };
            if !self.vary(fork) {
                continue;
            }
            // This approximates an exponential variate. `ln` is avoided because its rounding
            // differs between platforms.
            let luck = self.rng.next_u64().leading_zeros() as f32 + 0.5;
            let temperature = HOT + (COLD - HOT) * done as f32 / tries as f32;
            // A route that eats too soon for the certificate is often one detour from a good one,
            // so the search may pass through it at the price of the missing steps.
            let missing = self.walk.trail.steps_too_soon();
            let new_cost = self.cost() + f32::from(missing);
            if missing == 0 && new_cost < best_cost {
                best_cost = new_cost;
                improvements.push(self.walk.route.clone());
            }
            if new_cost < cost + temperature * luck {
                cost = new_cost;
                self.accept(missing);
            }
        }
        improvements
    }

    /// Leaves the current route at a fork, wanders, and rejoins it. Returns false at a dead end, or
    /// if the detour grows too long.
    fn vary(&mut self, (kept, turn_off): (usize, Node)) -> bool {
        let Self { walk, rng, current, progress, .. } = self;
        walk.restart(self.start, &current[..kept]);
        walk.step(turn_off);
        while !walk.has_eaten() && rng.below(100) < WANDER_PERCENT && walk.wander(rng) {}

        let skips = rng.below(100) < SKIP_PERCENT;
        let mut passed = kept + if skips { rng.below(current.len() - kept) } else { 0 };
        let progress = |node: Node| usize::from(progress[usize::from(node)]);
        while !walk.has_eaten() {
            let here = progress(walk.trail.head);
            let is_following = here > passed && walk.step(current[here]);
            passed = passed.max(here);
            let has_moved = is_following || walk.approach(rng, |node| progress(node) > passed);
            if !has_moved || walk.route.len() > current.len() + MAX_DETOUR {
                return false;
            }
        }
        true
    }

    fn cost(&mut self) -> f32 {
        let Walk { trail, route, flood, .. } = &mut self.walk;
        let hash = route.iter().fold(1_u64, |hash, &node| {
            (hash.rotate_left(5) ^ u64::from(node)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        });
        let (key, cost) = &mut self.costs[(hash >> 48) as usize % COST_CACHE_SIZE];
        if std::mem::replace(key, (hash >> 16) as u32) != *key {
            trail.eat();
            *cost = route.len() as f32 + outlook(trail, flood);
        }
        *cost
    }

    /// Makes the try in progress the current route, and lists its forks.
    fn accept(&mut self, missing: Time) {
        std::mem::swap(&mut self.current, &mut self.walk.route);
        // A variation is about as long as the route, and its conflicts must end before it eats.
        self.walk.deadline = self.start.now + self.current.len() as Time + missing - 1;
        self.forks.clear();
        self.progress.fill(0);
        let trail = &mut self.walk.trail;
        trail.reset_to(self.start);
        for (kept, &node) in self.current.iter().enumerate() {
            let [round, across] = trail.streets.exits(trail.head);
            let other = if round.to == node { across } else { round };
            if other.to != node && trail.is_open(other, self.walk.deadline) {
                self.forks.push((kept, other.to));
            }
            trail.advance(node);
            self.progress[usize::from(node)] = kept as u16 + 1;
        }
    }
}
