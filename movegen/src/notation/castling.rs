//! Whether a file's `KQkq` means Chess960, or was left standing after the king had moved.

use super::FenError;
use crate::{Bitboard, Color, Position, Role, attacks};

/// A position from a file, with its castling rights settled.
pub(super) struct ResolvedFen {
    pub position: Position,
    pub chess960: bool,
    pub warning: Option<String>,
}

/// Rights that only Chess960 allows are kept if it is `declared`, if a rook is named by its file,
/// or if the board shows it. Otherwise they are dropped with a warning.
pub(super) fn read_fen(fen: &str, declared: bool) -> Result<ResolvedFen, FenError> {
    let position: Position = fen.parse()?;
    if declared || !position.has_chess960_castling() {
        return Ok(ResolvedFen { position, chess960: declared, warning: None });
    }
    let flags = fen.split_whitespace().nth(2).unwrap_or_default();
    let names_a_file = flags.chars().any(|flag| matches!(flag, 'a'..='h' | 'A'..='H'));
    if names_a_file || Color::ALL.into_iter().any(|color| shows_chess960(&position, color)) {
        return Ok(ResolvedFen { position, chess960: true, warning: None });
    }
    let warning = format!(
        "`{flags}` holds rights to castle that only Chess960 allows, which are dropped; \
         if this is Chess960, say so or name the rooks by their files"
    );
    Ok(ResolvedFen {
        position: position.with_standard_castling(),
        chess960: false,
        warning: Some(warning),
    })
}

/// Whether a back rank with such a right is still full, or a bishop stands on its back rank where
/// it can neither have started in standard chess nor have walked.
fn shows_chess960(position: &Position, color: Color) -> bool {
    let back_rank = Bitboard::relative_rank(color, 0);
    let mut strays =
        position.pieces(color, Role::Bishop) & back_rank & !(Bitboard::file(2) | Bitboard::file(5));
    let is_walled_in =
        |bishop| (attacks::pawn(color, bishop) & !position.pieces(color, Role::Pawn)).is_empty();
    let rights = position.castling_rooks() ^ position.with_standard_castling().castling_rooks();
    let is_full = position.by_color(color) & back_rank == back_rank;
    is_full && (rights & back_rank).any() || Iterator::any(&mut strays, is_walled_in)
}
