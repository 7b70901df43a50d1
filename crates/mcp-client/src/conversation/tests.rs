use snake_llm::ToolCall;

use super::*;

/// Adds a reply with one call for each of `rooms`. Each result has `label` and that room's board.
fn push_boards(conversation: &mut Conversation, label: &str, rooms: &[&str]) {
    let reply = Reply { calls: vec![ToolCall::default(); rooms.len()], ..Reply::default() };
    for (result, &room) in conversation.push_reply(reply).iter_mut().zip(rooms) {
        let text = format!("{label}\n```\n{}\n```\nafter", ". ".repeat(400));
        *result = ToolResult { text, board_of: Some(room.to_owned()), ..ToolResult::default() };
    }
}

/// The user's messages and the tool results of the next request.
fn sent_texts(conversation: &mut Conversation) -> Vec<String> {
    let texts = |message: &Message| match message {
        Message::User(text) => vec![text.clone()],
        Message::Picture(_) => Vec::new(),
        Message::Exchange(exchange) => {
            exchange.results.iter().map(|result| result.text.clone()).collect()
        }
    };
    conversation.request("", &[]).messages.iter().flat_map(texts).collect()
}

#[test]
fn a_long_game_keeps_the_requests_the_first_result_and_the_latest_board() {
    let mut conversation = Conversation::new(8);
    conversation.push_user("my name is Li");
    conversation.push_user("play");
    push_boards(&mut conversation, "seat key", &["main"]);
    for turn in 0..1000 {
        push_boards(&mut conversation, &format!("turn {turn}"), &["main"]);
        let texts = sent_texts(&mut conversation);
        assert!(conversation.bytes() <= 8 << 10);
        assert_eq!(texts[..2], ["my name is Li", "play"]);
        assert!(texts[2].starts_with("seat key"));
        assert!(texts.last().unwrap().starts_with(&format!("turn {turn}\n```")));
        assert!(texts.iter().filter(|text| text.contains("```")).count() <= MAX_BOARDS);
    }
}

#[test]
fn each_room_of_the_last_exchange_keeps_its_board() {
    let mut conversation = Conversation::new(32);
    conversation.push_user("look");
    push_boards(&mut conversation, "old", &["c"]);
    push_boards(&mut conversation, "new", &["a", "b", "a", "a"]);
    let texts = sent_texts(&mut conversation);
    let has_board: Vec<_> = texts[1..].iter().map(|text| text.contains("```")).collect();
    assert_eq!(has_board, [false, false, true, false, true]);
    assert_eq!(texts[1], "old\n[old board left out]");
    assert!(exchanges_mut(&mut conversation.messages).all(|exchange| exchange.follows_edit));
}

#[test]
fn a_long_talk_loses_its_start_but_never_the_latest_request() {
    let mut conversation = Conversation::new(1);
    for number in 0..50 {
        let request = format!("{number} {}", "x".repeat(number * 40));
        conversation.push_user(&request);
        assert_eq!(sent_texts(&mut conversation).last(), Some(&request));
        assert!(matches!(conversation.messages[0], Message::User(_)));
        conversation.push_reply(Reply { text: "yes".into(), ..Reply::default() });
    }
    assert_eq!(conversation.messages.len(), 2);
}

#[test]
fn only_prefixes_that_the_next_request_repeats_are_cached() {
    let mut conversation = Conversation::new(32);
    conversation.push_user("play");
    // The fourth board is the last before a trim, which then leaves only the fifth.
    let expected = [(1, Some(2)), (1, Some(3)), (1, Some(4)), (1, None), (5, Some(6))];
    for (before_boards, whole) in expected {
        push_boards(&mut conversation, "moved", &["main"]);
        assert_eq!(conversation.request("", &[]).cached_prefixes, [Some(before_boards), whole]);
    }
    conversation.begin_standalone();
    conversation.push_user("one question");
    assert_eq!(conversation.request("", &[]).cached_prefixes, [None; 2]);
}
