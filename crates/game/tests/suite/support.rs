//! A room without an actor, a store or a clock, and builders for senders and commands.

use std::sync::{
    Arc,
    atomic::{AtomicI64, AtomicU64, Ordering::Relaxed},
};

use snake_game::{
    Accounts, Command, CommandOutcome, Draft, Environment, Fingerprint, Guest, Identity, KeyHash,
    MatchSetup, Opening, RoomGame, Sender, ranking::RankingResult, refusal::Refusal,
    snapshot::Restorer,
};
use snake_shared::{
    engine::{Cell, Direction, Position, Ruleset, Seed, Size},
    ids::{GameId, HostKey, SeatKey},
    wire::{Account, Player, PlayerKind, RoomState, ServerMessage, Step},
};

/// What happens in one row of a table.
pub type Scenario = fn(&mut Room);

pub const SEED: Seed = Seed::from_bits(7);

/// A clock that only a test advances, and ids, secrets and seeds from a counter.
pub struct TestEnvironment {
    now_ms: AtomicI64,
    counter: AtomicU64,
    pub bots: Vec<String>,
    pub accounts: Arc<Accounts>,
}

impl TestEnvironment {
    fn next(&self) -> u64 {
        self.counter.fetch_add(1, Relaxed)
    }
}

impl Environment for TestEnvironment {
    fn now_ms(&self) -> i64 {
        self.now_ms.load(Relaxed)
    }

    fn new_game_id(&self) -> GameId {
        format!("game{}", self.next()).into()
    }

    fn new_secret(&self) -> String {
        format!("secret{:03}", self.next())
    }

    fn new_seed(&self) -> Seed {
        Seed::from_bits(self.next())
    }

    fn bot_names(&self) -> &[String] {
        &self.bots
    }

    fn is_built_in_bot(&self, name: &str) -> bool {
        name != "webhook"
    }

    fn accounts(&self) -> Arc<Accounts> {
        Arc::clone(&self.accounts)
    }
}

/// Drafts and adopts changes as the relay's room does, and checks three invariants on each change:
///
/// - A viewer who applies the messages has the room's state.
/// - A draft that reports no change has none that would need saving.
/// - The snapshot and the turns are enough to restore the game.
pub struct Room {
    pub game: RoomGame,
    pub environment: TestEnvironment,
    /// The messages of the latest change.
    pub messages: Vec<ServerMessage>,
    /// Whether the latest change had anything to save.
    pub was_changed: bool,
    /// The game that the latest change stopped and replaced.
    pub replaced: Option<RoomGame>,
    /// Every turn of the current game.
    pub turns: Vec<Step>,
    /// The position in which the current game began.
    pub start: Position,
    /// The host key of the latest match.
    pub host_key: Option<HostKey>,
}

impl Room {
    pub fn new() -> Self {
        Self::named("main")
    }

    /// A room of a relay whose players are Amy and Ben.
    pub fn named(name: &str) -> Self {
        let game = RoomGame::empty(name);
        Self {
            start: game.position().clone(),
            game,
            environment: TestEnvironment {
                now_ms: AtomicI64::new(1000),
                counter: AtomicU64::new(0),
                bots: ["greedy", "strong", "webhook"].map(str::to_owned).into(),
                accounts: accounts("Amy"),
            },
            messages: Vec::new(),
            was_changed: false,
            replaced: None,
            turns: Vec::new(),
            host_key: None,
        }
    }

    pub fn after(scenario: impl FnOnce(&mut Self)) -> Self {
        let mut room = Self::new();
        scenario(&mut room);
        room
    }

    pub fn state(&self) -> &RoomState {
        self.game.state()
    }

    pub fn position(&self) -> &Position {
        self.game.position()
    }

    pub fn wait(&mut self, ms: i64) {
        self.environment.now_ms.fetch_add(ms, Relaxed);
    }

    /// Applies a command that comes with the key of `snake`, or with no key.
    pub fn try_as(
        &mut self,
        sender: &Sender,
        snake: Option<usize>,
        command: Command,
    ) -> Result<CommandOutcome, Refusal> {
        let outcome = self.change(|draft| draft.apply(sender, snake, command))?;
        if let Some(host_key) = outcome.host_key() {
            self.host_key = Some(host_key.clone());
        }
        Ok(outcome)
    }

    pub fn try_run(
        &mut self,
        sender: &Sender,
        command: Command,
    ) -> Result<CommandOutcome, Refusal> {
        self.try_as(sender, None, command)
    }

    /// Applies a command that must be accepted.
    #[track_caller]
    pub fn run(&mut self, sender: &Sender, command: Command) -> CommandOutcome {
        self.try_run(sender, command).unwrap()
    }

    /// Makes a change as the room's clock does.
    pub fn on_clock(&mut self, event: impl FnOnce(&mut Draft<'_>)) {
        let change = |draft: &mut Draft<'_>| {
            event(draft);
            Ok(())
        };
        self.change(change).unwrap();
    }

