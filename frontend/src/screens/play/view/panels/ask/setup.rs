//! The form in which the operator names a model, on a relay whose flags name none.

use snake_shared::{ids::ApiKey, wire::ModelSettings};
use yew::prelude::*;

use super::act;
use crate::{
    app::AppState,
    page::{
        context::{use_app, use_dispatch},
        widgets::{Button, Choice, Choices, Hint, Icon, Shape, Text, typed},
    },
    screens::play::AskAction,
};

/// A provider whose address the form fills in.
struct Preset {
    name: &'static str,
    base_url: &'static str,
    /// Providers retire their models often, so this is only shown as an example.
    example_model: &'static str,
}

const PRESETS: [Preset; 7] = [
    Preset { name: "Ollama", base_url: "http://localhost:11434", example_model: "qwen3" },
    Preset { name: "LM Studio", base_url: "http://localhost:1234", example_model: "qwen/qwen3-8b" },
    Preset {
        name: "DeepSeek",
        base_url: "https://api.deepseek.com",
        example_model: "deepseek-flash",
    },
    Preset {
        name: "Qwen",
        base_url: "https://dashscope.aliyuncs.com/compatible-mode/v1",
        example_model: "qwen-plus",
    },
    Preset { name: "OpenAI", base_url: "https://api.openai.com", example_model: "gpt-5-mini" },
    Preset {
        name: "Anthropic",
        base_url: "https://api.anthropic.com",
        example_model: "claude-haiku-4-5",
    },
    Preset {
        name: "OpenRouter",
        base_url: "https://openrouter.ai/api/v1",
        example_model: "openrouter/auto",
    },
];

#[component]
pub fn SetupForm() -> Html {
    let app = use_app();
    let AppState { shell, play, .. } = &*app.read();
    let phrases = shell.phrases();
    let say = &phrases.ask;
    let ask = &play.panels.ask;
    let last = ask.typed_model.clone().unwrap_or_default();
    let base_url = use_state(|| last.base_url);
    let model = use_state(|| last.model);
    let key = use_state(String::new);

    let fill = |state: &UseStateHandle<String>| {
        let state = state.setter();
        Callback::from(move |event: InputEvent| state.set(typed(&event)))
    };
    // A key is meant for one provider, so it does not stay in the form for the next.
    let choose = |preset: &'static Preset| {
        let base_url = base_url.setter();
        let key = key.setter();
        Callback::from(move |()| {
            base_url.set(preset.base_url.to_owned());
            key.set(String::new());
        })
    };
    let settings = ModelSettings {
        base_url: (*base_url).clone(),
        model: (*model).clone(),
        key: Some(ApiKey::from(key.as_str())).filter(|_| !key.is_empty()),
    };
    let onsubmit = use_dispatch().reform(move |event: SubmitEvent| {
        event.prevent_default();
        act(AskAction::SetModel(settings.clone())).into()
    });
    let keeps_key = ask.typed_model.as_ref().is_some_and(|last| last.base_url == *base_url);
    let key_hint = if keeps_key { say.key_kept } else { say.key_placeholder };
    let chosen = PRESETS.iter().find(|preset| preset.base_url == *base_url);
    html! {
        <form class="scroller stack setup" {onsubmit}>
            <Hint text={say.setup_introduction} />
            <Choices class="chips" label={say.provider}>
                for preset in &PRESETS {
                    <Choice label={preset.name} is_chosen={preset.base_url == *base_url}
                        sends={choose(preset)} />
                }
            </Choices>
            <label class="field">
                <span>{say.address}</span>
                <input type="text" inputmode="url" required=true spellcheck="false"
                    autocapitalize="off"
                    value={(*base_url).clone()} oninput={fill(&base_url)} />
            </label>
            <label class="field">
                <span>{say.model}</span>
                <input type="text" required=true spellcheck="false" autocapitalize="off"
                    placeholder={chosen.map(|preset| (say.for_example)(preset.example_model))}
                    value={(*model).clone()} oninput={fill(&model)} />
            </label>
            <label class="field">
                <span>{say.key}</span>
                <input type="password" autocomplete="off" placeholder={key_hint}
                    value={(*key).clone()} oninput={fill(&key)} />
            </label>
            if let Some(problem) = &ask.setup_problem {
                <p class="problem" role="alert"><Text of={phrases.problem(problem)} /></p>
            }
            <div class="buttons even">
                <button type="submit" class="primary">
                    <Icon shape={Shape::SPARK} />{say.use_model}
                </button>
                if ask.model().is_some() {
                    <Button icon={Shape::CLOSE} label={phrases.cancel}
                        sends={act(AskAction::EditModel(false))} />
                }
            </div>
            <Hint text={say.key_stays} />
        </form>
    }
}
