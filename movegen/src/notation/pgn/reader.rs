//! Streams games, and finds the next one after a bad one.

use std::path::Path;

use super::movetext::Movetext;
use super::tokens::{self, Token, Tokens};
use super::variant::Variant;
use super::{Game, GameResult, Variation};
use crate::notation::text::{Lines, MAX_LINE, ReadError, is_dash};
use crate::notation::{MoveError, castling, san};
use crate::{Move, Position};

/// What bounds the memory of one game, beside its length in bytes.
const MAX_TOKENS: usize = 500_000;
const MAX_TAGS: usize = 1000;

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
    tokens: Tokens,
    /// A token that was read too early.
    held: Option<(u64, Token)>,
    chess960: bool,
    standard_start: Position,
}

/// A game in the making. After a fault its tokens are still read, to find its end.
struct Draft {
    record: Record,
    fault: Option<ReadError>,
    first_byte: u64,
    token_count: usize,
}

impl Reader {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Lines::open(path).map(Self::new)
    }

    /// Reads `lines`.
    pub fn new(lines: Lines) -> Self {
        let tokens = Tokens::new(lines);
        Self { tokens, held: None, chess960: false, standard_start: Position::start() }
    }

    /// Declares every game Chess960, with or without a `Variant` tag.
    #[must_use]
    pub fn chess960(self, chess960: bool) -> Self {
        Self { chess960, ..self }
    }

    fn next_token(&mut self) -> Result<Option<(u64, Token)>, ReadError> {
        self.held.take().map_or_else(|| self.tokens.next(), |token| Ok(Some(token)))
    }

    fn read_game(&mut self) -> Result<Option<Record>, ReadError> {
        // Annotations between games belong to none.
        let line = loop {
            match self.next_token()? {
                None => return Ok(None),
                Some((_, Token::Comment(_) | Token::Glyphs(_))) => {}
                Some((line, token)) => break self.held.insert((line, token)).0,
            }
        };
        let record = Record { line, game: Game::new(self.standard_start), warnings: Vec::new() };
        let mut draft =
            Draft { record, fault: None, first_byte: self.tokens.consumed, token_count: 0 };
        self.read_tags(&mut draft)?;
        if let Err(cause) = self.apply_tags(&mut draft.record) {
            self.fail(&mut draft, line, cause);
        }
        self.read_moves(&mut draft)?;
        let Record { game, warnings, .. } = &draft.record;
        // Stray text must not pass for the start position.
        if game.tags.is_empty() && game.main_line.plies.is_empty() {
            let nothing = || self.tokens.fault(line, "there are neither tags nor moves");
            draft.fault.get_or_insert_with(|| warnings.first().cloned().unwrap_or_else(nothing));
        }
        draft.fault.map_or(Ok(Some(draft.record)), Err)
    }

    fn fail(&self, draft: &mut Draft, line: u64, cause: impl std::fmt::Display) {
        draft.fault.get_or_insert_with(|| self.tokens.fault(line, cause));
    }

    fn count_token(&self, draft: &mut Draft, line: u64) {
        draft.token_count += 1;
        if self.tokens.consumed - draft.first_byte > MAX_LINE as u64 {
            self.fail(draft, line, format_args!("the game is longer than {} MiB", MAX_LINE >> 20));
        } else if draft.token_count > MAX_TOKENS {
            self.fail(draft, line, format_args!("the game has more than {MAX_TOKENS} tokens"));
        }
    }

    /// Also keeps the comments among and after the tags.
    fn read_tags(&mut self, draft: &mut Draft) -> Result<(), ReadError> {
        let mut last_line = draft.record.line;
        while let Some((line, token)) = self.next_token()? {
            self.count_token(draft, line);
            let game = &mut draft.record.game;
            // A comment must not hide the gap between two games.
            let gap_begins = if matches!(token, Token::Comment(_)) { last_line } else { line };
            match token {
                // A game may have no moves at all, and then only a repeated tag tells.
                Token::Tag(ref name, _)
                    if game.tag(name).is_some() && (line > last_line + 1 || name == "Event") =>
                {
                    self.held = Some((line, token));
                    break;
                }
                Token::Tag(..) | Token::BadTag(_) | Token::Comment(_) if draft.fault.is_some() => {}
                Token::Tag(..) if game.tags.len() == MAX_TAGS => {
                    self.fail(draft, line, format_args!("the game has more than {MAX_TAGS} tags"));
                }
                Token::Tag(name, value) => game.set_tag(&name, value),
                Token::BadTag(text) if is_dispensable(&text) => {
                    let cause = tokens::bad_tag(&text) + ", and is left out";
                    draft.record.warnings.push(self.tokens.fault(line, cause));
                }
                Token::BadTag(text) => self.fail(draft, line, tokens::bad_tag(&text)),
                Token::Comment(text) => tokens::append(&mut game.main_line.comment, &text),
                _ => {
                    self.held = Some((line, token));
                    break;
                }
            }
            last_line = gap_begins;
        }
        Ok(())
    }

    fn apply_tags(&self, record: &mut Record) -> Result<(), String> {
        let game = &mut record.game;
        let variant = Variant::from_tag(game.tag("Variant").unwrap_or_default())?;
        game.chess960 = variant == Variant::Chess960 || self.chess960;
        if let Some(fen) = game.tag("FEN") {
            let settled = castling::read_fen(fen, game.chess960)
                .map_err(|error| format!("the FEN tag: {error}"))?;
            (game.start, game.chess960) = if variant == Variant::Shuffle && !self.chess960 {
                (settled.position.with_standard_castling(), false)
            } else {
                (settled.position, settled.chess960)
            };
            record
                .warnings
                .extend(settled.warning.map(|cause| self.tokens.fault(record.line, cause)));
        } else if variant == Variant::Shuffle {
            return Err("the variant starts from its own array, but there is no FEN tag".into());
        }
        let result = game.tag("Result").and_then(|tag| tokens::result(&tag.replace(is_dash, "-")));
        game.result = result.unwrap_or(GameResult::Unknown);
        Ok(())
    }

    fn read_moves(&mut self, draft: &mut Draft) -> Result<(), ReadError> {
        let game = &draft.record.game;
        // A game that castles shows the rights that its FEN leaves out.
        let start =
            if game.has_castling_field() { game.start } else { game.start.with_assumed_castling() };
        let comment = game.main_line.comment.clone();
        let is_set_up = start != self.standard_start && !game.chess960;
        let begin = || Movetext::new(start, is_set_up, &comment);
        let (mut moves, mut read) = (begin(), Vec::new());
        let (is_bare, mut last_line) =
            (game.tags.is_empty() && draft.fault.is_none(), draft.record.line);
        // A result inside a variation is the game's own if no `)` follows.
        let mut result = None;
        let mut foreign_move = None;
        while let Some((line, token)) = self.next_token()? {
            let starts_next_game = match token {
                Token::Tag(..) => true,
                Token::BadTag(_) => line > last_line + 1,
                // Lists of openings have neither tags nor results.
                Token::Number(1, side) if is_bare && line > last_line => {
                    moves.may_start_again(side) || draft.fault.is_some() || result.is_some()
                }
                _ => false,
            };
            if starts_next_game {
                self.held = Some((line, token));
                break;
            }
            if !matches!(token, Token::Comment(_)) {
                last_line = line;
            }
            self.count_token(draft, line);
            result = match token {
                Token::Result(result) => Some(result),
                Token::Comment(_) => result,
                _ => None,
            };
            if result.is_some() && !moves.in_variation() {
                break;
            }
            if draft.fault.is_none() {
                moves.add(line, &token).unwrap_or_else(|cause| self.fail(draft, line, cause));
                read.push((line, token));
            } else if let Token::Move(text, _) = token {
                foreign_move = foreign_move.or(san::has_foreign_letter(&text).then_some(text));
            }
        }
        if moves.in_variation() && draft.fault.is_none() {
            moves = begin().closing_by_number();
            for (line, token) in &read {
                moves.add(*line, token).unwrap_or_else(|cause| self.fail(draft, *line, cause));
            }
        }
        // `R` is the king in French and Spanish, so such a game may fail first on a rook's move.
        if let (Some(fault), Some(text)) = (&mut draft.fault, foreign_move)
            && fault.cause().ends_with("is not legal here")
        {
            let cause = format!("{}, and {}", fault.cause(), MoveError::ForeignLetter(text));
            *fault = self.tokens.fault(fault.line().unwrap_or(last_line), cause);
        }
        let (main_line, warnings) = moves.finish();
        let Record { game, warnings: all_warnings, .. } = &mut draft.record;
        if castles(&main_line) {
            game.start = start;
        }
        game.main_line = main_line;
        game.result = result.filter(|&result| result != GameResult::Unknown).unwrap_or(game.result);
        all_warnings
            .extend(warnings.into_iter().map(|(line, cause)| self.tokens.fault(line, cause)));
        Ok(())
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_game().transpose()
    }
}

fn castles(line: &Variation) -> bool {
    line.plies
        .iter()
        .any(|ply| ply.mv.is_some_and(Move::is_castle) || ply.variations.iter().any(castles))
}

/// Whether a line that is no proper tag holds nothing on which the moves depend.
fn is_dispensable(line: &str) -> bool {
    let inside = line[1..].trim_start().to_ascii_lowercase();
    let is_alone = !inside.trim_end_matches(']').contains(['[', ']']);
    let sets_the_rules = inside.starts_with("fen") || inside.starts_with("variant");
    is_alone && !sets_the_rules && inside.matches('/').count() < 7
}
