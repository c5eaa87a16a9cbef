//! A mate problem's solution: set play, tries, every key, the threats and the defences.

use trebuchet_movegen::{Game, Move};
use trebuchet_search::{Line, Score};

use super::checker::SolutionChecker;
use crate::finding::Finding;
use crate::score::seen_from;
use crate::session::Run;
use crate::tree::{NodeId, ROOT};
use crate::variation::after;

/// Set play and tries take a proof for each move, so longer problems go without.
const LONGEST_WITH_TRIES: u32 = 3;

impl SolutionChecker<'_, '_> {
    /// Adds nothing to the best line unless the side to move mates within `asked` moves.
    pub fn examine_problem(&mut self, asked: u32) {
        let is_as_asked = |moves: &i32| (1..=asked.cast_signed()).contains(moves);
        let found = self.candidates.best().line.score.mate_in().filter(is_as_asked);
        let (Some(&key), Some(found)) = (self.reset_tree().first(), found) else { return };
        let (is_proved, moves) = (self.run.proof.attack >= found as u32, found as u32 - 1);
        if !is_proved {
            self.add_defences();
        } else if moves > 0 {
            self.add_variations(key, moves);
        }
        for other in self.candidates.others().to_vec() {
            if other.line.score.mate_in().as_ref().is_some_and(is_as_asked) {
                self.add_finding(ROOT, &other.line, Finding::Cook);
            }
        }
        if is_proved && (2..=LONGEST_WITH_TRIES).contains(&asked) {
            self.add_set_play(asked - 1);
            for mv in self.root.position().legal_moves() {
                self.add_if_try(mv, asked - 1);
            }
        }
    }

    /// The key's threats, and each reply that stops them all, with every mate within `moves`.
    fn add_variations(&mut self, key: NodeId, moves: u32) -> Option<()> {
        let (game, mut passed) = (self.tree.game_at(key), self.tree.game_at(key));
        let can_pass = passed.pass();
        let threats = if can_pass { self.mates(passed, moves)? } else { Vec::new() };
        // A threat is the same move even if the defence has put a piece in its way to be taken.
        let squares = |line: &Line| line.moves.first().map(|mv| mv.to_uci(true));
        let is_threat = |mate: &Line| threats.iter().any(|threat| squares(threat) == squares(mate));
        let mut defences = Vec::new();
        for mv in game.position().legal_moves() {
            let mates = self.mates(after(&game, mv), moves)?;
            defences.extend((!mates.iter().any(is_threat)).then_some((mv, mates)));
        }
        // Where nothing stops the threats, the search's line stays to show the mate.
        if !defences.is_empty() {
            self.tree[key].children.clear();
        }
        defences.sort_by_key(|(_, mates)| (mates.first().map(|mate| mate.score), mates.len()));
        defences.iter().for_each(|(mv, mates)| self.add_defence(key, *mv, mates, moves));
        if !threats.is_empty() {
            let pass = self.tree.add(key, None);
            self.tree[pass].findings.push(Finding::Threat);
            threats.iter().for_each(|threat| _ = self.tree.add_line(pass, threat));
        } else if can_pass {
            self.tree[key].findings.push(Finding::Zugzwang);
        }
        Some(())
    }

    fn add_defence(&mut self, parent: NodeId, mv: Move, mates: &[Line], moves: u32) {
        let defence = self.tree.add(parent, Some(mv));
        self.tree[defence].score = mates.first().map(|mate| seen_from(mate.score, 1));
        for (index, mate) in mates.iter().enumerate() {
            let Some(node) = self.tree.add_line(defence, mate) else { continue };
            let is_short = mate.score > Score::mating_in(2 * moves as usize - 1);
            self.tree[node].findings.extend((index > 0).then_some(Finding::Dual));
            self.tree[node].findings.extend(is_short.then_some(Finding::ShortMate));
        }
    }

    /// The mates that are ready if the defender moves first.
    fn add_set_play(&mut self, moves: u32) -> Option<()> {
        let mut game = self.root.game.clone();
        for mv in game.pass().then(|| game.position().legal_moves())? {
            let mates = self.mates(after(&game, mv), moves)?;
            if !mates.is_empty() {
                let pass = self.tree.add(ROOT, None);
                self.tree[pass].findings = vec![Finding::SetPlay];
                self.add_defence(pass, mv, &mates, moves);
            }
        }
        Some(())
    }

    /// A try is a first move that fails to exactly one defence.
    fn add_if_try(&mut self, mv: Move, moves: u32) -> Option<()> {
        let (game, mut refutation) = (self.game_after(mv), None);
        for defence in game.position().legal_moves() {
            let game = after(&game, defence);
            let refutes = !has_mate_in_one(&game) && self.mates(game, moves)?.is_empty();
            if refutes && refutation.replace(defence).is_some() {
                return None;
            }
        }
        let (refutation, node) = (refutation?, self.tree.add(ROOT, Some(mv)));
        self.tree[node].findings.push(Finding::Try);
        let refutation = self.tree.add(node, Some(refutation));
        self.tree[refutation].findings.push(Finding::OnlyMove);
        Some(())
    }

    /// Every move that mates within `moves`, quickest first, or `None` if a limit cut the proof short.
    fn mates(&mut self, game: Game, moves: u32) -> Option<Vec<Line>> {
        if game.outcome().is_some() || moves == 1 && !has_mate_in_one(&game) {
            return Some(Vec::new());
        }
        let mut request = self.request.clone();
        (request.game, request.limits.mate) = (game, Some(moves));
        let Run { result, proof, .. } = self.session.run("Variations", &request)?;
        let is_known = proof.attack >= moves || result.score().is_loss();
        let is_mate = |line: &Line| line.score >= Score::mating_in(2 * moves as usize - 1);
        is_known.then(|| result.lines.into_iter().filter(is_mate).collect())
    }
}

/// This settles most defences without a search.
fn has_mate_in_one(game: &Game) -> bool {
    let position = game.position();
    game.outcome().is_none()
        && position.legal_moves().into_iter().any(|mv| position.play(mv).is_checkmate())
}
