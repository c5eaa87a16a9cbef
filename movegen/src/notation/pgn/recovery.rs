//! Cuts a stream of tokens into games before any move is played, so that a fault in one game
//! never reaches the next.

use std::ops::Range;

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
    /// Where its text lies in the file. The spans of its tokens count from the start of this.
    pub span: Range<usize>,
    pub text: String,
    tag_names: Vec<String>,
    /// The line of the last token that is not a comment, which must not hide a gap between games.
    last_line: u64,
    main_plies: usize,
    /// Whether the movetext is more than what is left of a broken tag.
    has_moves: bool,
    has_stray_board: bool,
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
        // Annotations between games belong to none, unless one opens a game without tags.
        let mut opening = None;
        let first = loop {
            let Some(next) = self.next_token()? else { return Ok(None) };
            match next.token {
                Token::Comment(_) => self.tokens.keep_from = opening.insert(next).span.start,
                Token::Glyphs(_) => {}
                _ => break next,
            }
        };
        let opening = opening.filter(|_| matches!(first.token, Token::Number(..)));
        let start = opening.as_ref().unwrap_or(&first).span.start;
        self.tokens.keep_from = start;
        let mut draft = Draft { line: first.line, span: start..start, ..Draft::default() };
        opening.into_iter().chain([first]).for_each(|lexeme| draft.add(lexeme));
        while (!draft.is_over() || self.tokens.is_at_a_comment())
            && let Some(next) = self.next_token()?
        {
            if draft.ends_before(&next) {
                self.held = Some(next);
                break;
            }
            draft.add(next);
        }
        match self.tokens.text(draft.span.clone()) {
            Some(text) => draft.text = text.into(),
            None => _ = draft.excess.get_or_insert((draft.line, Fault::TooLong)),
        }
        Ok(Some(draft))
    }
}

impl Draft {
    fn is_over(&self) -> bool {
        self.ends_in_a_result && self.depth == 0
    }

    fn ends_before(&self, Lexeme { line, token, .. }: &Lexeme) -> bool {
        let (has_movetext, follows_a_gap) = (!self.movetext.is_empty(), *line > self.last_line + 1);
        match token {
            Token::Comment(_) => false,
            _ if self.is_over() => true,
            Token::Tag(name, _) => {
                let is_repeated = self.tag_names.contains(&name.to_ascii_lowercase());
                // Stray words among the tags must not part a game from its FEN.
                let is_stray = self.has_stray_board || !self.has_moves && !self.header.is_empty();
                match has_movetext {
                    true => is_repeated || !is_stray,
                    // A game may have no moves at all, and then only a repeated tag tells.
                    false => is_repeated && (follows_a_gap || name == "Event"),
                }
            }
            Token::BadTag(text) => self.has_moves && (follows_a_gap || sets_the_rules(text)),
            // Lists of openings have neither tags nor results.
            Token::Number(1, side) if self.tag_names.is_empty() && *line > self.last_line => {
                let is_past_it = self.main_plies > usize::from(*side == Color::Black);
                is_past_it && self.depth == 0 || self.ends_in_a_result
            }
            _ => false,
        }
    }

    fn add(&mut self, mut lexeme: Lexeme) {
        self.span.end = lexeme.span.end;
        lexeme.span = lexeme.span.start - self.span.start..self.span.len();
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
        match token {
            Token::Move(text, _) if !self.has_moves => {
                self.has_stray_board |= is_board(text);
                self.has_moves = san::looks_like_a_move(text);
            }
            Token::BadTag(_) => self.has_moves = false,
            Token::NullMove | Token::Result(_) | Token::UnclosedComment(_) => self.has_moves = true,
            _ => {}
        }
        if !matches!(token, Token::Comment(_)) {
            (self.last_line, self.ends_in_a_result) = (*line, matches!(token, Token::Result(_)));
        }
        let limits = [
            (self.tag_names.len() > MAX_TAGS, Fault::TooManyTags),
            (self.span.len() > MAX_LINE, Fault::TooLong),
            (self.header.len() + self.movetext.len() >= MAX_TOKENS, Fault::TooManyTokens),
        ];
        if self.excess.is_none() {
            self.excess =
                limits.into_iter().find_map(|(is_over, it)| is_over.then_some((*line, it)));
        }
        let part = match token {
            Token::Tag(..) => &mut self.header,
            Token::BadTag(_) | Token::Comment(_) if self.movetext.is_empty() => &mut self.header,
            _ => &mut self.movetext,
        };
        if self.excess.is_none() || part.is_empty() {
            part.push(lexeme);
        }
    }

    /// A token as it was written.
    pub fn word(&self, lexeme: &Lexeme) -> &str {
        &self.text[lexeme.span.clone()]
    }

    /// The last token of the movetext that is neither a comment nor `*`.
    pub fn last_word(&self) -> Option<usize> {
        let is_word = |it: &Lexeme| !matches!(it.token, Token::Comment(_)) && self.word(it) != "*";
        self.movetext.iter().rposition(is_word)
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
    let inside = line.strip_prefix('[').unwrap_or(line).trim_end_matches(']');
    !inside.contains(['[', ']']) && !sets_the_rules(line)
}

fn sets_the_rules(line: &str) -> bool {
    let name = line.trim_start_matches(|sign: char| !sign.is_alphabetic()).to_ascii_lowercase();
    name.starts_with("fen") || name.starts_with("variant") || is_board(line)
}

fn is_board(text: &str) -> bool {
    text.matches('/').count() >= 7
}
