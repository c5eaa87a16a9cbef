//! The threads of a searcher. All run the same strategy on the same root, as lazy SMP does.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{Receiver, Sender, bounded};
use trebuchet_eval::Evaluator;

use crate::hash_memory::HashMemory;
use crate::job::Job;
use crate::strategy::{Strategy, Thread, ThreadData};
use crate::{Event, Report, pages, strategies, system};

/// The stack of each helper, and enough for a thread that calls
/// [`Searcher::search`](crate::Searcher::search).
pub const STACK_SIZE: usize = 8 << 20;

/// What a thread may come to allocate while it searches.
const ROOM_TO_SEARCH: usize = 1 << 20;
/// Enough for another thread's stack and histories.
const ROOM_TO_START: usize = 2 * STACK_SIZE;
/// Glibc reserves up to 128 MB of addresses for a new thread, and the program must still go on.
const ADDRESSES_TO_SPARE: usize = 160 << 20;

/// Hears the main thread's events.
pub(crate) type Listener<'a> = &'a mut dyn FnMut(&Job, Event<'_>);

/// A [`ThreadPool`] with its evaluator's type erased.
pub(crate) trait Threads: Send {
    fn count(&self) -> usize;

    /// Stops at the first thread that cannot be started.
    fn resize(&mut self, threads: usize) -> io::Result<()>;

    /// Forgets what earlier searches taught the threads.
    fn clear(&mut self);

    /// The finished job and each thread's report, the main thread's first.
    fn search(
        &mut self,
        job: Job,
        hash: &HashMemory,
        listener: Listener,
    ) -> (Arc<Job>, Vec<Report>);
}

/// The caller's thread, and helpers that sleep between searches.
pub(crate) struct ThreadPool<E> {
    /// As it was given, for new helpers to clone.
    evaluator: E,
    main: ThreadData<E>,
    helpers: Vec<Helper<E>>,
}

impl<E: Evaluator> ThreadPool<E> {
    pub fn new(evaluator: E) -> Self {
        Self { main: ThreadData::new(evaluator.clone()), evaluator, helpers: Vec::new() }
    }

    fn run(
        &mut self,
        job: &Arc<Job>,
        strategy: Arc<dyn Strategy<E>>,
        listener: Listener,
    ) -> Vec<Report> {
        self.tell_helpers(|| Order::Search(Arc::clone(job), Arc::clone(&strategy)));
        let listener = &mut |event: Event<'_>| listener(job, event);
        let report = strategy.search(Thread { job, index: 0, listener, data: &mut self.main });
        job.finish();
        [report].into_iter().chain(self.helpers.iter().filter_map(Helper::wait)).collect()
    }

    fn tell_helpers(&self, order: impl Fn() -> Order<E>) {
        self.helpers.iter().for_each(|helper| helper.send(order()));
    }
}

impl<E: Evaluator> Threads for ThreadPool<E> {
    fn count(&self) -> usize {
        1 + self.helpers.len()
    }

    fn resize(&mut self, threads: usize) -> io::Result<()> {
        self.helpers.truncate(threads - 1);
        for index in self.count()..threads {
            // Once a thread runs, a failed allocation would end the process.
            if !pages::has_room(ROOM_TO_START + index * ROOM_TO_SEARCH, ADDRESSES_TO_SPARE) {
                return Err(io::ErrorKind::OutOfMemory.into());
            }
            self.helpers.push(Helper::spawn(index, self.evaluator.clone())?);
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.tell_helpers(|| Order::Clear);
        self.main.clear();
        self.helpers.iter().for_each(|helper| _ = helper.wait());
    }

    fn search(
        &mut self,
        mut job: Job,
        hash: &HashMemory,
        listener: Listener,
    ) -> (Arc<Job>, Vec<Report>) {
        let strategy = strategies::choose(&mut job, hash);
        let job = Arc::new(job);
        let reports = self.run(&job, strategy, listener);
        (job, reports)
    }
}

enum Order<E> {
    Search(Arc<Job>, Arc<dyn Strategy<E>>),
    Clear,
    Quit,
}

struct Helper<E> {
    orders: Sender<Order<E>>,
    /// One answer to each order, and one to being started.
    answers: Receiver<Option<Report>>,
    thread: Option<JoinHandle<()>>,
}

impl<E: Evaluator> Helper<E> {
    fn spawn(index: usize, evaluator: E) -> io::Result<Self> {
        let (orders, inbox) = bounded(1);
        let (outbox, answers) = bounded(1);
        let thread = thread::Builder::new()
            .name(format!("search {index}"))
            .stack_size(STACK_SIZE)
            .spawn(move || serve(index, evaluator, &inbox, &outbox))?;
        let helper = Self { orders, answers, thread: Some(thread) };
        helper.wait();
        Ok(helper)
    }
}

impl<E> Helper<E> {
    /// Waits for the last order to be done, and returns the report if that was a search.
    fn wait(&self) -> Option<Report> {
        self.answers.recv().ok().flatten()
    }

    /// A helper whose evaluator has panicked is simply missing from then on.
    fn send(&self, order: Order<E>) {
        let _ = self.orders.send(order);
    }
}

impl<E> Drop for Helper<E> {
    fn drop(&mut self) {
        self.send(Order::Quit);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve<E>(
    index: usize,
    evaluator: E,
    inbox: &Receiver<Order<E>>,
    outbox: &Sender<Option<Report>>,
) {
    system::join_processor_group(index);
    // Built on its own thread, so that its memory is near the core that uses it.
    let data = &mut ThreadData::new(evaluator);
    let mut answer = None;
    while outbox.send(answer.take()).is_ok() {
        match inbox.recv() {
            Ok(Order::Search(job, strategy)) => {
                answer =
                    Some(strategy.search(Thread { job: &job, index, listener: &mut |_| {}, data }));
            }
            Ok(Order::Clear) => data.clear(),
            Ok(Order::Quit) | Err(_) => return,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use trebuchet_eval::Shannon;
    use trebuchet_movegen::Game;

    use super::*;
    use crate::monitor::Monitor;
    use crate::{Control, Limits, Line, Params, Request, Score};

    /// Looks one ply ahead. The threads share out the moves.
    #[derive(Default)]
    struct Greedy {
        next_move: AtomicUsize,
    }

    impl<E: Evaluator> Strategy<E> for Greedy {
        fn search(&self, Thread { job, index, listener, data }: Thread<'_, E>) -> Report {
            let (game, mut monitor) = (&job.request.game, Monitor::new(job, index, listener));
            let (moves, mut report) = (game.position().legal_moves(), Report::default());
            while let Some(&mv) = moves.get(self.next_move.fetch_add(1, Relaxed)) {
                let child = game.position().play(mv);
                data.evaluator.reset(&child);
                let score = -Score::from_centipawns(data.evaluator.evaluate(&child));
                report.lines.push(Line::new(game, score, &[mv]));
                monitor.count_nodes(1);
            }
            monitor.emit(Event::Iteration(&report));
            report
        }
    }

    #[test]
    fn a_new_search_needs_only_the_strategy_trait() {
        let game = Game::new("4k3/8/8/3q4/4P3/8/8/4K3 w".parse().unwrap());
        let request = Request::new(game, Limits::default());
        let (table, tablebases) =
            (HashMemory::minimal(crate::Algorithm::AlphaBeta).table, Default::default());
        let job = Job::new(&request, Params::default(), &table, &tablebases, &Control::new(), 3);
        let (job, mut pool, mut events) = (Arc::new(job), ThreadPool::new(Shannon), 0);
        pool.resize(3).unwrap();

        let reports = pool.run(&job, Arc::new(Greedy::default()), &mut |_, _| events += 1);
        let lines = reports.iter().flat_map(|report| &report.lines);
        let best = lines.max_by_key(|line| line.score).unwrap().moves[0];
        assert_eq!(request.game.position().san(best), "exd5");
        assert_eq!((reports.len(), events), (3, 1));
        assert_eq!(job.nodes(), request.game.position().count_moves().into());
    }
}
