//! One server's settings, once they have been read.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use reqwest::{Url, header::HeaderMap};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Settings {
    pub address: Address,
    pub timeout: Duration,
    pub tools: Filter,
    /// Values to keep out of messages.
    pub secrets: Vec<String>,
}

/// How a server is reached.
#[derive(Clone)]
pub enum Address {
    Program {
        command: String,
        args: Vec<String>,
        env: BTreeMap<String, String>,
        cwd: Option<PathBuf>,
    },
    Web {
        url: Url,
        headers: HeaderMap,
        is_sse: bool,
    },
}

/// Which tools, or which servers, are to be used.
#[derive(Clone)]
pub struct Filter {
    pub(super) only: Option<Vec<String>>,
    pub(super) except: Vec<String>,
}

impl Filter {
    pub fn admits(&self, name: &str) -> bool {
        let is_in = |names: &Vec<String>| names.iter().any(|it| it == name);
        self.only.as_ref().is_none_or(is_in) && !is_in(&self.except)
    }
}
