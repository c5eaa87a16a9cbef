//! The object that owns the table and the threads, and runs searches on them.

use trebuchet_eval::Evaluator;
use trebuchet_movegen::Position;

use crate::hash_memory::HashMemory;
use crate::job::Job;
use crate::threads::{ThreadPool, Threads};
use crate::{
    Algorithm, BuiltIn, Control, EvaluatorKind, Event, Params, Report, Request, Score, Tablebases,
    voting,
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
    hash: HashMemory,
    params: Params,
    tablebases: Tablebases,
    threads: Box<dyn Threads>,
    is_blank: bool,
}

impl Searcher {
    /// The size of a new searcher's table, in megabytes.
    pub const DEFAULT_HASH: usize = 16;
    /// The most threads that a searcher starts.
    pub const MAX_THREADS: usize = 1024;

    /// A searcher with one thread and the default evaluator.
    pub fn new() -> Self {
        let mut searcher = Self {
            hash: HashMemory::minimal(Algorithm::default()),
            params: Params::default(),
            tablebases: Tablebases::default(),
            threads: BuiltIn::from(EvaluatorKind::default()).into_threads(),
            is_blank: true,
        };
        // Even with no memory to spare it has a table that works.
        let _ = searcher.set_hash(Self::DEFAULT_HASH);
        searcher
    }

    /// Gives the table another size, at least one megabyte, which empties it.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        self.allocate(megabytes, self.hash.algorithm)
    }

    /// Makes the memory ready for `algorithm`, which its first search would otherwise do on the
    /// clock. [`Algorithm::Mcts`] keeps its tree in most of the table's place, and
    /// [`Algorithm::Study`] its closed sets in a quarter.
    pub fn prepare_for(&mut self, algorithm: Algorithm) -> Result<(), ResourceError> {
        self.allocate(self.hash.megabytes, algorithm)
    }

    fn allocate(&mut self, megabytes: usize, algorithm: Algorithm) -> Result<(), ResourceError> {
        let wanted = megabytes.max(1);
        if (wanted, algorithm) == (self.hash.megabytes, self.hash.algorithm) {
            return Ok(());
        }
        self.reallocate(wanted, algorithm)
    }

    fn reallocate(&mut self, wanted: usize, algorithm: Algorithm) -> Result<(), ResourceError> {
        self.hash.resize(wanted, algorithm, self.threads.count());
        let granted = self.hash.megabytes;
        if granted >= wanted { Ok(()) } else { Err(ResourceError::Memory { wanted, granted }) }
    }

    /// How many threads search, the caller's included.
    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    /// Sets that number. More threads lay the table anew over their memory nodes, which empties it.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        let before = self.threads();
        let resized = self.threads.resize(threads.clamp(1, Self::MAX_THREADS));
        let granted = self.threads();
        if granted > before {
            self.reallocate(self.hash.megabytes, self.hash.algorithm)?;
        }
        resized.map_err(|cause| ResourceError::Threads { granted, cause })
    }

    /// Switches to a built-in evaluator, and forgets what the last one thought. The threads start
    /// anew, so where memory has run short there are fewer [`threads`](Self::threads).
    pub fn set_evaluator(&mut self, evaluator: impl Into<BuiltIn>) {
        self.replace_threads(evaluator.into().into_threads());
    }

    /// The same for an evaluator of your own.
    pub fn set_custom_evaluator(&mut self, evaluator: impl Evaluator) {
        self.replace_threads(Box::new(ThreadPool::new(evaluator)));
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
        self.clear_for(u64::MAX);
    }

    /// The same, and uses only as much of the table as about this many nodes can fill, until the
    /// next clearing or change of the table or the threads. Short searches then give the same
    /// results with any table that is as large.
    pub fn clear_for(&mut self, nodes: u64) {
        if !std::mem::replace(&mut self.is_blank, true) {
            self.threads.clear();
            self.hash.clear(self.threads.count());
        }
        self.hash.table_mut().fit_to(nodes);
    }

    /// Until the next clearing, [`Algorithm::AlphaBeta`] takes `position` to be worth `score` to
    /// its mover, and does not look beyond it.
    pub fn fix_score(&mut self, position: &Position, score: Score) {
        if self.hash.algorithm == Algorithm::Mcts {
            let _ = self.prepare_for(Algorithm::AlphaBeta);
        }
        self.hash.table.fix(position, score);
        self.is_blank = false;
    }

    /// Whether an earlier search came by `position`, as far as the transposition table remembers.
    pub fn has_visited(&self, position: &Position) -> bool {
        self.hash.table.probe(position, 0).is_some()
    }

    /// Whether an earlier search found `position` in a [closed set](crate::ClosedSet), as far as
    /// the transposition table remembers.
    pub fn is_held(&self, position: &Position) -> bool {
        self.hash.table.is_held(position)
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
        // Alpha-beta goes on with what a study search has learnt, which a new table would lose.
        let follows_study = (self.hash.algorithm, request.algorithm, self.is_blank)
            == (Algorithm::Study, Algorithm::AlphaBeta, false);
        if request.limits.mate.is_none() && !follows_study {
            // With less memory than before, either search still works.
            let _ = self.prepare_for(request.algorithm);
        }
        self.hash.table_mut().begin_search();
        let (table, threads) = (&self.hash.table, self.threads.count());
        let job = Job::new(request, self.params, table, &self.tablebases, control, threads);
        self.is_blank = false;
        let (job, reports) = self.threads.search(job, &self.hash, &mut |job, event| {
            job.tablebases.relay(&request.game, event, listener);
        });
        let report = Report { stats: job.stats(), ..voting::choose(request, reports) };
        job.tablebases.correct(&request.game, report)
    }

    fn replace_threads(&mut self, threads: Box<dyn Threads>) {
        let count = self.threads.count();
        self.threads = threads;
        // With fewer the search still works.
        let _ = self.threads.resize(count);
        self.clear();
    }
}

impl Default for Searcher {
    fn default() -> Self {
        Self::new()
    }
}
