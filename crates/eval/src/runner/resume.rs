//! Resuming from an earlier `results.json`, for every kind of contest.
//!
//! One rule decides everything here: results that were obtained under different settings are never
//! mixed, and no move is ever discarded. So a change is refused once a move depends on the old
//! settings, and is accepted until then. Spending is kept in either case.

use std::sync::atomic::AtomicBool;

use anyhow::{bail, ensure};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use snake_llm::Tokens;
use snake_models::SpendingLog;

use super::{Bookkeeping, Fault, Faults, Participant, Run};
use crate::{
    cost::Usage,
    models::{Identities, ModelSetup, TestedModel},
    report::display_name,
    storage::ResultsFolder,
};

/// The parts of an earlier run's results that cannot be computed again.
pub struct SavedRun<Log> {
    /// How the contest's settings have changed, if they have in any way but having more games.
    pub settings_change: Option<String>,
    pub participants: Vec<Participant>,
    pub tasks: Vec<SavedTask<Log>>,
    pub faults: Vec<Fault>,
    /// Results before version 4 have none.
    pub runs: Vec<Run>,
}

/// A task that is finished, or was begun.
pub struct SavedTask<Log> {
    pub log: Log,
    pub has_moves: bool,
    pub seats: Vec<SavedSeat>,
}

pub struct SavedSeat {
    pub player: String,
    /// What the player used in this task.
    pub usage: Option<Usage>,
}

/// What a run starts from.
pub struct Resumed<Log> {
    /// The earlier participants that stay in the results, whether or not they play in this run.
    pub participants: Vec<Participant>,
    /// Their logs, which the caller must verify before it plays on.
    pub logs: Vec<Log>,
    pub bookkeeping: Bookkeeping,
}

/// Decides what this run keeps of `saved`, and reads the spending log. Nothing is written.
///
/// `models` and `bots` are the players of this run. A model that has played before inherits its
/// served names, and its price if it has none.
///
/// # Errors
///
/// Fails if a move depends on settings that have changed, or the spending log cannot be read.
pub fn resume<Log>(
    folder: &ResultsFolder,
    saved: Option<SavedRun<Log>>,
    models: &mut [TestedModel],
    bots: &[Participant],
) -> anyhow::Result<Resumed<Log>> {
    let spending = SpendingLog::open(folder.path())?;
    let mut saved = saved.unwrap_or_else(SavedRun::empty);
    let mut current = bots.to_vec();
    current.extend(models.iter().map(|model| Participant::model(model.setup.clone())));
    let kept = saved.redact_keys(models).and_then(|()| saved.participants_to_keep(&current));
    let participants = kept.map_err(|error| folder.cannot_resume(error))?;

    let mut absent_models = Vec::new();
    for earlier in setups(&participants) {
        match models.iter_mut().find(|model| model.name() == earlier.player) {
            Some(TestedModel { setup, .. }) => {
                setup.price = setup.price.or(earlier.price);
                setup.served_as.clone_from(&earlier.served_as);
                setup.earlier_served_as.clone_from(&earlier.earlier_served_as);
                if saved.has_moved(&earlier.player) {
                    setup.prompt_hash.clone_from(&earlier.prompt_hash);
                }
            }
            None => absent_models.push(earlier),
        }
    }
    let is_kept =
        |fault: &&Fault| fault.task.players.iter().all(|name| find(&participants, name).is_some());
    let tokens = |setup: &ModelSetup| (setup.holder(), saved.tokens_of(&setup.player));
    let bookkeeping = Bookkeeping {
        spending,
        identities: Identities::new(models.iter().map(|model| &model.setup).chain(absent_models)),
        faults: Mutex::new(Faults::from_iter(saved.faults.iter().filter(is_kept).cloned())),
        saved_tokens: setups(&saved.participants).map(tokens).collect(),
        earlier_runs: saved.runs_with_moves(),
        this_run: Run::starting_now(current.into_iter().map(|player| player.name).collect()),
        has_played: AtomicBool::new(false),
    };
    Ok(Resumed { logs: saved.into_logs_among(&participants), participants, bookkeeping })
}

impl<Log> SavedRun<Log> {
    fn empty() -> Self {
        Self {
            settings_change: None,
            participants: Vec::new(),
            tasks: Vec::new(),
            faults: Vec::new(),
            runs: Vec::new(),
        }
    }

    /// Hides any API key in a saved extra body, as it is hidden in the current ones.
    fn redact_keys(&mut self, models: &[TestedModel]) -> anyhow::Result<()> {
        for setup in self.participants.iter_mut().filter_map(|saved| saved.model.as_mut()) {
            if let Some(model) = models.iter().find(|model| model.name() == setup.player) {
                setup.profile = model.redact_profile(&setup.profile)?;
            }
        }
        Ok(())
    }

