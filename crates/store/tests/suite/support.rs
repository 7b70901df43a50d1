//! Plays games with the game layer alone, and saves them in a temporary store.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use rusqlite::Connection;
use snake_game::{
    Accounts, Command, CommandOutcome, Draft, Environment, Fingerprint, Identity, KeyHash,
    MatchSetup, Opening, RoomGame, Sender,
};
use snake_shared::{
    engine::{Direction, Ruleset, Seed, Size},
    ids::GameId,
    wire::{Account, Rating, Step},
};
use snake_store::{
    Change, GameLoader, GameUpdate, Reader, Store, StoreError,
    admin::{Access, StoreAdmin},
};
use tempfile::TempDir;

pub const FILE_NAME: &str = "games.sqlite";
/// The time at which every game starts.
pub const NOW_MS: i64 = 1_000_000;
pub const SEED: Seed = Seed::from_bits(7);

/// Gives every game the same seed, so that the same moves give the same score.
struct TestEnvironment;

fn unique() -> u64 {
    static COUNTER: AtomicU64 = AtomicU64::new(0);
    COUNTER.fetch_add(1, Relaxed)
}

impl Environment for TestEnvironment {
    fn now_ms(&self) -> i64 {
        NOW_MS
    }

    fn new_game_id(&self) -> GameId {
        format!("game{}", unique()).into()
    }

    fn new_secret(&self) -> String {
        format!("secret{}", unique())
    }

    fn new_seed(&self) -> Seed {
        SEED
    }

    fn bot_names(&self) -> &[String] {
        &[]
    }

    fn is_built_in_bot(&self, _name: &str) -> bool {
        true
    }

    fn accounts(&self) -> Arc<Accounts> {
        Arc::new(
            ["Amy", "Ben"].map(|name| (account(name), Some(key_hash(name)))).into_iter().collect(),
        )
    }
}

/// The account of a player who joined as `name`. Every game knows those of Amy and Ben.
pub fn account(name: &str) -> Account {
    Account {
        player_id: format!("id-{name}").into(),
        name: name.to_owned(),
        room: format!("home-{name}"),
    }
}

pub fn key_hash(key: &str) -> KeyHash {
    KeyHash::of(&key.into())
}

/// A page of the player who joined as `name`.
pub fn page_of(name: &str) -> Sender {
    let identity = Identity::Player(account(name).player_id);
    Sender::Page { viewer: 1, name: None, identity, step_by_step: false }
}

/// An AI of the player who joined as `name`.
pub fn ai_of(name: &str, label: &str) -> Sender {
    Sender::Client {
        name: Some(label.to_owned()),
        identity: Identity::Player(account(name).player_id),
    }
}

pub fn client(name: &str) -> Sender {
    let identity = Identity::Anonymous(Fingerprint {
        application: Some(name.to_owned()),
        ..Fingerprint::default()
    });
    Sender::Client { name: Some(name.to_owned()), identity }
}

pub fn person(name: &str) -> Sender {
    let identity = Identity::Anonymous(Fingerprint {
        connection: Some(name.to_owned()),
        ..Fingerprint::default()
    });
    let name = (!name.is_empty()).then(|| name.to_owned());
    Sender::Page { viewer: 1, name, identity, step_by_step: false }
}

pub fn go(direction: Direction, note: Option<&str>) -> Command {
    let note = note.map(str::to_owned);
    Command::Move { direction, note, expect_turn: None, allows_reversal: false, bot: None }
}

/// A game, with the turns that have not been saved.
pub struct TestGame {
    pub game: RoomGame,
    pub unsaved_turns: Vec<Step>,
}

impl TestGame {
    fn empty(room: &str) -> Self {
        Self { game: RoomGame::empty(room), unsaved_turns: Vec::new() }
    }

    pub fn start(room: &str, sender: &Sender, opening: Opening) -> Self {
        let mut game = Self::empty(room);
        game.run(sender, Command::Start { opening, player: None, take_over: false });
        game
    }

    /// A standard game in the room "main", in which `sender` has eaten `foods` foods.
    pub fn running(sender: &Sender, foods: u32) -> Self {
        let mut game =
            Self::start("main", sender, Opening::Fresh(Ruleset::CLASSIC, Size::STANDARD, None));
        game.eat(sender, foods);
        game
    }

    pub fn finished(sender: &Sender, foods: u32) -> Self {
        Self::running(sender, foods).ended()
    }

    /// A match in the room "pit" that has just begun.
    pub fn start_match(players: [&Sender; 2]) -> Self {
        Self::start_match_in(Ruleset::ARENA, players)
    }

    fn start_match_in(rules: Ruleset, players: [&Sender; 2]) -> Self {
        let mut game = Self::empty("pit");
        game.run(players[0], Command::StartMatch(MatchSetup { rules, ..MatchSetup::default() }));
        for player in players {
            game.run(player, Command::Join { player: None, customizations: None });
        }
        game
    }

    /// A finished match of two clients, in which the snakes in `crashing` hit a wall on turn 2.
    pub fn duel(names: [&str; 2], crashing: &[usize]) -> Self {
        Self::duel_of([&client(names[0]), &client(names[1])], crashing)
    }

