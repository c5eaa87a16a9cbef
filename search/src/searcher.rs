//! The object that owns the table and the threads, and runs searches on them.

use std::sync::Arc;

use trebuchet_eval::Evaluator;

use crate::job::Job;
use crate::mcts::{self, Tree};
use crate::table::Table;
use crate::threads::Helper;
use crate::worker::{self, Factory, Worker};
use crate::{
    Algorithm, BuiltIn, Control, EvaluatorKind, Event, Params, Report, Request, Tablebases, mate,
};

/// The machine could not give what was asked. The searcher goes on with less.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ResourceError {
    /// The table is smaller than wanted.
    #[error("there is no room for a hash table of {wanted} MB, so it has {granted} MB")]
    Memory {
        /// The megabytes asked for.
        wanted: usize,
        /// The megabytes in use.
        granted: usize,
    },
    /// There are fewer threads than wanted.
    #[error("only {granted} threads could be started: {cause}")]
    Threads {
        /// The threads in use.
        granted: usize,
        /// Why the next one failed.
        cause: std::io::Error,
    },
}

/// Searches positions, and remembers from one to the next.
///
/// With one thread, a new or [cleared](Self::clear) searcher repeats itself exactly.
pub struct Searcher {
    table: Arc<Table>,
    /// While there is a tree it has the megabytes, and the table next to nothing.
    tree: Option<Arc<Tree>>,
    megabytes: usize,
    params: Params,
    tablebases: Tablebases,
    factory: Factory,
    main: Box<dyn Worker>,
    helpers: Vec<Helper>,
    is_blank: bool,
}

impl Searcher {
    /// The size of a new searcher's table, in megabytes.
    pub const DEFAULT_HASH: usize = 16;
    /// The most threads that a searcher starts.
    pub const MAX_THREADS: usize = 1024;

    /// A searcher with one thread and the default evaluator.
    pub fn new() -> Self {
        let factory = BuiltIn::from(EvaluatorKind::default()).into_factory();
        let mut searcher = Self {
            table: Arc::new(Table::minimal()),
            tree: None,
            megabytes: 0,
            params: Params::default(),
            tablebases: Tablebases::default(),
            main: factory(),
            factory,
            helpers: Vec::new(),
            is_blank: true,
        };
        // Even with no memory to spare it has a table that works.
        let _ = searcher.set_hash(Self::DEFAULT_HASH);
        searcher
    }

