//! The moves-left model learns the logarithm of the plies to come, by least squares.

use rand::prelude::*;
use trebuchet_eval::policy::{MovesLeft, StoredModel};
use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_movegen::{Game, Position};

use super::Trainable;
use crate::data::GameRecord;

pub(super) struct Example {
    position: Position,
    centipawns: i32,
    plies: f32,
}

impl Trainable for MovesLeft {
    type Example = Example;
    type Scratch = ();

    fn untrained(_: &mut StdRng) -> Self {
        Self::blank()
    }

    /// An adjudicated game does not tell how long it would have lasted.
    fn examples(record: &GameRecord) -> impl Iterator<Item = Example> {
        let mut game = Game::new(record.start);
        record.plies.iter().for_each(|ply| game.play(ply.mv));
        let has_ended = record.result != GameResult::Unknown && game.outcome().is_some();
        let length = if has_ended { record.plies.len() } else { 0 };
        (1..=length).rev().zip(record.replay()).map(|(plies, (position, ply))| Example {
            position,
            centipawns: ply.score.into(),
            plies: plies as f32,
        })
    }

    fn learn(&mut self, example: &Example, rate: f32, (): &mut ()) {
        let features = Self::features(&example.position, example.centipawns);
        let step = rate * (example.plies / self.plies(features)).ln();
        features.into_iter().for_each(|index| self.0[usize::from(index)] += step);
    }

    fn metric(&self, example: &Example, (): &mut ()) -> f64 {
        let guess = self.plies(Self::features(&example.position, example.centipawns));
        f64::from((guess - example.plies).abs())
    }

    /// No constant has a smaller mean error than the median.
    fn baseline(examples: impl Iterator<Item = Example>) -> f64 {
        let mut lengths: Vec<_> = examples.map(|example| f64::from(example.plies)).collect();
        lengths.sort_by(f64::total_cmp);
        let median = lengths[lengths.len() / 2];
        lengths.iter().map(|plies| (plies - median).abs()).sum::<f64>() / lengths.len() as f64
    }
}