    pub fn duel_of(players: [&Sender; 2], crashing: &[usize]) -> Self {
        Self::duel_in(Ruleset::ARENA, players, crashing)
    }

    pub fn duel_in(rules: Ruleset, players: [&Sender; 2], crashing: &[usize]) -> Self {
        let mut game = Self::start_match_in(rules, players);
        for _ in 0..2 {
            for &snake in crashing {
                let is_at_top = game.game.position().snakes[snake].head().y < 5;
                let command = go(if is_at_top { Direction::Up } else { Direction::Down }, None);
                game.change(|draft| draft.apply(&Sender::Observer, Some(snake), command).unwrap());
            }
            game.change(|draft| draft.resolve_turn(Vec::new(), &[]));
        }
        game
    }

    pub fn id(&self) -> GameId {
        self.game.id().unwrap().clone()
    }

    pub fn change<T>(&mut self, edit: impl FnOnce(&mut Draft<'_>) -> T) -> T {
        let mut draft = Draft::of(&self.game, &TestEnvironment);
        let result = edit(&mut draft);
        self.game = draft.game;
        self.unsaved_turns.extend(draft.changes.turns);
        result
    }

    pub fn run(&mut self, sender: &Sender, command: Command) -> CommandOutcome {
        self.change(|draft| draft.apply(sender, None, command).unwrap())
    }

    /// Makes the safe move that gets nearest to the food.
    pub fn step(&mut self, sender: &Sender) {
        let position = self.game.position();
        let food = position.food[0];
        let distance = |&direction: &Direction| {
            let cell = position.next_cell(0, direction).unwrap();
            cell.x.abs_diff(food.x) + cell.y.abs_diff(food.y)
        };
        let direction = position.safe_moves(0).into_iter().min_by_key(distance).unwrap();
        self.run(sender, go(direction, None));
    }

    pub fn eat(&mut self, sender: &Sender, foods: u32) {
        let target = self.game.position().score() + 10 * foods;
        while self.game.position().score() < target {
            self.step(sender);
        }
    }

    pub fn ended(mut self) -> Self {
        self.run(&Sender::Observer, Command::End { host_key: None });
        self
    }

    pub fn update(&mut self) -> GameUpdate {
        GameUpdate::of(&self.game, std::mem::take(&mut self.unsaved_turns)).unwrap()
    }
}

/// A store as the relay opens it, with the operator's connection beside it.
pub struct TestStore {
    pub store: Store,
    pub admin: StoreAdmin,
    pub rooms_to_resume: Vec<String>,
    pub folder: TempDir,
}

impl TestStore {
    pub fn new() -> Self {
        Self::in_folder(TempDir::new().unwrap())
    }

    pub fn in_folder(folder: TempDir) -> Self {
        let (store, rooms_to_resume) = Store::open(folder.path()).unwrap();
        let admin = StoreAdmin::open(folder.path(), Access::Write, false).unwrap();
        Self { store, admin, rooms_to_resume, folder }
    }

    /// Closes every connection, and returns the folder.
    pub async fn close(self) -> TempDir {
        drop(self.admin);
        self.store.close().await;
        self.folder
    }

    pub async fn save(&self, game: &mut TestGame) {
        self.store.save(Change { games: vec![game.update()], receipt: None }).await.unwrap();
    }

    /// Saves a game that the test does not change again, and returns its id.
    pub async fn add(&self, mut game: TestGame) -> GameId {
        self.save(&mut game).await;
        game.id()
    }

    pub async fn add_win(&self, winner: &str, loser: &str) -> GameId {
        self.add(TestGame::duel([winner, loser], &[1])).await
    }

    pub fn try_read<T>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.admin.read(query).map_err(|error| error.cause)
    }

    #[track_caller]
    pub fn read<T>(&self, query: impl FnOnce(Reader<'_>) -> Result<T, StoreError>) -> T {
        self.try_read(query).unwrap()
    }

    pub fn load(&self, game_id: &GameId) -> Result<RoomGame, StoreError> {
        self.try_read(|reader| {
            let mut loader = GameLoader::new(reader.game(game_id)?.unwrap())?;
            while !loader.is_complete() {
                loader = loader.advance(reader)?;
            }
            Ok(loader.finish())
        })
    }

    /// The ids of all games, oldest first.
    pub fn game_ids(&self) -> Vec<GameId> {
        let games = self.read(|reader| reader.games(1000, None)).games;
        games.into_iter().rev().map(|game| game.game_id).collect()
    }

    pub fn ratings(&self) -> Vec<Rating> {
        self.read(|reader| reader.ratings(None, None, 1000))
    }

    /// Each rated player's wins, draws and losses, best first, such as "Bo 1-0-0".
    pub fn tallies(&self) -> Vec<String> {
        let describe = |Rating { player, wins, draws, losses, .. }| {
            format!("{} {wins}-{draws}-{losses}", player.name)
        };
        self.ratings().into_iter().map(describe).collect()
    }

    /// A plain connection, for looking at the stored values or damaging them.
    pub fn sql(&self) -> Connection {
        Connection::open(self.folder.path().join(FILE_NAME)).unwrap()
    }
}
