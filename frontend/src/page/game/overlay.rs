//! The card or banner over the board.

use yew::prelude::*;

use crate::{
    board::{Caption, Half, Look},
    page::widgets::{Icon, Shape, Text},
};

#[derive(PartialEq, Properties)]
pub struct OverlayProps {
    pub caption: Caption,
    /// Buttons to go below the caption.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Overlay(OverlayProps { caption, children }: &OverlayProps) -> Html {
    let class = match caption.look {
        Look::Unseen => return html! {},
        Look::Banner if caption.half == Some(Half::Upper) => "banner on-top",
        Look::Banner => "banner",
        Look::Countdown => "countdown",
        Look::Card => "overlay",
        Look::WonCard => "overlay won",
        Look::LostCard => "overlay lost",
        Look::BestCard => "overlay won record",
    };
    let half = caption.half.map(|half| if half == Half::Upper { "high" } else { "low" });
    html! {
        <div {class}>
            <div class={half}>
                <div class="headline">
                    <h2>
                        if matches!(caption.look, Look::WonCard | Look::BestCard) {
                            <Icon shape={Shape::TROPHY} />
                        }
                        <Text of={caption.title.clone()} />
                    </h2>
                    if let Some(score) = caption.score {
                        <p class="final" translate="no">{score}</p>
                    }
                    if !caption.detail.is_empty() {
                        <p class="detail"><Text of={caption.detail.clone()} /></p>
                    }
                </div>
                {children.clone()}
            </div>
        </div>
    }
}
