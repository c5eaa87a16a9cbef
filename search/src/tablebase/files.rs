//! Looking positions up in the files that are sound.

use std::path::Path;
use std::sync::Arc;

use parking_lot::{RwLock, RwLockReadGuard};
use shakmaty::{Board, ByColor, ByRole, CastlingMode, Chess, FromSetup, PositionError};
use shakmaty_syzygy::{Dtz, MaybeRounded, Metric, SyzygyError, Tablebase, Wdl};
use trebuchet_movegen::{Color, Move, Position, Role};

use super::catalogue::Catalogue;
use super::missing::{Missing, MissingTables};

pub(super) struct Files {
    pub catalogue: Arc<Catalogue>,
    missing: MissingTables,
    /// The library cannot forget one table, so it is set up again for each revision of the
    /// catalogue.
    tables: RwLock<(usize, Tablebase<Chess>)>,
}

impl Files {
    pub fn open(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let catalogue = Arc::new(Catalogue::new(folders));
        let missing = MissingTables::new(&catalogue.names(Metric::Wdl));
        Self { tables: RwLock::new((catalogue.revision(), catalogue.tables())), missing, catalogue }
    }

    pub fn counts(&self) -> (usize, usize) {
        (self.catalogue.names(Metric::Wdl).len(), self.catalogue.names(Metric::Dtz).len())
    }

    pub fn largest(&self) -> u32 {
        self.current().1.max_pieces() as u32
    }

    /// Whether the set was opened without a table for the result of `position`.
    pub fn lacks(&self, position: &Position) -> bool {
        let missing = self.missing.get(position);
        if let Some(Missing::New(name)) = &missing {
            self.catalogue.note_missing(Metric::Wdl, name);
        }
        missing.is_some()
    }

    /// The result for the side to move, if the fifty-move count were zero.
    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        self.probe(position, Tablebase::probe_wdl_after_zeroing)
    }

    /// The plies to the next capture, pawn move or mate with best play, if rounded perhaps one too
    /// few: negative for the loser, 0 in a draw, and beyond 100 if the fifty-move rule saves the
    /// loser.
    pub fn dtz(&self, position: &Position) -> Option<MaybeRounded<Dtz>> {
        self.probe(position, Tablebase::probe_dtz)
    }

    pub fn best_move(&self, position: &Position) -> Option<Move> {
        let (best, _) = self.probe(position, Tablebase::best_move)??;
        let uci = best.to_uci(CastlingMode::Standard).to_string();
        position.legal_moves().into_iter().find(|mv| mv.to_uci(false) == uci)
    }

    fn probe<T>(
        &self,
        position: &Position,
        question: impl Fn(&Tablebase<Chess>, &Chess) -> Result<T, SyzygyError>,
    ) -> Option<T> {
        let position = convert(position)?;
        loop {
            let tables = self.current();
            match question(&tables.1, &position) {
                Ok(answer) => return Some(answer),
                Err(error) => self.catalogue.note_failure(&error),
            }
            // If that dropped a table, another folder may have a sound copy.
            if tables.0 == self.catalogue.revision() {
                return None;
            }
        }
    }

    fn current(&self) -> RwLockReadGuard<'_, (usize, Tablebase<Chess>)> {
        let tables = self.tables.read();
        if tables.0 == self.catalogue.revision() {
            return tables;
        }
        drop(tables);
        *self.tables.write() = (self.catalogue.revision(), self.catalogue.tables());
        self.tables.read()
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
