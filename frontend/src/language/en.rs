//! English.

use snake_shared::{
    engine::{Cause, Direction, EndReason},
    wire::{ModelFault, PlayerKind},
};
use snake_solver::review::DeathVerdict;

use super::{AskPhrases, EventPhrases, Phrases, ProtocolPhrases, Refusals, SequencePhrases};
use crate::screens::play::traffic::LogError;

pub static PHRASES: Phrases = Phrases {
    tag: "en",
    browser_tags: &["en"],
    language_name: "English",
    language_button: "EN",

    // The header
    page_title: "Snake MCP",
    snake: "Snake",
    play_tab: "Play",
    live: "Live",
    replays: "Replays",
    rankings: "Rankings",
    room: "Room",
    connecting: "Connecting",
    connected: "Connected",
    disconnected: "Disconnected",
    after_viewer_count: " watching",
    share: "Share",
    menu: "Menu",
    embed_the_board: "To show the board on your own site:",
    copy_embed_code: "Copy the code",
    light_theme: "Light theme",
    dark_theme: "Dark theme",
    mute: "Mute",
    unmute: "Turn the sound on",

    // Around the board
    snake_board: "Snake board",
    score: "Score",
    length: "Length",
    steps: "Steps",
    your_best: "Your best",
    turn: "Turn",
    alive: "Alive",
    longest: "Longest",
    time_left: "Seconds left",
    game_keys: "Arrows or WASD steer · Space pauses",
    match_keys: "Arrows or WASD steer",
    spoken_score: |score| format!("Score {score}"),
    spoken_score_of: |name, score| format!("{name} has {score} points"),
    sentence_break: ". ",

    // Over the board
    now_connecting: "Connecting…",
    no_such_room: "No such room",
    go_to_main_room: "Go to the main room",
    offline: "The relay is unreachable",
    offline_detail: "Trying to reconnect. Meanwhile you can play here, unranked.",
    play_offline: "Play offline",
    no_game_yet: "No game yet",
    no_game_yet_detail: "It will appear here as soon as it starts.",
    ready: "Ready to play",
    ready_detail: "Press an arrow key or swipe to start, or hand the snake to an AI.",
    start_game: "Play",
    connect_an_ai: "Connect an AI",
    waiting_for_players: "Waiting for players",
    seat_kept_for_you: "A seat is kept for you",
    seats_taken: |taken, seats| {
        format!("{taken} of {seats} seats taken. The match begins when all are.")
    },
    take_a_seat: "Take a seat",
    resume_as: |name| format!("Go on as {name}"),
    playing: "Playing",
    paused: "Paused",
    steer_to_go_on: "Steer to go on",
    autopilot_waits: "The autopilot is waiting",
    watching: "Watching",
    your_move: "Your move",
    others_move: "Waiting for the others",
    replay: "Replay",
    you_win: "You win!",
    own_death: |cause| format!("Your snake {}", cause.to_ascii_lowercase()),
    wins: |name| format!("{name} wins"),
    victory: "Victory!",
    target_reached: "Well done!",
    draw: "A draw",
    match_over: "Match over",
    game_over: "Game over",
    new_best: "New best!",
    place_in: |place, ranking| format!("No. {place} in “{ranking}”"),
    sign_game: "Who played?",
    your_name: "Your name",
    name_for_ratings: "Name, for next time",
    play_again: "Play again",
    copy_replay_link: "Copy a link to this game",
    classic_game: "Play alone",
    rematch: "Rematch",
    play_a_bot: "Play a bot",
    easy: "Easy",
    medium: "Medium",
    hard: "Hard",
    champion: "Champion",

    // The driver and the controls
    you: "You",
    driving: "Driving",
    local_game: "Local game, unranked",
    nobody_is_driving: "Nobody is driving",
    snake_is_waiting: "The snake is waiting",
    no_game_is_running: "No game is running",
    autopilot_recovering: "Looking for a safe route",
    autopilot_safe: "On a safe route",
    autopilot_target: |score| format!("Stops at {score} points"),
    rejoin: "Rejoin",
    take_over: "Take over",
    own_room: "Play in a room of your own",
    token_refused: "The relay did not accept this link’s token, so you can only watch.",
    watch_only: "You are watching. To play, ask whoever runs this relay for the join link.",
    new_game: "New game",
    pause: "Pause",
    resume: "Resume",
    rewind: "Rewind",
    speed: "Speed",
    speed_step: "Step",
    speed_slow: "Slow",
    speed_normal: "Normal",
    speed_fast: "Fast",
    speed_max: "Max",
    board: "Board",
    name: "Name",
    name_placeholder: "Your name in the rankings",
    autopilot: "Autopilot",
    show_route: "Show its route",

    // The panels
    panels: "Panels",
    enlarge_panel: "Enlarge the panel",
    shrink_panel: "Shrink the panel",
    moves: "Moves",
    no_moves_yet: "Moves appear here, with the reasons that an AI gives for them.",
    arena: "Arena",
    connect_ai: "Connect AI",
    mcp_client: "MCP client",
    unnamed_person: "Player",
    transport: "Over",
    add_settings_to: |file| format!("1. Add this to {file}"),
    copy_settings: "Copy the settings",
    needs_node: "This client reaches another machine through mcp-remote, which needs Node.js.",
    restart_and_say: "2. Restart the client, and say:",
    copy_sentence: "Copy the sentence",
    sentence: "Start a game of snake, move automatically, and stop at 100 points.",
    sentence_in_room: |room| {
        format!(
            "Start a game of snake in room \"{room}\", move automatically, and stop at \
             100 points."
        )
    },
    traffic: "MCP traffic",
    no_traffic_yet: "Each MCP message of this room’s clients appears here, from the handshake on.",
    new_calls: "Show newer calls",
    call_running: "running…",
    arguments: "Arguments",
    result: "Result",

    // Matches
    arena_rules: "People, AIs and bots share one board. Eat to keep your health up; head to \
        head, the longer snake wins. The last one alive takes the match.",
    real_time_pace: |ms| format!("Every snake moves each {ms} ms."),
    lockstep_pace: |seconds| {
        format!("A turn waits until every snake has chosen, for up to {seconds} seconds.")
    },
    seats: "Seats",
    bot_unreachable: "Could not be reached, so it is not rated.",
    open_a_match: "Open a match",
    end_match: "End match",
    really_end: "End it for everyone?",
    give_a_seat: "Give a seat to a bot or a guest:",
    guest: "Guest",
    guest_ai: "Guest AI",
    send_guest_link: |seat| format!("Send the guest for seat {seat} this link:"),
    copy_guest_link: "Copy the guest link",
    tell_guest_ai: |seat| format!("Tell the AI for seat {seat}:"),
    copy_guest_invitation: "Copy the guest AI’s invitation",
    invite_an_ai: "Invite an AI by telling it:",
    invite_own_ai: "Invite an AI that is connected here by telling it:",
    copy_invitation: "Copy the invitation",
    invitation: |room| {
        format!(
            "Join the snake match in room \"{room}\" with join_match, then play every \
             turn with move_step and your seat until it ends."
        )
    },
    invitation_as: |name| format!(" Join as \"{name}\"."),
    invitation_access: |url, key| format!(" The MCP server is {url}, with the bearer token {key}"),
    open_seat: "Open seat",
    kept_for_a_guest: "Kept for a guest",
    kept_for: |name| format!("Kept for {name}"),
    free_seat: |seat| format!("Free seat {seat}"),
    winner: "Winner",
    thinking: "Thinking",
    length_of: |cells| format!("Length {cells}"),
    health_of: |health| format!("Health {health}"),
    probably: " (probably)",
    by_rival: |name| format!(" ({name})"),
    on_turn: |turn| format!("turn {turn}"),
    turns_ago: |turns| if turns == 1 { "1 turn ago".into() } else { format!("{turns} turns ago") },

    // Players
    join_title: "Join the game",
    join_detail: "Choose the name that everyone will see. You get a room of your own, and need no password.",
    join: "Join",
    just_watch: "Just watch",
    joined_before: "Joined on another device? Open your profile there, and use your personal link.",
    personal_link: "Personal link",
    switch_player: |current, other| {
        format!(
            "This browser plays as {current}. Play as {other} instead? Without their personal link, {current} cannot come back."
        )
    },
    play_as: |name| format!("Play as {name}"),
    cancel: "Cancel",
    key_refused: "Your key is no longer valid. Ask whoever runs this relay for a new link.",
    name_changed: "Your name is changed",
    your_profile: "Your profile",
    profile_detail: "Played by hand, through an AI or on autopilot.",
    no_such_player: "No player has this ID.",
    best_games: "Best games",
    none_yet: "None yet",
    other_device: "Use another device",
    personal_link_warning: "Scan or open this on your other device. Whoever has it plays as you, so show it to nobody.",
    copy_personal_link: "Copy your personal link",
    sign_out: "Sign out",
    sign_out_warning: "To come back you need your personal link, so keep it first.",
    really_sign_out: "Sign out of this browser",
    room_of: |name| format!("{name}’s room"),
    my_room: "My room",
    visit_room: "Watch",
    not_your_room: "This room is not yours, so you are watching.",
    challenge: "Challenge",
    challenge_a_player: "Challenge a player to a duel:",
    invite_a_friend: "Invite a friend",
    challenged_by: |name| format!("{name} challenges you to a match"),
    accept: "Accept",
    decline: "Decline",
    seat_is_waiting: "Your match is waiting for players",
    match_awaits_you: "Your match is waiting for you",
    match_is_on: "Your match is on",
    go_there: "Go there",
    leave_seat: "Leave the seat",
    interfere_with: |name| format!("This is {name}’s room. This may end or change their game."),
    end_anothers_game: "Someone else is playing. This ends their game.",
    go_ahead: "Go ahead",
    you_lose: "You lose",
    match_called_off: "The match is called off",
    match_not_rated: "This match is not rated.",
    show_join_link: "Invite players",
    scan_to_join: "Scan to join",
    copy_join_link: "Copy the join link",
    hide_join_link: "Hide the join link",
    settings_have_key: "These settings hold your key, so keep them to yourself.",

    // Replays
    start_replay: "Play",
    first_turn: "First turn",
    previous_turn: "Previous turn",
    next_turn: "Next turn",
    last_turn: "Last turn",
    back_to_live: "Back to live",
    watch_live: "Watch it live",
    close_file: "Close the file",
    replay_keys: "← → step · ↑ ↓ speed · Space plays",
    still_running: "Still running",
    played_at: "Played",
    seed: "Seed",
    seed_is_secret: "Secret until the end",
    link_to_turn: "Link to this turn",
    copy_request: |name, turn| format!("Copy {name}'s /move request for turn {turn}"),
    request_hint: "The button beside a snake copies its Battlesnake /move request.",
    from_a_log: "Battlesnake log",
    export: "Export",
    gif_up_to_here: "GIF up to here",
    no_note_yet: "No note yet",

    // Reviews
    trapped: |turn, count, better| {
        let steps = steps(count);
        format!("Trapped on turn {turn}, {steps} before the end: {better} would have lived")
    },
    blunder: |turn, better| {
        format!("One wrong step, on turn\u{a0}{turn}: {better} would have lived")
    },
    safe_until: |turn| format!("Still safe on turn {turn}. The losing move could not be proved"),
    already_lost: |turn| format!("Already lost on turn {turn}: no move can save it"),
    no_move_to_blame: "The losing move was not found: no turn was proved safe",
    match_mistake: |verdict, turn, better| {
        let mistake = match verdict {
            DeathVerdict::Blunder => "One wrong step on",
            DeathVerdict::Trapped => "Walked into a trap on",
            DeathVerdict::Outguessed => "Left it to a guess on",
            DeathVerdict::Timeout => "Ran out of time on",
            DeathVerdict::Unproved => "Took a risk on",
        };
        format!("{mistake} turn\u{a0}{turn}: going {better} was safe")
    },
    safe_means: |horizon| {
        format!(
            "After a safe move, the snake can last {horizon} turns whatever its rivals do, if no \
             new food or hazard appears."
        )
    },
    play_kill: "Show the forced kill",
    forced_kill: "A forced kill: no defence lasts longer",
    who_was_ahead: "Who was ahead: an estimate, not a proof",
    retry_match_detail: |player, turn| {
        format!("Take over {player}'s snake on turn {turn}. Bots play the rest, and it is unranked")
    },
    reviewing: "Reviewing the game…",
    puzzle_delayed: "The puzzle could not be loaded. Trying again…",
    show_mistake: "Go to that turn",
    play_escape: "Play the escape",
    try_again: "Try again from here",
    try_again_detail: "With the same seed, and unranked",
    try_again_locally: "With the same seed. It stays in this browser, and is not saved",
    next_game_is_local: "New games stay in this browser until you rejoin the room.",
    review_delayed: "The review could not be loaded. Trying again…",
    no_game_to_review: "This game is no longer saved, so it has no review.",
    escaping: "The escape",
    escaped: "Safe: the autopilot cannot lose from here",
    strip_food: "Food",
    strip_wasted: |steps| format!("Wasted steps: {steps}"),
    strip_lost: "Lost",

    // Puzzles
    puzzles: "Puzzles",
    daily_puzzle: "Puzzle of the day",
    puzzle_number: |number| format!("Puzzle {number}"),
    no_such_puzzle: |last| format!("Puzzles are numbered from 0 to {last}."),
    depth: "Depth",
    streak: "Streak",
    best_streak: "Best streak",
    which_move: "Which move lives?",
    puzzle_rules: "Just one of the ringed moves lives. The others are traps, however well they are \
        played. The tail moves on with each step, except when the snake eats.",
    puzzle_depth_detail: "Depth is how many steps a trap can last. It rises with your streak.",
    not_in_streak: "This one does not count for your streak.",
    right_answer: "Correct",
    wrong_answer: "A trap",
    trap_lasts: |count, better| {
        format!("It lasts {} at most: {better} would have lived", steps(count))
    },
    next_puzzle: "Next puzzle",

    // Saved games and rankings
    loading: "Loading…",
    all_replays: "All replays",
    recent_games: "Recent games",
    recent_games_detail: "Watch any game again, move by move.",
    no_games_yet: "No games yet. Every game played here is kept.",
    older_games: "Older games",
    open_a_file: "Open a file",
    nobody: "Nobody",
    in_progress: "In progress",
    a_match: "Match",
    step_count: |count| if count == 1 { "1 step".into() } else { format!("{count} steps") },
    match_count: |count| if count == 1 { "1 match".into() } else { format!("{count} matches") },
    tally: |wins, draws, losses| format!("{wins} won, {draws} drawn, {losses} lost"),
    rankings_detail: "A game counts for whoever made its moves, if nobody chose its seed.",
    scores: "Scores",
    scores_order: "Best scores on 20×20. A tie goes to fewer steps.",
    ratings_order: "By rating less three times its uncertainty, so that one lucky match tops nothing.",
    people: "People",
    clients: "AIs over MCP",
    arena_ratings: "Arena ratings",
    nobody_yet: "Nobody yet",
    step_by_step: "Step by step",

    // The wall and TV
    tv: "TV",
    live_now: "Live",
    nobody_is_playing: "Nobody is playing right now",
    how_to_start: "Start a game, or connect an AI and tell it:",
    start_a_game: "Start a game",
    watch_replays: "Watch replays",
    page_of: |page, rooms| format!("Page {page} · {rooms} rooms"),
    page_is_empty: "No games on this page right now",
    previous_page: "Previous page",
    next_page: "Next page",

    // Notices
    copied: "Copied",
    copy_failed: "The browser refused to copy.",
    next_board: |side| format!("The next game will be {side}×{side}"),
    next_mode: |mode| format!("The next game will be in the mode {mode}"),
    unreachable: "The relay cannot be reached.",
    invitation_expired: "This invitation has expired. Ask for a new one.",
    seat_lost: "The seat is no longer kept for you.",
    downloading: "Preparing the download…",
    download_failed: |cause| format!("The download failed. {cause}"),
    file_has_no_link: "This game was not found on the relay, so it has no link. Send the file instead.",
    local_game_has_no_link: "A local game is not saved, so it has no link.",

    // What the engine reports
    direction: |direction| match direction {
        Direction::Up => "Up",
        Direction::Down => "Down",
        Direction::Left => "Left",
        Direction::Right => "Right",
    },
    player_kind: |kind| match kind {
        PlayerKind::Person => "Person",
        PlayerKind::Client => "AI over MCP",
        PlayerKind::Autopilot => "Autopilot",
        PlayerKind::Bot => "Bot",
    },
    cause: |cause| match cause {
        Cause::Wall => "Hit the wall",
        Cause::OwnBody => "Ran into itself",
        Cause::Body => "Ran into another snake",
        Cause::HeadToHead => "Lost head to head",
        Cause::Starved => "Starved",
        Cause::Hazard => "Ran out of health in a hazard",
    },
    mode: "Mode",
    modes: [
        ("Classic", ""),
        ("Wrap", "Leave by one edge, and come back by the opposite one."),
        ("Walls", "Walls appear when you start, somewhere else in each game."),
        ("Standard", ""),
        ("Wrapped", "Leave by one edge, and come back by the opposite one."),
        ("Constrictor", "There is no food. Every snake grows each turn, so claim space."),
        ("Wrapped constrictor", "The edges join, and every snake grows each turn."),
        ("Royale", "Hazards close in every 25 turns, and drain 14 more health a turn."),
        ("Solo match", "Live for as long as you can. It goes on until no snake is left."),
    ],
    end_reason: |reason| match reason {
        EndReason::Wall => "Hit the wall",
        EndReason::OwnBody => "Ran into itself",
        EndReason::Won => "Filled the whole board",
        EndReason::Target => "Reached the target score",
        EndReason::Stopped => "Stopped before the end",
        EndReason::Stuck => "The autopilot got no further",
        EndReason::LastAlive => "Last snake alive",
        EndReason::Draw => "The last snakes fell together",
        EndReason::Eliminated => "No snake is left",
        EndReason::TurnLimit => "Reached the turn limit",
        EndReason::Expired => "The lobby never filled",
    },
    bad_file: |error| format!("This game cannot be opened: {error}."),

    ask: AskPhrases {
        tab: "Ask",
        introduction: "Tell the model what to do. It plays on this board by calling MCP tools.",
        suggest_autopilot: "Autopilot to 100",
        suggest_by_hand: "Play and explain",
        by_hand_request: "Play a new game yourself, one step at a time and without the autopilot. \
            Explain each move in its note, and stop at 30 points.",
        suggest_review: "Why did I die?",
        review_request: |game_id| format!("Why did I die in the game {game_id}?"),
        suggest_duel: "Duel me",
        play_the_model: "Play the model",
        ask_an_ai: "Ask an AI",
        ask_to_play: "Ask the model to play",
        play_on_request: "Play on in the match with move_step, until it is over.",
        correct: "Correct the settings",
        duel_request: |model, game_id| {
            format!(
                "Call join_match with the player \"{model}\" and the game_id {game_id}, to duel \
                 me. Then play each turn with move_step, until the match is over."
            )
        },
        message: "Message the model",
        send: "Send",
        stop: "Stop",
        clear: "New conversation",
        conversation: "Conversation",
        show: "Show viewers",
        hide: "Hide it",
        shown_here: "Shown in this room",
        mine: "Mine",
        began: |model, room| format!("{model} · room {room}"),
        waiting: "Waiting for the model…",
        reasoning: "Reasoning",
        refused: "refused",
        retrying: "The request failed. Trying again…",
        stopped: "Stopped.",
        tokens: |input, output| format!("{input} tokens in, {output} out"),
        cost: |amount| format!("cost {amount}"),
        budget_left: |amount| format!("{amount} left"),
        needs_budget: "The operator has not set a budget for this relay’s models, so players \
            cannot use them.",
        none_offered: "This relay offers players no model.",
        use_own_ai: "Use my own AI",
        setup_introduction: "To talk to an AI here, pick a provider and a model that can call \
            tools.",
        provider: "Provider",
        address: "Address",
        model: "Model",
        key: "API key",
        for_example: |model| format!("Such as {model}"),
        key_placeholder: "A local model needs none",
        key_kept: "Leave empty to keep the key",
        key_stays: "The key is not saved, and goes only to this address.",
        use_model: "Use this model",
        change_model: |model| format!("Change: {model}"),
        fault: |fault| match fault {
            ModelFault::Key => {
                "The provider refused the API key. Check that it is complete, and is for this \
                 provider."
            }
            ModelFault::Address => {
                "No model answers at that address. Check the address, and that its server is \
                 running."
            }
            ModelFault::Model => {
                "The provider has no model of that name. Check the name in its list of \
                 models."
            }
            ModelFault::NoTools => {
                "This model cannot call tools, so it cannot play. Choose one that can."
            }
            ModelFault::Quota => "The provider’s account is out of credit, or over its rate limit.",
            ModelFault::TooLong => {
                "The conversation is too long for this model. Start a new one, or give the model a \
                 larger context."
            }
            ModelFault::Declined => "The model or its content filter declined to answer.",
            ModelFault::Budget => {
                "Your share of the budget does not cover another request. The operator can raise \
                 the budget."
            }
            ModelFault::TooManyCalls => {
                "The model was stopped after too many tool calls. Send a message to let it go \
                 on."
            }
            ModelFault::Other => "The model gave no answer. Try again.",
        },
    },

    protocol: ProtocolPhrases {
        messages: "Messages",
        diagram: "Diagram",
        console: "Console",
        filter: "Filter by method, tool or client",
        no_match: "No message matches the filter.",
        older: "Older messages",
        export: "Export the messages",
        open_log: "Open a tap log or an export",
        showing_a_file: "These messages are from a file.",
        close_file: "Close the file",
        bad_log: |error| match error {
            LogError::TooLarge => "That log is larger than 32 MiB. Open a part of it.".into(),
            LogError::NotUtf8 => "That log is not UTF-8. Save it as UTF-8.".into(),
            LogError::Foreign => {
                "That file is neither a log of snake-mcp tap nor an export of this view.".into()
            }
            LogError::Newer => "A newer snake-mcp wrote that log. Upgrade to open it.".into(),
            LogError::NoMessages => "That log has no messages.".into(),
            LogError::Damaged(line) => format!("Line {line} of that log is damaged."),
        },
        message: "Message",
        request: "Request",
        response: "Response",
        model_reads: "What the model reads",
        copy_message: "Copy the message",
        show_in_diagram: "Show in the diagram",
        tool: "Tool",
        call: "Call",
        copy_curl: "Copy as curl",
        curl_has_key: "The curl command holds your key, so keep it to yourself.",
    },

    sequence: SequencePhrases {
        nothing_yet: "Ask an AI to play, or call a tool in the console. This diagram then follows \
            each call.",
        earlier: "Earlier message",
        later: "Later message",
        latest: "Latest",
        user: "User",
        model: "Model",
        client: "Client",
        server: "Server",
        page: "Page",
        user_asks: "You ask in plain words, and the model is sent them with a list of the tools.",
        user_fills_in: "You fill in the arguments yourself, as a model otherwise would.",
        model_chooses: "The model can only write, so it names a tool and its arguments for the \
            client, the app that you talk to.",
        client_calls: "The client sends the call to the server as a JSON-RPC request, and this is \
            MCP.",
        server_broadcasts: "The server changes the game, and tells every page that is watching, \
            outside MCP.",
        answered: "The response carries the request’s id, so its sender knows which one it \
            answers.",
        refused: "The request is refused, and the response says why, so that it can be corrected.",
        model_reads: "The client adds the result’s text to the conversation, which is all that the \
            model sees.",
        model_goes_on: "The model calls another tool, or is done and answers you.",
        client_greets: "The client introduces itself, and names the version of MCP that it speaks.",
        server_greets: "The server says what it can do, and adds instructions for the model.",
        client_lists_tools: "The client asks which tools the server has.",
        server_lists_tools: "The server gives each tool’s name, its description and the schema of \
            its arguments.",
        model_learns_tools: "The client sends this list with every message, so the model knows \
            what it can ask for.",
        client_asks_for_resources: "The client asks about resources, which are documents that it \
            can read or follow.",
        client_asks_for_prompts: "The client asks about prompts, which are ready-made messages for \
            a user to pick.",
        notification: "A notification has no id, and gets no response.",
        other_request: "A request names a method and has an id, which its response will repeat.",
        not_a_request: "This message names no method, and answers no known request.",
    },

    events: EventPhrases {
        events: "Events",
        events_detail: "A new challenge every day, and the contests on this relay",
        daily: "Daily challenge",
        daily_detail: "The same board for everyone, with bots to beat",
        race: "Race",
        league: "League",
        swiss: "Swiss",
        round_robin: "Round robin",
        by_hand: "By hand",
        by_ai: "By an AI",
        by_bot: "By a bot",
        open: "Open",
        taking_entries: "Taking entries",
        running: "Under way",
        closed: "Closed",
        time_left: "Time left",
        attempt_count: |count| {
            if count == 1 { "1 attempt".into() } else { format!("{count} attempts") }
        },
        entrant_count: |count| {
            if count == 1 { "1 entrant".into() } else { format!("{count} entrants") }
        },
        knockout_of: |entrants| format!("Knockout of the best {entrants}"),
        round: |round, rounds| format!("Round {round} of {rounds}"),
        stage: |entrants| match entrants {
            2 => "Final".into(),
            4 => "Semi-finals".into(),
            _ => format!("Last {entrants}"),
        },
        standings: "Standings",
        nobody_yet: "Nobody has entered yet",
        no_game_in_play: "Games appear here while they are played",
        no_such_event: "There is no such event.",
        points: |score| if score == 1 { "1 point".into() } else { format!("{score} points") },
        place_of: |place, entrants| format!("No. {place} of {entrants}"),
        streak: |days| format!("{days}-day streak"),
        play: |attempts_left| format!("Play ({attempts_left} left)"),
        steer_to_start: "Steer to start",
        no_attempts: "You have used all your attempts.",
        come_back: "That was today’s last attempt. Come back tomorrow.",
        copy_result: "Copy result",
        enter: "Enter",
        withdraw: "Withdraw",
        your_duel: "Your duel",
        needs_join_link: "To play, open the link or scan the code that the organiser gives you.",
        keep_page_open: |wait_s| {
            format!("Keep this page open, and it takes you to each duel. A duel waits {wait_s} s.")
        },
        copy_for_ai: "Copy a request for your AI",
        ask_to_race: |event| {
            format!(
                "Play the snake race \"{event}\": call start_game with that event, and score as much as you can."
            )
        },
        ask_to_enter: |event| {
            format!(
                "Play the snake league \"{event}\": call join_match with that event for each duel, until it closes."
            )
        },
        forfeit_in: |seconds| format!("Whoever is not here in {seconds} s forfeits"),
        decided: "Decided by the league’s rules",
        counts_as_win: "This counts as a win.",
        counts_as_draw: "This counts as a draw.",
        counts_as_loss: "This counts as a loss.",
        rival_forfeited: "Your rival has forfeited, so you win.",
        next_duel_follows: " Any next duel opens here by itself.",
        no_more_duels: " You have no more duels.",
        entries_closed: "The league has started, so it takes no more entries.",
        in_duel: "in a duel",
        end_attempt: "End this attempt? It counts as it stands.",
        wait: "A duel waits",
        start: "Start the league",
        close: "Close the event",
        really_close: "Close it for good",
        new_event: "New event",
        name_example: "Class 7B",
        format_label: "Format",
        played_by: "Played",
        anyone: "In any way",
        attempts: "Attempts",
        time_limit: "Time limit",
        duration: |seconds| {
            if seconds < 60 {
                format!("{seconds} s")
            } else if seconds < 3600 {
                format!("{} min", seconds / 60)
            } else {
                format!("{} h", seconds / 3600)
            }
        },
        pairing: "Pairing",
        knockout: "Knockout",
        fill_with_bots: "Bots fill to",
        none: "None",
        race_detail: "Everyone plays the same board, without the autopilot. The best score counts, then fewer steps.",
        league_detail: "Rounds of duels: 3 points for a win, and 1 for a draw. You start it once everyone has entered.",
        not_shared: "Only this computer can play here. For a class, start snake-mcp with --host 0.0.0.0.",
        create: "Create",
        beat_my_game: "Beat my game",
        beat_this_game: "Beat this game",
        can_you_beat: |name| format!("Can you beat {name}?"),
        ghost_detail: "You play on the same seed, and that game moves beside you as a ghost.",
        score_to_beat: "To beat",
        has_beaten: |name| format!("You have beaten {name}!"),
        has_not_beaten: |name, result| format!("Not enough to beat {name}: {result}"),
        lasted: |turns| format!("Lasted {turns} turns"),
        won_in: |turns| format!("Won in {turns} turns"),
    },

    refusals: Refusals {
        bad_room: "A room name has up to 32 letters, digits, “-” or “_”.",
        unauthorized: "You can only watch here. Playing needs the join link.",
        no_game: "No game is running.",
        game_over: "The game is over.",
        stale_game: "Another game has begun.",
        wrong_turn: "That turn has passed.",
        reversal: "A snake cannot reverse.",
        not_driver: "Someone else has the snake.",
        match_in_progress: "A match is on in this room.",
        no_match: "No match is open here.",
        match_full: "Every seat is taken.",
        not_started: "The match has not begun.",
        bad_seat: "That seat is not in this match.",
        eliminated: "Your snake is out.",
        already_moved: "You have moved this turn.",
        not_host: "Only the host can end a match.",
        unknown_bot: "The relay has no such bot.",
        not_found: "No saved game has this ID.",
        not_owner: "That is someone else’s room or seat.",
        name_taken: "Someone already has that name. Choose another.",
        bad_name: "Choose another name: 1 to 32 characters, not “Player” or “Autopilot”, and with no “·” or “+” on its own.",
        bad_code: "This join link is wrong or has been replaced. Ask for the current one.",
        player_limit: "This relay has no room for more players.",
        rate_limited: "Too many attempts. Try again in a few seconds.",
        no_model: "No model is set up yet. The operator can name one in the Ask panel.",
        event_open: "This game’s seed stays secret until its race has closed.",
        event_started: "The league has already started.",
        event_closed: "The event has closed.",
        already_entered: "You have already entered.",
        event_full: "The event is full.",
        before_bad_message: "",
        before_bad_argument: "",
        before_room_limit: "",
        before_storage: "",
    },
};

/// Small numbers are words, so that a sentence's turn stands out.
fn steps(count: u32) -> String {
    let words = ["two", "three", "four", "five", "six", "seven", "eight", "nine"];
    match count {
        1 => "one step".into(),
        2..=9 => format!("{} steps", words[count as usize - 2]),
        _ => format!("{count} steps"),
    }
}
