//! The stages from which a [`Ruleset`](super::Ruleset) builds its turn.
//!
//! Saved games are replayed with these, so a stage that a ruleset uses must never change its
//! effect.

use super::{ARENA_MAX_TURNS, Cause, Death, EndReason, FOOD_SCORE, FULL_HEALTH, Position, Snake};

/// One part of a turn, applied to every snake. `Position::turn` already counts this turn.
pub type Stage = fn(&mut Position);

/// Kills a snake that faces a wall or any part of itself, and leaves it where it is.
pub fn crash_before_moving(position: &mut Position) {
    for snake in living(&mut position.snakes) {
        let cause = match position.board.step(snake.head(), snake.direction) {
            None => Cause::Wall,
            Some(next) if snake.body.contains(&next) => Cause::OwnBody,
            Some(_) => continue,
        };
        snake.death = Some(Death { cause, turn: position.turn, by: None });
    }
}

/// Adds a new head to each snake, in the direction that it faces.
pub fn extend_heads(position: &mut Position) {
    for snake in living(&mut position.snakes) {
        if let Some(next) = position.board.step(snake.head(), snake.direction) {
            snake.body.push_front(next);
        }
    }
}

/// A snake whose head is on food eats it and keeps its tail. Any other loses its last segment.
pub fn eat_or_retract_tails(position: &mut Position) {
    for snake in living(&mut position.snakes) {
        let head = snake.head();
        if position.food.contains(&head) {
            position.food.retain(|&food| food != head);
            snake.score += FOOD_SCORE;
        } else {
            snake.body.pop_back();
        }
    }
}

/// Ends the game if its only snake has died or fills the board.
pub fn end_classic_game(position: &mut Position) {
    let snake = &position.snakes[0];
    position.end_reason = match snake.death {
        Some(Death { cause: Cause::Wall, .. }) => Some(EndReason::Wall),
        Some(_) => Some(EndReason::OwnBody),
        None => (snake.body.len() == position.board.open_area()).then_some(EndReason::Won),
    };
}

/// The stages that all of Battlesnake's modes have in common.
pub fn play_battlesnake_turn(position: &mut Position) {
    reduce_health(position);
    move_snakes(position);
    damage_by_hazards(position);
    feed_snakes(position);
    starve_snakes(position);
    collide_snakes(position);
}

/// Takes one point of health from each snake.
fn reduce_health(position: &mut Position) {
    for snake in living(&mut position.snakes) {
        snake.health = snake.health.saturating_sub(1);
    }
}

/// Moves each snake one cell. One that hits a wall dies where it was, so no body leaves the board.
fn move_snakes(position: &mut Position) {
    for snake in living(&mut position.snakes) {
        if let Some(next) = position.board.step(snake.head(), snake.direction) {
            snake.body.push_front(next);
            snake.body.pop_back();
        } else {
            // Battlesnake checks for starvation before it checks the walls.
            let cause = if snake.health == 0 { Cause::Starved } else { Cause::Wall };
            snake.death = Some(Death { cause, turn: position.turn, by: None });
        }
    }
}

/// Takes health from each snake whose head is on a hazard that holds no food, and kills one that
/// has none left.
fn damage_by_hazards(position: &mut Position) {
    for snake in living(&mut position.snakes) {
        let damage = position.board.damage_on(snake.head());
        if damage != 0 && !position.food.contains(&snake.head()) {
            snake.health = (i32::from(snake.health) - damage).clamp(0, FULL_HEALTH.into()) as u8;
            if snake.health == 0 {
                snake.death = Some(Death { cause: Cause::Hazard, turn: position.turn, by: None });
            }
        }
    }
}

/// A snake whose head is on food regains its health and doubles its tail. Heads that meet on one
/// food all eat it.
fn feed_snakes(position: &mut Position) {
    let mut eaten = Vec::new();
    for snake in living(&mut position.snakes) {
        if position.food.contains(&snake.head()) {
            eaten.push(snake.head());
            snake.health = FULL_HEALTH;
            snake.score += FOOD_SCORE;
            snake.body.push_back(snake.tail());
        }
    }
    position.food.retain(|food| !eaten.contains(food));
}

/// Kills each snake that has no health left.
fn starve_snakes(position: &mut Position) {
    for snake in living(&mut position.snakes).filter(|snake| snake.health == 0) {
        snake.death = Some(Death { cause: Cause::Starved, turn: position.turn, by: None });
    }
}

/// Kills each snake whose head is on a body, or on the head of a snake that is at least as long.
///
/// All collisions are judged before any is applied, so a snake that dies in one still kills in
/// another.
fn collide_snakes(position: &mut Position) {
    let deaths: Vec<_> = position
        .living()
        .filter_map(|(seat, _)| Some((seat, death_by_collision(position, seat)?)))
        .collect();
    for (seat, death) in deaths {
        position.snakes[seat].death = Some(death);
    }
}

/// Gives each snake full health, and doubles its tail unless that is doubled already. So no tail
/// ever moves.
pub fn grow_snakes(position: &mut Position) {
    for snake in living(&mut position.snakes) {
        snake.health = FULL_HEALTH;
        if snake.body.iter().nth_back(1) != Some(&snake.tail()) {
            snake.body.push_back(snake.tail());
        }
    }
}

/// Ends the match if at most one snake is left, or at the turn limit. A match that never had more
/// than one snake, as a Battlesnake log can have in any mode, ends as [`end_when_none_is_left`]
/// does.
pub fn end_when_one_is_left(position: &mut Position) {
    match position.living().count() {
        0 if position.snakes.len() > 1 => position.end_reason = Some(EndReason::Draw),
        1 if position.snakes.len() > 1 => position.end_reason = Some(EndReason::LastAlive),
        _ => end_when_none_is_left(position),
    }
}

/// Ends the match if no snake is left, or at the turn limit.
pub fn end_when_none_is_left(position: &mut Position) {
    if position.living().count() == 0 {
        position.end_reason = Some(EndReason::Eliminated);
    } else if position.turn >= ARENA_MAX_TURNS && !position.is_endless {
        position.end_reason = Some(EndReason::TurnLimit);
    }
}

fn living(snakes: &mut [Snake]) -> impl Iterator<Item = &mut Snake> {
    snakes.iter_mut().filter(|snake| snake.is_alive())
}

fn death_by_collision(position: &Position, seat: usize) -> Option<Death> {
    let snake = &position.snakes[seat];
    let death = |cause, by| Some(Death { cause, turn: position.turn, by });
    let hits_body_of = |other: &Snake| other.body.iter().skip(1).any(|&cell| cell == snake.head());
    let rivals = || position.living().filter(|&(other, _)| other != seat);
    if hits_body_of(snake) {
        return death(Cause::OwnBody, None);
    }
    if let Some((other, _)) = rivals().find(|(_, rival)| hits_body_of(rival)) {
        return death(Cause::Body, Some(other));
    }
    let (longest, _) = rivals()
        .filter(|(_, rival)| rival.head() == snake.head() && rival.body.len() >= snake.body.len())
        .max_by_key(|(_, rival)| rival.body.len())?;
    death(Cause::HeadToHead, Some(longest))
}
