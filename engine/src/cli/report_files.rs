//! The files of `--html` and `--pgn`, which wait in temporary files and are replaced at the end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use same_file::Handle;
use tempfile::tempfile;
use trebuchet_movegen::notation::text::{Lines, MAX_LINE};
use trebuchet_output::{Kind, Output, is_pgn_marker};
use trebuchet_study::{Page, Report};

const NO_ROOM: &str = "cannot write a temporary file";

#[derive(clap::Args)]
pub(super) struct FileArgs {
    /// Also write a page with a board to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the input as PGN, with scores, findings and lines added
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
}

pub(super) struct Files {
    html: Option<(Output, Page)>,
    pgn: Option<(Output, Games)>,
}

/// A copy of the input, and the games that replace parts of it.
struct Games {
    input: File,
    reported: File,
    /// For each reported game, its length and the bytes of the input that it replaces.
    places: Vec<(usize, Range<usize>)>,
}

impl FileArgs {
    pub(super) fn claim(&self, input: &str) -> anyhow::Result<Files> {
        let [html, pgn] =
            [&self.html, &self.pgn].map(|path| std::path::absolute(path.as_ref()?).ok());
        ensure!(html.is_none() || html != pgn, "--html and --pgn name the same file");
        let mut files = Files { html: None, pgn: None };
        if let Some(path) = &self.html {
            files.html = Some((Output::claim(path, Kind::Page)?, Page::default()));
        }
        if let Some(path) = &self.pgn {
            let output = Output::claim(path, Kind::AnalysedGames)?;
            // To open a pipe would wait for its other end.
            let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
            let source = if input == "-" { Handle::stdin().ok() } else { handle(input.as_ref()) };
            let is_the_input = source.is_some() && source == handle(path);
            ensure!(!is_the_input, "--pgn: {} is the input; name another file", path.display());
            let (input, reported) = (tempfile().context(NO_ROOM)?, tempfile().context(NO_ROOM)?);
            let games = Games { input, reported, places: Vec::new() };
            files.pgn = Some((output, games));
        }
        Ok(files)
    }
}

impl Files {
    /// Where the text of the input must go as it is read.
    pub(super) fn copy_of_the_input(&self) -> io::Result<Option<File>> {
        self.pgn.as_ref().map(|(_, games)| games.input.try_clone()).transpose()
    }

    /// A report on a game of a PGN file has that game's `place` in the input.
    pub(super) fn add(
        &mut self,
        report: &impl Report,
        place: Option<Range<usize>>,
    ) -> anyhow::Result<()> {
        if let Some((_, page)) = &mut self.html {
            page.add(&report.section()).context(NO_ROOM)?;
        }
        if let Some((_, games)) = &mut self.pgn {
            let game = report.pgn();
            games.reported.write_all(game.as_bytes()).context(NO_ROOM)?;
            games.places.extend(place.map(|place| (game.len(), place)));
        }
        Ok(())
    }

    pub(super) fn add_unusable(&mut self, error: &anyhow::Error) -> anyhow::Result<()> {
        let Some((_, page)) = &mut self.html else { return Ok(()) };
        page.add_unusable(&error.to_string()).context(NO_ROOM)
    }

    /// `rest` is what was not reached of a PGN file. Of any other input only the reports are written.
    pub(super) fn save(self, rest: Option<Lines>) -> anyhow::Result<()> {
        let html =
            self.html.map_or(Ok(()), |(output, page)| output.replace(|file| page.write(file)));
        if let Some((output, games)) = self.pgn {
            let is_copied = rest.is_some();
            let unread = rest.into_iter().flatten().find_map(Result::err);
            output.replace(|file| games.write(is_copied, file))?;
            unread.map_or(Ok(()), Err)?;
        }
        Ok(html?)
    }
}

impl Games {
    fn write(mut self, is_copied: bool, file: &mut dyn Write) -> io::Result<()> {
        self.input.rewind().and(self.reported.rewind())?;
        let [mut input, mut reported] = [self.input, self.reported].map(BufReader::new);
        let mut copied = 0;
        for (length, place) in self.places {
            copy(input.by_ref().take((place.start - copied) as u64), file)?;
            copy(reported.by_ref().take(length as u64), file)?;
            input.seek_relative(place.len() as i64)?;
            copied = place.end;
        }
        copy(if is_copied { input } else { reported }, file)
    }
}

/// Leaves out the marker of an earlier run, since the new file gets its own.
fn copy(mut text: impl BufRead, file: &mut dyn Write) -> io::Result<()> {
    let mut line = Vec::new();
    while text.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut line)? > 0 {
        if !is_pgn_marker(&line) {
            file.write_all(&line)?;
        }
        line.clear();
    }
    Ok(())
}
