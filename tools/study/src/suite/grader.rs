//! Follows one search, and tells from when its answer was right.

use trebuchet_client::Score;
use trebuchet_movegen::{Move, Position};

use super::goal::Goal;
use crate::Effort;

pub(super) struct Grader<'a> {
    position: Position,
    goal: &'a Goal,
    /// The last exact score.
    pub score: Option<Score>,
    pub effort: Effort,
    pub held_from: Option<Effort>,
    pub false_claim: Option<String>,
}

impl<'a> Grader<'a> {
    pub fn new(position: Position, goal: &'a Goal) -> Self {
        let effort = Effort::default();
        Self { position, goal, score: None, effort, held_from: None, false_claim: None }
    }

    /// The search's best line of legal moves, with its score if that is exact.
    pub fn update(&mut self, line: &[Move], score: Option<Score>, effort: Effort) {
        self.effort = effort;
        self.score = score.or(self.score);
        if let (Some(Score::Mate(claimed)), Some(known), None) =
            (score, self.goal.mate, &self.false_claim)
        {
            let flaw = self.flaw(claimed, known, line);
            self.false_claim =
                flaw.map(|flaw| format!("#{claimed} at depth {} {flaw}", effort.depth));
        }
        if let Some(&mv) = line.first() {
            let is_right = self.goal.is_met(mv, self.score);
            self.held_from = is_right.then(|| self.held_from.unwrap_or(effort));
        }
    }

    fn flaw(&self, claimed: i32, known: i32, line: &[Move]) -> Option<&'static str> {
        let plies = 2 * u64::from(claimed.unsigned_abs()) - u64::from(claimed > 0);
        let end = line.iter().fold(self.position, |position, &mv| position.play(mv));
        // Many programs print only the start of a long line.
        let is_cut_short = (line.len() as u64) < plies && end.count_moves() > 0;
        let is_whole = line.len() as u64 == plies && end.is_checkmate();
        if (claimed > 0) != (known > 0) {
            Some("is for the wrong side")
        } else if !is_whole && !is_cut_short {
            Some("has a line that is not a mate of that length")
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering;

    use super::*;

    const MATE_IN_TWO: &str = "7k/8/5K2/8/8/8/8/R7 w";

    fn line(fen: &str, text: &str) -> Vec<Move> {
        let mut position: Position = fen.parse().unwrap();
        let play =
            |san| position.parse_san(san).inspect(|&mv| position = position.play(mv)).unwrap();
        text.split_whitespace().map(play).collect()
    }

    /// The depth from which the answer held, and the false claim, after one report a depth.
    fn grader(
        fen: &str,
        goal: &Goal,
        reports: &[(&str, Option<Score>)],
    ) -> (Option<u32>, Option<String>) {
        let mut grader = Grader::new(fen.parse().unwrap(), goal);
        for (depth, &(moves, score)) in (1..).zip(reports) {
            grader.update(&line(fen, moves), score, Effort { depth, ..Effort::default() });
        }
        (grader.held_from.map(|effort| effort.depth), grader.false_claim)
    }

    #[test]
    fn an_answer_holds_from_its_last_return() {
        let goal = Goal { best: line(MATE_IN_TWO, "Kg6"), ..Goal::default() };
        let reports = ["Kg6", "Ra2", "Kg6", "", "Kg6", "Ra3"].map(|moves| (moves, None));
        assert_eq!(grader(MATE_IN_TWO, &goal, &reports[..5]).0, Some(3));
        assert_eq!(grader(MATE_IN_TWO, &goal, &reports).0, None);
    }

    #[test]
    fn a_mate_needs_the_right_side_and_no_line_that_belies_it() {
        let goal = Goal { mate: Some(2), ..Goal::default() };
        let bad_line = "has a line that is not a mate of that length";
        for (moves, claimed, held_from, flaw) in [
            ("Kg6 Kg8 Ra8", 2, Some(1), None),
            ("Kg6 Kg8 Ra8", 3, Some(1), Some(bad_line)),
            ("Kg6 Kg8 Ra7", 2, Some(1), Some(bad_line)),
            ("Kg6", i32::MAX, Some(1), None),
            ("Kg6", i32::MIN, None, Some("is for the wrong side")),
        ] {
            let flaw = flaw.map(|flaw| format!("#{claimed} at depth 1 {flaw}"));
            let reports = [(moves, Some(Score::Mate(claimed)))];
            assert_eq!(grader(MATE_IN_TWO, &goal, &reports), (held_from, flaw));
        }
    }

    #[test]
    fn the_side_that_is_mated_sees_an_even_line() {
        let goal = Goal { mate: Some(-1), ..Goal::default() };
        let reports = [("Kg8", Some(Score::Centipawns(-500))), ("Kg8 Ra8", Some(Score::Mate(-1)))];
        assert_eq!(grader("7k/8/6K1/8/8/8/8/R7 b", &goal, &reports), (Some(2), None));
    }

    #[test]
    fn a_draw_is_within_half_a_pawn() {
        let goal = Goal { verdict: Some(Ordering::Equal), ..Goal::default() };
        let reports = [0, 51, -50, 50].map(|value| ("Ra2", Some(Score::Centipawns(value))));
        assert_eq!(grader(MATE_IN_TWO, &goal, &reports).0, Some(3));
    }
}
