//! Cuts a stream of tokens into games before any move is played, so that a fault in one game
//! never reaches the next.

use super::fault::{Fault, Located};
use super::tokens::{Lexeme, Token, Tokens};
use crate::Color;
use crate::notation::san;
use crate::notation::text::{MAX_LINE, ReadError};

/// What bounds the memory of one game, beside its length in bytes.
pub(super) const MAX_TOKENS: usize = 500_000;
pub(super) const MAX_TAGS: usize = 1000;

pub(super) struct Cutter {
    pub tokens: Tokens,
    /// A token that was read too early.
    held: Option<Lexeme>,
}

/// The tokens of one game.
#[derive(Default)]
pub(super) struct Draft {
    pub line: u64,
    /// The tags, and the comments among and after them.
    pub header: Vec<Lexeme>,
    pub movetext: Vec<Lexeme>,
    /// How many variations are still open.
    pub depth: usize,
    /// A limit that it breaks. No token is kept after that.
    pub excess: Option<Located>,
    first_byte: u64,
    tag_names: Vec<String>,
    /// The line of the last token that is not a comment, which must not hide a gap between games.
    last_line: u64,
    main_plies: usize,
    /// A result inside a variation is the game's own if no `)` follows.
    ends_in_a_result: bool,
}

impl Cutter {
    pub fn new(tokens: Tokens) -> Self {
        Self { tokens, held: None }
    }

    fn next_token(&mut self) -> Result<Option<Lexeme>, ReadError> {
        self.held.take().map_or_else(|| self.tokens.next(), |token| Ok(Some(token)))
    }

    pub fn next_game(&mut self) -> Result<Option<Draft>, ReadError> {
        // Annotations between games belong to none.
        let line = loop {
            match self.next_token()? {
                None => return Ok(None),
                Some(Lexeme { token: Token::Comment(_) | Token::Glyphs(_), .. }) => {}
                Some(first) => break self.held.insert(first).line,
            }
        };
        let first_byte = self.tokens.consumed;
        let mut draft = Draft { line, last_line: line, first_byte, ..Draft::default() };
        while !(draft.ends_in_a_result && draft.depth == 0)
            && let Some(next) = self.next_token()?
        {
            if draft.ends_before(&next) {
                self.held = Some(next);
                break;
            }
            draft.add(next, self.tokens.consumed);
        }
        Ok(Some(draft))
    }
}

impl Draft {
    fn ends_before(&self, Lexeme { line, token, .. }: &Lexeme) -> bool {
        let (has_movetext, follows_a_gap) = (!self.movetext.is_empty(), *line > self.last_line + 1);
        match token {
            // A game may have no moves at all, and then only a repeated tag tells.
            Token::Tag(name, _) => {
                let is_repeated = self.tag_names.contains(&name.to_ascii_lowercase());
                has_movetext || is_repeated && (follows_a_gap || name == "Event")
            }
            Token::BadTag(_) => has_movetext && follows_a_gap,
            // Lists of openings have neither tags nor results.
            Token::Number(1, side) if self.header.is_empty() && *line > self.last_line => {
                let is_past_it = self.main_plies > usize::from(*side == Color::Black);
                is_past_it && self.depth == 0 || self.ends_in_a_result
            }
            _ => false,
        }
    }

    fn add(&mut self, lexeme: Lexeme, last_byte: u64) {
        let Lexeme { line, token, .. } = &lexeme;
        match token {
            Token::Tag(name, _) if self.tag_names.len() <= MAX_TAGS => {
                self.tag_names.push(name.to_ascii_lowercase());
            }
            Token::Open => self.depth += 1,
            Token::Close => self.depth = self.depth.saturating_sub(1),
            Token::Move(..) | Token::NullMove if self.depth == 0 => self.main_plies += 1,
            _ => {}
        }
        if !matches!(token, Token::Comment(_)) {
            (self.last_line, self.ends_in_a_result) = (*line, matches!(token, Token::Result(_)));
        }
        let limits = [
            (self.tag_names.len() > MAX_TAGS, Fault::TooManyTags),
            (last_byte - self.first_byte > MAX_LINE as u64, Fault::TooLong),
            (self.header.len() + self.movetext.len() >= MAX_TOKENS, Fault::TooManyTokens),
        ];
        if self.excess.is_none() {
            self.excess =
                limits.into_iter().find_map(|(is_over, it)| is_over.then_some((*line, it)));
        }
        let is_header = matches!(token, Token::Tag(..) | Token::BadTag(_) | Token::Comment(_));
        let part = if is_header && self.movetext.is_empty() {
            &mut self.header
        } else {
            &mut self.movetext
        };
        if self.excess.is_none() || part.is_empty() {
            part.push(lexeme);
        }
    }

    /// `R` is the king in French and Spanish, so such a game may fail first on a rook's move.
    pub fn foreign_move(&self) -> Option<&str> {
        self.movetext.iter().find_map(|it| match &it.token {
            Token::Move(text, _) if san::has_foreign_letter(text) => Some(text.as_str()),
            _ => None,
        })
    }
}

/// Whether a line that is no proper tag holds nothing on which the moves depend.
pub(super) fn is_dispensable(line: &str) -> bool {
    let inside = line[1..].trim_start().to_ascii_lowercase();
    let is_alone = !inside.trim_end_matches(']').contains(['[', ']']);
    let sets_the_rules = inside.starts_with("fen") || inside.starts_with("variant");
    is_alone && !sets_the_rules && inside.matches('/').count() < 7
}
