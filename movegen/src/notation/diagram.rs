//! The board in plain text.

use crate::{Piece, Position, Square};

impl Position {
    /// The board from White's side, in ASCII, with its coordinates and no final newline.
    pub fn diagram(&self) -> String {
        let mut text = String::new();
        for rank in (0..8).rev() {
            text.extend([char::from(b'1' + rank), ' ']);
            for file in 0..8 {
                let piece = self.piece_at(Square::new(file, rank));
                text.extend([' ', piece.map_or('.', Piece::letter)]);
            }
            text.push('\n');
        }
        text + "   a b c d e f g h"
    }
}
