//! PGN's export format.

use std::fmt::{self, Write};

use super::variant::Variant;
use super::{Game, Variation};
use crate::{Color, Position};

const WIDTH: usize = 79;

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
    let name = name.replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
    let initial = if name.is_empty() || name.starts_with('_') { "X" } else { "" };
    write!(f, "[{initial}{name} \"")?;
    for sign in value.chars() {
        if matches!(sign, '"' | '\\') {
            f.write_char('\\')?;
        }
        f.write_char(if sign.is_control() { ' ' } else { sign })?;
    }
    f.write_str("\"]\n")
}

/// The movetext, in pieces between which a line may break.
#[derive(Default)]
struct Words {
    list: Vec<String>,
    /// A bracket that waits for the next word.
    opener: String,
}

impl Words {
    fn push(&mut self, word: &str) {
        self.list.push(std::mem::take(&mut self.opener) + word);
    }

    fn attach(&mut self, text: &str) {
        match self.list.last_mut() {
            Some(last) => last.push_str(text),
            None => self.push(text),
        }
    }

    fn variation(&mut self, variation: &Variation, mut position: Position) {
        self.comment(&variation.comment);
        let mut interrupted = true;
        for ply in &variation.plies {
            let san = ply.mv.map_or("--".into(), |mv| position.san(mv));
            let number = position.fullmove_number();
            self.push(&match position.side_to_move() {
                Color::White => format!("{number}. {san}"),
                Color::Black if interrupted => format!("{number}... {san}"),
                Color::Black => san,
            });
            ply.nags.iter().for_each(|nag| self.push(&format!("${nag}")));
            let length = self.list.len();
            self.comment(&ply.comment);
            for alternative in ply.variations.iter().filter(|line| !line.plies.is_empty()) {
                self.opener.push('(');
                self.variation(alternative, position);
                self.attach(")");
            }
            interrupted = self.list.len() > length;
            position =
                ply.mv.map_or_else(|| position.pass().unwrap_or(position), |mv| position.play(mv));
        }
    }

    /// A comment has no escapes, so its braces become parentheses. A short one is not broken,
    /// since programs that read scores from comments expect them on one line.
    fn comment(&mut self, comment: &str) {
        let text = comment.replace('{', "(").replace('}', ")").replace(char::is_control, " ");
        let mut words = text.split_whitespace();
        let Some(first) = words.next() else { return };
        self.push(&format!("{{{first}"));
        for word in words {
            // At the start of a line, these would read as a tag or an escape.
            if text.len() < WIDTH / 2 || word.starts_with(['[', '%']) {
                self.attach(&format!(" {word}"));
            } else {
                self.push(word);
            }
        }
        self.attach("}");
    }
}
