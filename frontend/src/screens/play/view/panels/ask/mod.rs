//! The conversation with a model, and the field in which it is continued.

mod entries;
mod setup;

use snake_shared::{
    engine::Ruleset,
    text::format_money,
    wire::{ChatStatus, MAX_QUESTION_CHARS, Status},
};
use yew::prelude::*;

use self::{entries::Entries, setup::SetupForm};
use crate::{
    app::{Action, AppState},
    language::AskPhrases,
    page::{
        context::{use_app, use_dispatch},
        widgets::{Button, Choice, Choices, Hint, Icon, IconButton, Shape, Switch, Text, typed},
    },
    screens::play::{AskAction, MatchAction, Panel, PanelAction},
};

fn act(action: AskAction) -> Action {
    Action::Panel(PanelAction::Ask(action))
}

pub fn ask_panel(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = &shell.phrases().ask;
    let ask = &play.panels.ask;
    let may_ask = play.may_call_tools(shell);
    let shown = if may_ask { ask.being_read() } else { ask.shown.as_ref() };
    let content = match shown {
        Some(chat) => html! {
            <Entries entries={chat.entries.clone()} is_waiting={chat.is_waiting_for_model()} />
        },
        None if ask.is_setting_up() => html! { <SetupForm /> },
        None if ask.is_unavailable() => unavailable(app),
        None if ask.own.entries.is_empty() => html! {
            <div class="scroller stack"><Hint text={say.introduction} />{suggestions(app)}</div>
        },
        None => html! {
            <Entries entries={ask.own.entries.clone()} is_waiting={ask.own.is_waiting_for_model()}>
                if !ask.own.status.is_busy { {suggestions(app)} }
            </Entries>
        },
    };
    html! {
        <div key="ask" class="ask">
            if ask.shown.is_some() && may_ask {
                <Choices class="segments" label={say.conversation}>
                    <Choice label={say.shown_here} is_chosen={shown.is_some()}
                        sends={act(AskAction::ReadShown(true))} />
                    <Choice label={say.mine} is_chosen={shown.is_none()}
                        sends={act(AskAction::ReadShown(false))} />
                </Choices>
            }
            {content}
            if let Some(chat) = shown {
                <div class="chat-bar">
                    <Text class="hint" of={usage(&chat.status, say)} />
                    if shell.connection.is_operator() {
                        <Button class="quiet" icon={Shape::CLOSE} label={say.hide}
                            sends={act(AskAction::Show(false))} />
                    }
                </div>
            } else if !ask.is_unavailable() && !ask.is_setting_up() {
                <MessageField />
                <ChatBar />
            }
        </div>
    }
}

fn unavailable(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    let needs_budget = play.panels.ask.offer.as_ref().is_some_and(|offer| offer.needs_budget);
    html! {
        <div key="unavailable" class="scroller stack">
            <Hint text={if needs_budget { say.ask.needs_budget } else { say.ask.none_offered }} />
            <Button icon={Shape::PLUG} label={say.ask.use_own_ai}
                sends={Action::Panel(PanelAction::Open(Panel::Connect))} />
        </div>
    }
}

fn suggestions(app: &AppState) -> Html {
    let AppState { shell, play, .. } = app;
    let say = shell.phrases();
    // A small model makes up an id if it is given none.
    let last_game = play.room().game_id.as_ref().filter(|_| play.room().status == Status::Over);
    let review_request = last_game
        .map_or(say.ask.suggest_review.to_owned(), |id| (say.ask.review_request)(id.as_str()));
    let messages = [
        (Shape::PLAY, say.ask.suggest_autopilot, say.sentence),
        (Shape::SPARK, say.ask.suggest_by_hand, say.ask.by_hand_request),
        (Shape::REWIND, say.ask.suggest_review, &review_request),
    ];
    let disabled = !play.games.can_command(shell);
    html! {
        <div class="chips suggestions">
            if play.panels.ask.needs_correction() {
                <Button icon={Shape::PLUG} label={say.ask.correct}
                    sends={act(AskAction::EditModel(true))} />
            }
            if let Some(request) = play.request_to_play(shell) {
                <Button icon={Shape::TROPHY} label={say.ask.ask_to_play} {disabled}
                    sends={act(AskAction::Say(request))} />
            }
            // While a match is on, the relay would refuse whatever these lead to.
            if !play.room().has_live_match() {
                for (icon, label, text) in messages {
                    <Button {icon} {label} {disabled}
                        sends={act(AskAction::Say(text.to_owned()))} />
                }
                <Button icon={Shape::TROPHY} label={say.ask.suggest_duel} {disabled}
                    sends={Action::Match(MatchAction::PlayModel(Ruleset::ARENA))} />
            }
        </div>
    }
}

#[component]
fn MessageField() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let say = &shell.phrases().ask;
    let ask = &play.panels.ask;
    let dispatch = use_dispatch();
    let oninput = dispatch.reform(|event: InputEvent| act(AskAction::Type(typed(&event))).into());
    let onsubmit = dispatch.reform(|event: SubmitEvent| {
        event.prevent_default();
        act(AskAction::Send).into()
    });
    html! {
        <form class="message-field" {onsubmit}>
            <input id="ask" type="text" maxlength={MAX_QUESTION_CHARS.to_string()}
                autocomplete="off"
                enterkeyhint="send" aria-label={say.message} placeholder={say.message}
                value={ask.draft.clone()} {oninput} />
            if ask.own.status.is_busy {
                <Button class="danger" icon={Shape::STOP} label={say.stop}
                    sends={act(AskAction::Stop)} />
            } else {
                <button type="submit" class="primary bare" title={say.send}>
                    <Icon shape={Shape::ARROWHEAD} /><span class="label">{say.send}</span>
                </button>
            }
        </form>
    }
}

/// The choice of a model, what the conversation has used, and who can read it.
#[component]
fn ChatBar() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let say = &shell.phrases().ask;
    let ask = &play.panels.ask;
    let onchange =
        use_dispatch().reform(|event: Event| act(AskAction::ChooseModel(typed(&event))).into());
    let (Some(offer), Some(model)) = (&ask.offer, ask.model()) else { return html! {} };
    let is_shown = ask.own.status.shown_in.as_ref() == Some(&play.room().room);
    html! {
        <>
            <div class="chat-bar">
                if offer.models.len() > 1 {
                    <select aria-label={say.model} translate="no" {onchange}>
                        for name in &offer.models {
                            <option value={name.clone()} selected={name == model}>{name}</option>
                        }
                    </select>
                } else if offer.can_set_model {
                    <Button class="quiet" icon={Shape::SPARK} label={(say.change_model)(model)}
                        sends={act(AskAction::EditModel(true))} />
                } else {
                    <bdi class="hint" translate="no">{model}</bdi>
                }
                if !ask.own.entries.is_empty() {
                    <Switch label={say.show} is_on={is_shown}
                        sends={act(AskAction::Show(!is_shown))} />
                    <IconButton class="quiet" icon={Shape::RESTART} label={say.clear}
                        sends={act(AskAction::Clear)} />
                }
            </div>
            if ask.own.status.input_tokens > 0 || ask.own.status.budget_left.is_some() {
                <p class="hint usage"><Text of={usage(&ask.own.status, say)} /></p>
            }
        </>
    }
}

fn usage(status: &ChatStatus, say: &AskPhrases) -> String {
    let tokens = (say.tokens)(status.input_tokens, status.output_tokens);
    let cost = status.cost.map(|cost| (say.cost)(&format_money(cost)));
    let left = status.budget_left.map(|left| (say.budget_left)(&format_money(left)));
    [Some(tokens), cost, left].into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
