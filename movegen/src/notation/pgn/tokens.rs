//! PGN cut into tokens.

use super::GameResult;
use crate::Color;
use crate::notation::annotation;
use crate::notation::text::{Line, Lines, MAX_LINE, ReadError, closing_quote, is_dash, is_quote};

/// Marks in brackets: a diagram, the only move, and the centre.
const BRACKETED_MARKS: [&str; 4] = ["[#]", "[D]", "[]", "[+]"];
/// Words that books and programs print among the moves without braces.
const REMARKS: [&str; 12] = [
    "diagram",
    "diagramm",
    "white",
    "black",
    "resigns",
    "resigned",
    "wins",
    "and",
    "draw",
    "drawn",
    "checkmate",
    "stalemate",
];

pub(super) enum Token {
    /// A name and a value.
    Tag(String, String),
    /// The rest of a line that only begins like a tag.
    BadTag(String),
    Comment(String),
    /// A comment that runs to the end of the game.
    UnclosedComment(String),
    /// The number of the next move, and the side that its dots stand for.
    Number(u32, Color),
    /// Any other word, which should be a move, and the glyphs attached to it.
    Move(String, Vec<u8>),
    NullMove,
    Glyphs(Vec<u8>),
    Open,
    Close,
    Result(GameResult),
}

/// A token and its place.
pub(super) struct Lexeme {
    /// The line on which it begins.
    pub line: u64,
    pub token: Token,
}

pub(super) struct Tokens {
    lines: Lines,
    line: Line,
    column: usize,
    after_move: bool,
    after_number: bool,
    /// Whether a move has come since the last tag.
    among_moves: bool,
    /// The bytes of all the tokens so far.
    pub consumed: u64,
}

impl Tokens {
    pub fn new(lines: Lines) -> Self {
        let line = Line { number: 0, text: String::new() };
        Self {
            lines,
            line,
            column: 0,
            after_move: false,
            after_number: false,
            among_moves: false,
            consumed: 0,
        }
    }

    pub fn fault(&self, line: u64, cause: impl std::fmt::Display) -> ReadError {
        ReadError::new(self.lines.name(), line, cause)
    }

