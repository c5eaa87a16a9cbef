//! What a table's check came to, kept in the user's cache folder while the file stays as it is.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// A file as it is now. Any other record, a torn one too, is of another file or an older state.
pub(super) struct Remembered {
    record: PathBuf,
    state: String,
}

impl Remembered {
    pub fn of(table: &Path) -> io::Result<Self> {
        let (table, cache) = (table.canonicalize()?, dirs::cache_dir());
        let cache = cache.ok_or_else(|| io::Error::other("there is no cache folder"))?;
        let name = cityhash_rs::cityhash_103_128(table.as_os_str().as_encoded_bytes());
        let file = table.metadata()?;
        // A copy or an edit may keep the time of modification, but not this one.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (file.ino(), file.ctime(), file.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = file.created().ok();
        let state = (&table, file.len(), file.modified()?, changed);
        Ok(Self {
            record: cache.join("trebuchet").join("tables").join(format!("{name:032x}")),
            state: format!("Trebuchet table check 1\n{state:?}\n"),
        })
    }

    pub fn is_intact(&self) -> Option<bool> {
        fs::read_to_string(&self.record).ok()?.strip_prefix(&self.state)?.parse().ok()
    }

    pub fn save(&self, is_intact: bool) -> io::Result<()> {
        self.record.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&self.record, format!("{}{is_intact}", self.state))
    }
}
