//! A link as a QR code.

use std::fmt::Write;

use qrcodegen::QrCodeEcc;
use yew::prelude::*;

/// The blank margin that the standard asks for, in modules.
const QUIET_ZONE: i32 = 4;

#[derive(PartialEq, Properties)]
pub struct QrCodeProps {
    pub text: AttrValue,
    /// What the code is, for screen readers.
    pub label: AttrValue,
}

/// The code is black on white in either theme, because some scanners read nothing else.
#[component]
pub fn QrCode(QrCodeProps { text, label }: &QrCodeProps) -> Html {
    let Ok(code) = qrcodegen::QrCode::encode_binary(text.as_bytes(), QrCodeEcc::Medium) else {
        return html! {};
    };
    let mut path = String::new();
    for y in 0..code.size() {
        for x in (0..code.size()).filter(|&x| code.get_module(x, y)) {
            write!(path, "M{} {}h1v1h-1z", x + QUIET_ZONE, y + QUIET_ZONE).ok();
        }
    }
    let side = code.size() + 2 * QUIET_ZONE;
    html! {
        <svg class="qr-code" viewBox={format!("0 0 {side} {side}")} role="img" aria-label={label}>
            <path d={path} />
        </svg>
    }
}
