//! What a record says of its problem: the length of the mate, and the author's key.

use trebuchet_movegen::Move;
use trebuchet_movegen::notation::starts::Start;
use trebuchet_movegen::notation::{epd, pgn};
use trebuchet_search::MAX_DEPTH;

use crate::AnalysisRoot;
use crate::suite::goal;
use crate::tree::without_commands;

const TAG: &str = "Stipulation";
const NUMBERS: [&str; 9] = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

impl AnalysisRoot {
    /// The N of the record's `bm #N`, `dm N` or `#N`, or what is wrong with it. It holds only for
    /// the record's first position.
    pub fn stipulated_mate(&self) -> Result<Option<u32>, String> {
        let moves = match &self.epd {
            _ if self.plies > 0 => None,
            Some(record) => goal::mate(record)?.and_then(|moves| moves.try_into().ok()),
            None => of_game(&self.record)?,
        };
        match (moves, MAX_DEPTH.unsigned_abs() / 2) {
            (Some(moves), most) if !(1..=most).contains(&moves) => {
                Err(format!("the stipulation is a mate in {moves}, but must be from 1 to {most}"))
            }
            _ => Ok(moves),
        }
    }

    /// The same as [`from_start`](Self::from_start), with the operations of its line of EPD. The
    /// stipulation and the comments pass into its PGN.
    pub fn from_epd(start: Start, record: epd::Record) -> Self {
        let mut root = Self::from_start(start, 0);
        let comments = (0..=9).filter_map(|number| record.text(&format!("c{number}")));
        root.record.main_line.comment = Vec::from_iter(comments).join(" ");
        root.epd = Some(record);
        root.title.iter().for_each(|title| root.record.set_tag("Event", title));
        if let Ok(Some(moves)) = root.stipulated_mate() {
            root.record.set_tag(TAG, format!("#{moves}"));
        }
        root
    }

    /// The first move of a PGN's solution or of `bm`, or why that cannot be played.
    pub(crate) fn authors_key(&self) -> Result<Option<Move>, String> {
        let Some(mut record) = self.epd.clone() else {
            return Ok(self.record.main_line.plies.get(self.plies).and_then(|ply| ply.mv));
        };
        // The right to castle may have been assumed.
        record.position = *self.position();
        Ok(goal::moves(&record, "bm", &mut Vec::new())?.first().copied())
    }
}

/// Only in its own tag may a remark follow a stipulation, since `#3, Budapest` is a number.
fn of_game(game: &pgn::Game) -> Result<Option<u32>, String> {
    let names_a_mate = |text: &&str| {
        text.contains('#') || text.to_lowercase().replace("stalemate", "").contains("mate")
    };
    if let Some(text) = game.tag(TAG).filter(names_a_mate) {
        let fault = || format!("the stipulation `{text}` is not a direct mate such as `#3`");
        return text
            .split(['(', ',', ';'])
            .next()
            .and_then(direct_mate)
            .map(Some)
            .ok_or_else(fault);
    }
    let tags = game.tags.iter().filter(|(name, _)| name != "Round").map(|(_, value)| value);
    let comment = without_commands(&game.main_line.comment);
    Ok(tags.chain([&comment]).find_map(|text| direct_mate(text)))
}

/// As in `#3` or `White to play and mate in three`, but not `h#2` or `Self mate in 2`.
fn direct_mate(text: &str) -> Option<u32> {
    let text = text.to_lowercase().replace("mates in", "mate in").replace("checkmate", "mate");
    let (before, length) = text.split_once('#').or(text.split_once("mate in"))?;
    let is_plain =
        |word| ["white", "black", "to", "play", "plays", "move", "moves", "and"].contains(&word);
    // The signs are for set play and tries.
    let length = length.trim().trim_end_matches(['*', 'v', '.', ' ']).trim_end_matches(" moves");
    let in_words = (1..).zip(NUMBERS).find_map(|(moves, word)| (word == length).then_some(moves));
    length.parse().ok().or(in_words).filter(|_| before.split_whitespace().all(is_plain))
}
