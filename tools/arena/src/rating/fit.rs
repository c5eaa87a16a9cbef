//! The Bradley-Terry model, with a draw as half a win, fitted by Newton's method.
//!
//! Strengths are in natural units: the expected score is the logistic function of the lead.

use std::collections::HashMap;
use std::f64::consts::LN_10;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rand::RngExt;

use super::{Encounter, Tally};
use crate::stats::{DEVIATIONS_FOR_95_PERCENT, Estimate};

const ELO_PER_UNIT: f64 = 400.0 / LN_10;
const MAX_NEWTON_STEPS: usize = 200;
const TOLERANCE: f64 = 1e-9;
/// An exact error takes a linear solve for each player, so beyond this many they are sampled.
const MAX_PLAYERS_FOR_EXACT_ERRORS: usize = 2000;
/// Each sample takes one solve. This many give an error bar with a standard error of 2.2% at most.
const SAMPLES: u32 = 1000;
/// The relative residual at which a solve for an error bar ends.
const ERROR_TOLERANCE: f64 = 1e-5;

/// The players that can be rated, with their Elo relative to the anchor or else to their mean.
pub(super) fn ratings(
    players: usize,
    encounters: &[Encounter],
    anchor: Option<usize>,
) -> Vec<(usize, Estimate)> {
    let group = rated_group(players, encounters, anchor);
    let places: HashMap<usize, usize> = group.iter().copied().zip(0..).collect();
    let within = encounters.iter().filter_map(|&Encounter { players: [first, second], tally }| {
        Some(Encounter { players: [*places.get(&first)?, *places.get(&second)?], tally })
    });
    let model = RatingModel::fit(group.len(), within.collect());
    let estimates = model.estimates(anchor.map(|anchor| places[&anchor]));
    group.into_iter().zip(estimates).collect()
}

/// The likelihood has a maximum only among players who have each taken points from each other,
/// directly or through others. This is the anchor's group of such players, or else the largest.
fn rated_group(players: usize, encounters: &[Encounter], anchor: Option<usize>) -> Vec<usize> {
    let mut took_points = DiGraph::<(), (), usize>::default();
    let nodes: Vec<_> = (0..players).map(|_| took_points.add_node(())).collect();
    for &Encounter { players: [first, second], tally } in encounters {
        for (from, to, tally) in [(first, second, tally), (second, first, tally.reversed())] {
            if tally.points() > 0.0 {
                took_points.add_edge(nodes[from], nodes[to], ());
            }
        }
    }
    let groups = kosaraju_scc(&took_points).into_iter();
    let group = groups
        .filter(|group| anchor.map_or(group.len() > 1, |anchor| group.contains(&nodes[anchor])))
        .max_by_key(Vec::len);
    group.into_iter().flatten().map(|node| node.index()).collect()
}

struct RatingModel {
    encounters: Vec<Encounter>,
    /// Their sum is zero.
    strengths: Vec<f64>,
}

impl RatingModel {
    fn fit(players: usize, encounters: Vec<Encounter>) -> Self {
        let mut model = Self { encounters, strengths: vec![0.0; players] };
        for _ in 0..MAX_NEWTON_STEPS {
            let step = model.information().solve(model.gradient(), TOLERANCE);
            let change = |&Encounter { players: [first, second], .. }| step[first] - step[second];
            let largest = model.encounters.iter().map(change).map(f64::abs).fold(0.0, f64::max);
            // Far from the maximum a whole step overshoots, so no lead changes by more than 1.
            add_scaled(&mut model.strengths, 1.0 / largest.max(1.0), &step);
            if largest < TOLERANCE {
                break;
            }
        }
        center(&mut model.strengths);
        model
    }

    fn expected_score(&self, &Encounter { players: [first, second], .. }: &Encounter) -> f64 {
        1.0 / (1.0 + (self.strengths[second] - self.strengths[first]).exp())
    }

    /// The points that each player scored above its expectation.
    fn gradient(&self) -> Vec<f64> {
        let mut gradient = vec![0.0; self.strengths.len()];
        for encounter @ &Encounter { players: [first, second], tally } in &self.encounters {
            let surplus = tally.points() - tally.games() as f64 * self.expected_score(encounter);
            gradient[first] += surplus;
            gradient[second] -= surplus;
        }
        gradient
    }

    fn information(&self) -> Information {
        let mut information =
            Information { weights: Vec::new(), diagonal: vec![0.0; self.strengths.len()] };
        for encounter in &self.encounters {
            let score = self.expected_score(encounter);
            let weight = encounter.tally.games() as f64 * (score * (1.0 - score)).max(TOLERANCE);
            information.weights.push((encounter.players, weight));
            encounter.players.iter().for_each(|&player| information.diagonal[player] += weight);
        }
        information
    }

