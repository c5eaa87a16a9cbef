//! Positions in the 32 bytes of the bullet trainer's `ChessBoard`.

use std::io::{self, Write};

use rand::prelude::*;
use trebuchet_movegen::{Bitboard, Color};

use super::target::final_points;
use super::{Dataset, Settings};
use crate::data::{GameRecord, Sample};

impl Dataset {
    /// Writes every position in bulletformat, shuffled as that trainer expects, and counts them.
    pub fn export(&self, seed: u64, writer: &mut dyn Write) -> io::Result<u64> {
        let (mut rng, mut count) = (StdRng::seed_from_u64(seed), 0);
        for window in self.windows(Settings::default().buffer, &mut rng) {
            let mut boards = Vec::new();
            for stretch in window {
                let games = self.read(stretch).map_err(io::Error::other)?;
                for game in &games {
                    let result = whites_half_points(game, &mut rng);
                    boards.extend(game.samples().filter_map(|sample| encode(sample, result)));
                }
            }
            boards.shuffle(&mut rng);
            writer.write_all(boards.as_flattened())?;
            count += boards.len() as u64;
        }
        Ok(count)
    }
}

/// The format needs a result, so an unfinished game draws one by lot, with the mean of its last score.
fn whites_half_points(game: &GameRecord, rng: &mut impl Rng) -> u8 {
    let expected = 2.0 * final_points(game, Color::White);
    expected as u8 + u8::from(rng.random_bool(expected.fract().into()))
}

/// The board is turned so that the mover plays White. `None` if it has more than 32 pieces.
fn encode(sample: Sample, whites_half_points: u8) -> Option<[u8; 32]> {
    let (position, mover) = (&sample.position, sample.position.side_to_move());
    let occupied: Bitboard = position.occupied().map(|square| square.relative_to(mover)).collect();
    let mut bytes = [0; 32];
    bytes[..8].copy_from_slice(&occupied.0.to_le_bytes());
    for (index, square) in occupied.enumerate() {
        let piece = position.piece_at(square.relative_to(mover))?;
        let code = piece.role() as u8 | u8::from(piece.color() != mover) << 3;
        *bytes[8..24].get_mut(index / 2)? |= code << (4 * (index % 2));
    }
    bytes[24..26].copy_from_slice(&sample.score.to_le_bytes());
    bytes[26] = if mover == Color::White { whites_half_points } else { 2 - whites_half_points };
    [bytes[27], bytes[28]] =
        [mover, !mover].map(|side| position.king(side).relative_to(side).index() as u8);
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use trebuchet_movegen::notation::pgn::GameResult;

    use super::*;
    use crate::data::tests::random_game;

    #[test]
    fn bulletformat_shows_the_board_from_the_mover() {
        let position = "6k1/8/8/8/8/8/r7/3K4 b".parse().unwrap();
        let bytes = encode(Sample { position, score: 500 }, 0).unwrap();
        assert_eq!(bytes[..8], (1u64 << 6 | 1 << 48 | 1 << 59).to_le_bytes());
        assert_eq!(bytes[8..11], [0x35, 0x0d, 0]);
        assert_eq!(bytes[24..], [0xf4, 0x01, 2, 6, 3, 0, 0, 0]);
    }

    #[test]
    fn a_result_is_kept_and_a_missing_one_has_the_mean_of_the_last_score() {
        let (mut game, mut rng) = (random_game(1, 1), StdRng::seed_from_u64(1));
        // A score of 275 is odds of three to one.
        game.plies[0].score = 275;
        let mut total = |result| {
            game.result = result;
            (0..1000).map(|_| u32::from(whites_half_points(&game, &mut rng))).sum::<u32>()
        };
        assert_eq!([GameResult::Win(Color::White), GameResult::Draw].map(&mut total), [2000, 1000]);
        assert!((1450..1550).contains(&total(GameResult::Unknown)));
    }
}
