//! PGN cut into tokens.

use std::ops::Range;

use super::GameResult;
use crate::Color;
use crate::notation::annotation;
use crate::notation::text::{
    Line, Lines, MAX_LINE, ReadError, closing_quote, is_dash, is_invisible, is_quote,
};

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
    /// Also a sign without a number, if it belongs to the move before it.
    Glyphs(Vec<u8>),
    /// Glyphs that are attached to the front of a move or its number.
    Prefix(Vec<u8>),
    Open,
    Close,
    Result(GameResult),
}

/// A token and its place.
pub(super) struct Lexeme {
    /// The line on which it begins.
    pub line: u64,
    /// Its bytes in the text as it was written.
    pub span: Range<usize>,
    pub token: Token,
}

pub(super) struct Tokens {
    pub lines: Lines,
    line: Line,
    column: usize,
    /// A column of the line's text, and the same place in the line as it was written.
    cursor: (usize, usize),
    after_move: bool,
    after_number: bool,
    /// Whether the last token was a move or one of its glyphs.
    in_ply: bool,
    /// Whether a move has come since the last tag.
    among_moves: bool,
    /// The text as it was written, up to the end of the line.
    kept: String,
    /// Where the text begins that is still needed.
    pub keep_from: usize,
}

impl Tokens {
    pub fn new(lines: Lines) -> Self {
        let (line, column, cursor, kept, keep_from) = Default::default();
        let [after_move, after_number, in_ply, among_moves] = [false; 4];
        Self {
            lines,
            line,
            column,
            cursor,
            after_move,
            after_number,
            in_ply,
            among_moves,
            kept,
            keep_from,
        }
    }

    /// The text of `span`, unless it was too long to keep.
    pub fn text(&self, span: Range<usize>) -> Option<&str> {
        let first = self.line.offset + self.line.raw.len() - self.kept.len();
        self.kept.get(span.start.checked_sub(first)?..span.end - first)
    }

    /// Whether a comment comes next on this line.
    pub fn is_at_a_comment(&self) -> bool {
        self.line.text[self.column..].trim_start().starts_with(['{', ';'])
    }

    pub fn next(&mut self) -> Result<Option<Lexeme>, ReadError> {
        loop {
            let rest = self.line.text[self.column..].trim_start();
            self.column = self.line.text.len() - rest.len();
            let (line, start) = (self.line.number, self.start_of_the_token());
            let rest = &self.line.text[self.column..];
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
                Some('{') => (Some(self.comment()?), 0),
                Some(';') => (Some(Token::Comment(rest[1..].trim().into())), rest.len()),
                // In print, square brackets hold a variation.
                Some('[') if self.among_moves && starts_with_a_move_number(&rest[1..]) => {
                    (Some(Token::Open), 1)
                }
                Some('[') => match BRACKETED_MARKS.iter().find(|&mark| rest.starts_with(mark)) {
                    Some(mark) => (None, mark.len()),
                    None => self.tag()?,
                },
                _ if self.column == 0 && ends_a_tag(rest) => {
                    (Some(Token::BadTag(rest.into())), rest.len())
                }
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
            if let Some(token) = token.or(self.in_ply.then_some(Token::Glyphs(Vec::new()))) {
                self.after_move = matches!(token, Token::Move(..));
                self.after_number = matches!(token, Token::Number(..));
                self.in_ply = self.after_move
                    || matches!(token, Token::NullMove)
                    || self.in_ply && matches!(token, Token::Glyphs(_));
                self.among_moves =
                    self.after_move || self.among_moves && !matches!(token, Token::Tag(..));
                return Ok(Some(Lexeme { line, span: start..self.offset(), token }));
            }
        }
    }

    /// Where the column lies in the text as it was written, which has other spaces.
    fn offset(&mut self) -> usize {
        let (column, raw_column) = &mut self.cursor;
        let mut raw = self.line.raw[*raw_column..].chars();
        for _ in self.line.text[*column..self.column].chars() {
            raw.find(|&sign| !is_invisible(sign));
        }
        self.cursor = (self.column, self.line.raw.len() - raw.as_str().len());
        self.line.offset + self.cursor.1
    }

    fn start_of_the_token(&mut self) -> usize {
        let (offset, rest) = (self.offset(), &self.line.raw[self.cursor.1..]);
        offset + rest.len() - rest.trim_start_matches(is_invisible).len()
    }

