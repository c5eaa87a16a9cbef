//! Syzygy endgame tables: `catalogue` finds and checks the files, `files` reads them, `root`
//! picks the moves that keep the result, and [`Probing`] answers for positions inside the tree.

mod catalogue;
mod checksum;
mod fifty_moves;
mod files;
mod missing;
mod remembered;
mod root;
mod table_file;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Duration;

use shakmaty_syzygy::Wdl;
use trebuchet_movegen::{Move, Position, Role};

use crate::{Depth, Request, Score};
use files::Files;
use root::Ranking;
use table_file::Log;

/// A set of Syzygy tables, and how to use them. The default has none. Clones share the files.
#[derive(Clone)]
pub struct Tablebases {
    files: Option<Arc<Files>>,
    /// Positions with more pieces than this are not looked up.
    pub probe_limit: u32,
    /// Alpha-beta looks up the largest positions only with this much depth left, to spare the disk.
    pub probe_depth: Depth,
    /// Whether a win that takes too long for the fifty-move rule counts as a draw.
    pub fifty_move_rule: bool,
}

impl Tablebases {
    /// The most pieces that any table has.
    pub const MAX_MEN: u32 = 7;

    /// Uses the tables in `folders` instead of those before. What cannot be used is left out,
    /// and named by [`take_problems`](Self::take_problems). The smallest files are checked against
    /// their checksums now. Of the others only what is probed is read.
    pub fn open(&mut self, folders: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.files = Some(Arc::new(Files::open(folders)));
    }

    /// From now on a search checks a file before it uses it, and works longer to settle a result at
    /// the fifty-move limit. A proof needs both. The check is remembered in the user's cache folder
    /// until the file changes, and its time does not count towards [`Limits::time`](crate::Limits).
    pub fn insist_on_proof(&self) {
        self.files.iter().for_each(|files| files.catalogue.insist_on_proof());
    }

    /// While a file is checked, `watcher` gets its path, the bytes read and its size. If it returns
    /// false the check is called off, and a proof does without the file.
    pub fn watch_checks(&self, watcher: impl Fn(&Path, u64, u64) -> bool + Send + Sync + 'static) {
        if let Some(log) = self.log() {
            *log.watcher.write() = Some(Box::new(watcher));
        }
    }

    /// Checks a file at each step, and tells whether it is sound. One whose check is remembered is
    /// read only if `again`.
    pub fn check_files(&self, again: bool) -> impl ExactSizeIterator<Item = bool> {
        let files = self.files.as_ref().map_or(&[][..], |files| &files.catalogue.files);
        files.iter().map(move |file| {
            if !again {
                file.recall();
            }
            file.check() && !file.is_dropped.load(SeqCst)
        })
    }

    /// Whether a table that searches had used was dropped since the last call. What they remember
    /// may then be wrong, until [`Searcher::clear`](crate::Searcher::clear).
    pub fn take_taint(&self) -> bool {
        self.log().is_some_and(|log| log.is_tainted.swap(false, SeqCst))
    }

    /// The number of files with results, and of those with distances to zeroing.
    pub fn file_counts(&self) -> (usize, usize) {
        self.files.as_ref().map_or((0, 0), |files| files.counts())
    }

    /// The most pieces of any table that was found.
    pub fn largest(&self) -> u32 {
        self.files.as_ref().map_or(0, |files| files.largest())
    }

    /// 1 if the side to move wins, 0 for a draw and -1 if it loses, were the fifty-move count zero.
    pub fn wdl(&self, position: &Position) -> Option<i32> {
        let files = self.files.as_ref().filter(|_| position.occupied().len() <= self.reach())?;
        files.wdl(position).map(|wdl| self.result(wdl))
    }

    /// In a position that is won or lost, the move that comes soonest to a capture or a pawn move
    /// that wins, or puts that off longest.
    pub fn best_move(&self, position: &Position) -> Option<Move> {
        self.wdl(position).filter(|&result| result != 0)?;
        self.files.as_ref()?.best_move(position)
    }

    /// The folders and tables found missing or damaged since the last call. Each is named once.
    pub fn take_problems(&self) -> Vec<String> {
        self.log().map(Log::take_problems).unwrap_or_default()
    }

