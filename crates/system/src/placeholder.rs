//! Recognising variables that a shell, an editor or an MCP client was meant to expand, but
//! passed on as written.

/// How a variable with delimiters opens and closes: `${A}`, `$(a)` and `{env:A}`.
const DELIMITERS: [(&str, &str); 3] = [("${", "}"), ("$(", ")"), ("{env:", "}")];
const POWERSHELL_PREFIX: &str = "env:";

/// The first variable in `text`, if it has one.
///
/// `$NAME` and `%NAME%` count when they are all of `text`, or else when the name is in capitals.
/// A template's `{{name}}` counts only when it is all of `text`.
pub fn find(text: &str) -> Option<&str> {
    let in_capitals = || {
        let starts = text.match_indices(['$', '%']);
        let mut variables = starts.filter_map(|(start, _)| leading_bare(&text[start..]));
        variables.find(|(_, name)| is_in_capitals(name)).map(|(variable, _)| variable)
    };
    find_in_secret(text).or_else(in_capitals)
}

/// The first variable in a token or a key. A secret may contain `$` and `%` by chance, so `$NAME`
/// and `%NAME%` count only when they are all of `text`.
pub fn find_in_secret(text: &str) -> Option<&str> {
    let is_bare = leading_bare(text).is_some_and(|(variable, _)| variable == text);
    let is_template = text.starts_with("{{") && text.ends_with("}}");
    find_delimited(text).or((is_bare || is_template).then_some(text))
}

/// The first variable in `text` that has delimiters, and so cannot be mistaken for anything else.
pub fn find_delimited(text: &str) -> Option<&str> {
    DELIMITERS.iter().find_map(|(open, close)| {
        let start = text.find(open)?;
        let length = text[start..].find(close)? + close.len();
        Some(&text[start..start + length])
    })
}

/// The error for a setting that contains `variable`.
pub fn explain(variable: &str) -> String {
    let variable = snake_shared::text::one_line(variable, 80).unwrap_or_default();
    format!("the variable {variable} was not expanded: set it, or write its value in its place")
}

/// The `$NAME`, `$env:NAME` or `%NAME%` with which `text` begins, and the name in it.
fn leading_bare(text: &str) -> Option<(&str, &str)> {
    if let Some(rest) = text.strip_prefix('%') {
        let name = leading_name(rest)?;
        let after = rest[name.len()..].strip_prefix('%')?;
        let is_url_encoding = starts_with_hex_byte(name) && starts_with_hex_byte(after);
        return (!is_url_encoding).then(|| (&text[..name.len() + 2], name));
    }
    let rest = text.strip_prefix('$')?;
    let rest = match rest.split_at_checked(POWERSHELL_PREFIX.len()) {
        Some((prefix, rest)) if prefix.eq_ignore_ascii_case(POWERSHELL_PREFIX) => rest,
        _ => rest,
    };
    let name = leading_name(rest)?;
    Some((&text[..text.len() - rest.len() + name.len()], name))
}

fn leading_name(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let is_name = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    is_name.then(|| &text[..text.len() - rest.len()])
}

fn starts_with_hex_byte(text: &str) -> bool {
    text.as_bytes().first_chunk::<2>().is_some_and(|pair| pair.iter().all(u8::is_ascii_hexdigit))
}

/// A name of one or two characters does not count, because passwords and prices have those.
fn is_in_capitals(name: &str) -> bool {
    name.len() > 2 && !name.contains(|c: char| c.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_variable_is_found_and_named() {
        let cases = [
            ("${workspaceFolder}/snake", "${workspaceFolder}"),
            ("games-${env:USER}", "${env:USER}"),
            ("${DATA:-/tmp}/snake", "${DATA:-/tmp}"),
            ("$(pwd)/snake", "$(pwd)"),
            ("{env:DATA}/snake", "{env:DATA}"),
            ("{{ data_dir }}", "{{ data_dir }}"),
            ("$XDG_DATA_HOME/snake", "$XDG_DATA_HOME"),
            ("https://$DOMAIN/snake", "$DOMAIN"),
            ("$data", "$data"),
            (r"$Env:APPDATA\snake", "$Env:APPDATA"),
            (r"%LOCALAPPDATA%\snake", "%LOCALAPPDATA%"),
            ("%AppData%", "%AppData%"),
            ("%DATA%/snake", "%DATA%"),
            ("蛇-%USERNAME%", "%USERNAME%"),
        ];
        for (text, variable) in cases {
            assert_eq!(find(text), Some(variable), "{text}");
        }
    }

    #[test]
    fn other_uses_of_the_same_characters_are_not_variables() {
        let cases = [
            "",
            "$",
            "%",
            "$蛇蛇",
            "C$",
            "$5",
            "$Recycle.Bin",
            "100%",
            "%E8%9B%87.json",
            "%C3%89TE%20",
            "{a}",
            "a {{b}}",
            "${",
        ];
        for text in cases {
            assert_eq!(find(text), None, "{text}");
        }
    }

    #[test]
    fn a_secret_may_contain_a_dollar_or_a_percent_sign() {
        assert_eq!(find_in_secret("x7$KQP9%ABC%"), None);
        assert_eq!(find_in_secret("$TOKEN"), Some("$TOKEN"));
        assert_eq!(find_in_secret("team-${TOKEN}"), Some("${TOKEN}"));
    }
}
