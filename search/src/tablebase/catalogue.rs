//! The files of the tables: finding them, verifying them, and dropping those that are damaged.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Once, OnceLock, Weak};
use std::thread;

use parking_lot::Mutex;
use shakmaty::Chess;
use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile};
use shakmaty_syzygy::{Metric, ProbeError, Syzygy, SyzygyError, Tablebase};

use super::checksum;

/// This many bytes of the smallest files are verified at once. That takes milliseconds, and covers
/// all tables of up to four pieces.
const VERIFIED_AT_ONCE: u64 = 8 << 20;

pub(super) struct Catalogue {
    /// Of two copies of a table, the later is used.
    files: Vec<Arc<TableFile>>,
    by_path: HashMap<PathBuf, usize>,
    log: Arc<Log>,
    /// Whether a probe waits for the checksum of its file.
    is_for_proof: AtomicBool,
    /// The queue of the thread that verifies files in the background.
    verifier: OnceLock<Sender<Weak<TableFile>>>,
}

#[derive(Default)]
struct Log {
    /// The problems that are known, and those of them that are yet to be told.
    problems: Mutex<(BTreeSet<String>, Vec<String>)>,
    revision: AtomicUsize,
    is_tainted: AtomicBool,
}

struct TableFile {
    path: PathBuf,
    /// The material, such as `KQvKR`.
    name: String,
    metric: Metric,
    size: u64,
    verification: Once,
    is_in_use: AtomicBool,
    is_dropped: AtomicBool,
    log: Arc<Log>,
}

impl Catalogue {
    pub fn new(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let (log, mut files) = (Arc::<Log>::default(), Vec::new());
        for folder in folders {
            let folder = folder.as_ref();
            if let Err(error) = add_folder(folder, &mut files, &log) {
                log.note(format!("cannot read the folder `{}`: {error}", folder.display()));
            }
        }
        let mut paths = HashSet::new();
        files.retain(|file| paths.insert(file.path.clone()));
        files.sort_by_key(|file| file.size);
        let mut total = 0;
        for file in &files {
            total += file.size;
            if total <= VERIFIED_AT_ONCE {
                file.verify();
            }
        }
        Self {
            by_path: files.iter().map(|file| file.path.clone()).zip(0..).collect(),
            files,
            log,
            is_for_proof: AtomicBool::new(false),
            verifier: OnceLock::new(),
        }
    }

    /// The tables that are not known to be damaged.
    pub fn tables(self: &Arc<Self>) -> Tablebase<Chess> {
        let mut tables = Tablebase::with_filesystem(self.clone());
        for file in self.sound_files() {
            // Its name and size were accepted when it was found.
            let _ = tables.add_file(&file.path);
        }
        tables
    }

    /// Changes whenever [`tables`](Self::tables) must be called again.
    pub fn revision(&self) -> usize {
        self.log.revision.load(SeqCst)
    }

    /// The endings, such as `KQvKR`, that have a sound table.
    pub fn names(&self, metric: Metric) -> HashSet<&str> {
        let files = self.sound_files().filter(|file| file.metric == metric);
        files.map(|file| file.name.as_str()).collect()
    }

    pub fn insist_on_proof(&self) {
        self.is_for_proof.store(true, SeqCst);
        // Files that are already open must wait too.
        self.log.revision.fetch_add(1, SeqCst);
    }

    pub fn is_for_proof(&self) -> bool {
        self.is_for_proof.load(SeqCst)
    }

    pub fn take_problems(&self) -> Vec<String> {
        std::mem::take(&mut self.log.problems.lock().1)
    }

    pub fn take_taint(&self) -> bool {
        self.log.is_tainted.swap(false, SeqCst)
    }

    /// Names the table that a probe missed, or drops the one that it could not read.
    pub fn note_failure(&self, failure: &SyzygyError) {
        match failure {
            SyzygyError::MissingTable { metric, material } => {
                self.note_missing(*metric, &material.to_string());
            }
            SyzygyError::ProbeFailed { metric, material, error } => {
                let cause = match &**error {
                    ProbeError::Read { error } => error.to_string(),
                    _ => "it cannot be decoded".to_owned(),
                };
                let name = material.to_string();
                let used = self.copies(*metric, &name).filter(|file| file.is_in_use.load(SeqCst));
                used.for_each(|file| file.drop_for(&cause));
            }
            SyzygyError::Castling | SyzygyError::TooManyPieces => {}
        }
    }

