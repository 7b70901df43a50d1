//! The arguments in a call that its tool does not take.
//!
//! A likely typo, or an argument that belongs to another tool, is refused, because the call would
//! do something else without it. Any other is ignored, because some clients add fields of their own
//! to every call and their model cannot leave those out.

use snake_game::refusal::{Refusal, excerpt};

use super::{RawArguments, loose, typos::UnknownName};
use crate::tools::{
    spec::{Scope, Spec},
    tool::Tool,
};

/// A result names at most this many ignored arguments.
const MAX_IGNORED: usize = 16;

/// The names of a call's unknown arguments, sorted into likely mistakes and the rest.
pub struct UnknownArguments<'a> {
    spec: &'a Spec,
    mistakes: Vec<&'a str>,
    ignored: Vec<&'a str>,
}

impl<'a> UnknownArguments<'a> {
    pub fn of(spec: &'a Spec, raw: &'a RawArguments) -> Self {
        let names = raw.keys().map(String::as_str).filter(|name| spec.parameter(name).is_none());
        let (mistakes, ignored) = names.partition(|name| is_a_mistake(name, spec, raw));
        Self { spec, mistakes, ignored }
    }

    /// Refuses the call if any of the names is a likely mistake, and lists what the tool takes.
    pub fn refuse_mistakes(&self) -> Result<(), Refusal> {
        let Some(mistake) = self.mistakes.first() else { return Ok(()) };
        let known: Vec<_> = self.spec.listed_parameters().map(|parameter| parameter.name).collect();
        Err(Refusal::BadArgument(format!(
            "{} has no argument \"{}\". It takes: {}.",
            self.spec.name,
            excerpt(mistake),
            known.join(", ")
        )))
    }

    /// The names for a result's `ignored_arguments`.
    pub fn ignored(&self) -> Vec<String> {
        self.ignored.iter().take(MAX_IGNORED).map(|name| excerpt(name)).collect()
    }
}

fn is_a_mistake(name: &str, spec: &Spec, raw: &RawArguments) -> bool {
    if loose::is_blank(&raw[name]) {
        return false;
    }
    UnknownName::new(name)
        .is_some_and(|name| is_a_typo(&name, spec, raw) || belongs_to_another_tool(&name, spec))
}

fn is_a_typo(name: &UnknownName, spec: &Spec, raw: &RawArguments) -> bool {
    spec.listed_parameters()
        .any(|parameter| !parameter.is_given(raw) && name.is_typo_for(parameter.name))
}

/// Lookups are exempt on both sides. They change nothing, and the names of their arguments, such as
/// `kind` and `limit`, are common among the fields that clients add.
fn belongs_to_another_tool(name: &UnknownName, spec: &Spec) -> bool {
    if spec.scope == Scope::Saved {
        return false;
    }
    Tool::ALL
        .iter()
        .filter(|other| other.spec.scope != Scope::Saved)
        .flat_map(|other| other.spec.listed_parameters())
        .filter(|parameter| spec.parameter(parameter.name).is_none())
        .any(|parameter| name.is_misplaced(parameter.name))
}
