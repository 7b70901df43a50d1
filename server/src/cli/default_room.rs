//! The `--room` flag of `stdio`, `chat` and `config`.

use snake_shared::names::RoomName;

#[derive(Clone, Default, clap::Args)]
pub struct DefaultRoom {
    /// The room of calls that name none [default: main]
    #[arg(long, value_name = "NAME", value_parser = RoomName::parse, allow_hyphen_values = true)]
    pub room: Option<RoomName>,
}