    fn change<T>(
        &mut self,
        edit: impl FnOnce(&mut Draft<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut draft = Draft::of(&self.game, &self.environment);
        let result = edit(&mut draft)?;

        let mut viewer = self.state().clone();
        for message in &draft.changes.messages {
            viewer.apply(message).unwrap();
            if let ServerMessage::Start(state) = message {
                self.start = state.position.clone();
                self.turns.clear();
            }
        }
        assert_eq!(viewer, *draft.game.state(), "a viewer's state differs from the room's");
        if !draft.is_changed() {
            assert_eq!(draft.game.snapshot(0), self.game.snapshot(0), "a change would be lost");
        }

        self.was_changed = draft.is_changed();
        self.game = draft.game;
        self.replaced = draft.replaced;
        self.messages = draft.changes.messages;
        self.turns.extend(draft.changes.turns);
        if self.game.id().is_some() {
            let restored = self.restored(0);
            assert_eq!(restored.position(), self.position());
            assert_eq!(restored.ranking_result(), self.game.ranking_result());
        }
        Ok(result)
    }

    /// The game as a relay would load it, `elapsed_ms` after it was saved.
    pub fn restored(&self, elapsed_ms: i64) -> RoomGame {
        let now = self.environment.now_ms();
        let snapshot = self.game.snapshot(now).unwrap();
        let mut restorer = Restorer::new(snapshot, self.start.clone(), now + elapsed_ms).unwrap();
        restorer.play(&self.turns).unwrap();
        restorer.finish()
    }

    /// How the game counts, in words: "unranked", "Person Mei, step by step" or "Bo 1, Ada 2".
    pub fn ranking(&self) -> String {
        describe_ranking(&self.game)
    }
}

/// Classic games.
impl Room {
    pub fn start_game(&mut self, sender: &Sender) {
        self.run(sender, start(None));
    }

    /// Starts a 20×20 game in which the head is at (5,5), faces right, and has `food` to eat.
    pub fn start_with_food(&mut self, sender: &Sender, food: Cell) {
        let position = Position { food: vec![food], ..Position::classic(Size::STANDARD) };
        self.run(sender, start_at(Opening::Position(position, SEED)));
    }

    /// Makes the safe move that gets nearest to the food.
    pub fn step(&mut self, sender: &Sender) {
        let position = self.position();
        let food = position.food[0];
        let distance = |&direction: &Direction| {
            let cell = position.next_cell(0, direction).unwrap();
            cell.x.abs_diff(food.x) + cell.y.abs_diff(food.y)
        };
        let direction = position.safe_moves(0).into_iter().min_by_key(distance).unwrap();
        self.run(sender, go(direction));
    }

    /// Takes the snake over, and steers it to its next food.
    pub fn eat(&mut self, sender: &Sender) {
        self.run(sender, Command::TakeOver);
        let score = self.position().score();
        while self.position().score() == score {
            self.step(sender);
        }
    }

    pub fn end(&mut self) {
        self.run(&Sender::Observer, Command::End { host_key: None });
    }

    pub fn driver(&self) -> Option<&str> {
        self.state().control().driver.as_ref().map(|driver| driver.name.as_str())
    }
}

/// Matches.
impl Room {
    pub fn open_lobby(&mut self, host: &Sender, seats: usize, bots: &[&str]) {
        self.run(host, Command::StartMatch(setup(Some(seats), bots)));
    }

    /// Has the first of `players` open a match, which they all join in order. Returns their keys.
    pub fn start_match(&mut self, players: &[Sender]) -> Vec<SeatKey> {
        self.open_lobby(&players[0], players.len(), &[]);
        players.iter().map(|player| self.join(player)).collect()
    }

    /// Starts a lockstep match between the clients Ada, who is the host, and Bo.
    pub fn start_duel(&mut self) -> Vec<SeatKey> {
        self.start_match(&[client("Ada"), client("Bo")])
    }

    pub fn join(&mut self, sender: &Sender) -> SeatKey {
        self.run(sender, JOIN).seat_key().unwrap().clone()
    }

    pub fn join_with(&mut self, sender: &Sender, key: &SeatKey) -> Result<CommandOutcome, Refusal> {
        let snake = self.game.snake_of(key)?;
        self.try_as(sender, Some(snake), JOIN)
    }

    pub fn invite(&mut self, guest: Guest) -> SeatKey {
        self.run(&Sender::Observer, Command::Invite(guest)).seat_key().unwrap().clone()
    }

    #[track_caller]
    pub fn choose(&mut self, snake: usize, direction: Direction) {
        self.try_as(&client("mover"), Some(snake), go(direction)).unwrap();
    }

    /// Resolves a turn in which no bot has a move.
    pub fn resolve(&mut self) {
        self.on_clock(|draft| draft.resolve_turn(Vec::new(), &[]));
    }

    /// Plays the first two turns of a match, in which `snake` runs into the nearest wall and the
    /// others go straight on.
    pub fn crash(&mut self, snake: usize) {
        let is_at_top = self.position().snakes[snake].head().y == 1;
        for _ in 0..2 {
            self.choose(snake, if is_at_top { Direction::Up } else { Direction::Down });
            self.resolve();
        }
    }

    /// Ends the match with its host key.
    pub fn end_as_host(&mut self, sender: &Sender) {
        self.run(sender, Command::End { host_key: self.host_key.clone() });
    }

