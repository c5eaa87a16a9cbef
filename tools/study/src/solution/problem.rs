//! A mate problem's solution: set play, tries, every key, the threats and the defences.

use trebuchet_movegen::Move;
use trebuchet_search::{Limits, Line, Score};

use super::side_lines::add_defences;
use crate::finding::Finding;
use crate::judge::{Judge, has_mate_in_one};
use crate::score::seen_from;
use crate::session::{Interrupted, Run};
use crate::tree::{NodeId, ROOT, Tree};
use crate::variation::after;

/// Set play and tries take a proof for each move, so longer problems go without.
const LONGEST_WITH_TRIES: u32 = 3;

/// Adds nothing to the best line of `run` unless the side to move mates within `asked` moves.
pub(super) fn examine(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    run: &Run,
    asked: u32,
) -> Result<(), Interrupted> {
    let length =
        |line: &Line| line.score.mate_in().filter(|it| (1..=asked.cast_signed()).contains(it));
    let (Some(key), Some(found)) = (tree.next(ROOT), run.result.lines.first().and_then(length))
    else {
        return Ok(());
    };
    for other in run.result.lines.iter().skip(1).filter(|it| length(it).is_some()) {
        tree.add_line(ROOT, other, [Finding::Cook]);
    }
    judge.session.task = "Variations".into();
    let found = found.unsigned_abs();
    if run.proof.attack < found {
        judge.options.limits = Limits::nodes(run.result.stats.nodes);
        return add_defences(judge, tree, 2 * found as usize);
    } else if found > 1 {
        add_variations(judge, tree, key, found - 1)?;
    }
    if (2..=LONGEST_WITH_TRIES).contains(&asked) {
        add_set_play(judge, tree, asked - 1)?;
        for mv in tree[ROOT].position.legal_moves() {
            add_if_try(judge, tree, mv, asked - 1)?;
        }
    }
    Ok(())
}

/// The key's threats, and each reply that stops them all, with every mate within `moves`.
fn add_variations(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    key: NodeId,
    moves: u32,
) -> Result<(), Interrupted> {
    let (game, mut passed) = (tree.game_at(key), tree.game_at(key));
    let can_pass = passed.pass();
    let threats = if can_pass { judge.mates(passed, moves)? } else { Some(Vec::new()) };
    let Some(threats) = threats else { return Ok(()) };
    // A threat is the same move even if the defence has put a piece in its way to be taken.
    let squares = |line: &Line| line.moves.first().map(|mv| mv.to_uci(true));
    let is_threat = |mate: &Line| threats.iter().any(|threat| squares(threat) == squares(mate));
    let mut defences = Vec::new();
    for mv in game.position().legal_moves() {
        let Some(mates) = judge.mates(after(&game, mv), moves)? else { return Ok(()) };
        defences.extend((!mates.iter().any(is_threat)).then_some((mv, mates)));
    }
    // Where nothing stops the threats, the search's line stays to show the mate.
    if !defences.is_empty() {
        tree[key].children.clear();
    }
    defences.sort_by_key(|(_, mates)| (mates.first().map(|mate| mate.score), mates.len()));
    defences.iter().for_each(|(mv, mates)| add_defence(tree, key, *mv, mates, moves));
    if !threats.is_empty() {
        let pass = tree.add(key, None);
        tree[pass].findings.push(Finding::Threat);
        threats.iter().for_each(|threat| _ = tree.add_line(pass, threat, None));
    } else if can_pass {
        tree[key].findings.push(Finding::Zugzwang);
    }
    Ok(())
}

fn add_defence(tree: &mut Tree, parent: NodeId, mv: Move, mates: &[Line], moves: u32) {
    let defence = tree.add(parent, Some(mv));
    tree[defence].score = mates.first().map(|mate| seen_from(mate.score, 1));
    for (index, mate) in mates.iter().enumerate() {
        let is_short = mate.score > Score::mating_in(2 * moves as usize - 1);
        let findings =
            [(index > 0).then_some(Finding::Dual), is_short.then_some(Finding::ShortMate)];
        tree.add_line(defence, mate, findings.into_iter().flatten());
    }
}

/// The mates that are ready if the defender moves first.
fn add_set_play(judge: &mut Judge<'_, '_>, tree: &mut Tree, moves: u32) -> Result<(), Interrupted> {
    let mut game = tree.game_at(ROOT);
    if !game.pass() {
        return Ok(());
    }
    for mv in game.position().legal_moves() {
        let Some(mates) = judge.mates(after(&game, mv), moves)? else { break };
        if !mates.is_empty() {
            let pass = tree.add(ROOT, None);
            tree[pass].findings = vec![Finding::SetPlay];
            add_defence(tree, pass, mv, &mates, moves);
        }
    }
    Ok(())
}

/// A try is a first move that fails to exactly one defence.
fn add_if_try(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    mv: Move,
    moves: u32,
) -> Result<(), Interrupted> {
    let (game, mut refutation) = (after(&tree.game_at(ROOT), mv), None);
    for defence in game.position().legal_moves() {
        let game = after(&game, defence);
        if !has_mate_in_one(&game) {
            let Some(mates) = judge.mates(game, moves)? else { return Ok(()) };
            if mates.is_empty() && refutation.replace(defence).is_some() {
                return Ok(());
            }
        }
    }
    if refutation.is_some() {
        let node = tree.add(ROOT, Some(mv));
        tree[node].findings.push(Finding::Try);
        let refutation = tree.add(node, refutation);
        tree[refutation].findings.push(Finding::OnlyMove);
    }
    Ok(())
}