    fn next_line(&mut self) -> Result<bool, ReadError> {
        self.column = self.line.text.len();
        let Some(line) = self.lines.next().transpose()? else { return Ok(false) };
        let needed = Some(line.offset - self.keep_from).filter(|&bytes| bytes <= MAX_LINE);
        self.kept.drain(..self.kept.len().saturating_sub(needed.unwrap_or(0)));
        self.kept += &line.raw;
        (self.line, self.column, self.cursor) = (line, 0, (0, 0));
        Ok(true)
    }

    /// The tag at the column, which may be wrapped to the next line.
    fn tag(&mut self) -> Result<(Option<Token>, usize), ReadError> {
        let (token, length) = tag(&self.line.text[self.column..]);
        if let Token::BadTag(text) = &token
            && !text.ends_with(']')
            && self.lines.peek().is_some_and(|line| ends_a_tag(&line.text))
        {
            self.next_line()?;
            let whole = format!("{text} {}", self.line.text.trim_start());
            return Ok((Some(tag(&whole).0), self.line.text.len()));
        }
        Ok((Some(token), length))
    }

    /// The next game's first tag ends an open comment, or it would swallow the file.
    fn comment(&mut self) -> Result<Token, ReadError> {
        let mut comment = String::new();
        self.column += 1;
        loop {
            let rest = &self.line.text[self.column..];
            let end = rest.find('}');
            if comment.len() <= MAX_LINE {
                append(&mut comment, rest[..end.unwrap_or(rest.len())].trim());
                if self.line.text.is_empty() && !comment.ends_with('\n') {
                    comment.push('\n');
                }
            }
            if let Some(end) = end {
                self.column += end + 1;
                return Ok(Token::Comment(comment.trim().into()));
            }
            let ends_the_game =
                self.lines.peek().is_some_and(|it| it.text.starts_with("[Event \""));
            if ends_the_game || !self.next_line()? {
                self.column = self.line.text.len();
                return Ok(Token::UnclosedComment(comment.trim().into()));
            }
        }
    }
}

/// Adds `text` to a comment, after a space.
pub(super) fn append(comment: &mut String, text: &str) {
    if !comment.is_empty() && !comment.ends_with('\n') && !text.is_empty() {
        comment.push(' ');
    }
    comment.push_str(text);
}

fn starts_with_a_move_number(text: &str) -> bool {
    matches!(word(text.trim_start()), (Some(Token::Number(..)), _))
}

/// Whether a line is a tag that has lost its beginning.
fn ends_a_tag(line: &str) -> bool {
    let value = line.strip_suffix(']').filter(|rest| rest.trim_end().ends_with(is_quote));
    value.is_some_and(|rest| !rest.contains(['[', '{', ';']))
}

/// The tag at the start of `text`, and its length. Many programs do not escape quotes, so only
/// one before the bracket ends the value.
fn tag(text: &str) -> (Token, usize) {
    let malformed = || (Token::BadTag(text.into()), text.len());
    let Some((name, mut rest)) = text[1..].split_once(is_quote) else { return malformed() };
    let closes = closing_quote(&text[1 + name.len()..]);
    let (name, mut value) = (name.trim().trim_end_matches([':', '=', ' ']), String::new());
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
        } else if closes(sign)
            && value.rsplit_once(']').is_some_and(|(_, next)| next.trim_start().starts_with('['))
        {
            // This quote opens the next tag's value, so this one has lost its own.
            return malformed();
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
        return (Some(Token::Prefix(annotation::glyphs(&text[..prefix]))), prefix);
    }
    let ends_word = |(index, sign): &(usize, char)| {
        let is_promotion = || match text.as_bytes()[index - 1..] {
            [b'1' | b'8', b'(', b'Q' | b'R' | b'B' | b'N' | b'S', b')', ..] => true,
            _ => ["(Q", "(R", "(B", "(N", "(S"].iter().any(|open| text[..*index].ends_with(open)),
        };
        let follows_a_glyph = text.starts_with('$') && sign.is_ascii_alphabetic();
        follows_a_glyph
            || sign.is_whitespace()
            || "{;[]$*".contains(*sign)
            || "()".contains(*sign) && !is_promotion()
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

/// The result of a forfeit, or of a game without one winner, counts as unknown.
pub(super) fn result(word: &str) -> Option<GameResult> {
    match word {
        "1-0" | "1:0" => Some(GameResult::Win(Color::White)),
        "0-1" | "0:1" => Some(GameResult::Win(Color::Black)),
        "1/2-1/2" | "1/2:1/2" | "½-½" | "½:½" | "1/2" | "½" => Some(GameResult::Draw),
        "+:-" | "-:+" | "-:-" | "1F-0F" | "0F-1F" | "0F-0F" | "1/2-0" | "0-1/2" | "½-0" | "0-½" => {
            Some(GameResult::Unknown)
        }
        _ => None,
    }
}
