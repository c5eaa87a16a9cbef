//! The files of the tables: finding them, and deciding which must be checked before their use.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{fs, io};

use shakmaty::Chess;
use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile};
use shakmaty_syzygy::{Metric, ProbeError, Syzygy, SyzygyError, Tablebase};

use super::table_file::{Log, TableFile};

/// This many bytes of the smallest files are checked at once. That takes milliseconds, and covers
/// all tables of up to four pieces.
const CHECKED_AT_ONCE: u64 = 8 << 20;

pub(super) struct Catalogue {
    /// Of two copies of a table, the later is used.
    pub files: Vec<TableFile>,
    by_path: HashMap<PathBuf, usize>,
    pub log: Arc<Log>,
    /// Whether a probe waits for the check of its file.
    is_for_proof: AtomicBool,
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
            if total <= CHECKED_AT_ONCE {
                file.check_at_once();
            }
        }
        Self {
            by_path: files.iter().map(|file| file.path.clone()).zip(0..).collect(),
            files,
            log,
            is_for_proof: AtomicBool::new(false),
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
        if !self.is_for_proof.swap(true, SeqCst) {
            // Files that are already open must wait too.
            self.log.revision.fetch_add(1, SeqCst);
        }
    }

    pub fn is_for_proof(&self) -> bool {
        self.is_for_proof.load(SeqCst)
    }

    /// Names the table that a probe missed, or drops the one that it could not read.
    pub fn note_failure(&self, failure: &SyzygyError) {
        match failure {
            SyzygyError::MissingTable { metric, material } => {
                self.note_missing(*metric, &material.to_string());
            }
            SyzygyError::ProbeFailed { metric, material, error } => {
                let cause = match &**error {
                    ProbeError::Read { error } if error.kind() == io::ErrorKind::Interrupted => {
                        return;
                    }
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

    fn copies(&self, metric: Metric, name: &str) -> impl Iterator<Item = &TableFile> {
        self.files.iter().filter(move |file| {
            let is_swapped = || file.name.rsplit('v').eq(name.split('v'));
            file.metric == metric && (file.name == name || is_swapped())
        })
    }

    fn sound_files(&self) -> impl Iterator<Item = &TableFile> {
        self.files.iter().filter(|file| !file.is_dropped.load(SeqCst))
    }

    fn file(&self, path: &Path) -> io::Result<&TableFile> {
        Ok(&self.files[*self.by_path.get(path).ok_or(io::ErrorKind::NotFound)?])
    }
}

/// The library opens each file when it first needs it, which is the moment to check it.
impl Filesystem for Catalogue {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        Ok(self.file(path)?.size)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        OsFilesystem::new().read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        let file = self.file(path)?;
        file.recall();
        if self.is_for_proof() && !file.check() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if file.is_dropped.load(SeqCst) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        file.is_in_use.store(true, SeqCst);
        map(path)
    }
}

/// A mapped file needs no handle, of which a system may allow fewer than there are tables.
#[cfg(target_pointer_width = "64")]
#[expect(unsafe_code)]
fn map(path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
    // Mapping takes a handle for a moment, and many threads at once could run out of them.
    static TURN: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
    let _turn = TURN.lock();
    // SAFETY: nothing here writes to a table, and the manual forbids changing one that is in use.
    let files = unsafe { shakmaty_syzygy::filesystem::MmapFilesystem::new() };
    files.with_advise_random(true).open(path)
}

/// The tables would not fit the address space.
#[cfg(not(target_pointer_width = "64"))]
fn map(path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
    OsFilesystem::new().with_advise_random(true).open(path)
}

fn add_folder(folder: &Path, files: &mut Vec<TableFile>, log: &Arc<Log>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        for (metric, kind) in [(Metric::Wdl, Chess::TBW), (Metric::Dtz, Chess::TBZ)] {
            if path.extension().is_some_and(|extension| extension == kind.ext) {
                match TableFile::new(&path, metric, log) {
                    Ok(file) => files.push(file),
                    Err(error) => log.note(format!("`{}` is left out: {error}", path.display())),
                }
            }
        }
    }
    Ok(())
}
