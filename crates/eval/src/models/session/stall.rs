//! What follows a reply that makes no move.
//!
//! An *idle* reply is complete, so not moving was the model's choice: after enough of them the
//! model has stalled, and its score stands. A *lost* reply is empty, truncated or never ended,
//! which may be the provider's fault: after enough of them the task is left unscored.

use snake_llm::{Reply, TRUNCATION_NOTICE};
use snake_models::AnswerForm;

/// The limit on idle replies in a game or a match.
pub const MAX_IDLE_REPLIES: u32 = 8;
const MAX_LOST_REPLIES: u32 = 8;
const REMINDER: &str = "The game is still running. Make your next move with a tool.";
const TEXT_REMINDER: &str =
    "The game is still running. End your reply with a line such as \"Move: up\".";
const TEXT_TRUNCATION_NOTICE: &str =
    "Your last reply was cut off at the token limit, and no move was made. Think and write less.";

/// Counts the replies since a model's last move.
pub struct StallDetector {
    answers: AnswerForm,
    max_idle_replies: u32,
    idle_replies: u32,
    lost_replies: u32,
}

pub enum FollowUp {
    Nothing,
    /// The model is sent this message.
    Remind(String),
    /// The task is left unscored, for this reason.
    GiveUp(&'static str),
}

impl StallDetector {
    pub fn new(max_idle_replies: u32, answers: AnswerForm) -> Self {
        Self { answers, max_idle_replies, idle_replies: 0, lost_replies: 0 }
    }

    pub fn reset(&mut self) {
        self.idle_replies = 0;
        self.lost_replies = 0;
    }

    pub fn has_stalled(&self) -> bool {
        self.idle_replies >= self.max_idle_replies
    }

    /// Counts `reply`. `has_moved` is whether its calls advanced the game.
    pub fn observe(&mut self, reply: &Reply, has_moved: bool) -> FollowUp {
        let has_no_call = reply.calls.is_empty();
        let was_truncated = was_truncated_before_a_call(reply);
        if has_moved {
            self.reset();
        } else if was_truncated || reply.is_empty() || (has_no_call && reply.is_unconfirmed) {
            self.lost_replies += 1;
        } else {
            self.idle_replies += 1;
        }

        let (truncation_notice, reminder) = match self.answers {
            AnswerForm::Tools => (TRUNCATION_NOTICE, REMINDER),
            AnswerForm::Text => (TEXT_TRUNCATION_NOTICE, TEXT_REMINDER),
        };
        if self.lost_replies == MAX_LOST_REPLIES {
            FollowUp::GiveUp(if was_truncated {
                "its replies are cut at the token limit before they make a move. Raise \
                 --max-tokens, with another --out if the model has moved in this one"
            } else {
                "the provider sends only empty replies, or ones that it never ends"
            })
        } else if was_truncated {
            FollowUp::Remind(format!("{truncation_notice} {reminder}"))
        } else if has_no_call && !self.has_stalled() {
            FollowUp::Remind(reminder.into())
        } else {
            FollowUp::Nothing
        }
    }
}

pub fn was_truncated_before_a_call(reply: &Reply) -> bool {
    reply.is_truncated && reply.calls.is_empty()
}

#[cfg(test)]
mod tests {
    use snake_llm::ToolCall;

    use super::*;

    /// Describes the state after some replies. A letter is a `m`ove, a `r`efused call, mere `t`alk,
    /// or a reply that is `e`mpty, `c`ut or `u`nended.
    fn after(replies: &str) -> String {
        let mut detector = StallDetector::new(MAX_IDLE_REPLIES, AnswerForm::Tools);
        let mut follow_up = FollowUp::Nothing;
        for letter in replies.chars() {
            let reply = Reply {
                text: if letter == 'e' { "" } else { "Hm." }.into(),
                calls: vec![ToolCall::default(); usize::from("mr".contains(letter))],
                is_truncated: letter == 'c',
                is_unconfirmed: letter == 'u',
                ..Reply::default()
            };
            follow_up = detector.observe(&reply, letter == 'm');
        }
        match follow_up {
            FollowUp::Nothing if detector.has_stalled() => "stalled".into(),
            FollowUp::Nothing => "plays on".into(),
            FollowUp::Remind(text) => text,
            FollowUp::GiveUp(cause) => cause.into(),
        }
    }

    #[test]
    fn idle_replies_stall_a_model_and_lost_ones_leave_it_unscored() {
        let cases = [
            ("r", "plays on"),
            ("t", REMINDER),
            ("c", TRUNCATION_NOTICE),
            ("tttttttt", "stalled"),
            ("rtrtrtrr", "stalled"),
            ("tttttttmt", REMINDER),
            ("ttttttteeeeeee", REMINDER),
            ("eeeeeeee", "the provider sends only empty replies"),
            ("uuuuuuuu", "the provider sends only empty replies"),
            ("eeeetcccc", "its replies are cut at the token limit"),
            ("cccccccmc", TRUNCATION_NOTICE),
        ];
        for (replies, start) in cases {
            assert!(after(replies).starts_with(start), "{replies}: {}", after(replies));
        }
    }
}
