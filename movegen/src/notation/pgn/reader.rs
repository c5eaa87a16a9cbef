//! Streams games, each made from its tokens.

use std::path::Path;

use super::fault::{Fault, Located};
use super::movetext::Movetext;
use super::recovery::{Cutter, Draft, is_dispensable};
use super::tokens::{self, Lexeme, Token, Tokens};
use super::variant::Variant;
use super::{Game, GameResult, Variation};
use crate::notation::text::{Lines, ReadError, is_dash};
use crate::notation::{MoveError, castling};
use crate::{Move, Position};

/// One game of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The line on which it begins, from 1.
    pub line: u64,
    /// The game.
    pub game: Game,
    /// What was dropped to make the record usable.
    pub warnings: Vec<ReadError>,
}

/// Streams games. It goes on after an error that is not [fatal](ReadError::is_fatal).
pub struct Reader {
    games: Cutter,
    chess960: bool,
    standard_start: Position,
}

impl Reader {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Lines::open(path).map(Self::new)
    }

    /// Reads `lines`.
    pub fn new(lines: Lines) -> Self {
        Self {
            games: Cutter::new(Tokens::new(lines)),
            chess960: false,
            standard_start: Position::start(),
        }
    }

    /// Declares every game Chess960, with or without a `Variant` tag.
    #[must_use]
    pub fn chess960(self, chess960: bool) -> Self {
        Self { chess960, ..self }
    }

    fn record(&self, draft: &Draft) -> Result<Record, ReadError> {
        let located = |(line, fault): Located| self.games.tokens.fault(line, fault);
        let mut warnings = Vec::new();
        let game = self.game(draft, &mut warnings).map_err(located)?;
        Ok(Record { line: draft.line, game, warnings: warnings.into_iter().map(located).collect() })
    }

    fn game(&self, draft: &Draft, warnings: &mut Vec<Located>) -> Result<Game, Located> {
        draft.excess.clone().map_or(Ok(()), Err)?;
        let mut game = Game::new(self.standard_start);
        for Lexeme { line, token, .. } in &draft.header {
            match token {
                Token::Tag(name, value) => game.set_tag(name, value),
                Token::BadTag(text) if is_dispensable(text) => {
                    warnings.push((*line, Fault::Skipped(Fault::BadTag(text.clone()).into())));
                }
                Token::BadTag(text) => return Err((*line, Fault::BadTag(text.clone()))),
                Token::Comment(text) => tokens::append(&mut game.main_line.comment, text),
                _ => {}
            }
        }
        let dropped = self.set_up(&mut game).map_err(|fault| (draft.line, fault))?;
        warnings.extend(dropped.map(|cause| (draft.line, Fault::DroppedCastling(cause))));
        self.play(&mut game, draft, warnings)?;
        game.result = result(&game, draft);
        // Stray text must not pass for the start position.
        if game.tags.is_empty() && game.main_line.plies.is_empty() {
            return Err(warnings.first().cloned().unwrap_or((draft.line, Fault::Empty)));
        }
        Ok(game)
    }

    /// Sets the start from the tags, and says which rights to castle were dropped.
    fn set_up(&self, game: &mut Game) -> Result<Option<String>, Fault> {
        let variant = Variant::from_tag(game.tag("Variant").unwrap_or_default())?;
        game.chess960 = variant == Variant::Chess960 || self.chess960;
        let Some(fen) = game.tag("FEN") else {
            return if variant == Variant::Shuffle { Err(Fault::NoArray) } else { Ok(None) };
        };
        let settled = castling::read_fen(fen, game.chess960).map_err(Fault::Fen)?;
        (game.start, game.chess960) = if variant == Variant::Shuffle && !self.chess960 {
            (settled.position.with_standard_castling(), false)
        } else {
            (settled.position, settled.chess960)
        };
        Ok(settled.warning)
    }

    fn play(
        &self,
        game: &mut Game,
        draft: &Draft,
        warnings: &mut Vec<Located>,
    ) -> Result<(), Located> {
        // A game that castles shows the rights that its FEN leaves out.
        let start =
            if game.has_castling_field() { game.start } else { game.start.with_assumed_castling() };
        let is_set_up = start != self.standard_start && !game.chess960;
        let mut moves = Movetext::new(start, is_set_up, &game.main_line.comment, draft.depth > 0);
        for lexeme in &draft.movetext {
            moves.add(lexeme).map_err(|fault| (lexeme.line, with_its_language(fault, draft)))?;
        }
        game.main_line = moves.finish();
        warnings.append(&mut moves.warnings);
        if castles(&game.main_line) {
            game.start = start;
        }
        Ok(())
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.games.next_game().transpose()?.and_then(|draft| self.record(&draft)))
    }
}

fn with_its_language(fault: Fault, draft: &Draft) -> Fault {
    match (&fault, draft.foreign_move()) {
        (Fault::BadMove { cause: MoveError::Illegal(_), .. }, Some(text)) => {
            Fault::InAnotherLanguage(fault.into(), MoveError::ForeignLetter(text.into()))
        }
        _ => fault,
    }
}

fn result(game: &Game, draft: &Draft) -> GameResult {
    let tag = game.tag("Result").and_then(|tag| tokens::result(&tag.replace(is_dash, "-")));
    let mut tokens = draft.movetext.iter().map(|it| &it.token);
    match tokens.rfind(|token| !matches!(token, Token::Comment(_))) {
        Some(&Token::Result(result)) if result != GameResult::Unknown => result,
        _ => tag.unwrap_or(GameResult::Unknown),
    }
}

fn castles(line: &Variation) -> bool {
    line.plies
        .iter()
        .any(|ply| ply.mv.is_some_and(Move::is_castle) || ply.variations.iter().any(castles))
}
