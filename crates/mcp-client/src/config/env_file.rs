//! Parsing a server's `envFile` as VS Code does.
//!
//! Unlike a shell, VS Code takes `$`, `\` and spaces in a value literally.

use std::collections::BTreeMap;

use anyhow::Context;

/// Parses lines of `NAME=value`. An error never quotes a line, because it may hold a secret.
pub fn parse(text: &str) -> anyhow::Result<BTreeMap<String, String>> {
    let text = text.replace("\r\n", "\n");
    let mut lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
    let mut variables = BTreeMap::new();
    while let Some((number, line)) = lines.next() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (name, value) = line
            .trim_start_matches("export ")
            .split_once('=')
            .with_context(|| format!("line {number} is not NAME=value"))?;
        let value = match value.trim().split_at_checked(1) {
            Some((quote @ ("\"" | "'"), rest)) => {
                let following = lines.by_ref().map(|(_, line)| line);
                read_quoted(quote, std::iter::once(rest).chain(following))
                    .with_context(|| format!("the quote on line {number} is never closed"))?
            }
            _ => value.split(" #").next().unwrap_or_default().trim().to_owned(),
        };
        variables.insert(name.trim().to_owned(), value);
    }
    Ok(variables)
}

/// Reads the text up to the closing `quote`, which may be on a later line.
fn read_quoted<'a>(quote: &str, lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut value = String::new();
    for line in lines {
        match line.split_once(quote) {
            Some((end, _)) => return Some(value + end),
            None => value.extend([line, "\n"]),
        }
    }
    None
}
