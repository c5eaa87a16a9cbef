//! Helper threads for lazy SMP. They search the same root, and help only through the table.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{Receiver, Sender, bounded};

use crate::Report;
use crate::job::Job;
use crate::worker::Factory;

/// The stack of each helper, and enough for a thread that calls
/// [`Searcher::search`](crate::Searcher::search).
pub const STACK_SIZE: usize = 8 << 20;

enum Order {
    Search(Arc<Job>),
    Clear,
    Rebuild(Factory),
    Quit,
}

/// A thread that sleeps between searches.
pub(crate) struct Helper {
    orders: Sender<Order>,
    /// One answer to each order, and one to being started.
    answers: Receiver<Option<Report>>,
    thread: Option<JoinHandle<()>>,
}

impl Helper {
    pub fn spawn(index: usize, factory: Factory) -> io::Result<Self> {
        let (orders, inbox) = bounded(1);
        let (outbox, answers) = bounded(1);
        let thread = thread::Builder::new()
            .name(format!("search {index}"))
            .stack_size(STACK_SIZE)
            .spawn(move || serve(index, &factory, &inbox, &outbox))?;
        let helper = Self { orders, answers, thread: Some(thread) };
        helper.wait();
        Ok(helper)
    }

    pub fn start_search(&self, job: &Arc<Job>) {
        self.send(Order::Search(Arc::clone(job)));
    }

    pub fn start_clearing(&self) {
        self.send(Order::Clear);
    }

    pub fn start_rebuilding(&self, factory: &Factory) {
        self.send(Order::Rebuild(Arc::clone(factory)));
    }

    /// Waits for what was last started, and returns the report if that was a search.
    pub fn wait(&self) -> Option<Report> {
        self.answers.recv().ok().flatten()
    }

    /// A helper whose evaluator has panicked is simply missing from then on.
    fn send(&self, order: Order) {
        let _ = self.orders.send(order);
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.send(Order::Quit);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(
    index: usize,
    factory: &Factory,
    inbox: &Receiver<Order>,
    outbox: &Sender<Option<Report>>,
) {
    // Built on its own thread, so that its memory is near the core that uses it.
    let mut worker = factory();
    let mut answer = None;
    while outbox.send(answer.take()).is_ok() {
        match inbox.recv() {
            Ok(Order::Search(job)) => answer = Some(worker.search(&job, index, &mut |_| {})),
            Ok(Order::Clear) => worker.clear(),
            Ok(Order::Rebuild(factory)) => worker = factory(),
            Ok(Order::Quit) | Err(_) => return,
        }
    }
}
