//! The weights of all terms, and the text in which they are kept.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::LazyLock;

use trebuchet_movegen::Role;
use trebuchet_movegen::notation::text::{Lines, ReadError};

use super::pair::{CENTIPAWN, Pair};
use super::term::Term;
use super::terms::*;
use crate::shannon;

const HEADER: &str = "trebuchet weights 1";
const FOOTER: &str = "end";
/// The largest weight, in centipawns. With it no board can overflow a sum.
const MAX_WEIGHT: f32 = 5000.0;
const MAX_FILE_SIZE: u64 = 1 << 20;

/// The weights of the [`Classical`](crate::Classical) evaluator. The default ones ship with it.
///
/// `Display` and `FromStr` speak the text that `trebuchet tune` writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights([Pair; WEIGHT_COUNT]);

/// Why weights cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// One of the other errors, with the file that it is about.
    #[error("{path}: {cause}")]
    #[expect(missing_docs)]
    File { path: PathBuf, cause: Box<WeightsError> },
    /// The text is something else.
    #[error("not a file of weights, which begins with `{HEADER}`")]
    NotWeights,
    /// The text stops early.
    #[error("the weights are cut short: the last line should be `{FOOTER}`")]
    CutShort,
    /// A line is wrong.
    #[error("line {number}: {reason}")]
    #[expect(missing_docs)]
    Line { number: usize, reason: String },
}

impl Weights {
    /// Shannon's values, and zero where he has no term. Tuning starts here.
    pub fn shannon() -> Self {
        let mut weights = Self([Pair::default(); WEIGHT_COUNT]);
        for (weight, role) in MATERIAL.weights().zip(Role::ALL) {
            weights.set(weight, [role.value() as f32; 2]);
        }
        for term in [DOUBLED, BACKWARD, ISOLATED] {
            weights.set(term.at(0), [shannon::WEAK_PAWN as f32; 2]);
        }
        for weight in MOBILITY.weights() {
            weights.set(weight, [shannon::MOVE as f32; 2]);
        }
        weights
    }

    /// Reads a file that `trebuchet tune` wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WeightsError> {
        let path = path.as_ref();
        Self::read(path)
            .map_err(|cause| WeightsError::File { path: path.into(), cause: cause.into() })
    }

    fn read(path: &Path) -> Result<Self, WeightsError> {
        let unreadable = |error: ReadError| io::Error::other(error.cause().to_owned());
        let lines = Lines::new("", File::open(path)?.take(MAX_FILE_SIZE)).map_err(unreadable)?;
        let lines: Result<String, _> = lines.map(|line| Ok(line?.text + "\n")).collect();
        lines.map_err(unreadable)?.parse()
    }

    /// The middlegame and endgame value of one weight, in centipawns.
    pub fn get(&self, weight: usize) -> [f32; 2] {
        let pair = self.pair(weight);
        [pair.middlegame(), pair.endgame()].map(|value| value as f32 / CENTIPAWN as f32)
    }

    /// Stores the nearest values that a weight can hold.
    pub fn set(&mut self, weight: usize, values: [f32; 2]) {
        let [middlegame, endgame] = values
            .map(|value| (value.clamp(-MAX_WEIGHT, MAX_WEIGHT) * CENTIPAWN as f32).round() as i32);
        self.0[weight] = Pair::new(middlegame, endgame);
    }

    #[inline(always)]
    pub(super) fn pair(&self, weight: usize) -> Pair {
        self.0[weight]
    }

    /// Of a pawn to a queen, in tenths of a centipawn.
    pub(super) fn endgame_values(&self) -> [i32; 5] {
        std::array::from_fn(|role| self.pair(MATERIAL.at(role)).endgame().max(0))
    }

    fn read_row(&mut self, term: &Term, row: usize, line: &str) -> Result<(), String> {
        let (middlegame, endgame) = line.split_once('|').unwrap_or_default();
        let (middlegame, endgame) = (numbers(middlegame)?, numbers(endgame)?);
        if middlegame.len() != term.columns || endgame.len() != term.columns {
            let (name, columns) = (term.name.to_lowercase(), term.columns);
            return Err(format!("a row of `{name}` has {columns} on each side of a `|`"));
        }
        for (column, values) in middlegame.into_iter().zip(endgame).enumerate() {
            self.set(term.cell(row, column), values.into());
        }
        Ok(())
    }
}

fn numbers(text: &str) -> Result<Vec<f32>, String> {
    let number = |word: &str| {
        let value = word.parse().ok().filter(|value: &f32| value.abs() <= MAX_WEIGHT);
        value.ok_or_else(|| format!("`{word:.40}` is not a number within ±{MAX_WEIGHT}"))
    };
    text.split_whitespace().map(number).collect()
}

impl Default for Weights {
    fn default() -> Self {
        static SHIPPED: LazyLock<Weights> =
            LazyLock::new(|| include_str!("weights.txt").parse().expect("the tuner wrote them"));
        SHIPPED.clone()
    }
}

impl FromStr for Weights {
    type Err = WeightsError;

    /// A term that is left out keeps Shannon's value, so files outlive the addition of terms.
    fn from_str(text: &str) -> Result<Self, WeightsError> {
        let lines = text.trim_start_matches('\u{feff}').lines();
        let lines = lines.map(|line| line.split('#').next().unwrap_or_default().trim());
        let mut lines = (1..).zip(lines).filter(|(_, line)| !line.is_empty());
        if lines.next().is_none_or(|(_, line)| line != HEADER) {
            return Err(WeightsError::NotWeights);
        }
        let mut weights = Self::shannon();
        loop {
            let (number, name) = lines.next().ok_or(WeightsError::CutShort)?;
            if name == FOOTER {
                let reason = format!("text after `{FOOTER}`");
                let surplus = lines.next().map(|(number, _)| WeightsError::Line { number, reason });
                return surplus.map_or(Ok(weights), Err);
            }
            let Some(term) = TERMS.iter().find(|term| term.name.eq_ignore_ascii_case(name)) else {
                let reason = format!("`{name:.40}` is not a term");
                return Err(WeightsError::Line { number, reason });
            };
            for row in 0..term.rows {
                let (number, line) = lines.next().ok_or(WeightsError::CutShort)?;
                let read = weights.read_row(term, row, line);
                read.map_err(|reason| WeightsError::Line { number, reason })?;
            }
        }
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        writeln!(
            f,
            "# Written by `trebuchet tune`. Each row is middlegame | endgame, in centipawns,"
        )?;
        writeln!(
            f,
            "# except that drawish endings change the leader's advantage by a percentage."
        )?;
        for term in TERMS {
            writeln!(f, "\n#{}\n{}", term.meaning, term.name.to_lowercase())?;
            for row in 0..term.rows {
                let [middlegame, endgame] = [0, 1].map(|stage| -> String {
                    let value = |column| self.get(term.cell(row, column))[stage];
                    (0..term.columns).map(|column| format!(" {:6.1}", value(column))).collect()
                });
                writeln!(f, "{middlegame}  |{endgame}")?;
            }
        }
        writeln!(f, "\n{FOOTER}")
    }
}
