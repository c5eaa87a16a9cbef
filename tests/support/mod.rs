//! What the black-box tests share.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub const BINARY: &str = env!("CARGO_BIN_EXE_trebuchet");

pub fn run(arguments: &[&str]) -> Output {
    let mut command = Command::new(BINARY);
    // The checks of temporary tables do not belong in the user's cache.
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.args(arguments).output().expect("the program starts")
}

/// What a command that must succeed prints.
pub fn stdout(arguments: &[&str]) -> String {
    let output = run(arguments);
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("the output is UTF-8")
}

/// What a command that must go on to its report prints beside it.
pub fn warnings(arguments: &[&str]) -> String {
    let output = run(arguments);
    let warnings = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(!output.stdout.is_empty(), "{arguments:?}: {warnings}");
    warnings
}

/// What a command prints with `--json`.
pub fn json(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_str(&stdout(&[arguments, &["--json"]].concat())).expect("the output is JSON")
}

/// The message of a command that must fail without a panic.
pub fn failure(arguments: &[&str]) -> String {
    let output = run(arguments);
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments:?}: {message}");
    message
}

/// A path in the folder of public test data.
pub fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TREBUCHET_DATA").expect("TREBUCHET_DATA is set")).join(path)
}

/// Copies the endgame tables whose names are wanted, as files that can be written to.
pub fn copy_tables(folder: &Path, is_wanted: impl Fn(&str) -> bool) {
    std::fs::create_dir_all(folder).expect("the folder is writable");
    for entry in std::fs::read_dir(data("syzygy")).expect("the data is there").flatten() {
        if is_wanted(&entry.file_name().to_string_lossy()) {
            let bytes = std::fs::read(entry.path()).expect("the data is there");
            std::fs::write(folder.join(entry.file_name()), bytes).expect("the folder is writable");
        }
    }
}

/// A temporary file whose name ends in `suffix`.
pub fn file_with(suffix: &str, content: impl AsRef<[u8]>) -> TemporaryFile {
    let path = tempfile::Builder::new()
        .suffix(suffix)
        .tempfile()
        .expect("the folder is writable")
        .into_temp_path();
    std::fs::write(&path, content).expect("the folder is writable");
    TemporaryFile(path)
}

/// A file that is removed when this is dropped.
pub struct TemporaryFile(tempfile::TempPath);

impl TemporaryFile {
    pub fn name(&self) -> &str {
        self.0.to_str().expect("the temporary folder has a UTF-8 name")
    }
}
