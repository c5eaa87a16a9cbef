//! What the commands that analyse share: a report on each position, as text, JSON, a page or PGN.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use indicatif::{ProgressBar, ProgressStyle};
use trebuchet_movegen::notation::pgn::Source;
use trebuchet_movegen::notation::starts::Start;
use trebuchet_movegen::notation::text::ReadError;
use trebuchet_search::Searcher;
use trebuchet_study::{AnalysisRoot, Report, Session};

use super::listing::Listing;
use super::ordered;
use super::report_files::FileArgs;
use super::root_args::RootArgs;
use super::search_args::SearchArgs;
use super::syzygy_args::show_checks;
use super::terminal::{self, Format};

type Reading = Result<Start, ReadError>;

/// The megabytes of the hash table, and of each if there are several.
const HASH: usize = 256;
const HASH_OF_EACH: usize = 64;

#[derive(clap::Args)]
#[command(mut_arg("hash", |hash| hash.help("The size of the hash table [default: 256]")))]
pub(super) struct ReportArgs {
    #[command(flatten)]
    roots: RootArgs,
    #[command(flatten)]
    files: FileArgs,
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
    /// By record if the first usable one stipulates a mate.
    ByProblem,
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
        let mut files = self.files.claim(&self.roots.text())?;
        let mut reader = self.roots.open(files.copy_of_the_input()?)?;
        let mut starts = reader.by_ref().fuse();
        let (searchers, first_starts) = self.searchers(sharing, &mut starts)?;
        let (interrupt, progress) = (terminal::interrupt_flag(), self.progress_bar());
        // However early the interruption, one record is reported.
        let has_report = AtomicBool::new(false);
        let is_stopped = || interrupt.load(Ordering::Relaxed) && has_report.load(Ordering::Relaxed);

        let worker = |mut searcher: Searcher| {
            show_checks(searcher.tablebases_mut(), progress.clone());
            let (progress, study, has_report) = (&progress, &study, &has_report);
            let mut session =
                Session::new(searcher, interrupt, |text| progress.set_message(text.to_owned()));
            move |start: Reading| {
                let start = Some(start).filter(|_| !is_stopped())?;
                let report = start.map_err(anyhow::Error::from).and_then(|start| {
                    progress.suspend(|| self.roots.warn_of(&start));
                    let source = start.source.as_ref().filter(|_| self.roots.is_file());
                    let place = source.map(Source::range);
                    let line = start.line;
                    let report = study(&mut session, self.roots.root(start));
                    Ok((report.map_err(|cause| self.roots.locate(line, cause))?, place))
                });
                has_report.fetch_or(report.is_ok(), Ordering::Relaxed);
                Some((report, session.take_warnings()))
            }
        };
        let (mut listing, mut ending, mut is_cut_short) =
            (Listing::new(self.format), Ok(()), false);
        let consume = |result: Option<(anyhow::Result<(R, _)>, Vec<String>)>| {
            let Some((report, problems)) = result else { return ControlFlow::Continue(()) };
            progress.inc(1);
            ending = progress.suspend(|| {
                problems.iter().for_each(terminal::warn);
                match report {
                    Ok((report, place)) => {
                        listing.players.add(report.players());
                        if let Some((status, name)) = report.status().zip(report.faulty_problem()) {
                            listing.add_faulty(status, name);
                        }
                        files.add(&report, place).and(listing.add(
                            &report,
                            report.status(),
                            R::IS_BRIEF,
                        ))
                    }
                    Err(error) => {
                        files.add_unusable(&error).and(self.roots.pass_over(error, &mut listing))
                    }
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

        let rest = reader.into_pgn_lines().filter(|_| self.roots.is_file());
        let saved = if listing.count > 0 { files.save(rest) } else { Ok(()) };
        let is_complete =
            !is_cut_short && (Some(listing.count) == self.roots.count || !is_stopped());
        saved.and(listing.finish(&self.roots.text(), is_complete, ending))
    }

    /// One searcher for each record that is worked on at a time, and the records read to know that.
    fn searchers(
        &self,
        sharing: Sharing,
        mut starts: impl Iterator<Item = Reading>,
    ) -> anyhow::Result<(Vec<Searcher>, Vec<Reading>)> {
        let (threads, mut first) = (self.search.threads, Vec::new());
        let mut is_by_record = sharing == Sharing::ByRecord;
        if sharing == Sharing::ByProblem {
            // A title or a header may come before the first record.
            const MOST_UNUSABLE: usize = 100;
            for record in starts.by_ref().take(MOST_UNUSABLE) {
                if let Ok(record) = first.push_mut(record) {
                    is_by_record = self.roots.root(record.clone()).stipulated_mate() != Ok(None);
                    break;
                }
            }
        }
        let mut count = 1;
        if is_by_record {
            let most = self.roots.count.map_or(usize::MAX, |count| count as usize);
            let most = threads.unwrap_or_else(terminal::cores).min(most);
            first.extend(starts.take(most.saturating_sub(first.len())));
            count = first.len().clamp(1, most);
        }
        // Threads that share a search do not repeat exactly, so that takes the flag.
        let hash = if count > 1 { HASH_OF_EACH } else { HASH };
        let searchers =
            (0..count).map(|_| self.search.searcher_with(threads.unwrap_or(count) / count, hash));
        Ok((searchers.collect::<Result<_, _>>()?, first))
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
