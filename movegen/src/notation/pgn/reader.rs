//! Streams games, each made from its tokens.

use std::path::Path;

use super::fault::{Fault, Located};
use super::movetext::Movetext;
use super::recovery::{Cutter, Draft, is_dispensable};
use super::tokens::{self, Lexeme, Token, Tokens};
use super::variant::Variant;
use super::{Game, GameResult, Source, Variation};
use crate::notation::text::{Lines, ReadError, is_dash};
use crate::notation::{MoveError, castling};
use crate::{Move, Position};

/// Results of games that were not played, which only their place tells from a move or a glyph.
const FORFEITS: [&str; 6] = ["0-0", "0:0", "+--", "--+", "+/-", "-/+"];

/// One game of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The line on which it begins, from 1.
    pub line: u64,
    /// The game.
    pub game: Game,
    /// The game as it was written.
    pub source: Source,
    /// What was mended or passed over to make the record usable.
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

    /// The lines that have not been read.
    pub fn into_lines(self) -> Lines {
        self.games.tokens.lines
    }

    fn record(&self, mut draft: Draft) -> Result<Record, Located> {
        draft.excess.take().map_or(Ok(()), Err)?;
        let (mut game, mut warnings) = (Game::new(self.standard_start), Vec::new());
        read_header(&draft, &mut game, &mut warnings)?;
        let dropped = self.set_up(&mut game).map_err(|fault| (draft.line, fault))?;
        warnings.extend(dropped.map(|cause| (draft.line, Fault::DroppedCastling(cause))));
        let mut moves = self.play(&mut game, &mut draft)?;
        warnings.append(&mut moves.warnings);
        warnings.extend(settle_the_result(&mut game, &draft));
        // Stray text may not pass for the start position.
        if game.main_line.plies.is_empty() && game.tags.is_empty() {
            return Err(warnings.first().cloned().unwrap_or((draft.line, Fault::Empty)));
        }
        let last_tag = draft.header.iter().rfind(|it| matches!(it.token, Token::Tag(..)));
        let tags_end = last_tag.map(|tag| tag.span.end);
        let source = Source {
            offset: draft.span.start,
            text: draft.text,
            chess960: self.chess960,
            tags_end,
            moves_start: draft
                .movetext
                .iter()
                .map(|it| it.span.start)
                .find(|&at| Some(at) >= tags_end),
            places: moves.places,
            number_offset: moves.number_offset.unwrap_or(0),
        };
        let warnings = warnings.into_iter().map(|fault| self.error(fault)).collect();
        Ok(Record { line: draft.line, game, source, warnings })
    }

    fn error(&self, (line, fault): Located) -> ReadError {
        ReadError::new(self.games.tokens.lines.name(), line, fault)
    }

    /// Sets the start from the tags, and says which rights to castle were dropped.
    fn set_up(&self, game: &mut Game) -> Result<Option<String>, Fault> {
        let variant = Variant::from_tag(game.tag("Variant").unwrap_or_default())?;
        game.chess960 = variant == Variant::Chess960 || self.chess960;
        let Some(fen) = game.tag("FEN") else {
            let needs_one = variant == Variant::Shuffle || game.tag("SetUp") == Some("1");
            return if needs_one { Err(Fault::NoFen) } else { Ok(None) };
        };
        let settled = castling::read_fen(fen, game.chess960).map_err(Fault::Fen)?;
        (game.start, game.chess960) = if variant == Variant::Shuffle && !self.chess960 {
            (settled.position.with_standard_castling(), false)
        } else {
            (settled.position, settled.chess960)
        };
        Ok(settled.warning)
    }

    fn play(&self, game: &mut Game, draft: &mut Draft) -> Result<Movetext, Located> {
        // A game that castles shows the rights that its FEN leaves out.
        let start =
            if game.has_castling_field() { game.start } else { game.start.with_assumed_castling() };
        let is_set_up = start != self.standard_start && !game.chess960;
        let mut moves = Movetext::new(start, is_set_up, &game.main_line.comment, draft.depth > 0);
        let last = draft.last_word();
        for index in 0..draft.movetext.len() {
            let word = draft.word(&draft.movetext[index]);
            // A forfeit looks like castling or a glyph.
            if Some(index) == last && FORFEITS.contains(&&*word.replace(is_dash, "-")) {
                let is_the_tag = game.tag("Result") == Some(word) && !moves.has_a_number();
                if is_the_tag || word.starts_with('0') && moves.lacks_a_number() {
                    draft.movetext[index].token = Token::Result(GameResult::Unknown);
                }
            }
            let lexeme = &draft.movetext[index];
            moves.add(lexeme).map_err(|fault| (lexeme.line, with_its_language(fault, draft)))?;
        }
        game.main_line = moves.finish();
        if castles(&game.main_line) {
            game.start = start;
        }
        Ok(moves)
    }
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let draft = self.games.next_game().transpose()?;
        Some(draft.and_then(|draft| self.record(draft).map_err(|fault| self.error(fault))))
    }
}

fn read_header(draft: &Draft, game: &mut Game, warnings: &mut Vec<Located>) -> Result<(), Located> {
    for Lexeme { line, token, .. } in &draft.header {
        match token {
            Token::Tag(name, value) => {
                let is_fen = name.eq_ignore_ascii_case("FEN");
                if is_fen && game.tag(name).is_some_and(|first| first != value) {
                    return Err((*line, Fault::TwoFens));
                }
                game.set_tag(name, value);
            }
            Token::BadTag(text) if is_dispensable(text) => {
                warnings.push((*line, Fault::Skipped(Fault::BadTag(text.clone()).into())));
            }
            Token::BadTag(text) => return Err((*line, Fault::BadTag(text.clone()))),
            Token::Comment(text) => tokens::append(&mut game.main_line.comment, text),
            _ => {}
        }
    }
    Ok(())
}

fn with_its_language(fault: Fault, draft: &Draft) -> Fault {
    match (&fault, draft.foreign_move()) {
        (Fault::BadMove { cause: MoveError::Illegal(_), .. }, Some(text)) => {
            Fault::InAnotherLanguage(fault.into(), MoveError::ForeignLetter(text.into()))
        }
        _ => fault,
    }
}

/// Where the tags and the movetext disagree, only the board can tell.
fn settle_the_result(game: &mut Game, draft: &Draft) -> Option<Located> {
    let last = draft.last_word().map(|index| &draft.movetext[index]);
    let mut stated = draft.header.iter().chain(last).filter_map(|lexeme| match &lexeme.token {
        Token::Tag(name, value) if name.eq_ignore_ascii_case("Result") => {
            let word = value.replace(is_dash, "-").replace(' ', "");
            let forfeit = FORFEITS.contains(&&*word).then_some(GameResult::Unknown);
            Some((tokens::result(&word).or(forfeit)?, value.as_str()))
        }
        &Token::Result(result) => Some((result, draft.word(lexeme))),
        _ => None,
    });
    let (result, word) = stated.next()?;
    game.result = result;
    let (_, other) = stated.find(|&(other, _)| other != result)?;
    game.result = game.result_on_the_board().unwrap_or(GameResult::Unknown);
    Some((draft.line, Fault::TwoResults(word.into(), other.into())))
}

fn castles(line: &Variation) -> bool {
    line.plies
        .iter()
        .any(|ply| ply.mv.is_some_and(Move::is_castle) || ply.variations.iter().any(castles))
}
