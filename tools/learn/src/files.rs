//! Writing a file so that a kill or a full disk leaves the old one, or the whole new one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Lets `write` fill a temporary file beside `path`, and then renames it.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let name_file =
        |cause: io::Error| io::Error::new(cause.kind(), format!("{}: {cause}", path.display()));
    // A rename would put a plain file in the place of a device.
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(name_file(io::Error::other("not a plain file")));
    }
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let result = File::create(&draft).and_then(|file| {
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        fs::rename(&draft, path)
    });
    if result.is_err() {
        let _ = fs::remove_file(&draft);
    }
    result.map_err(name_file)
}
