//! The chances of a win, a draw and a loss that a score stands for in self-play.

pub(crate) mod fit;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use trebuchet_movegen::{Position, Role};
use trebuchet_search::{Line, Score};

/// The material of both sides at the start, in pawns.
const FULL_MATERIAL: u32 = 78;
const KNOTS: usize = 4;

/// The chance of a win is a logistic curve in the score, and that of a loss is its mirror image.
/// Both numbers of the curve are given at evenly spaced amounts of material, from none to all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WdlModel {
    /// The centipawns that win half of the games.
    centre: [f64; KNOTS],
    /// The centipawns that multiply the odds of a win by e.
    spread: [f64; KNOTS],
}

impl WdlModel {
    const FIRST_GUESS: Self = Self { centre: [150.0; KNOTS], spread: [80.0; KNOTS] };

    pub fn built_in() -> &'static Self {
        static MODEL: LazyLock<WdlModel> = LazyLock::new(|| {
            serde_json::from_str(include_str!("model.json")).expect("a test reads the same text")
        });
        &MODEL
    }

    /// Win, draw and loss for the side that plays `line`, in thousandths that sum to 1000.
    pub fn of_line(&self, line: &Line, position: &Position) -> [u32; 3] {
        if line.is_proved_draw { [0, 1000, 0] } else { self.per_mille(line.score, position) }
    }

    fn per_mille(&self, score: Score, position: &Position) -> [u32; 3] {
        let [win, _, loss] = match score {
            _ if score.is_win() => [1.0, 0.0, 0.0],
            _ if score.is_loss() => [0.0, 0.0, 1.0],
            _ if position.has_insufficient_material() => [0.0, 1.0, 0.0],
            _ => self.chances(score.centipawns(), material(position)),
        };
        let win = (1000.0 * win).round() as u32;
        let loss = ((1000.0 * loss).round() as u32).min(1000 - win);
        [win, 1000 - win - loss, loss]
    }

    fn chances(&self, centipawns: i32, material: u32) -> [f64; 3] {
        let place = f64::from(material) / f64::from(FULL_MATERIAL) * (KNOTS - 1) as f64;
        let knot = (place as usize).min(KNOTS - 2);
        let [centre, spread] = [self.centre, self.spread]
            .map(|values| values[knot] + (values[knot + 1] - values[knot]) * (place - knot as f64));
        let wins =
            |centipawns: i32| 1.0 / (1.0 + ((centre - f64::from(centipawns)) / spread).exp());
        let (win, loss) = (wins(centipawns), wins(-centipawns));
        [win, 1.0 - win - loss, loss]
    }
}

fn material(position: &Position) -> u32 {
    let pawns = |role: Role| position.by_role(role).len() * role.value() as u32 / 100;
    let total: u32 = Role::ALL.into_iter().map(pawns).sum();
    total.min(FULL_MATERIAL)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_sum_to_a_thousand_and_follow_the_score() {
        for position in [Position::start(), "4k3/4p3/8/8/8/8/4P3/4K3 w".parse().unwrap()] {
            let chances =
                |cp| WdlModel::built_in().per_mille(Score::from_centipawns(cp), &position);
            for cp in -3000..3000 {
                assert_eq!(chances(cp).iter().sum::<u32>(), 1000);
                assert!(chances(cp + 1)[0] >= chances(cp)[0]);
                assert_eq!(chances(cp)[0], chances(-cp)[2]);
            }
            assert_eq!(chances(15_000), [1000, 0, 0]);
        }
    }
}
