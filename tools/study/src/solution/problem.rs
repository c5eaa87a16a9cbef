//! A mate problem's solution: every key with its threats, defences and continuations, the set play
//! and the tries.

use std::collections::VecDeque;
use std::time::Instant;

use trebuchet_movegen::{Game, Move};
use trebuchet_search::solver::MOST_EQUAL_NODES;
use trebuchet_search::{Limits, Line};

use super::side_lines::add_defences;
use crate::finding::Finding;
use crate::judge::{Judge, refutations};
use crate::score::seen_from;
use crate::session::{Interrupted, Run};
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::after;

/// Set play and tries take a proof for each move, so longer problems go without.
const LONGEST_WITH_TRIES: u32 = 3;
/// A move that fails to more defences is not close to a solution.
const MOST_REFUTATIONS: usize = 3;
/// The size of a tree, which duals would otherwise multiply with every move.
const MOST_MOVES: usize = 10_000;

/// Adds the solution of a mate in `asked` moves to the best line of `run`, or why there is none.
pub(super) fn examine(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    run: &Run,
    asked: u32,
    authors_key: Option<Move>,
) -> Result<(), Interrupted> {
    let keys = Vec::from_iter(run.result.lines.iter().filter(|it| length(it) <= asked));
    let mut nodes = Vec::from_iter(tree.next(ROOT).filter(|_| !keys.is_empty()));
    nodes.extend(keys.iter().skip(1).filter_map(|it| tree.add_line(ROOT, it, [Finding::Cook])));
    nodes.iter().for_each(|&key| mark_one_line(tree, key));
    judge.session.task = "Variations".into();
    if let Some(found) = keys.first().map(|key| length(key)).filter(|&it| run.proof.attack < it) {
        tree[ROOT].findings.push(Finding::Unfinished);
        judge.options.limits = Limits::nodes(run.result.stats.nodes);
        return add_defences(judge, tree, 2 * found as usize);
    }
    let is_proved = run.proof.attack >= asked;
    if keys.is_empty() && !is_proved {
        return Ok(());
    }
    let fails = |mv: &Move| is_proved && keys.iter().all(|key| key.moves.first() != Some(mv));
    let size = keys.iter().map(|key| key.moves.len()).sum();
    let mut problem = Problem { judge, tree, size, start: Instant::now() };
    let ending = problem.solve(&nodes, asked, authors_key.filter(fails));
    tree[ROOT].findings.extend(ending.err());
    Ok(())
}

/// The moves to mate, or more than any if the line does not mate.
fn length(line: &Line) -> u32 {
    line.score.mate_in().and_then(|moves| moves.try_into().ok()).unwrap_or(u32::MAX)
}

fn mark_one_line(tree: &mut Tree, attack: NodeId) {
    let has_play = tree.next(attack).is_some();
    tree[attack].findings.extend(has_play.then_some(Finding::OneLine));
}

/// A tree that is growing. An error is the finding that says why it stopped.
struct Problem<'p, 's, 'a> {
    judge: &'p mut Judge<'s, 'a>,
    tree: &'p mut Tree,
    /// The moves in the tree.
    size: usize,
    start: Instant,
}

