//! Why a study is drawn.

use trebuchet_movegen::Position;
use trebuchet_search::{ClosedSet, Event};

use super::checker::SolutionChecker;
use crate::draw::DrawReason;
use crate::finding::Finding;
use crate::score::Prospect;
use crate::tree::{NodeId, ROOT};
use crate::variation::steps;

impl SolutionChecker<'_, '_> {
    /// Proves a draw if it can, and else notes where the main line leads.
    pub fn explain_the_draw(&mut self) -> Option<()> {
        let key = self.tree.next(ROOT)?;
        let is_proved =
            self.tree[key].findings.iter().any(|it| matches!(it, Finding::ProvedDraw(_)));
        if is_proved || Prospect::of(self.candidates.best().line.score) != Prospect::Draw {
            return None;
        }
        // Whoever is not ahead has the draw to prove. A set shows that its first mover cannot win.
        let lead = self.root.position().material_lead(self.root.position().side_to_move());
        let starts = [(lead <= 0).then_some(key), (lead >= 0).then_some(ROOT)];
        let sets: Vec<_> = starts.iter().flatten().map(|&node| self.closed_set(node)).collect();
        let finding = match sets.iter().flatten().next() {
            Some(&set) if sets.iter().all(|set| set.is_some_and(|set| set.is_proved)) => {
                Finding::ProvedDraw(DrawReason::ClosedSet(set))
            }
            Some(&set) if lead != 0 => Finding::EvaluatedDraw(DrawReason::ClosedSet(set)),
            _ => Finding::EvaluatedDraw(self.end_of_the_line(key)?),
        };
        self.tree[key].findings.push(finding);
        Some(())
    }

    fn end_of_the_line(&mut self, key: NodeId) -> Option<DrawReason> {
        if let Some(set) = self.closed_set_ahead(key) {
            return Some(set);
        }
        let (start, best) = (*self.root.position(), &self.candidates.best().line.moves);
        let shown: Vec<_> = self.tree.line(key).map(|node| self.tree[node].position).collect();
        let searched: Vec<_> = steps(start, best).map(|(before, mv)| before.play(mv)).collect();
        let end = ending(&shown).or_else(|| ending(&[&[start], &searched[..]].concat()));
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
