//! The accumulators of each position on the search's path, brought up to date only when asked.

use trebuchet_movegen::{Bitboard, Change, Color, Piece, Position, Role};

use super::Network;
use super::block::{self, Block};
use super::layout::{Perspective, Products};

#[derive(Clone)]
pub(super) struct Accumulators {
    network: Network,
    /// One for the root, and one for each move since.
    steps: Vec<Step>,
    /// For each step, White's accumulator and then Black's.
    neurons: Vec<Block>,
    /// The mover's first neurons, with the relations added.
    related: Vec<Block>,
    products: Box<Products>,
    /// For each perspective, the last board that was summed afresh.
    refresh_table: Vec<RefreshEntry>,
}

#[derive(Clone, Copy)]
struct Step {
    /// `None` at the root.
    change: Option<Change>,
    is_current: [bool; 2],
}

/// A similar board is usually far fewer rows away than an empty one.
#[derive(Clone)]
struct RefreshEntry {
    board: Position,
    /// The squares of `board` whose pieces are in the sum: at first none.
    occupied: Bitboard,
    neurons: Vec<Block>,
}

impl Accumulators {
    pub fn new(network: Network) -> Self {
        let empty = RefreshEntry {
            board: Position::start(),
            occupied: Bitboard::EMPTY,
            neurons: network.biases().to_vec(),
        };
        let refresh_table = vec![empty; 4 * network.shape().king_buckets];
        let related = vec![Block::ZERO; network.shape().relation_blocks()];
        let (steps, neurons, products) = Default::default();
        let mut accumulators = Self { network, steps, neurons, related, products, refresh_table };
        accumulators.reset();
        accumulators
    }

    pub fn reset(&mut self) {
        self.steps.clear();
        self.steps.push(Step { change: None, is_current: [false; 2] });
    }

    #[inline(always)]
    pub fn push(&mut self, change: Change) {
        self.steps.push(Step { change: Some(change), is_current: [false; 2] });
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.steps.truncate((self.steps.len() - 1).max(1));
    }

    /// The mover's score in `position`, which the steps must have led to.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        let (blocks, last) = (self.network.shape().blocks(), self.steps.len() - 1);
        if self.neurons.len() < 2 * blocks * (last + 1) {
            self.neurons.resize(2 * blocks * (last + 1), Block::ZERO);
        }
        for side in Color::ALL {
            self.catch_up(position, side);
        }
        let of = |side: Color| &self.neurons[(2 * last + side.index()) * blocks..][..blocks];
        let mover = position.side_to_move();
        self.network.score(position, [of(mover), of(!mover)], &mut self.related, &mut self.products)
    }

    #[inline(always)]
    fn catch_up(&mut self, position: &Position, side: Color) {
        let seen_from = |king| Perspective::new(side, king, self.network.shape().king_buckets);
        let (perspective, last) = (seen_from(position.king(side)), self.steps.len() - 1);
        let turns_perspective = |Change { mv, mover, .. }| {
            mover == Piece::new(side, Role::King) && seen_from(mv.from()) != perspective
        };
        let mut known = last;
        while !self.steps[known].is_current[side.index()] {
            if self.steps[known].change.is_none_or(turns_perspective) {
                return self.refresh(position, side, perspective);
            }
            known -= 1;
        }
        for step in known + 1..=last {
            self.advance(step, side, perspective);
        }
    }

    /// Derives a step's accumulator from the one before it.
    #[inline(always)]
    fn advance(&mut self, step: usize, side: Color, perspective: Perspective) {
        let Some(Change { mv, mover, victim }) = self.steps[step].change else { return };
        self.steps[step].is_current[side.index()] = true;
        let blocks = self.network.shape().blocks();
        let (earlier, later) = self.neurons.split_at_mut((2 * step + side.index()) * blocks);
        let (source, target) =
            (&earlier[earlier.len() - 2 * blocks..][..blocks], &mut later[..blocks]);

        let row = |piece, square| self.network.row(perspective.input(piece, square));
        let lifted = row(mover, mv.from());
        if mv.is_castle() {
            let (rook, (king_to, rook_to)) =
                (Piece::new(mover.color(), Role::Rook), mv.castling_targets());
            let placed = [row(mover, king_to), row(rook, rook_to)];
            return block::update(target, source, placed, [lifted, row(rook, mv.to())]);
        }
        let placed =
            row(mv.promotion().map_or(mover, |role| Piece::new(mover.color(), role)), mv.to());
        match victim {
            None => block::update(target, source, [placed], [lifted]),
            Some(role) => {
                let taken = row(Piece::new(!mover.color(), role), mv.victim_square());
                block::update(target, source, [placed], [lifted, taken]);
            }
        }
    }

    /// Sums the last step's accumulator from the board itself.
    #[inline(always)]
    fn refresh(&mut self, position: &Position, side: Color, perspective: Perspective) {
        let entry = &mut self.refresh_table[perspective.index()];
        let whites = |board: &Position| board.by_color(Color::White);
        let mut changed = !entry.occupied | whites(&entry.board) ^ whites(position);
        for role in Role::ALL {
            changed |= entry.board.by_role(role) ^ position.by_role(role);
        }
        let row = |board: &Position, square| {
            let piece = board.piece_at(square).unwrap_or(Piece::WhitePawn);
            self.network.row(perspective.input(piece, square))
        };
        for square in changed & entry.occupied {
            for (block, weights) in entry.neurons.iter_mut().zip(row(&entry.board, square)) {
                block.subtract(weights);
            }
        }
        (entry.board, entry.occupied) = (*position, position.occupied());
        for square in changed & entry.occupied {
            for (block, weights) in entry.neurons.iter_mut().zip(row(position, square)) {
                block.add(weights);
            }
        }
        let (blocks, last) = (self.network.shape().blocks(), self.steps.len() - 1);
        self.neurons[(2 * last + side.index()) * blocks..][..blocks]
            .copy_from_slice(&entry.neurons);
        self.steps[last].is_current[side.index()] = true;
    }
}
