//! A program's command line and options.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

/// A UCI program and how to set it up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// A path from `directory`, or a name to look for there and then on `PATH`.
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
    pub timeout: Duration,
}

impl Program {
    /// The program with no arguments and no options, and a timeout of 30 seconds.
    pub fn new(command: impl Into<PathBuf>) -> Self {
        Self {
            command: command.into(),
            arguments: Vec::new(),
            directory: None,
            options: Vec::new(),
            unchecked_options: Vec::new(),
            timeout: Duration::from_secs(30),
        }
    }

    /// The command as seen from our own working directory.
    pub fn path(&self) -> PathBuf {
        let Some(directory) = &self.directory else { return self.command.clone() };
        let inside = directory.join(&self.command);
        let is_there =
            inside.is_file() || inside.with_added_extension(env::consts::EXE_EXTENSION).is_file();
        let is_bare_name = self.command.components().count() == 1;
        if is_bare_name && !is_there { self.command.clone() } else { inside }
    }

    /// Adds to [`options`](Self::options).
    #[must_use]
    pub fn option(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.options.push((name.into(), value.into()));
        self
    }
}
