//! Problems, streamed from a file of EPD or of puzzles.

use trebuchet_movegen::notation::epd;
use trebuchet_movegen::notation::text::{Lines, ReadError};

use super::goal::Goal;
use super::problem::{Problem, Question};
use super::puzzles;

/// Streams problems. It goes on after an error that is not [fatal](ReadError::is_fatal).
pub struct Problems {
    name: String,
    source: Source,
}

enum Source {
    Epd(epd::Reader),
    Puzzles(Box<puzzles::Reader>),
}

impl Problems {
    /// Reads `lines` as puzzles if they are named `.csv` or begin like them, and else as EPD.
    /// `chess960` declares EPD positions to be Chess960.
    pub fn new(mut lines: Lines, chess960: bool) -> Self {
        let name = lines.name().to_owned();
        let is_table = [".csv", ".tsv"].iter().any(|end| name.to_ascii_lowercase().ends_with(end))
            || lines.peek_content().is_some_and(|line| puzzles::begins_table(&line.text));
        let source = if is_table {
            Source::Puzzles(Box::new(puzzles::Reader::new(lines)))
        } else {
            Source::Epd(epd::Reader::new(lines).chess960(chess960))
        };
        Self { name, source }
    }
}

impl Iterator for Problems {
    type Item = Result<Problem, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.source {
            Source::Epd(reader) => {
                Some(reader.next()?.and_then(|record| from_epd(record, &self.name)))
            }
            Source::Puzzles(reader) => reader.next(),
        }
    }
}

fn from_epd(mut record: epd::Record, file: &str) -> Result<Problem, ReadError> {
    let line = record.line;
    let fault = |cause: String| ReadError::new(file, line, cause);
    if record.position.count_moves() == 0 {
        return Err(fault("the side to move has no move".into()));
    }
    let mut dropped = Vec::new();
    let goal = Goal::from_epd(&record, &mut dropped).map_err(fault)?;
    record.warnings.extend(dropped.into_iter().map(fault));
    Ok(Problem {
        line,
        id: record.text("id"),
        themes: Vec::new(),
        warnings: record.warnings,
        start: record.position,
        chess960: record.chess960,
        questions: vec![Question { lead_in: Vec::new(), goal }],
    })
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const BOARD: &str = "7k/5P2/6K1/8/8/8/8/R7 w - -";

    fn read(name: &str, text: &str) -> Vec<Result<Problem, ReadError>> {
        Problems::new(Lines::new(name, Cursor::new(text.to_owned())).unwrap(), false).collect()
    }

    fn problem(operations: &str) -> Result<Problem, ReadError> {
        read("file", &format!("{BOARD} {operations}")).remove(0)
    }

    #[test]
    fn goals_are_read_however_loosely_they_are_written() {
        for (operations, expected) in [
            ("bm Ra8 + ! ; c0 diff=7", "Ra8#"),
            ("bm f8 = Q, a1a8; am Rh1 + ?", "f8=Q# or Ra8#, not Rh1#"),
            ("; bm Ra8; Ra7; c3 remark; Ra6", "Ra8# or Ra7"),
            ("bm #-12; 00:01;", "#-12"),
            ("bm Ra8; dm 1;", "Ra8#, #1"),
            ("0 1; draw", "a draw"),
            ("wdl -1;", "a draw"),
            ("wdl 2;", "a win"),
            ("c0 \"Ra7=3, f8=Q+=10\";", "f8=Q#"),
            ("c8 \"10 3\"; c9 \"a1a7 a1a6\";", "Ra7"),
        ] {
            let problem = problem(operations).unwrap();
            assert_eq!(problem.questions[0].goal.describe(&problem.start), expected);
            assert_eq!(problem.warnings, []);
        }
    }

    #[test]
    fn a_record_without_a_usable_goal_is_named() {
        for (operations, cause) in [
            ("id \"none\";", "there is nothing to solve: no bm, am, dm, wdl or draw"),
            ("bm Rb8; am Ra2;", "bm: `Rb8` is not legal here"),
            ("dm soon;", "`soon` is not a number of moves to mate"),
            ("bm #-2147483648;", "`#-2147483648` is not a number of moves to mate"),
            ("wdl 3;", "wdl: `3` is not a number from -2 to 2"),
        ] {
            assert_eq!(problem(operations).unwrap_err().to_string(), format!("file:1: {cause}"));
        }
    }

    #[test]
    fn one_bad_move_among_several_is_left_out_with_a_warning() {
        for (operations, opcode) in [("bm Rb8 Ra8;", "bm"), ("bm Ra8; am Rb8;", "am")] {
            let problem = problem(operations).unwrap();
            assert_eq!(problem.questions[0].goal.describe(&problem.start), "Ra8#");
            let expected = format!("{opcode}: `Rb8` is not legal here, and is left out");
            assert_eq!(problem.warnings[0].cause(), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1950),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn whatever_is_accepted_asks_a_question(
            noise in "(bm|am|dm|c0|c8|c9|wdl|Ra8|a1a7|h8g8|#|-|9|=|é|,|;|\"| | |\t){0,20}",
        ) {
            let table = format!("FEN,Moves\n{BOARD},{noise}\n{noise}");
            let (lines, rows) = (read("file", &format!("{BOARD} {noise}")), read("file", &table));
            for problem in lines.into_iter().chain(rows).flatten() {
                prop_assert_ne!(&problem.questions[0].goal, &Goal::default());
            }
        }
    }
}
