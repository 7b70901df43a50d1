//! Mock models of known skill. They read the position from the request's text, as a real one does.

use std::cmp::Reverse;

use serde_json::json;
use snake_shared::engine::{Cell, Direction, GameKind, Position, Rng, Ruleset, Size, Snake};
use snake_solver::{autopilot::Autopilot, bots::BuiltInBot};

use super::{Answer, Api, Model, Received, say};

#[derive(Clone, Copy, Debug)]
pub enum Skill {
    /// Heads for the food, whatever is in the way.
    Reckless,
    /// Heads for the food by a move that can survive this many steps, or else as many as possible.
    Lookahead(u32),
    /// Plays as the autopilot does, or in a match as the `strong` bot does.
    Expert,
}

impl Skill {
    pub async fn model(self, api: Api) -> Model {
        Model::start(api, move |seen| self.answer(seen)).await
    }

    pub fn answer(self, seen: &Received) -> Answer {
        let (game, seat) = read_position(seen.results.last().or(seen.user.last()).unwrap());
        let direction = self.choose(&game, seat);
        let call = ("move_step".into(), json!({ "direction": direction }).to_string());
        Answer::Reply(format!("From {} I go {direction}.", game.snakes[seat].head()), vec![call])
    }

    /// The same move as [`Self::answer`] makes, from a model that has no tools.
    pub fn answer_in_text(self, seen: &Received) -> Answer {
        let (game, seat) = read_position(seen.user.last().unwrap());
        say(&format!("Move: left? No.\n**Move:** {}", self.choose(&game, seat)))
    }

    fn choose(self, game: &Position, seat: usize) -> Direction {
        let snake = &game.snakes[seat];
        let safety = |way| match (self, game.rules.kind()) {
            (Self::Lookahead(steps), GameKind::Classic) => longest_life(game, way, steps),
            (Self::Lookahead(_), GameKind::Match) => {
                u32::from(game.safe_moves(seat).contains(&way)) * 2
                    - u32::from(game.risky_moves(seat).contains(&way))
            }
            _ => 0,
        };
        let distance = |way| {
            let next = game.board.step(snake.head(), way);
            next.and_then(|next| {
                game.food.iter().map(|&food| game.board.distance(next, food)).min()
            })
        };
        match (self, game.rules.kind()) {
            (Self::Expert, GameKind::Classic) => Autopilot::default().plan(game).moves[0],
            (Self::Expert, GameKind::Match) => {
                BuiltInBot::Strong.choose(game, seat, &mut Rng::new(0))
            }
            _ => {
                let ways = Direction::ALL.into_iter().filter(|&way| !game.is_reversal(seat, way));
                ways.min_by_key(|&way| (Reverse(safety(way)), distance(way).unwrap_or(u32::MAX)))
                    .unwrap()
            }
        }
    }
}

/// The most steps, up to `enough`, that the snake of a classic game can survive if it first moves
/// `way`. The search is exhaustive, and shares no code with the solver.
pub fn longest_life(game: &Position, way: Direction, enough: u32) -> u32 {
    let mut next = game.clone();
    if enough == 0 || next.step(&[way]).is_err() || !next.snakes[0].is_alive() {
        return 0;
    }
    let mut best = 0;
    for way in Direction::ALL {
        if best + 1 < enough {
            best = best.max(longest_life(&next, way, enough - 1));
        }
    }
    best + 1
}

/// The position in a request's text, and the index of the model's snake.
fn read_position(text: &str) -> (Position, usize) {
    let line = |start| text.lines().find(|line| line.starts_with(start)).unwrap_or_default();
    let sides = text.split(" board").next().unwrap().rsplit(' ').next().unwrap();
    let (width, height) = sides.split_once('x').unwrap();
    let size = Size::new(width.parse().unwrap(), height.parse().unwrap()).unwrap();
    let heading = line("Head ").split("heading ").nth(1).unwrap().split(',').next().unwrap();
    let heading = Direction::parse(heading).unwrap();
    let food = cells(line("Food:"));
    let rivals = Vec::from_iter(text.lines().filter(|line| line.starts_with("Snake ")));
    if rivals.is_empty() {
        let snake = Snake::new([cells(line("Head ")), cells(line("Body:"))].concat(), heading);
        return (Position::new(Ruleset::CLASSIC, size, vec![snake], food), 0);
    }
    let snake = |line: &&str| {
        let health = line.split("health ").nth(1).unwrap().split(',').next().unwrap();
        let body = cells(line.split("head first:").nth(1).unwrap());
        Snake { health: health.parse().unwrap(), ..Snake::new(body, heading) }
    };
    let seat = rivals.iter().position(|line| line.contains("(you)")).unwrap();
    (Position::new(Ruleset::ARENA, size, rivals.iter().map(snake).collect(), food), seat)
}

fn cells(line: &str) -> Vec<Cell> {
    let cell = |text: &str| {
        let (x, y) = text.split(')').next().unwrap().split_once(',').unwrap();
        Cell::new(x.parse().unwrap(), y.parse().unwrap())
    };
    line.split('(').skip(1).map(cell).collect()
}
