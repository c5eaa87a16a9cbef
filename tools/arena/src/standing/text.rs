//! A standing in words: one line while games go on, and a report at the end.

use std::collections::BTreeMap;
use std::fmt;

use trebuchet_output::columns;

use super::{Pairing, PlayerStanding, Results, SprtStanding, Standing};
use crate::stats::{EloModel, Hypothesis};

impl Standing {
    /// The standing in one line.
    pub fn summary(&self) -> String {
        if let [Pairing { results, .. }] = &self.pairings[..] {
            let test = self.sprt.map(|sprt| format!(", {}", ratio(&sprt))).unwrap_or_default();
            return format!("{}, Elo {}{test}", tally(results), results.pentanomial.elo());
        }
        let share =
            |player: &&PlayerStanding| format!("{} {}", player.name, percent(&player.results));
        self.ranking().iter().map(share).collect::<Vec<_>>().join(", ")
    }

    fn ranking(&self) -> Vec<&PlayerStanding> {
        let mut ranking: Vec<_> = self.players.iter().collect();
        // A player without games has a score of NaN, which `max` replaces.
        let rank = |player: &PlayerStanding| player.results.score().max(-1.0);
        ranking.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        ranking
    }

    fn write_players(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = ["Player", "Limits", "Games", "Score", "Elo", "Depth", "Nodes/s"];
        let rows = self.ranking().into_iter().map(|player| {
            [
                player.name.clone(),
                player.limits.clone(),
                tally(&player.results),
                percent(&player.results),
                player.results.pentanomial.elo().to_string(),
                figure(player.totals.mean_depth(), 1, ""),
                figure(player.totals.nodes_per_second() / 1000.0, 0, "k"),
            ]
        });
        let rows = std::iter::once(heading.map(String::from)).chain(rows);
        writeln!(f, "{}", columns(&Vec::from_iter(rows.map(Vec::from)), 1).join("\n"))
    }

    fn write_pairing(&self, pairing: &Pairing, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = pairing.players.map(|player| &self.players[player].name);
        let pairs = &pairing.results.pentanomial;
        writeln!(f, "\n{first} against {second}: {}", tally(&pairing.results))?;
        writeln!(f, "  Elo {}, normalized {}", pairs.elo(), pairs.normalized_elo())?;
        writeln!(f, "  Likelihood of superiority {}", likelihood(pairs.superiority()))?;
        writeln!(f, "  Pairs with 0 to 2 points {:?}", pairs.0)
    }

    fn write_forfeits(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts = BTreeMap::new();
        for forfeit in &self.forfeits {
            *counts.entry((forfeit.player, forfeit.kind)).or_insert(0u64) += 1;
        }
        counts.into_iter().try_for_each(|((player, kind), count)| {
            write!(f, "\nForfeits by {} ({kind}): {count}", self.players[player].name)
        })
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_players(f)?;
        if let Some(ratings) = &self.ratings {
            write!(f, "\n{ratings}")?;
        }
        self.pairings.iter().try_for_each(|pairing| self.write_pairing(pairing, f))?;
        if let Some(sprt @ SprtStanding { test, verdict, .. }) = &self.sprt {
            let model = match test.model {
                EloModel::Normalized => "normalized",
                EloModel::Logistic => "logistic",
            };
            let verdict = match verdict {
                Some(Hypothesis::H1) => "H1 accepted",
                Some(Hypothesis::H0) => "H0 accepted",
                None => "undecided",
            };
            writeln!(
                f,
                "  SPRT [{}, {}] {model}: {}, {verdict}",
                test.elo0,
                test.elo1,
                ratio(sprt)
            )?;
        }
        if self.repeated_pairs > 0 {
            let count = self.repeated_pairs;
            writeln!(f, "\nPairs left out of the Elo as exact repeats: {count}")?;
        }
        if self.resumed_games > 0 {
            writeln!(f, "\nGames resumed from the PGN: {}", self.resumed_games)?;
        }
        self.write_forfeits(f)
    }
}

fn tally(results: &Results) -> String {
    format!("+{} ={} -{}", results.wins, results.draws, results.losses)
}

fn percent(results: &Results) -> String {
    figure(100.0 * results.score(), 1, "%")
}

/// Never rounded to certainty.
fn likelihood(probability: f64) -> String {
    match 100.0 * probability {
        percent if percent.is_nan() => "unknown".into(),
        ..0.1 => "below 0.1%".into(),
        99.9.. => "above 99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}

fn figure(value: f64, decimals: usize, unit: &str) -> String {
    if value.is_finite() { format!("{value:.decimals$}{unit}") } else { "-".into() }
}

fn ratio(SprtStanding { test, llr, .. }: &SprtStanding) -> String {
    format!("LLR {llr:.2} ({:.2}, {:.2})", test.lower_bound, test.upper_bound)
}