    /// The seats in words, such as "greedy, reserved, open".
    pub fn seats(&self) -> String {
        let seats = self.state().seats().iter().map(|seat| match &seat.player {
            Some(player) => player.name.as_str(),
            None if seat.reserved => "reserved",
            None => "open",
        });
        seats.collect::<Vec<_>>().join(", ")
    }
}

pub fn describe_ranking(game: &RoomGame) -> String {
    match game.ranking_result() {
        RankingResult::Unranked => "unranked".to_owned(),
        RankingResult::Ranked { player, step_by_step } => {
            let pace = if step_by_step { ", step by step" } else { "" };
            format!("{:?} {}{pace}", player.kind, player.name)
        }
        RankingResult::Rated(places) => {
            let places = places.iter().map(|place| {
                let name = place.player.as_ref().map_or("?", |player| &player.name);
                format!("{name} {}", place.number)
            });
            places.collect::<Vec<_>>().join(", ")
        }
    }
}

/// The players `amy`, whose name is `amys_name`, and `ben`. Their homes are `home-ID`.
pub fn accounts(amys_name: &str) -> Arc<Accounts> {
    let row = |(id, name): (&str, &str)| {
        let account =
            Account { player_id: id.into(), name: name.into(), room: format!("home-{id}") };
        (account, Some(KeyHash::of(&id.into())))
    };
    Arc::new([("amy", amys_name), ("ben", "Ben")].map(row).into_iter().collect())
}

/// A page that has the key of the player `id`, and claims a name that must be ignored.
pub fn page_of(id: &str) -> Sender {
    let viewer = id.bytes().map(u64::from).sum();
    let identity = Identity::Player(id.into());
    Sender::Page { viewer, name: Some("Impostor".into()), identity, step_by_step: false }
}

/// An MCP client that has the key of the player `id`.
pub fn ai_of(id: &str, application: &str) -> Sender {
    Sender::Client { name: Some(application.to_owned()), identity: Identity::Player(id.into()) }
}

pub fn chat() -> Sender {
    Sender::Chat(identity("chat", "1"))
}

pub fn identity(application: &str, connection: &str) -> Identity {
    Identity::Anonymous(fingerprint(application, connection))
}

pub fn fingerprint(application: &str, connection: &str) -> Fingerprint {
    Fingerprint {
        application: Some(application.to_owned()),
        connection: Some(connection.to_owned()),
        connected_at: 0,
    }
}

/// The page in tab number `tab` of `browser`. An empty `name` means that it has given none.
pub fn page_in(browser: &str, tab: u64, name: &str) -> Sender {
    Sender::Page {
        viewer: tab,
        name: (!name.is_empty()).then(|| name.to_owned()),
        identity: identity(browser, &tab.to_string()),
        step_by_step: false,
    }
}

/// A page in the browser "home".
pub fn page(tab: u64, name: &str) -> Sender {
    page_in("home", tab, name)
}

/// The page in tab 1 of the browser "home".
pub fn mei() -> Sender {
    page(1, "Mei")
}

/// An MCP client whose application is called `name`.
pub fn client(name: &str) -> Sender {
    Sender::Client { name: Some(name.to_owned()), identity: identity(name, "1") }
}

pub fn player(kind: PlayerKind, name: &str) -> Player {
    Player::new(kind, name)
}

pub const JOIN: Command = Command::Join { player: None, customizations: None };
pub const AUTOPILOT_ON: Command =
    Command::Autopilot { enabled: true, stop_at_score: None, tick_ms: None };
pub const AUTOPILOT_OFF: Command =
    Command::Autopilot { enabled: false, stop_at_score: None, tick_ms: None };

/// Starts a standard game, which a client plays under the name `player`.
pub fn start(player: Option<&str>) -> Command {
    let opening = Opening::Fresh(Ruleset::CLASSIC, Size::STANDARD, None);
    Command::Start { opening, player: player.map(str::to_owned), take_over: false }
}

pub fn start_at(opening: Opening) -> Command {
    Command::Start { opening, player: None, take_over: true }
}

pub fn go(direction: Direction) -> Command {
    Command::Move { direction, note: None, expect_turn: None, allows_reversal: false, bot: None }
}

pub fn go_on_turn(direction: Direction, turn: u32) -> Command {
    Command::Move {
        direction,
        note: None,
        expect_turn: Some(turn),
        allows_reversal: false,
        bot: None,
    }
}

pub fn go_with_note(direction: Direction, note: &str) -> Command {
    let note = Some(note.to_owned());
    Command::Move { direction, note, expect_turn: None, allows_reversal: false, bot: None }
}

/// A path from letters, such as "RRD".
pub fn path(letters: &str) -> Command {
    let directions = letters.chars().map(|letter| Direction::from_letter(letter).unwrap());
    Command::Path { directions: directions.collect(), note: None, expect_turn: None }
}

pub fn setup(seats: Option<usize>, bots: &[&str]) -> MatchSetup {
    let bots = bots.iter().map(|&name| name.to_owned()).collect();
    MatchSetup { seats, bots, ..MatchSetup::default() }
}
