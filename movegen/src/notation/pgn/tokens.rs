//! PGN cut into tokens.

use super::GameResult;
use crate::Color;
use crate::notation::text::{Line, Lines, MAX_LINE, ReadError, closing_quote, is_dash, is_quote};

pub(super) enum Token {
    /// A name and a value, or why the brackets hold none.
    Tag(Result<(String, String), String>),
    Comment(String),
    /// The number of the next move.
    Number(u32),
    /// Any other word, which should be a move, and the glyph attached to it.
    Move(String, Option<u8>),
    NullMove,
    Nag(u8),
    Open,
    Close,
    Result(GameResult),
    Fault(&'static str),
}

/// Yields each token with the number of the line on which it begins.
pub(super) struct Tokens {
    lines: Lines,
    line: Line,
    column: usize,
    after_move: bool,
    /// The bytes of all the tokens so far.
    pub consumed: u64,
}

impl Tokens {
    pub fn new(lines: Lines) -> Self {
        let line = Line { number: 0, text: String::new() };
        Self { lines, line, column: 0, after_move: false, consumed: 0 }
    }

    pub fn fault(&self, line: u64, cause: impl std::fmt::Display) -> ReadError {
        ReadError::new(self.lines.name(), line, cause)
    }

    pub fn next(&mut self) -> Result<Option<(u64, Token)>, ReadError> {
        loop {
            let rest = self.line.text[self.column..].trim_start();
            self.column = self.line.text.len() - rest.len();
            let (token, length) = match rest.chars().next() {
                None => {
                    if !self.next_line()? {
                        return Ok(None);
                    }
                    // A `#` after a move is its sign of mate, wrapped to the next line.
                    let is_mate = self.after_move && self.line.text.starts_with('#');
                    if self.line.is_blank_or_comment() && !is_mate {
                        self.column = self.line.text.len();
                    }
                    continue;
                }
                Some('{') => return self.comment().map(Some),
                Some(';') => (Some(Token::Comment(rest[1..].trim().into())), rest.len()),
                Some('[') => {
                    let (tag, length) = tag(rest);
                    (Some(Token::Tag(tag)), length)
                }
                Some('(') => (Some(Token::Open), 1),
                Some(')') => (Some(Token::Close), 1),
                Some('*') => (Some(Token::Result(GameResult::Unknown)), 1),
                _ => word(rest),
            };
            self.column += length;
            self.consumed += length as u64;
            if let Some(token) = token {
                self.after_move = matches!(token, Token::Move(..));
                return Ok(Some((self.line.number, token)));
            }
        }
    }

    fn next_line(&mut self) -> Result<bool, ReadError> {
        (self.line.text, self.column) = (String::new(), 0);
        Ok(self.lines.next().transpose()?.map(|line| self.line = line).is_some())
    }

