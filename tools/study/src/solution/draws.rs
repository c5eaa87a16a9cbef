//! Why a study is drawn.

use trebuchet_search::{ClosedSet, Line};

use crate::draw::DrawReason;
use crate::finding::Finding;
use crate::judge::Judge;
use crate::knowledge::Knowledge;
use crate::score::ResultClass::{self, Draw, Unclear, Win};
use crate::session::Interrupted;
use crate::tree::{ROOT, Tree};
use crate::variation::positions;

/// Looks for the two closed sets of a level position. Each shows that its first mover cannot win.
/// A key that captures into a draw of the endgame tables needs none after it.
pub(super) fn prove(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    result: &mut ResultClass,
) -> Result<(), Interrupted> {
    let Some(key) = tree.next(ROOT).filter(|_| matches!(result, Draw | Unclear)) else {
        return Ok(());
    };
    let is_table_draw = judge.session.searcher.tablebases_mut().wdl(&tree[key].position) == Some(0);
    if is_table_draw && !tree[key].known().is_proved() {
        tree.learn(key, Knowledge::DRAWN);
        tree[key].findings.push(Finding::Draw(DrawReason::Tables));
    }
    let position = tree[ROOT].position;
    let lead = position.material_lead(position.side_to_move());
    let (mut sets, mut is_held) = (Vec::new(), true);
    // Whoever is behind comes first, and if that side finds no set, the other's is of no use.
    for node in if lead > 0 { [ROOT, key] } else { [key, ROOT] } {
        if !tree[node].known().is_below(Win) && (is_held || lead == 0) {
            let set = judge.closed_set(tree.game_at(node))?;
            set.into_iter().for_each(|set| tree.learn(node, Knowledge::of_set(set)));
            is_held &= set.is_some();
            sets.extend(set);
        }
    }
    let is_reason = |set: &ClosedSet| match position.material_lead(set.defender) {
        0 => set.is_proved,
        lead => lead < 0,
    };
    let set = sets.into_iter().find(is_reason);
    tree[key].findings.extend(set.map(|set| Finding::Draw(DrawReason::ClosedSet(set))));
    if is_held {
        *result = Draw;
    }
    Ok(())
}

/// Notes where the main line of a draw leads, or else the `searched` one, unless it has its reason.
pub(super) fn explain(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    searched: &Line,
) -> Result<(), Interrupted> {
    let Some(key) = tree.next(ROOT).filter(|&key| tree[key].draw().is_none()) else {
        return Ok(());
    };
    let shown = Vec::from_iter(tree.line(ROOT).map(|node| tree[node].position));
    let searched =
        Vec::from_iter([shown[0]].into_iter().chain(positions(shown[0], &searched.moves)));
    let mut reason =
        DrawReason::at_the_end_of(&shown).or_else(|| DrawReason::at_the_end_of(&searched));
    // A main line that peters out says less than the fortress that another defence needs.
    let peters_out = matches!(reason, None | Some(DrawReason::InsufficientMaterial));
    let others = tree[key].children.iter().skip(1).filter(|_| peters_out);
    for &first in [&key].into_iter().chain(others) {
        let held = tree.line(first).find(|&it| judge.session.searcher.is_held(&tree[it].position));
        if let Some(held) = held
            && let Some(set) = judge.closed_set(tree.game_at(held))?
        {
            reason = Some(DrawReason::ClosedSet(set));
            break;
        }
    }
    tree[key].findings.extend(reason.map(Finding::Draw));
    Ok(())
}
