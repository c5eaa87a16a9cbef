//! Why a study is drawn.

use trebuchet_movegen::Position;
use trebuchet_search::{ClosedSet, Event};

use super::checker::SolutionChecker;
use crate::draw::DrawReason;
use crate::finding::Finding;
use crate::knowledge::Knowledge;
use crate::progress::is_locked;
use crate::score::ResultClass;
use crate::tree::{NodeId, ROOT};
use crate::variation::steps;

impl SolutionChecker<'_, '_> {
    /// Looks for the two closed sets of a level position. Each shows that its first mover cannot win.
    pub fn prove_the_draw(&mut self) -> Option<()> {
        let (key, position) = (self.key_of_a_draw()?, *self.root.position());
        let lead = position.material_lead(position.side_to_move());
        let (mut sets, mut is_held) = (Vec::new(), true);
        // Whoever is behind comes first, and if that side finds no set, the other's is of no use.
        for node in if lead > 0 { [ROOT, key] } else { [key, ROOT] } {
            if !self.tree[node].known().is_below(ResultClass::Win) && (is_held || lead == 0) {
                let set = self.closed_set(node);
                set.into_iter().for_each(|set| self.tree.learn(node, Knowledge::of_set(set)));
                is_held &= set.is_some();
                sets.extend(set);
            }
        }
        let is_reason = |set: &ClosedSet| match position.material_lead(set.defender) {
            0 => set.is_proved,
            lead => lead < 0,
        };
        let set = sets.into_iter().find(is_reason);
        self.tree[key].findings.extend(set.map(|set| Finding::Draw(DrawReason::ClosedSet(set))));
        let is_open = !is_held && is_locked(&position) && !self.shows_how_the_lock_holds();
        self.tree[key].findings.extend(is_open.then_some(Finding::NoProgress));
        Some(())
    }

    /// Notes where the main line of a draw leads, unless the draw has its reason.
    pub fn explain_the_draw(&mut self) -> Option<()> {
        let key = self.key_of_a_draw()?;
        if !self.tree[key].findings.iter().any(|it| matches!(it, Finding::Draw(_))) {
            let reason = self.end_of_the_line(key)?;
            self.tree[key].findings.push(Finding::Draw(reason));
        }
        Some(())
    }

    fn key_of_a_draw(&self) -> Option<NodeId> {
        let is_level = ResultClass::of(self.candidates.best().line.score) == ResultClass::Draw;
        self.tree.next(ROOT).filter(|&key| is_level && !self.tree[key].has(Finding::NoProgress))
    }

    /// A line that repeats moves, or gives up the lock for a dead ending, only shows that the search
    /// found nothing better.
    fn shows_how_the_lock_holds(&self) -> bool {
        let line = self.searched_line();
        matches!(ending(&line), Some(DrawReason::Stalemate | DrawReason::PerpetualCheck))
            || line.iter().any(|at| at.halfmove_clock() >= Position::FIFTY_MOVES)
            || line.iter().any(|at| is_locked(at) && self.session.searcher.is_held(at))
    }

    /// The diagram, and the positions of the key's own line.
    fn searched_line(&self) -> Vec<Position> {
        let (start, best) = (*self.root.position(), &self.candidates.best().line.moves);
        [start].into_iter().chain(steps(start, best).map(|(at, mv)| at.play(mv))).collect()
    }

    fn end_of_the_line(&mut self, key: NodeId) -> Option<DrawReason> {
        if let Some(set) = self.closed_set_ahead(key) {
            return Some(set);
        }
        let shown: Vec<_> = self.tree.line(key).map(|node| self.tree[node].position).collect();
        let end = ending(&shown).or_else(|| ending(&self.searched_line()));
        if !matches!(end, None | Some(DrawReason::InsufficientMaterial)) {
            return end;
        }
        // A main line that peters out says less than the fortress that another defence needs.
        let mut others = self.tree[key].children.clone().into_iter().skip(1);
        others.find_map(|defence| self.closed_set_ahead(defence)).or(end)
    }

    /// The first closed set in the line from `node`.
    fn closed_set_ahead(&mut self, node: NodeId) -> Option<DrawReason> {
        let is_held = |&node: &NodeId| self.session.searcher.is_held(&self.tree[node].position);
        let held = self.tree.line(node).find(is_held)?;
        self.closed_set(held).map(DrawReason::ClosedSet)
    }

    /// A set that the search has closed gets as many nodes as the key had, and any other few.
    fn closed_set(&mut self, node: NodeId) -> Option<ClosedSet> {
        let (game, mut found) = (self.tree.game_at(node), None);
        let mut request = if self.session.searcher.is_held(game.position()) {
            self.request_for(game, self.run.result.stats.nodes)
        } else {
            self.short_request(game, 2)
        };
        request.closed_set = true;
        self.session.run_until("The draw", &request, |event, _| {
            if let Event::ClosedSet(set) = event {
                found = Some(set);
            }
            false
        });
        found
    }
}

/// The draw in which the positions of a line end.
fn ending(line: &[Position]) -> Option<DrawReason> {
    let (last, earlier) = line.split_last()?;
    if last.is_stalemate() {
        return Some(DrawReason::Stalemate);
    } else if last.has_insufficient_material() {
        return Some(DrawReason::InsufficientMaterial);
    }
    let cycle = &earlier[earlier.iter().rposition(|position| position.key() == last.key())?..];
    let is_always_in_check = |first| cycle.iter().skip(first).step_by(2).all(Position::in_check);
    Some(if is_always_in_check(0) || is_always_in_check(1) {
        DrawReason::PerpetualCheck
    } else {
        DrawReason::Repetition
    })
}
