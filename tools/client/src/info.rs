//! Parsing `info` lines.

use std::str::FromStr;
use std::time::Duration;

use trebuchet_movegen::{Move, Position};

use super::first_word;

/// A score for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Mate in this many moves; zero or less when the side to move is the one mated.
    Mate(i32),
}

/// One `info` line. Fields that are missing or unreadable are `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The depth in plies.
    pub depth: Option<u32>,
    /// The rank of this variation, from 1.
    pub multipv: Option<u32>,
    /// The score.
    pub score: Option<Score>,
    /// Whether the score is only a lower or an upper bound.
    pub is_bound: bool,
    /// The nodes searched so far.
    pub nodes: Option<u64>,
    /// The time from `go` to the arrival of this line.
    pub elapsed: Duration,
    /// The text after `pv`, unchecked.
    pub pv: String,
}

impl Info {
    /// Whether the line is about the best variation.
    pub fn is_main_line(&self) -> bool {
        self.multipv.is_none_or(|rank| rank <= 1)
    }

    /// The variation from the searched position, as far as it is legal.
    pub fn moves(&self, searched: &Position) -> Vec<Move> {
        let mut position = *searched;
        let play = |text| position.parse_uci(text).ok().inspect(|&mv| position = position.play(mv));
        self.pv.split_whitespace().map_while(play).collect()
    }

    pub(super) fn parse(mut text: &str, elapsed: Duration) -> Self {
        let mut info = Self { elapsed, ..Self::default() };
        loop {
            let (word, rest) = first_word(text);
            match word {
                "" | "string" => return info,
                "depth" => info.depth = number(rest),
                "multipv" => info.multipv = number(rest),
                "cp" => info.score = number(rest).map(Score::Centipawns),
                "mate" => info.score = number(rest).map(Score::Mate),
                "lowerbound" | "upperbound" => info.is_bound = true,
                "nodes" => info.nodes = number(rest),
                "pv" => {
                    let (moves, after) = split_after_moves(rest);
                    info.pv = moves.into();
                    text = after;
                    continue;
                }
                _ => {}
            }
            text = rest;
        }
    }
}

fn number<T: FromStr>(text: &str) -> Option<T> {
    first_word(text).0.parse().ok()
}

/// Some programs write more fields after the variation.
fn split_after_moves(text: &str) -> (&str, &str) {
    let mut rest = text;
    while rest.as_bytes().get(1).is_some_and(u8::is_ascii_digit) {
        rest = first_word(rest).1;
    }
    (text[..text.len() - rest.len()].trim_end(), rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Info {
        Info::parse(text, Duration::ZERO)
    }

    #[test]
    fn fields_are_read_in_any_order() {
        let info =
            parse("seldepth 9 depth 7\tscore mate -3 upperbound pv e2e4  e7e5 nodes 12 time 5");
        assert_eq!((info.depth, info.nodes), (Some(7), Some(12)));
        assert_eq!((info.score, info.is_bound), (Some(Score::Mate(-3)), true));
        assert_eq!(info.pv, "e2e4  e7e5");
    }

    #[test]
    fn a_string_holds_no_fields() {
        assert_eq!(parse("string depth 3 score cp 10"), Info::default());
    }

    #[test]
    fn a_variation_is_cut_at_its_first_illegal_move() {
        assert_eq!(parse("pv e2e4 e7e5 e4e5 g8f6").moves(&Position::start()).len(), 2);
    }

    proptest::proptest! {
        #[test]
        fn a_depth_survives_any_noise_after_it(noise in "(pv|cp|mate|é1|e2e4|-1|\u{a0}| |\t){0,12}") {
            proptest::prop_assert_eq!(parse(&format!("depth 4 {noise}")).depth, Some(4));
        }
    }
}
