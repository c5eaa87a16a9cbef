//! PGN's export format.

use std::fmt;

use super::variant::Variant;
use super::{Game, Ply, Variation};
use crate::{Color, Position};

pub(super) const WIDTH: usize = 79;

/// The tags that every game has, with what stands for an unknown value. `Result` follows them.
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_tags(f)?;
        let mut words = Words::default();
        words.variation(&self.main_line, self.start);
        words.comment(&self.main_line.closing_comment);
        words.push(&self.result.to_string());
        let mut column = 0;
        for word in &words.list {
            let width = word.chars().count();
            let wraps = column == 0 || column + 1 + width > WIDTH;
            write!(f, "{}{word}", if wraps { '\n' } else { ' ' })?;
            column = if wraps { width } else { column + 1 + width };
        }
        f.write_str("\n\n")
    }
}

impl Game {
    fn write_tags(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, unknown) in ROSTER {
            write_tag(f, name, self.tag(name).unwrap_or(unknown))?;
        }
        write_tag(f, "Result", &self.result.to_string())?;
        let chess960 = self.chess960 || self.start.has_chess960_castling();
        if chess960 {
            // Programs differ in the names that they know, so the game's own is kept.
            let names_it = |name: &&str| Variant::from_tag(name) == Ok(Variant::Chess960);
            write_tag(f, "Variant", self.tag("Variant").filter(names_it).unwrap_or("Chess960"))?;
        }
        if chess960 || self.start != Position::start() {
            write_tag(f, "SetUp", "1")?;
            write_tag(f, "FEN", &self.start.to_string())?;
        }
        for (name, value) in &self.tags {
            let roster = ROSTER.iter().map(|&(name, _)| name);
            let mut written = roster.chain(["Result", "Variant", "SetUp", "FEN"]);
            if !written.any(|written| written.eq_ignore_ascii_case(name)) {
                write_tag(f, name, value)?;
            }
        }
        Ok(())
    }
}

fn write_tag(f: &mut fmt::Formatter<'_>, name: &str, value: &str) -> fmt::Result {
    writeln!(f, "{}", tag(name, value))
}

pub(super) fn tag(name: &str, value: &str) -> String {
    let name = name.replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
    let initial = if name.is_empty() || name.starts_with('_') { "X" } else { "" };
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{initial}{name} \"{value}\"]")
}

/// A comment has no escapes, so its braces become parentheses.
pub(super) fn without_braces(comment: &str) -> String {
    comment.replace('{', "(").replace('}', ")").replace(char::is_control, " ")
}

/// The movetext, in pieces between which a line may break.
#[derive(Default)]
pub(super) struct Words {
    pub list: Vec<String>,
    /// A bracket that waits for the next word.
    opener: String,
    number_offset: i64,
}

impl Words {
    /// For a game whose move numbers are this far ahead of its position's.
    pub fn numbered_from(number_offset: i64) -> Self {
        Self { number_offset, ..Self::default() }
    }

    fn push(&mut self, word: &str) {
        self.list.push(std::mem::take(&mut self.opener) + word);
    }

    fn attach(&mut self, text: &str) {
        match self.list.last_mut() {
            Some(last) => last.push_str(text),
            None => self.push(text),
        }
    }

    pub fn variation(&mut self, variation: &Variation, mut position: Position) {
        self.comment(&variation.comment);
        let mut interrupted = true;
        for ply in &variation.plies {
            let san = ply.mv.map_or("--".into(), |mv| position.san(mv));
            let number = (i64::from(position.fullmove_number()) + self.number_offset).max(1);
            self.push(&match position.side_to_move() {
                Color::White => format!("{number}. {san}"),
                Color::Black if interrupted => format!("{number}... {san}"),
                Color::Black => san,
            });
            let length = self.list.len() + ply.nags.len();
            self.notes(ply);
            self.alternatives(ply, position);
            interrupted = self.list.len() > length;
            position =
                ply.mv.map_or_else(|| position.pass().unwrap_or(position), |mv| position.play(mv));
        }
    }

    pub fn notes(&mut self, ply: &Ply) {
        ply.nags.iter().for_each(|nag| self.push(&format!("${nag}")));
        self.comment(&ply.comment);
    }

    pub fn alternatives(&mut self, ply: &Ply, position: Position) {
        for alternative in ply.variations.iter().filter(|line| !line.plies.is_empty()) {
            self.opener.push('(');
            self.variation(alternative, position);
            self.attach(")");
            self.comment(&alternative.closing_comment);
        }
    }

    /// Neither a short comment nor a command is broken, since programs expect them on one line.
    fn comment(&mut self, comment: &str) {
        let text = without_braces(comment);
        let mut words = text.split_whitespace();
        let Some(first) = words.next() else { return };
        self.push(&format!("{{{first}"));
        let mut in_command = first.starts_with("[%") && !first.ends_with(']');
        for word in words {
            // At the start of a line, these would read as a tag or an escape.
            if text.len() < WIDTH / 2 || in_command || word.starts_with(['[', '%']) {
                self.attach(&format!(" {word}"));
            } else {
                self.push(word);
            }
            in_command = (in_command || word.starts_with("[%")) && !word.ends_with(']');
        }
        self.attach("}");
    }
}