    pub fn note_missing(&self, metric: Metric, name: &str) {
        // A dropped table has been named already.
        if self.copies(metric, name).next().is_none() {
            self.log.note(format!("the {metric} table {name} is missing"));
        }
    }

    fn copies(&self, metric: Metric, name: &str) -> impl Iterator<Item = &Arc<TableFile>> {
        self.files.iter().filter(move |file| {
            let is_swapped = || file.name.rsplit('v').eq(name.split('v'));
            file.metric == metric && (file.name == name || is_swapped())
        })
    }

    fn sound_files(&self) -> impl Iterator<Item = &Arc<TableFile>> {
        self.files.iter().filter(|file| !file.is_dropped.load(SeqCst))
    }

    fn index_of(&self, path: &Path) -> io::Result<usize> {
        self.by_path.get(path).copied().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn verify_later(&self, file: &Arc<TableFile>) {
        let queue = self.verifier.get_or_init(|| {
            let (queue, files) = mpsc::channel::<Weak<TableFile>>();
            let work =
                move || files.iter().flat_map(|file| file.upgrade()).for_each(|file| file.verify());
            if let Err(error) = thread::Builder::new().spawn(work) {
                self.log.note(format!("the larger tables cannot be verified: {error}"));
            }
            queue
        });
        let _ = queue.send(Arc::downgrade(file));
    }
}

/// The library opens each file when it first needs it, which is the moment to verify it.
impl Filesystem for Catalogue {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        Ok(self.files[self.index_of(path)?].size)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        OsFilesystem::new().read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        let file = &self.files[self.index_of(path)?];
        if self.is_for_proof() {
            file.verify();
        }
        if file.is_dropped.load(SeqCst) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        if !file.is_in_use.swap(true, SeqCst) && !file.verification.is_completed() {
            self.verify_later(file);
        }
        map(path)
    }
}

/// A mapped file needs no handle, of which a system may allow fewer than there are tables.
#[cfg(target_pointer_width = "64")]
#[expect(unsafe_code)]
fn map(path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
    // Mapping takes a handle for a moment, and many threads at once could run out of them.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    // SAFETY: nothing here writes to a table, and the manual forbids changing one that is in use.
    unsafe { shakmaty_syzygy::filesystem::MmapFilesystem::new() }.open(path)
}

/// The tables would not fit the address space.
#[cfg(not(target_pointer_width = "64"))]
fn map(path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
    OsFilesystem::new().open(path)
}

fn add_folder(folder: &Path, files: &mut Vec<Arc<TableFile>>, log: &Arc<Log>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        for (metric, kind) in [(Metric::Wdl, Chess::TBW), (Metric::Dtz, Chess::TBZ)] {
            if path.extension().is_some_and(|extension| extension == kind.ext) {
                match size_of_table(&path, kind.magic) {
                    Ok(size) => files.push(Arc::new(TableFile::new(&path, metric, size, log))),
                    Err(error) => log.note(format!("`{}` is left out: {error}", path.display())),
                }
            }
        }
    }
    Ok(())
}

/// An error unless the file has the beginning, the name and the size of a table.
fn size_of_table(path: &Path, expected: [u8; 4]) -> io::Result<u64> {
    let (metadata, mut magic) = (path.metadata()?, [0; 4]);
    if metadata.is_file() {
        File::open(path)?.read_exact(&mut magic)?;
    }
    if magic != expected {
        return Err(io::Error::other("it is not a Syzygy table"));
    }
    Tablebase::<Chess>::new().add_file(path)?;
    Ok(metadata.len())
}

impl TableFile {
    fn new(path: &Path, metric: Metric, size: u64, log: &Arc<Log>) -> Self {
        Self {
            path: path.into(),
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            metric,
            size,
            verification: Once::new(),
            is_in_use: AtomicBool::new(false),
            is_dropped: AtomicBool::new(false),
            log: Arc::clone(log),
        }
    }

    fn verify(&self) {
        self.verification.call_once(|| match checksum::is_intact(&self.path) {
            Ok(true) => {}
            Ok(false) => self.drop_for("its checksum is wrong"),
            Err(error) => self.drop_for(&error.to_string()),
        });
    }

    fn drop_for(&self, cause: &str) {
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
    fn note(&self, problem: String) {
        let (known, untold) = &mut *self.problems.lock();
        if known.insert(problem.clone()) {
            untold.push(problem);
        }
    }
}
