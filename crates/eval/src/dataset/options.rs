//! The flags of `dataset`, apart from those that name saved games and the output.

use std::path::PathBuf;

use anyhow::ensure;
use clap::{ArgAction, builder::BoolishValueParser, value_parser};
use snake_models::AnswerForm;
use snake_shared::engine::{GameKind, Ruleset, Seed, Size};

use super::row::Prompter;
use crate::{
    models::{SystemFile, Variant, View},
    suites::{EvalSettings, SuiteName},
};

/// The filter of duplicates has a fixed size, which suits this many positions.
const MAX_COUNT: i64 = 10_000_000;
/// No suite of `eval` has this board by default, so no position on it is ever tested there.
const DEFAULT_SIDE: i64 = 8;
/// On a larger board a game takes too long to reach its first trap.
const MAX_SIDE: u8 = 20;

/// The flags of `snake-mcp dataset`.
#[derive(Debug, clap::Args)]
pub struct DatasetOptions {
    /// How many positions to write [default: 1000, or all those of the saved games]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=MAX_COUNT))]
    pub(super) count: Option<u32>,
    /// The same seed gives the same positions
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u64).range(..=Seed::MAX))]
    pub(super) seed: u64,
    /// The board's width, up to 20
    #[arg(long, value_name = "CELLS", default_value_t = DEFAULT_SIDE)]
    width: i64,
    /// The board's height, up to 20
    #[arg(long, value_name = "CELLS", default_value_t = DEFAULT_SIDE)]
    height: i64,
    /// The rules: classic, wrap or walls
    #[arg(long, default_value = "classic")]
    #[arg(value_parser = |mode: &str| GameKind::Classic.parse_mode(mode))]
    mode: Ruleset,
    /// Keep the positions and the games that `eval` tests by default
    #[arg(long)]
    pub(super) include_eval: bool,
    /// Keep only the positions in which the move played was lost or fatal, and another was safe
    #[arg(long, help_heading = "Saved games")]
    pub(super) mistakes: bool,
    /// What the prompt shows: full or brief
    #[arg(long, default_value = "full", ignore_case = true, help_heading = "Prompt")]
    #[arg(hide_possible_values = true)]
    view: View,
    /// How the prompt asks for a move
    #[arg(long, value_name = "FORM", default_value = "text", ignore_case = true)]
    #[arg(help_heading = "Prompt")]
    answers: AnswerForm,
    /// A text file that replaces the built-in instructions; {rules} in it stands for those
    #[arg(long, value_name = "FILE", value_parser = snake_system::path::parser())]
    #[arg(help_heading = "Prompt")]
    system: Option<PathBuf>,
    /// Whether the prompt says which moves do not die at once
    #[arg(long, value_name = "BOOL", default_value_t = true, default_missing_value = "true")]
    #[arg(action = ArgAction::Set, num_args = 0..=1, value_parser = BoolishValueParser::new())]
    #[arg(help_heading = "Prompt")]
    safe_moves: bool,
}

impl DatasetOptions {
    pub(super) fn prompter(&self) -> anyhow::Result<Prompter> {
        ensure!(self.view != View::Image, "a dataset holds no pictures: use --view full or brief");
        let system = self.system.as_deref().map(SystemFile::read).transpose()?;
        let variant = Variant { view: self.view, answers: self.answers, system };
        Ok(Prompter { variant, shows_safe_moves: self.safe_moves })
    }

    /// The games of `survival` from which positions are generated.
    pub(super) fn board(&self) -> anyhow::Result<EvalSettings> {
        let size = Size::new(self.width, self.height)?;
        ensure!(
            size.width().max(size.height()) <= MAX_SIDE,
            "positions are generated on boards of up to {MAX_SIDE}×{MAX_SIDE}"
        );
        Ok(EvalSettings::on_board(SuiteName::Survival, self.mode, size))
    }
}
