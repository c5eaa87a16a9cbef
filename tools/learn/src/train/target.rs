//! What the network should say of each position of a game.

use serde::{Deserialize, Serialize};
use trebuchet_eval::layout::CENTIPAWNS;
use trebuchet_movegen::Color;

use crate::data::{GameRecord, points};

/// How a position's score and the rest of its game are blended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The share that comes from the next position's target, as in TD(λ): 0 trusts the search, and
    /// 1 the result.
    pub lookahead: f32,
    /// The share of the result in the end.
    pub result_share: f32,
}

impl Default for Target {
    fn default() -> Self {
        Self { lookahead: 0.8, result_share: 0.0 }
    }
}

impl Target {
    /// For each ply, the points that its mover should expect.
    pub(super) fn of(self, game: &GameRecord) -> Vec<f32> {
        let mut result = final_points(game, last_mover(game));
        let mut later = result;
        let blend = |own: f32, other: f32, share: f32| own + share * (other - own);
        let mut targets = vec![0.0; game.plies.len()];
        // Later searches saw further, so each lends its score to those before it.
        for (target, ply) in targets.iter_mut().zip(&game.plies).rev() {
            let own = blend(expected_points(ply.score), later, self.lookahead);
            *target = blend(own, result, self.result_share);
            (later, result) = (1.0 - own, 1.0 - result);
        }
        targets
    }
}

/// What `color` took from the game, or could expect when it was left unfinished.
pub(super) fn final_points(game: &GameRecord, color: Color) -> f32 {
    points(game.result, color).unwrap_or_else(|| {
        let expected = expected_points(game.plies.last().map_or(0, |ply| ply.score));
        if color == last_mover(game) { expected } else { 1.0 - expected }
    })
}

fn last_mover(game: &GameRecord) -> Color {
    let first_mover = game.start.side_to_move();
    if game.plies.len() % 2 == 1 { first_mover } else { !first_mover }
}

pub(super) fn expected_points(score: i16) -> f32 {
    sigmoid(f32::from(score) / CENTIPAWNS as f32)
}

#[inline(always)]
pub(super) fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

#[cfg(test)]
mod tests {
    use trebuchet_movegen::notation::pgn::GameResult;

    use super::*;
    use crate::data::Ply;
    use crate::data::tests::random_game;

    #[test]
    fn the_result_is_carried_back_for_each_side() {
        let game = random_game(1, 3);
        let plies = game.plies.iter().map(|ply| Ply { score: 0, ..*ply }).collect();
        let game = GameRecord { plies, result: GameResult::Win(Color::White), ..game };
        let targets = |lookahead, result_share| Target { lookahead, result_share }.of(&game);
        assert_eq!(targets(0.5, 0.0), [0.5625, 0.375, 0.75]);
        assert_eq!(targets(0.0, 0.25), [0.625, 0.375, 0.625]);
        assert_eq!(targets(0.5, 0.5), [0.78125, 0.1875, 0.875]);
    }

    #[test]
    fn the_last_score_stands_in_for_the_result_of_an_unfinished_game() {
        let mut game = GameRecord { result: GameResult::Unknown, ..random_game(1, 2) };
        (game.plies[0].score, game.plies[1].score) = (0, i16::MAX);
        assert_eq!(Target { lookahead: 0.5, result_share: 0.5 }.of(&game), [0.125, 1.0]);
        assert_eq!(Color::ALL.map(|color| final_points(&game, color)), [0.0, 1.0]);
    }
}
