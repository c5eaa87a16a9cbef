//! The one layout of [`columns`], and the one rule for every file that Trebuchet writes.
//!
//! A path may be written if nothing is there, if the file is empty, or if Trebuchet wrote it,
//! nobody has written in it since, and it is of the same [`Kind`]. Anything else is refused and left as it was.
//!
//! ```
//! use trebuchet_output::{Kind, Output};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("weights.txt");
//! let output = Output::claim(&path, Kind::Weights)?;
//! // The long work goes here.
//! output.replace(|file| writeln!(file, "trebuchet weights 1\nend"))?;
//! assert!(Output::claim(&path, Kind::Network).is_err());
//! # Ok::<(), std::io::Error>(())
//! ```

mod columns;
mod kind;
mod marker;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

pub use columns::columns;
pub use kind::Kind;
use marker::State;
pub use marker::{is_pgn_marker, write_marked};
use tempfile::NamedTempFile;

/// A path at which a file of one kind may be written. Every error names the path.
#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    kind: Kind,
}

impl Output {
    /// Applies the rule, and makes sure that the path can be written. It changes nothing, so call
    /// it before the work starts.
    pub fn claim(path: impl Into<PathBuf>, kind: Kind) -> io::Result<Self> {
        let output = Self { path: path.into(), kind };
        output.naming_the_path(|| {
            let target = output.target()?;
            let needs_its_folder = !kind.is_appended() || !target.exists();
            needs_its_folder.then(|| draft_beside(&target)).transpose()
        })?;
        Ok(output)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts what `write` writes in the file's place in one step, so that a kill or a full disk
    /// leaves the old file or the whole new one.
    pub fn replace(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        self.naming_the_path(|| {
            // Hours may have passed since the claim.
            let target = self.target()?;
            let draft = draft_beside(&target)?;
            if let Ok(old) = fs::metadata(&target) {
                draft.as_file().set_permissions(old.permissions())?;
            }
            let mut writer = BufWriter::new(draft.as_file());
            write_marked(self.kind, &mut writer, write)?;
            writer.into_inner()?.sync_all()?;
            draft.persist(target)?;
            Ok(())
        })
    }

    /// Opens or creates the file, for adding to its end.
    pub fn append(&self) -> io::Result<File> {
        self.naming_the_path(|| File::options().append(true).create(true).open(self.target()?))
    }

    /// The file to write, if the rule allows it. A link is followed, so that it stays a link.
    fn target(&self) -> io::Result<PathBuf> {
        let refuse = |why: &str| Err(io::Error::other(why));
        let metadata = match fs::metadata(&self.path) {
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            Err(_) if self.path.is_symlink() => return refuse("it is a link to a missing file"),
            Err(_) if self.is_in_a_folder() => return Ok(self.path.clone()),
            Err(_) => return refuse("there is no such folder"),
            Ok(metadata) => metadata,
        };
        if metadata.is_dir() {
            return refuse("it is a folder, not a file");
        }
        if !metadata.is_file() {
            // A pipe or a terminal holds nothing to lose, and a match can do without resuming.
            let is_allowed = self.kind == Kind::MatchGames && is_stream(metadata.file_type());
            return if is_allowed { Ok(self.path.clone()) } else { refuse("it is not a file") };
        }
        match marker::state(self.kind, File::open(&self.path)?)? {
            State::Intact => {}
            State::Edited => return refuse("it was changed after Trebuchet wrote it"),
            _ if metadata.len() == 0 || self.kind.is_held_by(File::open(&self.path)?)? => {}
            State::Unmarked => {
                return refuse(&format!("it holds something else, not {}", self.kind));
            }
        }
        // A rename would get past the file's write protection.
        if metadata.permissions().readonly() {
            return refuse("it is read-only");
        }
        File::options().append(true).open(&self.path)?;
        fs::canonicalize(&self.path)
    }

    fn is_in_a_folder(&self) -> bool {
        !self.path.to_string_lossy().ends_with(path::is_separator) && folder(&self.path).is_dir()
    }

    fn naming_the_path<T>(&self, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        work().map_err(|cause| {
            io::Error::new(cause.kind(), format!("cannot write {}: {cause}", self.path.display()))
        })
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file that is removed unless it is persisted. It gets the permissions of any new file, where
/// `tempfile` would keep it private.
fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".trebuchet-")
        .make_in(folder(target), |path| File::create_new(path))
}

#[cfg(unix)]
fn is_stream(file_type: fs::FileType) -> bool {
    use std::os::unix::fs::FileTypeExt;
    file_type.is_fifo() || file_type.is_char_device()
}

#[cfg(not(unix))]
fn is_stream(_: fs::FileType) -> bool {
    true
}
