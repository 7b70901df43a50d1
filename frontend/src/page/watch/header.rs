//! The bar above the wall and TV.

use yew::prelude::*;

use super::hooks::use_watch_phrases;
use crate::{
    model::Setting,
    page::{
        browser::address,
        context::use_phrases,
        view::widgets::{Icon, Shape, Text, brand, language_buttons},
    },
    watch::ScreenOptions,
};

#[derive(PartialEq, Properties)]
pub struct HeaderProps {
    pub is_tv: bool,
    pub options: ScreenOptions,
    pub is_dark: bool,
    pub on_set: Callback<Setting>,
}

#[component]
pub fn Header(&HeaderProps { is_tv, options, is_dark, ref on_set }: &HeaderProps) -> Html {
    let (say, tell) = (use_phrases(), use_watch_phrases());
    let (shape, theme) =
        if is_dark { (Shape::SUN, say.light_theme) } else { (Shape::MOON, say.dark_theme) };
    let page = options.page.map(|page| format!("&page={page}")).unwrap_or_default();
    let wall = address::beside(&format!("view=live{page}"));
    html! {
        <header>
            {brand(say)}
            <nav>
                <a href={address::beside("")}>{say.play_tab}</a>
                <a href={wall} aria-current={(!is_tv).then_some("page")}>{say.live}</a>
                <a href={address::beside("view=tv")} aria-current={is_tv.then_some("page")}>{tell.tv}</a>
                <a href={address::beside("view=games")}>{say.replays}</a>
                <a href={address::beside("view=rankings")}>{say.rankings}</a>
            </nav>
            <div class="preferences">
                {language_buttons(say, on_set)}
                <button type="button" class="quiet bare" title={theme}
                    onclick={on_set.reform(move |_| Setting::Dark(!is_dark))}>
                    <Icon {shape} /><Text class="label" of={theme} />
                </button>
            </div>
        </header>
    }
}
