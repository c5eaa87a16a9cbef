//! An efficiently updatable neural network.
//!
//! Each side's view of the board is summed into an accumulator of `width` neurons. The mover's
//! also takes in the relations between the pieces. One of eight heads, chosen by the number of
//! pieces, turns the two into a score.

mod accumulators;
mod block;
mod error;
mod file;
mod head;
mod kernels;
mod layers;
pub mod layout;
mod network;
mod relations;
#[cfg(test)]
mod tests;

use trebuchet_movegen::{Change, Position, Role, cpu};

use crate::endgames::{Known, material, two_knights};
use crate::{Evaluator, Explanation};
use accumulators::Accumulators;
pub use error::NetworkError;
pub use network::Network;

/// Widths are multiples of this.
pub const BLOCK: usize = 64;
/// Beyond this width the output's 32-bit lanes could overflow.
pub const MAX_WIDTH: usize = 1024;
/// King buckets come in powers of two up to this.
pub const MAX_KING_BUCKETS: usize = 8;
/// With more pieces than this, a side that cannot win as things stand may yet change them.
const FEW_PIECES: u32 = 8;
/// Scores in drawn material are divided by this, so the search still prefers progress.
const DRAWN_MATERIAL_DIVISOR: i32 = 8;
/// The values that the classical evaluator has learnt, in tenths of a centipawn.
const ENDGAME_VALUES: [i32; 5] = [1272, 3225, 3388, 5856, 9631];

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
            nnue.evaluate(position) * position.side_to_move().sign()
        };
        let whole = for_white(position);
        let pieces = position.occupied() & !position.by_role(Role::King);
        let worths = pieces.filter_map(|square| {
            let mut setup = position.to_setup();
            let piece = setup.board[square.index()].take()?;
            // A piece that shields its king cannot be taken away.
            let without = Position::try_from(&setup).ok()?;
            Some((square, piece.color().sign() * (whole - for_white(&without))))
        });
        Explanation::of_pieces("nnue", position, worths.collect(), whole)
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
        cpu::dispatch_wide(
            #[inline(always)]
            move || match Known::of(position) {
                Some(known) => {
                    known.score(position, ENDGAME_VALUES) * position.side_to_move().sign()
                }
                None => discounted(position, self.accumulators.evaluate(position)),
            },
        )
    }
}

/// Self-play seldom reaches the textbook draws, and overrates them when it does.
#[inline(always)]
fn discounted(position: &Position, score: i32) -> i32 {
    let leader = if score > 0 { position.side_to_move() } else { !position.side_to_move() };
    if position.occupied().len() <= FEW_PIECES && material::is_textbook_draw(position, leader) {
        let chances = two_knights::chances(position, leader);
        chances.map_or(score / DRAWN_MATERIAL_DIVISOR, |chances| chances * score.signum())
    } else {
        score
    }
}