    /// Keeps each participant that has moved, and each that plays again unchanged.
    fn participants_to_keep(&self, current: &[Participant]) -> anyhow::Result<Vec<Participant>> {
        if let Some(change) = &self.settings_change {
            let is_unplayed = self.tasks.iter().all(|task| !task.has_moves);
            ensure!(is_unplayed, "it was made with other settings: {change}");
            return Ok(Vec::new());
        }
        for SavedSeat { player, .. } in self.tasks.iter().flat_map(|task| &task.seats) {
            let is_known = find(&self.participants, player).is_some();
            ensure!(is_known, "it has no player named {player:?}");
        }
        let mut kept = Vec::new();
        for saved in &self.participants {
            let has_moved = self.has_moved(&saved.name);
            let is_kept = match find(current, &saved.name).map(|now| check_same_player(saved, now))
            {
                None => has_moved,
                Some(Ok(())) => true,
                Some(Err(change)) if has_moved => return Err(change),
                Some(Err(_)) => false,
            };
            if is_kept {
                kept.push(saved.clone());
            }
        }
        Ok(kept)
    }

    fn has_moved(&self, player: &str) -> bool {
        let played = self.tasks.iter().filter(|task| task.has_moves);
        played.flat_map(|task| &task.seats).any(|seat| seat.player == player)
    }

    fn tokens_of(&self, player: &str) -> Option<Tokens> {
        let seats = self.tasks.iter().flat_map(|task| &task.seats);
        Tokens::total(seats.filter(|seat| seat.player == player).map(|seat| seat.usage?.tokens))
    }

    /// The runs whose players have made any move.
    fn runs_with_moves(&self) -> Vec<Run> {
        let mut runs = self.runs.clone();
        if runs.is_empty() {
            runs.push(Run::unrecorded(
                self.participants.iter().map(|it| it.name.clone()).collect(),
            ));
        }
        runs.retain(|run| run.players.iter().any(|player| self.has_moved(player)));
        runs
    }

    /// The logs of the tasks whose players are all among `participants`.
    fn into_logs_among(self, participants: &[Participant]) -> Vec<Log> {
        let is_among = |seat: &SavedSeat| find(participants, &seat.player).is_some();
        let tasks = self.tasks.into_iter().filter(|task| task.seats.iter().all(is_among));
        tasks.map(|task| task.log).collect()
    }
}

fn find<'a>(participants: &'a [Participant], name: &str) -> Option<&'a Participant> {
    participants.iter().find(|participant| participant.name == name)
}

fn setups(participants: &[Participant]) -> impl Iterator<Item = &ModelSetup> {
    participants.iter().filter_map(|participant| participant.model.as_ref())
}

/// Fails if two participants of the same name may play differently.
fn check_same_player(saved: &Participant, current: &Participant) -> anyhow::Result<()> {
    let name = display_name(&saved.name);
    ensure!(saved.kind == current.kind, "{name} was another kind of player there");
    if let (Some(saved), Some(current)) = (&saved.model, &current.model) {
        return check_same_model(saved, current);
    }
    ensure!(
        saved.server.is_none() || saved.server == current.server,
        "{name} has played at another address, which may be another bot. To compare the two, give \
         this one another name"
    );
    Ok(())
}

fn check_same_model(saved: &ModelSetup, current: &ModelSetup) -> anyhow::Result<()> {
    let name = display_name(&saved.player);
    // A price does not affect play. An address and a prompt have their own messages below.
    let comparable = |setup: &ModelSetup| ModelSetup {
        price: None,
        server: None,
        served_as: None,
        earlier_served_as: Vec::new(),
        prompt_hash: None,
        ..setup.clone()
    };
    if let Some(change) = first_change(&comparable(saved), &comparable(current)) {
        // The default API depends on the release, so it can change while the flags do not.
        let api = json!(saved.profile.api);
        let advice = match api.as_str() {
            Some(api) if saved.profile.api != current.profile.api => {
                format!(". To go on as before, use --api {api}, or \"api\" in a --models file")
            }
            _ => String::new(),
        };
        bail!("{name} has played with other settings: model.{change}{advice}");
    }
    ensure!(
        saved.server.is_none() || saved.server == current.server,
        "{name} has played at another address, which may serve another model. To compare the two, \
         give this one a \"name\" in a --models file"
    );
    ensure!(
        saved.prompt_hash.is_none() || saved.prompt_hash == current.prompt_hash,
        "{name} has played with the prompt of another version of snake-mcp. To compare the two, \
         give this one a \"name\" in a --models file"
    );
    Ok(())
}

