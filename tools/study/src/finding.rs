//! What analysis can find out about a move, or about the root of a tree.

use trebuchet_movegen::Color;

use crate::annotation::Reason;
use crate::draw::DrawReason;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    /// Of the root: its FEN has no castling field, and the composers' convention adds a right.
    CastlingAssumed,
    /// Of the root: the work was cut short.
    Interrupted,
    /// Of the root: the solution has no move of the solver's, or a null move in its main line.
    Unchecked,
    /// Of the root: this side would win without the fifty-move rule, and whether that is proved.
    FiftyMoveRule(Color, bool),
    /// Of the root: the search for second solutions was finished.
    OtherMovesSearched,
    /// Of the root: a problem's tree would have more than this many moves.
    Cut(usize),
    /// Of the root: a limit or an interruption ended the work on a problem's tree.
    Unfinished,
    /// The move's line leads to this draw, which need not be forced.
    Draw(DrawReason),
    /// No other move was found to keep the result.
    OnlyMove,
    /// A tempting move that fails. Its line is the refutation.
    Try,
    /// A second first move that meets the stipulation.
    Cook,
    /// A second way, later in the main line.
    Dual,
    /// A second way that loses time, transposes, or promotes to another piece.
    MinorDual,
    /// A first move that may meet the stipulation.
    SuspectedCook,
    /// A later one.
    SuspectedDual,
    /// A move of the solution after which the stipulation is defeated.
    Refuted,
    /// A move of the solution after which the stipulation is in doubt.
    Doubtful,
    /// The defence that puts the move before it in doubt.
    Objection,
    /// The defence that defeats the move before it.
    Refutation,
    /// The move's proved bounds bear out its other findings.
    Proved,
    /// The move begins a line that was added to a composer's solution.
    EngineLine,
    /// The move begins a line that was added in place of an error.
    BetterLine,
    /// The move begins a line that was added to show what an error allows.
    Punishment,
    /// What is wrong with an error.
    Reason(Reason),
    /// A move of a game that loses a few expected points.
    Inaccuracy,
    /// One that loses more.
    Mistake,
    /// One that loses many.
    Blunder,
    /// A move of a game that lets a forced mate go.
    MissedMate,
    /// Of a null move: its children are the defences to which a mate is ready before the key.
    SetPlay,
    /// A move of a problem has one line to the mate, in place of its threats and defences.
    OneLine,
    /// The move mates sooner than the problem asks.
    ShortMate,
    /// Of a null move: its children are what the move before it threatens.
    Threat,
    /// The move threatens no mate in time, yet every reply allows one.
    Zugzwang,
}

impl Finding {
    /// The glyph of PGN that the finding earns its move.
    pub fn nag(self) -> Option<u8> {
        Some(match self {
            Self::OnlyMove | Self::Refutation => 1,
            Self::Try | Self::Refuted | Self::Mistake => 2,
            Self::Blunder => 4,
            Self::Inaccuracy => 6,
            _ => return None,
        })
    }

    /// The words that go with the move wherever it is shown.
    pub fn label(self) -> Option<&'static str> {
        Some(match self {
            Self::Cook => "cook",
            Self::Dual => "dual",
            Self::MinorDual => "minor dual",
            Self::SuspectedCook => "suspected cook",
            Self::SuspectedDual => "suspected dual",
            Self::Refuted => "refuted",
            Self::Refutation => "refutation",
            Self::Doubtful => "not confirmed",
            Self::EngineLine => "engine line",
            Self::BetterLine => "better line",
            Self::SetPlay => "set play",
            Self::ShortMate => "short mate",
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
            Self::MissedMate => "missed mate",
            Self::Threat => "threat",
            Self::Zugzwang => "zugzwang",
            _ => return None,
        })
    }

    /// The sentence with which a report mentions a finding on its root, or the reason of an error.
    pub fn remark(self) -> Option<String> {
        Some(match self {
            Self::CastlingAssumed => "The FEN has no castling field, so it is ambiguous. As in \
                composed chess, castling is allowed where king and rook are at home. A `-` there \
                forbids it."
                .into(),
            Self::Unchecked => "The main line has a null move, or no move of the solver's, so it cannot be checked to its end.".into(),
            Self::Reason(reason) => reason.to_string(),
            Self::Cut(moves) => format!("The tree is cut at {moves} moves, so some variations are missing."),
            Self::Unfinished => "The tree is unfinished, so variations or tries may be missing.".into(),
            Self::Interrupted => "Interrupted: this is the best so far.".into(),
            Self::FiftyMoveRule(side, true) => format!("{side} would win but for the fifty-move rule."),
            Self::FiftyMoveRule(side, _) => format!("By the evaluation, {side} would win but for the fifty-move rule."),
            _ => return None,
        })
    }
}
