//! Confirming a second solution. One that cannot be confirmed is only counted.

use trebuchet_movegen::Move;
use trebuchet_search::Line;

use super::checker::SolutionChecker;
use crate::conversion::converts;
use crate::knowledge::Knowledge;
use crate::score::ResultClass;

/// A smaller plus, in centipawns, is too often converted by the defender's mistakes alone.
const CLEAR_PLUS: i32 = 300;
/// The nodes that the attacker needs for a move, unless the key had few itself.
const NODES_PER_MOVE: u64 = 5_000;

impl SolutionChecker<'_, '_> {
    /// Whether a move that scores as a draw is proved not to lose, or one that scores as a win is
    /// proved to win or converts.
    pub fn confirms(&mut self, line: &Line) -> bool {
        let Some(&mv) = line.moves.first() else { return false };
        if ResultClass::of(line.score) == ResultClass::Draw {
            return line.is_proved_draw || self.cannot_lose(mv);
        }
        let plus = line.score.centipawns();
        line.score.is_win() || plus >= CLEAR_PLUS && self.converts(mv, plus).unwrap_or(false)
    }

    fn cannot_lose(&mut self, mv: Move) -> bool {
        let game = self.game_after(mv);
        if game.outcome().is_some() {
            return Knowledge::of_game(&game).is_below(ResultClass::Win);
        }
        let run = self.session.run("Second solutions", &self.request_for(game, 1));
        run.is_some_and(|run| run.known.is_below(ResultClass::Win))
    }

    fn converts(&mut self, mv: Move, plus: i32) -> Option<bool> {
        let key_nodes = self.run.result.stats.nodes;
        let nodes = (key_nodes / 1000).max((key_nodes / 50).min(NODES_PER_MOVE));
        let request = self.request_for(self.game_after(mv), nodes);
        converts(self.session, request, plus)
    }
}
