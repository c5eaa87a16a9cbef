//! What every subcommand needs of the terminal: reports, warnings, progress and Ctrl-C.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// The choice between a report for people and one for programs.
#[derive(clap::Args, Clone, Copy)]
pub(super) struct Format {
    /// Print the report as JSON
    #[arg(long)]
    pub(super) json: bool,
}

impl Format {
    pub(super) fn print(self, report: &(impl Serialize + Display)) -> anyhow::Result<()> {
        let text =
            if self.json { serde_json::to_string_pretty(report)? } else { report.to_string() };
        Ok(writeln!(io::stdout(), "{}", text.trim_end())?)
    }
}

pub(super) fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}

/// A bar on standard error with the rate and the time left, drawn only on a terminal.
pub(super) fn progress_bar(total: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:24} {human_pos}/{human_len}, {eta} left  {wide_msg}");
    ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A flag that Ctrl-C or a termination signal raises. A second one ends the process.
pub(super) fn interrupt_flag() -> &'static AtomicBool {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        let installed = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        });
        if let Err(error) = installed {
            warn(format_args!("Ctrl-C will end the program at once: {error}"));
        }
    });
    &INTERRUPTED
}

pub(super) fn is_interrupted() -> bool {
    interrupt_flag().load(Ordering::Relaxed)
}

/// Reads the value of a `--time` flag.
pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "expected a number of seconds, such as 0.5".to_owned())
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The `--threads` flag of a job that uses every core unless told otherwise.
#[derive(clap::Args, Clone, Copy)]
pub(super) struct Threads {
    /// Threads to use [default: every core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub(super) fn count(self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }
}
