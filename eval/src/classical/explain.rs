//! The evaluation, topic by topic.

use trebuchet_movegen::{Color, Position};

use super::pair::{self, CENTIPAWN, Pair};
use super::sink::Sink;
use super::term::Topic;
use super::terms::TERMS;
use super::{Classical, Weights, conclude, king, side, skeleton};
use crate::endgames::Known;
use crate::{ExplainedTerm, Explanation};

const HEADINGS: [(Topic, &str); 9] = [
    (Topic::Material, "Material"),
    (Topic::Placement, "Placement"),
    (Topic::Pawns, "Pawn structure"),
    (Topic::PassedPawns, "Passed pawns"),
    (Topic::Mobility, "Mobility"),
    (Topic::Pieces, "Pieces"),
    (Topic::Threats, "Threats"),
    (Topic::Tempo, "Tempo"),
    (Topic::Shelter, "King's shelter"),
];

/// The sink that explains: a sum for each topic.
#[derive(Clone, Copy)]
struct ByTopic<'a> {
    weights: &'a Weights,
    totals: [Pair; Topic::Drawishness as usize + 1],
}

impl ByTopic<'_> {
    fn total(&self, topic: Topic) -> Pair {
        self.totals[topic as usize]
    }
}

impl Sink for ByTopic<'_> {
    fn add(&mut self, weight: usize, times: i32) {
        if let Some(term) = TERMS.iter().find(|term| term.weights().contains(&weight)) {
            self.totals[term.topic as usize] += self.weights.pair(weight) * times;
        }
    }
}

impl Classical {
    /// The score of `position`, with what each topic gives each side.
    pub fn explain(&self, position: &Position) -> Explanation {
        let terms = match Known::of(position) {
            Some(known) => vec![explain_known(known, position, &self.weights)],
            None => weigh(position, &self.weights),
        };
        let cp = terms.iter().map(|term| term.cp).sum();
        Explanation::new("classical", position, terms, cp)
    }
}

fn explain_known(known: Known, position: &Position, weights: &Weights) -> ExplainedTerm {
    match known {
        Known::Draw => ExplainedTerm::new("Known draw", [0, 0]),
        Known::WinFor(color) => {
            ExplainedTerm::of(color, "Known win", known.score(position, weights.endgame_values()))
        }
    }
}

fn weigh(position: &Position, weights: &Weights) -> Vec<ExplainedTerm> {
    let empty = [ByTopic { weights, totals: Default::default() }; 2];
    let (mut worth, mut danger) = (empty, empty);
    let passed = skeleton::survey(position, &mut worth);
    side::survey(position, passed, &mut worth, &mut danger);
    let mut rows =
        HEADINGS.map(|(topic, name)| (name, worth.map(|side| side.total(topic)))).to_vec();
    rows.push(("King's danger", danger.map(|side| king::penalty(side.total(Topic::Danger)) * -1)));

    let phase = pair::phase(position);
    let centipawns = |pair: Pair| (pair.blend(phase) / i64::from(CENTIPAWN)) as i32;
    let mut terms: Vec<_> =
        rows.iter().map(|&(name, sides)| ExplainedTerm::new(name, sides.map(centipawns))).collect();

    let advantage =
        rows.iter().fold(Pair::default(), |sum, &(_, [white, black])| sum + white - black);
    let (whole, listed) = (centipawns(advantage), terms.iter().map(|term| term.cp).sum::<i32>());
    let leader = if whole > 0 { Color::White } else { Color::Black };
    let counted = conclude(position, weights, passed, advantage);
    for (name, cp) in [("Drawishness", counted - whole), ("Rounding", whole - listed)] {
        terms.extend((cp != 0).then(|| ExplainedTerm::of(leader, name, cp)));
    }
    terms
}
