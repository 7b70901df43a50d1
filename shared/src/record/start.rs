//! Checking a start position that no seed gave: that of a retry, a puzzle or a log.

use super::{MAX_TURNS, max_pieces};
use crate::engine::{
    ARENA_MAX_TURNS, FOOD_SCORE, FULL_HEALTH, GameKind, HAZARD_DAMAGE, HazardRule, MAX_SEATS,
    Position, Seed, Snake,
};

/// Whether turns can be played from `position`, which need not be one that the rules could reach.
pub(super) fn is_playable_match(position: &Position) -> bool {
    let Position { rules, board, snakes, food, .. } = position;
    let cells = snakes.iter().flat_map(|snake| &snake.body).chain(food);
    rules.is_match()
        && (1..=MAX_SEATS).contains(&snakes.len())
        && snakes.iter().all(|snake| snake.is_alive() && !snake.body.is_empty() && snake.score == 0)
        && cells.copied().all(|cell| board.contains(cell))
        && board.walls().is_empty()
        && !is_overfull(position)
        && position.turn < MAX_TURNS
        && !position.is_over()
}

/// Whether `position` has far more pieces than any game, which would make it slow to play or draw.
pub(super) fn is_overfull(position: &Position) -> bool {
    let segments: usize = position.snakes.iter().map(|snake| snake.body.len()).sum();
    position.food.len() + segments + position.board.hazards().len()
        > max_pieces(position.board.size())
}

/// Why a game cannot start in `position`, or `None` if it can.
pub fn start_position_error(position: &Position) -> Option<&'static str> {
    match position.rules.kind() {
        GameKind::Classic => classic_start_error(position),
        GameKind::Match => match_start_error(position),
    }
}

fn match_start_error(position: &Position) -> Option<&'static str> {
    let Position { rules, board, snakes, food, turn, .. } = position;
    if rules.start(Seed::from_bits(0), board.size(), snakes.len()).is_err() {
        return Some("its mode has no such board or number of snakes");
    }
    let has_foreign_hazards =
        !board.hazards().is_empty() && matches!(rules.hazard_rule(), HazardRule::Never);
    if has_foreign_hazards || board.hazard_damage() != HAZARD_DAMAGE || !board.walls().is_empty() {
        return Some("its mode has no such walls or hazards");
    }
    if is_overfull(position) || snakes.iter().any(|snake| snake.body.len() < 3) {
        return Some("a snake is too short or too long");
    }
    if !snakes.iter().flat_map(|snake| &snake.body).chain(food).all(|&cell| board.contains(cell)) {
        return Some("a cell is off the board");
    }
    let bodies = Vec::from_iter(position.living().map(|(_, snake)| Vec::from_iter(snake.cells())));
    let taken = bodies.iter().map(Vec::len).sum::<usize>() + food.len();
    let mut links = bodies.iter().flat_map(|body| body.windows(2));
    let is_plausible = |snake: &Snake| match snake.death {
        Some(death) => (1..=*turn).contains(&death.turn) && death.by < Some(snakes.len()),
        None => (1..=FULL_HEALTH).contains(&snake.health),
    };
    let checks = [
        (position.free_cells().len() + taken == board.area(), "a cell is taken twice"),
        (links.all(|link| board.distance(link[0], link[1]) == 1), "a body has a gap"),
        (snakes.iter().all(is_plausible), "a snake's health or death is impossible"),
        (
            snakes
                .iter()
                .all(|snake| snake.score as usize <= snake.body.len() * FOOD_SCORE as usize),
            "a score is too high",
        ),
        (bodies.len() >= rules.min_seats() && !position.is_over(), "the match is over"),
        (*turn < ARENA_MAX_TURNS && !position.is_endless, "it is past the turn limit, or has none"),
    ];
    first_fault(checks)
}

fn classic_start_error(position: &Position) -> Option<&'static str> {
    let ([snake], [food]) = (&position.snakes[..], &position.food[..]) else {
        return Some("a classic game has one snake and one food");
    };
    let body = &snake.body;
    let board = &position.board;
    let has_match_settings = !board.hazards().is_empty()
        || board.hazard_damage() != HAZARD_DAMAGE
        || position.is_endless;
    if has_match_settings || !position.rules.allows_walls_of(board) {
        return Some("its mode has no such walls or hazards");
    }
    if !body.iter().chain([food]).all(|&cell| position.board.contains(cell)) {
        return Some("a cell is off the board");
    }
    let mut steps = body
        .iter()
        .skip(1)
        .zip(body)
        .map(|(back, &front)| position.board.direction_between(*back, front));
    let checks = [
        (
            position.free_cells().len() + body.len() + 1 == position.board.open_area(),
            "a cell is taken twice",
        ),
        (body.len() >= 3, "the snake is too short"),
        (steps.next() == Some(Some(snake.direction)), "the head does not lead away from the neck"),
        (steps.all(|step| step.is_some()), "the body has a gap"),
        (
            snake.is_alive() && snake.health == FULL_HEALTH && !position.is_over(),
            "the game is over",
        ),
        (snake.score as usize <= body.len() * FOOD_SCORE as usize, "the score is too high"),
        (position.turn < MAX_TURNS, "the turn is too high"),
    ];
    first_fault(checks)
}

fn first_fault(checks: impl IntoIterator<Item = (bool, &'static str)>) -> Option<&'static str> {
    checks.into_iter().find(|(holds, _)| !holds).map(|(_, fault)| fault)
}
