//! An efficiently updatable neural network.
//!
//! Each side's view of the board is summed into an accumulator of `width` neurons. The mover's
//! also takes in the relations between the pieces. Both are clipped and squared, and one of eight
//! output rows, chosen by the number of men, weighs them.

mod accumulators;
mod file;
mod kernels;
pub mod layout;
mod network;
mod relations;
#[cfg(test)]
mod tests;

use trebuchet_movegen::{Change, Position, Role, cpu};

use crate::{Evaluator, Explanation, classical};
use accumulators::Accumulators;
pub use file::NetworkError;
pub use network::Network;

/// With more men than this, a side that cannot win as things stand may yet change them.
const FEW_MEN: u32 = 8;
/// A hollow lead keeps one part in so many, which leaves the search a direction.
const HOLLOW_LEAD_DIVISOR: i32 = 8;

/// The neural evaluator.
///
/// ```
/// use trebuchet_eval::{Evaluator, Nnue};
///
/// let queen_odds = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1".parse()?;
/// let mut nnue = Nnue::default();
/// nnue.reset(&queen_odds);
/// assert!(nnue.evaluate(&queen_odds) > 400);
/// # Ok::<(), trebuchet_movegen::notation::FenError>(())
/// ```
#[derive(Clone)]
pub struct Nnue {
    accumulators: Accumulators,
}

impl Nnue {
    /// The evaluator with another network than the one that is built in.
    pub fn new(network: Network) -> Self {
        Self { accumulators: Accumulators::new(network) }
    }

    /// The score, and what each piece adds to it: how much is lost if that piece is taken away.
    pub fn explain(&self, position: &Position) -> Explanation {
        let mut nnue = self.clone();
        let mut for_white = |position: &Position| {
            nnue.reset(position);
            nnue.accumulators.evaluate(position) * position.side_to_move().sign()
        };
        let whole = for_white(position);
        let men = position.occupied() & !position.by_role(Role::King);
        let worths = men.filter_map(|square| {
            let mut setup = position.to_setup();
            let piece = setup.board[square.index()].take()?;
            // A piece that shields its king cannot be taken away.
            let without = Position::try_from(&setup).ok()?;
            Some((square, piece.color().sign() * (whole - for_white(&without))))
        });
        let worths = worths.collect();
        nnue.reset(position);
        let total = nnue.evaluate(position) * position.side_to_move().sign();
        Explanation::of_pieces("nnue", position, worths, total)
    }
}

impl Default for Nnue {
    fn default() -> Self {
        Self::new(Network::built_in())
    }
}

impl Evaluator for Nnue {
    /// The root is summed at once, so that every later position has one to be derived from.
    fn reset(&mut self, root: &Position) {
        self.accumulators.reset();
        self.evaluate(root);
    }

    #[inline(always)]
    fn push(&mut self, change: Change) {
        self.accumulators.push(change);
    }

    #[inline(always)]
    fn pop(&mut self) {
        self.accumulators.pop();
    }

    /// Against a bare king all won positions look alike to the network, so rules take over.
    #[inline]
    fn evaluate(&mut self, position: &Position) -> i32 {
        cpu::dispatch(
            #[inline(always)]
            move || match classical::known_ending(position) {
                Some(for_white) => for_white * position.side_to_move().sign(),
                None => discounted(position, self.accumulators.evaluate(position)),
            },
        )
    }
}

/// Self-play seldom reaches the textbook draws, and overrates them when it does.
#[inline(always)]
fn discounted(position: &Position, score: i32) -> i32 {
    let leader = if score > 0 { position.side_to_move() } else { !position.side_to_move() };
    if position.occupied().len() <= FEW_MEN && classical::is_lead_hollow(position, leader) {
        let chances = classical::two_knights::chances(position, leader);
        chances.map_or(score / HOLLOW_LEAD_DIVISOR, |chances| chances * score.signum())
    } else {
        score
    }
}
