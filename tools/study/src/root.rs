//! The position to analyse, with what its record says of it.

use std::fmt;

use serde::Serialize;
use trebuchet_movegen::notation::starts::Start;
use trebuchet_movegen::notation::{epd, pgn};
use trebuchet_movegen::{Game, Outcome, Position};

use crate::score::view;
use crate::tree::{ROOT, Tree};

const LONGEST_TITLE: usize = 200;

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ").chars().take(LONGEST_TITLE).collect()
}

/// A position with its history, its title and the moves that a PGN gives from it. It displays as a diagram.
#[derive(Clone, Debug, Serialize)]
pub struct AnalysisRoot {
    pub(crate) title: Option<String>,
    fen: String,
    side_to_move: String,
    /// The side whose view the scores take in JSON.
    pub(crate) scores_for: String,
    #[serde(skip)]
    pub(crate) game: Game,
    #[serde(skip)]
    pub(crate) chess960: bool,
    #[serde(skip)]
    is_castling_unstated: bool,
    /// What was left out to make the record usable.
    #[serde(skip)]
    pub(crate) warnings: Vec<String>,
    /// The whole record, without the marks of an earlier run.
    #[serde(skip)]
    pub(crate) record: pgn::Game,
    /// How many plies of its main line come before the position.
    #[serde(skip)]
    pub(crate) plies: usize,
    /// The text of the record, if it was read as PGN.
    #[serde(skip)]
    pub(crate) source: Option<pgn::Source>,
    /// The record, if it was read as EPD.
    #[serde(skip)]
    pub(crate) epd: Option<epd::Record>,
}

impl AnalysisRoot {
    /// The present position of `game`.
    pub fn new(game: Game) -> Self {
        let position = game.position();
        let side_to_move = position.side_to_move().to_string().to_lowercase();
        Self {
            title: None,
            fen: position.to_string(),
            scores_for: side_to_move.clone(),
            side_to_move,
            chess960: position.has_chess960_castling(),
            is_castling_unstated: false,
            warnings: Vec::new(),
            record: pgn::Game::new(*position),
            plies: 0,
            source: None,
            epd: None,
            game,
        }
    }

    /// A record after this many plies of its main line, or at its end if it has fewer.
    pub fn from_start(start: Start, plies: usize) -> Self {
        let (plies, mut root) = (plies.min(start.plies()), Self::new(start.game_after(plies)));
        root.title = start.title.as_deref().map(printable);
        root.warnings = start.warnings.iter().map(|it| it.cause().to_owned()).collect();
        root.chess960 |= start.chess960;
        root.is_castling_unstated = plies == 0 && !start.has_castling_field;
        if let Some(record) = start.source.as_ref().and_then(pgn::Source::unmarked) {
            (root.record, root.plies, root.source) = (record.game, plies, Some(record.source));
            // The rights to castle may have been shown by a line that is now gone.
            root.record.start = start.position;
        } else if let Some(record) = start.pgn {
            (root.record, root.plies, root.source) = (*record, plies, start.source);
        }
        root
    }

    /// The record's moves from here, with their variations and annotations.
    pub(crate) fn tree(&self) -> Tree {
        let (mut tree, moves) = (Tree::new(self.game.clone()), &self.record.main_line);
        tree[ROOT].notes.closing.clone_from(&moves.closing_comment);
        tree.add_pgn(ROOT, moves, self.plies);
        tree
    }

    /// If the FEN has no castling field, allows castling wherever king and rook are at home, as
    /// composers do. Returns whether any right rests on that.
    pub(crate) fn assume_castling(&mut self) -> bool {
        let assumed = self.position().with_assumed_castling();
        let is_assumed = self.is_castling_unstated && assumed.castling_rooks().any();
        if is_assumed {
            (self.fen, self.game) = (assumed.to_string(), Game::new(assumed));
        }
        is_assumed
    }

    /// The name of its record.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// A tag of its record, less the question marks that stand for what is not known.
    pub(crate) fn tag(&self, name: &str) -> Option<String> {
        let value = self.record.tag(name)?.trim_end_matches(".??").trim();
        (!["", "?", "????", "-", "*"].contains(&value)).then(|| printable(value))
    }

    /// The sentence that says whose view a report takes.
    pub(crate) fn view(&self) -> String {
        view(self.position().side_to_move())
    }

    /// The position.
    pub fn position(&self) -> &Position {
        self.game.position()
    }

    /// Checkmate or stalemate. Where a draw can only be claimed, there is still play to study.
    pub(crate) fn outcome_without_moves(&self) -> Option<Outcome> {
        self.game.outcome().filter(|_| self.position().count_moves() == 0)
    }
}

impl fmt::Display for AnalysisRoot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(title) = &self.title {
            writeln!(f, "{title}\n")?;
        }
        let position = self.position();
        writeln!(f, "{}\n\n{} to move: {position}", position.diagram(), position.side_to_move())
    }
}