    /// The next game's first tag ends an open comment, or it would swallow the file.
    fn comment(&mut self) -> Result<(u64, Token), ReadError> {
        let (first_line, mut comment) = (self.line.number, String::new());
        self.column += 1;
        self.after_move = false;
        loop {
            let rest = &self.line.text[self.column..];
            let end = rest.find('}');
            let text = &rest[..end.unwrap_or(rest.len())];
            self.consumed += text.len() as u64 + 1;
            if comment.len() <= MAX_LINE {
                append(&mut comment, text.trim());
            }
            if let Some(end) = end {
                self.column += end + 1;
                return Ok((first_line, Token::Comment(comment)));
            }
            if !self.next_line()? || self.line.text.starts_with("[Event \"") {
                return Ok((first_line, Token::Fault("the comment is never closed")));
            }
        }
    }
}

/// Adds `text` to a comment, after a space.
pub(super) fn append(comment: &mut String, text: &str) {
    if !comment.is_empty() && !text.is_empty() {
        comment.push(' ');
    }
    comment.push_str(text);
}

/// The tag at the start of `text`, and its length. Many programs do not escape quotes, so only
/// one before the bracket ends the value.
fn tag(text: &str) -> (Result<(String, String), String>, usize) {
    let malformed = || (Err(format!("`{text}` is not a tag like [Name \"value\"]")), text.len());
    let Some((name, mut rest)) = text[1..].split_once(is_quote) else { return malformed() };
    let closes = closing_quote(&text[1 + name.len()..]);
    let (name, mut value) = (name.trim(), String::new());
    if name.is_empty() || name.contains(|sign: char| sign.is_whitespace() || sign == ']') {
        return malformed();
    }
    while let Some(sign) = rest.chars().next() {
        rest = &rest[sign.len_utf8()..];
        // Nor do they escape a backslash that ends a folder's name.
        if sign == '\\' && rest.starts_with(['"', '\\']) && rest != "\"]" {
            value.push_str(&rest[..1]);
            rest = &rest[1..];
        } else if closes(sign)
            && let Some(after) = rest.trim_start().strip_prefix(']')
        {
            return (Ok((name.into(), value)), text.len() - after.len());
        } else {
            value.push(sign);
        }
    }
    malformed()
}

/// The word at the start of `text`, unless it says nothing, and its length.
fn word(text: &str) -> (Option<Token>, usize) {
    let is_dot = |sign| matches!(sign, '.' | '…');
    let after_digits = text.trim_start_matches(|sign: char| sign.is_ascii_digit());
    if after_digits.starts_with(is_dot) {
        let number = text[..text.len() - after_digits.len()].parse().ok();
        return (
            number.map(Token::Number),
            text.len() - after_digits.trim_start_matches(is_dot).len(),
        );
    }
    let ends_word = |(index, sign): &(usize, char)| {
        let is_promotion = || match text.as_bytes()[index - 1..] {
            [b'1' | b'8', b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] => true,
            _ => ["(Q", "(R", "(B", "(N"].iter().any(|open| text[..*index].ends_with(open)),
        };
        sign.is_whitespace() || "{;[$*".contains(*sign) || "()".contains(*sign) && !is_promotion()
    };
    let length = text.char_indices().skip(1).find(ends_word).map_or(text.len(), |(index, _)| index);
    (classify(text[..length].trim_end_matches(',')), length)
}

fn classify(word: &str) -> Option<Token> {
    let plain = word.replace(is_dash, "-");
    if let Some(result) = result(&plain) {
        return Some(Token::Result(result));
    }
    let without_glyph = word.trim_end_matches(['!', '?']);
    let glyph = nag(&word[without_glyph.len()..]);
    match &plain[..plain.len() - (word.len() - without_glyph.len())] {
        "--" | "Z0" | "0000" | "@@@@" => Some(Token::NullMove),
        "" | "+" | "++" | "#" | "e.p." | "e.p.+" | "ep" => glyph.map(Token::Nag),
        digits if digits.bytes().all(|byte| byte.is_ascii_digit()) && !digits.starts_with('0') => {
            digits.parse().ok().map(Token::Number)
        }
        _ => Some(nag(&plain).map_or_else(|| Token::Move(without_glyph.into(), glyph), Token::Nag)),
    }
}

pub(super) fn result(word: &str) -> Option<GameResult> {
    match word {
        "1-0" | "1:0" => Some(GameResult::Win(Color::White)),
        "0-1" | "0:1" => Some(GameResult::Win(Color::Black)),
        "1/2-1/2" | "½-½" | "½:½" | "1/2" => Some(GameResult::Draw),
        _ => None,
    }
}

fn nag(word: &str) -> Option<u8> {
    Some(match word {
        "!" => 1,
        "?" => 2,
        "!!" => 3,
        "??" => 4,
        "!?" => 5,
        "?!" => 6,
        "□" => 7,
        "=" => 10,
        "∞" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" => 18,
        "-+" => 19,
        "N" => 146,
        _ => return word.strip_prefix('$')?.parse().ok(),
    })
}
