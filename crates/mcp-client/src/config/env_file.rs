//! A server's `envFile`, as VS Code reads one.
//!
//! The dotenv crates take a value's `$`, `\` and spaces as a shell would, and VS Code does not.

use std::collections::BTreeMap;

use anyhow::Context;

pub fn parse(text: &str) -> anyhow::Result<BTreeMap<String, String>> {
    let text = text.replace("\r\n", "\n");
    let mut lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
    let mut variables = BTreeMap::new();
    while let Some((number, line)) = lines.find(|(_, it)| !it.is_empty() && !it.starts_with('#')) {
        // The line itself may be a secret.
        let fault = || format!("line {number} is not NAME=value");
        let (name, value) =
            line.trim_start_matches("export ").split_once('=').with_context(fault)?;
        let value = match value.trim().split_at_checked(1) {
            Some((quote @ ("\"" | "'"), rest)) => {
                let following = std::iter::once(rest).chain(lines.by_ref().map(|(_, it)| it));
                quoted(quote, following)
                    .with_context(|| format!("the quote on line {number} is never closed"))?
            }
            _ => value.split(" #").next().unwrap_or_default().trim().to_owned(),
        };
        variables.insert(name.trim().to_owned(), value);
    }
    Ok(variables)
}

/// The text up to the closing `quote`, which may be some lines on.
fn quoted<'a>(quote: &str, lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut value = String::new();
    for line in lines {
        match line.split_once(quote) {
            Some((end, _)) => return Some(value + end),
            None => value.extend([line, "\n"]),
        }
    }
    None
}
