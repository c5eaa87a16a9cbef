//! How threads share one search for mate, as in ABDADA: each walks the same tree, and leaves till last the
//! moves that another is working on. The results pass through the table.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::monitor::Stopped;

pub(crate) struct Team {
    /// The keys of the positions in work. A lost or false mark only costs time.
    marks: Box<[AtomicU64]>,
    /// Raised when nothing is left to do but the proof.
    pub(super) is_proving: AtomicBool,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        let marks = (0..256 * (threads - 1)).map(|_| AtomicU64::new(0)).collect();
        Self { marks, is_proving: AtomicBool::new(false) }
    }

    /// The first answer that `test` gives for any of the `candidates`. Those that are worth sharing
    /// have a `key`.
    #[inline(always)]
    pub(super) fn first<C: Copy, A>(
        &self,
        candidates: impl Iterator<Item = C>,
        key: impl Fn(C) -> Option<u64>,
        mut test: impl FnMut(C) -> Result<Option<A>, Stopped>,
    ) -> Result<Option<A>, Stopped> {
        let mut deferred = Vec::new();
        for (index, candidate) in candidates.enumerate() {
            let key = if self.marks.is_empty() { None } else { key(candidate) };
            if index > 0 && key.is_some_and(|key| self.is_busy_with(key)) {
                deferred.push(candidate);
                continue;
            }
            let answer = self.with_mark(
                key,
                #[inline(always)]
                || test(candidate),
            );
            if !matches!(answer, Ok(None)) {
                return answer;
            }
        }
        deferred.into_iter().find_map(|candidate| test(candidate).transpose()).transpose()
    }

    #[inline(always)]
    pub(super) fn with_mark<T>(&self, key: Option<u64>, work: impl FnOnce() -> T) -> T {
        let key = key.filter(|_| !self.marks.is_empty());
        key.inspect(|&key| self.slot(key).store(key, Relaxed));
        let result = work();
        key.inspect(|&key| self.slot(key).store(0, Relaxed));
        result
    }

    #[inline(always)]
    pub(super) fn is_busy_with(&self, key: u64) -> bool {
        !self.marks.is_empty() && self.slot(key).load(Relaxed) == key
    }

    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.marks[key as u32 as usize % self.marks.len()]
    }
}
