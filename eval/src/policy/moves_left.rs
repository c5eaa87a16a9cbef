//! How long a game will last: the logarithm of its plies is a sum of one weight for each feature.

use std::sync::LazyLock;

use trebuchet_movegen::{Position, Role};

use super::{Features, StoredModel, capped, exp, flag};
use crate::geometry::from_edge;
use crate::stored::Format;

const FEATURES: usize = 9;
const WEIGHTS: usize = 1024;
/// What a blank model says.
const TYPICAL_PLIES: f32 = 50.0;

/// The weights of a moves-left model.
#[derive(Clone, Debug, PartialEq)]
pub struct MovesLeft(pub Box<[f32; WEIGHTS]>);

impl MovesLeft {
    /// The model that is embedded in the program.
    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<MovesLeft> = LazyLock::new(|| {
            MovesLeft::from_bytes(include_bytes!("../../networks/default.moves-left"))
                .expect("the tests check the embedded model")
        });
        &MODEL
    }

    /// The weights that apply to `position`, in which the mover's score is `centipawns`.
    #[inline(always)]
    pub fn features(position: &Position, centipawns: i32) -> [u16; FEATURES] {
        let mover = position.side_to_move();
        let leader = if centipawns >= 0 { mover } else { !mover };
        let lead = (centipawns.unsigned_abs().min(1 << 14) as f32 / 8.0).sqrt() as u32;
        // The steps lie at about two, five and nine pawns.
        let stage = (usize::from(lead >= 5) + usize::from(lead >= 8) + usize::from(lead >= 11), 4);
        let count = |side, role, values| capped(position.pieces(side, role).len(), values);
        let non_pawns = |side| capped(position.officers(side).len(), 5);

        let pawns = position.pieces(leader, Role::Pawn);
        let foremost = if leader.sign() > 0 { pawns.last() } else { pawns.first() };
        let advance = foremost.map_or(0, |pawn| pawn.relative_to(leader).rank());
        let king = position.king(!leader);

        let mut features = Features::new();
        features.add([capped(lead, 32), flag(leader == mover)]);
        features.add([stage, capped(position.occupied().len(), 33)]);
        features.add([stage, non_pawns(leader), non_pawns(!leader)]);
        features.add([stage, count(leader, Role::Queen, 3), count(leader, Role::Rook, 3)]);
        features.add([stage, count(leader, Role::Pawn, 5), count(!leader, Role::Pawn, 5)]);
        features.add([stage, capped(advance, 7)]);
        features.add([stage, (from_edge(king.file()) + from_edge(king.rank()), 7)]);
        features.add([stage, capped(king.distance(position.king(leader)), 8)]);
        features.add([stage, capped(position.halfmove_clock() / 8, 13)]);
        features.finish(WEIGHTS)
    }

    /// The plies that are expected to follow a position with these features.
    #[inline(always)]
    pub fn plies(&self, features: [u16; FEATURES]) -> f32 {
        let mut sum = 0.0;
        for index in features {
            sum += self.0[usize::from(index) % WEIGHTS];
        }
        TYPICAL_PLIES * exp(sum)
    }
}

impl StoredModel for MovesLeft {
    const FORMAT: Format = Format { magic: b"TBML", versions: 1..=1 };

    fn blank() -> Self {
        Self(Box::new([0.0; WEIGHTS]))
    }

    fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.0.iter_mut()
    }
}
