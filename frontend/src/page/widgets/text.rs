//! Text that changes.

use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct TextProps {
    #[prop_or_default]
    pub class: Classes,
    pub of: AttrValue,
}

/// Words that may change while they are shown. Names and figures have `translate="no"` instead.
///
/// A browser that translates the page swaps its text for a copy, which a change to the original
/// never reaches. The key makes each change a new element, which the browser translates again.
#[component]
pub fn Text(TextProps { class, of }: &TextProps) -> Html {
    html! { <span key={of.as_str()} class={class.clone()}>{of}</span> }
}

#[derive(PartialEq, Properties)]
pub struct HintProps {
    pub text: AttrValue,
}

/// A line of small print.
#[component]
pub fn Hint(HintProps { text }: &HintProps) -> Html {
    html! { <p class="hint"><Text of={text} /></p> }
}
