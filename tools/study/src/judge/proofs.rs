//! The questions that only a proof answers.

use trebuchet_movegen::{Game, Move, Position};
use trebuchet_search::solver::*;
use trebuchet_search::{ClosedSet, Event, Line, Score};

use super::{Choice, Judge};
use crate::session::{Interrupted, Run};
use crate::variation::after;

impl Judge<'_, '_> {
    /// Every move that mates within `moves`, quickest first, unless a limit cuts the proof short.
    pub fn mates(&mut self, game: Game, moves: u32) -> Result<Option<Vec<Line>>, Interrupted> {
        if game.outcome().is_some() || moves == 1 && !has_mate_in_one(&game) {
            return Ok(Some(Vec::new()));
        }
        let mut request = self.options.request(game);
        (request.limits.mate, request.all_keys) = (Some(moves), true);
        // Only the proof is wanted, so the selective search need not look beyond the mate.
        let plies = (2 * moves - 1).cast_signed();
        request.limits.depth = Some(request.limits.depth.map_or(plies, |depth| depth.min(plies)));
        let Run { result, proof, .. } = self.session.run(&request, |_, _| false)?;
        self.spent += result.stats.nodes;
        let is_known = proof.attack >= moves || result.score().is_loss();
        let is_mate = |line: &Line| line.score >= Score::mating_in(2 * moves as usize - 1);
        Ok(is_known.then(|| result.lines.into_iter().filter(is_mate).collect()))
    }

    /// The best line of a search for a mate within `moves`, and whether it has ruled one out.
    pub fn mate(
        &mut self,
        choice: &Choice,
        moves: u32,
    ) -> Result<Option<(Line, bool)>, Interrupted> {
        let mut request = self.request(choice, 1);
        (request.limits.mate, request.limits.depth) = (Some(moves), None);
        // An exhaustive search has no natural end.
        request.limits.nodes.get_or_insert(MOST_EQUAL_NODES);
        Ok(self.run(&request, false)?.and_then(|mut run| {
            let is_ruled_out = run.proof.attack >= moves && !run.result.score().is_win();
            Some((run.result.lines.pop()?, is_ruled_out))
        }))
    }

    /// Proves a win from its end to its start: each defence that a short search cannot see through
    /// is followed and proved first, and the hash table carries the proofs back.
    pub fn prove_win(&mut self, choice: &Choice) -> Result<Option<Line>, Interrupted> {
        let last_node = self.spent + self.options.limits.nodes.unwrap_or(MOST_EQUAL_NODES);
        let (mut path, mut nodes) = (Vec::<Choice>::new(), FIRST_PROOF_NODES);
        while self.spent < last_node {
            let (here, is_winners) = (path.last().unwrap_or(choice), path.len().is_multiple_of(2));
            let mut request = self.plain_request(here, 1);
            (request.limits.nodes, request.knows_basic_mates) = (Some(nodes), true);
            let Some(line) = self.best_of(&request)? else { break };
            let is_on_course = (line.score > Score::DRAW) == is_winners
                && here.game.position().halfmove_clock() < Position::FIFTY_MOVES - PRESSING_CLOCK;
            match line.moves.first() {
                _ if line.score.is_win() && path.is_empty() => return Ok(Some(line)),
                _ if is_on_course && line.score.is_decisive() => _ = path.pop(),
                Some(&mv) if is_on_course => path.push(Choice::any(after(&here.game, mv))),
                // The winner has lost the thread.
                _ => (path, nodes) = (Vec::new(), nodes.saturating_mul(GROWTH.into())),
            }
        }
        Ok(None)
    }

    /// A set in which the mover cannot win. One that a search has closed before gets more nodes.
    pub fn closed_set(&mut self, game: Game) -> Result<Option<ClosedSet>, Interrupted> {
        let share = if self.session.searcher.is_held(game.position()) { 1 } else { GROWTH };
        let (mut request, mut found) = (self.request(&Choice::any(game), share), None);
        request.closed_set = true;
        self.session.run(&request, |event, _| {
            if let Event::ClosedSet(set) = event {
                found = Some(set);
            }
            false
        })?;
        Ok(found)
    }
}

/// The defences in `game` that leave no mate in `moves`, up to the first `most`. `escapes` says that
/// of the game after a defence, and is asked only where it takes a search.
pub(crate) fn refutations<E>(
    game: &Game,
    moves: u32,
    most: usize,
    mut escapes: impl FnMut(Game) -> Result<bool, E>,
) -> Result<Vec<Move>, E> {
    let (is_over, mut found) = (moves == 0 || game.outcome().is_some(), Vec::new());
    for defence in game.position().legal_moves() {
        if found.len() == most {
            break;
        }
        let game = after(game, defence);
        if is_over || !has_mate_in_one(&game) && escapes(game)? {
            found.push(defence);
        }
    }
    Ok(found)
}

/// This settles most defences of a problem without a search.
fn has_mate_in_one(game: &Game) -> bool {
    game.outcome().is_none() && game.position().mate_in_one().is_some()
}
