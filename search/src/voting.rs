//! Choosing among the results of the threads, by a vote.

use crate::{Report, Request};

/// The centipawns with which even the least hopeful thread votes.
const BASE_WEIGHT: i32 = 20;

/// `reports` begins with the main thread's.
pub(crate) fn choose(request: &Request, mut reports: Vec<Report>) -> Report {
    let limits = &request.limits;
    if request.lines > 1 || limits.depth.is_some() || request.all_keys {
        reports.truncate(1);
    } else if limits.mate.is_some() {
        // The helpers have looked for nothing else.
        reports.extract_if(1.., |report| !report.score().is_win()).for_each(drop);
    }
    let depth = reports.iter().map(|report| report.depth).max().unwrap_or(0);
    winner(&reports).map(|report| Report { depth, ..report.clone() }).unwrap_or_default()
}

/// The quickest proved result, or else the deepest report for the move with the most votes. A thread's
/// vote grows with its depth and its score. Of equals the earlier thread wins.
fn winner(reports: &[Report]) -> Option<&Report> {
    let voters = || reports.iter().filter(|report| report.depth > 0);
    let Some(lowest) = voters().map(Report::score).min() else { return reports.first() };
    let weight =
        |report: &Report| i64::from((report.score() - lowest + BASE_WEIGHT) * report.depth);
    // A proved loss holds for every move, so one thread's proof outweighs the others' guesses.
    let proofs = voters().rev().filter(|report| report.score().is_decisive());
    proofs.max_by_key(|report| report.score().centipawns().abs()).or_else(|| {
        voters().rev().max_by_key(|report| {
            let supporters = voters().filter(|other| other.best_move() == report.best_move());
            (supporters.map(weight).sum::<i64>(), report.depth)
        })
    })
}

#[cfg(test)]
mod tests {
    use trebuchet_movegen::{Game, Position};

    use super::*;
    use crate::{Depth, Limits, Line, Score};

    fn elected(votes: &[(&str, Score, Depth)]) -> String {
        let (start, game) = (Position::start(), Game::new(Position::start()));
        let reports = votes.iter().map(|&(san, score, depth)| {
            let lines = vec![Line::new(&game, score, &[start.parse_san(san).unwrap()])];
            Report { lines, depth, ..Report::default() }
        });
        let request = Request::new(game.clone(), Limits::nodes(1));
        start.san(choose(&request, reports.collect()).best_move().unwrap())
    }

    #[test]
    fn a_majority_beats_one_slightly_deeper_thread_but_not_a_proof() {
        let score = Score::from_centipawns;
        let mut votes = vec![("e4", score(30), 21), ("d4", score(25), 20), ("d4", score(25), 20)];
        assert_eq!(elected(&votes), "d4");
        assert_eq!(elected(&votes[..2]), "e4");
        votes.push(("c4", Score::mating_in(9), 12));
        assert_eq!(elected(&votes), "c4");
    }

    #[test]
    fn a_thread_that_finished_no_iteration_has_no_say() {
        assert_eq!(
            elected(&[("e4", Score::DRAW, 1), ("d4", Score::from_centipawns(900), 0)]),
            "e4"
        );
    }

    #[test]
    fn the_quickest_proof_counts_whoever_is_mated() {
        assert_eq!(
            elected(&[("e4", Score::mating_in(17), 9), ("d4", Score::mating_in(13), 9)]),
            "d4"
        );
        assert_eq!(
            elected(&[("e4", Score::mated_in(18), 9), ("d4", Score::mated_in(14), 9)]),
            "d4"
        );
    }
}
