//! What else each side can try along the main line.

use trebuchet_movegen::{Move, Position};
use trebuchet_search::solver::*;
use trebuchet_search::{Line, Score};

use crate::finding::Finding;
use crate::judge::{Choice, Judge};
use crate::score::{ResultClass, seen_from};
use crate::session::Interrupted;
use crate::tree::{NodeId, ROOT, Tree};

/// Adds the best other defences and the one that takes the most, to this ply and a little beyond.
/// One that was not followed as far as the key's score is left out.
pub(super) fn add_defences(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    ply: usize,
) -> Result<(), Interrupted> {
    let replies = Vec::from_iter(tree.line(ROOT).take(ply.max(2 * TAIL) + 1).skip(2).step_by(2));
    for node in replies {
        let (parent, mv) = (tree[node].parent, tree[node].mv);
        let others = Choice::without(tree.game_at(parent), mv.as_slice());
        let (lines, share) =
            if tree[parent].ply == 1 { (2, GROWTH * GROWTH) } else { (1, MOVE_SHARE / GROWTH) };
        let mut defences = judge.look(&others, lines, share)?;
        defences.extend(greediest(judge, others, mv)?);
        for mut line in defences {
            let is_new =
                tree[parent].children.iter().all(|&it| tree[it].mv != line.moves.first().copied());
            if is_new && bears_out(tree, seen_from(line.score, tree[parent].ply)) {
                line.moves.truncate(line.score.mate_in().map_or(SIDE_LINE, |_| usize::MAX));
                tree.add_line(parent, &line, None);
            }
        }
    }
    Ok(())
}

/// Adds the one of the `rivals` of `node` that wins most material, or else `other`, if it fails.
pub(super) fn add_try(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    node: NodeId,
    rivals: Choice,
    other: Option<Line>,
    fails: impl Fn(&Line) -> bool,
) -> Result<(), Interrupted> {
    if let Some(mut line) = greediest(judge, rivals, tree[node].mv)?.filter(fails).or(other) {
        line.moves.truncate(SIDE_LINE);
        tree.add_line(tree[node].parent, &line, [Finding::Try]);
    }
    Ok(())
}

/// Whether a defence with this score agrees with the key's. None may outlast a mate.
pub(super) fn bears_out(tree: &Tree, defence: Score) -> bool {
    tree[ROOT].score.is_some_and(|key| match key.mate_in() {
        Some(_) => defence >= key,
        None => ResultClass::of(defence) >= ResultClass::of(key),
    })
}

/// The line of the move that gains most material, if that is more than `played` does.
fn greediest(
    judge: &mut Judge<'_, '_>,
    mut choice: Choice,
    played: Option<Move>,
) -> Result<Option<Line>, Interrupted> {
    let position: Position = *choice.game.position();
    let lead = |&mv: &Move| position.play(mv).material_lead(position.side_to_move());
    let greedy = choice.moves.into_iter().max_by_key(lead);
    choice.moves = Vec::from_iter(greedy.filter(|it| Some(lead(it)) > played.as_ref().map(lead)));
    judge.best(&choice, MOVE_SHARE / GROWTH)
}