    /// The variance of the results as a share of what it would be without draws. One decisive game
    /// is added for each player, so that a few draws do not pass for certainty.
    fn dispersion(&self, information: &Information) -> f64 {
        let squares = self.encounters.iter().map(|encounter| {
            let (score, Tally { wins, draws, losses }) =
                (self.expected_score(encounter), encounter.tally);
            let results = [(wins, 1.0), (draws, 0.5), (losses, 0.0)];
            results
                .iter()
                .map(|&(count, result)| count as f64 * (result - score).powi(2))
                .sum::<f64>()
        });
        let observed = squares.sum::<f64>() + 0.25 * self.strengths.len() as f64;
        (observed / information.weights.iter().map(|(_, weight)| weight).sum::<f64>()).min(1.0)
    }

    fn estimates(&self, anchor: Option<usize>) -> Vec<Estimate> {
        let (players, information) = (self.strengths.len(), self.information());
        let dispersion = self.dispersion(&information);
        let variances = if players > MAX_PLAYERS_FOR_EXACT_ERRORS {
            information.sampled_variances(anchor)
        } else {
            (0..players).map(|player| information.variance(player, anchor)).collect()
        };
        let variance = |player: usize| if anchor == Some(player) { 0.0 } else { variances[player] };
        let zero = anchor.map_or(0.0, |anchor| self.strengths[anchor]);
        let estimate = |player: usize| Estimate {
            value: ELO_PER_UNIT * (self.strengths[player] - zero),
            error: ELO_PER_UNIT
                * DEVIATIONS_FOR_95_PERCENT
                * (dispersion * variance(player)).sqrt(),
        };
        (0..players).map(estimate).collect()
    }
}

/// The Fisher information of the strengths: the Laplacian of the graph of encounters.
struct Information {
    weights: Vec<([usize; 2], f64)>,
    diagonal: Vec<f64>,
}

impl Information {
    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        for &([first, second], weight) in &self.weights {
            let term = weight * (vector[first] - vector[second]);
            product[first] += term;
            product[second] -= term;
        }
        product
    }

    /// The variance of a player's lead over the anchor, or else over the mean.
    fn variance(&self, player: usize, anchor: Option<usize>) -> f64 {
        let mut contrast = vec![0.0; self.diagonal.len()];
        contrast[player] = 1.0;
        match anchor {
            Some(anchor) => contrast[anchor] -= 1.0,
            None => center(&mut contrast),
        }
        dot(&contrast, &self.solve(contrast.clone(), ERROR_TOLERANCE))
    }

    /// The same for every player, from the fits to random noise in the results. The part that comes
    /// from a player's own games is known exactly, so only that of its opponents is sampled.
    fn sampled_variances(&self, anchor: Option<usize>) -> Vec<f64> {
        let (players, mut random) = (self.diagonal.len(), crate::seeded(0, 0));
        let own_share = if anchor.is_some() { 1.0 } else { 1.0 - 1.0 / players as f64 };
        let mut variances: Vec<_> = self.diagonal.iter().map(|it| own_share.powi(2) / it).collect();
        for _ in 0..SAMPLES {
            let mut noise = vec![0.0; players];
            for &([first, second], weight) in &self.weights {
                let term = if random.random() { weight.sqrt() } else { -weight.sqrt() };
                noise[first] += term;
                noise[second] -= term;
            }
            let mut shifts = self.solve(noise.clone(), ERROR_TOLERANCE);
            center(&mut shifts);
            let zero = anchor.map_or(0.0, |anchor| shifts[anchor]);
            for (player, variance) in variances.iter_mut().enumerate() {
                let own = own_share * noise[player] / self.diagonal[player];
                *variance += (shifts[player] - zero - own).powi(2) / f64::from(SAMPLES);
            }
        }
        variances
    }

    /// Solves by preconditioned conjugate gradients, which keep a large, sparse table cheap.
    /// Any constant may be added to the solution.
    fn solve(&self, mut residual: Vec<f64>, tolerance: f64) -> Vec<f64> {
        center(&mut residual);
        let mut solution = vec![0.0; residual.len()];
        let (mut direction, mut last_norm) = (solution.clone(), f64::INFINITY);
        let goal = tolerance.powi(2) * dot(&residual, &residual);
        for _ in 0..10 * solution.len() {
            if dot(&residual, &residual) <= goal {
                break;
            }
            let mut next: Vec<f64> =
                residual.iter().zip(&self.diagonal).map(|(r, d)| r / d).collect();
            let norm = dot(&residual, &next);
            add_scaled(&mut next, norm / last_norm, &direction);
            (direction, last_norm) = (next, norm);
            let image = self.times(&direction);
            let curvature = dot(&direction, &image);
            if curvature <= 0.0 {
                break;
            }
            add_scaled(&mut solution, norm / curvature, &direction);
            add_scaled(&mut residual, -norm / curvature, &image);
            center(&mut residual);
        }
        solution
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

fn add_scaled(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, term)| *sum += factor * term);
}

fn center(vector: &mut [f64]) {
    let mean = vector.iter().sum::<f64>() / vector.len() as f64;
    vector.iter_mut().for_each(|value| *value -= mean);
}
