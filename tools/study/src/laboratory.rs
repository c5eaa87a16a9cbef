//! Running searches and keeping what they said on the way.

use std::sync::atomic::{AtomicBool, Ordering};

use trebuchet_search::{Control, Event, Proof, Report, Request, Searcher};

use crate::suite::Effort;
use crate::variation::describe;

/// A searcher that tells what it is doing, and can be interrupted.
pub struct Laboratory<'a> {
    pub(crate) searcher: Searcher,
    interrupt: &'a AtomicBool,
    progress: Box<dyn FnMut(&str) + 'a>,
}

/// One search.
#[derive(Clone)]
pub(crate) struct Run {
    pub result: Report,
    /// Every iteration, and then the result.
    pub history: Vec<Report>,
    pub proof: Proof,
}

impl Run {
    pub fn effort(&self) -> Effort {
        Effort::new(self.result.depth, self.result.stats)
    }
}

impl<'a> Laboratory<'a> {
    /// Once `interrupt` is raised, a report is made from what is known. `progress` hears a line of
    /// text several times a second.
    pub fn new(
        searcher: Searcher,
        interrupt: &'a AtomicBool,
        progress: impl FnMut(&str) + 'a,
    ) -> Self {
        Self { searcher, interrupt, progress: Box::new(progress) }
    }

    /// The endgame tables that were found missing or damaged since the last call.
    pub fn take_problems(&mut self) -> Vec<String> {
        self.searcher.tablebases_mut().take_problems()
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// A search that is worth nothing unless it is finished.
    pub(crate) fn run(&mut self, task: &str, request: &Request) -> Option<Run> {
        let run = (!self.is_interrupted()).then(|| self.run_until(task, request, |_| false))?;
        (!self.is_interrupted() && run.result.depth > 0).then_some(run)
    }

    /// Searches until a limit, an interruption, or the iterations so far are `enough`.
    pub(crate) fn run_until(
        &mut self,
        task: &str,
        request: &Request,
        enough: impl Fn(&[Report]) -> bool,
    ) -> Run {
        let (control, mut history, mut proof) = (Control::new(), Vec::new(), Proof::default());
        let result = self.searcher.search(request, &control, |event| {
            match event {
                Event::Iteration(report) => {
                    history.push(report.clone());
                    if enough(&history) {
                        control.stop();
                    }
                }
                Event::Proof(newer) => proof = newer,
                Event::Progress(stats) => {
                    let latest = history.last().cloned().unwrap_or_default();
                    let effort = Effort::new(latest.depth, stats);
                    let line = request.game.position().san_line(latest.best_line());
                    (self.progress)(&format!(
                        "{task}: {effort}  {} {line}",
                        describe(latest.score())
                    ));
                }
                _ => {}
            }
            if self.interrupt.load(Ordering::Relaxed) {
                control.stop();
            }
        });
        history.push(result.clone());
        Run { result, history, proof }
    }
}
