//! Positions as the rows that they switch on.
//!
//! Most of training would be fetching a row for each piece. So positions come in runs from one game,
//! in which each lists only what has changed since the last.

use trebuchet_eval::layout::{self, Perspective, Shape};
use trebuchet_movegen::{Bitboard, Color, Position, Role, cpu};

use super::Settings;
use crate::data::GameRecord;

/// Longer runs would save little more, and make a batch less varied.
const LONGEST_RUN: usize = 16;
/// The target, the mover, and the lengths of three lists: White's changes, Black's, the relations.
const HEADER: usize = 5;
/// Even a board full of queens has fewer numbers than this.
const LONGEST_EXAMPLE: usize = 1024;
/// Marks a row that is taken away.
const REMOVED: u16 = 1 << 15;

/// A position to learn from.
#[derive(Clone, Copy)]
pub(super) struct Example<'a> {
    /// The points that the mover should expect.
    pub target: f32,
    pub mover: usize,
    changes: [&'a [u16]; 2],
    pub relations: &'a [u16],
}

impl<'a> Example<'a> {
    /// The rows by which one colour's accumulator differs from that of the last example, each with
    /// its sign.
    #[inline(always)]
    pub fn changes(&self, color: usize) -> impl Iterator<Item = (usize, i16)> + 'a {
        self.changes[color].iter().map(|&row| (usize::from(row & !REMOVED), (row as i16 >> 15) | 1))
    }

    /// Whether those rows are the whole accumulator, from the biases on.
    #[inline(always)]
    pub fn starts_afresh(&self, color: usize, shape: Shape) -> bool {
        self.changes[color].first() == Some(&(shape.inputs() as u16))
    }
}

/// Successive usable positions of one game that have the same head.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub bucket: u8,
    /// Those of the first position, in either order.
    king_buckets: [u8; 2],
    pub length: u8,
    start: u32,
}

/// Examples end to end, since their lengths differ.
#[derive(Clone, Default)]
pub(super) struct Examples {
    numbers: Vec<u16>,
    runs: Vec<Run>,
}

impl Examples {
    /// The usable positions of `games`.
    pub fn of(games: &[GameRecord], settings: &Settings) -> Self {
        let mut examples = [Self::default()];
        games.iter().for_each(|game| deal(game, settings, &mut examples, || 0));
        std::mem::take(&mut examples[0])
    }

    pub fn len(&self) -> u64 {
        self.runs.iter().map(|run| u64::from(run.length)).sum()
    }

    pub fn clear(&mut self) {
        self.numbers.clear();
        self.runs.clear();
    }

    /// Those with the same head and king buckets come together, so that their weights stay cached.
    pub fn sorted_runs(&self) -> Vec<Run> {
        let mut runs = self.runs.clone();
        runs.sort_by_key(|run| (run.bucket, run.king_buckets));
        runs
    }

    #[inline(always)]
    pub fn get(&self, run: Run) -> impl Iterator<Item = Example<'_>> {
        let mut rest = &self.numbers[run.start as usize..];
        (0..run.length).map(move |_| {
            let mut take = |count: usize| rest.split_off(..count).unwrap_or_default();
            let header = take(HEADER);
            let [white, black, relations] = [2, 3, 4].map(|list| take(header[list].into()));
            let target = f32::from(header[0]) * (1.0 / f32::from(u16::MAX));
            Example { target, mover: header[1].into(), changes: [white, black], relations }
        })
    }

    #[inline(always)]
    pub fn prefetch(&self, run: Run) {
        let lines = self.numbers[run.start as usize..].iter().step_by(32);
        lines.take(2 + usize::from(run.length) * 5 / 4).for_each(cpu::prefetch);
    }
}

