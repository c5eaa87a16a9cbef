//! The flag of every command that reads a text file.

use std::path::Path;

use trebuchet_movegen::notation::text::{Encoding, Lines, ReadError};

use super::terminal::warn;

#[derive(clap::Args, Clone, Copy)]
pub(super) struct TextArgs {
    /// The encoding of the files read, such as windows-1250 [default: detected]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
}

impl TextArgs {
    /// Opens a file, or standard input for `-`, and says if a code page has to be assumed.
    pub(super) fn open(self, path: impl AsRef<Path>) -> Result<Lines, ReadError> {
        let lines = self.open_quietly(path)?;
        Ok(lines.on_doubt(|doubt| warn(format_args!("{doubt}; --encoding names another"))))
    }

    pub(super) fn open_quietly(self, path: impl AsRef<Path>) -> Result<Lines, ReadError> {
        Ok(Lines::open(path)?.encoding(self.encoding))
    }
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("expected a name such as utf-8, windows-1250, koi8-r or shift_jis")
}
