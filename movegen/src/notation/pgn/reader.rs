//! Streams games, and finds the next one after a bad one.

use std::path::Path;

use super::movetext::Movetext;
use super::tokens::{self, Token, Tokens};
use super::{Game, GameResult};
use crate::Position;
use crate::notation::castling;
use crate::notation::text::{Lines, MAX_LINE, ReadError, is_dash};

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
        // Comments between games belong to none.
        let line = loop {
            match self.next_token()? {
                None => return Ok(None),
                Some((_, Token::Comment(_))) => {}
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
            match token {
                // A game may have no moves at all, and then only a repeated tag tells.
                Token::Tag(Ok((ref name, _)))
                    if game.tag(name).is_some() && (line > last_line + 1 || name == "Event") =>
                {
                    self.held = Some((line, token));
                    break;
                }
                Token::Tag(_) | Token::Comment(_) if draft.fault.is_some() => {}
                Token::Tag(_) if game.tags.len() == MAX_TAGS => {
                    self.fail(draft, line, format_args!("the game has more than {MAX_TAGS} tags"));
                }
                Token::Tag(Ok((name, value))) => game.set_tag(&name, value),
                Token::Tag(Err(cause)) => self.fail(draft, line, cause),
                Token::Comment(text) => tokens::append(&mut game.main_line.comment, &text),
                _ => {
                    self.held = Some((line, token));
                    break;
                }
            }
            last_line = line;
        }
        Ok(())
    }

    fn apply_tags(&self, record: &mut Record) -> Result<(), String> {
        let game = &mut record.game;
        game.chess960 = is_chess960(game.tag("Variant").unwrap_or_default())? || self.chess960;
        if let Some(fen) = game.tag("FEN") {
            let settled = castling::read_fen(fen, game.chess960)
                .map_err(|error| format!("the FEN tag: {error}"))?;
            (game.start, game.chess960) = (settled.position, settled.chess960);
            record
                .warnings
                .extend(settled.warning.map(|cause| self.tokens.fault(record.line, cause)));
        }
        let result = game.tag("Result").and_then(|tag| tokens::result(&tag.replace(is_dash, "-")));
        game.result = result.unwrap_or(GameResult::Unknown);
        Ok(())
    }

    fn read_moves(&mut self, draft: &mut Draft) -> Result<(), ReadError> {
        let mut moves = Movetext::new(draft.record.game.start);
        moves.comment(&draft.record.game.main_line.comment);
        let (is_bare, mut last_line) = (draft.record.game.tags.is_empty(), draft.record.line);
        while let Some((line, token)) = self.next_token()? {
            let starts_next_game = match token {
                Token::Tag(ref tag) => tag.is_ok() || line > last_line + 1,
                // Lists of openings have neither tags nor results.
                Token::Number(1) if is_bare && line > last_line => {
                    moves.may_start_again() || draft.fault.is_some()
                }
                _ => false,
            };
            if starts_next_game {
                self.held = Some((line, token));
                break;
            }
            last_line = line;
            self.count_token(draft, line);
            match token {
                Token::Result(_) if moves.in_variation() => {}
                Token::Result(GameResult::Unknown) => break,
                Token::Result(result) => {
                    draft.record.game.result = result;
                    break;
                }
                _ if draft.fault.is_some() => {}
                _ => {
                    if let Err(cause) = self.add(token, line, &mut moves, &mut draft.record) {
                        self.fail(draft, line, cause);
                    }
                }
            }
        }
        match moves.finish() {
            Ok(main_line) => draft.record.game.main_line = main_line,
            Err(cause) => self.fail(draft, last_line, cause),
        }
        Ok(())
    }

    fn add(
        &self,
        token: Token,
        line: u64,
        moves: &mut Movetext,
        record: &mut Record,
    ) -> Result<(), String> {
        let played = match token {
            Token::Move(text, nag) => {
                moves.play(Some(&text)).map(|()| nag.into_iter().for_each(|nag| moves.nag(nag)))
            }
            Token::NullMove => moves.play(None),
            Token::Open => return moves.open(),
            Token::Close => return moves.close(),
            Token::Fault(cause) => return Err(cause.into()),
            Token::Tag(tag) => return tag.map(drop),
            Token::Comment(text) => {
                moves.comment(&text);
                Ok(())
            }
            Token::Nag(nag) => {
                moves.nag(nag);
                Ok(())
            }
            Token::Number(_) | Token::Result(_) => Ok(()),
        };
        match played {
            Err(cause) if moves.in_variation() => {
                let cause = format_args!("{cause}; the rest of the variation is dropped");
                record.warnings.push(self.tokens.fault(line, cause));
                Ok(())
            }
            other => other,
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_game().transpose()
    }
}

fn is_chess960(variant: &str) -> Result<bool, String> {
    let name = variant.to_ascii_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
    match name.as_str() {
        "" | "standard" | "chess" | "normal" | "classical" | "fromposition" => Ok(false),
        "frc" | "dfrc" | "freestyle" | "freestylechess" => Ok(true),
        _ if name.contains("960") || name.starts_with("fischer") => Ok(true),
        _ => Err(format!("the variant `{variant}` is neither chess nor Chess960")),
    }
}
