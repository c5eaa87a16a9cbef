//! The engine and its options, apart from any protocol.

pub(crate) mod book;
mod files;
pub(crate) mod options;
mod play;
mod skill;

use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::StdRng;
use trebuchet_eval::{Explanation, Network};
use trebuchet_movegen::{Game, Position};
use trebuchet_search::{
    Algorithm, BuiltIn, Control, EvaluatorKind, Event, Limits, Report, Request, Searcher,
};

use book::Book;
pub use options::OptionError;
use skill::{Handicap, Skill};

/// A searcher that is set up by the names and values of the UCI options.
///
/// ```
/// use trebuchet::Engine;
/// use trebuchet_movegen::Game;
/// use trebuchet_search::{Control, Limits};
///
/// let mut engine = Engine::new();
/// engine.set_option("MultiPV", "3")?;
/// let request = engine.request(Game::default(), Limits::depth(4));
/// assert_eq!(engine.analyse(&request, &Control::new(), |_event| {}).lines.len(), 3);
/// # Ok::<(), trebuchet::OptionError>(())
/// ```
pub struct Engine {
    searcher: Searcher,
    evaluator: EvaluatorKind,
    /// The network that `EvalFile` named.
    network: Option<Network>,
    algorithm: Algorithm,
    pub(crate) lines: usize,
    overhead: Duration,
    pub(crate) chess960: bool,
    pub(crate) shows_wdl: bool,
    is_analysing: bool,
    syzygy_path: String,
    uses_book: bool,
    book: Option<Book>,
    /// Plays the games while strength is limited.
    skill: Option<Skill>,
    elo: usize,
    seed: usize,
    rng: StdRng,
    messages: Vec<String>,
}

impl Engine {
    const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);

    /// An engine with every option at its default.
    pub fn new() -> Self {
        Self {
            searcher: Searcher::new(),
            evaluator: EvaluatorKind::default(),
            network: None,
            algorithm: Algorithm::default(),
            lines: 1,
            overhead: Self::DEFAULT_OVERHEAD,
            chess960: false,
            shows_wdl: false,
            is_analysing: false,
            syzygy_path: String::new(),
            uses_book: false,
            book: None,
            skill: None,
            elo: Handicap::DEFAULT_ELO,
            seed: 0,
            rng: rand::make_rng(),
            messages: Vec::new(),
        }
    }

    /// Forgets all earlier searches.
    pub fn new_game(&mut self) {
        self.searcher.clear();
        self.skill.iter_mut().for_each(Skill::new_game);
    }

    /// The search that the options ask for, with `Move Overhead` taken off its time.
    pub fn request(&self, game: Game, mut limits: Limits) -> Request {
        limits.time = limits.time.map(|time| time.saturating_sub(self.overhead));
        if let Some(clock) = &mut limits.clock {
            clock.overhead = self.overhead;
        }
        let mut request = Request::new(game, limits);
        (request.algorithm, request.lines) = (self.algorithm, self.lines);
        request
    }

    /// Searches at full strength on this thread, which needs a stack of
    /// [`STACK_SIZE`](trebuchet_search::STACK_SIZE).
    pub fn analyse(
        &mut self,
        request: &Request,
        control: &Control,
        listener: impl FnMut(Event<'_>),
    ) -> Report {
        let report = self.searcher.search(request, control, listener);
        self.collect_tablebase_problems();
        report
    }

    /// What the user should know of the calls since the last time, such as a smaller table than
    /// was asked for.
    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages)
    }

    pub(crate) fn explain(&self, position: &Position) -> Explanation {
        self.chosen_evaluator().explain(position)
    }

    /// With 0, no two runs are alike.
    fn set_seed(&mut self, seed: usize) {
        if std::mem::replace(&mut self.seed, seed) != seed {
            self.rng =
                if seed == 0 { rand::make_rng() } else { StdRng::seed_from_u64(seed as u64) };
        }
    }

    fn set_evaluator(&mut self, kind: EvaluatorKind) {
        if std::mem::replace(&mut self.evaluator, kind) != kind {
            self.load_evaluator();
        }
    }

    /// The threads start anew with it. Asking for them again reports any that could not.
    fn load_evaluator(&mut self) {
        let threads = self.searcher.threads();
        self.searcher.set_evaluator(self.chosen_evaluator());
        self.set_threads(threads);
    }

    fn chosen_evaluator(&self) -> BuiltIn {
        match (self.evaluator, &self.network) {
            (EvaluatorKind::Nnue, Some(network)) => BuiltIn::Nnue(network.clone()),
            (kind, _) => kind.into(),
        }
    }

    /// One search's scores in the table would mislead another.
    fn set_algorithm(&mut self, algorithm: Algorithm) {
        if std::mem::replace(&mut self.algorithm, algorithm) != algorithm {
            self.searcher.clear();
            let shortfall = self.searcher.prepare_for(algorithm).err();
            self.messages.extend(shortfall.map(|error| error.to_string()));
        }
    }

    fn set_hash(&mut self, megabytes: usize) {
        let shortfall = self.searcher.set_hash(megabytes).err();
        self.messages.extend(shortfall.map(|error| error.to_string()));
    }

    fn set_threads(&mut self, threads: usize) {
        let shortfall = self.searcher.set_threads(threads).err();
        self.messages.extend(shortfall.map(|error| error.to_string()));
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
