//! Several mock models that compete in one run.

use serde_json::{Value, json};

use super::{Api, Home, KEY, Model, Running, Skill};

/// Named models, each at a provider of its own. All have the same price.
pub struct Lineup(pub Vec<(&'static str, Model)>);

impl Lineup {
    pub async fn of_one(name: &'static str, skill: Skill) -> Self {
        Self(vec![(name, skill.model(Api::Openai).await)])
    }

    /// One model of each skill and API. The best is listed second, so that a ranking must move it.
    pub async fn of_three_skills(middling: Skill) -> Self {
        Self(vec![
            ("reckless", Skill::Reckless.model(Api::Openai).await),
            ("planner", Skill::Expert.model(Api::Anthropic).await),
            ("middling", middling.model(Api::Responses).await),
        ])
    }

    pub fn model(&self, name: &str) -> &Model {
        &self.0.iter().find(|(known, _)| *known == name).unwrap().1
    }

    /// The models file that lists these models.
    pub fn file(&self) -> Value {
        let entry = |(name, model): &(&str, Model)| {
            let price = json!({ "input": 2, "cached_input": 0.5, "output": 10 });
            json!({
                "name": name, "model": "scripted", "api": model.api.name(), "base_url": model.url,
                "key_variable": "LINEUP_KEY", "price": price,
            })
        };
        json!({ "models": Value::from_iter(self.0.iter().map(entry)) })
    }

    /// Starts a run of these models. `arguments` is `eval` or `tournament`, and then its flags.
    pub fn start(&self, home: &Home, arguments: &str) -> Running {
        home.write("models.json", self.file().to_string());
        let mut command = home.contest(&format!("{arguments} --models models.json"));
        Running::start(command.env("LINEUP_KEY", KEY))
    }

    /// Checks a player's cost against the requests that its provider has answered.
    #[track_caller]
    pub fn assert_cost(&self, name: &str, figures: &Value) {
        let model = self.model(name);
        // Only the Anthropic mock reports cached input: 70 of each request's 100 tokens.
        let millionths = if model.api == Api::Anthropic { 60 + 35 + 100 } else { 200 + 100 };
        assert_eq!(figures["requests"], model.requests(), "{name}");
        assert_eq!(figures["cost"], (model.requests() * millionths) as f64 / 1e6, "{name}");
    }
}
