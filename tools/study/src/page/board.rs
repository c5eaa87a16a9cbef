//! The board and its pieces, as SVG.

use maud::{Markup, PreEscaped, html};
use trebuchet_movegen::{Bitboard, Color, Piece, Position, Square};

/// The side of a square, which is the size that the pieces are drawn in.
const SIDE: u32 = 100;

/// The twelve pieces, once for a whole page, under the letters that FEN gives them.
pub(super) fn pieces() -> Markup {
    html! {
        svg.definitions aria-hidden="true" {
            defs {
                (PreEscaped(include_str!("pieces.svg")))
                marker #arrowhead viewBox="0 0 3 3" refX="2" refY="1.5" orient="auto" { path d="M0 0l3 1.5L0 3z" {} }
                @for piece in Piece::ALL {
                    @let (fill, detail) = match piece.color() {
                        Color::White => ("#fffdf7", "#22201d"),
                        Color::Black => ("#35322e", "#d9d3c7"),
                    };
                    use id={ "piece-" (piece.letter()) } href={ "#shape-" (piece.role().letter().to_ascii_lowercase()) }
                        fill=(fill) color=(detail) stroke="#171614" stroke-width="3"
                        stroke-linejoin="round" stroke-linecap="round" {}
                }
            }
        }
    }
}

/// A letter or a dot for each square, from a1 to h8.
pub(super) fn squares(position: &Position) -> String {
    Bitboard::FULL.map(|square| position.piece_at(square).map_or('.', Piece::letter)).collect()
}

/// The board, with the side to move at the bottom, and a frame on each square where a fortress holds.
pub(super) fn diagram(position: &Position, held: Bitboard) -> Markup {
    let corner = |square: Square| {
        let (file, rank) = (u32::from(square.file()), u32::from(square.rank()));
        match position.side_to_move() {
            Color::White => (SIDE * file, SIDE * (7 - rank)),
            Color::Black => (SIDE * (7 - file), SIDE * rank),
        }
    };
    let dark: String = Bitboard::DARK
        .map(corner)
        .map(|(x, y)| format!("M{x} {y}h{SIDE}v{SIDE}h-{SIDE}z"))
        .collect();
    html! {
        svg.board viewBox={ "0 0 " (8 * SIDE) " " (8 * SIDE) } role="img" aria-label="The board" {
            rect.light width="100%" height="100%" {}
            path.dark d=(dark) {}
            @for _ in ["from", "to"] { rect.trace width=(SIDE) height=(SIDE) visibility="hidden" {} }
            @for square in Bitboard::FULL {
                @let (x, y) = corner(square);
                @if x == 0 { text.rank x="5" y=(y + 22) { (square.rank() + 1) } }
                @if y == 7 * SIDE { text.file x=(x + SIDE - 5) y=(y + SIDE - 6) text-anchor="end" { (square.file_letter()) } }
                @if held.contains(square) {
                    rect.held x=(x) y=(y) transform="translate(7 7)" width=(SIDE - 14) height=(SIDE - 14) rx="14" {}
                }
                use x=(x) y=(y) href=[position.piece_at(square).map(|piece| format!("#piece-{}", piece.letter()))] {}
            }
            line.better transform={ "translate(" (SIDE / 2) " " (SIDE / 2) ")" } marker-end="url(#arrowhead)" visibility="hidden" {}
        }
    }
}
