//! The names in a call that are no arguments of its tool.

use snake_game::refusal::{Refusal, excerpt};

use super::{
    arguments::{Given, loose, slips::WrittenName},
    definition::{Scope, Tool},
};

/// A bound on how much of a call its result repeats.
const MAX_IGNORED: usize = 16;

/// A call's unknown names, sorted into likely slips and the rest.
pub struct UnknownNames<'a> {
    tool: Tool,
    slips: Vec<&'a str>,
    others: Vec<&'a str>,
}

impl<'a> UnknownNames<'a> {
    pub fn of(tool: Tool, given: &'a Given) -> Self {
        let names = given.keys().map(String::as_str).filter(|name| tool.parameter(name).is_none());
        let (slips, others) = names.partition(|name| is_a_slip(name, tool, given));
        Self { tool, slips, others }
    }

    pub fn refuse_slips(&self) -> Result<(), Refusal> {
        let Some(slip) = self.slips.first() else { return Ok(()) };
        let known = Vec::from_iter(self.tool.listed_parameters().map(|it| it.name)).join(", ");
        let (tool, slip) = (self.tool.spec.name, excerpt(slip));
        Err(Refusal::BadArgument(format!("{tool} has no argument \"{slip}\". It takes: {known}.")))
    }

    /// Those that are no slips, as a result names them.
    pub fn ignored(&self) -> Vec<String> {
        self.others.iter().take(MAX_IGNORED).map(|name| excerpt(name)).collect()
    }
}

fn is_a_slip(name: &str, tool: Tool, given: &Given) -> bool {
    let Some(name) = WrittenName::new(name).filter(|_| !loose::is_blank(&given[name])) else {
        return false;
    };
    let mut left_out = tool.listed_parameters().filter(|it| it.value_in(given).is_none());
    // A lookup changes nothing, and its arguments' names are as common in other programs.
    let are_both_of_rooms =
        |other: &&Tool| ![other.spec.scope, tool.spec.scope].contains(&Scope::Saved);
    let all =
        Tool::ALL.iter().filter(are_both_of_rooms).flat_map(|other| other.listed_parameters());
    left_out.any(|parameter| name.is_slip_for(parameter.name))
        || all.filter(|it| tool.parameter(it.name).is_none()).any(|it| name.is_misplaced(it.name))
}
