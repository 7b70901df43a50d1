//! The text that a model reads of a tool's result.

use yew::prelude::*;

const FENCE: &str = "```";

/// Prose wraps, but a board between code fences scrolls sideways, so that its rows stay aligned.
pub fn model_text(text: &str) -> Html {
    html! {
        <pre class="code for-model" translate="no">
            for (index, part) in text.split(FENCE).enumerate() {
                if index > 0 { {FENCE} }
                <span class={classes!((index % 2 == 1).then_some("fenced"))}>{part}</span>
            }
        </pre>
    }
}
