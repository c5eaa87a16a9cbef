//! A quantity over several runs.

use serde::Serialize;
use trebuchet_search::Score;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Spread {
    pub mean: f64,
    /// The sample standard deviation, which takes two runs.
    pub sd: Option<f64>,
    pub runs: usize,
}

impl Spread {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().collect();
        let (runs, count) = (values.len(), values.len() as f64);
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let sd = (runs > 1).then(|| (squares / (count - 1.0)).sqrt());
        (runs > 0).then_some(Self { mean, sd, runs })
    }

    /// As `12.3 ± 0.4`, in units of `1 / scale`.
    pub fn text(self, scale: f64, decimals: usize) -> String {
        let sd = self.sd.map(|sd| format!(" ± {:.decimals$}", sd * scale));
        format!("{:.decimals$}{}", self.mean * scale, sd.unwrap_or_default())
    }
}

/// As Maharaj, Polson and Turk define it: the odds grow tenfold with every four pawns.
pub(crate) fn win_probability(score: Score) -> f64 {
    if score.is_decisive() {
        return f64::from(score.is_win());
    }
    1.0 / (1.0 + 10_f64.powf(-f64::from(score.centipawns()) / 400.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_win_probability_is_the_published_one() {
        assert_eq!(format!("{:.3}", win_probability(Score::from_centipawns(-362))), "0.111");
        assert_eq!([Score::mating_in(9), Score::mated_in(8)].map(win_probability), [1.0, 0.0]);
    }

    #[test]
    fn the_deviation_is_that_of_a_sample() {
        assert_eq!(Spread::of([1.0, 3.0, 5.0]).unwrap().text(1.0, 1), "3.0 ± 2.0");
        assert_eq!(Spread::of([0.25]).unwrap().text(100.0, 0), "25");
        assert_eq!(Spread::of([]), None);
    }
}
