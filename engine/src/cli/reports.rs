//! What `solve` and `analyse` share: a report on each position, as text, JSON or a page.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use anyhow::{bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use trebuchet_learn::files;
use trebuchet_movegen::notation::text::ReadError;
use trebuchet_study::{Laboratory, Section, Subject, page};

use super::search_args::SearchArgs;
use super::subjects::SubjectArgs;
use super::terminal::{self, Format};

#[derive(clap::Args)]
#[command(mut_arg("hash", |hash| hash.default_value("256").help("The size of the hash table")))]
pub(super) struct ReportArgs {
    #[command(flatten)]
    subjects: SubjectArgs,
    /// Also write a page with a board to step through, the table and a plot
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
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
    pub(super) fn report<R: Display + Serialize>(
        &self,
        section: fn(&R) -> Section,
        mut study: impl FnMut(&mut Laboratory<'_>, Subject) -> anyhow::Result<R>,
    ) -> anyhow::Result<()> {
        let starts = self.subjects.open()?;
        self.html.as_deref().map(|path| self.check_page(path)).transpose()?;
        let (interrupt, progress) = (terminal::interrupt_flag(), spinner());
        let mut laboratory = Laboratory::new(self.search.searcher()?, interrupt, |text| {
            progress.set_message(text.to_owned());
        });
        let mut document = Document { complete: true, positions: Vec::new(), unusable: Vec::new() };
        let (mut sections, mut count, mut ending) = (Vec::new(), 0, Ok(()));

        for start in starts {
            let report = start.map_err(anyhow::Error::from).and_then(|start| {
                progress.suspend(|| start.warnings.iter().for_each(terminal::warn));
                study(&mut laboratory, self.subjects.subject(start))
            });
            progress.set_message("");
            progress.suspend(|| laboratory.take_problems().iter().for_each(terminal::warn));
            match report {
                Ok(report) => {
                    sections.extend(self.html.is_some().then(|| section(&report)));
                    if self.format.json {
                        document.positions.push(report);
                    } else {
                        ending = progress.suspend(|| print(&report, count == 0));
                    }
                    count += 1;
                }
                Err(error) if !self.subjects.is_file() || is_fatal(&error) => ending = Err(error),
                Err(error) => {
                    progress.suspend(|| terminal::warn(&error));
                    document.unusable.extend(self.format.json.then(|| error.to_string()));
                }
            }
            let is_interrupted = count > 0 && interrupt.load(Ordering::Relaxed);
            document.complete = ending.is_ok() && !is_interrupted;
            if !document.complete || Some(count) == self.subjects.count {
                break;
            }
        }
        progress.finish_and_clear();

        if count == 0 {
            ending?;
            bail!("{} has no usable position", self.subjects.text());
        }
        let written = self.html.as_deref().map(|path| write_page(path, &sections)).transpose();
        if self.format.json {
            writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&document)?)?;
        }
        written?;
        ending
    }

    /// Finds out before a long search that its page could not be written.
    fn check_page(&self, path: &Path) -> anyhow::Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        ensure!(folder.is_none_or(Path::is_dir), "{}: there is no such folder", path.display());
        ensure!(!path.is_dir(), "{}: --html needs a file, not a folder", path.display());
        let input = fs::canonicalize(self.subjects.text()).ok().filter(|_| self.subjects.is_file());
        let is_the_input = input.is_some() && input == fs::canonicalize(path).ok();
        ensure!(!is_the_input, "{}: the page would replace the positions", path.display());
        Ok(())
    }
}

fn is_fatal(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(ReadError::is_fatal)
}

fn print(report: &impl Display, is_first: bool) -> anyhow::Result<()> {
    let rule = if is_first { String::new() } else { format!("\n{}\n\n", "-".repeat(60)) };
    Ok(writeln!(io::stdout(), "{rule}{}", report.to_string().trim_end())?)
}

fn write_page(path: &Path, sections: &[Section]) -> io::Result<()> {
    files::replace(path, |file| file.write_all(page(sections).as_bytes()))
}

/// One line on standard error, drawn only on a terminal.
fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_msg}");
    ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}
