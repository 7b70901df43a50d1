//! The form that makes an event. Only its name has no default.

use std::rc::Rc;

use snake_shared::{
    engine::{GameKind, Ruleset},
    wire::{EventFormat, NewEvent, PairingSystem, PlayMethod},
};
use yew::prelude::*;

use crate::{
    app::Action,
    language::Phrases,
    page::{
        browser::{http, task},
        context::{use_app, use_dispatch},
        widgets::{Choice, Choices, Hint, Icon, Shape, Text, typed},
    },
    route::Screen,
    shell::Notice,
};

/// One button of a field: its label, and the draft as it would be once that is chosen.
type FieldOption = (String, NewEvent);

#[component]
pub fn NewEventForm() -> Html {
    let app = use_app();
    let shell = &app.read().shell;
    let say = shell.phrases();
    let words = &say.events;
    let dispatch = use_dispatch();
    let draft = use_state(|| defaults(EventFormat::Race, String::new()));
    let failure = use_state(|| None::<Notice>);

    let oninput = {
        let draft = draft.clone();
        move |event: InputEvent| draft.set(NewEvent { name: typed(&event), ..(*draft).clone() })
    };
    let onsubmit = {
        let request = Rc::new((*draft).clone());
        let token = shell.connection.token().map(str::to_owned);
        let failure = failure.setter();
        move |event: SubmitEvent| {
            event.prevent_default();
            let (request, token) = (request.clone(), token.clone());
            let (dispatch, failure) = (dispatch.clone(), failure.clone());
            task::spawn(async move {
                match http::post_for_event("api/events", token.as_deref(), &*request).await {
                    Ok(name) => dispatch.emit(Action::Visit(Screen::Event(name)).into()),
                    Err(notice) => failure.set(Some(notice)),
                }
            });
        }
    };
    let field = |(label, options): (&'static str, Vec<FieldOption>)| {
        let choice = |(label, chosen): FieldOption| {
            let is_chosen = chosen == *draft;
            let draft = draft.setter();
            let sends = Callback::from(move |()| draft.set(chosen.clone()));
            html! { <Choice {label} {is_chosen} {sends} /> }
        };
        html! {
            <div class="field">
                <Text of={label} />
                <Choices class="chips" {label}>{for options.into_iter().map(choice)}</Choices>
            </div>
        }
    };
    let explanation = match draft.format {
        EventFormat::Race => words.race_detail,
        EventFormat::League => words.league_detail,
    };
    html! {
        <form class="card new-event" {onsubmit}>
            <h3>{words.new_event}</h3>
            <label class="field">
                <span>{say.name}</span>
                <input type="text" maxlength="32" required=true spellcheck="false"
                    placeholder={words.name_example} value={draft.name.clone()} {oninput} />
            </label>
            {for fields(&draft, say).into_iter().map(field)}
            <Hint text={explanation} />
            if !shell.connection.is_relay_shared() { <Hint text={words.not_shared} /> }
            if let Some(failure) = &*failure {
                <p class="problem" role="alert"><Text of={failure.text(say)} /></p>
            }
            <button type="submit" class="primary">
                <Icon shape={Shape::PLUS} />{words.create}
            </button>
        </form>
    }
}

fn defaults(format: EventFormat, name: String) -> NewEvent {
    let is_race = format == EventFormat::Race;
    NewEvent {
        name,
        format,
        mode: Some(kind_of(format).default_rules().mode().to_owned()),
        attempts: is_race.then_some(3),
        wait_s: (!is_race).then_some(60),
        pairing: (!is_race).then_some(PairingSystem::Swiss),
        ..NewEvent::default()
    }
}

fn kind_of(format: EventFormat) -> GameKind {
    match format {
        EventFormat::Race => GameKind::Classic,
        EventFormat::League => GameKind::Match,
    }
}

/// The label and the options of each field that the draft's format has.
fn fields(draft: &NewEvent, say: &Phrases) -> Vec<(&'static str, Vec<FieldOption>)> {
    let words = &say.events;
    let option = |label: &str, change: &dyn Fn(&mut NewEvent)| {
        let mut chosen = draft.clone();
        change(&mut chosen);
        (label.to_owned(), chosen)
    };
    // The number 0 stands for leaving the setting out.
    let numbers =
        |values: &[u32], label: fn(u32) -> String, set: fn(&mut NewEvent, Option<u32>)| {
            let of = |&value: &u32| match value {
                0 => option(words.none, &|event| set(event, None)),
                _ => option(&label(value), &|event| set(event, Some(value))),
            };
            values.iter().map(of).collect()
        };
    let plain = |number: u32| number.to_string();

    let formats = [EventFormat::Race, EventFormat::League].map(|format| {
        let is_current = format == draft.format;
        let chosen = if is_current { draft.clone() } else { defaults(format, draft.name.clone()) };
        (words.format(format).to_owned(), chosen)
    });
    let modes = kind_of(draft.format).rulesets().filter(|&mode| mode != Ruleset::SOLO);
    let modes = modes
        .map(|mode| option(say.mode_name(mode), &|event| event.mode = Some(mode.mode().into())));
    let methods = [
        option(words.anyone, &|event| event.allow.clear()),
        option(words.by_hand, &|event| event.allow = vec![PlayMethod::Hand]),
        option(words.by_ai, &|event| event.allow = vec![PlayMethod::Ai]),
        option(words.by_bot, &|event| event.allow = vec![PlayMethod::Bot]),
    ];
    let mut fields = vec![
        (words.format_label, formats.into()),
        (say.mode, modes.collect()),
        (words.played_by, methods.into()),
    ];
    if draft.format == EventFormat::Race {
        let seconds = [0, 300, 600, 1200, 2400, 86_400];
        fields.extend([
            (words.attempts, numbers(&[1, 3, 5, 10], plain, |event, it| event.attempts = it)),
            (
                words.time_limit,
                numbers(&seconds, words.duration, |event, it| event.closes_in_s = it),
            ),
        ]);
    } else {
        let systems = vec![
            option(words.swiss, &|event| event.pairing = Some(PairingSystem::Swiss)),
            option(words.round_robin, &|event| event.pairing = Some(PairingSystem::RoundRobin)),
        ];
        fields.extend([
            (words.pairing, systems),
            (words.knockout, numbers(&[0, 2, 4, 8, 16], plain, |event, it| event.knockout = it)),
            (
                words.fill_with_bots,
                numbers(&[0, 4, 8, 16, 32], plain, |event, it| event.places = it),
            ),
            (
                words.wait,
                numbers(&[15, 30, 60, 300], words.duration, |event, it| event.wait_s = it),
            ),
        ]);
    }
    fields
}