impl Problem<'_, '_, '_> {
    /// What matters most comes first, since a limit may end the work.
    fn solve(&mut self, keys: &[NodeId], asked: u32, failed: Option<Move>) -> Result<(), Finding> {
        if let Some(mv) = failed {
            self.add_failure(mv, asked - 1, usize::MAX, Finding::Refuted)?;
        }
        let Some((&key, cooks)) = keys.split_first() else {
            for most in (1..=MOST_REFUTATIONS).filter(|_| failed.is_none() && asked > 1) {
                if self.add_tries(asked - 1, most, None)? {
                    break;
                }
            }
            return Ok(());
        };
        self.develop_all(vec![key])?;
        let mut set_mates = Vec::new();
        if (2..=LONGEST_WITH_TRIES).contains(&asked) {
            set_mates = self.add_set_play(asked - 1)?;
            self.add_tries(asked - 1, 1, failed)?;
        }
        self.develop_all(cooks.to_vec())?;
        self.develop_all(set_mates)
    }

    /// Breadth first, so that a tree that is cut lacks only its last moves.
    fn develop_all(&mut self, attacks: Vec<NodeId>) -> Result<(), Finding> {
        let mut open = VecDeque::from(attacks);
        while let Some(attack) = open.pop_front() {
            open.extend(self.develop(attack)?);
        }
        Ok(())
    }

    /// Replaces the one line after `attack` with its threats and each reply that stops any of them.
    /// Returns the moves to develop next.
    fn develop(&mut self, attack: NodeId) -> Result<Vec<NodeId>, Finding> {
        let length_now = self.tree[attack].score.and_then(|score| score.mate_in());
        let Some(moves @ 1..) = length_now.map(|moves| moves.unsigned_abs().saturating_sub(1))
        else {
            return Ok(Vec::new());
        };
        let (game, mut passed) = (self.tree.game_at(attack), self.tree.game_at(attack));
        let can_pass = passed.pass();
        let threats = if can_pass { self.mates(passed, moves)? } else { Vec::new() };
        // A threat is the same move even if the defence has put a piece in its way to be taken.
        let squares = |line: &Line| line.moves.first().map(|mv| mv.to_uci(true));
        let mut defences = Vec::new();
        for mv in game.position().legal_moves() {
            let mates = self.mates(after(&game, mv), moves)?;
            let works = |threat: &Line| {
                mates.iter().any(|it| squares(it) == squares(threat) && it.score >= threat.score)
            };
            if threats.is_empty() || !threats.iter().all(works) {
                defences.push((mv, mates));
            }
        }
        defences.sort_by_key(|(_, mates)| (mates.first().map(|mate| mate.score), mates.len()));

        // Where only the threat takes all the moves, the search's line stays to show the mate.
        let longest = defences.first().and_then(|(_, mates)| mates.first());
        let is_replaced = longest.is_some_and(|mate| length(mate) == moves);
        let freed = if is_replaced { self.tree.line(attack).count() - 1 } else { 0 };
        let lines = defences.iter().flat_map(|(_, mates)| mates).chain(&threats);
        self.reserve(defences.len() + lines.map(|it| it.moves.len()).sum::<usize>(), freed)?;
        if is_replaced {
            self.tree[attack].children.clear();
        }
        self.tree[attack].findings.retain(|&it| it != Finding::OneLine);
        let mut next = Vec::new();
        for (mv, mates) in defences {
            next.extend(self.add_reply(attack, Some(mv), &mates, moves));
        }
        if !threats.is_empty() {
            next.splice(..0, self.add_reply(attack, None, &threats, moves));
        } else if can_pass {
            self.tree[attack].findings.push(Finding::Zugzwang);
        }
        Ok(next)
    }

    /// Adds a defence with the `mates` that answer it, or a pass with the threats. Returns the
    /// quickest: beside a short mate almost any move works, so a slower one keeps its one line.
    fn add_reply(
        &mut self,
        to: NodeId,
        mv: Option<Move>,
        mates: &[Line],
        moves: u32,
    ) -> Vec<NodeId> {
        let (reply, best) = (self.tree.push(to, mv), mates.first().map(|mate| mate.score));
        match mv {
            Some(_) => self.tree[reply].score = best.map(|score| seen_from(score, 1)),
            None => self.tree[reply].findings.push(Finding::Threat),
        }
        let mut quickest = Vec::new();
        for (index, mate) in mates.iter().enumerate() {
            let dual = (index > 0 && mv.is_some()).then_some(Finding::Dual);
            let short = (length(mate) < moves).then_some(Finding::ShortMate);
            if let Some(node) = self.tree.add_line(reply, mate, dual.into_iter().chain(short)) {
                mark_one_line(self.tree, node);
                quickest.extend((Some(mate.score) == best).then_some(node));
            }
        }
        quickest
    }

    /// Adds the mates that are ready if the defender moves first, and returns those to develop.
    fn add_set_play(&mut self, moves: u32) -> Result<Vec<NodeId>, Finding> {
        let (mut game, mut next) = (self.tree.game_at(ROOT), Vec::new());
        if !game.pass() {
            return Ok(next);
        }
        for mv in game.position().legal_moves() {
            let mates = self.mates(after(&game, mv), moves)?;
            if !mates.is_empty() {
                self.reserve(1 + mates.iter().map(|it| it.moves.len()).sum::<usize>(), 0)?;
                let pass = self.tree.add(ROOT, None);
                self.tree[pass].findings = vec![Finding::SetPlay];
                next.extend(self.add_reply(pass, Some(mv), &mates, moves));
            }
        }
        Ok(next)
    }

    /// Adds the first moves that fail to `most` defences or fewer, and tells whether there are any.
    fn add_tries(&mut self, moves: u32, most: usize, but: Option<Move>) -> Result<bool, Finding> {
        let size = self.size;
        for mv in self.tree[ROOT].position.legal_moves().into_iter().filter(|&it| Some(it) != but) {
            self.add_failure(mv, moves, most, Finding::Try)?;
        }
        Ok(self.size > size)
    }

    /// Adds a first move with the defences that leave no mate in `moves`, unless they are too many.
    fn add_failure(
        &mut self,
        mv: Move,
        moves: u32,
        most: usize,
        kind: Finding,
    ) -> Result<(), Finding> {
        let game = after(&self.tree.game_at(ROOT), mv);
        let escapes = |game| Ok(self.mates(game, moves)?.is_empty());
        let refutations = refutations(&game, moves, most.saturating_add(1), escapes)?;
        // An author's key that stalemates fails to no defence at all.
        if (1..=most).contains(&refutations.len()) || kind == Finding::Refuted {
            self.reserve(1 + refutations.len(), 0)?;
            let node = self.tree.push(ROOT, Some(mv));
            self.tree[node].findings.push(kind);
            for defence in refutations {
                let refutation = self.tree.push(node, Some(defence));
                self.tree[refutation].findings.push(Finding::Refutation);
            }
        }
        Ok(())
    }

    fn reserve(&mut self, added: usize, freed: usize) -> Result<(), Finding> {
        self.size = (self.size + added).saturating_sub(freed);
        if self.size > MOST_MOVES { Err(Finding::Cut(MOST_MOVES)) } else { Ok(()) }
    }

    /// The questions share the limits that the key had, since there may be thousands.
    fn mates(&mut self, game: Game, moves: u32) -> Result<Vec<Line>, Finding> {
        let limits = self.judge.options.limits;
        if limits.nodes.is_some_and(|nodes| self.judge.spent > nodes.max(MOST_EQUAL_NODES))
            || limits.time.is_some_and(|time| self.start.elapsed() > time)
            || self.judge.session.is_interrupted()
        {
            return Err(Finding::Unfinished);
        }
        self.judge.mates(game, moves).ok().flatten().ok_or(Finding::Unfinished)
    }
}
