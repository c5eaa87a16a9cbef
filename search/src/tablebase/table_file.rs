//! One file of a table: checking it, and dropping it if it is damaged.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, RwLock};
use shakmaty::Chess;
use shakmaty_syzygy::{Metric, Syzygy, Tablebase};

use super::checksum;
use super::remembered::Remembered;

pub(super) type Watcher = Box<dyn Fn(&Path, u64, u64) -> bool + Send + Sync>;

/// What the files of a set report to.
#[derive(Default)]
pub(super) struct Log {
    /// The problems that are known, and those of them that are yet to be told.
    problems: Mutex<(BTreeSet<String>, Vec<String>)>,
    pub revision: AtomicUsize,
    pub is_tainted: AtomicBool,
    pub watcher: RwLock<Option<Watcher>>,
    pub time_in_checks: Mutex<Duration>,
}

pub(super) struct TableFile {
    pub path: PathBuf,
    /// The material, such as `KQvKR`.
    pub name: String,
    pub metric: Metric,
    pub size: u64,
    /// Locked while the file is read, so that other threads wait for the result.
    is_checked: Mutex<bool>,
    pub is_in_use: AtomicBool,
    pub is_dropped: AtomicBool,
    log: Arc<Log>,
}

impl TableFile {
    /// An error unless the file has the beginning, the name and the size of a table.
    pub fn new(path: &Path, metric: Metric, log: &Arc<Log>) -> io::Result<Self> {
        let (metadata, mut magic) = (path.metadata()?, [0; 4]);
        if metadata.is_file() {
            File::open(path)?.read_exact(&mut magic)?;
        }
        if magic != if metric == Metric::Wdl { Chess::TBW.magic } else { Chess::TBZ.magic } {
            return Err(io::Error::other("it is not a Syzygy table"));
        }
        Tablebase::<Chess>::new().add_file(path)?;
        Ok(Self {
            path: path.into(),
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            metric,
            size: metadata.len(),
            is_checked: Mutex::new(false),
            is_in_use: AtomicBool::new(false),
            is_dropped: AtomicBool::new(false),
            log: Arc::clone(log),
        })
    }

    /// For a file so small that reading it costs no more than remembering it.
    pub fn check_at_once(&self) {
        *self.is_checked.lock() = self.accept(checksum::is_intact(&self.path, |_| true));
    }

    /// Takes the result of an earlier check, if the file has not changed since.
    pub fn recall(&self) {
        let mut is_checked = self.is_checked.lock();
        if !*is_checked && let Ok(Some(was)) = Remembered::of(&self.path).map(|it| it.is_intact()) {
            *is_checked = self.accept(Ok(was));
        }
    }

    /// Reads the file whole, unless it is checked. False if the watcher calls that off.
    pub fn check(&self) -> bool {
        let mut is_checked = self.is_checked.lock();
        if !*is_checked {
            // Taken first, so that a change during the check leaves the record out of date.
            let (remembered, mut last) = (Remembered::of(&self.path), Instant::now());
            let mut watch = |read| {
                *self.log.time_in_checks.lock() +=
                    std::mem::replace(&mut last, Instant::now()).elapsed();
                self.log.watcher.read().as_ref().is_none_or(|it| it(&self.path, read, self.size))
            };
            let result = checksum::is_intact(&self.path, &mut watch);
            watch(self.size);
            if let Ok(&is_intact) = result.as_ref()
                && let Err(error) = remembered.and_then(|it| it.save(is_intact))
            {
                self.log.note(format!("the checks of the tables cannot be remembered: {error}"));
            }
            *is_checked = self.accept(result);
        }
        *is_checked
    }

    /// Drops the file if its check failed, and tells whether the check came to an end.
    fn accept(&self, is_intact: io::Result<bool>) -> bool {
        match is_intact {
            Ok(true) => {}
            Ok(false) => self.drop_for("its checksum is wrong"),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return false,
            Err(error) => self.drop_for(&error.to_string()),
        }
        true
    }

    pub fn drop_for(&self, cause: &str) {
        if !self.is_dropped.swap(true, SeqCst) {
            self.log.is_tainted.fetch_or(self.is_in_use.load(SeqCst), SeqCst);
            self.log.revision.fetch_add(1, SeqCst);
            let (metric, name, path) = (self.metric, &self.name, self.path.display());
            self.log.note(format!(
                "the {metric} table {name} is damaged, and `{path}` is left out: {cause}"
            ));
        }
    }
}

impl Log {
    pub fn note(&self, problem: String) {
        let (known, untold) = &mut *self.problems.lock();
        if known.insert(problem.clone()) {
            untold.push(problem);
        }
    }

    pub fn take_problems(&self) -> Vec<String> {
        std::mem::take(&mut self.problems.lock().1)
    }
}
