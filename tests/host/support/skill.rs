//! Scripted models of known skill, which know of a game only what their request says.

use serde_json::{Value, json};
use snake_shared::engine::{Cell, Direction, GameKind, Position, Rng, Ruleset, Size, Snake};
use snake_solver::{autopilot::Autopilot, bots::BuiltInBot};

use super::{Answer, Api, Home, KEY, Model, Running, Seen};

#[derive(Clone, Copy, Debug)]
pub enum Skill {
    /// Goes for the food, through anything.
    Reckless,
    /// Goes for the food by a move that can last this many steps, or else as long as can be.
    Sees(u32),
    /// Plays as the autopilot, or in a match as `strong`.
    Planner,
}

impl Skill {
    pub async fn model(self, api: Api) -> Model {
        Model::start(api, move |seen| self.answer(seen)).await
    }

    pub fn answer(self, seen: &Seen) -> Answer {
        let (game, seat) = read_position(seen.results.last().or(seen.user.last()).unwrap());
        let direction = self.choose(&game, seat);
        let call = ("move_step".into(), json!({ "direction": direction }).to_string());
        Answer::Reply(format!("From {} I go {direction}.", game.snakes[seat].head()), vec![call])
    }

    fn choose(self, game: &Position, seat: usize) -> Direction {
        let snake = &game.snakes[seat];
        let lasts = |way| match (self, game.rules.kind()) {
            (Self::Sees(steps), GameKind::Classic) => longest_life(game, way, steps),
            (Self::Sees(_), GameKind::Match) => {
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
            (Self::Planner, GameKind::Classic) => Autopilot::default().plan(game).moves[0],
            (Self::Planner, GameKind::Match) => {
                BuiltInBot::Strong.choose(game, seat, &mut Rng::new(0))
            }
            _ => {
                let ways = Direction::ALL.into_iter().filter(|&way| !game.is_reversal(seat, way));
                ways.min_by_key(|&way| (!lasts(way), distance(way).unwrap_or(u32::MAX))).unwrap()
            }
        }
    }
}

/// How many steps a classic game can last that begin with `way`, up to `enough`, by trying all.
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

/// The game in a request's text, and the model's seat.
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

/// Models at several providers, each with a name and a price.
pub struct Field(pub Vec<(&'static str, Model)>);

impl Field {
    pub async fn of_one(name: &'static str, skill: Skill) -> Self {
        Self(vec![(name, skill.model(Api::Openai).await)])
    }

    /// One of each skill and API, the best in the middle.
    pub async fn of_three_skills(middling: Skill) -> Self {
        Self(vec![
            ("reckless", Skill::Reckless.model(Api::Openai).await),
            ("planner", Skill::Planner.model(Api::Anthropic).await),
            ("middling", middling.model(Api::Responses).await),
        ])
    }

    pub fn model(&self, name: &str) -> &Model {
        &self.0.iter().find(|(known, _)| *known == name).unwrap().1
    }

    pub fn file(&self) -> Value {
        let entry = |(name, model): &(&str, Model)| {
            let price = json!({ "input": 2, "cached_input": 0.5, "output": 10 });
            json!({
                "name": name, "model": "scripted", "api": model.api.name(), "base_url": model.url,
                "key_variable": "FIELD_KEY", "price": price,
            })
        };
        json!({ "models": Value::from_iter(self.0.iter().map(entry)) })
    }

    /// Runs `arguments`, which begin with the command, on these models.
    pub fn start(&self, home: &Home, arguments: &str) -> Running {
        home.write("models.json", self.file().to_string());
        let mut command = home.contest(&format!("{arguments} --models models.json"));
        Running::start(command.env("FIELD_KEY", KEY))
    }

    /// Checks a player's cost against the requests that its provider has answered.
    #[track_caller]
    pub fn assert_cost(&self, name: &str, figures: &Value) {
        let model = self.model(name);
        // Only the scripted Anthropic has a cache: 70 of each request's 100 tokens.
        let millionths = if model.api == Api::Anthropic { 60 + 35 + 100 } else { 200 + 100 };
        assert_eq!(figures["requests"], model.requests(), "{name}");
        assert_eq!(figures["cost"], (model.requests() * millionths) as f64 / 1e6, "{name}");
    }
}
