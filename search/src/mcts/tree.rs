//! The tree as a whole, and how it is carried from one move to the next.

use parking_lot::{RwLock, RwLockReadGuard};
use trebuchet_eval::policy::PolicyOutput;
use trebuchet_movegen::Game;

use super::expansion::PolicyOrder;
use super::node::Node;
use super::node_pool::NodePool;
use super::pruning;
use crate::monitor::Stopped;
use crate::{Request, Score};

/// How far below the old root a new one is looked for: a move and the reply.
const REUSED_PLIES: usize = 2;

pub(crate) struct Tree {
    pub(super) pool: NodePool,
    /// Playouts share this lock. Whoever prunes or sets the root has it alone.
    root: RwLock<Root>,
}

#[derive(Default)]
pub(super) struct Root {
    game: Game,
    seed: u64,
    /// The moves that the request allows. They are outside the pool, so there is always room.
    pub moves: Vec<Node>,
}

impl Root {
    /// Whether this many lines mate at once, which no search can better.
    pub fn has_instant_mates(&self, lines: usize) -> bool {
        let mates = self.moves.iter().filter(|node| node.proof() == Some(Score::mating_in(1)));
        mates.count() >= lines.max(1)
    }
}

impl Tree {
    pub fn with_megabytes(megabytes: usize, threads: usize) -> Option<Self> {
        Some(Self { pool: NodePool::with_megabytes(megabytes, threads)?, root: RwLock::default() })
    }

    /// A tree that works, and takes no memory to speak of.
    pub fn minimal() -> Self {
        Self { pool: NodePool::minimal(), root: RwLock::default() }
    }

    /// Forgets every search. The blocks are freed by the next change of root.
    pub fn clear(&self) {
        self.root.write().moves.clear();
    }

    /// Makes the request's position the root, with all that the tree knows below it.
    pub fn set_root(&self, request: &Request) {
        let mut root = self.root.write();
        let old_moves = root.moves.iter().filter(|_| root.seed == request.seed).collect();
        let known = self.find(&request.game, &root.game, old_moves, REUSED_PLIES);
        let known = known.unwrap_or_default();

        let ranked =
            PolicyOrder::new(request.game.position(), request.seed, &mut PolicyOutput::default());
        let allowed = ranked.filter(|&(_, mv)| request.allows(mv));
        let moves = allowed.map(|(prior, mv)| {
            let node = Node::default();
            node.reset(Some((prior, mv)));
            if let Some(earlier) = known.iter().find(|earlier| earlier.mv() == Some(mv)) {
                node.inherit(earlier);
            }
            node
        });
        let moves = moves.collect();
        if known.is_empty() {
            self.pool.unmark_all();
            self.pool.free_unmarked();
        }
        *root = Root { game: request.game.clone(), seed: request.seed, moves };
    }

    /// The moves of `wanted`, if it is at most this many plies after `game`, which has `moves`.
    /// The history must agree as well as the position, or the proven draws would not hold.
    fn find<'a>(
        &'a self,
        wanted: &Game,
        game: &Game,
        moves: Vec<&'a Node>,
        plies: usize,
    ) -> Option<Vec<&'a Node>> {
        if game == wanted {
            return Some(moves);
        }
        let plies = plies.checked_sub(1)?;
        moves.into_iter().find_map(|node| {
            let mut next = game.clone();
            next.play(node.mv()?);
            self.find(wanted, &next, self.pool.children(node).collect(), plies)
        })
    }

    pub(super) fn root(&self) -> RwLockReadGuard<'_, Root> {
        self.root.read()
    }

    /// Waits for the playouts under way, and makes room unless another thread has just done so.
    pub(super) fn prune(&self, check: pruning::Check<'_>) -> Result<(), Stopped> {
        let root = self.root.write();
        if self.pool.is_full() { pruning::prune(&self.pool, &root.moves, check) } else { Ok(()) }
    }
}
