//! Working on a stream with several threads, with the results in its order.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::{io, thread};

use crossbeam::channel::{Sender, bounded, unbounded};
use trebuchet_search::STACK_SIZE;

/// For each further thread, this many results may wait behind a slow one. It bounds the memory.
const BACKLOG: usize = 16;

/// Gives each of `workers` a thread, and hands what they make of `items` to `consume` until that
/// breaks. One worker reads no item ahead, so it can answer a pipe line by line.
pub(super) fn map<T: Send, R: Send>(
    mut items: impl Iterator<Item = T>,
    workers: Vec<impl FnMut(T) -> R + Send>,
    mut consume: impl FnMut(R) -> ControlFlow<()>,
) -> io::Result<()> {
    let window = 1 + BACKLOG * workers.len().saturating_sub(1);
    thread::scope(|scope| {
        let (jobs, queue) = unbounded::<(T, Sender<R>)>();
        for mut work in workers {
            let queue = queue.clone();
            thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || {
                queue.iter().for_each(|(item, reply)| _ = reply.send(work(item)));
            })?;
        }
        drop(queue);
        let mut pending = VecDeque::new();
        loop {
            for item in items.by_ref().take(window - pending.len()) {
                let (reply, result) = bounded(1);
                _ = jobs.send((item, reply));
                pending.push_back(result);
            }
            let result = pending.pop_front().and_then(|result| result.recv().ok());
            if result.is_none_or(|result| consume(result).is_break()) {
                return Ok(());
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn an_endless_stream_comes_in_order_and_is_read_only_a_little_ahead() {
        let (read, mut done) = (Cell::new(0), 0);
        let items = (0..).inspect(|_| read.set(read.get() + 1));
        let consume = |square| {
            assert!(square == done * done && read.get() <= done + 1 + 2 * BACKLOG);
            done += 1;
            if done < 200 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        map(items, vec![|number: usize| number * number; 3], consume).unwrap();
        assert_eq!(done, 200);
    }
}
