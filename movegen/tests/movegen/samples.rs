//! Seeded positions and small helpers.

use std::io::Cursor;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use trebuchet_movegen::notation::text::Lines;
use trebuchet_movegen::{Bitboard, Color, Move, Piece, Position, Role, Setup, Square};

pub const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

pub fn position(fen: &str) -> Position {
    fen.parse().unwrap_or_else(|error| panic!("{fen}: {error}"))
}

pub fn lines(bytes: impl AsRef<[u8]>) -> Lines {
    Lines::new("file", Cursor::new(bytes.as_ref().to_vec())).expect("the bytes are text")
}

/// A random game, as each position with the move played in it. Rare moves are favoured.
pub fn playout(mut position: Position, rng: &mut StdRng) -> Vec<(Position, Move)> {
    let mut plies = Vec::new();
    while plies.len() < 160 {
        let weight = |mv: &Move| match position.mover(*mv).role() {
            _ if mv.is_castle() || mv.is_en_passant() => 30,
            Role::Rook | Role::King => 1,
            _ => 4,
        };
        let Ok(&mv) = position.legal_moves().choose_weighted(rng, weight) else { break };
        plies.push((position, mv));
        position = position.play(mv);
    }
    plies
}

/// Games of standard chess, of Chess960, and with a different set-up for each side, in turn.
pub fn games(count: u64) -> impl Iterator<Item = Vec<(Position, Move)>> {
    (0..count).map(|seed| {
        let mut rng = StdRng::seed_from_u64(seed);
        let (white, black) = (rng.random_range(0..960), rng.random_range(0..960));
        let (white, black) = [(518, 518), (white, white), (white, black)][seed as usize % 3];
        playout(Position::chess960(white, black), &mut rng)
    })
}

/// Boards that no game need reach, rich in checks, pins, castling and en passant.
pub fn composed(count: usize) -> impl Iterator<Item = Position> {
    let mut rng = StdRng::seed_from_u64(1950);
    std::iter::repeat_with(move || scatter(&mut rng))
        .filter_map(|setup| Position::try_from(&setup).ok())
        .take(count)
}

/// Positions from games, and as many composed ones.
pub fn mixed(count: usize) -> impl Iterator<Item = Position> {
    let played = games(u64::MAX).flatten().step_by(7).map(|(position, _)| position);
    played.take(count / 2).chain(composed(count / 2))
}

fn scatter(rng: &mut StdRng) -> Setup {
    let us = Color::ALL[rng.random_range(0..2)];
    let mut setup = Setup { side_to_move: us, castling_rooks: Bitboard::FULL, ..Setup::EMPTY };
    let mut put = |color, role, square: Square| {
        setup.board[square.index()] = Some(Piece::new(color, role));
    };
    for _ in 0..rng.random_range(0..24) {
        let role = Role::ALL[rng.random_range(0..5)];
        let squares = if role == Role::Pawn { 8..56 } else { 0..64 };
        put(
            Color::ALL[rng.random_range(0..2)],
            role,
            Square::from_index(rng.random_range(squares)),
        );
    }
    let pushed = Square::new(rng.random_range(0..8), 4).relative_to(us);
    put(!us, Role::Pawn, pushed);
    for square in pushed.bit().beside().filter(|_| rng.random()) {
        put(us, Role::Pawn, square);
    }
    for color in Color::ALL {
        let king_rank = if rng.random() { 0 } else { rng.random_range(0..8) };
        for (role, rank) in [(Role::Rook, 0), (Role::Rook, 0), (Role::King, king_rank)] {
            put(color, role, Square::new(rng.random_range(0..8), rank).relative_to(color));
        }
    }
    Setup { en_passant: Some(pushed.forward(us)), ..setup }
}
