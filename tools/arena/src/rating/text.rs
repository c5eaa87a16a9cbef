//! Ratings as a list and a crosstable.

use std::fmt;

use trebuchet_output::columns;

use super::{Encounter, RatedPlayer, Ratings, Tally};

/// A wider crosstable would not be readable. JSON has all the pairings.
const MAX_CROSSTABLE_PLAYERS: usize = 20;

impl fmt::Display for Ratings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.players.len();
        let opponents = if count <= MAX_CROSSTABLE_PLAYERS { count } else { 0 };
        let mut heading = ["Player", "Rating", "±", "Points", "Score"].map(String::from).to_vec();
        let first_opponent = heading.len();
        heading.extend((1..=opponents).map(|place| place.to_string()));

        let elo = |elo: Option<f64>| elo.map_or("-".into(), |elo| format!("{elo:.1}"));
        let mut rows = vec![heading];
        for (place, RatedPlayer { name, rating, tally }) in (1..).zip(&self.players) {
            let mut row = vec![
                format!("{place:>width$} {name}", width = count.to_string().len()),
                elo(rating.rating),
                elo(rating.rating_error),
                points(*tally),
                format!("{:.1}%", 100.0 * tally.points() / tally.games() as f64),
            ];
            row.resize(first_opponent + opponents, "-".into());
            rows.push(row);
        }
        if opponents > 0 {
            for &Encounter { players: [first, second], tally } in &self.pairings {
                rows[1 + first][first_opponent + second] = points(tally);
                rows[1 + second][first_opponent + first] = points(tally.reversed());
            }
        }
        writeln!(f, "{}", columns(&rows, 1).join("\n"))?;
        if self.players.iter().any(|player| player.rating.rating.is_none()) {
            writeln!(
                f,
                "A player has no rating unless it both took points from the rated players and gave some up."
            )?;
        }
        Ok(())
    }
}

fn points(tally: Tally) -> String {
    format!("{}/{}", tally.points(), tally.games())
}