    fn log(&self) -> Option<&Log> {
        self.files.as_ref().map(|files| &*files.catalogue.log)
    }

    fn time_in_checks(&self) -> Duration {
        self.log().map(|log| *log.time_in_checks.lock()).unwrap_or_default()
    }

    /// 1 for a win, 0 for a draw and -1 for a loss.
    fn result(&self, wdl: Wdl) -> i32 {
        match wdl {
            Wdl::CursedWin | Wdl::BlessedLoss if self.fifty_move_rule => 0,
            _ => wdl.signum(),
        }
    }

    fn reach(&self) -> u32 {
        self.largest().min(self.probe_limit)
    }
}

impl Default for Tablebases {
    fn default() -> Self {
        Self { files: None, probe_limit: Self::MAX_MEN, probe_depth: 1, fifty_move_rule: true }
    }
}

/// The tables as one search uses them.
pub(crate) struct Probing {
    tables: Tablebases,
    /// The most pieces with which the tree is looked up: 0 if it is not.
    pieces: u32,
    /// Whether only those are, with no table.
    knows_basic_mates: bool,
    /// Present if the root itself is in the tables.
    ranking: Option<Ranking>,
    hits: AtomicU64,
    earlier_checks: Duration,
}

impl Probing {
    /// Narrows the request's moves to those that keep the root's result.
    pub fn begin(tables: &Tablebases, request: &mut Request) -> Self {
        let (is_wanted, earlier_checks) = (request.limits.mate.is_none(), tables.time_in_checks());
        let ranking = is_wanted.then(|| Ranking::new(tables, request)).flatten();
        if let Some(ranking) = &ranking {
            request.root_moves = Some(ranking.best_moves(request.lines));
        }
        // Once the root's moves are safe, looking up the tree would only hide the mate.
        let is_needed = ranking.as_ref().is_none_or(|ranking| !ranking.knows_distances);
        let pieces = if is_wanted && is_needed { tables.reach() } else { 0 };
        let knows_basic_mates = request.knows_basic_mates && pieces < 3 && ranking.is_none();
        let pieces = if knows_basic_mates { 3 } else { pieces };
        let hits = AtomicU64::new(ranking.as_ref().map_or(0, Ranking::len) as u64);
        Self { tables: tables.clone(), pieces, knows_basic_mates, ranking, hits, earlier_checks }
    }

    /// How long this search has waited for files to be checked.
    pub fn time_in_checks(&self) -> Duration {
        self.tables.time_in_checks() - self.earlier_checks
    }

    /// The value of a position `ply` plies from the root. The tables' results hold only just
    /// after a capture or a pawn move.
    #[inline(always)]
    pub fn probe(&self, position: &Position, ply: usize) -> Option<Score> {
        if position.occupied().len() > self.pieces || position.halfmove_clock() != 0 {
            return None;
        }
        self.look_up(position, ply)
    }

    /// Whether a look-up is worth its cost with so much depth left.
    #[inline(always)]
    pub fn is_worth_probing(&self, position: &Position, depth: Depth) -> bool {
        depth >= self.tables.probe_depth || position.occupied().len() < self.pieces
    }

    #[cold]
    #[inline(never)]
    fn look_up(&self, position: &Position, ply: usize) -> Option<Score> {
        if position.is_checkmate() {
            return None;
        } else if self.knows_basic_mates {
            return is_basic_mate(position).then(|| Score::from_tablebase(-1, ply));
        }
        let wdl =
            self.tables.files.as_ref().filter(|files| !files.lacks(position))?.wdl(position)?;
        self.hits.fetch_add(1, Relaxed);
        Some(Score::from_tablebase(self.tables.result(wdl), ply))
    }

    pub fn hits(&self) -> u64 {
        self.hits.load(Relaxed)
    }
}

/// Whether the mover's bare king faces a queen or a rook that it cannot take, and is not stalemated.
fn is_basic_mate(position: &Position) -> bool {
    let (winner, moves) = (!position.side_to_move(), position.legal_moves());
    (position.pieces(winner, Role::Queen) | position.pieces(winner, Role::Rook)).any()
        && !moves.is_empty()
        && !moves.iter().any(|mv| mv.is_noisy())
}