/// Adds the usable positions of `game` to `piles`, of which `choose` names one for each run.
pub(super) fn deal(
    game: &GameRecord,
    settings: &Settings,
    piles: &mut [Examples],
    mut choose: impl FnMut() -> usize,
) {
    let (mut position, mut encoder) = (game.start, Encoder::new(settings.shape));
    let mut last: Option<(Position, usize)> = None;
    cpu::dispatch(
        #[inline(always)]
        || {
            for (ply, target) in game.plies.iter().zip(settings.target.of(game)) {
                if ply.is_usable_in(&position) {
                    let bucket = layout::bucket(position.occupied().len()) as u8;
                    let goes_on =
                        |run: &Run| run.bucket == bucket && usize::from(run.length) < LONGEST_RUN;
                    let before = last
                        .as_ref()
                        .filter(|(_, pile)| piles[*pile].runs.last().is_some_and(goes_on));
                    let pile = before.map_or_else(&mut choose, |(_, pile)| *pile);
                    let Examples { numbers, runs } = &mut piles[pile];
                    match runs.last_mut().filter(|_| before.is_some()) {
                        Some(run) => run.length += 1,
                        None => {
                            let mut king_buckets = Color::ALL
                                .map(|side| encoder.view(&position, side).king_bucket() as u8);
                            king_buckets.sort_unstable();
                            runs.push(Run {
                                bucket,
                                king_buckets,
                                length: 1,
                                start: numbers.len() as u32,
                            });
                        }
                    }
                    numbers.extend_from_slice(encoder.encode(
                        &position,
                        before.map(|(position, _)| position),
                        target,
                    ));
                    last = Some((position, pile));
                }
                position.advance(ply.mv);
            }
        },
    );
}

struct Encoder {
    shape: Shape,
    numbers: [u16; LONGEST_EXAMPLE],
}

impl Encoder {
    fn new(shape: Shape) -> Self {
        Self { shape, numbers: [0; LONGEST_EXAMPLE] }
    }

    #[inline(always)]
    fn view(&self, position: &Position, side: Color) -> Perspective {
        Perspective::new(side, position.king(side), self.shape.king_buckets)
    }

    #[inline(always)]
    fn encode(&mut self, position: &Position, before: Option<&Position>, target: f32) -> &[u16] {
        let mut ends = [HEADER; 4];
        for side in Color::ALL {
            let (view, mut end) = (self.view(position, side), ends[side.index()]);
            let before = before.filter(|before| self.view(before, side) == view);
            let mut push = |row: usize, mark: u16| {
                self.numbers[end % LONGEST_EXAMPLE] = row as u16 | mark;
                end += 1;
            };
            let changed = before.map_or(Bitboard::FULL, |before| difference(before, position));
            match before {
                None => push(self.shape.inputs(), 0),
                Some(before) => {
                    for square in changed & before.occupied() {
                        before
                            .piece_at(square)
                            .inspect(|&piece| push(view.input(piece, square), REMOVED));
                    }
                }
            }
            for square in changed & position.occupied() {
                position.piece_at(square).inspect(|&piece| push(view.input(piece, square), 0));
            }
            ends[side.index() + 1] = end;
        }
        let mut end = ends[2];
        layout::for_each_relation(
            position,
            #[inline(always)]
            |row| {
                self.numbers[end % LONGEST_EXAMPLE] = row as u16;
                end += 1;
            },
        );
        let target = (target * f32::from(u16::MAX) + 0.5) as usize;
        let header = [
            target,
            position.side_to_move().index(),
            ends[1] - ends[0],
            ends[2] - ends[1],
            end - ends[2],
        ];
        self.numbers[..HEADER].copy_from_slice(&header.map(|number| number as u16));
        &self.numbers[..end]
    }
}

/// The squares that do not hold the same.
#[inline(always)]
fn difference(one: &Position, other: &Position) -> Bitboard {
    let colors = one.by_color(Color::White) ^ other.by_color(Color::White);
    Role::ALL.into_iter().fold(colors, |sum, role| sum | one.by_role(role) ^ other.by_role(role))
}
