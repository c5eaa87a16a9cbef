//! What the commands that analyse share: a report on each position, as text, JSON, a page or PGN.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use anyhow::{bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use trebuchet_movegen::notation::text::ReadError;
use trebuchet_output::{Kind, Output};
use trebuchet_study::{AnalysisRoot, Report, Session, page};

use super::root_args::RootArgs;
use super::search_args::SearchArgs;
use super::terminal::{self, Format};

#[derive(clap::Args)]
#[command(mut_arg("hash", |hash| hash.default_value("256").help("The size of the hash table")))]
pub(super) struct ReportArgs {
    #[command(flatten)]
    pub(super) roots: RootArgs,
    /// Also write a page with a board to step through, the table and a plot
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the tree of moves, with its scores and findings, as PGN
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
    /// Any number but 0 varies the order of moves that look alike
    #[arg(long, default_value_t = 0)]
    pub(super) seed: u64,
    #[command(flatten)]
    pub(super) search: SearchArgs,
}

/// In text, each report is printed as it ends, so the lists are kept only for JSON.
#[derive(Serialize)]
struct Document<R> {
    complete: bool,
    positions: Vec<R>,
    unusable: Vec<String>,
}

impl ReportArgs {
    /// Reports what `study` makes of each position. Ctrl-C ends the work, and keeps what is done.
    pub(super) fn report<R: Report>(
        &self,
        mut study: impl FnMut(&mut Session<'_>, AnalysisRoot) -> anyhow::Result<R>,
    ) -> anyhow::Result<()> {
        let html = self.html.as_ref().map(|path| Output::claim(path, Kind::Page)).transpose()?;
        let pgn =
            self.pgn.as_ref().map(|path| Output::claim(path, Kind::AnalysedGames)).transpose()?;
        // An interruption or a bad record would lose the games that were not reached.
        let target = self.pgn.as_ref().and_then(|path| path.canonicalize().ok());
        let is_the_input = target.is_some() && target == fs::canonicalize(self.roots.text()).ok();
        ensure!(!is_the_input, "--pgn: {} is the input; name another file", self.roots.text());
        let starts = self.roots.open()?;
        let (interrupt, progress) = (terminal::interrupt_flag(), spinner());
        let mut session = self.search.session(|text| progress.set_message(text.to_owned()))?;
        let mut document = Document { complete: true, positions: Vec::new(), unusable: Vec::new() };
        let (mut sections, mut games, mut count, mut ending) =
            (Vec::new(), String::new(), 0, Ok(()));

        for start in starts {
            let report = start.map_err(anyhow::Error::from).and_then(|start| {
                progress.suspend(|| start.warnings.iter().for_each(terminal::warn));
                study(&mut session, self.roots.root(start))
            });
            progress.set_message("");
            progress.suspend(|| session.take_problems().iter().for_each(terminal::warn));
            match report {
                Ok(report) => {
                    sections.extend(self.html.is_some().then(|| report.section()));
                    games.extend(pgn.is_some().then(|| report.pgn().to_string()));
                    if self.format.json {
                        document.positions.push(report);
                    } else {
                        ending = progress.suspend(|| print(&report, count == 0));
                    }
                    count += 1;
                }
                Err(error) if !self.roots.is_file() || is_fatal(&error) => ending = Err(error),
                Err(error) => {
                    progress.suspend(|| terminal::warn(&error));
                    document.unusable.extend(self.format.json.then(|| error.to_string()));
                }
            }
            let is_interrupted = count > 0 && interrupt.load(Ordering::Relaxed);
            document.complete = ending.is_ok() && !is_interrupted;
            if !document.complete || Some(count) == self.roots.count {
                break;
            }
        }
        progress.finish_and_clear();

        if count == 0 {
            ending?;
            bail!("{} has no usable position", self.roots.text());
        }
        let written = html
            .map(|html| html.replace(|file| file.write_all(page(&sections).as_bytes())))
            .transpose();
        let saved = pgn.map(|pgn| pgn.replace(|file| file.write_all(games.as_bytes()))).transpose();
        if self.format.json {
            writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&document)?)?;
        }
        written?;
        saved?;
        ending
    }
}

fn is_fatal(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(ReadError::is_fatal)
}

fn print(report: &impl Display, is_first: bool) -> anyhow::Result<()> {
    let rule = if is_first { String::new() } else { format!("\n{}\n\n", "-".repeat(60)) };
    Ok(writeln!(io::stdout(), "{rule}{}", report.to_string().trim_end())?)
}

/// One line on standard error, drawn only on a terminal.
fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_msg}");
    ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}
