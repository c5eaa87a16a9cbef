//! A standing in words: one line while games go on, and a report at the end.

use std::collections::BTreeMap;
use std::fmt;

use super::{Pairing, PlayerStanding, Results, SprtStanding, Standing};
use crate::stats::{EloModel, Verdict};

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

    fn write_table(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = ["Player", "Limits", "Games", "Score", "Elo", "Depth", "Nodes/s"];
        let rows = self.ranking().into_iter().map(|player| {
            [
                player.name.clone(),
                player.limits.clone(),
                tally(&player.results),
                percent(&player.results),
                player.results.pentanomial.elo().to_string(),
                figure(player.effort.mean_depth(), 1, ""),
                figure(player.effort.nodes_per_second() / 1000.0, 0, "k"),
            ]
        });
        let rows: Vec<_> = std::iter::once(heading.map(String::from)).chain(rows).collect();
        for row in &rows {
            for (column, cell) in row.iter().enumerate() {
                let width = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
                let padding = " ".repeat(width - cell.chars().count());
                match column {
                    0 => write!(f, "{cell}{padding}")?,
                    _ => write!(f, "  {padding}{cell}")?,
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }

    fn write_pairing(&self, pairing: &Pairing, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = pairing.players.map(|player| &self.players[player].name);
        let pairs = &pairing.results.pentanomial;
        writeln!(f, "\n{first} against {second}: {}", tally(&pairing.results))?;
        writeln!(f, "  Elo {}, normalized {}", pairs.elo(), pairs.normalized_elo())?;
        writeln!(f, "  Likelihood of superiority {:.1}%", 100.0 * pairs.superiority())?;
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
        self.write_table(f)?;
        self.pairings.iter().try_for_each(|pairing| self.write_pairing(pairing, f))?;
        if let Some(sprt @ SprtStanding { test, verdict, .. }) = &self.sprt {
            let model = match test.model {
                EloModel::Normalized => "normalized",
                EloModel::Logistic => "logistic",
            };
            let verdict = match verdict {
                Some(Verdict::H1) => "H1 accepted",
                Some(Verdict::H0) => "H0 accepted",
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
        self.write_forfeits(f)
    }
}

fn tally(results: &Results) -> String {
    format!("+{} ={} -{}", results.wins, results.draws, results.losses)
}

fn percent(results: &Results) -> String {
    figure(100.0 * results.score(), 1, "%")
}

fn figure(value: f64, decimals: usize, unit: &str) -> String {
    if value.is_finite() { format!("{value:.decimals$}{unit}") } else { "-".into() }
}

fn ratio(SprtStanding { test, llr, .. }: &SprtStanding) -> String {
    format!("LLR {llr:.2} ({:.2}, {:.2})", test.lower_bound, test.upper_bound)
}