    pub fn next(&mut self) -> Result<Option<Lexeme>, ReadError> {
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
                    let is_pgn_comment = self.line.text.trim_start().starts_with(';');
                    if self.line.is_blank_or_comment() && !is_mate && !is_pgn_comment {
                        self.column = self.line.text.len();
                    }
                    continue;
                }
                Some('{') => {
                    return self.comment().map(|(line, token)| Some(Lexeme { line, token }));
                }
                Some(';') => (Some(Token::Comment(rest[1..].trim().into())), rest.len()),
                // In print, square brackets hold a variation.
                Some('[') if self.among_moves && starts_with_a_move_number(&rest[1..]) => {
                    (Some(Token::Open), 1)
                }
                Some('[') => match BRACKETED_MARKS.iter().find(|&mark| rest.starts_with(mark)) {
                    Some(mark) => (None, mark.len()),
                    None => {
                        let (tag, length) = tag(rest);
                        (Some(tag), length)
                    }
                },
                Some('(') => (Some(Token::Open), 1),
                Some(']') if self.among_moves => (Some(Token::Close), 1),
                Some(')') => (Some(Token::Close), 1),
                Some('*') => (Some(Token::Result(GameResult::Unknown)), 1),
                // To take it for a mark would turn `2. N f3` into a pawn's move.
                Some('N' | 'R' | 'D') if self.after_number && rest[1..].starts_with(' ') => {
                    (Some(Token::Move(rest[..1].into(), Vec::new())), 1)
                }
                _ => word(rest),
            };
            self.column += length;
            self.consumed += length as u64;
            if let Some(token) = token {
                self.after_move = matches!(token, Token::Move(..));
                self.after_number = matches!(token, Token::Number(..));
                self.among_moves =
                    self.after_move || self.among_moves && !matches!(token, Token::Tag(..));
                return Ok(Some(Lexeme { line: self.line.number, token }));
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
                return Ok((first_line, Token::UnclosedComment(comment)));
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

fn starts_with_a_move_number(text: &str) -> bool {
    matches!(word(text.trim_start()), (Some(Token::Number(..)), _))
}

/// The tag at the start of `text`, and its length. Many programs do not escape quotes, so only
/// one before the bracket ends the value.
fn tag(text: &str) -> (Token, usize) {
    let malformed = || (Token::BadTag(text.into()), text.len());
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
            return (Token::Tag(name.into(), value), text.len() - after.len());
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
    // Books print Black's move as `1 ... e5`.
    let spaced =
        Some(after_digits.trim_start()).filter(|it| it.starts_with("..") || it.starts_with('…'));
    let dots = spaced.unwrap_or(after_digits);
    if dots.starts_with(is_dot) {
        let number = text[..text.len() - after_digits.len()].parse().ok();
        let rest = dots.trim_start_matches(is_dot);
        let is_whites = dots.len() - rest.len() == 1 && !rest.trim_start().starts_with(is_dot);
        let side = if is_whites { Color::White } else { Color::Black };
        return (number.map(|number| Token::Number(number, side)), text.len() - rest.len());
    }
    if text.len() <= "1/2 – 1/2".len()
        && let Some(result) = result(&text.replace(is_dash, "-").replace(' ', ""))
    {
        return (Some(Token::Result(result)), text.len());
    }
    if text.starts_with("e. p") {
        return (None, "e. p".len());
    }
    if let prefix @ 1.. = annotation::prefix_length(text) {
        return (None, prefix);
    }
    let ends_word = |(index, sign): &(usize, char)| {
        let is_promotion = || match text.as_bytes()[index - 1..] {
            [b'1' | b'8', b'(', b'Q' | b'R' | b'B' | b'N' | b'S', b')', ..] => true,
            _ => ["(Q", "(R", "(B", "(N", "(S"].iter().any(|open| text[..*index].ends_with(open)),
        };
        sign.is_whitespace() || "{;[]$*".contains(*sign) || "()".contains(*sign) && !is_promotion()
    };
    let length = text.char_indices().skip(1).find(ends_word).map_or(text.len(), |(index, _)| index);
    (classify(&text[..length]), length)
}

fn classify(word: &str) -> Option<Token> {
    let plain = word.replace(is_dash, "-");
    let plain = plain.trim_end_matches([',', '.', '!', '?']);
    if let Some(result) = result(plain) {
        return Some(Token::Result(result));
    }
    match plain {
        "--" | "Z0" | "0000" | "@@@@" | "<>" => return Some(Token::NullMove),
        // It may stand for a pass or for nothing.
        "-" => return Some(Token::Move(word.into(), Vec::new())),
        _ if REMARKS.iter().any(|remark| plain.eq_ignore_ascii_case(remark)) => {
            return Some(Token::Comment(word.into()));
        }
        _ => {}
    }
    let (mv, annotations) = annotation::split(word);
    let mut glyphs = annotation::glyphs(annotations);
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    match mv.strip_prefix('$') {
        Some(number) if is_number(number) => glyphs.splice(..0, number.parse().ok()).for_each(drop),
        _ if mv.is_empty() => {}
        _ if is_number(mv) && !mv.starts_with('0') => {
            return mv.parse().ok().map(|number| Token::Number(number, Color::White));
        }
        _ => return Some(Token::Move(mv.into(), glyphs)),
    }
    (!glyphs.is_empty()).then_some(Token::Glyphs(glyphs))
}

pub(super) fn result(word: &str) -> Option<GameResult> {
    match word {
        "1-0" | "1:0" => Some(GameResult::Win(Color::White)),
        "0-1" | "0:1" => Some(GameResult::Win(Color::Black)),
        "1/2-1/2" | "1/2:1/2" | "½-½" | "½:½" | "1/2" | "½" => Some(GameResult::Draw),
        _ => None,
    }
}
