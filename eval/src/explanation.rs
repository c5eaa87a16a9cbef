//! An evaluation laid out for people and programs: its terms, its total and what that means.

use std::fmt;

use serde::{Serialize, Serializer};
use trebuchet_movegen::{Color, Position, Square};

/// The rough bounds, in centipawns, for a position that is better and one that is won.
const EDGE: u32 = 100;
const EASY_WIN: u32 = 500;

/// Why an evaluator gives a position its score. `Display` shows the board and a table in pawns.
///
/// ```
/// use trebuchet_eval::Shannon;
/// use trebuchet_movegen::Position;
///
/// let start = Position::start();
/// let explanation = Shannon.explain(&start.play(start.parse_san("e4")?));
/// assert_eq!(explanation.cp, 100);
/// assert_eq!(explanation.verdict, "White has an edge or a hard win");
/// # Ok::<(), trebuchet_movegen::notation::MoveError>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The evaluator's name.
    pub evaluator: &'static str,
    /// What was evaluated.
    #[serde(rename = "fen", serialize_with = "as_text")]
    pub position: Position,
    /// The parts of the total, if the evaluator has any.
    pub terms: Vec<ExplainedTerm>,
    /// What each piece is worth, if the evaluator has no terms.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<ExplainedPiece>,
    /// The total in centipawns, from White's side.
    pub cp: i32,
    /// The total in words, or how the game has ended.
    pub verdict: String,
}

/// One line of an [`Explanation`], in centipawns.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExplainedTerm {
    /// What it measures.
    pub name: &'static str,
    /// What it gives White.
    pub white: i32,
    /// What it gives Black.
    pub black: i32,
    /// White's less Black's.
    pub cp: i32,
}

/// What one piece is worth where it stands.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExplainedPiece {
    /// Where it stands.
    #[serde(serialize_with = "as_text")]
    pub square: Square,
    /// The centipawns that its owner would lose without it.
    pub cp: i32,
}

impl ExplainedTerm {
    pub(crate) fn new(name: &'static str, [white, black]: [i32; 2]) -> Self {
        Self { name, white, black, cp: white - black }
    }

    /// A term of `color`'s alone, worth `cp` from White's side.
    pub(crate) fn of(color: Color, name: &'static str, cp: i32) -> Self {
        Self::new(name, if color == Color::White { [cp, 0] } else { [0, -cp] })
    }
}

impl Explanation {
    pub(crate) fn new(
        evaluator: &'static str,
        position: &Position,
        terms: Vec<ExplainedTerm>,
        cp: i32,
    ) -> Self {
        let verdict = verdict(position, cp);
        Self { evaluator, position: *position, terms, pieces: Vec::new(), cp, verdict }
    }

    pub(crate) fn of_pieces(
        evaluator: &'static str,
        position: &Position,
        worths: Vec<(Square, i32)>,
        cp: i32,
    ) -> Self {
        let pieces = worths.into_iter().map(|(square, cp)| ExplainedPiece { square, cp }).collect();
        Self { pieces, ..Self::new(evaluator, position, Vec::new(), cp) }
    }

    fn write_pieces(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "What each piece is worth to its owner, in pawns:")?;
        for rank in (0..8).rev() {
            let cells = (0..8).map(|file| self.cell(Square::new(file, rank)));
            writeln!(f, "{} {}", rank + 1, cells.collect::<String>().trim_end())?;
        }
        let files: String = ('a'..='h').map(|file| format!(" {file:8}")).collect();
        writeln!(f, "  {}\n", files.trim_end())
    }

    fn cell(&self, square: Square) -> String {
        let letter = self.position.piece_at(square).map_or('.', |piece| piece.letter());
        let piece = self.pieces.iter().find(|piece| piece.square == square);
        format!(
            " {letter} {:6}",
            piece.map_or(String::new(), |piece| format!("{:.2}", pawns(piece.cp)))
        )
    }
}

fn verdict(position: &Position, cp: i32) -> String {
    let leader = if cp > 0 { Color::White } else { Color::Black };
    if position.is_checkmate() {
        format!("{} is checkmated", position.side_to_move())
    } else if position.count_moves() == 0 {
        "drawn by stalemate".to_owned()
    } else if position.has_insufficient_material() {
        "drawn, since neither side can mate".to_owned()
    } else if cp.unsigned_abs() < EDGE {
        "about equal".to_owned()
    } else if cp.unsigned_abs() <= EASY_WIN {
        format!("{leader} has an edge or a hard win")
    } else {
        format!("{leader} has an easy win")
    }
}

fn as_text<S: Serializer>(value: &impl fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn pawns(cp: i32) -> f64 {
    f64::from(cp) / 100.0
}

fn signed_pawns(cp: i32) -> String {
    if cp == 0 { "0.00".to_owned() } else { format!("{:+.2}", pawns(cp)) }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}\n", self.position.diagram(), self.position)?;
        if !self.terms.is_empty() {
            writeln!(f, "{:16} {:>8} {:>8} {:>8}", "In pawns", "White", "Black", "Net")?;
            for term in &self.terms {
                let (white, black, net) =
                    (pawns(term.white), pawns(term.black), signed_pawns(term.cp));
                writeln!(f, "{:16} {white:8.2} {black:8.2} {net:>8}", term.name)?;
            }
            writeln!(f)?;
        }
        if !self.pieces.is_empty() {
            self.write_pieces(f)?;
        }
        write!(f, "Total ({}): {}, {}", self.evaluator, signed_pawns(self.cp), self.verdict)
    }
}
