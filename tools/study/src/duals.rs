//! The other ways to meet a stipulation, which `solve` and `verify` seek alike.

use trebuchet_movegen::{Move, Position};
use trebuchet_search::solver::{KEY_SHARE, MAIN_LINE_SHARE, MOST_DUALS, RIVALS};

use crate::finding::Finding;
use crate::judge::{Choice, Judge, Judgement};
use crate::score::ResultClass;
use crate::session::Interrupted;
use crate::tree::{NodeId, Tree};
use crate::variation::{positions, same_squares};

/// Adds the moves that reach `aim` in place of `node`, or may. `solution` has the solver's moves of
/// the main line. Returns the cooks and duals among them.
pub(crate) fn add_duals(
    judge: &mut Judge<'_, '_>,
    tree: &mut Tree,
    solution: &[NodeId],
    node: NodeId,
    aim: ResultClass,
) -> Result<Vec<Judgement>, Interrupted> {
    let (parent, is_key) = (tree[node].parent, solution.first() == Some(&node));
    let (Some(mv), start) = (tree[node].mv, tree[parent].position) else { return Ok(Vec::new()) };
    // Another first move cooks a study even if it transposes, so only the diagram counts then.
    let turns = solution.iter().take(if is_key { 1 } else { usize::MAX });
    let turns = Vec::from_iter(turns.map(|&it| *tree.before(it)));
    let (mut choice, mut duals) = (Choice::without(tree.game_at(parent), &[mv]), Vec::new());
    // A slower mate is no dual of a mating move.
    choice.moves.retain(|&it| !tree[node].position.is_checkmate() || start.play(it).is_checkmate());
    let turn = solution.iter().position(|&it| it == node).unwrap_or_default();
    let (mut minor, mut major) = (0, 0);
    for _ in 0..MOST_DUALS {
        judge.start_afresh();
        let other = judge.ask(&choice, aim, if is_key { KEY_SHARE } else { MAIN_LINE_SHARE })?;
        let Some(other) = other.filter(|it| it.reaches(aim) != Some(false)) else { break };
        let Some(&first) = other.line.moves.first() else { break };
        choice.moves.retain(|&it| it != first && !is_lesser_promotion(it, first));
        let is_minor = is_lesser_promotion(first, mv)
            || same_squares(first, mv) && tree[node].position.is_checkmate()
            || !is_short_cut(start, &other.line.moves, &turns[turn..])
                && judge.must_return(&choice.game, &other.line, &turns, aim)?;
        let finding = match (other.reaches(aim), is_key) {
            (None, _) if is_minor => continue,
            _ if is_minor => Finding::MinorDual,
            (None, true) => Finding::SuspectedCook,
            (None, false) => Finding::SuspectedDual,
            (_, true) => Finding::Cook,
            (_, false) => Finding::Dual,
        };
        let of_its_kind = if is_minor { &mut minor } else { &mut major };
        *of_its_kind += 1;
        if *of_its_kind <= RIVALS {
            let proved = other.known.is_at_least(aim).then_some(Finding::Proved);
            tree.add_line(parent, &other.line, [finding].into_iter().chain(proved));
        }
        duals.extend(matches!(finding, Finding::Cook | Finding::Dual).then_some(other));
        if finding == Finding::Dual || major == RIVALS {
            break;
        }
    }
    Ok(duals)
}

fn is_lesser_promotion(mv: Move, than: Move) -> bool {
    same_squares(mv, than) && mv.promotion() < than.promotion()
}

/// Whether `moves` reach one of the solver's later `turns` sooner than the solution does.
fn is_short_cut(start: Position, moves: &[Move], turns: &[Position]) -> bool {
    let mut reached = positions(start, moves).skip(1).step_by(2).zip(2..);
    reached.any(|(at, too_soon)| turns.iter().skip(too_soon).any(|it| it.key() == at.key()))
}