/// Describes the first field whose JSON differs between two sets of settings.
pub fn first_change<T: Serialize>(saved: &T, current: &T) -> Option<String> {
    let saved = json!(saved);
    let current = json!(current);
    let mut fields = [&current, &saved].into_iter().filter_map(Value::as_object).flatten();
    let (name, _) = fields.find(|(name, _)| current[name] != saved[name])?;
    let mut change = format!("{name} was {} and is now {}", saved[name], current[name]);
    if name == "games" || name == "repeats" {
        change += &format!(". To go on, pass --{name} {} or more", saved[name]);
    }
    Some(change)
}

#[cfg(test)]
mod tests {
    use snake_llm::Api;
    use snake_models::Price;

    use super::*;

    /// The model "p" at the server "here", after `change`.
    fn model(change: fn(&mut ModelSetup)) -> Participant {
        let mut setup = ModelSetup { server: Some("here".into()), ..ModelSetup::example("p") };
        change(&mut setup);
        Participant::model(setup)
    }

    fn webhook(address: &str) -> Participant {
        Participant::webhook("p", address.into())
    }

    fn saved_run(participant: Participant, has_moves: bool) -> SavedRun<()> {
        let seats = vec![SavedSeat { player: "p".into(), usage: None }];
        SavedRun {
            participants: vec![participant],
            tasks: vec![SavedTask { log: (), has_moves, seats }],
            ..SavedRun::empty()
        }
    }

    /// Returns "kept", "dropped", or the reason for refusing to resume.
    fn decide(saved: SavedRun<()>, current: &[Participant]) -> String {
        match saved.participants_to_keep(current) {
            Ok(kept) => {
                if saved.into_logs_among(&kept).len() == 1 { "kept" } else { "dropped" }.into()
            }
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn an_unchanged_player_is_kept_whether_or_not_it_has_moved() {
        let cases = [
            (model(|_| {}), model(|_| {})),
            (model(|_| {}), model(|setup| setup.price = Some(Price::new(1.0, 2.0)))),
            (model(|setup| setup.served_as = Some("p-2025".into())), model(|_| {})),
            (model(|setup| setup.server = None), model(|_| {})),
            (webhook("here"), webhook("here")),
            (Participant { server: None, ..webhook("here") }, webhook("there")),
            (Participant::built_in("p"), Participant::built_in("p")),
        ];
        for (saved, current) in cases {
            for has_moves in [false, true] {
                let run = saved_run(saved.clone(), has_moves);
                assert_eq!(decide(run, std::slice::from_ref(&current)), "kept", "{saved:?}");
            }
        }
    }

    #[test]
    fn a_changed_player_is_refused_if_it_has_moved_and_otherwise_starts_afresh() {
        let cases = [
            (
                model(|_| {}),
                model(|setup| setup.profile.max_tokens = Some(9)),
                "p has played with other settings: model.max_tokens was null and is now 9",
            ),
            (
                model(|_| {}),
                model(|setup| setup.profile.api = Api::Responses),
                r#"was "openai" and is now "responses". To go on as before, use --api openai"#,
            ),
            (
                model(|_| {}),
                model(|setup| setup.server = Some("there".into())),
                "another address, which may serve another model",
            ),
            (
                model(|setup| setup.prompt_hash = Some("old".into())),
                model(|setup| setup.prompt_hash = Some("new".into())),
                "the prompt of another version",
            ),
            (webhook("here"), webhook("there"), "another address, which may be another bot"),
            (webhook("here"), model(|_| {}), "p was another kind of player"),
        ];
        for (saved, current, cause) in cases {
            let current = [current];
            let refusal = decide(saved_run(saved.clone(), true), &current);
            assert!(refusal.contains(cause), "{refusal}");
            assert_eq!(decide(saved_run(saved, false), &current), "dropped", "{cause}");
        }
    }

    #[test]
    fn a_player_that_sits_this_run_out_is_kept_only_if_it_has_moved() {
        assert_eq!(decide(saved_run(model(|_| {}), true), &[]), "kept");
        assert_eq!(decide(saved_run(model(|_| {}), false), &[]), "dropped");
    }

    #[test]
    fn the_contests_settings_may_change_only_until_the_first_move() {
        for (has_moves, decision) in
            [(false, "dropped"), (true, "it was made with other settings: seed was 1")]
        {
            let settings_change = Some("seed was 1".into());
            let run = SavedRun { settings_change, ..saved_run(model(|_| {}), has_moves) };
            assert_eq!(decide(run, &[model(|_| {})]), decision);
        }
    }

    #[test]
    fn a_task_of_an_unknown_player_is_refused() {
        let run = saved_run(Participant::built_in("q"), true);
        assert_eq!(decide(run, &[]), r#"it has no player named "p""#);
    }
}
