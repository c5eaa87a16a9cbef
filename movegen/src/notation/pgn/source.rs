//! A game's text as it was read, into which annotations are spliced.

use std::ops::Range;

use super::marks::{self, can_be_joined};
use super::writer::{WIDTH, Words, tag};
use super::{Game, Ply, Reader, Record, Variation};
use crate::Position;
use crate::notation::text::Lines;

/// The text of a game from its first token to its last, and where there is room in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    pub(super) offset: usize,
    pub(super) text: String,
    pub(super) chess960: bool,
    /// Without tags there is no room for any: they would join a list of openings into one game.
    pub(super) tags_end: Option<usize>,
    /// After the opening comments, unless nothing follows them.
    pub(super) moves_start: Option<usize>,
    /// One for each ply, in the order of the text.
    pub(super) places: Vec<Place>,
    /// How far the written move numbers are ahead of the position's.
    pub(super) number_offset: i64,
}

/// The room beside a move. Lichess reads glyphs, comments and variations only in that order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Place {
    /// Where the move and its glyphs end.
    pub glyphs_end: usize,
    /// The last of its comments, or of the variations that directly follow them.
    pub last_token: Range<usize>,
}

/// What to add to a game.
#[derive(Clone, Debug, Default)]
pub struct Additions {
    /// Names and values.
    pub tags: Vec<(&'static str, String)>,
    /// A comment before the first move, and the moves of a game that has none.
    pub main_line: Variation,
    /// For a ply, counted from 0 in the order of the text: the position before it, and the
    /// glyphs, comment and variations to add.
    pub plies: Vec<(usize, Position, Ply)>,
}

impl Source {
    /// Its bytes in the file's text, as [`Lines::copy_to`] writes that.
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.text.len()
    }

    /// The game without the [marks](super::marks) of an earlier run.
    pub fn unmarked(&self) -> Option<Record> {
        let text = marks::remove(&self.text);
        let mut games = Reader::new(Lines::of(text.clone())).chess960(self.chess960);
        let mut record = games.next()?.ok().filter(|record| record.source.offset == 0)?;
        record.source.text = text;
        Some(record)
    }

    /// The text with `additions`, and otherwise the same byte for byte. `game` was read from it.
    pub fn with(&self, game: &Game, additions: &Additions) -> String {
        let ending = self.text.find(['\r', '\n']).map_or("", |at| &self.text[at..]);
        let newline = ["\r\n", "\r"].into_iter().find(|it| ending.starts_with(it)).unwrap_or("\n");
        let mut splice = Splice { source: &self.text, copied: 0, text: String::new(), newline };
        let words = || Words::numbered_from(self.number_offset);
        if let Some(end) = self.tags_end {
            splice.copy_to(end);
            for (name, value) in &additions.tags {
                splice.text.extend([newline, &tag(name, value)]);
            }
        }
        let mut opening = words();
        opening.variation(&additions.main_line, game.start);
        if let Some((first, rest)) = opening.list.split_first() {
            splice.copy_to(self.moves_start.unwrap_or(self.text.len()));
            if self.moves_start.is_none() {
                // Some programs end a game at a blank line after a comment.
                splice.text += &newline.repeat(if self.text.ends_with(']') { 2 } else { 1 });
            }
            splice.text += first;
            splice.add(rest, false);
            match self.moves_start {
                Some(_) => splice.text.push(' '),
                None => splice.add(&[game.result.to_string()], false),
            }
        }
        let (mut notes, mut lines) = (Vec::new(), Vec::new());
        for (index, position, ply) in &additions.plies {
            let Some(Place { glyphs_end, last_token }) = self.places.get(*index) else { continue };
            let ends_its_line = self.text[last_token.clone()].starts_with(';');
            notes.push_mut((*glyphs_end, words(), false)).1.notes(ply);
            lines.push_mut((last_token.end, words(), ends_its_line)).1.alternatives(ply, *position);
        }
        notes.append(&mut lines);
        notes.sort_by_key(|&(at, ..)| at);
        for (at, words, needs_a_new_line) in notes {
            splice.copy_to(at);
            splice.add(&words.list, needs_a_new_line);
        }
        splice.copy_to(self.text.len());
        splice.text
    }
}

struct Splice<'a> {
    source: &'a str,
    copied: usize,
    text: String,
    newline: &'a str,
}

impl Splice<'_> {
    fn copy_to(&mut self, end: usize) {
        let end = end.max(self.copied);
        self.text += &self.source[self.copied..end];
        self.copied = end;
    }

    /// Each word follows one space or line break, which goes with it when it is removed.
    fn add(&mut self, words: &[String], mut needs_a_new_line: bool) {
        for word in words {
            let line = self.text.rsplit(['\r', '\n']).next().unwrap_or_default();
            let is_full = line.len() + word.len() >= WIDTH && can_be_joined(line);
            let breaks = std::mem::take(&mut needs_a_new_line) || is_full;
            self.text.extend([if breaks { self.newline } else { " " }, word]);
        }
    }
}
