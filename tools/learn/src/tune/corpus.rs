//! Positions with the results of their games, kept as the coefficients of the weights.

use trebuchet_eval::tuning::{Coefficients, MIDDLEGAME, Trace};
use trebuchet_movegen::notation::pgn::GameResult;
use trebuchet_movegen::{Color, Position};

/// The steps of one pass over the positions.
pub(super) const BATCHES: usize = 64;
/// The parts of a batch, which threads share out. Their number is fixed so that the number of
/// threads cannot change a sum.
pub(super) const PARTS: usize = 8;
/// The games for each one that is kept out of the fit, to judge it.
const HOLD_OUT: u64 = 20;

/// The games from which weights are learned.
#[derive(Debug)]
pub struct Corpus {
    /// Positions are dealt out in turn, so each batch samples all games without a shuffle.
    parts: Vec<Samples>,
    pub(super) held_out: Samples,
    pub(super) fitted_games: u64,
    pub(super) fitted_positions: usize,
    pub(super) held_out_games: u64,
}

impl Default for Corpus {
    fn default() -> Self {
        Self {
            parts: vec![Samples::default(); BATCHES * PARTS],
            held_out: Samples::default(),
            fitted_games: 0,
            fitted_positions: 0,
            held_out_games: 0,
        }
    }
}

impl Corpus {
    /// Adds the quiet positions of one game. Endings whose result is known teach nothing, and
    /// are left out, as is a game without a result.
    pub fn add_game(&mut self, positions: impl IntoIterator<Item = Position>, result: GameResult) {
        let Some(result) = crate::data::points(result, Color::White) else { return };
        let mut traces =
            positions.into_iter().filter_map(|position| Trace::of(&position)).peekable();
        if traces.peek().is_none() {
            return;
        }
        if (self.fitted_games + self.held_out_games + 1).is_multiple_of(HOLD_OUT) {
            self.held_out_games += 1;
            traces.for_each(|trace| self.held_out.push(trace, result));
            return;
        }
        self.fitted_games += 1;
        for trace in traces {
            let turn = self.fitted_positions;
            self.parts[turn % BATCHES * PARTS + turn / BATCHES % PARTS].push(trace, result);
            self.fitted_positions += 1;
        }
    }

    pub(super) fn batch(&self, index: usize) -> &[Samples] {
        &self.parts[index % BATCHES * PARTS..][..PARTS]
    }

    pub(super) fn fitted(&self) -> impl Iterator<Item = Sample<'_>> {
        self.parts.iter().flat_map(Samples::iter)
    }
}

/// One position. Each array holds White's part, then Black's.
pub(super) struct Sample<'a> {
    /// White's less Black's.
    pub(super) worth: &'a [(u16, i16)],
    pub(super) danger: [&'a [(u16, i16)]; 2],
    pub(super) drawishness: [&'a [(u16, i16)]; 2],
    /// How much the middlegame and the endgame values count.
    pub(super) blend: [f32; 2],
    /// White's points from the game.
    pub(super) result: f32,
}

/// Samples packed one after another, since a pass is bound by memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Samples {
    headers: Vec<Header>,
    coefficients: Coefficients,
}

#[derive(Clone, Copy, Debug)]
struct Header {
    /// Of the five lists of a [`Sample`].
    lengths: [u16; 5],
    phase: u8,
    result: f32,
}

impl Samples {
    pub(super) fn push(&mut self, trace: Trace, result: f32) {
        let Trace { phase, worth: [mut worth, black], danger, drawishness } = trace;
        worth.extend(black.into_iter().map(|(weight, times)| (weight, -times)));
        let ([white_danger, black_danger], [white_leads, black_leads]) = (danger, drawishness);
        let lengths = [worth, white_danger, black_danger, white_leads, black_leads].map(|list| {
            let list = merged(list);
            self.coefficients.extend(&list);
            list.len() as u16
        });
        self.headers.push(Header { lengths, phase: phase as u8, result });
    }

    pub(super) fn len(&self) -> usize {
        self.headers.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Sample<'_>> {
        let mut rest = &self.coefficients[..];
        self.headers.iter().map(move |header| {
            let lists = header.lengths.map(|length| {
                let list;
                (list, rest) = rest.split_at(length.into());
                list
            });
            let middlegame = f32::from(header.phase) / MIDDLEGAME as f32;
            Sample {
                worth: lists[0],
                danger: [lists[1], lists[2]],
                drawishness: [lists[3], lists[4]],
                blend: [middlegame, 1.0 - middlegame],
                result: header.result,
            }
        })
    }
}

/// Each weight once, and none whose coefficients cancel.
fn merged(mut list: Coefficients) -> Coefficients {
    list.sort_unstable_by_key(|&(weight, _)| weight);
    list.dedup_by(|later, kept| {
        let is_same = later.0 == kept.0;
        kept.1 += if is_same { later.1 } else { 0 };
        is_same
    });
    list.retain(|&(_, times)| times != 0);
    list
}
