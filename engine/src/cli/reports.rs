//! What the commands that analyse share: a report on each position, as text, JSON, a page or PGN.

use std::io::{self, Seek, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::{SpooledTempFile, spooled_tempfile};
use trebuchet_movegen::notation::starts::Start;
use trebuchet_movegen::notation::text::ReadError;
use trebuchet_output::{Kind, Output};
use trebuchet_search::Searcher;
use trebuchet_study::{AnalysisRoot, Page, Report, Session};

use super::listing::Listing;
use super::ordered;
use super::root_args::RootArgs;
use super::search_args::SearchArgs;
use super::terminal::{self, Format};

/// Beyond this many bytes, the games for `--pgn` wait in a temporary file.
const SPOOL: usize = 1 << 20;

#[derive(clap::Args)]
#[command(mut_arg("hash", |hash| hash.default_value("256").help("The size of the hash table")))]
pub(super) struct ReportArgs {
    #[command(flatten)]
    roots: RootArgs,
    /// Also write a page with a board to step through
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

/// How a command uses several threads.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sharing {
    /// They search together.
    OneSearch,
    /// Each takes records of its own, and there is one for each core unless `--threads` is given.
    ByRecord,
}

/// The defaults of a command that goes through the moves of each record, by [`Sharing::ByRecord`].
pub(super) fn by_record(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "threads" => flag.help("Threads, each with records of its own [default: every core]"),
        "hash" => flag.default_value("64").help("The size of each thread's hash table"),
        "ply" => flag.default_value("0").help("Begin after this many plies"),
        _ => flag,
    }
}

