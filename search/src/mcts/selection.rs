//! PUCT: the move to try next is the one whose value, plus a bonus for being likely and little
//! tried, is greatest.

use super::alternatives::Alternatives;
use super::node::{Estimate, Link, Node, Prior};
use super::node_pool::NodePool;

/// The weight of the bonus.
const EXPLORATION: f32 = 0.7;
/// What each doubling of the visits beyond a thousand adds to that weight, as a share of it.
const EXPLORATION_GROWTH: f32 = 0.15;
/// The policy all but rules out sacrifices, so every move also has this bonus, times the visits
/// of its position to the power ¾.
const CURIOSITY: f32 = 0.008;
/// A mistake at the root cannot be taken back, so the bonus is greater there by this factor.
const ROOT_EXPLORATION: f32 = 1.5;
/// First-play urgency: by how much an untried move is taken to be worse than its position.
const FIRST_PLAY_REDUCTION: f32 = 0.15;
/// What a ply less is worth to a side that is winning, and a ply more to one that is losing.
const HASTE: f32 = 0.003;
/// Greater differences in length count as this many plies.
const MOST_PLIES_SAVED: f32 = 20.0;

pub(super) enum Choice<'a> {
    Known(&'a Node),
    /// The policy's move of this rank, whose block is yet to be hung on `link`.
    New {
        link: &'a Link,
        rank: usize,
    },
    /// Every move is refuted.
    None,
}

/// How the moves of one position are compared.
pub(super) struct Standard {
    /// The mover's estimate.
    estimate: Estimate,
    scale: f32,
    exploration: f32,
    curiosity: f32,
    haste: f32,
}

impl Standard {
    #[inline(always)]
    fn new(estimate: Estimate, visits: u64) -> Self {
        let (scale, root) = (estimate.scale(), (visits.max(1) as f32).sqrt());
        let growth = 1.0 + EXPLORATION_GROWTH * (visits / 1024 + 1).ilog2() as f32;
        let exploration = EXPLORATION * scale * growth * root;
        let curiosity = CURIOSITY * root * (root * scale).sqrt();
        let haste = HASTE * scale * estimate.value * estimate.value.abs();
        Self { estimate, scale, exploration, curiosity, haste }
    }

    /// For a position of which only the moves are at hand. The most visited stands for it.
    pub fn among<'a>(moves: impl Iterator<Item = &'a Node>) -> Self {
        let (mut estimate, mut most, mut visits) = (Estimate::default(), 0, 0);
        for node in moves.filter(|node| node.proof().is_none()) {
            if node.visits() > most {
                (estimate, most) = (node.estimate(), node.visits());
            }
            visits += u64::from(node.visits());
        }
        Self::new(estimate, visits)
    }

    /// The value of a visited move, with quick wins and slow losses preferred.
    #[inline(always)]
    fn worth(&self, node: &Node) -> f32 {
        let Estimate { value, plies } = node.estimate();
        value
            + self.haste * (self.estimate.plies - plies).clamp(-MOST_PLIES_SAVED, MOST_PLIES_SAVED)
    }

    /// The worth that a visited move can be trusted to have, by which one is finally chosen.
    pub fn assured_worth(&self, node: &Node) -> f32 {
        /// The doubt in a single playout.
        const DOUBT: f32 = 0.5;
        self.worth(node) - DOUBT * self.scale / (node.visits() as f32).sqrt()
    }

    #[inline(always)]
    fn bonus(&self, prior: Prior) -> f32 {
        self.exploration * prior.probability() + self.curiosity
    }

    /// Another thread's unfinished visit counts as a bad one, to spread the threads.
    #[inline(always)]
    fn urgency(&self, node: &Node) -> f32 {
        let (visits, pending) = (node.visits() as f32, f32::from(node.pending()));
        let worth = if visits > 0.0 { self.worth(node) } else { self.estimate.value };
        let bonus = self.bonus(node.prior()) - self.scale * pending;
        worth + bonus / (1.0 + visits + pending)
    }

    /// The more of the policy has been tried, the less is expected of the rest.
    #[inline(always)]
    fn first_play_urgency(&self, prior: Prior, tried: f32) -> f32 {
        let worth = self.estimate.value - FIRST_PLAY_REDUCTION * self.scale * tried.sqrt();
        worth + self.bonus(prior)
    }
}

/// The root move to try, unless all are proven.
pub(super) fn at_root(moves: &[Node]) -> Option<&Node> {
    let mut standard = Standard::among(moves.iter());
    standard.exploration *= ROOT_EXPLORATION;
    let (mut choice, mut greatest) = (None, f32::MIN);
    for node in moves.iter().filter(|node| node.proof().is_none()) {
        let urgency = standard.urgency(node);
        if urgency > greatest {
            (choice, greatest) = (Some(node), urgency);
        }
    }
    choice
}

/// The reply to `parent` to try, and what could be played instead.
#[inline(always)]
pub(super) fn below<'a>(pool: &'a NodePool, parent: &'a Node) -> (Choice<'a>, Alternatives) {
    let Estimate { value, plies } = parent.estimate();
    let estimate = Estimate { value: -value, plies: plies - 1.0 };
    let standard = Standard::new(estimate, parent.visits().into());
    let (mut choice, mut greatest, mut alternatives) =
        (Choice::None, f32::MIN, Alternatives::new());
    let (mut link, mut rank, mut tried) = (&parent.children, 0, 0.0);
    // With no block yet, any prior will do: there is nothing else to choose.
    let mut untried = Some((Prior(1), Choice::New { link, rank }));

    'blocks: while let Some(block) = pool.follow(link) {
        pool.prefetch(&block.next);
        for node in block.nodes() {
            // Moves are first tried in the policy's order, so none after this has been.
            if node.visits() == 0 && node.pending() == 0 {
                untried = Some((node.prior(), Choice::Known(node)));
                break 'blocks;
            }
            (rank, tried) = (rank + 1, tried + node.prior().probability());
            if node.visits() > 0 {
                alternatives.add(node.estimate().value, node.visits());
            }
            let urgency = standard.urgency(node);
            if urgency > greatest && !node.is_refuted() {
                (choice, greatest) = (Choice::Known(node), urgency);
            }
        }
        link = &block.next;
        untried = block.next_prior().map(|prior| (prior, Choice::New { link, rank }));
    }
    if let Some((prior, newcomer)) = untried {
        alternatives.add_untried(estimate.value);
        if standard.first_play_urgency(prior, tried) > greatest {
            choice = newcomer;
        }
    }
    (choice, alternatives)
}
