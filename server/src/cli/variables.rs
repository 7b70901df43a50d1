//! Rejecting a flag whose value is a variable that a client's settings left unexpanded.
//!
//! Taken literally, `${TOKEN}` would be a token that anyone can guess, and other variables would
//! fail later with a confusing error.

use std::{any::TypeId, path::PathBuf};

use clap::{Arg, ArgMatches, Command, Error, builder::OsStringValueParser, error::ErrorKind};
use snake_system::placeholder;

use crate::relay::EMPTY_PORTS;

/// Flags that take any text: a request body may quote a variable, and a player may have any name.
const FREE_TEXT: [&str; 2] = ["extra-body", "player"];

/// Checks this process's flags, and the environment variables that stand for them.
///
/// Any other mistake on the command line is left for the real parse to report.
pub fn reject_unexpanded(command: &Command) -> Result<(), Error> {
    let matches = with_raw_values(command.clone()).try_get_matches();
    let Ok(matches) = matches else { return Ok(()) };
    check(command, &matches)
}

/// `command` without the parsers that would reject a variable for some other reason.
fn with_raw_values(command: Command) -> Command {
    let unparsed = |arg: Arg| {
        if is_checked(&arg) { arg.value_parser(OsStringValueParser::new()) } else { arg }
    };
    command.mut_args(unparsed).mut_subcommands(with_raw_values)
}

/// Paths are not checked here, because their parser has to expand the home folder first.
fn is_checked(arg: &Arg) -> bool {
    arg.get_long().is_some_and(|name| !FREE_TEXT.contains(&name))
        && arg.get_action().takes_values()
        && arg.get_value_parser().type_id() != TypeId::of::<PathBuf>()
}

fn check(command: &Command, matches: &ArgMatches) -> Result<(), Error> {
    if let Some((name, matches)) = matches.subcommand() {
        return command.find_subcommand(name).map_or(Ok(()), |command| check(command, matches));
    }
    for arg in command.get_arguments().filter(|arg| is_checked(arg)) {
        let flag = arg.get_long().unwrap_or_default();
        for value in matches.get_raw(arg.get_id().as_str()).into_iter().flatten() {
            if let Some(variable) = variable_in(flag, value.to_string_lossy().trim()) {
                let message = format!("--{flag}: {}\n", placeholder::explain(variable));
                return Err(Error::raw(ErrorKind::InvalidValue, message));
            }
        }
    }
    Ok(())
}

/// The unexpanded variable in the value of `--flag`, if there is one.
fn variable_in<'a>(flag: &str, value: &'a str) -> Option<&'a str> {
    match flag {
        "port" if EMPTY_PORTS.contains(&value) => None,
        "token" | "key" | "join-code" => placeholder::find_in_secret(value),
        _ => placeholder::find(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_counts_as_a_variable_depends_on_the_flag() {
        let cases = [
            ("port", "${PORT}", Some("${PORT}")),
            ("port", "${user_config.port}", None),
            ("room", "${user_config.port}", Some("${user_config.port}")),
            ("allow-origin", "https://$DOMAIN", Some("$DOMAIN")),
            ("token", "$TOKEN", Some("$TOKEN")),
            ("token", "x$KEY%", None),
        ];
        for (flag, value, expected) in cases {
            assert_eq!(variable_in(flag, value), expected, "--{flag} {value}");
        }
    }
}