impl ReportArgs {
    /// Reports what `study` makes of each position. Ctrl-C ends the work, and keeps what is done.
    pub(super) fn report<R: Report + Send>(
        &self,
        sharing: Sharing,
        study: impl Fn(&mut Session<'_>, AnalysisRoot) -> anyhow::Result<R> + Sync,
    ) -> anyhow::Result<()> {
        let mut files = self.claim_files()?;
        let mut starts = self.roots.open()?.fuse();
        let (searchers, first_starts) = self.searchers(sharing, &mut starts)?;
        let (interrupt, progress) = (terminal::interrupt_flag(), self.progress_bar());
        // However early the interruption, one record is reported.
        let has_report = AtomicBool::new(false);
        let is_stopped = || interrupt.load(Ordering::Relaxed) && has_report.load(Ordering::Relaxed);

        let worker = |searcher| {
            let (progress, study, has_report) = (&progress, &study, &has_report);
            let mut session =
                Session::new(searcher, interrupt, |text| progress.set_message(text.to_owned()));
            move |start: Result<Start, ReadError>| {
                let start = Some(start).filter(|_| !is_stopped())?;
                let report = start.map_err(anyhow::Error::from).and_then(|start| {
                    progress.suspend(|| start.warnings.iter().for_each(terminal::warn));
                    study(&mut session, self.roots.root(start))
                });
                has_report.fetch_or(report.is_ok(), Ordering::Relaxed);
                Some((report, session.take_warnings()))
            }
        };
        let (mut listing, mut ending, mut is_cut_short) =
            (Listing::new(self.format), Ok(()), false);
        let consume = |result: Option<(anyhow::Result<R>, Vec<String>)>| {
            let Some((report, problems)) = result else { return ControlFlow::Continue(()) };
            progress.inc(1);
            ending = progress.suspend(|| {
                problems.iter().for_each(terminal::warn);
                match report {
                    Ok(report) => files.add(&report).and(listing.add(&report, report.status())),
                    Err(error) => self.roots.pass_over(error, &mut listing),
                }
            });
            is_cut_short = ending.is_err() || interrupt.load(Ordering::Relaxed);
            if ending.is_ok() && Some(listing.count) != self.roots.count {
                return ControlFlow::Continue(());
            }
            // This stops the threads that are ahead.
            interrupt.store(true, Ordering::Relaxed);
            ControlFlow::Break(())
        };
        let starts = first_starts.into_iter().chain(starts).take_while(|_| !is_stopped());
        ordered::map(starts, searchers.into_iter().map(worker).collect(), consume)?;
        progress.finish_and_clear();

        let saved = if listing.count > 0 { files.save() } else { Ok(()) };
        let is_complete =
            !is_cut_short && (Some(listing.count) == self.roots.count || !is_stopped());
        saved.and(listing.finish(&self.roots.text(), is_complete, ending))
    }

    /// One searcher for each record that is worked on at a time, and the records read to know that.
    fn searchers<T>(
        &self,
        sharing: Sharing,
        starts: impl Iterator<Item = T>,
    ) -> anyhow::Result<(Vec<Searcher>, Vec<T>)> {
        let (threads, mut first) = (self.search.threads, Vec::new());
        if sharing == Sharing::ByRecord {
            let most = self.roots.count.map_or(usize::MAX, |count| count as usize);
            first.extend(starts.take(threads.unwrap_or_else(terminal::cores).min(most)));
        }
        // Threads that share a search do not repeat exactly, so that takes the flag.
        let count = first.len().max(1);
        let searchers =
            (0..count).map(|_| self.search.searcher_with(threads.unwrap_or(count) / count));
        Ok((searchers.collect::<Result<_, _>>()?, first))
    }

    fn claim_files(&self) -> anyhow::Result<Files> {
        let [html, pgn] =
            [&self.html, &self.pgn].map(|path| std::path::absolute(path.as_ref()?).ok());
        ensure!(html.is_none() || html != pgn, "--html and --pgn name the same file");
        let claim = |path: &Option<PathBuf>, kind| {
            path.as_ref().map(|path| Output::claim(path, kind)).transpose()
        };
        let html = claim(&self.html, Kind::Page)?.map(|output| (output, Page::default()));
        let pgn =
            claim(&self.pgn, Kind::AnalysedGames)?.map(|output| (output, spooled_tempfile(SPOOL)));
        // An interruption or a bad record would lose the games that were not reached.
        let target = self.pgn.as_ref().and_then(|path| path.canonicalize().ok());
        let is_the_input = target.is_some() && target == fs::canonicalize(self.roots.text()).ok();
        ensure!(!is_the_input, "--pgn: {} is the input; name another file", self.roots.text());
        Ok(Files { html, pgn })
    }

    /// One line on standard error, drawn only on a terminal. It becomes a bar once a file's records
    /// are counted.
    fn progress_bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template("{wide_msg}");
        let bar = ProgressBar::no_length()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        if let Some(starts) = (!bar.is_hidden()).then(|| self.roots.reopen()).flatten() {
            let (bar, most) = (bar.clone(), self.roots.count.unwrap_or(u64::MAX));
            _ = thread::Builder::new().spawn(move || {
                if let total @ 2.. = starts.take(most as usize).count() as u64 {
                    bar.set_length(total);
                    bar.set_style(terminal::progress_bar(total).style());
                }
            });
        }
        bar
    }
}

/// The files of `--html` and `--pgn`, which are replaced at the end.
struct Files {
    html: Option<(Output, Page)>,
    pgn: Option<(Output, SpooledTempFile)>,
}

impl Files {
    fn add(&mut self, report: &impl Report) -> anyhow::Result<()> {
        if let Some((_, page)) = &mut self.html {
            page.add(&report.section()).context("--html: cannot write a temporary file")?;
        }
        if let Some((_, games)) = &mut self.pgn {
            let game = report.pgn().to_string();
            games.write_all(game.as_bytes()).context("--pgn: cannot write a temporary file")?;
        }
        Ok(())
    }

    fn save(self) -> anyhow::Result<()> {
        let html =
            self.html.map_or(Ok(()), |(output, page)| output.replace(|file| page.write(file)));
        let pgn = self.pgn.map_or(Ok(()), |(output, mut games)| {
            output
                .replace(|file| games.rewind().and_then(|()| io::copy(&mut games, file)).map(drop))
        });
        Ok(html.and(pgn)?)
    }
}