    /// Gives the table another size, at least one megabyte, which empties it.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        self.allocate(megabytes, self.tree.is_some())
    }

    /// Makes the memory ready for `algorithm`, which its first search would otherwise do on the
    /// clock. [`Algorithm::Mcts`] keeps its tree in the table's place.
    pub fn prepare_for(&mut self, algorithm: Algorithm) -> Result<(), ResourceError> {
        self.allocate(self.megabytes, algorithm == Algorithm::Mcts)
    }

    fn allocate(&mut self, megabytes: usize, for_tree: bool) -> Result<(), ResourceError> {
        let (wanted, former) = (megabytes.max(1), self.megabytes);
        if wanted == former && for_tree == self.tree.is_some() {
            return Ok(());
        }
        // The old table goes first, as there may not be room for both.
        (self.table, self.megabytes) = (Arc::new(Table::minimal()), 0);
        self.tree = for_tree.then(|| Arc::new(Tree::minimal()));
        for size in [wanted, former.min(wanted), 1] {
            let granted = if for_tree {
                Tree::with_megabytes(size).map(|tree| self.tree = Some(Arc::new(tree)))
            } else {
                Table::with_megabytes(size).map(|table| self.table = Arc::new(table))
            };
            if granted.is_some() {
                self.megabytes = size;
                break;
            }
        }
        let granted = self.megabytes;
        if granted == wanted { Ok(()) } else { Err(ResourceError::Memory { wanted, granted }) }
    }

    /// Sets how many threads search, the caller's included.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        let helpers = threads.clamp(1, Self::MAX_THREADS) - 1;
        self.helpers.truncate(helpers);
        for index in self.helpers.len() + 1..=helpers {
            let helper = Helper::spawn(index, Arc::clone(&self.factory));
            self.helpers
                .push(helper.map_err(|cause| ResourceError::Threads { granted: index, cause })?);
        }
        Ok(())
    }

    /// Switches to a built-in evaluator, and forgets what the last one thought.
    pub fn set_evaluator(&mut self, evaluator: impl Into<BuiltIn>) {
        self.rebuild(evaluator.into().into_factory());
    }

    /// Switches to an evaluator of your own, and forgets what the last one thought.
    pub fn set_custom_evaluator(&mut self, evaluator: impl Evaluator) {
        self.rebuild(worker::factory(evaluator));
    }

    /// The margins and switches of later searches.
    pub fn params_mut(&mut self) -> &mut Params {
        &mut self.params
    }

    /// The endgame tables of later searches. [`clear`](Self::clear) forgets what others said.
    pub fn tablebases_mut(&mut self) -> &mut Tablebases {
        &mut self.tablebases
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        if !std::mem::replace(&mut self.is_blank, true) {
            self.helpers.iter().for_each(Helper::start_clearing);
            self.main.clear();
            self.table.clear();
            self.tree.iter().for_each(|tree| tree.clear());
            self.wait_for_helpers();
        }
    }

    /// Searches on this thread and the helpers, until a limit is reached or `control` stops it.
    /// The result may be newer than the last [`Event::Iteration`].
    pub fn search(
        &mut self,
        request: &Request,
        control: &Control,
        mut listener: impl FnMut(Event<'_>),
    ) -> Report {
        self.run(request, control, &mut listener)
    }

    fn run(
        &mut self,
        request: &Request,
        control: &Control,
        listener: &mut dyn FnMut(Event<'_>),
    ) -> Report {
        let (params, threads) = (self.params, 1 + self.helpers.len());
        // With less memory than before, either search still works.
        let _ = self.allocate(self.megabytes, mcts::answers(request));
        let mut job = Job::new(request, params, &self.table, &self.tablebases, control, threads);
        job.tree = self.tree.clone().inspect(|tree| tree.plant(&job.request));
        let job = Arc::new(job);
        self.is_blank = false;
        self.table.begin_search();
        self.helpers.iter().for_each(|helper| helper.start_search(&job));
        let mut relay = |event: Event<'_>| job.tablebases.relay(&request.game, event, listener);
        let mut best = match request.limits.mate {
            Some(moves) => mate::solve(&job, moves, self.main.as_mut(), &mut relay),
            None => self.main.search(&job, 0, &mut relay),
        };
        job.finish();
        let may_take_over =
            request.lines <= 1 && request.limits.depth.is_none() && request.limits.mate.is_none();
        for report in self.wait_for_helpers() {
            if may_take_over && outranks(&report, &best) {
                best = Report { depth: report.depth.max(best.depth), ..report };
            }
        }
        job.tablebases.correct(&request.game, Report { stats: job.stats(), ..best })
    }

    fn rebuild(&mut self, factory: Factory) {
        self.helpers.iter().for_each(|helper| helper.start_rebuilding(&factory));
        self.main = factory();
        self.factory = factory;
        self.wait_for_helpers();
        self.clear();
    }

    fn wait_for_helpers(&self) -> Vec<Report> {
        self.helpers.iter().filter_map(Helper::wait).collect()
    }
}

impl Default for Searcher {
    fn default() -> Self {
        Self::new()
    }
}

/// Whether a helper knows better: a quicker win, or a deeper search.
fn outranks(helper: &Report, best: &Report) -> bool {
    if helper.score().is_win() || best.score().is_win() {
        return helper.score() > best.score();
    }
    helper.depth > best.depth && (helper.score() > best.score() || helper.depth > best.depth + 1)
}
