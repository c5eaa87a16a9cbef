//! What an answer must be to count, and how EPD says it.

use std::cmp::Ordering;

use itertools::Itertools;
use trebuchet_client::Score;
use trebuchet_movegen::notation::MoveError;
use trebuchet_movegen::notation::epd::Record;
use trebuchet_movegen::notation::text::is_dash;
use trebuchet_movegen::{Move, Position};

/// A score within this many centipawns of zero is taken to say "draw".
const DRAW_MARGIN: i32 = 50;

/// Every part that is present must hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Goal {
    pub best: Vec<Move>,
    pub avoid: Vec<Move>,
    /// The shortest known mate in moves, negative if the side to move is mated.
    pub mate: Option<i32>,
    /// How the true value for the side to move compares with a draw.
    pub verdict: Option<Ordering>,
    /// Partial credit, as in the Strategic Test Suite.
    pub points: Vec<(Move, u32)>,
}

impl Goal {
    /// Moves that cannot be played are left out, with their causes added to `dropped`.
    pub fn from_epd(record: &Record, dropped: &mut Vec<String>) -> Result<Self, String> {
        let best = moves(record, "bm", dropped)?;
        let avoid = match moves(record, "am", dropped) {
            Err(fault) if !best.is_empty() => {
                dropped.push(fault + ", and is left out");
                Vec::new()
            }
            avoid => avoid?,
        };
        let mut goal = Self {
            best,
            avoid,
            mate: mate(record)?,
            verdict: verdict(record)?,
            points: points(record, dropped),
        };
        if goal.best.is_empty() {
            let most = goal.most_points();
            let best = goal.points.iter().filter(|&&(_, points)| Some(points) == most);
            goal.best = best.map(|&(mv, _)| mv).collect();
        }
        if goal == Self::default() {
            return Err("there is nothing to solve: no bm, am, dm, wdl or draw".into());
        }
        Ok(goal)
    }

    pub fn is_met(&self, mv: Move, score: Option<Score>) -> bool {
        let mates = |known: i32| matches!(score, Some(Score::Mate(n)) if (n > 0) == (known > 0));
        (self.best.is_empty() || self.best.contains(&mv))
            && !self.avoid.contains(&mv)
            && self.mate.is_none_or(mates)
            && self.verdict.is_none_or(|verdict| score.map(verdict_of) == Some(verdict))
    }

    pub fn most_points(&self) -> Option<u32> {
        self.points.iter().map(|&(_, points)| points).max()
    }

    /// Such as `Qg6 or Qh5, not Rxb2, #3`.
    pub fn describe(&self, position: &Position) -> String {
        let list = |moves: &[Move]| {
            (!moves.is_empty()).then(|| moves.iter().map(|&mv| position.san(mv)).join(" or "))
        };
        let verdict = self.verdict.map(|verdict| match verdict {
            Ordering::Less => "a loss",
            Ordering::Equal => "a draw",
            Ordering::Greater => "a win",
        });
        let parts = [
            list(&self.best),
            list(&self.avoid).map(|moves| format!("not {moves}")),
            self.mate.map(|moves| format!("#{moves}")),
            verdict.map(String::from),
        ];
        parts.into_iter().flatten().join(", ")
    }
}

fn verdict_of(score: Score) -> Ordering {
    match score {
        Score::Mate(1..) => Ordering::Greater,
        Score::Mate(_) => Ordering::Less,
        Score::Centipawns(value) if (-DRAW_MARGIN..=DRAW_MARGIN).contains(&value) => {
            Ordering::Equal
        }
        Score::Centipawns(value) => value.cmp(&0),
    }
}

/// The operands without stray punctuation: files write `Nf6 + ?`, `f8 = Q` and `e4, d4`.
fn words(record: &Record, opcode: &str) -> Vec<String> {
    let text = record.text(opcode).unwrap_or_default().replace(" = ", "=");
    let is_stray =
        |word: &str| ["", "or", "e.p."].contains(&word.trim_matches(['+', '#', '!', '?']));
    text.split([' ', '\t', ',']).filter(|word| !is_stray(word)).map(String::from).collect()
}

pub(crate) fn moves(
    record: &Record,
    opcode: &str,
    dropped: &mut Vec<String>,
) -> Result<Vec<Move>, String> {
    let (mut moves, mut faults) = (Vec::new(), Vec::new());
    for word in words(record, opcode).iter().filter(|word| !word.starts_with('#')) {
        match record.position.parse_san(word) {
            Ok(mv) => moves.push(mv),
            Err(error) => faults.push(format!("{opcode}: {error}")),
        }
    }
    if moves.is_empty() && !faults.is_empty() {
        return Err(faults.swap_remove(0));
    }
    dropped.extend(faults.into_iter().map(|fault| fault + ", and is left out"));

    // Some files separate the moves by semicolons, as in `bm Kd5; Bd5;`.
    let operations = record.operations.iter();
    let after = operations.skip_while(|operation| !operation.opcode.eq_ignore_ascii_case(opcode));
    moves.extend(after.skip(1).map_while(|operation| {
        record.position.parse_san(&operation.opcode).ok().filter(|_| operation.operands.is_empty())
    }));
    Ok(moves)
}

pub(crate) fn mate(record: &Record) -> Result<Option<i32>, String> {
    let marked = words(record, "bm").into_iter().find(|word| word.starts_with('#'));
    let Some(text) = marked.or_else(|| record.text("dm")) else { return Ok(None) };
    match signed(text.trim_start_matches('#')) {
        Some(0) | None => Err(format!("`{text}` is not a number of moves to mate")),
        moves => Ok(moves),
    }
}

/// Tablebases give 2 for a win, and 1 for a win that the fifty-move rule turns into a draw.
fn verdict(record: &Record) -> Result<Option<Ordering>, String> {
    let Some(text) = record.text("wdl") else {
        return Ok(record.operands("draw").map(|_| Ordering::Equal));
    };
    match signed(&text) {
        Some(value @ -2..=2) => Ok(Some((value / 2).cmp(&0))),
        _ => Err(format!("wdl: `{text}` is not a number from -2 to 2")),
    }
}

fn signed(text: &str) -> Option<i32> {
    text.replace(is_dash, "-").parse::<i16>().ok().map(i32::from)
}

/// From `c9 "f4f5 d4f2"; c8 "10 3"`, or from `c0 "f5=10, Bf2=3"`. Other comments give none.
fn points(record: &Record, dropped: &mut Vec<String>) -> Vec<(Move, u32)> {
    let (names, values, pairs) = (words(record, "c9"), words(record, "c8"), words(record, "c0"));
    let listed: Option<Vec<(&str, &str)>> = if !names.is_empty() && names.len() == values.len() {
        Some(names.iter().map(String::as_str).zip(values.iter().map(String::as_str)).collect())
    } else {
        pairs.iter().map(|pair| pair.rsplit_once('=')).collect()
    };
    let (mut points, mut faults) = (Vec::new(), Vec::new());
    for (name, value) in listed.unwrap_or_default() {
        match (record.position.parse_san(name), value.parse()) {
            (Err(MoveError::Unreadable(_)), _) | (_, Err(_)) => return Vec::new(),
            (Ok(mv), Ok(value)) => points.push((mv, value)),
            (Err(error), _) => faults.push(format!("points: {error}, and is left out")),
        }
    }
    dropped.append(&mut faults);
    points
}
