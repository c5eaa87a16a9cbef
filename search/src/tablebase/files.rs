//! Finding and reading the tables, and keeping note of those that fail.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use parking_lot::Mutex;
use shakmaty::{Board, ByColor, ByRole, CastlingMode, Chess, FromSetup, PositionError};
use shakmaty_syzygy::{ProbeError, Syzygy, SyzygyError, TableType, Tablebase, Wdl};
use trebuchet_movegen::{Color, Position, Role};

/// Files are read and not mapped, so that a failing disk is an error and not a crash.
pub(super) struct Files {
    tables: Tablebase<Chess>,
    /// The names of the files with results, and of those with distances.
    names: [HashSet<OsString>; 2],
    problems: Mutex<Problems>,
}

#[derive(Default)]
struct Problems {
    known: BTreeSet<String>,
    untold: Vec<String>,
}

impl Files {
    pub fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let mut files = Self {
            tables: Tablebase::new(),
            names: Default::default(),
            problems: Mutex::default(),
        };
        for folder in folders {
            let folder = folder.as_ref();
            if let Err(error) = files.add_folder(folder) {
                files.note(format!("cannot read the folder `{}`: {error}", folder.display()));
            }
        }
        files
    }

    fn add_folder(&mut self, folder: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let path = entry.path();
            for (index, kind) in [Chess::TBW, Chess::TBZ].into_iter().enumerate() {
                if path.extension().is_some_and(|extension| extension == kind.ext) {
                    match self.add_file(&path, kind) {
                        Ok(()) => _ = self.names[index].insert(entry.file_name()),
                        Err(error) => {
                            self.note(format!("`{}` is left out: {error}", path.display()))
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path, kind: TableType) -> io::Result<()> {
        let mut magic = [0; 4];
        if path.metadata()?.is_file() {
            File::open(path)?.read_exact(&mut magic)?;
        }
        if magic != kind.magic {
            return Err(io::Error::other("it is not a Syzygy table"));
        }
        self.tables.add_file(path)
    }

    pub fn counts(&self) -> (usize, usize) {
        (self.names[0].len(), self.names[1].len())
    }

    pub fn largest(&self) -> u32 {
        self.tables.max_pieces() as u32
    }

    /// The result for the side to move, if the fifty-move count were zero.
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        self.noting_failure(self.tables.probe_wdl_after_zeroing(&convert(position)?))
    }

    /// The plies to the next capture, pawn move or mate with best play, perhaps one too few:
    /// negative for the loser, 0 in a draw, and beyond 100 if the fifty-move rule saves the loser.
    pub fn dtz(&self, position: &Position) -> Option<i32> {
        let dtz = self.noting_failure(self.tables.probe_dtz(&convert(position)?))?;
        Some(dtz.ignore_rounding().0)
    }

    pub fn take_problems(&self) -> Vec<String> {
        std::mem::take(&mut self.problems.lock().untold)
    }

    fn noting_failure<T>(&self, probed: Result<T, SyzygyError>) -> Option<T> {
        probed.map_err(|error| self.note(describe(&error))).ok()
    }

    fn note(&self, problem: String) {
        let mut problems = self.problems.lock();
        if !problems.known.contains(&problem) {
            problems.known.insert(problem.clone());
            problems.untold.push(problem);
        }
    }
}

fn describe(error: &SyzygyError) -> String {
    match error {
        SyzygyError::MissingTable { metric, material } => {
            format!("the {metric} table {material} is missing")
        }
        SyzygyError::ProbeFailed { metric, material, error } => match &**error {
            ProbeError::Read { error } => {
                format!("the {metric} table {material} cannot be read: {error}")
            }
            _ => format!("the {metric} table {material} is damaged"),
        },
        other => other.to_string(),
    }
}

/// `None` with a right to castle, of which the tables know nothing.
fn convert(position: &Position) -> Option<Chess> {
    if position.castling_rooks().any() {
        return None;
    }
    let by_role = ByRole::new_with(|role| {
        shakmaty::Bitboard(position.by_role(Role::ALL[role as usize - 1]).0)
    });
    let by_color = ByColor::new_with(|color| {
        shakmaty::Bitboard(position.by_color(color.fold_wb(Color::White, Color::Black)).0)
    });
    let setup = shakmaty::Setup {
        board: Board::try_from_bitboards(by_role, by_color).ok()?,
        turn: shakmaty::Color::from_white(position.side_to_move() == Color::White),
        ep_square: position.en_passant().map(|square| shakmaty::Square::new(square.index() as u32)),
        ..shakmaty::Setup::empty()
    };
    let chess = Chess::from_setup(setup, CastlingMode::Standard);
    chess.or_else(PositionError::ignore_impossible_check).ok()
}
