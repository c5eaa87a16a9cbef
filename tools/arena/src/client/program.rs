//! What to run.

use std::path::PathBuf;
use std::time::Duration;

/// A UCI program and how to set it up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// A path, or a name to look for on `PATH`.
    pub command: PathBuf,
    /// Its command-line arguments.
    pub arguments: Vec<String>,
    /// Its working directory, if not ours.
    pub directory: Option<PathBuf>,
    /// Names and values of options, which it must declare.
    pub options: Vec<(String, String)>,
    /// Options that are sent whether it declares them or not.
    pub unchecked_options: Vec<(String, String)>,
    /// How long it may take to answer `uci` or `isready`.
    pub patience: Duration,
}

impl Program {
    /// The program with no arguments and no options, and 30 seconds of patience.
    pub fn new(command: impl Into<PathBuf>) -> Self {
        Self {
            command: command.into(),
            arguments: Vec::new(),
            directory: None,
            options: Vec::new(),
            unchecked_options: Vec::new(),
            patience: Duration::from_secs(30),
        }
    }

    /// Adds to [`options`](Self::options).
    #[must_use]
    pub fn option(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.options.push((name.into(), value.into()));
        self
    }
}
