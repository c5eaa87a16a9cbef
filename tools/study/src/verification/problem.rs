//! Putting the solution of a mate problem to the prover. Only a mate in time counts, and as in
//! `solve` a dual is no flaw.

use trebuchet_search::Line;

use super::verifier::Verifier;
use crate::finding::Finding;
use crate::judge::refutations;
use crate::session::Interrupted;
use crate::tree::{NodeId, ROOT};

impl Verifier<'_, '_, '_> {
    pub fn verify_mate(&mut self, moves: u32) -> Result<(), Interrupted> {
        self.judge.start_afresh();
        let has_key = !self.solution_from(ROOT).is_empty();
        self.tree[ROOT].findings.extend((!has_key).then_some(Finding::Unchecked));
        let mut open = vec![(ROOT, moves)];
        while let Some((defence, left)) = open.pop() {
            let Some(&answer) = self.solution_from(defence).first() else { continue };
            let Some(mates) = self.judge.mates(self.tree.game_at(defence), left)? else {
                self.tree[answer].findings.push(Finding::Doubtful);
                continue;
            };
            let is_given = |mate: &Line| mate.moves.first().copied() == self.given[answer].mv;
            if !mates.iter().any(is_given) {
                self.refute(answer, left - 1)?;
            } else if left > 1 {
                open.extend(self.given[answer].children.iter().map(|&next| (next, left - 1)));
            }
            let is_short = |mate: &Line| mate.score.mate_in() != Some(moves.cast_signed());
            for cook in mates.iter().filter(|it| defence == ROOT && (!is_given(it) || is_short(it)))
            {
                self.tree.add_line(ROOT, cook, [Finding::Cook, Finding::Proved]);
            }
        }
        Ok(())
    }

    /// Blames `attack`, and adds a defence that leaves no mate in `moves`.
    fn refute(&mut self, attack: NodeId, moves: u32) -> Result<(), Interrupted> {
        self.tree[attack].findings.extend([Finding::Refuted, Finding::Proved]);
        let game = self.tree.game_at(attack);
        let escapes = |game| Ok(self.judge.mates(game, moves)?.is_some_and(|it| it.is_empty()));
        for mv in refutations(&game, moves, 1, escapes)? {
            let defence = self.tree.push(attack, Some(mv));
            self.tree[defence].findings.push(Finding::Refutation);
        }
        Ok(())
    }
}
