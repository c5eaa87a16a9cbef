//! The searches of a game's positions: a short one for each, and a deeper one around every drop.

use trebuchet_search::{Line, Score};

use super::accuracy::win_percent;
use super::grading::INACCURACY;
use crate::judge::{Choice, Judge};
use crate::score::final_score;
use crate::session::Interrupted;
use crate::tree::{NodeId, ROOT, Tree};

/// The deeper search has this many times the nodes and the time.
const DEEPER: u32 = 4;
/// What a search of this depth sees is not hard to find.
const OBVIOUS_DEPTH: i32 = 3;

/// What the searches have made of one position of the main line.
pub(super) struct Look {
    pub node: NodeId,
    /// For the side to move. It is `None` until the position is searched.
    pub score: Option<Score>,
    pub best: Option<Line>,
    /// The best line of a very short search.
    pub glance: Option<Line>,
    pub is_deep: bool,
}

/// A look at the root and at the position after each move. After an interruption, the early ones
/// have no score.
pub(super) fn score(judge: &mut Judge<'_, '_>, tree: &Tree) -> Vec<Look> {
    let blank = |node| Look { node, score: None, best: None, glance: None, is_deep: false };
    let mut looks: Vec<_> = tree.line(ROOT).map(blank).collect();
    _ = search_all(judge, tree, &mut looks);
    looks
}

fn search_all(
    judge: &mut Judge<'_, '_>,
    tree: &Tree,
    looks: &mut [Look],
) -> Result<(), Interrupted> {
    // First, since a hash table that knows the game makes every move obvious.
    for look in &mut *looks {
        let mut request = judge.plain_request(&Choice::any(tree.game_at(look.node)), 1);
        request.limits.depth =
            Some(request.limits.depth.unwrap_or(OBVIOUS_DEPTH).min(OBVIOUS_DEPTH));
        look.glance = judge.lines(&request)?.pop();
    }
    // From the end, so that the hash table knows how the game went on.
    for ply in (0..looks.len()).rev() {
        judge.session.task = format!("Ply {ply}");
        looks[ply].search(judge, tree, false)?;
        // A deeper score may in turn put the next move in doubt.
        for ply in ply..looks.len() - 1 {
            let [before, after] = &mut looks[ply..ply + 2] else { break };
            if before.is_deep && after.is_deep || !before.drops_to(after) {
                break;
            }
            after.search(judge, tree, true)?;
            before.search(judge, tree, true)?;
        }
    }
    Ok(())
}

impl Look {
    fn search(
        &mut self,
        judge: &mut Judge<'_, '_>,
        tree: &Tree,
        is_deep: bool,
    ) -> Result<(), Interrupted> {
        if !self.is_deep {
            let choice = Choice::any(tree.game_at(self.node));
            self.best = if is_deep { deep(judge, &choice)? } else { judge.best(&choice, 1)? };
            self.score = final_score(&choice.game).or(self.best.as_ref().map(|it| it.score));
            self.is_deep = is_deep;
        }
        Ok(())
    }

    /// Whether the move that leads to `next` may be an error.
    fn drops_to(&self, next: &Self) -> bool {
        let (Some(best), Some(after)) = (&self.best, next.score) else { return false };
        win_percent(best.score) - win_percent(-after) >= INACCURACY
    }
}

/// The best line of the deeper search.
pub(super) fn deep(
    judge: &mut Judge<'_, '_>,
    choice: &Choice,
) -> Result<Option<Line>, Interrupted> {
    let mut request = judge.request(choice, 1);
    let limits = &mut request.limits;
    limits.nodes = limits.nodes.map(|nodes| nodes.saturating_mul(DEEPER.into()));
    limits.time = limits.time.map(|time| time.saturating_mul(DEEPER));
    limits.depth = limits.depth.map(|depth| depth.saturating_add(DEEPER.ilog2().cast_signed()));
    Ok(judge.lines(&request)?.pop())
}
