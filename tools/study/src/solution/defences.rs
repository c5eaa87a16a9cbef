//! What else the defender can try.

use trebuchet_search::{Depth, Line, Score};

use super::checker::SolutionChecker;
use crate::score::{ResultClass, seen_from};
use crate::tree::NodeId;

/// The defender's turns that are examined, in a mate and in a line that fades into an estimate.
const TURNS_OF_A_MATE: usize = 10;
const TURNS_OF_AN_ESTIMATE: usize = 4;
/// The replies to the key that are shown beside the main one, however poor.
const REPLIES_TO_THE_KEY: usize = 2;
/// A later defence is shown if it is within this many centipawns of the main one.
const SERIOUS_MARGIN: i32 = 150;

impl SolutionChecker<'_, '_> {
    /// Rebuilds the tree from the best line and the best alternatives to the defender's moves in it.
    /// Returns whether one of them puts that line in doubt.
    ///
    /// A defence that seems to do better than the main line allows is searched again. If it still
    /// does, the deeper search is believed: either the line is in doubt, or the defence was not
    /// followed far enough to be shown.
    pub fn add_defences(&mut self) -> bool {
        let (main, depth) = (self.candidates.best().line.score, self.candidates.best().depth);
        let first_look = self.alternatives(main);
        let doubts =
            first_look.iter().filter(|(ply, _, line)| !agrees(seen_from(line.score, *ply), main));
        let (doubts, mut is_in_doubt) = (doubts.count(), false);
        for (ply, parent, mut line) in first_look {
            if !agrees(seen_from(line.score, ply), main)
                && let Some(&mv) = line.moves.first()
                && let Some(run) =
                    self.search_move("Defences", self.tree.game_at(parent), mv, doubts)
                && let Some(second) = run.result.lines.first()
            {
                let score = seen_from(second.score, ply);
                let is_deeper = score.is_loss() || run.result.depth + ply as Depth >= depth;
                is_in_doubt |= is_deeper && !main.is_win() && !agrees(score, main);
                line = second.clone();
            }
            let score = seen_from(line.score, ply);
            if (ply == 1 || is_serious(score, ply, main)) && agrees(score, main) {
                self.tree.add_line(parent, &line);
            }
        }
        is_in_doubt
    }

    /// Each with the ply and the node that it answers.
    fn alternatives(&mut self, main: Score) -> Vec<(usize, NodeId, Line)> {
        let turns = if main.mate_in().is_some() { TURNS_OF_A_MATE } else { TURNS_OF_AN_ESTIMATE };
        let replies: Vec<_> =
            self.reset_tree().into_iter().skip(1).step_by(2).take(turns).collect();
        let mut defences = Vec::new();
        for &reply in &replies {
            let (parent, Some(mv)) = (self.tree[reply].parent, self.tree[reply].mv) else { break };
            let ply = self.tree[parent].ply;
            let lines = if ply == 1 { REPLIES_TO_THE_KEY } else { 1 };
            let request = self.request_without(self.tree.game_at(parent), mv, lines, replies.len());
            let run = request.and_then(|request| self.session.run("Defences", &request));
            let lines = run.into_iter().flat_map(|run| run.result.lines);
            defences.extend(lines.map(|line| (ply, parent, line)));
        }
        defences
    }
}

/// Whether a defence with this score bears out the main line. None may outlast a mate.
pub(super) fn agrees(defence: Score, main: Score) -> bool {
    match main.mate_in() {
        Some(_) => defence >= main,
        None if main.is_win() => defence.is_win(),
        None => ResultClass::of(defence) >= ResultClass::of(main),
    }
}

/// Whether a defence is nearly as good as the main one: against a mate, it lasts half as long.
fn is_serious(defence: Score, ply: usize, main_score: Score) -> bool {
    let plies_left = |score: Score| Some(score.plies_to_mate()? - ply as i32);
    match (plies_left(defence), plies_left(main_score)) {
        (Some(plies), Some(main_plies)) => plies > 2 && 2 * plies >= main_plies,
        _ => defence - main_score <= SERIOUS_MARGIN,
    }
}
