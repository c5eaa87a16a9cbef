//! The kinds of file that Trebuchet writes, and how each is recognised.

use std::fmt;
use std::io::{self, Read};

/// How much of a file is looked at.
const SAMPLE_BYTES: u64 = 1 << 16;

/// Releases 0.1 and 0.2 wrote no marker, and their loss curves lie beside checkpoints that must resume.
const UNMARKED_LOSS_CURVE: &str = r#"font-size="12"><title>Loss by epoch</title>"#;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Self-play games, `TBGM`.
    Games,
    /// A network, `TBNN`.
    Network,
    /// The network trainer's checkpoint, `TBCP`.
    Checkpoint,
    /// The network trainer's loss curve, in SVG.
    LossCurve,
    /// Positions for the bullet trainer. The format has no header that would show who wrote a
    /// file, so none is ever replaced.
    Bulletformat,
    /// The tree search's policy, `TBPO`.
    Policy,
    /// The tree search's model of the moves left, `TBML`.
    MovesLeft,
    /// The classical evaluator's weights, as text.
    Weights,
    /// A report of `solve` or `analyse`, in HTML.
    Page,
    /// A tree of analysed moves, in PGN.
    AnalysedGames,
    /// A drawing of `pawns`, in SVG.
    Drawing,
    /// The games of `match` or `spsa`, in PGN.
    MatchGames,
    /// The state of `spsa`, in JSON.
    SpsaCheckpoint,
    /// The report of a finished `generation`, in JSON.
    GenerationReport,
}

impl Kind {
    pub(crate) fn is_appended(self) -> bool {
        matches!(self, Self::Games | Self::MatchGames)
    }

    /// What stands before and after the checksum in its marker, if people may write in such a file.
    pub(crate) fn marker(self) -> Option<[&'static str; 2]> {
        Some(match self {
            Self::Page => ["<!-- Generator: Trebuchet, page ", " -->"],
            Self::Drawing => ["<!-- Generator: Trebuchet, drawing ", " -->"],
            Self::LossCurve => ["<!-- Generator: Trebuchet, loss curve ", " -->"],
            Self::AnalysedGames => ["% Generator: Trebuchet, games ", ""],
            Self::Weights => ["# Generator: Trebuchet, weights ", ""],
            _ => return None,
        })
    }

    /// Whether Trebuchet wrote `file`, which has no marker, as one of this kind. It may have been
    /// damaged since.
    pub(crate) fn is_held_by(self, file: impl Read) -> io::Result<bool> {
        let mut head = Vec::new();
        file.take(SAMPLE_BYTES).read_to_end(&mut head)?;

        // A version follows the magic number, and no text has so low a byte.
        let has_magic =
            |magic: &[u8]| matches!(head.strip_prefix(magic), Some([..b'\t', ..] | [_, 0, ..]));
        let head = String::from_utf8_lossy(&head);
        let head = head.trim_start_matches('\u{feff}').trim_start();
        let is_json_of = |command: &str| {
            let compact: String = head.split_whitespace().collect();
            compact.starts_with(&format!(r#"{{"format":"trebuchet{command}"#))
        };
        Ok(match self {
            Self::Games => has_magic(b"TBGM"),
            Self::Network => has_magic(b"TBNN"),
            Self::Checkpoint => has_magic(b"TBCP"),
            Self::Policy => has_magic(b"TBPO"),
            Self::MovesLeft => has_magic(b"TBML"),
            Self::Bulletformat
            | Self::AnalysedGames
            | Self::Weights
            | Self::Page
            | Self::Drawing => false,
            Self::LossCurve => head.starts_with("<svg ") && head.contains(UNMARKED_LOSS_CURVE),
            Self::MatchGames => head.starts_with(r#"[Event "Trebuchet match"]"#),
            Self::SpsaCheckpoint => is_json_of("spsa"),
            Self::GenerationReport => is_json_of("generation"),
        })
    }
}

/// As it follows "it holds something else, not".
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Games => "a file of Trebuchet's games",
            Self::Network => "a network of Trebuchet's",
            Self::Checkpoint => "a checkpoint of `trebuchet train`",
            Self::LossCurve => "a loss curve of `trebuchet train`",
            Self::Bulletformat => "provably an earlier export, since bulletformat has no header",
            Self::Policy => "a policy of Trebuchet's",
            Self::MovesLeft => "a moves-left model of Trebuchet's",
            Self::Weights => "weights as `trebuchet tune` left them",
            Self::Page => "a page as `--html` left it",
            Self::AnalysedGames => "a PGN as `--pgn` left it",
            Self::Drawing => "a drawing as `trebuchet pawns` left it",
            Self::MatchGames => "games of `trebuchet match` or `spsa`",
            Self::SpsaCheckpoint => "a checkpoint of `trebuchet spsa`",
            Self::GenerationReport => "a report of `trebuchet generation`",
        })
    }
}
