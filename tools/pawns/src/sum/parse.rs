//! Reads a sum of files, such as `gap 2 contested + gap 1`.

use std::fmt;

use crate::file::{Clause, File};

const MAX_FILES: usize = 16;
const MAX_GAP: u8 = 10;
/// How many characters are quoted on either side of a mistake.
const CONTEXT: usize = 60;

/// A mistake in a sum. It prints as the cause, then the text with the place underlined.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SumError {
    cause: String,
    before: String,
    word: String,
    after: String,
}

impl fmt::Display for SumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cause, before, word, after } = self;
        let indent = " ".repeat(before.chars().count());
        let carets = "^".repeat(word.chars().count().max(1));
        write!(f, "{cause}\n  {}\n  {indent}{carets}", format!("{before}{word}{after}").trim_end())
    }
}

pub(super) fn files(text: &str) -> Result<Vec<File>, SumError> {
    let mut words = Words { text, start: 0, end: 0 };
    let mut files = Vec::new();
    loop {
        if words.next() != "gap" {
            return Err(words.mistake("expected a file, such as `gap 2`".to_owned()));
        }
        if files.len() == MAX_FILES {
            return Err(words.mistake(format!("a sum has at most {MAX_FILES} files")));
        }
        let gap = words.next().parse().ok().filter(|&gap| gap <= MAX_GAP);
        let expected = || format!("expected a gap of at most {MAX_GAP} squares");
        let mut file = File::new(gap.ok_or_else(|| words.mistake(expected()))?);
        let mut word = words.next();
        while !matches!(&*word, "+" | "") {
            file = file.with(clause(&word).map_err(|cause| words.mistake(cause))?);
            word = words.next();
        }
        files.push(file);
        if word.is_empty() {
            return Ok(files);
        }
    }
}

fn clause(word: &str) -> Result<Clause, String> {
    let distance = |name| strsim::damerau_levenshtein(word, name);
    match Clause::NAMED.into_iter().min_by_key(|&(_, name)| distance(name)) {
        Some((clause, name)) if name == word => Ok(clause),
        Some((_, name)) if distance(name) <= 3 => {
            Err(format!("`{word}` is not a clause; did you mean `{name}`?"))
        }
        _ if word == "gap" => Err("expected `+` between two files".to_owned()),
        _ => {
            let names = Clause::NAMED.map(|(_, name)| name).join(", ");
            Err(format!("`{word}` is not a clause; the clauses are {names}"))
        }
    }
}

/// The words of a sum, with the place of the latest.
struct Words<'a> {
    text: &'a str,
    start: usize,
    end: usize,
}

impl Words<'_> {
    /// The next word, in lower case and with plain hyphens. It is empty at the end.
    fn next(&mut self) -> String {
        let rest = self.text[self.end..].trim_start();
        let length = rest.find(|sign: char| sign.is_whitespace() || sign == '+');
        self.start = self.text.len() - rest.len();
        self.end = self.start + length.map_or(rest.len(), |length| length.max(1));
        let plain = |sign: char| match sign {
            '‐'..='—' | '−' | '_' => '-',
            _ => sign.to_ascii_lowercase(),
        };
        quote(&self.text[self.start..self.end]).map(plain).collect()
    }

    fn mistake(&self, cause: String) -> SumError {
        let before = &self.text[..self.start];
        let cut = before.char_indices().rev().take(CONTEXT).last().map_or(0, |(index, _)| index);
        SumError {
            cause,
            before: quote(&before[cut..]).collect(),
            word: quote(&self.text[self.start..self.end]).collect(),
            after: quote(&self.text[self.end..]).collect(),
        }
    }
}

/// The start of `text`, on one line.
fn quote(text: &str) -> impl Iterator<Item = char> {
    text.chars().take(CONTEXT).map(|sign| if sign.is_control() { ' ' } else { sign })
}
